#include "mlir/syntax/parser.h"

#include <string.h>

/* Keeps the search for a repeated name linear in the size of a dictionary. */
enum { NAMES_CHECKED_FOR_REPEATS = 64 };

static tp_attr *new_attr(tp_parser *p, tp_attr_kind kind) {
  tp_attr *attr = TP_NEW(p->arena, tp_attr);
  *attr = (tp_attr){.kind = kind, .loc = tp_here(p)};
  return attr;
}

static const char *trimmed_text(tp_parser *p, tp_loc loc) {
  const char *text = loc.source->text + loc.offset;
  size_t length = loc.length;
  for (; length && (unsigned char)*text <= ' '; length--) text++;
  while (length && (unsigned char)text[length - 1] <= ' ') length--;
  return tp_strndup(p->arena, text, length);
}

const void *tp_parse_alias_use(tp_parser *p) {
  const size_t length = tp_name_length(p);
  const char *name = p->source->text + p->at;
  if (!length) tp_expected(p, "a name");
  if (memchr(name, '.', length) || name[length] == '<') return NULL;
  const void *meaning = tp_table_get(&p->aliases, name, length);
  if (!meaning)
    tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p), "the alias %.*s is not defined", (int)length,
             name);
  tp_move_to(p, p->at + length);
  return meaning;
}

void tp_parse_alias_definition(tp_parser *p, tp_table *attributes) {
  const size_t length = tp_name_length(p);
  const char *name = p->source->text + p->at;
  if (!length) tp_expected(p, "the name of an alias");
  tp_move_to(p, p->at + length);
  tp_expect(p, "=");
  const void *meaning = *name == '!' ? (const void *)tp_parse_type(p) : tp_parse_attr(p);
  tp_table_entry_for(&p->aliases, name, length)->value = meaning;
  if (*name == '#') tp_table_entry_for(attributes, name, length)->value = meaning;
}

/* entries ::= (name (`=` attribute)?) (`,` ...)* `close` */
static void parse_entries(tp_parser *p, tp_attrs *entries, const char *close) {
  for (size_t count = 0; tp_list_continues(p, close, count); count++) {
    const tp_loc loc = tp_here(p);
    const char *name = tp_peek(p, "\"") ? tp_parse_string(p) : tp_parse_word(p);
    if (strcmp(name, "operand_segment_sizes") == 0) name = "operandSegmentSizes";
    if (entries->count < NAMES_CHECKED_FOR_REPEATS && tp_find_attr(entries, name))
      tp_raise(p->ctx, TP_INVALID_INPUT, loc, "the attribute `%s` is given twice", name);
    const tp_attr *value = tp_accept(p, "=") ? tp_parse_attr(p) : new_attr(p, TP_ATTR_UNIT);
    TP_PUSH(p->arena, *entries, (tp_named_attr){name, value});
  }
}

typedef struct {
  tp_parser parser;
  tp_attrs entries;
} encoding_attempt;

static void parse_encoding_entries(void *argument) {
  encoding_attempt *attempt = argument;
  parse_entries(&attempt->parser, &attempt->entries, ">");
}

/* A dialect may use any syntax, so an encoding that does not read as entries is no error. */
static void try_encoding_entries(tp_parser *p, tp_attr *attr, tp_loc text) {
  encoding_attempt attempt = {*p, {0}};
  attempt.parser.in_encoding = true;
  tp_move_to(&attempt.parser, text.offset);
  const tp_status status = tp_protect(p->ctx, parse_encoding_entries, &attempt);
  p->types = attempt.parser.types;
  if (status == TP_OK) attr->entries = attempt.entries;
  if (status != TP_INVALID_INPUT) tp_propagate(p->ctx, status);
}

static void parse_other(tp_parser *p, tp_attr *attr) {
  const size_t sigil = tp_peek(p, "#"), length = tp_here(p).length;
  attr->kind = TP_ATTR_OTHER;
  attr->name = tp_strndup(p->arena, p->source->text + p->at + sigil, length - sigil);
  attr->text = "";
  tp_move_to(p, p->at + length);
  if (!sigil && tp_peek(p, "[")) tp_skip_group(p); /* distinct[0]<...> */
  if (tp_peek(p, "<") || !sigil) {
    const tp_loc text = tp_skip_group(p);
    attr->text = trimmed_text(p, text);
    const bool has_entries = tp_is_iree_encoding(attr) || strstr(attr->name, "mma_");
    if (has_entries && !p->in_encoding) try_encoding_entries(p, attr, text);
  }
  if (tp_accept(p, ":")) attr->type = tp_parse_type(p);
}

static void parse_resource(tp_parser *p, tp_attr *attr) {
  attr->kind = TP_ATTR_RESOURCE;
  tp_expect(p, "<");
  attr->text = tp_peek(p, "\"") ? tp_parse_string(p) : tp_parse_word(p);
  tp_expect(p, ">");
  tp_expect(p, ":");
  attr->type = tp_parse_type(p);
}

/* A nested reference keeps its `::@`, and so names nothing that a call can find. */
static void parse_symbol_reference(tp_parser *p, tp_attr *attr) {
  const size_t start = p->at;
  attr->kind = TP_ATTR_SYMBOL;
  attr->text = tp_parse_symbol(p);
  if (!tp_peek(p, "::")) return;
  while (tp_accept(p, "::")) tp_parse_symbol(p);
  attr->text = trimmed_text(p, tp_since(p, start + 1));
}

static bool at_other_builtin(const tp_parser *p) {
  return tp_peek(p, "loc") || tp_peek(p, "distinct");
}

static int64_t parse_stride(tp_parser *p) {
  return tp_accept(p, "?") ? TP_DYNAMIC : tp_parse_integer(p);
}

/* `<` `[` strides `]` (`, offset:` offset)? `>` */
static void parse_strides(tp_parser *p, tp_attr *attr) {
  attr->kind = TP_ATTR_STRIDES;
  tp_expect(p, "<");
  tp_expect(p, "[");
  while (tp_list_continues(p, "]", attr->items.count)) {
    tp_attr *stride = new_attr(p, TP_ATTR_INTEGER);
    stride->number.integer = parse_stride(p);
    TP_PUSH(p->arena, attr->items, stride);
  }
  if (tp_accept(p, ",")) {
    tp_expect(p, "offset");
    tp_expect(p, ":");
    attr->number.integer = parse_stride(p);
  }
  tp_expect(p, ">");
}

static void parse_affine(tp_parser *p, tp_attr *attr, tp_attr_kind kind) {
  attr->kind = kind;
  tp_expect(p, "<");
  size_t offset = p->at;
  attr->map =
      (kind == TP_ATTR_MAP ? tp_affine_read : tp_affine_read_set)(p->arena, p->source, &offset);
  tp_move_to(p, offset);
  tp_expect(p, ">");
}

static void parse_into(tp_parser *p, tp_attr *attr) {
  if (tp_accept(p, "[")) {
    attr->kind = TP_ATTR_ARRAY;
    while (tp_list_continues(p, "]", attr->items.count))
      TP_PUSH(p->arena, attr->items, tp_parse_attr(p));
  } else if (tp_accept(p, "{")) {
    attr->kind = TP_ATTR_DICTIONARY;
    parse_entries(p, &attr->entries, "}");
  } else if (tp_peek(p, "\"")) {
    attr->kind = TP_ATTR_STRING;
    attr->text = tp_parse_string(p);
    if (tp_accept(p, ":")) attr->type = tp_parse_type(p);
  } else if (tp_peek(p, "@")) {
    parse_symbol_reference(p, attr);
  } else if (tp_accept(p, "affine_map")) {
    parse_affine(p, attr, TP_ATTR_MAP);
  } else if (tp_accept(p, "affine_set")) {
    parse_affine(p, attr, TP_ATTR_SET);
  } else if (tp_accept(p, "strided")) {
    parse_strides(p, attr);
  } else if (tp_accept(p, "sparse")) {
    tp_parse_sparse(p, attr);
  } else if (tp_accept(p, "dense")) {
    tp_parse_dense(p, attr);
  } else if (tp_accept(p, "dense_resource")) {
    parse_resource(p, attr);
  } else if (tp_accept(p, "array")) {
    tp_parse_dense_array(p, attr);
  } else if (tp_accept(p, "unit")) {
    attr->kind = TP_ATTR_UNIT;
  } else if (tp_peek(p, "#") || at_other_builtin(p)) {
    parse_other(p, attr);
  } else if (p->in_encoding && tp_accept(p, "?")) {
    attr->kind = TP_ATTR_INTEGER;
    attr->type = tp_parser_scalar_type(p, TP_I64);
    attr->number.integer = TP_DYNAMIC;
  } else if (tp_at_type(p)) {
    attr->kind = TP_ATTR_TYPE;
    attr->type = tp_parse_type(p);
  } else if (p->in_encoding) {
    attr->kind = TP_ATTR_STRING;
    attr->text = tp_parse_word(p);
  } else {
    tp_expected(p, "an attribute");
  }
}

const tp_attr *tp_parse_attr(tp_parser *p) {
  const tp_attr *ready = tp_peek(p, "#") ? tp_parse_alias_use(p) : tp_parse_number_attr(p);
  if (ready) return ready;
  tp_attr *attr = new_attr(p, TP_ATTR_UNIT);
  tp_nest(p);
  parse_into(p, attr);
  tp_unnest(p);
  attr->loc = tp_since(p, attr->loc.offset);
  return attr;
}

void tp_parse_attr_dict(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "{-#") && tp_accept(p, "{")) parse_entries(p, &op->attrs, "}");
}

void tp_parse_named_attrs(tp_parser *p, tp_operation *op) {
  if (!tp_word_length(p)) return;
  do {
    const char *name = tp_parse_word(p);
    if (!tp_lists_word(op->def->properties, name))
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
    tp_expect(p, "=");
    tp_set_attr(p, op, name, tp_parse_attr(p));
  } while (tp_accept(p, ","));
}

void tp_parse_properties(tp_parser *p, tp_operation *op) {
  while (tp_word_length(p)) {
    tp_parser ahead = *p;
    const char *name = tp_parse_word(&ahead);
    if (!tp_peek(&ahead, "=") && !tp_peek(&ahead, "(")) break;
    if (!tp_lists_word(op->def->properties, name))
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
    tp_move_to(p, ahead.at);
    const bool is_enclosed = tp_accept(p, "(");
    if (!is_enclosed) tp_expect(p, "=");
    const bool is_number = tp_is_digit(tp_next_char(p)); /* A `:` after it is the op's. */
    if (is_number)
      tp_set_integer(p, op, name, tp_parse_integer(p));
    else
      tp_set_attr(p, op, name, tp_parse_attr(p));
    if (is_enclosed) tp_expect(p, ")");
    tp_accept(p, ",");
  }
  if (tp_accept(p, "<")) tp_parse_property_dict(p, op);
  tp_parse_attr_dict(p, op);
}

void tp_set_attr(tp_parser *p, tp_operation *op, const char *name, const tp_attr *value) {
  TP_PUSH(p->arena, op->attrs, (tp_named_attr){name, value});
}

static const tp_attr *integer_attr(tp_parser *p, const tp_operation *op, int64_t value) {
  tp_attr *attr = TP_NEW(p->arena, tp_attr);
  *attr = (tp_attr){.kind = TP_ATTR_INTEGER,
                    .loc = op->loc,
                    .type = tp_parser_scalar_type(p, TP_I64),
                    .number.integer = value};
  return attr;
}

void tp_set_integer(tp_parser *p, tp_operation *op, const char *name, int64_t value) {
  tp_set_attr(p, op, name, integer_attr(p, op, value));
}

void tp_set_integers(tp_parser *p, tp_operation *op, const char *name, const int64_t *values,
                     size_t count) {
  tp_attr *list = TP_NEW(p->arena, tp_attr);
  *list = (tp_attr){.kind = TP_ATTR_ARRAY, .loc = op->loc};
  for (size_t i = 0; i < count; i++) TP_PUSH(p->arena, list->items, integer_attr(p, op, values[i]));
  tp_set_attr(p, op, name, list);
}

void tp_parse_integers(tp_parser *p, tp_operation *op, const char *name) {
  tp_integers values = {0};
  tp_expect(p, "[");
  while (tp_list_continues(p, "]", values.count)) TP_PUSH(p->arena, values, tp_parse_integer(p));
  tp_set_integers(p, op, name, values.items, values.count);
}

void tp_parse_enum(tp_parser *p, tp_operation *op, const char *name) {
  if (!tp_peek(p, "<")) {
    tp_set_attr(p, op, name, tp_parse_attr(p));
    return;
  }
  tp_attr *attr = new_attr(p, TP_ATTR_STRING);
  attr->text = trimmed_text(p, tp_skip_group(p));
  tp_set_attr(p, op, name, attr);
}
