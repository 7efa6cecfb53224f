#include "targets/rules/judge.h"

#include "core/print.h"
#include "core/rewrite.h"
#include "eval/requirements.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_INPUTS = 16, LARGEST_SIZE = 6, ROUNDS = 4, POINTS = 12, STEPS = 200000 };

static _Noreturn void fail(const judge *j, const char *what, tp_goal goal) {
  tp_text text = {.arena = j->evaluator.core->arena};
  const tp_expr *const parts[] = {goal.facts, goal.before, goal.after};
  for (size_t i = 0; i < TP_COUNT(parts) && parts[i]; i++) {
    tp_append(&text, "\n  ");
    tp_print_expr(&text, parts[i], 2000);
  }
  (void)fprintf(stderr, "a false theorem: %s%s\n", what, tp_text_string(&text));
  abort();
}

/* New inputs, of one size. Those past the arguments stand for the tensors that a lemma cuts at. */
static int64_t draw_inputs(judge *j, tp_input *inputs) {
  const tp_expr *declared = j->sides[0]->arguments.items[0]->shape[0];
  const int64_t size = tp_is_constant(declared) ? declared->number.integer
                                                : tp_random_between(&j->random, 0, LARGEST_SIZE);
  for (size_t i = 0; i < MAX_INPUTS; i++)
    inputs[i] = (tp_input){.type = TP_I32,
                           .rank = 1 + (i == 1),
                           .shape = {i < 2 ? size : 2 * size, size},
                           .pattern = TP_PATTERN_FRACTIONS,
                           .seed = tp_random_bits(&j->random)};
  j->evaluator.inputs = inputs;
  j->evaluator.arithmetic = (tp_arithmetic){.executes = true};
  tp_evaluator_restart(&j->evaluator, STEPS);
  return size;
}

static void draw_variables(judge *j, const tp_expr *expr, int64_t size) {
  for (size_t i = 0; i < expr->free_count; i++) {
    const int64_t high = expr->free[i]->high < size ? expr->free[i]->high : size;
    tp_bind_variable(&j->evaluator, expr->free[i], tp_random_between(&j->random, 0, high));
  }
}

static tp_walk_step stop_at_unknown_input(void *user, const tp_expr *expr) {
  (void)user;
  const bool is_input = expr->kind == TP_EXPR_READ && !expr->tensor->body;
  return is_input && (expr->tensor->position >= MAX_INPUTS || expr->type != TP_I32) ? TP_WALK_STOP
                                                                                    : TP_WALK_INTO;
}

static bool is_defined(judge *j, const tp_function *function) {
  const tp_requirement *violated;
  return tp_check_requirements(&j->evaluator, function, &violated) != TP_VIOLATED;
}

/* A read out of bounds is undefined to the evaluator, so only a whole tensor must be defined. */
static void compare(judge *j, tp_goal goal, bool must_be_defined, const char *what) {
  tp_input inputs[MAX_INPUTS];
  for (int round = 0; round < ROUNDS; round++) {
    const int64_t size = draw_inputs(j, inputs);
    if (!is_defined(j, j->sides[0])) continue;
    for (int point = 0; point < POINTS; point++) {
      draw_variables(j, goal.facts, size);
      draw_variables(j, goal.before, size);
      draw_variables(j, goal.after, size);
      const tp_value applies = tp_evaluate(&j->evaluator, goal.facts);
      if (applies.state || !applies.number.integer) continue;
      const tp_value old = tp_evaluate(&j->evaluator, goal.before),
                     new = tp_evaluate(&j->evaluator, goal.after);
      if (old.state || new.state == TP_VALUE_UNKNOWN) continue;
      if (new.state ? must_be_defined : old.number.integer != new.number.integer)
        fail(j, what, goal);
    }
  }
}

void judge_goal(judge *j, tp_goal goal) {
  const tp_expr *const parts[] = {goal.facts, goal.before, goal.after};
  /* One about loops may rest on the hypothesis of an induction that will fail. */
  for (size_t i = 0; i < TP_COUNT(parts); i++)
    if (parts[i]->flags & TP_HAS_CARRIED_READ ||
        tp_walk(j->evaluator.core, parts[i], stop_at_unknown_input, NULL))
      return;
  compare(j, goal, false, "a goal");
}

void judge_lemma(judge *j, const tp_correspondence *statement) {
  tp_core *core = j->evaluator.core;
  const tp_tensor *after = statement->after;
  const tp_goal goal = {tp_and(core,
                               tp_in_bounds(core, after->rank, statement->index, after->shape),
                               statement->guard),
                        tp_element_of(core, statement->before, statement->map),
                        tp_element_of(core, after, statement->index)};
  compare(j, goal, true, "a lemma");
}

void judge_expansion(judge *j, tp_expansion *expansion, const tp_tensor *tensor) {
  tp_core *core = j->evaluator.core;
  const tp_expr **index = tp_indices(core, tensor->rank, tensor->shape);
  const tp_expr *facts = tp_in_bounds(core, tensor->rank, index, tensor->shape);
  const tp_expr *read = tp_read(core, tensor, index), *expanded = tp_expanded(expansion, read);
  compare(j, (tp_goal){facts, read, expanded}, true, "an expansion");
  compare(j, (tp_goal){facts, expanded, read}, true, "an expansion");
}

void judge_function(judge *j) {
  tp_core *core = j->evaluator.core;
  tp_input inputs[MAX_INPUTS];
  for (int round = 0; round < ROUNDS * POINTS; round++) {
    draw_inputs(j, inputs);
    if (is_defined(j, j->sides[0]) && !is_defined(j, j->sides[1]))
      fail(j, "`after` has undefined behaviour", (tp_goal){0});
  }
  const tp_tensor *old = j->sides[0]->results.items[0], *new = j->sides[1]->results.items[0];
  const tp_expr **index = tp_indices(core, 1, old->shape);
  const tp_goal goal = {tp_in_bounds(core, 1, index, old->shape), tp_read(core, old, index),
                        tp_read(core, new, index)};
  for (int round = 0; round < ROUNDS; round++) compare(j, goal, true, "a result");
}
