#include "generator/nest.h"

#include "generator/body.h"

#include <string.h>

void gen_index_by_loop(gen_builder *b, const gen_nest *nest, gen_access *access, int loop) {
  access->subscripts[access->rank++] =
      (gen_subscript){tp_format(b->arena, "d%d", loop), nest->loops[loop], loop};
}

void gen_permute_access(gen_builder *b, gen_access *access, int percent) {
  const gen_access original = *access;
  int order[GEN_MAX_RANK];
  gen_permutation(b, percent, access->rank, order);
  for (int i = 0; i < access->rank; i++) access->subscripts[i] = original.subscripts[order[i]];
}

static gen_subscript compound(gen_builder *b, const gen_nest *nest, int loop) {
  const int kind = gen_below(b, 8), step = gen_between(b, 2, 3);
  const int other = gen_below(b, nest->loop_count), last = nest->loops[loop].size - 1;
  gen_subscript subscript = {.loop = -1};
  int highest = last;
  if (kind <= 1) {
    subscript.text = tp_format(b->arena, "d%d + %d", loop, step - 1);
    highest = last + step - 1;
  } else if (kind == 2) {
    subscript.text = tp_format(b->arena, "d%d floordiv %d", loop, step);
    highest = last / step;
  } else if (kind == 3) {
    subscript.text = tp_format(b->arena, "d%d mod %d", loop, step);
    highest = step - 1;
  } else if (kind == 4) {
    subscript.text = tp_format(b->arena, "d%d * %d", loop, step);
    highest = last * step;
  } else if (kind == 5 && other != loop && !nest->loops[other].is_dynamic) {
    subscript.text = tp_format(b->arena, "d%d + d%d", loop, other);
    highest = last + nest->loops[other].size - 1;
  } else if (kind == 6) {
    subscript.text = tp_format(b->arena, "%d - d%d", last, loop);
  } else {
    highest = step - 2;
    subscript.text = tp_format(b->arena, "%d", highest);
  }
  subscript.dim.size = highest + 1 + (gen_chance(b, 20) ? 2 : 0);
  return subscript;
}

void gen_disturb_access(gen_builder *b, const gen_nest *nest, gen_access *access,
                        bool may_compound) {
  if (!access->rank) return;
  const int at = gen_below(b, access->rank), loop = access->subscripts[at].loop;
  if (loop < 0 || nest->is_reduction[loop]) return;
  if (gen_chance(b, 55) && may_compound && !nest->loops[loop].is_dynamic) {
    access->subscripts[at] = compound(b, nest, loop);
    return;
  }
  access->rank--;
  memmove(&access->subscripts[at], &access->subscripts[at + 1],
          (size_t)(access->rank - at) * sizeof *access->subscripts);
}

gen_type gen_access_type(const gen_access *access, tp_dtype element) {
  gen_type type = {.element = element, .rank = access->rank};
  for (int i = 0; i < access->rank; i++) type.dims[i] = access->subscripts[i].dim;
  return type;
}

const char *gen_maps_text(gen_builder *b, const gen_nest *nest) {
  tp_text text = {.arena = b->arena};
  for (int operand = 0; operand <= nest->input_count; operand++) {
    const gen_access *access = &nest->accesses[operand];
    tp_append(&text, "%saffine_map<(", operand ? ", " : "indexing_maps = [");
    for (int i = 0; i < nest->loop_count; i++) tp_append(&text, "%sd%d", i ? ", " : "", i);
    tp_append(&text, ") -> (");
    for (int i = 0; i < access->rank; i++)
      tp_append(&text, "%s%s", i ? ", " : "", access->subscripts[i].text);
    tp_append(&text, ")>");
  }
  tp_append(&text, "]");
  return text.chars;
}

const char *gen_operands_text(gen_builder *b, const gen_nest *nest) {
  tp_text text = {.arena = b->arena};
  for (int i = 0; i < nest->input_count; i++)
    tp_append(&text, "%s%s", i ? ", " : "ins(", nest->operands[i].name);
  for (int i = 0; i < nest->input_count; i++)
    tp_append(&text, "%s%s", i ? ", " : " : ", gen_type_text(b, &nest->operands[i].type));
  tp_append(&text, "%souts(%s)", nest->input_count ? ") " : "",
            gen_typed(b, &nest->operands[nest->input_count]));
  return text.chars;
}

gen_subject *gen_add_nest_subject(gen_builder *b, const char *op, const gen_nest *nest) {
  gen_subject *subject = gen_add_subject(b, op, &nest->operands[nest->input_count].type);
  subject->loop_count = nest->loop_count;
  subject->operand_count = nest->input_count + 1;
  memcpy(subject->loops, nest->loops, sizeof subject->loops);
  memcpy(subject->is_reduction, nest->is_reduction, sizeof subject->is_reduction);
  for (int i = 0; i <= nest->input_count; i++)
    subject->elements[i] = nest->operands[i].type.element;
  return subject;
}

static int count_reductions(const gen_nest *nest) {
  int count = 0;
  for (int i = 0; i < nest->loop_count; i++) count += nest->is_reduction[i];
  return count;
}

gen_value gen_write_nest(gen_builder *b, const gen_nest *nest, bool may_read_output) {
  const gen_type *type = &nest->operands[nest->input_count].type;
  gen_body body = {.input_count = nest->input_count,
                   .output = type->element,
                   .index_count = nest->loop_count,
                   .reduction_count = count_reductions(nest),
                   .may_read_output = may_read_output,
                   .follows_packing = nest->input_count && nest->operands[0].packing};
  tp_text iterators = {.arena = b->arena}, parameters = {.arena = b->arena};
  for (int i = 0; i < nest->loop_count; i++)
    tp_append(&iterators, "%s\"%s\"", i ? ", " : "",
              nest->is_reduction[i] ? "reduction" : "parallel");
  for (int i = 0; i < nest->input_count; i++) {
    body.inputs[i] = nest->operands[i].type.element;
    body.may_divide[i] = gen_may_divide(b, &nest->operands[i]);
    tp_append(&parameters, "%%in%d: %s, ", i, tp_dtype_name(body.inputs[i]));
  }
  const char *name =
      GEN_OP(b, "linalg.generic {%s, iterator_types = [%s]} %s {", gen_maps_text(b, nest),
             tp_text_string(&iterators), gen_operands_text(b, nest));
  GEN_LINE(b, "^bb0(%s%%out: %s):", tp_text_string(&parameters), tp_dtype_name(body.output));
  const bool is_plain_sum = gen_write_body(b, &body);
  GEN_LINE(b, "} -> %s", gen_type_text(b, type));
  gen_add_nest_subject(b, "linalg.generic", nest)->ignores_zeros = is_plain_sum;
  return (gen_value){name, *type, nest->input_count ? nest->operands[0].packing : NULL};
}

gen_value gen_write_generic(gen_builder *b, gen_nest *nest) {
  const gen_topic topic = gen_switch_topic(b, GEN_BODY);
  const bool reduces = count_reductions(nest);
  const tp_dtype input = nest->input_count ? nest->operands[0].type.element : b->element;
  const tp_dtype converted = gen_result_element(b, input);
  const tp_dtype element = gen_chance(b, 50) || reduces ? converted : input;
  const bool may_read_output = gen_chance(b, 45) || reduces;
  gen_switch_topic(b, topic);
  const gen_type type = gen_access_type(&nest->accesses[nest->input_count], element);
  nest->operands[nest->input_count] =
      may_read_output ? gen_operand(b, &type) : gen_destination(b, &type);
  return gen_write_nest(b, nest, may_read_output);
}
