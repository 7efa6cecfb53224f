/* Affine maps as index expressions, and the ops that apply one. */
#include "mlir/lower/lowering.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/parser.h"

static const tp_expr *apply(tp_lowering *l, const tp_affine_expr *expr, size_t dim_count,
                            const tp_expr *const *inputs, bool wraps) {
  tp_core *core = l->core;
  if (expr->kind == TP_AFFINE_CONSTANT) return tp_index(core, expr->value);
  if (expr->kind == TP_AFFINE_DIM) return inputs[expr->value];
  if (expr->kind == TP_AFFINE_SYMBOL) return inputs[dim_count + (size_t)expr->value];
  const tp_expr *left = apply(l, expr->left, dim_count, inputs, wraps);
  const tp_expr *right = apply(l, expr->right, dim_count, inputs, wraps);
  if (expr->kind == TP_AFFINE_ADD || expr->kind == TP_AFFINE_MUL) {
    const tp_op op = expr->kind == TP_AFFINE_ADD ? TP_OP_ADD : TP_OP_MUL;
    if (!wraps) return tp_binary(core, op, left, right);
    const tp_expr *value = tp_wrapping_binary(core, op, left, right);
    tp_presume_fits(l, value);
    return value;
  }
  if (wraps) {
    left = tp_wrapped(l, left);
    right = tp_wrapped(l, right);
  }
  tp_require(l->function, tp_lt(core, tp_index(core, 0), right),
             "an affine map divides by {}, which is not positive", right);
  return tp_binary(core,
                   expr->kind == TP_AFFINE_FLOORDIV  ? TP_OP_FLOORDIV
                   : expr->kind == TP_AFFINE_CEILDIV ? TP_OP_CEILDIV
                                                     : TP_OP_FLOORMOD,
                   left, right);
}

const tp_expr **tp_apply_map(tp_lowering *l, const tp_affine_map *map,
                             const tp_expr *const *inputs) {
  const tp_expr **results = TP_NEW_ARRAY(l->arena, const tp_expr *, map->result_count);
  for (size_t i = 0; i < map->result_count; i++)
    results[i] = apply(l, map->results[i], map->dim_count, inputs, false);
  return results;
}

const tp_expr **tp_apply_map_to_operands(tp_lowering *l, const tp_operation *op,
                                         const tp_affine_map *map, size_t first) {
  const tp_expr **inputs = tp_index_operands(l, op, first, map->dim_count + map->symbol_count);
  const tp_expr **results = TP_NEW_ARRAY(l->arena, const tp_expr *, map->result_count);
  for (size_t i = 0; i < map->result_count; i++)
    results[i] = tp_wrapped(l, apply(l, map->results[i], map->dim_count, inputs, true));
  return results;
}

/* map (dims) [symbols]? attr-dict */
static void parse_application(tp_parser *p, tp_operation *op) {
  tp_set_attr(p, op, "map", tp_parse_attr(p));
  const tp_affine_map *map = tp_get_attr(p->ctx, op, "map", TP_ATTR_MAP)->map;
  if (tp_parse_operand_list(p, op, "()") != map->dim_count)
    tp_op_invalid(p->ctx, op, "its map takes %zu dimensions", map->dim_count);
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  tp_parse_attr_dict(p, op);
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_INDEX));
}

/* The row's code combines the map's results. TP_OP_COUNT means that there must be just one. */
static void lower_application(tp_lowering *l, const tp_operation *op) {
  const tp_affine_map *map = tp_get_attr(l->ctx, op, "map", TP_ATTR_MAP)->map;
  tp_check_operand_count(l, op, map->dim_count + map->symbol_count);
  if (map->result_count == 0 || (map->result_count > 1 && op->def->code == TP_OP_COUNT))
    tp_op_invalid(l->ctx, op, "its map cannot have %zu results", map->result_count);
  const tp_expr **results = tp_apply_map_to_operands(l, op, map, 0);
  const tp_expr *value = results[0];
  for (size_t i = 1; i < map->result_count; i++)
    value = tp_binary(l->core, (tp_op)op->def->code, value, results[i]);
  tp_set_scalar_result(l, op, 0, value);
}

#define APPLICATION(name, combiner)                                                                \
  {                                                                                                \
    name, parse_application, lower_application, .is_variadic = true, .properties = "map",          \
                                                .code = combiner                                   \
  }

const tp_op_def tp_affine_ops[] = {
    APPLICATION("affine.apply", TP_OP_COUNT),
    APPLICATION("affine.max", TP_OP_MAX),
    APPLICATION("affine.min", TP_OP_MIN),
    {0},
};
