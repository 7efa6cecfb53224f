#include "prove/rules/replacement.h"

#include "core/sum.h"
#include "prove/rules/algebra.h"
#include "prove/rules/expand.h"
#include "prove/rules/pieces.h"
#include "prove/rules/safety.h"
#include "prove/rules/shift.h"
#include "prove/search/refine.h"

#include <string.h>

/* The requirement as a piece: its condition at each point of its scope. */
static tp_piece piece_of(tp_core *core, const tp_requirement *requirement) {
  tp_piece piece = {.guard = tp_scope_condition(core, requirement->scope),
                    .term = requirement->condition};
  for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer)
    if (scope->variable) TP_PUSH(core->arena, piece.variables, scope->variable);
  return piece;
}

static tp_piece expanded_piece_of(tp_prover *prover, const tp_requirement *requirement) {
  tp_piece piece = piece_of(prover->core, requirement);
  piece.guard = tp_expand(prover, piece.guard);
  piece.term = tp_expand(prover, piece.term);
  return piece;
}

static const tp_expr *instance(tp_core *core, const tp_piece *piece, const tp_expr *const *values) {
  return tp_implies(
      core, tp_piece_contains(core, piece, values),
      tp_substitute(core, piece->term, piece->variables.items, values, piece->variables.count));
}

/* The first or the last point of the scope, in the order of piece_of(). */
static const tp_expr **corner(tp_core *core, const tp_requirement *requirement,
                              const tp_piece *piece, bool is_last) {
  const size_t count = piece->variables.count;
  const tp_expr **values = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  size_t at = 0;
  for (const tp_scope *scope = requirement->scope; scope; scope = scope->outer) {
    if (!scope->variable) continue;
    values[at] = is_last ? tp_offset(core, scope->extent, -1) : tp_index(core, 0);
    for (size_t inner = 0; inner < at; inner++)
      values[inner] = tp_substitute(core, values[inner], &scope->variable, &values[at], 1);
    at++;
  }
  return values;
}

void tp_assume_requirements(tp_prover *prover, const tp_function *before) {
  tp_core *core = prover->core;
  for (size_t i = 0; i < before->requirements.count; i++) {
    const tp_requirement *requirement = &before->requirements.items[i];
    const tp_piece piece = piece_of(core, requirement);
    if (!tp_is_index_condition(prover, piece.guard) || !tp_is_index_condition(prover, piece.term))
      continue;
    for (int is_last = 0; is_last <= (piece.term->free_count > 0); is_last++)
      prover->assumed = tp_and(core, prover->assumed,
                               instance(core, &piece, corner(core, requirement, &piece, is_last)));
  }
}

static tp_piece renamed(tp_core *core, tp_piece piece) {
  const tp_exprs old = piece.variables;
  piece.variables = (tp_exprs){0};
  for (size_t i = 0; i < old.count; i++)
    TP_PUSH(core->arena, piece.variables, tp_variable(core, tp_offset(core, old.items[i], 1)));
  piece.guard = tp_piece_contains(core, &(tp_piece){old, piece.guard, NULL}, piece.variables.items);
  piece.term = tp_substitute(core, piece.term, old.items, piece.variables.items, old.count);
  return piece;
}

/* A divisor that `before` needs to be nonzero at some point, `after` may need so at another. */
static bool follows_from_before(tp_prover *prover, const tp_function *before,
                                const tp_requirement *requirement, const tp_piece *wanted) {
  tp_core *core = prover->core;
  const tp_expr *facts = wanted->guard;
  for (size_t i = 0; i < before->requirements.count; i++) {
    const tp_requirement *known = &before->requirements.items[i];
    if (strcmp(known->violation, requirement->violation) != 0) continue;
    const tp_piece given = renamed(core, expanded_piece_of(prover, known));
    const tp_expr *const *values;
    for (unsigned attempt = 0; (values = tp_guess_witness(prover, wanted, &given, attempt));
         attempt++) {
      const tp_expr *inside = tp_piece_contains(core, &given, values);
      const tp_expr *holds =
          tp_substitute(core, given.term, given.variables.items, values, given.variables.count);
      if (given.guard->flags & (TP_HAS_UNDEFINED | TP_HAS_CARRIED_READ)) continue;
      if (tp_proves(prover, wanted->guard, inside, "same-point") &&
          tp_refines(prover, wanted->guard, holds, wanted->term))
        return true;
      facts = tp_and(core, facts, tp_implies(core, inside, holds));
    }
  }
  return tp_proves(prover, facts,
                   tp_and(core, tp_surely_defined(prover, wanted->term), wanted->term),
                   "defined-behaviour");
}

static bool prove_requirement(tp_prover *prover, const tp_function *before,
                              const tp_requirement *requirement) {
  tp_core *core = prover->core;
  const tp_piece wanted = expanded_piece_of(prover, requirement);
  const tp_expr *goal = tp_and(core, tp_surely_defined(prover, wanted.term), wanted.term);
  prover->goal = (tp_lead){.requirement = requirement};
  if (tp_proves(prover, wanted.guard, goal, "defined-behaviour")) return true;
  tp_give_up(prover, tp_and(core, wanted.guard, tp_not(core, goal)), wanted.term, NULL);
  if (follows_from_before(prover, before, requirement, &wanted)) return true;
  prover->obstacle = "undefined behaviour could not be ruled out here";
  return false;
}

static bool by_algebra(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                       const tp_expr *after) {
  prover->uses_algebra = true;
  const bool holds =
      tp_refines(prover, facts, tp_normalize(prover, before), tp_normalize(prover, after));
  prover->uses_algebra = false;
  if (holds && before->flags & TP_HAS_FLOAT) prover->laws |= TP_LAW_ALGEBRA;
  return holds;
}

static bool by_cancelling(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                          const tp_expr *after) {
  if (!tp_cancel_shifts(prover, facts, &before, &after) ||
      !by_algebra(prover, facts, before, after))
    return false;
  prover->laws |= TP_LAW_SHIFT;
  return true;
}

/* The routes that assume least come first, unless a softmax has plainly been rearranged. */
static bool by_any_route(tp_prover *prover, const tp_expr *facts, const tp_expr *before,
                         const tp_expr *after) {
  const bool is_rescaled =
      prover->is_finite && after->flags & TP_HAS_EXP &&
      (prover->laws & TP_LAW_SHIFT || tp_reduces_at_top(before) != tp_reduces_at_top(after));
  if ((is_rescaled && by_cancelling(prover, facts, before, after)) ||
      tp_refines(prover, facts, before, after))
    return true;
  return prover->is_finite && ((!is_rescaled && by_cancelling(prover, facts, before, after)) ||
                               by_algebra(prover, facts, before, after));
}

static bool prove_elements(tp_prover *prover, const tp_tensor *before, const tp_tensor *after) {
  tp_core *core = prover->core;
  const tp_expr **index = tp_indices(core, before->rank, before->shape);
  const tp_expr *facts = tp_expand(prover, tp_in_bounds(core, before->rank, index, before->shape));
  const tp_expr *old = tp_expand(prover, tp_read(core, before, index));
  const tp_expr *new = tp_expand(prover, tp_read(core, after, index));
  prover->goal.index = index;
  if (by_any_route(prover, facts, old, new)) return true;
  if (!((old->flags | new->flags) & TP_HAS_CARRIED_READ)) return false;
  prover->obstacle = "a loop has no closed form";
  return tp_begin_unrolling(prover) && prove_elements(prover, before, after);
}

static bool prove_result(tp_prover *prover, const tp_tensor *before, const tp_tensor *after) {
  tp_core *core = prover->core;
  if (before == after) return true;
  for (size_t i = 0; i < before->rank; i++) {
    if (before->rank == after->rank &&
        tp_refines(prover, tp_bool(core, true), tp_expand(prover, before->shape[i]),
                   tp_expand(prover, after->shape[i])))
      continue;
    prover->obstacle = "the shapes were not shown equal";
    return false;
  }
  return before->rank == after->rank && prove_elements(prover, before, after);
}

bool tp_prove_replacement(tp_prover *prover, const tp_function *before, const tp_function *after,
                          tp_loc *out_loc) {
  for (size_t i = 0; i < after->requirements.count; i++) {
    *out_loc = after->requirements.items[i].loc;
    if (!prove_requirement(prover, before, &after->requirements.items[i])) return false;
  }
  for (size_t i = 0; i < before->results.count; i++) {
    *out_loc = after->result_locs.items[i];
    prover->goal = (tp_lead){.result = i};
    if (!prove_result(prover, before->results.items[i], after->results.items[i])) return false;
  }
  return true;
}
