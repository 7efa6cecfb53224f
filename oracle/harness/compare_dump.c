/* Checking each pass of a saved log. */
#include "base/path.h"
#include "harness/pair.h"
#include "harness/passes.h"
#include "harness/tally.h"
#include "verify/evidence.h"

#include <string.h>

typedef struct {
  tp_job *job;
  tp_evidence evidence;
  judging terms;
  json_t *counts, *results;
} log_check;

static const judging *terms_for(void *user, const char *name, bool is_born) {
  (void)is_born;
  const log_check *check = user;
  const char *only = check->evidence.request.function;
  return !only || strcmp(name, only) == 0 ? &check->terms : NULL;
}

static const char *save(tp_arena *arena, const tp_compare_request *request,
                        const pass_trail *trail) {
  if (!request->save_folder || trail->worst.verdict != TP_REFUTED) return NULL;
  const char *folder = tp_path_join(
      arena, request->save_folder,
      tp_format(arena, "%s-line-%zu", tp_safe_name(arena, trail->function, 80), trail->line));
  tp_pair_write(
      arena, folder,
      &(pair_record){.outcome = trail->worst,
                     .before = trail->before,
                     .after = trail->after,
                     .pass = trail->pass,
                     .origin = tp_format(arena, "@%s in %s", trail->function, request->after)});
  return folder;
}

static const char *text_of(tp_arena *arena, const pass_trail *trail, const tp_result *result) {
  const char *name = tp_verdict_name(result->verdict);
  if (!tp_is_worse(result->verdict, TP_PROVED))
    return tp_format(arena, "%s: %s: @%s, over %zu pass%s\n", result->file, name, trail->function,
                     trail->step_count, trail->step_count == 1 ? "" : "es");
  tp_text text = {.arena = arena};
  tp_append(&text, "%s:%zu: %s: %s\n%s", result->file, trail->line, name, result->message,
            trail->worst.details);
  if (trail->pass)
    tp_append(&text, "  %s: %s\n", tp_is_finding(result->verdict) ? "first pass at fault" : "pass",
              trail->pass);
  if (trail->open.count) tp_append(&text, "%s", tp_trail_stretches_text(arena, trail));
  if (result->saved) tp_append(&text, "  saved in %s\n", result->saved);
  return text.chars;
}

static void report(log_check *check, const pass_trail *trail) {
  tp_job *job = check->job;
  const outcome *worst = &trail->worst;
  tp_result result = {.verdict = worst->verdict,
                      .file = check->evidence.request.after,
                      .line = trail->line,
                      .name = trail->function,
                      .message = worst->message,
                      .pass = tp_is_worse(worst->verdict, TP_PROVED) ? trail->pass : NULL,
                      .saved = save(job->arena, &check->evidence.request, trail)};
  result.text = text_of(job->arena, trail, &result);
  tp_tally_add(check->counts, tp_verdict_name(worst->verdict), 1);
  json_array_append_new(
      check->results,
      json_pack("{s:o, s:s, s:I, s:o, s:o, s:o, s:I, s:o, s:o}", "function",
                tp_json_text(trail->function), "outcome", tp_verdict_name(worst->verdict), "passes",
                (json_int_t)trail->step_count, "message", tp_json_text(worst->message), "details",
                tp_json_text(worst->details), "pass", tp_json_text(result.pass), "line",
                (json_int_t)trail->line, "saved", tp_json_text(result.saved), "steps",
                tp_trail_stretches_json(trail)));
  tp_job_add(job, result, tp_job_status_of(job, worst->verdict));
}

static void compare_dump(tp_job *job, const void *given) {
  tp_arena *arena = job->arena;
  log_check check = {.job = job,
                     .terms = {.options = &job->verify},
                     .counts = tp_job_hold(job, json_object()),
                     .results = tp_job_hold(job, json_array())};
  tp_evidence_open(&check.evidence, job, given);
  const tp_compare_request *request = &check.evidence.request;
  if (!request->after) tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "no log is named");
  pass_log log = {0};
  if (request->before) {
    const char *input = tp_read_text(arena, request->before);
    const tp_module *module;
    tp_propagate(job->ctx, tp_module_set_add(&job->modules, request->before, input, &module));
    TP_PUSH(arena, log, tp_dump_of_text(NULL, input));
  }
  tp_pass_log_read(arena, tp_read_text(arena, request->after), &log);
  const pass_trails trails = tp_pass_log_follow(arena, &log, (pass_followers){terms_for, &check});
  tp_evidence_check(&check.evidence);
  bool has_compared = false;
  for (size_t i = 0; i < trails.count; i++)
    has_compared |= trails.items[i].worst.verdict != TP_SKIPPED;
  if (!has_compared)
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "%s has no function in two dumps; make it with --mlir-print-ir-after-all, and give "
             "the compiler's input too",
             request->after);

  for (size_t i = 0; i < trails.count; i++) report(&check, &trails.items[i]);
  /* Without the input or a dump from before it, the first pass has nothing to be compared with. */
  const char *unchecked = log.items[0].pass;
  json_object_update_new(job->report,
                         json_pack("{s:I, s:o, s:o, s:O}", "seed", (json_int_t)job->verify.seed,
                                   "unchecked_pass", tp_json_text(unchecked), "counts",
                                   tp_tally_verdicts(check.counts), "results", check.results));
  tp_tally_describe_verdicts(&job->summary, check.counts);
  if (unchecked)
    tp_append(&job->summary,
              "note: the first pass, %s, is not checked; to check it, give the compiler's input "
              "too\n",
              unchecked);
}

tp_status tp_compare_dump(tp_context *ctx, const tp_compare_request *request,
                          const tp_job_options *options, tp_results **out_results) {
  return tp_job_run(ctx, &(tp_job_kind){"verify", 0, compare_dump}, request, options, out_results);
}
