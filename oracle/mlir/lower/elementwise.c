#include "mlir/lower/elementwise.h"
#include "mlir/lower/fastmath.h"
#include "mlir/lower/wrapping.h"

static void check_types(tp_lowering *l, const tp_operation *op, const tp_elementwise *rule) {
  const tp_type *first = tp_operand_type(l, op, 0);
  if (!(tp_class_of(first->dtype) & rule->takes))
    tp_op_invalid(l->ctx, op, "it does not take operands of type %s", first->spelling);
  for (size_t i = 1; i < op->operands.count + 1 + rule->extra_results; i++) {
    const bool is_operand = i < op->operands.count;
    const tp_type *other =
        is_operand ? tp_operand_type(l, op, i) : tp_result_type(l, op, i - op->operands.count);
    if (is_operand && !rule->has_mixed_operands) tp_check_same_type(l, op, first, other);
    if (other->kind != first->kind || other->rank != first->rank)
      tp_op_invalid(l->ctx, op, "%s and %s must have one shape", first->spelling, other->spelling);
    for (size_t d = 0; d < first->rank; d++)
      tp_check_static_sizes(l, op, first->shape[d], other->shape[d]);
  }
}

static const tp_expr *compute_element(tp_lowering *l, const tp_operation *op,
                                      const tp_expr *const *given, size_t result) {
  const tp_elementwise *rule = op->def->data;
  const size_t count = op->operands.count;
  const tp_expr *operands[TP_MAX_OPERANDS];
  for (size_t i = 0; i < count; i++)
    operands[i] = rule->commutes_with_wrapping ? given[i] : tp_wrapped(l, given[i]);
  const tp_expr *element = rule->compute(l, op, operands, result);
  if (rule->takes != TP_FLOATS) return element;
  const tp_attr *rounding = tp_find_attr(&op->attrs, "roundingmode");
  if (rounding && (rounding->kind != TP_ATTR_INTEGER || rounding->number.integer != 0))
    tp_op_unsupported(l->ctx, op, "only rounding to nearest even is supported");
  const unsigned flags = tp_fastmath_of(l->ctx, op);
  tp_note_freedoms(l, (tp_op)op->def->code, flags);
  return tp_under_promises(l->core, flags, element, operands, count);
}

void tp_lower_elementwise(tp_lowering *l, const tp_operation *op) {
  const tp_elementwise *rule = op->def->data;
  check_types(l, op, rule);
  const size_t count = op->operands.count, rank = op->operands.items[0]->type->rank;
  const tp_expr *operands[TP_MAX_OPERANDS] = {0};
  if (rank == 0) {
    for (size_t i = 0; i < count; i++) operands[i] = tp_scalar_of(l, op->operands.items[i]);
    for (size_t r = 0; r <= rule->extra_results; r++)
      tp_set_scalar_result(l, op, r, compute_element(l, op, operands, r));
    return;
  }

  const tp_expr **shape =
      TP_COPY_ARRAY(l->arena, const tp_expr *, tp_operand(l, op, 0)->shape, rank);
  for (size_t i = 1; i < count; i++)
    for (size_t d = 0; d < rank; d++)
      shape[d] = tp_same_size(l, shape[d], tp_operand(l, op, i)->shape[d]);
  for (size_t r = 0; r <= rule->extra_results; r++) {
    const tp_expr **index = tp_indices(l->core, rank, shape);
    for (size_t i = 0; i < count; i++) operands[i] = tp_read(l->core, tp_operand(l, op, i), index);
    tp_enter_ranges(l, rank, index, shape);
    const tp_expr *element = compute_element(l, op, operands, r);
    tp_leave_ranges(l, rank);
    tp_set_result(l, op, r, tp_computed(l->core, rank, shape, index, element));
  }
}

const tp_expr *tp_compute_code(tp_lowering *l, const tp_operation *op,
                               const tp_expr *const *operands, size_t result) {
  (void)result;
  const tp_op code = (tp_op)op->def->code;
  return tp_op_info_of(code)->arity == 2
             ? tp_wrapping_binary(l->core, code, operands[0], operands[1])
             : tp_apply(l->core, code, operands);
}

const tp_expr *tp_poison_unless(tp_core *core, const tp_expr *is_defined, const tp_expr *value) {
  return tp_select(core, is_defined, value, tp_poison(core, value->type));
}

bool tp_has_overflow_flag(tp_context *ctx, const tp_operation *op, const char *flag) {
  const tp_attr *flags = tp_find_attr(&op->attrs, "overflowFlags");
  return flags && tp_lists_word(tp_attr_word(ctx, flags), flag);
}

/* A word where a later release may have added a flag. */
static bool at_unknown_flag(tp_parser ahead) {
  if (!tp_word_length(&ahead) || tp_peek(&ahead, "fastmath")) return false;
  tp_skip_token(&ahead);
  return tp_peek(&ahead, ":") || tp_peek(&ahead, "<") || tp_peek(&ahead, "fastmath");
}

void tp_parse_flags(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "exact")) tp_set_integer(p, op, "isExact", 1);
  if (tp_accept(p, "nneg")) tp_set_integer(p, op, "nonNeg", 1);
  if (tp_lists_word(op->def->properties, "roundingmode") && tp_word_length(p) &&
      !tp_peek(p, "fastmath"))
    tp_set_integer(p, op, "roundingmode", !tp_lists_word("to_nearest_even", tp_parse_word(p)));
  if (tp_accept(p, "overflow")) tp_parse_enum(p, op, "overflowFlags");
  if (at_unknown_flag(*p))
    tp_op_unsupported(p->ctx, op, "the flag `%s` is not supported", tp_parse_word(p));
  if (tp_accept(p, "fastmath")) tp_parse_enum(p, op, "fastmath");
  tp_parse_attr_dict(p, op);
}

const tp_type *tp_parse_operands_of_one_type(tp_parser *p, tp_operation *op) {
  for (size_t i = 0; i < op->def->operands; i++) {
    if (i > 0) tp_expect(p, ",");
    tp_parse_operand(p, op);
  }
  tp_parse_flags(p, op);
  tp_expect(p, ":");
  const size_t start = p->at;
  const tp_type *type = tp_parse_type(p);
  for (size_t i = 0; i < op->operands.count; i++)
    tp_check_use(p, op->operands.items[i], type, tp_since(p, start));
  return type;
}

void tp_parse_elementwise(tp_parser *p, tp_operation *op) {
  tp_add_result(p, op, tp_parse_operands_of_one_type(p, op));
}

void tp_parse_predicate(tp_parser *p, tp_operation *op) {
  const tp_type *type = tp_parse_operands_of_one_type(p, op);
  const tp_type *result = tp_parser_scalar_type(p, TP_I1);
  if (type->element != type)
    result = tp_shaped_type(p->arena, type->kind, result, type->rank, type->shape);
  else if (type->kind != TP_TYPE_SCALAR)
    tp_op_unsupported(p->ctx, op, "the type %s is not supported", type->spelling);
  tp_add_result(p, op, result);
}

void tp_parse_conversion(tp_parser *p, tp_operation *op) {
  const tp_ssa *operand = tp_parse_operand(p, op);
  tp_parse_flags(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, operand);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}
