#include "mlir/lower/memory/exposure.h"

/* The loop that makes it anew in each iteration, or NULL. What a branch makes outlives that. */
static const tp_scope *home_of(const tp_lowering *l, const tp_allocation *allocation) {
  const tp_scope *home = l->memory->cell_scopes.items[allocation->contents];
  while (home && !home->variable) home = home->outer;
  return home;
}

static bool is_in_reach(const tp_lowering *l, const tp_allocation *allocation) {
  return tp_scope_encloses(home_of(l, allocation), l->function->scope);
}

static size_t number_of(tp_lowering *l, const tp_allocation *allocation) {
  const tp_memory *memory = l->memory;
  size_t number = 0;
  tp_spend(l->core, (int64_t)memory->exposed.count);
  while (number < memory->exposed.count && memory->exposed.items[number] != allocation) number++;
  return number;
}

bool tp_is_exposed(tp_lowering *l, const tp_allocation *allocation) {
  return number_of(l, allocation) < l->memory->exposed.count;
}

/* Its place among the exposed ones, or SIZE_MAX. */
static size_t expose(tp_lowering *l, const tp_sight *sight, const tp_allocation *allocation) {
  tp_memory *memory = l->memory;
  const size_t number = number_of(l, allocation);
  if (number < memory->exposed.count) return number;
  if (!is_in_reach(l, allocation) ||
      tp_is_in_numbered_loop(l, sight->loops, home_of(l, allocation)))
    return SIZE_MAX;
  TP_PUSH(l->arena, memory->exposed, allocation);
  return number;
}

bool tp_expose_buffer(tp_lowering *l, tp_sight *sight, const tp_memref *buffer) {
  tp_core *core = l->core;
  if (buffer->choices.count != 1) return false;
  const tp_place *place = buffer->choices.items[0].place, *whole = place->allocation->whole;
  const size_t number = expose(l, sight, place->allocation);
  if (number == SIZE_MAX) return false;
  tp_append(sight->description, " in memory %zu", number);
  if (place->is_base) {
    tp_append(sight->description, ", its base");
    TP_PUSH(l->arena, sight->values, tp_scalar(core, place->origin));
    return true;
  }
  const tp_expr **at = tp_indices(core, buffer->rank, buffer->shape), *is_inside;
  const tp_expr *const *index = tp_place_index(core, place, at, &is_inside);
  const tp_expr *position = tp_linearize(core, whole->rank, index, whole->shape);
  /* Where a view leaves its allocation, nothing says where it lies. */
  tp_enter_ranges(l, buffer->rank, at, buffer->shape);
  tp_limit(l->function, is_inside, "a view that leaves its buffer goes to an op without a model");
  tp_leave_ranges(l, buffer->rank);
  TP_PUSH(l->arena, sight->values, tp_computed(core, buffer->rank, buffer->shape, at, position));
  return true;
}

bool tp_expose_all(tp_lowering *l, tp_sight *sight) {
  for (size_t i = 0; i < l->memory->allocations.count; i++) {
    const tp_allocation *allocation = l->memory->allocations.items[i];
    if (is_in_reach(l, allocation) && expose(l, sight, allocation) == SIZE_MAX) return false;
  }
  return true;
}

/* A pass may give dense memory of a static size another shape, so that is taken as one row. */
static const tp_tensor *as_seen(tp_core *core, const tp_allocation *allocation,
                                const tp_tensor *contents) {
  const tp_expr *count = tp_product(core, contents->rank, contents->shape);
  const bool is_row = tp_is_constant(count) && !allocation->declared && contents->rank > 1;
  return is_row
             ? tp_reshape(core, contents, 1, TP_COPY_ARRAY(core->arena, const tp_expr *, &count, 1))
             : contents;
}

static tp_guarantee guarantee_of(const tp_lowering *l, const tp_occasion *occasion,
                                 const tp_allocation *allocation) {
  tp_guarantee found = {.alignment =
                            allocation->storage < TP_IN_ARGUMENT ? allocation->alignment : 0};
  for (size_t i = 0; i < occasion->iterations.count; i++) {
    const bool is_copied = occasion->workgroup_nests >> i & 1 && tp_is_workgroups_own(allocation);
    if (!is_copied && !tp_scope_encloses(occasion->scopes[i], home_of(l, allocation)))
      found.sharing_nests |= occasion->parallel_nests & (uint64_t)1 << i;
  }
  return found;
}

bool tp_keeps_guarantees(const tp_guarantees *before, const tp_guarantees *after) {
  bool holds = before->count == after->count;
  for (size_t i = 0; holds && i < before->count; i++)
    holds = after->items[i].alignment >= before->items[i].alignment &&
            !(after->items[i].sharing_nests & ~before->items[i].sharing_nests);
  return holds;
}

void tp_show_exposed(tp_lowering *l, const tp_occasion *occasion, tp_sight *sight) {
  const tp_memory *memory = l->memory;
  for (size_t i = 0; i < memory->exposed.count; i++) {
    const tp_allocation *allocation = memory->exposed.items[i];
    if (!is_in_reach(l, allocation)) continue;
    const tp_tensor *seen = as_seen(l->core, allocation, memory->cells.items[allocation->contents]);
    tp_append(sight->description, "; memory %zu: %zu %s %s %d %d %d %zu", i, seen->rank,
              tp_dtype_name(seen->type), allocation->declared ? allocation->declared->spelling : "",
              allocation->is_read_only, allocation->is_in_workgroup, (int)allocation->storage,
              allocation->position);
    TP_PUSH(l->arena, sight->guarantees, guarantee_of(l, occasion, allocation));
    TP_PUSH(l->arena, sight->values, seen);
    TP_PUSH(l->arena, sight->values, memory->cells.items[allocation->is_live]);
  }
}

void tp_overwrite_exposed(tp_lowering *l, const tp_occasion *occasion, const char *key) {
  tp_memory *memory = l->memory;
  for (size_t i = 0; i < memory->exposed.count; i++) {
    const tp_allocation *allocation = memory->exposed.items[i];
    if (!is_in_reach(l, allocation) || allocation->is_read_only) continue;
    const tp_tensor *old = memory->cells.items[allocation->contents],
                    *seen = as_seen(l->core, allocation, old);
    const tp_tensor *new =
        tp_input_on(l, occasion, tp_format(l->arena, "memory %zu after %s", i, key), seen->type,
                    seen->rank, seen->shape);
    tp_set_cell(l, allocation->contents,
                seen == old ? new : tp_reshape(l->core, new, old->rank, old->shape));
    memory->writes_any = true;
    memory->writes_outside |= allocation->storage >= TP_IN_ARGUMENT;
  }
}
