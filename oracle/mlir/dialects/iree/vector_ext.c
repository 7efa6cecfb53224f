/* IREE's own ops on vectors. */
#include "mlir/dialects/iree/linalg_ext.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/vector/vectors.h"

#include <string.h>

/* `%base[offsets] ([index vectors : types])?, %padding (, %mask)? attr-dict : types` */
static void parse_gather(tp_parser *p, tp_operation *op) {
  const tp_ssa *base = tp_parse_element(p, op);
  if (tp_accept(p, "[")) {
    tp_parse_typed_operands(p, op);
    tp_expect(p, "]");
  }
  tp_expect(p, ",");
  tp_parse_operands(p, op);
  if (tp_accept(p, "<")) {
    tp_parse_named_attrs(p, op);
    tp_expect(p, ">");
  }
  tp_parse_type_after_properties(p, op, base);
  tp_expect(p, ",");
  tp_add_result(p, op, tp_parse_type(p));
  if (tp_accept(p, ",")) tp_parse_type_of(p, op->operands.items[op->operands.count - 1]);
}

/* Of the lanes, and then of one symbol for each index vector. */
static const tp_affine_map *map_at(tp_lowering *l, const tp_operation *op, size_t position,
                                   size_t result_count) {
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  const tp_affine_map *map = position < maps->items.count ? maps->items.items[position]->map : NULL;
  if (!map || map->dim_count != tp_result_type(l, op, 0)->rank || map->result_count != result_count)
    tp_op_invalid(l->ctx, op, "its map %zu does not fit", position);
  return map;
}

/* The element of an index vector or of the mask that a lane sees. */
static const tp_expr *seen_by(tp_lowering *l, const tp_operation *op, size_t map_position,
                              size_t operand, const tp_lanes *lanes) {
  const tp_tensor *vector = tp_operand(l, op, operand);
  const tp_affine_map *map = map_at(l, op, map_position, vector->rank);
  const tp_expr **at = TP_NEW_ARRAY(l->arena, const tp_expr *, vector->rank);
  for (size_t d = 0; d < vector->rank; d++) {
    const tp_affine_expr *result = map->results[d];
    if (result->kind != TP_AFFINE_DIM || lanes->shape[result->value] != vector->shape[d])
      tp_op_unsupported(l->ctx, op, "its map %zu is no projection of the lanes", map_position);
    at[d] = lanes->at[result->value];
  }
  return tp_read(l->core, vector, at);
}

static void lower_gather(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *base = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const tp_affine_map *map = map_at(l, op, 0, base->rank);
  const size_t first_vector = 1 + base->rank, padding = first_vector + map->symbol_count;
  const bool is_masked = op->operands.count > padding + 1;
  tp_check_operand_count(l, op, padding + 1 + is_masked);
  tp_exprs inputs = {0};
  for (size_t d = 0; d < lanes.rank; d++) TP_PUSH(l->arena, inputs, lanes.at[d]);
  for (size_t i = 0; i < map->symbol_count; i++)
    TP_PUSH(l->arena, inputs,
            tp_as_integer(l, op, TP_INDEX, seen_by(l, op, 1 + i, first_vector + i, &lanes)));
  const tp_expr *is_set =
      is_masked ? seen_by(l, op, 1 + map->symbol_count, padding + 1, &lanes) : tp_bool(core, true);
  if (is_set->type != TP_I1) tp_op_invalid(l->ctx, op, "it needs a mask of i1");
  const tp_expr **at = tp_index_operands(l, op, 1, base->rank);
  tp_enter_ranges(l, lanes.rank, lanes.at, lanes.shape);
  tp_enter_guard(l->function, is_set);
  const tp_expr **steps = tp_apply_map(l, map, inputs.items);
  for (size_t d = 0; d < base->rank; d++) {
    at[d] = tp_add(core, at[d], steps[d]);
    tp_require(l->function, tp_in_range(core, at[d], base->shape[d]),
               "index {} is outside a dimension of size {}", at[d], base->shape[d]);
  }
  if (tp_operand_type(l, op, 0)->is_buffer) tp_touch(l, tp_buffer_operand(l, op, 0), at, TP_READS);
  tp_leave_ranges(l, lanes.rank + 1);
  tp_finish_lanes(l, &lanes,
                  tp_select(core, is_set, tp_read(core, base, at),
                            tp_scalar_operand(l, op, padding, base->type)));
}

/* `dimension(d) ins(...) inits(...) index_base(...)? region -> types` */
static void parse_arg_compare(tp_parser *p, tp_operation *op) {
  tp_parse_ext_properties(p, op);
  tp_parse_operand_group(p, op, "ins");
  tp_parse_operand_group(p, op, "inits");
  tp_parse_operand_group(p, op, "index_base");
  tp_parse_region(p, op, NULL);
  tp_expect(p, "->");
  tp_add_results(p, op, tp_parse_types(p));
}

static const tp_ssa *as_tensor(tp_lowering *l, const tp_ssa *value) {
  const tp_type *type = value->type;
  tp_ssa *copy = TP_COPY_ARRAY(l->arena, tp_ssa, value, 1);
  if (type->kind == TP_TYPE_VECTOR)
    copy->type = tp_shaped_type(l->arena, TP_TYPE_TENSOR, type->element, type->rank, type->shape);
  return copy;
}

/* As the op of iree_linalg_ext, on tensors that hold the lanes. */
static void lower_arg_compare(tp_lowering *l, const tp_operation *op) {
  tp_operation same = {op->name, tp_find_op("iree_linalg_ext.arg_compare"), op->loc,
                       .attrs = op->attrs};
  for (size_t i = 0; i < op->operands.count; i++) {
    TP_PUSH(l->arena, same.operands, as_tensor(l, op->operands.items[i]));
    tp_bind_same(l, same.operands.items[i], op->operands.items[i]);
  }
  for (size_t i = 0; i < op->results.count; i++)
    TP_PUSH(l->arena, same.results, as_tensor(l, op->results.items[i]));
  tp_region region = *tp_op_region(l, op, 0, 2);
  const size_t count = region.ops.count;
  if (!count || strcmp(region.ops.items[count - 1]->name, "iree_vector_ext.yield") != 0)
    tp_op_invalid(l->ctx, op, "its region must end in iree_vector_ext.yield");
  tp_operation yield = *region.ops.items[count - 1];
  yield.name = "iree_linalg_ext.yield";
  region.ops.items = TP_COPY_ARRAY(l->arena, const tp_operation *, region.ops.items, count);
  region.ops.items[count - 1] = &yield;
  TP_PUSH(l->arena, same.regions, &region);
  same.def->lower(l, &same);
  for (size_t i = 0; i < op->results.count; i++)
    tp_set_result(l, op, i, tp_tensor_of(l, same.results.items[i]));
}

const tp_op_def tp_vector_ext_ops[] = {
    {"iree_vector_ext.transfer_gather", parse_gather, lower_gather, .operands = 2,
     .is_variadic = true, .memory = TP_READS_BUFFERS, .properties = "indexing_maps"},
    {"iree_vector_ext.arg_compare", parse_arg_compare, lower_arg_compare, .operands = 3,
     .regions = 1, .is_variadic = true, .properties = "dimension"},
    {"iree_vector_ext.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
