/* The rules that prove a goal about two expanded expressions. Each states itself in its file. */
#ifndef TP_PROVE_RULES_SCALAR_H
#define TP_PROVE_RULES_SCALAR_H

#include "prove/rules/theorem.h"

/* scalar.c */
const tp_theorem *tp_rule_undefined(tp_rules *rules, tp_goal goal);
const tp_theorem *tp_rule_cases(tp_rules *rules, tp_goal goal, const tp_expr *condition);
const tp_theorem *tp_rule_congruence(tp_rules *rules, tp_goal goal, bool is_swapped);
/* Each of `count` parts of `after` is first replaced by the part of `before` proposed for it. */
const tp_theorem *tp_rule_solver(tp_rules *rules, tp_goal goal, const tp_expr *const *old_parts,
                                 const tp_expr *const *new_parts, size_t count);

/* enumerate.c */
const tp_theorem *tp_rule_enumeration(tp_rules *rules, tp_goal goal);
const tp_theorem *tp_rule_exhaustion(tp_rules *rules, tp_goal goal);

/* normal_form.c */
const tp_theorem *tp_rule_normal_form(tp_rules *rules, tp_goal goal);
const tp_theorem *tp_rule_base_e(tp_rules *rules, tp_goal goal);

/* shift.c */
const tp_theorem *tp_rule_shift(tp_rules *rules, tp_goal goal);

/* widening.c */
const tp_theorem *tp_rule_double_rounding(tp_rules *rules, tp_goal goal);
const tp_theorem *tp_rule_wider_sum(tp_rules *rules, tp_goal goal, bool fuses);

#endif
