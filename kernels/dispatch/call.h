/* The state of one public call: what it may use, its threads and scratch, and what it reports. */
#ifndef TP_KERNELS_DISPATCH_CALL_H
#define TP_KERNELS_DISPATCH_CALL_H

#include "dispatch/microkernel.h"

#define TPK_TRY(expression)                                                                        \
  do {                                                                                             \
    const tp_status try_status = (expression);                                                     \
    if (try_status != TP_OK) return try_status;                                                    \
  } while (0)

typedef struct tpk_call {
  tp_launch *launch; /* Or NULL. */
  unsigned isas;
  int threads;
  const tpk_routines *routines[4]; /* Widest first, then NULL. */
} tpk_call;

tp_status tpk_call_begin(tpk_call *call, tp_launch *launch);
void tpk_call_ran(const tpk_call *call, tp_isa isa, const char *name);

static inline tp_status tpk_fail(const tpk_call *call, tp_status status, const char *problem) {
  if (call->launch) call->launch->problem = problem;
  return status;
}

/* The next row after `previous` (or NULL, for the first) that this call may run, or NULL. */
const tpk_microkernel *tpk_next_microkernel(const tpk_call *call, const tpk_microkernel *previous);

/* Whether it may run a TPK_PEAK microkernel for bytes. */
bool tpk_has_byte_dot(const tpk_call *call);

/* `count` times `bytes` of memory aligned to a cache line, for tpk_release(). */
tp_status tpk_allocate(const tpk_call *call, int64_t count, int64_t bytes, char **out_memory);
void tpk_release(char *memory);

/* How many threads are worth starting for `tasks` tasks that take about `cycles` in all. */
int tpk_threads_for(const tpk_call *call, int64_t tasks, double cycles);

/* Runs every task once. Tasks that run at the same time get different `thread`s below `threads`. */
typedef void tpk_task_fn(const void *job, int64_t task, int thread);
void tpk_parallel(int threads, int64_t tasks, tpk_task_fn *run, const void *job);

#endif
