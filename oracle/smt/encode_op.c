/* Scalar ops in Z3's theories. Each must agree with tp_op_compute(). */
#include "smt/encode.h"

static Z3_ast numeral_like(Z3_context z3, Z3_ast term, int value) {
  return Z3_mk_int(z3, value, Z3_get_sort(z3, term));
}

/* For index and the reals. */
static Z3_ast encode_ordered(Z3_context z3, tp_op op, Z3_ast a, Z3_ast b) {
  switch (op) {
  case TP_OP_ADD: return Z3_mk_add(z3, 2, (Z3_ast[]){a, b});
  case TP_OP_SUB: return Z3_mk_sub(z3, 2, (Z3_ast[]){a, b});
  case TP_OP_MUL: return Z3_mk_mul(z3, 2, (Z3_ast[]){a, b});
  case TP_OP_NEG: return Z3_mk_unary_minus(z3, a);
  case TP_OP_ABS:
    return Z3_mk_ite(z3, Z3_mk_lt(z3, a, numeral_like(z3, a, 0)), Z3_mk_unary_minus(z3, a), a);
  case TP_OP_MAX:
  case TP_OP_MAXNUM: return Z3_mk_ite(z3, Z3_mk_le(z3, a, b), b, a);
  case TP_OP_MIN:
  case TP_OP_MINNUM: return Z3_mk_ite(z3, Z3_mk_le(z3, a, b), a, b);
  case TP_OP_EQ: return Z3_mk_eq(z3, a, b);
  case TP_OP_LT: return Z3_mk_lt(z3, a, b);
  case TP_OP_LE: return Z3_mk_le(z3, a, b);
  case TP_OP_ISNAN: return Z3_mk_false(z3);
  default: return NULL;
  }
}

/* SMT-LIB's div and mod round down only for a positive divisor. */
static Z3_ast divide_index(Z3_context z3, const tp_expr *expr, Z3_ast a, Z3_ast b) {
  const bool wants_quotient = expr->op == TP_OP_FLOORDIV;
  Z3_ast positive = wants_quotient ? Z3_mk_div(z3, a, b) : Z3_mk_mod(z3, a, b);
  if (expr->args[1]->low > 0) return positive;
  Z3_ast zero = numeral_like(z3, a, 0), otherwise = wants_quotient ? zero : a;
  if (expr->args[1]->low < 0) {
    Z3_ast minus_a = Z3_mk_unary_minus(z3, a), minus_b = Z3_mk_unary_minus(z3, b);
    Z3_ast negative = wants_quotient ? Z3_mk_div(z3, minus_a, minus_b)
                                     : Z3_mk_unary_minus(z3, Z3_mk_mod(z3, minus_a, minus_b));
    otherwise = Z3_mk_ite(z3, Z3_mk_lt(z3, b, zero), negative, otherwise);
  }
  return Z3_mk_ite(z3, Z3_mk_gt(z3, b, zero), positive, otherwise);
}

static Z3_ast divide_bits(Z3_context z3, tp_op op, Z3_ast a, Z3_ast b) {
  Z3_ast zero = numeral_like(z3, a, 0), one = numeral_like(z3, a, 1);
  Z3_ast quotient = op == TP_OP_DIVU ? Z3_mk_bvudiv(z3, a, b) : Z3_mk_bvsdiv(z3, a, b);
  Z3_ast remainder = Z3_mk_bvsrem(z3, a, b), is_whole = Z3_mk_eq(z3, remainder, zero);
  Z3_ast is_negative = Z3_mk_bvslt(z3, Z3_mk_bvxor(z3, remainder, b), zero);
  Z3_ast rounded =
      op == TP_OP_FLOORDIV  ? Z3_mk_ite(z3, is_negative, Z3_mk_bvsub(z3, quotient, one), quotient)
      : op == TP_OP_CEILDIV ? Z3_mk_ite(z3, is_negative, quotient, Z3_mk_bvadd(z3, quotient, one))
                            : quotient;
  return Z3_mk_ite(z3, Z3_mk_eq(z3, b, zero), zero, Z3_mk_ite(z3, is_whole, quotient, rounded));
}

static Z3_ast high_product(Z3_context z3, bool is_signed, unsigned bits, Z3_ast a, Z3_ast b) {
  Z3_ast (*extend)(Z3_context, unsigned, Z3_ast) = is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext;
  return Z3_mk_extract(z3, 2 * bits - 1, bits,
                       Z3_mk_bvmul(z3, extend(z3, bits, a), extend(z3, bits, b)));
}

static Z3_ast encode_bits(Z3_context z3, tp_op op, unsigned bits, Z3_ast a, Z3_ast b) {
  static Z3_ast (*const direct[TP_OP_COUNT])(Z3_context, Z3_ast, Z3_ast) = {
      [TP_OP_ADD] = Z3_mk_bvadd,   [TP_OP_SUB] = Z3_mk_bvsub,      [TP_OP_MUL] = Z3_mk_bvmul,
      [TP_OP_EQ] = Z3_mk_eq,       [TP_OP_LT] = Z3_mk_bvslt,       [TP_OP_LE] = Z3_mk_bvsle,
      [TP_OP_LTU] = Z3_mk_bvult,   [TP_OP_LEU] = Z3_mk_bvule,      [TP_OP_AND] = Z3_mk_bvand,
      [TP_OP_OR] = Z3_mk_bvor,     [TP_OP_XOR] = Z3_mk_bvxor,      [TP_OP_SHL] = Z3_mk_bvshl,
      [TP_OP_SHRS] = Z3_mk_bvashr, [TP_OP_SHRU] = Z3_mk_bvlshr,    [TP_OP_REMS] = Z3_mk_bvsrem,
      [TP_OP_REMU] = Z3_mk_bvurem, [TP_OP_FLOORMOD] = Z3_mk_bvsmod};
  switch (op) {
  case TP_OP_NEG: return Z3_mk_bvneg(z3, a);
  case TP_OP_ABS:
    return Z3_mk_ite(z3, Z3_mk_bvslt(z3, a, numeral_like(z3, a, 0)), Z3_mk_bvneg(z3, a), a);
  case TP_OP_MAX: return Z3_mk_ite(z3, Z3_mk_bvsle(z3, a, b), b, a);
  case TP_OP_MIN: return Z3_mk_ite(z3, Z3_mk_bvsle(z3, a, b), a, b);
  case TP_OP_MAXU: return Z3_mk_ite(z3, Z3_mk_bvule(z3, a, b), b, a);
  case TP_OP_MINU: return Z3_mk_ite(z3, Z3_mk_bvule(z3, a, b), a, b);
  case TP_OP_DIVS:
  case TP_OP_DIVU:
  case TP_OP_FLOORDIV:
  case TP_OP_CEILDIV: return divide_bits(z3, op, a, b);
  case TP_OP_MULHIS:
  case TP_OP_MULHIU: return high_product(z3, op == TP_OP_MULHIS, bits, a, b);
  default: return direct[op] ? direct[op](z3, a, b) : NULL;
  }
}

static Z3_ast to_bits(Z3_context z3, tp_dtype type, Z3_ast term) {
  if (type != TP_I1) return term;
  Z3_sort bit = Z3_mk_bv_sort(z3, 1);
  return Z3_mk_ite(z3, term, Z3_mk_int(z3, 1, bit), Z3_mk_int(z3, 0, bit));
}

static Z3_ast from_bits(Z3_context z3, tp_dtype type, Z3_ast term) {
  return type == TP_I1 && term ? Z3_mk_eq(z3, term, numeral_like(z3, term, 1)) : term;
}

static Z3_ast encode_conversion(Z3_context z3, const tp_expr *expr, Z3_ast operand) {
  const tp_dtype from = expr->args[0]->type, to = expr->type;
  if (tp_is_float(from) || tp_is_float(to) || expr->op == TP_OP_BITCAST) return NULL;
  const unsigned from_width = tp_dtype_bits(from), to_width = tp_dtype_bits(to);
  const bool is_signed = expr->op == TP_OP_CAST;
  if (from == TP_INDEX) return from_bits(z3, to, Z3_mk_int2bv(z3, to_width, operand));
  operand = to_bits(z3, from, operand);
  if (to == TP_INDEX) return Z3_mk_bv2int(z3, operand, is_signed);
  if (to_width <= from_width) return from_bits(z3, to, Z3_mk_extract(z3, to_width - 1, 0, operand));
  return (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, to_width - from_width, operand);
}

static bool are_operands_real(const tp_prover *prover, const tp_expr *expr) {
  for (size_t i = 0; i < expr->arg_count; i++)
    if (expr->args[i]->flags & (TP_HAS_NON_FINITE | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ))
      return false;
  return prover->is_finite;
}

Z3_ast tp_encode_op(tp_prover *prover, const tp_expr *expr, const Z3_ast *args) {
  Z3_context z3 = prover->solver->z3;
  const tp_op op = expr->op;
  const tp_dtype from = expr->args[0]->type;
  Z3_ast a = args[0], b = args[expr->arg_count - 1];
  if (op >= TP_OP_CAST) return encode_conversion(z3, expr, a);
  if (op == TP_OP_SAME) return Z3_mk_eq(z3, a, b);
  if (tp_is_float(from)) {
    if (!are_operands_real(prover, expr)) return NULL;
    const bool divides_safely = op == TP_OP_DIVF && !(expr->flags & TP_HAS_NON_FINITE);
    return divides_safely ? Z3_mk_div(z3, a, b) : encode_ordered(z3, op, a, b);
  }
  if (from == TP_INDEX)
    return op == TP_OP_FLOORDIV || op == TP_OP_FLOORMOD ? divide_index(z3, expr, a, b)
                                                        : encode_ordered(z3, op, a, b);
  if (from == TP_I1 && op == TP_OP_AND) return Z3_mk_and(z3, 2, args);
  if (from == TP_I1 && op == TP_OP_OR) return Z3_mk_or(z3, 2, args);
  if (from == TP_I1 && op == TP_OP_XOR)
    return tp_is_true(expr->args[1]) ? Z3_mk_not(z3, a) : Z3_mk_xor(z3, a, b);
  Z3_ast result =
      encode_bits(z3, op, tp_dtype_bits(from), to_bits(z3, from, a), to_bits(z3, from, b));
  return tp_op_info_of(op)->is_predicate ? result : from_bits(z3, from, result);
}
