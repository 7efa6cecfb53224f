#include "verify/signature.h"

#include "base/text.h"
#include "eval/execute.h"

#include <stdlib.h>
#include <tileproof/npy.h>

static void append_type(tp_text *text, const tp_tensor *tensor, bool with_sizes) {
  int64_t sizes[TP_MAX_RANK];
  for (size_t i = 0; i < tensor->rank; i++)
    sizes[i] = with_sizes && tp_is_constant(tensor->shape[i]) ? tensor->shape[i]->number.integer
                                                              : TP_DYNAMIC;
  tp_append(text, "%s", tp_dtype_name(tensor->type));
  if (tensor->rank) tp_append_list(text, sizes, tensor->rank);
}

static _Noreturn void refuse_types(const tp_function *after, const char *role, size_t position,
                                   const tp_tensor *old, const tp_tensor *new) {
  tp_text text = {.arena = after->core->arena};
  append_type(&text, old, role[0] == 'a');
  tp_append(&text, " before and ");
  append_type(&text, new, role[0] == 'a');
  tp_raise(after->core->ctx, TP_UNSUPPORTED, after->loc, "%s %zu of @%s is %s after", role,
           position, after->name, tp_text_string(&text));
}

void tp_expect_same_signature(const tp_function *before, const tp_function *after) {
  tp_context *ctx = after->core->ctx;
  if (before->arguments.count != after->arguments.count ||
      before->results.count != after->results.count)
    tp_raise(ctx, TP_UNSUPPORTED, after->loc,
             "@%s has %zu arguments and %zu results before, and %zu and %zu after", after->name,
             before->arguments.count, before->results.count, after->arguments.count,
             after->results.count);
  if (before->results.count == 0)
    tp_raise(ctx, TP_UNSUPPORTED, after->loc, "@%s has no result to compare", after->name);
  for (size_t i = 0; i < before->arguments.count; i++)
    if (before->arguments.items[i] != after->arguments.items[i])
      refuse_types(after, "argument", i, before->arguments.items[i], after->arguments.items[i]);
  for (size_t i = 0; i < before->results.count; i++)
    if (before->results.items[i]->type != after->results.items[i]->type)
      refuse_types(after, "result", i, before->results.items[i], after->results.items[i]);
}

static size_t position_of(const tp_function *function, const char *name) {
  char *end;
  const unsigned long long number = strtoull(name, &end, 10);
  if (end != name && !*end && number < function->arguments.count) return (size_t)number;
  for (size_t i = 0; i < function->arguments.count; i++) {
    const char *own = function->arguments.items[i]->name;
    if (strcmp(own + (own[0] == '%'), name + (name[0] == '%')) == 0) return i;
  }
  tp_raise(function->core->ctx, TP_INVALID_INPUT, function->loc, "@%s has no argument %s",
           function->name, name);
}

static void expect_fitting_shape(const tp_function *function, const tp_tensor *argument,
                                 const int64_t *shape, size_t rank) {
  bool fits = rank == argument->rank;
  for (size_t d = 0; fits && d < rank; d++) {
    const tp_expr *size = argument->shape[d];
    fits = shape[d] == TP_DYNAMIC ||
           (tp_is_constant(size) ? shape[d] == size->number.integer : shape[d] >= 0);
  }
  if (fits) return;
  tp_text text = {.arena = function->core->arena};
  append_type(&text, argument, true);
  tp_append(&text, ", but the sizes given for it are ");
  tp_append_list(&text, shape, rank);
  tp_raise(function->core->ctx, TP_INVALID_INPUT, function->loc, "%s of @%s is %s", argument->name,
           function->name, tp_text_string(&text));
}

static tp_limits limits_of(const tp_function *function, const tp_tensor *argument,
                           const tp_input_hint *hint) {
  const tp_float_format *format = tp_float_format_of(argument->type);
  const double span = format ? 0 : ldexp(1, (int)tp_dtype_bits(argument->type));
  const double low = format ? fmax(hint->low, -format->largest) : ceil(fmax(hint->low, -span / 2));
  const double high =
      format ? fmin(hint->high, format->largest) : floor(fmin(hint->high, span - 1));
  if (!(hint->low <= hint->high && low <= high))
    tp_raise(function->core->ctx, TP_INVALID_INPUT, function->loc,
             "no %s lies in the range given for %s", tp_dtype_name(argument->type), argument->name);
  return (tp_limits){.is_set = true, .binds_chosen = true, .low = low, .high = high};
}

typedef struct {
  tp_arena *arena;
  tp_array *read, *copy;
} sample_reading;

static void copy_sample(void *argument) {
  sample_reading *sample = argument;
  const tp_array *read = sample->read;
  sample->copy = tp_array_new(sample->arena, read->type, read->rank, read->shape);
  memcpy(sample->copy->data, read->data, read->count * tp_dtype_size(read->type));
}

static const tp_array *read_sample(tp_arena *arena, const char *path, tp_dtype type) {
  sample_reading sample = {.arena = arena};
  tp_propagate(arena->ctx, tp_npy_read(arena->ctx, path, type, &sample.read));
  const tp_status status = tp_protect(arena->ctx, copy_sample, &sample);
  tp_array_destroy(sample.read);
  tp_propagate(arena->ctx, status);
  return sample.copy;
}

const tp_given *tp_read_hints(const tp_function *before, const tp_input_hint *hints, size_t count) {
  tp_given *given = TP_NEW_ARRAY(before->core->arena, tp_given, before->arguments.count);
  for (const tp_input_hint *hint = hints; count--; hint++) {
    const size_t position = position_of(before, hint->argument ? hint->argument : "");
    const tp_tensor *argument = before->arguments.items[position];
    tp_given *own = &given[position];
    if (hint->has_range) own->limits = limits_of(before, argument, hint);
    if (hint->shape) expect_fitting_shape(before, argument, hint->shape, hint->rank);
    if (hint->shape && !own->sample) own->shape = hint->shape;
    if (!hint->sample && !hint->sample_file) continue;
    own->sample = hint->sample
                      ? hint->sample
                      : read_sample(before->core->arena, hint->sample_file, argument->type);
    tp_expect_fit(before, argument, own->sample);
    own->shape = own->sample->shape;
  }
  return given;
}
