#include "prove/rules/summary.h"

#include "base/stack.h"
#include "core/sum.h"
#include "prove/rules/expand.h"
#include "prove/rules/safety.h"
#include "prove/rules/shift.h"
#include "prove/search/refine.h"
#include "prove/search/witness.h"

/* One element of one carried tensor: next = step(old), starting from `initial`. */
typedef struct {
  tp_prover *prover;
  tp_core *core;
  const tp_loop *loop;
  const tp_summary *summaries;
  const tp_tensor *carried;
  const tp_expr *facts, *old, *step, *initial, *iterations;
  const tp_expr *maximum; /* A read of another carried tensor, which may rescale this one. */
  tp_table holds_old;
} recurrence;

const tp_expr *tp_apply_summary(tp_core *core, const tp_summary *summary, const tp_expr *read) {
  if (!summary->value) return NULL;
  const tp_tensor *carried = read->tensor;
  const tp_expr **params =
      TP_COPY_ARRAY(core->arena, const tp_expr *, carried->params, read->arg_count);
  params[carried->capture_count - 1] = summary->iterations;
  return tp_substitute(core, summary->value, params, read->args, read->arg_count);
}

static bool is_read_of_loop(const recurrence *r, const tp_expr *expr) {
  return expr->kind == TP_EXPR_READ && expr->tensor->loop == r->loop;
}

static bool holds_old(recurrence *r, const tp_expr *expr) {
  if (expr == r->old || !(expr->flags & TP_HAS_CARRIED_READ)) return expr == r->old;
  tp_table_entry *entry = tp_table_entry_at(&r->holds_old, expr);
  if (!entry->value) {
    tp_check_stack(r->core->ctx);
    bool found = false;
    for (size_t i = 0; i < expr->arg_count; i++) found = found || holds_old(r, expr->args[i]);
    entry->value = tp_bool(r->core, found);
  }
  return tp_is_true(entry->value);
}

/* An inner loop that stayed a read may use what this one carries, out of sight. */
static tp_walk_step stop_at_other_state(void *user, const tp_expr *expr) {
  const recurrence *r = user;
  if (expr == r->old || !(expr->flags & TP_HAS_CARRIED_READ)) return TP_WALK_PAST;
  const bool is_later = expr->kind == TP_EXPR_READ && expr->tensor->loop &&
                        expr->tensor->id >= r->loop->carried[0]->id;
  return is_later ? TP_WALK_STOP : TP_WALK_INTO;
}

static const tp_expr *visit_summarized(tp_rewriter *rewriter, const tp_expr *expr) {
  const recurrence *r = rewriter->user;
  if (!(expr->flags & TP_HAS_CARRIED_READ)) return expr;
  if (!is_read_of_loop(r, expr)) return NULL;
  const tp_expr *read = tp_rewrite_args(rewriter, expr);
  const tp_expr *value =
      is_read_of_loop(r, read)
          ? tp_apply_summary(r->core, &r->summaries[read->tensor->position], read)
          : NULL;
  return value ? value : read;
}

/* With the summaries found so far in place of reads. */
static const tp_expr *with_summaries(recurrence *r, const tp_expr *expr) {
  return tp_rewrite(&(tp_rewriter){.core = r->core, .visit = visit_summarized, .user = r}, expr);
}

/* Reshapes spell the element's own index in ways that only Z3 sees through. */
static const tp_expr *unify_reads(recurrence *r, const tp_expr *facts, const tp_expr *expr) {
  tp_core *core = r->core;
  if (!tp_walk(core, expr, stop_at_other_state, r) || expr->kind == TP_EXPR_REDUCE) return expr;
  tp_check_deadline(core);
  if (expr->kind == TP_EXPR_READ) {
    bool is_own = expr->tensor == r->carried;
    for (size_t i = 0; is_own && i < expr->arg_count; i++)
      is_own =
          tp_is_index_condition(r->prover, expr->args[i]) &&
          tp_proves(r->prover, facts, tp_eq(core, expr->args[i], r->old->args[i]), "own-element");
    return is_own ? r->old : expr;
  }
  const bool is_branch =
      expr->kind == TP_EXPR_SELECT && tp_is_index_condition(r->prover, expr->args[0]);
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) {
    const tp_expr *taken = i == 1                ? expr->args[0]
                           : i == 2 && is_branch ? tp_not(core, expr->args[0])
                                                 : NULL;
    args[i] =
        unify_reads(r, is_branch && taken ? tp_and(core, facts, taken) : facts, expr->args[i]);
  }
  return tp_rebuild(core, expr, args);
}

/* Where the step is anything but `old`. */
static const tp_expr *touch_condition(recurrence *r, const tp_expr *expr) {
  if (expr->kind != TP_EXPR_SELECT || !holds_old(r, expr) ||
      !tp_is_index_condition(r->prover, expr->args[0]))
    return tp_bool(r->core, expr != r->old);
  tp_check_deadline(r->core);
  const tp_expr *condition = expr->args[0], *then = touch_condition(r, expr->args[1]);
  return tp_or(r->core, tp_and(r->core, condition, then),
               tp_and(r->core, tp_not(r->core, condition), touch_condition(r, expr->args[2])));
}

static const tp_expr *at_iteration(const recurrence *r, const tp_expr *expr, const tp_expr *when) {
  return tp_substitute(r->core, expr, &r->loop->counter, &when, 1);
}

/* The step of iteration `when` alone, if that has run and touches the element. */
static const tp_expr *stepped_once(recurrence *r, const tp_expr *touches, const tp_expr *when) {
  tp_core *core = r->core;
  const tp_expr *step = tp_prune(r->prover, tp_and(core, r->facts, touches), r->step);
  const tp_expr *has_run =
      tp_and(core, tp_in_range(core, when, r->iterations), at_iteration(r, touches, when));
  return tp_select(core, has_run, at_iteration(r, tp_replace(core, step, r->old, r->initial), when),
                   r->initial);
}

/* Parallel tiling: one iteration owns each element. */
static const tp_expr *by_owner(recurrence *r, const tp_expr *touches) {
  tp_core *core = r->core;
  const tp_exprs owners = tp_guess_last(r->prover, touches, r->loop->counter);
  for (size_t i = 0; i < owners.count; i++)
    if (tp_proves(r->prover, tp_and(core, r->facts, touches),
                  tp_eq(core, r->loop->counter, owners.items[i]), "loop-owner"))
      return stepped_once(r, touches, owners.items[i]);
  return NULL;
}

/* Overwriting: of the iterations that have run, the last one to touch the element decides. */
static const tp_expr *by_last_writer(recurrence *r, const tp_expr *touches) {
  tp_core *core = r->core;
  const tp_expr *counter = r->loop->counter, *facts = tp_and(core, r->facts, touches);
  if (holds_old(r, tp_prune(r->prover, facts, r->step))) return NULL;
  facts = tp_and(core, facts,
                 tp_and(core, tp_lt(core, counter, r->iterations),
                        tp_le(core, r->iterations, r->loop->trip_count)));
  const tp_expr *latest = tp_offset(core, r->iterations, -1);
  tp_exprs writers = tp_guess_last(r->prover, touches, counter);
  TP_PUSH(core->arena, writers, latest);
  for (size_t i = 0; i < writers.count; i++) {
    const tp_expr *last = tp_binary(core, TP_OP_MIN, writers.items[i], latest);
    if (tp_proves(r->prover, facts,
                  tp_and(core, tp_le(core, counter, last), at_iteration(r, touches, last)),
                  "loop-last-writer"))
      return stepped_once(r, touches, last);
  }
  return NULL;
}

static tp_op accumulating_op(recurrence *r, const tp_expr *expr) {
  while (expr->kind == TP_EXPR_SELECT)
    expr = expr->args[expr->args[1] != r->old && holds_old(r, expr->args[1]) ? 1 : 2];
  if (expr->kind == TP_EXPR_SUM) return TP_OP_ADD;
  return expr->kind == TP_EXPR_OP && tp_op_can_reduce(expr->op) ? expr->op : TP_OP_COUNT;
}

/* The x for which `expr` is op(old, x), or NULL. */
static const tp_expr *accumulated(recurrence *r, tp_op op, const tp_expr *expr) {
  tp_core *core = r->core;
  tp_check_deadline(core);
  tp_check_stack(core->ctx);
  if (expr == r->old) return tp_identity(core, op, expr->type);
  if (expr->kind == TP_EXPR_SUM && op == TP_OP_ADD) {
    const tp_expr *rest = tp_sub(core, expr, r->old);
    return holds_old(r, rest) ? NULL : rest;
  }
  if (expr->kind == TP_EXPR_SELECT && !holds_old(r, expr->args[0])) {
    const tp_expr *then = accumulated(r, op, expr->args[1]);
    const tp_expr *otherwise = then ? accumulated(r, op, expr->args[2]) : NULL;
    return otherwise ? tp_select(core, expr->args[0], then, otherwise) : NULL;
  }
  if (!tp_is_op(expr, op) || holds_old(r, expr->args[0]) == holds_old(r, expr->args[1]))
    return NULL;
  const bool at = holds_old(r, expr->args[1]);
  const tp_expr *inner = accumulated(r, op, expr->args[at]);
  return inner ? tp_binary(core, op, inner, expr->args[!at]) : NULL;
}

static const tp_expr *reduced_over_iterations(recurrence *r, tp_op op, const tp_expr *term) {
  tp_core *core = r->core;
  if (tp_is_float(term->type) && !tp_op_is_idempotent(op)) r->prover->laws |= TP_LAW_REORDER;
  if (op == TP_OP_ADD && tp_is_pure(term) && term->type == TP_INDEX &&
      !tp_uses(term, r->loop->counter))
    return tp_mul(core, term, r->iterations);
  const tp_expr *variable = tp_variable(core, r->iterations);
  return tp_reduce(core, op, variable, r->iterations, at_iteration(r, term, variable));
}

/* Reduction tiling. The part of the guard that no iteration changes stays outside, where an
 * enclosing loop finds its owner. */
static const tp_expr *by_reduction(recurrence *r, const tp_expr *touches) {
  tp_core *core = r->core;
  const tp_op op = accumulating_op(r, r->step);
  const tp_expr *term = op == TP_OP_COUNT ? NULL : accumulated(r, op, r->step);
  if (!term) return NULL;
  const tp_expr *guard = tp_weaken(core, touches, r->loop->counter);
  term = tp_prune(r->prover, tp_and(core, r->facts, guard), term);
  return tp_select(core, guard,
                   tp_binary(core, op, r->initial, reduced_over_iterations(r, op, term)),
                   r->initial);
}

static tp_walk_step find_running_maximum(void *user, const tp_expr *expr) {
  recurrence *r = user;
  if (!is_read_of_loop(r, expr) || !r->summaries[expr->tensor->position].value)
    return expr->flags & TP_HAS_CARRIED_READ ? TP_WALK_INTO : TP_WALK_PAST;
  r->maximum = expr;
  return TP_WALK_STOP;
}

/* Online softmax: with m the running maximum, old * E(m) grows by plain addition. So the result is
 * as if every iteration had subtracted the last maximum. */
static const tp_expr *by_rescaling(recurrence *r, const tp_expr *step,
                                   const tp_expr *const *steps) {
  tp_core *core = r->core;
  if (!r->prover->is_finite || !(step->flags & TP_HAS_EXP) ||
      !tp_walk(core, step, find_running_maximum, r))
    return NULL;
  const tp_expr *maximum = r->maximum;
  const tp_tensor *running = maximum->tensor;
  const size_t counter_at = running->capture_count - 1;
  for (size_t i = 0; i < maximum->free_count; i++)
    if (!tp_uses(r->old, maximum->free[i])) return NULL;
  for (size_t i = running->capture_count; i < maximum->arg_count; i++)
    if (!tp_is_pure(maximum->args[i]) || tp_uses(maximum->args[i], r->loop->counter)) return NULL;

  tp_rescaling found;
  if (!tp_find_rescaling(r->prover, r->facts, step, r->old, maximum, &found)) return NULL;
  const tp_expr *next = tp_substitute(core, steps[running->position], running->params,
                                      maximum->args, maximum->arg_count);
  const tp_expr *first =
      with_summaries(r, tp_read_with(core, maximum, counter_at, tp_index(core, 0)));
  const tp_expr *term = found.added;
  const tp_expr *peak = with_summaries(r, tp_binary(core, TP_OP_MAXNUM, maximum, found.peak));
  const tp_expr *rest = tp_replace(core, term, found.next_shift, first);
  if (holds_old(r, term) || tp_walk(core, rest, stop_at_other_state, r) ||
      !tp_refines(r->prover, r->facts, found.next_shift, next) ||
      !tp_refines(r->prover, r->facts, next, found.next_shift) ||
      !tp_proves(r->prover, r->facts, tp_finite_maximum(r->prover, with_summaries(r, next)),
                 "finite-maximum") ||
      !tp_proves(r->prover, r->facts, tp_surely_finite(r->prover, r->initial), "finite-start"))
    return NULL;
  /* A running maximum that starts at NaN makes the first rescaling NaN too. */
  if (!tp_is_below_infinity(r->prover, first) ||
      !tp_is_peak(r->prover, r->facts, with_summaries(r, next), peak))
    return NULL;

  r->prover->laws |= TP_LAW_SHIFT | TP_LAW_ALGEBRA;
  const tp_expr *last = with_summaries(r, tp_read_with(core, maximum, counter_at, r->iterations));
  const tp_expr *start = tp_mul(
      core, r->initial,
      tp_unary(core, found.exponential, tp_add(core, first, tp_unary(core, TP_OP_NEG, last))));
  const tp_expr *sum =
      reduced_over_iterations(r, TP_OP_ADD, tp_replace(core, term, found.next_shift, last));
  return tp_select(core, tp_lt(core, tp_index(core, 0), r->iterations), tp_add(core, start, sum),
                   r->initial);
}

static const tp_expr *solve(recurrence *r, const tp_expr *const *steps) {
  const tp_expr *step =
      unify_reads(r, r->facts, tp_prune(r->prover, r->facts, steps[r->carried->position]));
  const tp_expr *value = by_rescaling(r, step, steps);
  if (value) return value;
  r->step = with_summaries(r, step);
  if (r->step == r->old) return r->initial;
  if (tp_walk(r->core, r->step, stop_at_other_state, r)) return NULL;
  const tp_expr *touches = touch_condition(r, r->step);
  value = by_owner(r, touches);
  if (!value) value = by_reduction(r, touches);
  return value ? value : by_last_writer(r, touches);
}

const tp_summary *tp_summarize(tp_prover *prover, const tp_loop *loop,
                               const tp_expr *const *steps) {
  tp_core *core = prover->core;
  tp_summary *summaries = TP_NEW_ARRAY(core->arena, tp_summary, loop->count);
  const tp_expr *running = tp_and(core, tp_scope_condition(core, loop->outer),
                                  tp_lt(core, loop->counter, loop->trip_count));
  for (bool has_progressed = true; has_progressed;) {
    has_progressed = false;
    for (size_t i = 0; i < loop->count; i++) {
      if (summaries[i].value) continue;
      const tp_tensor *carried = loop->carried[i];
      const tp_expr *in_bounds = tp_in_bounds(
          core, carried->rank, carried->params + carried->capture_count, carried->shape);
      recurrence r = {.prover = prover,
                      .core = core,
                      .loop = loop,
                      .summaries = summaries,
                      .carried = carried,
                      .facts = tp_expand(prover, tp_and(core, running, in_bounds)),
                      .old = tp_read_params(core, carried, carried->params),
                      .initial = tp_expand(prover, carried->initial),
                      .iterations = tp_variable(core, tp_offset(core, loop->trip_count, 1)),
                      .holds_old = {.arena = core->arena}};
      summaries[i] = (tp_summary){r.iterations, solve(&r, steps)};
      has_progressed |= summaries[i].value != NULL;
    }
  }
  return summaries;
}
