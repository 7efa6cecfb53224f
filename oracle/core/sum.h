/* Index expressions as linear combinations of atoms. */
#ifndef TP_CORE_SUM_H
#define TP_CORE_SUM_H

#include "core/expr.h"

typedef struct tp_term {
  const tp_expr *atom; /* Neither a constant nor a sum. */
  int64_t coefficient;
} tp_term;

/* Start from {.core = core}. A coefficient that overflows raises TP_UNSUPPORTED. */
typedef struct tp_sum {
  tp_core *core;
  int64_t constant;
  TP_LIST(tp_term) terms; /* By id, none with a zero coefficient. */
} tp_sum;

/* Any index expression, read as a sum without building one. */
static inline size_t tp_term_count(const tp_expr *expr) {
  return expr->kind == TP_EXPR_SUM ? expr->arg_count : !tp_is_constant(expr);
}
static inline tp_term tp_term_at(const tp_expr *expr, size_t position) {
  return expr->kind == TP_EXPR_SUM ? (tp_term){expr->args[position], expr->coefficients[position]}
                                   : (tp_term){expr, 1};
}
static inline int64_t tp_constant_term(const tp_expr *expr) {
  return expr->kind == TP_EXPR_SUM || tp_is_constant(expr) ? expr->number.integer : 0;
}
int64_t tp_coefficient(const tp_expr *expr, const tp_expr *atom);

void tp_sum_add(tp_sum *sum, const tp_expr *expr, int64_t factor);
const tp_expr *tp_sum_finish(tp_sum *sum);

/* a + factor * b */
const tp_expr *tp_add_scaled(tp_core *core, const tp_expr *a, const tp_expr *b, int64_t factor);
const tp_expr *tp_scale(tp_core *core, const tp_expr *expr, int64_t factor);
const tp_expr *tp_offset(tp_core *core, const tp_expr *expr, int64_t amount);
const tp_expr *tp_index_product(tp_core *core, const tp_expr *a, const tp_expr *b);
/* Of two products, the one that times `divisor` is `dividend`, by their factors alone; or NULL. */
const tp_expr *tp_cofactor(tp_core *core, const tp_expr *dividend, const tp_expr *divisor);

int64_t tp_gcd(int64_t a, int64_t b);

#endif
