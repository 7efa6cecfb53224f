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

/* Checks all the digits at once, since a model's weights are most of its text. */
static void decode_bytes(tp_context *ctx, tp_loc digits, unsigned char *out) {
  const unsigned char *text = (const unsigned char *)digits.source->text + digits.offset;
  unsigned char is_bad = 0;
  for (size_t i = 0; i < digits.length / 2; i++) {
    const unsigned char high = text[2 * i], low = text[2 * i + 1];
    is_bad |= ((unsigned char)(high - '0') > 9) & ((unsigned char)((high | 0x20) - 'a') > 5);
    is_bad |= ((unsigned char)(low - '0') > 9) & ((unsigned char)((low | 0x20) - 'a') > 5);
    out[i] = (unsigned char)(((high & 15) + 9 * (high >> 6)) << 4 | ((low & 15) + 9 * (low >> 6)));
  }
  if (!is_bad) return;
  for (size_t at = 0; at < digits.length; at++)
    if (tp_hex_digit((char)text[at]) < 0)
      tp_raise(ctx, TP_INVALID_INPUT, (tp_loc){digits.source, digits.offset + at - at % 2, 2},
               "expected two hexadecimal digits");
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
  unsigned char *bytes = tp_alloc(arena, size, 1);
  decode_bytes(arena->ctx, digits, bytes);
  attr->elements = bytes;
  if (bits == 8 * tp_dtype_size(type) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) return;
  void *elements = tp_alloc(arena, count, tp_dtype_size(type));
  for (size_t i = 0; i < count; i++) {
    uint64_t value = 0;
    if (is_packed)
      value = (uint64_t)bytes[i / 8] >> (i % 8);
    else
      for (size_t b = width; b-- > 0;) value = value << 8 | bytes[i * width + b];
    tp_store(stored, elements, i, (tp_number){.integer = tp_sign_extend(value, bits)});
  }
  attr->elements = elements;
}

static void parse_elements(tp_parser *p, const tp_type *type, size_t dim, void *elements,
                           size_t *position) {
  if (dim == type->rank) {
    const literal number = parse_literal(p);
    const tp_number value = value_of(p, &number, type->dtype);
    if (tp_accept(p, ":") && tp_parse_type(p)->dtype != type->dtype)
      not_of_type(p, &number, type->dtype, "");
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

/* Reads `contents`, which the parser has passed, as a constant of `type`. */
static void reread_as(tp_parser *p, tp_attr *attr, tp_loc contents, const tp_type *type) {
  if (type->kind == TP_TYPE_SCALAR || !tp_is_static(type))
    tp_raise(p->ctx, TP_INVALID_INPUT, tp_since(p, attr->loc.offset),
             "a dense constant needs a static shape");
  attr->type = type;
  attr->kind = type->is_modelled ? TP_ATTR_DENSE : TP_ATTR_OTHER;
  attr->name = "dense";
  attr->text = "";
  if (!type->is_modelled) return;
  const size_t end = p->previous_end;
  tp_move_to(p, contents.offset);
  parse_dense_contents(p, attr, contents.length);
  if (p->at < contents.offset + contents.length) tp_expected(p, "`>`");
  tp_move_to(p, end);
}

/* `<` elements `>` `:` type, or `<` type `:` elements `>` */
void tp_parse_dense(tp_parser *p, tp_attr *attr) {
  if (!tp_peek(p, "<")) tp_expected(p, "`<`");
  tp_loc contents = tp_skip_group(p);
  const size_t end = p->previous_end;
  tp_move_to(p, contents.offset);
  const bool is_type_first = tp_at_type(p) && !tp_peek(p, "(");
  if (!is_type_first) {
    tp_move_to(p, end);
    tp_expect(p, ":");
  }
  const tp_loc type_loc = tp_here(p);
  const tp_type *type = tp_parse_type(p);
  if (type->kind == TP_TYPE_SCALAR || !tp_is_static(type))
    tp_raise(p->ctx, TP_INVALID_INPUT, type_loc, "a dense constant needs a static shape");
  if (is_type_first) {
    tp_expect(p, ":");
    contents = (tp_loc){p->source, p->at, end - 1 - p->at};
    tp_move_to(p, end);
  }
  reread_as(p, attr, contents, type);
}

const tp_attr *tp_parse_untyped_constant(tp_parser *p, const tp_type *type) {
  tp_attr *attr = TP_NEW(p->arena, tp_attr);
  *attr = (tp_attr){.kind = TP_ATTR_RESOURCE, .loc = tp_here(p), .type = type};
  if (tp_accept(p, "dense")) {
    reread_as(p, attr, tp_skip_group(p), type);
    return attr;
  }
  tp_expect(p, "dense_resource");
  tp_expect(p, "<");
  attr->text = tp_peek(p, "\"") ? tp_parse_string(p) : tp_parse_word(p);
  tp_expect(p, ">");
  return attr;
}

/* The text up to the next comma or the end of the constant. A list has *out_count items. */
static tp_loc skip_literal(tp_parser *p, int64_t *out_count) {
  const size_t start = p->at;
  const bool is_list = tp_accept(p, "[");
  *out_count = is_list ? 0 : -1;
  do {
    if (tp_peek(p, "]")) break;
    while (!strchr(",]>", tp_next_char(p))) tp_skip_token(p);
    *out_count += is_list;
  } while (is_list && tp_accept(p, ","));
  if (is_list) tp_expect(p, "]");
  return tp_since(p, start);
}

/* `<` (positions `,` values)? `>` `:` type. One number stands for a position with equal indices, or
 * for equal values. */
void tp_parse_sparse(tp_parser *p, tp_attr *attr) {
  tp_loc parts[2] = {{0}};
  int64_t counts[2] = {0};
  tp_expect(p, "<");
  for (size_t i = 0; i < 2 && (i || !tp_peek(p, ">")); i++) {
    if (i) tp_expect(p, ",");
    parts[i] = skip_literal(p, &counts[i]);
  }
  tp_expect(p, ">");
  tp_expect(p, ":");
  const tp_type *type = attr->type = tp_parse_type(p);
  attr->kind = type->is_modelled ? TP_ATTR_SPARSE : TP_ATTR_OTHER;
  attr->name = "sparse";
  attr->text = "";
  if (!type->is_modelled || counts[0] == 0) return;
  const int64_t shape[] = {counts[0] < 0 ? 1 : counts[0], (int64_t)type->rank};
  const bool is_nested =
      counts[0] < 0 || memchr(p->source->text + parts[0].offset + 1, '[', parts[0].length - 1);
  if (!is_nested && type->rank != 1)
    tp_raise(p->ctx, TP_INVALID_INPUT, parts[0], "each position needs %zu indices", type->rank);
  const tp_type *types[] = {tp_shaped_type(p->arena, TP_TYPE_TENSOR,
                                           tp_parser_scalar_type(p, TP_I64), is_nested ? 2 : 1,
                                           shape),
                            tp_shaped_type(p->arena, TP_TYPE_TENSOR, type->element, 1, shape)};
  for (size_t i = 0; i < 2; i++) {
    tp_attr *part = TP_NEW(p->arena, tp_attr);
    part->loc = parts[i];
    reread_as(p, part, parts[i], types[i]);
    TP_PUSH(p->arena, attr->items, part);
  }
}
