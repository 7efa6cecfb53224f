/* MLIR text that tileproof writes for a layout or a packing. */
#ifndef TILEPROOF_PROGRAM_H
#define TILEPROOF_PROGRAM_H

#include <tileproof/status.h>

TP_BEGIN_DECLS

typedef struct tp_program tp_program;

/* Each part is one function named @matmul, in MLIR 22's spelling. */
typedef enum tp_program_part {
  TP_PROGRAM_PLAIN = 0,  /* The contraction on unpacked operands. */
  TP_PROGRAM_PACKED = 1, /* The same signature: packs, multiplies and unpacks. */
  TP_PROGRAM_KERNEL = 2, /* Only the op on packed operands. */
} tp_program_part;

/* Lives as long as the program. NULL for any other part. */
TP_API const char *tp_program_text(const tp_program *program, tp_program_part part);
TP_API void tp_program_destroy(tp_program *program);

TP_END_DECLS

#endif
