/* The cases of the sweep, in a row. Each depends only on the contract, the seed, the effort and its
 * own number. */
#ifndef TP_SWEEP_STAGES_H
#define TP_SWEEP_STAGES_H

#include "sweep/family.h"

enum { TP_MAX_STAGES = 20 };

/* The last stage has no end. It runs only when the caller asks for more time. */
typedef struct tp_case_list {
  const tp_terms *terms;
  uint64_t seed;
  double effort;
  size_t stage_count;
  const tp_stage *stages[TP_MAX_STAGES];
  uint64_t starts[TP_MAX_STAGES]; /* The number of each stage's first case. */
} tp_case_list;

tp_case_list tp_case_list_of(const tp_terms *terms, uint64_t seed, double effort);
/* Of the sweep proper. */
static inline uint64_t tp_case_list_length(const tp_case_list *schedule) {
  return schedule->starts[schedule->stage_count - 1];
}
size_t tp_case_list_stage(const tp_case_list *schedule, uint64_t number);
tp_sweep_recipe tp_case_list_recipe(const tp_case_list *schedule, uint64_t number);

#endif
