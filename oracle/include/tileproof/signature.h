/* The element types of a function's arguments and results. */
#ifndef TILEPROOF_SIGNATURE_H
#define TILEPROOF_SIGNATURE_H

#include <tileproof/module.h>

TP_BEGIN_DECLS

/* TP_DTYPE_NONE past the end, and for a type whose elements tileproof does not model. These tell
 * tp_npy_read() what a file's untyped bytes are. */
TP_API tp_dtype tp_func_argument_dtype(const tp_func *func, size_t position);
TP_API tp_dtype tp_func_result_dtype(const tp_func *func, size_t position);

TP_END_DECLS

#endif
