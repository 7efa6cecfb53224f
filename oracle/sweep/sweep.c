#include "base/clock.h"
#include "sweep/triage.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_MAX_FINDINGS = 8 };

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
  for (size_t i = 0; i < options->waiver_count; i++)
    if (!options->waivers || !options->waivers[i].key || !options->waivers[i].replay)
      tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "a waiver lacks its key or its replay line");
  options->effort = fmax(round(options->effort * TP_EFFORT_PARTS), 1) / TP_EFFORT_PARTS;
  if (!options->max_findings) options->max_findings = USUAL_MAX_FINDINGS;
}

static tp_failure run(tp_runner *runner, const tp_request *request) {
  const tp_progress *progress = tp_runner_ask(runner, request);
  return (tp_failure){.recipe = progress->recipe, .seen = progress->seen};
}

typedef struct {
  tp_arena *arena;
  const tp_terms *terms;
  const char *line;
  tp_sweep_recipe *recipe;
} line_reading;

static void read_line(void *argument) {
  const line_reading *job = argument;
  *job->recipe = tp_recipe_of_replay(job->arena, job->terms, job->line);
}

/* The waived cases go first, so that their faults are known by the same forms under any seed. */
static void meet_waived_faults(tp_triage *triage) {
  tp_runner *runner = triage->runner;
  tp_context *ctx = triage->arena->ctx;
  for (size_t i = 0; i < runner->options.waiver_count && !triage->is_over; i++) {
    tp_request request = {.hang_seconds = runner->options.hang_seconds};
    line_reading line = {triage->arena, runner->rig.problem.terms,
                         runner->options.waivers[i].replay, &request.recipe};
    const tp_status status = tp_protect(ctx, read_line, &line);
    if (status == TP_INVALID_INPUT) continue; /* The contract no longer has that case. */
    tp_propagate(ctx, status);
    const tp_failure failure = run(runner, &request);
    if (failure.seen.finding) tp_triage_study(triage, &failure, NULL);
  }
}

static void run_whole_sweep(tp_triage *triage, tp_request request) {
  tp_runner *runner = triage->runner;
  runner->deadline = tp_now() + runner->options.seconds;
  meet_waived_faults(triage);
  while (!triage->is_over) {
    const tp_failure failure = run(runner, &request);
    if (!failure.seen.finding) return;
    tp_request history = request;
    request.first = history.end = runner->progress->number + 1;
    tp_triage_sort(triage, &failure, &history);
  }
  triage->report->is_cut_short = true;
  if (!triage->new_count)
    tp_raise(triage->arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the waived faults take over %d forms, so no other could be told from them",
             TP_MAX_FAULTS - 1);
}

static void replay(tp_triage *triage, tp_request request) {
  tp_runner *runner = triage->runner;
  const tp_terms *terms = runner->rig.problem.terms;
  uint64_t seed;
  double effort;
  if (tp_read_stretch(runner->options.replay, &request, &seed, &effort))
    runner->schedule = tp_case_list_of(terms, seed, effort);
  else
    request.recipe = tp_recipe_of_replay(triage->arena, terms, runner->options.replay);
  runner->deadline = INFINITY;
  const tp_failure failure = run(runner, &request);
  request.end = runner->progress->number + 1;
  if (failure.seen.finding)
    tp_triage_study(triage, &failure, request.runs_schedule ? &request : NULL);
}

static void sweep(void *argument) {
  sweeping *call = argument;
  tp_runner *runner = &call->runner;
  const tp_sweep_options *options = &runner->options;
  read_options(call->arena.ctx, runner, call->options);
  const tp_terms *terms = runner->rig.problem.terms = tp_terms_create(&call->arena, call->contract);
  tp_sweep_report *report = call->report = tp_sweep_report_new(&call->arena, terms);
  tp_triage *triage = TP_NEW(&call->arena, tp_triage);
  triage->arena = &call->arena, triage->runner = runner, triage->report = report;
  const tp_request request = {.runs_schedule = !options->replay,
                              .end = UINT64_MAX,
                              .is_counted = true,
                              .hang_seconds = options->hang_seconds};
  tp_runner_open(runner);
  if (options->replay) {
    replay(triage, request);
  } else {
    report->schedule = runner->schedule = tp_case_list_of(terms, options->seed, options->effort);
    run_whole_sweep(triage, request);
  }
  report->tally = runner->progress->tally;
  const bool has_run = options->replay ? tp_sweep_case_count(report) : report->tally.elements;
  if (!has_run && !tp_sweep_finding(report))
    tp_raise(call->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "nothing ran: every case that has outputs was declined or skipped");
  if (report->tally.avoided > tp_sweep_case_count(report) && !tp_sweep_finding(report))
    tp_raise(call->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "a waived crash or hang keeps most cases from running; narrow the contract instead");
  tp_sweep_report_finish(report, &call->arena);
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
  const bool passes = report && !tp_sweep_finding(report);
  tp_sweep_report_destroy(report);
  tp_context_destroy(ctx);
  return passes;
}
