/* Quick bounds for the ops that softmax applies to every score, on finite values that already have
 * a radius. tp_value_apply() finds the same, less a rounding or two, by trying each corner. */
#ifndef TP_EVAL_BULK_SOFTMAX_H
#define TP_EVAL_BULK_SOFTMAX_H

#include "eval/value.h"

#include <math.h>

typedef struct tp_quick_rule {
  tp_op op; /* TP_OP_COUNT if there is no quick rule. */
  double unit, tiny, largest;
} tp_quick_rule;

static inline tp_quick_rule tp_quick_rule_for(const tp_arithmetic *arithmetic, tp_op op,
                                              tp_dtype to, tp_dtype from) {
  const tp_float_format *format = tp_float_format_of(to);
  if (arithmetic->executes || !format || !tp_is_float(from))
    return (tp_quick_rule){.op = TP_OP_COUNT};
  const bool is_exact = op == TP_OP_CAST && tp_float_holds(to, from);
  if (op == TP_OP_CAST && !is_exact && !arithmetic->moves_narrowing) op = TP_OP_COUNT;
  return (tp_quick_rule){op, (is_exact ? 0 : ldexp(1, -format->precision)) + 0x1p-51,
                         is_exact ? 0 : ldexp(1, format->min_exponent - format->precision + 1),
                         format->largest};
}

/* False if the rule does not apply. `b` is read by binary ops only. */
static inline bool tp_apply_quickly(const tp_quick_rule *rule, const tp_value *a, const tp_value *b,
                                    tp_value *out) {
  double centre = a->number.real, radius = a->radius, roundings = 1;
  if (a->state || !(radius > 0)) return false;
  switch (rule->op) {
  case TP_OP_MAX:
  case TP_OP_MAXNUM:
    if (b->state || !(b->number.real + b->radius < centre - 2 * radius)) return false;
    roundings = 0;
    break;
  case TP_OP_EXP:
  case TP_OP_EXP2:
    if (radius > 0.5) return false;
    centre = rule->op == TP_OP_EXP ? exp(centre) : exp2(centre);
    radius *= rule->op == TP_OP_EXP ? 1 : M_LN2;
    radius *= centre * (1 + radius); /* exp(r) - 1 is below r (1 + r). */
    roundings = TP_LIBM_ERROR;
    break;
  case TP_OP_CAST: break;
  default: return false;
  }
  radius =
      (radius + roundings * ((fabs(centre) + radius) * rule->unit + rule->tiny)) * (1 + 0x1p-40);
  if (!(fabs(centre) + radius <= rule->largest)) return false;
  *out = (tp_value){.number.real = centre, .radius = radius};
  return true;
}

#endif
