/* Evaluating a function on concrete inputs. */
#ifndef TILEPROOF_RUN_H
#define TILEPROOF_RUN_H

#include <tileproof/array.h>
#include <tileproof/module.h>

TP_BEGIN_DECLS

/* What one execution gave: its results, or the undefined behaviour that it met. */
typedef struct tp_execution tp_execution;

/* Executes `func`, rounding each operation to its own type and reducing in index order.
 * The exception is a large result, one of over 2^22 steps (about a 100-cubed matmul): its sums of
 * products in f32 or f64 come from the tuned kernels, summed in f64 and rounded once, and every
 * reduction's initial value is combined last. Integer results are the same either way.
 * Fails with TP_INVALID_INPUT if the inputs do not fit the signature, or TP_UNSUPPORTED.
 * Undefined behaviour is no failure: see tp_execution_undefined_behaviour(). */
TP_API TP_MUST_USE tp_status tp_run(tp_context *ctx, const tp_func *func,
                                    const tp_array *const *inputs, size_t input_count,
                                    tp_execution **out_execution);
TP_API void tp_execution_destroy(tp_execution *execution);

/* The first undefined behaviour met, in which case there are no results; or NULL. */
TP_API const tp_diagnostic *tp_execution_undefined_behaviour(const tp_execution *execution);
TP_API size_t tp_execution_result_count(const tp_execution *execution);
/* Owned by the execution. NULL past the end. */
TP_API const tp_array *tp_execution_result(const tp_execution *execution, size_t position);
/* After the declared results come the buffers and globals that the function may write. This names
 * one, as "%arg2" or "@g". NULL for a declared result. Owned by the execution. */
TP_API const char *tp_execution_result_name(const tp_execution *execution, size_t position);
/* How many elements of a result are undefined. They are stored as NaN, or 0 for integers. */
TP_API size_t tp_execution_undefined_count(const tp_execution *execution, size_t position);

TP_END_DECLS

#endif
