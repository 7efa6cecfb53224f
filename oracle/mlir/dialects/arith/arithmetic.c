/* The arithmetic of the arith dialect, with its poison and its undefined behaviour. */
#include "mlir/lower/elementwise.h"
#include "mlir/lower/wrapping.h"

static const tp_expr *is_zero(tp_core *core, const tp_expr *value) {
  return tp_eq(core, value, tp_integer(core, value->type, 0));
}

static const tp_expr *fits_signed(tp_core *core, tp_op code, const tp_expr *a, const tp_expr *b,
                                  const tp_expr *wrapped) {
  const tp_expr *zero = tp_integer(core, a->type, 0);
  if (code == TP_OP_ADD) return tp_eq(core, tp_lt(core, b, zero), tp_lt(core, wrapped, a));
  if (code == TP_OP_SUB) return tp_eq(core, tp_lt(core, b, zero), tp_lt(core, a, wrapped));
  if (code == TP_OP_SHL) return tp_eq(core, tp_binary(core, TP_OP_SHRS, wrapped, b), a);
  const tp_expr *sign =
      tp_select(core, tp_lt(core, wrapped, zero), tp_integer(core, a->type, -1), zero);
  return tp_eq(core, tp_binary(core, TP_OP_MULHIS, a, b), sign);
}

static const tp_expr *fits_unsigned(tp_core *core, tp_op code, const tp_expr *a, const tp_expr *b,
                                    const tp_expr *wrapped) {
  if (code == TP_OP_ADD) return tp_binary(core, TP_OP_LEU, a, wrapped);
  if (code == TP_OP_SUB) return tp_binary(core, TP_OP_LEU, b, a);
  if (code == TP_OP_SHL) return tp_eq(core, tp_binary(core, TP_OP_SHRU, wrapped, b), a);
  return is_zero(core, tp_binary(core, TP_OP_MULHIU, a, b));
}

static bool promises_no_wrap(tp_context *ctx, const tp_operation *op) {
  return tp_has_overflow_flag(ctx, op, "nsw") || tp_has_overflow_flag(ctx, op, "nuw");
}

/* Whether what `op` promises is true of `value`, which it computes from `x`. */
static const tp_expr *keeps_promises(tp_lowering *l, const tp_operation *op,
                                     const tp_expr *const *x, const tp_expr *value) {
  tp_core *core = l->core;
  const tp_op code = (tp_op)op->def->code;
  const tp_expr *keeps = tp_bool(core, true), *a = x[0], *b = x[1];
  bool is_signed = tp_has_overflow_flag(l->ctx, op, "nsw");
  const bool is_unsigned = tp_has_overflow_flag(l->ctx, op, "nuw");
  if (value->type == TP_INDEX) {
    const bool is_unbounded = value->kind != TP_EXPR_OP || value->op == TP_OP_MUL;
    if (is_signed && is_unbounded && !tp_is_constant(value)) {
      keeps = tp_fits_index(l, value);
      is_signed = false;
    }
    const bool is_natural =
        a->low >= 0 && b->low >= 0 && value->low >= 0 && value->high != INT64_MAX;
    if (is_unbounded && is_natural && !is_signed) return keeps;
    a = tp_convert(core, TP_OP_CAST, TP_I64, a);
    b = tp_convert(core, TP_OP_CAST, TP_I64, b);
    value = tp_binary(core, code, a, b);
  }
  if (is_signed) keeps = fits_signed(core, code, a, b, value);
  return is_unsigned ? tp_and(core, keeps, fits_unsigned(core, code, a, b, value)) : keeps;
}

static const tp_expr *compute_wrapping(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  if (!promises_no_wrap(l->ctx, op)) return tp_compute_code(l, op, x, result);
  const tp_expr *const operands[] = {tp_wrapped(l, x[0]), tp_wrapped(l, x[1])};
  const tp_expr *value = tp_compute_code(l, op, operands, result);
  return tp_poison_unless(l->core, keeps_promises(l, op, operands, value), value);
}

static const tp_expr *compute_shift(tp_lowering *l, const tp_operation *op, const tp_expr *const *x,
                                    size_t result) {
  tp_core *core = l->core;
  const tp_dtype type = x[0]->type;
  const tp_expr *value = op->def->code == TP_OP_SHL ? compute_wrapping(l, op, x, result)
                                                    : tp_compute_code(l, op, x, result);
  if (op->def->code != TP_OP_SHL && tp_has_attr(op, "isExact"))
    value =
        tp_poison_unless(core, tp_eq(core, tp_binary(core, TP_OP_SHL, value, x[1]), x[0]), value);
  const tp_expr *widest = tp_integer(core, type, tp_dtype_bits(type) - 1);
  return tp_poison_unless(core, tp_binary(core, TP_OP_LEU, x[1], widest), value);
}

static const tp_expr *compute_division(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_op code = (tp_op)op->def->code;
  const tp_dtype type = x[0]->type;
  tp_require(l->function, tp_not(core, is_zero(core, x[1])), "an integer is divided by zero");
  const bool is_signed = code != TP_OP_DIVU && code != TP_OP_REMU;
  if (is_signed && x[0]->low == INT64_MIN) {
    const unsigned bits = tp_dtype_bits(type);
    const tp_expr *lowest =
        tp_integer(core, type, tp_sign_extend((uint64_t)1 << ((bits - 1) & 63), bits));
    /* A select, because a poison dividend is harmless with any other divisor. */
    tp_require(l->function,
               tp_select(core, tp_eq(core, x[1], tp_integer(core, type, -1)),
                         tp_not(core, tp_wrapping_binary(core, TP_OP_EQ, x[0], lowest)),
                         tp_bool(core, true)),
               "dividing {} by -1 overflows", lowest);
  }
  const tp_expr *value = tp_compute_code(l, op, x, result);
  if (!tp_has_attr(op, "isExact") || !tp_lists_word(op->def->properties, "isExact")) return value;
  return tp_poison_unless(core, tp_eq(core, tp_mul(core, value, x[1]), x[0]), value);
}

static const tp_expr *compute_unsigned_ceil_division(tp_lowering *l, const tp_operation *op,
                                                     const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_expr *quotient = compute_division(l, op, x, result);
  return tp_select(core, is_zero(core, tp_binary(core, TP_OP_REMU, x[0], x[1])), quotient,
                   tp_add(core, quotient, tp_integer(core, quotient->type, 1)));
}

static bool has_carry(const tp_operation *op) {
  return op->def->code == TP_OP_ADD || op->def->code == TP_OP_SUB;
}

/* The low half, then the row's high half, or its carry or borrow. */
static const tp_expr *compute_extended(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  if (!has_carry(op) && result == 0) return tp_wrapping_binary(core, TP_OP_MUL, x[0], x[1]);
  const tp_expr *value = tp_compute_code(l, op, x, result);
  if (!has_carry(op) || result == 0) return value;
  return op->def->code == TP_OP_ADD
             ? tp_wrapping_binary(core, TP_OP_LTU, tp_wrapped(l, value), x[0])
             : tp_wrapping_binary(core, TP_OP_LTU, x[0], x[1]);
}

static void parse_extended(tp_parser *p, tp_operation *op) {
  tp_parse_elementwise(p, op);
  if (has_carry(op)) tp_expect(p, ",");
  tp_add_result(p, op, has_carry(op) ? tp_parse_type(p) : op->results.items[0]->type);
}

const tp_elementwise tp_integer_op = {tp_compute_code, .takes = TP_INTEGERS},
                     tp_ring_op = {compute_wrapping, .takes = TP_INTEGERS,
                                   .commutes_with_wrapping = true},
                     tp_float_op = {tp_compute_code, .takes = TP_FLOATS},
                     tp_integer_division = {compute_division, .takes = TP_INTEGERS},
                     tp_unsigned_ceil_division = {compute_unsigned_ceil_division,
                                                  .takes = TP_INTEGERS},
                     tp_shift = {compute_shift, .takes = TP_INTEGERS};
static const tp_elementwise extended = {compute_extended, .takes = TP_INTEGERS, .extra_results = 1};

tp_op tp_plain_op_of(tp_context *ctx, const tp_operation *op) {
  const void *rule = op->def->data;
  if (op->def->lower != tp_lower_elementwise || op->operands.count != op->def->operands)
    return TP_OP_COUNT;
  const bool is_plain = rule == &tp_integer_op || rule == &tp_float_op ||
                        (rule == &tp_ring_op && !promises_no_wrap(ctx, op));
  return is_plain ? (tp_op)op->def->code : TP_OP_COUNT;
}

#define ROW(name, parse, count, op, rule, flags)                                                   \
  {                                                                                                \
    "arith." name, parse, tp_lower_elementwise, .operands = count, .properties = flags,            \
                                                .code = TP_OP_##op, .data = &rule                  \
  }
#define BINARY(name, op, rule, flags) ROW(name, tp_parse_elementwise, 2, op, rule, flags)
#define FLOAT(name, op) BINARY(name, op, tp_float_op, "fastmath roundingmode")

const tp_op_def tp_arith_ops[] = {
    FLOAT("addf", ADD),
    FLOAT("subf", SUB),
    FLOAT("mulf", MUL),
    FLOAT("divf", DIVF),
    FLOAT("remf", REMF),
    FLOAT("maximumf", MAX),
    FLOAT("minimumf", MIN),
    FLOAT("maxf", MAX),
    FLOAT("minf", MIN),
    FLOAT("maxnumf", MAXNUM),
    FLOAT("minnumf", MINNUM),
    FLOAT("maximumnumf", MAXNUM),
    FLOAT("minimumnumf", MINNUM),
    ROW("negf", tp_parse_elementwise, 1, NEG, tp_float_op, "fastmath"),
    BINARY("addi", ADD, tp_ring_op, "overflowFlags"),
    BINARY("subi", SUB, tp_ring_op, "overflowFlags"),
    BINARY("muli", MUL, tp_ring_op, "overflowFlags"),
    BINARY("divsi", DIVS, tp_integer_division, "isExact"),
    BINARY("divui", DIVU, tp_integer_division, "isExact"),
    BINARY("remsi", REMS, tp_integer_division, ""),
    BINARY("remui", REMU, tp_integer_division, ""),
    BINARY("floordivsi", FLOORDIV, tp_integer_division, ""),
    BINARY("ceildivsi", CEILDIV, tp_integer_division, ""),
    BINARY("ceildivui", DIVU, tp_unsigned_ceil_division, ""),
    BINARY("andi", AND, tp_integer_op, ""),
    BINARY("ori", OR, tp_integer_op, ""),
    BINARY("xori", XOR, tp_integer_op, ""),
    BINARY("shli", SHL, tp_shift, "overflowFlags"),
    BINARY("shrsi", SHRS, tp_shift, "isExact"),
    BINARY("shrui", SHRU, tp_shift, "isExact"),
    BINARY("maxsi", MAX, tp_integer_op, ""),
    BINARY("minsi", MIN, tp_integer_op, ""),
    BINARY("maxui", MAXU, tp_integer_op, ""),
    BINARY("minui", MINU, tp_integer_op, ""),
    ROW("addui_extended", parse_extended, 2, ADD, extended, ""),
    ROW("subui_extended", parse_extended, 2, SUB, extended, ""),
    ROW("mulsi_extended", parse_extended, 2, MULHIS, extended, ""),
    ROW("mului_extended", parse_extended, 2, MULHIU, extended, ""),
    {0},
};
