/* Inputs on which a function's results are exact: patterns are tried from the most telling to the
 * sparsest, and the evaluator says which of them leaves no room for rounding. */
#include "base/random.h"
#include "base/stack.h"
#include "eval/bulk/bulk.h"
#include "eval/check/example_sizes.h"
#include "eval/check/leeway.h"
#include "eval/execute.h"
#include "eval/requirements.h"
#include "mlir/lower/lower.h"

#include <math.h>
#include <tileproof/check.h>

struct tp_example {
  tp_arena storage;
  bool is_exact;
  size_t input_count, result_count;
  tp_array **inputs, **results, **bounds;
};

typedef struct {
  tp_pattern reals, integers;
  unsigned sparsity;
} attempt;

static const attempt attempts[] = {
    {TP_PATTERN_ALL_BITS, TP_PATTERN_ALL_BITS, 0}, {TP_PATTERN_LARGE, TP_PATTERN_ALL_BITS, 0},
    {TP_PATTERN_SMALL, TP_PATTERN_ALL_BITS, 0},    {TP_PATTERN_SMALL, TP_PATTERN_SMALL, 0},
    {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 0},       {TP_PATTERN_SMALL, TP_PATTERN_POSITIVE, 0},
    {TP_PATTERN_SMALL, TP_PATTERN_ZEROS, 0},       {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 1},
    {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 2},       {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 3},
    {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 4},       {TP_PATTERN_SIGNS, TP_PATTERN_SIGNS, 6}};
static const attempt inexact_attempts[] = {{TP_PATTERN_FRACTIONS, TP_PATTERN_FRACTIONS, 0},
                                           {TP_PATTERN_POSITIVE, TP_PATTERN_POSITIVE, 0},
                                           {TP_PATTERN_FRACTIONS, TP_PATTERN_ZEROS, 0}};
enum { SAMPLE_COUNT = 4, SAMPLE_STEPS = 1 << 22 };

typedef struct {
  tp_arena scratch, storage;
  const tp_func *func;
  uint64_t seed;
  const int64_t *dynamic_sizes;
  size_t size_count;

  const tp_function *function;
  tp_input *inputs;
  tp_evaluator evaluator;
  tp_example *example;

  bool must_be_exact, is_rejected;
  size_t position;
  uint64_t element_count, telling_count; /* Telling elements are finite and not 0. */
} search;

static bool is_inexact(const tp_value *value) {
  return value->state == TP_VALUE_UNKNOWN || value->radius > 0;
}

static bool is_defined(search *job) {
  const tp_requirement *violated;
  tp_evaluator_restart(&job->evaluator, TP_MAX_EXECUTION_STEPS);
  return tp_check_requirements(&job->evaluator, job->function, &violated) == TP_DEFINED;
}

/* Spares most attempts a whole evaluation. */
static bool samples_are_exact(search *job) {
  for (size_t r = 0; r < job->function->results.count; r++) {
    const tp_tensor *result = job->function->results.items[r];
    int64_t shape[TP_MAX_RANK], index[TP_MAX_RANK], count;
    tp_evaluator_restart(&job->evaluator, SAMPLE_STEPS);
    if (!tp_evaluate_shape(&job->evaluator, result, shape) ||
        !tp_count_elements(shape, result->rank, &count))
      continue;
    for (uint64_t sample = 0; count && sample < SAMPLE_COUNT; sample++) {
      for (size_t d = 0; d < result->rank; d++)
        index[d] = (int64_t)(tp_mix(sample, d) % (uint64_t)shape[d]);
      const tp_value value = tp_evaluate_element(&job->evaluator, result, index);
      if (job->evaluator.steps_left >= 0 && is_inexact(&value)) return false;
    }
  }
  return true;
}

static bool store_values(void *user, int64_t first, const tp_value *values, size_t count) {
  search *job = user;
  tp_example *example = job->example;
  const tp_array *result = example->results[job->position];
  tp_array **bound = &example->bounds[job->position];
  for (size_t i = 0; i < count; i++) {
    const tp_value *value = &values[i];
    const size_t at = (size_t)first + i;
    example->is_exact &= !is_inexact(value);
    job->is_rejected = job->must_be_exact && !example->is_exact;
    if (job->is_rejected) return false;
    if (!value->state) tp_store(result->type, result->data, at, value->number);
    job->element_count += value->state != TP_VALUE_UNDEFINED;
    job->telling_count +=
        !value->state &&
        (!tp_is_float(result->type) || (value->number.real != 0 && isfinite(value->number.real)));
    if (!value->state && value->radius == 0) continue;
    if (!*bound) *bound = tp_array_new(&job->storage, TP_F64, result->rank, result->shape);
    ((double *)(*bound)->data)[at] =
        value->state ? INFINITY
                     : value->radius +
                           fabs(tp_load(result->type, result->data, at).real - value->number.real);
  }
  return true;
}

static void start_example(search *job) {
  const tp_function *function = job->function;
  tp_arena_release(&job->storage);
  tp_example *example = job->example = TP_NEW(&job->storage, tp_example);
  *example = (tp_example){.is_exact = true,
                          .input_count = function->arguments.count,
                          .result_count = function->results.count};
  example->inputs = TP_NEW_ARRAY(&job->storage, tp_array *, example->input_count);
  example->results = TP_NEW_ARRAY(&job->storage, tp_array *, example->result_count);
  example->bounds = TP_NEW_ARRAY(&job->storage, tp_array *, example->result_count);
  for (size_t i = 0; i < example->input_count; i++) {
    tp_input *input = &job->inputs[i];
    example->inputs[i] = tp_array_new(&job->storage, input->type, input->rank, input->shape);
    tp_input_store(input, input->type, example->inputs[i]->data);
    input->elements = example->inputs[i]->data;
  }
}

static void set_patterns(search *job, attempt chosen) {
  for (size_t i = 0; i < job->function->arguments.count; i++) {
    tp_input *input = &job->inputs[i];
    /* A scalar integer is usually a size or an offset. */
    const bool is_size = input->type == TP_INDEX || (!input->rank && !tp_is_float(input->type));
    input->pattern = tp_is_float(input->type)                         ? chosen.reals
                     : is_size && chosen.integers != TP_PATTERN_ZEROS ? TP_PATTERN_POSITIVE
                                                                      : chosen.integers;
    input->sparsity = input->rank ? chosen.sparsity : 0;
    input->seed = tp_mix(tp_mix(0, job->seed), i);
    input->elements = NULL;
  }
}

static bool try_attempt(search *job, attempt chosen) {
  set_patterns(job, chosen);
  if ((job->must_be_exact && !samples_are_exact(job)) || !is_defined(job)) return false;
  start_example(job);
  job->is_rejected = false;
  job->element_count = job->telling_count = 0;
  for (job->position = 0; job->position < job->example->result_count; job->position++) {
    const tp_tensor *result = job->function->results.items[job->position];
    int64_t shape[TP_MAX_RANK];
    tp_evaluate_result_shape(&job->evaluator, job->function, job->position, shape);
    job->example->results[job->position] =
        tp_array_new(&job->storage, result->type, result->rank, shape);
    tp_evaluate_all(&job->evaluator, result, shape, store_values, job);
    tp_expect_steps_left(&job->evaluator, job->function);
    if (job->is_rejected) return false;
  }
  /* Results that are nearly all 0, or NaN, would let most faults pass. */
  return !job->must_be_exact || 8 * job->telling_count >= job->element_count;
}

static void create(void *argument) {
  search *job = argument;
  tp_core *core = tp_core_create(&job->scratch);
  const tp_function *function = job->function = tp_lower(core, job->func);
  job->inputs = TP_NEW_ARRAY(&job->scratch, tp_input, function->arguments.count);
  job->evaluator =
      (tp_evaluator){.core = core, .arithmetic = tp_leeway_for(function), .inputs = job->inputs};
  tp_choose_example_sizes(&job->evaluator, function, job->inputs, job->dynamic_sizes,
                          job->size_count);

  bool is_found = false;
  job->must_be_exact = true;
  for (size_t i = 0; !is_found && i < TP_COUNT(attempts); i++)
    is_found = try_attempt(job, attempts[i]);
  job->must_be_exact = false;
  for (size_t i = 0; !is_found && i < TP_COUNT(inexact_attempts); i++)
    is_found = try_attempt(job, inexact_attempts[i]);
  if (is_found) {
    job->example->storage = job->storage;
    return;
  }
  const tp_requirement *violated;
  tp_evaluator_restart(&job->evaluator, TP_MAX_EXECUTION_STEPS);
  if (tp_check_requirements(&job->evaluator, function, &violated) == TP_VIOLATED)
    tp_raise(core->ctx, TP_INVALID_INPUT, violated->loc,
             "found no sizes and inputs on which @%s is defined: %s", function->name,
             tp_describe_violation(&job->evaluator, violated));
  tp_raise(core->ctx, TP_UNSUPPORTED, function->loc, "cannot tell whether @%s is defined",
           function->name);
}

tp_status tp_example_create(tp_context *ctx, const tp_func *func, uint64_t seed,
                            const int64_t *dynamic_sizes, size_t size_count,
                            tp_example **out_example) {
  search job = {.scratch = {.ctx = ctx},
                .storage = {.ctx = ctx},
                .func = func,
                .seed = seed,
                .dynamic_sizes = dynamic_sizes,
                .size_count = size_count};
  const tp_status status = tp_protect_deep(ctx, create, &job);
  tp_arena_release(&job.scratch);
  if (status != TP_OK) tp_arena_release(&job.storage);
  *out_example = status == TP_OK ? job.example : NULL;
  return status;
}

void tp_example_destroy(tp_example *example) {
  if (example) tp_arena_release(&example->storage);
}

bool tp_example_is_exact(const tp_example *example) {
  return example->is_exact;
}

const tp_array *tp_example_input(const tp_example *example, size_t position) {
  return position < example->input_count ? example->inputs[position] : NULL;
}

const tp_array *tp_example_result(const tp_example *example, size_t position) {
  return position < example->result_count ? example->results[position] : NULL;
}

const tp_array *tp_example_bound(const tp_example *example, size_t position) {
  return position < example->result_count ? example->bounds[position] : NULL;
}
