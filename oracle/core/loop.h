/* The one construct that carries loops: `trip_count` iterations over tensors of fixed shape. */
#ifndef TP_CORE_LOOP_H
#define TP_CORE_LOOP_H

#include "core/function.h"

typedef struct tp_loop {
  const tp_scope *outer;
  const tp_expr *counter;    /* From 0; lowering derives the induction variable from it. */
  const tp_expr *trip_count; /* Never negative. */
  size_t count;
  tp_tensor **carried;
  const tp_tensor *const *initial;
  const tp_tensor **current; /* What the body sees at the start of iteration `counter`. */
  const tp_tensor **results; /* Set by tp_loop_end(); those of an earlier loop that is the same. */
} tp_loop;

/* Enters the loop's scope. A negative `trip_count` means none. */
tp_loop *tp_loop_begin(tp_function *function, const tp_expr *trip_count,
                       const tp_tensor *const *initial, size_t count);

/* The same with a `counter` that was made for this `trip_count`. It must not be in scope, but what
 * the body reads may depend on it. */
tp_loop *tp_loop_begin_with(tp_function *function, const tp_expr *counter,
                            const tp_expr *trip_count, const tp_tensor *const *initial,
                            size_t count);

/* Leaves the scope. Raises TP_UNSUPPORTED if a shape might change between iterations. */
void tp_loop_end(tp_function *function, tp_loop *loop, const tp_tensor *const *yielded);

/* Whether its trip count is a quotient by what is no constant, as with such a step. */
bool tp_is_strided(tp_core *core, const tp_loop *loop);

/* Whether every iteration plainly leaves it as it was. */
bool tp_is_loop_invariant(tp_core *core, const tp_tensor *carried);

/* A condition on the parameters of a carried tensor, without reads of it, that is false only where
 * that iteration leaves that element as it was. */
const tp_expr *tp_loop_may_change(tp_core *core, const tp_tensor *carried);

#endif
