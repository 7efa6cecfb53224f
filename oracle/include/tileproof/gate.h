/* Verifying what a compiler makes of a suite of files, as `tileproof gate` does. In
 * tileproof::harness. docs/gating.md is the guide. */
#ifndef TILEPROOF_GATE_H
#define TILEPROOF_GATE_H

#include <tileproof/job.h>

TP_BEGIN_DECLS

/* Start from TP_GATE_REQUEST_INIT. Later releases add fields at the end only. */
typedef struct tp_gate_request {
  size_t size;                 /* sizeof(tp_gate_request) */
  const char *const *paths;    /* Files and folders, ending in NULL. */
  const char *const *compiler; /* The program and its arguments, ending in NULL. */
  const char *findings_folder;
  double compile_seconds; /* A compiler that takes longer hangs. */
  uint64_t jobs;          /* Files at a time; 0 for one per processor. */
  uint64_t flags;         /* TP_GATE_* */
  /* Each of the rest may be NULL. */
  const char *shard;    /* "I/N" */
  const char *baseline; /* A path. */
  const char *junit;    /* A path, which receives the results as JUnit XML. */
  /* What a test runner gave the compiler, ending in NULL, to be taken for the files' one RUN line.
   * It is then no error if there is nothing to compare. */
  const char *const *run_arguments;
} tp_gate_request;

/* Add the options of each file's RUN lines to the compiler's. */
#define TP_GATE_LIT ((uint64_t)1)
/* Record these outcomes in the baseline. */
#define TP_GATE_UPDATE_BASELINE ((uint64_t)2)
/* As if every file held the comment `tileproof-file: zero-empty`. */
#define TP_GATE_ZERO_EMPTY ((uint64_t)4)

#define TP_GATE_REQUEST_INIT                                                                       \
  { sizeof(tp_gate_request), NULL, NULL, "findings", 60.0, 0, 0, NULL, NULL, NULL, NULL }

/* Gives one result for each function and RUN line. Each file is checked in a forked process, so no
 * other thread should be inside tileproof or Z3 meanwhile. A compiler that goes wrong is no
 * failure of this call. It fails with TP_INVALID_INPUT, TP_IO_ERROR (as when the compiler cannot
 * be started) or TP_CANCELLED, and then leaves the baseline as it was. */
TP_API TP_MUST_USE tp_status tp_gate(tp_context *ctx, const tp_gate_request *request,
                                     const tp_job_options *options, tp_results **out_results);

TP_END_DECLS

#endif
