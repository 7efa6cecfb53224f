/* Lowering a structured op. Its maps decide what it does; its iterator types play no part.
 *
 * Where it can, each result is a closed form: the body's value at the point that writes an element,
 * or a reduction over the points that do. Otherwise the op becomes loops, in iteration order. */
#include "base/stack.h"
#include "core/loop.h"
#include "mlir/dialects/linalg/iteration.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/fastmath.h"
#include "mlir/lower/memory/memory.h"

static const tp_operation *yield_of(const tp_structured *s) {
  return s->body->ops.items[s->body->ops.count - 1];
}

static const tp_tensor *init_of(tp_lowering *l, const tp_structured *s, size_t result) {
  return tp_operand(l, s->op, s->input_count + result);
}

static const tp_expr *yielded(tp_lowering *l, const tp_structured *s, size_t result) {
  return tp_scalar_of(l, yield_of(s)->operands.items[result]);
}

void tp_lower_body_at(tp_lowering *l, const tp_structured *s, const tp_expr *const *point,
                      size_t count) {
  for (size_t i = 0; i < count; i++) {
    const tp_ssa *operand = s->op->operands.items[i];
    tp_bind_scalar(
        l, s->body->arguments.items[i],
        operand->type->kind == TP_TYPE_SCALAR
            ? tp_scalar_of(l, operand)
            : tp_read(l->core, tp_tensor_of(l, operand), tp_apply_map(l, s->maps[i], point)));
  }
  const tp_structured_point here = {s->loop_count, point}, *outer = l->point;
  l->point = &here;
  tp_lower_region(l, s->body);
  l->point = outer;
}

/* Enters the loops that have variables and, unless `chosen` is NULL, are chosen. Gives how many. */
static size_t enter_loops(tp_lowering *l, const tp_iteration *space, const bool *chosen) {
  size_t count = 0;
  for (size_t d = 0; d < space->op->loop_count; d++) {
    if (tp_is_constant(space->point[d]) || (chosen && !chosen[d])) continue;
    tp_enter_range(l->function, space->point[d], space->extents[d]);
    count++;
  }
  return count;
}

/* Closed forms. */

typedef struct {
  enum { KEEPS_INIT, TAKES_LAST_WRITE, REDUCES } form;
  tp_writers writers;
  tp_accumulation accumulation;
} plan;

static bool plan_result(tp_lowering *l, const tp_iteration *space, const tp_body_uses *uses,
                        size_t result, plan *out) {
  const tp_structured *s = space->op;
  const tp_ssa *current = s->body->arguments.items[s->input_count + result];
  out->form = KEEPS_INIT;
  if (yield_of(s)->operands.items[result] == current) return true;
  out->writers = tp_writers_of(l, space, s->input_count + result);
  out->form = TAKES_LAST_WRITE;
  if (out->writers.free.count == 0) return true;
  if (!tp_is_used(uses, current)) return out->writers.is_box;
  out->form = REDUCES;
  return tp_find_accumulation(uses, current, result, &out->accumulation);
}

static const tp_expr *last_write(tp_lowering *l, const tp_iteration *space, const tp_writers *w,
                                 size_t result, const tp_expr *init) {
  tp_core *core = l->core;
  const tp_expr *is_written = w->guard;
  const tp_expr **point = TP_COPY_ARRAY(l->arena, const tp_expr *, w->point, space->op->loop_count);
  for (size_t d = 0, next = 0; d < space->op->loop_count && next < w->free.count; d++) {
    if (point[d] != w->free.items[next]) continue;
    point[d] = tp_sub(core, space->extents[d], tp_index(core, 1));
    is_written = tp_and(core, is_written, tp_lt(core, tp_index(core, 0), space->extents[d]));
    next++;
  }
  return tp_select(core, is_written, tp_at_point(core, space, yielded(l, space->op, result), point),
                   init);
}

static const tp_expr *reduction(tp_lowering *l, const tp_iteration *space, const plan *plan,
                                const tp_expr *init) {
  tp_core *core = l->core;
  const tp_writers *w = &plan->writers;
  const tp_op op = plan->accumulation.op;
  const tp_expr *term =
      tp_at_point(core, space, tp_accumulated_term(l, &plan->accumulation), w->point);
  term = tp_select(core, w->inner_guard, term,
                   tp_constant(core, init->type, tp_op_identity(op, init->type)));
  for (size_t i = w->free.count; i-- > 0;)
    term = tp_reduce(core, op, w->free.items[i], w->free_extents.items[i], term);
  const tp_expr *total = tp_binary(core, op, init, term), *is_written = w->guard;
  if (!plan->accumulation.promises) return tp_select(core, is_written, total, init);
  for (size_t i = 0; i < w->free.count; i++)
    is_written = tp_and(core, is_written, tp_lt(core, tp_index(core, 0), w->free_extents.items[i]));
  return tp_select(core, is_written,
                   tp_under_promises(core, plan->accumulation.promises, total, &init, 1), init);
}

static bool lower_in_closed_form(tp_lowering *l, const tp_iteration *space,
                                 const tp_tensor **results) {
  const tp_structured *s = space->op;
  const tp_body_uses uses = tp_uses_in(l->arena, s->body);
  plan *plans = TP_NEW_ARRAY(l->arena, plan, s->init_count);
  for (size_t r = 0; r < s->init_count; r++)
    if (!plan_result(l, space, &uses, r, &plans[r])) return false;

  const size_t entered = enter_loops(l, space, NULL);
  tp_lower_body_at(l, s, space->point, s->op->operands.count);
  tp_leave_ranges(l, entered);
  for (size_t r = 0; r < s->init_count; r++) {
    const tp_tensor *result = init_of(l, s, r);
    const tp_writers *w = &plans[r].writers;
    if (plans[r].form != KEEPS_INIT) {
      const tp_expr *init = tp_read(l->core, result, w->index);
      result = tp_computed(l->core, result->rank, result->shape, w->index,
                           plans[r].form == REDUCES ? reduction(l, space, &plans[r], init)
                                                    : last_write(l, space, w, r, init));
    }
    results[r] = result;
  }
  return true;
}

/* Loops. A loop that indexes every init directly is `independent`: its iterations touch different
 * elements, so it stays a range, and the other loops carry only one slice of each init. */

typedef struct {
  tp_lowering *l;
  const tp_iteration *space;
  const bool *is_independent;
  const tp_expr **point;
} loop_nest;

static bool *find_independent_loops(tp_arena *arena, const tp_structured *s) {
  size_t *init_counts = TP_NEW_ARRAY(arena, size_t, s->loop_count);
  for (size_t r = 0; r < s->init_count; r++) {
    const tp_affine_map *map = s->maps[s->input_count + r];
    for (size_t d = 0; d < map->result_count; d++)
      if (map->results[d]->kind == TP_AFFINE_DIM && init_counts[map->results[d]->value] == r)
        init_counts[map->results[d]->value]++;
  }
  bool *is_independent = TP_NEW_ARRAY(arena, bool, s->loop_count);
  for (size_t d = 0; d < s->loop_count; d++) is_independent[d] = init_counts[d] == s->init_count;
  return is_independent;
}

/* Whether dimension `d` of an init is the first that an independent loop indexes. */
static bool is_sliced(const loop_nest *nest, size_t result, size_t d) {
  const tp_affine_expr *const *results =
      nest->space->op->maps[nest->space->op->input_count + result]->results;
  if (results[d]->kind != TP_AFFINE_DIM || !nest->is_independent[results[d]->value]) return false;
  for (size_t earlier = 0; earlier < d; earlier++)
    if (results[earlier]->kind == TP_AFFINE_DIM && results[earlier]->value == results[d]->value)
      return false;
  return true;
}

/* Of one entry for each dimension of an init, those that its slice keeps. */
static tp_exprs within_slice(const loop_nest *nest, size_t result, const tp_expr *const *entries) {
  tp_exprs kept = {0};
  for (size_t d = 0; d < init_of(nest->l, nest->space->op, result)->rank; d++)
    if (!is_sliced(nest, result, d)) TP_PUSH(nest->l->arena, kept, entries[d]);
  return kept;
}

static const tp_expr **written_index(const loop_nest *nest, size_t result) {
  const tp_structured *s = nest->space->op;
  return tp_apply_map(nest->l, s->maps[s->input_count + result], nest->point);
}

static const tp_tensor **run_body(const loop_nest *nest, const tp_tensor *const *slices) {
  tp_lowering *l = nest->l;
  tp_core *core = l->core;
  const tp_structured *s = nest->space->op;
  for (size_t r = 0; r < s->init_count; r++)
    tp_bind_scalar(l, s->body->arguments.items[s->input_count + r],
                   tp_read(core, slices[r], within_slice(nest, r, written_index(nest, r)).items));
  tp_lower_body_at(l, s, nest->point, s->input_count);
  const tp_tensor **updated = TP_NEW_ARRAY(l->arena, const tp_tensor *, s->init_count);
  for (size_t r = 0; r < s->init_count; r++) {
    const tp_exprs written = within_slice(nest, r, written_index(nest, r));
    updated[r] = tp_with_element(core, slices[r], written.items, yielded(l, s, r));
  }
  return updated;
}

static const tp_tensor **run_loops(const loop_nest *nest, size_t d,
                                   const tp_tensor *const *slices) {
  const tp_structured *s = nest->space->op;
  tp_check_stack(nest->l->ctx);
  while (d < s->loop_count && (nest->is_independent[d] || tp_is_constant(nest->point[d]))) d++;
  if (d == s->loop_count) return run_body(nest, slices);
  tp_loop *loop = tp_loop_begin(nest->l->function, nest->space->extents[d], slices, s->init_count);
  nest->point[d] = loop->counter;
  tp_loop_end(nest->l->function, loop, run_loops(nest, d + 1, loop->current));
  return loop->results;
}

static const tp_tensor *take_slice(const loop_nest *nest, size_t result) {
  tp_core *core = nest->l->core;
  const tp_tensor *init = init_of(nest->l, nest->space->op, result);
  const tp_exprs shape = within_slice(nest, result, init->shape);
  const tp_expr **index = tp_indices(core, shape.count, shape.items);
  const tp_expr **read = written_index(nest, result);
  for (size_t d = 0, kept = 0; d < init->rank; d++)
    if (!is_sliced(nest, result, d)) read[d] = index[kept++];
  return tp_computed(core, shape.count, shape.items, index, tp_read(core, init, read));
}

static const tp_tensor *join_slices(const loop_nest *nest, size_t result, const tp_tensor *slice) {
  tp_core *core = nest->l->core;
  const tp_structured *s = nest->space->op;
  const tp_tensor *init = init_of(nest->l, s, result);
  const tp_expr **index = tp_indices(core, init->rank, init->shape);
  const tp_expr **point = TP_NEW_ARRAY(core->arena, const tp_expr *, s->loop_count);
  for (size_t d = 0; d < init->rank; d++)
    if (is_sliced(nest, result, d))
      point[s->maps[s->input_count + result]->results[d]->value] = index[d];
  const tp_expr *element = tp_read(core, slice, within_slice(nest, result, index).items);
  return tp_computed(core, init->rank, init->shape, index,
                     tp_at_point(core, nest->space, element, point));
}

static void lower_to_loops(tp_lowering *l, const tp_iteration *space, const tp_tensor **results) {
  const tp_structured *s = space->op;
  const loop_nest nest = {l, space, find_independent_loops(l->arena, s),
                          TP_COPY_ARRAY(l->arena, const tp_expr *, space->point, s->loop_count)};
  const size_t entered = enter_loops(l, space, nest.is_independent);
  const tp_tensor **slices = TP_NEW_ARRAY(l->arena, const tp_tensor *, s->init_count);
  for (size_t r = 0; r < s->init_count; r++) slices[r] = take_slice(&nest, r);
  slices = run_loops(&nest, 0, slices);
  tp_leave_ranges(l, entered);
  for (size_t r = 0; r < s->init_count; r++) results[r] = join_slices(&nest, r, slices[r]);
}

/* Whether it only yields its one input, element for element, into a memref. */
static bool copies_buffer(const tp_operation *op, const tp_structured *s) {
  if (s->input_count != 1 || s->init_count != 1 || s->body->ops.count != 1 ||
      !op->operands.items[0]->type->is_buffer || !op->operands.items[1]->type->is_buffer)
    return false;
  const tp_ssa_list *given = &s->body->ops.items[0]->operands;
  bool holds = given->count == 1 && given->items[0] == s->body->arguments.items[0];
  for (size_t i = 0; i < 2; i++) {
    holds &= s->maps[i]->result_count == s->loop_count;
    for (size_t d = 0; holds && d < s->loop_count; d++)
      holds = s->maps[i]->results[d]->kind == TP_AFFINE_DIM &&
              s->maps[i]->results[d]->value == (int64_t)d;
  }
  return holds;
}

void tp_lower_structured(tp_lowering *l, const tp_operation *op) {
  const tp_structured *s = tp_structured_of(l->arena, op);
  size_t buffer_count = 0;
  for (size_t i = s->input_count; i < op->operands.count; i++)
    buffer_count += op->operands.items[i]->type->is_buffer;
  if (buffer_count > 0 && buffer_count != s->init_count)
    tp_op_invalid(l->ctx, op, "its inits must be all tensors or all memrefs");
  for (size_t r = 0; buffer_count == 0 && r < s->init_count; r++)
    tp_check_same_type(l, op, tp_operand_type(l, op, s->input_count + r), tp_result_type(l, op, r));
  for (size_t i = 0; i < op->operands.count; i++)
    tp_operand(l, op, i); /* Refuses memrefs of vectors. */
  if (copies_buffer(op, s) &&
      tp_is_idle_copy(l, tp_buffer_operand(l, op, 0), tp_buffer_operand(l, op, 1)))
    return;
  const tp_iteration space = tp_iteration_of(l, s);
  if (tp_depends_on_order(l, &space)) {
    tp_lower_in_order(l, &space);
    return;
  }
  const size_t entered = enter_loops(l, &space, NULL);
  tp_touch_operands(l, s, space.point);
  tp_leave_ranges(l, entered);
  const tp_tensor **results = TP_NEW_ARRAY(l->arena, const tp_tensor *, s->init_count);
  if (!lower_in_closed_form(l, &space, results)) lower_to_loops(l, &space, results);
  for (size_t r = 0; r < s->init_count; r++)
    tp_set_destination(l, op, r, s->input_count + r, results[r]);
}
