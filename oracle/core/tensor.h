/* A tensor or vector value: a shape, and an expression for the element at an index.
 * A scalar is a tensor of rank 0. */
#ifndef TP_CORE_TENSOR_H
#define TP_CORE_TENSOR_H

#include "base/array.h"
#include "core/expr.h"

typedef enum tp_tensor_kind {
  TP_TENSOR_ARGUMENT, /* Argument number `position`. */
  TP_TENSOR_CONSTANT, /* `elements`, laid out as in a tp_array. */
  TP_TENSOR_COMPUTED, /* `body` */
  /* What a loop carries after some number of iterations, which is its last captured parameter:
   * `initial` after none; after n + 1, `body` with that parameter at n. */
  TP_TENSOR_CARRIED,
} tp_tensor_kind;

/* Tensors are closed. Variables of the enclosing scopes become leading parameters, which
 * tp_read() passes, so the evaluator and the prover never need an environment. */
typedef struct tp_tensor tp_tensor;
struct tp_tensor {
  tp_tensor_kind kind;
  tp_dtype type;
  size_t id;
  size_t rank;
  const tp_expr *const *shape;
  size_t capture_count;
  const tp_expr *const *params; /* The captured variables, then one for each dimension. */
  const tp_expr *body;
  tp_loc loc;

  size_t position; /* Among the arguments, or among what the loop carries. */
  const char *name;
  const void *elements;
  bool holds_non_finite;
  const tp_expr *initial;
  const struct tp_loop *loop;
};

static inline size_t tp_param_count(const tp_tensor *tensor) {
  return tensor->capture_count + tensor->rank;
}

/* A tensor with a new id, for the core's own builders to fill in. */
tp_tensor *tp_tensor_create(tp_core *core, tp_tensor_kind kind, tp_dtype type, size_t rank,
                            const tp_expr *const *shape);

/* `sizes` may hold TP_DYNAMIC. Arguments with the same position and type are the same input, and
 * share their dynamic sizes, whichever function of the core declares them. */
const tp_tensor *tp_argument(tp_core *core, size_t position, const char *name, tp_dtype type,
                             size_t rank, const int64_t *sizes);

/* Borrows `elements`. Constants with the same contents are the same tensor. */
const tp_tensor *tp_dense(tp_core *core, tp_dtype type, size_t rank, const int64_t *sizes,
                          const void *elements);

/* New variables, one for each dimension. */
const tp_expr **tp_indices(tp_core *core, size_t rank, const tp_expr *const *shape);

/* The tensor whose element at `indices`, which came from tp_indices() for this shape, is `body`.
 * Wherever the function's requirements hold, evaluating `body` must read in bounds only.
 * Equal definitions give one tensor, whose parameters and location are those of the first. */
const tp_tensor *tp_computed(tp_core *core, size_t rank, const tp_expr *const *shape,
                             const tp_expr *const *indices, const tp_expr *body);
/* Every element is `value`. */
const tp_tensor *tp_splat(tp_core *core, size_t rank, const tp_expr *const *shape,
                          const tp_expr *value);
const tp_tensor *tp_scalar(tp_core *core, const tp_expr *value);

/* The element at `index`, which has `rank` entries and may be NULL for a scalar. */
const tp_expr *tp_read(tp_core *core, const tp_tensor *tensor, const tp_expr *const *index);
/* As tp_read(), with a value for every parameter. */
const tp_expr *tp_read_params(tp_core *core, const tp_tensor *tensor, const tp_expr *const *args);
/* `read` with another value for one parameter. */
const tp_expr *tp_read_with(tp_core *core, const tp_expr *read, size_t position,
                            const tp_expr *arg);

/* Whether each entry of `index` is within `shape`. */
const tp_expr *tp_in_bounds(tp_core *core, size_t rank, const tp_expr *const *index,
                            const tp_expr *const *shape);

#endif
