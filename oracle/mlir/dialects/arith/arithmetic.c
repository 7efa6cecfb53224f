/* The arithmetic of the arith dialect, with its poison and its undefined behaviour. */
#include "mlir/lower/elementwise.h"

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

/* An index is unbounded, so `nsw` says nothing about it. */
static bool forbids_signed_wrap(tp_context *ctx, const tp_operation *op) {
  return op->operands.items[0]->type->dtype != TP_INDEX && tp_has_overflow_flag(ctx, op, "nsw");
}

static const tp_expr *compute_wrapping(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_op code = (tp_op)op->def->code;
  const tp_expr *wrapped = tp_compute_code(l, op, x, result), *value = wrapped;
  if (forbids_signed_wrap(l->ctx, op))
    value = tp_poison_unless(core, fits_signed(core, code, x[0], x[1], wrapped), value);
  if (tp_has_overflow_flag(l->ctx, op, "nuw"))
    value = tp_poison_unless(core, fits_unsigned(core, code, x[0], x[1], wrapped), value);
  return value;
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
  if (type != TP_INDEX && (code == TP_OP_DIVS || code == TP_OP_FLOORDIV || code == TP_OP_CEILDIV)) {
    const unsigned bits = tp_dtype_bits(type);
    const tp_expr *lowest =
        tp_integer(core, type, tp_sign_extend((uint64_t)1 << ((bits - 1) & 63), bits));
    /* A select, because a poison dividend is harmless with any other divisor. */
    tp_require(l->function,
               tp_select(core, tp_eq(core, x[1], tp_integer(core, type, -1)),
                         tp_not(core, tp_eq(core, x[0], lowest)), tp_bool(core, true)),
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

/* The low half, then the row's high half, or for an addition its carry. */
static const tp_expr *compute_extended(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  if (op->def->code != TP_OP_ADD)
    return result == 0 ? tp_mul(l->core, x[0], x[1]) : tp_compute_code(l, op, x, result);
  const tp_expr *sum = tp_add(l->core, x[0], x[1]);
  return result == 0 ? sum : tp_binary(l->core, TP_OP_LTU, sum, x[0]);
}

static void parse_extended(tp_parser *p, tp_operation *op) {
  tp_parse_elementwise(p, op);
  if (op->def->code == TP_OP_ADD) tp_expect(p, ",");
  tp_add_result(p, op, op->def->code == TP_OP_ADD ? tp_parse_type(p) : op->results.items[0]->type);
}

const tp_elementwise tp_integer_op = {tp_compute_code, .takes = TP_INTEGERS},
                     tp_float_op = {tp_compute_code, .takes = TP_FLOATS},
                     tp_integer_division = {compute_division, .takes = TP_INTEGERS},
                     tp_unsigned_ceil_division = {compute_unsigned_ceil_division,
                                                  .takes = TP_INTEGERS},
                     tp_shift = {compute_shift, .takes = TP_INTEGERS};
static const tp_elementwise wrapping = {compute_wrapping, .takes = TP_INTEGERS},
                            extended = {compute_extended, .takes = TP_INTEGERS, .extra_results = 1};

tp_op tp_plain_op_of(tp_context *ctx, const tp_operation *op) {
  const void *rule = op->def->data;
  if (op->def->lower != tp_lower_elementwise || op->operands.count != op->def->operands)
    return TP_OP_COUNT;
  const bool is_plain =
      rule == &tp_integer_op || rule == &tp_float_op ||
      (rule == &wrapping && !forbids_signed_wrap(ctx, op) && !tp_has_overflow_flag(ctx, op, "nuw"));
  return is_plain ? (tp_op)op->def->code : TP_OP_COUNT;
}

#define ROW(name, parse, count, op, rule, flags)                                                   \
  {                                                                                                \
    "arith." name, parse, tp_lower_elementwise, .operands = count, .properties = flags,            \
                                                .code = TP_OP_##op, .data = &rule                  \
  }
#define BINARY(name, op, rule, flags) ROW(name, tp_parse_elementwise, 2, op, rule, flags)
#define FLOAT(name, op) BINARY(name, op, tp_float_op, "fastmath")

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
    ROW("negf", tp_parse_elementwise, 1, NEG, tp_float_op, "fastmath"),
    BINARY("addi", ADD, wrapping, "overflowFlags"),
    BINARY("subi", SUB, wrapping, "overflowFlags"),
    BINARY("muli", MUL, wrapping, "overflowFlags"),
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
    ROW("mulsi_extended", parse_extended, 2, MULHIS, extended, ""),
    ROW("mului_extended", parse_extended, 2, MULHIU, extended, ""),
    {0},
};
