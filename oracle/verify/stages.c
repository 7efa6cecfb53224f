/* The order of work for one pair of functions.
 *
 * A few cheap trials come first, since they find most faults. Then a proof is tried. One that
 * leaned on a law of real numbers is searched for where that law fails; without one, ever longer
 * searches follow. Each stage has a budget in steps, and the clock is only a backstop. */
#include "verify/stages.h"

#include "base/clock.h"
#include "base/stack.h"
#include "refute/search.h"
#include "refute/vacuity.h"
#include "verify/cut.h"
#include "verify/outline.h"
#include "verify/signature.h"
#include "verify/speculation.h"

/* In the core's steps, for the default time-out. */
enum { PROOF_STEPS = 40000000, PROOF_STEPS_PER_OP = 100000, SOLVER_STEPS = 8000000 };
/* In the evaluator's steps. */
enum {
  SCALAR_STEPS = 20000,
  GLANCE_STEPS = 150000, /* After a proof whose laws cost no rounding. */
  SCRUTINY_STEPS = 2000000,
  HOSTILE_STEPS = 10000000,
  SHALLOW_REPLAY_STEPS = 40000000,
  DEEP_REPLAY_STEPS = 400000000,
};
/* With fewer ops, the formulas of a result show a fault best. */
enum { LEAST_LOCATED_OPS = 32 };
/* With more, it is too dear to lower the functions again for each store that may be at fault. */
enum { MOST_BLAMED_OPS = 200 };
static const double DEFAULT_SECONDS = 20;
/* The clock stops a proof in time for the trials to run. */
static const double PROOF_SHARE = 0.7;
/* What each stage may add to the memory in use. */
static const size_t STAGE_MEMORY = (size_t)384 << 20;

typedef struct {
  tp_arena scratch, storage;
  tp_stage_request request;
  tp_doubts doubts;

  tp_solver solver;
  tp_prover prover;
  tp_tester tester;
  tp_sizes sizes;
  tp_trace traces[2];
  const tp_parting *parting;
  tp_weak_lemmas weak_lemmas;
  bool is_deep, is_unsearched, has_timed_out;
  tp_report *report;
} verification;

static int64_t scaled(const verification *v, double steps) {
  return (int64_t)fmin(steps * v->request.options.timeout_seconds / DEFAULT_SECONDS, 0x1p60);
}

/* Returns why the stage was cut short, or NULL. */
static const char *run_stage(verification *v, void (*stage)(void *), int64_t steps, double share) {
  tp_core *core = v->solver.core;
  core->deadline = v->request.start + share * v->request.options.timeout_seconds;
  core->step_limit = core->steps + steps;
  core->memory_limit = v->scratch.reserved + STAGE_MEMORY;
  const tp_status status = tp_protect(core->ctx, stage, v);
  const bool is_late = status == TP_TIMED_OUT && tp_now() > core->deadline;
  core->deadline = INFINITY;
  core->step_limit = INT64_MAX;
  core->memory_limit = SIZE_MAX;
  if (status == TP_OK) return NULL;
  if (status != TP_TIMED_OUT && (status != TP_UNSUPPORTED || !v->sizes.tester))
    tp_propagate(core->ctx, status);
  v->has_timed_out |= is_late;
  const char *reason = "its budget of steps ran out";
  if (is_late)
    reason = tp_format(&v->scratch, "the time-out of %g s was reached",
                       v->request.options.timeout_seconds);
  if (status != TP_TIMED_OUT) reason = tp_strdup(&v->scratch, core->ctx->message);
  if (v->sizes.tester) tp_forget_expansions(&v->prover);
  return reason;
}

static void search(verification *v, void (*stage)(void *)) {
  if (!v->tester.finding.fault) run_stage(v, stage, SOLVER_STEPS, 1);
}

/* Stages */

static void show_proof_progress(void *user, size_t done, size_t total) {
  const tp_verify_options *options = user;
  options->on_progress(options->progress_user, total ? (double)done / (double)total : 1, "proving");
}

static tp_float_inputs float_inputs(uint64_t flags) {
  if (flags & TP_VERIFY_NON_FINITE) return TP_INPUTS_ANY;
  return flags & TP_VERIFY_FINITE ? TP_INPUTS_FINITE : TP_INPUTS_FINITE_OR_NAN;
}

static void prepare(void *argument) {
  verification *v = argument;
  const tp_verify_options *options = &v->request.options;
  tp_core *core = v->solver.core;
  const tp_lowered_pair pair = tp_lower_pair(core, v->request.funcs[TP_BEFORE],
                                             v->request.funcs[TP_AFTER], v->request.variant);
  v->doubts.is_one_workgroup = pair.before->is_one_workgroup;
  v->doubts.is_scalable = pair.before->is_scalable || pair.after->is_scalable;
  tp_expect_same_signature(pair.before, pair.after);
  v->doubts.is_lowered = true;
  core->loc = pair.after->loc;
  tp_prover_init(&v->prover, pair.before, pair.after, &v->solver, float_inputs(options->flags));
  v->prover.on_progress = options->on_progress ? show_proof_progress : NULL;
  v->prover.user = &v->request.options;
  v->tester = (tp_tester){.prover = &v->prover,
                          .sides = {pair.before, pair.after},
                          .seed = options->seed,
                          .has_finite_inputs = options->flags & TP_VERIFY_FINITE,
                          .given = tp_read_hints(pair.before, options->hints, options->hint_count),
                          .on_progress = options->on_progress,
                          .user = options->progress_user};
  tp_tester_init(&v->tester);
  v->sizes = tp_find_sizes(&v->tester);
}

static void search_briefly(void *argument) {
  verification *v = argument;
  const tp_report *earlier = v->request.earlier;
  if (earlier && earlier->input_count == v->prover.before->arguments.count && earlier->fault)
    tp_run_trial(&v->tester, earlier->inputs, NULL,
                 (tp_effort){.usual = SCRUTINY_STEPS, .most = HOSTILE_STEPS});
  v->doubts.repeats_earlier = v->tester.finding.fault;
  tp_search_briefly(&v->sizes);
  /* On scalar code, these cost less than starting the solver. */
  if (v->tester.survey.has_reductions || v->tester.has_run_out) return;
  tp_search_hostile_indices(&v->sizes, SCALAR_STEPS);
  tp_search_hostile_values(&v->sizes, SCALAR_STEPS);
}

static void prove(void *argument) {
  (void)tp_prove_replacement(&((verification *)argument)->prover);
}

static void refuse_vacuity(void *argument) {
  tp_refuse_vacuity(&((verification *)argument)->sizes);
}

/* The rule for a softmax shows that nothing overflows. Other algebra rests on the search alone. */
static bool rests_on_search(const verification *v) {
  const unsigned laws = tp_derivation_of(v->prover.theorem)->laws;
  return laws & TP_LAW_ALGEBRA && !(laws & TP_LAW_SHIFT);
}

static void scrutinize_proof(void *argument) {
  verification *v = argument;
  const unsigned laws = tp_derivation_of(v->prover.theorem)->laws;
  if (tp_is_plainly_deep(&v->tester)) return;
  const bool is_blind = rests_on_search(v) && !tp_search_overflowing_sums(&v->sizes);
  if (laws & TP_LAWS_THAT_ROUND)
    v->is_unsearched = (!tp_search_hostile_values(&v->sizes, SCRUTINY_STEPS) || is_blind) &&
                       !v->prover.cut_points.count;
  else if (laws & ~(unsigned)TP_LAW_REORDER)
    tp_search_hostile_values(&v->sizes, GLANCE_STEPS);
}

static void replay_hostile(void *argument) {
  verification *v = argument;
  tp_replay_hostile(&v->sizes, scaled(v, SHALLOW_REPLAY_STEPS));
}

/* What is found in one layer refutes nothing, unless the whole function can be brought to it. */
static void scrutinize_lemmas(void *argument) {
  verification *v = argument;
  tp_search_lemmas(&v->sizes, &v->weak_lemmas);
  bool may_be_masks = false;
  for (size_t i = 0; i < v->weak_lemmas.count; i++)
    may_be_masks |= v->weak_lemmas.items[i].has_exponentials;
  if (may_be_masks) replay_hostile(v);
}

static void follow_leads(void *argument) {
  verification *v = argument;
  v->is_deep = !tp_are_elements_affordable(&v->sizes);
  if (!v->is_deep) tp_follow_leads(&v->sizes);
}

static void search_hostile_inputs(void *argument) {
  verification *v = argument;
  tp_search_hostile_values(&v->sizes, HOSTILE_STEPS);
  tp_search_hostile_indices(&v->sizes, HOSTILE_STEPS);
  tp_search_long_dimensions(&v->sizes);
}

static void search_widely(void *argument) {
  tp_search_widely(&((verification *)argument)->sizes);
}

static int64_t replay_steps(const verification *v) {
  return scaled(v, v->tester.reach.is_enough ? SHALLOW_REPLAY_STEPS : DEEP_REPLAY_STEPS);
}

static void replay_whole(void *argument) {
  verification *v = argument;
  tp_replay_whole(&v->sizes, replay_steps(v), v->traces);
}

static void search_thoroughly(void *argument) {
  tp_search_thoroughly(&((verification *)argument)->sizes);
}

static void locate(void *argument) {
  verification *v = argument;
  const double steps = v->tester.finding.whole ? DEEP_REPLAY_STEPS : SHALLOW_REPLAY_STEPS;
  v->parting = tp_locate_finding(&v->sizes, scaled(v, steps), v->traces);
}

static void shrink(void *argument) {
  tp_shrink_finding(&((verification *)argument)->sizes);
}

/* The order */

/* Where single elements are dear, evaluating everything at once finds more for its cost. */
static void search_without_proof(verification *v) {
  const bool replays_first = !v->tester.reach.is_enough;
  search(v, follow_leads);
  if (replays_first) search(v, replay_whole);
  if (v->is_deep) {
    search(v, replay_hostile);
    return;
  }
  search(v, search_widely);
  search(v, search_hostile_inputs);
  if (!replays_first) search(v, replay_whole);
  search(v, search_thoroughly);
}

/* Returns why the proof may not stand, or NULL. */
static const char *check_proof(verification *v) {
  const tp_tester *tester = &v->tester;
  /* Trials that are out of reach say nothing, but those that all fail to count do. */
  const bool is_in_doubt = !tester->has_met_defined && !tester->has_run_out &&
                           (tester->has_met_undefined || !tester->trial_count);
  if (is_in_doubt) search(v, search_widely);
  if (is_in_doubt && !tester->has_met_defined) search(v, replay_whole);
  if (v->prover.leads.count && !tester->survey.has_reductions) search(v, follow_leads);
  search(v, scrutinize_proof);
  if (tester->has_run_out) search(v, scrutinize_lemmas);
  if (v->has_timed_out) return "the time-out came before the search for what its laws leave out";
  if (v->is_unsearched && rests_on_search(v))
    return "it needs a law of real numbers, and its sums are too long to search for where that "
           "fails";
  const bool was_never_defined =
      tester->has_met_undefined || (tester->violated_before && !tester->trial_count);
  return is_in_doubt && !tester->has_met_defined && was_never_defined
             ? "the one found may be vacuous"
             : NULL;
}

/* NULL if there is none. */
static const tp_function *side_with_opaque_op(const verification *v) {
  if (v->prover.before->opaque_op) return v->prover.before;
  return v->prover.after->opaque_op ? v->prover.after : NULL;
}

/* Returns why there is no proof, or NULL. */
static const char *decide(verification *v) {
  const tp_tester *tester = &v->tester;
  const bool runs_trials = !(v->request.options.flags & TP_VERIFY_PROVER_ONLY);
  if (runs_trials) search(v, search_briefly);
  if (tester->finding.fault) return NULL;
  if (runs_trials && !tester->has_met_defined) search(v, refuse_vacuity);
  const double op_count = (double)v->prover.after->definitions.count;
  const char *obstacle =
      run_stage(v, prove, scaled(v, PROOF_STEPS + PROOF_STEPS_PER_OP * op_count), PROOF_SHARE);
  v->has_timed_out = false;
  if (v->prover.theorem) return runs_trials ? check_proof(v) : NULL;
  if (!obstacle)
    obstacle = v->prover.obstacle ? v->prover.obstacle : "the results were not shown equal";
  if (runs_trials && !side_with_opaque_op(v)) search_without_proof(v);
  return obstacle;
}

static bool may_be_unused(verification *v, const tp_requirement *requirement) {
  return requirement && requirement->is_speculable &&
         !tp_is_surely_used(&v->scratch, v->request.funcs[TP_AFTER], requirement->loc);
}

/* Whether the fault, or the place where the proof stopped, is an op that MLIR may speculate. */
static bool may_be_speculation(verification *v) {
  if (v->tester.finding.fault) return may_be_unused(v, v->tester.finding.site.requirement);
  const tp_function *after = v->prover.after;
  for (size_t i = 0; !v->prover.theorem && i < after->requirements.count; i++)
    if (after->requirements.items[i].loc.offset == v->prover.stuck_at.offset &&
        may_be_unused(v, &after->requirements.items[i]))
      return true;
  return false;
}

static void try_briefly(void *argument) {
  verification *v = argument;
  v->solver = (tp_solver){.core = tp_core_create(&v->scratch)};
  if (run_stage(v, prepare, SOLVER_STEPS, 1)) return;
  search(v, search_briefly);
  search(v, search_widely);
}

static verification rerun_of(const verification *v) {
  verification rerun = {.scratch = {.ctx = v->scratch.ctx}, .request = v->request};
  rerun.request.earlier = v->report;
  rerun.request.options.on_progress = NULL;
  return rerun;
}

/* False if it cannot be lowered. */
static bool run_trials_of(verification *rerun) {
  tp_context *ctx = rerun->scratch.ctx;
  const tp_status status = tp_protect(ctx, try_briefly, rerun);
  tp_solver_close(&rerun->solver);
  tp_arena_release(&rerun->scratch);
  if (status != TP_UNSUPPORTED && status != TP_INVALID_INPUT) tp_propagate(ctx, status);
  return status == TP_OK;
}

/* Whether no fault can be found once the load reads what was there before the store. */
static bool is_mended_by_undoing(const verification *v, const tp_overwrite *overwrite) {
  verification rerun = rerun_of(v);
  rerun.request.variant.undone = overwrite;
  return run_trials_of(&rerun) && !rerun.has_timed_out && rerun.tester.trial_count &&
         !rerun.tester.finding.fault;
}

static bool fails_on_some_grid(const verification *v) {
  verification rerun = rerun_of(v);
  rerun.request.variant.runs_any_grid = true;
  return run_trials_of(&rerun) && rerun.tester.finding.fault;
}

static void blame_overwrite(verification *v) {
  const tp_function *after = v->prover.after;
  for (size_t i = 0; i < after->overwrites.count; i++) {
    const tp_overwrite *overwrite = &after->overwrites.items[i];
    if (!is_mended_by_undoing(v, overwrite)) continue;
    const size_t store = tp_loc_line(overwrite->shown), load = tp_loc_line(overwrite->load);
    v->report->details = tp_format(
        &v->storage, "%s  cause   line %zu overwrites what %s needs to read\n", v->report->details,
        store, store == load ? "it still" : tp_format(&v->scratch, "line %zu", load));
    return;
  }
}

static void conclude(verification *v, const char *obstacle) {
  tp_tester *tester = &v->tester;
  tp_report *report = v->report;
  report->trial_count = tester->trial_count;
  report->element_count = tester->element_count;
  report->reach = tester->reach;
  report->obligation_count = v->solver.unsat_count;
  report->op_count = v->prover.after->definitions.count;
  report->proved_op_count = v->prover.proved_count;
  v->solver.on_unsat = NULL;
  v->doubts.may_be_speculation = may_be_speculation(v);
  const tp_fault fault = tester->finding.fault;
  const bool is_long = report->op_count >= (tester->finding.whole ? 2 : LEAST_LOCATED_OPS);
  if (fault == TP_FAULT_VALUE && is_long) run_stage(v, locate, SOLVER_STEPS, 1);
  if (fault) run_stage(v, shrink, SOLVER_STEPS, 1);
  const tp_conclusion conclusion = {
      report,         &v->storage,      {v->request.funcs[TP_BEFORE], v->request.funcs[TP_AFTER]},
      tester,         v->parting,       v->has_timed_out,
      v->weak_lemmas, v->is_unsearched, v->request.start + v->request.options.timeout_seconds};
  if (fault)
    tp_report_finding(&conclusion);
  else if (obstacle)
    tp_report_no_proof(&conclusion, obstacle);
  else
    tp_report_proof(&conclusion, v->request.options.flags & TP_VERIFY_EXPLAIN);
  if (fault == TP_FAULT_VALUE && report->op_count <= MOST_BLAMED_OPS) blame_overwrite(v);
  if (!(v->request.options.flags & TP_VERIFY_OUTLINE)) return;
  tp_outline_function(&conclusion);
  if (v->parting) tp_cut_layer(&conclusion);
}

static void verify(void *argument) {
  verification *v = argument;
  v->solver = (tp_solver){.core = tp_core_create(&v->scratch),
                          .on_unsat = v->request.options.on_obligation,
                          .user = v->request.options.user};
  v->report = TP_NEW(&v->storage, tp_report);
  const char *cut_short = run_stage(v, prepare, INT64_MAX / 2, 1);
  if (!cut_short) {
    const char *obstacle = decide(v);
    /* Trials take what such an op gives for an input, so what they find or miss says nothing. */
    const tp_function *opaque = side_with_opaque_op(v);
    if (opaque && (obstacle || v->tester.finding.fault))
      tp_raise(v->scratch.ctx, TP_UNSUPPORTED, opaque->opaque_loc,
               "%s is not supported, so only a proof counts, and %s", opaque->opaque_op,
               obstacle ? obstacle : "a trial found that none can exist");
    const tp_requirement *limit = v->tester.passed_limit;
    if (limit && obstacle && !v->tester.finding.fault && !v->tester.trial_count)
      tp_raise(v->scratch.ctx, TP_UNSUPPORTED, limit->loc, "%s, which is not supported",
               limit->violation);
    if (v->doubts.is_scalable)
      tp_note_assumption((tp_function *)v->prover.before, "vscale is 1, 2, 4, 8 or 16");
    conclude(v, obstacle);
    v->doubts.may_race = v->doubts.is_one_workgroup && !v->tester.finding.fault &&
                         !(v->request.options.flags & TP_VERIFY_PROVER_ONLY) &&
                         fails_on_some_grid(v);
    if (v->doubts.is_scalable && v->report->verdict != TP_PROVED)
      v->report->details =
          tp_format(&v->storage, "%s  vscale  %lld\n", v->report->details,
                    v->request.variant.vscale ? (long long)v->request.variant.vscale : 1);
    return;
  }
  v->report->verdict = TP_UNDECIDED;
  v->report->details = "";
  v->report->summary =
      tp_diagnostic_create(&v->storage, v->solver.core->loc,
                           tp_format(&v->scratch, "nothing was checked: %s", cut_short));
}

tp_status tp_run_stages(tp_context *ctx, const tp_stage_request *request, tp_doubts *out_doubts,
                        tp_report **out_report) {
  verification v = {.scratch = {.ctx = ctx}, .storage = {.ctx = ctx}, .request = *request};
  const tp_status status = tp_protect_deep(ctx, verify, &v);
  tp_solver_close(&v.solver);
  tp_arena_release(&v.scratch);
  *out_doubts = v.doubts;
  *out_report = status == TP_OK ? v.report : NULL;
  if (status == TP_OK)
    v.report->storage = v.storage;
  else
    tp_arena_release(&v.storage);
  return status;
}
