#include "eval/check/example_sizes.h"

#include "eval/requirements.h"

enum { STEPS = 1 << 18, LARGEST_GUESS = 130, MOST_PROBES = 20000 };

typedef struct {
  tp_evaluator *evaluator;
  const tp_function *function;
  tp_input *inputs;
  TP_LIST(int64_t *) free_sizes;
  TP_LIST(int64_t) guesses;
  int probes_left;
} search;

static bool can_be_counted(const search *job) {
  int64_t count;
  for (size_t i = 0; i < job->function->arguments.count; i++)
    if (!tp_count_elements(job->inputs[i].shape, job->inputs[i].rank, &count)) return false;
  return true;
}

/* How many requirements hold before the first that is broken. */
static size_t progress(search *job) {
  size_t held = 0;
  job->probes_left--;
  if (!can_be_counted(job)) return 0;
  for (; held < job->function->requirements.count; held++) {
    tp_evaluator_restart(job->evaluator, STEPS);
    if (tp_check_requirement(job->evaluator, &job->function->requirements.items[held]) ==
        TP_VIOLATED)
      break;
  }
  return held;
}

/* What the broken requirement mentions, and then the small numbers. */
static void collect_guesses(search *job, const tp_requirement *broken) {
  tp_arena *arena = job->evaluator->core->arena;
  job->guesses.count = 0;
  size_t shown = 0;
  for (const char *at = broken->violation; *at; at++) {
    if (at[0] != '{' || at[1] != '}') continue;
    const tp_expr *expr = broken->shown[shown++];
    const tp_value value = tp_evaluate(job->evaluator, expr);
    if (expr->type == TP_INDEX && !value.state && value.number.integer > 0 &&
        value.number.integer < INT32_MAX)
      for (int64_t more = 0; more < 2; more++)
        TP_PUSH(arena, job->guesses, value.number.integer + more);
  }
  for (int64_t i = 0; i < LARGEST_GUESS; i++)
    TP_PUSH(arena, job->guesses, (i + 15) % LARGEST_GUESS + 1);
}

/* Changes one size, or all that are equal to it, so that more requirements hold. */
static bool repair(search *job, size_t held) {
  int64_t **sizes = job->free_sizes.items;
  const size_t count = job->free_sizes.count;
  bool *changed = TP_NEW_ARRAY(job->evaluator->core->arena, bool, count);
  for (size_t g = 0; g < job->guesses.count; g++) {
    for (size_t move = 0; move < 2 * count && job->probes_left > 0; move++) {
      const size_t chosen = count - 1 - move % count;
      const int64_t before = *sizes[chosen];
      for (size_t i = 0; i < count; i++) {
        changed[i] = i == chosen || (move >= count && *sizes[i] == before);
        if (changed[i]) *sizes[i] = job->guesses.items[g];
      }
      if (progress(job) > held) return true;
      for (size_t i = 0; i < count; i++)
        if (changed[i]) *sizes[i] = before;
    }
  }
  return false;
}

void tp_choose_example_sizes(tp_evaluator *evaluator, const tp_function *function, tp_input *inputs,
                             const int64_t *given, size_t given_count) {
  /* Unlike each other and off every tile size; smaller where there are many. */
  static const int64_t starts[] = {37, 43, 29, 53, 23, 19, 47}, small_starts[] = {3, 5, 7, 2};
  tp_context *ctx = evaluator->core->ctx;
  search job = {evaluator, function, inputs, .probes_left = MOST_PROBES};
  size_t dynamic_count = 0;
  for (size_t i = 0; i < function->arguments.count; i++) {
    const tp_tensor *argument = function->arguments.items[i];
    inputs[i] =
        (tp_input){.type = argument->type, .rank = argument->rank, .pattern = TP_PATTERN_ONES};
    for (size_t d = 0; d < argument->rank; d++) {
      int64_t *size = &inputs[i].shape[d];
      if (tp_is_constant(argument->shape[d])) {
        *size = argument->shape[d]->number.integer;
      } else if (dynamic_count++ < given_count && given[dynamic_count - 1] != TP_DYNAMIC) {
        *size = given[dynamic_count - 1];
      } else {
        const size_t n = job.free_sizes.count;
        *size = d + 2 < argument->rank ? small_starts[n % TP_COUNT(small_starts)]
                                       : starts[n % TP_COUNT(starts)];
        TP_PUSH(evaluator->core->arena, job.free_sizes, size);
      }
    }
  }
  if (given_count > dynamic_count)
    tp_raise(ctx, TP_INVALID_INPUT, function->loc, "@%s has %zu dynamic sizes, but %zu were given",
             function->name, dynamic_count, given_count);
  if (!can_be_counted(&job))
    tp_raise(ctx, TP_INVALID_INPUT, function->loc, "an argument's sizes are negative or too large");
  for (size_t held;
       job.free_sizes.count && (held = progress(&job)) < function->requirements.count;) {
    collect_guesses(&job, &function->requirements.items[held]);
    if (!repair(&job, held)) return;
  }
}
