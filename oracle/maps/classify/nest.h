#ifndef TP_MAPS_CLASSIFY_NEST_H
#define TP_MAPS_CLASSIFY_NEST_H

#include "maps/affine/algebra.h"

#include <tileproof/nest.h>

/* The operands of a contraction. */
enum { TP_A, TP_B, TP_C, TP_ABC };

typedef struct tp_body_op {
  const char *name;
  tp_dtype type;
  size_t operand_count;
  const size_t *operands;
} tp_body_op;

struct tp_nest {
  tp_arena storage; /* Empty in a nest that another object owns. */
  size_t loop_count, operand_count, output_count;
  const tp_map **maps;
  tp_iterator iterators[TP_MAP_MAX_DIMS];
  bool has_given_iterators;
  const tp_operand_type *types; /* May be NULL. */
  TP_LIST(tp_body_op) body;
};

/* As tp_nest_create(), tp_nest_set_types() and tp_nest_append_op(), which gives the value. */
tp_nest *tp_nest_new(tp_arena *arena, const tp_affine_map *const *maps, size_t count,
                     const tp_iterator *iterators);
void tp_nest_assign_types(tp_arena *arena, tp_nest *nest, const tp_operand_type *types);
size_t tp_nest_push_op(tp_arena *arena, tp_nest *nest, tp_body_op op);

/* A deep copy, with other maps unless `maps` is NULL. */
tp_nest *tp_nest_copy(tp_arena *arena, const tp_nest *nest, const tp_affine_map *const *maps);

tp_dim_set tp_nest_loops_of(const tp_nest *nest, tp_iterator iterator);
bool tp_nest_is_binary(const tp_nest *nest); /* Two inputs and one output. */
/* For each loop, the size of the first static axis that it indexes alone, or TP_DYNAMIC. */
const int64_t *tp_nest_loop_sizes(tp_arena *arena, const tp_nest *nest);

/* Three maps as letters, after the loops in order: "mnk:mk,kn,mn". */
typedef const char *tp_pattern;

tp_nest *tp_pattern_nest(tp_arena *arena, tp_pattern pattern);
/* Whether each letter stands for one expression throughout `maps`, whose dim count is the
 * pattern's. `out_bound` receives them, in the order of the loops. */
bool tp_pattern_binds(tp_pattern pattern, const tp_affine_map *const maps[TP_ABC],
                      const tp_affine_expr **out_bound);

#endif
