/* Judging another program's outputs, and making inputs for it. docs/checking-outputs.md is the
 * guide. Large contractions run in the tuned kernels, on OpenMP's threads. */
#ifndef TILEPROOF_CHECK_H
#define TILEPROOF_CHECK_H

#include <tileproof/array.h>
#include <tileproof/module.h>
#include <tileproof/verdict.h>

TP_BEGIN_DECLS

/* Names for the three verdicts that a check can give. */
typedef enum tp_check_verdict {
  TP_CHECK_PASSED = TP_PROVED,
  TP_CHECK_FAILED = TP_REFUTED,      /* No order of summation gives these outputs. */
  TP_CHECK_INCONCLUSIVE = TP_TESTED, /* Less accurate than it should be, or no telling. */
} tp_check_verdict;

/* What was found in one result. Later releases add fields at the end only. */
typedef struct tp_result_check {
  tp_check_verdict verdict;
  const char *summary; /* One line. */
  const char *details; /* Indented lines about wrong elements, or "". */
  uint64_t element_count;
  uint64_t wrong_count;
  uint64_t exact_count;     /* Elements that have only one right value. */
  uint64_t wide_count;      /* Elements for which 0 would pass too. */
  uint64_t unbounded_count; /* Elements that may overflow, or that rounding decides. */
  uint64_t undefined_count; /* Elements that the function leaves undefined. */
  /* The first wrong element, which the scalar evaluator has confirmed; NULL if there is none. */
  const int64_t *first_wrong;
  double worst_share; /* The largest share of its allowance that a right element's error takes. */
  /* Elements that some implementation might give, but that real ones get much closer to. */
  uint64_t inaccurate_count;
  double worst_error; /* The largest finite one. */
  double worst_ulps;  /* Of the element that takes the largest share of its allowance. */
  /* A tp_check_verdict for each element, in row-major order: failed if it is wrong, and
   * inconclusive if it is inaccurate. NULL if no element is either. */
  const uint8_t *element_verdicts;
} tp_result_check;

typedef struct tp_check_report tp_check_report;

/* Compares `actuals`, one for each result, with the true results of `func` on `inputs`. An element
 * passes within a few times what real implementations lose on these inputs, and fails beyond what
 * any could. A wrong shape is a failure. Fails with TP_INVALID_INPUT (arrays that
 * do not fit the signature, undefined behaviour on these inputs, or nothing to compare) or
 * TP_UNSUPPORTED. */
TP_API TP_MUST_USE tp_status tp_check(tp_context *ctx, const tp_func *func,
                                      const tp_array *const *inputs, size_t input_count,
                                      const tp_array *const *actuals, size_t actual_count,
                                      tp_check_report **out_report);
TP_API void tp_check_report_destroy(tp_check_report *report);

TP_API tp_check_verdict tp_check_report_verdict(const tp_check_report *report);
/* Owned by the report. NULL past the end. */
TP_API const tp_result_check *tp_check_report_result(const tp_check_report *report,
                                                     size_t position);

/* Inputs for a function, and the results expected. */
typedef struct tp_example tp_example;

/* Looks for inputs on which the results are the same in every order of summation, and otherwise
 * settles for small fractions. `dynamic_sizes` gives the `?` sizes of the arguments in order; those
 * that it lacks, or that are TP_DYNAMIC, are chosen. Fails with TP_INVALID_INPUT if no sizes or
 * inputs are found on which the function is defined, or TP_UNSUPPORTED. */
TP_API TP_MUST_USE tp_status tp_example_create(tp_context *ctx, const tp_func *func, uint64_t seed,
                                               const int64_t *dynamic_sizes, size_t size_count,
                                               tp_example **out_example);
TP_API void tp_example_destroy(tp_example *example);

/* Further data, which shows what the first cannot: operands that are rounded to a narrower type.
 * Owned by the first example, and NULL after the last. */
TP_API const tp_example *tp_example_next(const tp_example *example);
/* "" for the first, and otherwise a name fit for a folder, such as "mantissa0". */
TP_API const char *tp_example_name(const tp_example *example);

/* Whether each defined element has one right value. If not, judge outputs with tp_check(). */
TP_API bool tp_example_is_exact(const tp_example *example);
/* These are owned by the example, and NULL past the end. */
TP_API const tp_array *tp_example_input(const tp_example *example, size_t position);
TP_API const tp_array *tp_example_result(const tp_example *example, size_t position);
/* How far each element may be from tp_example_result(), as f64; infinite where any value will do.
 * NULL if that is 0 throughout, and for a function too deep to have bounds. */
TP_API const tp_array *tp_example_bound(const tp_example *example, size_t position);

TP_END_DECLS

#endif
