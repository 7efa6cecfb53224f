/* Interns a second time, with each bound variable known by its bound and its depth alone. */
#include "core/alpha.h"

#include "base/stack.h"
#include "core/rewrite.h"
#include "core/tensor.h"

#include <string.h>

typedef struct {
  size_t id;
} token;

typedef struct {
  tp_core *core;
  tp_exprs bound; /* Outermost first. */
  tp_table done;
} naming;

enum { AS_IT_IS = 100, BOUND };

static const token *token_for(tp_core *core, const uint64_t *key, size_t length) {
  tp_table_entry *entry = tp_table_entry_for(&core->alpha_classes, key, length * sizeof *key);
  if (!entry->value)
    entry->value = TP_COPY_ARRAY(core->arena, token, &(token){core->alpha_classes.count}, 1);
  return entry->value;
}

/* Sorts pairs of an operand and its coefficient. */
static void sort_operands(uint64_t *pairs, size_t count) {
  for (size_t i = 1; i < count; i++) {
    const uint64_t moved[] = {pairs[2 * i], pairs[2 * i + 1]};
    size_t at = i;
    for (; at > 0 && pairs[2 * at - 2] > moved[0]; at--)
      memcpy(&pairs[2 * at], &pairs[2 * at - 2], sizeof moved);
    memcpy(&pairs[2 * at], moved, sizeof moved);
  }
}

static const token *classify(naming *n, const tp_expr *expr);

static const token *classify_node(naming *n, const tp_expr *expr) {
  enum { HEAD = 3 };
  uint64_t few[HEAD + 2 * 8], *key = few;
  const size_t length = HEAD + 2 * expr->arg_count;
  if (length > TP_COUNT(few)) key = TP_NEW_ARRAY(n->core->arena, uint64_t, length);
  key[0] = tp_head_of(expr);
  key[1] = (uint64_t)expr->number.integer;
  key[2] = expr->tensor ? expr->tensor->id : 0;

  naming inner = {n->core, n->bound, {.arena = n->core->arena}};
  const bool binds = expr->kind == TP_EXPR_REDUCE;
  inner.bound.capacity = inner.bound.count; /* The list is shared with other reductions. */
  if (binds) TP_PUSH(n->core->arena, inner.bound, expr->args[0]);
  for (size_t i = 0; i < expr->arg_count; i++) {
    key[HEAD + 2 * i] = classify(binds && i != 1 ? &inner : n, expr->args[i])->id;
    key[HEAD + 2 * i + 1] = expr->coefficients ? (uint64_t)expr->coefficients[i] : 0;
  }
  if (tp_commutes(expr)) sort_operands(key + HEAD, expr->arg_count);
  return token_for(n->core, key, length);
}

static const token *classify(naming *n, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_REDUCE) && !tp_uses_any(expr, n->bound.items, n->bound.count))
    return token_for(n->core, (uint64_t[]){AS_IT_IS, expr->id}, 2);
  if (expr->kind == TP_EXPR_VARIABLE) {
    size_t depth = n->bound.count - 1;
    while (n->bound.items[depth] != expr) depth--;
    return token_for(n->core, (uint64_t[]){BOUND, depth, (uint64_t)expr->high}, 3);
  }
  tp_table_entry *entry = tp_table_entry_at(&n->done, expr);
  if (!entry->value) {
    tp_check_stack(n->core->ctx);
    tp_spend(n->core, 1);
    entry->value = classify_node(n, expr);
  }
  return entry->value;
}

const void *tp_alpha_class(tp_core *core, const tp_expr *body, const tp_expr *const *params,
                           size_t count) {
  naming n = {core, {(const tp_expr **)params, count, count}, {.arena = core->arena}};
  return classify(&n, body);
}
