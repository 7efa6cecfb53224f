/* The inserted value is followed back to the loop's argument, through ops that leave each element
 * where it is. No value on the way may have another use, which would see other iterations' work. */
#include "mlir/dialects/scf/in_place.h"

#include "base/stack.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/opaque.h"

typedef struct {
  tp_lowering *l;
  tp_table uses; /* From each value on the way to how many of its uses have been met. */
  tp_ssa_list values;
  tp_users stores;
} chain;

static size_t *add_value(chain *c, const tp_ssa *value) {
  TP_PUSH(c->l->arena, c->values, value);
  size_t *count = TP_NEW(c->l->arena, size_t);
  tp_table_entry_at(&c->uses, value)->value = count;
  return count;
}

/* Whether the slice op starts at the origin, with unit strides and all its dimensions. */
static bool keeps_places(const chain *c, const tp_operation *op, const tp_ssa *part) {
  const tp_integers offsets = tp_get_integers(c->l->arena, op, "static_offsets"),
                    strides = tp_get_integers(c->l->arena, op, "static_strides");
  bool holds = offsets.count == part->type->rank && strides.count == offsets.count;
  for (size_t d = 0; holds && d < offsets.count; d++)
    holds = offsets.items[d] == 0 && strides.items[d] == 1;
  return holds;
}

static bool follow(chain *c, const tp_ssa *value);

static bool follow_insertion(chain *c, const tp_operation *op) {
  return keeps_places(c, op, op->operands.items[0]) && follow(c, op->operands.items[0]) &&
         follow(c, op->operands.items[1]);
}

static bool follow_body(chain *c, const tp_operation *loop, size_t position) {
  const tp_region *body = loop->regions.count ? loop->regions.items[0] : NULL;
  if (!body || !body->ops.count || body->arguments.count < loop->results.count) return false;
  const tp_ssa *argument =
      body->arguments.items[body->arguments.count - loop->results.count + position];
  const tp_operation *last = body->ops.items[body->ops.count - 1];
  add_value(c, argument);
  if (!last->regions.count)
    return position < last->operands.count && follow(c, last->operands.items[position]);
  size_t count = 0;
  for (size_t i = 0; i < last->regions.items[0]->ops.count; i++) {
    const tp_operation *op = last->regions.items[0]->ops.items[i];
    if (op->operands.count < 2 || op->operands.items[1] != argument) continue;
    if (!tp_lists_word("tensor.parallel_insert_slice", op->name) || !follow_insertion(c, op))
      return false;
    count++;
  }
  return count == 1;
}

static bool follow(chain *c, const tp_ssa *value) {
  tp_check_stack(c->l->ctx);
  size_t *count = (size_t *)tp_table_get_at(&c->uses, value);
  ++*(count ? count : add_value(c, value));
  const tp_operation *op = value->producer;
  if (count || !op || !op->operands.count) return count;
  const tp_ssa *const *operands = op->operands.items;
  if (tp_lists_word("iree_linalg_ext.map_store iree_linalg_ext.map_scatter", op->name)) {
    TP_PUSH(c->l->arena, c->stores, op);
    return op->operands.count == 2 && follow(c, operands[1]);
  }
  if (tp_lists_word("tensor.extract_slice", op->name))
    return keeps_places(c, op, value) && follow(c, operands[0]);
  if (tp_lists_word("tensor.insert_slice", op->name))
    return op->operands.count >= 2 && follow_insertion(c, op);
  if (!tp_lists_word("scf.for scf.forall", op->name) || op->operands.count < op->results.count)
    return false;
  size_t position = 0;
  while (op->results.items[position] != value) position++;
  return follow(c, operands[op->operands.count - op->results.count + position]) &&
         follow_body(c, op, position);
}

static bool has_other_use(const chain *c, const tp_ssa *value) {
  const tp_users users = tp_users_in_func(c->l, value);
  size_t count = 0;
  for (size_t i = 0; i < users.count; i++)
    count += !tp_lists_word("tensor.dim", users.items[i]->name);
  return count != *(const size_t *)tp_table_get_at(&c->uses, value);
}

bool tp_stores_in_place(tp_lowering *l, const tp_operation *loop, size_t position,
                        const tp_tensor *initial) {
  chain c = {l, .uses.arena = l->arena};
  if (!follow_body(&c, loop, position) || !c.stores.count) return false;
  for (size_t i = 0; i < c.values.count; i++)
    if (has_other_use(&c, c.values.items[i])) return false;
  /* Which of two stores to one element wins is open, even before the tiling. */
  tp_count_only_proof(l, c.stores.items[0]->loc,
                      "a map_store whose parallel tiles may store to one element");
  const tp_memref *shared = tp_shared_destination(l, c.stores.items[0]);
  if (shared && l->memory->parallel_depth) return true;
  shared = tp_whole_buffer(l, tp_allocate(l, TP_ON_HEAP, "the destination", initial));
  l->memory->destinations.arena = l->arena;
  for (size_t i = 0; i < c.stores.count; i++)
    tp_table_entry_at(&l->memory->destinations, c.stores.items[i])->value = shared;
  return true;
}

const tp_memref *tp_shared_destination(const tp_lowering *l, const tp_operation *store) {
  return tp_table_get_at(&l->memory->destinations, store);
}
