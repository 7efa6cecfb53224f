#include "base/stack.h"
#include "eval/check/ledger.h"
#include "eval/execute.h"
#include "mlir/lower/lower.h"

struct tp_check_report {
  tp_arena storage;
  tp_check_verdict verdict;
  size_t count;
  tp_result_check *results;
};

typedef struct {
  tp_arena scratch, storage;
  const tp_func *func;
  const tp_array *const *inputs, *const *actuals;
  size_t input_count, actual_count;
  tp_audit audit;
  tp_check_report *report;
} checking;

static tp_ledger *ledgers_of(checking *call, const tp_function *function) {
  tp_context *ctx = call->scratch.ctx;
  if (call->actual_count != function->results.count)
    tp_raise(ctx, TP_INVALID_INPUT, function->loc, "@%s has %zu results, but %zu were given",
             function->name, function->results.count, call->actual_count);
  tp_ledger *ledgers = TP_NEW_ARRAY(&call->scratch, tp_ledger, call->actual_count);
  for (size_t i = 0; i < call->actual_count; i++) {
    const tp_tensor *tensor = ledgers[i].tensor = function->results.items[i];
    const tp_array *actual = ledgers[i].actual = call->actuals[i];
    if (!tp_has_same_bits(actual->type, tensor->type))
      tp_raise(ctx, TP_INVALID_INPUT, function->loc, "result %zu of @%s is %s, not %s", i,
               function->name, tp_dtype_name(tensor->type), tp_dtype_name(actual->type));
  }
  return ledgers;
}

static void check(void *argument) {
  checking *call = argument;
  tp_context *ctx = call->scratch.ctx;
  const tp_function *function = tp_lower(tp_core_create(&call->scratch), call->func);
  tp_audit *audit = &call->audit;
  audit->function = function;
  audit->inputs = tp_inputs_from_arrays(function, call->inputs, call->input_count);
  audit->ledgers = ledgers_of(call, function);
  audit->survey = tp_check_survey_of(function);
  if (!audit->survey.is_deep) tp_audit_bound(audit);
  tp_audit_measure(audit);

  tp_check_report *report = call->report = TP_NEW(&call->storage, tp_check_report);
  report->count = call->actual_count;
  report->results = TP_NEW_ARRAY(&call->storage, tp_result_check, report->count);
  uint64_t compared = 0;
  for (size_t i = 0; i < report->count; i++) {
    tp_result_check *found = &report->results[i];
    *found = tp_audit_summary(audit, &audit->ledgers[i], &call->storage);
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
                   actuals,      input_count,  actual_count, .report = NULL};
  const tp_status status = tp_protect_deep(ctx, check, &call);
  tp_audit_release(&call.audit);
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
