/* scf.while. One that counts up to a bound is a loop with a trip count. Any other runs for a number
 * of trips that is one more input, and stands still once its condition has failed. */
#include "core/sum.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/branches.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"

/* For a function that runs alone, which has no such input. */
enum { TRIPS_WHEN_ALONE = 1 << 12 };

/* (`(` %argument = %initial, ... `)`)? : function-type region do region (attributes dict)? */
static void parse_while(tp_parser *p, tp_operation *op) {
  tp_ssa_list arguments = {0};
  for (const bool has_list = tp_accept(p, "(");
       has_list && tp_list_continues(p, ")", arguments.count);) {
    tp_ssa *argument = tp_parse_argument(p, NULL);
    tp_expect(p, "=");
    argument->type = tp_parse_operand(p, op)->type;
    TP_PUSH(p->arena, arguments, argument);
  }
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
  tp_parse_region(p, op, &arguments);
  tp_expect(p, "do");
  tp_parse_region(p, op, NULL);
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
}

static void parse_condition(tp_parser *p, tp_operation *op) {
  if (tp_parse_operand_list(p, op, "()") != 1) tp_op_invalid(p->ctx, op, "it needs one condition");
  tp_parse_attr_dict(p, op);
  tp_parse_typed_operands(p, op);
}

static void bind_arguments(tp_lowering *l, const tp_region *region, const tp_binding *values) {
  for (size_t i = 0; i < region->arguments.count; i++)
    tp_bind(l, region->arguments.items[i], values[i]);
}

/* The first region. Gives the condition, and then the values that it passes on. */
static tp_binding *lower_test(tp_lowering *l, const tp_operation *op, const tp_binding *values) {
  const tp_region *region = tp_op_region(l, op, 0, op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++)
    tp_check_same_type(l, op, region->arguments.items[i]->type, tp_operand_type(l, op, i));
  bind_arguments(l, region, values);
  const tp_operation *last = tp_lower_body(l, op, region, "scf.condition", 1 + op->results.count);
  tp_scalar_operand(l, last, 0, TP_I1);
  for (size_t i = 0; i < op->results.count; i++)
    tp_check_same_type(l, last, tp_operand_type(l, last, 1 + i), tp_result_type(l, op, i));
  return tp_operand_bindings(l, last, 0, last->operands.count);
}

static tp_binding *lower_step(tp_lowering *l, const tp_operation *op, const tp_binding *values) {
  const tp_region *region = tp_op_region(l, op, 1, op->results.count);
  for (size_t i = 0; i < op->results.count; i++)
    tp_check_same_type(l, op, region->arguments.items[i]->type, tp_result_type(l, op, i));
  bind_arguments(l, region, values);
  const tp_operation *last = tp_lower_body(l, op, region, "scf.yield", op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++)
    tp_check_same_type(l, last, tp_operand_type(l, last, i), tp_operand_type(l, op, i));
  return tp_operand_bindings(l, last, 0, op->operands.count);
}

/* Counted loops */

static bool is_made_by(const tp_ssa *value, const char *name, size_t operand_count) {
  return tp_made_by(value, name) && value->producer->operands.count == operand_count;
}

/* The value as an index, if it is a constant or comes from outside `op`. Otherwise NULL. */
static const tp_expr *invariant_index(tp_lowering *l, const tp_operation *op, const tp_ssa *value) {
  if (value->type->kind != TP_TYPE_SCALAR || tp_is_float(value->type->dtype)) return NULL;
  const tp_attr *constant = is_made_by(value, "arith.constant", 0)
                                ? tp_find_attr(&value->producer->attrs, "value")
                                : NULL;
  if (constant && constant->kind == TP_ATTR_INTEGER)
    return tp_index(l->core, constant->number.integer);
  if (value->loc.offset - op->text.offset < op->text.length) return NULL;
  return tp_convert(l->core, TP_OP_CAST, TP_INDEX, tp_wrapped(l, tp_scalar_of(l, value)));
}

static const tp_operation *last_of(const tp_region *region, size_t operand_count) {
  const tp_operation *last =
      region->ops.count && !region->next ? region->ops.items[region->ops.count - 1] : NULL;
  return last && !last->def->lower && last->operands.count == operand_count ? last : NULL;
}

static size_t position_in(const tp_ssa_list *list, size_t first, const tp_ssa *value) {
  while (first < list->count && list->items[first] != value) first++;
  return first;
}

/* Whether carried value *out_position is tested against a bound, and grows by a constant. */
static bool find_counter(tp_lowering *l, const tp_operation *op, size_t *out_position,
                         tp_range *out_range) {
  enum { SLT = 2, SLE, SGT, SGE };
  const tp_region *test = tp_op_region(l, op, 0, op->operands.count),
                  *body = tp_op_region(l, op, 1, op->results.count);
  const tp_operation *condition = last_of(test, 1 + op->results.count),
                     *yield = last_of(body, op->operands.count);
  if (!condition || !yield || !is_made_by(condition->operands.items[0], "arith.cmpi", 2))
    return false;
  const tp_operation *compare = condition->operands.items[0]->producer;
  const int64_t predicate =
      tp_get_attr(l->ctx, compare, "predicate", TP_ATTR_INTEGER)->number.integer;
  if (predicate < SLT || predicate > SGE) return false;
  const tp_ssa *counter = compare->operands.items[predicate >= SGT];
  const size_t position = position_in(&test->arguments, 0, counter),
               passed = position_in(&condition->operands, 1, counter);
  if (position == test->arguments.count || passed == condition->operands.count ||
      !is_made_by(yield->operands.items[position], "arith.addi", 2))
    return false;
  const tp_ssa_list *added = &yield->operands.items[position]->producer->operands;
  const size_t own = position_in(added, 0, body->arguments.items[passed - 1]);
  const tp_expr *step = own < 2 ? invariant_index(l, op, added->items[1 - own]) : NULL;
  const tp_expr *bound = invariant_index(l, op, compare->operands.items[predicate < SGT]);
  /* A narrow counter could wrap and still come to an end in reasonable time. */
  if (!step || !bound || step->low <= 0 || tp_dtype_bits(counter->type->dtype) < 32 ||
      bound->low == INT64_MAX - 1)
    return false;
  const tp_dtype type = counter->type->dtype;
  const tp_expr *start =
      tp_convert(l->core, TP_OP_CAST, TP_INDEX, tp_scalar_operand(l, op, position, type));
  *out_position = position;
  *out_range = (tp_range){start, tp_offset(l->core, bound, predicate == SLE || predicate == SGE),
                          step, .type = type};
  return true;
}

static tp_binding *with_counter(tp_lowering *l, const tp_operation *op, const tp_binding *values,
                                size_t position, const tp_expr *counter) {
  tp_binding *copy = TP_COPY_ARRAY(l->arena, tp_binding, values, op->operands.count);
  copy[position] = (tp_binding){
      .scalar = tp_convert(l->core, TP_OP_CAST, tp_operand_type(l, op, position)->dtype, counter)};
  return copy;
}

static void lower_counted(tp_lowering *l, const tp_operation *op, size_t position, tp_range range) {
  tp_core *core = l->core;
  const tp_expr *trip_count =
      tp_binary(core, TP_OP_MAX, tp_trip_count(l, range), tp_index(core, 0));
  tp_loop_nest nest = {op, 1, &trip_count, op->operands.count,
                       .initial = tp_operand_bindings(l, op, 0, op->operands.count)};
  tp_begin_nest(l, &nest);
  const tp_expr *counter = tp_induction_value(l, range, nest.counters[0]);
  tp_binding *next = lower_step(
      l, op, lower_test(l, op, with_counter(l, op, nest.current, position, counter)) + 1);
  next[position] = nest.current[position];
  const tp_expr *last = tp_add(core, range.lower, tp_mul(core, trip_count, range.step));
  tp_set_results(
      l, op,
      lower_test(l, op, with_counter(l, op, tp_end_nest(l, &nest, next), position, last)) + 1);
}

/* Other loops. That they end within the trips allowed is a limit of the lowering: a proof holds for
 * every such number, and so for every input on which `before` ends. */

static const tp_expr *goes_on(tp_lowering *l, const tp_binding *tested) {
  return tp_read(l->core, tp_bound_tensor(l, tested[0]), NULL);
}

static void lower_general(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t count = 1 + op->results.count;
  const tp_expr *trips = l->role == TP_ROLE_ALONE
                             ? tp_index(core, TRIPS_WHEN_ALONE)
                             : tp_read(core,
                                       tp_outside_input(l, "trips", "%while.trips",
                                                        tp_scalar_type(l->arena, TP_INDEX)),
                                       NULL);
  tp_loop_nest nest = {op, 1, &trips, count,
                       .initial =
                           lower_test(l, op, tp_operand_bindings(l, op, 0, op->operands.count))};
  tp_begin_nest(l, &nest);
  const tp_expr *runs = goes_on(l, nest.current);
  const tp_path_end ended = tp_path_end_of(l, nest.current, count);
  tp_enter_guard(l->function, runs);
  const tp_binding *tested = lower_test(l, op, lower_step(l, op, nest.current + 1));
  tp_leave(l->function);
  const tp_path_end next = tp_choose_path(l, runs, tp_path_end_of(l, tested, count), ended);
  tp_restore_cells(l, next.cells);
  const tp_binding *last = tp_end_nest(l, &nest, next.values);
  const size_t first = l->function->requirements.count;
  tp_limit(l->function, tp_not(core, goes_on(l, last)), "the loop has not ended");
  if (l->function->requirements.count > first)
    l->function->requirements.items[first].excludes_no_input = true;
  tp_set_results(l, op, last + 1);
}

static void lower_while(tp_lowering *l, const tp_operation *op) {
  size_t position;
  tp_range range;
  if (find_counter(l, op, &position, &range))
    lower_counted(l, op, position, range);
  else
    lower_general(l, op);
}

const tp_op_def tp_while_ops[] = {
    {"scf.condition", parse_condition, .operands = 1, .is_variadic = true},
    {"scf.while", parse_while, lower_while, .regions = 2, .is_variadic = true,
     .memory = TP_READS_BUFFERS},
    {0},
};
