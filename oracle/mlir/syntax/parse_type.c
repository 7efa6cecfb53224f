#include "base/array.h"
#include "base/text.h"
#include "mlir/syntax/parser.h"

#include <string.h>

enum { LONGEST_SPELLING = 200 };

static const char *spelling_since(tp_parser *p, size_t start) {
  const size_t length = tp_since(p, start).length;
  return tp_strndup(p->arena, p->source->text + start,
                    length < LONGEST_SPELLING ? length : LONGEST_SPELLING);
}

static tp_type *type_since(tp_parser *p, tp_type_kind kind, size_t start) {
  tp_type *type = TP_NEW(p->arena, tp_type);
  *type = (tp_type){.kind = kind, .element = type, .spelling = spelling_since(p, start)};
  return type;
}

const tp_type *tp_parser_scalar_type(tp_parser *p, tp_dtype dtype) {
  tp_table_entry *entry = tp_table_entry_for(&p->types, &dtype, sizeof dtype);
  if (!entry->value) entry->value = tp_scalar_type(p->arena, dtype);
  return entry->value;
}

static int64_t parse_size(tp_parser *p) {
  if (tp_accept(p, "?")) return TP_DYNAMIC;
  /* Not tp_parse_integer(): `0x4xf32` starts with no hexadecimal number. */
  int64_t size = 0;
  size_t at = p->at;
  for (; tp_is_digit(p->source->text[at]); at++)
    if (__builtin_mul_overflow(size, 10, &size) ||
        __builtin_add_overflow(size, p->source->text[at] - '0', &size))
      tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p), "this size does not fit in 63 bits");
  tp_move_to(p, at);
  return size;
}

/* `[size]` */
static int64_t parse_scalable_size(tp_parser *p) {
  const tp_loc loc = tp_here(p);
  tp_expect(p, "[");
  if (!tp_is_digit(tp_next_char(p))) tp_expected(p, "a size");
  int64_t size = parse_size(p);
  if (__builtin_mul_overflow(size, p->vscale ? p->vscale : 1, &size))
    tp_raise(p->ctx, TP_INVALID_INPUT, loc, "this size does not fit in 63 bits");
  tp_expect(p, "]");
  return size;
}

/* IREE's encodings choose a layout and leave the values alone. Others, such as sparsity, may not.
 */
static const tp_type *with_encoding(tp_parser *p, const tp_type *plain, const tp_attr *encoding) {
  const bool is_memory_space = encoding->name && strcmp(encoding->name, "gpu.address_space") == 0;
  if (is_memory_space) return plain;
  tp_type *type = TP_COPY_ARRAY(p->arena, tp_type, plain, 1);
  type->encoding = encoding;
  if (!tp_is_iree_encoding(encoding)) {
    type->is_modelled = false;
    type->spelling = tp_format(p->arena, "%s with this encoding", plain->spelling);
  }
  return type;
}

/* shaped-type ::= `<` (size `x`)* type (`,` attribute)* `>` */
static const tp_type *parse_shaped_type(tp_parser *p, tp_type_kind kind, size_t start) {
  const size_t opening = p->at;
  tp_expect(p, "<");
  int64_t key[2 + TP_MAX_RANK] = {kind}, *shape = key + 2, static_count = 1;
  size_t rank = 0;
  uint64_t scalable_dims = 0;
  while (tp_is_digit(tp_next_char(p)) || tp_peek(p, kind == TP_TYPE_VECTOR ? "[" : "?")) {
    if (rank == TP_MAX_RANK)
      tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p), "the rank is above the limit of %d",
               TP_MAX_RANK);
    const tp_loc loc = tp_here(p);
    scalable_dims |= (uint64_t)tp_peek(p, "[") << rank;
    const int64_t size = shape[rank++] = tp_peek(p, "[") ? parse_scalable_size(p) : parse_size(p);
    if (size > 0 && __builtin_mul_overflow(static_count, size, &static_count))
      tp_raise(p->ctx, TP_INVALID_INPUT, loc, "the number of elements does not fit in 63 bits");
    if (tp_next_char(p) != 'x') tp_expected(p, "`x`");
    tp_move_to(p, p->at + 1);
  }
  if (tp_peek(p, "*")) { /* Unranked. */
    tp_move_to(p, opening);
    tp_skip_group(p);
    return type_since(p, TP_TYPE_OTHER, start);
  }

  const tp_type *element = tp_parse_type(p);
  key[1] = (int64_t)(intptr_t)element;
  tp_table_entry *entry = tp_table_entry_for(&p->types, key, (2 + rank) * sizeof *key);
  if (!entry->value) entry->value = tp_shaped_type(p->arena, kind, element, rank, shape);
  const tp_type *type = entry->value;
  if (scalable_dims) {
    tp_type *scalable = TP_COPY_ARRAY(p->arena, tp_type, type, 1);
    scalable->scalable_dims = scalable_dims;
    type = scalable;
  }
  if (kind == TP_TYPE_TENSOR && tp_accept(p, ",")) type = with_encoding(p, type, tp_parse_attr(p));
  while (kind == TP_TYPE_MEMREF && tp_accept(p, ","))
    type = tp_with_layout(p->arena, type, tp_parse_attr(p));
  tp_expect(p, ">");
  return type;
}

static tp_types parse_parenthesized_types(tp_parser *p) {
  tp_types types = {0};
  tp_expect(p, "(");
  while (tp_list_continues(p, ")", types.count)) TP_PUSH(p->arena, types, tp_parse_type(p));
  return types;
}

tp_types tp_parse_result_types(tp_parser *p) {
  if (tp_peek(p, "(")) return parse_parenthesized_types(p);
  tp_types types = {0};
  TP_PUSH(p->arena, types, tp_parse_type(p));
  return types;
}

tp_types tp_parse_types(tp_parser *p) {
  tp_types types = {0};
  do TP_PUSH(p->arena, types, tp_parse_type(p));
  while (tp_accept(p, ","));
  return types;
}

static const tp_type *parse_function_type(tp_parser *p) {
  const size_t start = p->at;
  const tp_types inputs = parse_parenthesized_types(p);
  tp_expect(p, "->");
  const tp_types results = tp_parse_result_types(p);
  tp_type *type = type_since(p, TP_TYPE_FUNCTION, start);
  type->inputs = inputs;
  type->results = results;
  return type;
}

/* TP_DTYPE_NONE unless the next word is a scalar type that is modelled. */
static tp_dtype next_dtype(const tp_parser *p) {
  for (tp_dtype stored = TP_F4E2M1FN; tp_is_storage_only(stored); stored++)
    if (tp_peek(p, tp_dtype_name(stored))) return stored;
  const tp_dtype dtype = tp_dtype_from_name(p->source->text + p->at, tp_word_length(p));
  return dtype != TP_DTYPE_NONE && !tp_is_unsigned(dtype) && tp_peek(p, tp_dtype_name(dtype))
             ? dtype
             : TP_DTYPE_NONE;
}

bool tp_at_type(const tp_parser *p) {
  if (tp_peek(p, "(") || tp_peek(p, "!") || next_dtype(p) != TP_DTYPE_NONE) return true;
  char word[16] = "";
  const size_t length = tp_word_length(p);
  if (length == 0 || length >= sizeof word) return false;
  memcpy(word, p->source->text + p->at, length);
  const char *integer = word + (word[0] == 's' || word[0] == 'u');
  return (integer[0] == 'i' && integer[1] && !integer[1 + strspn(integer + 1, "0123456789")]) ||
         tp_lists_word("tensor vector memref complex tuple none tf32 f80 f128", word);
}

/* `si8` and `ui8` hold what `i8` does. NULL if neither comes next. */
static const tp_type *parse_signed_integer(tp_parser *p) {
  const char *word = p->source->text + p->at;
  const size_t start = p->at, length = tp_word_length(p);
  const bool has_sign = length > 2 && (*word == 's' || *word == 'u') && word[1] == 'i';
  const tp_dtype dtype = has_sign ? tp_dtype_from_name(word + 1, length - 1) : TP_DTYPE_NONE;
  if (!tp_is_integer(dtype)) return NULL;
  tp_skip_token(p);
  tp_table_entry *entry =
      tp_table_entry_for(&p->types, (uint32_t[]){dtype, *word == 'u'}, 2 * sizeof(uint32_t));
  if (!entry->value) {
    tp_type *type = type_since(p, TP_TYPE_SCALAR, start);
    type->dtype = dtype;
    type->is_modelled = true;
    type->is_unsigned = *word == 'u';
    entry->value = type;
  }
  return entry->value;
}

/* `<access: tensor>`, which is a buffer that holds that tensor. */
static const tp_type *parse_dispatch_tensor(tp_parser *p, size_t start) {
  tp_expect(p, "<");
  tp_parse_word(p);
  tp_expect(p, ":");
  const tp_type *held = tp_parse_type(p);
  tp_expect(p, ">");
  if (!held->is_modelled || held->kind == TP_TYPE_VECTOR)
    return type_since(p, TP_TYPE_OTHER, start);
  tp_type *type = TP_COPY_ARRAY(
      p->arena, tp_type,
      tp_shaped_type(p->arena, TP_TYPE_MEMREF, held->element, held->rank, held->shape), 1);
  type->encoding = held->encoding;
  type->is_dispatch_tensor = true;
  return type;
}

/* `<rank>`, which is as many indices. */
static const tp_type *parse_tosa_shape(tp_parser *p) {
  tp_expect(p, "<");
  if (!tp_is_digit(tp_next_char(p))) tp_expected(p, "a rank");
  const int64_t rank = parse_size(p);
  tp_expect(p, ">");
  return tp_shaped_type(p->arena, TP_TYPE_TENSOR, tp_parser_scalar_type(p, TP_INDEX), 1, &rank);
}

static const tp_type *parse_any_type(tp_parser *p) {
  const size_t start = p->at;
  if (tp_accept(p, "tensor")) return parse_shaped_type(p, TP_TYPE_TENSOR, start);
  if (tp_accept(p, "vector")) return parse_shaped_type(p, TP_TYPE_VECTOR, start);
  if (tp_accept(p, "memref")) return parse_shaped_type(p, TP_TYPE_MEMREF, start);
  if (tp_peek(p, "(")) return parse_function_type(p);
  if (tp_accept(p, "!iree_tensor_ext.dispatch.tensor") || tp_accept(p, "!flow.dispatch.tensor"))
    return parse_dispatch_tensor(p, start);
  if (tp_accept(p, "!tosa.shape")) return parse_tosa_shape(p);
  const tp_type *integer = parse_signed_integer(p);
  if (integer) return integer;
  if (tp_peek(p, "!")) {
    const tp_type *aliased = tp_parse_alias_use(p);
    if (aliased) return aliased;
  }
  const tp_dtype dtype = next_dtype(p);
  if (dtype == TP_DTYPE_NONE && !tp_at_type(p)) tp_expected(p, "a type");
  tp_skip_token(p);
  if (dtype != TP_DTYPE_NONE) return tp_parser_scalar_type(p, dtype);
  if (tp_peek(p, "<")) tp_skip_group(p);
  return type_since(p, TP_TYPE_OTHER, start);
}

const tp_type *tp_parse_type(tp_parser *p) {
  tp_nest(p);
  const tp_type *type = parse_any_type(p);
  tp_unnest(p);
  return type;
}
