/* Expansion. A read equals the body of its tensor at those indices, a loop that has not run its
 * initial value, and one that has its last iteration or its summary. The lowering sees to it that,
 * where the requirements hold, every read is in bounds and within its tensor's scope. */
#include "base/stack.h"
#include "core/loop.h"
#include "core/sum.h"
#include "prove/rules/expanding.h"

enum { MAX_UNROLLED = 16 };

typedef struct {
  const tp_expr *value;
  const tp_theorem *grounds; /* NULL if it rests on the definitions alone. */
} expanded;

typedef struct {
  const tp_summary *summaries; /* NULL while they are being found. */
} loop_state;

tp_expansion *tp_expansion_create(tp_rules *rules, tp_expansion_plan plan) {
  const tp_table empty = {.arena = rules->core->arena};
  const tp_expansion expansion = {rules, plan, {empty, empty}, empty, empty, false, {0}};
  return TP_COPY_ARRAY(rules->core->arena, tp_expansion, &expansion, 1);
}

static const tp_summary *summaries_of(tp_expansion *x, const tp_loop *loop) {
  tp_table_entry *entry = tp_table_entry_at(&x->loops, loop);
  if (!entry->value) {
    loop_state *state = TP_NEW(x->rules->core->arena, loop_state);
    entry->value = state;
    const bool was_exact = x->is_exact;
    x->is_exact = false;
    state->summaries = x->plan.keeps && x->plan.keeps(x->rules->core, loop)
                           ? TP_NEW_ARRAY(x->rules->core->arena, tp_summary, loop->count)
                           : tp_summarize(x, loop);
    x->is_exact = was_exact;
  }
  return ((const loop_state *)entry->value)->summaries;
}

const tp_expr *tp_update_in(tp_step *step, tp_expansion *x, const tp_tensor *carried) {
  summaries_of(x, carried->loop);
  return tp_expand_in(step, x, carried->body);
}

static const tp_expr *at_args(tp_core *core, const tp_expr *expr, const tp_expr *read) {
  return tp_substitute(core, expr, read->tensor->params, read->args, read->arg_count);
}

/* The value that iteration number `counter` leaves. */
static const tp_expr *unroll(tp_step *step, tp_expansion *x, const tp_expr *read,
                             const tp_expr *counter) {
  const tp_tensor *carried = read->tensor;
  const tp_expr *earlier = tp_read_with(step->core, read, carried->capture_count - 1, counter);
  return tp_expand_in(step, x, at_args(step->core, carried->body, earlier));
}

static const tp_expr *expand_carried(tp_step *step, tp_expansion *x, const tp_expr *read) {
  tp_core *core = step->core;
  const tp_tensor *carried = read->tensor;
  const tp_expr *iterations = read->args[carried->capture_count - 1], *zero = tp_index(core, 0);
  if (iterations->high <= 0 || tp_is_loop_invariant(core, carried))
    return tp_expand_in(step, x, at_args(core, carried->initial, read));
  if (carried->loop->trip_count->high == 1) {
    const tp_expr *stepped = unroll(step, x, read, zero);
    return tp_select(core, tp_lt(core, zero, iterations), stepped,
                     tp_expand_in(step, x, at_args(core, carried->initial, read)));
  }
  const tp_summary *summaries = summaries_of(x, carried->loop);
  if (!summaries) return read;
  const tp_expr *summarized = tp_apply_summary(step, &summaries[carried->position], read);
  if (summarized)
    return summarized->flags & TP_HAS_CARRIED_READ ? tp_expand_in(step, x, summarized) : summarized;
  const bool is_short = tp_is_constant(iterations) && iterations->high <= MAX_UNROLLED;
  return is_short && x->plan.unrolls ? unroll(step, x, read, tp_offset(core, iterations, -1))
                                     : read;
}

static const tp_expr *expand_read(tp_step *step, tp_expansion *x, const tp_expr *read) {
  const tp_tensor *tensor = read->tensor;
  const tp_expr *value = x->plan.cut ? tp_cut_read(step, x, read) : NULL;
  if (value || !tensor->body) return value ? value : read;
  value = tensor->kind == TP_TENSOR_CARRIED
              ? expand_carried(step, x, read)
              : tp_expand_in(step, x, at_args(step->core, tensor->body, read));
  tp_table_entry *origin = tp_table_entry_at(&step->rules->origins, value);
  if (!origin->value) origin->value = tensor;
  return value;
}

static const tp_expr *expand_operands(tp_step *step, tp_expansion *x, const tp_expr *expr) {
  const tp_expr **args = TP_NEW_ARRAY(step->core->arena, const tp_expr *, expr->arg_count);
  bool has_changed = false;
  for (size_t i = 0; i < expr->arg_count; i++) {
    args[i] = tp_expand_in(step, x, expr->args[i]);
    has_changed |= args[i] != expr->args[i];
    if (expr->kind == TP_EXPR_SELECT && tp_is_constant(args[0]))
      return tp_expand_in(step, x, expr->args[tp_is_true(args[0]) ? 1 : 2]);
  }
  return has_changed ? tp_rebuild(step->core, expr, args) : expr;
}

/* A select whose comparison is expanded like its arms, if they meet where it turns; else NULL. */
static const tp_expr *expand_continuous_choice(tp_step *step, tp_expansion *x,
                                               const tp_expr *expr) {
  tp_core *core = step->core;
  const tp_expr *test = expr->args[0];
  bool is_negated = false;
  while (!tp_is_threshold(test)) {
    const bool negates = tp_is_op(test, TP_OP_XOR) && tp_is_true(test->args[1]);
    if (!negates && (test->kind != TP_EXPR_READ || test->tensor->kind != TP_TENSOR_COMPUTED))
      return NULL;
    is_negated ^= negates;
    test = negates ? test->args[0] : at_args(core, test->tensor->body, test);
  }
  test = expand_operands(step, x, test);
  const tp_expr *then = tp_expand_in(step, x, expr->args[1 + is_negated]);
  const tp_expr *choice =
      tp_select(core, test, then, tp_expand_in(step, x, expr->args[2 - is_negated]));
  return tp_is_continuous_choice(core, choice) ? choice : NULL;
}

/* A rounding that a law changes can become a whole unit at a step or a comparison. */
static const tp_expr *expand_operands_with_care(tp_step *step, tp_expansion *x,
                                                const tp_expr *expr) {
  const bool chooses =
      expr->kind == TP_EXPR_SELECT && expr->args[0]->flags & (TP_HAS_FLOAT | TP_HAS_COMPUTED_READ);
  const bool is_free =
      step->rules->before->freedoms.all[TP_OP_ADD] & (TP_FREE_CONTRACT | TP_FREE_REASSOCIATE);
  if (x->is_exact || is_free || !(chooses || tp_is_step(expr) || tp_is_threshold(expr)))
    return expand_operands(step, x, expr);
  const tp_expr *result = chooses ? expand_continuous_choice(step, x, expr) : NULL;
  if (result) return result;
  *step = tp_begin(step->rules, TP_RULE_NONE);
  x->is_exact = !chooses;
  result = expand_operands(step, x, expr);
  x->is_exact = false;
  return result;
}

static const tp_expr *expand_node(tp_step *step, tp_expansion *x, const tp_expr *expr) {
  tp_core *core = step->core;
  const tp_expr *result = expand_operands_with_care(step, x, expr);
  if (expr->kind == TP_EXPR_READ && result->kind == TP_EXPR_READ && result->tensor == expr->tensor)
    return expand_read(step, x, result);
  if (tp_is_op(result, TP_OP_SUB))
    return tp_add(core, result->args[0], tp_unary(core, TP_OP_NEG, result->args[1]));
  if (tp_is_op(result, TP_OP_FMA) && tp_takes_floats_as_finite(step->rules) && !x->is_exact) {
    tp_use_laws(step, TP_LAW_FUSE);
    return tp_add(core, tp_mul(core, result->args[0], result->args[1]), result->args[2]);
  }
  return result;
}

const tp_expr *tp_expand_in(tp_step *step, tp_expansion *x, const tp_expr *expr) {
  if (tp_is_pure(expr)) return tp_with_aliases(x->rules, expr);
  const expanded *known = tp_table_get_at(&x->done[x->is_exact], expr);
  if (!known) {
    tp_check_stack(step->core->ctx);
    tp_spend(step->core, 1);
    tp_step own = tp_begin(x->rules, TP_RULE_NONE);
    expanded found = {expand_node(&own, x, expr), NULL};
    const tp_derivation *used = &own.draft.derivation;
    if (used->own_laws || used->premises.count > 1)
      found.grounds = tp_conclude_step(&own, (tp_goal){0});
    else if (used->premises.count)
      found.grounds = used->premises.items[0];
    TP_ASSERT(found.grounds || !used->laws);
    known = tp_table_entry_at(&x->done[x->is_exact], expr)->value =
        TP_COPY_ARRAY(step->core->arena, expanded, &found, 1);
  }
  const tp_derivation *used = &step->draft.derivation;
  if (!used->premises.count || used->premises.items[used->premises.count - 1] != known->grounds)
    tp_use(step, known->grounds);
  return known->value;
}

const tp_expr *tp_expanded(tp_expansion *x, const tp_expr *expr) {
  tp_step unused = tp_begin(x->rules, TP_RULE_NONE);
  return tp_expand_in(&unused, x, expr);
}
