#include "mlir/lower/occasion.h"

#include "base/text.h"
#include "core/rewrite.h"
#include "mlir/lower/nest.h"
#include "mlir/lower/surroundings.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  tp_lowering *l;
  tp_table *numbers;
  tp_occasion found;
  tp_text nests;
} search;

static const tp_expr *at_chosen(tp_core *core, const tp_occasion *occasion, const tp_expr *expr) {
  return tp_substitute(core, expr, occasion->counters.items, occasion->chosen.items,
                       occasion->counters.count);
}

/* IREE counts workgroups fastest along x, then y, z:0, z:1 and so on. */
static long slowness_of(const tp_loop_nest *nest, size_t d) {
  const tp_attr *mapping = tp_find_attr(&nest->op->attrs, "mapping");
  if (!tp_runs_on_workgroups(nest->op) || mapping->items.count != nest->rank) return 0;
  const char *text = mapping->items.items[d]->text, *axis = text ? strpbrk(text, "xyz") : NULL;
  if (!axis) return 0;
  const char *part = strchr(axis, ':');
  return *axis - 'x' + (part ? strtol(part + 1, NULL, 10) % TP_MAX_RANK : 0);
}

/* The dimensions of a parallel nest may come in any order, so they come as its grid will have them.
 */
static const tp_scope **ordered_ranges(tp_arena *arena, const tp_loop_nest *nest,
                                       const tp_scope *innermost) {
  const tp_scope **ranges = TP_NEW_ARRAY(arena, const tp_scope *, nest->rank);
  for (size_t d = nest->rank; d-- > 0; innermost = innermost->outer) {
    size_t place = 0;
    for (size_t other = 0; other < nest->rank; other++) {
      const long lead = nest->is_parallel ? slowness_of(nest, other) - slowness_of(nest, d) : 0;
      place += lead > 0 || (lead == 0 && other < d);
    }
    ranges[place] = innermost;
  }
  return ranges;
}

static size_t number_of(search *s, const tp_loop_nest *nest) {
  const size_t next = s->numbers->count, *known = tp_table_get_at(s->numbers, nest->counters[0]);
  if (known) return *known;
  tp_table_entry_at(s->numbers, nest->counters[0])->value =
      TP_COPY_ARRAY(s->l->arena, size_t, &next, 1);
  return next;
}

/* A nest that runs once at most is a branch. */
static void add_nest(search *s, const tp_loop_nest *nest, const tp_scope *innermost) {
  tp_lowering *l = s->l;
  tp_core *core = l->core;
  tp_occasion *found = &s->found;
  const tp_scope **ranges = ordered_ranges(l->arena, nest, innermost);
  tp_exprs counters = {0}, extents = {0}, chosen_extents = {0};
  for (size_t d = 0; d < nest->rank; d++) {
    TP_PUSH(l->arena, counters, ranges[d]->variable);
    TP_PUSH(l->arena, extents, ranges[d]->extent);
    TP_PUSH(l->arena, chosen_extents, at_chosen(core, found, ranges[d]->extent));
  }
  const tp_expr *count = tp_product(core, nest->rank, chosen_extents.items);
  const tp_expr *chosen = tp_index(core, 0);
  if (tp_product(core, nest->rank, extents.items)->high > 1) {
    const char *name = tp_format(l->arena, "iteration[%zu]", found->iterations.count);
    const tp_tensor *input = tp_outside_input(l, name, name, tp_scalar_type(l->arena, TP_INDEX));
    chosen = tp_binary(core, TP_OP_MAX, tp_read(core, input, NULL), chosen);
    tp_append(&s->nests, " in %zu", number_of(s, nest));
    found->parallel_nests |= (uint64_t)nest->is_parallel << found->iterations.count;
    found->workgroup_nests |= (uint64_t)tp_runs_on_workgroups(nest->op) << found->iterations.count;
    found->scopes[found->iterations.count] = innermost;
    TP_PUSH(l->arena, found->iterations,
            tp_linearize(core, nest->rank, counters.items, extents.items));
  }
  TP_PUSH(l->arena, found->conditions, tp_lt(core, chosen, count));
  /* That changes nothing where it runs, and gives the simplifier a bound. */
  if (tp_is_small_bound(count->high) && count->high > 0)
    chosen = tp_binary(core, TP_OP_MIN, chosen, tp_index(core, count->high - 1));
  const tp_expr **digits = tp_delinearize(core, chosen, nest->rank, chosen_extents.items);
  for (size_t d = 0; d < nest->rank; d++) {
    TP_PUSH(l->arena, found->counters, counters.items[d]);
    TP_PUSH(l->arena, found->chosen, digits[d]);
  }
}

/* From the outside in. `nest` is the innermost that `scope` may end in. */
static bool add_scope(search *s, const tp_scope *scope, const tp_loop_nest *nest) {
  if (!scope) return true;
  if (scope->guard) {
    if (!add_scope(s, scope->outer, nest)) return false;
    TP_PUSH(s->l->arena, s->found.conditions, at_chosen(s->l->core, &s->found, scope->guard));
    return true;
  }
  while (nest && !nest->rank) nest = nest->outer;
  if (!nest || nest->counters[nest->rank - 1] != scope->variable) return false;
  const tp_scope *outer = scope;
  for (size_t d = 0; d < nest->rank; d++) outer = outer->outer;
  if (!add_scope(s, outer, nest->outer) || s->found.iterations.count == TP_MAX_RANK) return false;
  add_nest(s, nest, scope);
  return true;
}

bool tp_find_occasion(tp_lowering *l, tp_table *numbers, tp_occasion *out) {
  search s = {l, numbers, .nests.arena = l->arena};
  const bool is_found = !l->point && add_scope(&s, l->function->scope, l->nest);
  s.found.nests = tp_text_string(&s.nests);
  *out = s.found;
  return is_found;
}

bool tp_is_in_numbered_loop(const tp_lowering *l, const tp_table *numbers, const tp_scope *home) {
  for (const tp_scope *scope = l->function->scope; scope && scope != home; scope = scope->outer)
    if (scope->variable && tp_table_get_at(numbers, scope->variable)) return true;
  return false;
}

static const tp_expr *where_it_runs(tp_core *core, const tp_occasion *occasion, const tp_expr *then,
                                    const tp_expr *otherwise) {
  then = at_chosen(core, occasion, then);
  for (size_t i = occasion->conditions.count; i-- > 0;)
    then = tp_select(core, occasion->conditions.items[i], then, otherwise);
  return then;
}

const tp_tensor *tp_occurs(tp_core *core, const tp_occasion *occasion) {
  return tp_scalar(core, where_it_runs(core, occasion, tp_bool(core, true), tp_bool(core, false)));
}

const tp_tensor *tp_value_on(tp_core *core, const tp_occasion *occasion, const tp_tensor *value) {
  if (!occasion->conditions.count) return value;
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, value->rank);
  for (size_t d = 0; d < value->rank; d++)
    shape[d] = where_it_runs(core, occasion, value->shape[d], tp_index(core, 0));
  const tp_expr **at = tp_indices(core, value->rank, shape);
  return tp_computed(
      core, value->rank, shape, at,
      where_it_runs(core, occasion, tp_read(core, value, at), tp_undefined(core, value->type)));
}

/* The input may be of any size. One that is large enough gives each iteration its own values. */
const tp_tensor *tp_input_on(tp_lowering *l, const tp_occasion *occasion, const char *key,
                             tp_dtype type, size_t rank, const tp_expr *const *shape) {
  tp_core *core = l->core;
  const tp_expr **at = tp_indices(core, rank, shape);
  tp_exprs index = {0};
  tp_integers sizes = {0};
  for (size_t i = 0; i < occasion->iterations.count + rank; i++) {
    const bool is_iteration = i < occasion->iterations.count;
    const size_t d = i - occasion->iterations.count;
    TP_PUSH(l->arena, index, is_iteration ? occasion->iterations.items[i] : at[d]);
    TP_PUSH(l->arena, sizes,
            !is_iteration && tp_is_constant(shape[d]) ? shape[d]->number.integer : TP_DYNAMIC);
  }
  const tp_type *element = tp_scalar_type(l->arena, type);
  const tp_tensor *input = tp_outside_input(
      l, key, key, tp_shaped_type(l->arena, TP_TYPE_TENSOR, element, sizes.count, sizes.items));
  return tp_computed(core, rank, shape, at,
                     tp_select(core, tp_in_bounds(core, index.count, index.items, input->shape),
                               tp_read(core, input, index.items), tp_integer(core, type, 0)));
}
