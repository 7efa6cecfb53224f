#include "mlir/lower/lowering.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/parser.h"

/* attr-dict typed-attribute */
static void parse_constant(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_attr *value = tp_parse_attr(p);
  if (!value->type || value->kind == TP_ATTR_TYPE)
    tp_op_invalid(p->ctx, op, "expected a value with a type, such as `0 : index`");
  tp_set_attr(p, op, "value", value);
  tp_add_result(p, op, value->type);
}

static void lower_constant(tp_lowering *l, const tp_operation *op) {
  const tp_attr *value = tp_find_attr(&op->attrs, "value");
  if (!value) tp_op_invalid(l->ctx, op, "it needs a `value` with a type");
  tp_set_result(l, op, 0, tp_constant_of(l, op, value, tp_result_type(l, op, 0)));
}

/* attr-dict (`<` attribute `>`)? : type */
static void parse_poison(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  if (tp_accept(p, "<")) {
    tp_set_attr(p, op, "value", tp_parse_attr(p));
    tp_expect(p, ">");
  }
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_poison(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_attr *value = tp_find_attr(&op->attrs, "value");
  if ((value && !tp_lists_word(value->name, "ub.poison")) || !tp_is_static(type))
    tp_op_unsupported(l->ctx, op, "only whole poison of a static shape is supported");
  const tp_expr *poison = tp_poison(l->core, type->dtype);
  if (type->kind == TP_TYPE_SCALAR)
    tp_set_scalar_result(l, op, 0, poison);
  else
    tp_set_result(l, op, 0,
                  tp_splat(l->core, type->rank, tp_shape_of_type(l, op, type, NULL), poison));
}

const tp_op_def tp_constant_ops[] = {
    {"arith.constant", parse_constant, lower_constant, .properties = "value"},
    {"flow.tensor.constant", parse_constant, lower_constant, .properties = "value"},
    {"util.unfoldable_constant", parse_constant, lower_constant, .properties = "value"},
    {"ub.poison", parse_poison, lower_poison, .properties = "value"},
    {0},
};
