/* Whole evaluation, with its loops run forwards, against the scalar evaluator, which follows each
 * element back: on the corpus's functions, in every style. */
#include "base/random.h"
#include "base/stack.h"
#include "eval/check/example_sizes.h"
#include "eval/requirements.h"
#include "eval/roles.h"
#include "eval/whole/whole.h"
#include "mlir/lower/lower.h"
#include "support/test.h"

#include <glob.h>

enum { WHOLE_STEPS = 1 << 20, ELEMENT_STEPS = 1 << 19, SAMPLES = 10 };

typedef struct {
  tp_arena arena;
  const char *path;
  const tp_func *func;
  tp_whole_style style;
  tp_whole whole;
  size_t compared, undefined;
} job;

/* The scalar evaluator's bound holds for every order and for any wider format. */
static bool agree(tp_dtype type, const tp_value *bound, const tp_value *whole) {
  if (bound->state == TP_VALUE_UNKNOWN) return true;
  if (bound->state || whole->state) return bound->state == whole->state;
  return !tp_values_differ(type, bound, whole, false);
}

static void compare_result(job *work, tp_evaluator *evaluator, const tp_tensor *result,
                           const tp_stored *stored) {
  for (size_t sample = 0; sample < SAMPLES && stored->count; sample++) {
    const size_t position = sample ? tp_mix(0, sample) % stored->count : stored->count - 1;
    int64_t index[TP_MAX_RANK];
    for (size_t d = stored->rank, rest = position; d-- > 0; rest /= (size_t)stored->shape[d])
      index[d] = (int64_t)(rest % (size_t)stored->shape[d]);
    const tp_value bound = tp_evaluate_element(evaluator, result, index),
                   whole = tp_stored_value(stored, position);
    if (!agree(result->type, &bound, &whole)) {
      print_error("%s: element %zu is %g (%d), not %g +- %g (%d)\n", work->path, position,
                  whole.number.real, whole.state, bound.number.real, bound.radius, bound.state);
      tp_raise(work->arena.ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "they differ");
    }
    work->compared += bound.state == TP_VALUE_KNOWN;
    work->undefined += bound.state == TP_VALUE_UNDEFINED;
  }
}

static void compare_function(void *argument) {
  job *work = argument;
  tp_core *core = tp_core_create(&work->arena);
  const tp_function *function = tp_lower(core, work->func);
  const tp_argument_role *roles = tp_roles_of(function);
  tp_input *inputs = TP_NEW_ARRAY(&work->arena, tp_input, function->arguments.count);
  tp_evaluator evaluator = {.core = core, .inputs = inputs};
  tp_choose_example_sizes(&evaluator, function, inputs, NULL, 0);
  for (size_t i = 0; i < function->arguments.count; i++) {
    inputs[i].seed = i;
    tp_make_natural(&roles[i], 1, inputs, i);
  }
  work->whole = (tp_whole){
      .function = function, .inputs = inputs, .style = work->style, .steps = WHOLE_STEPS};
  const tp_whole_outcome outcome = tp_evaluate_whole(&work->whole);
  const tp_requirement *violated;
  tp_evaluator_restart(&evaluator, ELEMENT_STEPS);
  const tp_definedness definedness = tp_check_requirements(&evaluator, function, &violated);
  if (outcome == TP_WHOLE_TOO_LARGE || definedness == TP_MAYBE_DEFINED) return;
  if ((outcome == TP_WHOLE_VIOLATED) != (definedness == TP_VIOLATED))
    tp_raise(core->ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "only one finds undefined behaviour");
  for (size_t i = 0; outcome == TP_WHOLE_DONE && i < function->results.count; i++)
    compare_result(work, &evaluator, function->results.items[i], work->whole.results[i]);
}

static void agrees_with_the_scalar_evaluator(void **state) {
  static const tp_whole_style styles[] = {{.summation = TP_SUM_PRECISELY},
                                          {.summation = TP_SUM_IN_BLOCKS},
                                          {.summation = TP_SUM_FORWARDS},
                                          {.summation = TP_SUM_BACKWARDS},
                                          {.least_sum_format = TP_F32}};
  (void)state;
  tp_context *ctx;
  glob_t files;
  size_t compared = 0, undefined = 0, failures = 0;
  assert_int_equal(tp_context_create(&ctx), TP_OK);
  assert_int_equal(glob(TP_CORPUS "/pairs/*/*/[ab]*[re].mlir", 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++) {
    tp_module *module;
    if (tp_module_read(ctx, files.gl_pathv[i], &module) != TP_OK) continue;
    job work = {.arena.ctx = ctx,
                .path = files.gl_pathv[i],
                .func = tp_module_func(module, 0),
                .style = styles[i % TEST_COUNT(styles)]};
    if (work.func && tp_protect_deep(ctx, compare_function, &work) == TP_INTERNAL_ERROR) {
      print_error("%s: %s\n", work.path, ctx->message);
      failures++;
    }
    compared += work.compared;
    undefined += work.undefined;
    tp_whole_release(&work.whole);
    tp_arena_release(&work.arena);
    tp_module_destroy(module);
  }
  globfree(&files);
  tp_context_destroy(ctx);
  assert_int_equal(failures, 0);
  assert_true(compared > 2000);
  assert_true(undefined > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_scalar_evaluator)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
