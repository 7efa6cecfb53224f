/* A gate's results for people and for CI services. */
#ifndef TP_HARNESS_GATE_REPORT_H
#define TP_HARNESS_GATE_REPORT_H

#include "verify/job.h"

/* What one result adds to the job's status. */
tp_verdict tp_gate_status(const tp_job *job, const json_t *result);

/* Its strings are in the arena or in `result`. */
tp_result tp_gate_result(tp_arena *arena, const tp_job *job, const json_t *result);

/* A test case fails exactly if it makes the job fail. One that passes with no proof and no trials
 * is skipped. */
void tp_gate_write_junit(const tp_job *job, const char *path, const json_t *results);

#endif
