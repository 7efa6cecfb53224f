#include "sweep/report.h"

#include "base/dtype.h"

#include <inttypes.h>
#include <string.h>

tp_sweep_report *tp_sweep_report_new(tp_arena *arena, const tp_terms *terms) {
  tp_sweep_report *report = TP_NEW(arena, tp_sweep_report);
  report->contract = tp_terms_text(arena, terms);
  return report;
}

tp_reported_fault *tp_sweep_report_add(tp_sweep_report *report, tp_arena *arena, tp_rig *rig,
                                       const tp_observation *seen, const char *cause) {
  const tp_terms *terms = rig->problem.terms;
  tp_text text = {.arena = arena};
  terms->family->describe(&rig->problem.call, &text);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_buffer *buffer = tp_operand_of(&rig->problem, role);
    if (!buffer) continue;
    tp_append(&text, "\n%s: %s ", terms->family->operands[role].name, tp_dtype_name(buffer->type));
    tp_append_list(&text, buffer->shape, buffer->rank);
    tp_append(&text, ", strides ");
    tp_append_list(&text, buffer->strides, buffer->rank);
  }
  const tp_kernel_fault fault = {.finding = seen->finding,
                                 .evidence = tp_strdup(arena, seen->evidence),
                                 .cause = cause,
                                 .description = text.chars,
                                 .map = tp_strdup(arena, seen->map),
                                 .replay = tp_recipe_text(arena, terms, &rig->recipe),
                                 .key = tp_finding_name(seen->finding)};
  TP_PUSH(arena, report->faults, (tp_reported_fault){.fault = fault});
  return &report->faults.items[report->faults.count - 1];
}

static void append_field(tp_text *text, const char *label, const char *lines) {
  for (; lines && *lines; label = "") {
    const size_t length = strcspn(lines, "\n");
    tp_append(text, "  %-10s%.*s\n", label, (int)length, lines);
    lines += length + (lines[length] != '\0');
  }
}

static void append_count(tp_text *text, const char *label, uint64_t count, const char *what) {
  if (count) tp_append(text, "  %-10s%" PRIu64 " %s\n", label, count, what);
}

static void append_counts(tp_text *text, const tp_sweep_report *report) {
  const tp_case_tally *tally = &report->tally;
  const tp_case_list *schedule = &report->schedule;
  tp_append(text, "  ran       %" PRIu64 " cases, %" PRIu64 " outputs", tp_sweep_case_count(report),
            tally->elements);
  if (schedule->stage_count) tp_append(text, ", seed %" PRIu64, schedule->seed);
  if (schedule->stage_count && schedule->effort < 1)
    tp_append(text, ", effort %g", schedule->effort);
  tp_append(text, "%s\n", report->is_cut_short ? ", and stopped there" : "");
  for (size_t stage = 0; stage < schedule->stage_count && !tp_sweep_finding(report); stage++)
    if (tally->cases[stage])
      tp_append(text, "  %15" PRIu64 " %s\n", tally->cases[stage], schedule->stages[stage]->name);
  append_count(text, "failed", report->unsorted, "more cases, which were not shrunk");
  append_count(text, "skipped", tally->declined, "cases that the kernel declined");
  append_count(text, "skipped", tally->unmapped,
               "cases with huge strides or sizes, for lack of address space or memory");
  append_count(text, "skipped", tally->avoided, "cases like those that crashed or hung");
}

static void append_fault(tp_text *text, const tp_reported_fault *reported) {
  const tp_kernel_fault *fault = &reported->fault;
  tp_append(text, "%s found: %s\n", text->length ? "another fault" : "fault", fault->evidence);
  append_field(text, "cause", fault->cause);
  append_field(text, "case", fault->description);
  append_field(text, "map", fault->map);
  append_field(text, "replay", fault->replay);
  append_field(text, "found as", fault->found_as);
  append_field(text, "", reported->first_map);
}

void tp_sweep_report_finish(tp_sweep_report *report, tp_arena *arena) {
  tp_text text = {.arena = arena};
  enum { MOST_VARIANTS_SHOWN = 4 };
  uint64_t failed = 0, shown = 0;
  for (size_t i = 0; i < report->faults.count; i++) {
    const tp_reported_fault *reported = &report->faults.items[i];
    failed += reported->fault.is_waived ? 0 : reported->fault.case_count;
    if (!reported->fault.is_waived && !reported->fault.is_variant) append_fault(&text, reported);
  }
  if (!text.length)
    tp_append(&text, "passed%s\n", report->faults.count ? ", but for waived faults" : "");
  for (size_t i = 0; i < report->faults.count; i++) {
    const tp_kernel_fault *fault = &report->faults.items[i].fault;
    if (fault->is_variant && !fault->is_waived && shown++ < MOST_VARIANTS_SHOWN)
      append_field(&text, "also", fault->replay);
    if (fault->is_waived && !fault->is_variant) append_field(&text, "waived", fault->key);
  }
  append_field(&text, "contract", report->contract);
  append_counts(&text, report);
  if (failed > 1) append_count(&text, "failed", failed, "cases in these ways");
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
  for (size_t stage = 0; stage < TP_MAX_STAGES; stage++) count += report->tally.cases[stage];
  return count;
}

const char *tp_sweep_stage(const tp_sweep_report *report, size_t position,
                           uint64_t *out_case_count) {
  const bool exists = position < report->schedule.stage_count;
  *out_case_count = exists ? report->tally.cases[position] : 0;
  return exists ? report->schedule.stages[position]->name : NULL;
}

const tp_kernel_fault *tp_sweep_fault(const tp_sweep_report *report, size_t position) {
  return position < report->faults.count ? &report->faults.items[position].fault : NULL;
}

static const tp_kernel_fault *first_new_fault(const tp_sweep_report *report) {
  static const tp_kernel_fault none = {
      .evidence = "", .cause = "", .description = "", .map = "", .replay = ""};
  for (size_t i = 0; i < report->faults.count; i++)
    if (!report->faults.items[i].fault.is_waived) return &report->faults.items[i].fault;
  return &none;
}

tp_finding tp_sweep_finding(const tp_sweep_report *report) {
  return first_new_fault(report)->finding;
}
uint64_t tp_sweep_element_count(const tp_sweep_report *report) {
  return report->tally.elements;
}
uint64_t tp_sweep_skipped_count(const tp_sweep_report *report) {
  return report->tally.declined + report->tally.unmapped + report->tally.avoided;
}
const char *tp_sweep_text(const tp_sweep_report *report) {
  return report->text;
}
const char *tp_sweep_contract(const tp_sweep_report *report) {
  return report->contract;
}
const char *tp_sweep_evidence(const tp_sweep_report *report) {
  return first_new_fault(report)->evidence;
}
const char *tp_sweep_cause(const tp_sweep_report *report) {
  return first_new_fault(report)->cause;
}
const char *tp_sweep_case(const tp_sweep_report *report) {
  return first_new_fault(report)->description;
}
const char *tp_sweep_map(const tp_sweep_report *report) {
  return first_new_fault(report)->map;
}
const char *tp_sweep_replay(const tp_sweep_report *report) {
  return first_new_fault(report)->replay;
}
