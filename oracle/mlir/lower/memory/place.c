#include "mlir/lower/memory/place.h"

#include "base/stack.h"
#include "core/rewrite.h"
#include "core/sum.h"
#include "mlir/lower/lowering.h"

static const tp_expr **zeros(tp_core *core, size_t count) {
  const tp_expr **index = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  for (size_t d = 0; d < count; d++) index[d] = tp_index(core, 0);
  return index;
}

/* Positions and strides */

/* Dimensions by falling stride where all strides are constants, and otherwise as they come. */
static size_t *order_by_stride(tp_core *core, size_t rank, const tp_expr *const *strides) {
  size_t *order = TP_NEW_ARRAY(core->arena, size_t, rank);
  bool is_static = true;
  for (size_t d = 0; d < rank; d++) is_static &= tp_is_constant(strides[d]);
  for (size_t d = 0; d < rank; d++) {
    size_t at = d;
    for (; is_static && at > 0 && strides[order[at - 1]]->low < strides[d]->low; at--)
      order[at] = order[at - 1];
    order[at] = d;
  }
  return order;
}

const tp_expr **tp_split_by_strides(tp_core *core, const tp_expr *position, size_t rank,
                                    const tp_expr *const *strides) {
  const size_t *order = order_by_stride(core, rank, strides);
  const tp_expr **multiples = zeros(core, rank);
  for (size_t i = 0; i < rank; i++) {
    const size_t d = order[i];
    const tp_expr *stride = strides[d];
    if (tp_is_constant(stride) && stride->low > 0)
      multiples[d] = tp_index(core, tp_constant_term(position) / stride->low);
    for (size_t t = 0; t < tp_term_count(position); t++) {
      const tp_term term = tp_term_at(position, t);
      const tp_expr *quotient =
          tp_cofactor(core, tp_scale(core, term.atom, term.coefficient), stride);
      if (quotient) multiples[d] = tp_add(core, multiples[d], quotient);
    }
    position = tp_sub(core, position, tp_mul(core, multiples[d], stride));
  }
  return position == tp_index(core, 0) ? multiples : NULL;
}

const tp_expr *tp_nesting_of(tp_core *core, size_t rank, const tp_expr *const *shape,
                             const tp_expr *const *strides) {
  const size_t *order = order_by_stride(core, rank, strides);
  const tp_expr *span = tp_index(core, 1), *nests = tp_bool(core, true);
  for (size_t i = rank; i-- > 0;) {
    const size_t d = order[i];
    if (shape[d]->high <= 1) continue;
    nests = tp_and(core, nests, tp_le(core, span, strides[d]));
    span = tp_add(core, span, tp_mul(core, tp_offset(core, shape[d], -1), strides[d]));
  }
  return nests;
}

bool tp_strides_nest(tp_core *core, size_t rank, const tp_expr *const *shape,
                     const tp_expr *const *strides) {
  return tp_is_true(tp_nesting_of(core, rank, shape, strides));
}

/* The index at `position`, by division, for strides that nest. */
static const tp_expr **digits_of(tp_core *core, const tp_expr *position, const tp_place *place,
                                 tp_addressing layout, const tp_expr **out_is_inside) {
  const size_t *order = order_by_stride(core, place->rank, layout.strides);
  const tp_expr **digits = zeros(core, place->rank);
  position = tp_sub(core, position, layout.offset);
  for (size_t i = 0; i < place->rank; i++) {
    const size_t d = order[i];
    if (place->shape[d]->high <= 1) continue;
    digits[d] = tp_floordiv(core, position, layout.strides[d]);
    position = tp_mod(core, position, layout.strides[d]);
  }
  *out_is_inside = tp_and(core, tp_eq(core, position, tp_index(core, 0)),
                          tp_in_bounds(core, place->rank, digits, place->shape));
  return digits;
}

static const tp_expr *position_of(tp_core *core, size_t rank, const tp_expr *const *index,
                                  tp_addressing layout) {
  const tp_expr *position = layout.offset;
  for (size_t d = 0; d < rank; d++)
    position = tp_add(core, position, tp_mul(core, index[d], layout.strides[d]));
  return position;
}

/* From a view to its parent */

static const tp_expr **regroup(tp_core *core, const tp_expr *const *index, const tp_place *from,
                               const size_t *from_starts, const tp_place *to,
                               const size_t *to_starts, size_t group_count) {
  const tp_expr **result = zeros(core, to->rank);
  for (size_t g = 0; g < group_count; g++) {
    const size_t first = from_starts[g], count = to_starts[g + 1] - to_starts[g];
    const tp_expr *position =
        tp_linearize(core, from_starts[g + 1] - first, index + first, from->shape + first);
    const tp_expr **digits = tp_delinearize(core, position, count, to->shape + to_starts[g]);
    for (size_t i = 0; i < count; i++) result[to_starts[g] + i] = digits[i];
  }
  return result;
}

/* Dividing by a dynamic stride defeats a prover, so where the position is plainly a sum of their
 * multiples, those come first. */
static const tp_expr **strided_index(tp_core *core, const tp_place *place,
                                     const tp_expr *const *index, const tp_expr **out_is_inside) {
  const tp_place *whole = place->parent;
  const tp_addressing layout = place->parent_layout;
  const tp_expr *position = position_of(core, place->rank, index, place->layout);
  const tp_expr **digits = digits_of(core, position, whole, layout, out_is_inside);
  bool is_static = true;
  for (size_t d = 0; d < whole->rank; d++) is_static &= tp_is_constant(layout.strides[d]);
  const tp_expr **multiples = is_static
                                  ? NULL
                                  : tp_split_by_strides(core, tp_sub(core, position, layout.offset),
                                                        whole->rank, layout.strides);
  if (!multiples) return digits;
  const tp_expr *is_plain = tp_in_bounds(core, whole->rank, multiples, whole->shape);
  for (size_t d = 0; d < whole->rank; d++)
    digits[d] = tp_select(core, is_plain, multiples[d], digits[d]);
  *out_is_inside = tp_or(core, is_plain, *out_is_inside);
  return digits;
}

static const tp_expr **parent_index(tp_core *core, const tp_place *place,
                                    const tp_expr *const *index, const tp_expr **out_is_inside) {
  const tp_place *parent = place->parent;
  *out_is_inside = tp_bool(core, true);
  if (place->kind == TP_PLACE_STRIDED) return strided_index(core, place, index, out_is_inside);
  if (place->kind == TP_PLACE_REGROUPED)
    return regroup(core, index, place, place->starts, parent, place->parent_starts,
                   place->group_count);
  const tp_expr **result = zeros(core, parent->rank);
  for (size_t d = 0; d < parent->rank; d++) {
    const tp_pick *pick = &place->picks[d];
    result[d] = pick->offset;
    if (pick->dim != TP_NO_DIM)
      result[d] = tp_add(core, result[d], tp_mul(core, index[pick->dim], pick->step));
  }
  if (place->may_overrun) *out_is_inside = tp_in_bounds(core, parent->rank, result, parent->shape);
  return result;
}

const tp_expr *const *tp_place_index(tp_core *core, const tp_place *place,
                                     const tp_expr *const *index, const tp_expr **out_is_inside) {
  const tp_expr *is_inside = tp_bool(core, true), *is_in_parent;
  for (; place->parent; place = place->parent) {
    index = parent_index(core, place, index, &is_in_parent);
    is_inside = tp_and(core, is_inside, is_in_parent);
  }
  if (out_is_inside) *out_is_inside = is_inside;
  return index;
}

/* From a parent to its view */

/* For strides that may overlap or have any order: the last element that lies at `position`. */
static const tp_expr **search_index(tp_core *core, const tp_place *place, const tp_expr *position,
                                    const tp_expr **out_covers) {
  const tp_expr **index = tp_indices(core, place->rank, place->shape);
  const tp_expr *none = tp_index(core, -1);
  const tp_expr *last =
      tp_select(core, tp_eq(core, position_of(core, place->rank, index, place->layout), position),
                tp_linearize(core, place->rank, index, place->shape), none);
  for (size_t d = place->rank; d-- > 0;)
    last = tp_reduce(core, TP_OP_MAX, index[d], place->shape[d], last);
  *out_covers = tp_le(core, tp_index(core, 0), last);
  return tp_delinearize(core, last, place->rank, place->shape);
}

static const tp_expr **picked_index(tp_core *core, const tp_place *place, const tp_expr *const *at,
                                    const tp_expr **out_covers) {
  const tp_expr **index = zeros(core, place->rank), *zero = tp_index(core, 0),
                *one = tp_index(core, 1);
  const tp_expr *covers = tp_bool(core, true);
  for (size_t d = 0; d < place->parent->rank; d++) {
    const tp_pick *pick = &place->picks[d];
    const tp_expr *distance = tp_sub(core, at[d], pick->offset);
    if (pick->dim == TP_NO_DIM) {
      covers = tp_and(core, covers, tp_eq(core, distance, zero));
      continue;
    }
    const tp_expr *size = place->shape[pick->dim];
    index[pick->dim] = tp_floordiv(core, distance, pick->step);
    if (pick->offset == zero && pick->step == one && size == place->parent->shape[d]) continue;
    covers = tp_and(core, covers, tp_in_range(core, index[pick->dim], size));
    covers = tp_and(core, covers, tp_eq(core, tp_mod(core, distance, pick->step), zero));
  }
  *out_covers = covers;
  return index;
}

const tp_expr *tp_place_covers(tp_core *core, const tp_place *place, const tp_expr *const *at,
                               const tp_expr *const **out_index) {
  tp_check_stack(core->ctx);
  const tp_expr *covers = tp_bool(core, true);
  *out_index = at;
  if (!place->parent) return covers;
  const tp_place *parent = place->parent;
  const tp_expr *in_parent = tp_place_covers(core, parent, at, &at);
  if (place->kind == TP_PLACE_PICKED) {
    *out_index = picked_index(core, place, at, &covers);
  } else if (place->kind == TP_PLACE_REGROUPED) {
    *out_index =
        regroup(core, at, parent, place->parent_starts, place, place->starts, place->group_count);
  } else {
    const tp_expr *position = position_of(core, parent->rank, at, place->parent_layout);
    *out_index = tp_strides_nest(core, place->rank, place->shape, place->layout.strides)
                     ? digits_of(core, position, place, place->layout, &covers)
                     : search_index(core, place, position, &covers);
  }
  return tp_and(core, in_parent, covers);
}

bool tp_place_is_reshaped_whole(const tp_place *place) {
  while (place->kind == TP_PLACE_REGROUPED) place = place->parent;
  return !place->parent;
}

bool tp_place_may_overrun(const tp_place *place) {
  while (place && !place->may_overrun) place = place->parent;
  return place != NULL;
}

bool tp_place_may_overlap_itself(tp_core *core, const tp_place *place) {
  for (; place->parent; place = place->parent) {
    if (place->kind == TP_PLACE_STRIDED &&
        !tp_strides_nest(core, place->rank, place->shape, place->layout.strides))
      return true;
    for (size_t d = 0; place->kind == TP_PLACE_PICKED && d < place->parent->rank; d++) {
      const tp_pick *pick = &place->picks[d];
      if (pick->dim != TP_NO_DIM && pick->step->low <= 0 && pick->step->high >= 0) return true;
    }
  }
  return false;
}
