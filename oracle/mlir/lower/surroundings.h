/* What the functions being lowered share, beyond their declared arguments. */
#ifndef TP_MLIR_LOWER_SURROUNDINGS_H
#define TP_MLIR_LOWER_SURROUNDINGS_H

#include "mlir/lower/opaque.h"

typedef struct tp_surroundings {
  size_t first_position; /* Of the inputs, among the arguments. */
  TP_LIST(const tp_tensor *) inputs;
  tp_table by_key, alignments, blobs;
  struct tp_dispatch_interface *dispatch; /* Of dialects/iree/interface.h. */
  const struct tp_threads *threads;       /* Of `before`, or NULL. */
  tp_opaque_calls opaque_calls[2];        /* Of `before` and of `after`. */
  /* The sides have different numbers of ops without a model, so one may have been unrolled. */
  bool unrolls_opaque_calls;
  bool scatters_in_any_order; /* `before` has a scatter whose updates no loop puts in order. */
} tp_surroundings;

/* An input that no argument declares, such as a named parameter or a mutable global. It is the same
 * wherever `key` and `type` are, and becomes one more argument of each function. */
const tp_tensor *tp_outside_input(tp_lowering *l, const char *key, const char *name,
                                  const tp_type *type);
/* The same for a global or a parameter. As another type it would be no independent input, so that
 * raises TP_UNSUPPORTED. */
const tp_tensor *tp_stored_input(tp_lowering *l, const char *key, const char *name,
                                 const tp_type *type);
/* An argument of a type that is modelled, or what a memref of that type holds. */
const tp_tensor *tp_argument_of_type(tp_lowering *l, size_t position, const char *name,
                                     const tp_type *type);
/* In `before`, records that what `key` names is so aligned. In `after`, says whether it has. */
bool tp_assumes_alignment(tp_lowering *l, const char *key, int64_t alignment);
/* The constant of `type` that the attribute `value` of `op` stands for. */
const tp_tensor *tp_constant_of(tp_lowering *l, const tp_operation *op, const tp_attr *value,
                                const tp_type *type);

#endif
