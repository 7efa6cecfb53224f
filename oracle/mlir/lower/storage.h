/* A pass may change how an argument, a result or a binding is stored. Where the change is a known
 * one, the two sides are compared through it:
 *
 *   - a tensor with one of IREE's encodings becomes its tiles, padded with zeros;
 *   - a float becomes an integer of its width, or the reverse;
 *   - a binding gets another shape with as many elements, or has narrow ones packed into bytes.
 *
 * Any other change raises TP_UNSUPPORTED. */
#ifndef TP_MLIR_LOWER_STORAGE_H
#define TP_MLIR_LOWER_STORAGE_H

#include "mlir/lower/lowering.h"

/* Whether the first or the second change leads from one type to the other. */
bool tp_is_stored_otherwise(const tp_type *from, const tp_type *to);

/* `value`, of type `from`, as `to` holds it. `shape` is the sizes that `to` is given, or NULL. */
const tp_tensor *tp_stored_as(tp_lowering *l, const tp_tensor *value, const tp_type *from,
                              const tp_type *to, const tp_expr *const *shape);
/* The inverse: `stored`, of type `to`, as a value of type `from` and of these sizes. */
const tp_tensor *tp_read_back(tp_lowering *l, const tp_tensor *stored, const tp_type *to,
                              const tp_type *from, const tp_expr *const *shape);
/* Whether what `before` gives as `from` is compared as `to` holds it, padding and all, rather than
 * read back. That is so where it sets the encoding of an input, whose user sums over the padding.
 */
bool tp_compares_padding(tp_lowering *l, const tp_func *before, const tp_type *from,
                         const tp_type *to);

#endif
