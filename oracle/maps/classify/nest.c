#include "maps/classify/nest.h"

#include "base/object.h"

#include <string.h>

const char *tp_iterator_name(tp_iterator iterator) {
  static const char *const names[] = {"parallel", "reduction", "window"};
  return (size_t)iterator < TP_COUNT(names) ? names[iterator] : NULL;
}

tp_nest *tp_nest_new(tp_arena *arena, const tp_affine_map *const *maps, size_t count,
                     const tp_iterator *iterators) {
  if (count == 0) TP_REJECT(arena, "a loop nest needs at least one map");
  tp_nest *nest = TP_NEW(arena, tp_nest);
  *nest = (tp_nest){.loop_count = maps[0]->dim_count,
                    .operand_count = count,
                    .output_count = 1,
                    .maps = TP_NEW_ARRAY(arena, const tp_map *, count),
                    .has_given_iterators = iterators != NULL};
  for (size_t i = 0; i < count; i++) {
    if (maps[i]->dim_count != nest->loop_count)
      TP_REJECT(arena, "map %zu has %zu dims, but map 0 has %zu", i, maps[i]->dim_count,
                nest->loop_count);
    nest->maps[i] = tp_map_new(arena, maps[i]);
  }
  const tp_dim_set in_output = tp_affine_dims(nest->maps[count - 1]->folded);
  for (size_t i = 0; i < nest->loop_count; i++) {
    const tp_iterator implied = in_output & tp_dim_bit(i) ? TP_PARALLEL : TP_REDUCTION;
    nest->iterators[i] = iterators ? iterators[i] : implied;
    if (!tp_iterator_name(nest->iterators[i]))
      TP_REJECT(arena, "loop %zu has no valid iterator type", i);
  }
  return nest;
}

void tp_nest_assign_types(tp_arena *arena, tp_nest *nest, const tp_operand_type *types) {
  tp_operand_type *copies = TP_COPY_ARRAY(arena, tp_operand_type, types, nest->operand_count);
  for (size_t i = 0; i < nest->operand_count; i++) {
    if (types[i].rank != nest->maps[i]->written->result_count)
      TP_REJECT(arena, "operand %zu has rank %zu, but its map has %zu results", i, types[i].rank,
                nest->maps[i]->written->result_count);
    copies[i].shape = TP_COPY_ARRAY(arena, int64_t, types[i].shape, types[i].rank);
    for (size_t axis = 0; axis < types[i].rank; axis++)
      if (types[i].shape[axis] < 0 && types[i].shape[axis] != TP_DYNAMIC)
        TP_REJECT(arena, "operand %zu has a negative size", i);
  }
  nest->types = copies;
}

size_t tp_nest_push_op(tp_arena *arena, tp_nest *nest, tp_body_op op) {
  const size_t value = nest->operand_count + nest->body.count;
  for (size_t i = 0; i < op.operand_count; i++)
    if (op.operands[i] >= value)
      TP_REJECT(arena, "%s uses value %zu, which is not defined yet", op.name, op.operands[i]);
  op.name = tp_strdup(arena, op.name);
  op.operands = TP_COPY_ARRAY(arena, size_t, op.operands, op.operand_count);
  TP_PUSH(arena, nest->body, op);
  return value;
}

tp_nest *tp_nest_copy(tp_arena *arena, const tp_nest *nest, const tp_affine_map *const *maps) {
  const tp_affine_map **own = TP_NEW_ARRAY(arena, const tp_affine_map *, nest->operand_count);
  for (size_t i = 0; i < nest->operand_count; i++) own[i] = maps ? maps[i] : nest->maps[i]->written;
  tp_nest *copy = tp_nest_new(arena, own, nest->operand_count,
                              nest->has_given_iterators ? nest->iterators : NULL);
  copy->output_count = nest->output_count;
  if (nest->types) tp_nest_assign_types(arena, copy, nest->types);
  for (size_t i = 0; i < nest->body.count; i++) tp_nest_push_op(arena, copy, nest->body.items[i]);
  return copy;
}

tp_dim_set tp_nest_loops_of(const tp_nest *nest, tp_iterator iterator) {
  tp_dim_set loops = 0;
  for (size_t i = 0; i < nest->loop_count; i++)
    if (nest->iterators[i] == iterator) loops |= tp_dim_bit(i);
  return loops;
}

bool tp_nest_is_binary(const tp_nest *nest) {
  return nest->operand_count == TP_ABC && nest->output_count == 1;
}

const int64_t *tp_nest_loop_sizes(tp_arena *arena, const tp_nest *nest) {
  int64_t *sizes = TP_NEW_ARRAY(arena, int64_t, nest->loop_count);
  for (size_t i = 0; i < nest->loop_count; i++) sizes[i] = TP_DYNAMIC;
  for (size_t i = 0; nest->types && i < nest->operand_count; i++) {
    const tp_affine_map *map = tp_affine_simplify(arena, nest->maps[i]->written, NULL);
    for (size_t axis = 0; axis < map->result_count; axis++) {
      const int loop = tp_affine_as_dim(map->results[axis]);
      if (loop != TP_NOT_A_DIM && sizes[loop] == TP_DYNAMIC)
        sizes[loop] = nest->types[i].shape[axis];
    }
  }
  return sizes;
}

typedef struct creation {
  const tp_map *const *maps;
  size_t count;
  const tp_iterator *iterators;
} creation;

static void *create(tp_arena *arena, const void *argument) {
  const creation *given = argument;
  const tp_affine_map **maps = TP_NEW_ARRAY(arena, const tp_affine_map *, given->count);
  for (size_t i = 0; i < given->count; i++) maps[i] = given->maps[i]->written;
  return tp_nest_new(arena, maps, given->count, given->iterators);
}

tp_status tp_nest_create(tp_context *ctx, const tp_map *const *maps, size_t map_count,
                         const tp_iterator *iterators, tp_nest **out_nest) {
  return tp_object_create(ctx, create, &(creation){maps, map_count, iterators}, out_nest);
}

void tp_nest_destroy(tp_nest *nest) {
  if (nest) tp_arena_release(&nest->storage);
}

typedef struct change {
  tp_nest *nest;
  const tp_operand_type *types;
  tp_body_op op;
} change;

static void set_types(void *argument) {
  change *given = argument;
  tp_nest_assign_types(&given->nest->storage, given->nest, given->types);
}

tp_status tp_nest_set_types(tp_context *ctx, tp_nest *nest, const tp_operand_type *types) {
  return tp_protect(ctx, set_types, &(change){.nest = nest, .types = types});
}

static void append_op(void *argument) {
  change *given = argument;
  tp_nest_push_op(&given->nest->storage, given->nest, given->op);
}

tp_status tp_nest_append_op(tp_context *ctx, tp_nest *nest, const char *name, tp_dtype type,
                            const size_t *operands, size_t operand_count) {
  return tp_protect(ctx, append_op,
                    &(change){.nest = nest, .op = {name, type, operand_count, operands}});
}

size_t tp_nest_operand_count(const tp_nest *nest) {
  return nest->operand_count;
}
const tp_map *tp_nest_map(const tp_nest *nest, size_t operand) {
  return operand < nest->operand_count ? nest->maps[operand] : NULL;
}
const tp_operand_type *tp_nest_type(const tp_nest *nest, size_t operand) {
  return nest->types && operand < nest->operand_count ? &nest->types[operand] : NULL;
}
const tp_iterator *tp_nest_iterators(const tp_nest *nest, size_t *out_loop_count) {
  *out_loop_count = nest->loop_count;
  return nest->iterators;
}
size_t tp_nest_count_iterators(const tp_nest *nest, tp_iterator iterator) {
  return tp_count_dims(tp_nest_loops_of(nest, iterator));
}

bool tp_nest_has_iterators(const tp_nest *nest, const tp_iterator *iterators, size_t count) {
  return count == nest->loop_count &&
         (count == 0 || memcmp(iterators, nest->iterators, count * sizeof *iterators) == 0);
}

/* One more than the last dim or symbol that `expr` mentions, or `least` if that is more. */
static size_t names_needed(const tp_affine_expr *expr, tp_affine_kind kind, size_t least) {
  if (expr->left) return names_needed(expr->left, kind, names_needed(expr->right, kind, least));
  return expr->kind == kind && (size_t)expr->value >= least ? (size_t)expr->value + 1 : least;
}

bool tp_nest_has_layout(const tp_nest *nest, const tp_map *const *maps, size_t count) {
  if (count != nest->operand_count) return false;
  size_t dim_count = 0, symbol_count = 0;
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < maps[i]->folded->result_count; j++) {
      dim_count = names_needed(maps[i]->folded->results[j], TP_AFFINE_DIM, dim_count);
      symbol_count = names_needed(maps[i]->folded->results[j], TP_AFFINE_SYMBOL, symbol_count);
    }
  for (size_t i = 0; i < count; i++) {
    const tp_affine_map wanted = {dim_count, symbol_count, maps[i]->folded->result_count,
                                  maps[i]->folded->results};
    if (!tp_affine_same(nest->maps[i]->folded, &wanted)) return false;
  }
  return true;
}
