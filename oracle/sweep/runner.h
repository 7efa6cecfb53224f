/* Running recipes on the kernel, in this process or in a child. */
#ifndef TP_SWEEP_RUNNER_H
#define TP_SWEEP_RUNNER_H

#include "sweep/observe.h"
#include "sweep/stages.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct tp_tally {
  uint64_t cases[TP_STAGE_COUNT];
  uint64_t elements, declined, unmapped;
} tp_tally;

typedef struct tp_request {
  bool runs_stages; /* Until a case fails. Otherwise only `recipe` runs. */
  bool is_counted;
  bool washes; /* Unless the recipe is dirty, a call on zeros first undoes what others left. */
  bool explains;
  double hang_seconds;
  tp_recipe recipe;
} tp_request;

/* What a request has come to. With a child, this lies in shared memory. */
typedef struct tp_progress {
  tp_request request;
  tp_recipe recipe; /* The latest to start. */
  size_t stage;
  atomic_ulong steps; /* Grows whenever the runner gets on. */
  atomic_bool is_prepared, is_in_kernel;
  tp_tally tally;
  tp_observation seen;
  tp_status status;
  char message[1024];
} tp_progress;

typedef struct tp_runner {
  tp_rig rig;
  tp_kernel_callback kernel;
  void *user;
  tp_sweep_options options;
  tp_progress *progress;
  pid_t child;
  int channel;
  bool is_child;
} tp_runner;

/* Carries out progress->request in this process. */
void tp_serve(tp_runner *runner);

/* These start a child when one is needed. A crash or a hang becomes progress->seen. */
void tp_runner_open(tp_runner *runner);
const tp_progress *tp_runner_ask(tp_runner *runner, const tp_request *request);
/* The next request gets a new child. */
void tp_runner_stop_child(tp_runner *runner);
void tp_runner_close(tp_runner *runner);

#endif
