/* Scalable vectors. A text is parsed for one value of vscale, which makes every type static. */
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/elementwise.h"

int64_t tp_scale_of(tp_lowering *l, const tp_type *type, size_t dim) {
  return type->scalable_dims >> dim & 1 ? tp_vscale(l) : 1;
}

static void parse_vscale(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_INDEX));
}

static void lower_vscale(tp_lowering *l, const tp_operation *op) {
  tp_set_scalar_result(l, op, 0, tp_index(l->core, tp_vscale(l)));
}

static void parse_position(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_expect(p, "[");
  tp_set_integer(p, op, "pos", tp_parse_integer(p));
  tp_expect(p, "]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
}

/* `%whole[position] : part from whole` */
static void parse_extract(tp_parser *p, tp_operation *op) {
  parse_position(p, op);
  tp_add_result(p, op, tp_parse_type(p));
  tp_expect(p, "from");
  if (op->operands.count != 1) tp_op_invalid(p->ctx, op, "it needs one operand");
  tp_parse_type_of(p, op->operands.items[0]);
}

/* `%part, %whole[position] : part into whole` */
static void parse_insert(tp_parser *p, tp_operation *op) {
  parse_position(p, op);
  if (op->operands.count != 2) tp_op_invalid(p->ctx, op, "it needs two operands");
  tp_parse_type_of(p, op->operands.items[0]);
  tp_expect(p, "into");
  tp_add_result(p, op, tp_parse_type_of(p, op->operands.items[1]));
}

/* The first lane of the part, whose position scales if the part does. Past the end of the whole,
 * the result is poison. */
static const tp_expr *start_of(tp_lowering *l, const tp_operation *op, const tp_type *part,
                               const tp_type *whole, const tp_expr **out_fits) {
  tp_core *core = l->core;
  if (part->rank != 1 || whole->rank != 1 || part->dtype != whole->dtype)
    tp_op_invalid(l->ctx, op, "it needs vectors of rank 1 and of one element type");
  const tp_expr *start =
      tp_mul(core, tp_index(core, tp_get_attr(l->ctx, op, "pos", TP_ATTR_INTEGER)->number.integer),
             tp_index(core, tp_scale_of(l, part, 0)));
  *out_fits = tp_in_range(core, start, tp_index(core, whole->shape[0] - part->shape[0] + 1));
  return start;
}

static void lower_extract(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const tp_expr *fits, *start = start_of(l, op, lanes.type, tp_vector_type(l, op, 0), &fits);
  const tp_expr *at = tp_add(core, start, lanes.at[0]);
  tp_finish_lanes(l, &lanes,
                  tp_poison_unless(core, fits, tp_read(core, tp_operand(l, op, 0), &at)));
}

static void lower_insert(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_same_type(l, op, tp_vector_type(l, op, 1), lanes.type);
  const tp_expr *fits, *start = start_of(l, op, tp_vector_type(l, op, 0), lanes.type, &fits);
  const tp_tensor *part = tp_operand(l, op, 0);
  const tp_expr *at = tp_sub(core, lanes.at[0], start);
  const tp_expr *lane =
      tp_select(core, tp_in_range(core, at, part->shape[0]), tp_read(core, part, &at),
                tp_read(core, tp_operand(l, op, 1), lanes.at));
  tp_finish_lanes(l, &lanes, tp_poison_unless(core, fits, lane));
}

const tp_op_def tp_vector_scalable_ops[] = {
    {"vector.vscale", parse_vscale, lower_vscale, .operands = 0},
    {"vector.scalable.extract", parse_extract, lower_extract, .operands = 1, .properties = "pos"},
    {"vector.scalable.insert", parse_insert, lower_insert, .operands = 2, .properties = "pos"},
    {0},
};
