#include "mlir/lower/lowering.h"

#include <string.h>

const tp_expr **tp_shape_of_type(tp_lowering *l, const tp_operation *op, const tp_type *type,
                                 size_t *next_operand) {
  tp_core *core = l->core;
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, type->rank);
  for (size_t i = 0; i < type->rank; i++) {
    if (type->shape[i] != TP_DYNAMIC) {
      shape[i] = tp_index(core, type->shape[i]);
      continue;
    }
    if (!next_operand) tp_op_invalid(l->ctx, op, "%s must have a static shape", type->spelling);
    shape[i] = tp_scalar_operand(l, op, (*next_operand)++, TP_INDEX);
    tp_require_size(l, shape[i]);
  }
  return shape;
}

void tp_require_size(tp_lowering *l, const tp_expr *size) {
  tp_require(l->function, tp_le(l->core, tp_index(l->core, 0), size), "the size {} is negative",
             size);
}

const tp_expr *tp_same_size(tp_lowering *l, const tp_expr *preferred, const tp_expr *other) {
  tp_require(l->function, tp_eq(l->core, preferred, other), "sizes that must agree are {} and {}",
             preferred, other);
  return tp_is_constant(other) && !tp_is_constant(preferred) ? other : preferred;
}

void tp_check_static_sizes(tp_lowering *l, const tp_operation *op, int64_t a, int64_t b) {
  if (a != b && a != TP_DYNAMIC && b != TP_DYNAMIC)
    tp_op_invalid(l->ctx, op, "sizes that must agree are %lld and %lld", (long long)a,
                  (long long)b);
}

void tp_enter_ranges(tp_lowering *l, size_t rank, const tp_expr *const *indices,
                     const tp_expr *const *shape) {
  for (size_t i = 0; i < rank; i++) tp_enter_range(l->function, indices[i], shape[i]);
}

void tp_leave_ranges(tp_lowering *l, size_t rank) {
  for (size_t i = 0; i < rank; i++) tp_leave(l->function);
}

const tp_tensor *tp_with_shape(tp_core *core, const tp_tensor *tensor,
                               const tp_expr *const *shape) {
  const size_t rank = tensor->rank;
  if (rank == 0 || memcmp(tensor->shape, shape, rank * sizeof *shape) == 0) return tensor;
  const tp_expr **index = tp_indices(core, rank, shape);
  return tp_computed(core, rank, shape, index, tp_read(core, tensor, index));
}

const tp_tensor *tp_with_element(tp_core *core, const tp_tensor *tensor,
                                 const tp_expr *const *index, const tp_expr *value) {
  const tp_expr **at = tp_indices(core, tensor->rank, tensor->shape),
                *is_written = tp_bool(core, true);
  for (size_t d = 0; d < tensor->rank; d++)
    is_written = tp_and(core, is_written, tp_eq(core, at[d], index[d]));
  return tp_computed(core, tensor->rank, tensor->shape, at,
                     tp_select(core, is_written, value, tp_read(core, tensor, at)));
}

const tp_expr *tp_product(tp_core *core, size_t rank, const tp_expr *const *shape) {
  const tp_expr *product = tp_index(core, 1);
  for (size_t i = 0; i < rank; i++) product = tp_mul(core, product, shape[i]);
  return product;
}

const tp_expr *tp_linearize(tp_core *core, size_t rank, const tp_expr *const *index,
                            const tp_expr *const *shape) {
  const tp_expr *position = tp_index(core, 0);
  for (size_t i = 0; i < rank; i++)
    position = tp_add(core, tp_mul(core, position, shape[i]), index[i]);
  return position;
}

const tp_expr **tp_delinearize(tp_core *core, const tp_expr *position, size_t rank,
                               const tp_expr *const *shape) {
  const tp_expr **index = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t i = rank; i-- > 1;) {
    index[i] = tp_mod(core, position, shape[i]);
    position = tp_floordiv(core, position, shape[i]);
  }
  if (rank > 0) index[0] = position;
  return index;
}

const tp_tensor *tp_reshape(tp_core *core, const tp_tensor *tensor, size_t rank,
                            const tp_expr *const *shape) {
  const tp_expr **index = tp_indices(core, rank, shape);
  const tp_expr *position = tp_linearize(core, rank, index, shape);
  return tp_computed(
      core, rank, shape, index,
      tp_read(core, tensor, tp_delinearize(core, position, tensor->rank, tensor->shape)));
}
