#include "generator/body.h"

#include <string.h>

static const char *const divisions[] = {"divsi", "divui", "remsi", "remui"};
/* exp and cos are not zero at zero, which matters wherever a compiler pads. */
static const char *const float_functions[] = {"math.absf", "arith.negf", "math.exp",
                                              "math.exp",  "math.exp",   "math.cos",
                                              "math.tanh", "math.floor", "math.ceil"};

const char *gen_conversion_op(gen_builder *b, tp_dtype from, tp_dtype to) {
  const bool is_unsigned = gen_chance(b, 35);
  const unsigned from_bits = tp_dtype_bits(from), to_bits = tp_dtype_bits(to);
  if (tp_is_float(from) && tp_is_float(to))
    return from_bits == to_bits ? NULL : from_bits < to_bits ? "arith.extf" : "arith.truncf";
  if (tp_is_float(from)) return NULL; /* fptosi is poison out of range. */
  if (tp_is_float(to)) return is_unsigned ? "arith.uitofp" : "arith.sitofp";
  if (from_bits >= to_bits) return from_bits == to_bits ? NULL : "arith.trunci";
  return is_unsigned ? "arith.extui" : "arith.extsi";
}

const char *gen_convert(gen_builder *b, const char *value, tp_dtype from, tp_dtype to) {
  const char *op = gen_conversion_op(b, from, to), *from_name = tp_dtype_name(from);
  if (from == to) return value;
  if (op) return GEN_OP(b, "%s %s : %s to %s", op, value, from_name, tp_dtype_name(to));
  if (tp_is_float(to)) return gen_convert(b, gen_convert(b, value, from, TP_F32), TP_F32, to);
  const char *limit = gen_constant(b, from);
  return gen_convert(b, GEN_OP(b, "arith.cmpf ogt, %s, %s : %s", value, limit, from_name), TP_I1,
                     to);
}

const char *gen_binary_op(gen_builder *b, tp_dtype element) {
  static const char *const floats[] = {"addf", "addf",     "subf",     "subf",    "mulf",
                                       "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"};
  static const char *const integers[] = {"addi",  "addi",  "subi",  "subi", "muli", "muli", "maxsi",
                                         "minsi", "maxui", "minui", "andi", "ori",  "xori"};
  return tp_is_float(element) ? GEN_PICK(b, floats) : GEN_PICK(b, integers);
}

static const char *apply(gen_builder *b, const char *op, const char *x, const char *y,
                         tp_dtype type) {
  return GEN_OP(b, "arith.%s %s, %s : %s", op, x, y, tp_dtype_name(type));
}

static const char *select_by_comparison(gen_builder *b, const char *x, const char *y,
                                        tp_dtype type) {
  static const char *const floats[] = {"f ogt", "f olt", "f oge", "f ule", "f oeq", "f une"};
  static const char *const integers[] = {"i sgt", "i slt", "i sge", "i sle", "i ugt",
                                         "i ult", "i uge", "i ule", "i eq",  "i ne"};
  const char *predicate = tp_is_float(type) ? GEN_PICK(b, floats) : GEN_PICK(b, integers);
  const char *test = GEN_OP(b, "arith.cmp%s, %s, %s : %s", predicate, x, y, tp_dtype_name(type));
  const char *otherwise = gen_chance(b, 40) ? gen_constant(b, type) : y;
  return GEN_OP(b, "arith.select %s, %s, %s : %s", test, x, otherwise, tp_dtype_name(type));
}

static const char *binary(gen_builder *b, const gen_body *body, const char *x, const char *y,
                          tp_dtype type) {
  const bool is_swapped = gen_chance(b, 25);
  const char *left = is_swapped ? y : x, *right = is_swapped ? x : y;
  const int roll = gen_below(b, 100);
  if (roll >= 90) return select_by_comparison(b, left, right, type);
  const bool may_divide = x[1] == 'i' && body->may_divide[x[strlen("%in")] - '0'];
  if (roll >= 72 && may_divide && type != TP_I1)
    return apply(b, tp_is_float(type) ? "divf" : GEN_PICK(b, divisions), y, x, type);
  return apply(b, gen_binary_op(b, type), left, right, type);
}

static const char *unary(gen_builder *b, const char *x, tp_dtype type) {
  static const char *const by_constant[] = {"shli",  "shrsi", "shrui",     "divsi",     "divui",
                                            "remsi", "remui", "ceildivsi", "floordivsi"};
  const char *name = tp_dtype_name(type);
  const int roll = gen_below(b, 100);
  if (roll >= 85) {
    const tp_dtype other = tp_is_float(type) ? TP_F16 : type == TP_I8 ? TP_I32 : TP_I8;
    return gen_convert(b, gen_convert(b, x, type, other), other, type);
  }
  if (tp_is_float(type)) return GEN_OP(b, "%s %s : %s", GEN_PICK(b, float_functions), x, name);
  if (type == TP_I1) return apply(b, "xori", x, GEN_OP(b, "arith.constant true"), type);
  if (roll < 35) return GEN_OP(b, "math.absi %s : %s", x, name);
  const char *amount = GEN_OP(b, "arith.constant %d : %s", gen_between(b, 2, 5), name);
  return apply(b, GEN_PICK(b, by_constant), x, amount, type);
}

static const char *input(gen_builder *b, const gen_body *body, int position, tp_dtype type) {
  return gen_convert(b, tp_format(b->arena, "%%in%d", position), body->inputs[position], type);
}

static const char *loop_index(gen_builder *b, const gen_body *body, tp_dtype type) {
  const char *index = GEN_OP(b, "linalg.index %d : index", gen_below(b, body->index_count));
  const tp_dtype integer = tp_is_float(type) ? TP_I32 : type;
  return gen_convert(b,
                     GEN_OP(b, "arith.index_cast %s : index to %s", index, tp_dtype_name(integer)),
                     integer, type);
}

/* Something other than the input that a pattern expects. */
static const char *stray_value(gen_builder *b, const gen_body *body, tp_dtype type) {
  const int roll = gen_below(b, 100);
  if (roll >= 65 && body->index_count) return loop_index(b, body, type);
  if (roll >= 45 && body->may_read_output && !body->reduction_count) return "%out";
  if (roll >= 35 && body->input_count) return input(b, body, gen_below(b, body->input_count), type);
  return gen_scalar(b, type);
}

static const char *term(gen_builder *b, const gen_body *body, int position, tp_dtype type) {
  const int roll = gen_below(b, 100);
  if (position >= body->input_count || roll >= (body->reduction_count ? 96 : 86))
    return stray_value(b, body, type);
  const char *value = input(b, body, position, type);
  return roll >= 74 && roll < 86 ? unary(b, value, type) : value;
}

static const char *elementwise(gen_builder *b, const gen_body *body) {
  const tp_dtype type = body->output;
  const bool has_extra_operand = gen_chance(b, body->input_count > 1 ? 25 : 40);
  const bool has_extra_op = gen_chance(b, 15);
  /* With no op at all it looks like a copy, a transpose or a fill. */
  if (gen_chance(b, 12))
    return body->may_read_output && gen_chance(b, 60) ? "%out" : gen_scalar(b, type);
  /* An op that can trap must not be moved to where it meets padding. */
  if (gen_chance(b, body->follows_packing ? 60 : 8) && body->may_divide[0] &&
      body->inputs[0] == type && !tp_is_float(type) && type != TP_I1) {
    const char *dividend = term(b, body, 1, type);
    return apply(b, GEN_PICK(b, divisions), dividend, "%in0", type);
  }
  const char *value = term(b, body, 0, type);
  for (int i = 1; i < body->input_count; i++)
    value = binary(b, body, value, term(b, body, i, type), type);
  if (has_extra_operand) value = binary(b, body, value, stray_value(b, body, type), type);
  return has_extra_op ? unary(b, value, type) : value;
}

static const char *factor_of(gen_builder *b, const gen_body *body, int position, tp_dtype type,
                             const char *common_op) {
  const char *value = term(b, body, position, type);
  return common_op ? GEN_OP(b, "%s %s : %s", common_op, value, tp_dtype_name(type)) : value;
}

static const char *reduction(gen_builder *b, const gen_body *body, bool *out_is_plain) {
  const tp_dtype type = body->output;
  const bool has_other_sum = gen_chance(b, body->input_count > 1 ? 20 : 55);
  const bool has_other_product = gen_chance(b, 12), has_extra_operand = gen_chance(b, 18);
  const bool is_swapped = gen_chance(b, 30);
  const tp_dtype term_type = gen_chance(b, 10) ? body->inputs[0] : type;
  const int first_name = b->writer.name_count;
  const char *common_op =
      gen_chance(b, 14) && tp_is_float(term_type) ? GEN_PICK(b, float_functions) : NULL;
  const char *value = factor_of(b, body, 0, term_type, common_op);
  for (int i = 1; i < body->input_count; i++) {
    const char *factor = factor_of(b, body, i, term_type, common_op);
    value = has_other_product
                ? binary(b, body, value, factor, term_type)
                : apply(b, tp_is_float(term_type) ? "mulf" : "muli", value, factor, term_type);
  }
  value = gen_convert(b, value, term_type, type);
  if (has_extra_operand) value = binary(b, body, value, stray_value(b, body, type), type);
  *out_is_plain = !has_other_sum && !has_other_product && value[1] != 'a' &&
                  body->input_count == 1 && b->writer.name_count == first_name;

  const char *sum = has_other_sum ? gen_binary_op(b, type) : tp_is_float(type) ? "addf" : "addi";
  /* x - %out depends on the order of the loops, which a compiler may change. */
  if (is_swapped && sum[0] != 's') return apply(b, sum, value, "%out", type);
  return apply(b, sum, "%out", value, type);
}

bool gen_write_body(gen_builder *b, const gen_body *body) {
  const gen_topic topic = gen_switch_topic(b, GEN_BODY);
  bool is_plain = false;
  b->writer.depth++;
  const char *value = body->reduction_count ? reduction(b, body, &is_plain) : elementwise(b, body);
  GEN_LINE(b, "linalg.yield %s : %s", value, tp_dtype_name(body->output));
  b->writer.depth--;
  gen_switch_topic(b, topic);
  return is_plain;
}
