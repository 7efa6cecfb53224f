/* A loop nest, as linalg.generic describes one: a map for each operand, iterator types, and
 * optionally operand types and a body. Inputs come first; unless the nest was read from MLIR text,
 * the last operand is its only output. */
#ifndef TILEPROOF_NEST_H
#define TILEPROOF_NEST_H

#include <tileproof/affine.h>

TP_BEGIN_DECLS

typedef struct tp_nest tp_nest;

typedef enum tp_iterator { TP_PARALLEL = 0, TP_REDUCTION = 1, TP_WINDOW = 2 } tp_iterator;

/* "parallel", "reduction" or "window"; NULL for any other value. */
TP_API const char *tp_iterator_name(tp_iterator iterator);

/* The type of a tensor, or at rank 0 of a scalar. Sizes may be TP_DYNAMIC. An unsigned element
 * stands for MLIR's signless one, to be extended with zeros. */
typedef struct tp_operand_type {
  tp_dtype element;
  size_t rank;
  const int64_t *shape;
} tp_operand_type;

/* Copies at least one map, all with the same dim count. `iterators` has an entry for each dim, or
 * is NULL: then the loops that the last map mentions are parallel and the rest are reductions. */
TP_API TP_MUST_USE tp_status tp_nest_create(tp_context *ctx, const tp_map *const *maps,
                                            size_t map_count, const tp_iterator *iterators,
                                            tp_nest **out_nest);
TP_API void tp_nest_destroy(tp_nest *nest);

/* Copies one type for each operand. Each rank must be its map's result count. */
TP_API TP_MUST_USE tp_status tp_nest_set_types(tp_context *ctx, tp_nest *nest,
                                               const tp_operand_type *types);
/* Appends an op such as "arith.mulf" to the body, which ends in "linalg.yield". Values are
 * numbered from 0: one for each operand of the nest, then one for each op. `type` is that of the
 * op's value, or TP_DTYPE_NONE. */
TP_API TP_MUST_USE tp_status tp_nest_append_op(tp_context *ctx, tp_nest *nest, const char *name,
                                               tp_dtype type, const size_t *operands,
                                               size_t operand_count);

TP_API size_t tp_nest_operand_count(const tp_nest *nest);
/* These two are owned by the nest. NULL past the end, and where no types were set. */
TP_API const tp_map *tp_nest_map(const tp_nest *nest, size_t operand);
TP_API const tp_operand_type *tp_nest_type(const tp_nest *nest, size_t operand);
TP_API const tp_iterator *tp_nest_iterators(const tp_nest *nest, size_t *out_loop_count);
TP_API size_t tp_nest_count_iterators(const tp_nest *nest, tp_iterator iterator);

/* Whether the loops have exactly these types, in this order. */
TP_API bool tp_nest_has_iterators(const tp_nest *nest, const tp_iterator *iterators, size_t count);
/* Whether the maps have exactly these results, with no renumbering. As in MLIR, the layout's
 * domain ends at the last dim and symbol that it mentions, whatever its maps declare. */
TP_API bool tp_nest_has_layout(const tp_nest *nest, const tp_map *const *maps, size_t count);

TP_END_DECLS

#endif
