/* The bounds, and the rule that judges an element. */
#include "eval/check/ledger.h"

#include "eval/bulk/bulk.h"
#include "eval/execute.h"
#include "eval/requirements.h"
#include "eval/whole/yardstick.h"

/* An output passes within this many times the loss that was measured. A few elements are a small
 * sample of it, and a deep function also meets each library's own approximations. */
enum { MARGIN = 4, WIDE_MARGIN = 8, FEW_ELEMENTS = 16 };
/* Without a bound, it is wrong beyond this many times the loss of any execution. */
enum { WRONG_MARGIN = 4 * TP_NOISE_MARGIN };

void tp_ledger_open(tp_ledger *ledger, tp_arena *arena, const int64_t *shape) {
  ledger->rank = ledger->tensor->rank;
  ledger->has_wrong_shape = ledger->actual->rank != ledger->rank;
  for (size_t d = 0; d < ledger->rank; d++) {
    ledger->shape[d] = shape[d];
    ledger->has_wrong_shape |= ledger->actual->shape[d] != shape[d];
  }
  if (ledger->has_wrong_shape) return;
  ledger->entries = TP_NEW_ARRAY(arena, tp_entry, ledger->actual->count);
  for (size_t i = 0; i < ledger->actual->count; i++) ledger->entries[i].kind = TP_ENTRY_UNKNOWN;
}

/* Flushing loses less than the smallest normal number at each product and each addition. Sums of
 * narrow floats are kept in f32. */
static double flushing_slack(tp_dtype type, const tp_value *value) {
  const tp_float_format *format = tp_float_format_of(tp_at_least(type, TP_F32));
  return value->term_count > 1 ? 2.0 * value->term_count * tp_power_of_two(format->min_exponent)
                               : 0;
}

static bool enter(void *user, int64_t first, const tp_value *values, size_t count) {
  const tp_ledger *ledger = user;
  for (size_t i = 0; i < count; i++) {
    const tp_value *value = &values[i];
    tp_entry *entry = &ledger->entries[(size_t)first + i];
    if (value->state == TP_VALUE_UNDEFINED) entry->kind = TP_ENTRY_UNDEFINED;
    if (value->state) continue;
    entry->truth = value->number;
    entry->scale = value->radius;
    entry->kind = value->radius > 0 ? TP_ENTRY_BOUNDED : TP_ENTRY_EXACT;
    entry->loss_class = (uint8_t)(value->term_count ? 32 - __builtin_clz(value->term_count) : 0);
    if (tp_is_float(ledger->tensor->type))
      entry->slack = flushing_slack(ledger->tensor->type, value);
  }
  return true;
}

void tp_refuse_undefined(tp_evaluator *evaluator, const tp_requirement *violated) {
  tp_raise(evaluator->core->ctx, TP_INVALID_INPUT, violated->loc,
           "undefined behaviour on these inputs: %s", tp_describe_violation(evaluator, violated));
}

void tp_audit_bound(tp_audit *audit) {
  const tp_function *function = audit->function;
  tp_evaluator *evaluator = &audit->evaluator;
  *evaluator = (tp_evaluator){
      .core = function->core, .arithmetic = audit->survey.arithmetic, .inputs = audit->inputs};
  tp_evaluator_restart(evaluator, TP_MAX_EXECUTION_STEPS);
  const tp_requirement *violated;
  const tp_definedness definedness = tp_check_requirements(evaluator, function, &violated);
  if (definedness == TP_VIOLATED) tp_refuse_undefined(evaluator, violated);
  if (definedness == TP_MAYBE_DEFINED)
    tp_raise(function->core->ctx, TP_UNSUPPORTED, function->loc,
             "cannot tell whether @%s is defined on these inputs", function->name);
  for (size_t i = 0; i < function->results.count; i++) {
    tp_ledger *ledger = &audit->ledgers[i];
    int64_t shape[TP_MAX_RANK];
    tp_evaluate_result_shape(evaluator, function, i, shape);
    tp_ledger_open(ledger, function->core->arena, shape);
    if (ledger->entries) tp_evaluate_all(evaluator, ledger->tensor, shape, enter, ledger);
    tp_expect_steps_left(evaluator, function);
  }
}

double tp_unit_in_last_place(tp_dtype type, double value) {
  const tp_float_format *format = tp_float_format_of(type);
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  const int exponent = (int)(bits >> 52 & 0x7FF) - 1023;
  return tp_power_of_two((exponent > format->min_exponent ? exponent : format->min_exponent) -
                         format->precision + 1);
}

static tp_number actual_at(const tp_ledger *ledger, size_t position) {
  return tp_load(ledger->tensor->type, ledger->actual->data, position);
}

double tp_ledger_error(const tp_ledger *ledger, size_t position) {
  return tp_gap(ledger->tensor->type, actual_at(ledger, position), ledger->entries[position].truth);
}

/* The last rounding, and a math library's error in the type that it computes in. */
static double least_allowance(tp_dtype type, double truth) {
  if (!tp_is_float(type) || !isfinite(truth)) return 0;
  const int precision = tp_float_format_of(tp_at_least(type, TP_F32))->precision;
  return tp_unit_in_last_place(type, truth) / 2 +
         TP_LIBM_ERROR * tp_power_of_two(-precision) * fabs(truth);
}

double tp_ledger_allowance(const tp_ledger *ledger, size_t position) {
  const tp_entry *entry = &ledger->entries[position];
  if (entry->kind == TP_ENTRY_EXACT) return entry->slack;
  const bool is_bounded = entry->kind == TP_ENTRY_BOUNDED;
  const double margin = is_bounded && ledger->actual->count >= FEW_ELEMENTS ? MARGIN : WIDE_MARGIN;
  const double allowance = least_allowance(ledger->tensor->type, entry->truth.real) +
                           margin * ledger->losses[entry->loss_class] * entry->scale;
  return entry->slack + (is_bounded && entry->scale < allowance ? entry->scale : allowance);
}

/* A result below the smallest normal number may be flushed to 0. */
static bool is_flushed(const tp_ledger *ledger, size_t position, double allowance) {
  const tp_float_format *format = tp_float_format_of(ledger->tensor->type);
  return format && format->bits >= 16 && actual_at(ledger, position).real == 0 &&
         fabs(ledger->entries[position].truth.real) - allowance <
             tp_power_of_two(format->min_exponent);
}

tp_standing tp_standing_of(const tp_audit *audit, const tp_ledger *ledger, size_t position) {
  const tp_entry *entry = &ledger->entries[position];
  if (entry->kind == TP_ENTRY_UNDEFINED || entry->is_excused) return TP_STANDING_RIGHT;
  if (entry->kind == TP_ENTRY_UNKNOWN) return TP_STANDING_OPEN;
  const double error = tp_ledger_error(ledger, position);
  const double allowance = tp_ledger_allowance(ledger, position);
  if (error <= allowance || is_flushed(ledger, position, allowance)) return TP_STANDING_RIGHT;
  if (entry->kind != TP_ENTRY_MEASURED) {
    if (error > (entry->scale + entry->slack) * (1 + 0x1p-40)) return TP_STANDING_WRONG;
    return ledger->is_measured ? TP_STANDING_INACCURATE : TP_STANDING_OPEN;
  }
  if (!audit->survey.has_floats) return TP_STANDING_WRONG;
  if (!tp_is_float(ledger->tensor->type) || !isfinite(entry->truth.real)) return TP_STANDING_OPEN;
  /* A shallow function lacks a bound only where it may overflow or meets a step. */
  const bool can_be_wrong = audit->survey.is_deep && !audit->survey.has_steps;
  const double loss = fmax(ledger->literal_loss, ledger->losses[entry->loss_class]);
  if (can_be_wrong &&
      error > WRONG_MARGIN * (loss * entry->scale +
                              least_allowance(ledger->tensor->type, entry->truth.real)) +
                  entry->slack)
    return TP_STANDING_WRONG;
  return isfinite(error) ? TP_STANDING_INACCURATE : TP_STANDING_OPEN;
}
