/* What precedes the elements of a .npy file. */
#ifndef TP_BASE_NPY_HEADER_H
#define TP_BASE_NPY_HEADER_H

#include "base/array.h"
#include "base/file.h"

#define TP_NPY_MAGIC "\x93NUMPY"

typedef struct tp_npy_header {
  char byte_order; /* One of < > | = */
  char kind;       /* NumPy's letter: b, i, u, f, V and others that tileproof lacks. */
  size_t item_size;
  bool is_fortran_order;
  size_t rank;
  int64_t shape[TP_MAX_RANK];
  size_t data_offset;
} tp_npy_header;

/* Raises TP_INVALID_INPUT with a message that starts with `name`. */
tp_npy_header tp_npy_parse_header(tp_context *ctx, const char *name, const char *bytes,
                                  size_t size);

/* That of format 1.0, in C order. */
tp_bytes tp_npy_format_header(tp_arena *arena, tp_dtype type, char byte_order, size_t rank,
                              const int64_t *shape);

#endif
