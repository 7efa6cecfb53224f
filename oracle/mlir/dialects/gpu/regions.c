/* iree_gpu.barrier_region. Outside a loop over threads it only runs its region. Within one, each
 * thread fills a part of new tensors, and all get the whole. */
#include "core/rewrite.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/opaque.h"

#include <string.h>

/* `ins(operands)? region attr-dict : types` */
static void parse_barrier_region(tp_parser *p, tp_operation *op) {
  tp_parse_operand_group(p, op, "ins");
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
  if (tp_accept(p, ":")) tp_add_results(p, op, tp_parse_types(p));
}

static _Noreturn void refuse(tp_lowering *l, const tp_operation *op) {
  tp_op_unsupported(l->ctx, op,
                    "among threads it is supported only where all of them fill new shared tensors");
}

/* The counters of the loops over threads around the op, the innermost first. */
typedef struct {
  tp_exprs counters, extents;
} thread_loops;

static thread_loops thread_loops_around(tp_lowering *l, const tp_operation *op) {
  thread_loops found = {0};
  for (const tp_loop_nest *nest = l->nest; nest; nest = nest->outer) {
    if (!nest->is_parallel || tp_is_over_workgroups(nest->op)) continue;
    for (size_t d = nest->rank; d-- > 0;) {
      if (!tp_runs_on_threads(nest->op) || !tp_is_constant(nest->trip_counts[d]) ||
          nest->trip_counts[d]->low < 1)
        refuse(l, op);
      TP_PUSH(l->arena, found.counters, nest->counters[d]);
      TP_PUSH(l->arena, found.extents, nest->trip_counts[d]);
    }
  }
  for (const tp_scope *scope = l->function->scope; scope; scope = scope->outer)
    if (tp_uses_any(scope->guard ? scope->guard : scope->extent, found.counters.items,
                    found.counters.count))
      refuse(l, op);
  return found;
}

typedef struct {
  tp_lowering *l;
  tp_table seen;
  TP_LIST(const tp_tensor *) pending;
} state_search;

static tp_walk_step stop_at_running_loop(void *user, const tp_expr *expr) {
  state_search *search = user;
  const tp_tensor *read = expr->kind == TP_EXPR_READ ? expr->tensor : NULL;
  if (!read || tp_table_get_at(&search->seen, read)) return TP_WALK_INTO;
  tp_table_entry_at(&search->seen, read)->value = read;
  if (read->loop && !read->body) return TP_WALK_STOP;
  if (read->body && read->capture_count) TP_PUSH(search->l->arena, search->pending, read);
  return TP_WALK_INTO;
}

/* Whether it depends on what a loop around it carries, which is known for the own thread only. */
static bool reads_running_loop(tp_lowering *l, const tp_expr *element) {
  state_search search = {l, .seen.arena = l->arena};
  bool found = tp_walk(l->core, element, stop_at_running_loop, &search);
  for (size_t i = 0; !found && i < search.pending.count; i++) {
    const tp_tensor *next = search.pending.items[i];
    found = tp_walk(l->core, next->body, stop_at_running_loop, &search) ||
            (next->initial && tp_walk(l->core, next->initial, stop_at_running_loop, &search));
  }
  return found;
}

static const tp_tensor *const *filled_from(tp_lowering *l, const tp_operation *op,
                                           const tp_tensor *const *given) {
  const tp_region *region = op->regions.items[0];
  const size_t count = op->results.count;
  for (size_t i = 0; i < count; i++) tp_bind_tensor(l, region->arguments.items[i], given[i]);
  const tp_binding *yielded = tp_lower_yielding(l, op, region, "iree_gpu.yield");
  const tp_tensor **filled = TP_NEW_ARRAY(l->arena, const tp_tensor *, count);
  for (size_t i = 0; i < count; i++) filled[i] = tp_bound_tensor(l, yielded[i]);
  return filled;
}

/* The region as the body of a loop that never runs, of which the core can tell what it changes. */
static const tp_loop *as_loop(tp_lowering *l, const tp_operation *op,
                              const tp_tensor *const *empty) {
  const size_t first = l->function->requirements.count;
  tp_loop *loop = tp_loop_begin(l->function, tp_index(l->core, 2), empty, op->results.count);
  const tp_tensor *const *filled = filled_from(l, op, loop->current);
  tp_withdraw_requirements(l->function, first);
  tp_loop_end(l->function, loop, filled);
  return loop;
}

/* False only where this thread leaves element `at` alone. */
static const tp_expr *may_fill(tp_core *core, const tp_tensor *carried, const tp_expr *const *at) {
  const tp_expr *changes =
      tp_weaken(core, tp_loop_may_change(core, carried), carried->loop->counter);
  return tp_substitute(core, changes, carried->params + carried->capture_count, at, carried->rank);
}

/* `expr` for the thread of that number. */
static const tp_expr *for_thread(tp_core *core, const thread_loops *loops, const tp_expr *expr,
                                 const tp_expr *number) {
  const tp_expr **digits = TP_NEW_ARRAY(core->arena, const tp_expr *, loops->counters.count);
  for (size_t d = 0; d < loops->counters.count; d++) {
    digits[d] = tp_mod(core, number, loops->extents.items[d]);
    number = tp_floordiv(core, number, loops->extents.items[d]);
  }
  return tp_substitute(core, expr, loops->counters.items, digits, loops->counters.count);
}

static bool is_new_shared_tensor(const tp_ssa *value) {
  const tp_operation *op = tp_made_by(value, "bufferization.alloc_tensor");
  if (!op || op->operands.count) return false;
  const tp_attr *space = tp_find_attr(&op->attrs, "memory_space");
  return space && space->text && strcmp(space->text, "workgroup") == 0;
}

/* What all threads make of `empty`, given what one does. No two may fill one element. */
static const tp_tensor *merged(tp_lowering *l, const tp_operation *op, const thread_loops *loops,
                               const tp_tensor *empty, const tp_tensor *own,
                               const tp_tensor *carried) {
  tp_core *core = l->core;
  const tp_expr **at = tp_indices(core, empty->rank, empty->shape),
                *count = tp_product(core, loops->extents.count, loops->extents.items);
  const tp_expr *fills = may_fill(core, carried, at), *element = tp_read(core, own, at);
  if (reads_running_loop(l, element)) refuse(l, op);

  const tp_expr *const both[] = {count, count}, **pair = tp_indices(core, 2, both);
  tp_enter_ranges(l, 2, pair, both);
  tp_enter_ranges(l, empty->rank, at, empty->shape);
  tp_limit(l->function,
           tp_implies(core,
                      tp_and(core, for_thread(core, loops, fills, pair[0]),
                             for_thread(core, loops, fills, pair[1])),
                      tp_eq(core, pair[0], pair[1])),
           "two threads fill one element");
  tp_leave_ranges(l, 2 + empty->rank);

  tp_loop *all = tp_loop_begin(l->function, count, &empty, 1);
  const tp_tensor *next = tp_computed(core, empty->rank, empty->shape, at,
                                      tp_select(core, for_thread(core, loops, fills, all->counter),
                                                for_thread(core, loops, element, all->counter),
                                                tp_read(core, all->current[0], at)));
  tp_loop_end(l->function, all, &next);
  return all->results[0];
}

/* Each thread sees the tensors as still undefined, so one that reads another's part gains nothing.
 */
static void lower_among_threads(tp_lowering *l, const tp_operation *op, const thread_loops *loops) {
  const size_t count = op->results.count;
  if (op->operands.count != count || tp_effects_of(l, op).buffers.count ||
      tp_count_without_model(l->func, op->regions.items[0]))
    refuse(l, op);
  const tp_tensor **empty = TP_NEW_ARRAY(l->arena, const tp_tensor *, count);
  for (size_t i = 0; i < count; i++) {
    if (!is_new_shared_tensor(op->operands.items[i]) ||
        !tp_same_type(tp_result_type(l, op, i), tp_operand_type(l, op, i)))
      refuse(l, op);
    empty[i] = tp_operand(l, op, i);
  }
  const tp_loop *trial = as_loop(l, op, empty);
  const tp_tensor *const *own = filled_from(l, op, empty);
  for (size_t i = 0; i < count; i++)
    tp_set_result(l, op, i, merged(l, op, loops, empty[i], own[i], trial->carried[i]));
}

static void lower_barrier_region(tp_lowering *l, const tp_operation *op) {
  const tp_region *region = tp_op_region(l, op, 0, op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++) {
    tp_check_same_type(l, op, region->arguments.items[i]->type, tp_operand_type(l, op, i));
    tp_bind_same(l, region->arguments.items[i], op->operands.items[i]);
  }
  const thread_loops loops = thread_loops_around(l, op);
  if (loops.counters.count)
    lower_among_threads(l, op, &loops);
  else
    tp_set_results(l, op, tp_lower_yielding(l, op, region, "iree_gpu.yield"));
}

const tp_op_def tp_barrier_region_ops[] = {
    {"iree_gpu.barrier_region", parse_barrier_region, lower_barrier_region, .regions = 1,
     .is_variadic = true},
    {"iree_gpu.yield", tp_parse_yield, .is_variadic = true},
    {0},
};
