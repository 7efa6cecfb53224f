#include "mlir/lower/elementwise.h"

#include "mlir/lower/fastmath.h"
#include <math.h>

/* The row's code compares the magnitude with infinity: EQ for isinf, LT for isfinite. */
static const tp_expr *compute_infinity_test(tp_lowering *l, const tp_operation *op,
                                            const tp_expr *const *x, size_t result) {
  (void)result;
  tp_core *core = l->core;
  const tp_expr *wide = x[0]->type == TP_F64 ? x[0] : tp_convert(core, TP_OP_CAST, TP_F64, x[0]);
  return tp_binary(core, (tp_op)op->def->code, tp_unary(core, TP_OP_ABS, wide),
                   tp_real(core, TP_F64, INFINITY));
}

/* base, exponent flags : type, type */
static void parse_fpowi(tp_parser *p, tp_operation *op) {
  const tp_ssa *base = tp_parse_operand(p, op);
  tp_expect(p, ",");
  const tp_ssa *exponent = tp_parse_operand(p, op);
  tp_parse_flags(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type_of(p, base));
  tp_expect(p, ",");
  tp_parse_type_of(p, exponent);
}

static const tp_expr *compute_fpowi(tp_lowering *l, const tp_operation *op, const tp_expr *const *x,
                                    size_t result) {
  (void)result;
  if (tp_is_float(x[1]->type)) tp_op_invalid(l->ctx, op, "its exponent must be an integer");
  const int64_t exponent = x[1]->number.integer;
  if (!tp_is_constant(x[1]) || exponent < INT32_MIN || exponent > INT32_MAX ||
      tp_float_round(x[0]->type, (double)exponent) != (double)exponent)
    tp_op_unsupported(l->ctx, op, "only a small constant exponent is supported");
  return tp_binary(l->core, TP_OP_POW, x[0], tp_real(l->core, x[0]->type, (double)exponent));
}

/* value to [lowest, highest] flags : type */
static void parse_clamp(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, "to");
  tp_parse_operand_list(p, op, "[]");
  tp_parse_flags(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type_of(p, value));
}

static const tp_expr *compute_clamp(tp_lowering *l, const tp_operation *op, const tp_expr *const *x,
                                    size_t result) {
  (void)op, (void)result;
  return tp_binary(l->core, TP_OP_MAX, tp_binary(l->core, TP_OP_MIN, x[0], x[2]), x[1]);
}

static void parse_sincos(tp_parser *p, tp_operation *op) {
  tp_parse_elementwise(p, op);
  tp_add_result(p, op, op->results.items[0]->type);
}

static const tp_expr *compute_sincos(tp_lowering *l, const tp_operation *op,
                                     const tp_expr *const *x, size_t result) {
  tp_note_freedoms(l, TP_OP_COS, tp_fastmath_of(l->ctx, op));
  return tp_unary(l->core, result == 0 ? TP_OP_SIN : TP_OP_COS, x[0]);
}

static const tp_elementwise clamp = {compute_clamp, .takes = TP_FLOATS},
                            sine_and_cosine = {compute_sincos, .takes = TP_FLOATS,
                                               .extra_results = 1};
static const tp_elementwise infinity_test = {compute_infinity_test, .takes = TP_FLOATS},
                            integer_power = {compute_fpowi, .takes = TP_FLOATS,
                                             .has_mixed_operands = true};

#define ROW(name, parse, count, op, rule)                                                          \
  {                                                                                                \
    "math." name, parse, tp_lower_elementwise,                                                     \
        .operands = count, .properties = "fastmath roundingmode", .code = TP_OP_##op,              \
        .data = &rule                                                                              \
  }
#define FLOAT(name, count, op) ROW(name, tp_parse_elementwise, count, op, tp_float_op)
#define INTEGER(name, op) ROW(name, tp_parse_elementwise, 1, op, tp_integer_op)

const tp_op_def tp_math_ops[] = {
    FLOAT("absf", 1, ABS),
    FLOAT("acos", 1, ACOS),
    FLOAT("acosh", 1, ACOSH),
    FLOAT("asin", 1, ASIN),
    FLOAT("asinh", 1, ASINH),
    FLOAT("atan", 1, ATAN),
    FLOAT("atan2", 2, ATAN2),
    FLOAT("atanh", 1, ATANH),
    FLOAT("cbrt", 1, CBRT),
    FLOAT("ceil", 1, CEIL),
    FLOAT("copysign", 2, COPYSIGN),
    FLOAT("cos", 1, COS),
    FLOAT("cosh", 1, COSH),
    FLOAT("erf", 1, ERF),
    FLOAT("erfc", 1, ERFC),
    FLOAT("exp", 1, EXP),
    FLOAT("exp2", 1, EXP2),
    FLOAT("expm1", 1, EXPM1),
    FLOAT("floor", 1, FLOOR),
    FLOAT("fma", 3, FMA),
    FLOAT("log", 1, LOG),
    FLOAT("log10", 1, LOG10),
    FLOAT("log1p", 1, LOG1P),
    FLOAT("log2", 1, LOG2),
    FLOAT("powf", 2, POW),
    FLOAT("round", 1, ROUND),
    FLOAT("roundeven", 1, ROUNDEVEN),
    FLOAT("rsqrt", 1, RSQRT),
    FLOAT("sin", 1, SIN),
    FLOAT("sinh", 1, SINH),
    FLOAT("sqrt", 1, SQRT),
    FLOAT("tan", 1, TAN),
    FLOAT("tanh", 1, TANH),
    FLOAT("trunc", 1, TRUNC),
    INTEGER("absi", ABS),
    INTEGER("ctlz", CTLZ),
    INTEGER("ctpop", CTPOP),
    INTEGER("cttz", CTTZ),
    ROW("clampf", parse_clamp, 3, MAX, clamp),
    ROW("sincos", parse_sincos, 1, SIN, sine_and_cosine),
    ROW("fpowi", parse_fpowi, 2, POW, integer_power),
    ROW("isfinite", tp_parse_predicate, 1, LT, infinity_test),
    ROW("isinf", tp_parse_predicate, 1, EQ, infinity_test),
    ROW("isnan", tp_parse_predicate, 1, ISNAN, tp_float_op),
    {0},
};
