#include "core/loop.h"

#include "base/stack.h"
#include "core/rewrite.h"
#include "core/same_loop.h"

/* The carried tensor after `iterations`. */
static const tp_tensor *view_after(tp_core *core, const tp_tensor *carried,
                                   const tp_expr *iterations) {
  const tp_expr **args =
      TP_COPY_ARRAY(core->arena, const tp_expr *, carried->params, tp_param_count(carried));
  const tp_expr **indices = tp_indices(core, carried->rank, carried->shape);
  args[carried->capture_count - 1] = iterations;
  for (size_t i = 0; i < carried->rank; i++) args[carried->capture_count + i] = indices[i];
  return tp_computed(core, carried->rank, carried->shape, indices,
                     tp_read_params(core, carried, args));
}

static tp_tensor *carry(tp_core *core, const tp_loop *loop, const tp_tensor *initial) {
  tp_tensor *carried =
      tp_tensor_create(core, TP_TENSOR_CARRIED, initial->type, initial->rank, initial->shape);
  tp_exprs params = {0};
  for (const tp_scope *scope = loop->outer; scope; scope = scope->outer)
    if (scope->variable) TP_PUSH(core->arena, params, scope->variable);
  TP_PUSH(core->arena, params, loop->counter);
  carried->capture_count = params.count;
  const tp_expr **indices = tp_indices(core, initial->rank, initial->shape);
  for (size_t i = 0; i < initial->rank; i++) TP_PUSH(core->arena, params, indices[i]);
  carried->params = params.items;
  carried->initial = tp_read(core, initial, indices);
  carried->loop = loop;
  return carried;
}

tp_loop *tp_loop_begin(tp_function *function, const tp_expr *trip_count,
                       const tp_tensor *const *initial, size_t count) {
  tp_core *core = function->core;
  trip_count = tp_binary(core, TP_OP_MAX, trip_count, tp_index(core, 0));
  return tp_loop_begin_with(function, tp_variable(core, trip_count), trip_count, initial, count);
}

tp_loop *tp_loop_begin_with(tp_function *function, const tp_expr *counter,
                            const tp_expr *trip_count, const tp_tensor *const *initial,
                            size_t count) {
  tp_core *core = function->core;
  tp_loop *loop = TP_NEW(core->arena, tp_loop);
  *loop = (tp_loop){.outer = function->scope,
                    .counter = counter,
                    .trip_count = trip_count,
                    .count = count,
                    .carried = TP_NEW_ARRAY(core->arena, tp_tensor *, count),
                    .initial = TP_COPY_ARRAY(core->arena, const tp_tensor *, initial, count),
                    .current = TP_NEW_ARRAY(core->arena, const tp_tensor *, count),
                    .results = TP_NEW_ARRAY(core->arena, const tp_tensor *, count)};
  for (size_t i = 0; i < count; i++) {
    loop->carried[i] = carry(core, loop, initial[i]);
    loop->carried[i]->position = i;
    loop->current[i] = view_after(core, loop->carried[i], loop->counter);
  }
  TP_PUSH(core->arena, function->loops, loop);
  tp_enter_range(function, loop->counter, trip_count);
  return loop;
}

static void expect_closed(tp_core *core, const tp_tensor *carried, const tp_expr *expr) {
  for (size_t i = 0; i < expr->free_count; i++)
    if (!tp_uses_any(expr->free[i], carried->params, tp_param_count(carried)))
      tp_raise(core->ctx, TP_INTERNAL_ERROR, core->loc, "a loop uses a variable outside its scope");
}

static tp_walk_step stop_at_quotient(void *user, const tp_expr *expr) {
  (void)user;
  return tp_is_op(expr, TP_OP_FLOORDIV) && tp_is_nonlinear_op(expr) ? TP_WALK_STOP : TP_WALK_INTO;
}

bool tp_is_strided(tp_core *core, const tp_loop *loop) {
  return tp_walk(core, loop->trip_count, stop_at_quotient, NULL);
}

bool tp_is_loop_invariant(tp_core *core, const tp_tensor *carried) {
  return carried->body == tp_read_params(core, carried, carried->params);
}

void tp_loop_end(tp_function *function, tp_loop *loop, const tp_tensor *const *yielded) {
  tp_core *core = function->core;
  tp_leave(function);
  for (size_t i = 0; i < loop->count; i++) {
    tp_tensor *carried = loop->carried[i];
    for (size_t dim = 0; dim < carried->rank; dim++)
      if (yielded[i]->shape[dim] != carried->shape[dim])
        tp_raise(core->ctx, TP_UNSUPPORTED, core->loc,
                 "dimension %zu of carried value %zu may change size between iterations", dim, i);
    carried->body = tp_read(core, yielded[i], carried->params + carried->capture_count);
    expect_closed(core, carried, carried->body);
    expect_closed(core, carried, carried->initial);
    loop->results[i] = tp_is_loop_invariant(core, carried)
                           ? loop->initial[i]
                           : view_after(core, carried, loop->trip_count);
  }
  if (!loop->outer) loop->results = tp_first_same_loop(core, loop)->results;
}

static const tp_expr *step_may_change(tp_core *core, const tp_tensor *carried, size_t *budget);

static const tp_expr *may_differ(tp_core *core, const tp_expr *value, const tp_expr *old,
                                 size_t *budget) {
  if (value == old) return tp_bool(core, false);
  if (*budget == 0) return tp_bool(core, true);
  --*budget;
  tp_check_stack(core->ctx);
  if (value->kind == TP_EXPR_SELECT && tp_is_pure(value->args[0])) {
    const tp_expr *otherwise = may_differ(core, value->args[2], old, budget);
    return tp_select(core, value->args[0], may_differ(core, value->args[1], old, budget),
                     otherwise);
  }
  const tp_tensor *read = value->kind == TP_EXPR_READ ? value->tensor : NULL;
  /* Only a tensor made inside the loop can pass the old value on. */
  if (!read || !read->body || read->id <= old->tensor->id || read->loop == old->tensor->loop)
    return tp_bool(core, true);
  const size_t count = tp_param_count(read);
  for (size_t i = 0; i < count; i++)
    if (!tp_is_pure(value->args[i])) return tp_bool(core, true);
  const tp_expr *source = read->kind == TP_TENSOR_CARRIED ? read->initial : read->body;
  const tp_expr *differs =
      may_differ(core, tp_substitute(core, source, read->params, value->args, count), old, budget);
  if (read->kind != TP_TENSOR_CARRIED || tp_is_true(differs)) return differs;
  const tp_expr *inner = tp_weaken(core, step_may_change(core, read, budget), read->loop->counter);
  return tp_or(core, differs, tp_substitute(core, inner, read->params, value->args, count));
}

static const tp_expr *step_may_change(tp_core *core, const tp_tensor *carried, size_t *budget) {
  return may_differ(core, carried->body, tp_read_params(core, carried, carried->params), budget);
}

const tp_expr *tp_loop_may_change(tp_core *core, const tp_tensor *carried) {
  size_t budget = 512;
  return step_may_change(core, carried, &budget);
}
