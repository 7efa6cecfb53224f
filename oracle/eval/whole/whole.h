/* Evaluating a function whole: each tensor once, into a plain array that is freed after its last
 * use, with sums of products in the tuned kernels. Use it under tp_protect_deep(). */
#ifndef TP_EVAL_WHOLE_WHOLE_H
#define TP_EVAL_WHOLE_WHOLE_H

#include "eval/evaluator.h"

struct tp_register;

/* How sums of floats are taken. A reduction's initial value is always combined last. */
typedef enum tp_summation {
  TP_SUM_PRECISELY, /* In index order, but sums of products in f32 or f64 in f64, rounded once. */
  TP_SUM_IN_BLOCKS, /* In index order, but sums of products in f32 or f64 as the kernels do. */
  TP_SUM_FORWARDS,  /* One term at a time. */
  TP_SUM_BACKWARDS,
} tp_summation;

/* One way to execute a function. {0} is that of `run`. */
typedef struct tp_whole_style {
  tp_summation summation;
  tp_dtype least_format;     /* If set, floats narrower than this are computed in it. */
  tp_dtype least_sum_format; /* The same for the totals of reductions, which are rounded last. */
} tp_whole_style;

typedef enum tp_whole_outcome {
  TP_WHOLE_DONE,
  TP_WHOLE_VIOLATED, /* The function has undefined behaviour on these inputs. */
  TP_WHOLE_TOO_LARGE /* A tensor is too large, its shape is undefined, or the steps ran out. */
} tp_whole_outcome;

/* Set the first fields, call tp_evaluate_whole() once, and end with tp_whole_release(), even after
 * a failure is raised. */
typedef struct tp_whole {
  const tp_function *function;
  const tp_input *inputs;
  tp_whole_style style;
  int64_t steps; /* The budget, in those of the scalar evaluator; afterwards, what is left. */
  /* May be NULL. Sees each tensor after those that it reads, with how many are done and in all. */
  void (*on_tensor)(void *user, const tp_tensor *tensor, const tp_stored *stored, size_t done,
                    size_t total);
  /* May be NULL. May change what an op gives in `count` lanes, or a step of a reduction, whose
   * operands are the new total and the term. It sees no loop and no product of matrices. */
  void (*on_op)(void *user, const tp_expr *op, const struct tp_register *const *operands,
                size_t count, struct tp_register *result);
  void *user;

  const tp_stored **results;      /* On TP_WHOLE_DONE. */
  const tp_requirement *violated; /* On TP_WHOLE_VIOLATED; `evaluator` is bound to the point. */
  tp_evaluator evaluator;

  tp_arena lasting, scratch; /* For the whole function, and for one tensor. */
  struct tp_whole_slot *slots;
  size_t slot_count;
} tp_whole;

tp_whole_outcome tp_evaluate_whole(tp_whole *whole);
void tp_whole_release(tp_whole *whole);

#endif
