/* The local rewrites that MLIR 22 makes whenever it builds an expression. Its matchers compare
 * structure, so their answers depend on exactly these, no more and no fewer. They mimic MLIR and
 * simplify nothing of our own: normal_form.c asks the core for that. Each fold_ function returns
 * NULL where no rule applies. */
#include "maps/affine/algebra.h"

#include <stdlib.h>

typedef const tp_affine_expr *expr;

static bool is_constant(expr e) {
  return e->kind == TP_AFFINE_CONSTANT;
}

static bool equals(expr e, int64_t value) {
  return is_constant(e) && e->value == value;
}

/* Whether `e` is an operation of this kind with a constant on the right. */
static bool by_constant(expr e, tp_affine_kind kind) {
  return e->kind == kind && is_constant(e->right);
}

static bool has_dim(expr e) {
  return e->left ? has_dim(e->right) || has_dim(e->left) : e->kind == TP_AFFINE_DIM;
}

static expr computed(tp_arena *arena, tp_affine_kind kind, int64_t left, int64_t right) {
  int64_t value;
  return tp_affine_apply(kind, left, right, &value) ? tp_affine_constant(arena, value) : NULL;
}

/* (x op a) op b is x op (a op b), for a sum or a product. */
static expr merge_constants(tp_arena *arena, expr left, expr right) {
  const expr merged = computed(arena, left->kind, left->right->value, right->value);
  return merged ? tp_affine_folded(arena, left->kind, left->left, merged) : NULL;
}

/* (x op a) op y is (x op y) op a. */
static expr move_constant_out(tp_arena *arena, expr left, expr right) {
  return tp_affine_folded(arena, left->kind, tp_affine_folded(arena, left->kind, left->left, right),
                          left->right);
}

/* A number that divides every value of `e`; 0 if that is always 0. */
static int64_t known_divisor(expr e) {
  if (!e->left) return is_constant(e) ? llabs(e->value) : 1;
  int64_t left = known_divisor(e->left), right = known_divisor(e->right), product;
  if (e->kind == TP_AFFINE_MUL)
    return tp_affine_apply(TP_AFFINE_MUL, left, right, &product) ? product : 1;
  if (e->kind == TP_AFFINE_FLOORDIV || e->kind == TP_AFFINE_CEILDIV)
    return is_constant(e->right) && right != 0 && left % right == 0 ? left / right : 1;
  return tp_affine_gcd(left, right);
}

static expr fold_sum(tp_arena *arena, expr left, expr right);

/* x - (x floordiv q) * q is x mod q. */
static expr fold_remainder(tp_arena *arena, expr left, expr right) {
  if (!right->left) return NULL;
  const expr inner = right->left;
  if (right->kind == TP_AFFINE_MUL && equals(right->right, -1) && inner->kind == TP_AFFINE_MUL) {
    const expr quotient = inner->left;
    const bool matches = quotient->kind == TP_AFFINE_FLOORDIV &&
                         tp_affine_compare(quotient->right, inner->right) == 0 &&
                         tp_affine_compare(quotient->left, left) == 0;
    return matches ? tp_affine_folded(arena, TP_AFFINE_MOD, left, inner->right) : NULL;
  }
  if (right->kind != TP_AFFINE_MUL || inner->kind != TP_AFFINE_FLOORDIV) return NULL;
  if (is_constant(inner->right) && inner->right->value > 0 &&
      equals(right->right, -inner->right->value) && tp_affine_compare(inner->left, left) == 0)
    return tp_affine_folded(arena, TP_AFFINE_MOD, left, inner->right);
  const expr last = left->kind == TP_AFFINE_ADD ? fold_sum(arena, left->right, right) : NULL;
  return last ? tp_affine_folded(arena, TP_AFFINE_ADD, left->left, last) : NULL;
}

static expr fold_sum(tp_arena *arena, expr left, expr right) {
  if (is_constant(left) && is_constant(right))
    return computed(arena, TP_AFFINE_ADD, left->value, right->value);
  if (is_constant(left) || (has_dim(right) && !has_dim(left)))
    return tp_affine_folded(arena, TP_AFFINE_ADD, right, left);
  if (equals(right, 0)) return left;
  if (by_constant(left, TP_AFFINE_ADD) && is_constant(right))
    return merge_constants(arena, left, right);

  const bool scales_left = by_constant(left, TP_AFFINE_MUL);
  const bool scales_right = by_constant(right, TP_AFFINE_MUL);
  const expr base = scales_left ? left->left : left;
  if (tp_affine_compare(base, scales_right ? right->left : right) == 0) {
    const expr factor = computed(arena, TP_AFFINE_ADD, scales_left ? left->right->value : 1,
                                 scales_right ? right->right->value : 1);
    return factor ? tp_affine_folded(arena, TP_AFFINE_MUL, base, factor) : NULL;
  }
  if (by_constant(left, TP_AFFINE_ADD)) return move_constant_out(arena, left, right);
  return fold_remainder(arena, left, right);
}

static expr fold_product(tp_arena *arena, expr left, expr right) {
  if (is_constant(left) && is_constant(right))
    return computed(arena, TP_AFFINE_MUL, left->value, right->value);
  if (is_constant(left) || (has_dim(right) && !has_dim(left)))
    return tp_affine_folded(arena, TP_AFFINE_MUL, right, left);
  if (equals(right, 1)) return left;
  if (equals(right, 0)) return right;
  if (!by_constant(left, TP_AFFINE_MUL)) return NULL;
  return is_constant(right) ? merge_constants(arena, left, right)
                            : move_constant_out(arena, left, right);
}

static expr fold_quotient(tp_arena *arena, tp_affine_kind kind, expr left, expr right) {
  if (!is_constant(right) || right->value == 0) return NULL;
  const int64_t divisor = right->value, sign = divisor < 0 ? -1 : 1;
  if (is_constant(left)) return computed(arena, kind, left->value * sign, divisor * sign);
  if (divisor == 1) return left;
  if (by_constant(left, TP_AFFINE_MUL) && left->right->value % divisor == 0)
    return tp_affine_folded(arena, TP_AFFINE_MUL, left->left,
                            tp_affine_constant(arena, left->right->value / divisor));
  if (kind == TP_AFFINE_FLOORDIV && left->kind == TP_AFFINE_ADD &&
      (known_divisor(left->right) % divisor == 0 || known_divisor(left->left) % divisor == 0))
    return tp_affine_folded(arena, TP_AFFINE_ADD, tp_affine_folded(arena, kind, left->left, right),
                            tp_affine_folded(arena, kind, left->right, right));
  return NULL;
}

static expr fold_modulo(tp_arena *arena, expr left, expr right) {
  if (!is_constant(right) || right->value < 1) return NULL;
  const int64_t modulus = right->value;
  if (is_constant(left)) return computed(arena, TP_AFFINE_MOD, left->value, modulus);
  if (known_divisor(left) % modulus == 0) return tp_affine_constant(arena, 0);
  if (left->kind == TP_AFFINE_ADD && known_divisor(left->left) % modulus == 0)
    return tp_affine_folded(arena, TP_AFFINE_MOD, left->right, right);
  if ((left->kind == TP_AFFINE_ADD && known_divisor(left->right) % modulus == 0) ||
      (by_constant(left, TP_AFFINE_MOD) && left->right->value >= 1 &&
       left->right->value % modulus == 0))
    return tp_affine_folded(arena, TP_AFFINE_MOD, left->left, right);
  return NULL;
}

expr tp_affine_folded(tp_arena *arena, tp_affine_kind kind, expr left, expr right) {
  const expr folded = kind == TP_AFFINE_ADD   ? fold_sum(arena, left, right)
                      : kind == TP_AFFINE_MUL ? fold_product(arena, left, right)
                      : kind == TP_AFFINE_MOD ? fold_modulo(arena, left, right)
                                              : fold_quotient(arena, kind, left, right);
  if (folded) return folded;
  const bool commutes = kind == TP_AFFINE_ADD || kind == TP_AFFINE_MUL;
  const bool are_names = !left->left && !right->left && !is_constant(left) && !is_constant(right);
  if (commutes && are_names && tp_affine_compare(left, right) > 0)
    return tp_affine_binary(arena, kind, right, left);
  return tp_affine_binary(arena, kind, left, right);
}

static expr fold(tp_arena *arena, expr e) {
  return e->left ? tp_affine_folded(arena, e->kind, fold(arena, e->left), fold(arena, e->right))
                 : e;
}

const tp_affine_map *tp_affine_fold(tp_arena *arena, const tp_affine_map *map) {
  expr *results = TP_NEW_ARRAY(arena, expr, map->result_count);
  for (size_t i = 0; i < map->result_count; i++) results[i] = fold(arena, map->results[i]);
  return tp_affine_map_of(arena, map->dim_count, map->symbol_count, results, map->result_count);
}
