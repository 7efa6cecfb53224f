/* Making, comparing and evaluating affine expressions. */
#include "maps/affine/algebra.h"

static const tp_affine_expr *node(tp_arena *arena, tp_affine_expr expr) {
  return TP_COPY_ARRAY(arena, tp_affine_expr, &expr, 1);
}

const tp_affine_expr *tp_affine_constant(tp_arena *arena, int64_t value) {
  return node(arena, (tp_affine_expr){.kind = TP_AFFINE_CONSTANT, .value = value});
}

const tp_affine_expr *tp_affine_dim(tp_arena *arena, size_t position) {
  return node(arena, (tp_affine_expr){.kind = TP_AFFINE_DIM, .value = (int64_t)position});
}

const tp_affine_expr *tp_affine_symbol(tp_arena *arena, size_t position) {
  return node(arena, (tp_affine_expr){.kind = TP_AFFINE_SYMBOL, .value = (int64_t)position});
}

const tp_affine_expr *tp_affine_binary(tp_arena *arena, tp_affine_kind kind,
                                       const tp_affine_expr *left, const tp_affine_expr *right) {
  return node(arena, (tp_affine_expr){kind, 0, left, right});
}

static bool fits(const tp_affine_expr *expr, unsigned depth, size_t *budget) {
  if (*budget == 0 || depth > TP_AFFINE_MAX_DEPTH) return false;
  --*budget;
  return !expr->left ||
         (fits(expr->left, depth + 1, budget) && fits(expr->right, depth + 1, budget));
}

bool tp_affine_fits(const tp_affine_expr *expr, size_t *budget) {
  return fits(expr, 0, budget);
}

int tp_affine_compare(const tp_affine_expr *a, const tp_affine_expr *b) {
  if (a == b) return 0;
  if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
  if (!a->left) return (a->value > b->value) - (a->value < b->value);
  const int order = tp_affine_compare(a->left, b->left);
  return order ? order : tp_affine_compare(a->right, b->right);
}

tp_dim_set tp_affine_expr_dims(const tp_affine_expr *expr) {
  if (expr->left) return tp_affine_expr_dims(expr->left) | tp_affine_expr_dims(expr->right);
  return expr->kind == TP_AFFINE_DIM ? tp_dim_bit((size_t)expr->value) : 0;
}

int64_t tp_affine_gcd(int64_t a, int64_t b) {
  return b ? tp_affine_gcd(b, a % b) : a < 0 ? -a : a;
}

bool tp_affine_apply(tp_affine_kind kind, int64_t left, int64_t right, int64_t *out_value) {
  if (kind == TP_AFFINE_ADD)
    return !__builtin_add_overflow(left, right, out_value) && *out_value != INT64_MIN;
  if (kind == TP_AFFINE_MUL)
    return !__builtin_mul_overflow(left, right, out_value) && *out_value != INT64_MIN;
  if (right <= 0) return false;
  const int64_t quotient = left / right, remainder = left % right;
  *out_value = kind == TP_AFFINE_FLOORDIV  ? quotient - (remainder < 0)
               : kind == TP_AFFINE_CEILDIV ? quotient + (remainder > 0)
                                           : remainder + (remainder < 0 ? right : 0);
  return true;
}

bool tp_affine_evaluate(const tp_affine_expr *expr, const int64_t *dims, const int64_t *symbols,
                        int64_t *out_value) {
  if (!expr->left) {
    *out_value = expr->kind == TP_AFFINE_DIM      ? dims[expr->value]
                 : expr->kind == TP_AFFINE_SYMBOL ? symbols[expr->value]
                                                  : expr->value;
    return true;
  }
  int64_t left, right;
  return tp_affine_evaluate(expr->left, dims, symbols, &left) &&
         tp_affine_evaluate(expr->right, dims, symbols, &right) &&
         tp_affine_apply(expr->kind, left, right, out_value);
}
