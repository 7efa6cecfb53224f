/* Fuzzing a compiler and shrinking what it gets wrong, as `tileproof fuzz` and `tileproof reduce`
 * do. In tileproof::harness. docs/fuzzing.md is the guide. Both work in forked processes, so no
 * other thread should be inside tileproof or Z3 meanwhile. */
#ifndef TILEPROOF_FUZZ_H
#define TILEPROOF_FUZZ_H

#include <tileproof/job.h>

TP_BEGIN_DECLS

/* Start from TP_FUZZ_REQUEST_INIT. Later releases add fields at the end only. */
typedef struct tp_fuzz_request {
  size_t size;                 /* sizeof(tp_fuzz_request) */
  const char *const *compiler; /* The program and its arguments, ending in NULL. */
  const char *folder;          /* The campaign's, which is resumed if it exists. */
  double seconds;              /* It stops after so long, */
  uint64_t count;              /* or after so many functions. */
  double compile_seconds;      /* A compiler that takes longer hangs. */
  uint64_t jobs;               /* Batches at a time; 0 for one per processor. */
  uint64_t flags;              /* TP_FUZZ_* */
  const char *shard;           /* "I/N", or NULL. */
} tp_fuzz_request;

/* Give each function a transform schedule. */
#define TP_FUZZ_SCHEDULES ((uint64_t)1)
/* Also verify the functions that the compiler leaves unchanged. */
#define TP_FUZZ_VERIFY_ALL ((uint64_t)2)
/* Save the pairs with no proof, or a slow one. */
#define TP_FUZZ_KEEP_UNPROVED ((uint64_t)4)
/* Other functions than chains of ops on tensors; at most one of these, and then no schedules.
 * Loop nests on memrefs in the affine dialect; the same in scf; tensors that are updated in place.
 */
#define TP_FUZZ_AFFINE ((uint64_t)8)
#define TP_FUZZ_MEMREFS ((uint64_t)16)
#define TP_FUZZ_IN_PLACE ((uint64_t)32)

#define TP_FUZZ_REQUEST_INIT                                                                       \
  { sizeof(tp_fuzz_request), NULL, "findings", 60.0, UINT64_MAX, 10.0, 1, 0, NULL }

/* The limits on verifying one function, where the job's options give none. */
#define TP_FUZZ_TIMEOUT_SECONDS 1
#define TP_REDUCE_TIMEOUT_SECONDS 2

/* Gives one result for each finding that this call saves. The status is TP_REFUTED if the folder
 * holds a miscompile for this compiler. A campaign that is cancelled once it has begun does not
 * fail: it ends early, with the results so far. */
TP_API TP_MUST_USE tp_status tp_fuzz(tp_context *ctx, const tp_fuzz_request *request,
                                     const tp_job_options *options, tp_results **out_results);

/* Start from TP_REDUCE_REQUEST_INIT. Later releases add fields at the end only. */
typedef struct tp_reduce_request {
  size_t size;                 /* sizeof(tp_reduce_request) */
  const char *path;            /* Of a file, or of a finding's folder. */
  const char *const *compiler; /* The program and its arguments, ending in NULL. */
  double seconds;              /* It settles for the smallest case by then. */
  double compile_seconds;
  uint64_t flags; /* TP_REDUCE_* */
  /* Each of the rest may be NULL. */
  const char *schedule; /* The path of a transform schedule to apply, and to shrink too. */
  const char *folder;   /* New or empty. It always holds the smallest case so far. */
} tp_reduce_request;

/* Also shrink a case that is only tested, unsupported or undecided. */
#define TP_REDUCE_UNPROVED ((uint64_t)1)

#define TP_REDUCE_REQUEST_INIT                                                                     \
  { sizeof(tp_reduce_request), NULL, NULL, 600.0, 10.0, 0, NULL, NULL }

/* Gives one result, whose `text` is the smallest program, after comments on how it fails. Fails
 * with TP_INVALID_INPUT if the compiler does nothing wrong. */
TP_API TP_MUST_USE tp_status tp_reduce_case(tp_context *ctx, const tp_reduce_request *request,
                                            const tp_job_options *options,
                                            tp_results **out_results);

TP_END_DECLS

#endif
