/* Taking a slice, writing one, and joining tensors. */
#include "mlir/dialects/tensor/tensors.h"
#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* [offsets] [sizes] [strides] attr-dict : */
static void parse_slice(tp_parser *p, tp_operation *op) {
  tp_parse_mixed_list(p, op, "static_offsets", "[]");
  tp_parse_mixed_list(p, op, "static_sizes", "[]");
  tp_parse_mixed_list(p, op, "static_strides", "[]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
}

void tp_parse_slice_extraction(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  parse_slice(p, op);
  tp_parse_type_of(p, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

void tp_parse_slice_insertion(tp_parser *p, tp_operation *op) {
  const tp_ssa *part = tp_parse_operand(p, op);
  tp_expect(p, "into");
  const tp_ssa *whole = tp_parse_operand(p, op);
  parse_slice(p, op);
  tp_parse_type_of(p, part);
  tp_expect(p, "into");
  tp_parse_type_of(p, whole);
}

static void parse_insert_slice(tp_parser *p, tp_operation *op) {
  tp_parse_slice_insertion(p, op);
  tp_add_result(p, op, op->operands.items[1]->type);
}

/* Which of several neighbouring unit dimensions is dropped makes no difference. */
static const bool *dropped_dims(tp_lowering *l, const tp_operation *op, const tp_type *part) {
  const tp_integers sizes = tp_get_integers(l->arena, op, "static_sizes");
  bool *is_dropped = TP_NEW_ARRAY(l->arena, bool, sizes.count), fits = true;
  size_t kept = 0;
  for (size_t d = 0; d < sizes.count; d++) {
    is_dropped[d] = kept == part->rank || sizes.items[d] != part->shape[kept];
    kept += !is_dropped[d];
    fits &= !is_dropped[d] || sizes.items[d] == 1;
  }
  if (!fits || kept != part->rank)
    tp_op_invalid(l->ctx, op, "%s does not have the sizes of the slice", part->spelling);
  return is_dropped;
}

static const tp_expr *is_empty(tp_core *core, const tp_slice *slice) {
  const tp_expr *empty = tp_bool(core, false);
  for (size_t d = 0; d < slice->rank; d++)
    empty = tp_or(core, empty, tp_le(core, slice->sizes[d], tp_index(core, 0)));
  return empty;
}

void tp_require_slice_within(tp_lowering *l, const tp_slice *slice, const tp_expr *const *shape) {
  tp_core *core = l->core;
  const tp_expr *empty = is_empty(core, slice), *one = tp_index(core, 1);
  for (size_t d = 0; d < slice->rank; d++) {
    const tp_expr *first = slice->offsets[d], *size = shape[d];
    const tp_expr *last =
        tp_add(core, first, tp_mul(core, tp_sub(core, slice->sizes[d], one), slice->strides[d]));
    const tp_expr *within =
        slice->strides[d]->low >= 0
            ? tp_and(core, tp_le(core, tp_index(core, 0), first), tp_lt(core, last, size))
            : tp_and(core, tp_in_range(core, first, size), tp_in_range(core, last, size));
    TP_PRESUME(l,
               tp_or(core, tp_not(core, empty),
                     tp_and(core, tp_le(core, tp_index(core, 0), first), tp_le(core, first, size))),
               "an empty slice starts at {}, outside a dimension of size {}", first, size);
    /* In `before`, a slice that is empty in another dimension must fit this one all the same. */
    const tp_expr *is_excused =
        l->role == TP_ROLE_BEFORE ? tp_le(core, slice->sizes[d], tp_index(core, 0)) : empty;
    tp_require(l->function, tp_or(core, is_excused, within),
               "a slice from {} to {} is outside a dimension of size {}", first, last, size);
  }
}

tp_slice tp_slice_of(tp_lowering *l, const tp_operation *op, size_t next, size_t rank,
                     const tp_type *part) {
  const tp_exprs offsets = tp_mixed_list(l, op, "static_offsets", &next);
  const tp_exprs sizes = tp_mixed_list(l, op, "static_sizes", &next);
  const tp_exprs strides = tp_mixed_list(l, op, "static_strides", &next);
  tp_check_operand_count(l, op, next);
  if (offsets.count != rank || sizes.count != rank || strides.count != rank)
    tp_op_invalid(l->ctx, op, "it needs %zu offsets, sizes and strides", rank);
  for (size_t d = 0; d < rank; d++) tp_require_size(l, sizes.items[d]);
  return (tp_slice){rank, offsets.items, sizes.items, strides.items, dropped_dims(l, op, part)};
}

/* The slice of `whole` that the operands from `next` on describe. */
static tp_slice slice_of(tp_lowering *l, const tp_operation *op, size_t next,
                         const tp_tensor *whole, const tp_type *part) {
  if (part->kind != TP_TYPE_TENSOR || part->dtype != whole->type)
    tp_op_invalid(l->ctx, op, "the slice must be a tensor of %s", tp_dtype_name(whole->type));
  const tp_slice slice = tp_slice_of(l, op, next, whole->rank, part);
  tp_require_slice_within(l, &slice, whole->shape);
  return slice;
}

static void lower_extract_slice(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_slice slice = slice_of(l, op, 1, source, tp_result_type(l, op, 0));
  tp_exprs shape = {0}, index = {0}, read = {0};
  for (size_t d = 0; d < slice.rank; d++) {
    const tp_expr *step = tp_index(core, 0);
    if (!slice.is_dropped[d]) {
      TP_PUSH(l->arena, shape, slice.sizes[d]);
      TP_PUSH(l->arena, index, step = tp_variable(core, slice.sizes[d]));
    }
    TP_PUSH(l->arena, read, tp_add(core, slice.offsets[d], tp_mul(core, step, slice.strides[d])));
  }
  tp_set_result(
      l, op, 0,
      tp_computed(core, shape.count, shape.items, index.items, tp_read(core, source, read.items)));
}

tp_slice tp_inserted_slice(tp_lowering *l, const tp_operation *op, const tp_tensor *whole) {
  tp_core *core = l->core;
  const tp_slice slice = slice_of(l, op, 2, whole, tp_operand_type(l, op, 0));
  const tp_tensor *part = tp_operand(l, op, 0);
  for (size_t d = 0, kept = 0; d < slice.rank; d++) {
    if (slice.is_dropped[d]) continue;
    tp_same_size(l, slice.sizes[d], part->shape[kept++]);
    const tp_expr *moves = tp_not(core, tp_eq(core, slice.strides[d], tp_index(core, 0)));
    const tp_expr *is_single = tp_le(core, slice.sizes[d], tp_index(core, 1));
    tp_require(l->function, tp_or(core, moves, tp_or(core, is_single, is_empty(core, &slice))),
               "a stride of 0 writes one element {} times", slice.sizes[d]);
  }
  return slice;
}

const tp_expr *tp_slice_covers(tp_core *core, const tp_slice *slice, const tp_expr *const *index,
                               const tp_expr ***out_part_index) {
  const tp_expr *covers = tp_bool(core, true);
  const tp_expr **part_index = *out_part_index =
      TP_NEW_ARRAY(core->arena, const tp_expr *, slice->rank);
  for (size_t d = 0; d < slice->rank; d++) {
    const tp_expr *distance = tp_sub(core, index[d], slice->offsets[d]);
    const tp_expr *step = tp_floordiv(core, distance, slice->strides[d]);
    covers = tp_and(core, covers, tp_in_range(core, step, slice->sizes[d]));
    covers = tp_and(core, covers,
                    tp_eq(core, tp_mod(core, distance, slice->strides[d]), tp_index(core, 0)));
    if (!slice->is_dropped[d]) *part_index++ = step;
  }
  return covers;
}

static void lower_insert_slice(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *whole = tp_operand_of_kind(l, op, 1, TP_TYPE_TENSOR);
  tp_check_same_type(l, op, tp_operand_type(l, op, 1), tp_result_type(l, op, 0));
  const tp_slice slice = tp_inserted_slice(l, op, whole);
  const tp_expr **index = tp_indices(core, whole->rank, whole->shape), **part_index;
  const tp_expr *covers = tp_slice_covers(core, &slice, index, &part_index);
  const tp_expr *element = tp_select(core, covers, tp_read(core, tp_operand(l, op, 0), part_index),
                                     tp_read(core, whole, index));
  tp_set_result(l, op, 0, tp_computed(core, whole->rank, whole->shape, index, element));
}

/* dim(n) operands attr-dict : function-type */
static void parse_concat(tp_parser *p, tp_operation *op) {
  tp_expect(p, "dim");
  tp_expect(p, "(");
  tp_set_integer(p, op, "dim", tp_parse_integer(p));
  tp_expect(p, ")");
  tp_parse_operands(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static void lower_concat(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *type = tp_result_type(l, op, 0);
  const size_t dim = (size_t)tp_get_attr(l->ctx, op, "dim", TP_ATTR_INTEGER)->number.integer;
  const size_t count = op->operands.count, rank = type->rank;
  const tp_expr **shape = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  const tp_expr **starts = TP_NEW_ARRAY(l->arena, const tp_expr *, count + 1);
  starts[0] = tp_index(core, 0);
  bool is_static = true;
  for (size_t i = 0; i < count; i++) {
    const tp_tensor *part = tp_operand_of_kind(l, op, i, TP_TYPE_TENSOR);
    const int64_t *written = tp_operand_type(l, op, i)->shape;
    if (part->rank != rank || part->type != type->dtype || dim >= rank)
      tp_op_invalid(l->ctx, op, "its operands and its dimension must fit %s", type->spelling);
    for (size_t d = 0; d < rank; d++) {
      if (d == dim) continue;
      tp_check_static_sizes(l, op, written[d], type->shape[d]);
      shape[d] = i == 0 ? part->shape[d] : tp_same_size(l, shape[d], part->shape[d]);
    }
    is_static &= written[dim] != TP_DYNAMIC;
    shape[dim] = starts[i + 1] = tp_add(core, starts[i], part->shape[dim]);
  }
  if (is_static) tp_check_static_sizes(l, op, starts[count]->number.integer, type->shape[dim]);

  const tp_expr **index = tp_indices(core, rank, shape), *element = NULL;
  const tp_expr **read = TP_COPY_ARRAY(l->arena, const tp_expr *, index, rank);
  for (size_t i = count; i-- > 0;) {
    read[dim] = tp_sub(core, index[dim], starts[i]);
    const tp_expr *from_part = tp_read(core, tp_operand(l, op, i), read);
    element = element ? tp_select(core, tp_lt(core, index[dim], starts[i + 1]), from_part, element)
                      : from_part;
  }
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, index, element));
}

#define SLICE_PROPERTIES "static_offsets static_sizes static_strides"

const tp_op_def tp_slice_ops[] = {
    {"tensor.concat", parse_concat, lower_concat, .operands = 1, .is_variadic = true,
     .properties = "dim"},
    {"tensor.extract_slice", tp_parse_slice_extraction, lower_extract_slice, .operands = 1,
     .is_variadic = true, .properties = SLICE_PROPERTIES},
    {"tensor.insert_slice", parse_insert_slice, lower_insert_slice, .operands = 2,
     .is_variadic = true, .properties = SLICE_PROPERTIES},
    {0},
};
