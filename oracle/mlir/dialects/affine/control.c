/* affine.for, affine.parallel and affine.if. */
#include "mlir/dialects/affine/affines.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/wrapping.h"

/* bound ::= integer | ssa-name | (`min` | `max`)? map `(` dims `)` (`[` symbols `]`)?
 * The first two forms are stored as a list that tp_mixed_list() reads. */
static void parse_affine_bound(tp_parser *p, tp_operation *op, const char *name,
                               const char *extreme) {
  if (tp_accept(p, extreme) || tp_peek(p, "#") || tp_peek(p, "affine_map")) {
    tp_set_attr(p, op, name, tp_parse_attr(p));
    tp_parse_operand_list(p, op, "()");
    if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
    return;
  }
  int64_t bound = TP_DYNAMIC;
  if (tp_peek(p, "%"))
    tp_parse_operand(p, op);
  else
    bound = tp_parse_integer(p);
  tp_set_integers(p, op, name, &bound, 1);
}

static void parse_affine_for(tp_parser *p, tp_operation *op) {
  tp_ssa_list arguments = {0};
  TP_PUSH(p->arena, arguments, tp_parse_argument(p, tp_scalar_type(p->arena, TP_INDEX)));
  (void)tp_skip_location(p);
  tp_expect(p, "=");
  parse_affine_bound(p, op, "lowerBoundMap", "max");
  tp_expect(p, "to");
  parse_affine_bound(p, op, "upperBoundMap", "min");
  tp_set_integer(p, op, "step", tp_accept(p, "step") ? tp_parse_integer(p) : 1);
  tp_parse_carried(p, op, "iter_args", &arguments);
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

static const tp_expr *extreme_of(tp_core *core, tp_op extreme, const tp_expr *const *values,
                                 size_t count) {
  const tp_expr *bound = values[0];
  for (size_t i = 1; i < count; i++) bound = tp_binary(core, extreme, bound, values[i]);
  return bound;
}

static tp_exprs bounds_of(tp_lowering *l, const tp_operation *op, const char *name,
                          size_t *next_operand) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  if (!attr || attr->kind != TP_ATTR_MAP) return tp_mixed_list(l, op, name, next_operand);
  const tp_exprs values = {tp_apply_map_to_operands(l, op, attr->map, *next_operand),
                           .count = attr->map->result_count};
  *next_operand += attr->map->dim_count + attr->map->symbol_count;
  return values;
}

static const tp_expr *affine_bound(tp_lowering *l, const tp_operation *op, const char *name,
                                   tp_op extreme, size_t *next_operand) {
  const tp_exprs values = bounds_of(l, op, name, next_operand);
  if (values.count == 0) tp_op_invalid(l->ctx, op, "it has no `%s`", name);
  return extreme_of(l->core, extreme, values.items, values.count);
}

static void lower_affine_for(tp_lowering *l, const tp_operation *op) {
  const bool is_mlir16 = tp_has_attr(op, "lower_bound");
  size_t next = 0;
  tp_range range = {0};
  range.lower = affine_bound(l, op, is_mlir16 ? "lower_bound" : "lowerBoundMap", TP_OP_MAX, &next);
  range.upper = affine_bound(l, op, is_mlir16 ? "upper_bound" : "upperBoundMap", TP_OP_MIN, &next);
  range.step = tp_index(l->core, tp_get_attr(l->ctx, op, "step", TP_ATTR_INTEGER)->number.integer);
  tp_lower_loop(l, op, range, next, "affine.yield");
}

/* affine.parallel */

/* `(` (bound | extreme `(` bounds `)`), ... `)` */
static void parse_groups(tp_parser *p, tp_operation *op, const char *extreme, const char *map_name,
                         const char *groups_name) {
  tp_inline_map map = tp_begin_inline_map(p, op);
  tp_integers groups = {0};
  tp_expect(p, "(");
  while (tp_list_continues(p, ")", groups.count))
    TP_PUSH(p->arena, groups,
            (int64_t)tp_parse_inline_results(&map, tp_accept(p, extreme) ? "()" : NULL));
  tp_end_inline_map(&map, map_name);
  tp_set_integers(p, op, groups_name, groups.items, groups.count);
}

/* (variables) = groups to groups (step (steps))? (reduce (kinds))? (-> types)? region attr-dict */
static void parse_parallel(tp_parser *p, tp_operation *op) {
  const tp_ssa_list arguments = tp_parse_induction_variables(p);
  tp_expect(p, "=");
  parse_groups(p, op, "max", "lowerBoundsMap", "lowerBoundsGroups");
  tp_expect(p, "to");
  parse_groups(p, op, "min", "upperBoundsMap", "upperBoundsGroups");
  if (tp_accept(p, "step")) tp_parse_mixed_list(p, op, "steps", "()");
  if (tp_accept(p, "reduce")) {
    tp_attr *kinds = TP_NEW(p->arena, tp_attr);
    *kinds = (tp_attr){.kind = TP_ATTR_ARRAY, .loc = tp_here(p)};
    tp_expect(p, "(");
    while (tp_list_continues(p, ")", kinds->items.count))
      TP_PUSH(p->arena, kinds->items, tp_parse_attr(p));
    tp_set_attr(p, op, "reductions", kinds);
  }
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

static tp_exprs grouped_bounds(tp_lowering *l, const tp_operation *op, const char *map_name,
                               const char *groups_name, tp_op extreme, size_t *next_operand) {
  const tp_exprs values = bounds_of(l, op, map_name, next_operand);
  const tp_integers groups = tp_get_integers(l->arena, op, groups_name);
  tp_exprs bounds = {0};
  for (size_t d = 0, first = 0; d < groups.count; first += (size_t)groups.items[d++]) {
    if (groups.items[d] < 1 || (uint64_t)groups.items[d] > values.count - first)
      tp_op_invalid(l->ctx, op, "its bounds do not fill its groups");
    TP_PUSH(l->arena, bounds,
            extreme_of(l->core, extreme, values.items + first, (size_t)groups.items[d]));
  }
  return bounds;
}

static const tp_op *combiners_of(tp_lowering *l, const tp_operation *op) {
  const tp_attr *kinds = tp_find_attr(&op->attrs, "reductions");
  if ((kinds ? kinds->items.count : 0) != op->results.count)
    tp_op_invalid(l->ctx, op, "it needs a reduction for each result");
  tp_op *combiners = TP_NEW_ARRAY(l->arena, tp_op, op->results.count);
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_type *type = tp_result_type(l, op, i);
    combiners[i] = tp_combiner_named(l, op, kinds->items.items[i], type->dtype);
    if (combiners[i] == TP_OP_COUNT || type->kind != TP_TYPE_SCALAR)
      tp_op_unsupported(l->ctx, op, "this reduction is not supported");
  }
  return combiners;
}

static void lower_parallel(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  size_t next = 0;
  const tp_exprs lower =
      grouped_bounds(l, op, "lowerBoundsMap", "lowerBoundsGroups", TP_OP_MAX, &next);
  const tp_exprs upper =
      grouped_bounds(l, op, "upperBoundsMap", "upperBoundsGroups", TP_OP_MIN, &next);
  tp_check_operand_count(l, op, next);
  const tp_integers steps = tp_get_integers(l->arena, op, "steps");
  const size_t rank = lower.count, count = op->results.count;
  if (upper.count != rank || (steps.count && steps.count != rank))
    tp_op_invalid(l->ctx, op, "it has bounds and steps that disagree in number");
  tp_range *ranges = TP_NEW_ARRAY(l->arena, tp_range, rank);
  for (size_t d = 0; d < rank; d++)
    ranges[d] = (tp_range){lower.items[d], upper.items[d],
                           .step = tp_index(core, steps.count ? steps.items[d] : 1)};

  const tp_op *combiners = combiners_of(l, op);
  tp_binding *initial = TP_NEW_ARRAY(l->arena, tp_binding, count),
             *totals = TP_NEW_ARRAY(l->arena, tp_binding, count);
  for (size_t i = 0; i < count; i++) {
    const tp_dtype type = tp_result_type(l, op, i)->dtype;
    initial[i].scalar = combiners[i] == TP_OP_ADD ? tp_integer(core, type, 0)
                                                  : tp_identity(core, combiners[i], type);
  }
  const tp_region *body = tp_op_region(l, op, 0, rank);
  tp_loop_nest nest = {op, rank, .count = count, .initial = initial, .is_parallel = true};
  tp_begin_ranges(l, &nest, ranges, body);
  const tp_binding *terms = tp_lower_yielding(l, op, body, "affine.yield");
  for (size_t i = 0; i < count; i++)
    totals[i].scalar = tp_binary(core, combiners[i], tp_read(core, nest.current[i].tensor, NULL),
                                 tp_wrapped(l, tp_read(core, tp_bound_tensor(l, terms[i]), NULL)));
  tp_set_results(l, op, tp_end_nest(l, &nest, totals));
}

/* affine.if */

static void parse_if(tp_parser *p, tp_operation *op) {
  tp_set_attr(p, op, "condition", tp_parse_attr(p));
  tp_parse_operand_list(p, op, "()");
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  tp_parse_arms(p, op);
}

static void lower_if(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_affine_map *set = tp_get_attr(l->ctx, op, "condition", TP_ATTR_SET)->map;
  tp_check_operand_count(l, op, set->dim_count + set->symbol_count);
  const tp_expr **margins = tp_apply_map_to_operands(l, op, set, 0), *holds = tp_bool(core, true);
  for (size_t i = 0; i < set->result_count; i++)
    holds = tp_and(core, holds, tp_le(core, tp_index(core, 0), margins[i]));
  tp_lower_choice(l, op, &holds, 0, 1, 1, "affine.yield");
}

const tp_op_def tp_affine_loop_ops[] = {
    {"affine.for", parse_affine_for, lower_affine_for, .regions = 1, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "lowerBoundMap upperBoundMap step"},
    {"affine.if", parse_if, lower_if, .regions = 2, .is_variadic = true, .memory = TP_READS_BUFFERS,
     .properties = "condition"},
    {"affine.parallel", parse_parallel, lower_parallel, .regions = 1, .is_variadic = true,
     .properties =
         "lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps reductions"},
    {"affine.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
