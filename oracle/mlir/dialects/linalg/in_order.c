/* Structured ops on memory. One whose operands lie apart is the same op on what they hold. One
 * whose operands overlap, or whose body has effects of its own, is its loop nest. */
#include "mlir/dialects/linalg/iteration.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/nest.h"
#include "mlir/lower/wrapping.h"

static const tp_memref *buffer_at(tp_lowering *l, const tp_structured *s, size_t operand) {
  return tp_binding_of(l, s->op->operands.items[operand]).buffer;
}

void tp_touch_operands(tp_lowering *l, const tp_structured *s, const tp_expr *const *point) {
  for (size_t i = 0; i < s->op->operands.count; i++) {
    const tp_memref *buffer = buffer_at(l, s, i);
    if (!buffer) continue;
    /* An input that the body ignores gives only sizes, as a pooling window does. */
    const tp_body_uses uses = tp_uses_in(l->arena, s->body);
    if (i < s->input_count && !tp_is_used(&uses, s->body->arguments.items[i])) continue;
    tp_touch(l, buffer, tp_apply_map(l, s->maps[i], point),
             i < s->input_count ? TP_READS : TP_WRITES);
  }
}

static bool is_permutation(tp_core *core, const tp_iteration *space, const tp_affine_map *map) {
  for (size_t loop = 0; loop < map->dim_count; loop++) {
    bool is_used = space->extents[loop] == tp_index(core, 1);
    for (size_t d = 0; d < map->result_count; d++)
      is_used |= map->results[d]->kind == TP_AFFINE_DIM && map->results[d]->value == (int64_t)loop;
    if (!is_used) return false;
  }
  return true;
}

/* Whether an element that the op writes through `init` is plainly no element of `other`, unless in
 * the one iteration that writes it. */
static bool stay_apart(tp_lowering *l, const tp_iteration *space, size_t init,
                       const tp_place *written, size_t other, const tp_place *seen) {
  tp_core *core = l->core;
  const tp_structured *s = space->op;
  if (written->allocation != seen->allocation) return true;
  const tp_expr *const *at =
      tp_place_index(core, written, tp_apply_map(l, s->maps[init], space->point), NULL);
  const tp_expr *const *here =
      tp_place_index(core, seen, tp_apply_map(l, s->maps[other], space->point), NULL);
  const tp_expr *const *anywhere =
      tp_place_index(core, seen, tp_indices(core, seen->rank, seen->shape), NULL);
  bool is_same = other < s->input_count && is_permutation(core, space, s->maps[init]);
  for (size_t d = 0; d < written->allocation->whole->rank; d++) {
    if (tp_is_false(tp_eq(core, at[d], anywhere[d]))) return true;
    is_same &= at[d] == here[d];
  }
  return is_same;
}

bool tp_depends_on_order(tp_lowering *l, const tp_iteration *space) {
  const tp_structured *s = space->op;
  const tp_effects effects = tp_effects_of(l, s->op);
  if (effects.regions_write) return true;
  for (size_t init = s->input_count; init < s->op->operands.count; init++) {
    const tp_memref *written = buffer_at(l, s, init);
    for (size_t i = 0; written && i < effects.buffers.count; i++)
      if (!tp_is_false(tp_share_allocation(l->core, written,
                                           tp_binding_of(l, effects.buffers.items[i]).buffer)))
        return true;
    if (written && effects.regions_see_globals) return true;
    for (size_t other = 0; written && other < init; other++) {
      const tp_memref *seen = buffer_at(l, s, other);
      for (size_t a = 0; seen && a < written->choices.count; a++) {
        for (size_t b = 0; b < seen->choices.count; b++) {
          const tp_choice x = written->choices.items[a], y = seen->choices.items[b];
          const bool may_meet = !tp_is_false(tp_and(l->core, x.guard, y.guard));
          if (may_meet && !stay_apart(l, space, init, x.place, other, y.place)) return true;
        }
      }
    }
  }
  return false;
}

void tp_lower_in_order(tp_lowering *l, const tp_iteration *space) {
  tp_core *core = l->core;
  const tp_structured *s = space->op;
  const tp_operation *op = s->op;
  const size_t count = op->results.count; /* The inits, if they are tensors. */
  tp_loop_nest nest = {op, s->loop_count, space->extents, count,
                       .initial = tp_operand_bindings(l, op, s->input_count, count)};
  if (count > 0 && (count != s->init_count || nest.initial[0].buffer))
    tp_op_invalid(l->ctx, op, "it has too many results");
  tp_begin_nest(l, &nest);
  tp_touch_operands(l, s, nest.counters);
  for (size_t r = 0; r < count; r++)
    tp_bind_scalar(l, s->body->arguments.items[s->input_count + r],
                   tp_read(core, tp_bound_tensor(l, nest.current[r]),
                           tp_apply_map(l, s->maps[s->input_count + r], nest.counters)));
  tp_lower_body_at(l, s, nest.counters, op->operands.count - count);
  const tp_ssa_list *yielded = &s->body->ops.items[s->body->ops.count - 1]->operands;
  tp_binding *updated = TP_NEW_ARRAY(l->arena, tp_binding, count);
  for (size_t r = 0; r < s->init_count; r++) {
    const tp_expr **index = tp_apply_map(l, s->maps[s->input_count + r], nest.counters);
    const tp_expr *value = tp_wrapped(l, tp_scalar_of(l, yielded->items[r]));
    if (count > 0)
      updated[r].tensor = tp_with_element(core, tp_bound_tensor(l, nest.current[r]), index, value);
    else
      tp_store_at(l, buffer_at(l, s, s->input_count + r), index, tp_scalar(core, value));
  }
  tp_set_results(l, op, tp_end_nest(l, &nest, updated));
}
