#include "eval/forward.h"

#include "core/loop.h"
#include "core/sum.h"
#include "eval/memo.h"

#include <string.h>

enum { MAX_ELEMENTS = 1 << 21, MAX_PARAMS = 2 * TP_MAX_RANK };

/* One carried tensor. An element is in `values` if its stamp is the run's, and else is initial. */
typedef struct {
  const tp_tensor *tensor;
  const tp_expr *may_change;
  int64_t shape[TP_MAX_RANK];
  size_t capacity;
  tp_value *values;
  uint64_t *stamps;
} state;

typedef struct {
  state *target;
  int64_t position;
  tp_value value;
} change;

/* A loop as far as it has run, for one value of each variable around it. */
typedef struct {
  tp_evaluator *evaluator;
  const tp_loop *loop;
  uint64_t epoch, stamp;
  int64_t outer[MAX_PARAMS], done;
  bool is_stepping, is_too_large;
  state *states;
  TP_LIST(change) changes; /* Of the current iteration, which must still see the old values. */
} run;

/* From `low` to `high`, both included. */
typedef struct {
  int64_t low[TP_MAX_RANK], high[TP_MAX_RANK];
} box;

static const tp_expr *const *indices_of(const tp_tensor *tensor) {
  return tensor->params + tensor->capture_count;
}

static bool is_surely_false(tp_evaluator *evaluator, const tp_expr *condition) {
  const tp_value value = tp_evaluate(evaluator, condition);
  return !value.state && !value.number.integer;
}

static int64_t floor_quotient(int64_t a, int64_t b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* For `sum == 0` and `0 <= sum`, where the index is a term of the sum and in no other term. */
static bool narrow_by_sum(tp_evaluator *evaluator, const tp_expr *condition, const tp_expr *index,
                          int64_t *low, int64_t *high) {
  const bool is_equality = tp_is_op(condition, TP_OP_EQ);
  if ((!is_equality && !tp_is_op(condition, TP_OP_LE)) || condition->args[0]->type != TP_INDEX)
    return false;
  const tp_expr *sum = condition->args[!is_equality], *zero = condition->args[is_equality];
  if (!tp_is_constant(zero) || zero->number.integer) return false;
  for (size_t i = 0; i < tp_term_count(sum); i++)
    if (tp_term_at(sum, i).atom != index && tp_uses(tp_term_at(sum, i).atom, index)) return false;
  tp_bind_variable(evaluator, index, 0);
  const tp_value rest = tp_evaluate(evaluator, sum);
  const int64_t factor = tp_coefficient(sum, index);
  if (rest.state || rest.number.integer == INT64_MIN || factor == INT64_MIN) return false;
  /* The root of the sum, rounded down and up. */
  const int64_t below = floor_quotient(-rest.number.integer, factor);
  const int64_t above = -floor_quotient(rest.number.integer, factor);
  if ((is_equality || factor > 0) && above > *low) *low = above;
  if ((is_equality || factor < 0) && below < *high) *high = below;
  return true;
}

static bool fails_at(tp_evaluator *evaluator, const tp_expr *condition, const tp_expr *index,
                     int64_t value) {
  tp_bind_variable(evaluator, index, value);
  return is_surely_false(evaluator, condition);
}

/* Leaves out of the box points at which `condition` is false. False if no point is left. */
static bool narrow(tp_evaluator *evaluator, const tp_tensor *tensor, const tp_expr *condition,
                   box *within) {
  if (tp_is_op(condition, TP_OP_AND))
    return narrow(evaluator, tensor, condition->args[0], within) &&
           narrow(evaluator, tensor, condition->args[1], within);
  size_t used = 0, dim = 0;
  for (size_t d = 0; d < tensor->rank; d++)
    if (tp_uses(condition, indices_of(tensor)[d])) used++, dim = d;
  if (used != 1) return used || !is_surely_false(evaluator, condition);
  const tp_expr *index = indices_of(tensor)[dim];
  int64_t *low = &within->low[dim], *high = &within->high[dim];
  if (!narrow_by_sum(evaluator, condition, index, low, high)) {
    while (*low <= *high && fails_at(evaluator, condition, index, *low)) ++*low;
    while (*low < *high && fails_at(evaluator, condition, index, *high)) --*high;
  }
  return *low <= *high;
}

static void collect_changes(run *r, state *s, const tp_expr *condition) {
  tp_evaluator *evaluator = r->evaluator;
  const tp_tensor *tensor = s->tensor;
  if (tp_is_op(condition, TP_OP_OR)) {
    collect_changes(r, s, condition->args[0]);
    collect_changes(r, s, condition->args[1]);
    return;
  }
  box within;
  int64_t sizes[TP_MAX_RANK], at[TP_MAX_RANK] = {0};
  for (size_t d = 0; d < tensor->rank; d++) {
    if (s->shape[d] == 0) return;
    within.low[d] = 0, within.high[d] = s->shape[d] - 1;
  }
  if (!narrow(evaluator, tensor, condition, &within)) return;
  for (size_t d = 0; d < tensor->rank; d++) sizes[d] = within.high[d] - within.low[d] + 1;
  do {
    int64_t position = 0;
    for (size_t d = 0; d < tensor->rank; d++) {
      tp_bind_variable(evaluator, indices_of(tensor)[d], within.low[d] + at[d]);
      position = position * s->shape[d] + within.low[d] + at[d];
    }
    if (!is_surely_false(evaluator, condition))
      TP_PUSH(evaluator->memo->arena, r->changes,
              (change){s, position, tp_evaluate(evaluator, tensor->body)});
  } while (--evaluator->steps_left >= 0 && tp_next_index(at, sizes, tensor->rank));
}

/* The loop's counter is the last captured parameter of each tensor that it carries. */
static void step(run *r) {
  r->is_stepping = true;
  r->changes.count = 0;
  for (size_t i = 0; i < r->loop->count; i++) {
    tp_bind_variable(r->evaluator, r->loop->counter, r->done);
    collect_changes(r, &r->states[i], r->states[i].may_change);
  }
  for (size_t i = 0; i < r->changes.count; i++) {
    const change *made = &r->changes.items[i];
    made->target->values[made->position] = made->value;
    made->target->stamps[made->position] = r->stamp;
  }
  r->is_stepping = false;
  r->done++;
}

static void restart(run *r, const int64_t *outer, size_t outer_count) {
  tp_arena *arena = r->evaluator->memo->arena;
  memcpy(r->outer, outer, outer_count * sizeof *outer);
  r->epoch = r->evaluator->epoch;
  r->stamp++;
  r->done = 0;
  r->is_stepping = r->is_too_large = false;
  for (size_t i = 0; i < r->loop->count && !r->is_too_large; i++) {
    state *s = &r->states[i];
    int64_t count = 0;
    r->is_too_large = !tp_evaluate_shape(r->evaluator, s->tensor, s->shape) ||
                      !tp_count_elements(s->shape, s->tensor->rank, &count) || count > MAX_ELEMENTS;
    if (r->is_too_large || (size_t)count <= s->capacity) continue;
    const size_t capacity = (size_t)count + s->capacity;
    s->values = TP_NEW_ARRAY(arena, tp_value, capacity);
    s->stamps = TP_NEW_ARRAY(arena, uint64_t, capacity);
    s->capacity = capacity;
  }
}

static run *run_of(tp_evaluator *evaluator, const tp_loop *loop) {
  tp_table_entry *entry = tp_table_entry_at(&evaluator->memo->loop_runs, loop);
  if (entry->value) return (run *)entry->value;
  run *r = TP_NEW(evaluator->memo->arena, run);
  r->evaluator = evaluator;
  r->loop = loop;
  r->states = TP_NEW_ARRAY(evaluator->memo->arena, state, loop->count);
  for (size_t i = 0; i < loop->count; i++) {
    r->states[i].tensor = loop->carried[i];
    r->states[i].may_change = tp_loop_may_change(evaluator->core, loop->carried[i]);
  }
  entry->value = r;
  return r;
}

static void bind_all(tp_evaluator *evaluator, const tp_tensor *tensor, const int64_t *values,
                     int64_t *out_old) {
  for (size_t i = 0; i < tp_param_count(tensor); i++) {
    if (out_old) out_old[i] = tp_bound_value(evaluator, tensor->params[i]);
    tp_bind_variable(evaluator, tensor->params[i], values[i]);
  }
}

static bool find_position(const state *s, const int64_t *index, int64_t *out_position) {
  *out_position = 0;
  for (size_t d = 0; d < s->tensor->rank; d++) {
    if (index[d] < 0 || index[d] >= s->shape[d]) return false;
    *out_position = *out_position * s->shape[d] + index[d];
  }
  return true;
}

bool tp_read_forwards(tp_evaluator *evaluator, const tp_tensor *carried, const int64_t *args,
                      tp_value *out_value) {
  if (tp_param_count(carried) > MAX_PARAMS) return false;
  run *r = run_of(evaluator, carried->loop);
  const size_t outer_count = carried->capture_count - 1;
  const int64_t wanted = args[outer_count];
  int64_t old[MAX_PARAMS], position;
  const bool is_current = r->epoch == evaluator->epoch;
  const bool is_same = is_current && memcmp(r->outer, args, outer_count * sizeof *args) == 0;
  if (!is_same || wanted != r->done) {
    if (is_current && r->is_stepping) return false;
    bind_all(evaluator, carried, args, old);
    if (!is_same || wanted < r->done) restart(r, args, outer_count);
    if (wanted - r->done > evaluator->steps_left) evaluator->steps_left = -1;
    while (!r->is_too_large && r->done < wanted && --evaluator->steps_left >= 0) step(r);
    bind_all(evaluator, carried, old, NULL);
  }
  const state *s = &r->states[carried->position];
  if (r->is_too_large || evaluator->steps_left < 0 ||
      !find_position(s, args + carried->capture_count, &position))
    return false;
  if (s->stamps[position] == r->stamp) {
    *out_value = s->values[position];
  } else {
    bind_all(evaluator, carried, args, old);
    *out_value = tp_evaluate(evaluator, carried->initial);
    bind_all(evaluator, carried, old, NULL);
  }
  if (r->is_stepping) out_value->traits |= TP_TRAIT_ACCUMULATOR;
  return true;
}
