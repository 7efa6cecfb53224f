/* The vector ops that take a part out of a vector or put one in. */
#include "mlir/dialects/vector/vectors.h"

/* Parsing */

static void parse_pair(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_operand(p, op);
}

static void parse_extract(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  const size_t count = tp_parse_mixed_list(p, op, "static_position", "[]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  const size_t start = p->at;
  const tp_type *type = tp_parse_type(p);
  if (tp_accept(p, "from")) {
    tp_parse_type_of(p, source);
  } else { /* MLIR 16 names only the source's type. */
    tp_check_use(p, source, type, tp_since(p, start));
    type = count >= type->rank ? type->element
                               : tp_shaped_type(p->arena, TP_TYPE_VECTOR, type->element,
                                                type->rank - count, type->shape + count);
  }
  tp_add_result(p, op, type);
}

static void parse_insertion_types(tp_parser *p, tp_operation *op) {
  tp_parse_source_type(p, op);
  tp_expect(p, "into");
  tp_add_result(p, op, tp_parse_type_of(p, op->operands.items[1]));
}

static void parse_insert(tp_parser *p, tp_operation *op) {
  parse_pair(p, op);
  tp_parse_mixed_list(p, op, "static_position", "[]");
  parse_insertion_types(p, op);
}

/* `[%position : type] attr-dict : type`, after the vector. */
static const tp_type *parse_element_position(tp_parser *p, tp_operation *op) {
  const tp_ssa *vector = op->operands.items[op->operands.count - 1];
  tp_expect(p, "[");
  tp_parse_typed_operands(p, op);
  tp_expect(p, "]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  return tp_parse_type_of(p, vector);
}

static void parse_extractelement(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_add_result(p, op, parse_element_position(p, op)->element);
}

static void parse_insertelement(tp_parser *p, tp_operation *op) {
  parse_pair(p, op);
  tp_add_result(p, op, parse_element_position(p, op));
}

static void parse_extract_strided(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_named_attrs(p, op);
  tp_parse_source_and_result(p, op, "to");
}

static void parse_insert_strided(tp_parser *p, tp_operation *op) {
  parse_pair(p, op);
  tp_parse_named_attrs(p, op);
  parse_insertion_types(p, op);
}

/* Lowering */

/* A box within a vector. The part has its last `rank` dimensions; the others have size 1. */
typedef struct box {
  const tp_type *whole;
  const tp_expr **offsets;
  size_t rank;
  const int64_t *sizes;
  const tp_expr *is_inside; /* Otherwise the result is undefined. */
} box;

static box box_in(tp_lowering *l, const tp_type *whole, tp_exprs offsets) {
  box b = {whole, TP_NEW_ARRAY(l->arena, const tp_expr *, whole->rank),
           .is_inside = tp_bool(l->core, true)};
  for (size_t d = 0; d < whole->rank; d++)
    b.offsets[d] = d < offsets.count ? offsets.items[d] : tp_index(l->core, 0);
  return b;
}

/* The position is in the operands after the vector, which is operand `vector`, and in an attribute
 * if the op has one. */
static box box_at_position(tp_lowering *l, const tp_operation *op, size_t vector,
                           const tp_type *part) {
  const tp_type *whole = tp_vector_type(l, op, vector);
  size_t next = vector + 1;
  tp_exprs position =
      tp_mixed_list(l, op, tp_has_attr(op, "position") ? "position" : "static_position", &next);
  if (position.count == 0 && next < op->operands.count) {
    const tp_dtype type = tp_operand_type(l, op, next)->dtype;
    if (tp_is_float(type)) tp_op_invalid(l->ctx, op, "it needs an integer position");
    const tp_expr *index = tp_scalar_operand(l, op, next++, type);
    TP_PUSH(l->arena, position, tp_convert(l->core, TP_OP_CASTU, TP_INDEX, index));
  }
  tp_check_operand_count(l, op, next);
  if (position.count > whole->rank) tp_op_invalid(l->ctx, op, "it has too many indices");

  box b = box_in(l, whole, position);
  for (size_t d = 0; d < position.count; d++)
    b.is_inside = tp_and(l->core, b.is_inside,
                         tp_in_range(l->core, b.offsets[d], tp_index(l->core, whole->shape[d])));
  b.rank = whole->rank - position.count;
  b.sizes = b.rank ? whole->shape + position.count : NULL;
  /* MLIR 19 lets a vector of one lane stand for a scalar. */
  if (b.rank != 0 || part->rank != 1 || part->shape[0] != 1)
    tp_check_lanes(l, op, part, b.rank, b.sizes);
  return b;
}

static box strided_box(tp_lowering *l, const tp_operation *op, const tp_type *whole,
                       const tp_type *part) {
  const tp_integers strides = tp_get_integers(l->arena, op, "strides");
  for (size_t i = 0; i < strides.count; i++)
    if (strides.items[i] != 1) tp_op_invalid(l->ctx, op, "it needs strides of 1");
  size_t next = op->operands.count;
  const tp_exprs offsets = tp_mixed_list(l, op, "offsets", &next);
  if (offsets.count > whole->rank || part->rank > whole->rank)
    tp_op_invalid(l->ctx, op, "it has a slice of higher rank than %s", whole->spelling);
  box b = box_in(l, whole, offsets);
  b.rank = part->rank;
  b.sizes = part->shape;
  for (size_t d = 0, dropped = whole->rank - b.rank; d < whole->rank; d++) {
    const int64_t offset = b.offsets[d]->number.integer;
    if (offset < 0 || offset > whole->shape[d] - (d < dropped ? 1 : b.sizes[d - dropped]))
      tp_op_invalid(l->ctx, op, "it has a slice that is out of bounds in dimension %zu", d);
  }
  return b;
}

static void extract_box(tp_lowering *l, const tp_operation *op, box b) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const size_t dropped = b.whole->rank - b.rank;
  for (size_t d = 0; d < b.rank; d++)
    b.offsets[dropped + d] = tp_add(core, b.offsets[dropped + d], lanes.at[d]);
  tp_finish_lanes(l, &lanes,
                  tp_select(core, b.is_inside, tp_read(core, tp_operand(l, op, 0), b.offsets),
                            tp_poison(core, b.whole->dtype)));
}

static void insert_box(tp_lowering *l, const tp_operation *op, box b) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_same_type(l, op, b.whole, lanes.type);
  tp_check_same_type(l, op, tp_operand_type(l, op, 0)->element, b.whole->element);
  const tp_expr **part_at = TP_NEW_ARRAY(l->arena, const tp_expr *, b.rank + 1);
  part_at[0] = tp_index(core, 0);
  const tp_expr *is_covered = tp_bool(core, true);
  for (size_t d = 0, dropped = lanes.rank - b.rank; d < lanes.rank; d++) {
    const tp_expr *step = tp_sub(core, lanes.at[d], b.offsets[d]);
    if (d >= dropped) part_at[d - dropped] = step;
    const tp_expr *size = tp_index(core, d < dropped ? 1 : b.sizes[d - dropped]);
    is_covered = tp_and(core, is_covered, tp_in_range(core, step, size));
  }
  const tp_expr *element = tp_select(core, is_covered, tp_read(core, tp_operand(l, op, 0), part_at),
                                     tp_read(core, tp_operand(l, op, 1), lanes.at));
  tp_finish_lanes(l, &lanes,
                  tp_select(core, b.is_inside, element, tp_poison(core, b.whole->dtype)));
}

static void lower_extract(tp_lowering *l, const tp_operation *op) {
  extract_box(l, op, box_at_position(l, op, 0, tp_result_type(l, op, 0)));
}

static void lower_insert(tp_lowering *l, const tp_operation *op) {
  insert_box(l, op, box_at_position(l, op, 1, tp_operand_type(l, op, 0)));
}

static void lower_extract_strided(tp_lowering *l, const tp_operation *op) {
  const tp_type *whole = tp_vector_type(l, op, 0), *part = tp_result_type(l, op, 0);
  const tp_integers sizes = tp_get_integers(l->arena, op, "sizes");
  int64_t *shape = TP_NEW_ARRAY(l->arena, int64_t, whole->rank);
  for (size_t d = 0; d < whole->rank; d++) /* A scalable dimension is taken whole. */
    shape[d] = d < sizes.count && tp_scale_of(l, whole, d) == 1 ? sizes.items[d] : whole->shape[d];
  tp_check_lanes(l, op, part, whole->rank, shape);
  extract_box(l, op, strided_box(l, op, whole, part));
}

static void lower_insert_strided(tp_lowering *l, const tp_operation *op) {
  insert_box(l, op, strided_box(l, op, tp_vector_type(l, op, 1), tp_vector_type(l, op, 0)));
}

const tp_op_def tp_vector_slice_ops[] = {
    {"vector.extract", parse_extract, lower_extract, .operands = 1, .is_variadic = true,
     .properties = "static_position position"},
    {"vector.insert", parse_insert, lower_insert, .operands = 2, .is_variadic = true,
     .properties = "static_position position"},
    {"vector.extractelement", parse_extractelement, lower_extract, .operands = 1,
     .is_variadic = true},
    {"vector.insertelement", parse_insertelement, lower_insert, .operands = 2, .is_variadic = true},
    {"vector.extract_strided_slice", parse_extract_strided, lower_extract_strided, .operands = 1,
     .properties = "offsets sizes strides"},
    {"vector.insert_strided_slice", parse_insert_strided, lower_insert_strided, .operands = 2,
     .properties = "offsets strides"},
    {0},
};
