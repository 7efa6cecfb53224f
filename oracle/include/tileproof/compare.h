/* Verifying whole files, as `tileproof verify` does. In tileproof::harness. */
#ifndef TILEPROOF_COMPARE_H
#define TILEPROOF_COMPARE_H

#include <tileproof/job.h>

TP_BEGIN_DECLS

/* Start from TP_COMPARE_REQUEST_INIT. Later releases add fields at the end only. */
typedef struct tp_compare_request {
  size_t size;                /* sizeof(tp_compare_request) */
  const char *before, *after; /* Paths. One may be "-", for standard input. */
  /* Each of the rest may be NULL. */
  const char *function;    /* The only one to compare. */
  const char *save_folder; /* Receives each counterexample, and the layer at fault. */
  const char *smt_folder;  /* Receives each proved obligation, in place of on_obligation(). */
  const char *html;        /* A path, which receives a page with the graph of each function. */
} tp_compare_request;

#define TP_COMPARE_REQUEST_INIT                                                                    \
  { sizeof(tp_compare_request), NULL, NULL, NULL, NULL, NULL, NULL }

/* Verifies each function of `before` against the one of the same name in `after`. A private
 * function that the file calls is judged through its callers, and one that `after` lacks is passed
 * over. Fails if a file cannot be read or written, or has no function to compare. */
TP_API TP_MUST_USE tp_status tp_compare(tp_context *ctx, const tp_compare_request *request,
                                        const tp_job_options *options, tp_results **out_results);

/* As tp_compare(), for each pass of the --mlir-print-ir-after-all log that `after` names. `before`
 * is the compiler's input, or NULL. `save_folder` receives the pair around each pass at fault. */
TP_API TP_MUST_USE tp_status tp_compare_dump(tp_context *ctx, const tp_compare_request *request,
                                             const tp_job_options *options,
                                             tp_results **out_results);

TP_END_DECLS

#endif
