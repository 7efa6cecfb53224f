/* Comparing two files function by function. */
#include "base/path.h"
#include "verify/callers.h"
#include "verify/evidence.h"
#include "verify/html.h"
#include "verify/tiles.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SHOWN_INPUTS = 12 };

typedef struct {
  tp_job *job;
  tp_evidence evidence;
  const tp_module *before, *after;
  tp_report *report; /* Of the function at hand. */
  tp_text sections;  /* Of the page. */
  json_t *functions, *through_callers;
  size_t counts[TP_UNDECIDED + 1];
} comparison;

static const char *label_of(tp_verdict verdict) {
  return verdict == TP_BAD_INPUT ? "error" : tp_verdict_name(verdict);
}

static const char *text_of(const comparison *c, tp_verdict verdict, const tp_diagnostic *about) {
  tp_text text = {.arena = c->job->arena};
  if (tp_diagnostic_line(about))
    tp_append(&text, "%s:%zu:%zu: ", tp_diagnostic_file(about), tp_diagnostic_line(about),
              tp_diagnostic_column(about));
  else
    tp_append(&text, "tileproof: ");
  tp_append(&text, "%s: %s\n%s%s", label_of(verdict), tp_diagnostic_message(about),
            verdict == TP_PROVED ? "" : tp_diagnostic_excerpt(about),
            c->report ? tp_report_details(c->report) : "");
  return text.chars;
}

/* Leaves a report in c->report, or else a diagnostic on the context. */
static tp_verdict judge(comparison *c, const tp_func *before, const tp_func *after) {
  tp_context *ctx = c->job->ctx;
  const tp_status status = after ? tp_verify(ctx, before, after, &c->job->verify, &c->report)
                                 : tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE,
                                           "@%s, defined on line %zu before, is missing after",
                                           tp_func_name(before), tp_func_line(before));
  tp_check_cancelled(ctx);
  tp_evidence_check(&c->evidence);
  if (status == TP_OK) return tp_report_verdict(c->report);
  return status == TP_UNSUPPORTED ? TP_NOT_MODELLED : TP_BAD_INPUT;
}

static void compare_function(comparison *c, const tp_func *before, const tp_func *after) {
  tp_job *job = c->job;
  const tp_verdict verdict = judge(c, before, after);
  const tp_diagnostic *about =
      c->report ? tp_report_summary(c->report)
                : tp_diagnostic_copy(job->arena, tp_context_diagnostic(job->ctx));
  tp_result result = {.verdict = verdict,
                      .file = tp_diagnostic_file(about),
                      .line = tp_diagnostic_line(about),
                      .name = tp_func_name(before),
                      .message = tp_diagnostic_message(about),
                      .text = text_of(c, verdict, about)};
  json_t *entry = tp_job_hold(job, json_pack("{s:o, s:s}", "name", tp_json_text(result.name),
                                             "verdict", label_of(verdict)));
  json_object_update_new(entry, c->report ? tp_json_report(c->report) : tp_json_diagnostic(about));
  json_array_append(c->functions, entry);
  if (c->report) {
    const tp_tile_comparison tiles = tp_compare_tiles(job->arena, before, after);
    result.text = tp_format(job->arena, "%s%s", result.text, tiles.details);
    tp_json_set_text(entry, "tiles", tiles.summary);
  }
  if (verdict == TP_REFUTED && c->evidence.request.save_folder) {
    json_t *saved = tp_save_counterexample(&c->evidence, c->report, entry);
    json_object_set(entry, "saved", saved);
    result.saved = tp_json_field(saved, "folder");
    const char *replay = tp_json_field(saved, "replay");
    if (!*replay)
      replay = "none: an input has 2^31 elements or more, and is not saved";
    else if (tp_report_input_count(c->report) > MOST_SHOWN_INPUTS)
      replay = tp_format(job->arena, "the command is in %s/counterexample.json", result.saved);
    result.text = tp_format(job->arena, "%s  replay  %s\n", result.text, replay);
    if (*tp_json_field(saved, "layer"))
      result.text =
          tp_format(job->arena, "%s  layer   %s\n", result.text, tp_json_field(saved, "layer"));
  }
  if (c->evidence.request.html) tp_html_add(&c->sections, &result, c->report);
  TP_ASSERT((size_t)verdict < TP_COUNT(c->counts));
  c->counts[verdict]++;
  tp_job_add(job, result, tp_job_status_of(job, verdict));
  tp_report_destroy(c->report);
  c->report = NULL;
}

static void compare_functions(void *argument) {
  comparison *c = argument;
  const char *only = c->evidence.request.function;
  const bool *is_called = tp_find_called_privates(c->job->arena, c->before);
  for (size_t i = 0; i < tp_module_func_count(c->before); i++) {
    const tp_func *before = tp_module_func(c->before, i);
    const tp_func *after = tp_module_counterpart(c->after, before);
    if (only) {
      if (strcmp(tp_func_name(before), only) == 0) compare_function(c, before, after);
    } else if (is_called[i]) {
      json_array_append_new(c->through_callers, tp_json_text(tp_func_name(before)));
    } else if (after || !tp_func_is_private(before)) {
      compare_function(c, before, after);
    }
  }
}

static void summarize(const comparison *c) {
  static const tp_verdict order[] = {TP_PROVED,       TP_TESTED,    TP_REFUTED,
                                     TP_NOT_MODELLED, TP_UNDECIDED, TP_BAD_INPUT};
  tp_job *job = c->job;
  const size_t called = json_array_size(c->through_callers);
  if (called)
    tp_append(&job->summary, "note: %zu private function%s judged through %s callers\n", called,
              called == 1 ? " is" : "s are", called == 1 ? "its" : "their");
  if (c->counts[TP_REFUTED] && !c->evidence.request.save_folder)
    tp_append(&job->summary,
              "note: --save DIR writes these inputs as .npy files for `tileproof run`\n");
  json_t *counts = tp_job_hold(job, json_object());
  tp_verdict worst = TP_PROVED;
  for (size_t i = 0, shown = 0; i < TP_COUNT(order); i++) {
    const size_t count = c->counts[order[i]];
    json_object_set_new(counts, label_of(order[i]), json_integer((json_int_t)count));
    if (!count) continue;
    worst = tp_verdict_worse(worst, order[i]);
    tp_append(&job->summary, "%s%zu %s", shown++ ? ", " : "", count, label_of(order[i]));
  }
  tp_append(&job->summary, " (seed %" PRIu64 ")\n", job->verify.seed);
  json_object_update_new(job->report,
                         json_pack("{s:s, s:I, s:O, s:O, s:O}", "verdict", label_of(worst), "seed",
                                   (json_int_t)job->verify.seed, "counts", counts, "functions",
                                   c->functions, "judged_through_callers", c->through_callers));
}

static void compare(tp_job *job, const void *given) {
  comparison c = {.job = job,
                  .sections.arena = job->arena,
                  .functions = tp_job_hold(job, json_array()),
                  .through_callers = tp_job_hold(job, json_array())};
  tp_evidence_open(&c.evidence, job, given);
  const tp_compare_request *request = &c.evidence.request;
  if (!request->before || !request->after)
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "a comparison needs two files");
  if (strcmp(request->before, "-") == 0 && strcmp(request->after, "-") == 0)
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "only one of the two files can be standard input");
  if (request->html || request->save_folder) job->verify.flags |= TP_VERIFY_OUTLINE;
  if (!job->verify.on_progress) {
    job->verify.on_progress = job->options.on_progress;
    job->verify.progress_user = job->options.user;
  }
  tp_propagate(job->ctx, tp_module_set_add(&job->modules, request->before, NULL, &c.before));
  tp_propagate(job->ctx, tp_module_set_add(&job->modules, request->after, NULL, &c.after));
  const tp_status status = tp_protect(job->ctx, compare_functions, &c);
  tp_report_destroy(c.report);
  tp_propagate(job->ctx, status);
  if (!json_array_size(c.functions))
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s has no function %s%s", request->before,
             request->function ? "@" : "to compare", request->function ? request->function : "");
  if (request->html)
    tp_write_text(job->arena, request->html,
                  tp_html_page(job->arena, request->before, request->after, &c.sections));
  summarize(&c);
}

tp_status tp_compare(tp_context *ctx, const tp_compare_request *request,
                     const tp_job_options *options, tp_results **out_results) {
  return tp_job_run(ctx, &(tp_job_kind){"verify", 0, compare}, request, options, out_results);
}
