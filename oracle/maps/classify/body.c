#include "maps/classify/body.h"

#include "base/dtype.h"
#include "base/object.h"

#include <string.h>

typedef struct semiring {
  const char *multiply, *add;
} semiring;

enum { FLOATS, INTEGERS, BOOLEANS, COMPLEX_NUMBERS };

static const semiring semirings[] = {
    [FLOATS] = {"arith.mulf", "arith.addf"},
    [INTEGERS] = {"arith.muli", "arith.addi"},
    [BOOLEANS] = {"arith.andi", "arith.ori"},
    [COMPLEX_NUMBERS] = {"complex.mul", "complex.add"},
};

static const semiring *semiring_of(tp_dtype type) {
  return &semirings[tp_is_float(type) ? FLOATS : tp_dtype_bits(type) == 1 ? BOOLEANS : INTEGERS];
}

const char *tp_cast_name(tp_dtype from, tp_dtype to) {
  const unsigned from_bits = tp_dtype_bits(from), to_bits = tp_dtype_bits(to);
  if (!from_bits || !to_bits) return NULL;
  if (from == to) return "";
  if (from == TP_INDEX || to == TP_INDEX)
    return tp_is_integer(from) || tp_is_integer(to) ? "arith.index_cast" : NULL;
  if (tp_is_float(from) && tp_is_float(to))
    return from_bits < to_bits ? "arith.extf" : from_bits > to_bits ? "arith.truncf" : NULL;
  if (tp_is_float(from)) return tp_is_unsigned(to) ? "arith.fptoui" : "arith.fptosi";
  if (tp_is_float(to)) return tp_is_unsigned(from) ? "arith.uitofp" : "arith.sitofp";
  if (from_bits >= to_bits) return from_bits == to_bits ? "" : "arith.trunci";
  return tp_is_unsigned(from) ? "arith.extui" : "arith.extsi";
}

const char *tp_signless_name(tp_dtype type) {
  return tp_dtype_name(tp_is_unsigned(type) ? TP_INT(tp_dtype_bits(type)) : type);
}

void tp_add_matmul_body(tp_arena *arena, tp_nest *nest) {
  const tp_dtype type = nest->types[TP_C].element;
  size_t factors[] = {TP_A, TP_B};
  for (size_t i = TP_A; i <= TP_B; i++) {
    const char *cast = tp_cast_name(nest->types[i].element, type);
    if (!cast) TP_REJECT(arena, "no op converts the elements of input %zu to the result's type", i);
    if (*cast) factors[i] = tp_nest_push_op(arena, nest, (tp_body_op){cast, type, 1, &i});
  }
  const semiring *ops = semiring_of(type);
  const size_t addends[] = {
      TP_C, tp_nest_push_op(arena, nest, (tp_body_op){ops->multiply, type, 2, factors})};
  const size_t sum = tp_nest_push_op(arena, nest, (tp_body_op){ops->add, type, 2, addends});
  tp_nest_push_op(arena, nest, (tp_body_op){"linalg.yield", TP_DTYPE_NONE, 1, &sum});
}

/* NULL for an argument. */
static const tp_body_op *producer(const tp_nest *nest, size_t value) {
  return value < nest->operand_count ? NULL : &nest->body.items[value - nest->operand_count];
}

static tp_dtype type_of(const tp_nest *nest, size_t value) {
  if (value >= nest->operand_count) return producer(nest, value)->type;
  return nest->types ? nest->types[value].element : TP_DTYPE_NONE;
}

static bool has_no_effects(const char *name) {
  static const char *const prefixes[] = {"arith.",  "math.",        "complex.", "index.",
                                         "tensor.", "affine.apply", "builtin."};
  for (size_t i = 0; i < TP_COUNT(prefixes); i++)
    if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

/* Upstream looks through every pure op with one operand. */
static size_t peel(const tp_nest *nest, size_t value) {
  for (const tp_body_op *op;
       (op = producer(nest, value)) && op->operand_count == 1 && has_no_effects(op->name);)
    value = op->operands[0];
  return value;
}

static const tp_body_op *peel_to_binary(const tp_nest *nest, size_t value) {
  const tp_body_op *op = producer(nest, peel(nest, value));
  return op && op->operand_count == 2 ? op : NULL;
}

/* Notes the ops that peeling `value` passes, unless they are just `allowed`. */
static void note_peeled(tp_text *flaws, const tp_nest *nest, size_t value, const char *allowed,
                        const char *subject) {
  const size_t source = peel(nest, value);
  if (value == source) return;
  const tp_body_op *last = producer(nest, value);
  if (last->operands[0] == source && strcmp(last->name, allowed) == 0) return;
  tp_append(flaws, "%s%s passes through ", flaws->length ? "; " : "", subject);
  for (size_t shown = 0; value != source && shown < 4; shown++) {
    tp_append(flaws, "%s%s", shown ? " after " : "", producer(nest, value)->name);
    value = producer(nest, value)->operands[0];
  }
  if (value != source) tp_append(flaws, " and more");
  if (*allowed) tp_append(flaws, ", where a matmul has %s", allowed);
}

static const char *allowed_cast(const tp_nest *nest, size_t input, const semiring *ops) {
  if (!nest->types) return ops == &semirings[FLOATS] ? "arith.extf" : "arith.extsi";
  const char *cast = tp_cast_name(type_of(nest, input), type_of(nest, TP_C));
  return cast ? cast : "";
}

tp_body_match tp_match_body(tp_arena *arena, const tp_nest *nest) {
  const tp_body_match no = {.flaw = "the body is not a product added to the output"};
  if (nest->operand_count != TP_ABC || nest->body.count == 0) return no;
  const tp_body_op *yield = &nest->body.items[nest->body.count - 1];
  if (strcmp(yield->name, "linalg.yield") != 0 || yield->operand_count != 1) return no;
  const tp_body_op *add = peel_to_binary(nest, yield->operands[0]);
  if (!add) return no;
  const size_t kept = peel(nest, add->operands[0]) == TP_C ? 0 : 1;
  const tp_body_op *multiply = peel_to_binary(nest, add->operands[1 - kept]);
  if (!multiply || peel(nest, add->operands[kept]) != TP_C) return no;
  const size_t first = peel(nest, multiply->operands[0]) == TP_A ? 0 : 1;
  const size_t a = multiply->operands[first], b = multiply->operands[1 - first];
  if (peel(nest, a) != TP_A || peel(nest, b) != TP_B) return no;
  const semiring *ops = NULL;
  for (size_t i = 0; i < TP_COUNT(semirings); i++)
    if (!strcmp(multiply->name, semirings[i].multiply) && !strcmp(add->name, semirings[i].add))
      ops = &semirings[i];
  if (!ops) return no;

  tp_text flaws = {.arena = arena};
  if (add->type != TP_DTYPE_NONE && ops != semiring_of(add->type))
    tp_append(&flaws, "a matmul on this type has %s and %s", semiring_of(add->type)->multiply,
              semiring_of(add->type)->add);
  note_peeled(&flaws, nest, a, allowed_cast(nest, TP_A, ops), "input 0");
  note_peeled(&flaws, nest, b, allowed_cast(nest, TP_B, ops), "input 1");
  note_peeled(&flaws, nest, add->operands[1 - kept], "", "the product");
  note_peeled(&flaws, nest, add->operands[kept], "", "the accumulator");
  note_peeled(&flaws, nest, yield->operands[0], "", "the sum");
  return (tp_body_match){true, ops <= &semirings[INTEGERS], flaws.chars};
}

static void print_op(tp_text *text, const tp_nest *nest, size_t value) {
  const tp_body_op *op = producer(nest, value);
  const char *type = tp_signless_name(op->type);
  const char *from = tp_signless_name(type_of(nest, op->operands[0]));
  tp_append(text, "    %%v%zu = %s %%v%zu", value, op->name, op->operands[0]);
  for (size_t i = 1; i < op->operand_count; i++) tp_append(text, ", %%v%zu", op->operands[i]);
  if (strcmp(from, type) == 0 && strcmp(op->name, "arith.bitcast") != 0)
    tp_append(text, " : %s\n", type);
  else
    tp_append(text, " : %s to %s\n", from, type);
}

const char *tp_print_body(tp_text *text, const tp_nest *nest) {
  const size_t yield = nest->operand_count + nest->body.count - 1;
  const size_t result = producer(nest, yield)->operands[0];
  bool *is_live = TP_NEW_ARRAY(text->arena, bool, yield);
  is_live[result] = true;
  for (size_t value = result + 1; value-- > 0;) {
    if (!is_live[value]) continue;
    if (!tp_signless_name(type_of(nest, value))) return NULL;
    const tp_body_op *op = producer(nest, value);
    for (size_t i = 0; op && i < op->operand_count; i++) is_live[op->operands[i]] = true;
  }
  for (size_t value = nest->operand_count; value <= result; value++)
    if (is_live[value]) print_op(text, nest, value);
  return tp_format(text->arena, "%%v%zu", result);
}
