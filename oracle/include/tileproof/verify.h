/* Proving or refuting that one function may replace another. In tileproof::prove.
 * docs/verdicts.md defines "may replace". */
#ifndef TILEPROOF_VERIFY_H
#define TILEPROOF_VERIFY_H

#include <stdbool.h>
#include <tileproof/array.h>
#include <tileproof/module.h>
#include <tileproof/verdict.h>

TP_BEGIN_DECLS

/* How a refuted function goes wrong. */
typedef enum tp_fault {
  TP_FAULT_NONE = 0,
  TP_FAULT_VALUE = 1,               /* An element differs. */
  TP_FAULT_SHAPE = 2,               /* A result's shape differs. */
  TP_FAULT_UNDEFINED_VALUE = 3,     /* An element that `before` defines is undefined. */
  TP_FAULT_UNDEFINED_BEHAVIOUR = 4, /* `after` has it on an input where `before` has none. */
} tp_fault;

typedef enum tp_side { TP_BEFORE = 0, TP_AFTER = 1 } tp_side;

#define TP_DEFAULT_SEED 1

/* What is known about one argument. It steers and confines the trials; a proof is still about all
 * inputs. Leave what does not apply 0. Several hints may name one argument. */
typedef struct tp_input_hint {
  const char *argument;    /* Its name in `before`, such as "%ids", or its position, such as "0". */
  const tp_array *sample;  /* Tried first. It also gives the argument's sizes. */
  const char *sample_file; /* Or a .npy file that holds one. */
  const int64_t *shape;    /* The sizes of every trial; TP_DYNAMIC leaves one open. */
  size_t rank;
  bool has_range; /* Every element of every trial lies from `low` to `high`. */
  double low, high;
} tp_input_hint;

/* Start from TP_VERIFY_OPTIONS_INIT. Later releases add fields at the end only. */
typedef struct tp_verify_options {
  size_t size;   /* sizeof(tp_verify_options) */
  uint64_t seed; /* Of the concrete trials. */
  /* Bounds the whole check of one function. Work is counted in steps, of which this buys a fixed
   * number, so the clock ends a check only on a machine that is very slow or busy. */
  double timeout_seconds;
  /* If set, receives each obligation that Z3 found unsatisfiable, as a whole SMT-LIB script.
   * `purpose` is a short identifier. Both strings are valid during the call only. */
  void (*on_obligation)(void *user, const char *purpose, const char *smtlib);
  void *user;
  uint64_t flags;             /* TP_VERIFY_* */
  const tp_input_hint *hints; /* Borrowed during the call. */
  size_t hint_count;
  /* If set, is told how far a long stage has come, from 0 to 1. It receives `progress_user`. */
  void (*on_progress)(void *user, double fraction, const char *label);
  void *progress_user;
} tp_verify_options;

/* A proof uses no law that fails for a NaN or an infinity. */
#define TP_VERIFY_NON_FINITE ((uint64_t)1)
/* The caller promises that no input is a NaN or an infinity. Not with TP_VERIFY_NON_FINITE. */
#define TP_VERIFY_FINITE ((uint64_t)2)
/* The report also holds an outline of `after`, and the layer at fault as a pair of its own. */
#define TP_VERIFY_OUTLINE ((uint64_t)4)
/* The details of a proof also show its steps, as a tree of rules with their places. */
#define TP_VERIFY_EXPLAIN ((uint64_t)8)

#define TP_VERIFY_OPTIONS_INIT                                                                     \
  { sizeof(tp_verify_options), TP_DEFAULT_SEED, 20.0, NULL, NULL, 0, NULL, 0, NULL, NULL }

typedef struct tp_report tp_report;

/* Decides whether `after` may replace `before`. NULL `options` means the defaults.
 * Fails with TP_INVALID_INPUT (an ill-formed op, or a `before` that is never defined or never
 * defines an element), TP_UNSUPPORTED (an op has no model, or the signatures differ in no known
 * way) or TP_NO_MEMORY. The report does not refer to the functions, which are borrowed. */
TP_API TP_MUST_USE tp_status tp_verify(tp_context *ctx, const tp_func *before, const tp_func *after,
                                       const tp_verify_options *options, tp_report **out_report);
TP_API void tp_report_destroy(tp_report *report);

/* Strings and diagnostics below live as long as the report. */

TP_API tp_verdict tp_report_verdict(const tp_report *report);
/* One line about the verdict (for TP_TESTED and TP_UNDECIDED, why there is no proof), located in
 * `after`. */
TP_API const tp_diagnostic *tp_report_summary(const tp_report *report);
/* Indented lines for a person: the counterexample, or the assumptions. May be "". */
TP_API const char *tp_report_details(const tp_report *report);
/* Concrete trials completed, and result elements compared in them. */
TP_API uint64_t tp_report_trial_count(const tp_report *report);
TP_API uint64_t tp_report_element_count(const tp_report *report);
/* Of the trial that reached furthest: how many result elements it compared closely enough to show
 * a fault, and how many there were. */
TP_API uint64_t tp_report_reached_count(const tp_report *report, uint64_t *out_total);
/* How many of the ops of `after` that make tensors were proved, and how many there are. */
TP_API size_t tp_report_proved_op_count(const tp_report *report, size_t *out_total);
/* Queries that Z3 answered `unsat`. */
TP_API uint64_t tp_report_obligation_count(const tp_report *report);
/* What a proof assumes, one sentence each. NULL past the end. */
TP_API const char *tp_report_assumption(const tp_report *report, size_t position);

/* The counterexample. Unless the verdict is TP_REFUTED, there is no fault and no input. */

TP_API tp_fault tp_report_fault(const tp_report *report);
TP_API size_t tp_report_input_count(const tp_report *report);
/* An argument's name in `before` and its sizes. NULL past the end. */
TP_API const char *tp_report_input_name(const tp_report *report, size_t argument);
TP_API const int64_t *tp_report_input_shape(const tp_report *report, size_t argument,
                                            size_t *out_rank);
/* Builds the whole argument, which the caller destroys. Fails with TP_UNSUPPORTED if it has 2^31
 * elements or more. */
TP_API TP_MUST_USE tp_status tp_report_input(tp_context *ctx, const tp_report *report,
                                             size_t argument, tp_array **out_array);
/* The result at fault, and the element in it; *out_rank is 0 where no one element is at fault. */
TP_API size_t tp_report_result(const tp_report *report);
TP_API const int64_t *tp_report_element(const tp_report *report, size_t *out_rank);
/* What one side gives there: a number, a shape or "undefined"; "" for undefined behaviour. */
TP_API const char *tp_report_value(const tp_report *report, tp_side side);
/* The op of one side at which the two functions first part, or NULL if that is not known. Its
 * message says what the op computes, as far as the other side computes something else. */
TP_API const tp_diagnostic *tp_report_first_difference(const tp_report *report, tp_side side);
/* The place in the user's program that the frontend attached to that op, or "". */
TP_API const char *tp_report_frontend_location(const tp_report *report, tp_side side);

/* With TP_VERIFY_OUTLINE: the ops of one side around that place, as the MLIR text of a function
 * @layer. NULL if they could not be cut out. Verify the two texts to see whether they fail alone.
 */
TP_API const char *tp_report_layer_text(const tp_report *report, tp_side side);

typedef enum tp_tensor_status {
  TP_STATUS_OPEN = 0,
  TP_STATUS_PROVED = 1,  /* Given that the tensors before it are right. */
  TP_STATUS_AGREES = 2,  /* Not proved, but right on the inputs that refute the function. */
  TP_STATUS_DIFFERS = 3, /* The first tensor that is wrong on those. */
} tp_tensor_status;

/* A tensor that `after` computes. Strings that do not apply are "". Later releases add fields at
 * the end only. */
typedef struct tp_outline_entry {
  tp_tensor_status status;
  size_t line; /* 0 if it is not known. */
  const char *name, *op, *type, *frontend_location;
  size_t source_count;
  const size_t *sources; /* The positions of the earlier entries that it reads. */
} tp_outline_entry;

/* With TP_VERIFY_OUTLINE: the entries in an order of execution. NULL past the end. */
TP_API const tp_outline_entry *tp_report_outline(const tp_report *report, size_t position);

TP_END_DECLS

#endif
