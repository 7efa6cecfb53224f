/* Ops that run one of their regions. */
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/branches.h"
#include "mlir/lower/wrapping.h"
#include <limits.h>

static void parse_execute_region(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_accept(p, "no_inline");
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
}

static void lower_execute_region(tp_lowering *l, const tp_operation *op) {
  tp_set_results(l, op, tp_lower_yielding(l, op, tp_op_region(l, op, 0, 0), "scf.yield"));
}

void tp_parse_arms(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_parse_region(p, op, NULL);
  if (tp_accept(p, "else"))
    tp_parse_region(p, op, NULL);
  else
    TP_PUSH(p->arena, op->regions, TP_NEW(p->arena, tp_region));
  tp_parse_attr_dict(p, op);
}

static tp_path_end lower_arm(tp_lowering *l, const tp_operation *op, size_t region,
                             const tp_expr *guard, tp_cells start, const char *terminator) {
  tp_restore_cells(l, start);
  tp_enter_guard(l->function, guard);
  const tp_binding *values = tp_lower_yielding(l, op, tp_op_region(l, op, region, 0), terminator);
  tp_leave(l->function);
  return tp_path_end_of(l, values, op->results.count);
}

void tp_lower_choice(tp_lowering *l, const tp_operation *op, const tp_expr *const *conditions,
                     size_t first, size_t count, size_t otherwise, const char *terminator) {
  tp_core *core = l->core;
  const tp_cells start = tp_save_cells(l);
  tp_path_end *arms = TP_NEW_ARRAY(l->arena, tp_path_end, count);
  const tp_expr *is_unmatched = tp_bool(core, true);
  for (size_t i = 0; i < count; i++) {
    arms[i] =
        lower_arm(l, op, first + i, tp_and(core, is_unmatched, conditions[i]), start, terminator);
    is_unmatched = tp_and(core, is_unmatched, tp_not(core, conditions[i]));
  }
  tp_path_end outcome = lower_arm(l, op, otherwise, is_unmatched, start, terminator);
  for (size_t i = count; i-- > 0;) outcome = tp_choose_path(l, conditions[i], arms[i], outcome);
  tp_restore_cells(l, outcome.cells);
  tp_set_results(l, op, outcome.values);
}

static void parse_if(tp_parser *p, tp_operation *op) {
  tp_check_use(p, tp_parse_operand(p, op), tp_parser_scalar_type(p, TP_I1), op->loc);
  tp_parse_arms(p, op);
}

static void lower_if(tp_lowering *l, const tp_operation *op) {
  const tp_expr *condition = tp_scalar_operand(l, op, 0, TP_I1);
  tp_lower_choice(l, op, &condition, 0, 1, 1, "scf.yield");
}

/* index attr-dict (-> types)? (case value region)* default region. The default is region 0. */
static void parse_switch(tp_parser *p, tp_operation *op) {
  tp_integers cases = {0};
  tp_parse_operand(p, op);
  tp_parse_attr_dict(p, op);
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_types(p));
  TP_PUSH(p->arena, op->regions, NULL);
  while (tp_accept(p, "case")) {
    TP_PUSH(p->arena, cases, tp_parse_integer(p));
    tp_parse_region(p, op, NULL);
  }
  tp_expect(p, "default");
  tp_parse_region(p, op, NULL);
  op->regions.items[0] = op->regions.items[--op->regions.count];
  tp_set_integers(p, op, "cases", cases.items, cases.count);
}

static void lower_switch(tp_lowering *l, const tp_operation *op) {
  const tp_expr *index = tp_scalar_operand(l, op, 0, TP_INDEX);
  const tp_integers cases = tp_get_integers(l->arena, op, "cases");
  if (cases.count + 1 != op->regions.count)
    tp_op_invalid(l->ctx, op, "it needs a region for each case, and a default");
  const tp_expr **conditions = TP_NEW_ARRAY(l->arena, const tp_expr *, cases.count);
  for (size_t i = 0; i < cases.count; i++)
    conditions[i] = tp_wrapping_binary(l->core, TP_OP_EQ, index, tp_index(l->core, cases.items[i]));
  tp_lower_choice(l, op, conditions, 1, cases.count, 0, "scf.yield");
}

const tp_op_def tp_choice_ops[] = {
    {"scf.execute_region", parse_execute_region, lower_execute_region, .regions = 1,
     .memory = TP_READS_BUFFERS, .properties = "no_inline"},
    {"scf.if", parse_if, lower_if, .operands = 1, .regions = 2, .memory = TP_READS_BUFFERS},
    {"scf.index_switch", parse_switch, lower_switch, .operands = 1, .regions = UINT_MAX,
     .memory = TP_READS_BUFFERS, .properties = "cases"},
    {0},
};
