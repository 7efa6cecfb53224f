#include "prove/search/refine.h"

#include "base/stack.h"
#include "prove/rules/constants.h"
#include "prove/rules/enumerate.h"
#include "prove/rules/pieces.h"
#include "prove/rules/safety.h"

uint64_t tp_inputs_read(tp_prover *prover, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_INPUT_READ)) return 0;
  if (expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_ARGUMENT)
    return (uint64_t)1 << expr->tensor->position % 64;
  tp_table_entry *entry = tp_table_entry_at(&prover->inputs_read, expr);
  if (!entry->value) {
    tp_check_stack(prover->core->ctx);
    uint64_t inputs = 0;
    for (size_t i = expr->kind == TP_EXPR_SELECT && tp_is_index_condition(prover, expr->args[0]);
         i < expr->arg_count; i++)
      inputs |= tp_inputs_read(prover, expr->args[i]);
    entry->value = TP_COPY_ARRAY(prover->core->arena, uint64_t, &inputs, 1);
  }
  return *(const uint64_t *)entry->value;
}

static bool by_cases(tp_prover *prover, const tp_expr *facts, const tp_expr *condition,
                     const tp_expr *before, const tp_expr *after) {
  tp_core *core = prover->core;
  const tp_expr *opposite = tp_not(core, condition);
  const bool is_always = tp_proves(prover, facts, condition, "branch");
  const bool is_never = !is_always && tp_proves(prover, facts, opposite, "branch");
  return (is_never || tp_refines(prover, is_always ? facts : tp_and(core, facts, condition),
                                 tp_assume(core, before, condition, true),
                                 tp_assume(core, after, condition, true))) &&
         (is_always || tp_refines(prover, is_never ? facts : tp_and(core, facts, opposite),
                                  tp_assume(core, before, condition, false),
                                  tp_assume(core, after, condition, false)));
}

static bool operands_refine(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                            const tp_expr *after, bool is_swapped) {
  for (size_t i = 0; i < before->arg_count; i++)
    if (!tp_refines(prover, facts, before->args[i], after->args[is_swapped ? 1 - i : i]))
      return false;
  return true;
}

static unsigned mismatch(tp_prover *prover, const tp_expr *a, const tp_expr *b) {
  return 2 * (unsigned)__builtin_popcountll(tp_inputs_read(prover, a) ^ tp_inputs_read(prover, b)) +
         (((a->flags ^ b->flags) & (TP_HAS_REDUCE | TP_HAS_EXP)) != 0);
}

static bool by_congruence(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                          const tp_expr *after) {
  if (before->kind != after->kind || before->op != after->op || before->tensor != after->tensor ||
      (before->kind != TP_EXPR_OP && before->kind != TP_EXPR_SELECT &&
       before->kind != TP_EXPR_READ) ||
      before->arg_count == 0 || before->args[0]->type != after->args[0]->type)
    return false;
  if (before->kind != TP_EXPR_OP || !tp_op_info_of(before->op)->is_commutative)
    return operands_refine(prover, facts, before, after, false);
  const tp_expr *const *a = before->args, *const *b = after->args;
  const unsigned straight = mismatch(prover, a[0], b[0]) + mismatch(prover, a[1], b[1]);
  const unsigned crossed = mismatch(prover, a[0], b[1]) + mismatch(prover, a[1], b[0]);
  const bool crosses_first = crossed < straight || a[0] == b[1] || a[1] == b[0];
  return operands_refine(prover, facts, before, after, crosses_first) ||
         (crossed == straight && operands_refine(prover, facts, before, after, !crosses_first));
}

typedef struct {
  tp_core *core;
  tp_exprs found;
} opaque_parts;

static tp_walk_step collect_opaque(void *user, const tp_expr *expr) {
  opaque_parts *parts = user;
  if (expr->kind != TP_EXPR_REDUCE && !(expr->kind == TP_EXPR_READ && expr->tensor->loop))
    return expr->flags & (TP_HAS_REDUCE | TP_HAS_CARRIED_READ) ? TP_WALK_INTO : TP_WALK_PAST;
  tp_exprs_add(parts->core, &parts->found, expr);
  return TP_WALK_PAST;
}

/* Z3 cannot see into reductions, so those of `after` are first replaced by their equals. NULL if
 * one has none. */
static const tp_expr *share_opaque_parts(tp_prover *prover, const tp_expr *facts,
                                         const tp_expr *before, const tp_expr *after) {
  enum { MAX_PAIRS = 16 };
  opaque_parts old = {.core = prover->core}, new = old;
  tp_walk(prover->core, before, collect_opaque, &old);
  tp_walk(prover->core, after, collect_opaque, &new);
  if (old.found.count * new.found.count > MAX_PAIRS) return NULL;
  for (size_t i = 0; i < new.found.count; i++) {
    const tp_expr *part = new.found.items[i], *equal = NULL;
    for (size_t j = 0; j < old.found.count && !equal; j++) {
      const tp_expr *other = old.found.items[j];
      if (other->type == part->type && (other != before || part != after) &&
          tp_refines(prover, facts, other, part))
        equal = other;
    }
    if (!equal) return NULL;
    after = tp_replace(prover->core, after, part, equal);
  }
  return after;
}

static const tp_expr *same(tp_core *core, const tp_expr *a, const tp_expr *b) {
  return tp_binary(core, tp_is_float(a->type) ? TP_OP_SAME : TP_OP_EQ, a, b);
}

static bool by_solver(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                      const tp_expr *after) {
  tp_core *core = prover->core;
  const uint64_t old_inputs = tp_inputs_read(prover, before),
                 new_inputs = tp_inputs_read(prover, after);
  if (tp_is_float(before->type) && old_inputs & ~new_inputs && new_inputs & ~old_inputs)
    return tp_excludes(prover, facts, "unreachable") ||
           tp_give_up(prover, facts, same(core, before, after),
                      "the two sides read different arguments");
  after = share_opaque_parts(prover, facts, before, after);
  if (!after) return false;
  facts = tp_and(core, facts, tp_maybe_defined(prover, before));
  const tp_expr *goal = tp_and(core, tp_surely_defined(prover, after), same(core, before, after));
  return tp_proves(prover, facts, goal, before->type == TP_INDEX ? "same-index" : "same-value") ||
         tp_give_up(prover, tp_and(core, facts, tp_not(core, goal)), same(core, before, after),
                    before->type == TP_INDEX ? "the two sides may read different elements"
                                             : "two scalar expressions were not shown equal");
}

static tp_op reducing_op(const tp_expr *expr) {
  return expr->kind == TP_EXPR_REDUCE || (expr->kind == TP_EXPR_OP && tp_op_can_reduce(expr->op))
             ? expr->op
             : TP_OP_COUNT;
}

static bool by_terms(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                     const tp_expr *after) {
  const tp_op candidates[] = {reducing_op(before), reducing_op(after), TP_OP_ADD};
  const bool may_distribute =
      prover->uses_algebra && (before->flags | after->flags) & TP_HAS_REDUCE;
  for (size_t i = 0; i < (may_distribute ? 3 : 2); i++) {
    const bool is_repeat =
        (i > 0 && candidates[i] == candidates[0]) || (i > 1 && candidates[i] == candidates[1]);
    if (candidates[i] != TP_OP_COUNT && !is_repeat &&
        tp_terms_match(prover, facts, candidates[i], before, after))
      return true;
  }
  return false;
}

static const tp_expr *branch_condition(tp_prover *prover, const tp_expr *expr) {
  return expr->kind == TP_EXPR_SELECT && tp_is_index_condition(prover, expr->args[0])
             ? expr->args[0]
             : NULL;
}

static bool is_loop(const tp_expr *expr) {
  return expr->kind == TP_EXPR_READ && expr->tensor->loop;
}

static bool decide(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                   const tp_expr *after) {
  if (tp_agree_everywhere(prover, facts, before, after)) return true;
  if (tp_is_index_condition(prover, before) && tp_is_index_condition(prover, after))
    return by_solver(prover, facts, before, after);
  const tp_expr *condition = branch_condition(prover, after);
  if (!condition) condition = branch_condition(prover, before);
  if (condition) return by_cases(prover, facts, condition, before, after);
  if (is_loop(before) && is_loop(after) && before->tensor != after->tensor)
    return tp_loops_agree(prover, facts, before, after);

  if (prover->uses_algebra && tp_is_op(before, TP_OP_EXP) != tp_is_op(after, TP_OP_EXP) &&
      (tp_is_op(before, TP_OP_EXP2) || tp_is_op(after, TP_OP_EXP2)))
    return tp_refines(prover, facts, tp_in_base_e(prover->core, before),
                      tp_in_base_e(prover->core, after));

  const bool is_sum = tp_reduces_at_top(before) || tp_reduces_at_top(after);
  if (!is_sum && by_congruence(prover, facts, before, after)) return true;
  if (by_terms(prover, facts, before, after)) return true;
  /* An op may fold away in one case: a padded product, or a masked lane. */
  condition = is_sum ? NULL : tp_inner_branch(prover, after);
  if (!is_sum && !condition) condition = tp_inner_branch(prover, before);
  if (condition) return by_cases(prover, facts, condition, before, after);
  return by_solver(prover, facts, before, after);
}

bool tp_refines(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                const tp_expr *after) {
  if (before == after || before->kind == TP_EXPR_UNDEFINED) return true;
  tp_check_stack(prover->core->ctx);
  const size_t key[] = {facts->id, before->id, after->id, prover->uses_algebra};
  tp_table_entry *entry = tp_table_entry_for(&prover->refinements, key, sizeof key);
  if (!entry->value) {
    tp_check_deadline(prover->core);
    entry->value = tp_bool(prover->core, false); /* A goal that leads back to itself fails. */
    entry->value = tp_bool(prover->core, decide(prover, facts, before, after));
  }
  return tp_is_true(entry->value);
}
