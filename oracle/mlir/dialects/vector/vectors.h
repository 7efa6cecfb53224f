/* What the files of vector ops share (vector_shape_ops.c, vector_mask_ops.c). */
#ifndef TP_MLIR_DIALECTS_VECTOR_VECTORS_H
#define TP_MLIR_DIALECTS_VECTOR_VECTORS_H

#include "mlir/lower/lowering.h"
#include "mlir/syntax/parser.h"

/* `attr-dict : type(operand 0)` */
const tp_type *tp_parse_source_type(tp_parser *p, tp_operation *op);
/* `attr-dict : type(operand 0) keyword type(result)` */
void tp_parse_source_and_result(tp_parser *p, tp_operation *op, const char *keyword);
/* `attr-dict : type, ...`, one for each of the first `count` operands. */
void tp_parse_operand_types(tp_parser *p, tp_operation *op, size_t count);
/* `operands attr-dict : type(result)` */
void tp_parse_operands_and_result(tp_parser *p, tp_operation *op);

/* A result in the making: its element at `at` is what tp_finish_lanes() is given. */
typedef struct tp_lanes {
  const tp_operation *op;
  size_t position;
  const tp_type *type; /* A vector, or a scalar. */
  size_t rank;
  const tp_expr **shape, **at;
} tp_lanes;

tp_lanes tp_begin_lanes(tp_lowering *l, const tp_operation *op, size_t position);
void tp_finish_lanes(tp_lowering *l, const tp_lanes *lanes, const tp_expr *element);

/* What a kind of reduction such as `maxsi` computes on `type`. */
tp_op tp_reduction_named(tp_lowering *l, const tp_operation *op, const char *name, tp_dtype type);

/* The vscale for a scalable dimension, and 1 for any other. */
int64_t tp_scale_of(tp_lowering *l, const tp_type *type, size_t dim);
/* The type of an operand that must be a vector. */
const tp_type *tp_vector_type(tp_lowering *l, const tp_operation *op, size_t position);
/* Checks that `type` is a vector of this shape, or at rank 0 a vector or a scalar. */
void tp_check_lanes(tp_lowering *l, const tp_operation *op, const tp_type *type, size_t rank,
                    const int64_t *shape);

/* `mask`, checked to be i1 lanes of this shape, at `at`. True if `mask` is NULL. */
const tp_expr *tp_mask_at(tp_lowering *l, const tp_operation *op, const tp_ssa *mask, size_t rank,
                          const int64_t *shape, const tp_expr *const *at);
/* The mask of the vector.mask around the op being lowered, or NULL. An op that does not call this
 * cannot be masked. */
const tp_ssa *tp_take_mask(tp_lowering *l);

#endif
