/* A memref that changes from one iteration to the next is one of a fixed list of views, and the
 * loop carries its number in that list. The list has the views from outside the loop, and a spare
 * allocation for each carried memref. Memory that the body allocates can be reached in the next
 * iteration only through those memrefs, so at the end of the body it is moved into a spare: that
 * of the first memref that points to it. */
#include "mlir/lower/nest.h"

#include "mlir/dialects/gpu/threads.h"
#include "mlir/lower/memory/exposure.h"
#include "mlir/lower/memory/overwrites.h"
#include "mlir/lower/memory/races.h"

#include <string.h>

typedef TP_LIST(const tp_place *) places;

/* Memory of which each workgroup has a copy, and that holds nothing when the loop starts. */
typedef struct {
  tp_allocation *allocation;
  const tp_tensor *blank;
} scratch;

typedef struct tp_nest_state {
  tp_loop **loops;
  tp_effects effects; /* Its cells are carried after the values, and include the spares'. */
  places *views;      /* For each value; empty unless it is a memref that changes. */
  tp_allocation **spares;
  TP_LIST(scratch) scratches;
  size_t first_spare, first_allocation, first_access;
  const tp_scope *outer;
} nest_state;

static bool changes(const tp_loop_nest *nest, size_t i) {
  return nest->initial[i].buffer && !(nest->is_invariant && nest->is_invariant[i]);
}

static bool is_alike(const tp_memref *a, const tp_memref *b) {
  return b && a->type == b->type && a->rank == b->rank;
}

static size_t number_of(const places *views, const tp_place *place) {
  size_t at = 0;
  while (at < views->count && views->items[at] != place) at++;
  return at;
}

static void add_views(tp_lowering *l, places *views, const tp_memref *from) {
  for (size_t i = 0; i < from->choices.count; i++)
    if (number_of(views, from->choices.items[i].place) == views->count)
      TP_PUSH(l->arena, *views, from->choices.items[i].place);
}

static void make_spares(tp_lowering *l, const tp_loop_nest *nest) {
  nest_state *s = nest->state;
  s->first_spare = l->memory->allocations.count;
  for (size_t i = 0; i < nest->count; i++) {
    if (!changes(nest, i)) continue;
    const tp_memref *initial = nest->initial[i].buffer;
    s->spares[i] = tp_allocate(
        l, TP_ON_HEAP, "a buffer from an earlier iteration",
        tp_splat(l->core, initial->rank, initial->shape, tp_undefined(l->core, initial->type)));
    TP_PUSH(l->arena, s->effects.cells, s->spares[i]->contents);
    TP_PUSH(l->arena, s->effects.cells, s->spares[i]->is_live);
  }
}

static void list_views(tp_lowering *l, const tp_loop_nest *nest, size_t position) {
  const nest_state *s = nest->state;
  const tp_memref *own = nest->initial[position].buffer;
  places *views = &s->views[position];
  for (size_t i = 0; i < nest->count; i++) {
    if (!is_alike(own, nest->initial[i].buffer)) continue;
    add_views(l, views, nest->initial[i].buffer);
    if (s->spares[i] && i <= position) TP_PUSH(l->arena, *views, s->spares[i]->whole);
  }
  for (size_t i = 0; i < s->effects.buffers.count; i++) {
    const tp_memref *outer = tp_binding_of(l, s->effects.buffers.items[i]).buffer;
    if (is_alike(own, outer)) add_views(l, views, outer);
  }
}

static _Noreturn void refuse(tp_lowering *l, const tp_loop_nest *nest, size_t position,
                             const char *why) {
  tp_op_unsupported(l->ctx, nest->op, "carried value %zu %s", position, why);
}

static const tp_expr *number_of_view(tp_lowering *l, const tp_loop_nest *nest, size_t position,
                                     const tp_place *place) {
  const places *views = &nest->state->views[position];
  const size_t number = number_of(views, place);
  if (number == views->count) refuse(l, nest, position, "is a view that the loop makes");
  return tp_index(l->core, (int64_t)number);
}

static const tp_expr *points_to(tp_core *core, const tp_memref *buffer,
                                const tp_allocation *allocation) {
  const tp_expr *condition = tp_bool(core, false);
  for (size_t i = 0; i < buffer->choices.count; i++)
    if (buffer->choices.items[i].place->allocation == allocation)
      condition = tp_or(core, condition, buffer->choices.items[i].guard);
  return condition;
}

static bool has_same_shape(const tp_memref *a, const tp_memref *b) {
  return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

/* A spare has one shape, so all that point to the memory must see it whole and in that shape. */
static bool can_move(tp_core *core, const tp_loop_nest *nest, const tp_binding *values,
                     size_t position, const tp_place *place) {
  const tp_allocation *allocation = place->allocation;
  bool can = allocation->id >= nest->state->first_spare && !allocation->declared &&
             tp_place_is_reshaped_whole(place);
  for (size_t i = 0; can && i < nest->count; i++)
    can = !values[i].buffer || has_same_shape(values[i].buffer, values[position].buffer) ||
          tp_is_false(points_to(core, values[i].buffer, allocation));
  return can;
}

/* The number of the view that values[position] is, once inner memory has moved to the spares. */
static const tp_tensor *encode(tp_lowering *l, const tp_loop_nest *nest, const tp_binding *values,
                               size_t position) {
  tp_core *core = l->core;
  const nest_state *s = nest->state;
  const tp_memref *buffer = values[position].buffer;
  if (!has_same_shape(buffer, nest->initial[position].buffer))
    refuse(l, nest, position, "may change size between iterations");
  const tp_expr *number = NULL;
  for (size_t c = buffer->choices.count; c-- > 0;) {
    const tp_choice *choice = &buffer->choices.items[c];
    const tp_allocation *allocation = choice->place->allocation;
    const bool moves = can_move(core, nest, values, position, choice->place);
    const tp_expr *own =
        number_of_view(l, nest, position, moves ? s->spares[position]->whole : choice->place);
    for (size_t i = position; moves && i-- > 0;)
      if (s->spares[i] && is_alike(buffer, values[i].buffer))
        own = tp_select(core, points_to(core, values[i].buffer, allocation),
                        number_of_view(l, nest, position, s->spares[i]->whole), own);
    number = number ? tp_select(core, choice->guard, own, number) : own;
  }
  return tp_scalar(core, number ? number : tp_index(core, 0));
}

static tp_binding decode(tp_lowering *l, const tp_loop_nest *nest, size_t position,
                         const tp_tensor *carried) {
  const tp_binding initial = nest->initial[position];
  if (!initial.buffer) return (tp_binding){.tensor = tp_of_own_thread(l, carried, SIZE_MAX)};
  if (!changes(nest, position)) return initial;
  const places *views = &nest->state->views[position];
  const tp_expr *number = tp_read(l->core, carried, NULL);
  tp_memref *buffer =
      tp_new_buffer(l, initial.buffer->type, initial.buffer->rank, initial.buffer->shape);
  for (size_t i = 0; i < views->count; i++)
    tp_add_choice(l, buffer, tp_eq(l->core, number, tp_index(l->core, (int64_t)i)),
                  views->items[i]);
  return (tp_binding){.buffer = buffer};
}

/* All at once, since one spare may move into another. */
static void move_to_spares(tp_lowering *l, const tp_loop_nest *nest, const tp_binding *yielded) {
  tp_core *core = l->core;
  const nest_state *s = nest->state;
  const tp_cells next = tp_save_cells(l);
  for (size_t i = 0; i < nest->count; i++) {
    const tp_memref *buffer = yielded[i].buffer;
    if (!buffer || !s->spares[i]) continue;
    tp_memref *inner = tp_new_buffer(l, buffer->type, buffer->rank, buffer->shape);
    const tp_expr *is_live = tp_bool(core, false);
    for (size_t c = 0; c < buffer->choices.count; c++) {
      const tp_choice *choice = &buffer->choices.items[c];
      if (choice->place->allocation->id < s->first_spare) continue;
      if (tp_is_exposed(l, choice->place->allocation))
        refuse(l, nest, i, "is new memory that an op without a model may keep");
      tp_add_choice(l, inner, choice->guard, choice->place);
      is_live = tp_select(core, choice->guard, tp_is_live(l, choice->place->allocation), is_live);
    }
    next.items[s->spares[i]->contents] = tp_load_all(l, inner);
    next.items[s->spares[i]->is_live] = tp_scalar(core, is_live);
  }
  tp_restore_cells(l, next);
}

/* The values and then the cells, as the core's loops carry them. */
static const tp_tensor *const *pack(tp_lowering *l, const tp_loop_nest *nest,
                                    const tp_binding *values, size_t *out_count) {
  const nest_state *s = nest->state;
  TP_LIST(const tp_tensor *) carried = {0};
  for (size_t i = 0; i < nest->count; i++) {
    if (changes(nest, i))
      TP_PUSH(l->arena, carried, encode(l, nest, values, i));
    else if (!values[i].buffer)
      TP_PUSH(l->arena, carried, tp_of_all_threads(l, tp_bound_tensor(l, values[i]), SIZE_MAX));
  }
  if (values != nest->initial && s->first_allocation > s->first_spare)
    move_to_spares(l, nest, values);
  for (size_t i = 0; i < s->effects.cells.count; i++) {
    const tp_tensor *held = l->memory->cells.items[s->effects.cells.items[i]];
    if (!held)
      tp_op_unsupported(l->ctx, nest->op, "it may set a global whose size is not yet known");
    TP_PUSH(l->arena, carried, tp_of_all_threads(l, held, s->effects.cells.items[i]));
  }
  *out_count = carried.count;
  return carried.items;
}

static const tp_binding *unpack(tp_lowering *l, const tp_loop_nest *nest,
                                const tp_tensor *const *carried) {
  const nest_state *s = nest->state;
  tp_binding *values = TP_NEW_ARRAY(l->arena, tp_binding, nest->count);
  size_t next = 0;
  for (size_t i = 0; i < nest->count; i++) {
    const bool is_carried = !nest->initial[i].buffer || changes(nest, i);
    values[i] = decode(l, nest, i, is_carried ? carried[next++] : NULL);
  }
  for (size_t i = 0; i < s->effects.cells.count; i++) {
    const size_t cell = s->effects.cells.items[i];
    const tp_loc last_store = l->memory->cell_locs.items[cell];
    tp_set_cell(l, cell, tp_of_own_thread(l, carried[next++], cell));
    l->memory->cell_locs.items[cell] = last_store;
    if (l->function->scope == s->outer) tp_credit_store(l, cell, last_store);
  }
  return values;
}

static void find_scratches(tp_lowering *l, nest_state *s) {
  for (size_t i = 0; i < l->memory->allocations.count; i++) {
    tp_allocation *allocation = l->memory->allocations.items[i];
    const tp_tensor *held = l->memory->cells.items[allocation->contents];
    if (!tp_is_workgroups_own(allocation) || !held->body || held->body->kind != TP_EXPR_UNDEFINED)
      continue;
    tp_spend(l->core, (int64_t)s->effects.cells.count);
    for (size_t c = 0; c < s->effects.cells.count; c++)
      if (s->effects.cells.items[c] == allocation->contents)
        TP_PUSH(l->arena, s->scratches, (scratch){allocation, held});
  }
}

/* No workgroup sees what another has left there. */
static void clear_scratches(tp_lowering *l, const nest_state *s, bool has_run) {
  for (size_t i = 0; i < s->scratches.count; i++) {
    const scratch *own = &s->scratches.items[i];
    const size_t cell = own->allocation->contents;
    own->allocation->is_scattered |= has_run && l->memory->cells.items[cell] != own->blank;
    tp_set_cell(l, cell, own->blank);
  }
}

void tp_begin_nest(tp_lowering *l, tp_loop_nest *nest) {
  tp_memory *memory = l->memory;
  nest_state *s = nest->state = TP_NEW(l->arena, nest_state);
  *s = (nest_state){TP_NEW_ARRAY(l->arena, tp_loop *, nest->rank), tp_effects_of(l, nest->op),
                    TP_NEW_ARRAY(l->arena, places, nest->count),
                    .spares = TP_NEW_ARRAY(l->arena, tp_allocation *, nest->count)};
  s->outer = l->function->scope;
  if (tp_runs_on_workgroups(nest->op)) find_scratches(l, s);
  make_spares(l, nest);
  s->first_allocation = memory->allocations.count;
  s->first_access = memory->accesses.count;
  for (size_t i = 0; i < nest->count; i++)
    if (changes(nest, i)) list_views(l, nest, i);

  size_t count;
  const tp_tensor *const *carried = pack(l, nest, nest->initial, &count);
  nest->counters = TP_NEW_ARRAY(l->arena, const tp_expr *, nest->rank);
  for (size_t d = 0; d < nest->rank; d++) {
    s->loops[d] = tp_loop_begin(l->function, nest->trip_counts[d], carried, count);
    nest->counters[d] = s->loops[d]->counter;
    carried = s->loops[d]->current;
    for (size_t i = 0; i < s->effects.cells.count; i++) {
      const size_t key[] = {nest->counters[d]->id, s->effects.cells.items[i]};
      tp_table_entry_for(&memory->carried, key, sizeof key)->value = nest;
    }
  }
  nest->shown = TP_COPY_ARRAY(l->arena, const tp_expr *, nest->counters, nest->rank);
  nest->current = unpack(l, nest, carried);
  clear_scratches(l, s, false);
  memory->parallel_depth += nest->is_parallel;
  nest->outer = l->nest;
  l->nest = nest;
}

bool tp_runs_on_workgroups(const tp_operation *op) {
  const tp_attr *mapping = tp_find_attr(&op->attrs, "mapping");
  const char *first = mapping && mapping->items.count ? mapping->items.items[0]->name : NULL;
  return first && strcmp(first, "iree_codegen.workgroup_mapping") == 0;
}

const tp_binding *tp_end_nest(tp_lowering *l, tp_loop_nest *nest, const tp_binding *yielded) {
  const nest_state *s = nest->state;
  l->core->loc = nest->op->loc;
  l->nest = nest->outer;
  l->memory->parallel_depth -= nest->is_parallel;
  clear_scratches(l, s, true);
  if (nest->is_parallel && nest->rank > 0)
    tp_require_no_race(l, &(tp_parallel_loop){s->loops[0]->outer, nest->rank, nest->counters,
                                              nest->shown, s->first_access, s->first_allocation,
                                              tp_runs_on_workgroups(nest->op),
                                              tp_runs_on_threads(nest->op), NULL});
  size_t count;
  const tp_tensor *const *carried = pack(l, nest, yielded, &count);
  for (size_t d = nest->rank; d-- > 0;) {
    tp_loop_end(l->function, s->loops[d], carried);
    carried = s->loops[d]->results;
  }
  return unpack(l, nest, carried);
}
