/* TOSA's constants, its reductions, and the ops that only move elements. */
#include "mlir/dialects/tosa/tosa.h"
#include "mlir/lower/surroundings.h"

static const tp_expr **copy_of(tp_lowering *l, const tp_expr *const *list, size_t count) {
  return TP_COPY_ARRAY(l->arena, const tp_expr *, list, count);
}

static const tp_tensor *input_of(tp_lowering *l, const tp_operation *op) {
  return tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
}

static bool is_minus_one(tp_core *core, const tp_expr *size) {
  return size == tp_index(core, -1);
}

static void lower_constant(tp_lowering *l, const tp_operation *op) {
  const tp_attr *value = tp_find_attr(&op->attrs, tp_has_attr(op, "values") ? "values" : "value");
  if (!value || !value->type) tp_op_invalid(l->ctx, op, "it needs `values`");
  tp_set_result(l, op, 0, tp_constant_of(l, op, value, value->type));
}

static void lower_reshape(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = tp_result_type(l, op, 0)->rank;
  const tp_expr **shape = tp_tosa_indices(l, op, "new_shape", 1, rank);
  const tp_expr *count = tp_product(core, source->rank, source->shape);
  for (size_t d = 0; d < rank; d++) {
    if (is_minus_one(core, shape[d])) {
      shape[d] = tp_index(core, 1);
      const tp_expr *others = tp_product(core, rank, shape);
      tp_require(l->function, tp_lt(core, tp_index(core, 0), others), "a size cannot be inferred");
      shape[d] = tp_floordiv(core, count, others);
    }
    tp_require_size(l, shape[d]);
  }
  const tp_expr *new_count = tp_product(core, rank, shape);
  tp_require(l->function, tp_eq(core, count, new_count), "{} elements are reshaped to {}", count,
             new_count);
  tp_set_result(l, op, 0, tp_reshape(core, source, rank, shape));
}

static void lower_transpose(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank;
  const tp_expr **order = tp_tosa_indices(l, op, "perms", 1, rank), *shape[TP_MAX_RANK];
  bool is_taken[TP_MAX_RANK] = {false};
  for (size_t d = 0; d < rank; d++) {
    const uint64_t from = (uint64_t)order[d]->number.integer;
    if (!tp_is_constant(order[d]) || from >= rank || is_taken[from])
      tp_op_unsupported(l->ctx, op, "it is supported only with a constant permutation");
    is_taken[from] = true;
    shape[d] = source->shape[from];
  }
  const tp_expr **at = tp_indices(core, rank, shape), *index[TP_MAX_RANK];
  for (size_t d = 0; d < rank; d++) index[order[d]->number.integer] = at[d];
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, tp_read(core, source, index)));
}

static void lower_concat(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *first = input_of(l, op);
  const size_t rank = first->rank, axis = tp_tosa_axis(l, op, rank);
  const tp_expr **shape = copy_of(l, first->shape, rank);
  for (size_t i = 1; i < op->operands.count; i++) {
    const tp_tensor *part = tp_tosa_operand(l, op, i, rank);
    if (part->type != first->type) tp_op_invalid(l->ctx, op, "it needs one element type");
    for (size_t d = 0; d < rank; d++)
      shape[d] = d == axis ? tp_add(core, shape[d], part->shape[d])
                           : tp_same_size(l, shape[d], part->shape[d]);
  }
  const tp_expr **at = tp_indices(core, rank, shape), **index = copy_of(l, at, rank);
  const tp_expr *end = shape[axis], *element = NULL;
  for (size_t i = op->operands.count; i-- > 0;) {
    const tp_tensor *part = tp_operand(l, op, i);
    const tp_expr *start = tp_sub(core, end, part->shape[axis]);
    index[axis] = tp_sub(core, at[axis], start);
    const tp_expr *own = tp_read(core, part, index);
    element = element ? tp_select(core, tp_lt(core, at[axis], end), own, element) : own;
    end = start;
  }
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, element));
}

static void lower_slice(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank;
  const tp_expr **start = tp_tosa_indices(l, op, "start", 1, rank);
  const tp_expr **shape = tp_tosa_indices(l, op, "size", 2, rank);
  for (size_t d = 0; d < rank; d++) {
    if (is_minus_one(core, shape[d])) shape[d] = tp_sub(core, source->shape[d], start[d]);
    const tp_expr *end = tp_add(core, start[d], shape[d]);
    tp_require_size(l, shape[d]);
    tp_require(
        l->function,
        tp_and(core, tp_le(core, tp_index(core, 0), start[d]), tp_le(core, end, source->shape[d])),
        "a slice from {} to {} is outside a size of {}", start[d], end, source->shape[d]);
  }
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t d = 0; d < rank; d++) start[d] = tp_add(core, start[d], at[d]);
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, tp_read(core, source, start)));
}

static void lower_pad(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank;
  const tp_expr **padding = tp_tosa_indices(l, op, "padding", 1, 2 * rank);
  const tp_expr *shape[TP_MAX_RANK], *index[TP_MAX_RANK];
  for (size_t d = 0; d < rank; d++) {
    tp_require_size(l, padding[2 * d]);
    tp_require_size(l, padding[2 * d + 1]);
    shape[d] = tp_add(core, source->shape[d], tp_add(core, padding[2 * d], padding[2 * d + 1]));
  }
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t d = 0; d < rank; d++) index[d] = tp_sub(core, at[d], padding[2 * d]);
  const tp_expr *element =
      tp_select(core, tp_in_bounds(core, rank, index, source->shape), tp_read(core, source, index),
                tp_tosa_zero_point(l, op, 2, "input_zp", source->type, false));
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, element));
}

static void lower_reverse(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank, axis = tp_tosa_axis(l, op, rank);
  const tp_expr **at = tp_indices(core, rank, source->shape), **index = copy_of(l, at, rank);
  index[axis] = tp_sub(core, tp_sub(core, source->shape[axis], tp_index(core, 1)), at[axis]);
  tp_set_result(l, op, 0, tp_computed(core, rank, source->shape, at, tp_read(core, source, index)));
}

static void lower_tile(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank;
  const tp_expr **shape = tp_tosa_indices(l, op, "multiples", 1, rank), *index[TP_MAX_RANK];
  for (size_t d = 0; d < rank; d++) {
    if (is_minus_one(core, shape[d])) tp_op_unsupported(l->ctx, op, "a multiple is unknown");
    tp_require_size(l, shape[d]);
    shape[d] = tp_mul(core, shape[d], source->shape[d]);
  }
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t d = 0; d < rank; d++) index[d] = tp_mod(core, at[d], source->shape[d]);
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, tp_read(core, source, index)));
}

/* result[n, w, c] = values[n, indices[n, w], c] */
static void lower_gather(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *values = tp_tosa_operand(l, op, 0, 3), *indices = tp_tosa_operand(l, op, 1, 2);
  const tp_expr *shape[] = {tp_same_size(l, values->shape[0], indices->shape[0]), indices->shape[1],
                            values->shape[2]};
  const tp_expr **at = tp_indices(core, 3, shape);
  const tp_expr *index[] = {at[0], tp_tosa_convert(l, op, TP_INDEX, tp_read(core, indices, at)),
                            at[2]};
  tp_enter_ranges(l, 3, at, shape);
  tp_require(l->function, tp_in_range(core, index[1], values->shape[1]),
             "index {} is outside a dimension of size {}", index[1], values->shape[1]);
  tp_leave_ranges(l, 3);
  tp_set_result(l, op, 0, tp_computed(core, 3, shape, at, tp_read(core, values, index)));
}

static void lower_reduction(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank, axis = tp_tosa_axis(l, op, rank);
  tp_op combiner = (tp_op)op->def->code;
  const bool is_extremum = combiner == TP_OP_MAX || combiner == TP_OP_MIN;
  if ((combiner == TP_OP_AND || combiner == TP_OP_OR) && source->type != TP_I1)
    tp_op_invalid(l->ctx, op, "it needs booleans");
  if (is_extremum && tp_operand_type(l, op, 0)->element->is_unsigned)
    tp_op_unsupported(l->ctx, op, "it is not supported unsigned");
  if (is_extremum) combiner = tp_tosa_extremum(l, op, combiner, source->type);
  const tp_expr **shape = copy_of(l, source->shape, rank), *extent = shape[axis];
  TP_PRESUME(l, tp_lt(core, tp_index(core, 0), extent), "it reduces an empty dimension");
  shape[axis] = tp_index(core, 1);
  const tp_expr **at = tp_indices(core, rank, shape), **index = copy_of(l, at, rank);
  index[axis] = tp_variable(core, extent);
  /* MLIR sums bf16 in f32. */
  const tp_dtype wide = combiner == TP_OP_ADD && source->type == TP_BF16 ? TP_F32 : source->type;
  const tp_expr *term = tp_tosa_convert(l, op, wide, tp_read(core, source, index));
  const tp_expr *total = tp_reduce(core, combiner, index[axis], extent, term);
  tp_set_result(l, op, 0,
                tp_computed(core, rank, shape, at, tp_tosa_convert(l, op, source->type, total)));
}

/* The first position of the maximum, which is a NaN if there is one, unless those are ignored. */
static void lower_argmax(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = input_of(l, op);
  const size_t rank = source->rank, axis = tp_tosa_axis(l, op, rank);
  const tp_dtype type = tp_result_type(l, op, 0)->dtype;
  const tp_expr *extent = source->shape[axis], *shape[TP_MAX_RANK], *index[TP_MAX_RANK];
  TP_PRESUME(l, tp_lt(core, tp_index(core, 0), extent), "it reduces an empty dimension");
  for (size_t d = 0; d + 1 < rank; d++) shape[d] = source->shape[d + (d >= axis)];
  const tp_expr **at = tp_indices(core, rank - 1, shape);
  for (size_t d = 0; d + 1 < rank; d++) index[d + (d >= axis)] = at[d];
  const tp_op maximum = tp_tosa_extremum(l, op, TP_OP_MAX, source->type);
  index[axis] = tp_variable(core, extent);
  const tp_tensor *best =
      tp_computed(core, rank - 1, shape, at,
                  tp_reduce(core, maximum, index[axis], extent, tp_read(core, source, index)));

  index[axis] = tp_variable(core, extent);
  const tp_expr *value = tp_read(core, source, index), *greatest = tp_read(core, best, at);
  const tp_expr *is_best = tp_eq(core, value, greatest);
  if (tp_is_float(source->type)) {
    const tp_expr *is_nan = tp_unary(core, TP_OP_ISNAN, value);
    tp_enter_ranges(l, rank, index, source->shape);
    /* The releases of MLIR disagree on a NaN, and on a maximum that is below every number. */
    TP_PRESUME(l, tp_lt(core, tp_identity(core, TP_OP_MAX, source->type), value),
               "an element is NaN or minus infinity");
    tp_leave_ranges(l, rank);
    is_best = tp_or(core, is_best, tp_and(core, is_nan, tp_unary(core, TP_OP_ISNAN, greatest)));
  }
  const tp_expr *candidate = tp_select(core, is_best, tp_tosa_convert(l, op, type, index[axis]),
                                       tp_identity(core, TP_OP_MIN, type));
  tp_set_result(l, op, 0,
                tp_computed(core, rank - 1, shape, at,
                            tp_reduce(core, TP_OP_MIN, index[axis], extent, candidate)));
}

#define REDUCTION(name, op)                                                                        \
  TOSA_OP(name, lower_reduction, 1, .code = TP_OP_##op, .properties = "axis nan_mode")

const tp_op_def tp_tosa_layout_ops[] = {
    TOSA_OP("const", lower_constant, 0, .properties = "value values"),
    TOSA_OP("const_shape", lower_constant, 0, .properties = "value values"),
    TOSA_OP("reshape", lower_reshape, 1, .properties = "new_shape"),
    TOSA_OP("transpose", lower_transpose, 1, .properties = "perms"),
    TOSA_OP("concat", lower_concat, 1, .properties = "axis"),
    TOSA_OP("slice", lower_slice, 1, .properties = "start size"),
    TOSA_OP("pad", lower_pad, 2, .properties = "quantization_info"),
    TOSA_OP("reverse", lower_reverse, 1, .properties = "axis"),
    TOSA_OP("tile", lower_tile, 1, .properties = "multiples"),
    TOSA_OP("gather", lower_gather, 2, ),
    TOSA_OP("argmax", lower_argmax, 1, .properties = "axis nan_mode"),
    REDUCTION("reduce_sum", ADD),
    REDUCTION("reduce_prod", MUL),
    REDUCTION("reduce_product", MUL),
    REDUCTION("reduce_max", MAX),
    REDUCTION("reduce_min", MIN),
    REDUCTION("reduce_all", AND),
    REDUCTION("reduce_any", OR),
    {0},
};
