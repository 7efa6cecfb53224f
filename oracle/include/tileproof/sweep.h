/* The kernel oracle: give it a contract and a callback, and get a verdict with no tolerance.
 * docs/testing-kernels.md is the guide. */
#ifndef TILEPROOF_SWEEP_H
#define TILEPROOF_SWEEP_H

#include <tileproof/context.h>
#include <tileproof/contract.h>

TP_BEGIN_DECLS

/* A finding that is known, by the `key` and `replay` of its tp_kernel_fault. */
typedef struct tp_waiver {
  const char *key, *replay;
} tp_waiver;

/* Start from TP_SWEEP_OPTIONS_INIT. Later releases add fields at the end only. */
typedef struct tp_sweep_options {
  size_t size; /* sizeof(tp_sweep_options) */
  uint64_t seed;
  /* From above 0 to 1, the whole sweep. Less samples that share of each stage and scales the
   * largest cases down, for emulators and sanitizers. */
  double effort;
  /* After the sweep, random cases of growing size run until this much time has passed in all. */
  double seconds;
  const char *replay; /* Runs only the case with this replay line. */
  uint64_t flags;     /* TP_SWEEP_* */
  /* With TP_SWEEP_ISOLATE, a call that takes this long has hung. Large cases get longer. */
  double hang_seconds;
  /* If set, runs before the first call in each process that calls the kernel, with the kernel's
   * `user`. It returns NULL, or a message with which the sweep fails as TP_INVALID_INPUT. */
  const char *(*prepare)(void *user);
  /* If set, receives each case's replay line just before the kernel runs it. */
  void (*on_case)(const char *replay, void *user);

  /* The sweep ends at this many distinct findings that are not waived. 0 means 8. */
  size_t max_findings;
  const tp_waiver *waivers;
  size_t waiver_count;
  /* If set, is called in the caller's process as the sweep gets on, with `progress_user`. */
  void (*on_progress)(uint64_t done, uint64_t total, void *user);
  void *progress_user;
} tp_sweep_options;

/* Calls the kernel in a forked child, so that a crash or a hang is a finding. Without it, a kernel
 * that touches a guard page takes the caller down. A thread pool that was started before the
 * sweep, such as OpenMP's, does not survive the fork. */
#define TP_SWEEP_ISOLATE ((uint64_t)1)

#define TP_SWEEP_OPTIONS_INIT                                                                      \
  { sizeof(tp_sweep_options), 1, 1.0, 0.0, NULL, 0, 5.0, NULL, NULL, 0, NULL, 0, NULL, NULL }

typedef enum tp_finding {
  TP_FINDING_NONE = 0, /* The kernel passed. */
  TP_FINDING_WRONG_VALUE = 1,
  TP_FINDING_STRAY_WRITE = 2, /* Around the output, or between its rows. */
  TP_FINDING_INPUT_CHANGED = 3,
  TP_FINDING_NOT_REPEATABLE = 4,
  TP_FINDING_CALLER_STATE = 5, /* A callee-saved register or the floating-point mode changed. */
  TP_FINDING_ERROR_STATUS = 6,
  TP_FINDING_CRASH = 7,
  TP_FINDING_HANG = 8,
} tp_finding;

typedef struct tp_sweep_report tp_sweep_report;

/* Calls `kernel` on every case of the sweep that the contract allows, and shrinks and
 * diagnoses each distinct failure. NULL `options` means the defaults. A faulty kernel is no failure
 * of this function: see tp_sweep_finding(). Fails with TP_INVALID_INPUT (a contract that makes no
 * sense, a bad replay line, or no case ran), TP_NO_MEMORY, TP_CANCELLED or TP_IO_ERROR (no child).
 * Operands are mapped with mmap(), between guard pages, not taken from the context's allocator. */
TP_API TP_MUST_USE tp_status tp_sweep(tp_context *ctx, const tp_contract *contract,
                                      tp_kernel_callback kernel, void *user,
                                      const tp_sweep_options *options,
                                      tp_sweep_report **out_report);
TP_API void tp_sweep_report_destroy(tp_sweep_report *report);

/* tp_sweep() for an assertion. True if the kernel passed. `out_text` receives the report, or why
 * there is none, cut to `capacity` bytes. */
TP_API TP_MUST_USE bool tp_sweep_passes(const tp_contract *contract, tp_kernel_callback kernel,
                                        void *user, const tp_sweep_options *options, char *out_text,
                                        size_t capacity);

/* Strings below live as long as the report. */

/* The first finding that is not waived. */
TP_API tp_finding tp_sweep_finding(const tp_sweep_report *report);
/* "none", "wrong-value", "stray-write" and so on; NULL if `finding` is not valid. */
TP_API const char *tp_finding_name(tp_finding finding);
/* The whole report for a person, ending in a newline. */
TP_API const char *tp_sweep_text(const tp_sweep_report *report);
/* The contract in one line. */
TP_API const char *tp_sweep_contract(const tp_sweep_report *report);
/* Cases that the kernel ran, and output elements compared in them. */
TP_API uint64_t tp_sweep_case_count(const tp_sweep_report *report);
TP_API uint64_t tp_sweep_element_count(const tp_sweep_report *report);
/* Cases that the kernel declined, for whose huge strides there was no address space, or that would
 * have crashed or hung as many before them. */
TP_API uint64_t tp_sweep_skipped_count(const tp_sweep_report *report);
/* A stage's name, and how many of its cases ran. NULL past the end. */
TP_API const char *tp_sweep_stage(const tp_sweep_report *report, size_t position,
                                  uint64_t *out_case_count);

/* These are "" if the kernel passed. They describe the shrunk case of tp_sweep_finding(). */

TP_API const char *tp_sweep_evidence(const tp_sweep_report *report); /* What was seen. */
TP_API const char *tp_sweep_cause(const tp_sweep_report *report);    /* The likely reason. */
TP_API const char *tp_sweep_case(const tp_sweep_report *report);     /* Sizes and strides. */
TP_API const char *tp_sweep_map(const tp_sweep_report *report);      /* The wrong outputs. */
TP_API const char *tp_sweep_replay(const tp_sweep_report *report);

/* One way in which the kernel fails. Later releases add fields at the end only. */
typedef struct tp_kernel_fault {
  tp_finding finding;
  const char *evidence, *cause, *description, *map, *replay;
  const char *key;     /* What the failure is, whatever case showed it. */
  uint64_t case_count; /* The failing cases that were put down to it. */
  bool is_waived;
  bool is_variant;      /* It is probably an earlier fault again, at other sizes or options. */
  const char *found_as; /* The replay line before shrinking; NULL where that changed nothing. */
} tp_kernel_fault;

/* In the order found. NULL past the end. */
TP_API const tp_kernel_fault *tp_sweep_fault(const tp_sweep_report *report, size_t position);

TP_END_DECLS

#endif
