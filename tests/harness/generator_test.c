#include "support/test.h"

#include "base/array.h"
#include "generator/steps.h"
#include "reducer/reducer.h"

#include <math.h>
#include <string.h>
#include <tileproof/run.h>

enum { FUNCTIONS = 400 };

static int set_up(void **state) {
  static tp_arena arena;
  *state = &arena;
  return tp_context_create(&arena.ctx) != TP_OK;
}

static int tear_down(void **state) {
  tp_arena *arena = *state;
  tp_arena_release(arena);
  tp_context_destroy(arena->ctx);
  return 0;
}

static gen_dialect every_spelling(bool wants_schedules) {
  gen_dialect dialect = {.wants_schedules = wants_schedules};
  memset(dialect.has, true, sizeof dialect.has);
  return dialect;
}

static const tp_array *all_ones(tp_arena *arena, const gen_type *type) {
  int64_t shape[GEN_MAX_RANK];
  for (int i = 0; i < type->rank; i++) shape[i] = type->dims[i].size;
  tp_array *array =
      tp_array_new(arena, type->element, type->rank < 0 ? 0 : (size_t)type->rank, shape);
  for (size_t i = 0; i < array->count; i++)
    tp_store(array->type, array->data, i,
             tp_is_float(array->type) ? (tp_number){.real = 1} : (tp_number){.integer = 1});
  return array;
}

static void functions_are_defined_at_their_nominal_sizes(void **state) {
  tp_arena *arena = *state;
  gen_dialect dialect = every_spelling(false);
  for (uint64_t number = 0; number < 2 * (uint64_t)FUNCTIONS; number++, tp_arena_release(arena)) {
    dialect.programs = number < FUNCTIONS ? GEN_TENSORS : (gen_programs)(GEN_AFFINE + number % 3);
    gen_plan plan;
    gen_random_plan(1, number, &plan);
    gen_builder b = gen_begin(arena, &dialect);
    const char *text = gen_write_function(&b, &plan);
    const tp_array **inputs = TP_NEW_ARRAY(arena, const tp_array *, b.argument_types.count);
    for (size_t i = 0; i < b.argument_types.count; i++)
      inputs[i] = all_ones(arena, &b.argument_types.items[i]);

    tp_module *module;
    tp_execution *execution = NULL;
    if (tp_module_parse(arena->ctx, "f", text, strlen(text), &module) != TP_OK ||
        tp_run(arena->ctx, tp_module_func(module, 0), inputs, b.argument_types.count, &execution) !=
            TP_OK)
      fail_msg("%s\n%s", tp_diagnostic_message(tp_context_diagnostic(arena->ctx)), text);
    const tp_diagnostic *undefined = tp_execution_undefined_behaviour(execution);
    if (undefined || tp_execution_undefined_count(execution, 0))
      fail_msg("%s\n%s", undefined ? tp_diagnostic_message(undefined) : "an undefined element",
               text);
    tp_execution_destroy(execution);
    tp_module_destroy(module);
  }
}

static void only_known_spellings_are_written(void **state) {
  tp_arena *arena = *state;
  const gen_dialect dialect = {.has = {[GEN_TENSOR_PACK] = true}};
  int packs = 0;
  for (uint64_t number = 0; number < FUNCTIONS; number++) {
    gen_plan plan;
    gen_random_plan(2, number, &plan);
    const char *text = gen_write(arena, &plan, &dialect).program;
    packs += strstr(text, "tensor.pack") != NULL;
    assert_null(strstr(text, "linalg.pack"));
    assert_null(strstr(text, "linalg.contract"));
    assert_null(strstr(text, "matmul_transpose"));
  }
  assert_true(packs > 0);
}

static size_t first_with_padded_pack(void *user, const gen_case *cases, size_t count) {
  (void)user;
  size_t at = 0;
  while (at < count &&
         !(strstr(cases[at].program, "padding_value") && strstr(cases[at].schedule, "lower_pack")))
    at++;
  return at;
}

static int count_of(const char *text, const char *word) {
  int count = 0;
  for (; (text = strstr(text, word)); text++) count++;
  return count;
}

static void reduction_leaves_only_what_a_failure_needs(void **state) {
  tp_arena *arena = *state;
  const gen_dialect dialect = every_spelling(true);
  const reducer_test test = {first_with_padded_pack, NULL, REDUCER_MAX_BATCH, INFINITY};
  for (uint64_t number = 0, reduced = 0; reduced < 3; number++) {
    gen_plan plan;
    gen_random_plan(3, number, &plan);
    const gen_case original = gen_write(arena, &plan, &dialect);
    if (first_with_padded_pack(NULL, &original, 1) || count_of(original.program, "\n") < 12)
      continue;
    const gen_case small =
        tp_reduce_text(arena, tp_reduce_plan(arena, &plan, &dialect, &test), &test);
    assert_int_equal(first_with_padded_pack(NULL, &small, 1), 0);
    assert_in_range(count_of(small.program, "\n"), 4, 5);
    assert_int_equal(count_of(small.schedule, "\n"), 2);
    reduced++;
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(functions_are_defined_at_their_nominal_sizes),
      cmocka_unit_test(only_known_spellings_are_written),
      cmocka_unit_test(reduction_leaves_only_what_a_failure_needs),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
