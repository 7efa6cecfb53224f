#include "eval/check/leeway.h"

#include "core/rewrite.h"

typedef struct {
  tp_table seen;
  TP_LIST(const tp_tensor *) pending;
} search;

static void reach(search *job, const tp_tensor *tensor) {
  tp_table_entry *entry = tp_table_entry_at(&job->seen, tensor);
  if (!entry->value) TP_PUSH(job->seen.arena, job->pending, tensor);
  entry->value = tensor;
}

static tp_walk_step find_exponential(void *job, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_READ) reach(job, expr->tensor);
  return expr->flags & TP_HAS_EXP ? TP_WALK_STOP : TP_WALK_INTO;
}

tp_arithmetic tp_leeway_for(const tp_function *function) {
  search job = {.seen = {.arena = function->core->arena}};
  for (size_t i = 0; i < function->results.count; i++) reach(&job, function->results.items[i]);
  while (job.pending.count) {
    const tp_tensor *tensor = job.pending.items[--job.pending.count];
    const tp_expr *const parts[] = {tensor->body, tensor->initial};
    for (size_t i = 0; i < TP_COUNT(parts); i++)
      if (parts[i] && tp_walk(function->core, parts[i], find_exponential, &job))
        return (tp_arithmetic){.moves_narrowing = true};
  }
  return (tp_arithmetic){0};
}
