/* Evaluation by blocks against the scalar evaluator, on the corpus's functions. */
#include "base/random.h"
#include "base/stack.h"
#include "eval/bulk/field.h"
#include "eval/check/example_sizes.h"
#include "eval/check/survey.h"
#include "eval/requirements.h"
#include "mlir/lower/lower.h"
#include "support/test.h"

#include <glob.h>
#include <math.h>

enum { STEPS = 1 << 21, LARGEST_INPUT = 1 << 14, SAMPLES = 12 };

typedef struct {
  tp_arena arena;
  const char *path;
  const tp_func *func;
  tp_evaluator evaluator;
  tp_bulk bulk;
  size_t compared;
} job;

static bool agree(tp_dtype type, const tp_value *block, const tp_value *scalar) {
  if (block->state || scalar->state) return block->state == scalar->state;
  if (tp_values_differ(type, block, scalar, false)) return false;
  if (block->radius == scalar->radius) return true;
  /* The bounds hold the same results, so neither may be much tighter. */
  const double slack = 1e-5 * fabs(tp_is_float(type) ? scalar->number.real : 0) + 1e-30;
  return block->radius >= scalar->radius / 4 - slack && block->radius <= 4 * scalar->radius + slack;
}

static void compare_result(job *work, const tp_tensor *result) {
  int64_t shape[TP_MAX_RANK], index[TP_MAX_RANK];
  tp_axis_range ranges[TP_MAX_RANK + 1] = {{0}};
  if (result->kind != TP_TENSOR_COMPUTED || !tp_evaluate_shape(&work->evaluator, result, shape))
    return;
  for (size_t d = 0; d < result->rank; d++) {
    if (!shape[d]) return;
    ranges[d + 1] =
        (tp_axis_range){result->params[d], shape[d] / 4, shape[d] - shape[d] / 4, &ranges[d]};
  }
  tp_bulk_next_block(&work->bulk);
  const tp_field *field = tp_bulk_evaluate(&work->bulk, result->body, &ranges[result->rank]);
  for (size_t sample = 0; field && sample < SAMPLES; sample++) {
    int64_t offset = 0;
    for (size_t d = 0; d < result->rank; d++) {
      const int64_t step = sample ? (int64_t)(tp_mix(sample, d) >> 48) * ranges[d + 1].size >> 16
                                  : ranges[d + 1].size - 1;
      index[d] = ranges[d + 1].first + step;
      offset += step * tp_field_stride(field, result->params[d]);
    }
    const tp_value block = tp_field_at(field, offset);
    const tp_value scalar = tp_evaluate_element(&work->evaluator, result, index);
    if (work->evaluator.steps_left < 0) return;
    if (!agree(result->type, &block, &scalar)) {
      print_error("%s: %g +- %g (%d) by blocks, but %g +- %g (%d)\n", work->path, block.number.real,
                  block.radius, block.state, scalar.number.real, scalar.radius, scalar.state);
      tp_raise(work->arena.ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "they differ");
    }
    work->compared++;
  }
}

static void compare_function(void *argument) {
  static const tp_pattern patterns[] = {TP_PATTERN_ALL_BITS, TP_PATTERN_SPECIALS, TP_PATTERN_SIGNS};
  job *work = argument;
  tp_core *core = tp_core_create(&work->arena);
  const tp_function *function = tp_lower(core, work->func);
  tp_input *inputs = TP_NEW_ARRAY(&work->arena, tp_input, function->arguments.count);
  work->evaluator = (tp_evaluator){
      .core = core, .arithmetic = tp_check_survey_of(function).arithmetic, .inputs = inputs};
  tp_choose_example_sizes(&work->evaluator, function, inputs, NULL, 0);
  for (size_t p = 0; p < TEST_COUNT(patterns); p++) {
    for (size_t i = 0; i < function->arguments.count; i++) {
      int64_t count;
      if (!tp_count_elements(inputs[i].shape, inputs[i].rank, &count) || count > LARGEST_INPUT)
        return;
      tp_array *array = tp_array_new(&work->arena, inputs[i].type, inputs[i].rank, inputs[i].shape);
      inputs[i].pattern = patterns[p], inputs[i].seed = i, inputs[i].elements = NULL;
      tp_input_store(&inputs[i], array->type, array->data);
      inputs[i].elements = array->data;
    }
    const tp_requirement *violated;
    tp_evaluator_restart(&work->evaluator, STEPS);
    if (tp_check_requirements(&work->evaluator, function, &violated) != TP_DEFINED) continue;
    tp_bulk_release(&work->bulk);
    work->bulk = (tp_bulk){.evaluator = &work->evaluator};
    for (size_t i = 0; i < function->results.count; i++)
      compare_result(work, function->results.items[i]);
  }
}

static void agrees_with_the_scalar_evaluator(void **state) {
  (void)state;
  tp_context *ctx;
  glob_t files;
  size_t compared = 0, failures = 0;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(glob(TP_CORPUS "/pairs/*/*/*.mlir", 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    tp_module *module;
    if (tp_module_read(ctx, files.gl_pathv[i], &module) != TP_OK) continue;
    job work = {
        .arena = {.ctx = ctx}, .path = files.gl_pathv[i], .func = tp_module_func(module, 0)};
    failures += work.func && tp_protect_deep(ctx, compare_function, &work) == TP_INTERNAL_ERROR;
    compared += work.compared;
    tp_bulk_release(&work.bulk);
    tp_arena_release(&work.arena);
    tp_module_destroy(module);
  }
  globfree(&files);
  tp_context_destroy(ctx);
  assert_int_equal(failures, 0);
  assert_true(compared > 2000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_scalar_evaluator)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
