#include "verify/speculation.h"

#include "mlir/lower/speculation.h"

#include <string.h>

static bool reads_any(const tp_operation *op, const tp_table *values) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (tp_table_get_at(values, op->operands.items[i])) return true;
  /* The writes of a parallel loop stand in a region of its terminator. */
  const bool holds_writes = strcmp(op->name, "scf.forall.in_parallel") == 0 && op->regions.count;
  for (size_t i = 0; holds_writes && i < op->regions.items[0]->ops.count; i++)
    if (reads_any(op->regions.items[0]->ops.items[i], values)) return true;
  return false;
}

static void add_shaped_results(tp_table *values, const tp_operation *op) {
  for (size_t i = 0; i < op->results.count; i++)
    if (op->results.items[i]->type->kind != TP_TYPE_SCALAR)
      tp_table_entry_at(values, op->results.items[i])->value = op;
}

/* An op without results is a terminator or a write. */
static bool is_passed_on(tp_arena *arena, const tp_region *block, size_t position) {
  tp_table values = {.arena = arena};
  add_shaped_results(&values, block->ops.items[position]);
  for (size_t i = position + 1; i < block->ops.count; i++) {
    const tp_operation *op = block->ops.items[i];
    if (!reads_any(op, &values) || tp_lists_word("arith.select linalg.select", op->name)) continue;
    if (!op->results.count) return true;
    add_shaped_results(&values, op);
  }
  return false;
}

/* Such an op has a lenient reading, whatever becomes of its result. */
static bool is_in_doubt_by_lane(const tp_operation *op) {
  return tp_takes_memref(op) || tp_lists_word("vector.gather vector.scatter", op->name);
}

static bool is_used_within(tp_arena *arena, const tp_region *block, tp_loc loc) {
  for (size_t i = 0; i < block->ops.count; i++) {
    const tp_operation *op = block->ops.items[i];
    if (op->loc.offset == loc.offset)
      return !is_in_doubt_by_lane(op) && (!op->results.count || is_passed_on(arena, block, i));
    for (size_t k = 0; k < op->regions.count; k++)
      if (is_used_within(arena, op->regions.items[k], loc)) return true;
  }
  return false;
}

bool tp_is_surely_used(tp_arena *arena, const tp_func *func, tp_loc loc) {
  return is_used_within(arena, func->body, loc);
}
