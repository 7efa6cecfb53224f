/* Separate contexts share nothing. ci/threads runs this under ThreadSanitizer. */
#include "robustness/workloads.h"
#include "support/test.h"

#include <pthread.h>

typedef struct {
  const workload *row;
  tp_status status;
  uint64_t digest;
} job;

static void *work(void *argument) {
  job *mine = argument;
  tp_context *ctx;
  mine->status = tp_context_create(&ctx);
  if (mine->status == TP_OK) mine->status = run_workload(ctx, mine->row, &mine->digest);
  tp_context_destroy(ctx);
  return NULL;
}

/* The threads go first, so that they also race for anything that is set up on first use. */
static void answers_as_one_thread_does(void **state) {
  enum { THREADS = 3 };
  pthread_t threads[THREADS];
  job jobs[THREADS], alone = {.row = *state};
  for (size_t i = 0; i < THREADS; i++) {
    jobs[i] = alone;
    assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
  work(&alone);
  assert_int_equal(alone.status, TP_OK);
  for (size_t i = 0; i < THREADS; i++) {
    assert_int_equal(jobs[i].status, TP_OK);
    assert_int_equal(jobs[i].digest, alone.digest);
  }
}

int main(void) {
  return RUN_ROWS(workloads, answers_as_one_thread_does) != 0;
}
