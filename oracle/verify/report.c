#include "verify/report.h"

#include "base/text.h"

#include <inttypes.h>

static const struct {
  tp_law law;
  const char *sentence;
} laws[] = {
    {TP_LAW_FINITE,
     "float inputs are finite, nothing overflows, and `before` divides no float by zero"},
    {TP_LAW_REORDER, "float sums and products may be reordered and fused"},
    {TP_LAW_ZERO_SIGN, "the sign of a zero is ignored"},
    {TP_LAW_ALGEBRA, "float arithmetic within one format follows the laws of real numbers"},
    {TP_LAW_SHIFT, "exp(a - b) is exp(a) / exp(b), and subtracting the maximum prevents overflow"},
    {TP_LAW_LOG2E, "a constant that is log2(e) rounded to its format stands for log2(e)"},
    {TP_LAW_FOLDED, "a constant expression equals its rounded value"},
    {TP_LAW_FASTMATH, "what the fastmath flags promise is true"},
    {TP_LAW_NO_RACE, "no iteration of an scf.forall reads what another writes"},
    {TP_LAW_INDEX, "no tensor holds more than 2^48 elements"},
};

void tp_report_proof(tp_report *report, tp_arena *storage, const tp_tester *tester) {
  const tp_function *before = tester->sides[TP_BEFORE], *after = tester->sides[TP_AFTER];
  unsigned used = tester->prover->laws;
  bool is_dynamic = false;
  for (size_t i = 0; i < before->arguments.count; i++) {
    const tp_tensor *argument = before->arguments.items[i];
    for (size_t dim = 0; dim < argument->rank; dim++)
      is_dynamic |= !tp_is_constant(argument->shape[dim]);
    if (is_dynamic) used |= TP_LAW_INDEX;
  }
  if (used & ~(unsigned)(TP_LAW_REORDER | TP_LAW_FOLDED | TP_LAW_INDEX)) used |= TP_LAW_FINITE;
  if (after->assumes_no_race) used |= TP_LAW_NO_RACE;

  tp_text details = {.arena = storage};
  for (size_t i = 0; i < TP_COUNT(laws); i++) {
    if (!(used & laws[i].law)) continue;
    tp_append(&details, "  %-8s%s\n", report->assumptions.count ? "" : "assumes", laws[i].sentence);
    TP_PUSH(storage, report->assumptions, laws[i].sentence);
  }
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
