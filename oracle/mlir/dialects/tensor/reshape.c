/* The ops that keep the elements in row-major order and change the shape. */
#include "mlir/dialects/tensor/tensors.h"
#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* source reassociation (output_shape [...])? attr-dict : type into type */
void tp_parse_regrouping(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_set_attr(p, op, "reassociation", tp_parse_attr(p));
  if (op->def->is_variadic && tp_accept(p, "output_shape"))
    tp_parse_mixed_list(p, op, "static_output_shape", "[]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, source);
  tp_expect(p, "into");
  tp_add_result(p, op, tp_parse_type(p));
}

static const size_t *group_starts(tp_lowering *l, const tp_operation *op, const tp_type *collapsed,
                                  const tp_type *expanded) {
  const tp_attr *groups = tp_get_attr(l->ctx, op, "reassociation", TP_ATTR_ARRAY);
  const tp_type_kind kind = op->def->memory ? TP_TYPE_MEMREF : TP_TYPE_TENSOR;
  if (collapsed->kind != kind || expanded->kind != kind || groups->items.count != collapsed->rank)
    tp_op_invalid(l->ctx, op, "it needs %s, and a group for each collapsed dimension",
                  op->def->memory ? "memrefs" : "tensors");
  size_t *starts = TP_NEW_ARRAY(l->arena, size_t, collapsed->rank + 1), next = 0;
  for (size_t g = 0; g < collapsed->rank; g++) {
    const tp_integers dims = tp_attr_integers(l->arena, groups->items.items[g]);
    int64_t size = 1;
    for (size_t i = 0; i < dims.count || i == 0; i++, next++) {
      if (i == dims.count || dims.items[i] != (int64_t)next || next >= expanded->rank)
        tp_op_invalid(l->ctx, op, "its groups must list the expanded dimensions in order");
      const int64_t factor = expanded->shape[next];
      size = size == TP_DYNAMIC || factor == TP_DYNAMIC ? TP_DYNAMIC : size * factor;
    }
    tp_check_static_sizes(l, op, collapsed->shape[g], size);
    starts[g + 1] = next;
  }
  for (; next < expanded->rank; next++)
    if (collapsed->rank > 0 || expanded->shape[next] != 1)
      tp_op_invalid(l->ctx, op, "its groups leave out dimension %zu", next);
  return starts;
}

tp_regrouping tp_collapsing_of(tp_lowering *l, const tp_operation *op,
                               const tp_expr *const *shape) {
  const tp_type *type = tp_result_type(l, op, 0);
  const size_t *starts = group_starts(l, op, type, tp_operand_type(l, op, 0));
  const tp_expr **collapsed = TP_NEW_ARRAY(l->arena, const tp_expr *, type->rank);
  for (size_t g = 0; g < type->rank; g++)
    collapsed[g] = tp_product(l->core, starts[g + 1] - starts[g], shape + starts[g]);
  return (tp_regrouping){starts, collapsed};
}

static void lower_collapse_shape(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand(l, op, 0);
  const tp_regrouping groups = tp_collapsing_of(l, op, source->shape);
  const size_t rank = tp_result_type(l, op, 0)->rank, *starts = groups.starts;
  const tp_expr **index = tp_indices(core, rank, groups.shape);
  const tp_expr **read = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  for (size_t d = 0; d < source->rank; d++) read[d] = tp_index(core, 0);
  for (size_t g = 0; g < rank; g++) {
    const size_t count = starts[g + 1] - starts[g];
    const tp_expr **digits = tp_delinearize(core, index[g], count, source->shape + starts[g]);
    for (size_t i = 0; i < count; i++) read[starts[g] + i] = digits[i];
  }
  tp_set_result(l, op, 0,
                tp_computed(core, rank, groups.shape, index, tp_read(core, source, read)));
}

/* MLIR 16 has no output_shape. A group then has at most one `?`, which takes what is left. */
static const tp_expr **infer_expanded_shape(tp_lowering *l, const tp_operation *op,
                                            const size_t *starts, const tp_expr *const *collapsed) {
  tp_core *core = l->core;
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, type->rank);
  for (size_t d = 0; d < type->rank; d++)
    shape[d] = tp_index(core, type->shape[d] == TP_DYNAMIC ? 1 : type->shape[d]);
  for (size_t g = 0; g < tp_operand_type(l, op, 0)->rank; g++) {
    const tp_expr *known = tp_product(core, starts[g + 1] - starts[g], shape + starts[g]);
    for (size_t d = starts[g], dynamic_count = 0; d < starts[g + 1]; d++) {
      if (type->shape[d] != TP_DYNAMIC) continue;
      if (dynamic_count++) tp_op_invalid(l->ctx, op, "it needs an output_shape");
      shape[d] = tp_floordiv(core, collapsed[g], known);
    }
  }
  return shape;
}

static const tp_expr **given_expanded_shape(tp_lowering *l, const tp_operation *op,
                                            size_t *next_operand) {
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_exprs shape = tp_mixed_list(l, op, "static_output_shape", next_operand);
  if (shape.count != type->rank)
    tp_op_invalid(l->ctx, op, "its output_shape must have %zu sizes", type->rank);
  for (size_t d = 0; d < type->rank; d++) tp_require_size(l, shape.items[d]);
  return shape.items;
}

tp_regrouping tp_expansion_of(tp_lowering *l, const tp_operation *op, const tp_expr *const *shape) {
  const tp_type *source = tp_operand_type(l, op, 0);
  const size_t *starts = group_starts(l, op, source, tp_result_type(l, op, 0));
  size_t next = 1;
  const tp_expr **expanded = tp_has_attr(op, "static_output_shape")
                                 ? given_expanded_shape(l, op, &next)
                                 : infer_expanded_shape(l, op, starts, shape);
  tp_check_operand_count(l, op, next);
  for (size_t g = 0; g < source->rank; g++) {
    const tp_expr *product = tp_product(l->core, starts[g + 1] - starts[g], expanded + starts[g]);
    tp_require(l->function, tp_eq(l->core, product, shape[g]),
               "a size of {} is expanded to sizes whose product is {}", shape[g], product);
  }
  return (tp_regrouping){starts, expanded};
}

static void lower_expand_shape(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand(l, op, 0);
  const tp_regrouping groups = tp_expansion_of(l, op, source->shape);
  const size_t rank = tp_result_type(l, op, 0)->rank, *starts = groups.starts;
  const tp_expr **index = tp_indices(core, rank, groups.shape);
  const tp_expr **read = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  for (size_t g = 0; g < source->rank; g++)
    read[g] =
        tp_linearize(core, starts[g + 1] - starts[g], index + starts[g], groups.shape + starts[g]);
  tp_set_result(l, op, 0,
                tp_computed(core, rank, groups.shape, index, tp_read(core, source, read)));
}

/* source(shape) attr-dict : function-type */
void tp_parse_reshape(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_operand_list(p, op, "()");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

const tp_expr **tp_reshaped_sizes(tp_lowering *l, const tp_operation *op,
                                  const tp_expr *const *old_shape) {
  tp_core *core = l->core;
  const tp_tensor *sizes = tp_operand_of_kind(l, op, 1, TP_TYPE_TENSOR);
  const tp_type *type = tp_result_type(l, op, 0);
  if (sizes->rank != 1 || tp_is_float(sizes->type) ||
      tp_operand_type(l, op, 1)->shape[0] != (int64_t)type->rank)
    tp_op_invalid(l->ctx, op, "its shape must be a list of %zu integers", type->rank);
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, type->rank);
  for (size_t d = 0; d < type->rank; d++) {
    shape[d] = tp_read(core, sizes, (const tp_expr *[]){tp_index(core, (int64_t)d)});
    if (sizes->type != TP_INDEX) shape[d] = tp_convert(core, TP_OP_CAST, TP_INDEX, shape[d]);
    tp_require_size(l, shape[d]);
    if (type->shape[d] != TP_DYNAMIC)
      shape[d] = tp_same_size(l, tp_index(core, type->shape[d]), shape[d]);
  }
  const tp_expr *before = tp_product(core, tp_operand_type(l, op, 0)->rank, old_shape);
  const tp_expr *after = tp_product(core, type->rank, shape);
  tp_require(l->function, tp_eq(core, before, after), "{} elements are reshaped into {}", before,
             after);
  return shape;
}

static void lower_reshape(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_expr **shape = tp_reshaped_sizes(l, op, source->shape);
  tp_set_result(l, op, 0, tp_reshape(l->core, source, tp_result_type(l, op, 0)->rank, shape));
}

const tp_op_def tp_reshape_ops[] = {
    {"tensor.collapse_shape", tp_parse_regrouping, lower_collapse_shape, .operands = 1,
     .properties = "reassociation"},
    {"tensor.expand_shape", tp_parse_regrouping, lower_expand_shape, .operands = 1,
     .is_variadic = true, .properties = "reassociation static_output_shape"},
    {"tensor.reshape", tp_parse_reshape, lower_reshape, .operands = 2},
    {0},
};
