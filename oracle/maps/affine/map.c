/* Questions about whole maps, and substitution into them. */
#include "base/object.h"
#include "maps/affine/algebra.h"

const tp_affine_map *tp_affine_map_of(tp_arena *arena, size_t dim_count, size_t symbol_count,
                                      const tp_affine_expr *const *results, size_t result_count) {
  const tp_affine_map map = {dim_count, symbol_count, result_count,
                             TP_COPY_ARRAY(arena, const tp_affine_expr *, results, result_count)};
  return TP_COPY_ARRAY(arena, tp_affine_map, &map, 1);
}

const tp_affine_map *tp_affine_projection(tp_arena *arena, size_t dim_count, const tp_dim_set *sets,
                                          size_t set_count) {
  TP_LIST(const tp_affine_expr *) results = {0};
  for (size_t i = 0; i < set_count; i++)
    for (tp_dim_set rest = sets[i]; rest; rest &= rest - 1)
      TP_PUSH(arena, results, tp_affine_dim(arena, tp_lowest_dim(rest)));
  return tp_affine_map_of(arena, dim_count, 0, results.items, results.count);
}

void tp_affine_check_limits(tp_context *ctx, const tp_affine_map *map, tp_loc loc) {
  if (map->dim_count > TP_MAP_MAX_DIMS || map->symbol_count > TP_MAP_MAX_DIMS ||
      map->result_count > TP_MAP_MAX_DIMS)
    tp_raise(ctx, TP_INVALID_INPUT, loc, "a map may have at most %d dims, symbols and results",
             TP_MAP_MAX_DIMS);
  size_t budget = TP_AFFINE_MAX_TERMS;
  for (size_t i = 0; i < map->result_count; i++)
    if (!tp_affine_fits(map->results[i], &budget))
      tp_raise(ctx, TP_INVALID_INPUT, loc,
               "a map may have at most %d terms, and be at most %d operations deep",
               TP_AFFINE_MAX_TERMS, TP_AFFINE_MAX_DEPTH);
}

bool tp_affine_same(const tp_affine_map *a, const tp_affine_map *b) {
  if (a->dim_count != b->dim_count || a->symbol_count != b->symbol_count ||
      a->result_count != b->result_count)
    return false;
  for (size_t i = 0; i < a->result_count; i++)
    if (tp_affine_compare(a->results[i], b->results[i]) != 0) return false;
  return true;
}

tp_dim_set tp_affine_dims(const tp_affine_map *map) {
  tp_dim_set dims = 0;
  for (size_t i = 0; i < map->result_count; i++) dims |= tp_affine_expr_dims(map->results[i]);
  return dims;
}

int tp_affine_position_of(const tp_affine_map *map, size_t dim) {
  for (size_t i = 0; i < map->result_count; i++)
    if (tp_affine_as_dim(map->results[i]) == (int)dim) return (int)i;
  return TP_NOT_A_DIM;
}

bool tp_affine_has_distinct_dims(const tp_affine_map *map) {
  for (size_t i = 0; i < map->result_count; i++)
    if (map->results[i]->kind != TP_AFFINE_DIM) return false;
  return tp_count_dims(tp_affine_dims(map)) == map->result_count;
}

bool tp_affine_is_projected_permutation(const tp_affine_map *map) {
  return map->symbol_count == 0 && tp_affine_has_distinct_dims(map);
}

typedef struct substitution {
  const tp_affine_expr *const *dims; /* NULL keeps the dims. */
  size_t dim_count, symbol_count;    /* Of the new map. */
  size_t symbol_shift;
} substitution;

static const tp_affine_expr *substitute(tp_arena *arena, const tp_affine_expr *expr,
                                        const substitution *with) {
  if (expr->left)
    return tp_affine_binary(arena, expr->kind, substitute(arena, expr->left, with),
                            substitute(arena, expr->right, with));
  if (expr->kind == TP_AFFINE_DIM && with->dims) return with->dims[expr->value];
  if (expr->kind == TP_AFFINE_SYMBOL)
    return tp_affine_symbol(arena, (size_t)expr->value + with->symbol_shift);
  return TP_COPY_ARRAY(arena, tp_affine_expr, expr, 1);
}

static const tp_affine_map *substitute_all(tp_arena *arena, const tp_affine_map *map,
                                           substitution with) {
  const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, map->result_count);
  for (size_t i = 0; i < map->result_count; i++)
    results[i] = substitute(arena, map->results[i], &with);
  return tp_affine_map_of(arena, with.dim_count, with.symbol_count, results, map->result_count);
}

const tp_affine_map *tp_affine_copy(tp_arena *arena, const tp_affine_map *map) {
  return substitute_all(arena, map, (substitution){NULL, map->dim_count, map->symbol_count, 0});
}

const tp_affine_map *tp_affine_renumber(tp_arena *arena, const tp_affine_map *map,
                                        const size_t *numbers, size_t dim_count) {
  const tp_affine_expr **dims = TP_NEW_ARRAY(arena, const tp_affine_expr *, map->dim_count);
  for (size_t i = 0; i < map->dim_count; i++) dims[i] = tp_affine_dim(arena, numbers[i]);
  return substitute_all(arena, map, (substitution){dims, dim_count, map->symbol_count, 0});
}

const tp_affine_map *tp_affine_compose(tp_arena *arena, const tp_affine_map *outer,
                                       const tp_affine_map *inner) {
  if (outer->dim_count != inner->result_count)
    TP_REJECT(arena, "a map of %zu dims cannot follow one of %zu results", outer->dim_count,
              inner->result_count);
  const size_t dims = inner->dim_count, symbols = outer->symbol_count + inner->symbol_count;
  const tp_affine_map *shifted =
      substitute_all(arena, inner, (substitution){NULL, dims, symbols, outer->symbol_count});
  const tp_affine_map *composed =
      substitute_all(arena, outer, (substitution){shifted->results, dims, symbols, 0});
  tp_affine_check_limits(arena->ctx, composed, TP_NOWHERE);
  return tp_affine_fold(arena, composed);
}
