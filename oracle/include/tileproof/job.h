/* What the calls of tileproof::harness share. Each does the whole job of one command: it takes a
 * request, tells an observer of each result as it comes, and gives all of them at the end.
 * In tileproof::harness. */
#ifndef TILEPROOF_JOB_H
#define TILEPROOF_JOB_H

#include <tileproof/verify.h>

TP_BEGIN_DECLS

/* What became of one function, or one finding of a campaign. No string is NULL: one that does not
 * apply is "". Later releases add fields at the end only. */
typedef struct tp_result {
  tp_verdict verdict;
  bool fails;       /* It keeps the job's status from being TP_PROVED. */
  const char *file; /* With `line`, the place that a person should look at. */
  size_t line;
  const char *name;
  const char *message;    /* One line. */
  const char *pass;       /* The first pass at fault. */
  const char *saved;      /* The folder that holds the evidence. */
  const char *text;       /* The lines that the command prints for it. */
  const char *annotation; /* Of a gate's failure, a workflow command for GitHub Actions. */
} tp_result;

/* Start from TP_JOB_OPTIONS_INIT. Later releases add fields at the end only. */
typedef struct tp_job_options {
  size_t size;                     /* sizeof(tp_job_options) */
  const tp_verify_options *verify; /* For each function; NULL for the command's defaults. */
  uint64_t accepted;               /* The TP_VERDICT_BIT() of each verdict that counts as a pass. */
  /* Each may be NULL. They are called while the job's call waits, one at a time. What they receive
   * is valid during the call only. To stop the job, they call tp_context_cancel(). */
  void (*on_result)(void *user, const tp_result *result);
  void (*on_progress)(void *user, double fraction, const char *label);
  void (*on_warning)(void *user, const char *message);
  void *user;
} tp_job_options;

#define TP_JOB_OPTIONS_INIT                                                                        \
  { sizeof(tp_job_options), NULL, 0, NULL, NULL, NULL, NULL }

typedef struct tp_results tp_results;

TP_API void tp_results_destroy(tp_results *results);

/* What the command would exit with: one of the first six verdicts. */
TP_API tp_verdict tp_results_status(const tp_results *results);
/* These live as long as `results`. In the order in which they came; NULL past the end. */
TP_API const tp_result *tp_results_item(const tp_results *results, size_t position);
/* The lines that the command prints after those of the results. */
TP_API const char *tp_results_summary(const tp_results *results);
/* What the command prints with --json. */
TP_API const char *tp_results_json(const tp_results *results);
/* Why the status is a failure that no result explains, as when nothing was compared; or NULL. */
TP_API const char *tp_results_error(const tp_results *results);

TP_END_DECLS

#endif
