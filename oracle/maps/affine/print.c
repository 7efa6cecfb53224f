/* Affine maps in MLIR's own spelling. */
#include "maps/affine/algebra.h"

#include <inttypes.h>

static void print(tp_text *text, const tp_affine_expr *expr, bool is_operand);

/* The constant factor of `x * c`, or 0. */
static int64_t factor_of(const tp_affine_expr *expr) {
  const bool is_scaled = expr->kind == TP_AFFINE_MUL && expr->right->kind == TP_AFFINE_CONSTANT;
  return is_scaled ? expr->right->value : 0;
}

static void print_addend(tp_text *text, const tp_affine_expr *addend) {
  const int64_t factor = factor_of(addend);
  if (factor < 0) {
    tp_append(text, " - ");
    print(text, addend->left, factor < -1 || addend->left->kind == TP_AFFINE_ADD);
    if (factor < -1) tp_append(text, " * %" PRId64, -factor);
  } else if (addend->kind == TP_AFFINE_CONSTANT && addend->value < 0) {
    tp_append(text, " - %" PRId64, -addend->value);
  } else {
    tp_append(text, " + ");
    print(text, addend, false);
  }
}

static void print(tp_text *text, const tp_affine_expr *expr, bool is_operand) {
  static const char *const spellings[] = {[TP_AFFINE_CONSTANT] = "",
                                          [TP_AFFINE_DIM] = "d",
                                          [TP_AFFINE_SYMBOL] = "s",
                                          [TP_AFFINE_MUL] = " * ",
                                          [TP_AFFINE_FLOORDIV] = " floordiv ",
                                          [TP_AFFINE_CEILDIV] = " ceildiv ",
                                          [TP_AFFINE_MOD] = " mod "};
  if (!expr->left) {
    tp_append(text, "%s%" PRId64, spellings[expr->kind], expr->value);
    return;
  }
  if (is_operand) tp_append(text, "(");
  if (expr->kind == TP_AFFINE_ADD) {
    print(text, expr->left, false);
    print_addend(text, expr->right);
  } else if (factor_of(expr) == -1) {
    tp_append(text, "-");
    print(text, expr->left, true);
  } else {
    print(text, expr->left, true);
    tp_append(text, "%s", spellings[expr->kind]);
    print(text, expr->right, true);
  }
  if (is_operand) tp_append(text, ")");
}

const char *tp_affine_expr_text(tp_arena *arena, const tp_affine_expr *expr) {
  tp_text text = {.arena = arena};
  print(&text, expr, false);
  return tp_text_string(&text);
}

const char *tp_dims_text(tp_arena *arena, tp_dim_set dims) {
  tp_text text = {.arena = arena};
  for (; dims; dims &= dims - 1)
    tp_append(&text, "%sd%zu", text.length ? ", " : "", tp_lowest_dim(dims));
  return tp_text_string(&text);
}

const char *tp_affine_text(tp_arena *arena, const tp_affine_map *map) {
  tp_text text = {.arena = arena};
  tp_append(&text, "(%s)", tp_dims_text(arena, tp_first_dims(map->dim_count)));
  for (size_t i = 0; i < map->symbol_count; i++) tp_append(&text, "%ss%zu", i ? ", " : "[", i);
  tp_append(&text, "%s -> (", map->symbol_count ? "]" : "");
  for (size_t i = 0; i < map->result_count; i++) {
    if (i) tp_append(&text, ", ");
    print(&text, map->results[i], false);
  }
  tp_append(&text, ")");
  return tp_text_string(&text);
}
