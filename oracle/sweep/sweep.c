#include "sweep/report.h"

#include <math.h>
#include <stdio.h>

typedef struct {
  tp_arena arena;
  const tp_contract *contract;
  const tp_sweep_options *options;
  tp_runner runner;
  tp_sweep_report *report;
} sweeping;

static void read_options(tp_context *ctx, tp_runner *runner, const tp_sweep_options *given) {
  tp_sweep_options *options = &runner->options;
  *options = (tp_sweep_options)TP_SWEEP_OPTIONS_INIT;
  tp_read_options(ctx, options, sizeof *options, given);
  if (!runner->kernel) tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the kernel is NULL");
  if (!(options->effort > 0 && options->effort <= 1))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the effort must be above 0 and at most 1");
  if (!(options->hang_seconds > 0) || !isfinite(options->seconds) ||
      (options->flags & ~TP_SWEEP_ISOLATE))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the sweep's times or flags are not valid");
}

static void report_failure(sweeping *call, const tp_failure *first) {
  tp_runner *runner = &call->runner;
  const tp_failure shrunk = tp_shrink(runner, first);
  const char *cause = tp_diagnose(&call->arena, runner, &shrunk);
  /* The shapes and strides are set even if the operands find no room. */
  const bool is_mapped = tp_rig_build(&runner->rig, &shrunk.recipe, TP_CONTENTS_FILL);
  (void)is_mapped;
  tp_sweep_report_fail(call->report, &call->arena, &runner->rig, &shrunk.seen, cause);
}

static void sweep(void *argument) {
  sweeping *call = argument;
  tp_runner *runner = &call->runner;
  const tp_sweep_options *options = &runner->options;
  read_options(call->arena.ctx, runner, call->options);
  const tp_terms *terms = runner->rig.problem.terms = tp_terms_create(&call->arena, call->contract);
  tp_request request = {
      .runs_stages = !options->replay, .is_counted = true, .hang_seconds = options->hang_seconds};
  if (options->replay) request.recipe = tp_recipe_of_replay(&call->arena, terms, options->replay);

  tp_runner_open(runner);
  const tp_progress *progress = tp_runner_ask(runner, &request);
  const tp_failure first = {.recipe = progress->recipe, .seen = progress->seen};
  tp_sweep_report *report = call->report =
      tp_sweep_report_new(&call->arena, terms, &progress->tally);
  if (first.seen.finding)
    report_failure(call, &first);
  else if (!tp_sweep_case_count(report) || (!options->replay && !report->tally.elements))
    tp_raise(call->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "nothing ran: every case that has outputs was declined or skipped");
  tp_sweep_report_finish(report, &call->arena, terms, options, first.seen.finding ? &first : NULL);
}

tp_status tp_sweep(tp_context *ctx, const tp_contract *contract, tp_kernel_callback kernel,
                   void *user, const tp_sweep_options *options, tp_sweep_report **out_report) {
  sweeping call = {.arena = {.ctx = ctx},
                   .contract = contract,
                   .options = options,
                   .runner = {.rig = {.arena = {.ctx = ctx}}, .kernel = kernel, .user = user}};
  const tp_status status = tp_protect(ctx, sweep, &call);
  tp_runner_close(&call.runner);
  tp_arena_release(&call.arena);
  *out_report = status == TP_OK ? call.report : NULL;
  return status;
}

bool tp_sweep_passes(const tp_contract *contract, tp_kernel_callback kernel, void *user,
                     const tp_sweep_options *options, char *out_text, size_t capacity) {
  tp_context *ctx;
  tp_sweep_report *report = NULL;
  if (tp_context_create(&ctx) != TP_OK)
    (void)snprintf(out_text, capacity, "error: out of memory\n");
  else if (tp_sweep(ctx, contract, kernel, user, options, &report) != TP_OK)
    (void)snprintf(out_text, capacity, "error: %s\n", ctx->diagnostic.message);
  else
    (void)snprintf(out_text, capacity, "%s", report->text);
  const bool passes = report && !report->finding;
  tp_sweep_report_destroy(report);
  tp_context_destroy(ctx);
  return passes;
}
