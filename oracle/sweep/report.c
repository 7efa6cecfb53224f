#include "sweep/report.h"

#include "base/dtype.h"
#include "sweep/family.h"

#include <inttypes.h>
#include <string.h>

tp_sweep_report *tp_sweep_report_new(tp_arena *arena, const tp_terms *terms,
                                     const tp_tally *tally) {
  tp_sweep_report *report = TP_NEW(arena, tp_sweep_report);
  report->tally = *tally;
  report->contract = tp_terms_text(arena, terms);
  report->evidence = report->cause = report->description = report->map = report->replay = "";
  return report;
}

void tp_sweep_report_fail(tp_sweep_report *report, tp_arena *arena, tp_rig *rig,
                          const tp_observation *seen, const char *cause) {
  const tp_terms *terms = rig->problem.terms;
  tp_text text = {.arena = arena};
  terms->family->describe(&rig->problem.call, &text);
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_buffer *buffer = tp_call_operand(&rig->problem.call, role);
    if (!buffer->type) continue;
    tp_append(&text, "\n%s: %s ", terms->family->operand_names[role], tp_dtype_name(buffer->type));
    tp_append_list(&text, buffer->shape, buffer->rank);
    tp_append(&text, ", strides ");
    tp_append_list(&text, buffer->strides, buffer->rank);
  }
  report->finding = seen->finding;
  report->description = text.chars;
  report->evidence = tp_strdup(arena, seen->evidence);
  report->map = tp_strdup(arena, seen->map);
  report->cause = cause;
  report->replay = tp_recipe_text(arena, &rig->recipe, &terms->most);
}

static void append_field(tp_text *text, const char *label, const char *lines) {
  for (; *lines; label = "") {
    const size_t length = strcspn(lines, "\n");
    tp_append(text, "  %-10s%.*s\n", label, (int)length, lines);
    lines += length + (lines[length] != '\0');
  }
}

static void append_counts(tp_text *text, const tp_sweep_report *report,
                          const tp_sweep_options *options) {
  const tp_tally *tally = &report->tally;
  tp_append(text, "  ran       %" PRIu64 " cases, %" PRIu64 " outputs", tp_sweep_case_count(report),
            tally->elements);
  if (report->has_stages) tp_append(text, ", seed %" PRIu64, options->seed);
  if (report->has_stages && options->effort < 1) tp_append(text, ", effort %g", options->effort);
  tp_append(text, "\n");
  for (size_t stage = 0; report->has_stages && !report->finding && stage < TP_STAGE_COUNT; stage++)
    if (tally->cases[stage])
      tp_append(text, "  %15" PRIu64 " %s\n", tally->cases[stage], tp_stage_name(stage));
  if (tally->declined)
    tp_append(text, "  skipped   %" PRIu64 " cases that the kernel declined\n", tally->declined);
  if (tally->unmapped)
    tp_append(text, "  skipped   %" PRIu64 " cases with huge strides, for lack of address space\n",
              tally->unmapped);
}

void tp_sweep_report_finish(tp_sweep_report *report, tp_arena *arena, const tp_terms *terms,
                            const tp_sweep_options *options, const tp_failure *first) {
  tp_text text = {.arena = arena};
  report->has_stages = options && !options->replay;
  if (report->finding)
    tp_append(&text, "fault found: %s\n", report->evidence);
  else
    tp_append(&text, "passed\n");
  append_field(&text, "cause", report->cause);
  append_field(&text, "case", report->description);
  append_field(&text, "map", report->map);
  append_field(&text, "replay", report->replay);
  const char *first_replay = first ? tp_recipe_text(arena, &first->recipe, &terms->most) : NULL;
  if (first && strcmp(first_replay, report->replay) != 0) {
    append_field(&text, "found as", first_replay);
    if (strcmp(first->seen.map, report->map) != 0) append_field(&text, "", first->seen.map);
  }
  append_field(&text, "contract", report->contract);
  append_counts(&text, report, options);
  report->text = text.chars;
  report->storage = *arena;
  *arena = (tp_arena){.ctx = arena->ctx};
}

void tp_sweep_report_destroy(tp_sweep_report *report) {
  if (report) tp_arena_release(&report->storage);
}

const char *tp_finding_name(tp_finding finding) {
  static const char *const names[] = {"none",          "wrong-value",    "stray-write",
                                      "input-changed", "not-repeatable", "caller-state",
                                      "error-status",  "crash",          "hang"};
  return (size_t)finding < TP_COUNT(names) ? names[finding] : NULL;
}

uint64_t tp_sweep_case_count(const tp_sweep_report *report) {
  uint64_t count = 0;
  for (size_t stage = 0; stage < TP_STAGE_COUNT; stage++) count += report->tally.cases[stage];
  return count;
}

const char *tp_sweep_stage(const tp_sweep_report *report, size_t position,
                           uint64_t *out_case_count) {
  const bool exists = report->has_stages && position < TP_STAGE_COUNT;
  *out_case_count = exists ? report->tally.cases[position] : 0;
  return exists ? tp_stage_name(position) : NULL;
}

tp_finding tp_sweep_finding(const tp_sweep_report *report) {
  return report->finding;
}
uint64_t tp_sweep_element_count(const tp_sweep_report *report) {
  return report->tally.elements;
}
uint64_t tp_sweep_skipped_count(const tp_sweep_report *report) {
  return report->tally.declined + report->tally.unmapped;
}
const char *tp_sweep_text(const tp_sweep_report *report) {
  return report->text;
}
const char *tp_sweep_contract(const tp_sweep_report *report) {
  return report->contract;
}
const char *tp_sweep_evidence(const tp_sweep_report *report) {
  return report->evidence;
}
const char *tp_sweep_cause(const tp_sweep_report *report) {
  return report->cause;
}
const char *tp_sweep_case(const tp_sweep_report *report) {
  return report->description;
}
const char *tp_sweep_map(const tp_sweep_report *report) {
  return report->map;
}
const char *tp_sweep_replay(const tp_sweep_report *report) {
  return report->replay;
}
