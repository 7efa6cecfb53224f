/* The builders of expressions, and the exact laws that they simplify by. */
#include "core/node.h"
#include "core/rewrite.h"
#include "core/sum.h"

#include <math.h>
#include <stdlib.h>

const tp_expr *tp_constant(tp_core *core, tp_dtype type, tp_number number) {
  if (tp_is_float(type) && isnan(number.real)) number.real = NAN;
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_CONSTANT, .type = type, .number = number});
}

const tp_expr *tp_index(tp_core *core, int64_t value) {
  return tp_constant(core, TP_INDEX, (tp_number){.integer = value});
}

const tp_expr *tp_bool(tp_core *core, bool value) {
  return tp_constant(core, TP_I1, (tp_number){.integer = value ? -1 : 0});
}

const tp_expr *tp_integer(tp_core *core, tp_dtype type, int64_t value) {
  return tp_constant(core, type,
                     tp_op_compute(TP_OP_CAST, type, TP_I64, &(tp_number){.integer = value}));
}

const tp_expr *tp_real(tp_core *core, tp_dtype type, double value) {
  return tp_constant(core, type,
                     tp_op_compute(TP_OP_CAST, type, TP_F64, &(tp_number){.real = value}));
}

const tp_expr *tp_undefined(tp_core *core, tp_dtype type) {
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_UNDEFINED, .type = type});
}

const tp_expr *tp_poison(tp_core *core, tp_dtype type) {
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_UNDEFINED, .type = type, .number.integer = 1});
}

static const tp_expr *undefined_like(tp_core *core, const tp_expr *undefined, tp_dtype type) {
  return tp_is_poison(undefined) ? tp_poison(core, type) : tp_undefined(core, type);
}

const tp_expr *tp_identity(tp_core *core, tp_op op, tp_dtype type) {
  return tp_constant(core, type, tp_op_identity(op, type));
}

static void expect_type(tp_core *core, const tp_expr *expr, tp_dtype type) {
  if (expr->type != type)
    tp_raise(core->ctx, TP_INTERNAL_ERROR, core->loc, "an operand is %s where %s is needed",
             tp_dtype_name(expr->type), tp_dtype_name(type));
}

static void refuse_bits_of_nan(tp_core *core, const tp_expr *operand) {
  if (tp_is_constant(operand) && tp_is_float(operand->type) && isnan(operand->number.real))
    tp_raise(core->ctx, TP_UNSUPPORTED, core->loc,
             "the sign and the payload of a NaN are not modelled");
}

static bool is_negation(const tp_expr *expr) {
  return tp_is_op(expr, TP_OP_XOR) && expr->type == TP_I1 && tp_is_true(expr->args[1]);
}

const tp_expr *tp_not(tp_core *core, const tp_expr *condition) {
  expect_type(core, condition, TP_I1);
  if (tp_is_constant(condition)) return tp_bool(core, tp_is_false(condition));
  if (condition->kind == TP_EXPR_UNDEFINED) return condition;
  if (is_negation(condition)) return condition->args[0];
  if (tp_is_op(condition, TP_OP_LE) && condition->args[0]->type == TP_INDEX)
    return tp_lt(core, condition->args[1], condition->args[0]);
  return tp_op_node(core, TP_OP_XOR, TP_I1, (const tp_expr *[]){condition, tp_bool(core, true)});
}

/* On one bit, every arithmetic op is a logical one. */
static tp_op as_logical(tp_op op) {
  switch (op) {
  case TP_OP_ADD:
  case TP_OP_SUB: return TP_OP_XOR;
  case TP_OP_MUL:
  case TP_OP_MAX:
  case TP_OP_MINU: return TP_OP_AND;
  case TP_OP_MIN:
  case TP_OP_MAXU: return TP_OP_OR;
  default: return op;
  }
}

static bool has_exact_reciprocal(const tp_expr *constant) {
  int exponent;
  const double value = constant->number.real, reciprocal = 1 / value;
  return fabs(frexp(value, &exponent)) == 0.5 && isfinite(reciprocal) &&
         tp_float_round(constant->type, reciprocal) == reciprocal;
}

/* Whether the bounds of `index` lie within the signed values of `type`. */
static bool fits_in(const tp_expr *index, tp_dtype type) {
  const int64_t limit = (int64_t)(((uint64_t)1 << (tp_dtype_bits(type) - 1)) - 1);
  const bool is_bounded = index->low != INT64_MIN && index->high != INT64_MAX;
  return is_bounded && index->low >= -limit - 1 && index->high <= limit;
}

/* The index that is the same number as `integer`, by its form; or NULL. */
static const tp_expr *as_index(tp_core *core, const tp_expr *integer) {
  if (tp_is_float(integer->type) || integer->type == TP_INDEX || integer->type == TP_I1)
    return NULL;
  if (tp_is_constant(integer))
    return llabs(integer->number.integer / 2) < INT32_MAX ? tp_index(core, integer->number.integer)
                                                          : NULL;
  const tp_expr *source = tp_is_op(integer, TP_OP_CAST) ? integer->args[0] : NULL;
  const bool is_index = source && source->type == TP_INDEX && tp_is_pure(source);
  return is_index && fits_in(source, integer->type) ? source : NULL;
}

/* `a op b` by a law of two operands, or NULL. */
static const tp_expr *simplify_binary(tp_core *core, tp_op op, const tp_expr *a, const tp_expr *b) {
  if (tp_op_info_of(op)->is_commutative && tp_is_constant(a) && !tp_is_constant(b))
    return simplify_binary(core, op, b, a);
  if (a == b && tp_op_can_reduce(op) && tp_op_is_idempotent(op)) return a;
  if (a == b && (op == TP_OP_SUB || op == TP_OP_XOR) && !tp_is_float(a->type) &&
      !(a->flags & TP_MAY_BE_UNDEFINED))
    return tp_integer(core, a->type, 0);
  const bool compares = op == TP_OP_EQ || op == TP_OP_LT || op == TP_OP_LE;
  const tp_expr *left = compares ? as_index(core, a) : NULL,
                *right = left ? as_index(core, b) : NULL;
  if (right) return tp_binary(core, op, left, right);
  if (!tp_is_constant(b)) return NULL;
  if (tp_op_absorbs(op, b->type, b->number)) return a->flags & TP_MAY_BE_POISON ? NULL : b;
  if (op == TP_OP_DIVF && has_exact_reciprocal(b))
    return tp_mul(core, a, tp_real(core, b->type, 1 / b->number.real));
  if (a->type == TP_INDEX) return NULL;
  if (tp_op_can_reduce(op) && b == tp_identity(core, op, b->type)) return a;
  if (op == TP_OP_SUB && b->number.integer == 0) return a;
  return op == TP_OP_XOR && a->type == TP_I1 ? tp_not(core, a) : NULL;
}

static bool holds_poison(const tp_expr *expr) {
  return expr->flags & TP_HAS_UNDEFINED && expr->flags & TP_MAY_BE_POISON;
}

static bool loses_poison(tp_core *core, tp_op op, const tp_expr *operand, const tp_expr *result) {
  if (!holds_poison(operand)) return false;
  const bool may_cancel = op == TP_OP_ADD || op == TP_OP_SUB;
  for (size_t i = 0; may_cancel && i < tp_term_count(operand); i++) {
    const tp_expr *atom = tp_term_at(operand, i).atom;
    if (holds_poison(atom) && !tp_contains(core, result, atom)) return true;
  }
  return !holds_poison(result);
}

/* The normal form of indices drops an operand that cancels, or that its bounds settle. One that may
 * be poison stays, as the condition of a choice between equals. */
static const tp_expr *apply_keeping_poison(tp_core *core, tp_op op,
                                           const tp_expr *const *operands) {
  const tp_expr *result = tp_apply_index(core, op, operands);
  for (size_t i = 0; i < tp_op_info_of(op)->arity; i++)
    if (loses_poison(core, op, operands[i], result))
      result = tp_select(core, tp_convert(core, TP_OP_CAST, TP_I1, operands[i]), result, result);
  return result;
}

static void refuse_storage_type(tp_core *core, tp_dtype type) {
  if (tp_is_storage_only(type))
    tp_raise(core->ctx, TP_UNSUPPORTED, core->loc,
             "%s is supported only where it is moved or converted to and from floats",
             tp_dtype_name(type));
}

const tp_expr *tp_apply(tp_core *core, tp_op op, const tp_expr *const *operands) {
  const tp_dtype from = operands[0]->type;
  if (op != TP_OP_SAME) refuse_storage_type(core, from);
  if (from == TP_I1) op = as_logical(op);
  if (op == TP_OP_COPYSIGN) refuse_bits_of_nan(core, operands[1]);
  const tp_op_info *info = tp_op_info_of(op);
  const tp_dtype type = info->is_predicate ? TP_I1 : from;
  tp_number numbers[TP_MAX_OPERANDS] = {{0}};
  bool is_constant = true, is_undefined = false, is_poison = false;
  unsigned flags = 0;
  for (size_t i = 0; i < info->arity; i++) {
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers pass `arity` operands. */
    expect_type(core, operands[i], from);
    is_constant &= tp_is_constant(operands[i]);
    is_undefined |= operands[i]->kind == TP_EXPR_UNDEFINED;
    is_poison |= tp_is_poison(operands[i]);
    flags |= operands[i]->flags;
    numbers[i] = operands[i]->number;
  }
  if (is_poison) return tp_poison(core, type);
  /* A float result is folded only if it is exact, or a proof would depend on its rounding. */
  if (is_constant && from != TP_INDEX && tp_op_is_exact(op, type, from, numbers))
    return tp_constant(core, type, tp_op_compute(op, type, from, numbers));
  const tp_expr *simple =
      info->arity == 2 ? simplify_binary(core, op, operands[0], operands[1]) : NULL;
  if (simple) return simple;
  const bool may_be_absorbed = !tp_is_float(from) && tp_op_can_absorb(op);
  if (is_undefined && !may_be_absorbed && !(flags & TP_MAY_BE_POISON))
    return tp_undefined(core, type);
  if (is_undefined && from == TP_INDEX && !may_be_absorbed) return tp_poison(core, type);
  const bool keeps_poison = may_be_absorbed && flags & TP_MAY_BE_POISON &&
                            (tp_is_false(operands[0]) || tp_is_false(operands[1]));
  if (from == TP_INDEX && !is_undefined && !keeps_poison)
    return apply_keeping_poison(core, op, operands);
  if (op == TP_OP_NEG && tp_is_op(operands[0], TP_OP_NEG)) return operands[0]->args[0];
  return tp_op_node(core, op, type, operands);
}

const tp_expr *tp_unary(tp_core *core, tp_op op, const tp_expr *operand) {
  return tp_apply(core, op, (const tp_expr *[TP_MAX_OPERANDS]){operand, operand, operand});
}

const tp_expr *tp_binary(tp_core *core, tp_op op, const tp_expr *left, const tp_expr *right) {
  return tp_apply(core, op, (const tp_expr *[TP_MAX_OPERANDS]){left, right, right});
}

/* Whether `conversion` keeps the number that its operand stands for. */
static bool keeps_value(const tp_expr *conversion) {
  const tp_expr *operand = conversion->args[0];
  const tp_dtype from = operand->type, to = conversion->type;
  if (tp_is_float(from) || tp_is_float(to))
    return tp_is_float(from) && tp_is_float(to) && tp_float_holds(to, from);
  if (from != TP_INDEX) return tp_dtype_bits(to) > tp_dtype_bits(from);
  return operand->low >= 0 && fits_in(operand, to);
}

/* Whether `middle` is a cast between integers that a further signed cast to `to` makes needless. */
static bool passes_through(const tp_expr *middle, tp_dtype to) {
  if (!tp_is_op(middle, TP_OP_CAST)) return false;
  const tp_expr *source = middle->args[0];
  if (tp_is_float(source->type) || tp_is_float(middle->type) || tp_is_float(to)) return false;
  if (source->type == TP_INDEX && fits_in(source, middle->type)) return true;
  return to != TP_INDEX && tp_dtype_bits(to) <= tp_dtype_bits(middle->type);
}

const tp_expr *tp_convert(tp_core *core, tp_op op, tp_dtype to, const tp_expr *operand) {
  operand = tp_narrowed(core, operand);
  const tp_dtype from = operand->type;
  if (to == from) return operand;
  if (op != TP_OP_BITCAST && !tp_is_float(to)) refuse_storage_type(core, from);
  if (op != TP_OP_BITCAST && (to == TP_F8E8M0FNU || !tp_is_float(from)))
    refuse_storage_type(core, to);
  if (op == TP_OP_BITCAST && tp_is_op(operand, op) && operand->args[0]->type == to)
    return operand->args[0];
  if (op == TP_OP_BITCAST) refuse_bits_of_nan(core, operand);
  if (operand->kind == TP_EXPR_UNDEFINED) return undefined_like(core, operand, to);
  const bool sign_matters = tp_is_float(from) != tp_is_float(to) ||
                            (!tp_is_float(to) && tp_dtype_bits(to) > tp_dtype_bits(from));
  if (op == TP_OP_CASTU && !sign_matters) op = TP_OP_CAST;
  if (tp_is_constant(operand))
    return tp_constant(core, to, tp_op_compute(op, to, from, &operand->number));

  if (op == TP_OP_CAST && passes_through(operand, to))
    return tp_convert(core, op, to, operand->args[0]);
  const bool is_conversion = tp_is_op(operand, TP_OP_CAST) || tp_is_op(operand, TP_OP_CASTU);
  if (op != TP_OP_BITCAST && is_conversion && keeps_value(operand)) {
    const tp_expr *source = operand->args[0];
    /* After a sign extension, an unsigned conversion sees other bits than in the source. */
    if (tp_is_float(from)) return tp_convert(core, op, to, source);
    if (op == TP_OP_CAST || operand->op == TP_OP_CASTU || source->type == TP_INDEX)
      return tp_convert(core, operand->op, to, source);
  }
  return tp_op_node(core, op, to, &operand);
}

const tp_expr *tp_wrap_index(tp_core *core, const tp_expr *index) {
  return tp_convert(core, TP_OP_CAST, TP_INDEX, tp_convert(core, TP_OP_CAST, TP_I64, index));
}

const tp_expr *tp_select(tp_core *core, const tp_expr *condition, const tp_expr *then,
                         const tp_expr *otherwise) {
  expect_type(core, condition, TP_I1);
  expect_type(core, otherwise, then->type);
  if (tp_is_constant(condition)) return tp_is_true(condition) ? then : otherwise;
  if (condition->kind == TP_EXPR_UNDEFINED) return undefined_like(core, condition, then->type);
  if (is_negation(condition)) return tp_select(core, condition->args[0], otherwise, then);
  if (then->kind == TP_EXPR_SELECT && then->args[0] == condition) then = then->args[1];
  if (otherwise->kind == TP_EXPR_SELECT && otherwise->args[0] == condition)
    otherwise = otherwise->args[2];
  if (then == otherwise && (tp_is_pure(condition) || then->kind == TP_EXPR_UNDEFINED)) return then;
  if (then->type == TP_I1 && tp_is_pure(condition) && tp_is_pure(then) && tp_is_pure(otherwise)) {
    if (tp_is_true(then)) return tp_or(core, condition, otherwise);
    if (tp_is_true(otherwise)) return tp_implies(core, condition, then);
    return tp_or(core, tp_and(core, condition, then),
                 tp_and(core, tp_not(core, condition), otherwise));
  }
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_SELECT,
                                   .type = then->type,
                                   .arg_count = 3,
                                   .args = (const tp_expr *[]){condition, then, otherwise}});
}

const tp_expr *tp_reduce(tp_core *core, tp_op op, const tp_expr *variable, const tp_expr *extent,
                         const tp_expr *body) {
  if (body->type == TP_I1) op = as_logical(op);
  const tp_expr *identity = tp_identity(core, op, body->type);
  if (extent->high <= 0 || body == identity) return identity;
  if (extent == tp_index(core, 1))
    return tp_substitute(core, body, &variable, (const tp_expr *[]){tp_index(core, 0)}, 1);
  return tp_intern(core, (tp_expr){.kind = TP_EXPR_REDUCE,
                                   .op = op,
                                   .type = body->type,
                                   .arg_count = 3,
                                   .args = (const tp_expr *[]){variable, extent, body}});
}

const tp_expr *tp_implies(tp_core *core, const tp_expr *premise, const tp_expr *conclusion) {
  return tp_or(core, tp_not(core, premise), conclusion);
}

const tp_expr *tp_in_range(tp_core *core, const tp_expr *index, const tp_expr *extent) {
  return tp_and(core, tp_le(core, tp_index(core, 0), index), tp_lt(core, index, extent));
}
