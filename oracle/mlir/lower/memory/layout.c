/* Strides and offsets. Elements are addressed by their index, so these are worked out only for the
 * ops that look at them. */
#include "base/stack.h"
#include "base/text.h"
#include "core/rewrite.h"
#include "core/sum.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/surroundings.h"

const tp_expr **tp_row_major_strides(tp_core *core, size_t rank, const tp_expr *const *shape) {
  const tp_expr **strides = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t d = 0; d < rank; d++) strides[d] = tp_product(core, rank - d - 1, shape + d + 1);
  return strides;
}

/* What the type of an argument leaves open is one more argument. A function that runs alone is
 * given its arrays in row-major order. */
static const tp_expr *declared_number(tp_lowering *l, const tp_allocation *allocation,
                                      int64_t stated, const char *role, const tp_expr *when_alone) {
  if (stated != TP_DYNAMIC) return tp_index(l->core, stated);
  if (allocation->storage != TP_IN_ARGUMENT)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "the dynamic layout of %s is not supported here",
             allocation->name);
  if (l->role == TP_ROLE_ALONE) return when_alone;
  const char *key = tp_format(l->arena, "%s of %zu", role, allocation->position);
  const char *name = tp_format(l->arena, "%s.%s", allocation->name, role);
  return tp_read(l->core, tp_outside_input(l, key, name, tp_scalar_type(l->arena, TP_INDEX)), NULL);
}

/* Clamped, because `after` may look at an offset of which `before` requires nothing. */
static const tp_expr *within_binding(tp_lowering *l, const tp_expr *offset) {
  tp_core *core = l->core;
  TP_PRESUME(l, tp_in_range(core, offset, tp_index(core, TP_MAX_ELEMENTS + 1)),
             "{} is an offset into no binding", offset);
  return tp_binary(core, TP_OP_MIN, tp_binary(core, TP_OP_MAX, offset, tp_index(core, 0)),
                   tp_index(core, TP_MAX_ELEMENTS));
}

static tp_addressing whole_layout(tp_lowering *l, const tp_allocation *allocation) {
  const tp_place *whole = allocation->whole;
  const tp_type *type = allocation->declared;
  const tp_expr **strides = tp_row_major_strides(l->core, whole->rank, whole->shape);
  const tp_expr *offset = tp_index(l->core, 0);
  if (!type) return (tp_addressing){offset, strides};
  if (type->has_opaque_layout || type->rank != whole->rank)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "the layout of %s has no strides",
             allocation->name);
  for (size_t d = 0; d < whole->rank; d++) {
    if (allocation->is_dense && type->strides[d] == TP_DYNAMIC) continue;
    strides[d] = declared_number(l, allocation, type->strides[d],
                                 tp_format(l->arena, "stride%zu", d), strides[d]);
  }
  offset = declared_number(l, allocation, type->offset, "offset", offset);
  const bool is_open = allocation->is_dense && type->offset == TP_DYNAMIC;
  return (tp_addressing){is_open ? within_binding(l, offset) : offset, strides};
}

/* The stride of a group is that of its innermost dimension that has more than one element. */
static void regroup_strides(tp_core *core, const tp_place *place, tp_addressing parent,
                            const tp_expr **strides) {
  for (size_t g = 0; g < place->group_count; g++) {
    const tp_expr *stride = NULL;
    for (size_t d = place->parent_starts[g]; d < place->parent_starts[g + 1]; d++) {
      const tp_expr *is_unit = tp_eq(core, place->parent->shape[d], tp_index(core, 1));
      const bool is_contiguous = stride == tp_mul(core, parent.strides[d], place->parent->shape[d]);
      stride = stride && !is_contiguous ? tp_select(core, is_unit, stride, parent.strides[d])
                                        : parent.strides[d];
    }
    for (size_t d = place->starts[g + 1]; stride && d-- > place->starts[g];) {
      strides[d] = stride;
      stride = tp_mul(core, stride, place->shape[d]);
    }
  }
}

/* The offset counts from the start of the allocation's memory. */
static tp_addressing place_layout(tp_lowering *l, const tp_place *place) {
  tp_core *core = l->core;
  tp_check_stack(l->ctx);
  if (place->layout.strides) return place->layout;
  if (!place->parent) return whole_layout(l, place->allocation);
  const tp_addressing parent = place_layout(l, place->parent);
  const tp_expr **strides = TP_NEW_ARRAY(l->arena, const tp_expr *, place->rank),
                *offset = parent.offset;
  for (size_t d = 0; d < place->rank; d++) strides[d] = tp_index(core, 1);
  if (place->kind == TP_PLACE_REGROUPED) regroup_strides(core, place, parent, strides);
  for (size_t d = 0; place->kind == TP_PLACE_PICKED && d < place->parent->rank; d++) {
    const tp_pick *pick = &place->picks[d];
    offset = tp_add(core, offset, tp_mul(core, pick->offset, parent.strides[d]));
    if (pick->dim != TP_NO_DIM) strides[pick->dim] = tp_mul(core, pick->step, parent.strides[d]);
  }
  return (tp_addressing){offset, strides};
}

static const tp_expr *origin_of(tp_core *core, const tp_place *place) {
  return place->origin ? place->origin : tp_index(core, 0);
}

tp_addressing tp_layout_of(tp_lowering *l, const tp_memref *buffer) {
  tp_core *core = l->core;
  const tp_expr **strides = tp_row_major_strides(core, buffer->rank, buffer->shape),
                *offset = tp_index(core, 0);
  for (size_t i = buffer->choices.count; i-- > 0;) {
    const tp_choice *choice = &buffer->choices.items[i];
    const tp_expr *guard = i + 1 == buffer->choices.count ? tp_bool(core, true) : choice->guard;
    const tp_addressing layout = place_layout(l, choice->place);
    const tp_expr *own = tp_sub(core, layout.offset, origin_of(core, choice->place));
    offset = own == offset ? own : tp_select(core, guard, own, offset);
    for (size_t d = 0; d < buffer->rank; d++)
      if (strides[d] != layout.strides[d])
        strides[d] = tp_select(core, guard, layout.strides[d], strides[d]);
  }
  return (tp_addressing){offset, strides};
}

static const tp_place *attach(tp_lowering *l, tp_place step, const tp_place *parent) {
  step.parent = parent;
  step.allocation = parent->allocation;
  if (!step.origin) step.origin = parent->origin;
  step.shape = TP_COPY_ARRAY(l->arena, const tp_expr *, step.shape, step.rank);
  return TP_COPY_ARRAY(l->arena, tp_place, &step, 1);
}

/* Reshapes that lead back to the shape of a dense allocation give that, which a loop can carry. */
static const tp_place *without_round_trip(const tp_place *place) {
  const tp_place *whole = place->allocation->whole;
  bool is_same = tp_place_is_reshaped_whole(place) && !whole->allocation->declared &&
                 whole->rank == place->rank;
  for (size_t d = 0; is_same && d < place->rank; d++) is_same = whole->shape[d] == place->shape[d];
  return is_same ? whole : place;
}

const tp_memref *tp_view_of(tp_lowering *l, const tp_memref *source, tp_place step) {
  tp_memref *view = tp_new_buffer(l, source->type, step.rank, step.shape);
  for (size_t i = 0; i < source->choices.count; i++)
    tp_add_choice(l, view, source->choices.items[i].guard,
                  without_round_trip(attach(l, step, source->choices.items[i].place)));
  return view;
}

/* Most reinterpretations are slices in disguise: each stride is a multiple of one of the
 * allocation's. Gives those picks, or NULL, and the condition that they stay within its shape. */
static const tp_pick *find_picks(tp_lowering *l, const tp_place *view, const tp_place *whole,
                                 const tp_expr **out_is_slice) {
  tp_core *core = l->core;
  const tp_addressing outer = view->parent_layout;
  const tp_expr *zero = tp_index(core, 0), *one = tp_index(core, 1);
  const tp_expr **offsets = tp_split_by_strides(
      core, tp_sub(core, view->layout.offset, outer.offset), whole->rank, outer.strides);
  if (!offsets) return NULL;
  tp_pick *picks = TP_NEW_ARRAY(l->arena, tp_pick, whole->rank);
  for (size_t d = 0; d < whole->rank; d++) picks[d] = (tp_pick){offsets[d], one, TP_NO_DIM};
  const tp_expr *is_empty = tp_bool(core, false), *is_within = tp_bool(core, true);
  for (size_t k = 0; k < view->rank; k++) {
    if (view->shape[k] == one) continue;
    size_t best = TP_NO_DIM;
    const tp_expr *best_step = NULL;
    for (size_t d = 0; d < whole->rank; d++) {
      const tp_expr *step = tp_cofactor(core, view->layout.strides[k], outer.strides[d]);
      if (!step || picks[d].dim != TP_NO_DIM || whole->shape[d] == one) continue;
      if (best_step && step->high >= best_step->high) continue;
      best = d;
      best_step = step;
    }
    if (!best_step) return NULL;
    picks[best] = (tp_pick){offsets[best], best_step, k};
    is_empty = tp_or(core, is_empty, tp_le(core, view->shape[k], zero));
  }
  for (size_t d = 0; d < whole->rank; d++) {
    const tp_expr *size = picks[d].dim == TP_NO_DIM ? one : view->shape[picks[d].dim];
    const tp_expr *last =
        tp_add(core, offsets[d], tp_mul(core, tp_sub(core, size, one), picks[d].step));
    is_within = tp_and(core, is_within,
                       tp_and(core, tp_in_range(core, offsets[d], whole->shape[d]),
                              tp_in_range(core, last, whole->shape[d])));
  }
  *out_is_slice = tp_or(core, is_empty, is_within);
  return picks;
}

/* Whether a view that is picked along one dimension is evidently meant to run on through another:
 * its size is worked out from that one's, or passes its stride. */
static bool is_flattening(tp_core *core, const tp_place *slice, const tp_place *whole) {
  const tp_expr *const *strides = slice->parent_layout.strides;
  for (size_t d = 0; d < whole->rank; d++) {
    if (slice->picks[d].dim == TP_NO_DIM) continue;
    const tp_expr *size = slice->shape[slice->picks[d].dim];
    for (size_t other = 0; other < whole->rank; other++) {
      if (slice->picks[other].dim != TP_NO_DIM || whole->shape[other]->high <= 1) continue;
      const tp_expr *stride = strides[other], *count = whole->shape[other];
      const bool is_derived = (!tp_is_constant(stride) && tp_contains(core, size, stride)) ||
                              (!tp_is_constant(count) && tp_contains(core, size, count));
      if (is_derived || (tp_is_true(tp_lt(core, strides[d], stride)) && size->low > stride->high))
        return true;
    }
  }
  return false;
}

/* No buffer holds more than TP_MAX_ELEMENTS, and the same goes for the gaps in it. */
static const tp_expr *is_within_reach(tp_core *core, const tp_place *whole, tp_addressing layout) {
  const tp_expr *most = tp_index(core, TP_MAX_ELEMENTS);
  const tp_expr *holds = tp_in_range(core, layout.offset, most);
  for (size_t d = 0; d < whole->rank; d++)
    holds = tp_and(core, tp_and(core, holds, tp_in_range(core, layout.strides[d], most)),
                   tp_le(core, tp_mul(core, whole->shape[d], layout.strides[d]), most));
  return holds;
}

static void add_reinterpretations(tp_lowering *l, tp_memref *result, const tp_expr *guard,
                                  tp_place view, const tp_place *whole) {
  tp_core *core = l->core;
  const tp_expr *is_slice = tp_bool(core, false);
  tp_place slice = view;
  slice.kind = TP_PLACE_PICKED;
  slice.picks = find_picks(l, &view, whole, &is_slice);
  const tp_expr *nests = tp_nesting_of(core, whole->rank, whole->shape, view.parent_layout.strides);
  const bool may_not_nest = !tp_is_true(nests) && whole->allocation->declared;
  if (may_not_nest && (!slice.picks || is_flattening(core, &slice, whole))) {
    tp_limit(l->function,
             tp_implies(core, guard,
                        tp_and(core, nests, is_within_reach(core, whole, view.parent_layout))),
             "a buffer is flattened whose rows may overlap or be in another order");
  } else if (may_not_nest) {
    /* What lies between its rows is unknown, so only a slice can be within it. */
    slice.may_overrun = true;
    tp_add_choice(l, result, guard, attach(l, slice, whole));
    return;
  }
  view.may_overrun = true;
  tp_add_choice(l, result, tp_and(core, guard, is_slice), attach(l, slice, whole));
  tp_add_choice(l, result, tp_and(core, guard, tp_not(core, is_slice)), attach(l, view, whole));
}

const tp_memref *tp_reinterpret(tp_lowering *l, const tp_memref *source, tp_dtype type, size_t rank,
                                const tp_expr *const *shape, tp_addressing layout,
                                bool moves_origin) {
  tp_memref *result = tp_new_buffer(l, type, rank, shape);
  for (size_t i = 0; i < source->choices.count; i++) {
    const tp_choice *choice = &source->choices.items[i];
    const tp_allocation *allocation = choice->place->allocation;
    const tp_expr *origin = origin_of(l->core, choice->place),
                  *start = tp_add(l->core, origin, layout.offset);
    const tp_place view = {TP_PLACE_STRIDED,
                           .rank = rank,
                           .shape = shape,
                           .layout = {start, layout.strides},
                           .parent_layout = whole_layout(l, allocation),
                           .origin = moves_origin ? start : origin};
    add_reinterpretations(l, result, choice->guard, view, allocation->whole);
  }
  return result;
}

const tp_memref *tp_base_of(tp_lowering *l, const tp_memref *source) {
  tp_core *core = l->core;
  tp_memref *base = tp_new_buffer(l, source->type, 0, NULL);
  for (size_t i = 0; i < source->choices.count; i++) {
    const tp_choice *choice = &source->choices.items[i];
    const tp_allocation *allocation = choice->place->allocation;
    const tp_place *whole = allocation->whole;
    const tp_expr *origin = origin_of(core, choice->place);
    /* Under a layout of its own, the start of the memory need not be an element. */
    const tp_expr *position = allocation->declared ? tp_index(core, -1) : origin;
    const tp_place first = {
        TP_PLACE_STRIDED,
        .layout = {position, whole->shape},
        .parent_layout = {tp_index(core, 0), tp_row_major_strides(core, whole->rank, whole->shape)},
        .origin = origin,
        .is_base = true,
        .may_overrun = true};
    tp_add_choice(l, base, choice->guard, attach(l, first, whole));
  }
  return base;
}

void tp_promise_alignment(tp_lowering *l, const tp_operation *op, const tp_memref *buffer,
                          const tp_expr *const *index) {
  tp_core *core = l->core;
  if (!tp_has_attr(op, "alignment")) return;
  const int64_t alignment = tp_get_attr(l->ctx, op, "alignment", TP_ATTR_INTEGER)->number.integer;
  const int64_t elements = alignment / (int64_t)tp_dtype_size(buffer->type);
  if (elements <= 1 || l->role == TP_ROLE_ALONE) return;
  for (size_t i = 0; i < buffer->choices.count; i++) {
    const tp_place *place = buffer->choices.items[i].place;
    const tp_allocation *allocation = place->allocation;
    const char *key = allocation->storage == TP_IN_ARGUMENT
                          ? tp_format(l->arena, "%zu", allocation->position)
                          : "";
    if (allocation->alignment < alignment && !tp_assumes_alignment(l, key, alignment))
      tp_op_unsupported(l->ctx, op, "nothing in `before` shows that %s is aligned to %lld bytes",
                        allocation->name, (long long)alignment);
    if (!index) continue; /* The promise is then about the start of the allocation's memory. */
    const tp_addressing layout = place_layout(l, place);
    const tp_expr *position = layout.offset;
    for (size_t d = 0; d < place->rank; d++)
      position = tp_add(core, position, tp_mul(core, index[d], layout.strides[d]));
    const tp_expr *is_aligned =
        tp_eq(core, tp_mod(core, position, tp_index(core, elements)), tp_index(core, 0));
    tp_require(l->function, tp_implies(core, buffer->choices.items[i].guard, is_aligned),
               "element {} is said to be aligned to {} bytes, but is not", position,
               tp_index(core, alignment));
  }
}
