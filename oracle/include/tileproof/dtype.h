/* Element types, shared by all three libraries. */
#ifndef TILEPROOF_DTYPE_H
#define TILEPROOF_DTYPE_H

#include <stdint.h>

/* One of the constants below, or TP_INT(n) or TP_UINT(n) for n from 1 to 64. */
typedef uint32_t tp_dtype;

#define TP_INT(bits) ((tp_dtype)(0x100 + (bits)))  /* Signed, or signless as in MLIR. */
#define TP_UINT(bits) ((tp_dtype)(0x200 + (bits))) /* Unsigned. */

enum {
  TP_DTYPE_NONE = 0,
  TP_F64 = 1,
  TP_F32 = 2,
  TP_F16 = 3,
  TP_BF16 = 4,
  TP_F8E5M2 = 5,
  TP_F8E4M3 = 6,
  TP_F8E4M3FN = 7,
  TP_F8E5M2FNUZ = 8,
  TP_F8E4M3FNUZ = 9,
  TP_F8E4M3B11FNUZ = 10,
  TP_F8E3M4 = 11,
  /* The elements and scales of microscaled operands. Nothing is computed in them. */
  TP_F4E2M1FN = 12,  /* Has no NaN or infinity, and saturates. */
  TP_F8E8M0FNU = 13, /* Powers of two from 2^-127 to 2^127, and NaN. */
  TP_F6E2M3FN = 14,  /* These two have no NaN or infinity either, and saturate. */
  TP_F6E3M2FN = 15,
  TP_INDEX = 0x80, /* MLIR's index; stored as int64_t. */
  TP_I1 = 0x101,
  TP_I4 = 0x104,
  TP_I8 = 0x108,
  TP_I16 = 0x110,
  TP_I32 = 0x120,
  TP_I64 = 0x140,
  TP_U4 = 0x204,
  TP_U8 = 0x208,
  TP_U16 = 0x210,
  TP_U32 = 0x220,
  TP_U64 = 0x240,
};

/* Stands for `?` wherever a size may be unknown until run time. */
#define TP_DYNAMIC INT64_MIN

#endif
