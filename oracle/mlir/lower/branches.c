#include "mlir/lower/branches.h"

#include "base/stack.h"

#include <string.h>

static const tp_expr **choose_shape(tp_core *core, const tp_expr *condition, size_t rank,
                                    const tp_expr *const *then, const tp_expr *const *otherwise) {
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t d = 0; d < rank; d++)
    shape[d] =
        then[d] == otherwise[d] ? then[d] : tp_select(core, condition, then[d], otherwise[d]);
  return shape;
}

static const tp_tensor *choose_tensor(tp_core *core, const tp_expr *condition,
                                      const tp_tensor *then, const tp_tensor *otherwise) {
  const tp_expr **shape = choose_shape(core, condition, then->rank, then->shape, otherwise->shape);
  const tp_expr **at = tp_indices(core, then->rank, shape);
  return tp_computed(
      core, then->rank, shape, at,
      tp_select(core, condition, tp_read(core, then, at), tp_read(core, otherwise, at)));
}

static void add_choices(tp_lowering *l, tp_memref *to, const tp_expr *condition,
                        const tp_memref *from) {
  for (size_t i = 0; i < from->choices.count; i++)
    tp_add_choice(l, to, tp_and(l->core, condition, from->choices.items[i].guard),
                  from->choices.items[i].place);
}

tp_binding tp_choose_value(tp_lowering *l, const tp_expr *condition, tp_binding then,
                           tp_binding otherwise) {
  tp_core *core = l->core;
  if (!then.buffer)
    return (tp_binding){.tensor = choose_tensor(core, condition, tp_bound_tensor(l, then),
                                                tp_bound_tensor(l, otherwise))};
  const tp_memref *a = then.buffer, *b = otherwise.buffer;
  tp_memref *chosen = tp_new_buffer(l, a->type, a->rank,
                                    choose_shape(core, condition, a->rank, a->shape, b->shape));
  add_choices(l, chosen, condition, a);
  add_choices(l, chosen, tp_not(core, condition), b);
  if (chosen->choices.count == 1) chosen->choices.items[0].guard = tp_bool(core, true);
  return (tp_binding){.buffer = chosen};
}

tp_path_end tp_path_end_of(tp_lowering *l, const tp_binding *values, size_t count) {
  return (tp_path_end){tp_save_cells(l), count, values};
}

tp_path_end tp_choose_path(tp_lowering *l, const tp_expr *condition, tp_path_end then,
                           tp_path_end otherwise) {
  TP_ASSERT(then.count == otherwise.count);
  tp_binding *values = TP_NEW_ARRAY(l->arena, tp_binding, then.count);
  for (size_t i = 0; i < then.count; i++)
    values[i] = tp_choose_value(l, condition, then.values[i], otherwise.values[i]);
  /* A cell that only one path has is reached only from that path. */
  const tp_cells longer = then.cells.count > otherwise.cells.count ? then.cells : otherwise.cells;
  const tp_tensor **cells = TP_COPY_ARRAY(l->arena, const tp_tensor *, longer.items, longer.count);
  for (size_t i = 0; i < then.cells.count && i < otherwise.cells.count; i++) {
    const tp_tensor *a = then.cells.items[i], *b = otherwise.cells.items[i];
    cells[i] = a && b && a != b ? choose_tensor(l->core, condition, a, b) : a ? a : b;
  }
  return (tp_path_end){{cells, longer.count, longer.count}, then.count, values};
}

/* Blocks, which are lowered once all that branch to them have been. */

typedef struct {
  const tp_region *block;
  enum { UNSEEN, OPEN, ORDERED } state;
  const tp_expr *guard; /* NULL until a path reaches it. */
  tp_path_end arrival;
} node;

typedef struct {
  tp_lowering *l;
  tp_table by_label;
  TP_LIST(node *) order; /* Each after all its successors. */
} graph;

static const tp_operation *terminator_of(tp_lowering *l, const tp_region *block) {
  const tp_operation *last = block->ops.count ? block->ops.items[block->ops.count - 1] : NULL;
  if (last && last->def == &tp_opaque_op)
    tp_raise(l->ctx, TP_UNSUPPORTED, last->loc, "%s is not supported at the end of a block",
             last->name);
  if (!last || last->def->lower)
    tp_raise(l->ctx, TP_INVALID_INPUT, last ? last->loc : block->label,
             "this block does not end in a terminator");
  return last;
}

static node *successor_of(const graph *g, const tp_operation *op, size_t position) {
  const tp_loc label = op->successors.items[position];
  node *found = (node *)tp_table_get(&g->by_label, label.source->text + label.offset, label.length);
  if (!found) tp_raise(g->l->ctx, TP_INVALID_INPUT, label, "this block is not defined");
  return found;
}

static void put_in_order(graph *g, node *from) {
  tp_check_stack(g->l->ctx);
  const tp_operation *last = terminator_of(g->l, from->block);
  from->state = OPEN;
  for (size_t i = 0; i < last->successors.count; i++) {
    node *next = successor_of(g, last, i);
    if (next->state == OPEN)
      tp_op_unsupported(g->l->ctx, last, "a loop made of branches is not supported");
    if (next->state == UNSEEN) put_in_order(g, next);
  }
  from->state = ORDERED;
  TP_PUSH(g->l->arena, g->order, from);
}

static void arrive(tp_lowering *l, node *at, const tp_expr *guard, const tp_operation *op,
                   size_t first, const tp_ssa_list *receivers) {
  tp_binding *values = TP_NEW_ARRAY(l->arena, tp_binding, receivers->count);
  for (size_t i = 0; i < receivers->count; i++) {
    tp_check_same_type(l, op, tp_operand_type(l, op, first + i), receivers->items[i]->type);
    values[i] = tp_binding_of(l, op->operands.items[first + i]);
  }
  const tp_path_end outcome = tp_path_end_of(l, values, receivers->count);
  at->arrival = at->guard ? tp_choose_path(l, guard, outcome, at->arrival) : outcome;
  at->guard = at->guard ? tp_select(l->core, guard, tp_bool(l->core, true), at->guard) : guard;
}

static void follow_branch(graph *g, const tp_operation *op, const tp_expr *guard) {
  tp_lowering *l = g->l;
  if (op->def->code != TP_BRANCHES || !op->def->data) tp_op_invalid(l->ctx, op, "it cannot branch");
  tp_edge *edges = TP_NEW_ARRAY(l->arena, tp_edge, op->successors.count + 1);
  l->core->loc = op->loc;
  ((const tp_branch_rule *)op->def->data)->find_edges(l, op, edges);
  for (size_t i = 0; i < op->successors.count; i++) {
    node *next = successor_of(g, op, i);
    if (edges[i].count != next->block->arguments.count)
      tp_op_invalid(l->ctx, op, "it passes %zu values to a block that takes %zu", edges[i].count,
                    next->block->arguments.count);
    /* A select, because the branch's own condition means nothing where it is not reached. */
    arrive(l, next, tp_select(l->core, guard, edges[i].guard, tp_bool(l->core, false)), op,
           edges[i].first, &next->block->arguments);
  }
}

/* A copy of `op` with operands of its own. */
static const tp_operation *stand_in_for(tp_arena *arena, const tp_operation *op) {
  tp_operation *copy = TP_COPY_ARRAY(arena, tp_operation, op, 1);
  copy->operands = (tp_ssa_list){0};
  for (size_t i = 0; i < op->operands.count; i++)
    TP_PUSH(arena, copy->operands, TP_COPY_ARRAY(arena, tp_ssa, op->operands.items[i], 1));
  return copy;
}

static void resume(tp_lowering *l, const node *at, const tp_ssa_list *receivers) {
  tp_restore_cells(l, at->arrival.cells);
  for (size_t i = 0; i < at->arrival.count; i++)
    tp_bind(l, receivers->items[i], at->arrival.values[i]);
}

const tp_operation *tp_lower_blocks(tp_lowering *l, const tp_region *region) {
  graph g = {l, .by_label.arena = l->arena};
  node entry = {region, .guard = tp_bool(l->core, true)}, end = {0};
  for (const tp_region *block = region->next; block; block = block->next) {
    tp_table_entry *named = tp_table_entry_for(
        &g.by_label, block->label.source->text + block->label.offset, block->label.length);
    if (named->value)
      tp_raise(l->ctx, TP_INVALID_INPUT, block->label, "this block is already defined");
    named->value = TP_COPY_ARRAY(l->arena, node, &(node){.block = block}, 1);
  }
  put_in_order(&g, &entry);
  const tp_operation *exit = NULL;
  for (size_t i = g.order.count; i-- > 0;) {
    const node *at = g.order.items[i];
    resume(l, at, &at->block->arguments);
    const bool is_guarded = !tp_is_true(at->guard);
    if (is_guarded) tp_enter_guard(l->function, at->guard);
    const tp_operation *last = tp_lower_block(l, at->block);
    if (last->successors.count > 0) {
      follow_branch(&g, last, at->guard);
    } else {
      if (!exit) exit = stand_in_for(l->arena, last);
      if (last->def != exit->def)
        tp_op_invalid(l->ctx, last, "another block ends in %s", exit->name);
      tp_check_operand_count(l, last, exit->operands.count);
      arrive(l, &end, at->guard, last, 0, &exit->operands);
    }
    if (is_guarded) tp_leave(l->function);
  }
  TP_ASSERT(exit); /* The graph has no cycle. */
  resume(l, &end, &exit->operands);
  return exit;
}
