/* Setting up the recurrence of each tensor that a loop carries. */
#include "prove/rules/recurrence.h"

#include "base/stack.h"
#include "core/sum.h"

const tp_expr *tp_apply_summary(tp_step *step, const tp_summary *summary, const tp_expr *read) {
  if (!summary->value) return NULL;
  const tp_tensor *carried = read->tensor;
  const tp_expr **params =
      TP_COPY_ARRAY(step->core->arena, const tp_expr *, carried->params, read->arg_count);
  params[carried->capture_count - 1] = summary->iterations;
  tp_use(step, summary->theorem);
  return tp_substitute(step->core, summary->value, params, read->args, read->arg_count);
}

bool tp_holds_old(tp_recurrence *r, const tp_expr *expr) {
  if (expr == r->old || !(expr->flags & TP_HAS_CARRIED_READ)) return expr == r->old;
  tp_table_entry *entry = tp_table_entry_at(&r->holds_old, expr);
  if (!entry->value) {
    tp_check_stack(r->core->ctx);
    bool found = false;
    for (size_t i = 0; i < expr->arg_count; i++) found = found || tp_holds_old(r, expr->args[i]);
    entry->value = tp_bool(r->core, found);
  }
  return tp_is_true(entry->value);
}

/* An inner loop that stayed a read may use what this one carries, out of sight. */
static tp_walk_step stop_at_other_state(void *user, const tp_expr *expr) {
  const tp_recurrence *r = user;
  if (expr == r->old || !(expr->flags & TP_HAS_CARRIED_READ)) return TP_WALK_PAST;
  const bool is_later = expr->kind == TP_EXPR_READ && expr->tensor->loop &&
                        expr->tensor->id >= r->carried->loop->carried[0]->id;
  return is_later ? TP_WALK_STOP : TP_WALK_INTO;
}

bool tp_reads_other_state(tp_recurrence *r, const tp_expr *expr) {
  return tp_walk(r->core, expr, stop_at_other_state, r);
}

static tp_walk_step stop_at_own_state(void *user, const tp_expr *expr) {
  const tp_recurrence *r = user;
  if (expr == r->old || !(expr->flags & TP_HAS_CARRIED_READ)) return TP_WALK_PAST;
  const bool is_own = expr->kind == TP_EXPR_READ && expr->tensor->loop == r->carried->loop;
  return is_own ? TP_WALK_STOP : TP_WALK_INTO;
}

typedef struct {
  tp_recurrence *r;
  tp_step *step;
} summarizing;

static const tp_expr *visit_summarized(tp_rewriter *rewriter, const tp_expr *expr) {
  const summarizing *state = rewriter->user;
  if (!(expr->flags & TP_HAS_CARRIED_READ)) return expr;
  if (expr->kind != TP_EXPR_READ || expr->tensor->loop != state->r->carried->loop) return NULL;
  const tp_expr *read = tp_rewrite_args(rewriter, expr);
  if (read->kind != TP_EXPR_READ) return read;
  const tp_expr *value =
      tp_apply_summary(state->step, &state->r->summaries[read->tensor->position], read);
  return value ? value : read;
}

const tp_expr *tp_with_summaries(tp_recurrence *r, tp_step *step, const tp_expr *expr) {
  summarizing state = {r, step};
  return tp_rewrite(&(tp_rewriter){.core = r->core, .visit = visit_summarized, .user = &state},
                    expr);
}

/* Whether `read` is of an element of the loop's state that no earlier iteration can have changed.
 */
static bool is_untouched(tp_recurrence *r, const tp_expr *facts, const tp_expr *read) {
  tp_core *core = r->core;
  const tp_tensor *carried = read->tensor;
  const tp_expr *counter = r->carried->loop->counter;
  bool applies = r->expansion->plan.splits_rows && carried->loop == r->carried->loop;
  for (size_t i = 0; applies && i < read->arg_count; i++)
    applies = i < carried->capture_count ? read->args[i] == r->old->args[i]
                                         : tp_is_on_indices(core, read->args[i]);
  if (!applies) return false;
  const tp_expr **args = TP_COPY_ARRAY(core->arena, const tp_expr *, read->args, read->arg_count);
  const tp_expr *earlier = args[carried->capture_count - 1] =
      tp_variable(core, carried->loop->trip_count);
  const tp_expr *may_change = tp_substitute(core, tp_loop_may_change(core, carried),
                                            carried->params, args, read->arg_count);
  return tp_shows(&r->grounds, tp_and(core, facts, tp_lt(core, earlier, counter)),
                  tp_not(core, may_change), "untouched-element");
}

/* An index that is read from a tensor is known only by the condition of the store that uses it. */
static bool is_defined_index(const tp_expr *expr) {
  return !(expr->flags & (TP_MAY_BE_UNDEFINED | TP_HAS_REDUCE | TP_HAS_FLOAT));
}

/* Reshapes spell the element's own index in ways that only Z3 sees through. */
static const tp_expr *unify_read(tp_recurrence *r, const tp_expr *facts, const tp_expr *read) {
  tp_core *core = r->core;
  bool is_own = read->tensor == r->carried;
  for (size_t i = 0; is_own && i < read->arg_count; i++)
    is_own =
        is_defined_index(read->args[i]) &&
        tp_shows(&r->grounds, facts, tp_eq(core, read->args[i], r->old->args[i]), "own-element");
  if (is_own) return r->old;
  if (!is_untouched(r, facts, read)) return read;
  const tp_expr *initial = tp_expand_in(&r->grounds, r->expansion, read->tensor->initial);
  return tp_substitute(core, initial, read->tensor->params, read->args, read->arg_count);
}

static const tp_expr *unify_reads(tp_recurrence *r, const tp_expr *facts, const tp_expr *expr) {
  tp_core *core = r->core;
  if (expr->kind == TP_EXPR_REDUCE || !tp_reads_other_state(r, expr)) return expr;
  tp_check_stack(core->ctx);
  tp_spend(core, 16);
  if (expr->kind == TP_EXPR_READ) return unify_read(r, facts, expr);
  const bool branches = expr->kind == TP_EXPR_SELECT && is_defined_index(expr->args[0]);
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) {
    const tp_expr *known = facts;
    if (branches && i > 0)
      known = tp_and(core, facts, i == 1 ? expr->args[0] : tp_not(core, expr->args[0]));
    args[i] = unify_reads(r, known, expr->args[i]);
  }
  return tp_rebuild(core, expr, args);
}

/* Something on indices alone that `condition` implies. */
static const tp_expr *part_on_indices(tp_core *core, const tp_expr *condition) {
  if (tp_is_on_indices(core, condition)) return condition;
  if (!tp_is_op(condition, TP_OP_AND)) return tp_bool(core, true);
  tp_check_stack(core->ctx);
  tp_spend(core, 1);
  const tp_expr *first = part_on_indices(core, condition->args[0]);
  return tp_and(core, first, part_on_indices(core, condition->args[1]));
}

/* Holds wherever the update is anything but the old value. */
static const tp_expr *touch_condition(tp_recurrence *r, const tp_expr *expr) {
  tp_core *core = r->core;
  /* A store whose row is read from a tensor still has a known column. */
  if (expr->kind == TP_EXPR_SELECT && expr->args[2] == r->old && !tp_branch_of(core, expr) &&
      is_defined_index(expr->args[0]))
    return part_on_indices(core, expr->args[0]);
  const tp_expr *condition = tp_holds_old(r, expr) ? tp_branch_of(core, expr) : NULL;
  if (!condition) return tp_bool(core, expr != r->old);
  tp_spend(core, 1);
  const tp_expr *then = tp_and(core, condition, touch_condition(r, expr->args[1]));
  return tp_or(core, then,
               tp_and(core, tp_not(core, condition), touch_condition(r, expr->args[2])));
}

const tp_expr *tp_recurrence_counter(const tp_recurrence *r) {
  return r->carried->loop->counter;
}

const tp_expr *tp_recurrence_latest(const tp_recurrence *r) {
  return tp_offset(r->core, r->iterations, -1);
}

const tp_expr *tp_recurrence_touches(const tp_recurrence *r) {
  return r->touches;
}

tp_step tp_begin_summary(tp_recurrence *r, tp_rule rule) {
  tp_step step = tp_begin(r->grounds.rules, rule);
  const tp_derivation *grounds = &r->grounds.draft.derivation;
  for (size_t i = 0; i < grounds->premises.count; i++) tp_use(&step, grounds->premises.items[i]);
  step.draft.derivation.query_count = grounds->query_count;
  step.draft.derivation.loc = r->carried->loc;
  return step;
}

bool tp_conclude_summary(tp_recurrence *r, tp_step *step, const tp_expr *value) {
  /* A summary is used at every point, and a hypothesis holds at one. */
  for (size_t i = 0; i < step->draft.contexts.count; i++)
    if (step->draft.contexts.items[i] != r->expansion) return false;
  const tp_theorem *theorem = tp_conclude_step(step, (tp_goal){0});
  if (theorem) r->summaries[r->carried->position] = (tp_summary){r->iterations, value, theorem};
  return theorem;
}

static void summarize(tp_expansion *x, const tp_tensor *carried, tp_summary *summaries) {
  tp_rules *rules = x->rules;
  tp_core *core = rules->core;
  const tp_loop *loop = carried->loop;
  tp_recurrence r = {.grounds = tp_begin(rules, TP_RULE_NONE),
                     .expansion = x,
                     .core = core,
                     .carried = carried,
                     .summaries = summaries,
                     .old = tp_read_params(core, carried, carried->params),
                     .holds_old = {.arena = core->arena}};
  const tp_expr *running = tp_and(core, tp_scope_condition(core, loop->outer),
                                  tp_lt(core, loop->counter, loop->trip_count));
  const tp_expr *in_bounds =
      tp_in_bounds(core, carried->rank, tp_dimensions_of(carried), carried->shape);
  r.facts = tp_expand_in(&r.grounds, x, tp_and(core, running, in_bounds));
  r.initial = tp_expand_in(&r.grounds, x, carried->initial);
  r.iterations = tp_variable(core, tp_offset(core, loop->trip_count, 1));
  const tp_expr *body = tp_expand_in(&r.grounds, x, carried->body);
  r.raw_update = unify_reads(&r, r.facts, tp_prune(rules, r.facts, body));
  r.update = tp_with_summaries(&r, &r.grounds, r.raw_update);
  const bool stands_alone = !tp_reads_other_state(&r, r.update);
  r.has_inner_state =
      !stands_alone && x->plan.splits_rows && !tp_walk(core, r.update, stop_at_own_state, &r);
  if (stands_alone || r.has_inner_state) r.touches = touch_condition(&r, r.update);
  if (r.has_inner_state)
    r.touches = tp_and(core, r.touches, tp_with_aliases(rules, tp_loop_may_change(core, carried)));
  rules->tactics.summarize(rules->tactics.user, &r);
}

const tp_summary *tp_summarize(tp_expansion *x, const tp_loop *loop) {
  tp_summary *summaries = TP_NEW_ARRAY(x->rules->core->arena, tp_summary, loop->count);
  for (bool has_progressed = true; has_progressed;) {
    has_progressed = false;
    for (size_t i = 0; i < loop->count; i++) {
      if (summaries[i].value) continue;
      summarize(x, loop->carried[i], summaries);
      has_progressed |= summaries[i].value != NULL;
    }
  }
  return summaries;
}
