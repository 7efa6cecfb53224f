/* TOSA's elementwise ops. A dimension of size 1 is broadcast, even if that size is dynamic. */
#include "mlir/lower/elementwise.h"
#include "mlir/dialects/tosa/tosa.h"

#include <math.h>

typedef const tp_expr *element_rule(tp_lowering *l, const tp_operation *op, const tp_expr **x,
                                    const tp_expr *const *at);

typedef struct {
  element_rule *compute;
  unsigned takes;      /* The element types of the last operand that is mapped over. */
  bool has_own_checks; /* Otherwise those operands have one element type. */
} rule;

static const tp_expr *broadcast_size(tp_lowering *l, const tp_expr *a, const tp_expr *b) {
  tp_core *core = l->core;
  const tp_expr *one = tp_index(core, 1), *a_is_one = tp_eq(core, a, one);
  tp_require(l->function,
             tp_or(core, tp_eq(core, a, b), tp_or(core, a_is_one, tp_eq(core, b, one))),
             "sizes {} and {} cannot be broadcast together", a, b);
  if (a == b || b == one) return a;
  return tp_is_constant(b) ? b : tp_select(core, a_is_one, b, a);
}

static const tp_expr *read_broadcast(tp_core *core, const tp_tensor *operand, size_t rank,
                                     const tp_expr *const *shape, const tp_expr *const *at) {
  const tp_expr *index[TP_MAX_RANK], *zero = tp_index(core, 0);
  for (size_t d = 0, from = rank - operand->rank; d < operand->rank; d++, from++) {
    const tp_expr *is_unit = tp_eq(core, operand->shape[d], tp_index(core, 1));
    index[d] =
        operand->shape[d] == shape[from] ? at[from] : tp_select(core, is_unit, zero, at[from]);
  }
  return tp_read(core, operand, index);
}

/* Maps over the row's `operands`. Any further ones are parameters. */
static void lower_elementwise(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const rule *how = op->def->data;
  const size_t count = op->def->operands, rank = tp_result_type(l, op, 0)->rank;
  const tp_type *last = tp_operand_type(l, op, count - 1);
  if (!(tp_class_of(last->dtype) & how->takes))
    tp_op_unsupported(l->ctx, op, "it is not supported on %s", last->spelling);
  const tp_expr *shape[TP_MAX_RANK], *x[TP_MAX_OPERANDS];
  for (size_t d = 0; d < rank; d++) shape[d] = tp_index(core, 1);
  for (size_t i = 0; i < count; i++) {
    const tp_tensor *operand = tp_operand(l, op, i);
    if (operand->rank > rank || (!how->has_own_checks && operand->type != last->dtype))
      tp_op_invalid(l->ctx, op, "its operands must have one element type, and its result's rank");
    for (size_t d = 0, to = rank - operand->rank; d < operand->rank; d++, to++) {
      TP_PRESUME(l, tp_lt(core, tp_index(core, 0), operand->shape[d]), "a TOSA tensor is empty");
      shape[to] = broadcast_size(l, operand->shape[d], shape[to]);
    }
  }
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t i = 0; i < count; i++)
    x[i] = read_broadcast(core, tp_operand(l, op, i), rank, shape, at);
  tp_enter_ranges(l, rank, at, shape);
  const tp_expr *element = how->compute(l, op, x, at);
  tp_leave_ranges(l, rank);
  tp_set_result(l, op, 0, tp_computed(core, rank, shape, at, element));
}

#define RULE(name)                                                                                 \
  static const tp_expr *name(tp_lowering *l, const tp_operation *op, const tp_expr **x,            \
                             __attribute__((unused)) const tp_expr *const *at)

static tp_dtype result_dtype(tp_lowering *l, const tp_operation *op) {
  return tp_result_type(l, op, 0)->dtype;
}

static bool has_unsigned_operand(tp_lowering *l, const tp_operation *op) {
  return tp_operand_type(l, op, 0)->element->is_unsigned;
}

RULE(apply_code) {
  return tp_apply(l->core, (tp_op)op->def->code, x);
}

RULE(apply_reversed) {
  if (has_unsigned_operand(l, op)) tp_op_unsupported(l->ctx, op, "it is not supported unsigned");
  return tp_binary(l->core, (tp_op)op->def->code, x[1], x[0]);
}

RULE(identity) {
  (void)l, (void)op;
  return x[0];
}

RULE(extremum) {
  if (has_unsigned_operand(l, op)) tp_op_unsupported(l->ctx, op, "it is not supported unsigned");
  return tp_apply(l->core, tp_tosa_extremum(l, op, (tp_op)op->def->code, x[0]->type), x);
}

RULE(complement) {
  (void)op;
  return tp_binary(l->core, TP_OP_XOR, x[0], tp_integer(l->core, x[0]->type, -1));
}

RULE(reciprocal) {
  (void)op;
  return tp_binary(l->core, TP_OP_DIVF, tp_real(l->core, x[0]->type, 1), x[0]);
}

RULE(sigmoid) {
  tp_core *core = l->core;
  const tp_expr *falling = tp_unary(core, TP_OP_EXP, tp_unary(core, TP_OP_NEG, x[0]));
  const tp_expr *sum = tp_add(core, falling, tp_real(core, x[0]->type, 1));
  return reciprocal(l, op, &sum, at);
}

RULE(choose) {
  if (x[0]->type != TP_I1 || x[1]->type != x[2]->type)
    tp_op_invalid(l->ctx, op, "it needs a condition and two values of one type");
  return tp_select(l->core, x[0], x[1], x[2]);
}

static const tp_expr *lowest_of(tp_core *core, tp_dtype type) {
  return tp_identity(core, TP_OP_MAX, type);
}

RULE(divide) {
  (void)op;
  tp_core *core = l->core;
  const tp_dtype type = x[0]->type;
  const tp_expr *overflows = tp_and(core, tp_eq(core, x[0], lowest_of(core, type)),
                                    tp_eq(core, x[1], tp_integer(core, type, -1)));
  tp_require(l->function, tp_not(core, tp_eq(core, x[1], tp_integer(core, type, 0))),
             "it divides by zero");
  tp_require(l->function, tp_not(core, overflows), "a division overflows");
  return tp_apply(core, TP_OP_DIVS, x);
}

RULE(shift) {
  tp_core *core = l->core;
  const tp_dtype type = x[0]->type;
  const tp_expr *zero = tp_integer(core, type, 0), *one = tp_integer(core, type, 1);
  TP_PRESUME(l, tp_binary(core, TP_OP_LTU, x[1], tp_integer(core, type, tp_dtype_bits(type))),
             "it shifts by {}", x[1]);
  const tp_expr *shifted = tp_apply(core, (tp_op)op->def->code, x);
  if (!tp_tosa_says(l, op, "round", NULL)) return shifted;
  const tp_expr *last_bit =
      tp_and(core, tp_binary(core, TP_OP_SHRS, x[0], tp_sub(core, x[1], one)), one);
  return tp_add(core, shifted, tp_select(core, tp_lt(core, zero, x[1]), last_bit, zero));
}

RULE(multiply) {
  tp_core *core = l->core;
  const tp_dtype type = result_dtype(l, op);
  const tp_expr *product =
      tp_mul(core, tp_tosa_convert(l, op, type, x[0]), tp_tosa_convert(l, op, type, x[1]));
  if (tp_is_float(type)) return product;
  const tp_expr *by = tp_tosa_zero_point(l, op, 2, "shift", TP_I64, false);
  const tp_expr *is_plain = tp_eq(core, by, tp_integer(core, TP_I64, 0));
  if (tp_is_true(is_plain)) return product;
  if (type != TP_I32) tp_op_unsupported(l->ctx, op, "a shift is supported only for i32");
  TP_PRESUME(l, tp_binary(core, TP_OP_LTU, by, tp_integer(core, TP_I64, 64)), "it shifts by {}",
             by);
  const tp_expr *one = tp_integer(core, TP_I64, 1);
  const tp_expr *wide =
      tp_mul(core, tp_tosa_convert(l, op, TP_I64, x[0]), tp_tosa_convert(l, op, TP_I64, x[1]));
  const tp_expr *half = tp_binary(core, TP_OP_SHL, one, tp_sub(core, by, one));
  const tp_expr *rounded = tp_binary(core, TP_OP_SHRS, tp_add(core, wide, half), by);
  return tp_select(core, is_plain, product, tp_tosa_convert(l, op, type, rounded));
}

RULE(negate) {
  tp_core *core = l->core;
  const tp_dtype type = x[0]->type;
  if (tp_is_float(type)) return tp_unary(core, TP_OP_NEG, x[0]);
  /* Only the op with zero points must saturate, and only below 32 bits. */
  const bool is_quantized = op->operands.count > 1 || tp_has_attr(op, "quantization_info");
  if (!is_quantized || tp_dtype_bits(type) >= 32)
    TP_PRESUME(l, tp_not(core, tp_eq(core, x[0], lowest_of(core, type))), "a negation overflows");
  const tp_expr *zero_points = tp_add(core, tp_tosa_zero_point(l, op, 1, "input_zp", TP_I64, false),
                                      tp_tosa_zero_point(l, op, 2, "output_zp", TP_I64, false));
  return tp_tosa_saturate(core, type, false,
                          tp_sub(core, zero_points, tp_tosa_convert(l, op, TP_I64, x[0])));
}

static const tp_expr *clamp_bound(tp_lowering *l, const tp_operation *op, tp_dtype type,
                                  const char *const names[3]) {
  const bool is_float = tp_is_float(type);
  const char *name = tp_has_attr(op, names[0]) ? names[0] : names[is_float ? 1 : 2];
  const tp_attr *bound = tp_get_attr(l->ctx, op, name, is_float ? TP_ATTR_FLOAT : TP_ATTR_INTEGER);
  if (is_float) return tp_real(l->core, type, bound->number.real);
  const tp_expr *value = tp_integer(l->core, TP_I64, bound->number.integer);
  return name == names[0] ? tp_integer(l->core, type, bound->number.integer)
                          : tp_tosa_saturate(l->core, type, has_unsigned_operand(l, op), value);
}

RULE(clamp) {
  tp_core *core = l->core;
  const tp_dtype type = x[0]->type;
  const bool is_unsigned = has_unsigned_operand(l, op);
  const tp_expr *low = clamp_bound(l, op, type, (const char *[]){"min_val", "min_fp", "min_int"});
  const tp_expr *high = clamp_bound(l, op, type, (const char *[]){"max_val", "max_fp", "max_int"});
  tp_require(l->function, tp_binary(core, is_unsigned ? TP_OP_LEU : TP_OP_LE, low, high),
             "a clamp's minimum of {} is above its maximum of {}", low, high);
  const tp_expr *capped = tp_binary(core, is_unsigned ? TP_OP_MINU : TP_OP_MIN, x[0], high);
  const tp_expr *clamped = tp_binary(core, is_unsigned ? TP_OP_MAXU : TP_OP_MAX, capped, low);
  if (tp_tosa_extremum(l, op, TP_OP_MAX, type) == TP_OP_MAX) return clamped;
  return tp_select(core, tp_unary(core, TP_OP_ISNAN, x[0]), low, clamped);
}

/* To the nearest integer that the type holds, and of two to the even one. */
static const tp_expr *float_to_integer(tp_lowering *l, tp_dtype to, const tp_expr *value) {
  tp_core *core = l->core;
  TP_PRESUME(l, tp_not(core, tp_unary(core, TP_OP_ISNAN, value)), "a NaN is cast to an integer");
  const tp_expr *whole = tp_unary(core, TP_OP_ROUNDEVEN, value);
  const double limit = ldexp(1, (int)tp_dtype_bits(to) - 1);
  if (tp_float_round(whole->type, limit) != limit)
    whole = tp_convert(core, TP_OP_CAST, TP_F64, whole);
  const tp_expr *within = tp_select(core, tp_lt(core, whole, tp_real(core, whole->type, -limit)),
                                    lowest_of(core, to), tp_convert(core, TP_OP_CAST, to, whole));
  return tp_select(core, tp_le(core, tp_real(core, whole->type, limit), whole),
                   tp_identity(core, TP_OP_MIN, to), within);
}

RULE(cast) {
  tp_core *core = l->core;
  const tp_dtype from = x[0]->type, to = result_dtype(l, op);
  if (from == to) return x[0];
  if (to == TP_I1) return tp_not(core, tp_eq(core, x[0], tp_integer(core, from, 0)));
  if (tp_is_float(from) && !tp_is_float(to)) {
    if (tp_result_type(l, op, 0)->element->is_unsigned)
      tp_op_unsupported(l->ctx, op, "it is not supported from a float to an unsigned integer");
    return float_to_integer(l, to, x[0]);
  }
  const bool is_unsigned =
      from == TP_I1 || has_unsigned_operand(l, op) || tp_tosa_says(l, op, "input_unsigned", NULL);
  /* MLIR's fold extends an unsigned integer with zeros, and its lowering by the sign. */
  if (is_unsigned && from != TP_I1 && !tp_is_float(to))
    TP_PRESUME(l, tp_le(core, tp_integer(core, from, 0), x[0]),
               "an unsigned integer has its top bit set");
  return tp_convert(core, is_unsigned && !tp_is_float(from) ? TP_OP_CASTU : TP_OP_CAST, to, x[0]);
}

static bool rounds_twice(tp_lowering *l, const tp_operation *op) {
  if (tp_tosa_says(l, op, "rounding_mode", "INEXACT_ROUND"))
    tp_op_unsupported(l->ctx, op, "inexact rounding is not supported");
  return tp_tosa_says(l, op, "double_round", NULL) ||
         tp_tosa_says(l, op, "rounding_mode", "DOUBLE_ROUND");
}

RULE(apply_scale) {
  return tp_tosa_scale(l, op, x[0], x[1], x[2], rounds_twice(l, op));
}

/* The multiplier or the shift of one channel. */
static const tp_expr *channel_parameter(tp_lowering *l, const tp_operation *op, const char *name,
                                        size_t position, const tp_expr *channel) {
  const tp_integers stated = tp_get_integers(l->arena, op, name);
  const tp_tensor *list =
      stated.count ? tp_dense(l->core, TP_I64, 1, &(int64_t){(int64_t)stated.count}, stated.items)
                   : tp_tosa_operand(l, op, position, 1);
  tp_require(l->function, tp_lt(l->core, channel, list->shape[0]), "channel {} has no scale",
             channel);
  return tp_read(l->core, list, &channel);
}

RULE(rescale) {
  tp_core *core = l->core;
  const tp_type *result = tp_result_type(l, op, 0);
  const bool is_from_unsigned =
      has_unsigned_operand(l, op) || tp_tosa_says(l, op, "input_unsigned", NULL);
  const bool is_to_unsigned =
      result->element->is_unsigned || tp_tosa_says(l, op, "output_unsigned", NULL);
  const bool has_32_bit_scale = tp_tosa_says(l, op, "scale32", NULL);
  const tp_dtype wide = tp_dtype_bits(x[0]->type) > 32 ? TP_I64 : TP_I32;
  const tp_expr *channel = result->rank && tp_tosa_says(l, op, "per_channel", NULL)
                               ? at[result->rank - 1]
                               : tp_index(core, 0);
  const tp_expr *value =
      x[0]->type == wide
          ? x[0]
          : tp_convert(core, is_from_unsigned ? TP_OP_CASTU : TP_OP_CAST, wide, x[0]);
  value = tp_sub(core, value, tp_tosa_zero_point(l, op, 3, "input_zp", wide, is_from_unsigned));
  value = tp_tosa_scale(l, op, value, channel_parameter(l, op, "multiplier", 1, channel),
                        channel_parameter(l, op, "shift", 2, channel),
                        has_32_bit_scale && rounds_twice(l, op));
  value = tp_add(core, value, tp_tosa_zero_point(l, op, 4, "output_zp", TP_I32, is_to_unsigned));
  return tp_tosa_saturate(core, result->dtype, is_to_unsigned, value);
}

/* An i8 picks one of 256 entries. An i16 interpolates between two of 513, with 7 more bits. */
RULE(table) {
  tp_core *core = l->core;
  const tp_tensor *entries = tp_tosa_operand(l, op, 1, 1);
  const bool is_byte = x[0]->type == TP_I8;
  if (entries->type != x[0]->type || (!is_byte && entries->type != TP_I16))
    tp_op_unsupported(l->ctx, op, "it is supported only for i8 and i16");
  tp_same_size(l, entries->shape[0], tp_index(core, is_byte ? 256 : 513));
  const tp_expr *raised = tp_add(core, tp_tosa_convert(l, op, TP_I32, x[0]),
                                 tp_integer(core, TP_I32, is_byte ? 128 : 32768));
  const tp_expr *seven = tp_integer(core, TP_I32, 7);
  const tp_expr *position = tp_tosa_convert(
      l, op, TP_INDEX, is_byte ? raised : tp_binary(core, TP_OP_SHRU, raised, seven));
  if (is_byte) return tp_read(core, entries, &position);
  const tp_expr *following = tp_add(core, position, tp_index(core, 1));
  const tp_expr *base = tp_tosa_convert(l, op, TP_I32, tp_read(core, entries, &position));
  const tp_expr *next = tp_tosa_convert(l, op, TP_I32, tp_read(core, entries, &following));
  const tp_expr *fraction = tp_and(core, raised, tp_integer(core, TP_I32, 127));
  return tp_add(core, tp_binary(core, TP_OP_SHL, base, seven),
                tp_mul(core, tp_sub(core, next, base), fraction));
}

#define MAPPED(name, count, compute, takes, ...)                                                   \
  TOSA_OP(name, lower_elementwise, count, .data = &(const rule){compute, takes, false}, __VA_ARGS__)
#define MIXED(name, count, compute, takes, ...)                                                    \
  TOSA_OP(name, lower_elementwise, count, .data = &(const rule){compute, takes, true}, __VA_ARGS__)
#define PLAIN(name, count, op, takes) MAPPED(name, count, apply_code, takes, .code = TP_OP_##op)

enum { INTEGERS = TP_FIXED_INTEGERS, NUMBERS = TP_FIXED_INTEGERS | TP_FLOATS };

const tp_op_def tp_tosa_elementwise_ops[] = {
    PLAIN("add", 2, ADD, NUMBERS),
    PLAIN("sub", 2, SUB, NUMBERS),
    PLAIN("pow", 2, POW, TP_FLOATS),
    PLAIN("equal", 2, EQ, NUMBERS),
    PLAIN("bitwise_and", 2, AND, INTEGERS),
    PLAIN("bitwise_or", 2, OR, INTEGERS),
    PLAIN("bitwise_xor", 2, XOR, INTEGERS),
    PLAIN("logical_and", 2, AND, INTEGERS),
    PLAIN("logical_or", 2, OR, INTEGERS),
    PLAIN("logical_xor", 2, XOR, INTEGERS),
    PLAIN("abs", 1, ABS, NUMBERS),
    PLAIN("clz", 1, CTLZ, INTEGERS),
    PLAIN("ceil", 1, CEIL, TP_FLOATS),
    PLAIN("floor", 1, FLOOR, TP_FLOATS),
    PLAIN("exp", 1, EXP, TP_FLOATS),
    PLAIN("log", 1, LOG, TP_FLOATS),
    PLAIN("rsqrt", 1, RSQRT, TP_FLOATS),
    PLAIN("sin", 1, SIN, TP_FLOATS),
    PLAIN("cos", 1, COS, TP_FLOATS),
    PLAIN("tanh", 1, TANH, TP_FLOATS),
    PLAIN("erf", 1, ERF, TP_FLOATS),
    MAPPED("greater", 2, apply_reversed, NUMBERS, .code = TP_OP_LT),
    MAPPED("greater_equal", 2, apply_reversed, NUMBERS, .code = TP_OP_LE),
    MAPPED("maximum", 2, extremum, NUMBERS, .code = TP_OP_MAX, .properties = "nan_mode"),
    MAPPED("minimum", 2, extremum, NUMBERS, .code = TP_OP_MIN, .properties = "nan_mode"),
    MAPPED("logical_left_shift", 2, shift, INTEGERS, .code = TP_OP_SHL),
    MAPPED("logical_right_shift", 2, shift, INTEGERS, .code = TP_OP_SHRU),
    MAPPED("arithmetic_right_shift", 2, shift, INTEGERS, .code = TP_OP_SHRS, .properties = "round"),
    MAPPED("intdiv", 2, divide, INTEGERS, ),
    MAPPED("int_div", 2, divide, INTEGERS, ),
    MAPPED("mul", 2, multiply, NUMBERS, .properties = "shift"),
    MAPPED("negate", 1, negate, NUMBERS, .properties = "quantization_info"),
    MAPPED("bitwise_not", 1, complement, INTEGERS, ),
    MAPPED("logical_not", 1, complement, INTEGERS, ),
    MAPPED("reciprocal", 1, reciprocal, TP_FLOATS, ),
    MAPPED("sigmoid", 1, sigmoid, TP_FLOATS, ),
    MAPPED("identity", 1, identity, NUMBERS, ),
    MAPPED("cast", 1, cast, NUMBERS, .properties = "input_unsigned"),
    MAPPED("table", 1, table, INTEGERS, ),
    MAPPED("clamp", 1, clamp, NUMBERS,
           .properties = "min_val max_val min_fp max_fp min_int max_int nan_mode"),
    MAPPED("rescale", 1, rescale, INTEGERS,
           .properties = "input_zp output_zp multiplier shift scale32 double_round rounding_mode "
                         "per_channel input_unsigned output_unsigned"),
    MIXED("select", 3, choose, NUMBERS, ),
    MIXED("apply_scale", 3, apply_scale, INTEGERS, .properties = "double_round rounding_mode"),
    {0},
};
