/* What a caller gives a function and sees of it, and how those of two functions are matched.
 *
 * A memref argument is the tensor that it holds. The results are the declared ones, then what the
 * memref arguments and the globals hold in the end, wherever that can tell the two sides apart. */
#include "base/text.h"
#include "mlir/dialects/iree/bindings.h"
#include "mlir/lower/conditions.h"
#include "mlir/lower/lower.h"
#include "mlir/lower/memory/globals.h"
#include "mlir/lower/stated_sizes.h"
#include "mlir/lower/storage.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/module.h"

#include <string.h>

typedef struct {
  const tp_tensor *value;
  tp_loc loc;
  const tp_type *type;
  const tp_memref *buffer; /* NULL unless it is returned as a memref. */
} result;

typedef struct {
  tp_lowering l;
  const tp_func *func;
  tp_allocation **allocations; /* For each argument that is a memref. */
  TP_LIST(result) results;
  tp_global_states globals;
} side;

static bool is_shaped(const tp_type *type) {
  return type->kind == TP_TYPE_TENSOR || type->kind == TP_TYPE_MEMREF;
}

static size_t count_shaped(const tp_types *types) {
  size_t count = 0;
  for (size_t i = 0; i < types->count; i++) count += is_shaped(types->items[i]);
  return count;
}

/* How many tensors or memrefs `before` returns that `after` no longer does. It must be all. */
static size_t count_lost_results(const tp_func *before, const tp_func *after) {
  const size_t lost = count_shaped(&before->result_types);
  return count_shaped(&after->result_types) == 0 &&
                 after->result_types.count + lost == before->result_types.count
             ? lost
             : 0;
}

static bool has_out_parameters(const tp_func *before, const tp_func *after) {
  const tp_ssa_list *arguments = &after->body->arguments;
  const size_t first = before->body->arguments.count;
  if (arguments->count <= first || arguments->count - first != count_lost_results(before, after))
    return false;
  for (size_t i = first; i < arguments->count; i++)
    if (!arguments->items[i]->type->is_buffer) return false;
  return true;
}

static void begin_side(side *s, tp_core *core, const tp_func *func, tp_lowering_role role,
                       tp_surroundings *outside) {
  tp_arena *arena = core->arena;
  const tp_table empty = {.arena = arena};
  tp_check_lowerable(arena, func);
  tp_function *function = TP_NEW(arena, tp_function);
  *function = (tp_function){.core = core, .name = func->name, .loc = func->loc};
  tp_memory *memory = TP_NEW(arena, tp_memory);
  *memory = (tp_memory){.carried = empty, .globals = empty};
  *s = (side){.l = {.ctx = core->ctx,
                    .arena = arena,
                    .core = core,
                    .function = function,
                    .role = role,
                    .func = func,
                    .memory = memory,
                    .surroundings = outside,
                    .bindings = empty,
                    .uses = empty,
                    .known_ranges = empty,
                    .found_ranges = empty,
                    .inductions = empty,
                    .digits = empty},
              .func = func,
              .allocations = TP_NEW_ARRAY(arena, tp_allocation *, func->body->arguments.count)};
}

static void bind_argument(side *s, size_t position, const tp_tensor *contents) {
  const tp_ssa *value = s->func->body->arguments.items[position];
  if (!value->type->is_buffer) {
    tp_bind_tensor(&s->l, value, contents);
    return;
  }
  tp_allocation *allocation = s->allocations[position] =
      tp_allocate(&s->l, TP_IN_ARGUMENT, value->name, contents);
  allocation->position = position;
  tp_declare_layout(&s->l, allocation, value->type);
  tp_bind(&s->l, value, (tp_binding){.buffer = tp_whole_buffer(&s->l, allocation)});
}

/* `before` is NULL for that side itself. */
static void bind_arguments(side *s, size_t count, const side *before) {
  const tp_ssa_list *declared = before ? &before->func->body->arguments : &(tp_ssa_list){0};
  for (size_t i = 0; i < count; i++) {
    const tp_ssa *value = s->func->body->arguments.items[i];
    s->l.core->loc = value->loc;
    const tp_type *old = i < declared->count ? declared->items[i]->type : value->type;
    const bool is_converted = !value->type->is_buffer && tp_is_stored_otherwise(old, value->type);
    const tp_tensor *argument =
        tp_argument_of_type(&s->l, i, value->name, is_converted ? old : value->type);
    TP_PUSH(s->l.arena, s->l.function->arguments, argument);
    bind_argument(s, i,
                  is_converted ? tp_stored_as(&s->l, argument, old, value->type, NULL) : argument);
  }
}

static bool can_hold(const tp_type *type, const tp_tensor *value) {
  if (!type->is_buffer || type->dtype != value->type || type->rank != value->rank) return false;
  for (size_t d = 0; d < type->rank; d++)
    if (type->shape[d] != TP_DYNAMIC &&
        (!tp_is_constant(value->shape[d]) || value->shape[d]->number.integer != type->shape[d]))
      return false;
  return true;
}

/* The caller allocates each with the sizes of the result that it stands for. */
static void bind_out_parameters(side *after, const side *before, size_t position) {
  tp_core *core = after->l.core;
  for (size_t i = 0; i < before->results.count; i++) {
    const tp_tensor *value = before->results.items[i].value;
    if (!is_shaped(before->results.items[i].type)) continue;
    const tp_ssa *argument = after->func->body->arguments.items[position];
    core->loc = argument->loc;
    if (!can_hold(argument->type, value))
      tp_raise(core->ctx, TP_UNSUPPORTED, argument->loc, "%s cannot hold result %zu of `before`",
               argument->name, i);
    bind_argument(after, position++,
                  tp_splat(core, value->rank, value->shape, tp_undefined(core, value->type)));
  }
}

static const tp_tensor *contents_of(const side *s, const tp_allocation *allocation) {
  return s->l.memory->cells.items[allocation->contents];
}

static bool is_on_stack(const tp_memref *buffer) {
  for (size_t i = 0; buffer && i < buffer->choices.count; i++)
    if (buffer->choices.items[i].place->allocation->storage != TP_ON_STACK) return false;
  return buffer != NULL;
}

/* Returning a buffer on the stack is harmless, though what it holds is gone. So `after` may do it
 * where `before` does. */
static bool may_dangle(const side *before, size_t position) {
  return before->l.role == TP_ROLE_BEFORE && position < before->results.count &&
         is_on_stack(before->results.items[position].buffer);
}

static void lower_body(side *s, const side *before) {
  tp_lowering *l = &s->l;
  s->globals = tp_prepare_globals(l);
  const tp_operation *last = tp_lower_entry(l);
  for (size_t i = 0; i < last->operands.count; i++) {
    const tp_ssa *value = last->operands.items[i];
    l->core->loc = last->loc;
    if (!value->type->is_modelled && !value->type->is_buffer)
      tp_raise(l->ctx, TP_UNSUPPORTED, last->loc, "the type %s is not supported",
               value->type->spelling);
    const tp_binding returned = tp_binding_of(l, value);
    if (value->producer && !returned.buffer) l->core->loc = value->producer->loc;
    const tp_tensor *tensor = tp_wrapped_elements(l, tp_bound_tensor(l, returned));
    TP_PUSH(l->arena, s->results, (result){tensor, l->core->loc, value->type, returned.buffer});
    if (is_on_stack(returned.buffer) && may_dangle(before, i))
      s->results.items[i].value =
          tp_splat(l->core, tensor->rank, tensor->shape, tp_poison(l->core, tensor->type));
    else if (returned.buffer)
      tp_touch_all(l, returned.buffer, NULL, 0, TP_READS);
  }
}

static void add_result(const side *s, const tp_tensor *value, tp_loc loc, const char *name) {
  tp_function *function = s->l.function;
  TP_PUSH(s->l.arena, function->results, value);
  TP_PUSH(s->l.arena, function->result_locs, loc);
  TP_PUSH(s->l.arena, function->result_names, name);
}

/* Placed at the op that wrote it last. */
static void add_contents(const side *s, const tp_tensor *value, size_t cell, const char *name) {
  const tp_loc loc = cell == SIZE_MAX ? TP_NOWHERE : s->l.memory->cell_locs.items[cell];
  add_result(s, value, loc.source ? loc : s->func->loc, name);
}

static void add_declared_results(const side *s) {
  for (size_t i = 0; i < s->results.count; i++) {
    const result *r = &s->results.items[i];
    if (r->buffer && r->buffer->choices.count == 1)
      add_contents(s, r->value, r->buffer->choices.items[0].place->allocation->contents, NULL);
    else
      add_result(s, r->value, r->loc, NULL);
  }
}

/* What the caller finds in an argument afterwards. */
static const tp_tensor *final_argument(side *s, size_t position) {
  const tp_allocation *allocation = s->allocations[position];
  if (!allocation) return s->l.function->arguments.items[position];
  tp_core *core = s->l.core;
  const tp_tensor *contents = contents_of(s, allocation);
  const tp_expr *is_live = tp_is_live(&s->l, allocation);
  if (tp_is_true(is_live)) return contents;
  const tp_expr **at = tp_indices(core, contents->rank, contents->shape);
  return tp_computed(
      core, contents->rank, contents->shape, at,
      tp_select(core, is_live, tp_read(core, contents, at), tp_poison(core, contents->type)));
}

static bool is_written(side *s, size_t position) {
  return final_argument(s, position) != s->l.function->arguments.items[position];
}

static void add_argument(side *s, size_t position, const char *name) {
  const tp_allocation *allocation = s->allocations[position];
  add_contents(s, final_argument(s, position), allocation ? allocation->contents : SIZE_MAX, name);
}

/* A pass may drop a result that is one of the arguments. */
static size_t argument_holding(side *before, side *after, size_t position) {
  const result *r = &before->results.items[position];
  const tp_ssa_list *arguments = &after->func->body->arguments;
  size_t fitting_count = 0, written_count = 0, fitting = 0, written = 0;
  for (size_t i = 0; i < arguments->count; i++) {
    if (!after->allocations[i]) continue;
    const bool is_itself =
        r->buffer ? r->buffer->choices.count == 1 && before->allocations[i] &&
                        r->buffer->choices.items[0].place == before->allocations[i]->whole
                  : r->value == before->l.function->arguments.items[i];
    if (is_itself) return i;
    if (r->buffer || !can_hold(arguments->items[i]->type, r->value)) continue;
    fitting_count++, fitting = i;
    if (is_written(after, i)) written_count++, written = i;
  }
  size_t rival_count = 0;
  for (size_t i = 0; fitting_count && i < before->results.count; i++)
    rival_count += can_hold(arguments->items[fitting]->type, before->results.items[i].value);
  if (rival_count == 1 && (written_count == 1 || fitting_count == 1))
    return written_count ? written : fitting;
  tp_raise(after->l.ctx, TP_UNSUPPORTED, after->func->loc,
           "@%s no longer returns result %zu, and it is not clear which argument holds it",
           after->func->name, position);
}

static void add_moved_results(side *before, side *after, size_t next_argument) {
  const tp_ssa_list *arguments = &after->func->body->arguments;
  const bool are_parameters = next_argument < arguments->count;
  for (size_t i = 0, next_result = 0; i < before->results.count; i++) {
    if (is_shaped(before->results.items[i].type)) {
      add_argument(after, are_parameters ? next_argument++ : argument_holding(before, after, i),
                   NULL);
    } else {
      const result *kept = &after->results.items[next_result++];
      add_result(after, kept->value, kept->loc, NULL);
    }
  }
}

/* Bufferization may write into a tensor argument unless told not to. */
static bool must_be_kept(const tp_ssa *argument) {
  const tp_attr *writable =
      argument->attrs ? tp_find_attr(&argument->attrs->entries, "bufferization.writable") : NULL;
  return argument->type->is_buffer ||
         (writable && writable->kind == TP_ATTR_INTEGER && !writable->number.integer);
}

static void add_arguments(side *before, side *after) {
  tp_core *core = before->l.core;
  const tp_ssa_list *arguments = &before->func->body->arguments;
  bool has_other_results = before->l.function->results.count > 0;
  for (size_t i = 0; i < arguments->count; i++)
    has_other_results |=
        must_be_kept(arguments->items[i]) && (is_written(before, i) || is_written(after, i));
  for (size_t i = 0; i < arguments->count; i++) {
    const tp_allocation *old = before->allocations[i], *new = after->allocations[i];
    if (new &&after != before) {
      core->loc = new->freed_at;
      tp_require(after->l.function,
                 tp_implies(core, old ? tp_is_live(&before->l, old) : tp_bool(core, true),
                            tp_is_live(&after->l, new)),
                 tp_format(core->arena, "%s is freed, though the caller still owns it", new->name));
    }
    if (!must_be_kept(arguments->items[i]) ||
        (has_other_results && !is_written(before, i) && !is_written(after, i)))
      continue;
    add_argument(before, i, arguments->items[i]->name);
    if (after != before) add_argument(after, i, arguments->items[i]->name);
  }
}

static const tp_global_state *state_of(const side *s, const char *name) {
  for (size_t i = 0; i < s->globals.count; i++)
    if (strcmp(s->globals.items[i]->global->name, name) == 0) return s->globals.items[i];
  return NULL;
}

static void add_global(const side *s, const tp_global_state *known, bool is_first) {
  const tp_global_state *own = state_of(s, known->global->name);
  const char *name =
      tp_format(s->l.arena, is_first ? "@%s when the program starts" : "@%s", known->global->name);
  if (!own)
    add_result(s, known->at_call, s->func->loc, name);
  else if (is_first)
    add_result(s, own->first, own->global->loc, name);
  else
    add_contents(s, s->l.memory->cells.items[own->cell], own->cell, name);
}

/* The globals that are state in `from`. Where `other` has it too, only `before` adds it. */
static void add_globals(side *before, const side *after, const side *from, const side *other) {
  for (size_t i = 0; i < from->globals.count; i++) {
    const tp_global_state *state = from->globals.items[i],
                          *twin = state_of(other, state->global->name);
    const tp_global *declared = tp_find_global(other->func, state->global->name);
    if (twin && from != before) continue;
    const bool is_used_as_constant =
        !twin &&
        tp_table_get(&other->l.memory->globals, state->global->name, strlen(state->global->name));
    if (!declared || !declared->is_mutable || is_used_as_constant ||
        (twin && twin->at_call != state->at_call))
      tp_raise(from->l.ctx, TP_UNSUPPORTED, state->user->loc,
               "@%s is mutable state here, but is not the same state in the other file",
               state->global->name);
    const bool is_changed = from->l.memory->cells.items[state->cell] != state->at_call ||
                            (twin && other->l.memory->cells.items[twin->cell] != twin->at_call);
    if (is_changed && !twin && from == before &&
        tp_stores_only_initial(&before->l, state, declared))
      tp_raise(from->l.ctx, TP_UNSUPPORTED, state->user->loc,
               "whether @%s ever leaves its first value depends on the whole program",
               state->global->name);
    const bool starts_otherwise =
        twin && twin->first && state->first && twin->first != state->first;
    for (int is_first = !is_changed; is_first <= starts_otherwise; is_first++) {
      add_global(before, state, is_first);
      if (after != before) add_global(after, state, is_first);
    }
  }
}

static void state_result_sizes(side *s) {
  tp_arena *arena = s->l.arena;
  const size_t count = s->results.count;
  const result *declared = TP_COPY_ARRAY(arena, result, s->results.items, count);
  s->results.count = 0;
  for (size_t i = 0; i < count; i++) {
    const tp_exprs sizes = tp_stated_sizes_of(arena, declared[i].type, declared[i].value);
    TP_PUSH(arena, s->results, declared[i]);
    for (size_t k = 0; k < sizes.count; k++)
      TP_PUSH(arena, s->results,
              (result){tp_scalar(s->l.core, sizes.items[k]), declared[i].loc,
                       tp_scalar_type(arena, TP_INDEX), NULL});
  }
}

static void read_results_back(side *after, const side *before) {
  for (size_t i = 0; before->results.count == after->results.count && i < after->results.count;
       i++) {
    const result *old = &before->results.items[i];
    result *new = &after->results.items[i];
    after->l.core->loc = new->loc;
    if (tp_compares_padding(&after->l, before->func, old->type, new->type))
      before->l.function->results.items[i] =
          tp_stored_as(&after->l, old->value, old->type, new->type, NULL);
    else if (tp_is_stored_otherwise(old->type, new->type))
      new->value = tp_read_back(&after->l, new->value, new->type, old->type, old->value->shape);
  }
}

static void add_bindings(side *before, side *after) {
  const tp_binding_results written = tp_written_bindings(&before->l, &after->l);
  for (size_t i = 0; i < written.count; i++) {
    const tp_binding_result *binding = &written.items[i];
    add_result(before, binding->values[0], binding->locs[0], binding->name);
    if (after != before) add_result(after, binding->values[1], binding->locs[1], binding->name);
  }
}

static void add_opaque_operands(const side *s, const tp_opaque_calls *calls) {
  for (size_t i = 0; i < calls->operands.count; i++)
    add_result(s, calls->operands.items[i].value, calls->operands.items[i].loc, "an operand");
}

static const tp_function *finish(const side *s) {
  tp_function *function = s->l.function;
  size_t buffer_count = s->globals.count;
  for (size_t i = 0; i < s->func->body->arguments.count; i++)
    buffer_count += s->allocations[i] != NULL;
  function->assumes_distinct_buffers |= buffer_count > 1 && s->l.memory->writes_outside;
  for (size_t i = 0; i < s->l.surroundings->inputs.count; i++)
    TP_PUSH(s->l.arena, function->arguments, s->l.surroundings->inputs.items[i]);
  return function;
}

static void expect_results(const side *s) {
  if (s->l.function->results.count == 0)
    tp_raise(s->l.ctx, TP_UNSUPPORTED, s->func->loc, "@%s has no result to compare", s->func->name);
}

tp_lowered_pair tp_lower_funcs(tp_core *core, const tp_func *before_func, const tp_func *after_func,
                               tp_variant variant) {
  const tp_table empty = {.arena = core->arena};
  if (variant.vscale) {
    before_func = tp_func_at_vscale(core->arena, before_func, variant.vscale);
    after_func = tp_func_at_vscale(core->arena, after_func, variant.vscale);
  }
  struct tp_dispatch_interface *dispatch =
      tp_plan_dispatch(core->arena, &before_func, &after_func, variant.runs_any_grid);
  const size_t count = before_func->body->arguments.count;
  tp_surroundings outside = {count, .dispatch = dispatch, .by_key = empty, .alignments = empty,
                             .blobs = empty};
  outside.unrolls_opaque_calls = after_func && !before_func->unsupported &&
                                 !after_func->unsupported &&
                                 tp_count_without_model(before_func, before_func->body) !=
                                     tp_count_without_model(after_func, after_func->body);
  side before, after;
  begin_side(&before, core, before_func, after_func ? TP_ROLE_BEFORE : TP_ROLE_ALONE, &outside);
  bind_arguments(&before, count, NULL);
  lower_body(&before, &before);
  for (size_t i = 0; i < before_func->condition_count; i++)
    tp_require_condition(&before.l, before_func->conditions[i]);
  const bool gains_sizes =
      after_func && tp_gains_stated_sizes(core->arena, before_func, after_func);
  if (gains_sizes) state_result_sizes(&before);
  add_declared_results(&before);
  if (!after_func) {
    add_arguments(&before, &before);
    add_globals(&before, &before, &before, &before);
    add_bindings(&before, &before);
    expect_results(&before);
    return (tp_lowered_pair){finish(&before), NULL};
  }

  begin_side(&after, core, after_func,
             variant.guards_speculation ? TP_ROLE_GUARDED_AFTER : TP_ROLE_AFTER, &outside);
  after.l.memory->undone = variant.undone;
  const bool has_outs = has_out_parameters(before_func, after_func);
  const bool has_same_arguments = has_outs || after_func->body->arguments.count == count;
  if (gains_sizes)
    tp_bind_with_stated_sizes(&after.l, before_func, before.l.function);
  else
    bind_arguments(&after, has_outs ? count : after_func->body->arguments.count, &before);
  if (has_outs) bind_out_parameters(&after, &before, count);
  lower_body(&after, &before);
  tp_finish_opaque_calls(&before.l, &after.l);
  read_results_back(&after, &before);
  /* The caller reports a signature that has changed in any other way. */
  const bool has_buffers = after.l.memory->allocations.count > 0;
  if (has_same_arguments && has_buffers && count_lost_results(before_func, after_func) > 0)
    add_moved_results(&before, &after, count);
  else
    add_declared_results(&after);
  if (has_same_arguments) add_arguments(&before, &after);
  add_globals(&before, &after, &before, &after);
  add_globals(&before, &after, &after, &before);
  add_bindings(&before, &after);
  if (!before.l.function->results.count) tp_compare_sinks(&before.l, &after.l);
  add_opaque_operands(&before, &outside.opaque_calls[0]);
  add_opaque_operands(&after, &outside.opaque_calls[1]);
  expect_results(&before);
  return (tp_lowered_pair){finish(&before), finish(&after)};
}
