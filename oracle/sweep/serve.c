/* The side of the runner that calls the kernel. */
#include "base/clock.h"
#include "base/dtype.h"
#include "sweep/canary.h"
#include "sweep/family.h"
#include "sweep/runner.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { UNTOUCHED = -1, ZERO_BYTE = 0, NAN_BYTE = 0xFF };

__attribute__((noinline)) static void fill_stack(int byte) {
  char scratch[96 * 1024];
  memset(scratch, byte, sizeof scratch);
  __asm__ volatile("" : : "r"(scratch) : "memory");
}

/* Allocators hand out the blocks that were freed last. */
static void fill_free_blocks(tp_context *ctx, int byte) {
  for (size_t size = 16; size <= 1 << 16; size += size < 1024 ? 16 : size) {
    void *block = ctx->allocate(ctx->user, size);
    if (block) ctx->release(ctx->user, memset(block, byte, size));
  }
}

/* Changes what malloc() does, so only in a process of the sweep's own. */
static void fill_new_blocks(const tp_runner *runner, int byte) {
#ifdef __GLIBC__
  if (runner->is_child) (void)mallopt(M_PERTURB, byte == UNTOUCHED ? 0 : 0x100 | (byte ^ 0xFF));
#else
  (void)runner, (void)byte;
#endif
}

static tp_status call_kernel(tp_runner *runner, int scratch_byte, const char **out_damage) {
  tp_progress *progress = runner->progress;
  const tp_kernel_call call = runner->rig.problem.call;
  if (scratch_byte != UNTOUCHED) {
    fill_free_blocks(runner->rig.arena.ctx, scratch_byte);
    fill_new_blocks(runner, scratch_byte);
    fill_stack(scratch_byte);
  }
  progress->cost = runner->rig.problem.terms->family->cost(&runner->rig.recipe);
  progress->steps++;
  progress->is_in_kernel = true;
  const tp_status status = tp_call_watched(runner->kernel, &call, runner->user, out_damage);
  progress->is_in_kernel = false;
  progress->steps++;
  if (scratch_byte != UNTOUCHED) fill_new_blocks(runner, UNTOUCHED);
  return status;
}

/* It is slightly larger, so as to reach all that the kernel keeps between calls. */
tp_sweep_recipe tp_recipe_of_prelude(const tp_terms *terms, const tp_sweep_recipe *recipe) {
  tp_sweep_recipe larger = *recipe;
  for (size_t i = 0; i < terms->family->size_count; i++) {
    const tp_swept_size *swept = &terms->family->sizes[i];
    const int64_t step = swept->typical < 9 ? 8 : 32;
    larger.of[swept->param] = (larger.of[swept->param] / step + 1) * step;
  }
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    for (int param = TP_INNER_GAP; param < TP_LAYOUT_PARAM_COUNT; param++)
      larger.of[TP_LAYOUT(role, param)] = 0;
  for (int param = TP_FIRST_OPTION; param < TP_FAMILY_PARAM_COUNT; param++)
    if (terms->family->params[param].can_skip_work) larger.of[param] = 0;
  larger.of[TP_P_DIRTY] = 0;
  tp_recipe_limit(terms, &larger, 4 * terms->family->cost(recipe) + 4e6);
  return larger;
}

/* Its results are not judged, but a crash or a hang in it is the case's. */
static void call_beforehand(tp_runner *runner, const tp_sweep_recipe *recipe,
                            tp_contents contents) {
  const char *damage;
  runner->progress->is_in_prelude = true;
  if (tp_rig_build(&runner->rig, recipe, contents)) (void)call_kernel(runner, UNTOUCHED, &damage);
  runner->progress->is_in_prelude = false;
}

static void compare_runs(const tp_rig *rig, const double *first, int64_t run,
                         tp_observation *seen) {
  const double *actual = rig->actual[TP_MAIN_OUTPUT];
  for (size_t i = 0, count = tp_grid_count(&rig->problem.grids[TP_MAIN_OUTPUT]); i < count; i++) {
    const bool is_same = first[i] == actual[i] || (isnan(first[i]) && isnan(actual[i]));
    if (is_same || isinf(rig->radii[TP_MAIN_OUTPUT][i])) continue;
    tp_record_finding(seen, TP_FINDING_NOT_REPEATABLE,
                      "output %zu is %.17g in the first call and %.17g in call %lld", i, first[i],
                      actual[i], (long long)run + 1);
    return;
  }
}

/* False if the kernel declines. */
static bool call_and_judge(tp_runner *runner, int scratch_byte) {
  tp_rig *rig = &runner->rig;
  tp_observation *seen = &runner->progress->seen;
  const double *first = NULL;
  for (int64_t run = 0; run <= rig->recipe.of[TP_P_REPEAT] && !seen->finding; run++) {
    const char *damage;
    const tp_status status = call_kernel(runner, scratch_byte, &damage);
    if (status == TP_UNSUPPORTED) return false;
    if (status != TP_OK)
      tp_record_finding(seen, TP_FINDING_ERROR_STATUS, "the kernel refuses a valid call: status %d",
                        (int)status);
    else if (damage)
      tp_record_finding(seen, TP_FINDING_CALLER_STATE, "the kernel returns with %s changed",
                        damage);
    else
      tp_observe(rig, seen);
    if (seen->finding || !rig->radii[TP_MAIN_OUTPUT] || !rig->recipe.of[TP_P_REPEAT] ||
        tp_terms_have(rig->problem.terms, TP_NOT_REPEATABLE))
      continue;
    if (first)
      compare_runs(rig, first, run, seen);
    else
      first = TP_COPY_ARRAY(&rig->arena, double, rig->actual[TP_MAIN_OUTPUT],
                            tp_grid_count(&rig->problem.grids[TP_MAIN_OUTPUT]));
  }
  return true;
}

static void run_recipe(tp_runner *runner, const tp_sweep_recipe *recipe) {
  tp_progress *progress = runner->progress;
  const tp_request *request = &progress->request;
  tp_rig *rig = &runner->rig;
  const tp_terms *terms = rig->problem.terms;
  progress->recipe = *recipe;
  progress->is_in_prelude = false;
  if (runner->options.on_case)
    runner->options.on_case(tp_recipe_text(&rig->arena, terms, recipe), runner->user);

  const bool is_dirty = recipe->of[TP_P_DIRTY];
  tp_sweep_recipe earlier = *recipe;
  rig->skips_oversized = true;
  if (is_dirty || request->washes) {
    const tp_sweep_recipe larger = tp_recipe_of_prelude(terms, recipe);
    call_beforehand(runner, &larger, is_dirty ? TP_CONTENTS_POISON : TP_CONTENTS_ZEROS);
  }
  if (terms->family->precede && terms->family->precede(&earlier)) {
    tp_recipe_conform(terms, &earlier);
    call_beforehand(runner, &earlier, TP_CONTENTS_FILL);
  }
  rig->skips_oversized = !runner->options.replay;
  if (!tp_rig_build(rig, recipe, TP_CONTENTS_FILL)) {
    progress->tally.unmapped += request->is_counted;
    return;
  }
  tp_rig_expect(rig);
  if (!call_and_judge(runner, is_dirty ? NAN_BYTE : request->washes ? ZERO_BYTE : UNTOUCHED)) {
    progress->tally.declined += request->is_counted;
    return;
  }
  if (request->is_counted) {
    progress->tally.cases[progress->stage]++;
    progress->tally.elements += tp_rig_judged_count(rig);
  }
  if (request->explains && progress->seen.finding == TP_FINDING_WRONG_VALUE)
    progress->seen.explanations = terms->family->explain(rig, progress->seen.output);
}

static bool is_avoided(const tp_runner *runner, const tp_sweep_recipe *recipe) {
  const tp_terms *terms = runner->schedule.terms;
  for (size_t i = 0; i < runner->progress->avoided_count; i++) {
    const tp_form *form = &runner->progress->avoided[i];
    const tp_sweep_recipe first =
        recipe->of[TP_P_DIRTY] ? tp_recipe_of_prelude(terms, recipe) : *recipe;
    if (tp_form_covers(terms, form, recipe) || tp_form_covers(terms, form, &first)) return true;
  }
  return false;
}

static void run_schedule(tp_runner *runner) {
  tp_progress *progress = runner->progress;
  const uint64_t length = tp_case_list_length(&runner->schedule);
  for (uint64_t number = progress->request.first; number < progress->request.end; number++) {
    progress->number = number;
    if (!runner->is_child) tp_runner_tick(runner);
    if (number >= length && tp_now() >= runner->deadline) return;
    progress->stage = tp_case_list_stage(&runner->schedule, number);
    const tp_sweep_recipe recipe = tp_case_list_recipe(&runner->schedule, number);
    if (is_avoided(runner, &recipe))
      progress->tally.avoided += progress->request.is_counted;
    else
      run_recipe(runner, &recipe);
    if (progress->seen.finding) return;
  }
}

static void prepare(tp_runner *runner) {
  /* Loading a library that was linked with -ffast-math turns on flush-to-zero. */
  fenv_t environment;
  (void)fegetenv(&environment);
  const char *problem = runner->options.prepare ? runner->options.prepare(runner->user) : NULL;
  (void)fesetenv(&environment);
  if (problem) tp_raise(runner->rig.arena.ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s", problem);
  runner->progress->is_prepared = true;
}

void tp_serve(tp_runner *runner) {
  if (!runner->progress->is_prepared) prepare(runner);
  if (runner->progress->request.runs_schedule)
    run_schedule(runner);
  else
    run_recipe(runner, &runner->progress->request.recipe);
}
