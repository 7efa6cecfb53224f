/* What `before` requires of every element of an argument holds of each that a formula reads. */
#include "prove/rules/conditions.h"
#include "prove/rules/kernel.h"

/* Z3 may take floats as reals, of which a true condition on floats could be false. */
enum { UNUSABLE = TP_MAY_BE_UNDEFINED | TP_HAS_REDUCE | TP_HAS_FLOAT };

typedef TP_LIST(tp_piece) preconditions;

typedef struct {
  tp_rules *rules;
  tp_piece piece;
} survey;

static bool reads_argument(const tp_expr *expr) {
  return expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_ARGUMENT;
}

static tp_walk_step note_precondition(void *user, const tp_expr *expr) {
  const survey *s = user;
  if (!(expr->flags & TP_HAS_ARGUMENT_READ)) return TP_WALK_PAST;
  bool is_each = reads_argument(expr) && expr->arg_count == s->piece.variables.count;
  for (size_t i = 0; is_each && i < expr->arg_count; i++)
    is_each = expr->args[i] == s->piece.variables.items[expr->arg_count - 1 - i];
  if (!is_each) return TP_WALK_INTO;
  tp_arena *arena = s->rules->core->arena;
  tp_table_entry *entry = tp_table_entry_at(&s->rules->preconditions, expr->tensor);
  if (!entry->value) entry->value = TP_NEW(arena, preconditions);
  TP_PUSH(arena, *(preconditions *)entry->value, s->piece);
  return TP_WALK_PAST;
}

void tp_assume_preconditions(tp_rules *rules) {
  for (size_t i = 0; i < rules->before->requirements.count; i++) {
    const tp_requirement *requirement = &rules->before->requirements.items[i];
    if (!(requirement->condition->flags & TP_HAS_ARGUMENT_READ)) continue;
    survey s = {rules, tp_piece_of_requirement(rules->core, requirement)};
    if (!((s.piece.guard->flags | s.piece.term->flags) & UNUSABLE))
      tp_walk(rules->core, s.piece.term, note_precondition, &s);
  }
}

typedef struct {
  tp_rules *rules;
  const tp_expr *facts;
} gathering;

static tp_walk_step add_instances(void *user, const tp_expr *expr) {
  gathering *g = user;
  tp_core *core = g->rules->core;
  if (!(expr->flags & TP_HAS_ARGUMENT_READ) || expr->kind == TP_EXPR_REDUCE) return TP_WALK_PAST;
  const preconditions *known = reads_argument(expr) && !(expr->flags & TP_MAY_BE_UNDEFINED)
                                   ? tp_table_get_at(&g->rules->preconditions, expr->tensor)
                                   : NULL;
  if (!known) return TP_WALK_INTO;
  const tp_expr **values = TP_NEW_ARRAY(core->arena, const tp_expr *, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) values[i] = expr->args[expr->arg_count - 1 - i];
  for (size_t i = 0; i < known->count; i++) {
    const tp_piece *piece = &known->items[i];
    const tp_expr *holds = tp_at_values(core, piece->term, piece, values);
    g->facts =
        tp_and(core, g->facts, tp_implies(core, tp_piece_contains(core, piece, values), holds));
  }
  return TP_WALK_INTO;
}

const tp_expr *tp_with_preconditions(tp_rules *rules, const tp_expr *facts, const tp_expr *claim) {
  gathering g = {rules, facts};
  if (rules->preconditions.count) tp_walk(rules->core, claim, add_instances, &g);
  return g.facts;
}
