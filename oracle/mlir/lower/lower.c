/* Lowering functions, regions and single ops. */
#include "base/stack.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/branches.h"
#include "mlir/lower/speculation.h"

#include <string.h>

static void check_all_modelled(tp_context *ctx, const tp_operation *op, const tp_ssa_list *values) {
  for (size_t i = 0; i < values->count; i++) {
    const tp_type *type = values->items[i]->type;
    if (!type->is_modelled && !(type->is_buffer && op->def->memory != TP_TAKES_NO_BUFFERS))
      tp_raise(ctx, TP_UNSUPPORTED, op->loc, "the type %s is not supported", type->spelling);
  }
}

static void record_definitions(tp_lowering *l, const tp_operation *op) {
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_ssa *result = op->results.items[i];
    if (result->type->is_modelled && result->type->kind == TP_TYPE_TENSOR &&
        !tp_tensor_of(l, result)->capture_count)
      TP_PUSH(l->arena, l->function->definitions,
              (tp_definition){tp_tensor_of(l, result), op->loc, result});
  }
  tp_memory *memory = l->memory;
  tp_table seen = {.arena = l->arena};
  for (size_t i = 0; i < memory->written.count; i++) {
    const size_t cell = memory->written.items[i];
    const tp_tensor *contents = memory->cells.items[cell];
    tp_table_entry *entry = tp_table_entry_for(&seen, &cell, sizeof cell);
    if (!entry->value && contents->rank > 0 && !memory->cell_scopes.items[cell])
      TP_PUSH(l->arena, l->function->definitions, (tp_definition){contents, op->loc, NULL});
    entry->value = contents;
  }
  memory->written.count = 0;
}

void tp_lower_operation(tp_lowering *l, const tp_operation *op) {
  (l->threads ? tp_lower_for_threads : tp_lower_once)(l, op);
}

void tp_lower_once(tp_lowering *l, const tp_operation *op) {
  const tp_op_def *def = op->def;
  tp_check_stack(l->ctx);
  l->core->loc = op->loc;
  if (!def->lower) tp_op_invalid(l->ctx, op, "it must be the last op of its region");
  if (op->successors.count > 0) tp_op_invalid(l->ctx, op, "it cannot branch");
  if (!def->takes_any_types) {
    check_all_modelled(l->ctx, op, &op->operands);
    check_all_modelled(l->ctx, op, &op->results);
  }
  if (!def->is_variadic || op->operands.count < def->operands)
    tp_check_operand_count(l, op, def->operands);
  if (op->regions.count > def->regions)
    tp_op_invalid(l->ctx, op, "it takes %u regions, not %zu", def->regions, op->regions.count);
  const size_t first_requirement = l->function->requirements.count;
  def->lower(l, op);
  for (size_t i = 0; i < op->results.count; i++)
    if ((op->results.items[i]->type->is_modelled || op->results.items[i]->type->is_buffer) &&
        !tp_is_bound(l, op->results.items[i]))
      tp_op_invalid(l->ctx, op, "it has too many results");
  tp_allow_speculation(l, op, first_requirement);
  if (!l->function->scope) record_definitions(l, op);
}

const tp_region *tp_op_region(tp_lowering *l, const tp_operation *op, size_t position,
                              size_t argument_count) {
  if (position >= op->regions.count) tp_op_invalid(l->ctx, op, "a region is missing");
  const tp_region *region = op->regions.items[position];
  if (region->arguments.count != argument_count)
    tp_op_invalid(l->ctx, op, "its region must have %zu arguments, not %zu", argument_count,
                  region->arguments.count);
  return region;
}

const tp_operation *tp_lower_block(tp_lowering *l, const tp_region *region) {
  const tp_loc outer = l->core->loc;
  const size_t count = region->ops.count;
  const tp_operation *terminator =
      count && !region->ops.items[count - 1]->def->lower ? region->ops.items[count - 1] : NULL;
  for (size_t i = 0; i < count - (terminator != NULL); i++)
    tp_lower_operation(l, region->ops.items[i]);
  l->core->loc = outer;
  return terminator;
}

const tp_operation *tp_lower_region(tp_lowering *l, const tp_region *region) {
  const tp_loc outer = l->core->loc;
  const tp_operation *terminator =
      region->next ? tp_lower_blocks(l, region) : tp_lower_block(l, region);
  l->core->loc = outer;
  return terminator;
}

const tp_operation *tp_lower_body(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                  const char *terminator, size_t count) {
  const tp_operation *last = tp_lower_region(l, region);
  if (!last && count == 0) return NULL;
  if (!last || strcmp(last->name, terminator) != 0)
    tp_op_invalid(l->ctx, op, "its region must end in %s", terminator);
  tp_check_operand_count(l, last, count);
  return last;
}

const tp_operation *tp_lower_func_body(tp_lowering *l, const tp_func *func) {
  const tp_func *caller = l->func;
  l->func = func = tp_with_recovered_loops(l->arena, func);
  const size_t first_allocation = l->memory->allocations.count;
  const tp_operation *last = tp_lower_region(l, func->body);
  tp_leave_frame(l, first_allocation);
  l->func = caller;
  const tp_operation *final =
      func->body->ops.count ? func->body->ops.items[func->body->ops.count - 1] : NULL;
  if (!last && final && final->def == &tp_opaque_op)
    tp_raise(l->ctx, TP_UNSUPPORTED, final->loc, "%s is not supported at the end of a function",
             final->name);
  if (!last || !tp_lists_word("func.return util.return ", last->name))
    tp_raise(l->ctx, TP_INVALID_INPUT, func->loc, "@%s does not end in a return", func->name);
  tp_check_operand_count(l, last, func->result_types.count);
  for (size_t i = 0; i < last->operands.count; i++)
    tp_check_same_type(l, last, func->result_types.items[i], last->operands.items[i]->type);
  return last;
}
