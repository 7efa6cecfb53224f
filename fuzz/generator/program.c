/* Chains steps into a function. */
#include "base/random.h"
#include "generator/steps.h"

#include "generator/memory.h"
#include <string.h>

/* A program draws its ops from one theme, so that ops which a compiler combines meet often. */
typedef enum { COMPUTING, ANYTHING, PACKING, SLICING, THEME_COUNT } theme;

static const struct {
  gen_step_writer *write;
  int weights[THEME_COUNT];
  bool only_moves; /* It makes no element of its own. */
} steps[] = {
    {gen_generic_elementwise, {26, 14, 20, 8}, false},
    {gen_generic_reduction, {10, 6, 3, 2}, false},
    {gen_generic_contraction, {28, 6, 1, 0}, false},
    {gen_named_contraction, {16, 8, 1, 2}, false},
    {gen_named_elementwise, {7, 6, 1, 1}, false},
    {gen_tensor_arithmetic, {2, 4, 0, 1}, false},
    {gen_reduce, {3, 3, 0, 1}, false},
    {gen_softmax, {3, 3, 0, 0}, false},
    {gen_transpose, {3, 7, 9, 6}, true},
    {gen_broadcast, {2, 5, 0, 4}, true},
    {gen_pack, {0, 6, 24, 2}, true},
    {gen_unpack, {0, 6, 24, 2}, true},
    {gen_expand, {0, 5, 4, 14}, true},
    {gen_collapse, {0, 5, 4, 14}, true},
    {gen_cast, {0, 2, 2, 4}, true},
    {gen_pad, {0, 5, 6, 12}, false},
    {gen_extract_slice, {0, 5, 4, 18}, true},
    {gen_insert_slice, {0, 3, 0, 12}, true},
    {gen_concat, {0, 2, 0, 4}, true},
    {gen_vector_work, {0, 9, 0, 9}, false},
};
enum { STEP_COUNT = TP_COUNT(steps), MAX_ELEMENTS = 600 };

void gen_random_plan(uint64_t seed, uint64_t number, gen_plan *out_plan) {
  tp_random random = {.seed = tp_mix(tp_mix(0, seed), number)};
  uint8_t *bytes = (uint8_t *)out_plan;
  for (size_t i = 0; i < sizeof *out_plan; i++) bytes[i] = (uint8_t)tp_random_bits(&random);
}

gen_builder gen_begin(tp_arena *arena, const gen_dialect *dialect) {
  return (gen_builder){.arena = arena, .dialect = dialect, .writer = tp_writer_create(arena)};
}

void gen_choose_style(gen_builder *b, const gen_step *style) {
  static const gen_sizes sizes[] = {GEN_SQUARE, GEN_SQUARE,     GEN_MIXED,      GEN_MIXED,
                                    GEN_MIXED,  GEN_MANY_UNITS, GEN_MANY_UNITS, GEN_EVEN};
  static const int dynamic_percents[] = {0, 0, 0, 0, 0, 0, 35, 90};
  gen_begin_step(b, style);
  b->element = gen_any_element(b);
  b->sizes = GEN_PICK(b, sizes);
  b->square_size = gen_between(b, 2, 4);
  b->dynamic_percent = GEN_PICK(b, dynamic_percents);
}

static gen_value write_step(gen_builder *b, theme chosen, const gen_value *from) {
  int weights[STEP_COUNT];
  for (int i = 0; i < STEP_COUNT; i++) weights[i] = steps[i].weights[chosen];
  const int kind = gen_weighted(b, weights, STEP_COUNT);
  gen_value value = steps[kind].write(b, from);
  const bool only_moves = value.name && steps[kind].only_moves;
  if (!value.name) value = gen_generic_elementwise(b, from);
  b->has_computed |= !only_moves;
  return value;
}

const char *gen_function_text(gen_builder *b, const gen_value *result, const gen_value *second) {
  const char *names[] = {result->name, second ? second->name : NULL};
  const char *types[] = {gen_type_text(b, &result->type),
                         second ? gen_type_text(b, &second->type) : NULL};
  return tp_function_text(&b->writer, "f", names, types, second ? 2 : 1);
}

const char *gen_write_function(gen_builder *b, const gen_plan *plan) {
  const gen_programs programs = b->dialect->programs;
  if (programs == GEN_IN_PLACE) return gen_write_in_place_function(b, plan);
  if (programs != GEN_TENSORS)
    return gen_write_memory_function(b, plan, programs == GEN_AFFINE, GEN_SAME_NEST);
  gen_choose_style(b, &plan->style);
  static const theme themes[] = {COMPUTING, COMPUTING, COMPUTING, COMPUTING, ANYTHING,
                                 ANYTHING,  PACKING,   PACKING,   PACKING,   SLICING};
  const theme chosen = GEN_PICK(b, themes);
  const bool returns_previous = gen_chance(b, 10);
  const int percent = chosen == COMPUTING ? 24 : b->dialect->wants_schedules ? 36 : 48;
  gen_value last = GEN_NO_VALUE, previous = GEN_NO_VALUE;
  for (int i = 0; i < GEN_OP_STEPS && gen_element_count(&last.type) <= MAX_ELEMENTS; i++) {
    gen_begin_step(b, &plan->ops[i]);
    if (!gen_chance(b, percent) && (last.name || i + 1 < GEN_OP_STEPS)) continue;
    previous = last;
    last = write_step(b, chosen, previous.name ? &previous : NULL);
    TP_PUSH(b->arena, b->values, last);
  }
  return gen_function_text(b, &last, returns_previous && previous.name ? &previous : NULL);
}

gen_case gen_write(tp_arena *arena, const gen_plan *plan, const gen_dialect *dialect) {
  gen_builder b = gen_begin(arena, dialect);
  const char *program = gen_write_function(&b, plan);
  return (gen_case){program,
                    dialect->wants_schedules ? gen_write_schedule(&b, plan->schedule) : NULL};
}

#define SQUARES "ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> "
#define PACK ".pack %v inner_dims_pos = [0] inner_tiles = [2] into %a : tensor<4xf32> -> "
#define MAPS                                                                                       \
  " indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, "           \
  "affine_map<(m, n, k) -> (m, n)>] "

gen_case gen_probe(tp_arena *arena, int feature, const gen_dialect *dialect) {
  static const char *const ops[GEN_FIRST_TRANSFORM] = {
      [GEN_LINALG_PACK] = "linalg" PACK,
      [GEN_TENSOR_PACK] = "tensor" PACK,
      [GEN_MATMUL_MAPS] = "linalg.matmul" MAPS SQUARES,
      [GEN_MATMUL_TRANSPOSE] = "linalg.matmul_transpose_a " SQUARES,
      [GEN_CONTRACT] = "linalg.contract" MAPS SQUARES,
      [GEN_ELEMENTWISE] = "linalg.elementwise kind=#linalg.elementwise_kind<add> " SQUARES};
  if (feature < GEN_FIRST_TRANSFORM)
    return (gen_case){tp_format(arena,
                                "func.func @f(%%a: tensor<2x2xf32>, %%v: tensor<4xf32>) -> "
                                "tensor<2x2xf32> {\n  %%0 = %stensor<2x2xf32>\n"
                                "  return %%0 : tensor<2x2xf32>\n}\n",
                                ops[feature]),
                      dialect->wants_schedules ? "" : NULL};
  gen_builder b = gen_begin(arena, dialect);
  const char *schedule = gen_probe_schedule(&b, feature - GEN_FIRST_TRANSFORM);
  return (gen_case){schedule ? "func.func @f() {\n  return\n}\n" : NULL, schedule};
}
