/* Running recipes on the kernel, in this process or in a child. */
#ifndef TP_SWEEP_RUNNER_H
#define TP_SWEEP_RUNNER_H

#include "sweep/observe.h"
#include "sweep/stages.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct tp_case_tally {
  uint64_t cases[TP_MAX_STAGES];
  uint64_t elements, declined, unmapped, avoided;
} tp_case_tally;

/* A shrunk failing case, which stands for every case that has all that it needs. */
typedef struct tp_form {
  tp_sweep_recipe recipe;
  unsigned tails; /* A bit for each size that must not be whole tiles. */
} tp_form;

enum { TP_WHOLE_TILES = 64, TP_MAX_AVOIDED = 8 };

bool tp_form_covers(const tp_terms *terms, const tp_form *form, const tp_sweep_recipe *recipe);

typedef struct tp_request {
  /* The schedule's cases from `first` up to `end`, until one fails. Otherwise only `recipe` runs.
   */
  bool runs_schedule;
  uint64_t first, end;
  bool is_counted;
  bool washes; /* Unless the recipe is dirty, a call on zeros first undoes what others left. */
  bool explains;
  double hang_seconds;
  tp_sweep_recipe recipe;
} tp_request;

/* What a request has come to. With a child, this lies in shared memory. */
typedef struct tp_progress {
  tp_request request;
  tp_form avoided[TP_MAX_AVOIDED]; /* The schedule's cases that these cover do not run. */
  size_t avoided_count;

  tp_sweep_recipe recipe;      /* The latest to start, */
  atomic_uint_fast64_t number; /* and its place in the schedule. */
  size_t stage;
  atomic_ulong steps; /* Grows whenever the runner gets on. */
  atomic_bool is_prepared, is_in_kernel;
  bool is_in_prelude; /* In a call that comes before the recipe's own. */
  double cost;        /* Of the call that is being made. */
  tp_case_tally tally;
  tp_observation seen;
  tp_status status;
  char message[1024];
} tp_progress;

typedef struct tp_runner {
  tp_rig rig;
  tp_kernel_callback kernel;
  void *user;
  tp_sweep_options options;
  tp_case_list schedule;
  double deadline; /* For the cases after the sweep proper. */
  tp_progress *progress;
  pid_t child;
  int channel;
  bool is_child;
} tp_runner;

/* Carries out progress->request in this process. */
void tp_serve(tp_runner *runner);
/* The recipe whose sizes the call on NaNs before a dirty one has. */
tp_sweep_recipe tp_recipe_of_prelude(const tp_terms *terms, const tp_sweep_recipe *recipe);
/* Tells the caller how far the sweep is, and raises if it has been cancelled. */
void tp_runner_tick(const tp_runner *runner);

/* These start a child when one is needed. A crash or a hang becomes progress->seen. */
void tp_runner_open(tp_runner *runner);
const tp_progress *tp_runner_ask(tp_runner *runner, const tp_request *request);
/* The next request gets a new child. */
void tp_runner_stop_child(tp_runner *runner);
void tp_runner_close(tp_runner *runner);

#endif
