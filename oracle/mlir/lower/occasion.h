/* One run of an op that sits in loops or branches.
 *
 * The number of an iteration of each loop nest around it is one more input of both functions, so
 * what is proved of that run is proved of every run. */
#ifndef TP_MLIR_LOWER_OCCASION_H
#define TP_MLIR_LOWER_OCCASION_H

#include "mlir/lower/lowering.h"

typedef struct tp_occasion {
  /* Names the nests. Ops of two functions that agree in this, one by one, and that run on the same
   * occasions, run in the same order. */
  const char *nests;
  uint64_t parallel_nests, workgroup_nests; /* As bits, the outermost lowest. */
  const tp_scope *scopes[TP_MAX_RANK];      /* Of the body of each nest. */
  tp_exprs iterations;                      /* For each nest the current one, in its counters. */
  tp_exprs counters, chosen;
  tp_exprs conditions; /* That the op runs in the chosen iterations. Each guards the later ones. */
} tp_occasion;

/* Of the op being lowered. `numbers` is one function's own, and numbers its nests as they come up.
 * False within an op that repeats its region in no stated order. */
TP_MUST_USE bool tp_find_occasion(tp_lowering *l, tp_table *numbers, tp_occasion *out);
/* Whether a loop that is within `home` and around the current op is in `numbers`. */
bool tp_is_in_numbered_loop(const tp_lowering *l, const tp_table *numbers, const tp_scope *home);

const tp_tensor *tp_occurs(tp_core *core, const tp_occasion *occasion);
/* What `value` is then. It is undefined if the op does not run. */
const tp_tensor *tp_value_on(tp_core *core, const tp_occasion *occasion, const tp_tensor *value);
/* An input that may be another in each iteration. It is the same wherever `key` is. */
const tp_tensor *tp_input_on(tp_lowering *l, const tp_occasion *occasion, const char *key,
                             tp_dtype type, size_t rank, const tp_expr *const *shape);

#endif
