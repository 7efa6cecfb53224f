/* Selects on indices, and pieces, which are terms under such conditions. */
#include "core/sum.h"
#include "prove/rules/conditions.h"
#include "prove/rules/kernel.h"

static tp_walk_step stop_at_data(void *user, const tp_expr *expr) {
  (void)user;
  if (expr->kind == TP_EXPR_READ && expr->arg_count && expr->type != TP_INDEX) return TP_WALK_STOP;
  return expr->flags & TP_HAS_INPUT_READ ? TP_WALK_INTO : TP_WALK_PAST;
}

bool tp_is_on_indices(tp_core *core, const tp_expr *expr) {
  const unsigned allowed = TP_HAS_INPUT_READ | TP_HAS_ARGUMENT_READ | TP_HAS_SELECT | TP_HAS_SIZE;
  return tp_is_pure(expr) ||
         (!(expr->flags & ~allowed) && !tp_walk(core, expr, stop_at_data, NULL));
}

const tp_expr *tp_branch_of(tp_core *core, const tp_expr *expr) {
  return expr->kind == TP_EXPR_SELECT && tp_is_on_indices(core, expr->args[0]) ? expr->args[0]
                                                                               : NULL;
}

typedef struct {
  tp_core *core;
  const tp_expr *condition;
} branch_search;

static tp_walk_step stop_at_branch(void *user, const tp_expr *expr) {
  branch_search *search = user;
  if (!(expr->flags & TP_HAS_SELECT) || expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  search->condition = tp_branch_of(search->core, expr);
  return search->condition ? TP_WALK_STOP : TP_WALK_INTO;
}

const tp_expr *tp_inner_branch(tp_core *core, const tp_expr *expr) {
  branch_search search = {core, NULL};
  tp_walk(core, expr, stop_at_branch, &search);
  return search.condition;
}

typedef struct {
  const tp_expr *condition;
  bool holds;
} assumption;

/* Reductions keep their identity, so that equal ones stay the same pointer. */
static const tp_expr *visit_assuming(tp_rewriter *rewriter, const tp_expr *expr) {
  const assumption *given = rewriter->user;
  if (!(expr->flags & TP_HAS_SELECT) || expr->kind == TP_EXPR_REDUCE) return expr;
  return expr->kind == TP_EXPR_SELECT && expr->args[0] == given->condition
             ? tp_rewrite(rewriter, expr->args[given->holds ? 1 : 2])
             : NULL;
}

const tp_expr *tp_assume(tp_core *core, const tp_expr *expr, const tp_expr *condition, bool holds) {
  assumption given = {condition, holds};
  return tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_assuming, .user = &given}, expr);
}

typedef struct {
  tp_rules *rules;
  const tp_expr *facts;
} pruning;

static const tp_expr *visit_pruning(tp_rewriter *rewriter, const tp_expr *expr) {
  const pruning *state = rewriter->user;
  tp_rules *rules = state->rules;
  tp_core *core = rules->core;
  if (!(expr->flags & TP_HAS_SELECT) || expr->kind == TP_EXPR_REDUCE) return expr;
  const tp_expr *condition = tp_branch_of(core, expr);
  if (!condition) return NULL;
  const tp_expr *opposite = tp_not(core, condition);
  if (tp_follows(rules, state->facts, condition, "branch"))
    return tp_rewrite(rewriter, expr->args[1]);
  if (tp_follows(rules, state->facts, opposite, "branch"))
    return tp_rewrite(rewriter, expr->args[2]);
  const tp_expr *then = tp_prune(rules, tp_and(core, state->facts, condition), expr->args[1]);
  return tp_select(core, condition, then,
                   tp_prune(rules, tp_and(core, state->facts, opposite), expr->args[2]));
}

const tp_expr *tp_prune(tp_rules *rules, const tp_expr *facts, const tp_expr *expr) {
  pruning state = {rules, facts};
  return tp_rewrite(&(tp_rewriter){.core = rules->core, .visit = visit_pruning, .user = &state},
                    expr);
}

const tp_expr *tp_at_values(tp_core *core, const tp_expr *expr, const tp_piece *piece,
                            const tp_expr *const *values) {
  return tp_substitute(core, expr, piece->variables.items, values, piece->variables.count);
}

/* The simplifier has relied on the variables' bounds, so they are part of the guard. */
const tp_expr *tp_piece_contains(tp_core *core, const tp_piece *piece,
                                 const tp_expr *const *values) {
  const tp_expr *inside = tp_bool(core, true);
  for (size_t i = 0; i < piece->variables.count; i++) {
    const int64_t high = piece->variables.items[i]->high;
    inside = tp_and(core, inside, tp_le(core, tp_index(core, 0), values[i]));
    if (high != INT64_MAX)
      inside = tp_and(core, inside, tp_le(core, values[i], tp_index(core, high)));
  }
  return tp_and(core, inside, tp_at_values(core, piece->guard, piece, values));
}

const tp_expr *const *tp_origin_of(tp_core *core, const tp_piece *piece) {
  const tp_expr **zeros = TP_NEW_ARRAY(core->arena, const tp_expr *, piece->variables.count);
  for (size_t i = 0; i < piece->variables.count; i++) zeros[i] = tp_index(core, 0);
  return zeros;
}

bool tp_is_index_in(const tp_expr *index, const tp_exprs *allowed) {
  for (size_t i = 0; i < index->free_count; i++)
    if (!tp_exprs_contain(allowed, index->free[i])) return false;
  return index->type == TP_INDEX && !(index->flags & TP_MAY_BE_UNDEFINED);
}

tp_piece tp_piece_of_requirement(tp_core *core, const tp_requirement *requirement) {
  tp_piece piece = {.guard = tp_scope_condition(core, requirement->scope),
                    .term = requirement->condition};
  for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer)
    if (scope->variable) TP_PUSH(core->arena, piece.variables, scope->variable);
  return piece;
}

static const tp_expr *const *last_point(tp_core *core, const tp_scope *scope, size_t count) {
  const tp_expr **values = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  for (size_t at = 0; scope; scope = scope->outer) {
    if (!scope->variable) continue;
    values[at] = tp_offset(core, scope->extent, -1);
    for (size_t inner = 0; inner < at; inner++)
      values[inner] = tp_substitute(core, values[inner], &scope->variable, &values[at], 1);
    at++;
  }
  return values;
}

/* Each requirement holds at the first and at the last point of its scope, if it has them. */
tp_exprs tp_required_of_sizes(const tp_function *function) {
  tp_core *core = function->core;
  tp_exprs all = {0};
  tp_table stated = {.arena = core->arena};
  for (size_t i = 0; i < function->requirements.count; i++) {
    const tp_requirement *requirement = &function->requirements.items[i];
    const tp_piece piece = tp_piece_of_requirement(core, requirement);
    if (requirement->is_limit || !tp_is_on_indices(core, piece.guard) ||
        !tp_is_on_indices(core, piece.term))
      continue;
    const tp_expr *const *corners[] = {tp_origin_of(core, &piece),
                                       last_point(core, requirement->scope, piece.variables.count)};
    for (size_t at = 0; at < (piece.term->free_count ? 2 : 1); at++) {
      const tp_expr *fact = tp_implies(core, tp_piece_contains(core, &piece, corners[at]),
                                       tp_at_values(core, piece.term, &piece, corners[at]));
      tp_table_entry *entry = tp_table_entry_at(&stated, fact);
      if (!entry->value) tp_collect_operands(core, entry->value = fact, TP_OP_AND, &all);
    }
  }
  return all;
}
