/* How the parameters of two states of a dispatch correspond.
 *
 * A dispatch takes tensors, then bindings and scalars, and in the end nothing but push constants.
 * Between those, the passes of the stream dialect change its parameters together with every launch.
 * Where each launch passes what the host computes from its arguments, the two sides are compared at
 * each. */
#include "base/lines.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/bindings.h"
#include "mlir/dialects/iree/interface.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/module.h"

#include "base/stack.h"
#include "base/text.h"

#include <string.h>

tp_dispatch_interface *tp_interface_of(tp_lowering *l, const tp_operation *op) {
  if (l->func->name != l->function->name)
    tp_op_unsupported(l->ctx, op, "it is not supported in a function that is called");
  return l->surroundings->dispatch;
}

tp_dispatch_side *tp_dispatch_side_of(tp_lowering *l, const tp_operation *op) {
  return &tp_interface_of(l, op)->sides[!tp_is_first_side(l)];
}

const tp_expr *tp_scalar_input(tp_lowering *l, const char *name, tp_dtype type) {
  /* What one launch requires of an input says nothing of another, which may run without it. */
  const tp_dispatch_interface *shared = l->surroundings->dispatch;
  if (shared->launch < shared->sides[0].launches.count)
    name = tp_format(l->arena, "launch(%zu).%s", shared->launch, name);
  return tp_read(l->core, tp_outside_input(l, name, name, tp_scalar_type(l->arena, type)), NULL);
}

bool tp_is_binding(const tp_ssa *value) {
  return strcmp(value->type->spelling, "!stream.binding") == 0;
}

static size_t count_bindings(const tp_func *func) {
  size_t count = 0;
  for (size_t i = 0; i < func->parameters.count; i++)
    count += tp_is_binding(func->parameters.items[i]);
  return count;
}

/* Finding the launches */

typedef struct {
  tp_arena *arena;
  tp_dispatch_side *side;
  const tp_region *commands; /* Of the latest `stream.cmd.execute`. */
  const char *captures;      /* Its own. */
  tp_table computed;
  tp_table origins; /* Of the host's values: their op, and how many of its name come first. */
  tp_table op_counts;
  const tp_func *host;
  bool is_usable;
} launch_search;

/* NULL unless `value` is an argument of the host, or a size of one. A host that gains or loses an
 * argument has renumbered the others, so their number is part of the name. */
static const char *name_as_input(const launch_search *s, const tp_ssa *value) {
  const tp_operation *op = value->producer;
  const tp_attr *index = op && strcmp(op->name, "hal.buffer_view.dim") == 0 && op->operands.count
                             ? tp_find_attr(&op->attrs, "index")
                             : NULL;
  const tp_ssa_list *parameters = &s->host->parameters;
  for (size_t i = 0; value->type->kind == TP_TYPE_SCALAR && i < parameters->count; i++) {
    if (parameters->items[i] == value)
      return tp_format(s->arena, "@%s.argument(%zu of %zu)", s->host->name, i, parameters->count);
    if (index && parameters->items[i] == op->operands.items[0])
      return tp_format(s->arena, "@%s.argument(%zu of %zu).dim(%lld)", s->host->name, i,
                       parameters->count, (long long)index->number.integer);
  }
  return NULL;
}

static bool is_arithmetic(const tp_operation *op) {
  return op && op->def != &tp_opaque_op &&
         (tp_starts_with(op->name, "arith.") ||
          tp_lists_word("affine.apply util.align util.assume.int", op->name));
}

static bool is_computed(launch_search *s, const tp_ssa *value) {
  if (tp_table_get_at(&s->computed, value)) return true;
  tp_check_stack(s->arena->ctx);
  const char *input = name_as_input(s, value);
  if (input) tp_table_entry_at(&s->side->host_inputs, value)->value = input;
  const tp_operation *op = value->producer;
  bool holds = input || is_arithmetic(op);
  for (size_t i = 0; holds && !input && i < op->operands.count; i++)
    holds = is_computed(s, op->operands.items[i]);
  if (holds) tp_table_entry_at(&s->computed, value)->value = value;
  return holds;
}

static bool launches(const tp_operation *op, const tp_func *func) {
  const tp_attr *entries = tp_find_attr(&op->attrs, "entry_points");
  for (size_t i = 0; entries && i < entries->items.count; i++) {
    const char *path = entries->items.items[i]->text, *last = path ? strrchr(path, '@') : NULL;
    if (last && strcmp(last + 1, func->name) == 0) return true;
  }
  return false;
}

static bool read_launch(launch_search *s, const tp_operation *op) {
  enum { WORKLOAD, SCALARS, RESOURCES, SIZES, OFFSETS, LENGTHS, SEGMENT_COUNT };
  const tp_func *func = s->side->func;
  const tp_integers segments = tp_get_integers(s->arena, op, "operandSegmentSizes");
  if (strcmp(op->name, "stream.cmd.dispatch") != 0 || !s->commands ||
      segments.count != SEGMENT_COUNT)
    return false;
  tp_launch launch = {.captures = s->captures};
  size_t next = 0;
  for (size_t segment = 0; segment < LENGTHS; segment++) {
    for (int64_t i = 0; i < segments.items[segment]; i++) {
      if (next == op->operands.count) return false;
      const tp_ssa *value = op->operands.items[next++];
      if ((segment == SCALARS || segment == OFFSETS) && !is_computed(s, value)) return false;
      if (segment == SCALARS) TP_PUSH(s->arena, launch.scalars, value);
      if (segment == OFFSETS) TP_PUSH(s->arena, launch.offsets, value);
      for (size_t k = 0; segment == RESOURCES && k < s->commands->arguments.count; k++)
        if (s->commands->arguments.items[k] == value)
          TP_PUSH(s->arena, launch.resources, (int64_t)k);
    }
  }
  TP_PUSH(s->arena, s->side->launches, launch);
  const size_t binding_count = count_bindings(func);
  return launch.resources.count == binding_count && launch.offsets.count == binding_count &&
         launch.scalars.count + binding_count == func->parameters.count;
}

static void note_origins(launch_search *s, const char *source, const tp_ssa_list *values) {
  tp_table_entry *entry = tp_table_entry_for(&s->op_counts, source, strlen(source));
  size_t *count = entry->value ? (size_t *)entry->value : TP_NEW(s->arena, size_t);
  entry->value = count;
  for (size_t i = 0; i < values->count; i++)
    if (strstr(values->items[i]->type->spelling, "!stream.resource"))
      tp_table_entry_at(&s->origins, values->items[i])->value =
          tp_format(s->arena, "%s %zu", source, (*count)++);
}

static void note_commands(launch_search *s, const tp_operation *op) {
  tp_text captures = {.arena = s->arena};
  s->commands = op->regions.items[0];
  for (size_t i = 0; i < s->commands->arguments.count && i < op->operands.count; i++) {
    const char *origin = tp_table_get_at(&s->origins, op->operands.items[i]);
    tp_append(&captures, "%s,", origin ? origin : "");
  }
  s->captures = tp_text_string(&captures);
}

static void note_launch(const tp_operation *op, void *user) {
  launch_search *s = user;
  note_origins(s, op->name, &op->results);
  if (strcmp(op->name, "stream.cmd.execute") == 0 && op->regions.count) note_commands(s, op);
  if (launches(op, s->side->func)) s->is_usable &= read_launch(s, op);
}

static void search_host(launch_search *s, const tp_func *host) {
  s->is_usable &= !host->unsupported;
  if (!s->is_usable) return;
  s->host = host;
  s->op_counts = (tp_table){.arena = s->arena};
  note_origins(s, "argument", &host->body->arguments);
  tp_walk_ops(host->body, note_launch, s);
}

/* False unless all that launches the function can be read. */
static bool find_launches(tp_arena *arena, tp_dispatch_side *side) {
  const tp_func *func = side->func;
  const tp_symbols *executable = func->symbols->outer, *top = executable ? executable->outer : NULL;
  if (!func->is_nested || !top || executable->renames_exports ||
      tp_module_find(func->module, func->name)->text.offset != func->text.offset)
    return false;
  side->host_inputs.arena = arena;
  launch_search s = {arena, side, .computed.arena = arena, .origins.arena = arena,
                     .is_usable = true};
  for (size_t i = 0; i < top->initializers.count; i++) search_host(&s, top->initializers.items[i]);
  for (size_t i = 0; i < top->bodies.count; i++) search_host(&s, top->bodies.items[i]);
  return s.is_usable && side->launches.count;
}

/* Planning */

static const tp_func *with_arguments(tp_arena *arena, const tp_func *func, tp_ssa_list arguments) {
  tp_func *copy = TP_COPY_ARRAY(arena, tp_func, func, 1);
  tp_region *body = TP_COPY_ARRAY(arena, tp_region, func->body, 1);
  body->arguments = arguments;
  copy->body = body;
  return copy;
}

/* Each binding of `after` is the tensor that `before` takes in its place. */
static void stand_in_for_bindings(tp_arena *arena, const tp_func *before, tp_dispatch_side *after) {
  const tp_ssa_list *old = &before->parameters, *new = &after->func->parameters;
  for (size_t i = 0; i < new->count; i++) {
    const bool is_binding = tp_is_binding(new->items[i]);
    if (old->count != new->count || is_binding != old->items[i]->type->is_buffer)
      tp_raise(arena->ctx, TP_UNSUPPORTED, after->func->loc,
               "the bindings of @%s are not in the places of its tensors", before->name);
    tp_ssa *stand_in = TP_COPY_ARRAY(arena, tp_ssa, new->items[i], 1);
    stand_in->type = old->items[i]->type;
    TP_PUSH(arena, after->stand_ins, is_binding ? stand_in : new->items[i]);
  }
  after->func = with_arguments(arena, after->func, after->stand_ins);
}

/* Otherwise the same number of a resource, or the same offset, may stand for other memory. */
static bool capture_alike(const tp_dispatch_side *before, const tp_dispatch_side *after) {
  bool holds = before->launches.count == after->launches.count;
  for (size_t i = 0; holds && i < before->launches.count; i++)
    holds = strcmp(before->launches.items[i].captures, after->launches.items[i].captures) == 0;
  return holds;
}

static bool have_same_parameters(const tp_func *a, const tp_func *b) {
  bool holds = a->parameters.count == b->parameters.count;
  for (size_t i = 0; holds && i < a->parameters.count; i++)
    holds = tp_same_type(a->parameters.items[i]->type, b->parameters.items[i]->type);
  return holds;
}

/* Launches that depend on the host's arguments can refute nothing, so they are a last resort. */
static bool can_do_without_host(const tp_dispatch_side *before, const tp_dispatch_side *after) {
  return (before->host_inputs.count || after->host_inputs.count) &&
         have_same_parameters(before->func, after->func);
}

static void plan_parameters(tp_arena *arena, tp_dispatch_side *before, tp_dispatch_side *after) {
  const bool had_bindings = count_bindings(before->func),
             has_bindings = count_bindings(after->func);
  if (!had_bindings && has_bindings) stand_in_for_bindings(arena, before->func, after);
  if (!had_bindings) return;
  const bool is_launched = has_bindings && before->func != after->func &&
                           find_launches(arena, before) && find_launches(arena, after) &&
                           capture_alike(before, after) && !can_do_without_host(before, after);
  if (!is_launched) before->launches.count = after->launches.count = 0;
  if (!is_launched && (has_bindings || after->func->parameters.count)) return;
  before->func = with_arguments(arena, before->func, (tp_ssa_list){0});
  after->func = with_arguments(arena, after->func, (tp_ssa_list){0});
}

tp_dispatch_interface *tp_plan_dispatch(tp_arena *arena, const tp_func **before,
                                        const tp_func **after, bool runs_any_grid) {
  const tp_table empty = {.arena = arena};
  tp_dispatch_interface *shared = TP_NEW(arena, tp_dispatch_interface);
  *shared = (tp_dispatch_interface){.sides = {{.func = *before}, {.func = *before}},
                                    .runs_any_grid = runs_any_grid,
                                    .flat_bindings = empty,
                                    .constants = empty};
  /* Such a one is refused when its turn comes, and may lack ops. */
  if ((*before)->unsupported) return shared;
  const bool has_after = *after && !(*after)->unsupported;
  if (has_after) shared->sides[1].func = *after;
  plan_parameters(arena, &shared->sides[0], &shared->sides[1]);
  tp_plan_grid(arena, shared);
  tp_find_flat_bindings(arena, shared);
  *before = shared->sides[0].func;
  if (has_after) *after = shared->sides[1].func;
  return shared;
}

/* Lowering */

static void bind_host_input(tp_lowering *l, const tp_ssa *value, const char *name) {
  const tp_expr *input = tp_scalar_input(l, name, value->type->dtype);
  tp_count_only_proof(l, value->loc, "what the host checks of its arguments");
  if (value->producer && tp_is_first_side(l))
    tp_require(l->function, tp_in_range(l->core, input, tp_index(l->core, TP_MAX_ELEMENTS + 1)),
               "{} is the size of no tensor", input);
  tp_bind_scalar(l, value, input);
}

/* `lowered` has the values that this launch has bound already. */
static void lower_host_value(tp_lowering *l, tp_table *lowered, const tp_ssa *value) {
  if (tp_table_get_at(lowered, value)) return;
  tp_table_entry_at(lowered, value)->value = value;
  const tp_dispatch_side *side = &l->surroundings->dispatch->sides[!tp_is_first_side(l)];
  const char *input = tp_table_get_at(&side->host_inputs, value);
  if (input) {
    bind_host_input(l, value, input);
    return;
  }
  for (size_t i = 0; i < value->producer->operands.count; i++)
    lower_host_value(l, lowered, value->producer->operands.items[i]);
  tp_lower_operation(l, value->producer);
}

/* The scalars that are no arguments any more. Without a launch, they are the push constants. */
static void bind_scalars(tp_lowering *l, const tp_func *func, const tp_launch *launch) {
  const tp_operation place = {func->name, .loc = func->loc};
  tp_table lowered = {.arena = l->arena};
  for (size_t i = 0; launch && i < launch->offsets.count; i++)
    lower_host_value(l, &lowered, launch->offsets.items[i]);
  for (size_t i = 0, next = 0; i < func->parameters.count; i++) {
    const tp_ssa *parameter = func->parameters.items[i];
    if (tp_is_binding(parameter)) continue;
    if (launch) {
      lower_host_value(l, &lowered, launch->scalars.items[next]);
      tp_bind_same(l, parameter, launch->scalars.items[next++]);
    } else if (parameter->type->kind == TP_TYPE_SCALAR) {
      tp_bind_scalar(l, parameter,
                     tp_push_constant(l, &place, (int64_t)next++, parameter->type->dtype));
    }
  }
}

const tp_operation *tp_lower_entry(tp_lowering *l) {
  tp_dispatch_interface *shared = l->surroundings->dispatch;
  const tp_dispatch_side *side = &shared->sides[!tp_is_first_side(l)];
  if (side->launches.count)
    tp_note_assumption(l->function, "the host gives each launch the same resources, of which it "
                                    "binds enough; only the launches in the file are compared");
  const tp_operation *last = NULL;
  shared->launch = 0;
  tp_begin_threads(l, shared->sides[0].func, shared->sides[1].func);
  for (; !last || shared->launch < side->launches.count; shared->launch++) {
    if (count_bindings(side->func) && !side->func->body->arguments.count)
      bind_scalars(l, side->func,
                   side->launches.count ? &side->launches.items[shared->launch] : NULL);
    last = tp_lower_on_grid(l, shared);
  }
  tp_end_threads(l, last);
  return last;
}
