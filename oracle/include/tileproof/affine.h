/* Affine maps, as MLIR defines them. A map never changes once it is made.
 *
 * A map has at most TP_MAP_MAX_DIMS dims, as many symbols and as many results, 65,536 terms in
 * all, and expressions 256 operations deep. Passing a limit is TP_INVALID_INPUT. */
#ifndef TILEPROOF_AFFINE_H
#define TILEPROOF_AFFINE_H

#include <stdbool.h>
#include <tileproof/context.h>
#include <tileproof/dtype.h>

TP_BEGIN_DECLS

#define TP_MAP_MAX_DIMS 64

typedef struct tp_map tp_map;

/* Reads `(m, n)[s] -> (m + s, n)`, with or without `affine_map<...>` around it. The expressions
 * are kept as written. */
TP_API TP_MUST_USE tp_status tp_map_parse(tp_context *ctx, const char *text, tp_map **out_map);

typedef enum tp_map_op {
  TP_MAP_CONSTANT = 0, /* These three push their value, or the dim or symbol at that position. */
  TP_MAP_DIM = 1,
  TP_MAP_SYMBOL = 2,
  TP_MAP_ADD = 3, /* The rest replace the top two expressions; the top one is on the right. */
  TP_MAP_MUL = 4,
  TP_MAP_FLOORDIV = 5,
  TP_MAP_CEILDIV = 6,
  TP_MAP_MOD = 7,
} tp_map_op;

typedef struct tp_map_step {
  tp_map_op op;
  int64_t value;
} tp_map_step;

/* Runs `steps` on a stack of expressions. What is left, from the bottom up, is the results:
 * {DIM 0}, {DIM 1}, {CONSTANT 4}, {MOD} builds `(d0, d1 mod 4)`. */
TP_API TP_MUST_USE tp_status tp_map_build(tp_context *ctx, size_t dim_count, size_t symbol_count,
                                          const tp_map_step *steps, size_t step_count,
                                          tp_map **out_map);
TP_API void tp_map_destroy(tp_map *map);

/* As MLIR prints it, without `affine_map<>`. Lives as long as the map, as the steps do. */
TP_API const char *tp_map_text(const tp_map *map);
/* Steps that build this map. */
TP_API const tp_map_step *tp_map_steps(const tp_map *map, size_t *out_count);
TP_API size_t tp_map_dim_count(const tp_map *map);
TP_API size_t tp_map_symbol_count(const tp_map *map);
TP_API size_t tp_map_result_count(const tp_map *map);

/* These two answer as MLIR does, on the maps as tp_map_fold() leaves them. */
TP_API bool tp_map_is_same(const tp_map *a, const tp_map *b);
/* No symbols, and the results are distinct dims. */
TP_API bool tp_map_is_projected_permutation(const tp_map *map);

/* Fails with TP_INVALID_INPUT where a divisor is not positive or a value overflows. */
TP_API TP_MUST_USE tp_status tp_map_evaluate(tp_context *ctx, const tp_map *map,
                                             const int64_t *dims, const int64_t *symbols,
                                             int64_t *out_results);

/* The map that MLIR 22 holds after parsing this one: it folds `d0 + 0` and the like on the way. */
TP_API TP_MUST_USE tp_status tp_map_fold(tp_context *ctx, const tp_map *map, tp_map **out_map);
/* An equal map with like terms collected and in order, and needless divisions removed. `sizes` may
 * be NULL. Otherwise dim i lies in [0, sizes[i]), unless that size is TP_DYNAMIC. */
TP_API TP_MUST_USE tp_status tp_map_simplify(tp_context *ctx, const tp_map *map,
                                             const int64_t *sizes, tp_map **out_map);
/* `inner`, then `outer`, folded. As in MLIR, the symbols of `outer` come first. */
TP_API TP_MUST_USE tp_status tp_map_compose(tp_context *ctx, const tp_map *outer,
                                            const tp_map *inner, tp_map **out_map);
/* Takes the results back to the dims, each from the first result that is exactly that dim. Fails
 * with TP_INVALID_INPUT if the map has symbols, or a dim is no result. */
TP_API TP_MUST_USE tp_status tp_map_invert(tp_context *ctx, const tp_map *map, tp_map **out_map);

TP_END_DECLS

#endif
