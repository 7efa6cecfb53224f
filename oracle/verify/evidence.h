/* The files that a comparison leaves: counterexamples, and obligations for another solver. */
#ifndef TP_VERIFY_EVIDENCE_H
#define TP_VERIFY_EVIDENCE_H

#include "verify/job.h"

#include <tileproof/compare.h>

typedef struct tp_evidence {
  tp_job *job;
  tp_compare_request request;
  size_t saved_count, obligation_count;
  int error;              /* Of the obligation that could not be written, or 0. */
  char failed_path[4096]; /* Its path. */
} tp_evidence;

/* Reads the caller's request, and makes the job save its obligations if that asks for them. */
void tp_evidence_open(tp_evidence *evidence, tp_job *job, const tp_compare_request *request);
/* Raises TP_IO_ERROR if an obligation could not be written. */
void tp_evidence_check(const tp_evidence *evidence);

/* Saves the counterexample of a function, whose entry in the JSON report is `entry`. Returns what
 * it wrote as counterexample.json, with the "folder" added. The job holds it. */
json_t *tp_save_counterexample(tp_evidence *evidence, const tp_report *report, json_t *entry);

#endif
