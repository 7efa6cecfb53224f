/* What the ops of the tensor dialect share with their counterparts on memrefs. */
#ifndef TP_MLIR_DIALECTS_TENSOR_TENSORS_H
#define TP_MLIR_DIALECTS_TENSOR_TENSORS_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* elements.c. These take a tensor or a memref. */
void tp_parse_dim(tp_parser *p, tp_operation *op);
void tp_lower_dim(tp_lowering *l, const tp_operation *op);
void tp_lower_rank(tp_lowering *l, const tp_operation *op);

/* slice.c */
void tp_parse_slice_extraction(tp_parser *p, tp_operation *op);
/* The slice of something of this rank that the operands from `next` on describe, and that has the
 * type `part`. Requires its sizes not to be negative. */
tp_slice tp_slice_of(tp_lowering *l, const tp_operation *op, size_t next, size_t rank,
                     const tp_type *part);
void tp_require_slice_within(tp_lowering *l, const tp_slice *slice, const tp_expr *const *shape);

/* reshape.c */
void tp_parse_regrouping(tp_parser *p, tp_operation *op);
void tp_parse_reshape(tp_parser *p, tp_operation *op);

/* Dimension g of the collapsed side is those of the expanded one from starts[g] to before
 * starts[g + 1]. */
typedef struct tp_regrouping {
  const size_t *starts;
  const tp_expr **shape; /* Of the result. */
} tp_regrouping;

/* These check the op, whose operand 0 has `shape`, and require what it does of sizes. */
tp_regrouping tp_collapsing_of(tp_lowering *l, const tp_operation *op, const tp_expr *const *shape);
tp_regrouping tp_expansion_of(tp_lowering *l, const tp_operation *op, const tp_expr *const *shape);
const tp_expr **tp_reshaped_sizes(tp_lowering *l, const tp_operation *op,
                                  const tp_expr *const *old_shape);

/* What an empty tensor holds (elements.c). */
const tp_expr *tp_empty_element(const tp_lowering *l, tp_dtype type);

#endif
