/* Makes allocations fail one at a time. Each failure must come back as TP_NO_MEMORY, or change no
 * answer, and nothing may leak. Past 12 allocations of a kind a sample is taken; the environment
 * variable TP_TEST_FAILURES gives another number. */
#include "base/arena.h"
#include "robustness/workloads.h"
#include "support/test.h"

#include <stdlib.h>

/* The context's allocator hands out few, large blocks. The linker's --wrap reaches the requests
 * that arenas serve from those, and the kernels' scratch space. */
typedef enum { BLOCK, REQUEST, SCRATCH, KIND_COUNT } kind;

static _Atomic size_t made[KIND_COUNT], live_blocks;
static size_t failing[KIND_COUNT];

static bool fails(kind which) {
  return ++made[which] == failing[which];
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *wrapped_malloc(size_t size) __asm__("__wrap_malloc");
void *real_alloc(tp_arena *arena, size_t count, size_t size) __asm__("__real_tp_alloc");
void *wrapped_alloc(tp_arena *arena, size_t count, size_t size) __asm__("__wrap_tp_alloc");

void *wrapped_malloc(size_t size) {
  return fails(SCRATCH) ? NULL : real_malloc(size);
}

void *wrapped_alloc(tp_arena *arena, size_t count, size_t size) {
  return fails(REQUEST) ? real_alloc(arena, SIZE_MAX, 2) : real_alloc(arena, count, size);
}

static void *allocate(void *user, size_t size) {
  (void)user;
  if (fails(BLOCK)) return NULL;
  live_blocks++;
  return real_malloc(size);
}

static void release(void *user, void *memory) {
  (void)user;
  live_blocks--;
  free(memory);
}

/* Fails the allocation at `position`, from 1; none at 0. */
static tp_status attempt(const workload *row, kind which, size_t position, uint64_t *out_digest) {
  for (kind each = 0; each < KIND_COUNT; each++) {
    made[each] = 0;
    failing[each] = each == which ? position : 0;
  }
  live_blocks = 0;
  tp_context *ctx;
  tp_status status = tp_context_create_with_allocator(allocate, release, NULL, &ctx);
  if (status == TP_OK) status = run_workload(ctx, row, out_digest);
  if (status != TP_OK && status != TP_NO_MEMORY)
    fail_msg("allocation %zu of kind %d: status %d: %s", position, which, status,
             tp_diagnostic_message(tp_context_diagnostic(ctx)));
  tp_context_destroy(ctx);
  if (live_blocks) fail_msg("allocation %zu of kind %d leaks", position, which);
  return status;
}

static void survives_failures(void **state) {
  const workload *row = *state;
  const char *wanted = getenv("TP_TEST_FAILURES");
  const size_t most = wanted ? strtoul(wanted, NULL, 10) : 12;
  uint64_t expected = 0;
  assert_int_equal(attempt(row, BLOCK, 0, &expected), TP_OK);
  const size_t totals[KIND_COUNT] = {made[BLOCK], made[REQUEST], made[SCRATCH]};

  size_t reported = 0;
  for (kind which = 0; which < KIND_COUNT; which++) {
    const size_t count = totals[which] < most ? totals[which] : most;
    for (size_t i = 1; i <= count; i++) {
      const size_t position = i * totals[which] / count;
      uint64_t digest = 0;
      if (attempt(row, which, position, &digest) == TP_NO_MEMORY)
        reported++;
      else if (digest != expected)
        fail_msg("allocation %zu of kind %d changes an answer", position, which);
    }
  }
  assert_true(reported > 0);
}

int main(void) {
  return RUN_ROWS(workloads, survives_failures) != 0;
}
