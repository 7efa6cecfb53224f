/* Cells, allocations and their lives, and buffers. */
#include "mlir/lower/memory/memory.h"

#include "base/text.h"
#include "mlir/lower/memory/overwrites.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

enum { MAX_CHOICES = 64 };

size_t tp_new_cell(tp_lowering *l, const tp_tensor *initial) {
  TP_PUSH(l->arena, l->memory->cells, initial);
  TP_PUSH(l->arena, l->memory->cell_scopes, l->function->scope);
  TP_PUSH(l->arena, l->memory->cell_locs, TP_NOWHERE);
  TP_PUSH(l->arena, l->memory->versions, tp_new_version(l, NULL, initial));
  return l->memory->cells.count - 1;
}

void tp_set_cell(tp_lowering *l, size_t cell, const tp_tensor *value) {
  tp_memory *memory = l->memory;
  const tp_scope *home = memory->cell_scopes.items[cell];
  for (const tp_scope *scope = l->function->scope; scope; scope = scope->outer) {
    if (!scope->variable) continue;
    if (tp_scope_encloses(scope, home)) break;
    const size_t key[] = {scope->variable->id, cell};
    if (!tp_table_get(&memory->carried, key, sizeof key))
      tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc,
               "writing memory from within this op is not supported");
  }
  memory->cells.items[cell] = value;
  memory->cell_locs.items[cell] = l->core->loc;
  memory->versions.items[cell] = tp_new_version(l, memory->versions.items[cell], value);
  TP_PUSH(l->arena, memory->written, cell);
}

tp_cells tp_save_cells(tp_lowering *l) {
  const size_t count = l->memory->cells.count;
  tp_spend(l->core, (int64_t)count / 16);
  return (tp_cells){TP_COPY_ARRAY(l->arena, const tp_tensor *, l->memory->cells.items, count),
                    count, count};
}

void tp_restore_cells(tp_lowering *l, tp_cells saved) {
  for (size_t i = 0; i < saved.count; i++) l->memory->cells.items[i] = saved.items[i];
}

tp_allocation *tp_allocate(tp_lowering *l, tp_storage storage, const char *name,
                           const tp_tensor *contents) {
  tp_allocation *allocation = TP_NEW(l->arena, tp_allocation);
  const tp_place whole = {
      .allocation = allocation, .rank = contents->rank, .shape = contents->shape};
  *allocation = (tp_allocation){.id = l->memory->allocations.count,
                                .storage = storage,
                                .type = contents->type,
                                .whole = TP_COPY_ARRAY(l->arena, tp_place, &whole, 1),
                                .name = tp_without_holes(l->arena, name),
                                .contents = tp_new_cell(l, contents)};
  allocation->is_live = tp_new_cell(l, tp_scalar(l->core, tp_bool(l->core, true)));
  TP_PUSH(l->arena, l->memory->allocations, allocation);
  for (size_t d = 0; d < contents->rank; d++) tp_note_size(l, contents->shape[d]);
  return allocation;
}

tp_allocation *tp_allocate_for(tp_lowering *l, tp_storage storage, const char *name,
                               const tp_type *type, const tp_expr *const *sizes) {
  tp_core *core = l->core;
  const tp_type *element = type->element;
  tp_exprs shape = {0};
  for (size_t d = 0; d < type->rank; d++) TP_PUSH(l->arena, shape, sizes[d]);
  for (size_t d = 0; d < element->rank; d++)
    TP_PUSH(l->arena, shape, tp_index(core, element->shape[d]));
  if (shape.count > TP_MAX_RANK)
    tp_raise(l->ctx, TP_UNSUPPORTED, core->loc, "%s has too many dimensions", type->spelling);
  tp_allocation *allocation =
      tp_allocate(l, storage, name,
                  tp_splat(core, shape.count, shape.items, tp_undefined(core, element->dtype)));
  tp_declare_layout(l, allocation, type);
  return allocation;
}

void tp_declare_layout(tp_lowering *l, tp_allocation *allocation, const tp_type *type) {
  allocation->is_in_workgroup = type->is_in_workgroup;
  if (!type->strides && !type->has_opaque_layout) return;
  allocation->declared = type;
  /* Dynamic sizes are tried at 2: a layout that overlaps even then always does. */
  tp_exprs shape = {0}, strides = {0};
  for (size_t d = 0; type->strides && d < type->rank; d++) {
    if (type->strides[d] == TP_DYNAMIC) continue;
    TP_PUSH(l->arena, shape, tp_index(l->core, type->shape[d] == TP_DYNAMIC ? 2 : type->shape[d]));
    TP_PUSH(l->arena, strides, tp_unary(l->core, TP_OP_ABS, tp_index(l->core, type->strides[d])));
  }
  if (!tp_strides_nest(l->core, shape.count, shape.items, strides.items))
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc,
             "the layout of %s may put two elements in one place", allocation->name);
}

const tp_expr *tp_is_live(tp_lowering *l, const tp_allocation *allocation) {
  return tp_read(l->core, l->memory->cells.items[allocation->is_live], NULL);
}

void tp_free(tp_lowering *l, const tp_memref *buffer, const tp_expr *condition) {
  tp_core *core = l->core;
  for (size_t i = 0; i < buffer->choices.count; i++) {
    tp_allocation *allocation = buffer->choices.items[i].place->allocation;
    const tp_expr *frees = tp_and(core, condition, buffer->choices.items[i].guard);
    if (tp_is_false(frees)) continue;
    const tp_expr *is_live = tp_is_live(l, allocation);
    if (allocation->storage == TP_ON_STACK || allocation->storage == TP_IN_GLOBAL)
      tp_require(l->function, tp_not(core, frees),
                 tp_format(l->arena, "%s is freed, but is not on the heap", allocation->name));
    tp_require(l->function, tp_implies(core, frees, is_live),
               tp_format(l->arena, "%s is freed twice", allocation->name));
    tp_set_cell(l, allocation->is_live,
                tp_scalar(core, tp_select(core, frees, tp_bool(core, false), is_live)));
    allocation->freed_at = core->loc;
  }
}

void tp_leave_frame(tp_lowering *l, size_t first) {
  for (size_t i = first; i < l->memory->allocations.count; i++) {
    const tp_allocation *allocation = l->memory->allocations.items[i];
    if (allocation->storage == TP_ON_STACK)
      l->memory->cells.items[allocation->is_live] = tp_scalar(l->core, tp_bool(l->core, false));
  }
}

tp_memref *tp_new_buffer(tp_lowering *l, tp_dtype type, size_t rank, const tp_expr *const *shape) {
  tp_memref *buffer = TP_NEW(l->arena, tp_memref);
  *buffer = (tp_memref){type, rank, .shape = TP_COPY_ARRAY(l->arena, const tp_expr *, shape, rank)};
  return buffer;
}

void tp_add_choice(tp_lowering *l, tp_memref *buffer, const tp_expr *guard, const tp_place *place) {
  if (tp_is_false(guard)) return;
  for (size_t i = 0; i < buffer->choices.count; i++) {
    tp_choice *known = &buffer->choices.items[i];
    if (known->place != place) continue;
    known->guard = tp_or(l->core, known->guard, guard);
    return;
  }
  if (buffer->choices.count == MAX_CHOICES)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "a memref may be any of more than %d views",
             MAX_CHOICES);
  TP_PUSH(l->arena, buffer->choices, (tp_choice){guard, place});
}

const tp_memref *tp_whole_buffer(tp_lowering *l, const tp_allocation *allocation) {
  tp_memref *buffer =
      tp_new_buffer(l, allocation->type, allocation->whole->rank, allocation->whole->shape);
  tp_add_choice(l, buffer, tp_bool(l->core, true), allocation->whole);
  return buffer;
}

const tp_memref *tp_buffer_operand(tp_lowering *l, const tp_operation *op, size_t position) {
  if (!tp_operand_type(l, op, position)->is_buffer)
    tp_op_invalid(l->ctx, op, "%s has type %s, but must be a memref",
                  op->operands.items[position]->name, op->operands.items[position]->type->spelling);
  return tp_binding_of(l, op->operands.items[position]).buffer;
}

void tp_set_buffer_result(tp_lowering *l, const tp_operation *op, size_t position,
                          const tp_memref *buffer) {
  const tp_type *type = tp_result_type(l, op, position);
  const tp_ssa *result = op->results.items[position];
  tp_bind(l, result, (tp_binding){.buffer = buffer});
  tp_memref *stated = TP_COPY_ARRAY(l->arena, tp_memref, buffer, 1);
  stated->shape = tp_stated_shape(l, type, buffer->rank, buffer->shape);
  tp_bind(l, result, (tp_binding){.buffer = stated});
}

const tp_expr *tp_share_allocation(tp_core *core, const tp_memref *a, const tp_memref *b) {
  const tp_expr *shares = tp_bool(core, false);
  for (size_t i = 0; i < a->choices.count; i++) {
    for (size_t j = 0; j < b->choices.count; j++) {
      const tp_choice x = a->choices.items[i], y = b->choices.items[j];
      if (x.place->allocation == y.place->allocation)
        shares = tp_or(core, shares, tp_and(core, x.guard, y.guard));
    }
  }
  return shares;
}
