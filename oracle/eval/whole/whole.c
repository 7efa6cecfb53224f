#include "eval/requirements.h"
#include "eval/schedule.h"
#include "eval/whole/lanes.h"

#include <math.h>

enum { DEADLINE_PERIOD = 1 << 16, GENERATED_PER_STEP = 4, LEAST_STEPS_PER_TERM_SHIFT = 8 };

/* A tensor while it is alive. */
typedef struct tp_whole_slot {
  tp_arena arena;
  tp_stored stored;
} slot;

tp_dtype tp_whole_format(const tp_whole *whole, tp_dtype type) {
  return tp_at_least(type, whole->style.least_format);
}

tp_dtype tp_storage_for(tp_dtype format) {
  const unsigned bits = tp_dtype_bits(format);
  if (tp_is_float(format)) return bits > 32 ? TP_F64 : TP_F32;
  if (bits <= 8) return TP_I8;
  return bits <= 32 ? TP_I32 : TP_I64;
}

bool tp_whole_spend(tp_whole *whole, int64_t steps) {
  const int64_t had = whole->evaluator.steps_left, left = whole->evaluator.steps_left -= steps;
  if (had / DEADLINE_PERIOD != left / DEADLINE_PERIOD) tp_check_deadline(whole->evaluator.core);
  return left >= 0;
}

/* The most terms that one element of `expr` sums, as far as its outermost ops tell. */
static double terms_of(tp_evaluator *evaluator, const tp_expr *expr, int depth) {
  if (!(expr->flags & TP_HAS_REDUCE) || depth == 0) return 1;
  if (expr->kind == TP_EXPR_REDUCE && !expr->args[1]->free_count && tp_is_pure(expr->args[1]))
    return (double)tp_evaluate(evaluator, expr->args[1]).number.integer *
           terms_of(evaluator, expr->args[2], depth);
  double most = 1;
  for (size_t i = 0; i < expr->arg_count; i++)
    most = fmax(most, terms_of(evaluator, expr->args[i], depth - 1));
  return most;
}

static bool has_pure_shape(const tp_tensor *tensor) {
  for (size_t d = 0; d < tensor->rank; d++)
    if (!tp_is_pure(tensor->shape[d])) return false;
  return true;
}

/* So that a function far beyond the budget is refused before any work. */
static bool may_be_affordable(tp_whole *whole, const tp_schedule *schedule) {
  double least_steps = 0;
  for (size_t i = 0; i < schedule->order.count; i++) {
    const tp_tensor *tensor = schedule->order.items[i]->tensor;
    int64_t shape[TP_MAX_RANK], count;
    /* A shape that is negative here breaks a requirement, which is found later. */
    if (!tensor || !has_pure_shape(tensor) || !tp_evaluate_shape(&whole->evaluator, tensor, shape))
      continue;
    if (!tp_count_elements(shape, tensor->rank, &count)) return false;
    const bool is_given =
        tensor->kind == TP_TENSOR_CONSTANT ||
        (tensor->kind == TP_TENSOR_ARGUMENT && whole->inputs[tensor->position].elements);
    if (is_given) continue;
    if (count > TP_MAX_WHOLE_ELEMENTS) return false;
    const double terms =
        tensor->kind == TP_TENSOR_COMPUTED ? terms_of(&whole->evaluator, tensor->body, 3) : 1;
    least_steps +=
        (double)count * (1.0 / GENERATED_PER_STEP + ldexp(terms, -LEAST_STEPS_PER_TERM_SHIFT));
  }
  return least_steps <= (double)whole->evaluator.steps_left;
}

static bool generate(tp_whole *whole, const tp_input *input, slot *out) {
  tp_stored *stored = &out->stored;
  if (!tp_whole_spend(whole, (int64_t)stored->count / GENERATED_PER_STEP)) return false;
  stored->storage = tp_storage_for(input->type);
  stored->elements = tp_alloc(&out->arena, stored->count, tp_dtype_size(stored->storage));
  tp_input_store(input, stored->storage, stored->elements);
  return true;
}

static bool compute(tp_whole *whole, const tp_tensor *tensor, slot *out) {
  tp_stored *stored = &out->stored;
  int64_t count;
  if (!tp_evaluate_shape(&whole->evaluator, tensor, stored->shape) ||
      !tp_count_elements(stored->shape, tensor->rank, &count))
    return false;
  stored->rank = tensor->rank;
  stored->count = (size_t)count;
  stored->storage = tensor->type;
  const tp_input *input =
      tensor->kind == TP_TENSOR_ARGUMENT ? &whole->inputs[tensor->position] : NULL;
  stored->elements = (void *)(input ? input->elements : tensor->elements);
  if (stored->elements) return true;
  if (count > TP_MAX_WHOLE_ELEMENTS) return false;
  if (input) return generate(whole, input, out);

  tp_box box = {0};
  const tp_expr *const *indices = tensor->params + tensor->capture_count, *body = tensor->body;
  for (size_t d = 0; d < tensor->rank; d++) tp_box_add(&box, indices[d], stored->shape[d]);
  if (tensor->loop) {
    const tp_value trips = tp_evaluate(&whole->evaluator, tensor->loop->trip_count);
    if (trips.state) return false;
    stored->trips = trips.number.integer;
    body = tp_read_with(whole->evaluator.core,
                        tp_read_params(whole->evaluator.core, tensor, tensor->params), 0,
                        tensor->loop->trip_count);
  }
  stored->storage = tp_storage_for(tp_whole_format(whole, tensor->type));
  const bool is_filled = tp_fill(whole, body, &box, &out->arena, stored);
  tp_arena_release(&whole->scratch);
  return is_filled;
}

static tp_whole_outcome visit(tp_whole *whole, const tp_schedule *schedule, const tp_node *node,
                              const tp_stored **by_id) {
  if (node->requirement) {
    const tp_definedness found = tp_check_requirement(&whole->evaluator, node->requirement);
    if (found == TP_VIOLATED) whole->violated = node->requirement;
    if (found != TP_DEFINED) return found == TP_VIOLATED ? TP_WHOLE_VIOLATED : TP_WHOLE_TOO_LARGE;
  } else {
    slot *own = &whole->slots[node->position];
    own->arena.ctx = whole->lasting.ctx;
    if (!compute(whole, node->tensor, own)) return TP_WHOLE_TOO_LARGE;
    by_id[node->tensor->id] = &own->stored;
    if (whole->on_tensor)
      whole->on_tensor(whole->user, node->tensor, &own->stored, node->position + 1,
                       schedule->order.count);
  }
  for (size_t i = 0; i < node->sources.count; i++) {
    const tp_node *source = node->sources.items[i];
    if (source->last_use != node->position) continue;
    by_id[source->tensor->id] = NULL;
    tp_arena_release(&whole->slots[source->position].arena);
  }
  return TP_WHOLE_DONE;
}

tp_whole_outcome tp_evaluate_whole(tp_whole *whole) {
  const tp_function *function = whole->function;
  tp_core *core = function->core;
  whole->lasting = whole->scratch = (tp_arena){.ctx = core->ctx};
  const tp_stored **by_id = TP_NEW_ARRAY(&whole->lasting, const tp_stored *, core->tensor_count);
  whole->evaluator =
      (tp_evaluator){.core = core,
                     .arena = &whole->lasting,
                     .arithmetic = {.executes = true, .least_format = whole->style.least_format},
                     .inputs = whole->inputs,
                     .runs_forwards = true,
                     .stored = by_id,
                     .stored_count = core->tensor_count};
  tp_evaluator_restart(&whole->evaluator, whole->steps);
  const tp_schedule schedule = tp_schedule_of(&whole->lasting, function);
  whole->slots = TP_NEW_ARRAY(&whole->lasting, slot, schedule.order.count);
  whole->slot_count = schedule.order.count;

  tp_whole_outcome outcome =
      may_be_affordable(whole, &schedule) ? TP_WHOLE_DONE : TP_WHOLE_TOO_LARGE;
  for (size_t i = 0; i < schedule.order.count && outcome == TP_WHOLE_DONE; i++)
    outcome = visit(whole, &schedule, schedule.order.items[i], by_id);
  whole->steps = whole->evaluator.steps_left;
  whole->results = TP_NEW_ARRAY(&whole->lasting, const tp_stored *, function->results.count);
  for (size_t i = 0; i < function->results.count; i++)
    whole->results[i] = by_id[function->results.items[i]->id];
  return whole->steps < 0 ? TP_WHOLE_TOO_LARGE : outcome;
}

void tp_whole_release(tp_whole *whole) {
  for (size_t i = 0; i < whole->slot_count; i++) tp_arena_release(&whole->slots[i].arena);
  whole->slot_count = 0;
  tp_arena_release(&whole->scratch);
  tp_arena_release(&whole->lasting);
}
