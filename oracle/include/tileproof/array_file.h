/* Arrays as people save them. In tileproof::harness; tileproof/npy.h has .npy alone. */
#ifndef TILEPROOF_ARRAY_FILE_H
#define TILEPROOF_ARRAY_FILE_H

#include <tileproof/array.h>

TP_BEGIN_DECLS

/* Reads a .npy, .npz or .safetensors file, which is known by its contents. "PATH:NAME" picks an
 * array from a file that has several. `expected` and the failures are as for tp_npy_read(). */
TP_API TP_MUST_USE tp_status tp_array_read(tp_context *ctx, const char *path, tp_dtype expected,
                                           tp_array **out_array);

TP_END_DECLS

#endif
