/* One call of the harness in progress: its options, and the results that it builds. */
#ifndef TP_VERIFY_JOB_H
#define TP_VERIFY_JOB_H

#include "base/text.h"
#include "verify/json.h"

#include <tileproof/job.h>

/* Modules that are destroyed together. Start from {.arena = arena}. */
typedef struct tp_module_set {
  tp_arena *arena;
  TP_LIST(tp_module *) modules;
} tp_module_set;

/* As tp_module_parse(), or without `text` as tp_module_read(). */
TP_MUST_USE tp_status tp_module_set_add(tp_module_set *set, const char *name, const char *text,
                                        const tp_module **out_module);
void tp_module_set_release(tp_module_set *set);

typedef struct tp_job {
  tp_context *ctx;
  tp_arena *arena; /* Released when the job ends, as are `modules` and what it holds. */
  tp_module_set modules;
  tp_job_options options;
  tp_verify_options verify;
  tp_verdict status;
  tp_text summary;
  json_t *report; /* The body adds its fields. */
  const char *error;

  json_t *held;
  tp_results *results;
} tp_job;

typedef struct tp_job_kind {
  const char *command;
  double timeout_seconds; /* For one function, if the caller does not say; 0 for tp_verify()'s. */
  void (*body)(tp_job *job, const void *request);
} tp_job_kind;

TP_MUST_USE tp_status tp_job_run(tp_context *ctx, const tp_job_kind *kind, const void *request,
                                 const tp_job_options *options, tp_results **out_results);

/* Takes over a new reference, and returns it. */
json_t *tp_job_hold(tp_job *job, json_t *value);

/* What `verdict` adds to the job's status. */
tp_verdict tp_job_status_of(const tp_job *job, tp_verdict verdict);
/* Copies a result, whose strings may be NULL, and tells the observer. `status` is what it adds to
 * the job's. */
void tp_job_add(tp_job *job, tp_result result, tp_verdict status);
void tp_job_progress(const tp_job *job, double fraction, const char *label);
void tp_job_warn(const tp_job *job, const char *message);

#endif
