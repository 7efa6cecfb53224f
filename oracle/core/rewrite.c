#include "core/rewrite.h"

#include "base/stack.h"
#include "core/sum.h"
#include "core/tensor.h"

const tp_expr *tp_rebuild(tp_core *core, const tp_expr *expr, const tp_expr *const *args) {
  switch (expr->kind) {
  case TP_EXPR_READ: return tp_read_params(core, expr->tensor, args);
  case TP_EXPR_SELECT: return tp_select(core, args[0], args[1], args[2]);
  case TP_EXPR_REDUCE: return tp_reduce(core, expr->op, args[0], args[1], args[2]);
  case TP_EXPR_OP:
    return expr->op >= TP_OP_CAST ? tp_convert(core, expr->op, expr->type, args[0])
                                  : tp_apply(core, expr->op, args);
  case TP_EXPR_SUM: {
    tp_sum sum = {.core = core, .constant = expr->number.integer};
    for (size_t i = 0; i < expr->arg_count; i++) tp_sum_add(&sum, args[i], expr->coefficients[i]);
    return tp_sum_finish(&sum);
  }
  default: return expr;
  }
}

const tp_expr *tp_rewrite_args(tp_rewriter *rewriter, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_SELECT) {
    const tp_expr *condition = tp_rewrite(rewriter, expr->args[0]);
    if (tp_is_constant(condition))
      return tp_rewrite(rewriter, expr->args[tp_is_true(condition) ? 1 : 2]);
  }
  const tp_expr *few[4], **args = few;
  if (expr->arg_count > TP_COUNT(few))
    args = TP_NEW_ARRAY(rewriter->core->arena, const tp_expr *, expr->arg_count);
  bool has_changed = false;
  for (size_t i = 0; i < expr->arg_count; i++) {
    const bool is_binder = expr->kind == TP_EXPR_REDUCE && i == 0;
    args[i] = is_binder ? expr->args[i] : tp_rewrite(rewriter, expr->args[i]);
    has_changed |= args[i] != expr->args[i];
  }
  return has_changed ? tp_rebuild(rewriter->core, expr, args) : expr;
}

const tp_expr *tp_rewrite(tp_rewriter *rewriter, const tp_expr *expr) {
  const tp_expr *result = tp_table_get_at(&rewriter->done, expr);
  if (result) return result;
  tp_check_stack(rewriter->core->ctx);
  tp_spend(rewriter->core, 1);
  result = rewriter->visit(rewriter, expr);
  if (!result) result = tp_rewrite_args(rewriter, expr);
  rewriter->done.arena = rewriter->core->arena;
  if (expr->arg_count) tp_table_entry_at(&rewriter->done, expr)->value = result;
  return result;
}

typedef struct {
  const tp_expr *const *variables, *const *values;
  size_t count;
} substitution;

/* The bound variable is renamed, so that no value is captured and its bounds fit the new extent.
 * Results are kept, so that the same substitution gives the same pointer. */
static const tp_expr *substitute_in_reduction(tp_rewriter *rewriter, const tp_expr *expr) {
  tp_core *core = rewriter->core;
  const size_t count = expr->free_count + 1;
  const tp_expr **variables = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  const tp_expr **values = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  for (size_t i = 1; i < count; i++) {
    variables[i] = expr->free[i - 1];
    values[i] = tp_rewrite(rewriter, variables[i]);
  }
  values[0] = expr;
  tp_table_entry *entry =
      tp_table_entry_for(&core->instances, values, count * sizeof(const tp_expr *));
  if (!entry->value) {
    const tp_expr *extent = tp_rewrite(rewriter, expr->args[1]);
    variables[0] = expr->args[0];
    values[0] = tp_variable(core, extent);
    entry->value = tp_reduce(core, expr->op, values[0], extent,
                             tp_substitute(core, expr->args[2], variables, values, count));
  }
  return entry->value;
}

static const tp_expr *visit_substituting(tp_rewriter *rewriter, const tp_expr *expr) {
  const substitution *given = rewriter->user;
  bool is_affected = false;
  for (size_t i = 0; i < given->count && !is_affected; i++) {
    if (expr == given->variables[i]) return given->values[i];
    is_affected = given->variables[i] != given->values[i] && tp_uses(expr, given->variables[i]);
  }
  if (!is_affected) return expr;
  return expr->kind == TP_EXPR_REDUCE ? substitute_in_reduction(rewriter, expr) : NULL;
}

const tp_expr *tp_substitute(tp_core *core, const tp_expr *expr, const tp_expr *const *variables,
                             const tp_expr *const *values, size_t count) {
  substitution given = {variables, values, count};
  return tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_substituting, .user = &given},
                    expr);
}

/* A part is older than whatever holds it, and has no flag that the whole lacks. */
static bool may_contain(const tp_expr *expr, const tp_expr *part) {
  return expr->id >= part->id && (expr->flags & part->flags) == part->flags;
}

static const tp_expr *visit_replacing(tp_rewriter *rewriter, const tp_expr *expr) {
  const tp_expr *const *pair = rewriter->user;
  return expr == pair[0] ? pair[1] : may_contain(expr, pair[0]) ? NULL : expr;
}

const tp_expr *tp_replace(tp_core *core, const tp_expr *expr, const tp_expr *from,
                          const tp_expr *to) {
  const tp_expr *pair[] = {from, to};
  return tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_replacing, .user = pair}, expr);
}

bool tp_is_continuous_choice(tp_core *core, const tp_expr *expr) {
  if (expr->kind != TP_EXPR_SELECT || !tp_is_float(expr->type) || !tp_is_threshold(expr->args[0]))
    return false;
  const tp_expr *const *sides = expr->args[0]->args;
  const bool at =
      sides[0]->id < sides[1]->id ? !tp_is_constant(sides[1]) : tp_is_constant(sides[0]);
  const tp_expr *then = tp_replace(core, expr->args[1], sides[at], sides[!at]);
  const tp_expr *otherwise = tp_replace(core, expr->args[2], sides[at], sides[!at]);
  return then == otherwise || (tp_is_constant(then) && tp_is_constant(otherwise) &&
                               then->number.real == otherwise->number.real);
}

const tp_expr *tp_rewrite_choice(tp_rewriter *rewriter, const tp_expr *expr) {
  if (!tp_is_continuous_choice(rewriter->core, expr)) return NULL;
  const tp_expr *condition = tp_rewrite_args(rewriter, expr->args[0]);
  const tp_expr *then = tp_rewrite(rewriter, expr->args[1]);
  return tp_select(rewriter->core, condition, then, tp_rewrite(rewriter, expr->args[2]));
}

static const tp_expr *visit_weakening(tp_rewriter *rewriter, const tp_expr *condition) {
  if (!tp_uses(condition, *(const tp_expr **)rewriter->user)) return condition;
  return tp_is_op(condition, TP_OP_AND) || tp_is_op(condition, TP_OP_OR)
             ? NULL
             : tp_bool(rewriter->core, true);
}

const tp_expr *tp_weaken(tp_core *core, const tp_expr *condition, const tp_expr *variable) {
  return tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_weakening, .user = &variable},
                    condition);
}

/* Each walk marks nodes with a number of its own, and puts back the marks of the walks around it,
 * so that walking takes no new memory. */
typedef struct {
  size_t id;
  uint64_t walk;
} old_mark;

typedef struct tp_walk_marks {
  uint64_t *by_id, walk_count;
  size_t capacity;
  TP_LIST(old_mark) replaced;
} walk_marks;

typedef struct {
  tp_core *core;
  uint64_t number;
  tp_visitor *visit;
  void *user;
} walk;

static bool search(const walk *w, const tp_expr *expr) {
  walk_marks *marks = w->core->walk_marks;
  if (expr->arg_count) {
    if (marks->by_id[expr->id] == w->number) return false;
    TP_PUSH(w->core->arena, marks->replaced, (old_mark){expr->id, marks->by_id[expr->id]});
    marks->by_id[expr->id] = w->number;
  }
  tp_check_stack(w->core->ctx);
  const tp_walk_step step = w->visit(w->user, expr);
  for (size_t i = 0; step == TP_WALK_INTO && i < expr->arg_count; i++)
    if (search(w, expr->args[i])) return true;
  return step == TP_WALK_STOP;
}

bool tp_walk(tp_core *core, const tp_expr *expr, tp_visitor *visit, void *user) {
  enum { NODES_PER_STEP = 8 };
  if (!core->walk_marks) core->walk_marks = TP_NEW(core->arena, walk_marks);
  walk_marks *marks = core->walk_marks;
  if (marks->capacity <= expr->id) { /* Its parts are older. */
    uint64_t *larger = TP_NEW_ARRAY(core->arena, uint64_t, 2 * core->expr_count);
    for (size_t i = 0; i < marks->capacity; i++) larger[i] = marks->by_id[i];
    marks->by_id = larger;
    marks->capacity = 2 * core->expr_count;
  }
  const size_t base = marks->replaced.count;
  const bool has_stopped = search(&(walk){core, ++marks->walk_count, visit, user}, expr);
  const size_t visited = marks->replaced.count - base;
  while (marks->replaced.count > base) {
    const old_mark old = marks->replaced.items[--marks->replaced.count];
    marks->by_id[old.id] = old.walk;
  }
  tp_spend(core, (int64_t)(visited / NODES_PER_STEP));
  return has_stopped;
}

static tp_walk_step stop_at_part(void *user, const tp_expr *expr) {
  const tp_expr *part = *(const tp_expr **)user;
  return expr == part ? TP_WALK_STOP : may_contain(expr, part) ? TP_WALK_INTO : TP_WALK_PAST;
}

bool tp_contains(tp_core *core, const tp_expr *expr, const tp_expr *part) {
  return tp_walk(core, expr, stop_at_part, &part);
}

void tp_collect_operands(tp_core *core, const tp_expr *expr, tp_op op, tp_exprs *out_operands) {
  enum { MAX_OPERANDS = 1 << 16 }; /* Shared subtrees could double the count at each level. */
  tp_check_stack(core->ctx);
  if (!tp_is_op(expr, op) || out_operands->count > MAX_OPERANDS) {
    TP_PUSH(core->arena, *out_operands, expr);
    return;
  }
  for (size_t i = 0; i < expr->arg_count; i++)
    tp_collect_operands(core, expr->args[i], op, out_operands);
}

bool tp_exprs_contain(const tp_exprs *list, const tp_expr *expr) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == expr) return true;
  return false;
}

void tp_exprs_add(tp_core *core, tp_exprs *list, const tp_expr *expr) {
  if (!tp_exprs_contain(list, expr)) TP_PUSH(core->arena, *list, expr);
}
