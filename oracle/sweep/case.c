#include "base/array.h"
#include "sweep/draw.h"
#include "sweep/family.h"
#include "sweep/report.h"

#include <string.h>
#include <tileproof/case.h>

static const double fuzzing_cost = 3e5;

struct tp_case {
  tp_arena storage;
  tp_rig rig;
  const char *replay;
};

typedef struct {
  tp_arena arena;
  const tp_contract *contract;
  const char *replay; /* NULL to ask the chooser. */
  tp_chooser chooser;
  tp_case *made;
} creation;

static tp_sweep_recipe draw_small_recipe(const tp_terms *terms, tp_chooser *chooser) {
  tp_sweep_recipe recipe = tp_draw_recipe(terms, chooser, 4);
  for (size_t i = 0; i < terms->family->size_count; i++)
    if (tp_one_in(chooser, 32)) recipe.of[terms->family->sizes[i].param] = 0;
  recipe.of[TP_P_DIRTY] = 0;
  tp_recipe_limit(terms, &recipe, fuzzing_cost);
  return recipe;
}

static void create(void *argument) {
  creation *call = argument;
  const tp_terms *terms = tp_terms_create(&call->arena, call->contract);
  const tp_sweep_recipe recipe = call->replay
                                     ? tp_recipe_of_replay(&call->arena, terms, call->replay)
                                     : draw_small_recipe(terms, &call->chooser);
  tp_case *made = call->made = TP_NEW(&call->arena, tp_case);
  made->rig = (tp_rig){.arena = {.ctx = call->arena.ctx}, .problem = {.terms = terms}};
  if (!tp_rig_build(&made->rig, &recipe, TP_CONTENTS_FILL))
    tp_raise(call->arena.ctx, TP_NO_MEMORY, TP_NOWHERE, "no address space for the case's strides");
  tp_rig_expect(&made->rig);
  made->replay = tp_recipe_text(&call->arena, terms, &recipe);
  made->storage = call->arena;
}

static tp_status create_protected(creation call, tp_case **out_case) {
  const tp_status status = tp_protect(call.arena.ctx, create, &call);
  *out_case = status == TP_OK ? call.made : NULL;
  if (status == TP_OK) return status;
  if (call.made) tp_rig_release(&call.made->rig);
  tp_arena_release(&call.arena);
  return status;
}

tp_status tp_case_parse(tp_context *ctx, const tp_contract *contract, const char *replay,
                        tp_case **out_case) {
  return create_protected(
      (creation){.arena = {.ctx = ctx}, .contract = contract, .replay = replay ? replay : ""},
      out_case);
}

tp_status tp_case_from_bytes(tp_context *ctx, const tp_contract *contract, const void *bytes,
                             size_t size, tp_case **out_case) {
  const tp_chooser chooser = {.bytes = size ? bytes : "", .size = size};
  return create_protected(
      (creation){.arena = {.ctx = ctx}, .contract = contract, .chooser = chooser}, out_case);
}

void tp_case_destroy(tp_case *test_case) {
  if (!test_case) return;
  tp_rig_release(&test_case->rig);
  tp_arena_release(&test_case->storage);
}

const tp_kernel_call *tp_case_call(const tp_case *test_case) {
  return &test_case->rig.problem.call;
}

const char *tp_case_replay(const tp_case *test_case) {
  return test_case->replay;
}

static tp_status create_like_output(tp_context *ctx, const tp_case *test_case, tp_dtype type,
                                    tp_array **out_array) {
  const size_t *size = test_case->rig.problem.grids[TP_MAIN_OUTPUT].size;
  const int64_t shape[] = {(int64_t)size[0], (int64_t)size[1], (int64_t)size[2]};
  return tp_array_create(ctx, type, TP_COUNT(shape), shape, out_array);
}

static tp_status copy_output(tp_context *ctx, const tp_case *test_case, const double *values,
                             tp_array **out_array) {
  const tp_status status = create_like_output(ctx, test_case, TP_F64, out_array);
  if (status == TP_OK) memcpy((*out_array)->data, values, (*out_array)->count * sizeof *values);
  return status;
}

tp_status tp_case_expected(tp_context *ctx, const tp_case *test_case, tp_array **out_array) {
  return copy_output(ctx, test_case, test_case->rig.expected[TP_MAIN_OUTPUT], out_array);
}

tp_status tp_case_actual(tp_context *ctx, const tp_case *test_case, tp_array **out_array) {
  return copy_output(ctx, test_case, test_case->rig.actual[TP_MAIN_OUTPUT], out_array);
}

tp_status tp_case_wrong(tp_context *ctx, const tp_case *test_case, tp_array **out_array) {
  const tp_status status = create_like_output(ctx, test_case, TP_I1, out_array);
  for (size_t i = 0; status == TP_OK && i < (*out_array)->count; i++)
    ((uint8_t *)(*out_array)->data)[i] = tp_is_wrong(&test_case->rig, TP_MAIN_OUTPUT, i);
  return status;
}

typedef struct {
  tp_arena arena;
  tp_rig *rig;
  tp_sweep_report *report;
} judging;

static void judge(void *argument) {
  judging *call = argument;
  tp_rig *rig = call->rig;
  const tp_terms *terms = rig->problem.terms;
  tp_observation seen;
  tp_observe(rig, &seen);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    if (rig->actual[role]) tp_grid_store(&rig->problem.grids[role], rig->actual[role]);
  call->report = tp_sweep_report_new(&call->arena, terms);
  call->report->tally = (tp_case_tally){.cases = {1}, .elements = tp_rig_judged_count(rig)};
  if (seen.finding) {
    const uint64_t models =
        seen.finding == TP_FINDING_WRONG_VALUE ? terms->family->explain(rig, seen.output) : 0;
    const char *cause = models ? terms->family->explanation((unsigned)__builtin_ctzll(models))
                               : "unknown: give the replay line to tp_sweep() to shrink it";
    tp_sweep_report_add(call->report, &call->arena, rig, &seen, cause)->fault.case_count = 1;
  }
  tp_sweep_report_finish(call->report, &call->arena);
}

tp_status tp_case_judge(tp_context *ctx, tp_case *test_case, tp_sweep_report **out_report) {
  judging call = {.arena = {.ctx = ctx}, .rig = &test_case->rig};
  const tp_status status = tp_protect(ctx, judge, &call);
  tp_arena_release(&call.arena);
  *out_report = status == TP_OK ? call.report : NULL;
  return status;
}
