/* Loop nests. Besides its own values, a nest carries the cells of memory that its op may set. */
#ifndef TP_MLIR_LOWER_NEST_H
#define TP_MLIR_LOWER_NEST_H

#include "core/loop.h"
#include "mlir/lower/memory/effects.h"

/* Fill in the first part, and call tp_begin_nest(). */
typedef struct tp_loop_nest {
  const tp_operation *op;
  size_t rank;
  const tp_expr *const *trip_counts; /* The outermost first. */
  size_t count;
  const tp_binding *initial;
  const bool *is_invariant; /* Of each memref, whether it is yielded as it came. May be NULL. */
  bool is_parallel;

  const tp_expr **counters;
  const tp_expr **shown;     /* How messages name an iteration. The caller may replace these. */
  const tp_binding *current; /* What the body sees. */
  const struct tp_loop_nest *outer;
  struct tp_nest_state *state;
} tp_loop_nest;

void tp_begin_nest(tp_lowering *l, tp_loop_nest *nest);
/* Gives the values after the last iteration. */
const tp_binding *tp_end_nest(tp_lowering *l, tp_loop_nest *nest, const tp_binding *yielded);

/* IREE runs the whole function once for each iteration of such a loop. */
bool tp_runs_on_workgroups(const tp_operation *op);

#endif
