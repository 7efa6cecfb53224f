/* From a ledger to a verdict and its words. */
#include "base/text.h"
#include "eval/check/ledger.h"

#include <inttypes.h>

enum { MOST_SHOWN = 5 };

/* The elements of one standing. */
typedef struct {
  uint64_t count;
  size_t shown[MOST_SHOWN];
  int64_t lowest[TP_MAX_RANK], highest[TP_MAX_RANK]; /* Of their indices. */
} group;

typedef struct {
  const tp_ledger *ledger;
  tp_result_check found;
  group groups[TP_STANDING_WRONG + 1];
  uint64_t zero_count; /* Elements that are exactly 0, which say nothing against zeros. */
  size_t worst;        /* The element that takes the largest share of its allowance. */
  double worst_share;
  tp_arena *arena;
  uint8_t *verdicts;
} census;

static void index_of(const tp_ledger *ledger, size_t position, int64_t *out_index) {
  for (size_t d = ledger->rank; d-- > 0; position /= (size_t)ledger->shape[d])
    out_index[d] = (int64_t)(position % (size_t)ledger->shape[d]);
}

/* By the scalar evaluator, which uses no tuned kernel. */
static bool is_confirmed(tp_audit *audit, const tp_ledger *ledger, size_t position) {
  const tp_dtype type = ledger->tensor->type;
  int64_t index[TP_MAX_RANK];
  if (audit->survey.is_deep) return true;
  index_of(ledger, position, index);
  const tp_value expected = tp_evaluate_element(&audit->evaluator, ledger->tensor, index);
  const tp_value actual = tp_exactly(tp_load(type, ledger->actual->data, position));
  return !expected.state && tp_values_differ(type, &expected, &actual, false);
}

static void join(group *members, const tp_ledger *ledger, size_t position) {
  int64_t index[TP_MAX_RANK];
  index_of(ledger, position, index);
  for (size_t d = 0; d < ledger->rank; d++) {
    if (!members->count || index[d] < members->lowest[d]) members->lowest[d] = index[d];
    if (index[d] > members->highest[d]) members->highest[d] = index[d];
  }
  if (members->count < MOST_SHOWN) members->shown[members->count] = position;
  members->count++;
}

static void mark_faulty(census *job, size_t position, tp_standing standing) {
  if (!job->verdicts) job->verdicts = TP_NEW_ARRAY(job->arena, uint8_t, job->found.element_count);
  job->verdicts[position] = standing == TP_STANDING_WRONG ? TP_CHECK_FAILED : TP_CHECK_INCONCLUSIVE;
}

static void count_element(census *job, tp_audit *audit, size_t position) {
  const tp_ledger *ledger = job->ledger;
  const tp_entry *entry = &ledger->entries[position];
  const bool is_float = tp_is_float(ledger->tensor->type);
  tp_result_check *found = &job->found;
  tp_standing standing = tp_standing_of(audit, ledger, position);
  if (standing == TP_STANDING_WRONG && job->groups[standing].count < MOST_SHOWN &&
      !is_confirmed(audit, ledger, position))
    standing = TP_STANDING_OPEN;
  if (standing) join(&job->groups[standing], ledger, position);
  if (standing >= TP_STANDING_INACCURATE) mark_faulty(job, position, standing);
  found->undefined_count += entry->kind == TP_ENTRY_UNDEFINED;
  if (entry->kind < TP_ENTRY_EXACT) return;
  const bool is_exact = entry->kind == TP_ENTRY_EXACT || !audit->survey.has_floats;
  found->exact_count += is_exact;
  if (!is_float) return;
  const double allowance = tp_ledger_allowance(ledger, position);
  const double error = tp_ledger_error(ledger, position), size = fabs(entry->truth.real);
  job->zero_count += is_exact && size == 0;
  found->wide_count += !is_exact && size <= allowance;
  if (!isfinite(error) || error == 0) return;
  const double share =
      error / (allowance > 0 ? allowance : tp_unit_in_last_place(ledger->tensor->type, size));
  if (!standing && !is_exact) found->worst_share = fmax(found->worst_share, fmin(share, 1));
  found->worst_error = fmax(found->worst_error, error);
  if (share > job->worst_share && (standing || share <= 1))
    job->worst_share = share, job->worst = position;
}

static void append_index(tp_text *text, const tp_ledger *ledger, size_t position) {
  int64_t index[TP_MAX_RANK];
  index_of(ledger, position, index);
  tp_append_list(text, index, ledger->rank);
}

static void show(tp_text *text, const tp_ledger *ledger, size_t position) {
  const tp_dtype type = ledger->tensor->type;
  const tp_entry *entry = &ledger->entries[position];
  char number[TP_NUMBER_TEXT_SIZE];
  tp_append(text, "  ");
  append_index(text, ledger, position);
  tp_number_text(type, tp_load(type, ledger->actual->data, position), number);
  tp_append(text, " is %s, not ", number);
  tp_number_text(type, entry->truth, number);
  if (entry->scale > 0)
    tp_append(text, "%.9g within %.2g\n", entry->truth.real, tp_ledger_allowance(ledger, position));
  else
    tp_append(text, "%s\n", number);
}

static void show_worst(tp_text *text, census *job) {
  const tp_ledger *ledger = job->ledger;
  const double truth = ledger->entries[job->worst].truth.real;
  const double error = tp_ledger_error(ledger, job->worst);
  const double unit = tp_unit_in_last_place(ledger->tensor->type, truth);
  tp_append(text, "  furthest off is ");
  append_index(text, ledger, job->worst);
  tp_append(text, ": by %.3g", error);
  if (truth != 0)
    tp_append(text, ", which is %.3g%% or %.3g units in the last place; up to %.3g would pass",
              100 * error / fabs(truth), error / unit,
              tp_ledger_allowance(ledger, job->worst) / unit);
  tp_append(text, "\n");
}

static void describe_group(tp_text *text, const census *job, tp_standing standing,
                           const char *what) {
  const group *members = &job->groups[standing];
  tp_append(text, "%" PRIu64 " of %" PRIu64 " elements %s", members->count,
            job->found.element_count - job->found.undefined_count, what);
  if (members->count == 1 || standing == TP_STANDING_OPEN) return;
  tp_append(text, ", all from ");
  tp_append_list(text, members->lowest, job->ledger->rank);
  tp_append(text, " to ");
  tp_append_list(text, members->highest, job->ledger->rank);
}

static tp_check_verdict conclude(tp_text *text, const census *job) {
  const tp_result_check *found = &job->found;
  const uint64_t defined = found->element_count - found->undefined_count;
  if (found->wrong_count) {
    describe_group(text, job, TP_STANDING_WRONG, "are wrong");
    return TP_CHECK_FAILED;
  }
  if (found->inaccurate_count) {
    describe_group(text, job, TP_STANDING_INACCURATE,
                   "are less accurate than real implementations");
  } else if (found->unbounded_count) {
    describe_group(
        text, job, TP_STANDING_OPEN,
        "have no bound: they may overflow, rounding decides them, or the function is too "
        "large to measure");
  } else if (10 * found->wide_count > 9 * (defined - job->zero_count)) {
    tp_append(text,
              "rounding loses so much here that zeros would pass for %" PRIu64 " of %" PRIu64
              " elements",
              found->wide_count + job->zero_count, defined);
  } else {
    const bool is_exact = found->exact_count == defined && found->worst_error == 0;
    tp_append(text, "all %" PRIu64 " elements are %s", defined,
              is_exact ? "exactly right" : "within what real implementations lose");
    if (found->wide_count) tp_append(text, "; 0 would pass for %" PRIu64, found->wide_count);
    return TP_CHECK_PASSED;
  }
  return TP_CHECK_INCONCLUSIVE;
}

tp_result_check tp_audit_summary(tp_audit *audit, const tp_ledger *ledger, tp_arena *arena) {
  tp_text summary = {.arena = arena}, details = {.arena = arena};
  if (ledger->has_wrong_shape) {
    tp_append(&summary, "the shape is ");
    tp_append_list(&summary, ledger->actual->shape, ledger->actual->rank);
    tp_append(&summary, ", not ");
    tp_append_list(&summary, ledger->shape, ledger->rank);
    return (tp_result_check){.verdict = TP_CHECK_FAILED, .summary = summary.chars, .details = ""};
  }
  census job = {
      .ledger = ledger, .found = {.element_count = ledger->actual->count}, .arena = arena};
  tp_result_check *found = &job.found;
  for (size_t i = 0; i < ledger->actual->count; i++) count_element(&job, audit, i);
  found->wrong_count = job.groups[TP_STANDING_WRONG].count;
  found->inaccurate_count = job.groups[TP_STANDING_INACCURATE].count;
  found->unbounded_count = job.groups[TP_STANDING_OPEN].count;
  found->verdict = conclude(&summary, &job);
  if (found->undefined_count)
    tp_append(&summary, "; %" PRIu64 " more are undefined", found->undefined_count);

  const group *shown = &job.groups[found->wrong_count ? TP_STANDING_WRONG : TP_STANDING_INACCURATE];
  for (size_t i = 0; i < shown->count && i < MOST_SHOWN; i++)
    show(&details, ledger, shown->shown[i]);
  if (job.worst_share > 0) {
    show_worst(&details, &job);
    found->worst_ulps =
        tp_ledger_error(ledger, job.worst) /
        tp_unit_in_last_place(ledger->tensor->type, ledger->entries[job.worst].truth.real);
  }
  if (found->wrong_count) {
    int64_t *index = TP_NEW_ARRAY(arena, int64_t, ledger->rank);
    index_of(ledger, shown->shown[0], index);
    found->first_wrong = index;
  }
  found->element_verdicts = job.verdicts;
  found->summary = summary.chars;
  found->details = tp_text_string(&details);
  return job.found;
}
