/* Running the threads of a workgroup in lockstep.
 *
 * A barrier, or an op across lanes, needs all threads to have come as far. So the loops and
 * branches around one run once for the workgroup, and every other op is a step, which all threads
 * take before the next begins. A step that may differ between threads is lowered within the range
 * of the thread's variables. If it writes shared memory, those are also the counters of a loop. */
#include "base/lines.h"
#include "base/text.h"
#include "core/loop.h"
#include "core/rewrite.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/lower/branches.h"
#include "mlir/lower/nest.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

/* Values */

const tp_expr *tp_for_thread(tp_lowering *l, const tp_expr *expr, const tp_expr *const *thread) {
  return tp_substitute(l->core, expr, l->threads->variables, thread, l->threads->rank);
}

static bool is_by_thread(const tp_lowering *l, const tp_expr *const *exprs, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (tp_uses_any(exprs[i], l->threads->variables, l->threads->rank)) return true;
  return false;
}

static void expect_one_shape(tp_lowering *l, const tp_tensor *tensor) {
  if (is_by_thread(l, tensor->shape, tensor->rank) || tensor->rank + l->threads->rank > TP_MAX_RANK)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc,
             "a value whose size differs between threads is not supported here");
}

bool tp_is_private(const tp_allocation *allocation) {
  return allocation->storage < TP_IN_ARGUMENT && !allocation->is_in_workgroup;
}

static bool is_private_cell(const tp_lowering *l, size_t cell) {
  for (size_t i = 0; i < l->memory->allocations.count; i++) {
    const tp_allocation *allocation = l->memory->allocations.items[i];
    if (allocation->contents == cell || allocation->is_live == cell)
      return tp_is_private(allocation);
  }
  return false;
}

static bool is_carried_for_all(const tp_lowering *l, size_t cell) {
  const tp_threads *threads = l->threads;
  return threads && threads->mode == TP_ALL_THREADS && !threads->step &&
         (cell == SIZE_MAX || is_private_cell(l, cell));
}

const tp_tensor *tp_of_all_threads(tp_lowering *l, const tp_tensor *own, size_t cell) {
  if (!is_carried_for_all(l, cell)) return own;
  const size_t lead = l->threads->rank, rank = lead + own->rank;
  const tp_expr *shape[TP_MAX_RANK];
  expect_one_shape(l, own);
  for (size_t d = 0; d < rank; d++)
    shape[d] = d < lead ? l->threads->extents[d] : own->shape[d - lead];
  const tp_expr **at = tp_indices(l->core, rank, shape);
  return tp_computed(l->core, rank, shape, at,
                     tp_for_thread(l, tp_read(l->core, own, at + lead), at));
}

static const tp_tensor *row_of_own_thread(tp_lowering *l, const tp_tensor *all) {
  const size_t lead = l->threads->rank, rank = all->rank - lead;
  const tp_expr **at = tp_indices(l->core, all->rank, all->shape);
  for (size_t d = 0; d < lead; d++) at[d] = l->threads->variables[d];
  return tp_computed(l->core, rank, all->shape + lead, at + lead, tp_read(l->core, all, at));
}

const tp_tensor *tp_of_own_thread(tp_lowering *l, const tp_tensor *all, size_t cell) {
  return is_carried_for_all(l, cell) ? row_of_own_thread(l, all) : all;
}

static void let_vary(tp_lowering *l, const tp_ssa_list *values, size_t first) {
  for (size_t i = first; i < values->count; i++)
    tp_table_entry_at(&l->threads->varying, values->items[i])->value = l;
}

void tp_vary_arguments(tp_lowering *l) {
  const tp_ssa_list *arguments = &l->func->body->arguments,
                    *declared = &l->threads->before->body->arguments;
  for (size_t i = 0; i < arguments->count; i++) {
    const tp_ssa *argument = arguments->items[i];
    const tp_type *type = argument->type;
    if (type->is_buffer || type->kind == TP_TYPE_TENSOR) continue;
    if (i >= declared->count || !tp_same_type(type, declared->items[i]->type))
      tp_raise(l->ctx, TP_UNSUPPORTED, argument->loc,
               "%s differs between threads, and has a new type", argument->name);
    if (!tp_is_constant(l->threads->extents[0]) || !type->is_modelled)
      tp_raise(l->ctx, TP_UNSUPPORTED, argument->loc,
               "%s may differ between threads, whose number is not stated", argument->name);
    tp_integers shape = {0};
    TP_PUSH(l->arena, shape, l->threads->extents[0]->number.integer);
    for (size_t d = 0; d < type->rank; d++) TP_PUSH(l->arena, shape, type->shape[d]);
    const tp_tensor *all = tp_outside_input(
        l, tp_format(l->arena, "argument %zu of each thread", i),
        tp_format(l->arena, "%s of each thread", argument->name),
        tp_shaped_type(l->arena, TP_TYPE_TENSOR, type->element, shape.count, shape.items));
    tp_bind_tensor(l, argument, row_of_own_thread(l, all));
    tp_table_entry_at(&l->threads->varying, argument)->value = l;
  }
}

void tp_return_from_any_thread(tp_lowering *l, const tp_operation *last) {
  const tp_expr *thread[TP_WORKGROUP_RANK];
  l->core->loc = last->loc;
  for (size_t i = 0; i < last->operands.count; i++) {
    const tp_ssa *value = last->operands.items[i];
    if (!tp_table_get_at(&l->threads->varying, value)) continue;
    if (value->type->is_buffer)
      tp_op_unsupported(l->ctx, last, "it is not supported on a memref of one thread");
    const tp_tensor *own = tp_tensor_of(l, value);
    expect_one_shape(l, own);
    if (!is_by_thread(l, own->params, own->capture_count)) continue;
    for (size_t d = 0; d < l->threads->rank; d++) thread[d] = tp_any_thread(l, d);
    const tp_expr **at = tp_indices(l->core, own->rank, own->shape);
    tp_bind_tensor(l, value,
                   tp_computed(l->core, own->rank, own->shape, at,
                               tp_for_thread(l, tp_read(l->core, own, at), thread)));
  }
}

/* What an op needs */

bool tp_runs_on_threads(const tp_operation *op) {
  const tp_attr *mapping = tp_find_attr(&op->attrs, "mapping");
  const char *first = mapping && mapping->items.count ? mapping->items.items[0]->name : NULL;
  return first &&
         tp_lists_word("gpu.thread gpu.warp gpu.warpgroup gpu.lane iree_gpu.lane_id", first);
}

bool tp_is_over_workgroups(const tp_operation *op) {
  return tp_runs_on_workgroups(op) || strcmp(op->name, "the grid") == 0;
}

typedef struct {
  tp_lowering *l;
  bool varies, needs_all;
} needs;

static bool makes_private_memory(const tp_operation *op) {
  const bool allocates = tp_lists_word("memref.alloc memref.alloca memref.realloc", op->name) ||
                         tp_starts_with(op->name, "bufferization.");
  return allocates && op->results.count && op->results.items[0]->type->is_buffer &&
         !op->results.items[0]->type->is_in_workgroup;
}

static bool may_vary(tp_lowering *l, const tp_ssa *value) {
  const tp_memref *buffer = tp_is_bound(l, value) ? tp_binding_of(l, value).buffer : NULL;
  for (size_t i = 0; buffer && i < buffer->choices.count; i++)
    if (tp_is_private(buffer->choices.items[i].place->allocation)) return true;
  return tp_table_get_at(&l->threads->varying, value);
}

static void note_needs(const tp_operation *op, void *user) {
  needs *found = user;
  const unsigned role = tp_thread_role_of(op);
  const bool crosses = role & TP_CROSSES_LANES || strcmp(op->name, "iree_vector_ext.to_simd") == 0;
  found->needs_all |= crosses || role & TP_IS_BARRIER || tp_is_over_workgroups(op);
  found->varies |= role & (TP_ASKS_PLACE | TP_CROSSES_LANES | TP_CONVERTS_LAYOUT) ||
                   op->def == &tp_opaque_op || makes_private_memory(op) ||
                   strstr(op->name, "atomic") ||
                   tp_lists_word("amdgpu.gather_to_lds iree_codegen.inner_tiled", op->name);
  for (size_t i = 0; i < op->operands.count; i++)
    found->varies |= may_vary(found->l, op->operands.items[i]);
}

/* Steps */

/* What a store's value depends on, so that two which agree in all of that store the same. */
static void note_stored_value(tp_lowering *l, const tp_operation *op, tp_access *access) {
  const bool is_one_store =
      !op->regions.count ||
      tp_lists_word("iree_linalg_ext.map_store iree_linalg_ext.map_scatter", op->name);
  if (access->kind != TP_WRITES || access->value || !is_one_store) return;
  access->value =
      tp_read(l->core, l->memory->cells.items[access->allocation->contents], access->at);
  const tp_ssa *stored = op->operands.count ? op->operands.items[0] : NULL;
  if (!stored || !tp_lists_word("memref.store vector.store vector.transfer_write", op->name))
    return;
  const tp_tensor *value = tp_tensor_of(l, stored);
  tp_exprs *causes = TP_NEW(l->arena, tp_exprs);
  for (size_t i = 0; i < value->capture_count; i++) TP_PUSH(l->arena, *causes, value->params[i]);
  for (const tp_scope *scope = access->scope; scope != l->function->scope; scope = scope->outer)
    if (scope->variable) TP_PUSH(l->arena, *causes, scope->variable);
  access->causes = causes;
}

static bool works_on_tiles(const tp_operation *op) {
  const tp_type *first = op->operands.count ? op->operands.items[0]->type : NULL;
  return tp_starts_with(op->name, "linalg.") ||
         (first && first->kind == TP_TYPE_VECTOR && first->rank > 1);
}

static void lower_within_step(tp_lowering *l, const tp_operation *op) {
  const size_t first = l->memory->accesses.count;
  tp_lower_once(l, op);
  for (size_t i = first; l->threads->mode == TP_ALL_THREADS && i < l->memory->accesses.count; i++) {
    note_stored_value(l, op, &l->memory->accesses.items[i]);
    l->memory->accesses.items[i].is_of_tile |= works_on_tiles(op);
  }
}

static void enter_threads(tp_lowering *l) {
  tp_threads *threads = l->threads;
  const tp_scope *outer = l->function->scope;
  if (threads->scope && threads->outer == outer) {
    l->function->scope = threads->scope;
    return;
  }
  tp_enter_ranges(l, threads->rank, threads->variables, threads->extents);
  threads->outer = outer;
  threads->scope = l->function->scope;
}

static void set_cells(tp_lowering *l, const size_t *cells, const tp_tensor *const *values,
                      size_t count) {
  for (size_t i = 0; i < count; i++) {
    const tp_loc last_store = l->memory->cell_locs.items[cells[i]];
    tp_set_cell(l, cells[i], values[i]);
    l->memory->cell_locs.items[cells[i]] = last_store;
  }
}

static const tp_tensor *const *held_by(tp_lowering *l, const size_t *cells, size_t count) {
  const tp_tensor **held = TP_NEW_ARRAY(l->arena, const tp_tensor *, count);
  for (size_t i = 0; i < count; i++)
    if (!(held[i] = l->memory->cells.items[cells[i]]))
      tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "threads may set a global of unknown size");
  return held;
}

static void lower_if_active(tp_lowering *l, const tp_operation *op) {
  const tp_expr *active = l->threads->active;
  const tp_path_end skipped = tp_path_end_of(l, NULL, 0);
  tp_enter_guard(l->function, active);
  lower_within_step(l, op);
  tp_leave(l->function);
  tp_restore_cells(l, tp_choose_path(l, active, tp_path_end_of(l, NULL, 0), skipped).cells);
}

/* The loop carries the shared cells. A private one just comes to depend on the thread. */
static void lower_in_each_thread(tp_lowering *l, const tp_operation *op) {
  tp_threads *threads = l->threads;
  const tp_scope *outer = l->function->scope;
  const tp_effects effects = tp_effects_of(l, op);
  const size_t first_allocation = l->memory->allocations.count;
  TP_LIST(size_t) shared = {0};
  for (size_t i = 0; i < effects.cells.count; i++) {
    const size_t cell = effects.cells.items[i];
    if (!is_private_cell(l, cell)) TP_PUSH(l->arena, shared, cell);
    for (size_t d = 0; d < threads->rank; d++) {
      const size_t key[] = {threads->variables[d]->id, cell};
      tp_table_entry_for(&l->memory->carried, key, sizeof key)->value = op;
    }
  }
  tp_loop *loops[TP_WORKGROUP_RANK];
  const size_t depth = shared.count ? threads->rank : 0;
  const tp_tensor *const *carried = held_by(l, shared.items, shared.count);
  for (size_t d = 0; d < depth; d++) {
    loops[d] = tp_loop_begin_with(l->function, threads->variables[d], threads->extents[d], carried,
                                  shared.count);
    carried = loops[d]->current;
  }
  if (!depth) enter_threads(l);
  set_cells(l, shared.items, carried, shared.count);
  /* An op without a model tells its occasions apart by the nests around it. */
  const tp_loop_nest *around = l->nest;
  l->nest = &(tp_loop_nest){op,
                            threads->rank,
                            threads->extents,
                            .is_parallel = true,
                            .counters = threads->variables,
                            .outer = around};
  (threads->active ? lower_if_active : lower_within_step)(l, op);
  l->nest = around;
  tp_recognize_butterfly(l, op);
  carried = held_by(l, shared.items, shared.count);
  for (size_t d = depth; d-- > 0;) {
    tp_loop_end(l->function, loops[d], carried);
    carried = loops[d]->results;
  }
  l->function->scope = outer;
  set_cells(l, shared.items, carried, shared.count);
  for (size_t i = first_allocation; i < l->memory->allocations.count; i++)
    if (!tp_is_private(l->memory->allocations.items[i]))
      tp_op_unsupported(l->ctx, op, "it is not supported where it makes memory that threads share");
  let_vary(l, &op->results, 0);
}

/* A loop or a branch that all threads go through together. */
static void lower_together(tp_lowering *l, const tp_operation *op) {
  const bool is_loop = tp_lists_word("scf.for affine.for", op->name);
  bool is_known = is_loop ||
                  tp_lists_word("scf.if scf.index_switch affine.if scf.execute_region", op->name) ||
                  (tp_is_over_workgroups(op) && !op->results.count);
  for (size_t i = 0; i < op->results.count; i++) is_known &= !op->results.items[i]->type->is_buffer;
  if (!is_known || !op->regions.count || op->operands.count < (is_loop ? op->results.count : 0))
    tp_op_unsupported(l->ctx, op, "it is not supported around a barrier or an op across lanes");
  for (size_t i = 0; i < op->operands.count - (is_loop ? op->results.count : 0); i++) {
    const tp_tensor *control = tp_operand(l, op, i);
    if (is_by_thread(l, control->params, control->capture_count))
      tp_op_unsupported(l->ctx, op,
                        "threads may go different ways around a barrier or an op across lanes");
  }
  if (is_loop) let_vary(l, &op->regions.items[0]->arguments, 1);
  const size_t first = l->function->requirements.count;
  tp_lower_once(l, op);
  for (size_t i = first; i < l->function->requirements.count; i++) {
    const tp_requirement *made = &l->function->requirements.items[i];
    if (made->scope == l->function->scope && is_by_thread(l, &made->condition, 1))
      tp_op_unsupported(l->ctx, op, "it gives a value whose size differs between threads");
  }
  let_vary(l, &op->results, 0);
}

/* Each op of the arms is a step, so that each store has a loop to itself, which is easier to sum
 * up.
 */
static void lower_arms_in_steps(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_expr *outer = l->threads->active, *condition = tp_scalar_operand(l, op, 0, TP_I1);
  for (size_t arm = 0; arm < 2; arm++) {
    const tp_expr *own = arm ? tp_not(core, condition) : condition;
    l->threads->active = outer ? tp_select(core, outer, own, tp_bool(core, false)) : own;
    tp_lower_body(l, op, tp_op_region(l, op, arm, 0), "scf.yield", 0);
  }
  l->threads->active = outer;
}

static void lower_step(tp_lowering *l, const tp_operation *op, tp_thread_step *step) {
  tp_threads *threads = l->threads;
  needs inner = {.l = l};
  for (size_t r = 0; r < op->regions.count; r++)
    tp_walk_ops(op->regions.items[r], note_needs, &inner);
  if (inner.needs_all || tp_is_over_workgroups(op)) {
    lower_together(l, op);
    return;
  }
  note_needs(op, &inner);
  inner.varies |= threads->active != NULL;
  if (inner.varies && strcmp(op->name, "scf.if") == 0 && !op->results.count) {
    lower_arms_in_steps(l, op);
    return;
  }
  threads->step = op;
  step->is_replicated = !inner.varies;
  if (inner.varies)
    lower_in_each_thread(l, op);
  else
    tp_lower_once(l, op);
  threads->step = NULL;
}

void tp_lower_for_threads(tp_lowering *l, const tp_operation *op) {
  tp_threads *threads = l->threads;
  if (threads->step) {
    lower_within_step(l, op);
    return;
  }
  const size_t first = l->memory->accesses.count;
  tp_thread_step step = {op, l->function->scope, threads->barriers.count, false};
  if (threads->mode == TP_ALL_THREADS) {
    lower_step(l, op, &step);
  } else {
    threads->step = tp_runs_on_threads(op) ? op : NULL;
    tp_lower_once(l, op);
    threads->step = NULL;
  }
  for (const tp_loop_nest *nest = l->nest; nest; nest = nest->outer)
    for (size_t d = 0; tp_is_over_workgroups(nest->op) && d < nest->rank; d++)
      tp_exprs_add(l->core, &threads->workgroup_counters, nest->counters[d]);
  const tp_thread_step *kept = NULL;
  for (size_t i = first; i < l->memory->accesses.count; i++) {
    if (l->memory->accesses.items[i].step) continue;
    if (!kept) kept = TP_COPY_ARRAY(l->arena, tp_thread_step, &step, 1);
    l->memory->accesses.items[i].step = kept;
  }
}
