/* Reading TOSA's operands and attributes, and its integer arithmetic. */
#include "mlir/dialects/tosa/tosa.h"

#include <stdlib.h>
#include <string.h>

void tp_parse_tosa(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parser words = *p;
  words.in_encoding = true; /* An enum is a bare word. */
  tp_parse_properties(&words, op);
  words.in_encoding = p->in_encoding;
  *p = words;
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

const tp_tensor *tp_tosa_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                 size_t rank) {
  const tp_tensor *tensor = tp_operand_of_kind(l, op, position, TP_TYPE_TENSOR);
  if (tensor->rank != rank)
    tp_op_invalid(l->ctx, op, "operand %zu must have rank %zu", position, rank);
  return tensor;
}

const tp_expr **tp_tosa_indices(tp_lowering *l, const tp_operation *op, const char *name,
                                size_t position, size_t count) {
  tp_core *core = l->core;
  const tp_expr **values = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  if (tp_has_attr(op, name)) {
    const tp_integers list = tp_get_integers(l->arena, op, name);
    if (list.count != count) tp_op_invalid(l->ctx, op, "`%s` must have %zu entries", name, count);
    for (size_t i = 0; i < count; i++) values[i] = tp_index(core, list.items[i]);
    return values;
  }
  const tp_tensor *list = tp_operand(l, op, position);
  if (tp_is_float(list->type) ||
      tp_product(core, list->rank, list->shape) != tp_index(core, (int64_t)count))
    tp_op_invalid(l->ctx, op, "its %s must be %zu integers", name, count);
  for (size_t i = 0; i < count; i++) {
    const tp_expr *position_in_list = tp_index(core, (int64_t)i);
    values[i] = tp_tosa_convert(
        l, op, TP_INDEX,
        tp_read(core, list, tp_delinearize(core, position_in_list, list->rank, list->shape)));
  }
  return values;
}

size_t tp_tosa_axis(tp_lowering *l, const tp_operation *op, size_t rank) {
  const int64_t axis = tp_get_attr(l->ctx, op, "axis", TP_ATTR_INTEGER)->number.integer;
  if ((uint64_t)axis >= rank) tp_op_unsupported(l->ctx, op, "its axis is not below its rank");
  return (size_t)axis;
}

bool tp_tosa_says(tp_lowering *l, const tp_operation *op, const char *name, const char *value) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  if (!attr || attr->kind == TP_ATTR_INTEGER) return attr && attr->number.integer;
  return value && strcmp(tp_attr_word(l->ctx, attr), value) == 0;
}

static int64_t stated_zero_point(const tp_operation *op, const char *name) {
  const tp_attr *own = tp_find_attr(&op->attrs, name);
  if (own && own->kind == TP_ATTR_INTEGER) return own->number.integer;
  const tp_attr *info = tp_find_attr(&op->attrs, "quantization_info");
  const char *field = info && info->text ? strstr(info->text, name) : NULL;
  const char *sign = field ? strchr(field, '=') : NULL;
  return sign ? strtoll(sign + 1, NULL, 10) : 0;
}

const tp_expr *tp_tosa_zero_point(tp_lowering *l, const tp_operation *op, size_t position,
                                  const char *name, tp_dtype type, bool is_unsigned) {
  tp_core *core = l->core;
  if (position >= op->operands.count) return tp_integer(core, type, stated_zero_point(op, name));
  const tp_tensor *held = tp_operand(l, op, position);
  if (tp_product(core, held->rank, held->shape) != tp_index(core, 1))
    tp_op_unsupported(l->ctx, op, "its %s must have one element", name);
  const tp_expr *value =
      tp_read(core, held, tp_delinearize(core, tp_index(core, 0), held->rank, held->shape));
  const bool is_widened = !tp_is_float(type) && !tp_is_float(value->type) && value->type != type;
  return is_widened && is_unsigned ? tp_convert(core, TP_OP_CASTU, type, value)
                                   : tp_tosa_convert(l, op, type, value);
}

const tp_expr *tp_tosa_convert(tp_lowering *l, const tp_operation *op, tp_dtype to,
                               const tp_expr *value) {
  if (tp_is_float(to) != tp_is_float(value->type))
    tp_op_invalid(l->ctx, op, "it mixes floats and integers");
  return value->type == to ? value : tp_convert(l->core, TP_OP_CAST, to, value);
}

const tp_expr *tp_tosa_saturate(tp_core *core, tp_dtype to, bool is_unsigned,
                                const tp_expr *value) {
  const unsigned bits = tp_dtype_bits(to);
  if (bits >= tp_dtype_bits(value->type))
    return value->type == to ? value : tp_convert(core, TP_OP_CAST, to, value);
  const int64_t high = (int64_t)tp_zero_extend(UINT64_MAX, bits - !is_unsigned);
  value =
      tp_binary(core, TP_OP_MAX, tp_integer(core, value->type, is_unsigned ? 0 : -high - 1), value);
  value = tp_binary(core, TP_OP_MIN, tp_integer(core, value->type, high), value);
  return tp_convert(core, TP_OP_CAST, to, value);
}

const tp_expr *tp_tosa_scale(tp_lowering *l, const tp_operation *op, const tp_expr *value,
                             const tp_expr *multiplier, const tp_expr *shift, bool rounds_twice) {
  tp_core *core = l->core;
  value = tp_tosa_convert(l, op, TP_I64, value);
  multiplier = tp_tosa_convert(l, op, TP_I64, multiplier);
  shift = tp_tosa_convert(l, op, TP_I64, shift);
#define NUMBER(n) tp_integer(core, TP_I64, n)
  TP_PRESUME(l, tp_and(core, tp_le(core, NUMBER(2), shift), tp_le(core, shift, NUMBER(62))),
             "a shift of {} is not from 2 to 62", shift);
  TP_PRESUME(l, tp_le(core, NUMBER(0), multiplier), "the multiplier {} is negative", multiplier);
  const tp_expr *half = tp_binary(core, TP_OP_SHL, NUMBER(1), tp_sub(core, shift, NUMBER(1)));
  const tp_expr *sum = tp_add(core, tp_mul(core, value, multiplier), half);
  if (rounds_twice) {
    const tp_expr *nudge =
        tp_select(core, tp_le(core, NUMBER(0), value), NUMBER(1 << 30), NUMBER(-(1 << 30)));
    sum = tp_select(core, tp_lt(core, NUMBER(31), shift), tp_add(core, sum, nudge), sum);
  }
#undef NUMBER
  return tp_convert(core, TP_OP_CAST, TP_I32, tp_binary(core, TP_OP_SHRS, sum, shift));
}

tp_op tp_tosa_extremum(tp_lowering *l, const tp_operation *op, tp_op plain, tp_dtype type) {
  if (!tp_is_float(type) || !tp_tosa_says(l, op, "nan_mode", "IGNORE")) return plain;
  return plain == TP_OP_MAX ? TP_OP_MAXNUM : TP_OP_MINNUM;
}
