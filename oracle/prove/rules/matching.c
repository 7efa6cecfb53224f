/* Matching the terms of two reductions one to one.
 *
 * Any two maps f and g between two pieces are inverse bijections between the points where
 * g(f(x)) = x and those where f(g(y)) = y. If the terms agree there, both sets are struck out.
 * The sides are equal once nothing is left. */
#include "prove/rules/constants.h"
#include "prove/rules/pieces.h"
#include "prove/search/refine.h"

typedef struct {
  tp_prover *prover;
  tp_core *core;
  const tp_expr *facts;
  tp_pieces before, after; /* Guards shrink to what is still unmatched. */
} matching;

static const tp_expr *at_values(tp_core *core, const tp_expr *expr, const tp_piece *piece,
                                const tp_expr *const *values) {
  return tp_substitute(core, expr, piece->variables.items, values, piece->variables.count);
}

/* Where `there` leads from one piece into the other, and `back` returns to the same point. */
static const tp_expr *round_trip(tp_core *core, const tp_piece *from, const tp_piece *to,
                                 const tp_expr *const *there, const tp_expr *const *back) {
  const tp_expr *condition = tp_piece_contains(core, to, there);
  for (size_t i = 0; i < from->variables.count; i++)
    condition = tp_and(core, condition,
                       tp_eq(core, at_values(core, back[i], to, there), from->variables.items[i]));
  return condition;
}

static void strike_out(const matching *m, tp_piece *piece, const tp_expr *matched) {
  tp_core *core = m->core;
  piece->guard =
      tp_proves(m->prover, tp_and(core, m->facts, piece->guard), matched, "terms-correspond")
          ? tp_bool(core, false)
          : tp_and(core, piece->guard, tp_not(core, matched));
}

static bool pair_up(const matching *m, tp_piece *p, tp_piece *q, const tp_expr *const *f,
                    const tp_expr *const *g) {
  tp_core *core = m->core;
  const tp_expr *in_p = round_trip(core, p, q, f, g), *in_q = round_trip(core, q, p, g, f);
  const tp_expr *facts = tp_and(core, m->facts, p->guard);
  if (!tp_proves(m->prover, facts, in_p, "terms-correspond")) {
    facts = tp_and(core, facts, in_p);
    if (tp_excludes(m->prover, facts, "terms-apart")) return false;
  }
  if (!tp_refines(m->prover, facts, p->term, at_values(core, q->term, q, f))) return false;
  strike_out(m, p, in_p);
  strike_out(m, q, in_q);
  return true;
}

static bool is_left(const tp_piece *piece) {
  return !tp_is_false(piece->guard);
}

/* Identical terms are tried first, then those that read the same inputs, then the rest. */
static unsigned distance(const matching *m, const tp_piece *p, const tp_piece *q) {
  if (p->term == q->term) return 0;
  const uint64_t a = tp_inputs_read(m->prover, p->term), b = tp_inputs_read(m->prover, q->term);
  const bool has_same_parts = !((p->term->flags ^ q->term->flags) & (TP_HAS_REDUCE | TP_HAS_EXP));
  return a == b && has_same_parts                                               ? 1
         : a & b || a == b || (p->term->flags | q->term->flags) & TP_HAS_REDUCE ? 2
                                                                                : 3;
}

static void pair_all(matching *m, unsigned wanted_distance) {
  for (size_t i = 0; i < m->before.count; i++) {
    tp_piece *p = &m->before.items[i];
    for (size_t j = 0; j < m->after.count && is_left(p); j++) {
      tp_piece *q = &m->after.items[j];
      if (!is_left(q) || distance(m, p, q) != wanted_distance) continue;
      for (unsigned attempt = 0;; attempt++) {
        const tp_expr *const *f = tp_guess_witness(m->prover, p, q, attempt);
        const tp_expr *const *g = tp_guess_witness(m->prover, q, p, attempt);
        if (!f && !g) break;
        if (pair_up(m, p, q, f ? f : tp_guess_witness(m->prover, p, q, 0),
                    g ? g : tp_guess_witness(m->prover, q, p, 0)))
          break;
      }
    }
  }
}

/* Where op(x, x) is x, a term that is left only has to occur somewhere on the other side. */
static void cover(const matching *m, const tp_pieces *left, const tp_pieces *all_others,
                  bool is_before) {
  tp_core *core = m->core;
  for (size_t i = 0; i < left->count; i++) {
    tp_piece *piece = &left->items[i];
    for (size_t j = 0; j < all_others->count && is_left(piece); j++) {
      const tp_piece *other = &all_others->items[j];
      if (distance(m, piece, other) > 1) continue;
      const tp_expr *const *values = tp_guess_witness(m->prover, piece, other, 0);
      const tp_expr *inside = tp_piece_contains(core, other, values);
      const tp_expr *twin = at_values(core, other->term, other, values);
      const tp_expr *facts = tp_and(core, tp_and(core, m->facts, piece->guard), inside);
      if (tp_refines(m->prover, facts, is_before ? piece->term : twin,
                     is_before ? twin : piece->term))
        strike_out(m, piece, inside);
    }
  }
}

static bool is_used_up(const matching *m, tp_op op, const tp_pieces *pieces) {
  tp_core *core = m->core;
  for (size_t i = 0; i < pieces->count; i++) {
    const tp_piece *piece = &pieces->items[i];
    const tp_expr *facts = tp_and(core, m->facts, piece->guard);
    if (tp_excludes(m->prover, facts, "no-term-left")) continue;
    const tp_expr *identity = tp_identity(core, op, piece->term->type);
    /* Such as x - x, or a padded product of sums of zeros. */
    const bool is_before = pieces == &m->before;
    if (!(piece->term->flags & TP_HAS_EXP) && piece->term->arg_count &&
        piece->term->kind != TP_EXPR_READ &&
        tp_refines(m->prover, facts, is_before ? piece->term : identity,
                   is_before ? identity : piece->term))
      continue;
    return tp_give_up(m->prover, facts, piece->term,
                      "the terms of two reductions could not be matched");
  }
  return true;
}

static tp_pieces copy_of(tp_core *core, tp_pieces pieces) {
  pieces.items = TP_COPY_ARRAY(core->arena, tp_piece, pieces.items, pieces.count);
  pieces.capacity = pieces.count;
  return pieces;
}

/* Where a term of `before` is undefined, so is the whole, and nothing is left to prove. */
static void assume_defined(matching *m, tp_op op) {
  for (size_t i = 0; i < m->before.count; i++) {
    const tp_piece *piece = &m->before.items[i];
    if (piece->term->kind != TP_EXPR_UNDEFINED ||
        (tp_op_can_absorb(op) && !tp_is_float(piece->term->type)))
      continue;
    const tp_expr **zeros = TP_NEW_ARRAY(m->core->arena, const tp_expr *, piece->variables.count);
    for (size_t v = 0; v < piece->variables.count; v++) zeros[v] = tp_index(m->core, 0);
    m->facts = tp_and(m->core, m->facts, tp_not(m->core, tp_piece_contains(m->core, piece, zeros)));
  }
}

bool tp_terms_match(tp_prover *prover, const tp_expr *facts, tp_op op, const tp_expr *before,
                    const tp_expr *after) {
  matching m = {prover, prover->core, facts, {0}, {0}};
  if (!tp_flatten(prover, facts, op, before, &m.before) ||
      !tp_flatten(prover, facts, op, after, &m.after))
    return tp_give_up(prover, facts, NULL, "a reduction has too many cases");
  assume_defined(&m, op);
  if (prover->uses_algebra && op == TP_OP_MUL)
    tp_cancel_constant_factors(prover, &m.before, &m.after);
  const tp_pieces all_before = copy_of(m.core, m.before), all_after = copy_of(m.core, m.after);
  for (unsigned wanted_distance = 0; wanted_distance <= 2; wanted_distance++)
    pair_all(&m, wanted_distance);
  if (tp_op_is_idempotent(op)) {
    cover(&m, &m.before, &all_after, true);
    cover(&m, &m.after, &all_before, false);
  }
  if (!is_used_up(&m, op, &m.before) || !is_used_up(&m, op, &m.after)) return false;
  if (tp_is_float(before->type) && !tp_op_is_idempotent(op)) prover->laws |= TP_LAW_REORDER;
  return true;
}
