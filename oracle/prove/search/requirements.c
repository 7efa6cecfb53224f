/* Proposing which requirements of `before` bear on one of `after`. */
#include "prove/search/tactics.h"
#include "prove/search/witness.h"

#include <string.h>

/* Of a long function, only those that read the same inputs, and not too many. */
enum { FEW_REQUIREMENTS = 64, MAX_INSTANCES = 64 };

static tp_piece expanded_piece(tp_prover *prover, const tp_requirement *requirement) {
  tp_piece piece = tp_piece_of_requirement(prover->core, requirement);
  piece.guard = tp_expanded(prover->expansion, piece.guard);
  piece.term = tp_expanded(prover->expansion, piece.term);
  return piece;
}

/* A variable that the condition does not use is best taken as 0, which is most often in range. */
static const tp_expr *const *with_unused_at_zero(tp_core *core, const tp_piece *given,
                                                 const tp_expr *const *values) {
  const tp_expr **fewer =
      TP_COPY_ARRAY(core->arena, const tp_expr *, values, given->variables.count);
  for (size_t v = 0; v < given->variables.count; v++)
    if (!tp_uses(given->term, given->variables.items[v])) fewer[v] = tp_index(core, 0);
  return fewer;
}

/* As a rule `before` has the very same, in the same loops, and in the same order. */
static const tp_theorem *from_its_twin(tp_prover *prover, size_t position) {
  const tp_requirement *requirement = &prover->after->requirements.items[position];
  const tp_piece wanted = expanded_piece(prover, requirement);
  const size_t count = prover->before->requirements.count;
  for (size_t step = 0, tried = 0; step < count && tried < MAX_INSTANCES; step++) {
    const size_t i = (prover->next_twin + step) % count;
    const tp_requirement *known = &prover->before->requirements.items[i];
    if (tp_is_pure(known->condition) != tp_is_pure(requirement->condition) ||
        tp_piece_of_requirement(prover->core, known).variables.count != wanted.variables.count)
      continue;
    tried++;
    const tp_piece given = expanded_piece(prover, known);
    if (tp_at_values(prover->core, given.term, &given, wanted.variables.items) != wanted.term)
      continue;
    prover->next_twin = i + 1;
    return tp_rule_requirement(prover->expansion, position,
                               &(tp_instance){i, wanted.variables.items}, 1);
  }
  return NULL;
}

/* A divisor that `before` needs to be nonzero at some point, `after` may need so at another. */
static const tp_theorem *from_before(tp_prover *prover, size_t position) {
  const tp_function *before = prover->before;
  const tp_requirement *requirement = &prover->after->requirements.items[position];
  const tp_piece wanted = expanded_piece(prover, requirement);
  TP_LIST(tp_instance) instances = {0};
  for (size_t i = 0; i < before->requirements.count && instances.count < MAX_INSTANCES; i++) {
    const tp_requirement *known = &before->requirements.items[i];
    /* An index that is read from a tensor may be needed in range by quite another op. */
    const bool may_bear = before->requirements.count <= FEW_REQUIREMENTS &&
                          !tp_is_pure(known->condition) && !tp_is_pure(requirement->condition);
    if (!may_bear && strcmp(known->violation, requirement->violation) != 0) continue;
    const tp_piece given = expanded_piece(prover, known);
    if (before->requirements.count > FEW_REQUIREMENTS &&
        tp_inputs_read(prover, given.term) != tp_inputs_read(prover, wanted.term))
      continue;
    const tp_expr *const *values;
    for (unsigned attempt = 0; (values = tp_guess_witness(prover, &wanted, &given, attempt));
         attempt++) {
      bool is_usable = true;
      for (size_t v = 0; v < given.variables.count; v++)
        is_usable &= tp_is_index_in(values[v], &wanted.variables);
      if (!is_usable) continue;
      const tp_expr *const *fewer = with_unused_at_zero(prover->core, &given, values);
      if (memcmp(fewer, values, given.variables.count * sizeof *values) != 0)
        TP_PUSH(prover->core->arena, instances, (tp_instance){i, fewer});
      TP_PUSH(prover->core->arena, instances, (tp_instance){i, values});
    }
  }
  return instances.count
             ? tp_rule_requirement(prover->expansion, position, instances.items, instances.count)
             : NULL;
}

const tp_theorem *tp_prove_requirement(tp_prover *prover, size_t requirement) {
  prover->goal = (tp_lead){.requirement = &prover->after->requirements.items[requirement]};
  prover->depth++;
  const tp_theorem *proof = from_its_twin(prover, requirement);
  if (!proof) proof = tp_rule_requirement(prover->expansion, requirement, NULL, 0);
  if (!proof) proof = from_before(prover, requirement);
  prover->depth--;
  return proof;
}
