#include "base/stack.h"
#include "base/text.h"
#include "eval/bulk/bulk.h"
#include "eval/check/leeway.h"
#include "eval/execute.h"
#include "eval/requirements.h"
#include "mlir/lower/lower.h"

#include <inttypes.h>
#include <math.h>
#include <tileproof/check.h>

enum { MOST_SHOWN = 5 };

struct tp_check_report {
  tp_arena storage;
  tp_check_verdict verdict;
  size_t count;
  tp_result_check *results;
};

typedef struct {
  tp_evaluator *evaluator;
  const tp_tensor *tensor;
  const tp_array *actual;
  tp_result_check *found;
  uint64_t zero_count; /* Elements that are exactly 0, which say nothing against zeros. */
  int64_t lowest[TP_MAX_RANK], highest[TP_MAX_RANK]; /* Of the wrong elements' indices. */
  tp_text details;
} comparison;

static bool allows(tp_dtype type, const tp_value *expected, tp_number actual) {
  const tp_value exact = tp_exactly(actual);
  return expected->state || !tp_values_differ(type, expected, &exact, false);
}

static void show_wrong(comparison *job, const int64_t *index, const tp_value *expected,
                       tp_number actual) {
  const tp_dtype type = job->actual->type;
  char text[TP_NUMBER_TEXT_SIZE];
  tp_append(&job->details, "  ");
  tp_append_list(&job->details, index, job->actual->rank);
  tp_number_text(type, actual, text);
  tp_append(&job->details, " is %s, not ", text);
  tp_number_text(type, expected->number, text);
  if (expected->radius > 0)
    tp_append(&job->details, "%.9g within %.2g\n", expected->number.real, expected->radius);
  else
    tp_append(&job->details, "%s\n", text);
}

/* The first few are confirmed by the scalar evaluator, which uses no tuned kernel. */
static void note_wrong(comparison *job, int64_t position, tp_number actual) {
  tp_result_check *found = job->found;
  const size_t rank = job->actual->rank;
  int64_t index[TP_MAX_RANK];
  for (size_t d = rank; d-- > 0; position /= job->actual->shape[d])
    index[d] = position % job->actual->shape[d];
  if (found->wrong_count < MOST_SHOWN) {
    const tp_value expected = tp_evaluate_element(job->evaluator, job->tensor, index);
    found->unbounded_count += expected.state != TP_VALUE_KNOWN;
    if (allows(job->tensor->type, &expected, actual)) return;
    show_wrong(job, index, &expected, actual);
  }
  if (!found->wrong_count)
    found->first_wrong = TP_COPY_ARRAY(job->details.arena, int64_t, index, rank);
  for (size_t d = 0; d < rank; d++) {
    if (!found->wrong_count || index[d] < job->lowest[d]) job->lowest[d] = index[d];
    if (index[d] > job->highest[d]) job->highest[d] = index[d];
  }
  found->wrong_count++;
}

static bool compare(void *user, int64_t first, const tp_value *values, size_t count) {
  comparison *job = user;
  tp_result_check *found = job->found;
  const tp_dtype type = job->tensor->type;
  for (size_t i = 0; i < count; i++) {
    const tp_value *expected = &values[i];
    if (expected->state) {
      ++*(expected->state == TP_VALUE_UNDEFINED ? &found->undefined_count
                                                : &found->unbounded_count);
      continue;
    }
    const tp_number actual = tp_load(type, job->actual->data, (size_t)first + i);
    if (expected->radius > 0) {
      const double error = fabs(actual.real - expected->number.real);
      found->wide_count += fabs(expected->number.real) <= expected->radius;
      if (error <= expected->radius) {
        if (error > found->worst_share * expected->radius)
          found->worst_share = error / expected->radius;
        continue;
      }
    } else {
      found->exact_count++;
      job->zero_count += tp_is_float(type) ? expected->number.real == 0 : !expected->number.integer;
    }
    if (!allows(type, expected, actual)) note_wrong(job, first + (int64_t)i, actual);
  }
  return true;
}

static void summarize(comparison *job, tp_arena *arena) {
  tp_result_check *found = job->found;
  const uint64_t defined = found->element_count - found->undefined_count;
  tp_text text = {.arena = arena};
  if (found->wrong_count) {
    found->verdict = TP_CHECK_FAILED;
    tp_append(&text, "%" PRIu64 " of %" PRIu64 " elements are wrong", found->wrong_count, defined);
    if (found->wrong_count > 1) {
      tp_append(&text, ", all from ");
      tp_append_list(&text, job->lowest, job->actual->rank);
      tp_append(&text, " to ");
      tp_append_list(&text, job->highest, job->actual->rank);
    }
  } else if (found->unbounded_count) {
    found->verdict = TP_CHECK_INCONCLUSIVE;
    tp_append(&text,
              "%" PRIu64 " of %" PRIu64
              " elements have no bound: they may overflow, or rounding decides them",
              found->unbounded_count, defined);
  } else if (10 * found->wide_count > 9 * (defined - job->zero_count)) {
    found->verdict = TP_CHECK_INCONCLUSIVE;
    tp_append(&text,
              "the rounding bounds are so wide that zeros would pass for %" PRIu64 " of %" PRIu64
              " elements",
              found->wide_count + job->zero_count, defined);
  } else if (found->exact_count == defined) {
    tp_append(&text, "all %" PRIu64 " elements are exactly right", defined);
  } else {
    tp_append(&text,
              "all %" PRIu64
              " elements are within their rounding bounds, and use at most %.2g%% of them",
              defined, 100 * found->worst_share);
    if (found->wide_count) tp_append(&text, "; 0 would pass for %" PRIu64, found->wide_count);
  }
  if (found->undefined_count)
    tp_append(&text, "; %" PRIu64 " more are undefined", found->undefined_count);
  found->summary = text.chars;
  found->details = tp_text_string(&job->details);
}

static bool has_shape(const tp_array *array, size_t rank, const int64_t *shape) {
  for (size_t d = 0; array->rank == rank && d < rank; d++)
    if (array->shape[d] != shape[d]) return false;
  return array->rank == rank;
}

static void check_result(tp_arena *arena, tp_evaluator *evaluator, const tp_function *function,
                         size_t position, const tp_array *actual, tp_result_check *found) {
  const tp_tensor *tensor = function->results.items[position];
  int64_t shape[TP_MAX_RANK];
  if (!tp_has_same_bits(actual->type, tensor->type))
    tp_raise(arena->ctx, TP_INVALID_INPUT, function->loc, "result %zu of @%s is %s, not %s",
             position, function->name, tp_dtype_name(tensor->type), tp_dtype_name(actual->type));
  tp_evaluate_result_shape(evaluator, function, position, shape);
  if (!has_shape(actual, tensor->rank, shape)) {
    tp_text text = {.arena = arena};
    tp_append(&text, "the shape is ");
    tp_append_list(&text, actual->shape, actual->rank);
    tp_append(&text, ", not ");
    tp_append_list(&text, shape, tensor->rank);
    *found = (tp_result_check){.verdict = TP_CHECK_FAILED, .summary = text.chars, .details = ""};
    return;
  }
  comparison job = {evaluator, tensor, actual, found, .details = {.arena = arena}};
  found->element_count = actual->count;
  tp_evaluate_all(evaluator, tensor, shape, compare, &job);
  if (!found->wrong_count) tp_expect_steps_left(evaluator, function);
  summarize(&job, arena);
}

typedef struct {
  tp_arena scratch, storage;
  const tp_func *func;
  const tp_array *const *inputs, *const *actuals;
  size_t input_count, actual_count;
  tp_check_report *report;
} checking;

static void check(void *argument) {
  checking *call = argument;
  tp_context *ctx = call->scratch.ctx;
  tp_core *core = tp_core_create(&call->scratch);
  const tp_function *function = tp_lower(core, call->func);
  tp_evaluator evaluator = {.core = core,
                            .arithmetic = tp_leeway_for(function),
                            .inputs =
                                tp_inputs_from_arrays(function, call->inputs, call->input_count)};
  if (call->actual_count != function->results.count)
    tp_raise(ctx, TP_INVALID_INPUT, function->loc, "@%s has %zu results, but %zu were given",
             function->name, function->results.count, call->actual_count);
  tp_evaluator_restart(&evaluator, TP_MAX_EXECUTION_STEPS);
  const tp_requirement *violated;
  const tp_definedness definedness = tp_check_requirements(&evaluator, function, &violated);
  if (definedness == TP_VIOLATED)
    tp_raise(ctx, TP_INVALID_INPUT, violated->loc, "undefined behaviour on these inputs: %s",
             tp_describe_violation(&evaluator, violated));
  if (definedness == TP_MAYBE_DEFINED)
    tp_raise(ctx, TP_UNSUPPORTED, function->loc,
             "cannot tell whether @%s is defined on these inputs", function->name);

  tp_check_report *report = call->report = TP_NEW(&call->storage, tp_check_report);
  report->count = call->actual_count;
  report->results = TP_NEW_ARRAY(&call->storage, tp_result_check, report->count);
  uint64_t compared = 0;
  for (size_t i = 0; i < report->count; i++) {
    tp_result_check *found = &report->results[i];
    check_result(&call->storage, &evaluator, function, i, call->actuals[i], found);
    compared += found->element_count - found->undefined_count;
    if (found->verdict && report->verdict != TP_CHECK_FAILED) report->verdict = found->verdict;
  }
  if (!compared && !report->verdict)
    tp_raise(ctx, TP_INVALID_INPUT, function->loc, "@%s defines no element to compare",
             function->name);
  report->storage = call->storage;
}

tp_status tp_check(tp_context *ctx, const tp_func *func, const tp_array *const *inputs,
                   size_t input_count, const tp_array *const *actuals, size_t actual_count,
                   tp_check_report **out_report) {
  checking call = {{.ctx = ctx}, {.ctx = ctx}, func,         inputs,
                   actuals,      input_count,  actual_count, NULL};
  const tp_status status = tp_protect_deep(ctx, check, &call);
  tp_arena_release(&call.scratch);
  if (status != TP_OK) tp_arena_release(&call.storage);
  *out_report = status == TP_OK ? call.report : NULL;
  return status;
}

void tp_check_report_destroy(tp_check_report *report) {
  if (report) tp_arena_release(&report->storage);
}

tp_check_verdict tp_check_report_verdict(const tp_check_report *report) {
  return report->verdict;
}

const tp_result_check *tp_check_report_result(const tp_check_report *report, size_t position) {
  return position < report->count ? &report->results[position] : NULL;
}
