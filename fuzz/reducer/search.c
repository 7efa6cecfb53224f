#include "reducer/search.h"

#include "base/clock.h"
#include "base/random.h"
#include "base/table.h"

#include <string.h>

uint64_t tp_reducer_hash(gen_case of) {
  return tp_mix(tp_hash_bytes(of.program, strlen(of.program)),
                of.schedule ? tp_hash_bytes(of.schedule, strlen(of.schedule)) : 0);
}

size_t tp_reducer_size(gen_case of) {
  return strlen(of.program) + (of.schedule ? strlen(of.schedule) : 0);
}

void tp_reducer_search(tp_arena *arena, const reducer_edits *edits, const reducer_test *test) {
  tp_table tried = {.arena = arena};
  size_t next = 0, idle = 0;
  while (idle < edits->count(edits->user) && tp_now() < test->deadline) {
    const size_t total = edits->count(edits->user);
    tp_arena scratch = {.ctx = arena->ctx};
    gen_case cases[REDUCER_MAX_BATCH];
    size_t numbers[REDUCER_MAX_BATCH], count = 0;
    uint64_t hashes[REDUCER_MAX_BATCH];
    for (; idle < total && count < test->batch_size && scratch.reserved < 1 << 24; idle++, next++) {
      numbers[count] = next %= total;
      cases[count] = edits->make(edits->user, &scratch, next);
      if (!cases[count].program) continue;
      hashes[count] = tp_reducer_hash(cases[count]);
      bool is_new = !tp_table_get(&tried, &hashes[count], sizeof *hashes);
      for (size_t i = 0; i < count; i++) is_new &= hashes[i] != hashes[count];
      count += is_new;
    }
    const size_t found = count ? test->first_failing(test->user, cases, count) : 0;
    for (size_t i = 0; i < count && i <= found; i++)
      tp_table_entry_for(&tried, &hashes[i], sizeof *hashes)->value = &tried;
    if (found < count) {
      edits->keep(edits->user, numbers[found], cases[found]);
      next = numbers[found];
      idle = 0;
    }
    tp_arena_release(&scratch);
  }
}
