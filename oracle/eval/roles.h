/* What a function does with each argument, and inputs like those that it meets in use. */
#ifndef TP_EVAL_ROLES_H
#define TP_EVAL_ROLES_H

#include "core/function.h"
#include "eval/input.h"

typedef struct tp_argument_role {
  double fan_in;        /* For a weight: how many products are summed. Otherwise 0. */
  const tp_expr *table; /* For integers that index a tensor: the size of that dimension. */
  bool is_positive;     /* Its root or logarithm is taken, or it divides. */
  bool is_gain;         /* It scales what earlier layers computed. */
  bool is_bias;         /* It is added to that. */
  bool is_score;        /* It reaches an exponential or a maximum as it is, so it may hold masks. */
} tp_argument_role;

/* One for each argument. Call it under tp_protect_deep(). */
const tp_argument_role *tp_roles_of(const tp_function *function);

/* Keeps an input that indexes a table within it. `inputs` give the sizes. */
void tp_limit_to_table(const tp_argument_role *role, const tp_input *inputs, tp_input *input);

/* Gives `inputs[position]` numbers under which each layer's results stay near 1: weights scaled by
 * their fan-in times `gain`, positive variances, masks of 0 and 1. Its seed and limits stay. */
void tp_make_natural(const tp_argument_role *role, double gain, tp_input *inputs, size_t position);

#endif
