#include "mlir/dialects/neon.h"

#include "mlir/syntax/parser.h"

#include <string.h>

/* Registers */

static unsigned bytes_of(tp_dtype type) {
  return tp_dtype_bits(type) / 8;
}

static const tp_expr *with_bits_as(tp_core *core, tp_dtype type, const tp_expr *value) {
  if (value->type == type) return value;
  const tp_dtype bits = TP_INT(tp_dtype_bits(type));
  if (value->type != bits) value = tp_convert(core, TP_OP_BITCAST, bits, value);
  return type == bits ? value : tp_convert(core, TP_OP_BITCAST, type, value);
}

static const tp_expr *byte_at(tp_core *core, const tp_register *from, size_t offset) {
  const tp_expr *value = from->bytes[offset].value;
  if (!value) return tp_undefined(core, TP_I8);
  value = with_bits_as(core, TP_INT(tp_dtype_bits(value->type)), value);
  if (value->type == TP_I8) return value;
  const tp_expr *shift = tp_integer(core, value->type, 8 * (int64_t)from->bytes[offset].part);
  return tp_convert(core, TP_OP_CAST, TP_I8, tp_binary(core, TP_OP_SHRU, value, shift));
}

static const tp_expr *lane_of(tp_core *core, const tp_register *from, tp_dtype type, size_t lane) {
  const size_t width = bytes_of(type), first = lane * width;
  TP_ASSERT(first + width <= TP_REGISTER_BYTES);
  const tp_expr *value = from->bytes[first].value;
  bool is_whole = value && bytes_of(value->type) == width;
  for (size_t i = 0; i < width; i++)
    is_whole &= from->bytes[first + i].value == value && from->bytes[first + i].part == i;
  if (is_whole) return with_bits_as(core, type, value);
  const tp_dtype bits = TP_INT(tp_dtype_bits(type));
  value = tp_integer(core, bits, 0);
  for (size_t i = 0; i < width; i++) {
    const tp_expr *byte = byte_at(core, from, first + i);
    if (width > 1) byte = tp_convert(core, TP_OP_CASTU, bits, byte);
    value = tp_or(core, value,
                  tp_binary(core, TP_OP_SHL, byte, tp_integer(core, bits, 8 * (int64_t)i)));
  }
  return with_bits_as(core, type, value);
}

static void set_lane(tp_register *to, size_t lane, const tp_expr *value) {
  const unsigned width = bytes_of(value->type);
  TP_ASSERT((lane + 1) * width <= TP_REGISTER_BYTES);
  for (unsigned i = 0; i < width; i++) {
    to->bytes[lane * width + i].value = value;
    to->bytes[lane * width + i].part = i;
  }
}

bool tp_fits_register(const tp_type *type) {
  if ((type->kind != TP_TYPE_SCALAR && type->kind != TP_TYPE_VECTOR) || !type->is_modelled ||
      type->scalable_dims || type->dtype == TP_INDEX)
    return false;
  const unsigned bits = tp_dtype_bits(type->dtype);
  int64_t bytes = bits % 8 || bits & (bits - 1) ? 0 : bits / 8;
  for (size_t d = 0; d < type->rank; d++)
    bytes = type->shape[d] > TP_REGISTER_BYTES || bytes > TP_REGISTER_BYTES
                ? 0
                : bytes * type->shape[d];
  return bytes > 0 && bytes <= TP_REGISTER_BYTES;
}

tp_register tp_register_of(tp_core *core, const tp_tensor *value) {
  tp_register filled = {0};
  const int64_t count = tp_product(core, value->rank, value->shape)->number.integer;
  for (int64_t lane = 0; lane < count; lane++)
    set_lane(&filled, (size_t)lane,
             tp_read(core, value,
                     tp_delinearize(core, tp_index(core, lane), value->rank, value->shape)));
  return filled;
}

const tp_tensor *tp_register_as(tp_core *core, const tp_register *from, const tp_type *type) {
  TP_ASSERT(type->rank <= 1);
  if (!type->rank) return tp_scalar(core, lane_of(core, from, type->dtype, 0));
  const tp_expr *count = tp_index(core, type->shape[0]), *at = tp_variable(core, count);
  const tp_expr *element = NULL;
  for (int64_t lane = type->shape[0]; lane-- > 0;) {
    const tp_expr *value = lane_of(core, from, type->dtype, (size_t)lane);
    element =
        element ? tp_select(core, tp_eq(core, at, tp_index(core, lane)), value, element) : value;
  }
  return tp_computed(core, 1, &count, &at, element);
}

/* Instructions */

typedef enum {
  LANEWISE, /* Lane i from lane i of each source. */
  LONG,     /* The same from lanes of half the width, in the lower or the `upper` half. */
  PAIRS,    /* The sum of two neighbours, in both sources one after the other. */
  LONG_PAIRS,
  DOT,    /* The sum of four products of bytes. */
  MATRIX, /* Two rows of eight bytes, times two such columns. */
  ZIP,
  UNZIP,
  TRANSPOSE,
  MOVE,
} form;

typedef struct {
  const char *mnemonic;
  form form;
  unsigned sources;
  tp_op op;           /* Of the two sources. */
  int accumulates;    /* 1 if the result is added to the destination, and -1 if subtracted. */
  const char *inputs; /* For each source: `s` is signed, `u` is unsigned and `f` is a float. */
  bool upper;
} instruction;

#define BOTH_HALVES(name, ...)                                                                     \
  {name, __VA_ARGS__, false}, {                                                                    \
    name "2", __VA_ARGS__, true                                                                    \
  }
#define BOTH_SIGNS(name, ...)                                                                      \
  BOTH_HALVES("s" name, __VA_ARGS__, "ss"), BOTH_HALVES("u" name, __VA_ARGS__, "uu")

static const instruction instructions[] = {
    {"add", LANEWISE, 2, TP_OP_ADD, 0, "ss", false},
    {"sub", LANEWISE, 2, TP_OP_SUB, 0, "ss", false},
    {"mul", LANEWISE, 2, TP_OP_MUL, 0, "ss", false},
    {"mla", LANEWISE, 2, TP_OP_MUL, 1, "ss", false},
    {"mls", LANEWISE, 2, TP_OP_MUL, -1, "ss", false},
    {"fadd", LANEWISE, 2, TP_OP_ADD, 0, "ff", false},
    {"fsub", LANEWISE, 2, TP_OP_SUB, 0, "ff", false},
    {"fmul", LANEWISE, 2, TP_OP_MUL, 0, "ff", false},
    {"fmla", LANEWISE, 2, TP_OP_MUL, 1, "ff", false},
    {"fmls", LANEWISE, 2, TP_OP_MUL, -1, "ff", false},
    BOTH_SIGNS("xtl", LONG, 1, TP_OP_ADD, 0),
    BOTH_SIGNS("mull", LONG, 2, TP_OP_MUL, 0),
    BOTH_SIGNS("mlal", LONG, 2, TP_OP_MUL, 1),
    BOTH_SIGNS("mlsl", LONG, 2, TP_OP_MUL, -1),
    {"addp", PAIRS, 2, TP_OP_ADD, 0, "ss", false},
    {"saddlp", LONG_PAIRS, 1, TP_OP_ADD, 0, "s", false},
    {"uaddlp", LONG_PAIRS, 1, TP_OP_ADD, 0, "u", false},
    {"sadalp", LONG_PAIRS, 1, TP_OP_ADD, 1, "s", false},
    {"uadalp", LONG_PAIRS, 1, TP_OP_ADD, 1, "u", false},
    {"sdot", DOT, 2, TP_OP_MUL, 1, "ss", false},
    {"udot", DOT, 2, TP_OP_MUL, 1, "uu", false},
    {"usdot", DOT, 2, TP_OP_MUL, 1, "us", false},
    {"smmla", MATRIX, 2, TP_OP_MUL, 1, "ss", false},
    {"ummla", MATRIX, 2, TP_OP_MUL, 1, "uu", false},
    {"usmmla", MATRIX, 2, TP_OP_MUL, 1, "us", false},
    {"zip1", ZIP, .sources = 2},
    {"zip2", ZIP, .sources = 2, .upper = true},
    {"uzp1", UNZIP, .sources = 2},
    {"uzp2", UNZIP, .sources = 2, .upper = true},
    {"trn1", TRANSPOSE, .sources = 2},
    {"trn2", TRANSPOSE, .sources = 2, .upper = true},
    {"mov", MOVE, .sources = 1},
    {"ins", MOVE, .sources = 1},
    {"dup", MOVE, .sources = 1},
};

enum { DOT_TERMS = 4, MATRIX_TERMS = 8 };

/* Whether a source has the arrangement that goes with the destination's. */
static bool is_arranged_for(const instruction *row, const tp_neon_operand *to,
                            const tp_neon_operand *from) {
  unsigned narrowing = 1, lanes = to->lanes;
  if (row->form == LONG || row->form == LONG_PAIRS) narrowing = 2;
  if (row->form == DOT || row->form == MATRIX) narrowing = DOT_TERMS;
  if (row->form != LONG || row->upper) lanes *= narrowing;
  if (from->has_index) lanes = row->form == DOT ? DOT_TERMS : 1;
  return from->lanes == lanes && from->width * narrowing == to->width;
}

static bool takes(const instruction *row, const tp_neon_operand *operands, size_t count) {
  const tp_neon_operand *to = operands;
  const bool may_pick = row->form == MOVE || (row->op == TP_OP_MUL && row->form != MATRIX);
  const bool is_whole = to->lanes * to->width == TP_REGISTER_BYTES;
  bool holds = count == row->sources + 1;
  if (to->has_index)
    holds &= row->form == MOVE && to->lanes == 1;
  else
    holds &= is_whole || (to->lanes * to->width == TP_REGISTER_BYTES / 2 && to->lanes > 1 &&
                          row->form != LONG && row->form != MATRIX);
  if (row->form == DOT || row->form == MATRIX) holds &= to->width == DOT_TERMS;
  if (row->inputs && row->inputs[0] == 'f') holds &= to->width > 1;
  for (size_t i = 0; holds && i < count; i++) {
    const tp_neon_operand *o = &operands[i];
    holds =
        (o->index + 1) * o->lanes * o->width <= TP_REGISTER_BYTES &&
        (!i || (is_arranged_for(row, to, o) && (!o->has_index || (may_pick && i + 1 == count))));
  }
  return holds;
}

/* Widening a product that cannot have wrapped widens its factors, which is how sources say it. */
static const tp_expr *extended(tp_core *core, tp_op cast, tp_dtype to, const tp_expr *value) {
  if (value->type == to) return value;
  const unsigned bits = tp_dtype_bits(value->type);
  bool is_exact = tp_is_op(value, TP_OP_MUL);
  for (size_t i = 0; is_exact && i < 2; i++)
    is_exact = tp_is_op(value->args[i], cast) && !tp_is_float(value->args[i]->args[0]->type) &&
               2 * tp_dtype_bits(value->args[i]->args[0]->type) <= bits;
  if (!is_exact) return tp_convert(core, cast, to, value);
  return tp_mul(core, tp_convert(core, cast, to, value->args[0]->args[0]),
                tp_convert(core, cast, to, value->args[1]->args[0]));
}

typedef struct {
  tp_core *core;
  const instruction *row;
  const tp_neon_operand *sources;
  tp_dtype type; /* Of the result's lanes. */
} step;

/* An operand with an index has that group of lanes everywhere. */
static unsigned position_in(const tp_neon_operand *from, unsigned lane) {
  return from->has_index ? from->index * from->lanes + lane % from->lanes : lane;
}

static const tp_expr *input(const step *s, size_t source, unsigned lane) {
  const tp_neon_operand *from = &s->sources[source];
  const tp_dtype type = tp_is_float(s->type) ? s->type : TP_INT(8 * from->width);
  return extended(s->core, s->row->inputs[source] == 'u' ? TP_OP_CASTU : TP_OP_CAST, s->type,
                  lane_of(s->core, from->in, type, position_in(from, lane)));
}

static const tp_expr *products(const step *s, unsigned left, unsigned right, unsigned count) {
  const tp_expr *sum = tp_integer(s->core, s->type, 0);
  for (unsigned i = 0; i < count; i++)
    sum = tp_add(s->core, sum, tp_mul(s->core, input(s, 0, left + i), input(s, 1, right + i)));
  return sum;
}

static const tp_expr *computed(const step *s, unsigned lane, unsigned lanes) {
  const instruction *row = s->row;
  if (row->form == DOT) return products(s, DOT_TERMS * lane, DOT_TERMS * lane, DOT_TERMS);
  if (row->form == MATRIX)
    return products(s, lane / 2 * MATRIX_TERMS, lane % 2 * MATRIX_TERMS, MATRIX_TERMS);
  if (row->form == PAIRS || row->form == LONG_PAIRS) {
    const unsigned each = s->sources->lanes, source = 2 * lane / each, first = 2 * lane % each;
    return tp_add(s->core, input(s, source, first), input(s, source, first + 1));
  }
  if (row->upper) lane += lanes;
  return row->sources == 1 ? input(s, 0, lane)
                           : tp_binary(s->core, row->op, input(s, 0, lane), input(s, 1, lane));
}

static const tp_expr *accumulated(const step *s, const tp_neon_operand *to, unsigned lane) {
  tp_core *core = s->core;
  if (!s->row->accumulates) return computed(s, lane, to->lanes);
  const tp_expr *old = lane_of(core, to->in, s->type, lane);
  if (!tp_is_float(s->type))
    return (s->row->accumulates > 0 ? tp_add : tp_sub)(core, old, computed(s, lane, to->lanes));
  const tp_expr *left = input(s, 0, lane);
  if (s->row->accumulates < 0) left = tp_unary(core, TP_OP_NEG, left);
  return tp_apply(core, TP_OP_FMA, (const tp_expr *[]){left, input(s, 1, lane), old});
}

/* Which lane a permutation takes, counting through both sources. */
static unsigned picked(const instruction *row, unsigned lane, unsigned lanes) {
  if (row->form == ZIP) return lane % 2 * lanes + lane / 2 + row->upper * (lanes / 2);
  if (row->form == UNZIP) return 2 * lane + row->upper;
  return row->form == TRANSPOSE ? lane % 2 * lanes + lane / 2 * 2 + row->upper : lane;
}

static void execute(tp_core *core, const instruction *row, const tp_neon_operand *operands) {
  static const tp_dtype floats[] = {[2] = TP_F16, [4] = TP_F32, [8] = TP_F64};
  const tp_neon_operand *to = operands;
  const bool is_float = row->inputs && row->inputs[0] == 'f';
  const step s = {core, row, operands + 1, is_float ? floats[to->width] : TP_INT(8 * to->width)};
  /* Only a move into one lane keeps the others. */
  tp_register result = *to->in;
  for (size_t i = 0; !to->has_index && i < TP_REGISTER_BYTES; i++)
    set_lane(&result, i, tp_integer(core, TP_I8, 0));
  for (unsigned lane = 0; lane < to->lanes; lane++) {
    if (row->inputs) {
      set_lane(&result, lane, accumulated(&s, to, lane));
      continue;
    }
    const unsigned pick = picked(row, lane, to->lanes);
    const tp_neon_operand *from = &s.sources[pick / to->lanes];
    memcpy(&result.bytes[(size_t)position_in(to, lane) * to->width],
           &from->in->bytes[(size_t)position_in(from, pick % to->lanes) * to->width],
           to->width * sizeof *result.bytes);
  }
  *to->in = result;
}

bool tp_execute_neon(tp_core *core, const char *mnemonic, const tp_neon_operand *operands,
                     size_t count) {
  for (size_t i = 0; count && i < TP_COUNT(instructions); i++) {
    if (strcmp(instructions[i].mnemonic, mnemonic) != 0) continue;
    if (!takes(&instructions[i], operands, count)) return false;
    execute(core, &instructions[i], operands);
    return true;
  }
  return false;
}

/* The arm_neon dialect. An op is the instruction of its name, on whole registers. */

/* `operands attr-dict : types to type`, where only the last operands have their types written. */
static void parse_intrinsic(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  const tp_types written = tp_parse_types(p);
  for (size_t i = 0; i < written.count && i < op->operands.count; i++)
    tp_check_use(p, op->operands.items[op->operands.count - 1 - i],
                 written.items[written.count - 1 - i], op->loc);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

static tp_neon_operand whole_operand(tp_lowering *l, const tp_operation *op, const tp_type *type,
                                     const tp_tensor *value) {
  if (!tp_fits_register(type) || tp_is_float(type->dtype))
    tp_op_invalid(l->ctx, op, "it cannot take %s", type->spelling);
  tp_neon_operand whole = {TP_NEW(l->arena, tp_register), 1, .width = bytes_of(type->dtype)};
  for (size_t d = 0; d < type->rank; d++) whole.lanes *= (unsigned)type->shape[d];
  if (value) *whole.in = tp_register_of(l->core, value);
  return whole;
}

static void lower_intrinsic(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  tp_neon_operand operands[TP_MAX_NEON_OPERANDS];
  operands[0] = whole_operand(l, op, type, NULL);
  const size_t first = op->operands.count < TP_COUNT(operands); /* Without an accumulator. */
  if (!first) tp_check_same_type(l, op, tp_operand_type(l, op, 0), type);
  for (size_t i = first; i < TP_COUNT(operands); i++)
    operands[i] =
        whole_operand(l, op, tp_operand_type(l, op, i - first), tp_operand(l, op, i - first));
  if (type->rank != 1 ||
      !tp_execute_neon(l->core, strrchr(op->name, '.') + 1, operands, TP_COUNT(operands)))
    tp_op_invalid(l->ctx, op, "it cannot take these types");
  tp_set_result(l, op, 0, tp_register_as(l->core, operands[0].in, type));
}

const tp_op_def tp_neon_ops[] = {
    {"arm_neon.2d.sdot", parse_intrinsic, lower_intrinsic, .operands = 3},
    {"arm_neon.intr.sdot", parse_intrinsic, lower_intrinsic, .operands = 3},
    {"arm_neon.intr.smmla", parse_intrinsic, lower_intrinsic, .operands = 3},
    {"arm_neon.intr.smull", parse_intrinsic, lower_intrinsic, .operands = 2},
    {"arm_neon.intr.ummla", parse_intrinsic, lower_intrinsic, .operands = 3},
    {"arm_neon.intr.usmmla", parse_intrinsic, lower_intrinsic, .operands = 3},
    {0},
};
