/* Two loops agree if they start alike and each iteration keeps them so. */
#include "prove/rules/expanding.h"

typedef struct {
  const tp_tensor *before, *after;
} carried_pair;

/* The hypothesis: at iteration `counter`, each pair agrees. Pairs join as the search asks for them.
 */
typedef struct tp_induction {
  tp_goal goal; /* The reads that started it, for their captures. */
  const tp_expr *counter;
  TP_LIST(carried_pair) pairs;
} induction;

/* Whether the goal is about two loops, after as many iterations and at one index. */
static bool reads_loops_alike(tp_step *step, tp_goal goal) {
  const tp_expr *old = goal.before, *new = goal.after;
  if (old->kind != TP_EXPR_READ || new->kind != TP_EXPR_READ || !old->tensor->loop ||
      !new->tensor->loop || old->tensor->rank != new->tensor->rank)
    return false;
  const size_t a = old->tensor->capture_count - 1, b = new->tensor->capture_count - 1;
  for (size_t i = 0; i <= old->tensor->rank; i++)
    if (!tp_demand(step, goal.facts, old->args[a + i], new->args[b + i])) return false;
  return true;
}

static bool is_current(const induction *proof, const tp_expr *read, const tp_expr *origin) {
  if (read->kind != TP_EXPR_READ || read->tensor->loop != origin->tensor->loop) return false;
  const size_t counter_at = read->tensor->capture_count - 1;
  for (size_t i = 0; i < counter_at; i++)
    if (read->args[i] != origin->args[i]) return false;
  return read->args[counter_at] == proof->counter;
}

static void include(tp_core *core, induction *proof, tp_goal goal) {
  const carried_pair pair = {goal.before->tensor, goal.after->tensor};
  for (size_t i = 0; i < proof->pairs.count; i++)
    if (proof->pairs.items[i].before == pair.before && proof->pairs.items[i].after == pair.after)
      return;
  TP_PUSH(core->arena, proof->pairs, pair);
}

/* Hypothesis. Within an induction, any two of the loops' tensors agree at its iteration. The
 * induction must then prove that of them too. */
const tp_theorem *tp_rule_hypothesis(tp_expansion *x, tp_goal goal) {
  tp_step step = tp_begin(x->rules, TP_RULE_HYPOTHESIS);
  for (size_t i = 0; i < x->inductions.count; i++) {
    induction *open = x->inductions.items[i];
    if (!is_current(open, goal.before, open->goal.before) ||
        !is_current(open, goal.after, open->goal.after))
      continue;
    if (!reads_loops_alike(&step, goal)) return NULL;
    include(step.core, open, goal);
    tp_enter_context(&step, open);
    return tp_conclude_step(&step, goal);
  }
  return NULL;
}

/* One side of a pair, at one index of the hypothesis. */
typedef struct {
  const tp_tensor *carried;
  const tp_expr **args;
} side;

static side side_of(tp_core *core, const induction *proof, const tp_expr *origin,
                    const tp_tensor *carried, const tp_expr *const *index) {
  const size_t counter_at = carried->capture_count - 1;
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, tp_param_count(carried));
  for (size_t i = 0; i < counter_at; i++) args[i] = origin->args[i];
  args[counter_at] = proof->counter;
  for (size_t i = 0; i < carried->rank; i++) args[counter_at + 1 + i] = index[i];
  return (side){carried, args};
}

static const tp_expr *at(tp_core *core, side where, const tp_expr *expr) {
  return tp_substitute(core, expr, where.carried->params, where.args,
                       tp_param_count(where.carried));
}

static bool pair_agrees(tp_step *step, tp_expansion *x, const induction *proof, carried_pair pair) {
  tp_core *core = step->core;
  const size_t rank = pair.before->rank;
  const tp_expr **index = tp_indices(core, rank, pair.before->shape);
  const side a = side_of(core, proof, proof->goal.before, pair.before, index);
  const side b = side_of(core, proof, proof->goal.after, pair.after, index);
  const tp_expr *facts = proof->goal.facts;
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t i = 0; i < rank; i++) {
    shape[i] = at(core, a, tp_expand_in(step, x, a.carried->shape[i]));
    if (!tp_demand(step, facts, shape[i], at(core, b, tp_expand_in(step, x, b.carried->shape[i]))))
      return false;
  }
  facts = tp_and(core, facts, tp_in_bounds(core, rank, index, shape));
  const tp_expr *old = at(core, a, tp_expand_in(step, x, a.carried->initial));
  if (!tp_demand(step, facts, old, at(core, b, tp_expand_in(step, x, b.carried->initial))))
    return false;
  const tp_expr *iterations = proof->goal.before->args[a.carried->capture_count - 1];
  old = at(core, a, tp_update_in(step, x, a.carried));
  return tp_demand(step, tp_and(core, facts, tp_lt(core, proof->counter, iterations)), old,
                   at(core, b, tp_update_in(step, x, b.carried)));
}

/* Induction. Two loops agree after as many iterations if each pair in the hypothesis has one shape,
 * agrees at first, and agrees after any iteration before which all pairs did. */
const tp_theorem *tp_rule_induction(tp_expansion *x, tp_goal goal) {
  enum { MAX_NESTING = 16 };
  tp_step step = tp_begin(x->rules, TP_RULE_INDUCTION);
  tp_core *core = step.core;
  if (x->inductions.count > MAX_NESTING || !reads_loops_alike(&step, goal)) return NULL;
  const tp_expr *iterations = goal.before->args[goal.before->tensor->capture_count - 1];
  induction *proof = TP_NEW(core->arena, induction);
  proof->goal = goal;
  proof->counter = tp_variable(core, tp_binary(core, TP_OP_MAX, iterations, tp_index(core, 2)));
  include(core, proof, goal);
  TP_PUSH(core->arena, x->inductions, proof);
  bool holds = true;
  for (size_t i = 0; holds && i < proof->pairs.count; i++)
    holds = pair_agrees(&step, x, proof, proof->pairs.items[i]);
  x->inductions.count--;
  if (!holds) {
    tp_obstacle(&step, goal.facts, NULL, "a loop has no closed form");
    return NULL;
  }
  tp_leave_context(&step, proof);
  /* The loops' bodies were read with this expansion's cuts. */
  if (x->plan.cut) tp_enter_context(&step, x);
  step.draft.derivation.loc = goal.after->tensor->loc;
  return tp_conclude_step(&step, goal);
}
