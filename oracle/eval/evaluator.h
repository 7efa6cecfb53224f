/* Evaluating the core IR on demand: one element costs what it depends on, and no tensor is built.
 * Use it under tp_protect_deep(). */
#ifndef TP_EVAL_EVALUATOR_H
#define TP_EVAL_EVALUATOR_H

#include "core/function.h"
#include "eval/input.h"
#include "eval/stored.h"

/* Start from {.core = core}, set the next fields, and call tp_evaluator_restart(). */
typedef struct tp_evaluator {
  tp_core *core;
  tp_arithmetic arithmetic;
  /* If set, values are those of eval/allowance.h, and `arithmetic` must not execute. */
  const struct tp_latitude *latitude;
  bool runs_forwards; /* Loops run as in eval/forward.h, which pays if most elements are wanted. */
  tp_arena *arena;    /* For what it remembers. NULL means the core's. */
  const tp_stored *const *stored; /* By id: tensors that need no evaluation, or NULL. */
  size_t stored_count;
  const tp_input *inputs; /* One for each argument. */
  /* Counts down. Once it is negative, every value is TP_VALUE_UNKNOWN until it is refilled. */
  int64_t steps_left;
  void (*on_input_read)(void *user, size_t argument, int64_t position); /* May be NULL. */
  void *user;

  struct tp_slot *slots; /* By expression id. */
  size_t slot_count;
  uint64_t clock, epoch;
  bool is_index_poison;
  struct tp_memo *memo;
  TP_LIST(int64_t) stack;
} tp_evaluator;

/* Forgets every value. Call it whenever the inputs or the arithmetic change. */
void tp_evaluator_restart(tp_evaluator *evaluator, int64_t steps);

/* Whether it compares or divides indices that may pass 64 bits, which only tp_evaluate() can do. */
bool tp_needs_wide_operands(const tp_expr *expr);
/* Every free variable of `expr` must have been bound since the restart. */
tp_value tp_evaluate(tp_evaluator *evaluator, const tp_expr *expr);
void tp_bind_variable(tp_evaluator *evaluator, const tp_expr *variable, int64_t value);
int64_t tp_bound_value(tp_evaluator *evaluator, const tp_expr *variable);

static inline const tp_stored *tp_stored_tensor(const tp_evaluator *evaluator,
                                                const tp_tensor *tensor) {
  return tensor->id < evaluator->stored_count ? evaluator->stored[tensor->id] : NULL;
}

/* For a tensor without captures, such as a result. False if a size is not a known number that is
 * not negative. */
TP_MUST_USE bool tp_evaluate_shape(tp_evaluator *evaluator, const tp_tensor *tensor,
                                   int64_t *out_shape);
tp_value tp_evaluate_element(tp_evaluator *evaluator, const tp_tensor *tensor,
                             const int64_t *index);

#endif
