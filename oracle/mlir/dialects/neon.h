/* The vector instructions of AArch64, on registers that hold expressions. */
#ifndef TP_MLIR_DIALECTS_NEON_H
#define TP_MLIR_DIALECTS_NEON_H

#include "mlir/lower/lowering.h"

enum { TP_REGISTER_BYTES = 16, TP_MAX_NEON_OPERANDS = 3 };

/* Each byte is part `part` of a scalar, counted from its least significant byte. Without a `value`
 * it is undefined. */
typedef struct tp_register {
  struct {
    const tp_expr *value;
    unsigned part;
  } bytes[TP_REGISTER_BYTES];
} tp_register;

/* Whether it is a scalar or a vector, of whole bytes, that fits in a register. */
bool tp_fits_register(const tp_type *type);
/* The elements of `value`, whose type fits, in row-major order. The other bytes are undefined. */
tp_register tp_register_of(tp_core *core, const tp_tensor *value);
/* The inverse, for a scalar or a vector of rank 1. */
const tp_tensor *tp_register_as(tp_core *core, const tp_register *from, const tp_type *type);

/* As in `v1.4s`, `v1.s[2]` or `v1.4b[2]`: `lanes` lanes of `width` bytes each. */
typedef struct tp_neon_operand {
  tp_register *in;
  unsigned lanes, width;
  bool has_index;
  unsigned index; /* Of the group of `lanes` lanes that is taken. */
} tp_neon_operand;

/* Updates operand 0. False, doing nothing, unless the instruction is known with such operands. */
bool tp_execute_neon(tp_core *core, const char *mnemonic, const tp_neon_operand *operands,
                     size_t count);

#endif
