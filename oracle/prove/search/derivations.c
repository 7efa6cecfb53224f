#include "prove/search/derivations.h"

typedef struct {
  const tp_theorem *theorem;
  tp_loc loc;
} pending_step;

void tp_visit_steps(tp_core *core, const tp_theorem *theorem, tp_step_visitor *visit, void *user) {
  tp_table seen = {.arena = core->arena};
  TP_LIST(pending_step) pending = {0};
  TP_PUSH(core->arena, pending, (pending_step){theorem, TP_NOWHERE});
  while (pending.count) {
    pending_step next = pending.items[--pending.count];
    tp_table_entry *entry = tp_table_entry_at(&seen, next.theorem);
    if (entry->value) continue;
    entry->value = next.theorem;
    const tp_derivation *step = tp_derivation_of(next.theorem);
    if (step->loc.source) next.loc = step->loc;
    if (!visit(user, step, next.loc)) continue;
    for (size_t i = step->premises.count; i-- > 0;)
      TP_PUSH(core->arena, pending, (pending_step){step->premises.items[i], next.loc});
  }
}

typedef struct {
  const tp_derivation *top;
  unsigned laws;
} law_count;

static bool count_laws(void *user, const tp_derivation *step, tp_loc loc) {
  (void)loc;
  law_count *count = user;
  if (step->rule == TP_RULE_LEMMA && step != count->top) return false;
  count->laws |= step->own_laws;
  return step->laws & ~count->laws;
}

unsigned tp_laws_short_of_lemmas(tp_core *core, const tp_theorem *theorem) {
  law_count count = {tp_derivation_of(theorem), 0};
  tp_visit_steps(core, theorem, count_laws, &count);
  return count.laws;
}
