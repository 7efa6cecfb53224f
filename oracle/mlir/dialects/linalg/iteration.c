#include "mlir/dialects/linalg/iteration.h"

#include "core/rewrite.h"

/* Whether MLIR's verifier compares the sizes. If not, sizes that disagree are only undefined. */
static bool has_verified_sizes(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++) {
    const tp_type *type = op->operands.items[i]->type;
    for (size_t d = 0; d < type->rank; d++)
      if (type->shape[d] == TP_DYNAMIC || type->shape[d] == 0) return false;
  }
  return true;
}

/* Inits come first, so that what a loop carries keeps its sizes. */
static const tp_expr **find_extents(tp_lowering *l, const tp_structured *s) {
  const tp_operation *op = s->op;
  const bool is_verified = has_verified_sizes(op);
  const tp_expr **extents = TP_NEW_ARRAY(l->arena, const tp_expr *, s->loop_count);
  for (size_t n = 0; n < op->operands.count; n++) {
    const size_t i = (n + s->input_count) % op->operands.count;
    for (size_t d = 0; d < s->maps[i]->result_count; d++) {
      if (s->maps[i]->results[d]->kind != TP_AFFINE_DIM) continue;
      const tp_expr *size = tp_operand(l, op, i)->shape[d];
      const tp_expr **extent = &extents[s->maps[i]->results[d]->value];
      if (*extent && is_verified)
        tp_check_static_sizes(l, op, (*extent)->number.integer, size->number.integer);
      *extent = *extent ? tp_same_size(l, *extent, size) : size;
    }
  }
  for (size_t d = 0; d < s->loop_count; d++)
    if (!extents[d]) tp_op_invalid(l->ctx, op, "no operand gives the size of loop %zu", d);
  return extents;
}

/* Records whether `expr`, times `sign`, rises or falls with each loop. False if it may do both. */
static bool find_slopes(const tp_affine_expr *expr, int sign, int *slopes) {
  const tp_affine_expr *left = expr->left, *right = expr->right;
  switch (expr->kind) {
  case TP_AFFINE_CONSTANT: return true;
  case TP_AFFINE_DIM:
    if (slopes[expr->value] == -sign) return false;
    slopes[expr->value] = sign;
    return true;
  case TP_AFFINE_ADD: return find_slopes(left, sign, slopes) && find_slopes(right, sign, slopes);
  case TP_AFFINE_MUL:
    if (left->kind == TP_AFFINE_CONSTANT)
      return find_slopes(right, left->value < 0 ? -sign : sign, slopes);
    return right->kind == TP_AFFINE_CONSTANT &&
           find_slopes(left, right->value < 0 ? -sign : sign, slopes);
  case TP_AFFINE_FLOORDIV:
  case TP_AFFINE_CEILDIV:
    return right->kind == TP_AFFINE_CONSTANT && find_slopes(left, sign, slopes);
  default: return false;
  }
}

static const tp_expr *apply_result(tp_lowering *l, const tp_affine_map *map, size_t result,
                                   const tp_expr *const *point) {
  return tp_apply_map(l, &(tp_affine_map){map->dim_count, 0, 1, map->results + result}, point)[0];
}

static void require_in_bounds(tp_lowering *l, const tp_iteration *space, const tp_affine_map *map,
                              size_t result, const tp_expr *size) {
  tp_core *core = l->core;
  const size_t count = map->dim_count;
  int *slopes = TP_NEW_ARRAY(l->arena, int, count);
  if (!find_slopes(map->results[result], 1, slopes)) {
    const tp_expr **point = tp_indices(core, count, space->extents);
    const tp_expr *index = apply_result(l, map, result, point);
    tp_enter_ranges(l, count, point, space->extents);
    tp_require(l->function, tp_in_range(core, index, size),
               "a map reaches index {} of a dimension of size {}", index, size);
    tp_leave_ranges(l, count);
    return;
  }
  const tp_expr *zero = tp_index(core, 0), *is_empty = tp_bool(core, false);
  const tp_expr *is_unused = is_empty; /* A loop of this very index is empty. */
  const tp_expr **lowest = TP_NEW_ARRAY(l->arena, const tp_expr *, 2 * count),
                **highest = lowest + count;
  for (size_t d = 0; d < count; d++) {
    const tp_expr *last = tp_sub(core, space->extents[d], tp_index(core, 1));
    lowest[d] = slopes[d] < 0 ? last : zero;
    highest[d] = slopes[d] < 0 ? zero : last;
    is_empty = tp_or(core, is_empty, tp_le(core, space->extents[d], zero));
    if (slopes[d]) is_unused = tp_or(core, is_unused, tp_le(core, space->extents[d], zero));
  }
  /* Whether a window must fit even where another loop is empty is in doubt. */
  if (l->role == TP_ROLE_BEFORE && map->results[result]->kind == TP_AFFINE_ADD)
    is_empty = is_unused;
  const tp_expr *low = apply_result(l, map, result, lowest);
  const tp_expr *high = apply_result(l, map, result, highest);
  tp_require(l->function,
             tp_or(core, is_empty, tp_and(core, tp_le(core, zero, low), tp_lt(core, high, size))),
             "a map reaches from index {} to {} of a dimension of size {}", low, high, size);
}

tp_iteration tp_iteration_of(tp_lowering *l, const tp_structured *op) {
  tp_core *core = l->core;
  tp_iteration space = {op, find_extents(l, op), NULL};
  space.point = tp_indices(core, op->loop_count, space.extents);
  for (size_t d = 0; d < op->loop_count; d++)
    if (space.extents[d] == tp_index(core, 1)) space.point[d] = tp_index(core, 0);
  for (size_t i = 0; i < op->op->operands.count; i++)
    for (size_t d = 0; d < op->maps[i]->result_count; d++)
      if (op->maps[i]->results[d]->kind != TP_AFFINE_DIM)
        require_in_bounds(l, &space, op->maps[i], d, tp_operand(l, op->op, i)->shape[d]);
  return space;
}

const tp_expr *tp_at_point(tp_core *core, const tp_iteration *space, const tp_expr *expr,
                           const tp_expr *const *point) {
  tp_exprs variables = {0}, values = {0};
  for (size_t d = 0; d < space->op->loop_count; d++) {
    if (!point[d] || space->point[d]->kind != TP_EXPR_VARIABLE) continue;
    TP_PUSH(core->arena, variables, space->point[d]);
    TP_PUSH(core->arena, values, point[d]);
  }
  return tp_substitute(core, expr, variables.items, values.items, variables.count);
}

/* Inverting an output map. */

typedef struct {
  tp_core *core;
  const tp_iteration *space;
  tp_writers writers; /* A NULL in its point is a loop that is not yet decided. */
  bool *is_free;
  tp_exprs guards;
} inversion;

/* One loop's share of a sum. */
typedef struct {
  size_t loop;
  int64_t weight; /* Positive. */
  bool is_reversed;
} digit;

typedef TP_LIST(digit) digits;

static void set_free(inversion *in, size_t loop) {
  in->writers.point[loop] = tp_variable(in->core, in->space->extents[loop]);
  in->is_free[loop] = true;
}

/* The undecided loops of `expr` by falling weight. None unless it is a weighted sum of loops. */
static digits digits_of(const inversion *in, const tp_expr *expr) {
  const bool is_sum = expr->kind == TP_EXPR_SUM;
  digits found = {0};
  for (size_t i = 0; i < (is_sum ? expr->arg_count : 1); i++) {
    const tp_expr *term = is_sum ? expr->args[i] : expr;
    const int64_t coefficient = is_sum ? expr->coefficients[i] : 1;
    size_t loop = 0;
    while (loop < in->space->op->loop_count && in->space->point[loop] != term) loop++;
    if (loop == in->space->op->loop_count || coefficient == INT64_MIN) return (digits){0};
    if (in->writers.point[loop]) continue;
    const digit added = {loop, coefficient < 0 ? -coefficient : coefficient, coefficient < 0};
    TP_PUSH(in->core->arena, found, added);
    for (size_t at = found.count - 1; at > 0 && found.items[at - 1].weight < added.weight; at--) {
      found.items[at] = found.items[at - 1];
      found.items[at - 1] = added;
    }
  }
  return found;
}

/* Whether each digit outweighs all that the later ones can add up to. */
static bool is_mixed_radix(const inversion *in, digits list) {
  int64_t reach = 0, share;
  for (size_t i = list.count; i-- > 1;) {
    const tp_expr *extent = in->space->extents[list.items[i].loop];
    if (!tp_is_constant(extent) || extent->number.integer < 1 ||
        __builtin_mul_overflow(extent->number.integer - 1, list.items[i].weight, &share) ||
        __builtin_add_overflow(reach, share, &reach) || reach >= list.items[i - 1].weight)
      return false;
  }
  return true;
}

/* Decides the loops of a sum from its value. False if `expr` is no sum of undecided loops. */
static bool solve(inversion *in, const tp_expr *expr, const tp_expr *value) {
  tp_core *core = in->core;
  const tp_expr **point = in->writers.point, *zero = tp_index(core, 0);
  digits list = digits_of(in, expr);
  if (list.count == 0) return false;
  if (!is_mixed_radix(in, list)) {
    in->writers.is_box = false;
    while (list.count > 1) set_free(in, list.items[--list.count].loop);
  }
  for (size_t i = 0; i < list.count; i++) {
    const size_t loop = list.items[i].loop;
    point[loop] = list.items[i].is_reversed
                      ? tp_sub(core, in->space->extents[loop], tp_index(core, 1))
                      : zero;
  }
  const tp_expr *rest = tp_sub(core, value, tp_at_point(core, in->space, expr, point));
  for (size_t i = 0; i < list.count; i++) {
    const digit d = list.items[i];
    const tp_expr *weight = tp_index(core, d.weight), *steps = tp_floordiv(core, rest, weight);
    TP_PUSH(core->arena, in->guards, tp_in_range(core, steps, in->space->extents[d.loop]));
    point[d.loop] = d.is_reversed ? tp_sub(core, point[d.loop], steps) : steps;
    rest = tp_mod(core, rest, weight);
  }
  TP_PUSH(core->arena, in->guards, tp_eq(core, rest, zero));
  return true;
}

static void collect_writers(inversion *in) {
  tp_core *core = in->core;
  tp_writers *w = &in->writers;
  for (size_t loop = 0; loop < in->space->op->loop_count; loop++) {
    if (!in->is_free[loop]) continue;
    TP_PUSH(core->arena, w->free, w->point[loop]);
    TP_PUSH(core->arena, w->free_extents, in->space->extents[loop]);
  }
  w->guard = w->inner_guard = tp_bool(core, true);
  for (size_t i = 0; i < in->guards.count; i++) {
    const tp_expr *guard = in->guards.items[i];
    const tp_expr **joined =
        tp_uses_any(guard, w->free.items, w->free.count) ? &w->inner_guard : &w->guard;
    *joined = tp_and(core, *joined, guard);
  }
  w->is_box &= tp_is_true(w->inner_guard);
}

tp_writers tp_writers_of(tp_lowering *l, const tp_iteration *space, size_t operand) {
  tp_core *core = l->core;
  const size_t loop_count = space->op->loop_count;
  const tp_affine_map *map = space->op->maps[operand];
  const tp_tensor *init = tp_operand(l, space->op->op, operand);
  const tp_expr **index = tp_indices(core, init->rank, init->shape);
  const tp_expr **point = TP_NEW_ARRAY(l->arena, const tp_expr *, loop_count);
  inversion in = {core,
                  space,
                  {index, point, .is_box = true},
                  .is_free = TP_NEW_ARRAY(l->arena, bool, loop_count)};

  const tp_expr **unsolved = tp_apply_map(l, map, space->point);
  for (size_t d = 0; d < init->rank; d++) {
    if (map->results[d]->kind != TP_AFFINE_DIM || point[map->results[d]->value]) continue;
    point[map->results[d]->value] = index[d];
    unsolved[d] = NULL;
  }
  for (size_t loop = 0; loop < loop_count; loop++)
    if (tp_is_constant(space->point[loop])) point[loop] = space->point[loop];
  for (size_t d = 0; d < init->rank; d++)
    if (unsolved[d] && solve(&in, unsolved[d], index[d])) unsolved[d] = NULL;
  for (size_t loop = 0; loop < loop_count; loop++)
    if (!point[loop]) set_free(&in, loop);
  for (size_t d = 0; d < init->rank; d++)
    if (unsolved[d])
      TP_PUSH(l->arena, in.guards,
              tp_eq(core, tp_at_point(core, space, unsolved[d], point), index[d]));
  collect_writers(&in);
  return in.writers;
}
