/* Sequential control flow: scf.for, affine.for, scf.if and scf.execute_region. */
#include "mlir/dialects/scf/loops.h"

#include "core/loop.h"
#include "core/sum.h"
#include "mlir/lower/wrapping.h"

/* Parsing */

void tp_parse_carried(tp_parser *p, tp_operation *op, const char *keyword, tp_ssa_list *arguments) {
  if (!tp_accept(p, keyword)) return;
  const size_t first = op->operands.count;
  TP_LIST(tp_ssa *) carried = {0};
  tp_expect(p, "(");
  while (tp_list_continues(p, ")", carried.count)) {
    TP_PUSH(p->arena, carried, tp_parse_argument(p, NULL));
    tp_expect(p, "=");
    tp_parse_operand(p, op);
  }
  tp_expect(p, "->");
  const size_t start = p->at;
  const tp_types types = tp_parse_result_types(p);
  if (types.count != carried.count)
    tp_raise(p->ctx, TP_INVALID_INPUT, tp_since(p, start), "%zu types are given for %zu values",
             types.count, carried.count);
  for (size_t i = 0; i < carried.count; i++) {
    tp_check_use(p, op->operands.items[first + i], types.items[i], tp_since(p, start));
    carried.items[i]->type = types.items[i];
    TP_PUSH(p->arena, *arguments, carried.items[i]);
  }
  tp_add_results(p, op, types);
}

static void parse_for(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "unsigned")) tp_set_integer(p, op, "unsignedCmp", 1);
  tp_ssa *induction = tp_parse_argument(p, tp_scalar_type(p->arena, TP_INDEX));
  tp_ssa_list arguments = {0};
  TP_PUSH(p->arena, arguments, induction);
  static const char *const before_bound[] = {"=", "to", "step"};
  for (size_t i = 0; i < TP_COUNT(before_bound); i++) {
    tp_expect(p, before_bound[i]);
    tp_parse_operand(p, op);
  }
  tp_parse_carried(p, op, "iter_args", &arguments);
  if (tp_accept(p, ":")) induction->type = tp_parse_type(p);
  for (size_t i = 0; i < TP_COUNT(before_bound); i++)
    tp_check_use(p, op->operands.items[i], induction->type, op->loc);
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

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
  tp_expect(p, "=");
  parse_affine_bound(p, op, "lowerBoundMap", "max");
  tp_expect(p, "to");
  parse_affine_bound(p, op, "upperBoundMap", "min");
  tp_set_integer(p, op, "step", tp_accept(p, "step") ? tp_parse_integer(p) : 1);
  tp_parse_carried(p, op, "iter_args", &arguments);
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

static void parse_execute_region(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_accept(p, "no_inline");
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
}

static void parse_if(tp_parser *p, tp_operation *op) {
  tp_check_use(p, tp_parse_operand(p, op), tp_scalar_type(p->arena, TP_I1), op->loc);
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_parse_region(p, op, NULL);
  if (tp_accept(p, "else"))
    tp_parse_region(p, op, NULL);
  else
    TP_PUSH(p->arena, op->regions, TP_NEW(p->arena, tp_region));
  tp_parse_attr_dict(p, op);
}

/* Lowering */

/* The induction variable steps once more than the loop runs, and must not wrap then. */
static void require_no_wrap(tp_lowering *l, tp_range range, const tp_expr *trip_count) {
  tp_core *core = l->core;
  const unsigned bits = range.type ? tp_dtype_bits(range.type) : 64;
  const tp_expr *at_most = tp_offset(core, tp_add(core, range.upper, range.step), -1);
  const tp_expr *end = tp_add(core, range.lower, tp_mul(core, trip_count, range.step)), *fits;
  if (bits < 63) {
    const tp_expr *limit = tp_index(core, (int64_t)1 << (bits - !range.is_unsigned));
    if (tp_is_true(tp_lt(core, at_most, limit))) return;
    fits = tp_lt(core, end, limit);
  } else {
    if (tp_is_true(tp_fits_index(l, at_most))) return;
    fits = tp_fits_index(l, end);
  }
  tp_require(l->function, tp_or(core, tp_le(core, range.upper, range.lower), fits),
             "the induction variable wraps: it steps by {} towards {}", range.step, range.upper);
}

const tp_expr *tp_trip_count(tp_lowering *l, tp_range range) {
  tp_core *core = l->core;
  tp_require(l->function, tp_lt(core, tp_index(core, 0), range.step),
             "the loop's step is {}, which is not positive", range.step);
  const tp_expr *trip_count = tp_ceildiv(core, tp_sub(core, range.upper, range.lower), range.step);
  require_no_wrap(l, range, trip_count);
  return trip_count;
}

const tp_expr *tp_induction_value(tp_lowering *l, tp_range range, const tp_expr *counter) {
  const tp_expr *value = tp_add(l->core, range.lower, tp_mul(l->core, counter, range.step));
  tp_note_induction(l, counter, value, range.lower, range.upper,
                    range.step->low > 0 ? range.step->low : 1);
  return value;
}

const tp_tensor **tp_initial_values(tp_lowering *l, const tp_operation *op, size_t first,
                                    const tp_region *body) {
  const size_t count = op->results.count;
  tp_check_operand_count(l, op, first + count);
  const tp_tensor **initial = TP_NEW_ARRAY(l->arena, const tp_tensor *, count);
  for (size_t i = 0; i < count; i++) {
    const tp_type *type = tp_result_type(l, op, i);
    tp_check_same_type(l, op, tp_operand_type(l, op, first + i), type);
    tp_check_same_type(l, op, body->arguments.items[body->arguments.count - count + i]->type, type);
    initial[i] = tp_operand(l, op, first + i);
  }
  return initial;
}

const tp_tensor **tp_lower_yielding(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                    const char *terminator) {
  const size_t count = op->results.count;
  const tp_operation *yield = tp_lower_body(l, op, region, terminator, count);
  const tp_tensor **yielded = TP_NEW_ARRAY(l->arena, const tp_tensor *, count);
  for (size_t i = 0; i < count; i++) {
    tp_check_same_type(l, yield, tp_operand_type(l, yield, i), tp_result_type(l, op, i));
    yielded[i] = tp_operand(l, yield, i);
  }
  return yielded;
}

/* The initial values are the operands from `first`. */
static void lower_loop(tp_lowering *l, const tp_operation *op, tp_range range, tp_dtype type,
                       size_t first, const char *terminator) {
  const size_t count = op->results.count;
  const tp_region *body = tp_op_region(l, op, 0, 1 + count);
  const tp_tensor **initial = tp_initial_values(l, op, first, body);
  tp_loop *loop = tp_loop_begin(l->function, tp_trip_count(l, range), initial, count);
  tp_bind_scalar(
      l, body->arguments.items[0],
      tp_convert(l->core, TP_OP_CAST, type, tp_induction_value(l, range, loop->counter)));
  for (size_t i = 0; i < count; i++)
    tp_bind_tensor(l, body->arguments.items[1 + i], loop->current[i]);
  tp_loop_end(l->function, loop, tp_lower_yielding(l, op, body, terminator));
  for (size_t i = 0; i < count; i++) tp_set_result(l, op, i, loop->results[i]);
}

static void lower_for(tp_lowering *l, const tp_operation *op) {
  const tp_dtype type = tp_operand_type(l, op, 0)->dtype;
  if (tp_is_float(type)) tp_op_invalid(l->ctx, op, "it needs integer bounds");
  const bool is_unsigned = tp_has_attr(op, "unsignedCmp");
  const tp_expr *bounds[3];
  for (size_t i = 0; i < TP_COUNT(bounds); i++)
    bounds[i] = tp_convert(l->core, is_unsigned ? TP_OP_CASTU : TP_OP_CAST, TP_INDEX,
                           tp_scalar_operand(l, op, i, type));
  if (is_unsigned && (bounds[0]->low < 0 || bounds[1]->low < 0 || bounds[2]->low < 0))
    tp_op_unsupported(l->ctx, op, "it compares 64-bit bounds that may be negative as unsigned");
  lower_loop(l, op, (tp_range){bounds[0], bounds[1], bounds[2], type, is_unsigned}, type, 3,
             "scf.yield");
}

static const tp_expr *affine_bound(tp_lowering *l, const tp_operation *op, const char *name,
                                   tp_op extreme, size_t *next_operand) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  tp_exprs values = {0};
  if (attr && attr->kind == TP_ATTR_MAP) {
    const size_t input_count = attr->map->dim_count + attr->map->symbol_count;
    values.items = tp_apply_map_to_operands(l, op, attr->map, *next_operand);
    values.count = attr->map->result_count;
    *next_operand += input_count;
  } else {
    values = tp_mixed_list(l, op, name, next_operand);
  }
  if (values.count == 0) tp_op_invalid(l->ctx, op, "it has no `%s`", name);
  const tp_expr *bound = values.items[0];
  for (size_t i = 1; i < values.count; i++)
    bound = tp_binary(l->core, extreme, bound, values.items[i]);
  return bound;
}

static void lower_affine_for(tp_lowering *l, const tp_operation *op) {
  const bool is_mlir16 = tp_has_attr(op, "lower_bound");
  size_t next = 0;
  tp_range range = {0};
  range.lower = affine_bound(l, op, is_mlir16 ? "lower_bound" : "lowerBoundMap", TP_OP_MAX, &next);
  range.upper = affine_bound(l, op, is_mlir16 ? "upper_bound" : "upperBoundMap", TP_OP_MIN, &next);
  range.step = tp_index(l->core, tp_get_attr(l->ctx, op, "step", TP_ATTR_INTEGER)->number.integer);
  lower_loop(l, op, range, TP_INDEX, next, "affine.yield");
}

static void lower_execute_region(tp_lowering *l, const tp_operation *op) {
  const tp_tensor **results = tp_lower_yielding(l, op, tp_op_region(l, op, 0, 0), "scf.yield");
  for (size_t i = 0; i < op->results.count; i++) tp_set_result(l, op, i, results[i]);
}

static const tp_tensor *choose(tp_core *core, const tp_expr *condition, const tp_tensor *then,
                               const tp_tensor *otherwise) {
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, then->rank);
  for (size_t d = 0; d < then->rank; d++)
    shape[d] = tp_select(core, condition, then->shape[d], otherwise->shape[d]);
  const tp_expr **at = tp_indices(core, then->rank, shape);
  return tp_computed(
      core, then->rank, shape, at,
      tp_select(core, condition, tp_read(core, then, at), tp_read(core, otherwise, at)));
}

static void lower_if(tp_lowering *l, const tp_operation *op) {
  const tp_expr *condition = tp_scalar_operand(l, op, 0, TP_I1);
  const tp_tensor **arms[2];
  for (size_t arm = 0; arm < TP_COUNT(arms); arm++) {
    tp_enter_guard(l->function, arm == 0 ? condition : tp_not(l->core, condition));
    arms[arm] = tp_lower_yielding(l, op, tp_op_region(l, op, arm, 0), "scf.yield");
    tp_leave(l->function);
  }
  for (size_t i = 0; i < op->results.count; i++)
    tp_set_result(l, op, i, choose(l->core, condition, arms[0][i], arms[1][i]));
}

const tp_op_def tp_scf_ops[] = {
    {"scf.for", parse_for, lower_for, .operands = 3, .regions = 1, .is_variadic = true,
     .properties = "unsignedCmp"},
    {"scf.if", parse_if, lower_if, .operands = 1, .regions = 2},
    {"scf.execute_region", parse_execute_region, lower_execute_region, .regions = 1,
     .properties = "no_inline"},
    {"scf.yield", tp_parse_yield, .is_variadic = true},
    {0},
};

const tp_op_def tp_affine_loop_ops[] = {
    {"affine.for", parse_affine_for, lower_affine_for, .regions = 1, .is_variadic = true,
     .properties = "lowerBoundMap upperBoundMap step"},
    {"affine.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
