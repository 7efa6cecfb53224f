#include "dispatch/call.h"

#include "dispatch/isa.h"

#include <stdlib.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

static const tpk_microkernel microkernels[] = {
#define MICROKERNEL(isa, name, lhs, rhs, k0, lanes, flags)                                         \
  {{#name, TP_ISA_##isa, TP_##lhs, TP_##rhs, k0, lanes}, flags, &tpk_##name},
#define ROUTINES(name)
#include "dispatch/microkernels.def"
};
enum { MICROKERNEL_COUNT = sizeof microkernels / sizeof microkernels[0] };

static const tpk_routines *const routines[] = {
#define MICROKERNEL(isa, name, lhs, rhs, k0, lanes, flags)
#define ROUTINES(name) &tpk_##name##_routines,
#include "dispatch/microkernels.def"
};

const tp_microkernel *tp_microkernel_at(size_t index) {
  return index < MICROKERNEL_COUNT ? &microkernels[index].info : NULL;
}

const tpk_microkernel *tpk_next_microkernel(const tpk_call *call, const tpk_microkernel *previous) {
  for (const tpk_microkernel *row = previous ? previous + 1 : microkernels;
       row < microkernels + MICROKERNEL_COUNT; row++)
    if (call->isas & TPK_ISA_BIT(row->info.isa)) return row;
  return NULL;
}

bool tpk_has_byte_dot(const tpk_call *call) {
  unsigned isas = 0;
#define MICROKERNEL(isa, name, lhs, rhs, k0, lanes, flags)                                         \
  isas |= TP_##rhs == TP_I8 && (flags)&TPK_PEAK ? TPK_ISA_BIT(TP_ISA_##isa) : 0;
#define ROUTINES(name)
#include "dispatch/microkernels.def"
  return call->isas & isas;
}

tp_status tpk_call_begin(tpk_call *call, tp_launch *launch) {
  if (launch && launch->size < sizeof *launch) return TP_INVALID_INPUT;
  *call = (tpk_call){.launch = launch, .threads = launch ? launch->threads : 0};
  tpk_call_ran(call, TP_ISA_BEST, NULL);
  if (launch) launch->problem = NULL;

  const tp_isa isa = launch ? launch->isa : TP_ISA_BEST;
  if (!tp_isa_name(isa)) return tpk_fail(call, TP_INVALID_INPUT, "no such instruction set");
  if (call->threads < 0) return tpk_fail(call, TP_INVALID_INPUT, "a negative number of threads");
  call->isas = tpk_isa_allowed(isa);
  if (!call->isas) return tpk_fail(call, TP_UNSUPPORTED, "this CPU lacks the instruction set");

  size_t count = 0;
  for (size_t i = 0; i < sizeof routines / sizeof routines[0]; i++)
    if (call->isas & TPK_ISA_BIT(routines[i]->isa)) call->routines[count++] = routines[i];
  return TP_OK;
}

void tpk_call_ran(const tpk_call *call, tp_isa isa, const char *name) {
  if (!call->launch) return;
  call->launch->ran_isa = isa;
  call->launch->ran = name;
}

/* Aligned by hand: glibc's aligned_alloc cannot reuse a block of the same size that was just freed,
 * so each call would fault its scratch pages in anew. */
tp_status tpk_allocate(const tpk_call *call, int64_t count, int64_t bytes, char **out_memory) {
  int64_t total;
  const bool fits = !__builtin_mul_overflow(count, bytes, &total) && total < INT64_MAX - TPK_LINE;
  char *block = fits ? malloc((size_t)total + TPK_LINE) : NULL;
  if (!block) return tpk_fail(call, TP_NO_MEMORY, "no memory for scratch space");
  *out_memory = block + TPK_LINE - (uintptr_t)block % TPK_LINE;
  memcpy(*out_memory - sizeof block, &block, sizeof block);
  return TP_OK;
}

void tpk_release(char *memory) {
  if (!memory) return;
  char *block;
  memcpy(&block, memory - sizeof block, sizeof block);
  free(block);
}

#ifdef _OPENMP
int tpk_threads_for(const tpk_call *call, int64_t tasks, double cycles) {
  const double worth_waking = 50e3;
  if (cycles < 2 * worth_waking) return 1;
  /* OpenMP ends the process if it cannot start a thread, so an absurd request is cut down. */
  const int64_t most = tpk_min(tasks, 1024);
  const int64_t wanted = tpk_min(call->threads ? call->threads : omp_get_max_threads(), most);
  return (double)wanted * worth_waking < cycles ? (int)wanted : (int)(cycles / worth_waking);
}
#else
int tpk_threads_for(const tpk_call *call, int64_t tasks, double cycles) {
  (void)call, (void)tasks, (void)cycles;
  return 1;
}
#endif

void tpk_parallel(int threads, int64_t tasks, tpk_task_fn *run, const void *job) {
  if (threads == 1) {
    for (int64_t task = 0; task < tasks; task++) run(job, task, 0);
    return;
  }
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) schedule(dynamic, 1 + tasks / threads / 64)
  for (int64_t task = 0; task < tasks; task++) run(job, task, omp_get_thread_num());
#endif
}
