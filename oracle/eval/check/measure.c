/* What real implementations lose on the inputs at hand.
 *
 * A bound on the worst case grows with the length of a sum until it passes anything. Real libraries
 * keep their sums in f32 or wider, and lose far less; but how much depends on the data, since equal
 * terms all round the same way. So the function is executed in a few such ways, cheapest first, for
 * as long as some element is not yet seen to be right. Each can only widen what passes. */
#include "base/flushing.h"
#include "eval/check/ledger.h"
#include "eval/execute.h"
#include "eval/whole/yardstick.h"

/* Larger numbers are masks, whose size says nothing about the other elements. */
static const double largest_ordinary = 0x1p60;

static const tp_whole_style in_f64 = {.least_format = TP_F64};
static const tp_whole_style as_libraries = {TP_SUM_IN_BLOCKS, .least_sum_format = TP_F32};
static const tp_whole_style literally = {.summation = TP_SUM_IN_BLOCKS};
static const tp_whole_style other_orders[] = {{TP_SUM_IN_BLOCKS, .least_format = TP_F32},
                                              {TP_SUM_FORWARDS, .least_format = TP_F32},
                                              {TP_SUM_BACKWARDS, .least_format = TP_F32}};

typedef void entry_visitor(tp_ledger *ledger, tp_dtype format, size_t position, tp_number value);

/* Into the first of the audit's executions. False if the function is too large for that. */
static bool execute(tp_audit *audit, tp_whole_style style, const tp_input *inputs) {
  tp_whole *whole = &audit->executions[0];
  tp_whole_release(whole);
  *whole = (tp_whole){.function = audit->function,
                      .inputs = inputs,
                      .style = style,
                      .steps = TP_MAX_EXECUTION_STEPS};
  return tp_evaluate_whole(whole) == TP_WHOLE_DONE;
}

static void visit_results(tp_audit *audit, entry_visitor *visit) {
  const tp_whole *whole = &audit->executions[0];
  for (size_t r = 0; r < audit->function->results.count; r++) {
    tp_ledger *ledger = &audit->ledgers[r];
    const tp_dtype format = tp_at_least(ledger->tensor->type, whole->style.least_format);
    for (size_t i = 0; tp_ledger_fits(ledger, whole->results[r]) && i < ledger->actual->count;
         i++) {
      const tp_value value = tp_stored_value(whole->results[r], i);
      if (!value.state) visit(ledger, format, i, value.number);
    }
  }
}

static bool is_actual(const tp_ledger *ledger, size_t position, tp_number value) {
  const tp_dtype type = ledger->tensor->type;
  if (tp_is_float(type)) value.real = tp_float_round(type, value.real);
  return tp_gap(type, value, tp_load(type, ledger->actual->data, position)) == 0;
}

/* As a share of the element's scale, and apart from the last rounding, which is allowed for. */
static double loss_of(const tp_entry *entry, tp_dtype format, tp_number value) {
  if (entry->kind < TP_ENTRY_BOUNDED || !(entry->scale > 0)) return 0;
  const double loss =
      fabs(value.real - entry->truth.real) - tp_unit_in_last_place(format, entry->truth.real) / 2;
  return isfinite(loss) ? loss / entry->scale : 0;
}

static void note_loss(tp_ledger *ledger, tp_dtype format, size_t position, tp_number value) {
  tp_entry *entry = &ledger->entries[position];
  const double loss = loss_of(entry, format, value);
  ledger->is_measured = true;
  if (loss > ledger->losses[entry->loss_class]) ledger->losses[entry->loss_class] = loss;
  if (entry->kind == TP_ENTRY_MEASURED) entry->is_excused |= is_actual(ledger, position, value);
}

static void note_literal_loss(tp_ledger *ledger, tp_dtype format, size_t position,
                              tp_number value) {
  const tp_entry *entry = &ledger->entries[position];
  const bool overflows = entry->scale > 0 && !isfinite(value.real);
  if (entry->kind == TP_ENTRY_MEASURED)
    ledger->literal_loss =
        fmax(ledger->literal_loss, overflows ? INFINITY : loss_of(entry, format, value));
}

/* Gives the elements that have no bound their value in f64, and a scale. */
static void enter_truths(tp_ledger *ledger, const tp_stored *result) {
  const bool is_float = tp_is_float(ledger->tensor->type);
  double squares = 0, count = 0;
  for (size_t i = 0; is_float && i < result->count; i++) {
    const tp_value value = tp_stored_value(result, i);
    if (!value.state && fabs(value.number.real) < largest_ordinary)
      squares += value.number.real * value.number.real, count++;
  }
  for (size_t i = 0; i < result->count; i++) {
    const tp_value value = tp_stored_value(result, i);
    if (ledger->entries[i].kind != TP_ENTRY_UNKNOWN) continue;
    tp_entry *entry = &ledger->entries[i];
    *entry = (tp_entry){value.number, .kind = value.state ? TP_ENTRY_UNDEFINED : TP_ENTRY_MEASURED,
                        .loss_class = TP_LOSS_CLASSES - 1};
    if (is_float && isfinite(value.number.real))
      entry->scale = fabs(value.number.real) + sqrt(squares / fmax(count, 1));
  }
}

static void find_truths(tp_audit *audit) {
  const tp_function *function = audit->function;
  tp_whole *whole = &audit->executions[0];
  const bool is_done = execute(audit, in_f64, audit->inputs);
  if (audit->survey.is_deep && whole->violated)
    tp_refuse_undefined(&whole->evaluator, whole->violated);
  if (audit->survey.is_deep && !is_done)
    tp_raise(function->core->ctx, TP_UNSUPPORTED, function->loc,
             "@%s is too large to execute on these inputs", function->name);
  for (size_t r = 0; is_done && r < function->results.count; r++) {
    tp_ledger *ledger = &audit->ledgers[r];
    if (audit->survey.is_deep)
      tp_ledger_open(ledger, function->core->arena, whole->results[r]->shape);
    if (tp_ledger_fits(ledger, whole->results[r])) enter_truths(ledger, whole->results[r]);
  }
}

typedef struct {
  bool has_unknown, has_doubt, has_wrong_bounded;
} outlook;

static outlook outlook_of(const tp_audit *audit) {
  outlook found = {0};
  for (const tp_ledger *ledger = audit->ledgers;
       ledger < audit->ledgers + audit->function->results.count; ledger++) {
    for (size_t i = 0; ledger->entries && i < ledger->actual->count; i++) {
      const tp_standing standing = tp_standing_of(audit, ledger, i);
      found.has_unknown |= ledger->entries[i].kind == TP_ENTRY_UNKNOWN;
      found.has_doubt |= standing != TP_STANDING_RIGHT;
      found.has_wrong_bounded |= standing == TP_STANDING_WRONG && !audit->survey.is_deep;
    }
  }
  return found;
}

static const tp_input *flushed_inputs(const tp_function *function, const tp_input *given) {
  tp_arena *arena = function->core->arena;
  tp_input *inputs = TP_COPY_ARRAY(arena, tp_input, given, function->arguments.count);
  for (tp_input *input = inputs; input < inputs + function->arguments.count; input++) {
    const tp_float_format *format = tp_float_format_of(input->type);
    int64_t count = 0;
    if (!format || format->bits < 16 || !tp_count_elements(input->shape, input->rank, &count))
      continue;
    void *copy = NULL;
    for (size_t i = 0; i < (size_t)count; i++) {
      const double value = tp_load(input->type, input->elements, i).real;
      if (value == 0 || !(fabs(value) < tp_power_of_two(format->min_exponent))) continue;
      if (!copy)
        input->elements = copy =
            tp_memdup(arena, input->elements, (size_t)count, tp_dtype_size(input->type));
      tp_store(input->type, copy, i, (tp_number){.real = copysign(0, value)});
    }
  }
  return inputs;
}

typedef struct {
  tp_audit *audit;
  const tp_input *inputs;
  bool is_done;
} flushed_execution;

static void execute_flushed(void *argument) {
  flushed_execution *job = argument;
  job->is_done = execute(job->audit, as_libraries, job->inputs);
}

/* Executes the function again as the latest execution did, but with subnormal numbers flushed. */
static void allow_flushing(tp_audit *audit) {
  tp_context *ctx = audit->function->core->ctx;
  const tp_whole *flushed = &audit->executions[0], *plain = &audit->executions[1];
  audit->executions[1] = audit->executions[0];
  audit->executions[0] = (tp_whole){0};
  flushed_execution job = {audit, flushed_inputs(audit->function, audit->inputs), false};
  tp_propagate(ctx, tp_protect_flushing(ctx, execute_flushed, &job));
  for (size_t r = 0; job.is_done && r < audit->function->results.count; r++) {
    tp_ledger *ledger = &audit->ledgers[r];
    if (!tp_ledger_fits(ledger, flushed->results[r]) || !tp_ledger_fits(ledger, plain->results[r]))
      continue;
    for (size_t i = 0; i < ledger->actual->count; i++) {
      const tp_value value = tp_stored_value(flushed->results[r], i);
      const double moved =
          tp_gap(ledger->tensor->type, value.number, tp_stored_value(plain->results[r], i).number);
      if (value.state || moved == 0) continue;
      ledger->entries[i].is_excused |= is_actual(ledger, i, value.number);
      if (isfinite(moved)) ledger->entries[i].slack += moved;
    }
  }
}

void tp_audit_measure(tp_audit *audit) {
  outlook seen = outlook_of(audit);
  if (audit->survey.is_deep || seen.has_unknown) find_truths(audit);
  if (!audit->survey.has_floats || !(audit->survey.is_deep || seen.has_doubt) ||
      !execute(audit, as_libraries, audit->inputs))
    return;
  visit_results(audit, note_loss);
  if (!outlook_of(audit).has_doubt) return;
  allow_flushing(audit);
  if (!audit->survey.is_deep && outlook_of(audit).has_doubt) tp_audit_allow_distribution(audit);
  for (size_t i = 0; i < TP_COUNT(other_orders); i++) {
    seen = outlook_of(audit);
    if (!seen.has_doubt || seen.has_wrong_bounded) return;
    if (execute(audit, other_orders[i], audit->inputs)) visit_results(audit, note_loss);
  }
  if (!audit->survey.is_deep || !outlook_of(audit).has_doubt) return;
  if (execute(audit, literally, audit->inputs))
    visit_results(audit, note_literal_loss);
  else
    audit->survey.has_steps = true; /* Which also leaves it open how far an execution can be off. */
}

void tp_audit_release(tp_audit *audit) {
  for (size_t i = 0; i < TP_COUNT(audit->executions); i++) tp_whole_release(&audit->executions[i]);
}
