/* scf.parallel. Its reductions are applied in the order of the iterations, which is one that it
 * allows. */
#include "mlir/dialects/scf/loops.h"

#include <limits.h>
#include <string.h>

/* unsigned? (variables) = (lower) to (upper) step (steps) (init (values))? (-> types)? region */
static void parse_parallel(tp_parser *p, tp_operation *op) {
  static const char *const before_list[] = {"=", "to", "step"};
  if (tp_accept(p, "unsigned")) tp_set_integer(p, op, "unsignedCmp", 1);
  const tp_ssa_list arguments = tp_parse_induction_variables(p);
  for (size_t i = 0; i < TP_COUNT(before_list); i++) {
    tp_expect(p, before_list[i]);
    if (tp_parse_operand_list(p, op, "()") != arguments.count)
      tp_op_invalid(p->ctx, op, "it needs %zu values after `%s`", arguments.count, before_list[i]);
  }
  if (tp_accept(p, "init")) tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

/* (`(` operands : types `)`)? regions attr-dict */
static void parse_reduce(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "(")) {
    const size_t count = tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
    for (size_t i = 0; i < count; i++) {
      if (i > 0) tp_expect(p, ",");
      tp_parse_region(p, op, NULL);
    }
  }
  tp_parse_attr_dict(p, op);
}

static const tp_binding *lower_reductions(tp_lowering *l, const tp_operation *op,
                                          const tp_operation *reduce, const tp_binding *totals) {
  tp_binding *combined = TP_NEW_ARRAY(l->arena, tp_binding, op->results.count);
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_region *region = tp_op_region(l, reduce, i, 2);
    for (size_t k = 0; k < 2; k++)
      tp_check_same_type(l, reduce, region->arguments.items[k]->type, tp_result_type(l, op, i));
    tp_check_same_type(l, reduce, tp_operand_type(l, reduce, i), tp_result_type(l, op, i));
    tp_bind(l, region->arguments.items[0], totals[i]);
    tp_bind_same(l, region->arguments.items[1], reduce->operands.items[i]);
    const tp_operation *last = tp_lower_body(l, reduce, region, "scf.reduce.return", 1);
    tp_check_same_type(l, last, tp_operand_type(l, last, 0), tp_result_type(l, op, i));
    combined[i] = tp_binding_of(l, last->operands.items[0]);
  }
  return combined;
}

static void lower_parallel(tp_lowering *l, const tp_operation *op) {
  const size_t count = op->results.count,
               rank = op->operands.count > count ? (op->operands.count - count) / 3 : 0;
  tp_check_operand_count(l, op, 3 * rank + count);
  const tp_expr **bounds = tp_index_operands(l, op, 0, 3 * rank);
  for (size_t i = 0; i < 3 * rank; i++)
    if (tp_has_attr(op, "unsignedCmp") && bounds[i]->low < 0)
      tp_op_unsupported(l->ctx, op, "it compares 64-bit bounds that may be negative as unsigned");
  tp_range *ranges = TP_NEW_ARRAY(l->arena, tp_range, rank);
  for (size_t d = 0; d < rank; d++)
    ranges[d] = (tp_range){bounds[d], bounds[rank + d], .step = bounds[2 * rank + d]};
  for (size_t i = 0; i < count; i++)
    tp_check_same_type(l, op, tp_operand_type(l, op, 3 * rank + i), tp_result_type(l, op, i));
  const tp_region *body = tp_op_region(l, op, 0, rank);
  tp_loop_nest nest = {op, rank, .count = count,
                       .initial = tp_operand_bindings(l, op, 3 * rank, count), .is_parallel = true};
  if (rank != 1 || !tp_begin_coalesced(l, &nest, ranges[0], body))
    tp_begin_ranges(l, &nest, ranges, body);
  /* Before MLIR 18, a loop without reductions ended in scf.yield. */
  const bool yields = count == 0 && body->ops.count > 0 &&
                      strcmp(body->ops.items[body->ops.count - 1]->name, "scf.yield") == 0;
  const tp_operation *reduce =
      tp_lower_body(l, op, body, yields ? "scf.yield" : "scf.reduce", count);
  tp_set_results(l, op, tp_end_nest(l, &nest, lower_reductions(l, op, reduce, nest.current)));
}

const tp_op_def tp_parallel_ops[] = {
    {"scf.parallel", parse_parallel, lower_parallel, .regions = 1, .is_variadic = true,
     .properties = "unsignedCmp"},
    {"scf.reduce", parse_reduce, .regions = UINT_MAX, .is_variadic = true},
    {"scf.reduce.return", tp_parse_yield, .operands = 1},
    {0},
};
