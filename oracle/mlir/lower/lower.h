/* From a parsed function to the core IR. */
#ifndef TP_MLIR_LOWER_LOWER_H
#define TP_MLIR_LOWER_LOWER_H

#include "core/function.h"

#include <tileproof/module.h>

typedef struct tp_lowered_pair {
  const tp_function *before, *after;
} tp_lowered_pair;

/* Changes to the meaning of `after`. */
typedef struct tp_variant {
  /* No requirement is speculable: such an op gives poison where it breaks its rules. */
  bool guards_speculation;
  /* NULL, or one of its `overwrites`: the load reads what was there before the store. */
  const tp_overwrite *undone;
  /* For both sides. 0 is the one that they were parsed for, which is 1. */
  int64_t vscale;
  /* For both sides. A grid that neither states is run whole, at any size. */
  bool runs_any_grid;
} tp_variant;

/* The first member of every tp_func points to tp_lower_funcs. */
typedef tp_lowered_pair tp_lowerer(tp_core *core, const tp_func *before, const tp_func *after,
                                   tp_variant variant);
tp_lowerer tp_lower_funcs;

/* Raises a located TP_UNSUPPORTED or TP_INVALID_INPUT. Call under tp_protect_deep(). The result
 * borrows from the module.
 *
 * Ops are told apart by the addresses in their table rows, so the library that parsed a function
 * must be the one that lowers it, even when the caller is in the prover's shared library. */
static inline const tp_function *tp_lower(tp_core *core, const tp_func *func) {
  return (*(tp_lowerer *const *)func)(core, func, NULL, (tp_variant){0}).before;
}

/* As tp_lower(), for two functions that are to be compared. */
static inline tp_lowered_pair tp_lower_pair(tp_core *core, const tp_func *before,
                                            const tp_func *after, tp_variant variant) {
  return (*(tp_lowerer *const *)before)(core, before, after, variant);
}

#endif
