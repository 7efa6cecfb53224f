/* The structured ops of a function, as loop nests that tp_classify() takes. */
#ifndef TILEPROOF_STRUCTURED_H
#define TILEPROOF_STRUCTURED_H

#include <tileproof/module.h>
#include <tileproof/nest.h>

TP_BEGIN_DECLS

typedef struct tp_structured_ops tp_structured_ops;

/* Finds each structured linalg op, each vector.contract, and each of IREE's attention ops, in the
 * order of the text. A named op is the generic that it stands for, and attention is its maps of Q,
 * K, V and the output. An ill-formed op is TP_INVALID_INPUT. The result does not refer to `func`.
 */
TP_API TP_MUST_USE tp_status tp_structured_ops_find(tp_context *ctx, const tp_func *func,
                                                    tp_structured_ops **out_ops);
TP_API void tp_structured_ops_destroy(tp_structured_ops *ops);

TP_API size_t tp_structured_ops_count(const tp_structured_ops *ops);
/* Owned by `ops`. NULL past the end, and for an op that tileproof cannot read. */
TP_API const tp_nest *tp_structured_ops_nest(const tp_structured_ops *ops, size_t position);
/* Where the op is. The message is its name, or why it has no nest. NULL past the end. */
TP_API const tp_diagnostic *tp_structured_ops_place(const tp_structured_ops *ops, size_t position);

TP_END_DECLS

#endif
