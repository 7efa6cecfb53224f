/* Names, sizes and exact conversions of element types. */
#ifndef TILEPROOF_NUMBER_H
#define TILEPROOF_NUMBER_H

#include <stddef.h>
#include <tileproof/dtype.h>
#include <tileproof/status.h>

TP_BEGIN_DECLS

/* MLIR's spelling ("bf16", "i8", "ui4"), or NULL if `type` is not valid. */
TP_API const char *tp_dtype_name(tp_dtype type);
/* Reads MLIR's spelling, and also "s8", "si8" and "u8". TP_DTYPE_NONE if it is not a type
 * that a function can have. */
TP_API tp_dtype tp_dtype_from_name(const char *name, size_t length);
/* Bytes that one element takes in a tp_array: 1, 2, 4 or 8; 0 if `type` is not valid. */
TP_API size_t tp_dtype_size(tp_dtype type);

/* The encoding of `value` in a float type, rounded to nearest with ties to even. Overflow gives
 * infinity, or NaN in a format that has no infinity. 0 if `type` is not a float type. */
TP_API uint64_t tp_float_encode(tp_dtype type, double value);
/* The exact value of an encoding. NaN if `type` is not a float type. */
TP_API double tp_float_decode(tp_dtype type, uint64_t bits);

/* The shortest text that reads back as one element of an array laid out as a tp_array is:
 * a number, "nan", "inf", "-inf", "true" or "false". "" if `type` is not valid. */
enum { TP_ELEMENT_TEXT_SIZE = 32 };
TP_API void tp_element_text(tp_dtype type, const void *elements, size_t position,
                            char out_text[TP_ELEMENT_TEXT_SIZE]);

TP_END_DECLS

#endif
