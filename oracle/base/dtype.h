/* Properties of element types, and rounding to them. */
#ifndef TP_BASE_DTYPE_H
#define TP_BASE_DTYPE_H

#include <stdbool.h>
#include <tileproof/number.h>

typedef enum tp_float_specials {
  TP_SPECIALS_NONE = -1,
  TP_SPECIALS_IEEE,          /* The top exponent holds infinities and NaNs. */
  TP_SPECIALS_NAN_ALL_ONES,  /* No infinity; all ones is NaN. */
  TP_SPECIALS_NAN_MINUS_ZERO /* No infinity and no negative zero, whose encoding is NaN. */
} tp_float_specials;

typedef struct tp_float_format {
  const char *name;
  unsigned bits;
  int precision;    /* Significant bits, the hidden one included. */
  int min_exponent; /* The smallest normal number is 2 to this. */
  double largest;
  tp_float_specials specials;
} tp_float_format;

static inline bool tp_is_float(tp_dtype type) {
  return type >= TP_F64 && type <= TP_F6E3M2FN;
}
/* A format that holds quantized data, but in which nothing is computed. */
static inline bool tp_is_storage_only(tp_dtype type) {
  return type >= TP_F4E2M1FN && type <= TP_F6E3M2FN;
}
static inline bool tp_is_unsigned(tp_dtype type) {
  return type > TP_UINT(0) && type <= TP_U64;
}
/* Signed or unsigned, but not index. */
static inline bool tp_is_integer(tp_dtype type) {
  return (type > TP_INT(0) && type <= TP_I64) || tp_is_unsigned(type);
}

/* NULL unless `type` is a float type. */
const tp_float_format *tp_float_format_of(tp_dtype type);
/* 64 for index; 0 if `type` is not valid. */
unsigned tp_dtype_bits(tp_dtype type);
/* Whether every value of the float type `narrow` is a value of `wide`. */
bool tp_float_holds(tp_dtype wide, tp_dtype narrow);
/* The value of tp_float_encode(type, value). */
double tp_float_round(tp_dtype type, double value);

static inline uint64_t tp_zero_extend(uint64_t value, unsigned bits) {
  return bits >= 64 ? value : value & (((uint64_t)1 << bits) - 1);
}
static inline int64_t tp_sign_extend(uint64_t value, unsigned bits) {
  const uint64_t sign = (uint64_t)1 << ((bits - 1) & 63);
  return (int64_t)((tp_zero_extend(value, bits) ^ sign) - sign);
}

/* One element. Floats are held exactly. Integers are extended by their top bit, unsigned ones
 * too, so a true i1 is -1. */
typedef union tp_number {
  int64_t integer;
  double real;
} tp_number;

/* Elements laid out as in a tp_array. */
tp_number tp_load(tp_dtype type, const void *elements, size_t position);
void tp_store(tp_dtype type, void *elements, size_t position, tp_number number);

/* The shortest text that reads back as the same number. */
enum { TP_NUMBER_TEXT_SIZE = TP_ELEMENT_TEXT_SIZE };
void tp_number_text(tp_dtype type, tp_number number, char out_text[TP_NUMBER_TEXT_SIZE]);

#endif
