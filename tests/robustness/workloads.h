/* Short programs that together call every public function that can fail. */
#ifndef TP_TESTS_ROBUSTNESS_WORKLOADS_H
#define TP_TESTS_ROBUSTNESS_WORKLOADS_H

#include <stdint.h>
#include <tileproof/context.h>

/* Holds a workload's objects, so that it may return at any failure. */
typedef struct session session;

typedef struct workload {
  const char *name;
  tp_status (*body)(session *s, const char *argument);
  const char *argument;
} workload;

enum { WORKLOAD_COUNT = 16 };
extern const workload workloads[WORKLOAD_COUNT];

/* Runs up to the first failure, and destroys all that was made. The digest covers the answers. */
tp_status run_workload(tp_context *ctx, const workload *which, uint64_t *out_digest);

#endif
