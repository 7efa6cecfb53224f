#include "mlir/lower/lowering.h"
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

static const tp_attr *load_resource(tp_lowering *l, const tp_operation *op, const tp_attr *value) {
  const tp_loc *digits = tp_find_resource(l->func, value->text);
  if (!digits) tp_op_unsupported(l->ctx, op, "the data of `%s` is not in this file", value->text);
  tp_attr *loaded = TP_COPY_ARRAY(l->arena, tp_attr, value, 1);
  tp_decode_elements(l->arena, loaded, *digits);
  return loaded;
}

static void lower_constant(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_attr *value = tp_find_attr(&op->attrs, "value");
  if (!value || !value->type || value->kind == TP_ATTR_TYPE)
    tp_op_invalid(l->ctx, op, "it needs a `value` with a type");
  tp_check_same_type(l, op, type, value->type);
  if (value->kind == TP_ATTR_INTEGER || value->kind == TP_ATTR_FLOAT) {
    tp_set_scalar_result(l, op, 0, tp_constant(core, type->dtype, value->number));
    return;
  }
  const tp_expr **shape = tp_shape_of_type(l, op, type, NULL);
  if (value->kind == TP_ATTR_RESOURCE)
    value = load_resource(l, op, value);
  else if (value->kind != TP_ATTR_DENSE)
    tp_op_unsupported(l->ctx, op, "this kind of constant is not supported");
  if (value->is_splat) {
    const tp_number element = tp_load(type->dtype, value->elements, 0);
    tp_set_result(l, op, 0,
                  tp_splat(core, type->rank, shape, tp_constant(core, type->dtype, element)));
  } else {
    tp_set_result(l, op, 0, tp_dense(core, type->dtype, type->rank, type->shape, value->elements));
  }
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
    {"ub.poison", parse_poison, lower_poison, .properties = "value"},
    {0},
};
