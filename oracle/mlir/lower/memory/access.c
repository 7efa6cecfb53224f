/* Loads and stores through views, and what they require. */
#include "base/text.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/memory/overwrites.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

static size_t cell_of(tp_lowering *l, const tp_memref *buffer, const tp_place *place) {
  const tp_allocation *allocation = place->allocation;
  if (buffer->type != allocation->type)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "%s is used as both %s and %s", allocation->name,
             tp_dtype_name(allocation->type), tp_dtype_name(buffer->type));
  return allocation->contents;
}

static const tp_tensor *contents_of(tp_lowering *l, const tp_memref *buffer,
                                    const tp_place *place) {
  return l->memory->cells.items[cell_of(l, buffer, place)];
}

static bool is_one_whole(const tp_memref *buffer) {
  return buffer->choices.count == 1 && !buffer->choices.items[0].place->parent;
}

const tp_expr *tp_load_element(tp_lowering *l, const tp_memref *buffer,
                               const tp_expr *const *index) {
  tp_core *core = l->core;
  const tp_expr *element = NULL;
  for (size_t i = buffer->choices.count; i-- > 0;) {
    const tp_choice *choice = &buffer->choices.items[i];
    const tp_expr *held = tp_read(core, tp_load_cell(l, cell_of(l, buffer, choice->place)),
                                  tp_place_index(core, choice->place, index, NULL));
    element = element ? tp_select(core, choice->guard, held, element) : held;
  }
  return element ? element : tp_poison(core, buffer->type);
}

const tp_tensor *tp_load_all(tp_lowering *l, const tp_memref *buffer) {
  if (is_one_whole(buffer))
    return tp_with_shape(l->core,
                         tp_load_cell(l, cell_of(l, buffer, buffer->choices.items[0].place)),
                         buffer->shape);
  const tp_expr **index = tp_indices(l->core, buffer->rank, buffer->shape);
  return tp_computed(l->core, buffer->rank, buffer->shape, index,
                     tp_load_element(l, buffer, index));
}

/* What is written at the allocation's element `at`. *out_is_written says whether anything is. */
static const tp_expr *written_at(tp_core *core, const tp_place *place, const tp_expr *const *at,
                                 const tp_expr *const *prefix, const tp_tensor *value,
                                 const tp_expr **out_is_written) {
  const size_t count = place->rank - value->rank;
  const tp_expr *const *index = at, *is_written = tp_bool(core, true);
  if (value->rank == 0) { /* One element needs no inverse. */
    const tp_expr *const *target = tp_place_index(core, place, prefix, NULL);
    for (size_t d = 0; d < place->allocation->whole->rank; d++)
      is_written = tp_and(core, is_written, tp_eq(core, at[d], target[d]));
  } else {
    is_written = tp_place_covers(core, place, at, &index);
    for (size_t d = 0; prefix && d < count; d++)
      is_written = tp_and(core, is_written, tp_eq(core, index[d], prefix[d]));
  }
  *out_is_written = is_written;
  return tp_read(core, value, value->rank ? index + count : NULL);
}

/* What a view that overlaps itself holds after many stores depends on their order. */
static void limit_to_distinct_elements(tp_lowering *l, const tp_choice *choice) {
  tp_core *core = l->core;
  const tp_place *place = choice->place;
  if (!tp_place_may_overlap_itself(core, place)) return;
  const tp_expr **index = tp_indices(core, place->rank, place->shape), *const * found;
  tp_enter_guard(l->function, choice->guard);
  tp_enter_ranges(l, place->rank, index, place->shape);
  tp_place_covers(core, place, tp_place_index(core, place, index, NULL), &found);
  for (size_t d = 0; d < place->rank; d++)
    tp_limit(l->function, tp_eq(core, found[d], index[d]),
             "a view that overlaps itself is written as a whole");
  tp_leave_ranges(l, place->rank + 1);
}

void tp_store_at(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
                 const tp_tensor *value) {
  tp_core *core = l->core;
  for (size_t i = 0; i < buffer->choices.count; i++) {
    const tp_choice *choice = &buffer->choices.items[i];
    const tp_tensor *old = contents_of(l, buffer, choice->place);
    if (value->rank > 0) limit_to_distinct_elements(l, choice);
    const tp_expr **at = tp_indices(core, old->rank, old->shape), *is_written;
    const tp_expr *element = written_at(core, choice->place, at, index, value, &is_written);
    const tp_expr *kept = tp_read(core, old, at);
    element = tp_select(core, choice->guard, tp_select(core, is_written, element, kept), kept);
    tp_set_cell(l, choice->place->allocation->contents,
                tp_computed(core, old->rank, old->shape, at, element));
  }
}

void tp_store_all(tp_lowering *l, const tp_memref *buffer, const tp_tensor *value) {
  if (!is_one_whole(buffer)) {
    tp_store_at(l, buffer, NULL, value);
    return;
  }
  const tp_place *whole = buffer->choices.items[0].place;
  tp_set_cell(l, whole->allocation->contents,
              tp_with_shape(l->core, value, contents_of(l, buffer, whole)->shape));
}

static void require_usable(tp_lowering *l, const tp_allocation *allocation, tp_access_kind kind) {
  const char *use = kind == TP_READS ? "read" : "written", *name = allocation->name;
  if (kind != TP_READS && allocation->is_read_only)
    tp_require(l->function, tp_bool(l->core, false),
               tp_format(l->arena, "%s is written, but is read-only", name));
  if (kind != TP_WRITES && allocation->is_scattered)
    tp_limit(l->function, tp_bool(l->core, false),
             "memory that each workgroup has for itself is read after the loop over them");
  l->memory->writes_any |= kind != TP_READS;
  l->memory->writes_outside |= kind != TP_READS && allocation->storage >= TP_IN_ARGUMENT;
  const tp_expr *is_live = tp_is_live(l, allocation);
  if (tp_is_true(is_live)) return;
  tp_require(l->function, is_live,
             allocation->freed_at.source
                 ? tp_format(l->arena, "%s is %s after line %zu has freed it", name, use,
                             tp_loc_line(allocation->freed_at))
                 : tp_format(l->arena, "%s is %s after its life has ended", name, use));
}

/* Without an `index`, the element does not matter. */
static void touch_choice(tp_lowering *l, const tp_choice *choice, const tp_expr *const *index,
                         tp_access_kind kind) {
  const tp_allocation *allocation = choice->place->allocation;
  const bool is_guarded = !tp_is_true(choice->guard);
  if (is_guarded) tp_enter_guard(l->function, choice->guard);
  require_usable(l, allocation, kind);
  if (index) {
    const tp_expr *is_inside, *const *at =
                                  tp_place_index(l->core, choice->place, index, &is_inside);
    if (!tp_is_true(is_inside))
      tp_require(l->function, is_inside,
                 tp_format(l->arena, "a %s through a view falls outside %s",
                           kind == TP_READS ? "load" : "store", allocation->name));
    if (l->memory->parallel_depth > 0)
      TP_PUSH(
          l->arena, l->memory->accesses,
          (tp_access){kind, TP_OP_COUNT, allocation, at, l->function->scope, .loc = l->core->loc});
  }
  if (is_guarded) tp_leave(l->function);
}

void tp_touch(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
              tp_access_kind kind) {
  const tp_expr **copy = TP_COPY_ARRAY(l->arena, const tp_expr *, index, buffer->rank);
  for (size_t i = 0; i < buffer->choices.count; i++)
    touch_choice(l, &buffer->choices.items[i], copy, kind);
}

void tp_touch_all(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
                  size_t count, tp_access_kind kind) {
  const size_t rest = buffer->rank - count;
  const tp_expr **whole = tp_indices(l->core, buffer->rank, buffer->shape);
  for (size_t d = 0; d < count; d++) whole[d] = index[d];
  tp_enter_ranges(l, rest, whole + count, buffer->shape + count);
  for (size_t i = 0; i < buffer->choices.count; i++) {
    const tp_choice *choice = &buffer->choices.items[i];
    const bool matters = l->memory->parallel_depth > 0 || tp_place_may_overrun(choice->place);
    touch_choice(l, choice, matters ? whole : NULL, kind);
  }
  tp_leave_ranges(l, rest);
}

void tp_require_element(tp_lowering *l, const tp_ssa *value, const tp_expr *const *index,
                        size_t count, tp_access_kind kind) {
  const tp_memref *buffer = tp_binding_of(l, value).buffer;
  for (size_t d = 0; d < count; d++) {
    const tp_expr *is_inside = tp_in_range(l->core, index[d], buffer->shape[d]);
    if (tp_is_true(is_inside)) continue;
    tp_require(
        l->function, is_inside,
        tp_format(
            l->arena,
            "a %s is out of bounds: it reaches index {} in dimension %zu of %s, whose size is {}",
            kind == TP_READS ? "load" : "store", d, value->name),
        index[d], buffer->shape[d]);
  }
}

void tp_touch_source_and_destination(tp_lowering *l, const tp_operation *op) {
  const tp_binding *operands = tp_operand_bindings(l, op, 0, 2);
  const tp_memref *source = operands[0].buffer, *destination = operands[1].buffer;
  if (source && destination && !tp_is_false(tp_share_allocation(l->core, source, destination)) &&
      op->operands.items[0] != op->operands.items[1])
    tp_op_unsupported(l->ctx, op, "it is not supported between two views of one buffer");
  if (source) tp_touch_all(l, source, NULL, 0, TP_READS);
  if (destination) tp_touch_all(l, destination, NULL, 0, TP_WRITES);
}

void tp_set_destination(tp_lowering *l, const tp_operation *op, size_t result, size_t destination,
                        const tp_tensor *value) {
  if (tp_operand_type(l, op, destination)->is_buffer) {
    tp_store_all(l, tp_buffer_operand(l, op, destination), tp_wrapped_elements(l, value));
    return;
  }
  tp_check_same_type(l, op, tp_operand_type(l, op, destination), tp_result_type(l, op, result));
  tp_set_result(l, op, result, value);
}

bool tp_is_idle_copy(tp_lowering *l, const tp_memref *source, const tp_memref *target) {
  if (!l->memory->parallel_depth || source->choices.count != 1 || target->choices.count != 1 ||
      source->rank != target->rank)
    return false;
  const tp_place *from = source->choices.items[0].place, *to = target->choices.items[0].place;
  bool holds = from->allocation == to->allocation;
  for (size_t d = 0; d < source->rank; d++) holds &= source->shape[d] == target->shape[d];
  if (!holds) return false;
  const tp_expr **at = tp_indices(l->core, source->rank, source->shape);
  const tp_expr *const *read = tp_place_index(l->core, from, at, NULL);
  const tp_expr *const *written = tp_place_index(l->core, to, at, NULL);
  for (size_t d = 0; d < from->allocation->whole->rank; d++) {
    const tp_expr *distance = tp_sub(l->core, read[d], written[d]);
    holds &= distance->low == 0 && distance->high == 0;
  }
  if (holds) tp_note_assumption(l->function, "a copy of a view onto itself is folded away");
  return holds;
}
