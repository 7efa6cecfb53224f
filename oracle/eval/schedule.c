#include "eval/schedule.h"

#include "base/stack.h"

#include <stdlib.h>

typedef struct {
  tp_arena *arena;
  tp_schedule schedule;
  /* By id: the node for which an expression, or a tensor, was last visited. */
  const tp_node **expr_visits, **tensor_visits;
} builder;

static tp_node *node_for(builder *b, const tp_tensor *tensor);

static void collect(builder *b, tp_node *reader, const tp_expr *expr);

static void collect_parts(builder *b, tp_node *reader, const tp_tensor *tensor) {
  for (size_t d = 0; d < tensor->rank; d++) collect(b, reader, tensor->shape[d]);
  collect(b, reader, tensor->body);
  collect(b, reader, tensor->initial);
}

static void add_source(builder *b, tp_node *reader, const tp_tensor *tensor) {
  tp_node *source = node_for(b, tensor);
  if (source->last_reader != reader) TP_PUSH(b->arena, reader->sources, source);
  source->last_reader = reader;
}

static void collect_tensor(builder *b, tp_node *reader, const tp_tensor *tensor) {
  if (b->tensor_visits[tensor->id] == reader) return;
  b->tensor_visits[tensor->id] = reader;
  collect_parts(b, reader, tensor);
  /* A loop runs for all that it carries. */
  for (size_t i = 0; tensor->loop && i < tensor->loop->count; i++)
    collect_tensor(b, reader, tensor->loop->carried[i]);
  if (tensor->loop) collect(b, reader, tensor->loop->trip_count);
}

static void collect(builder *b, tp_node *reader, const tp_expr *expr) {
  if (!expr || tp_is_pure(expr) || b->expr_visits[expr->id] == reader) return;
  tp_check_stack(b->arena->ctx);
  b->expr_visits[expr->id] = reader;
  for (size_t i = 0; i < expr->arg_count; i++) collect(b, reader, expr->args[i]);
  if (expr->kind != TP_EXPR_READ) return;
  if (!expr->tensor->capture_count || tp_reads_last_value(expr))
    add_source(b, reader, expr->tensor);
  else
    collect_tensor(b, reader, expr->tensor);
}

static int deepest_first(const void *a, const void *b) {
  const tp_node *x = *(tp_node *const *)a, *y = *(tp_node *const *)b;
  if (x->depth != y->depth) return x->depth > y->depth ? -1 : 1;
  return (x->tensor->id > y->tensor->id) - (x->tensor->id < y->tensor->id);
}

static tp_node *node_for(builder *b, const tp_tensor *tensor) {
  tp_table_entry *entry = tp_table_entry_at(&b->schedule.nodes, tensor);
  if (!entry->value) {
    tp_node *node = TP_NEW(b->arena, tp_node);
    node->tensor = tensor;
    entry->value = node;
  }
  return (tp_node *)entry->value;
}

/* Finds the sources of each node after its reader has all of its own, since visits share marks. */
static void measure(builder *b, tp_node *node) {
  if (node->depth) return;
  tp_check_stack(b->arena->ctx);
  if (node->tensor) collect_tensor(b, node, node->tensor);
  node->depth = 1;
  node->position = SIZE_MAX;
  for (size_t i = 0; i < node->sources.count; i++) {
    measure(b, node->sources.items[i]);
    if (node->sources.items[i]->depth >= node->depth)
      node->depth = node->sources.items[i]->depth + 1;
  }
  if (node->sources.count)
    qsort(node->sources.items, node->sources.count, sizeof(tp_node *), deepest_first);
}

static void place(builder *b, tp_node *node) {
  if (node->position != SIZE_MAX) return;
  tp_check_stack(b->arena->ctx);
  for (size_t i = 0; i < node->sources.count; i++) place(b, node->sources.items[i]);
  node->position = b->schedule.order.count;
  TP_PUSH(b->arena, b->schedule.order, node);
  for (size_t i = 0; i < node->sources.count; i++)
    node->sources.items[i]->last_use = node->position;
}

tp_schedule tp_schedule_of(tp_arena *arena, const tp_function *function) {
  builder b = {.arena = arena,
               .schedule.nodes.arena = arena,
               .expr_visits = TP_NEW_ARRAY(arena, const tp_node *, function->core->expr_count),
               .tensor_visits = TP_NEW_ARRAY(arena, const tp_node *, function->core->tensor_count)};
  for (size_t i = 0; i < function->requirements.count; i++) {
    tp_node *check = TP_NEW(arena, tp_node);
    check->requirement = &function->requirements.items[i];
    collect(&b, check, check->requirement->condition);
    for (const tp_scope *scope = check->requirement->scope; scope; scope = scope->outer)
      collect(&b, check, scope->guard ? scope->guard : scope->extent);
    measure(&b, check);
    place(&b, check);
  }
  for (size_t i = 0; i < function->results.count; i++) {
    measure(&b, node_for(&b, function->results.items[i]));
    place(&b, node_for(&b, function->results.items[i]));
  }
  for (size_t i = 0; i < function->results.count; i++)
    node_for(&b, function->results.items[i])->last_use = SIZE_MAX;
  return b.schedule;
}
