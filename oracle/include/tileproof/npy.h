/* NumPy's .npy files. */
#ifndef TILEPROOF_NPY_H
#define TILEPROOF_NPY_H

#include <tileproof/array.h>

TP_BEGIN_DECLS

/* Reads format 1.0, 2.0 or 3.0, in C or Fortran order and either byte order.
 *
 * With TP_DTYPE_NONE for `expected`, the file's descriptor decides the type. Otherwise the array
 * has the type `expected`, and the file must hold that type, integers of either sign that take the
 * same bytes and fit its width, or the untyped bytes ("<V2") that ml_dtypes writes for bf16, the
 * 8-bit floats and narrow integers. Integers of the size of bf16 or an 8-bit float are taken for
 * its bits. Nothing is ever rounded. Fails with TP_IO_ERROR, or TP_INVALID_INPUT for a malformed
 * file or another type. */
TP_API TP_MUST_USE tp_status tp_npy_read(tp_context *ctx, const char *path, tp_dtype expected,
                                         tp_array **out_array);
/* As tp_npy_read() on a file's bytes, which are copied. Messages call them `name`. */
TP_API TP_MUST_USE tp_status tp_npy_parse(tp_context *ctx, const char *name, const void *bytes,
                                          size_t size, tp_dtype expected, tp_array **out_array);

/* Writes format 1.0 in C order. Floats that NumPy lacks are written as untyped bytes, for
 * `numpy.load(path).view(ml_dtypes.bfloat16)`. A regular file is replaced whole or left as it was.
 * Fails with TP_IO_ERROR. */
TP_API TP_MUST_USE tp_status tp_npy_write(tp_context *ctx, const char *path, const tp_array *array);

TP_END_DECLS

#endif
