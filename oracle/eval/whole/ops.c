/* Single ops over the lanes of registers. The common ones have loops of their own. */
#include "eval/whole/lanes.h"

#include <math.h>
#include <string.h>

#define EACH_LANE(statement)                                                                       \
  for (size_t i = 0; i < count; i++) statement

static bool compute_floats(tp_op op, const tp_number *a, const tp_number *b, size_t count,
                           tp_number *out) {
  switch (op) {
  case TP_OP_ADD: EACH_LANE(out[i].real = a[i].real + b[i].real); return true;
  case TP_OP_SUB: EACH_LANE(out[i].real = a[i].real - b[i].real); return true;
  case TP_OP_MUL: EACH_LANE(out[i].real = a[i].real * b[i].real); return true;
  case TP_OP_DIVF: EACH_LANE(out[i].real = a[i].real / b[i].real); return true;
  case TP_OP_CAST: EACH_LANE(out[i] = a[i]); return true;
  default: return false;
  }
}

static bool compare_floats(tp_op op, const tp_number *a, const tp_number *b, size_t count,
                           tp_number *out) {
  switch (op) {
  case TP_OP_LT: EACH_LANE(out[i].integer = -(a[i].real < b[i].real)); return true;
  case TP_OP_LE: EACH_LANE(out[i].integer = -(a[i].real <= b[i].real)); return true;
  case TP_OP_ISNAN: EACH_LANE(out[i].integer = -(isnan(a[i].real) != 0)); return true;
  default: return false;
  }
}

static bool are_small_and_positive(const tp_number *a, const tp_number *b, size_t count) {
  uint64_t bits = 0;
  EACH_LANE(bits |= (uint64_t)a[i].integer | ((uint64_t)b[i].integer - 1));
  return bits >> 31 == 0;
}

/* Before they are wrapped to their type. */
static bool compute_integers(tp_op op, const tp_number *a, const tp_number *b, size_t count,
                             tp_number *out) {
#define X ((uint64_t)a[i].integer)
#define Y ((uint64_t)b[i].integer)
  switch (op) {
  case TP_OP_ADD: EACH_LANE(out[i].integer = (int64_t)(X + Y)); return true;
  case TP_OP_SUB: EACH_LANE(out[i].integer = (int64_t)(X - Y)); return true;
  case TP_OP_MUL: EACH_LANE(out[i].integer = (int64_t)(X * Y)); return true;
  case TP_OP_AND: EACH_LANE(out[i].integer = (int64_t)(X & Y)); return true;
  case TP_OP_OR: EACH_LANE(out[i].integer = (int64_t)(X | Y)); return true;
  case TP_OP_XOR: EACH_LANE(out[i].integer = (int64_t)(X ^ Y)); return true;
  case TP_OP_EQ: EACH_LANE(out[i].integer = -(X == Y)); return true;
  case TP_OP_LT: EACH_LANE(out[i].integer = -(a[i].integer < b[i].integer)); return true;
  case TP_OP_LE: EACH_LANE(out[i].integer = -(a[i].integer <= b[i].integer)); return true;
  case TP_OP_CAST: EACH_LANE(out[i] = a[i]); return true;
  case TP_OP_FLOORDIV:
    if (!are_small_and_positive(a, b, count)) return false;
    EACH_LANE(out[i].integer = (uint32_t)X / (uint32_t)Y);
    return true;
  case TP_OP_FLOORMOD:
    if (!are_small_and_positive(a, b, count)) return false;
    EACH_LANE(out[i].integer = (uint32_t)X % (uint32_t)Y);
    return true;
  default: return false;
  }
#undef X
#undef Y
}

static bool compute_quickly(tp_op op, tp_dtype to, tp_dtype from, const tp_number *a,
                            const tp_number *b, size_t count, tp_number *out) {
  if (tp_is_float(from) != tp_is_float(to))
    return tp_is_float(from) && compare_floats(op, a, b, count, out);
  if (!(tp_is_float(to) ? compute_floats : compute_integers)(op, a, b, count, out)) return false;
  const unsigned bits = tp_dtype_bits(to);
  if (to == TP_F32) {
    EACH_LANE(out[i].real = (float)out[i].real);
  } else if (bits < 64 && tp_is_float(to)) {
    EACH_LANE(out[i].real = tp_float_round(to, out[i].real));
  } else if (bits < 64) {
    EACH_LANE(out[i].integer = tp_sign_extend((uint64_t)out[i].integer, bits));
  }
  return true;
}

static uint8_t mark_at(const tp_register *from, size_t lane) {
  return from->has_marks ? from->marks[lane] : TP_MARK_NONE;
}

void tp_apply_to_lanes(tp_op op, tp_dtype to, tp_dtype from, const tp_register *const *operands,
                       size_t count, tp_register *out) {
  const unsigned arity = tp_op_info_of(op)->arity;
  bool has_marks = false;
  for (unsigned k = 0; k < arity; k++) has_marks |= operands[k]->has_marks;
  if (has_marks) {
    for (size_t i = 0; i < count; i++) {
      tp_value values[TP_MAX_OPERANDS];
      for (unsigned k = 0; k < arity; k++)
        values[k] = tp_marked_value(operands[k]->numbers[i], mark_at(operands[k], i));
      const tp_value result =
          tp_value_apply(&(tp_arithmetic){.executes = true}, op, to, from, values);
      out->numbers[i] = result.state ? (tp_number){0} : result.number;
      out->marks[i] = tp_mark_of(&result);
    }
  } else if (!compute_quickly(op, to, from, operands[0]->numbers, operands[arity > 1]->numbers,
                              count, out->numbers)) {
    for (size_t i = 0; i < count; i++) {
      tp_number numbers[TP_MAX_OPERANDS];
      for (unsigned k = 0; k < arity; k++) numbers[k] = operands[k]->numbers[i];
      out->numbers[i] = tp_op_compute(op, to, from, numbers);
    }
  }
  out->has_marks = has_marks;
}

void tp_select_lanes(const tp_register *const *operands, size_t count, tp_register *out) {
  const tp_number *condition = operands[0]->numbers;
  const tp_number *then = operands[1]->numbers, *otherwise = operands[2]->numbers;
  EACH_LANE(out->numbers[i].integer = (condition[i].integer & then[i].integer) |
                                      (~condition[i].integer & otherwise[i].integer));
  out->has_marks = false;
  if (!operands[0]->has_marks && !operands[1]->has_marks && !operands[2]->has_marks) return;
  for (size_t i = 0; i < count; i++) {
    const uint8_t own = mark_at(operands[0], i);
    out->marks[i] = own ? own : mark_at(operands[condition[i].integer ? 1 : 2], i);
    out->has_marks |= out->marks[i] != TP_MARK_NONE;
  }
}

void tp_load_lanes(const tp_stored *from, const int64_t *offsets, int64_t shift, size_t count,
                   tp_register *out) {
  tp_number *numbers = out->numbers;
  const void *data = from->elements;
  switch (from->storage) {
  case TP_F32: EACH_LANE(numbers[i].real = ((const float *)data)[offsets[i] + shift]); break;
  case TP_F64: EACH_LANE(numbers[i].real = ((const double *)data)[offsets[i] + shift]); break;
  case TP_I8:
    EACH_LANE(numbers[i].integer = tp_sign_extend(((const uint8_t *)data)[offsets[i] + shift], 8));
    break;
  default: EACH_LANE(numbers[i] = tp_load(from->storage, data, (size_t)(offsets[i] + shift)));
  }
  out->has_marks = false;
  for (size_t i = 0; from->marks && i < count; i++) {
    out->marks[i] = from->marks[offsets[i] + shift];
    out->has_marks |= out->marks[i] != TP_MARK_NONE;
  }
}

void tp_store_lanes(const tp_register *from, size_t count, tp_arena *arena, tp_stored *to,
                    size_t first) {
  const tp_number *numbers = from->numbers;
  switch (to->storage) {
  case TP_F32: EACH_LANE(((float *)to->elements)[first + i] = (float)numbers[i].real); break;
  case TP_F64:
  case TP_I64: memcpy((tp_number *)to->elements + first, numbers, count * sizeof *numbers); break;
  default: EACH_LANE(tp_store(to->storage, to->elements, first + i, numbers[i]));
  }
  if (!from->has_marks) return;
  if (!to->marks) to->marks = TP_NEW_ARRAY(arena, uint8_t, to->count);
  memcpy(to->marks + first, from->marks, count);
}
