/* Two loops agree if they start alike and each iteration keeps them so. */
#include "prove/rules/expanding.h"

#include <math.h>

/* The elements of a carried tensor that have the index pinned[d] wherever that is not NULL. */
typedef struct {
  const tp_tensor *carried;
  const tp_expr **pinned;
} region;

/* The dimensions that are not pinned correspond in order. */
typedef struct {
  region before, after;
} carried_pair;

/* The hypothesis: at iteration `counter`, each pair agrees. Pairs join as the search asks for them.
 */
typedef struct tp_induction {
  tp_goal goal; /* The reads that started it, for their captures. */
  const tp_expr *counter;
  TP_LIST(carried_pair) pairs;
} induction;

/* An index is pinned only if it is the same at every iteration: its variables are older than the
 * induction, and those that a step binds are new. */
static region region_of(const tp_expansion *x, const induction *proof, const tp_expr *read) {
  const tp_tensor *carried = read->tensor;
  const tp_expr **pinned = TP_NEW_ARRAY(x->rules->core->arena, const tp_expr *, carried->rank);
  for (size_t d = 0; x->plan.splits_rows && d < carried->rank; d++) {
    const tp_expr *index = read->args[carried->capture_count + d];
    const bool is_older =
        !index->free_count || index->free[index->free_count - 1]->id < proof->counter->id;
    if (is_older && !(index->flags & TP_MAY_BE_UNDEFINED)) pinned[d] = index;
  }
  return (region){carried, pinned};
}

/* The first dimension from `d` on that is not pinned, or the rank. */
static size_t next_free(region part, size_t d) {
  while (d < part.carried->rank && part.pinned[d]) d++;
  return d;
}

static bool is_same_region(region a, region b) {
  bool is_same = a.carried == b.carried;
  for (size_t d = 0; is_same && d < a.carried->rank; d++) is_same = a.pinned[d] == b.pinned[d];
  return is_same;
}

static const tp_expr *iterations_of(const tp_expr *read) {
  return read->args[read->tensor->capture_count - 1];
}

/* A pair stays in the hypothesis once it has been tried, so a hopeless one would spoil the rest. */
static bool start_apart(const tp_tensor *a, const tp_tensor *b) {
  return tp_is_constant(a->initial) && tp_is_constant(b->initial) && tp_is_float(a->type) &&
         islessgreater(a->initial->number.real, b->initial->number.real);
}

/* If the goal reads two loops after as many iterations, and at one index of two regions, the pair
 * of those joins the hypothesis. */
static bool include(tp_step *step, tp_expansion *x, induction *proof, tp_goal goal) {
  enum { MAX_PAIRS_OF_ROWS = 64 };
  const tp_expr *old = goal.before, *new = goal.after;
  if (start_apart(old->tensor, new->tensor) ||
      !tp_demand(step, goal.facts, iterations_of(old), iterations_of(new)))
    return false;
  const carried_pair pair = {region_of(x, proof, old), region_of(x, proof, new)};
  size_t a = next_free(pair.before, 0), b = next_free(pair.after, 0);
  for (; a < old->tensor->rank && b < new->tensor->rank;
       a = next_free(pair.before, a + 1), b = next_free(pair.after, b + 1))
    if (!tp_demand(step, goal.facts, old->args[old->tensor->capture_count + a],
                   new->args[new->tensor->capture_count + b]))
      return false;
  if (a < old->tensor->rank || b < new->tensor->rank) return false;
  for (size_t i = 0; i < proof->pairs.count; i++)
    if (is_same_region(proof->pairs.items[i].before, pair.before) &&
        is_same_region(proof->pairs.items[i].after, pair.after))
      return true;
  if (x->plan.splits_rows && proof->pairs.count == MAX_PAIRS_OF_ROWS) return false;
  TP_PUSH(step->core->arena, proof->pairs, pair);
  return true;
}

static bool is_current(const induction *proof, const tp_expr *read, const tp_expr *origin) {
  if (read->kind != TP_EXPR_READ || read->tensor->loop != origin->tensor->loop) return false;
  const size_t counter_at = read->tensor->capture_count - 1;
  for (size_t i = 0; i < counter_at; i++)
    if (read->args[i] != origin->args[i]) return false;
  return read->args[counter_at] == proof->counter;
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
    if (!include(&step, x, open, goal)) return NULL;
    tp_enter_context(&step, open);
    return tp_conclude_step(&step, goal);
  }
  return NULL;
}

/* One side of a pair, at one index of the hypothesis. */
typedef struct {
  const tp_tensor *carried;
  const tp_expr **args, **index; /* The latter is the end of the former. */
} side;

/* The indices that are not pinned are left NULL. */
static side side_of(tp_core *core, const induction *proof, const tp_expr *origin, region part) {
  const tp_tensor *carried = part.carried;
  const size_t counter_at = carried->capture_count - 1;
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, tp_param_count(carried));
  for (size_t i = 0; i < counter_at; i++) args[i] = origin->args[i];
  args[counter_at] = proof->counter;
  for (size_t d = 0; d < carried->rank; d++) args[counter_at + 1 + d] = part.pinned[d];
  return (side){carried, args, args + counter_at + 1};
}

/* An expanded part of the tensor's definition, in its first `count` parameters. Where it reads an
 * outer loop, that may have got a summary since. */
static const tp_expr *at(tp_step *step, tp_expansion *x, side where, const tp_expr *expr,
                         size_t count) {
  expr = tp_substitute(step->core, expr, where.carried->params, where.args, count);
  return x->plan.splits_rows ? tp_expand_in(step, x, expr) : expr;
}

static const tp_expr *size_of(tp_step *step, tp_expansion *x, side where, size_t d) {
  return at(step, x, where, tp_expand_in(step, x, where.carried->shape[d]),
            where.carried->capture_count);
}

static const tp_expr *is_in_bounds(tp_step *step, tp_expansion *x, side where) {
  const tp_expr *holds = tp_bool(step->core, true);
  for (size_t d = 0; d < where.carried->rank; d++)
    holds = tp_and(step->core, holds,
                   tp_in_range(step->core, where.index[d], size_of(step, x, where, d)));
  return holds;
}

static const tp_expr *initial_at(tp_step *step, tp_expansion *x, side where) {
  return at(step, x, where, tp_expand_in(step, x, where.carried->initial),
            tp_param_count(where.carried));
}

static const tp_expr *update_at(tp_step *step, tp_expansion *x, side where) {
  return at(step, x, where, tp_update_in(step, x, where.carried), tp_param_count(where.carried));
}

static bool pair_agrees(tp_step *step, tp_expansion *x, const induction *proof, carried_pair pair) {
  tp_core *core = step->core;
  const side a = side_of(core, proof, proof->goal.before, pair.before);
  const side b = side_of(core, proof, proof->goal.after, pair.after);
  const tp_expr *facts = proof->goal.facts;
  for (size_t i = next_free(pair.before, 0), j = next_free(pair.after, 0); i < a.carried->rank;
       i = next_free(pair.before, i + 1), j = next_free(pair.after, j + 1)) {
    const tp_expr *size = size_of(step, x, a, i);
    if (!tp_demand(step, facts, size, size_of(step, x, b, j))) return false;
    a.index[i] = b.index[j] = tp_variable(core, a.carried->shape[i]);
  }
  facts = tp_and(core, facts, is_in_bounds(step, x, a));
  if (x->plan.splits_rows) facts = tp_and(core, facts, is_in_bounds(step, x, b));
  const tp_expr *old = initial_at(step, x, a);
  if (!tp_demand(step, facts, old, initial_at(step, x, b))) return false;
  old = update_at(step, x, a);
  facts = tp_and(core, facts, tp_lt(core, proof->counter, iterations_of(proof->goal.before)));
  return tp_demand(step, facts, old, update_at(step, x, b));
}

static bool is_loop(const tp_expr *expr) {
  return expr->kind == TP_EXPR_READ && expr->tensor->loop;
}

/* Induction. Two loops agree after as many iterations if each pair in the hypothesis has one shape,
 * agrees at first, and agrees after any iteration before which all pairs did. A pair need agree
 * only in bounds, where alone it is read. */
const tp_theorem *tp_rule_induction(tp_expansion *x, tp_goal goal) {
  enum { MAX_NESTING = 16 };
  tp_step step = tp_begin(x->rules, TP_RULE_INDUCTION);
  tp_core *core = step.core;
  if (x->inductions.count > MAX_NESTING || !is_loop(goal.before) || !is_loop(goal.after))
    return NULL;
  const tp_expr *iterations = iterations_of(goal.before);
  induction *proof = TP_NEW(core->arena, induction);
  proof->goal = goal;
  proof->counter = tp_variable(core, tp_binary(core, TP_OP_MAX, iterations, tp_index(core, 2)));
  if (!include(&step, x, proof, goal)) return NULL;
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
