/* Choosing a rule for a goal, by the form of its two sides. */
#include "base/stack.h"
#include "prove/rules/scalar.h"
#include "prove/search/tactics.h"

uint64_t tp_inputs_read(tp_prover *prover, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_INPUT_READ)) return 0;
  if (expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_ARGUMENT)
    return (uint64_t)1 << expr->tensor->position % 64;
  tp_table_entry *entry = tp_table_entry_at(&prover->inputs_read, expr);
  if (!entry->value) {
    tp_check_stack(prover->core->ctx);
    uint64_t inputs = 0;
    for (size_t i = tp_branch_of(prover->core, expr) != NULL; i < expr->arg_count; i++)
      inputs |= tp_inputs_read(prover, expr->args[i]);
    entry->value = TP_COPY_ARRAY(prover->core->arena, uint64_t, &inputs, 1);
  }
  return *(const uint64_t *)entry->value;
}

static unsigned mismatch(tp_prover *prover, const tp_expr *a, const tp_expr *b) {
  return 2 * (unsigned)__builtin_popcountll(tp_inputs_read(prover, a) ^ tp_inputs_read(prover, b)) +
         (((a->flags ^ b->flags) & (TP_HAS_REDUCE | TP_HAS_EXP)) != 0);
}

static const tp_theorem *by_congruence(tp_prover *prover, tp_goal goal) {
  const tp_expr *before = goal.before, *after = goal.after;
  if (before->kind != TP_EXPR_OP || !tp_is_op(after, before->op) ||
      !tp_op_info_of(before->op)->is_commutative)
    return tp_rule_congruence(prover->rules, goal, false);
  const tp_expr *const *a = before->args, *const *b = after->args;
  const unsigned straight = mismatch(prover, a[0], b[0]) + mismatch(prover, a[1], b[1]);
  const unsigned crossed = mismatch(prover, a[0], b[1]) + mismatch(prover, a[1], b[0]);
  const bool crosses_first = crossed < straight || a[0] == b[1] || a[1] == b[0];
  const tp_theorem *proof = tp_rule_congruence(prover->rules, goal, crosses_first);
  return proof || crossed != straight ? proof
                                      : tp_rule_congruence(prover->rules, goal, !crosses_first);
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

static const tp_expr *find_equal(tp_prover *prover, tp_goal goal, const tp_exprs *olds,
                                 const tp_expr *part) {
  for (size_t i = 0; i < olds->count; i++) {
    const tp_expr *old = olds->items[i];
    const bool is_whole_goal = old == goal.before && part == goal.after;
    if (old == part || (old->type == part->type && !is_whole_goal &&
                        tp_prove_goal(prover, (tp_goal){goal.facts, old, part})))
      return old;
  }
  return NULL;
}

/* Z3 cannot see into reductions and loops, so each of `after` needs its equal in `before`. */
static const tp_theorem *by_solver(tp_prover *prover, tp_goal goal) {
  enum { MAX_PAIRS = 16, MAX_REAL_CASES = 4 };
  tp_core *core = prover->core;
  const uint64_t old_inputs = tp_inputs_read(prover, goal.before);
  const uint64_t new_inputs = tp_inputs_read(prover, goal.after);
  if (tp_is_float(goal.before->type) && old_inputs & ~new_inputs && new_inputs & ~old_inputs &&
      !tp_follows(prover->rules, goal.facts, tp_bool(core, false), "unreachable")) {
    tp_give_up(prover, goal.facts, tp_binary(core, TP_OP_SAME, goal.before, goal.after),
               "the two sides read different arguments");
    return NULL;
  }
  opaque_parts old = {.core = core}, new = old;
  tp_walk(core, goal.before, collect_opaque, &old);
  tp_walk(core, goal.after, collect_opaque, &new);
  if (old.found.count * new.found.count > MAX_PAIRS) return NULL;
  const tp_expr **equals = TP_NEW_ARRAY(core->arena, const tp_expr *, new.found.count);
  for (size_t i = 0; i < new.found.count; i++)
    if (!(equals[i] = find_equal(prover, goal, &old.found, new.found.items[i]))) return NULL;
  const tp_theorem *proof =
      tp_rule_solver(prover->rules, goal, equals, new.found.items, new.found.count);
  /* A case may be too narrow for trials to meet by chance. */
  if (proof && tp_derivation_of(proof)->own_laws && !prover->is_cut && !old.found.count &&
      !tp_is_true(goal.facts) && prover->real_cases.count < MAX_REAL_CASES) {
    tp_lead lead = prover->goal;
    lead.formula = goal.facts;
    TP_PUSH(core->arena, prover->real_cases, lead);
  }
  return proof;
}

static bool reduces_under(const tp_expr *expr, tp_op op, unsigned depth) {
  if (expr->kind == TP_EXPR_REDUCE) return expr->op == op;
  if (depth == 0 || !(expr->flags & TP_HAS_REDUCE)) return false;
  const size_t first = expr->kind == TP_EXPR_SELECT;
  return (first || tp_is_op(expr, op)) && (reduces_under(expr->args[first], op, depth - 1) ||
                                           reduces_under(expr->args[first + 1], op, depth - 1));
}

/* Whether `expr` is a reduction, or joins one to other terms. */
static bool reduces_at_top(const tp_expr *expr) {
  return expr->kind == TP_EXPR_REDUCE || (expr->kind == TP_EXPR_OP && tp_op_can_reduce(expr->op) &&
                                          reduces_under(expr, expr->op, 6));
}

static tp_op reducing_op(const tp_expr *expr) {
  return expr->kind == TP_EXPR_REDUCE || (expr->kind == TP_EXPR_OP && tp_op_can_reduce(expr->op))
             ? expr->op
             : TP_OP_COUNT;
}

static const tp_theorem *by_terms(tp_prover *prover, tp_goal goal) {
  const tp_op candidates[] = {reducing_op(goal.before), reducing_op(goal.after), TP_OP_ADD};
  const bool may_distribute =
      prover->uses_algebra && (goal.before->flags | goal.after->flags) & TP_HAS_REDUCE;
  const tp_theorem *proof = NULL;
  for (size_t i = 0; !proof && i < (may_distribute ? 3 : 2); i++) {
    const bool is_repeat =
        (i > 0 && candidates[i] == candidates[0]) || (i > 1 && candidates[i] == candidates[1]);
    if (candidates[i] != TP_OP_COUNT && !is_repeat)
      proof = tp_match_terms(prover, goal, candidates[i]);
  }
  return proof;
}

static bool is_loop(const tp_expr *expr) {
  return expr->kind == TP_EXPR_READ && expr->tensor->loop;
}

static bool has_undefined_arm(const tp_expr *expr) {
  return expr->kind == TP_EXPR_SELECT &&
         (expr->args[1]->kind == TP_EXPR_UNDEFINED || expr->args[2]->kind == TP_EXPR_UNDEFINED);
}

static bool changes_base(tp_goal goal) {
  return (tp_is_op(goal.before, TP_OP_EXP2) && tp_is_op(goal.after, TP_OP_EXP)) ||
         (tp_is_op(goal.before, TP_OP_EXP) && tp_is_op(goal.after, TP_OP_EXP2));
}

/* A mask in the data chooses between a score and minus infinity, which Z3 knows nothing of. */
static tp_walk_step stop_at_mask(void *user, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_NON_FINITE) || !(expr->flags & TP_HAS_SELECT) ||
      expr->kind == TP_EXPR_REDUCE)
    return TP_WALK_PAST;
  for (size_t arm = 1; expr->kind == TP_EXPR_SELECT && arm <= 2; arm++) {
    if (!tp_is_constant(expr->args[arm]) || !(expr->args[arm]->flags & TP_HAS_NON_FINITE)) continue;
    *(const tp_expr **)user = expr->args[0];
    return TP_WALK_STOP;
  }
  return TP_WALK_INTO;
}

/* An op may fold away in one case: a padded product, or a masked lane. */
static const tp_expr *inner_case(tp_prover *prover, tp_goal goal) {
  const tp_expr *condition = tp_inner_branch(prover->core, goal.after);
  if (!condition) condition = tp_inner_branch(prover->core, goal.before);
  if (!condition && prover->uses_algebra &&
      !tp_walk(prover->core, goal.after, stop_at_mask, &condition))
    tp_walk(prover->core, goal.before, stop_at_mask, &condition);
  return condition;
}

static const tp_theorem *by_widening(tp_prover *prover, tp_goal goal) {
  if (tp_is_op(goal.before, TP_OP_CAST) == tp_is_op(goal.after, TP_OP_CAST)) return NULL;
  const tp_theorem *proof = NULL;
  for (int fuses = 1; !proof && prover->is_finite && fuses >= 0; fuses--)
    proof = tp_rule_wider_sum(prover->rules, goal, fuses);
  return proof ? proof : tp_rule_double_rounding(prover->rules, goal);
}

static const tp_theorem *by_form(tp_prover *prover, tp_goal goal) {
  tp_core *core = prover->core;
  tp_rules *rules = prover->rules;
  const tp_expr *before = goal.before, *after = goal.after;
  if (before->kind == TP_EXPR_UNDEFINED) return tp_rule_undefined(rules, goal);
  const tp_theorem *proof = tp_rule_enumeration(rules, goal);
  if (proof) return proof;
  if (tp_is_on_indices(core, before) && tp_is_on_indices(core, after))
    return by_solver(prover, goal);
  const tp_expr *condition = tp_branch_of(core, after);
  if (!condition) condition = tp_branch_of(core, before);
  if (condition) return tp_rule_cases(rules, goal, condition);
  if (is_loop(before) && is_loop(after) && before->tensor != after->tensor) {
    proof = tp_rule_hypothesis(prover->expansion, goal);
    return proof ? proof : tp_rule_induction(prover->expansion, goal);
  }
  if (prover->uses_algebra && changes_base(goal)) return tp_rule_base_e(rules, goal);
  if ((proof = by_widening(prover, goal))) return proof;

  const bool is_sum = reduces_at_top(before) || reduces_at_top(after);
  if (!is_sum && (proof = by_congruence(prover, goal))) return proof;
  if (has_undefined_arm(before) && (proof = tp_rule_undefined(rules, goal))) return proof;
  if ((proof = by_terms(prover, goal))) return proof;
  condition = is_sum ? NULL : inner_case(prover, goal);
  return condition ? tp_rule_cases(rules, goal, condition) : by_solver(prover, goal);
}

typedef struct {
  const tp_theorem *proof;
} outcome;

static const tp_theorem *by_form_once(tp_prover *prover, tp_goal goal) {
  tp_check_stack(prover->core->ctx);
  /* What a loop does depends on the expansion, and on the inductions that are open in it. */
  const bool has_loop = (goal.before->flags | goal.after->flags) & TP_HAS_CARRIED_READ;
  const void *key[] = {goal.facts, goal.before, goal.after, has_loop ? prover->expansion : NULL,
                       prover->uses_algebra ? prover : NULL};
  tp_table_entry *entry = tp_table_entry_for(&prover->proofs, key, sizeof key);
  if (!entry->value) {
    tp_spend(prover->core, 16);
    outcome *found = TP_NEW(prover->core->arena, outcome);
    entry->value = found; /* A goal that leads back to itself fails. */
    found->proof = by_form(prover, goal);
  }
  return ((const outcome *)entry->value)->proof;
}

static const tp_theorem *by_algebra(tp_prover *prover, tp_goal goal,
                                    const tp_theorem *(*rule)(tp_rules *, tp_goal)) {
  prover->uses_algebra = true;
  const tp_theorem *proof =
      goal.before->flags & TP_HAS_FLOAT ? rule(prover->rules, goal) : by_form_once(prover, goal);
  prover->uses_algebra = false;
  return proof;
}

/* The routes that assume least come first, unless a softmax has plainly been rearranged. */
static const tp_theorem *by_any_route(tp_prover *prover, tp_goal goal) {
  if (!prover->is_finite || goal.before->type == TP_INDEX) return by_form_once(prover, goal);
  const bool has_exponential = goal.after->flags & TP_HAS_EXP;
  const bool is_rescaled =
      has_exponential &&
      (prover->has_rescaled || reduces_at_top(goal.before) != reduces_at_top(goal.after));
  const tp_theorem *proof = is_rescaled ? by_algebra(prover, goal, tp_rule_shift) : NULL;
  if (!proof) proof = by_form_once(prover, goal);
  if (!proof && has_exponential && !is_rescaled) proof = by_algebra(prover, goal, tp_rule_shift);
  return proof ? proof : by_algebra(prover, goal, tp_rule_normal_form);
}

static tp_walk_step stop_at_bitcast(void *user, const tp_expr *expr) {
  (void)user;
  if (!(expr->flags & TP_HAS_FLOAT)) return TP_WALK_PAST;
  return tp_is_op(expr, TP_OP_BITCAST) ? TP_WALK_STOP : TP_WALK_INTO;
}

/* Z3 knows nothing of the bits of a float, which is what the emulation of a narrow one is about. */
static const tp_theorem *by_first_route(tp_prover *prover, tp_goal goal) {
  const bool emulates = tp_walk(prover->core, goal.after, stop_at_bitcast, NULL);
  const tp_theorem *proof = emulates ? tp_rule_exhaustion(prover->rules, goal) : NULL;
  return proof ? proof : by_any_route(prover, goal);
}

const tp_theorem *tp_prove_goal(tp_prover *prover, tp_goal goal) {
  const bool is_first = prover->depth++ == 0;
  const tp_theorem *proof = is_first ? by_first_route(prover, goal) : by_form_once(prover, goal);
  prover->depth--;
  return proof;
}
