/* Scalar ops in Z3's theories. Each must agree with tp_op_compute(). */
#include "smt/session.h"

static Z3_ast numeral_like(tp_session *s, Z3_ast term, int value) {
  return TP_Z3(s, mk_int, value, TP_Z3(s, get_sort, term));
}

static Z3_ast ite(tp_session *s, Z3_ast condition, Z3_ast then, Z3_ast otherwise) {
  return TP_Z3(s, mk_ite, condition, then, otherwise);
}

static Z3_ast negated(tp_session *s, Z3_ast a) {
  return TP_Z3(s, mk_unary_minus, a);
}

/* For index and the reals. */
static Z3_ast encode_ordered(tp_session *s, tp_op op, Z3_ast a, Z3_ast b) {
  const Z3_ast both[] = {a, b};
  switch (op) {
  case TP_OP_ADD: return TP_Z3(s, mk_add, 2, both);
  case TP_OP_SUB: return TP_Z3(s, mk_sub, 2, both);
  case TP_OP_MUL: return TP_Z3(s, mk_mul, 2, both);
  case TP_OP_NEG: return negated(s, a);
  case TP_OP_ABS: return ite(s, TP_Z3(s, mk_lt, a, numeral_like(s, a, 0)), negated(s, a), a);
  case TP_OP_MAX:
  case TP_OP_MAXNUM: return ite(s, TP_Z3(s, mk_le, a, b), b, a);
  case TP_OP_MIN:
  case TP_OP_MINNUM: return ite(s, TP_Z3(s, mk_le, a, b), a, b);
  case TP_OP_EQ: return TP_Z3(s, mk_eq, a, b);
  case TP_OP_LT: return TP_Z3(s, mk_lt, a, b);
  case TP_OP_LE: return TP_Z3(s, mk_le, a, b);
  default: return NULL;
  }
}

/* SMT-LIB's div and mod round down only for a positive divisor. */
static Z3_ast divide_index(tp_session *s, const tp_expr *expr, Z3_ast a, Z3_ast b) {
  const bool wants_quotient = expr->op == TP_OP_FLOORDIV;
  Z3_ast positive = wants_quotient ? TP_Z3(s, mk_div, a, b) : TP_Z3(s, mk_mod, a, b);
  if (expr->args[1]->low > 0) return positive;
  Z3_ast zero = numeral_like(s, a, 0), otherwise = wants_quotient ? zero : a;
  if (expr->args[1]->low < 0) {
    Z3_ast minus_a = negated(s, a), minus_b = negated(s, b);
    Z3_ast negative = wants_quotient ? TP_Z3(s, mk_div, minus_a, minus_b)
                                     : negated(s, TP_Z3(s, mk_mod, minus_a, minus_b));
    otherwise = ite(s, TP_Z3(s, mk_lt, b, zero), negative, otherwise);
  }
  return ite(s, TP_Z3(s, mk_gt, b, zero), positive, otherwise);
}

static Z3_ast divide_bits(tp_session *s, tp_op op, Z3_ast a, Z3_ast b) {
  Z3_ast zero = numeral_like(s, a, 0), one = numeral_like(s, a, 1);
  Z3_ast quotient = op == TP_OP_DIVU ? TP_Z3(s, mk_bvudiv, a, b) : TP_Z3(s, mk_bvsdiv, a, b);
  if (op == TP_OP_FLOORDIV || op == TP_OP_CEILDIV) {
    Z3_ast remainder = TP_Z3(s, mk_bvsrem, a, b);
    Z3_ast is_negative = TP_Z3(s, mk_bvslt, TP_Z3(s, mk_bvxor, remainder, b), zero);
    Z3_ast rounded = op == TP_OP_FLOORDIV
                         ? ite(s, is_negative, TP_Z3(s, mk_bvsub, quotient, one), quotient)
                         : ite(s, is_negative, quotient, TP_Z3(s, mk_bvadd, quotient, one));
    quotient = ite(s, TP_Z3(s, mk_eq, remainder, zero), quotient, rounded);
  }
  return ite(s, TP_Z3(s, mk_eq, b, zero), zero, quotient);
}

static Z3_ast extend(tp_session *s, bool is_signed, unsigned bits, Z3_ast a) {
  return is_signed ? TP_Z3(s, mk_sign_ext, bits, a) : TP_Z3(s, mk_zero_ext, bits, a);
}

static Z3_ast high_product(tp_session *s, bool is_signed, unsigned bits, Z3_ast a, Z3_ast b) {
  Z3_ast wide_a = extend(s, is_signed, bits, a), wide_b = extend(s, is_signed, bits, b);
  return TP_Z3(s, mk_extract, 2 * bits - 1, bits, TP_Z3(s, mk_bvmul, wide_a, wide_b));
}

static Z3_ast encode_bits(tp_session *s, tp_op op, unsigned bits, Z3_ast a, Z3_ast b) {
  static Z3_ast (*const direct[TP_OP_COUNT])(Z3_context, Z3_ast, Z3_ast) = {
      [TP_OP_ADD] = Z3_mk_bvadd,   [TP_OP_SUB] = Z3_mk_bvsub,      [TP_OP_MUL] = Z3_mk_bvmul,
      [TP_OP_EQ] = Z3_mk_eq,       [TP_OP_LT] = Z3_mk_bvslt,       [TP_OP_LE] = Z3_mk_bvsle,
      [TP_OP_LTU] = Z3_mk_bvult,   [TP_OP_LEU] = Z3_mk_bvule,      [TP_OP_AND] = Z3_mk_bvand,
      [TP_OP_OR] = Z3_mk_bvor,     [TP_OP_XOR] = Z3_mk_bvxor,      [TP_OP_SHL] = Z3_mk_bvshl,
      [TP_OP_SHRS] = Z3_mk_bvashr, [TP_OP_SHRU] = Z3_mk_bvlshr,    [TP_OP_REMS] = Z3_mk_bvsrem,
      [TP_OP_REMU] = Z3_mk_bvurem, [TP_OP_FLOORMOD] = Z3_mk_bvsmod};
  switch (op) {
  case TP_OP_NEG: return TP_Z3(s, mk_bvneg, a);
  case TP_OP_ABS: {
    Z3_ast is_negative = TP_Z3(s, mk_bvslt, a, numeral_like(s, a, 0));
    return ite(s, is_negative, TP_Z3(s, mk_bvneg, a), a);
  }
  case TP_OP_MAX: return ite(s, TP_Z3(s, mk_bvsle, a, b), b, a);
  case TP_OP_MIN: return ite(s, TP_Z3(s, mk_bvsle, a, b), a, b);
  case TP_OP_MAXU: return ite(s, TP_Z3(s, mk_bvule, a, b), b, a);
  case TP_OP_MINU: return ite(s, TP_Z3(s, mk_bvule, a, b), a, b);
  case TP_OP_DIVS:
  case TP_OP_DIVU:
  case TP_OP_FLOORDIV:
  case TP_OP_CEILDIV: return divide_bits(s, op, a, b);
  case TP_OP_MULHIS:
  case TP_OP_MULHIU: return high_product(s, op == TP_OP_MULHIS, bits, a, b);
  default: return direct[op] ? tp_z3_checked(s, direct[op](s->z3, a, b)) : NULL;
  }
}

static Z3_ast to_bits(tp_session *s, tp_dtype type, Z3_ast term) {
  if (type != TP_I1) return term;
  Z3_sort bit = TP_Z3(s, mk_bv_sort, 1);
  Z3_ast one = TP_Z3(s, mk_int, 1, bit);
  return ite(s, term, one, TP_Z3(s, mk_int, 0, bit));
}

static Z3_ast from_bits(tp_session *s, tp_dtype type, Z3_ast term) {
  return type == TP_I1 && term ? TP_Z3(s, mk_eq, term, numeral_like(s, term, 1)) : term;
}

/* The number that the low bits of an Int stand for. Z3 is poor at going between Int and bit
 * vectors, so integers that are made from indices stay Int wherever they can. */
static Z3_ast wrapped(tp_session *s, Z3_ast integer, unsigned bits, bool is_signed) {
  Z3_ast span = tp_z3_power_of_two(s, bits), zero = numeral_like(s, integer, 0);
  Z3_ast bias = is_signed ? tp_z3_power_of_two(s, bits - 1) : zero;
  Z3_ast raised = encode_ordered(s, TP_OP_ADD, integer, bias);
  Z3_ast fits = tp_z3_and(s, TP_Z3(s, mk_le, zero, raised), TP_Z3(s, mk_lt, raised, span));
  return ite(s, fits, integer, encode_ordered(s, TP_OP_SUB, TP_Z3(s, mk_mod, raised, span), bias));
}

Z3_ast tp_encode_number(tp_session *s, const tp_expr *conversion, tp_z3_term operand) {
  const tp_dtype from = conversion->args[0]->type;
  Z3_ast integer = from == TP_INDEX ? operand.value : operand.as_integer;
  return integer ? wrapped(s, integer, tp_dtype_bits(from), conversion->op == TP_OP_CAST) : NULL;
}

static tp_z3_term encode_conversion(tp_session *s, const tp_expr *expr, tp_z3_term operand) {
  const tp_dtype from = expr->args[0]->type, to = expr->type;
  if (tp_is_float(from) || tp_is_float(to) || expr->op == TP_OP_BITCAST) return (tp_z3_term){0};
  const unsigned from_width = tp_dtype_bits(from), to_width = tp_dtype_bits(to);
  const bool is_signed = expr->op == TP_OP_CAST;
  if (from == TP_INDEX)
    return (tp_z3_term){.value = from_bits(s, to, TP_Z3(s, mk_int2bv, to_width, operand.value)),
                        .as_integer = to == TP_I1 ? NULL : operand.value};
  Z3_ast bits = to_bits(s, from, operand.value);
  Z3_ast number = operand.as_integer ? wrapped(s, operand.as_integer, from_width, is_signed) : NULL;
  if (to == TP_INDEX)
    return (tp_z3_term){.value = number ? number : TP_Z3(s, mk_bv2int, bits, is_signed)};
  bits = to_width <= from_width ? from_bits(s, to, TP_Z3(s, mk_extract, to_width - 1, 0, bits))
                                : extend(s, is_signed, to_width - from_width, bits);
  return (tp_z3_term){.value = bits, .as_integer = to == TP_I1 ? NULL : number};
}

static tp_z3_term encode_integer_op(tp_session *s, const tp_expr *expr, tp_z3_term a,
                                    tp_z3_term b) {
  const tp_op op = expr->op;
  const tp_dtype type = expr->args[0]->type;
  const unsigned bits = tp_dtype_bits(type);
  const bool are_indices = a.as_integer && b.as_integer;
  if (tp_op_info_of(op)->is_predicate && are_indices) {
    const bool is_signed = op != TP_OP_LTU && op != TP_OP_LEU;
    const tp_op ordering = op == TP_OP_LTU ? TP_OP_LT : op == TP_OP_LEU ? TP_OP_LE : op;
    Z3_ast left = wrapped(s, a.as_integer, bits, is_signed);
    return (tp_z3_term){
        .value = encode_ordered(s, ordering, left, wrapped(s, b.as_integer, bits, is_signed))};
  }
  Z3_ast left = to_bits(s, type, a.value);
  Z3_ast result = encode_bits(s, op, bits, left, to_bits(s, type, b.value));
  if (tp_op_info_of(op)->is_predicate) return (tp_z3_term){.value = result};
  const bool keeps_low_bits = op == TP_OP_ADD || op == TP_OP_SUB || op == TP_OP_MUL;
  return (tp_z3_term){.value = from_bits(s, type, result),
                      .as_integer = are_indices && keeps_low_bits
                                        ? encode_ordered(s, op, a.as_integer, b.as_integer)
                                        : NULL};
}

static bool may_be_infinite(const tp_expr *expr) {
  for (size_t i = 0; i < expr->arg_count; i++)
    if (expr->args[i]->flags & (TP_HAS_NON_FINITE | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ))
      return true;
  return false;
}

static Z3_ast are_same(tp_session *s, tp_z3_term a, tp_z3_term b) {
  Z3_ast are_equal = TP_Z3(s, mk_eq, a.value, b.value);
  if (!a.is_nan) return are_equal;
  return ite(s, a.is_nan, b.is_nan, tp_z3_and(s, TP_Z3(s, mk_not, b.is_nan), are_equal));
}

static tp_z3_term encode_float_op(tp_session *s, const tp_expr *expr, tp_z3_term a, tp_z3_term b) {
  const tp_op op = expr->op;
  if (op == TP_OP_SAME) return (tp_z3_term){.value = are_same(s, a, b)};
  if (op == TP_OP_ISNAN && a.is_nan) return (tp_z3_term){.value = a.is_nan};
  if (s->floats == TP_FLOATS_OPAQUE || may_be_infinite(expr)) return (tp_z3_term){0};
  if (op == TP_OP_ISNAN) return (tp_z3_term){.value = tp_z3_truth(s, false)};
  const bool divides_safely = op == TP_OP_DIVF && !(expr->flags & TP_HAS_NON_FINITE);
  Z3_ast value =
      divides_safely ? TP_Z3(s, mk_div, a.value, b.value) : encode_ordered(s, op, a.value, b.value);
  if (!value || !a.is_nan) return (tp_z3_term){.value = value};
  Z3_ast has_nan = tp_z3_or(s, a.is_nan, b.is_nan);
  if (tp_op_info_of(op)->is_predicate)
    return (tp_z3_term){.value = tp_z3_and(s, TP_Z3(s, mk_not, has_nan), value)};
  if (op != TP_OP_MAXNUM && op != TP_OP_MINNUM) return (tp_z3_term){value, has_nan, NULL};
  value = ite(s, a.is_nan, b.value, ite(s, b.is_nan, a.value, value));
  return (tp_z3_term){value, tp_z3_and(s, a.is_nan, b.is_nan), NULL};
}

static Z3_ast encode_logic(tp_session *s, const tp_expr *expr, Z3_ast a, Z3_ast b) {
  if (expr->op == TP_OP_AND) return tp_z3_and(s, a, b);
  if (expr->op == TP_OP_OR) return tp_z3_or(s, a, b);
  return tp_is_true(expr->args[1]) ? TP_Z3(s, mk_not, a) : TP_Z3(s, mk_xor, a, b);
}

tp_z3_term tp_encode_op(tp_session *s, const tp_expr *expr, const tp_z3_term *args) {
  const tp_op op = expr->op;
  const tp_dtype from = expr->args[0]->type;
  const tp_z3_term a = args[0], b = args[expr->arg_count - 1];
  if (op >= TP_OP_CAST) return encode_conversion(s, expr, a);
  if (tp_is_float(from)) return encode_float_op(s, expr, a, b);
  if (from == TP_INDEX) {
    const bool divides = op == TP_OP_FLOORDIV || op == TP_OP_FLOORMOD;
    return (tp_z3_term){.value = divides ? divide_index(s, expr, a.value, b.value)
                                         : encode_ordered(s, op, a.value, b.value)};
  }
  if (from == TP_I1 && (op == TP_OP_AND || op == TP_OP_OR || op == TP_OP_XOR))
    return (tp_z3_term){.value = encode_logic(s, expr, a.value, b.value)};
  return encode_integer_op(s, expr, a, b);
}
