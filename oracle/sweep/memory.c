#include "sweep/memory.h"

#include "base/array.h"
#include "sweep/grid.h"
#include "sweep/recipe.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 512, GUARD_PAGES = 16, SPARSE_GAP_BYTES = 1 << 16 };

/* An operand as runs of `run_bytes`, one for each index of the axes with huge strides. */
typedef struct {
  size_t run_bytes, total_bytes, rank;
  int64_t shape[TP_BUFFER_MAX_RANK], strides[TP_BUFFER_MAX_RANK];
} runs;

static size_t round_up(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

static size_t bytes_of(const tp_buffer *buffer, int64_t elements) {
  return ((size_t)elements * tp_stored_bits(buffer->type) + 7) / 8;
}

/* The gap after the last row counts as the operand's: BLAS declares it so. */
static runs runs_of(const tp_buffer *buffer) {
  runs found = {0};
  int64_t run = 1, total = 1;
  bool is_taken[TP_BUFFER_MAX_RANK] = {0};
  for (size_t taken = 0; taken < buffer->rank; taken++) {
    size_t finest = 0;
    while (is_taken[finest]) finest++;
    for (size_t d = finest; d < buffer->rank; d++)
      if (!is_taken[d] && buffer->strides[d] < buffer->strides[finest]) finest = d;
    is_taken[finest] = true;

    const int64_t size = buffer->shape[finest], stride = buffer->strides[finest];
    if (size == 0) return (runs){0};
    if (size * stride > total) total = size * stride;
    if (found.rank || (stride > run && bytes_of(buffer, stride - run) > SPARSE_GAP_BYTES)) {
      found.shape[found.rank] = size;
      found.strides[found.rank++] = stride;
    } else {
      run = total;
    }
  }
  found.run_bytes = bytes_of(buffer, run);
  found.total_bytes = bytes_of(buffer, total);
  return found;
}

void tp_guarded_release(tp_guarded *memory) {
  if (memory->mapping) (void)munmap(memory->mapping, memory->mapping_size);
  *memory = (tp_guarded){0};
}

static bool reserve(tp_guarded *memory, size_t size) {
  tp_guarded_release(memory);
  void *mapping = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping != MAP_FAILED) *memory = (tp_guarded){.mapping = mapping, .mapping_size = size};
  return mapping != MAP_FAILED;
}

static bool place_sparsely(tp_guarded *memory, tp_arena *arena, tp_buffer *buffer,
                           const runs *layout, tp_placement placement) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), guard = GUARD_PAGES * page;
  if (!reserve(memory, round_up(layout->total_bytes, page) + 4 * guard)) return false;
  memory->is_sparse = true;
  const size_t data_at = 2 * guard + placement.shift % page;
  buffer->data = memory->mapping + data_at;

  size_t count = 1;
  for (size_t d = 0; d < layout->rank; d++) count *= (size_t)layout->shape[d];
  memory->watched = TP_NEW_ARRAY(arena, tp_watched, count);
  int64_t index[TP_BUFFER_MAX_RANK] = {0};
  do {
    int64_t offset = 0;
    for (size_t d = 0; d < layout->rank; d++) offset += index[d] * layout->strides[d];
    const size_t start = data_at + bytes_of(buffer, offset) - MARGIN;
    const size_t size = layout->run_bytes + 2 * (size_t)MARGIN + placement.readable_after;
    const size_t first_page = start / page * page;
    if (mprotect(memory->mapping + first_page, start + size - first_page, PROT_READ | PROT_WRITE))
      return false;
    memory->watched[memory->watched_count++] = (tp_watched){memory->mapping + start, size, NULL};
  } while (tp_next_index(index, layout->shape, layout->rank));
  return true;
}

static void place_densely(tp_guarded *memory, tp_arena *arena, tp_buffer *buffer, size_t bytes,
                          tp_placement placement) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), guard = GUARD_PAGES * page;
  const size_t aligned_at = round_up(MARGIN, placement.alignment) + placement.shift;
  bytes += placement.readable_after;
  const size_t needed = round_up(aligned_at + bytes + MARGIN, guard);
  if (memory->is_sparse || memory->mapping_size < needed + 2 * guard) {
    if (!reserve(memory, 2 * needed + 2 * guard) ||
        mprotect(memory->mapping + guard, 2 * needed, PROT_READ | PROT_WRITE) != 0) {
      tp_guarded_release(memory);
      tp_raise(arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
    }
  }
  char *const usable = memory->mapping + guard;
  const size_t room = memory->mapping_size - 2 * guard;
  const size_t at = placement.place == TP_PLACE_START ? 0
                    : placement.place == TP_PLACE_END ? room - round_up(bytes, placement.alignment)
                                                      : aligned_at;
  const size_t start = at < MARGIN ? 0 : at - MARGIN;
  const size_t end = at + bytes + MARGIN > room ? room : at + bytes + MARGIN;
  buffer->data = usable + at;
  memory->watched = TP_NEW(arena, tp_watched);
  memory->watched[memory->watched_count++] = (tp_watched){usable + start, end - start, NULL};
}

bool tp_guarded_place(tp_guarded *memory, tp_arena *arena, tp_buffer *buffer,
                      tp_placement placement) {
  const runs layout = runs_of(buffer);
  memory->watched_count = 0;
  if (!layout.rank)
    place_densely(memory, arena, buffer, layout.total_bytes, placement);
  else if (!place_sparsely(memory, arena, buffer, &layout, placement))
    return false;
  for (size_t i = 0; i < memory->watched_count; i++)
    memset(memory->watched[i].start, placement.marker, memory->watched[i].size);
  return true;
}

void tp_guarded_snapshot(tp_guarded *memory, tp_arena *arena) {
  for (size_t i = 0; i < memory->watched_count; i++)
    memory->watched[i].snapshot =
        tp_memdup(arena, memory->watched[i].start, memory->watched[i].size, 1);
}

const char *tp_guarded_first_change(const tp_guarded *memory) {
  for (size_t i = 0; i < memory->watched_count; i++) {
    const tp_watched *run = &memory->watched[i];
    if (memcmp(run->start, run->snapshot, run->size) == 0) continue;
    for (size_t at = 0; at < run->size; at++)
      if (run->start[at] != run->snapshot[at]) return run->start + at;
  }
  return NULL;
}
