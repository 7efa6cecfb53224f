/* Elementwise and reducing linalg.generic ops. */
#include "generator/nest.h"
#include "generator/steps.h"

/* Gives the nest a loop for each dimension of its first input, in any order. */
static void loop_over(gen_builder *b, gen_nest *nest, const gen_type *type, int permuted_percent) {
  int order[GEN_MAX_RANK];
  gen_permutation(b, permuted_percent, type->rank, order);
  nest->loop_count = type->rank;
  for (int i = 0; i < type->rank; i++) nest->loops[order[i]] = type->dims[i];
  for (int i = 0; i < type->rank; i++) gen_index_by_loop(b, nest, &nest->accesses[0], order[i]);
}

static void add_other_inputs(gen_builder *b, gen_nest *nest) {
  for (int i = 1; i < nest->input_count; i++) {
    gen_access *access = &nest->accesses[i];
    for (int loop = 0; loop < nest->loop_count; loop++) gen_index_by_loop(b, nest, access, loop);
    gen_permute_access(b, access, 30);
    if (gen_chance(b, 35)) gen_disturb_access(b, nest, access, true);
    const tp_dtype other = gen_any_element(b);
    const gen_type type =
        gen_access_type(access, gen_chance(b, 10) ? other : nest->operands[0].type.element);
    nest->operands[i] = gen_operand(b, &type);
  }
}

static gen_value add_output(gen_builder *b, gen_nest *nest) {
  gen_access *access = &nest->accesses[nest->input_count];
  *access = (gen_access){0};
  for (int loop = 0; loop < nest->loop_count; loop++)
    if (!nest->is_reduction[loop]) gen_index_by_loop(b, nest, access, loop);
  gen_permute_access(b, access, 15);
  return gen_write_generic(b, nest);
}

gen_value gen_generic_elementwise(gen_builder *b, const gen_value *from) {
  static const int input_counts[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 0};
  gen_nest nest = {.input_count = GEN_PICK(b, input_counts)};
  if (from && !nest.input_count) nest.input_count = 1;
  const bool broadcasts = gen_chance(b, 12), is_disturbed = gen_chance(b, 35);
  const gen_type loops = from ? from->type : gen_any_type(b, 1, 4);
  loop_over(b, &nest, &loops, 45);
  if (broadcasts && nest.loop_count < 4) nest.loops[nest.loop_count++] = gen_any_dim(b, 4);
  if (from) {
    nest.operands[0] = *from;
  } else if (nest.input_count) {
    if (is_disturbed) gen_disturb_access(b, &nest, &nest.accesses[0], true);
    const gen_type type = gen_access_type(&nest.accesses[0], b->element);
    nest.operands[0] = gen_operand(b, &type);
  }
  add_other_inputs(b, &nest);
  return add_output(b, &nest);
}

gen_value gen_generic_reduction(gen_builder *b, const gen_value *from) {
  if (from && !from->type.rank) return GEN_NO_VALUE;
  gen_nest nest = {.input_count = gen_chance(b, 20) ? 2 : 1};
  nest.operands[0] = gen_source(b, from, 1, 4);
  loop_over(b, &nest, &nest.operands[0].type, 25);
  nest.is_reduction[nest.loop_count - 1 - gen_below(b, nest.loop_count)] = true;
  const int second = gen_below(b, nest.loop_count);
  nest.is_reduction[second] |= gen_chance(b, 30);
  add_other_inputs(b, &nest);
  return add_output(b, &nest);
}
