/* The order of work for one pair of functions: trials, a proof, and more trials if that fails. */
#include "base/clock.h"
#include "base/stack.h"
#include "base/text.h"
#include "mlir/lower/lower.h"
#include "refute/search.h"
#include "verify/report.h"

#include <math.h>

/* The share of the time left that each stage may take. */
static const double PROOF_SHARE = 0.6, LEAD_SHARE = 0.5, SEARCH_SHARE = 0.85;
/* What each stage may add to the memory in use. */
static const size_t STAGE_MEMORY = (size_t)384 << 20;

typedef struct {
  tp_arena scratch, storage;
  const tp_func *funcs[2];
  const tp_verify_options *given;
  tp_verify_options options;
  double start;
  tp_solver solver;
  tp_prover prover;
  tp_tester tester;
  tp_sizes sizes;
  bool is_proved;
  tp_report *report;
} verification;

static void append_type(tp_text *text, const tp_tensor *tensor, bool with_sizes) {
  int64_t sizes[TP_MAX_RANK];
  for (size_t i = 0; i < tensor->rank; i++)
    sizes[i] = with_sizes && tp_is_constant(tensor->shape[i]) ? tensor->shape[i]->number.integer
                                                              : TP_DYNAMIC;
  tp_append(text, "%s", tp_dtype_name(tensor->type));
  if (tensor->rank) tp_append_list(text, sizes, tensor->rank);
}

static _Noreturn void refuse_types(const tp_function *after, const char *role, size_t position,
                                   const tp_tensor *old, const tp_tensor *new) {
  tp_text text = {.arena = after->core->arena};
  append_type(&text, old, role[0] == 'a');
  tp_append(&text, " before and ");
  append_type(&text, new, role[0] == 'a');
  tp_raise(after->core->ctx, TP_INVALID_INPUT, after->loc, "%s %zu of @%s is %s after", role,
           position, after->name, tp_text_string(&text));
}

static void expect_same_signature(const tp_function *before, const tp_function *after) {
  tp_context *ctx = after->core->ctx;
  if (before->arguments.count != after->arguments.count ||
      before->results.count != after->results.count)
    tp_raise(ctx, TP_INVALID_INPUT, after->loc,
             "@%s has %zu arguments and %zu results before, and %zu and %zu after", after->name,
             before->arguments.count, before->results.count, after->arguments.count,
             after->results.count);
  if (before->results.count == 0)
    tp_raise(ctx, TP_UNSUPPORTED, after->loc, "@%s has no result to compare", after->name);
  for (size_t i = 0; i < before->arguments.count; i++)
    if (before->arguments.items[i] != after->arguments.items[i])
      refuse_types(after, "argument", i, before->arguments.items[i], after->arguments.items[i]);
  for (size_t i = 0; i < before->results.count; i++)
    if (before->results.items[i]->type != after->results.items[i]->type)
      refuse_types(after, "result", i, before->results.items[i], after->results.items[i]);
}

static void prepare(void *argument) {
  verification *v = argument;
  tp_core *core = v->solver.core;
  const tp_lowered_pair pair = tp_lower_pair(core, v->funcs[TP_BEFORE], v->funcs[TP_AFTER], false);
  const tp_function *before = pair.before, *after = pair.after;
  expect_same_signature(before, after);
  core->loc = after->loc;
  tp_prover_init(&v->prover, before, after, &v->solver,
                 v->options.flags & TP_VERIFY_NON_FINITE ? TP_INPUTS_ANY : TP_INPUTS_FINITE_OR_NAN);
  tp_tester_init(&v->tester, &v->prover, before, after, v->options.seed);
  v->sizes = tp_find_sizes(&v->tester);
  tp_search_briefly(&v->sizes);
}

static void prove(void *argument) {
  verification *v = argument;
  v->is_proved = tp_prove_replacement(&v->prover);
}

static void follow_leads(void *argument) {
  tp_follow_leads(&((verification *)argument)->sizes);
}

static void search_widely(void *argument) {
  tp_search_widely(&((verification *)argument)->sizes);
}

static void shrink(void *argument) {
  tp_shrink_finding(&((verification *)argument)->sizes);
}

/* Returns why the stage was cut short, or NULL. */
static const char *run_stage(verification *v, void (*stage)(void *), double share) {
  tp_core *core = v->solver.core;
  const double now = tp_now();
  core->deadline = now + share * (v->start + v->options.timeout_seconds - now);
  core->memory_limit = v->scratch.reserved + STAGE_MEMORY;
  const tp_status status = tp_protect(core->ctx, stage, v);
  const bool has_timed_out = status == TP_TIMED_OUT || tp_now() > core->deadline;
  core->deadline = INFINITY;
  core->memory_limit = SIZE_MAX;
  if (status != TP_TIMED_OUT && (status != TP_UNSUPPORTED || !v->sizes.tester))
    tp_propagate(core->ctx, status);
  return has_timed_out     ? tp_format(&v->scratch, "the time-out of %g s was reached",
                                       v->options.timeout_seconds)
         : status == TP_OK ? NULL
                           : tp_strdup(&v->scratch, core->ctx->message);
}

static void report_undecided(verification *v, const char *reason) {
  const tp_requirement *violated = v->tester.violated_before;
  const tp_loc loc = violated && !reason ? violated->loc : v->solver.core->loc;
  if (!reason)
    reason = violated ? "no input was found for which this is defined"
                      : "every result overflows, depends on rounding, or takes too long";
  v->report = TP_NEW(&v->storage, tp_report);
  v->report->verdict = TP_UNDECIDED;
  v->report->details = "";
  v->report->summary = tp_diagnostic_create(
      &v->storage, loc, tp_format(&v->scratch, "not one trial could be completed: %s", reason));
}

static void verify(void *argument) {
  verification *v = argument;
  tp_context *ctx = v->scratch.ctx;
  tp_read_options(ctx, &v->options, sizeof v->options, v->given);
  if (!(v->options.timeout_seconds > 0) ||
      v->options.flags & ~(TP_VERIFY_NON_FINITE | TP_VERIFY_EXPLAIN))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the time-out must be positive, and the flags known");
  v->solver = (tp_solver){.core = tp_core_create(&v->scratch),
                          .on_unsat = v->options.on_obligation,
                          .user = v->options.user};
  tp_tester *tester = &v->tester;

  const char *cut_short = run_stage(v, prepare, SEARCH_SHARE), *obstacle = NULL;
  if (cut_short && !tester->trial_count) {
    report_undecided(v, cut_short);
    return;
  }
  if (!tester->finding.fault) obstacle = run_stage(v, prove, PROOF_SHARE);
  if (!obstacle)
    obstacle = v->prover.obstacle ? v->prover.obstacle : "the results were not shown equal";
  if (!v->is_proved) run_stage(v, follow_leads, LEAD_SHARE);
  if (!v->is_proved || !tester->trial_count) cut_short = run_stage(v, search_widely, SEARCH_SHARE);
  if (!tester->trial_count) {
    report_undecided(v, cut_short);
    return;
  }

  tp_report *report = v->report = TP_NEW(&v->storage, tp_report);
  report->trial_count = tester->trial_count;
  report->element_count = tester->element_count;
  report->obligation_count = v->solver.unsat_count;
  v->solver.on_unsat = NULL;
  if (tester->finding.fault) {
    run_stage(v, shrink, 1);
    tp_report_finding(report, &v->storage, tester);
  } else if (v->is_proved) {
    tp_report_proof(report, &v->storage, &v->prover, v->options.flags & TP_VERIFY_EXPLAIN);
  } else {
    tp_report_trials(report, &v->storage, tester, v->prover.stuck_at, obstacle);
  }
}

tp_status tp_verify(tp_context *ctx, const tp_func *before, const tp_func *after,
                    const tp_verify_options *options, tp_report **out_report) {
  verification v = {.scratch = {.ctx = ctx},
                    .storage = {.ctx = ctx},
                    .funcs = {before, after},
                    .given = options,
                    .options = TP_VERIFY_OPTIONS_INIT,
                    .start = tp_now()};
  const tp_status status = tp_protect_deep(ctx, verify, &v);
  tp_solver_close(&v.solver);
  tp_arena_release(&v.scratch);
  *out_report = status == TP_OK ? v.report : NULL;
  if (status == TP_OK)
    v.report->storage = v.storage;
  else
    tp_arena_release(&v.storage);
  return status;
}
