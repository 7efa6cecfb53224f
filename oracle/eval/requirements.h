/* Whether a function has undefined behaviour on the evaluator's inputs. */
#ifndef TP_EVAL_REQUIREMENTS_H
#define TP_EVAL_REQUIREMENTS_H

#include "eval/evaluator.h"

typedef enum tp_definedness {
  TP_DEFINED,
  TP_VIOLATED,
  TP_MAYBE_DEFINED, /* The steps ran out, or rounding decides a condition. */
} tp_definedness;

/* On TP_VIOLATED, the variables of the requirement's scope stay bound to the point at fault. */
tp_definedness tp_check_requirement(tp_evaluator *evaluator, const tp_requirement *requirement);

/* Checks all requirements in order, and gives the first that is violated. */
tp_definedness tp_check_requirements(tp_evaluator *evaluator, const tp_function *function,
                                     const tp_requirement **out_violated);

/* Checks the one point to which the variables of the requirement's scope are bound. */
bool tp_is_violated_here(tp_evaluator *evaluator, const tp_requirement *requirement);

/* The message of a requirement that was just found violated. */
const char *tp_describe_violation(tp_evaluator *evaluator, const tp_requirement *requirement);

#endif
