#include "verify/report.h"

#include "verify/explain.h"

#include <inttypes.h>

static void add_assumption(tp_report *report, tp_text *details, const char *sentence) {
  tp_append(details, "  %-8s%s", report->assumptions.count ? "" : "assumes", sentence);
  TP_PUSH(details->arena, report->assumptions, sentence);
}

static bool has_dynamic_size(const tp_function *function) {
  for (size_t i = 0; i < function->arguments.count; i++) {
    const tp_tensor *argument = function->arguments.items[i];
    for (size_t dim = 0; dim < argument->rank; dim++)
      if (!tp_is_constant(argument->shape[dim])) return true;
  }
  return false;
}

void tp_report_proof(tp_report *report, tp_arena *storage, const tp_prover *prover, bool explains) {
  const tp_function *after = prover->after;
  const bool is_dynamic = has_dynamic_size(prover->before);
  tp_text details = {.arena = storage};
  const tp_law_words *words;
  for (size_t i = 0; (words = tp_law_words_at(i)); i++) {
    if (!(tp_derivation_of(prover->theorem)->laws & words->law)) continue;
    add_assumption(report, &details, words->sentence);
    if (words->law & TP_LAWS_THAT_ROUND)
      tp_append_law_places(&details, prover->core, prover->theorem, words->law);
    tp_append(&details, "\n");
  }
  const char *const others[] = {
      after->assumes_no_race ? "no iteration of an scf.forall reads what another writes" : NULL,
      is_dynamic ? "no tensor holds more than 2^48 elements" : NULL};
  for (size_t i = 0; i < TP_COUNT(others); i++) {
    if (!others[i]) continue;
    add_assumption(report, &details, others[i]);
    tp_append(&details, "\n");
  }
  if (explains) tp_append_proof(&details, prover->core, prover->theorem);
  report->verdict = TP_PROVED;
  report->details = tp_text_string(&details);
  report->summary =
      tp_diagnostic_create(storage, after->loc,
                           tp_format(storage, "@%s keeps its meaning for all inputs%s", after->name,
                                     is_dynamic ? " and sizes" : ""));
}

void tp_report_trials(tp_report *report, tp_arena *storage, const tp_tester *tester, tp_loc loc,
                      const char *obstacle) {
  report->verdict = TP_TESTED;
  report->summary = tp_diagnostic_create(
      storage, loc,
      tp_format(storage, "@%s has no proof: %s", tester->sides[TP_AFTER]->name, obstacle));
  report->details =
      tp_format(storage, "  no difference in %" PRIu64 " elements over %" PRIu64 " trials\n",
                tester->element_count, tester->trial_count);
}

void tp_report_destroy(tp_report *report) {
  if (report) tp_arena_release(&report->storage);
}

tp_verdict tp_report_verdict(const tp_report *report) {
  return report->verdict;
}

const tp_diagnostic *tp_report_summary(const tp_report *report) {
  return report->summary;
}

const char *tp_report_details(const tp_report *report) {
  return report->details;
}

uint64_t tp_report_trial_count(const tp_report *report) {
  return report->trial_count;
}

uint64_t tp_report_element_count(const tp_report *report) {
  return report->element_count;
}

uint64_t tp_report_obligation_count(const tp_report *report) {
  return report->obligation_count;
}

const char *tp_report_assumption(const tp_report *report, size_t position) {
  return position < report->assumptions.count ? report->assumptions.items[position] : NULL;
}

tp_fault tp_report_fault(const tp_report *report) {
  return report->fault;
}

size_t tp_report_input_count(const tp_report *report) {
  return report->input_count;
}

const char *tp_report_input_name(const tp_report *report, size_t argument) {
  return argument < report->input_count ? report->input_names[argument] : NULL;
}

const int64_t *tp_report_input_shape(const tp_report *report, size_t argument, size_t *out_rank) {
  *out_rank = argument < report->input_count ? report->inputs[argument].rank : 0;
  return argument < report->input_count ? report->inputs[argument].shape : NULL;
}

tp_status tp_report_input(tp_context *ctx, const tp_report *report, size_t argument,
                          tp_array **out_array) {
  *out_array = NULL;
  if (argument >= report->input_count)
    return tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the report has no input %zu", argument);
  const tp_input *input = &report->inputs[argument];
  const tp_status status = tp_array_create(ctx, input->type, input->rank, input->shape, out_array);
  if (status == TP_OK) tp_input_store(input, *out_array);
  return status;
}

size_t tp_report_result(const tp_report *report) {
  return report->result;
}

const int64_t *tp_report_element(const tp_report *report, size_t *out_rank) {
  *out_rank = report->element_rank;
  return report->element;
}

const char *tp_report_value(const tp_report *report, tp_side side) {
  return side <= TP_AFTER && report->values[side] ? report->values[side] : "";
}
