/* A memref that is written is traced back through views to values from outside the op. Where the
 * trail is lost, in a region's argument or result or in a call, it may be any of those. */
#include "mlir/lower/memory/effects.h"

#include "base/stack.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/lower/memory/globals.h"
#include "mlir/lower/opaque.h"

#include <string.h>

enum { CONTENTS = 1, LIFE = 2 };

typedef struct {
  tp_lowering *l;
  tp_table inner, traced, listed;
  unsigned untraced; /* What may happen to any memref that the regions use. */
  bool is_within;
  tp_effects found;
} analysis;

static void add_cell(analysis *a, size_t cell) {
  tp_table_entry *entry = tp_table_entry_for(&a->listed, (size_t[]){cell, 0}, 2 * sizeof cell);
  if (!entry->value) TP_PUSH(a->l->arena, a->found.cells, cell);
  entry->value = a;
}

static void add_allocation(analysis *a, const tp_allocation *allocation, unsigned changes) {
  if (changes & CONTENTS) add_cell(a, allocation->contents);
  if (changes & LIFE) add_cell(a, allocation->is_live);
}

static void add_globals(analysis *a) {
  for (size_t i = 0; i < a->l->memory->global_cells.count; i++)
    add_cell(a, a->l->memory->global_cells.items[i]);
}

static void trace(analysis *a, const tp_ssa *value, unsigned changes) {
  if (!value->type->is_buffer) return;
  tp_check_stack(a->l->ctx);
  tp_table_entry *entry = tp_table_entry_for(&a->traced, (uintptr_t[]){(uintptr_t)value, changes},
                                             2 * sizeof(uintptr_t));
  if (entry->value) return;
  entry->value = value;
  if (!tp_table_get_at(&a->inner, value)) {
    const tp_memref *buffer = tp_binding_of(a->l, value).buffer;
    for (size_t i = 0; i < buffer->choices.count; i++)
      add_allocation(a, buffer->choices.items[i].place->allocation, changes);
    return;
  }
  const tp_operation *producer = value->producer;
  if (!producer || producer->regions.count > 0 || producer->def->memory == TP_MAY_DO_ANYTHING) {
    a->untraced |= changes;
    return;
  }
  if (producer->def->memory == TP_NAMES_GLOBAL)
    add_allocation(a, tp_global_named_by(a->l, producer)->allocation, changes);
  for (size_t i = 0; i < producer->operands.count; i++)
    trace(a, producer->operands.items[i], changes);
}

static void note_definitions(const tp_operation *op, void *user) {
  analysis *a = user;
  for (size_t i = 0; a->is_within && i < op->results.count; i++)
    if (op->results.items[i]->type->is_buffer)
      tp_table_entry_at(&a->inner, op->results.items[i])->value = op;
  for (size_t r = 0; r < op->regions.count; r++)
    for (const tp_region *block = op->regions.items[r]; block; block = block->next)
      for (size_t i = 0; i < block->arguments.count; i++)
        if (block->arguments.items[i]->type->is_buffer)
          tp_table_entry_at(&a->inner, block->arguments.items[i])->value = op;
}

static size_t first_written_operand(tp_arena *arena, const tp_operation *op) {
  const size_t count = op->operands.count;
  if (op->def->memory != TP_WRITES_INITS || count == 0) return 0;
  if (strcmp(op->name, "iree_gpu.coalesced_gather_dma") == 0 && count >= 2) return count - 2;
  const tp_integers segments = tp_get_integers(arena, op, "operandSegmentSizes");
  if (segments.count == 2 && (uint64_t)segments.items[0] <= count) return (size_t)segments.items[0];
  return op->def->operands == 2 ? 1 : 0;
}

static void note_effects(const tp_operation *op, void *user) {
  static const unsigned changes_by[] = {[TP_WRITES_BUFFERS] = CONTENTS,
                                        [TP_WRITES_INITS] = CONTENTS,
                                        [TP_FREES_BUFFERS] = LIFE,
                                        [TP_MAY_DO_ANYTHING] = CONTENTS | LIFE};
  analysis *a = user;
  const unsigned changes = changes_by[op->def->memory];
  const size_t first = first_written_operand(a->l->arena, op);
  bool writes = false;
  for (size_t i = 0; i < op->operands.count; i++) {
    const tp_ssa *operand = op->operands.items[i];
    if (!operand->type->is_buffer) continue;
    writes |= changes && i >= first;
    if (changes && i >= first) trace(a, operand, changes);
    if (tp_table_get_at(&a->inner, operand) ||
        (!a->is_within && op->def->memory == TP_WRITES_INITS))
      continue;
    tp_table_entry *entry = tp_table_entry_at(&a->listed, operand);
    if (!entry->value) TP_PUSH(a->l->arena, a->found.buffers, operand);
    entry->value = operand;
  }
  const bool are_threads_unknown = a->l->threads && a->l->threads->mode == TP_UNMODELLED_THREADS;
  if (tp_has_no_model(a->l->func, op) || (are_threads_unknown && tp_thread_role_of(op)))
    for (size_t i = 0; i < a->l->memory->allocations.count; i++)
      add_allocation(a, a->l->memory->allocations.items[i], CONTENTS);
  if (op->def->memory == TP_MAY_DO_ANYTHING) {
    add_globals(a);
    writes |= a->l->memory->global_cells.count > 0;
  }
  a->found.regions_see_globals |= op->def->memory == TP_NAMES_GLOBAL;
  a->found.regions_write |= writes && a->is_within;
}

static void visit_all(analysis *a, const tp_operation *op,
                      void (*visit)(const tp_operation *, void *)) {
  a->is_within = false;
  visit(op, a);
  a->is_within = true;
  for (size_t r = 0; r < op->regions.count; r++) tp_walk_ops(op->regions.items[r], visit, a);
}

tp_effects tp_effects_of(tp_lowering *l, const tp_operation *op) {
  const tp_table empty = {.arena = l->arena};
  analysis a = {l, empty, empty, .listed = empty};
  if (l->memory->cells.count == 0) return a.found;
  visit_all(&a, op, note_definitions);
  visit_all(&a, op, note_effects);
  if (!a.untraced) return a.found;
  for (size_t i = 0; i < a.found.buffers.count; i++)
    trace(&a, a.found.buffers.items[i], a.untraced);
  add_globals(&a);
  return a.found;
}
