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
  progress->steps++;
  progress->is_in_kernel = true;
  const tp_status status = tp_call_watched(runner->kernel, &call, runner->user, out_damage);
  progress->is_in_kernel = false;
  progress->steps++;
  if (scratch_byte != UNTOUCHED) fill_new_blocks(runner, UNTOUCHED);
  return status;
}

/* A slightly larger call that leaves its contents in whatever the kernel keeps between calls. */
static void call_beforehand(tp_runner *runner, const tp_recipe *recipe, tp_contents contents) {
  const tp_terms *terms = runner->rig.problem.terms;
  tp_recipe larger = *recipe;
  for (size_t i = 0; i < terms->family->size_count; i++) {
    int64_t *size = &larger.of[terms->family->sizes[i].param];
    *size = (*size / 32 + 1) * 32;
  }
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++)
    for (int param = TP_INNER_GAP; param < TP_LAYOUT_PARAM_COUNT; param++)
      larger.of[TP_LAYOUT(role, param)] = 0;
  larger.of[TP_P_ALPHA] = larger.of[TP_P_MASK] = larger.of[TP_P_DIRTY] = 0;
  tp_recipe_conform(terms, &larger);
  runner->progress->recipe = larger; /* A crash now is that case's. */
  const char *damage;
  if (tp_rig_build(&runner->rig, &larger, contents)) (void)call_kernel(runner, UNTOUCHED, &damage);
  runner->progress->recipe = *recipe;
}

static void compare_runs(const tp_rig *rig, const double *first, int64_t run,
                         tp_observation *seen) {
  for (size_t i = 0, count = tp_grid_count(&rig->problem.grids[TP_C]); i < count; i++) {
    if (first[i] == rig->actual[i] || (isnan(first[i]) && isnan(rig->actual[i]))) continue;
    tp_record_finding(seen, TP_FINDING_NOT_REPEATABLE,
                      "output %zu is %.17g in the first call and %.17g in call %lld", i, first[i],
                      rig->actual[i], (long long)run + 1);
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
    if (seen->finding || !rig->radius || tp_terms_have(rig->problem.terms, TP_NOT_REPEATABLE))
      continue;
    if (first)
      compare_runs(rig, first, run, seen);
    else
      first =
          TP_COPY_ARRAY(&rig->arena, double, rig->actual, tp_grid_count(&rig->problem.grids[TP_C]));
  }
  return true;
}

static void run_recipe(tp_runner *runner, const tp_recipe *recipe) {
  tp_progress *progress = runner->progress;
  const tp_request *request = &progress->request;
  tp_rig *rig = &runner->rig;
  const tp_terms *terms = rig->problem.terms;
  progress->recipe = *recipe;
  if (runner->options.on_case)
    runner->options.on_case(tp_recipe_text(&rig->arena, recipe, &terms->most), runner->user);

  const bool is_dirty = recipe->of[TP_P_DIRTY];
  if (is_dirty || request->washes)
    call_beforehand(runner, recipe, is_dirty ? TP_CONTENTS_POISON : TP_CONTENTS_ZEROS);
  if (!tp_rig_build(rig, recipe, TP_CONTENTS_FILL)) {
    progress->tally.unmapped += request->is_counted;
    return;
  }
  if (!call_and_judge(runner, is_dirty ? NAN_BYTE : request->washes ? ZERO_BYTE : UNTOUCHED)) {
    progress->tally.declined += request->is_counted;
    return;
  }
  if (request->is_counted) {
    progress->tally.cases[progress->stage]++;
    progress->tally.elements += tp_grid_count(&rig->problem.grids[TP_C]);
  }
  if (request->explains && progress->seen.finding == TP_FINDING_WRONG_VALUE)
    progress->seen.explanations = terms->family->explain(rig);
}

static void run_stages(tp_runner *runner) {
  const tp_terms *terms = runner->rig.problem.terms;
  const tp_sweep_options *options = &runner->options;
  const double deadline = tp_now() + options->seconds;
  for (size_t stage = 0; stage < TP_STAGE_COUNT; stage++) {
    const size_t count = tp_stage_size(terms, stage, options->effort);
    runner->progress->stage = stage;
    for (size_t i = 0; stage == TP_OPEN_STAGE ? tp_now() < deadline : i < count; i++) {
      const tp_recipe recipe = tp_stage_recipe(terms, stage, options->effort, options->seed, i);
      run_recipe(runner, &recipe);
      if (runner->progress->seen.finding) return;
    }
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
  if (runner->progress->request.runs_stages)
    run_stages(runner);
  else
    run_recipe(runner, &runner->progress->request.recipe);
}
