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
  bool has_own_stacks; /* Each iteration has its own copy of what is on the stack. */
} tp_parallel_loop;

/* Requires that no iteration writes an element that another one reads or writes. */
void tp_require_no_race(tp_lowering *l, const tp_parallel_loop *loop);

#endif
