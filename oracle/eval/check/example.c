/* Inputs on which a function's results are exact: patterns are tried from the most telling to the
 * sparsest, and the evaluator says which of them leaves no room for rounding. Whole numbers survive
 * any narrowing, so each float argument then gets a set in which it has long mantissas. */
#include "base/random.h"
#include "base/stack.h"
#include "base/text.h"
#include "eval/bulk/bulk.h"
#include "eval/check/example_sizes.h"
#include "eval/check/survey.h"
#include "eval/execute.h"
#include "eval/requirements.h"
#include "eval/roles.h"
#include "eval/whole/whole.h"
#include "mlir/lower/lower.h"

#include <math.h>
#include <tileproof/check.h>

struct tp_example {
  tp_arena storage;
  tp_example *next;
  const char *name;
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
enum { SAMPLE_COUNT = 4, SAMPLE_STEPS = 1 << 22, MOST_MANTISSA_SETS = 8, MOST_SPARSITY = 20 };

typedef struct {
  tp_arena scratch, storage;
  const tp_func *func;
  uint64_t seed;
  const int64_t *dynamic_sizes;
  size_t size_count;

  const tp_function *function;
  tp_input *inputs;
  tp_evaluator evaluator;
  tp_whole execution;
  tp_example *example, *first, *last; /* The one being tried, and those that were kept. */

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
    input->scale = input->offset = 0;
    input->elements = NULL;
  }
}

static bool try_inputs(search *job) {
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

static _Noreturn void refuse_inputs(const search *job, tp_evaluator *evaluator,
                                    const tp_requirement *violated) {
  tp_raise(job->scratch.ctx, TP_INVALID_INPUT, violated->loc,
           "found no sizes and inputs on which @%s is defined: %s", job->function->name,
           tp_describe_violation(evaluator, violated));
}

static void keep(search *job, const char *name) {
  job->example->name = tp_strdup(&job->storage, name);
  job->example->storage = job->storage;
  job->storage = (tp_arena){.ctx = job->storage.ctx};
  *(job->last ? &job->last->next : &job->first) = job->example;
  job->last = job->example;
}

/* The first of the attempts that works, or NULL. */
static const attempt *try_attempts(search *job, const attempt *list, size_t count,
                                   bool must_be_exact) {
  job->must_be_exact = must_be_exact;
  for (const attempt *chosen = list; chosen < list + count; chosen++) {
    set_patterns(job, *chosen);
    if (try_inputs(job)) return chosen;
  }
  return NULL;
}

/* Numbers between 1 and 2 in magnitude, whose last bit is the one at `bits`. */
static void fill_mantissas(tp_array *array, uint64_t seed, int bits) {
  const uint64_t top = (uint64_t)1 << (bits - 1);
  for (size_t i = 0; i < array->count; i++) {
    const uint64_t hash = tp_mix(seed, i);
    const double value = (double)((hash >> 1 & (top - 1)) | top | 1) / (double)top;
    tp_store(array->type, array->data, i, (tp_number){.real = hash & 1 ? -value : value});
  }
}

/* The other arguments hold signs, as sparsely as it takes to keep every sum exact. */
static bool try_mantissas(search *job, attempt base, size_t subject) {
  tp_input *input = &job->inputs[subject];
  const int precision = tp_float_format_of(input->type)->precision;
  const int lengths[] = {precision, precision - 3, precision / 2 + 1};
  tp_array *array = tp_array_new(&job->scratch, input->type, input->rank, input->shape);
  for (size_t i = 0; i < TP_COUNT(lengths); i++) {
    if (lengths[i] <= precision / 2) continue;
    fill_mantissas(array, tp_mix(job->seed, subject), lengths[i]);
    for (unsigned sparsity = 0; sparsity <= MOST_SPARSITY; sparsity++) {
      set_patterns(job, (attempt){TP_PATTERN_SIGNS, base.integers, sparsity});
      input->elements = array->data;
      job->is_rejected = true;
      if (try_inputs(job)) return true;
      if (!job->is_rejected) break; /* Exact, but nearly all zeros: sparser ones are no better. */
    }
  }
  return false;
}

static void add_mantissa_sets(search *job, attempt base) {
  for (size_t i = 0, tried = 0; i < job->function->arguments.count && tried < MOST_MANTISSA_SETS;
       i++) {
    if (!tp_is_float(job->inputs[i].type) || tp_dtype_bits(job->inputs[i].type) < 16) continue;
    tried++;
    if (try_mantissas(job, base, i)) keep(job, tp_format(&job->scratch, "mantissa%zu", i));
  }
}

static void set_natural_patterns(search *job) {
  const tp_argument_role *roles = tp_roles_of(job->function);
  set_patterns(job, inexact_attempts[0]);
  for (size_t i = 0; i < job->function->arguments.count; i++)
    if (job->inputs[i].rank || tp_is_float(job->inputs[i].type))
      tp_make_natural(&roles[i], 1, job->inputs, i);
}

/* A deep function has no bounds. What is expected of it is what f64 gives. */
static void execute_deep_function(search *job) {
  tp_whole *whole = &job->execution;
  set_natural_patterns(job);
  start_example(job);
  *whole = (tp_whole){.function = job->function,
                      .inputs = job->inputs,
                      .style = {.least_format = TP_F64},
                      .steps = TP_MAX_EXECUTION_STEPS};
  const tp_whole_outcome outcome = tp_evaluate_whole(whole);
  if (outcome == TP_WHOLE_VIOLATED) refuse_inputs(job, &whole->evaluator, whole->violated);
  if (outcome != TP_WHOLE_DONE)
    tp_raise(job->scratch.ctx, TP_UNSUPPORTED, job->function->loc, "@%s is too large to execute",
             job->function->name);
  for (size_t r = 0; r < job->example->result_count; r++) {
    const tp_stored *stored = whole->results[r];
    tp_array *result = job->example->results[r] = tp_array_new(
        &job->storage, job->function->results.items[r]->type, stored->rank, stored->shape);
    for (size_t i = 0; i < result->count; i++)
      tp_store(result->type, result->data, i, tp_stored_value(stored, i).number);
  }
  keep(job, "");
}

static void create(void *argument) {
  search *job = argument;
  tp_core *core = tp_core_create(&job->scratch);
  const tp_function *function = job->function = tp_lower(core, job->func);
  const tp_check_survey survey = tp_check_survey_of(function);
  job->inputs = TP_NEW_ARRAY(&job->scratch, tp_input, function->arguments.count);
  job->evaluator =
      (tp_evaluator){.core = core, .arithmetic = survey.arithmetic, .inputs = job->inputs};
  tp_choose_example_sizes(&job->evaluator, function, job->inputs, job->dynamic_sizes,
                          job->size_count);
  if (survey.is_deep) {
    execute_deep_function(job);
    job->first->is_exact = !survey.has_floats;
    return;
  }
  const attempt *exact = try_attempts(job, attempts, TP_COUNT(attempts), true);
  if (exact) {
    keep(job, "");
    if (exact->reals != TP_PATTERN_ALL_BITS) add_mantissa_sets(job, *exact);
    return;
  }
  if (try_attempts(job, inexact_attempts, TP_COUNT(inexact_attempts), false)) {
    keep(job, "");
    set_natural_patterns(job);
    if (try_inputs(job)) keep(job, "mantissas");
    return;
  }
  const tp_requirement *violated;
  tp_evaluator_restart(&job->evaluator, TP_MAX_EXECUTION_STEPS);
  if (tp_check_requirements(&job->evaluator, function, &violated) == TP_VIOLATED)
    refuse_inputs(job, &job->evaluator, violated);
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
  tp_whole_release(&job.execution);
  tp_arena_release(&job.scratch);
  tp_arena_release(&job.storage);
  if (status != TP_OK) tp_example_destroy(job.first);
  *out_example = status == TP_OK ? job.first : NULL;
  return status;
}

void tp_example_destroy(tp_example *example) {
  for (tp_example *next; example; example = next) {
    next = example->next;
    tp_arena_release(&example->storage);
  }
}

const tp_example *tp_example_next(const tp_example *example) {
  return example->next;
}

const char *tp_example_name(const tp_example *example) {
  return example->name;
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
