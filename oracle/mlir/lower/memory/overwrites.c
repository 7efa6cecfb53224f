#include "mlir/lower/memory/overwrites.h"

#include "mlir/lower/memory/memory.h"

enum { STORES_PER_LOAD = 4, MAX_OVERWRITES = 64, MAX_VERSIONS_PASSED = 256 };

tp_version *tp_new_version(tp_lowering *l, const tp_version *previous, const tp_tensor *value) {
  const tp_version version = {previous, value, l->function->scope, l->core->loc};
  return TP_COPY_ARRAY(l->arena, tp_version, &version, 1);
}

static bool is_same(tp_overwrite a, tp_overwrite b) {
  return a.store.offset == b.store.offset && a.load.offset == b.load.offset && a.cell == b.cell;
}

static void list(tp_function *function, tp_arena *arena, tp_overwrite overwrite) {
  if (function->overwrites.count == MAX_OVERWRITES) return;
  for (size_t i = 0; i < function->overwrites.count; i++)
    if (is_same(function->overwrites.items[i], overwrite)) return;
  TP_PUSH(arena, function->overwrites, overwrite);
}

static const tp_tensor *value_before(const tp_version *version, const tp_scope *scope) {
  for (size_t i = 0; i < MAX_VERSIONS_PASSED && (version = version->previous); i++)
    if (tp_scope_encloses(version->scope, scope)) return version->value;
  return NULL;
}

void tp_credit_store(tp_lowering *l, size_t cell, tp_loc store) {
  tp_version *latest = l->memory->versions.items[cell];
  for (size_t i = 0; store.source && i < l->function->overwrites.count; i++) {
    tp_overwrite *overwrite = &l->function->overwrites.items[i];
    if (overwrite->cell == cell && overwrite->store.offset == latest->store.offset)
      overwrite->shown = store;
  }
  latest->store = store;
}

const tp_tensor *tp_load_cell(tp_lowering *l, size_t cell) {
  const tp_memory *memory = l->memory;
  const tp_version *version = memory->versions.items[cell];
  for (size_t i = 0; i < STORES_PER_LOAD && version->previous; i++, version = version->previous) {
    const tp_overwrite overwrite = {version->store, l->core->loc, version->store, cell};
    if (!overwrite.store.source || overwrite.store.offset == overwrite.load.offset) continue;
    list(l->function, l->arena, overwrite);
    if (!memory->undone || !is_same(*memory->undone, overwrite)) continue;
    const tp_tensor *earlier = value_before(version, l->function->scope);
    if (earlier) return earlier;
  }
  return memory->cells.items[cell];
}
