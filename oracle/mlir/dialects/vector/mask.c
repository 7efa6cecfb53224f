/* Making masks, and vector.mask. */
#include "mlir/dialects/vector/vectors.h"

#include <string.h>

const tp_ssa *tp_take_mask(tp_lowering *l) {
  const tp_ssa *mask = l->mask;
  l->mask = NULL;
  return mask;
}

const tp_expr *tp_mask_at(tp_lowering *l, const tp_operation *op, const tp_ssa *mask, size_t rank,
                          const int64_t *shape, const tp_expr *const *at) {
  if (!mask) return tp_bool(l->core, true);
  if (mask->type->dtype != TP_I1) tp_op_invalid(l->ctx, op, "it needs a mask of i1");
  const tp_expr *first = tp_index(l->core, 0);
  if (rank == 0 && mask->type->rank == 1) /* How one lane is masked, since MLIR 20. */
    return tp_mask_at(l, op, mask, 1, &(int64_t){1}, &first);
  tp_check_lanes(l, op, mask->type, rank, shape);
  return tp_read(l->core, tp_tensor_of(l, mask), at);
}

/* The lanes below `limits` are set. A vector of rank 0 has one limit. */
static void set_box(tp_lowering *l, const tp_operation *op, tp_exprs limits) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  if (limits.count != (lanes.rank ? lanes.rank : 1))
    tp_op_invalid(l->ctx, op, "it needs one size for each dimension");
  const tp_expr *is_set = tp_bool(core, true);
  for (size_t d = 0; d < limits.count; d++)
    is_set = tp_and(core, is_set,
                    tp_lt(core, lanes.rank ? lanes.at[d] : tp_index(core, 0), limits.items[d]));
  tp_finish_lanes(l, &lanes, is_set);
}

static void lower_create_mask(tp_lowering *l, const tp_operation *op) {
  const size_t count = op->operands.count;
  set_box(l, op, (tp_exprs){tp_index_operands(l, op, 0, count), count, count});
}

static void parse_constant_mask(tp_parser *p, tp_operation *op) {
  tp_parse_integers(p, op, "mask_dim_sizes");
  tp_parse_operands_and_result(p, op);
}

static void lower_constant_mask(tp_lowering *l, const tp_operation *op) {
  size_t next = 0;
  const tp_exprs limits = tp_mixed_list(l, op, "mask_dim_sizes", &next);
  const tp_type *type = tp_result_type(l, op, 0);
  for (size_t d = 0; d < limits.count && d < type->rank; d++)
    limits.items[d] = tp_mul(l->core, limits.items[d], tp_index(l->core, tp_scale_of(l, type, d)));
  set_box(l, op, limits);
}

static void parse_mask(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  if (tp_accept(p, ",")) tp_parse_operand(p, op);
  tp_parse_region(p, op, NULL);
  tp_parse_source_type(p, op);
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
}

/* Lowers the masked op, if there is one, and gives what the region yields. */
static tp_ssa_list lower_masked_region(tp_lowering *l, const tp_operation *op) {
  const tp_region *region = tp_op_region(l, op, 0, 0);
  size_t count = region->ops.count;
  const tp_operation *yield = NULL;
  if (count > 0 && strcmp(region->ops.items[count - 1]->name, "vector.yield") == 0)
    yield = region->ops.items[--count];
  if (count > 1) tp_op_invalid(l->ctx, op, "it can mask only one op");
  if (count == 0) return yield ? yield->operands : (tp_ssa_list){0};

  const tp_operation *masked = region->ops.items[0];
  if (masked->regions.count > 0 || !masked->def->lower)
    tp_op_invalid(l->ctx, op, "it cannot mask `%s`", masked->name);
  l->mask = op->operands.items[0];
  tp_lower_operation(l, masked);
  l->core->loc = op->loc;
  if (tp_take_mask(l)) tp_op_unsupported(l->ctx, masked, "it is not supported under a mask");
  return yield ? yield->operands : masked->results;
}

static void lower_mask(tp_lowering *l, const tp_operation *op) {
  if (op->operands.count > 2) tp_check_operand_count(l, op, 2);
  const tp_ssa_list yielded = lower_masked_region(l, op);
  if (yielded.count != op->results.count)
    tp_op_invalid(l->ctx, op, "it yields %zu values for %zu results", yielded.count,
                  op->results.count);
  for (size_t i = 0; i < yielded.count; i++) {
    tp_check_same_type(l, op, yielded.items[i]->type, tp_result_type(l, op, i));
    const tp_tensor *value = tp_tensor_of(l, yielded.items[i]);
    if (op->operands.count == 1) {
      tp_set_result(l, op, i, value);
      continue;
    }
    const tp_lanes lanes = tp_begin_lanes(l, op, i);
    tp_check_same_type(l, op, tp_operand_type(l, op, 1), lanes.type);
    const tp_expr *is_set =
        tp_mask_at(l, op, op->operands.items[0], lanes.rank, lanes.type->shape, lanes.at);
    tp_finish_lanes(l, &lanes,
                    tp_select(l->core, is_set, tp_read(l->core, value, lanes.at),
                              tp_read(l->core, tp_operand(l, op, 1), lanes.at)));
  }
}

const tp_op_def tp_vector_mask_ops[] = {
    {"vector.create_mask", tp_parse_operands_and_result, lower_create_mask, .is_variadic = true},
    {"vector.constant_mask", parse_constant_mask, lower_constant_mask,
     .properties = "mask_dim_sizes"},
    {"vector.mask", parse_mask, lower_mask, .operands = 1, .regions = 1, .is_variadic = true},
    {"vector.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
