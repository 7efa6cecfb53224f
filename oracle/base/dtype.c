#include "base/dtype.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const tp_float_format formats[] = {
    [TP_F64] = {"f64", 64, 53, -1022, DBL_MAX, TP_SPECIALS_IEEE},
    [TP_F32] = {"f32", 32, 24, -126, FLT_MAX, TP_SPECIALS_IEEE},
    [TP_F16] = {"f16", 16, 11, -14, 65504, TP_SPECIALS_IEEE},
    [TP_BF16] = {"bf16", 16, 8, -126, 0x1.FEp127, TP_SPECIALS_IEEE},
    [TP_F8E5M2] = {"f8E5M2", 8, 3, -14, 57344, TP_SPECIALS_IEEE},
    [TP_F8E4M3] = {"f8E4M3", 8, 4, -6, 240, TP_SPECIALS_IEEE},
    [TP_F8E4M3FN] = {"f8E4M3FN", 8, 4, -6, 448, TP_SPECIALS_NAN_ALL_ONES},
    [TP_F8E5M2FNUZ] = {"f8E5M2FNUZ", 8, 3, -15, 57344, TP_SPECIALS_NAN_MINUS_ZERO},
    [TP_F8E4M3FNUZ] = {"f8E4M3FNUZ", 8, 4, -7, 240, TP_SPECIALS_NAN_MINUS_ZERO},
    [TP_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 8, 4, -10, 30, TP_SPECIALS_NAN_MINUS_ZERO},
    [TP_F8E3M4] = {"f8E3M4", 8, 5, -2, 15.5, TP_SPECIALS_IEEE},
    [TP_F4E2M1FN] = {"f4E2M1FN", 4, 2, 0, 6, TP_SPECIALS_NONE},
    [TP_F8E8M0FNU] = {"f8E8M0FNU", 8, 1, -127, 0x1p127, TP_SPECIALS_NAN_ALL_ONES},
    [TP_F6E2M3FN] = {"f6E2M3FN", 6, 4, 0, 7.5, TP_SPECIALS_NONE},
    [TP_F6E3M2FN] = {"f6E3M2FN", 6, 3, -2, 28, TP_SPECIALS_NONE},
};

#define DECADE(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7", p "8", p "9"
#define WIDTHS(p)                                                                                  \
  {                                                                                                \
    DECADE(p), DECADE(p "1"), DECADE(p "2"), DECADE(p "3"), DECADE(p "4"), DECADE(p "5"),          \
        DECADE(p "6")                                                                              \
  }
static const char signless_names[][5] = WIDTHS("i"), unsigned_names[][5] = WIDTHS("ui");

const tp_float_format *tp_float_format_of(tp_dtype type) {
  return tp_is_float(type) ? &formats[type] : NULL;
}

unsigned tp_dtype_bits(tp_dtype type) {
  if (tp_is_integer(type)) return type & 0xFF;
  return tp_is_float(type) ? formats[type].bits : type == TP_INDEX ? 64 : 0;
}

size_t tp_dtype_size(tp_dtype type) {
  const unsigned bits = tp_dtype_bits(type);
  return bits > 32 ? 8 : bits > 16 ? 4 : bits > 8 ? 2 : bits > 0;
}

const char *tp_dtype_name(tp_dtype type) {
  if (tp_is_integer(type))
    return (tp_is_unsigned(type) ? unsigned_names : signless_names)[tp_dtype_bits(type)];
  return tp_is_float(type) ? formats[type].name : type == TP_INDEX ? "index" : NULL;
}

static bool spells(const char *name, size_t length, const char *word) {
  return strlen(word) == length && memcmp(name, word, length) == 0;
}

tp_dtype tp_dtype_from_name(const char *name, size_t length) {
  for (tp_dtype type = TP_F64; !tp_is_storage_only(type); type++)
    if (spells(name, length, formats[type].name)) return type;
  if (spells(name, length, "index")) return TP_INDEX;

  size_t at = length > 0 && (name[0] == 's' || name[0] == 'u');
  at += at < length && name[at] == 'i';
  if (at == 0 || at == length || length - at > 2) return TP_DTYPE_NONE;
  unsigned bits = 0;
  for (; at < length; at++) {
    if (name[at] < '0' || name[at] > '9') return TP_DTYPE_NONE;
    bits = bits * 10 + (unsigned)(name[at] - '0');
  }
  if (bits < 1 || bits > 64) return TP_DTYPE_NONE;
  return name[0] == 'u' ? TP_UINT(bits) : TP_INT(bits);
}

bool tp_float_holds(tp_dtype wide, tp_dtype narrow) {
  const tp_float_format *outer = &formats[wide], *inner = &formats[narrow];
  return wide == narrow ||
         (outer->specials == TP_SPECIALS_IEEE && outer->precision >= inner->precision &&
          outer->largest >= inner->largest &&
          outer->min_exponent - outer->precision <= inner->min_exponent - inner->precision);
}

/* The exponent of the last place of a finite magnitude above 0. */
static int last_place(const tp_float_format *format, double magnitude) {
  const int exponent = ilogb(magnitude);
  return (exponent < format->min_exponent ? format->min_exponent : exponent) -
         (format->precision - 1);
}

typedef union {
  double real;
  uint64_t bits;
} double_bits;

enum { DOUBLE_FRACTION_BITS = DBL_MANT_DIG - 1, DOUBLE_BIAS = DBL_MAX_EXP - 1 };

/* What to add to a format's exponent field to get a double's. */
static uint64_t bias_difference(const tp_float_format *format) {
  return (uint64_t)(DOUBLE_BIAS + format->min_exponent - 1) << DOUBLE_FRACTION_BITS;
}

/* Normal numbers convert by shifting bits, which is many times faster than ldexp(). */
static bool is_normal_in(const tp_float_format *format, double magnitude) {
  const double_bits smallest = {.bits = bias_difference(format) + (1ull << DOUBLE_FRACTION_BITS)};
  return magnitude >= smallest.real && magnitude <= format->largest;
}

double tp_float_round(tp_dtype type, double value) {
  if (type == TP_F32) return (float)value;
  if (type == TP_F64 || !tp_is_float(type) || isnan(value)) return value;
  const tp_float_format *format = &formats[type];
  if (type == TP_F8E8M0FNU && value <= 0x1p-127) return value > 0 ? 0x1p-127 : NAN;
  double magnitude = fabs(value);
  if (format->specials == TP_SPECIALS_NONE) magnitude = fmin(magnitude, format->largest);
  if (is_normal_in(format, magnitude)) {
    const int dropped = DBL_MANT_DIG - format->precision;
    double_bits number = {copysign(magnitude, value)};
    number.bits += (1ull << (dropped - 1)) - 1 + (number.bits >> dropped & 1);
    number.bits = number.bits >> dropped << dropped;
    return number.real;
  }
  if (isfinite(magnitude) && magnitude != 0) {
    const int place = last_place(format, magnitude);
    magnitude = ldexp(nearbyint(ldexp(magnitude, -place)), place);
  }
  if (magnitude > format->largest)
    return format->specials == TP_SPECIALS_IEEE ? copysign(INFINITY, value) : NAN;
  if (magnitude == 0 && format->specials == TP_SPECIALS_NAN_MINUS_ZERO) return 0;
  return copysign(magnitude, value);
}

uint64_t tp_float_encode(tp_dtype type, double value) {
  if (!tp_is_float(type)) return 0;
  const tp_float_format *format = &formats[type];
  const int fraction_bits = format->precision - 1;
  const uint64_t sign = (uint64_t)1 << (format->bits - 1);
  const uint64_t top_exponent = (sign - 1) >> fraction_bits << fraction_bits;
  const double rounded = tp_float_round(type, value);
  if (type == TP_F8E8M0FNU)
    return isnan(rounded) ? UINT8_MAX : (uint64_t)(ilogb(rounded) - format->min_exponent);
  if (isnan(rounded)) {
    if (format->specials == TP_SPECIALS_NONE) return 0;
    if (format->specials == TP_SPECIALS_NAN_MINUS_ZERO) return sign;
    if (format->specials == TP_SPECIALS_NAN_ALL_ONES) return sign - 1;
    return top_exponent | (uint64_t)1 << (fraction_bits - 1);
  }
  const uint64_t sign_bit = signbit(rounded) ? sign : 0;
  if (isinf(rounded)) return sign_bit | top_exponent;
  const double_bits magnitude = {fabs(rounded)};
  if (is_normal_in(format, magnitude.real))
    return sign_bit |
           (magnitude.bits - bias_difference(format)) >> (DOUBLE_FRACTION_BITS - fraction_bits);
  if (magnitude.real == 0) return sign_bit;
  return sign_bit | (uint64_t)ldexp(magnitude.real, fraction_bits - format->min_exponent);
}

double tp_float_decode(tp_dtype type, uint64_t bits) {
  if (!tp_is_float(type)) return NAN;
  const tp_float_format *format = &formats[type];
  if (!format->bits) __builtin_unreachable(); /* Every float type has a row. */
  if (type == TP_F8E8M0FNU)
    return (uint8_t)bits == UINT8_MAX ? NAN : ldexp(1, (uint8_t)bits + format->min_exponent);
  const unsigned fraction_bits = (unsigned)format->precision - 1;
  const uint64_t sign = (uint64_t)1 << (format->bits - 1), magnitude = bits & (sign - 1);
  const uint64_t fraction = tp_zero_extend(magnitude, fraction_bits);
  const uint64_t exponent = magnitude >> fraction_bits;
  const double unit = bits & sign ? -1 : 1;
  if (format->specials == TP_SPECIALS_IEEE && exponent == (sign - 1) >> fraction_bits)
    return fraction ? NAN : unit * INFINITY;
  if (format->specials == TP_SPECIALS_NAN_ALL_ONES && magnitude == sign - 1) return NAN;
  if (format->specials == TP_SPECIALS_NAN_MINUS_ZERO && magnitude == 0 && unit < 0) return NAN;
  const double_bits normal = {.bits = (magnitude << (DOUBLE_FRACTION_BITS - fraction_bits)) +
                                      bias_difference(format)};
  if (exponent || !fraction) return unit * (exponent ? normal.real : 0);
  return unit * ldexp((double)fraction, format->min_exponent - (int)fraction_bits);
}

tp_number tp_load(tp_dtype type, const void *elements, size_t position) {
  if (type == TP_F32) return (tp_number){.real = ((const float *)elements)[position]};
  if (type == TP_F64) return (tp_number){.real = ((const double *)elements)[position]};
  uint64_t bits;
  switch (tp_dtype_size(type)) {
  case 1: bits = ((const uint8_t *)elements)[position]; break;
  case 2: bits = ((const uint16_t *)elements)[position]; break;
  case 4: bits = ((const uint32_t *)elements)[position]; break;
  default: bits = ((const uint64_t *)elements)[position]; break;
  }
  if (tp_is_float(type)) return (tp_number){.real = tp_float_decode(type, bits)};
  return (tp_number){.integer = tp_sign_extend(bits, tp_dtype_bits(type))};
}

void tp_store(tp_dtype type, void *elements, size_t position, tp_number number) {
  if (type == TP_F32) {
    ((float *)elements)[position] = (float)number.real;
    return;
  }
  if (type == TP_F64) {
    ((double *)elements)[position] = number.real;
    return;
  }
  uint64_t bits = tp_is_float(type) ? tp_float_encode(type, number.real) : (uint64_t)number.integer;
  if (type == TP_I1 || tp_is_unsigned(type)) bits = tp_zero_extend(bits, tp_dtype_bits(type));
  switch (tp_dtype_size(type)) {
  case 1: ((uint8_t *)elements)[position] = (uint8_t)bits; break;
  case 2: ((uint16_t *)elements)[position] = (uint16_t)bits; break;
  case 4: ((uint32_t *)elements)[position] = (uint32_t)bits; break;
  default: ((uint64_t *)elements)[position] = bits; break;
  }
}

void tp_number_text(tp_dtype type, tp_number number, char out_text[TP_NUMBER_TEXT_SIZE]) {
  const size_t size = TP_NUMBER_TEXT_SIZE;
  if (type == TP_I1) {
    (void)snprintf(out_text, size, "%s", number.integer ? "true" : "false");
  } else if (tp_is_unsigned(type)) {
    (void)snprintf(out_text, size, "%" PRIu64,
                   tp_zero_extend((uint64_t)number.integer, tp_dtype_bits(type)));
  } else if (!tp_is_float(type)) {
    (void)snprintf(out_text, size, "%" PRId64, number.integer);
  } else if (isnan(number.real)) {
    (void)snprintf(out_text, size, "nan");
  } else {
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
      (void)snprintf(out_text, size, "%.*g", digits, number.real);
      if (tp_float_round(type, strtod(out_text, NULL)) == number.real) break;
    }
  }
}

void tp_element_text(tp_dtype type, const void *elements, size_t position,
                     char out_text[TP_ELEMENT_TEXT_SIZE]) {
  out_text[0] = '\0';
  if (tp_dtype_size(type)) tp_number_text(type, tp_load(type, elements, position), out_text);
}
