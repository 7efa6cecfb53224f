#include "eval/check/survey.h"

#include "core/rewrite.h"
#include "eval/schedule.h"

/* Attention has four in a row, and with its projections six. */
enum { MOST_SUMS_IN_A_ROW = 6 };

typedef struct {
  tp_table seen;
  TP_LIST(const tp_tensor *) pending;
  tp_check_survey found;
} search;

static void reach(search *job, const tp_tensor *tensor) {
  tp_table_entry *entry = tp_table_entry_at(&job->seen, tensor);
  if (!entry->value) TP_PUSH(job->seen.arena, job->pending, tensor);
  entry->value = tensor;
  job->found.has_floats |= tp_is_float(tensor->type);
}

static bool is_step(const tp_expr *expr) {
  if (expr->kind == TP_EXPR_SELECT)
    return !tp_is_float(expr->type) && expr->args[0]->flags & TP_HAS_FLOAT;
  if (expr->kind != TP_EXPR_OP || !tp_is_float(expr->args[0]->type)) return false;
  const bool rounds_to_whole = expr->op >= TP_OP_FLOOR && expr->op <= TP_OP_TRUNC;
  return rounds_to_whole || expr->op == TP_OP_REMF ||
         (expr->op >= TP_OP_CAST && !tp_is_float(expr->type));
}

/* The op that gave a number, which has since only been moved, negated or converted. */
static const tp_expr *origin_of(const tp_expr *expr) {
  for (;;) {
    if (tp_is_op(expr, TP_OP_CAST) || tp_is_op(expr, TP_OP_NEG))
      expr = expr->args[0];
    else if (expr->kind == TP_EXPR_READ && expr->tensor->kind == TP_TENSOR_COMPUTED)
      expr = expr->tensor->body;
    else
      return expr;
  }
}

/* Such as that of a mean. Kernels do not move a factor into a sum of products. */
static bool is_plain_total(const tp_expr *expr) {
  const tp_expr *term = expr;
  while (term->kind == TP_EXPR_REDUCE && term->op == TP_OP_ADD) term = term->args[2];
  return term != expr && !tp_is_op(term, TP_OP_MUL);
}

static void add_scaled_sum(search *job, const tp_expr *sum) {
  tp_table_entry_at(&job->found.scaled_sums, sum)->value = sum;
}

static void note_if_sum(search *job, const tp_expr *operand) {
  const tp_expr *origin = origin_of(operand);
  if (!tp_is_float(origin->type)) return;
  const bool has_two_terms = tp_is_op(origin, TP_OP_ADD) || tp_is_op(origin, TP_OP_SUB);
  if (has_two_terms || is_plain_total(origin)) add_scaled_sum(job, origin);
  for (size_t i = 0; has_two_terms && i < 2; i++)
    if (is_plain_total(origin->args[i])) add_scaled_sum(job, origin->args[i]);
}

static void note_scaling(search *job, const tp_expr *expr) {
  const bool is_quotient = tp_is_op(expr, TP_OP_DIVF);
  const bool is_product = tp_is_op(expr, TP_OP_MUL) && tp_is_float(expr->type);
  job->found.has_quotients |= is_quotient || tp_is_op(expr, TP_OP_RSQRT);
  if (is_product || is_quotient || tp_is_op(expr, TP_OP_EXP)) note_if_sum(job, expr->args[0]);
  if (is_product) note_if_sum(job, expr->args[1]);
}

static tp_walk_step note(void *user, const tp_expr *expr) {
  search *job = user;
  if (expr->kind == TP_EXPR_READ) reach(job, expr->tensor);
  job->found.arithmetic.moves_narrowing |= (expr->flags & TP_HAS_EXP) != 0;
  job->found.has_floats |= tp_is_float(expr->type);
  job->found.has_steps |= is_step(expr);
  note_scaling(job, expr);
  return TP_WALK_INTO;
}

static bool is_deep(const tp_function *function) {
  const tp_schedule schedule = tp_schedule_of(function->core->arena, function);
  size_t *sums = TP_NEW_ARRAY(function->core->arena, size_t, schedule.order.count);
  for (size_t i = 0; i < schedule.order.count; i++) {
    const tp_node *node = schedule.order.items[i];
    for (size_t s = 0; s < node->sources.count; s++)
      if (sums[node->sources.items[s]->position] > sums[i])
        sums[i] = sums[node->sources.items[s]->position];
    sums[i] += node->tensor && node->tensor->body && node->tensor->body->flags & TP_HAS_REDUCE;
    if (sums[i] > MOST_SUMS_IN_A_ROW) return true;
  }
  return false;
}

tp_check_survey tp_check_survey_of(const tp_function *function) {
  tp_arena *arena = function->core->arena;
  search job = {.seen = {.arena = arena},
                .found = {.is_deep = is_deep(function), .scaled_sums = {.arena = arena}}};
  job.found.arithmetic.moves_narrowing = function->freedoms.some[TP_OP_CAST] & TP_FREE_CONTRACT;
  for (size_t i = 0; i < function->results.count; i++) reach(&job, function->results.items[i]);
  while (job.pending.count) {
    const tp_tensor *tensor = job.pending.items[--job.pending.count];
    const tp_expr *const parts[] = {tensor->body, tensor->initial};
    for (size_t i = 0; i < TP_COUNT(parts); i++)
      if (parts[i]) (void)tp_walk(function->core, parts[i], note, &job);
  }
  return job.found;
}
