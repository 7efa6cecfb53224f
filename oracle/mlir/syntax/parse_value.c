/* Uses and definitions of values. A definition must precede its uses in the text. */
#include "mlir/syntax/parser.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

typedef struct {
  const tp_ssa *const *values;
  size_t count;
} definition;

void tp_define_values(tp_parser *p, tp_loc name, const tp_ssa *const *values, size_t count) {
  const char *text = name.source->text + name.offset;
  tp_table_entry *entry = tp_table_entry_for(&p->values, text, name.length);
  if (entry->value)
    tp_raise(p->ctx, TP_INVALID_INPUT, name, "%.*s is already defined", (int)name.length, text);
  entry->value = TP_COPY_ARRAY(p->arena, definition, (&(definition){values, count}), 1);
  TP_PUSH(p->arena, p->visible, entry);
}

void tp_close_scope(tp_parser *p, size_t visible_count) {
  while (p->visible.count > visible_count) p->visible.items[--p->visible.count]->value = NULL;
}

tp_loc tp_parse_value_name(tp_parser *p) {
  if (!tp_peek(p, "%") || !tp_name_length(p)) tp_expected(p, "a value, such as `%0`");
  const tp_loc name = tp_here(p);
  tp_move_to(p, p->at + name.length);
  return name;
}

static bool defines(tp_token name, bool is_in_label) {
  const tp_token next = tp_token_at(name.end);
  if (*next.start != ':') return *next.start == '=';
  return is_in_label || *tp_token_at(tp_token_at(next.end).end).start == '=';
}

/* MLIR lets the block that defines a value stand after those that use it. */
static bool is_defined_in_later_block(const tp_parser *p, tp_loc name) {
  bool is_later = false, is_in_label = false;
  unsigned depth = p->region_depth;
  const char *text = p->source->text, *previous = text + p->at;
  for (tp_token token = tp_token_at(previous); *token.start && depth;
       previous = token.end, token = tp_token_at(token.end)) {
    if (*token.start == '{') depth++;
    if (*token.start == '}') depth--;
    if (*token.start == ')') is_in_label = false;
    if (*token.start == '^' && depth <= p->region_depth &&
        memchr(previous, '\n', (size_t)(token.start - previous)))
      is_later = is_in_label = true;
    if (is_later && tp_token_length(token) == name.length &&
        memcmp(token.start, text + name.offset, name.length) == 0 && defines(token, is_in_label))
      return true;
  }
  return false;
}

const tp_ssa *tp_parse_use(tp_parser *p) {
  const tp_loc name = tp_parse_value_name(p);
  const char *text = p->source->text + name.offset;
  const definition *defined = tp_table_get(&p->values, text, name.length);
  if (!defined && is_defined_in_later_block(p, name))
    tp_raise(p->ctx, TP_UNSUPPORTED, name,
             "%.*s is defined in a block further down, which is not supported", (int)name.length,
             text);
  if (!defined)
    tp_raise(p->ctx, TP_INVALID_INPUT, name, "%.*s is not defined", (int)name.length, text);
  int64_t position = 0;
  if (tp_peek(p, "#") && tp_is_digit(p->source->text[p->at + 1])) {
    tp_expect(p, "#");
    position = tp_parse_integer(p);
  }
  if ((uint64_t)position >= defined->count)
    tp_raise(p->ctx, TP_INVALID_INPUT, tp_since(p, name.offset), "%.*s has only %zu results",
             (int)name.length, text, defined->count);
  return defined->values[position];
}

const tp_ssa *tp_parse_operand(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_use(p);
  TP_PUSH(p->arena, op->operands, value);
  return value;
}

size_t tp_parse_operands(tp_parser *p, tp_operation *op) {
  const size_t first = op->operands.count;
  if (tp_peek(p, "%")) {
    do tp_parse_operand(p, op);
    while (tp_accept(p, ","));
  }
  return op->operands.count - first;
}

size_t tp_parse_operand_list(tp_parser *p, tp_operation *op, const char *brackets) {
  tp_expect(p, (char[]){brackets[0], 0});
  const size_t count = tp_parse_operands(p, op);
  tp_expect(p, brackets + 1);
  return count;
}

size_t tp_parse_typed_operands(tp_parser *p, tp_operation *op) {
  const size_t first = op->operands.count, count = tp_parse_operands(p, op);
  for (size_t i = 0; i < count; i++) {
    tp_expect(p, i == 0 ? ":" : ",");
    tp_parse_type_of(p, op->operands.items[first + i]);
  }
  return count;
}

size_t tp_parse_operand_group(tp_parser *p, tp_operation *op, const char *keyword) {
  if (!tp_accept(p, keyword)) return 0;
  tp_expect(p, "(");
  const size_t count = tp_parse_typed_operands(p, op);
  tp_expect(p, ")");
  return count;
}

size_t tp_parse_mixed_list(tp_parser *p, tp_operation *op, const char *name, const char *brackets) {
  tp_integers values = {0};
  tp_expect(p, (char[]){brackets[0], 0});
  while (tp_list_continues(p, brackets + 1, values.count)) {
    const bool is_dynamic = tp_peek(p, "%");
    if (is_dynamic) tp_parse_operand(p, op);
    TP_PUSH(p->arena, values, is_dynamic ? TP_DYNAMIC : tp_parse_integer(p));
  }
  tp_set_integers(p, op, name, values.items, values.count);
  return values.count;
}

void tp_check_use(tp_parser *p, const tp_ssa *value, const tp_type *written, tp_loc loc) {
  if (value->type->kind == TP_TYPE_UNKNOWN) ((tp_ssa *)value)->type = written;
  if (!tp_same_type(value->type, written))
    tp_raise(p->ctx, TP_INVALID_INPUT, loc, "%s has type %s but is used as %s", value->name,
             value->type->spelling, written->spelling);
}

const tp_type *tp_parse_type_of(tp_parser *p, const tp_ssa *value) {
  const size_t start = p->at;
  const tp_type *type = tp_parse_type(p);
  tp_check_use(p, value, type, tp_since(p, start));
  return type;
}

void tp_add_result(tp_parser *p, tp_operation *op, const tp_type *type) {
  tp_ssa *result = TP_NEW(p->arena, tp_ssa);
  *result = (tp_ssa){"the result", type, op->loc, .producer = op};
  TP_PUSH(p->arena, op->results, result);
}

void tp_add_results(tp_parser *p, tp_operation *op, tp_types types) {
  for (size_t i = 0; i < types.count; i++) tp_add_result(p, op, types.items[i]);
}

void tp_parse_functional_type(tp_parser *p, tp_operation *op) {
  const size_t start = p->at;
  const tp_type *type = tp_parse_type(p);
  const tp_loc loc = tp_since(p, start);
  if (type->kind != TP_TYPE_FUNCTION || type->inputs.count != op->operands.count)
    tp_raise(p->ctx, TP_INVALID_INPUT, loc, "expected a function type with %zu inputs",
             op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++)
    tp_check_use(p, op->operands.items[i], type->inputs.items[i], loc);
  tp_add_results(p, op, type->results);
}

tp_ssa *tp_parse_argument(tp_parser *p, const tp_type *type) {
  const tp_loc name = tp_parse_value_name(p);
  tp_ssa *value = TP_NEW(p->arena, tp_ssa);
  *value =
      (tp_ssa){tp_strndup(p->arena, p->source->text + name.offset, name.length), type, .loc = name};
  return value;
}

tp_ssa_list tp_parse_typed_arguments(tp_parser *p) {
  tp_ssa_list arguments = {0};
  tp_expect(p, "(");
  while (tp_list_continues(p, ")", arguments.count)) {
    tp_ssa *argument = tp_parse_argument(p, NULL);
    tp_expect(p, ":");
    argument->type = tp_parse_type(p);
    if (tp_peek(p, "{")) argument->attrs = tp_parse_attr(p);
    tp_skip_location(p);
    TP_PUSH(p->arena, arguments, argument);
  }
  return arguments;
}
