/* scf.for, and what the other loops share with it. */
#include "mlir/dialects/scf/loops.h"

#include "base/stack.h"
#include "core/loop.h"
#include "core/sum.h"
#include "mlir/lower/surroundings.h"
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

tp_ssa_list tp_parse_induction_variables(tp_parser *p) {
  tp_ssa_list arguments = {0};
  tp_expect(p, "(");
  while (tp_list_continues(p, ")", arguments.count))
    TP_PUSH(p->arena, arguments, tp_parse_argument(p, tp_parser_scalar_type(p, TP_INDEX)));
  return arguments;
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

/* Lowering */

/* upper - lower, taken into a minimum of upper bounds, where a tile's size then shows. */
static const tp_expr *distance(tp_core *core, const tp_expr *lower, const tp_expr *upper,
                               unsigned depth) {
  if (depth == 0 || !tp_is_op(upper, TP_OP_MIN) || tp_is_constant(lower))
    return tp_sub(core, upper, lower);
  return tp_binary(core, TP_OP_MIN, distance(core, lower, upper->args[0], depth - 1),
                   distance(core, lower, upper->args[1], depth - 1));
}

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
  const tp_expr *trip_count =
      tp_ceildiv(core, distance(core, range.lower, range.upper, 4), range.step);
  require_no_wrap(l, range, trip_count);
  return trip_count;
}

const tp_expr *tp_induction_value(tp_lowering *l, tp_range range, const tp_expr *counter) {
  const tp_expr *value = tp_add(l->core, range.lower, tp_mul(l->core, counter, range.step));
  tp_note_induction(l, counter, value, range.lower, range.upper,
                    range.step->low > 0 ? range.step->low : 1);
  return value;
}

const tp_binding *tp_initial_values(tp_lowering *l, const tp_operation *op, size_t first,
                                    const tp_region *body) {
  const size_t count = op->results.count;
  tp_check_operand_count(l, op, first + count);
  for (size_t i = 0; i < count; i++) {
    const tp_type *type = tp_result_type(l, op, i);
    tp_check_same_type(l, op, tp_operand_type(l, op, first + i), type);
    tp_check_same_type(l, op, body->arguments.items[body->arguments.count - count + i]->type, type);
  }
  return tp_operand_bindings(l, op, first, count);
}

const tp_binding *tp_lower_yielding(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                    const char *terminator) {
  const size_t count = op->results.count;
  const tp_operation *yield = tp_lower_body(l, op, region, terminator, count);
  for (size_t i = 0; i < count; i++)
    tp_check_same_type(l, yield, tp_operand_type(l, yield, i), tp_result_type(l, op, i));
  return tp_operand_bindings(l, yield, 0, count);
}

void tp_begin_ranges(tp_lowering *l, tp_loop_nest *nest, const tp_range *ranges,
                     const tp_region *body) {
  const tp_expr **trip_counts = TP_NEW_ARRAY(l->arena, const tp_expr *, nest->rank);
  for (size_t d = 0; d < nest->rank; d++) trip_counts[d] = tp_trip_count(l, ranges[d]);
  nest->trip_counts = trip_counts;
  tp_begin_nest(l, nest);
  for (size_t d = 0; d < nest->rank; d++) {
    nest->shown[d] = tp_induction_value(l, ranges[d], nest->counters[d]);
    const tp_dtype type = ranges[d].type ? ranges[d].type : TP_INDEX;
    tp_bind_scalar(l, body->arguments.items[d],
                   tp_convert(l->core, TP_OP_CAST, type, nest->shown[d]));
  }
}

/* What region `region` of `op` yields for its result `position`, or NULL. */
static const tp_ssa *yielded_for(const tp_operation *op, size_t region, size_t position) {
  const tp_region *block = region < op->regions.count ? op->regions.items[region] : NULL;
  if (!block || block->next || block->ops.count == 0) return NULL;
  const tp_ssa_list *yielded = &block->ops.items[block->ops.count - 1]->operands;
  return position < yielded->count ? yielded->items[position] : NULL;
}

static const tp_ssa *origin_of(tp_context *ctx, const tp_ssa *memref);

static bool is_invariant(tp_context *ctx, const tp_operation *loop, size_t position) {
  const tp_ssa *yielded = yielded_for(loop, 0, position);
  const tp_ssa_list *arguments = yielded ? &loop->regions.items[0]->arguments : NULL;
  return yielded && position + 1 < arguments->count &&
         origin_of(ctx, yielded) == arguments->items[position + 1];
}

/* The earliest value that is plainly the same view. */
static const tp_ssa *origin_of(tp_context *ctx, const tp_ssa *memref) {
  const tp_operation *op = memref->producer;
  if (!op || !memref->type->is_buffer) return memref;
  tp_check_stack(ctx);
  size_t position = 0;
  while (op->results.items[position] != memref) position++;
  if (tp_lists_word("memref.cast", op->name) && op->operands.count == 1)
    return origin_of(ctx, op->operands.items[0]);
  if (tp_lists_word("scf.for affine.for", op->name) && op->operands.count >= op->results.count &&
      is_invariant(ctx, op, position))
    return origin_of(ctx, op->operands.items[op->operands.count - op->results.count + position]);
  return memref;
}

/* Ops without a model are matched one by one, and the other side may have this loop unrolled. */
static bool lower_unrolled(tp_lowering *l, const tp_operation *op, tp_range range, size_t first,
                           const char *terminator) {
  enum { MOST_TRIPS = 64, MOST_CALLS = 1024 };
  const tp_region *body = op->regions.items[0];
  const tp_surroundings *outside = l->surroundings;
  if (!outside->unrolls_opaque_calls || !tp_count_without_model(l->func, body) ||
      outside->opaque_calls[l->role != TP_ROLE_BEFORE].made.count > MOST_CALLS)
    return false;
  const tp_expr *trip_count = tp_trip_count(l, range);
  if (!tp_is_constant(trip_count) || trip_count->number.integer > MOST_TRIPS) return false;
  const tp_binding *values = tp_initial_values(l, op, first, body);
  for (int64_t trip = 0; trip < trip_count->number.integer; trip++) {
    const tp_expr *value = tp_add_scaled(l->core, range.lower, range.step, trip);
    tp_spend(l->core, (int64_t)body->ops.count);
    tp_bind_scalar(l, body->arguments.items[0],
                   tp_convert(l->core, TP_OP_CAST, range.type ? range.type : TP_INDEX, value));
    for (size_t i = 0; i < op->results.count; i++)
      tp_bind(l, body->arguments.items[1 + i], values[i]);
    values = tp_lower_yielding(l, op, body, terminator);
  }
  tp_set_results(l, op, values);
  return true;
}

void tp_lower_loop(tp_lowering *l, const tp_operation *op, tp_range range, size_t first,
                   const char *terminator) {
  const size_t count = op->results.count;
  const tp_region *body = tp_op_region(l, op, 0, 1 + count);
  if (lower_unrolled(l, op, range, first, terminator)) return;
  bool *stays = TP_NEW_ARRAY(l->arena, bool, count);
  for (size_t i = 0; i < count; i++) stays[i] = is_invariant(l->ctx, op, i);
  tp_loop_nest nest = {op, 1, .count = count, .initial = tp_initial_values(l, op, first, body),
                       .is_invariant = stays};
  if (!tp_begin_coalesced(l, &nest, range, body)) tp_begin_ranges(l, &nest, &range, body);
  for (size_t i = 0; i < count; i++) tp_bind(l, body->arguments.items[1 + i], nest.current[i]);
  tp_set_results(l, op, tp_end_nest(l, &nest, tp_lower_yielding(l, op, body, terminator)));
}

tp_range tp_range_of_for(tp_lowering *l, const tp_operation *op) {
  const tp_dtype type = tp_operand_type(l, op, 0)->dtype;
  if (tp_is_float(type)) tp_op_invalid(l->ctx, op, "it needs integer bounds");
  const bool is_unsigned = tp_has_attr(op, "unsignedCmp");
  const tp_expr *bounds[3];
  for (size_t i = 0; i < TP_COUNT(bounds); i++)
    bounds[i] = tp_convert(l->core, is_unsigned ? TP_OP_CASTU : TP_OP_CAST, TP_INDEX,
                           tp_scalar_operand(l, op, i, type));
  if (is_unsigned && (bounds[0]->low < 0 || bounds[1]->low < 0 || bounds[2]->low < 0))
    tp_op_unsupported(l->ctx, op, "it compares 64-bit bounds that may be negative as unsigned");
  return (tp_range){bounds[0], bounds[1], bounds[2], type, is_unsigned};
}

static void lower_for(tp_lowering *l, const tp_operation *op) {
  tp_lower_loop(l, op, tp_range_of_for(l, op), 3, "scf.yield");
}

const tp_op_def tp_scf_ops[] = {
    {"scf.for", parse_for, lower_for, .operands = 3, .regions = 1, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "unsignedCmp"},
    {"scf.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
