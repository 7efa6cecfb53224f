/* What the ops on memrefs share, in whichever dialect. */
#ifndef TP_MLIR_DIALECTS_MEMREF_MEMREFS_H
#define TP_MLIR_DIALECTS_MEMREF_MEMREFS_H

#include "mlir/lower/memory/memory.h"
#include "mlir/syntax/parser.h"

/* `memref[indices]` */
const tp_ssa *tp_parse_element(tp_parser *p, tp_operation *op);
/* `properties : type`, which is that of `value`. */
const tp_type *tp_parse_type_after_properties(tp_parser *p, tp_operation *op, const tp_ssa *value);

/* `, read, locality<3>, data` */
void tp_skip_prefetch_hints(tp_parser *p);

/* Sets result 0 to the element `index` of the memref that is operand `base`. */
void tp_lower_load(tp_lowering *l, const tp_operation *op, size_t base,
                   const tp_expr *const *index);
/* Stores operand 0 there. */
void tp_lower_store(tp_lowering *l, const tp_operation *op, size_t base,
                    const tp_expr *const *index);
/* Requires equal sizes, and an overlap, if any, to be exact. */
void tp_copy_buffer(tp_lowering *l, const tp_memref *source, const tp_memref *target);
/* Requires that `buffer` has the strides and the offset that `type` states. */
void tp_require_layout(tp_lowering *l, const tp_memref *buffer, const tp_type *type);

/* The offset and the strides that memref.extract_strided_metadata gives for a memref of `type`. */
tp_addressing tp_metadata_of(tp_lowering *l, const tp_memref *buffer, const tp_type *type);

/* The op that a kind of atomic update or of reduction names, as `addf` or by its number.
 * TP_OP_COUNT for `assign`. */
tp_op tp_combiner_named(tp_lowering *l, const tp_operation *op, const tp_attr *kind, tp_dtype type);

#endif
