#include "smt/background.h"

#include "core/rewrite.h"

enum { FEW_FACTS = 4, FACTS_PER_ROUND = 3, MAX_ROUNDS = 8 };

tp_background tp_background_of(tp_core *core, const tp_expr *facts) {
  tp_background found = {facts, .plain = tp_bool(core, true)};
  tp_table seen = {.arena = core->arena};
  tp_exprs all = {0};
  tp_collect_operands(core, facts, TP_OP_AND, &all);
  for (size_t i = 0; i < all.count; i++) {
    const tp_expr *fact = all.items[i];
    tp_table_entry *entry = tp_table_entry_at(&seen, fact);
    if (entry->value) continue;
    entry->value = fact;
    if (tp_is_op(fact, TP_OP_OR))
      TP_PUSH(core->arena, found.others, fact);
    else
      found.plain = tp_and(core, found.plain, fact);
  }
  return found.others.count > FEW_FACTS ? found : (tp_background){facts, .plain = facts};
}

tp_answer tp_ask_against(tp_solver *solver, const tp_background *background,
                         const tp_expr **formula, tp_asker *ask, void *user) {
  tp_core *core = solver->core;
  for (size_t round = 0; round < MAX_ROUNDS; round++) {
    const tp_answer answer = ask(user, *formula);
    size_t broken = 0;
    for (size_t i = 0; answer == TP_SAT && i < background->others.count && broken < FACTS_PER_ROUND;
         i++) {
      const tp_expr *fact = background->others.items[i];
      int64_t holds;
      tp_spend(core, 64);
      if ((tp_solver_integer(solver, fact, &holds) && holds) || tp_contains(core, *formula, fact))
        continue;
      *formula = tp_and(core, *formula, fact);
      broken++;
    }
    if (!broken) return answer;
  }
  *formula = tp_and(core, *formula, background->whole);
  return ask(user, *formula);
}
