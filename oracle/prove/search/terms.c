/* Proposing which terms of two reductions belong together. */
#include "prove/rules/matching.h"
#include "prove/search/tactics.h"
#include "prove/search/witness.h"

typedef enum { IDENTICAL, LIKELY, POSSIBLE, UNLIKELY } likeness;

static likeness likeness_of(tp_prover *prover, const tp_piece *p, const tp_piece *q) {
  if (p->term == q->term) return IDENTICAL;
  const uint64_t a = tp_inputs_read(prover, p->term), b = tp_inputs_read(prover, q->term);
  const bool has_same_parts = !((p->term->flags ^ q->term->flags) & (TP_HAS_REDUCE | TP_HAS_EXP));
  const bool either_reduces = (p->term->flags | q->term->flags) & TP_HAS_REDUCE;
  if (a == b && has_same_parts) return LIKELY;
  if (a == b || a & b || either_reduces) return POSSIBLE;
  return UNLIKELY;
}

static bool is_left(const tp_piece *piece) {
  return !tp_is_false(piece->guard);
}

static void pair_up(tp_prover *prover, tp_matching *matching, size_t old, size_t new) {
  const tp_piece *p = tp_matching_left(matching, TP_BEFORE, old);
  const tp_piece *q = tp_matching_left(matching, TP_AFTER, new);
  for (unsigned attempt = 0;; attempt++) {
    const tp_expr *const *there = tp_guess_witness(prover, p, q, attempt);
    const tp_expr *const *back = tp_guess_witness(prover, q, p, attempt);
    if (!there && !back) return;
    if (!there) there = tp_guess_witness(prover, p, q, 0);
    if (!back) back = tp_guess_witness(prover, q, p, 0);
    if (tp_matching_pair(matching, old, new, there, back)) return;
  }
}

static void pair_all(tp_prover *prover, tp_matching *matching, likeness wanted) {
  for (size_t old = 0; old < tp_matching_count(matching, TP_BEFORE); old++) {
    const tp_piece *p = tp_matching_left(matching, TP_BEFORE, old);
    for (size_t new = 0; new < tp_matching_count(matching, TP_AFTER) && is_left(p); new ++) {
      const tp_piece *q = tp_matching_left(matching, TP_AFTER, new);
      if (is_left(q) && likeness_of(prover, p, q) == wanted) pair_up(prover, matching, old, new);
    }
  }
}

static void cover_all(tp_prover *prover, tp_matching *matching, tp_side side) {
  const tp_side other_side = side == TP_BEFORE ? TP_AFTER : TP_BEFORE;
  for (size_t i = 0; i < tp_matching_count(matching, side); i++) {
    const tp_piece *piece = tp_matching_left(matching, side, i);
    for (size_t j = 0; j < tp_matching_count(matching, other_side) && is_left(piece); j++) {
      const tp_piece *other = tp_matching_whole(matching, other_side, j);
      if (likeness_of(prover, piece, other) <= LIKELY)
        tp_matching_cover(matching, side, i, j, tp_guess_witness(prover, piece, other, 0));
    }
  }
}

const tp_theorem *tp_match_terms(tp_prover *prover, tp_goal goal, tp_op op) {
  tp_matching *matching = tp_matching_begin(prover->rules, goal, op, prover->uses_algebra);
  if (!matching) return NULL;
  for (likeness wanted = IDENTICAL; wanted < UNLIKELY; wanted++) pair_all(prover, matching, wanted);
  if (tp_op_is_idempotent(op)) {
    cover_all(prover, matching, TP_BEFORE);
    cover_all(prover, matching, TP_AFTER);
  }
  return tp_rule_matching(matching);
}
