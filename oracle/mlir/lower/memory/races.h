/* A parallel loop is lowered as if it ran in order. That is its meaning unless iterations race. */
#ifndef TP_MLIR_LOWER_MEMORY_RACES_H
#define TP_MLIR_LOWER_MEMORY_RACES_H

#include "mlir/lower/memory/memory.h"

typedef struct tp_parallel_loop {
  const tp_scope *outer;
  size_t rank;
  const tp_expr *const *counters;
  const tp_expr *const *values;          /* The induction variables, for messages. */
  size_t first_access, first_allocation; /* Those that the loop itself makes. */
  bool has_own_stacks;  /* Each has its own copy of the stack and of workgroup memory. */
  bool is_over_threads; /* Each will have its own stack once it is distributed. */
  const char *noun;     /* For an iteration, in messages. NULL for that word. */
} tp_parallel_loop;

/* Requires that no iteration writes an element that another one reads or writes. */
void tp_require_no_race(tp_lowering *l, const tp_parallel_loop *loop);

/* Whether `a` is no read, and their order matters where they meet. Both are of one list, and a pair
 * that holds in both orders is given in one. */
bool tp_may_conflict(const tp_access *a, const tp_access *b);

/* Two accesses, each at a point of its own scope. */
typedef struct tp_meeting {
  const tp_access *first, *second;
  const tp_expr *happens;     /* They touch one element, and the loop's counters, if any, differ. */
  tp_exprs variables, values; /* The second has `values` for these of its variables. */
} tp_meeting;

/* Leaves the function in the scope of both. They agree in the variables that are `shared`. */
tp_meeting tp_enter_meeting(tp_lowering *l, const tp_parallel_loop *loop, const tp_access *first,
                            const tp_access *second, tp_exprs shared);
const tp_expr *tp_at_second(tp_core *core, const tp_meeting *meeting, const tp_expr *expr);
/* Requires that `races`, which implies that they meet, is false. */
void tp_forbid_meeting(tp_lowering *l, const tp_parallel_loop *loop, const tp_meeting *meeting,
                       const tp_expr *races);

#endif
