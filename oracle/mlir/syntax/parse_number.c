/* Numbers and dense constants. */
#include "base/array.h"
#include "mlir/syntax/parser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Enough to write any double exactly. */
enum { MAX_FLOAT_DIGITS = 1200 };

/* A number whose type is not yet known. */
typedef struct {
  enum { DECIMAL, HEX, REAL, BOOLEAN } form;
  bool is_negative, is_huge;
  uint64_t magnitude;
  double real;
  tp_loc loc;
} literal;

/* Hands strtod() the digits without their point, whose spelling depends on the locale. */
static size_t scan_real(const tp_parser *p, size_t at, double *out_real) {
  const char *text = p->source->text;
  char digits[MAX_FLOAT_DIGITS + 32];
  size_t count = 0;
  long exponent = 0;
  for (bool in_fraction = false; tp_is_digit(text[at]) || (text[at] == '.' && !in_fraction); at++) {
    if (count == MAX_FLOAT_DIGITS)
      tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p),
               "a number is longer than the limit of %d digits", MAX_FLOAT_DIGITS);
    if (in_fraction) exponent--;
    if (text[at] == '.')
      in_fraction = true;
    else
      digits[count++] = text[at];
  }
  if (text[at] == 'e' || text[at] == 'E') {
    const bool is_negative = text[at + 1] == '-';
    size_t digit = at + (is_negative || text[at + 1] == '+' ? 2 : 1);
    long written = 0;
    for (; tp_is_digit(text[digit]); at = ++digit)
      if (written < 100000) written = written * 10 + (text[digit] - '0');
    exponent += is_negative ? -written : written;
  }
  (void)snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
  *out_real = strtod(digits, NULL);
  return at;
}

static literal parse_literal(tp_parser *p) {
  const size_t start = p->at;
  literal number = {.magnitude = tp_peek(p, "true")};
  if (tp_accept(p, "true") || tp_accept(p, "false")) {
    number.form = BOOLEAN;
  } else {
    number.is_negative = tp_accept(p, "-");
    if (!tp_is_digit(tp_next_char(p))) tp_expected(p, "a number");
    const char *text = p->source->text;
    size_t at = p->at;
    if (text[at] == '0' && text[at + 1] == 'x' && tp_hex_digit(text[at + 2]) >= 0) {
      number.form = HEX;
      at += 2;
    }
    const int base = number.form == HEX ? 16 : 10;
    for (int digit; (digit = tp_hex_digit(text[at])) >= 0 && digit < base; at++)
      if (__builtin_mul_overflow(number.magnitude, (uint64_t)base, &number.magnitude) ||
          __builtin_add_overflow(number.magnitude, (uint64_t)digit, &number.magnitude))
        number.is_huge = true;
    if (number.form == DECIMAL && text[at] == '.') {
      number.form = REAL;
      at = scan_real(p, p->at, &number.real);
    }
    tp_move_to(p, at);
  }
  number.loc = tp_since(p, start);
  return number;
}

static _Noreturn void not_of_type(const tp_parser *p, const literal *number, tp_dtype type,
                                  const char *hint) {
  tp_raise(p->ctx, TP_INVALID_INPUT, number->loc, "this is not a value of type %s%s",
           tp_dtype_name(type), hint);
}

/* As in MLIR, a signless integer may be written signed or unsigned, and a float in hex is its
 * encoding. */
static tp_number value_of(const tp_parser *p, const literal *number, tp_dtype type) {
  const unsigned bits = tp_dtype_bits(type);
  const bool fits_unsigned =
      !number->is_huge && tp_zero_extend(number->magnitude, bits) == number->magnitude;
  if (tp_is_float(type)) {
    if (number->form == REAL)
      return (tp_number){
          .real = tp_float_round(type, number->is_negative ? -number->real : number->real)};
    if (number->form != HEX || number->is_negative || !fits_unsigned)
      not_of_type(p, number, type, number->form == DECIMAL ? ": add a decimal point" : "");
    return (tp_number){.real = tp_float_decode(type, number->magnitude)};
  }
  const uint64_t sign = (uint64_t)1 << ((bits - 1) & 63);
  if (number->form == REAL || (number->form == BOOLEAN && type != TP_I1) || !fits_unsigned ||
      (number->is_negative ? number->magnitude > sign
                           : type == TP_INDEX && number->magnitude >= sign))
    not_of_type(p, number, type, "");
  return (tp_number){.integer = tp_sign_extend(
                         number->is_negative ? -number->magnitude : number->magnitude, bits)};
}

int64_t tp_parse_integer(tp_parser *p) {
  const literal number = parse_literal(p);
  return value_of(p, &number, TP_INDEX).integer;
}

static const tp_attr *number_attr(tp_parser *p, const literal *number, const tp_type *type) {
  tp_attr *attr = TP_NEW(p->arena, tp_attr);
  *attr =
      (tp_attr){.kind = TP_ATTR_OTHER, .loc = number->loc, .type = type, .name = "", .text = ""};
  if (type->kind == TP_TYPE_SCALAR) {
    attr->kind = tp_is_float(type->dtype) ? TP_ATTR_FLOAT : TP_ATTR_INTEGER;
    attr->number = value_of(p, number, type->dtype);
  } else if (type->kind != TP_TYPE_OTHER) {
    tp_raise(p->ctx, TP_INVALID_INPUT, number->loc, "a value of type %s is written `dense<...>`",
             type->spelling);
  }
  return attr;
}

const tp_attr *tp_parse_number_attr(tp_parser *p) {
  if (!tp_is_digit(tp_next_char(p)) && !tp_peek(p, "-") && !tp_peek(p, "true") &&
      !tp_peek(p, "false"))
    return NULL;
  const literal number = parse_literal(p);
  if (number.form != BOOLEAN && tp_accept(p, ":")) return number_attr(p, &number, tp_parse_type(p));
  const tp_dtype implied = number.form == BOOLEAN ? TP_I1 : number.form == REAL ? TP_F64 : TP_I64;
  return number_attr(p, &number, tp_parser_scalar_type(p, implied));
}

void tp_parse_dense_array(tp_parser *p, tp_attr *attr) {
  attr->kind = TP_ATTR_ARRAY;
  tp_expect(p, "<");
  const tp_type *type = tp_parse_type(p);
  if (tp_accept(p, ":")) {
    do {
      const literal number = parse_literal(p);
      TP_PUSH(p->arena, attr->items, number_attr(p, &number, type));
    } while (tp_accept(p, ","));
  }
  tp_expect(p, ">");
}

static unsigned byte_at(tp_context *ctx, tp_loc digits, size_t position) {
  const char *pair = digits.source->text + digits.offset + 2 * position;
  const int high = tp_hex_digit(pair[0]), low = tp_hex_digit(pair[1]);
  if (high < 0 || low < 0)
    tp_raise(ctx, TP_INVALID_INPUT, (tp_loc){digits.source, digits.offset + 2 * position, 2},
             "expected two hexadecimal digits");
  return (unsigned)(high * 16 + low);
}

static size_t element_count(const tp_type *type) {
  int64_t count;
  return tp_count_elements(type->shape, type->rank, &count) ? (size_t)count : SIZE_MAX;
}

/* Elements are little-endian and take whole bytes, but i1 may be packed eight to a byte. */
void tp_decode_elements(tp_arena *arena, tp_attr *attr, tp_loc digits) {
  const tp_dtype type = attr->type->dtype;
  const unsigned bits = tp_dtype_bits(type);
  const size_t width = (bits + 7) / 8, size = digits.length / 2;
  size_t count = element_count(attr->type);
  const bool is_packed = type == TP_I1 && size == (count + 7) / 8;
  attr->is_splat = !is_packed && size == width;
  if (attr->is_splat) count = 1;
  if (digits.length % 2 || (!is_packed && (size % width || size / width != count)))
    tp_raise(arena->ctx, TP_INVALID_INPUT, digits, "%zu hexadecimal digits do not fill %s",
             digits.length, attr->type->spelling);

  /* Stored as integers of the same width, which keeps every bit of a NaN. */
  const tp_dtype stored = TP_INT(bits);
  void *elements = tp_alloc(arena, count, tp_dtype_size(type));
  for (size_t i = 0; i < count; i++) {
    uint64_t value = 0;
    if (is_packed)
      value = byte_at(arena->ctx, digits, i / 8) >> (i % 8);
    else
      for (size_t b = width; b-- > 0;)
        value = value << 8 | byte_at(arena->ctx, digits, i * width + b);
    tp_store(stored, elements, i, (tp_number){.integer = tp_sign_extend(value, bits)});
  }
  attr->elements = elements;
}

static void parse_elements(tp_parser *p, const tp_type *type, size_t dim, void *elements,
                           size_t *position) {
  if (dim == type->rank) {
    const literal number = parse_literal(p);
    const tp_number value = value_of(p, &number, type->dtype);
    if (number.form == HEX && tp_is_float(type->dtype))
      tp_store(TP_INT(tp_dtype_bits(type->dtype)), elements, (*position)++,
               (tp_number){.integer = (int64_t)number.magnitude});
    else
      tp_store(type->dtype, elements, (*position)++, value);
    return;
  }
  const tp_loc list = tp_here(p);
  const size_t size = (size_t)type->shape[dim];
  tp_expect(p, "[");
  size_t count = 0;
  for (; tp_list_continues(p, "]", count) && count++ < size;)
    parse_elements(p, type, dim + 1, elements, position);
  if (count != size)
    tp_raise(p->ctx, TP_INVALID_INPUT, list, "%s needs %zu elements in this list", type->spelling,
             size);
}

static void parse_dense_contents(tp_parser *p, tp_attr *attr, size_t text_size) {
  const tp_type *type = attr->type;
  const size_t count = element_count(type), start = p->at;
  if (tp_peek(p, "\"")) {
    if (strncmp(p->source->text + start, "\"0x", 3) != 0) tp_expected(p, "a string after `0x`");
    tp_skip_token(p);
    tp_decode_elements(p->arena, attr, (tp_loc){p->source, start + 3, p->previous_end - start - 4});
    return;
  }
  attr->is_splat = !tp_peek(p, "[") && !tp_peek(p, ">");
  /* The text bounds what a list can hold, whatever the type claims. */
  const size_t capacity = attr->is_splat ? 1 : count < text_size ? count : text_size;
  void *elements = tp_alloc(p->arena, capacity, tp_dtype_size(type->dtype));
  attr->elements = elements;
  size_t position = 0;
  if (count > 0 || !tp_peek(p, ">"))
    parse_elements(p, type, attr->is_splat ? type->rank : 0, elements, &position);
}

void tp_parse_dense(tp_parser *p, tp_attr *attr) {
  if (!tp_peek(p, "<")) tp_expected(p, "`<`");
  const tp_loc contents = tp_skip_group(p);
  tp_expect(p, ":");
  const tp_loc type_loc = tp_here(p);
  attr->type = tp_parse_type(p);
  if (attr->type->kind == TP_TYPE_SCALAR || !tp_is_static(attr->type))
    tp_raise(p->ctx, TP_INVALID_INPUT, type_loc, "a dense constant needs a static shape");
  attr->kind = attr->type->is_modelled ? TP_ATTR_DENSE : TP_ATTR_OTHER;
  attr->name = "dense";
  attr->text = "";
  if (!attr->type->is_modelled) return;

  const size_t end = p->previous_end;
  tp_move_to(p, contents.offset);
  parse_dense_contents(p, attr, contents.length);
  tp_expect(p, ">");
  tp_move_to(p, end);
}
