#include "prove/rules/matching.h"

#include "prove/rules/pieces.h"

struct tp_matching {
  tp_step step;
  tp_goal goal;
  tp_op op;
  const tp_expr *facts; /* The goal's, and what follows from `before` being defined. */
  tp_pieces left[2], whole[2];
};

/* Where a term of `before` is undefined, so is the whole, and nothing is left to prove. */
static void assume_defined(tp_matching *m) {
  tp_core *core = m->step.core;
  for (size_t i = 0; i < m->left[TP_BEFORE].count; i++) {
    const tp_piece *piece = &m->left[TP_BEFORE].items[i];
    const bool may_be_absorbed =
        tp_op_can_absorb(m->op) && !tp_is_float(piece->term->type) && !tp_is_poison(piece->term);
    if (piece->term->kind != TP_EXPR_UNDEFINED || may_be_absorbed) continue;
    const tp_expr *has_term = tp_piece_contains(core, piece, tp_origin_of(core, piece));
    m->facts = tp_and(core, m->facts, tp_not(core, has_term));
  }
}

static bool takes(tp_op op, tp_dtype type) {
  return op < TP_OP_DIVS || (op >= TP_OP_DIVF) == tp_is_float(type);
}

tp_matching *tp_matching_begin(tp_rules *rules, tp_goal goal, tp_op op, bool uses_algebra) {
  tp_core *core = rules->core;
  const tp_dtype type = goal.before->type;
  if (op >= TP_OP_COUNT || !tp_op_can_reduce(op) || !takes(op, type)) return NULL;
  tp_matching *m = TP_NEW(core->arena, tp_matching);
  *m = (tp_matching){tp_begin(rules, TP_RULE_MATCHING), goal, op, goal.facts, {{0}}, {{0}}};
  if (!tp_keeps_absorption(&m->step, goal, op)) return NULL;
  if (!tp_flatten(&m->step, goal.facts, op, uses_algebra, goal.before, &m->left[TP_BEFORE]) ||
      !tp_flatten(&m->step, goal.facts, op, uses_algebra, goal.after, &m->left[TP_AFTER])) {
    tp_obstacle(&m->step, goal.facts, NULL, "a reduction has too many cases");
    return NULL;
  }
  assume_defined(m);
  if (uses_algebra && op == TP_OP_MUL)
    tp_cancel_constant_factors(&m->step, &m->left[TP_BEFORE], &m->left[TP_AFTER]);
  for (size_t side = 0; side < 2; side++) {
    m->whole[side] = m->left[side];
    m->whole[side].items =
        TP_COPY_ARRAY(core->arena, tp_piece, m->left[side].items, m->left[side].count);
  }
  return m;
}

size_t tp_matching_count(const tp_matching *m, tp_side side) {
  return m->left[side].count;
}

const tp_piece *tp_matching_left(const tp_matching *m, tp_side side, size_t piece) {
  TP_ASSERT(piece < m->left[side].count);
  return &m->left[side].items[piece];
}

const tp_piece *tp_matching_whole(const tp_matching *m, tp_side side, size_t piece) {
  TP_ASSERT(piece < m->whole[side].count);
  return &m->whole[side].items[piece];
}

/* Whether `values` is a function from the points of one piece to those of another. */
static bool is_map(const tp_matching *m, const tp_piece *from, const tp_piece *to,
                   const tp_expr *const *values) {
  tp_core *core = m->step.core;
  tp_exprs allowed = from->variables;
  allowed.capacity = allowed.count; /* The list is shared with the piece. */
  const tp_expr *const parts[] = {m->goal.facts, m->goal.before, m->goal.after};
  for (size_t i = 0; i < TP_COUNT(parts); i++)
    for (size_t v = 0; v < parts[i]->free_count; v++)
      tp_exprs_add(core, &allowed, parts[i]->free[v]);
  for (size_t i = 0; i < to->variables.count; i++)
    if (!tp_is_index_in(values[i], &allowed)) return false;
  return true;
}

/* Where `there` leads from one piece into the other, and `back` returns to the same point. */
static const tp_expr *round_trip(tp_core *core, const tp_piece *from, const tp_piece *to,
                                 const tp_expr *const *there, const tp_expr *const *back) {
  const tp_expr *condition = tp_piece_contains(core, to, there);
  for (size_t i = 0; i < from->variables.count; i++)
    condition =
        tp_and(core, condition,
               tp_eq(core, tp_at_values(core, back[i], to, there), from->variables.items[i]));
  return condition;
}

static void strike_out(tp_matching *m, tp_piece *piece, const tp_expr *matched) {
  tp_core *core = m->step.core;
  piece->guard =
      tp_shows(&m->step, tp_and(core, m->facts, piece->guard), matched, "terms-correspond")
          ? tp_bool(core, false)
          : tp_and(core, piece->guard, tp_not(core, matched));
}

/* Pairing. Any two maps between two pieces are inverse bijections between the points from which
 * there and back returns, and those from which back and there does. If the term of `after` refines
 * that of `before` across them, both sets are struck out. */
bool tp_matching_pair(tp_matching *m, size_t old, size_t new, const tp_expr *const *there,
                      const tp_expr *const *back) {
  tp_core *core = m->step.core;
  if (old >= m->left[TP_BEFORE].count || new >= m->left[TP_AFTER].count) return false;
  tp_piece *p = &m->left[TP_BEFORE].items[old], *q = &m->left[TP_AFTER].items[new];
  if (!is_map(m, p, q, there) || !is_map(m, q, p, back)) return false;
  const tp_expr *in_p = round_trip(core, p, q, there, back),
                *in_q = round_trip(core, q, p, back, there);
  const tp_expr *facts = tp_and(core, m->facts, p->guard);
  if (!tp_shows(&m->step, facts, in_p, "terms-correspond")) {
    facts = tp_and(core, facts, in_p);
    if (tp_follows(m->step.rules, facts, tp_bool(core, false), "terms-apart")) return false;
  }
  if (!tp_demand(&m->step, facts, p->term, tp_at_values(core, q->term, q, there))) return false;
  strike_out(m, p, in_p);
  strike_out(m, q, in_q);
  return true;
}

/* Covering. Where op(x, x) is x, a term only has to occur somewhere on the other side. */
bool tp_matching_cover(tp_matching *m, tp_side side, size_t piece, size_t other,
                       const tp_expr *const *values) {
  tp_core *core = m->step.core;
  if (!tp_op_is_idempotent(m->op) || piece >= m->left[side].count || other >= m->whole[!side].count)
    return false;
  tp_piece *own = &m->left[side].items[piece];
  const tp_piece *twins = &m->whole[!side].items[other];
  if (!is_map(m, own, twins, values)) return false;
  const tp_expr *inside = tp_piece_contains(core, twins, values);
  const tp_expr *terms[2];
  terms[side] = own->term;
  terms[!side] = tp_at_values(core, twins->term, twins, values);
  if (!tp_demand(&m->step, tp_and(core, tp_and(core, m->facts, own->guard), inside),
                 terms[TP_BEFORE], terms[TP_AFTER]))
    return false;
  strike_out(m, own, inside);
  return true;
}

static bool is_used_up(tp_matching *m, tp_side side) {
  tp_core *core = m->step.core;
  for (size_t i = 0; i < m->left[side].count; i++) {
    const tp_piece *piece = &m->left[side].items[i];
    const tp_expr *facts = tp_and(core, m->facts, piece->guard);
    if (tp_shows(&m->step, facts, tp_bool(core, false), "no-term-left")) continue;
    const tp_expr *terms[2];
    terms[side] = piece->term;
    terms[!side] = tp_identity(core, m->op, piece->term->type);
    /* Such as x - x, or a padded product of sums of zeros. */
    const bool may_vanish = !(piece->term->flags & TP_HAS_EXP) && piece->term->arg_count &&
                            piece->term->kind != TP_EXPR_READ;
    if (!may_vanish || !tp_demand(&m->step, facts, terms[TP_BEFORE], terms[TP_AFTER]))
      return tp_obstacle(&m->step, facts, piece->term,
                         "the terms of two reductions could not be matched");
  }
  return true;
}

static bool has_parts(const tp_pieces *pieces) {
  for (size_t i = 0; i < pieces->count; i++)
    if (pieces->items[i].is_part) return true;
  return false;
}

/* The order of a reduction and its initial value is free. Any other order is a law of real numbers,
 * as is taking apart terms whose parts may cancel. */
static unsigned laws_of_order(const tp_matching *m) {
  if (!tp_is_float(m->goal.before->type) || tp_op_is_idempotent(m->op)) return 0;
  size_t scalars[2] = {0}, reductions[2] = {0};
  for (size_t side = 0; side < 2; side++)
    for (size_t i = 0; i < m->whole[side].count; i++)
      ++*(m->whole[side].items[i].variables.count ? &reductions[side] : &scalars[side]);
  if (!reductions[TP_BEFORE] && !reductions[TP_AFTER])
    return scalars[TP_BEFORE] > 2 || scalars[TP_AFTER] > 2 ? TP_LAW_REGROUP : 0;
  const bool is_one_reduction = (reductions[TP_BEFORE] && scalars[TP_BEFORE] <= 1) ||
                                (reductions[TP_AFTER] && scalars[TP_AFTER] <= 1);
  const bool splits_terms = has_parts(&m->whole[TP_BEFORE]) && !has_parts(&m->whole[TP_AFTER]);
  return TP_LAW_REORDER | (is_one_reduction && !splits_terms ? 0 : TP_LAW_REGROUP);
}

/* Matching. If every term that is left is an identity, `after` refines `before`. */
const tp_theorem *tp_rule_matching(tp_matching *m) {
  if (!is_used_up(m, TP_BEFORE) || !is_used_up(m, TP_AFTER)) return NULL;
  tp_use_laws(&m->step, laws_of_order(m));
  return tp_conclude_step(&m->step, m->goal);
}
