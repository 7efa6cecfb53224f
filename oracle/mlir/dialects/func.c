/* Calls, which are inlined; returns; assertions. */
#include "mlir/lower/opaque.h"
#include "mlir/syntax/parser.h"

#include <string.h>

/* IREE writes `%name` for the type of a result that reuses an operand's storage. */
static bool at_tied_results(tp_parser ahead) {
  tp_parser *p = &ahead;
  if (!tp_peek(p, "(")) return false;
  tp_skip_group(p);
  if (!tp_accept(p, "->") || !tp_peek(p, "(")) return tp_peek(p, "%");
  const tp_loc results = tp_skip_group(p);
  return memchr(p->source->text + results.offset, '%', results.length) != NULL;
}

/* @callee(operands) attr-dict : function-type */
static void parse_call(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "@")) tp_expected(p, "the function to call");
  tp_set_attr(p, op, "callee", tp_parse_attr(p));
  tp_parse_operand_list(p, op, "()");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  if (at_tied_results(*p)) tp_op_unsupported(p->ctx, op, "tied results are not supported");
  tp_parse_functional_type(p, op);
}

/* tp_lower() has checked that the callee is declared and that the calls end. */
static void lower_call(tp_lowering *l, const tp_operation *op) {
  const char *name = tp_get_attr(l->ctx, op, "callee", TP_ATTR_SYMBOL)->text;
  const tp_func *callee = tp_find_callee(l->func, name);
  if (!callee) {
    tp_call_external(l, op, name, false);
    return;
  }
  const tp_ssa_list *arguments = &callee->body->arguments;
  tp_check_operand_count(l, op, arguments->count);
  for (size_t i = 0; i < arguments->count; i++) {
    tp_check_same_type(l, op, arguments->items[i]->type, op->operands.items[i]->type);
    tp_bind_same(l, arguments->items[i], op->operands.items[i]);
  }
  const struct tp_structured_point *point = l->point;
  l->point = NULL;
  const tp_ssa_list *returned = &tp_lower_func_body(l, callee)->operands;
  l->point = point;
  for (size_t i = 0; i < returned->count; i++) {
    tp_check_same_type(l, op, returned->items[i]->type, tp_result_type(l, op, i));
    tp_bind_same(l, op->results.items[i], returned->items[i]);
  }
}

/* condition, "message" attr-dict */
static void parse_assert(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_string(p);
  tp_parse_attr_dict(p, op);
}

static void lower_assert(tp_lowering *l, const tp_operation *op) {
  tp_require(l->function, tp_scalar_operand(l, op, 0, TP_I1), "an assertion fails");
}

#define CALL_PROPERTIES "callee arg_attrs res_attrs no_inline tied_operands"

const tp_op_def tp_func_ops[] = {
    {"cf.assert", parse_assert, lower_assert, .operands = 1, .properties = "msg"},
    {"func.call", parse_call, lower_call, .is_variadic = true, .memory = TP_MAY_DO_ANYTHING,
     .properties = CALL_PROPERTIES},
    {"func.return", tp_parse_yield, .is_variadic = true},
    {"util.call", parse_call, lower_call, .is_variadic = true, .memory = TP_MAY_DO_ANYTHING,
     .properties = CALL_PROPERTIES},

    {"util.return", tp_parse_yield, .is_variadic = true},
    {0},
};
