/* The conversions of the arith dialect. */
#include "mlir/lower/elementwise.h"

#include "mlir/lower/fastmath.h"
#include "mlir/lower/wrapping.h"
#include <math.h>

static void check_conversion(tp_lowering *l, const tp_operation *op, bool is_allowed) {
  if (!is_allowed)
    tp_op_invalid(l->ctx, op, "it cannot convert %s to %s", tp_operand_type(l, op, 0)->spelling,
                  tp_result_type(l, op, 0)->spelling);
}

static tp_dtype target_of(const tp_operation *op, size_t result) {
  return op->results.items[result]->type->dtype;
}

/* MLIR and IREE execute a conversion to f8E8M0FNU by taking the exponent field of an f32. */
static const tp_expr *exponent_of(tp_core *core, const tp_expr *value) {
  enum { FRACTION_BITS = 23 };
  const tp_expr *bits =
      tp_convert(core, TP_OP_BITCAST, TP_I32, tp_convert(core, TP_OP_CAST, TP_F32, value));
  bits = tp_binary(core, TP_OP_SHRU, bits, tp_integer(core, TP_I32, FRACTION_BITS));
  return tp_convert(core, TP_OP_BITCAST, TP_F8E8M0FNU, tp_convert(core, TP_OP_CAST, TP_I8, bits));
}

/* A format with neither infinity nor NaN saturates, and has no value for a NaN. */
static const tp_expr *as_float(tp_core *core, tp_dtype to, const tp_expr *value) {
  if (to == value->type || !tp_is_storage_only(to)) return tp_convert(core, TP_OP_CAST, to, value);
  if (to == TP_F8E8M0FNU) return exponent_of(core, value);
  if (value->type != TP_F64) value = tp_convert(core, TP_OP_CAST, TP_F32, value);
  const double largest = tp_float_format_of(to)->largest;
  const tp_expr *clamped = tp_binary(core, TP_OP_MAX, value, tp_real(core, value->type, -largest));
  clamped = tp_binary(core, TP_OP_MIN, clamped, tp_real(core, value->type, largest));
  return tp_poison_unless(core, tp_not(core, tp_unary(core, TP_OP_ISNAN, value)),
                          tp_convert(core, TP_OP_CAST, to, clamped));
}

static const tp_expr *convert(tp_lowering *l, const tp_operation *op, const tp_expr *operand) {
  tp_core *core = l->core;
  const bool is_between_floats = tp_is_float(operand->type) && tp_is_float(target_of(op, 0));
  if (is_between_floats && op->def->code == TP_OP_CAST)
    return as_float(core, target_of(op, 0), operand);
  if (!tp_has_attr(op, "nonNeg") || !tp_lists_word(op->def->properties, "nonNeg"))
    return tp_convert(core, (tp_op)op->def->code, target_of(op, 0), operand);
  operand = tp_wrapped(l, operand);
  return tp_poison_unless(core, tp_le(core, tp_integer(core, operand->type, 0), operand),
                          tp_convert(core, TP_OP_CASTU, target_of(op, 0), operand));
}

/* MLIR folds extf(truncf(x)) to x if both may contract, so such a pair has two meanings. Fusion can
 * bring together ops that are far apart, so any earlier truncation of that format counts. */
static bool may_contract(tp_context *ctx, const tp_operation *op) {
  return tp_fastmath_of(ctx, op) & TP_FREE_CONTRACT;
}

static const tp_expr *compute_extension(tp_lowering *l, const tp_operation *op,
                                        const tp_expr *const *x, size_t result) {
  const tp_dtype from = x[0]->type, to = target_of(op, result);
  check_conversion(l, op,
                   tp_class_of(to) == tp_class_of(from) && tp_dtype_bits(to) > tp_dtype_bits(from));
  if (tp_is_float(to) && l->contracted_truncations >> to & 1 && may_contract(l->ctx, op))
    tp_op_unsupported(l->ctx, op, "with `contract` it may or may not undo an earlier truncf");
  return convert(l, op, x[0]);
}

static const tp_expr *compute_truncation(tp_lowering *l, const tp_operation *op,
                                         const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_dtype from = x[0]->type, to = target_of(op, result);
  check_conversion(l, op,
                   tp_class_of(to) == tp_class_of(from) && tp_dtype_bits(to) < tp_dtype_bits(from));

  const tp_expr *narrow = convert(l, op, x[0]), *value = narrow;
  if (tp_is_float(from)) {
    if (may_contract(l->ctx, op)) l->contracted_truncations |= 1u << from;
    return value;
  }
  if (tp_has_overflow_flag(l->ctx, op, "nsw"))
    value = tp_poison_unless(core, tp_eq(core, tp_convert(core, TP_OP_CAST, from, narrow), x[0]),
                             value);
  if (tp_has_overflow_flag(l->ctx, op, "nuw"))
    value = tp_poison_unless(core, tp_eq(core, tp_convert(core, TP_OP_CASTU, from, narrow), x[0]),
                             value);
  return value;
}

static const tp_expr *compute_to_float(tp_lowering *l, const tp_operation *op,
                                       const tp_expr *const *x, size_t result) {
  check_conversion(l, op, tp_is_float(target_of(op, result)));
  return convert(l, op, x[0]);
}

/* The range is checked in f64, which holds every float and both limits exactly. */
static const tp_expr *compute_to_integer(tp_lowering *l, const tp_operation *op,
                                         const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_dtype to = target_of(op, result);
  check_conversion(l, op, tp_is_integer(to));
  const bool is_signed = op->def->code == TP_OP_CAST;
  const double limit = ldexp(1, (int)tp_dtype_bits(to) - is_signed);
  const tp_expr *whole = tp_unary(
      core, TP_OP_TRUNC, x[0]->type == TP_F64 ? x[0] : tp_convert(core, TP_OP_CAST, TP_F64, x[0]));
  const tp_expr *fits =
      tp_and(core, tp_le(core, tp_real(core, TP_F64, is_signed ? -limit : 0), whole),
             tp_lt(core, whole, tp_real(core, TP_F64, limit)));
  return tp_poison_unless(core, fits, convert(l, op, x[0]));
}

static const tp_expr *compute_index_cast(tp_lowering *l, const tp_operation *op,
                                         const tp_expr *const *x, size_t result) {
  check_conversion(l, op,
                   (tp_class_of(x[0]->type) | tp_class_of(target_of(op, result))) == TP_INTEGERS);
  return convert(l, op, x[0]);
}

static const tp_expr *compute_bitcast(tp_lowering *l, const tp_operation *op,
                                      const tp_expr *const *x, size_t result) {
  const tp_dtype to = target_of(op, result);
  check_conversion(l, op, to != TP_INDEX && tp_dtype_bits(to) == tp_dtype_bits(x[0]->type));
  return to == x[0]->type ? x[0] : convert(l, op, x[0]);
}

/* `%value, %scale flags : type, type to type` */
static void parse_scaling(tp_parser *p, tp_operation *op) {
  if (tp_parse_operands(p, op) != 2) tp_expected(p, "a value and a scale");
  tp_parse_flags(p, op);
  for (size_t i = 0; i < 2; i++) {
    tp_expect(p, i ? "," : ":");
    tp_parse_type_of(p, op->operands.items[i]);
  }
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

/* Only a scale's exponent counts. It multiplies or divides in the wider of the two other types. */
static const tp_expr *compute_scaling(tp_lowering *l, const tp_operation *op,
                                      const tp_expr *const *x, size_t result) {
  tp_core *core = l->core;
  const tp_dtype to = target_of(op, result);
  const bool extends = op->def->code == TP_OP_MUL;
  const tp_dtype wide = extends ? to : x[0]->type, narrow = extends ? x[0]->type : to;
  check_conversion(l, op,
                   tp_is_float(to) && tp_is_float(x[1]->type) &&
                       tp_dtype_bits(wide) > tp_dtype_bits(narrow));
  if (x[1]->type != TP_F8E8M0FNU && tp_dtype_bits(x[1]->type) < 16)
    tp_op_unsupported(l->ctx, op, "a scale of %s is not supported", tp_dtype_name(x[1]->type));
  const tp_expr *scale = as_float(core, wide, as_float(core, TP_F8E8M0FNU, x[1]));
  return as_float(core, to,
                  tp_binary(core, (tp_op)op->def->code, as_float(core, wide, x[0]), scale));
}

static const tp_elementwise scaling = {compute_scaling, .takes = TP_FLOATS,
                                       .has_mixed_operands = true};
const tp_elementwise tp_index_cast = {compute_index_cast, .takes = TP_INTEGERS,
                                      .commutes_with_wrapping = true},
                     tp_bitcast = {compute_bitcast, .takes = TP_FLOATS | TP_FIXED_INTEGERS};
static const tp_elementwise extend_float = {compute_extension, .takes = TP_FLOATS},
                            extend_integer = {compute_extension, .takes = TP_FIXED_INTEGERS},
                            truncate_float = {compute_truncation, .takes = TP_FLOATS},
                            truncate_integer = {compute_truncation, .takes = TP_FIXED_INTEGERS},
                            to_float = {compute_to_float, .takes = TP_FIXED_INTEGERS},
                            between_floats = {compute_to_float, .takes = TP_FLOATS},
                            to_integer = {compute_to_integer, .takes = TP_FLOATS};

#define CONVERSION(name, op, rule, flags)                                                          \
  {                                                                                                \
    "arith." name, tp_parse_conversion, tp_lower_elementwise, .operands = 1, .properties = flags,  \
                                                              .code = TP_OP_##op, .data = &rule    \
  }

const tp_op_def tp_cast_ops[] = {
    CONVERSION("convertf", CAST, between_floats, "fastmath roundingmode"),
    CONVERSION("extf", CAST, extend_float, "fastmath"),
    CONVERSION("extsi", CAST, extend_integer, ""),
    CONVERSION("extui", CASTU, extend_integer, "nonNeg"),
    CONVERSION("truncf", CAST, truncate_float, "fastmath roundingmode"),
    CONVERSION("trunci", CAST, truncate_integer, "overflowFlags"),
    CONVERSION("sitofp", CAST, to_float, ""),
    CONVERSION("uitofp", CASTU, to_float, "nonNeg"),
    CONVERSION("fptosi", CAST, to_integer, ""),
    CONVERSION("fptoui", CASTU, to_integer, ""),
    CONVERSION("index_cast", CAST, tp_index_cast, ""),
    CONVERSION("index_castui", CASTU, tp_index_cast, "nonNeg"),
    {"arith.scaling_extf", parse_scaling, tp_lower_elementwise, .operands = 2,
     .properties = "fastmath", .code = TP_OP_MUL, .data = &scaling},
    {"arith.scaling_truncf", parse_scaling, tp_lower_elementwise, .operands = 2,
     .properties = "fastmath roundingmode", .code = TP_OP_DIVF, .data = &scaling},
    CONVERSION("bitcast", BITCAST, tp_bitcast, ""),
    {0},
};
