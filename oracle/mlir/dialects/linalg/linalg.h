/* What the files of the linalg dialect share. */
#ifndef TP_MLIR_DIALECTS_LINALG_LINALG_H
#define TP_MLIR_DIALECTS_LINALG_LINALG_H

#include "mlir/dialects/linalg/structured.h"
#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* Attributes that an op has. Any other op may carry one of the same name, to no effect. */
enum { TP_TAKES_CAST = 1, TP_TAKES_MAPS = 2, TP_TAKES_STRIDES = 4, TP_ALWAYS_UNSIGNED = 8 };

/* The `data` of a row whose `lower` is tp_lower_structured(). */
typedef struct tp_structured_rule {
  /* Gives the maps of an op whose operands have been counted, unless `indexing_maps` does. */
  void (*make_maps)(tp_arena *arena, const tp_structured *op, const tp_affine_map **out_maps);
  /* The body in postfix: `$1` is operand 1, `^1` is it cast to the result's type, and any other
   * word is one of linalg's functions. NULL where the op has a region. */
  const char *body;
  unsigned flags;
  const char *loops, *operands; /* See linalg_named_ops.c. */
} tp_structured_rule;

/* structured.c */

/* The map from `dim_count` loops to the loops listed. */
const tp_affine_map *tp_projection(tp_arena *arena, size_t dim_count, const int64_t *dims,
                                   size_t count);
/* The identity for each operand, but for scalars and tensors of rank 0. */
void tp_pointwise_maps(tp_arena *arena, const tp_structured *op, const tp_affine_map **out_maps);

/* linalg_body.c */

/* Spells out `recipe`, a rule's `body`, in which `apply` stands for the function that the op's
 * attributes name, applied to all the inputs. */
const tp_region *tp_named_body(tp_arena *arena, const tp_structured *op, const char *recipe,
                               bool casts_unsigned);
/* Appends an op with one result, or none if `type` is NULL, placed where `parent` is. */
tp_operation *tp_append_op(tp_arena *arena, tp_region *region, const tp_operation *parent,
                           const char *name, tp_ssa_list operands, const tp_type *type);
/* A region with an argument for an element of each operand. */
tp_region *tp_elementwise_region(tp_arena *arena, const tp_operation *op);

/* linalg_ops.c */

/* attr-dict ins(...)? outs(...)?. Gives the number of inputs. */
size_t tp_parse_ins_and_outs(tp_parser *p, tp_operation *op);
/* (`->` types)? */
void tp_parse_optional_results(tp_parser *p, tp_operation *op);

/* generic.c */

void tp_parse_loop_index(tp_parser *p, tp_operation *op);
/* Where the loop `dim` of the op around this one stands; NULL if there is none. */
const tp_expr *tp_loop_index(tp_lowering *l, const tp_operation *op);

/* lower_structured.c */

typedef struct tp_structured_point {
  size_t count;
  const tp_expr *const *index;
} tp_structured_point;

void tp_lower_structured(tp_lowering *l, const tp_operation *op);

#endif
