/* How far two right executions of a deep function may lie apart.
 *
 * Bounds on the worst case grow with each layer until they allow anything. So the function is
 * executed in its own types in two orders, and in f64, and what those differ by is its noise. A gap
 * of many times the noise is none that changes of order and precision produce. */
#ifndef TP_EVAL_WHOLE_YARDSTICK_H
#define TP_EVAL_WHOLE_YARDSTICK_H

#include "eval/whole/whole.h"

/* A gap of this many times the noise is a fault. */
enum { TP_NOISE_MARGIN = 16 };

typedef enum tp_pass { TP_PASS_OWN, TP_PASS_WIDE, TP_PASS_REORDERED, TP_PASS_COUNT } tp_pass;

/* Start from {.model = ...}, which has the fields that the caller of tp_evaluate_whole() sets, but
 * no style. End with tp_yardstick_release(), even after a failure is raised. */
typedef struct tp_yardstick {
  tp_whole model;
  tp_whole passes[TP_PASS_COUNT];
  tp_whole_outcome outcomes[TP_PASS_COUNT];
  double *noise; /* Of each result: the most over its elements. */
} tp_yardstick;

/* Executes the function in one way, unless that has been done. */
tp_whole_outcome tp_yardstick_pass(tp_yardstick *yardstick, tp_pass pass);
/* Makes every pass. False unless all were done, and gave the same shapes. */
TP_MUST_USE bool tp_measure_noise(tp_yardstick *yardstick);
/* After tp_measure_noise(): the noise at one element of a result. It is infinite where the passes
 * disagree on an integer or on whether a float is finite, and 0 where they agree on a NaN, an
 * infinity or an integer. */
double tp_noise_at(const tp_yardstick *yardstick, size_t result, size_t position);
void tp_yardstick_release(tp_yardstick *yardstick);

static inline tp_value tp_pass_value(const tp_yardstick *yardstick, tp_pass pass, size_t result,
                                     size_t position) {
  return tp_stored_value(yardstick->passes[pass].results[result], position);
}

/* |a - b|; 0 for two NaNs, and infinite for a NaN and a number or for two different integers. */
double tp_gap(tp_dtype type, tp_number a, tp_number b);

#endif
