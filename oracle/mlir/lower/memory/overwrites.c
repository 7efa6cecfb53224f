#include "mlir/lower/memory/overwrites.h"

#include "mlir/lower/memory/memory.h"

enum { STORES_PER_LOAD = 4, MAX_OVERWRITES = 64, MAX_VERSIONS_PASSED = 256 };

tp_version *tp_new_version(tp_lowering *l, const tp_version *previous, const tp_tensor *value) {
  const tp_version version = {previous, value, l->function->scope, .store = l->core->loc};
  return TP_COPY_ARRAY(l->arena, tp_version, &version, 1);
}

static bool is_same(tp_overwrite a, tp_overwrite b) {
  return a.store.offset == b.store.offset && a.load.offset == b.load.offset && a.cell == b.cell &&
         a.reading == b.reading;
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

static size_t count_reading(tp_version *latest, tp_loc load) {
  if (latest->latest_load.offset != load.offset) latest->reading_count = 0;
  latest->latest_load = load;
  return ++latest->reading_count;
}

/* Of two results or operands that share a buffer, only one may need its earlier contents. */
static bool list_and_find_undone(tp_lowering *l, tp_overwrite overwrite, size_t reading) {
  enum { READINGS_PER_LOAD = 3 };
  const tp_overwrite *undone = l->memory->undone;
  const size_t listed = reading > 1 && reading <= READINGS_PER_LOAD ? reading : 0;
  for (overwrite.reading = 0; overwrite.reading <= listed; overwrite.reading++)
    list(l->function, l->arena, overwrite);
  overwrite.reading = undone && undone->reading ? reading : 0;
  return undone && is_same(*undone, overwrite);
}

const tp_tensor *tp_load_cell(tp_lowering *l, size_t cell) {
  const tp_memory *memory = l->memory;
  const tp_version *version = memory->versions.items[cell];
  const size_t reading = count_reading(memory->versions.items[cell], l->core->loc);
  for (size_t i = 0; i < STORES_PER_LOAD && version->previous; i++, version = version->previous) {
    const tp_overwrite overwrite = {version->store, l->core->loc, version->store, cell, 0};
    if (!overwrite.store.source || !list_and_find_undone(l, overwrite, reading)) continue;
    const tp_tensor *earlier = value_before(version, l->function->scope);
    if (earlier) return earlier;
  }
  return memory->cells.items[cell];
}
