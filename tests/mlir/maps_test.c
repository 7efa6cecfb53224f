/* Random output maps and bodies of linalg.generic, against a naive loop nest. */
#include "base/array.h"
#include "base/random.h"
#include "mlir/reading.h"

#include <tileproof/run.h>

enum { LOOPS = 3, RANK = 2, LARGEST_SIZE = 64, INIT = 5, TRIALS = 1000 };

/* (offset + sum of weight * loop) floordiv divisor, then mod modulus unless that is 0. */
typedef struct {
  int64_t weights[LOOPS], offset, divisor, modulus;
} index_formula;

typedef struct {
  int64_t extents[LOOPS], shape[RANK];
  index_formula map[RANK];
  size_t body;
} loop_nest;

static const char *const bodies[] = {
    "%r = arith.addi %x, %x : i64",
    "%r = arith.addi %acc, %x : i64",
    "%r = arith.subi %acc, %x : i64",
    "%r = arith.maxsi %x, %acc : i64",
    "%t = arith.addi %acc, %acc : i64 %r = arith.xori %t, %x : i64",
};

static uint64_t run_body(size_t body, uint64_t acc, uint64_t x) {
  const uint64_t results[] = {x + x, acc + x, acc - x, acc > x ? acc : x, (acc + acc) ^ x};
  return results[body];
}

static int64_t index_at(const index_formula *formula, const int64_t *point) {
  int64_t index = formula->offset;
  for (size_t d = 0; d < LOOPS; d++) index += formula->weights[d] * point[d];
  index /= formula->divisor;
  return formula->modulus ? index % formula->modulus : index;
}

/* Never negative. A third of them are a plain loop. */
static index_formula random_formula(tp_random *random, const int64_t *extents) {
  static const int64_t weights[] = {0, 0, 0, 1, 1, -1, 2, 3, 4, -4};
  index_formula formula = {.divisor = 1};
  if (tp_random_between(random, 0, 2) == 0) {
    formula.weights[tp_random_between(random, 0, LOOPS - 1)] = 1;
    return formula;
  }
  formula.offset = tp_random_between(random, 0, 1);
  for (size_t d = 0; d < LOOPS; d++) {
    formula.weights[d] = weights[tp_random_between(random, 0, TEST_COUNT(weights) - 1)];
    if (formula.weights[d] < 0) formula.offset -= formula.weights[d] * (extents[d] - 1);
  }
  if (tp_random_between(random, 0, 5) == 0) formula.divisor = 2;
  if (tp_random_between(random, 0, 5) == 0) formula.modulus = 3;
  return formula;
}

/* Also finds the smallest shape that holds every index. */
static void run_naively(loop_nest *nest, uint64_t result[LARGEST_SIZE][LARGEST_SIZE]) {
  int64_t point[LOOPS] = {0};
  uint64_t count = 0;
  do {
    int64_t index[RANK];
    for (size_t r = 0; r < RANK; r++) {
      index[r] = index_at(&nest->map[r], point);
      if (nest->shape[r] <= index[r]) nest->shape[r] = index[r] + 1;
    }
    result[index[0]][index[1]] =
        run_body(nest->body, result[index[0]][index[1]], count++ * 37 % 101);
  } while (tp_next_index(point, nest->extents, LOOPS));
}

static void print_formula(tp_text *text, const index_formula *formula) {
  tp_append(text, "(%lld", (long long)formula->offset);
  for (size_t d = 0; d < LOOPS; d++)
    tp_append(text, " + d%zu * %lld", d, (long long)formula->weights[d]);
  tp_append(text, ") floordiv %lld", (long long)formula->divisor);
  if (formula->modulus) tp_append(text, " mod %lld", (long long)formula->modulus);
}

static const char *print_nest(tp_arena *scratch, const loop_nest *nest, bool is_dynamic) {
  tp_text text = {.arena = scratch};
  tp_append(&text, "!in = tensor<");
  for (size_t d = 0; d < LOOPS; d++) tp_append(&text, "%lldx", (long long)nest->extents[d]);
  tp_append(&text, "i64>\n!out = tensor<%lldx%lldxi64>\n", (long long)nest->shape[0],
            (long long)nest->shape[1]);
  tp_append(&text, "!arg = %s\n", is_dynamic ? "tensor<?x?x?xi64>" : "!in");
  tp_append(&text, "#map = affine_map<(d0, d1, d2) -> (");
  for (size_t r = 0; r < RANK; r++) {
    tp_append(&text, "%s", r ? ", " : "");
    print_formula(&text, &nest->map[r]);
  }
  tp_append(&text,
            ")>\nfunc.func @f(%%in: !arg) -> !out {\n"
            "  %%init = arith.constant dense<%d> : !out\n"
            "  %%0 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, #map],\n"
            "      iterator_types = [\"reduction\", \"reduction\", \"reduction\"]}\n"
            "      ins(%%in : !arg) outs(%%init : !out) {\n"
            "  ^bb0(%%x: i64, %%acc: i64):\n    %s\n    linalg.yield %%r : i64\n  } -> !out\n"
            "  return %%0 : !out\n}\n",
            INIT, bodies[nest->body]);
  return text.chars;
}

static void check_nest(tp_arena *scratch, loop_nest nest, bool is_dynamic) {
  uint64_t expected[LARGEST_SIZE][LARGEST_SIZE];
  for (size_t i = 0; i < LARGEST_SIZE; i++)
    for (size_t j = 0; j < LARGEST_SIZE; j++) expected[i][j] = INIT;
  run_naively(&nest, expected);
  const char *text = print_nest(scratch, &nest, is_dynamic);
  tp_module *module = parse_or_fail(scratch, text);
  const tp_array *input = tp_array_new(scratch, TP_I64, LOOPS, nest.extents);
  for (size_t i = 0; i < input->count; i++) ((uint64_t *)input->data)[i] = i * 37 % 101;

  tp_execution *execution;
  assert_int_equal(tp_run(scratch->ctx, tp_module_func(module, 0), &input, 1, &execution), TP_OK);
  if (tp_execution_undefined_behaviour(execution)) fail_msg("undefined behaviour in\n%s", text);
  const uint64_t *actual = tp_array_data(tp_execution_result(execution, 0));
  for (int64_t i = 0; i < nest.shape[0]; i++)
    for (int64_t j = 0; j < nest.shape[1]; j++)
      if (*actual++ != expected[i][j]) fail_msg("[%d, %d] is wrong in\n%s", (int)i, (int)j, text);
  tp_execution_destroy(execution);
  tp_module_destroy(module);
}

static void agrees_with_a_naive_nest(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_random random = {.seed = 1};
  for (size_t trial = 0; trial < TRIALS; trial++) {
    loop_nest nest = {.body = trial % TEST_COUNT(bodies)};
    for (size_t d = 0; d < LOOPS; d++) nest.extents[d] = tp_random_between(&random, 1, 4);
    for (size_t r = 0; r < RANK; r++) nest.map[r] = random_formula(&random, nest.extents);
    check_nest(scratch, nest, trial % 2);
  }
  close_scratch(scratch);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_naive_nest)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
