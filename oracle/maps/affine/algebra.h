/* Operations on affine expressions and maps. Results may share nodes with the arguments. */
#ifndef TP_MAPS_AFFINE_ALGEBRA_H
#define TP_MAPS_AFFINE_ALGEBRA_H

#include "base/text.h"
#include "core/op.h"
#include "mlir/syntax/affine_map.h"

#include <tileproof/affine.h>

enum { TP_AFFINE_MAX_TERMS = 1 << 16, TP_NOT_A_DIM = -1 };

/* Dims, as the bits of a word. */
typedef uint64_t tp_dim_set;

static inline tp_dim_set tp_dim_bit(size_t dim) {
  return (tp_dim_set)1 << dim;
}
static inline tp_dim_set tp_first_dims(size_t count) {
  return count >= TP_MAP_MAX_DIMS ? ~(tp_dim_set)0 : tp_dim_bit(count) - 1;
}
static inline size_t tp_lowest_dim(tp_dim_set dims) {
  return (size_t)__builtin_ctzll(dims);
}
static inline size_t tp_count_dims(tp_dim_set dims) {
  return (size_t)__builtin_popcountll(dims);
}
/* The position of the dim that `expr` is, or TP_NOT_A_DIM. */
static inline int tp_affine_as_dim(const tp_affine_expr *expr) {
  return expr->kind == TP_AFFINE_DIM ? (int)expr->value : TP_NOT_A_DIM;
}

/* The core's op for a kind that has operands. */
static inline tp_op tp_affine_core_op(tp_affine_kind kind) {
  static const tp_op ops[] = {[TP_AFFINE_ADD] = TP_OP_ADD,
                              [TP_AFFINE_MUL] = TP_OP_MUL,
                              [TP_AFFINE_FLOORDIV] = TP_OP_FLOORDIV,
                              [TP_AFFINE_CEILDIV] = TP_OP_CEILDIV,
                              [TP_AFFINE_MOD] = TP_OP_FLOORMOD};
  return ops[kind];
}

const tp_affine_expr *tp_affine_constant(tp_arena *arena, int64_t value);
const tp_affine_expr *tp_affine_dim(tp_arena *arena, size_t position);
const tp_affine_expr *tp_affine_symbol(tp_arena *arena, size_t position);
/* The operation as it is given; tp_affine_folded() applies MLIR's rules to it. */
const tp_affine_expr *tp_affine_binary(tp_arena *arena, tp_affine_kind kind,
                                       const tp_affine_expr *left, const tp_affine_expr *right);
const tp_affine_expr *tp_affine_folded(tp_arena *arena, tp_affine_kind kind,
                                       const tp_affine_expr *left, const tp_affine_expr *right);
/* Copies the list, but not the expressions. */
const tp_affine_map *tp_affine_map_of(tp_arena *arena, size_t dim_count, size_t symbol_count,
                                      const tp_affine_expr *const *results, size_t result_count);
/* The dims of `sets[0]` in order, then those of `sets[1]`, ... */
const tp_affine_map *tp_affine_projection(tp_arena *arena, size_t dim_count, const tp_dim_set *sets,
                                          size_t set_count);

/* Whether `expr` is at most TP_AFFINE_MAX_DEPTH deep and has at most *budget terms, which it takes
 * from there. Quick even where shared nodes make the tree huge. */
bool tp_affine_fits(const tp_affine_expr *expr, size_t *budget);
/* Raises unless the map is within the limits of tileproof/affine.h, which all below rely on. */
void tp_affine_check_limits(tp_context *ctx, const tp_affine_map *map, tp_loc loc);

/* A total order on structure, with dims first. */
int tp_affine_compare(const tp_affine_expr *a, const tp_affine_expr *b);
bool tp_affine_same(const tp_affine_map *a, const tp_affine_map *b);
tp_dim_set tp_affine_expr_dims(const tp_affine_expr *expr);
tp_dim_set tp_affine_dims(const tp_affine_map *map);
/* The first result that is exactly this dim, or TP_NOT_A_DIM. */
int tp_affine_position_of(const tp_affine_map *map, size_t dim);
/* Whether the results are distinct dims; a projected permutation has no symbols either. */
bool tp_affine_has_distinct_dims(const tp_affine_map *map);
bool tp_affine_is_projected_permutation(const tp_affine_map *map);

/* Never negative. Neither argument is INT64_MIN. */
int64_t tp_affine_gcd(int64_t a, int64_t b);
/* False if a divisor is not positive, or a value is outside (INT64_MIN, INT64_MAX]. */
TP_MUST_USE bool tp_affine_apply(tp_affine_kind kind, int64_t left, int64_t right,
                                 int64_t *out_value);
TP_MUST_USE bool tp_affine_evaluate(const tp_affine_expr *expr, const int64_t *dims,
                                    const int64_t *symbols, int64_t *out_value);

/* A copy that shares nothing with `map`. */
const tp_affine_map *tp_affine_copy(tp_arena *arena, const tp_affine_map *map);
/* Dim i becomes dim `numbers[i]` of `dim_count`. Nothing is folded. */
const tp_affine_map *tp_affine_renumber(tp_arena *arena, const tp_affine_map *map,
                                        const size_t *numbers, size_t dim_count);
/* As the tp_map_ functions of the same names. */
const tp_affine_map *tp_affine_fold(tp_arena *arena, const tp_affine_map *map);
const tp_affine_map *tp_affine_simplify(tp_arena *arena, const tp_affine_map *map,
                                        const int64_t *sizes);
const tp_affine_map *tp_affine_compose(tp_arena *arena, const tp_affine_map *outer,
                                       const tp_affine_map *inner);

const char *tp_affine_expr_text(tp_arena *arena, const tp_affine_expr *expr);
const char *tp_affine_text(tp_arena *arena, const tp_affine_map *map);
/* "d0, d2" */
const char *tp_dims_text(tp_arena *arena, tp_dim_set dims);

struct tp_map {
  tp_arena storage; /* Empty in a map that another object owns. */
  const tp_affine_map *written, *folded;
  const char *text;
  TP_LIST(tp_map_step) steps;
};

/* A public map that holds a copy of `map`. */
tp_map *tp_map_new(tp_arena *arena, const tp_affine_map *map);

#endif
