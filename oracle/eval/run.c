#include "base/stack.h"
#include "base/text.h"
#include "eval/bulk/bulk.h"
#include "eval/execute.h"
#include "eval/requirements.h"
#include "eval/whole/whole.h"
#include "mlir/lower/lower.h"

#include <math.h>
#include <tileproof/run.h>

struct tp_execution {
  tp_arena storage;
  const tp_diagnostic *undefined_behaviour;
  size_t result_count;
  const tp_array **results;
  const char **result_names;
  size_t *undefined_counts;
};

bool tp_has_same_bits(tp_dtype given, tp_dtype wanted) {
  return given == wanted || (!tp_is_float(given) && !tp_is_float(wanted) &&
                             tp_dtype_bits(given) == tp_dtype_bits(wanted));
}

void tp_expect_fit(const tp_function *function, const tp_tensor *argument, const tp_array *array) {
  int64_t sizes[TP_MAX_RANK];
  bool fits = tp_has_same_bits(array->type, argument->type) && array->rank == argument->rank;
  for (size_t i = 0; i < argument->rank; i++) {
    sizes[i] = tp_is_constant(argument->shape[i]) ? argument->shape[i]->number.integer : TP_DYNAMIC;
    fits = fits && (sizes[i] == TP_DYNAMIC || sizes[i] == array->shape[i]);
  }
  if (fits) return;
  tp_text text = {.arena = function->core->arena};
  tp_append(&text, "argument %zu of @%s is %s ", argument->position, function->name,
            tp_dtype_name(argument->type));
  tp_append_list(&text, sizes, argument->rank);
  tp_append(&text, ", but its input is %s ", tp_dtype_name(array->type));
  tp_append_list(&text, array->shape, array->rank);
  tp_raise(function->core->ctx, TP_INVALID_INPUT, function->loc, "%s", tp_text_string(&text));
}

const tp_input *tp_inputs_from_arrays(const tp_function *function, const tp_array *const *arrays,
                                      size_t count) {
  if (count != function->arguments.count)
    tp_raise(function->core->ctx, TP_INVALID_INPUT, function->loc,
             "@%s takes %zu inputs, but %zu were given", function->name, function->arguments.count,
             count);
  tp_input *inputs = TP_NEW_ARRAY(function->core->arena, tp_input, count);
  for (size_t i = 0; i < count; i++) {
    const tp_tensor *argument = function->arguments.items[i];
    tp_expect_fit(function, argument, arrays[i]);
    inputs[i] =
        (tp_input){.type = argument->type, .rank = argument->rank, .elements = arrays[i]->data};
    for (size_t dim = 0; dim < argument->rank; dim++) inputs[i].shape[dim] = arrays[i]->shape[dim];
  }
  return inputs;
}

typedef struct {
  tp_arena scratch, storage;
  const tp_func *func;
  const tp_array *const *inputs;
  size_t input_count;
  tp_execution *execution;
  tp_whole whole;
} run_call;

void tp_expect_steps_left(const tp_evaluator *evaluator, const tp_function *function) {
  if (evaluator->steps_left < 0)
    tp_raise(function->core->ctx, TP_UNSUPPORTED, function->loc,
             "@%s takes more than 2^34 steps on these inputs", function->name);
}

void tp_evaluate_result_shape(tp_evaluator *evaluator, const tp_function *function, size_t position,
                              int64_t *out_shape) {
  if (!tp_evaluate_shape(evaluator, function->results.items[position], out_shape))
    tp_raise(function->core->ctx, TP_UNSUPPORTED, function->loc,
             "the shape of result %zu is undefined", position);
}

typedef struct {
  tp_array *array;
  size_t *undefined_count;
} storing;

static bool store_values(void *user, int64_t first, const tp_value *values, size_t count) {
  const storing *target = user;
  const tp_dtype type = target->array->type;
  const tp_number hole = tp_is_float(type) ? (tp_number){.real = NAN} : (tp_number){0};
  for (size_t i = 0; i < count; i++) {
    *target->undefined_count += values[i].state != TP_VALUE_KNOWN;
    tp_store(type, target->array->data, (size_t)first + i,
             values[i].state ? hole : values[i].number);
  }
  return true;
}

static void store_result(run_call *call, tp_evaluator *evaluator, const tp_function *function,
                         size_t position) {
  const tp_tensor *result = function->results.items[position];
  int64_t shape[TP_MAX_RANK];
  tp_evaluate_result_shape(evaluator, function, position, shape);
  tp_array *array = tp_array_new(&call->storage, result->type, result->rank, shape);
  tp_evaluate_all(evaluator, result, shape, store_values,
                  &(storing){array, &call->execution->undefined_counts[position]});
  tp_expect_steps_left(evaluator, function);
  call->execution->results[position] = array;
}

static void note_violation(run_call *call, tp_evaluator *evaluator,
                           const tp_requirement *violated) {
  call->execution->result_count = 0;
  call->execution->undefined_behaviour = tp_diagnostic_create(
      &call->storage, violated->loc, tp_describe_violation(evaluator, violated));
}

/* Whether following each element back would take over 2^22 steps, to judge by the last ones. */
static bool is_large(tp_evaluator *evaluator, const tp_function *function) {
  enum { LARGE_STEPS = 1 << 22 };
  for (size_t i = 0; i < function->results.count; i++) {
    const tp_tensor *result = function->results.items[i];
    int64_t index[TP_MAX_RANK], count;
    tp_evaluator_restart(evaluator, LARGE_STEPS);
    if (!tp_evaluate_shape(evaluator, result, index) ||
        !tp_count_elements(index, result->rank, &count) || !count)
      continue;
    for (size_t d = 0; d < result->rank; d++) index[d]--;
    evaluator->steps_left = LARGE_STEPS / count;
    (void)tp_evaluate_element(evaluator, result, index);
    if (evaluator->steps_left < 0) return true;
  }
  return false;
}

/* False if a tensor is too large to keep. */
static bool execute_whole(run_call *call, const tp_function *function, const tp_input *inputs) {
  tp_whole *whole = &call->whole;
  *whole = (tp_whole){.function = function, .inputs = inputs, .steps = TP_MAX_EXECUTION_STEPS};
  const tp_whole_outcome outcome = tp_evaluate_whole(whole);
  tp_expect_steps_left(&whole->evaluator, function);
  if (outcome == TP_WHOLE_VIOLATED) note_violation(call, &whole->evaluator, whole->violated);
  for (size_t i = 0; outcome == TP_WHOLE_DONE && i < function->results.count; i++) {
    const tp_stored *stored = whole->results[i];
    const tp_dtype type = function->results.items[i]->type;
    storing target = {tp_array_new(&call->storage, type, stored->rank, stored->shape),
                      &call->execution->undefined_counts[i]};
    for (size_t at = 0; at < stored->count; at++) {
      const tp_value value = tp_stored_value(stored, at);
      (void)store_values(&target, (int64_t)at, &value, 1);
    }
    call->execution->results[i] = target.array;
  }
  tp_whole_release(whole);
  return outcome != TP_WHOLE_TOO_LARGE;
}

static void execute(void *argument) {
  run_call *call = argument;
  tp_core *core = tp_core_create(&call->scratch);
  const tp_function *function = tp_lower(core, call->func);
  const tp_input *inputs = tp_inputs_from_arrays(function, call->inputs, call->input_count);
  tp_evaluator evaluator = {.core = core, .arithmetic = {.executes = true}, .inputs = inputs};
  tp_execution *execution = call->execution = TP_NEW(&call->storage, tp_execution);
  execution->result_count = function->results.count;
  execution->results = TP_NEW_ARRAY(&call->storage, const tp_array *, execution->result_count);
  execution->undefined_counts = TP_NEW_ARRAY(&call->storage, size_t, execution->result_count);
  execution->result_names = TP_NEW_ARRAY(&call->storage, const char *, execution->result_count);
  for (size_t i = 0; i < execution->result_count; i++)
    if (function->result_names.items[i])
      execution->result_names[i] = tp_strdup(&call->storage, function->result_names.items[i]);
  if (is_large(&evaluator, function) && execute_whole(call, function, inputs)) return;

  const tp_requirement *violated;
  tp_evaluator_restart(&evaluator, TP_MAX_EXECUTION_STEPS);
  if (tp_check_requirements(&evaluator, function, &violated) == TP_VIOLATED) {
    note_violation(call, &evaluator, violated);
    return;
  }
  tp_expect_steps_left(&evaluator, function);
  for (size_t i = 0; i < execution->result_count; i++) store_result(call, &evaluator, function, i);
}

tp_status tp_run(tp_context *ctx, const tp_func *func, const tp_array *const *inputs,
                 size_t input_count, tp_execution **out_execution) {
  run_call call = {{.ctx = ctx}, {.ctx = ctx}, func, inputs, input_count, NULL, {0}};
  const tp_status status = tp_protect_deep(ctx, execute, &call);
  tp_whole_release(&call.whole);
  tp_arena_release(&call.scratch);
  *out_execution = status == TP_OK ? call.execution : NULL;
  if (status == TP_OK)
    call.execution->storage = call.storage;
  else
    tp_arena_release(&call.storage);
  return status;
}

void tp_execution_destroy(tp_execution *execution) {
  if (execution) tp_arena_release(&execution->storage);
}

const tp_diagnostic *tp_execution_undefined_behaviour(const tp_execution *execution) {
  return execution->undefined_behaviour;
}

size_t tp_execution_result_count(const tp_execution *execution) {
  return execution->result_count;
}

const tp_array *tp_execution_result(const tp_execution *execution, size_t position) {
  return position < execution->result_count ? execution->results[position] : NULL;
}

const char *tp_execution_result_name(const tp_execution *execution, size_t position) {
  return position < execution->result_count ? execution->result_names[position] : NULL;
}

size_t tp_execution_undefined_count(const tp_execution *execution, size_t position) {
  return position < execution->result_count ? execution->undefined_counts[position] : 0;
}
