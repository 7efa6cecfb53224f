#include "verify/report.h"

#include "verify/explain.h"
#include "verify/layer.h"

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

static bool is_confined(const tp_tester *tester) {
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++)
    if (tester->given[i].limits.is_set) return true;
  return false;
}

void tp_report_proof(const tp_conclusion *c, bool explains) {
  tp_report *report = c->report;
  tp_arena *storage = c->storage;
  const tp_prover *prover = c->tester->prover;
  const bool was_searched = tp_derivation_of(prover->theorem)->laws & ~(unsigned)TP_LAW_REORDER;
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
      after->assumes_distinct_buffers ? "distinct buffers of the caller do not overlap" : NULL,
      was_searched && is_confined(c->tester) ? "inputs lie in the ranges given" : NULL,
      is_dynamic ? "no tensor holds more than 2^48 elements" : NULL};
  for (size_t i = 0; i < TP_COUNT(others); i++) {
    if (!others[i]) continue;
    add_assumption(report, &details, others[i]);
    tp_append(&details, "\n");
  }
  const tp_function *sides[] = {prover->before, after};
  tp_function noted = {.core = prover->core};
  for (size_t s = 0; s < TP_COUNT(sides); s++)
    for (size_t i = 0; i < sides[s]->assumptions.count; i++)
      tp_note_assumption(&noted, sides[s]->assumptions.items[i]);
  for (size_t i = 0; i < noted.assumptions.count; i++) {
    add_assumption(report, &details, tp_strdup(details.arena, noted.assumptions.items[i]));
    tp_append(&details, "\n");
  }
  for (size_t i = 0; i < c->weak_lemmas.count; i++) {
    const tp_weak_lemma *weak = &c->weak_lemmas.items[i];
    tp_append(&details,
              "  caution line %zu gives %s for %s on extreme operands; no input was found that "
              "leads to them\n",
              tp_loc_line(weak->loc), weak->values[TP_AFTER], weak->values[TP_BEFORE]);
  }
  if (c->is_unsearched)
    tp_append(&details,
              "  caution one element takes too long to search for where those laws fail\n");
  if (explains) tp_append_proof(&details, prover->core, prover->theorem);
  report->verdict = TP_PROVED;
  report->details = tp_text_string(&details);
  report->summary =
      tp_diagnostic_create(storage, after->loc,
                           tp_format(storage, "@%s keeps its meaning for all inputs%s", after->name,
                                     is_dynamic ? " and sizes" : ""));
}

static const char *why_untested(const tp_tester *tester) {
  if (tester->has_met_undefined && !tester->has_met_defined)
    return "no input was found for which `before` defines an element";
  if (tester->trial_count) return "no trial reached enough of the results";
  if (tester->violated_before) return "no input was found for which `before` is defined";
  return "every result overflows, depends on rounding, or takes too long";
}

void tp_report_no_proof(const tp_conclusion *c, const char *obstacle) {
  tp_report *report = c->report;
  const tp_tester *tester = c->tester;
  const tp_prover *prover = tester->prover;
  const bool is_tested = tester->reach.is_enough && tester->has_met_defined;
  report->verdict = is_tested ? TP_TESTED : TP_UNDECIDED;
  report->summary = tp_diagnostic_create(
      c->storage, prover->stuck_at,
      tp_format(c->storage, "@%s has no proof: %s", prover->after->name, obstacle));
  tp_text details = {.arena = c->storage};
  if (prover->cut_points.count && !prover->theorem) {
    tp_append(&details, "  proved  %zu of %zu ops; stuck at line %zu\n", report->proved_op_count,
              report->op_count, tp_loc_line(prover->stuck_at));
    tp_append_open_lemma(&details, c);
  }
  if (tester->trial_count)
    tp_append(&details, "  trials  no difference in %" PRIu64 " elements over %" PRIu64 " trials\n",
              tester->element_count, tester->trial_count);
  if (tester->reach.total)
    tp_append(&details,
              "  reach   the widest trial judged %" PRIu64 " of its %" PRIu64 " result elements\n",
              tester->reach.reached, tester->reach.total);
  if (!is_tested)
    tp_append(&details, "  no test %s\n",
              c->has_timed_out ? "the time-out was reached" : why_untested(tester));
  report->details = tp_text_string(&details);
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

uint64_t tp_report_reached_count(const tp_report *report, uint64_t *out_total) {
  *out_total = report->reach.total;
  return report->reach.reached;
}

size_t tp_report_proved_op_count(const tp_report *report, size_t *out_total) {
  *out_total = report->op_count;
  return report->proved_op_count;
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

bool tp_report_input_is_huge(const tp_report *report, size_t argument) {
  const tp_input *input = &report->inputs[argument];
  int64_t count;
  return !tp_count_elements(input->shape, input->rank, &count) || count > INT32_MAX;
}

tp_status tp_report_input(tp_context *ctx, const tp_report *report, size_t argument,
                          tp_array **out_array) {
  *out_array = NULL;
  if (argument >= report->input_count)
    return tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the report has no input %zu", argument);
  if (tp_report_input_is_huge(report, argument))
    return tp_fail(ctx, TP_UNSUPPORTED, TP_NOWHERE, "input %zu has 2^31 elements or more",
                   argument);
  const tp_input *input = &report->inputs[argument];
  const tp_status status = tp_array_create(ctx, input->type, input->rank, input->shape, out_array);
  if (status == TP_OK) tp_input_store(input, input->type, (*out_array)->data);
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

const tp_diagnostic *tp_report_first_difference(const tp_report *report, tp_side side) {
  return side <= TP_AFTER ? report->first_differences[side] : NULL;
}

const char *tp_report_frontend_location(const tp_report *report, tp_side side) {
  const char *location = side <= TP_AFTER ? report->frontend_locations[side] : NULL;
  return location ? location : "";
}

const char *tp_report_layer_text(const tp_report *report, tp_side side) {
  return side <= TP_AFTER ? report->layer_texts[side] : NULL;
}

const tp_outline_entry *tp_report_outline(const tp_report *report, size_t position) {
  return position < report->outline.count ? &report->outline.items[position] : NULL;
}
