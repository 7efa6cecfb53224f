/* Regions, the generic form, and ops whose syntax is unknown. */
#include "base/text.h"
#include "mlir/syntax/parser.h"

#include <string.h>

/* The text of an unknown op does not bound how many results its `%name:count` claims. */
enum { MAX_UNKNOWN_RESULTS = 64 };

typedef struct {
  tp_loc loc;
  size_t count;
} result_name;

typedef TP_LIST(result_name) result_names;

static const tp_type unknown_type = {
    .kind = TP_TYPE_UNKNOWN, .element = &unknown_type, .spelling = "unknown"};

/* result-names ::= (`%name` (`:` count)?) (`,` ...)* `=` */
static result_names parse_result_names(tp_parser *p, size_t *out_total) {
  result_names names = {0};
  if (!tp_peek(p, "%")) return names;
  do {
    const tp_loc loc = tp_parse_value_name(p);
    const int64_t count = tp_accept(p, ":") ? tp_parse_integer(p) : 1;
    if (count < 1 || count > INT32_MAX)
      tp_raise(p->ctx, TP_INVALID_INPUT, loc, "this is not a possible number of results");
    TP_PUSH(p->arena, names, (result_name){loc, (size_t)count});
    *out_total += (size_t)count;
  } while (tp_accept(p, ","));
  tp_expect(p, "=");
  return names;
}

static void name_results(tp_parser *p, const tp_operation *op, result_names names) {
  const tp_ssa *const *results = op->results.items;
  for (size_t i = 0; i < names.count; i++) {
    const result_name name = names.items[i];
    const char *text = tp_strndup(p->arena, p->source->text + name.loc.offset, name.loc.length);
    for (size_t r = 0; r < name.count; r++) {
      tp_ssa *result = (tp_ssa *)results[r];
      result->name = name.count > 1 ? tp_format(p->arena, "%.60s#%zu", text, r) : text;
      result->loc = name.loc;
    }
    tp_define_values(p, name.loc, results, name.count);
    results += name.count;
  }
}

static bool starts_line(const tp_parser *p) {
  return memchr(p->source->text + p->previous_end, '\n', p->at - p->previous_end) != NULL;
}

/* Looks ahead, on a copy of the parser, no further than the first names of a line. */
static bool starts_operation(tp_parser ahead) {
  tp_parser *p = &ahead;
  const size_t length = tp_word_length(p);
  if (length)
    return memchr(p->source->text + p->at, '.', length) || tp_peek(p, "return") ||
           tp_peek(p, "call") || tp_peek(p, "module");
  if (tp_peek(p, "^") || tp_peek(p, "{-#")) return true;
  if (tp_peek(p, "\"")) {
    tp_skip_token(p);
    return tp_peek(p, "(");
  }
  if (!tp_name_length(p)) return false;
  do {
    tp_move_to(p, p->at + tp_name_length(p));
    if (tp_accept(p, ":"))
      while (tp_is_digit(tp_next_char(p))) tp_skip_token(p);
  } while (tp_accept(p, ",") && !starts_line(p));
  return tp_peek(p, "=");
}

void tp_skip_operation(tp_parser *p) {
  while (p->at < p->source->size && !tp_peek(p, "}") && !(starts_line(p) && starts_operation(*p)))
    tp_skip_token(p);
}

void tp_parse_property_dict(tp_parser *p, tp_operation *op) {
  const size_t first = op->attrs.count;
  tp_parse_attr_dict(p, op);
  tp_expect(p, ">");
  for (size_t i = first; op->def && i < op->attrs.count; i++) {
    const char *name = op->attrs.items[i].name;
    if (strcmp(name, "operandSegmentSizes") != 0 && !tp_lists_word(op->def->properties, name))
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
  }
}

void tp_parse_successor(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "^") || !tp_name_length(p)) tp_expected(p, "a block, such as `^bb1`");
  TP_PUSH(p->arena, op->successors, tp_here(p));
  tp_skip_token(p);
}

/* generic-op ::= name `(` operands `)` successors? (`<` properties `>`)? (`(` regions `)`)?
 *                attr-dict `:` function-type */
static void parse_generic_form(tp_parser *p, tp_operation *op) {
  tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "["))
    while (tp_list_continues(p, "]", op->successors.count)) tp_parse_successor(p, op);
  if (tp_accept(p, "<")) tp_parse_property_dict(p, op);
  if (tp_accept(p, "("))
    while (tp_list_continues(p, ")", op->regions.count)) tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static const char *parse_custom_name(tp_parser *p) {
  const size_t start = p->at;
  if (!tp_word_length(p)) tp_expected(p, "an operation");
  const char *name = tp_parse_word(p);
  if (strchr(name, '.')) return name;
  if (tp_lists_word("return call call_indirect constant", name))
    return tp_format(p->arena, "func.%s", name);
  if (tp_lists_word("module unrealized_conversion_cast", name))
    return tp_format(p->arena, "builtin.%s", name);
  tp_move_to(p, start);
  tp_expected(p, "an operation");
}

const tp_operation *tp_parse_operation(tp_parser *p) {
  const size_t first = p->at;
  size_t named_count = 0;
  const result_names names = parse_result_names(p, &named_count);
  p->named_results = named_count;
  const size_t start = p->at;
  const bool is_generic = tp_peek(p, "\"");
  tp_operation *op = TP_NEW(p->arena, tp_operation);
  op->name = is_generic ? tp_parse_string(p) : parse_custom_name(p);
  op->loc = tp_since(p, start);
  op->def = tp_find_op(op->name);
  if (!op->def && !is_generic && !p->unknown_op) p->unknown_op = op;

  if (is_generic) {
    parse_generic_form(p, op);
    if (!op->def) op->def = &tp_opaque_op;
  } else if (op->def) {
    op->def->parse(p, op);
  } else {
    tp_skip_operation(p);
    while (op->results.count < named_count && op->results.count < MAX_UNKNOWN_RESULTS)
      tp_add_result(p, op, &unknown_type);
  }
  op->location = tp_skip_location(p);
  op->text = tp_since(p, first);
  if (names.count && named_count != op->results.count)
    tp_op_invalid(p->ctx, op, "it has %zu results, but %zu are named", op->results.count,
                  named_count);
  name_results(p, op, names);
  return op;
}

/* block ::= (`^label` arguments? `:`)? operation* */
static void parse_one_block(tp_parser *p, tp_region *block) {
  if (tp_peek(p, "^") && block->arguments.count == 0) {
    block->label = tp_here(p);
    tp_skip_token(p);
    if (tp_peek(p, "(")) block->arguments = tp_parse_typed_arguments(p);
    tp_expect(p, ":");
  }
  for (size_t i = 0; i < block->arguments.count; i++)
    tp_define_values(p, block->arguments.items[i]->loc, &block->arguments.items[i], 1);
  while (!tp_peek(p, "}") && !tp_peek(p, "^")) TP_PUSH(p->arena, block->ops, tp_parse_operation(p));
}

void tp_parse_block(tp_parser *p, tp_region *region, const tp_ssa_list *arguments) {
  const size_t outer_count = p->visible.count;
  tp_nest(p);
  tp_expect(p, "{");
  p->region_depth++;
  if (arguments) region->arguments = *arguments;
  for (parse_one_block(p, region); !tp_accept(p, "}"); parse_one_block(p, region)) {
    tp_region *next = TP_NEW(p->arena, tp_region);
    region->next = next;
    region = next;
  }
  p->region_depth--;
  tp_unnest(p);
  tp_close_scope(p, outer_count);
}

void tp_parse_region(tp_parser *p, tp_operation *op, const tp_ssa_list *arguments) {
  tp_region *region = TP_NEW(p->arena, tp_region);
  tp_parse_block(p, region, arguments);
  TP_PUSH(p->arena, op->regions, region);
}

void tp_parse_yield(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const size_t count = tp_parse_operands(p, op);
  tp_parse_attr_dict(p, op);
  for (size_t i = 0; i < count; i++) {
    tp_expect(p, i == 0 ? ":" : ",");
    tp_parse_type_of(p, op->operands.items[i]);
  }
}
