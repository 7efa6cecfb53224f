/* One recipe made real: operands in memory, the call, and the result expected. */
#ifndef TP_SWEEP_RIG_H
#define TP_SWEEP_RIG_H

#include "sweep/grid.h"
#include "sweep/memory.h"
#include "sweep/terms.h"

/* What the naive loops need: the call's options, and its operands as plain doubles. */
typedef struct tp_problem {
  const tp_terms *terms;
  tp_kernel_call call;
  tp_grid grids[TP_ROLE_COUNT];
  double *values[TP_ROLE_COUNT]; /* C's are those before the call. NULL for an absent operand. */
} tp_problem;

/* What the operands hold: the recipe's fill, or one value throughout for a call that only leaves
 * its traces in the kernel's scratch memory. */
typedef enum tp_contents { TP_CONTENTS_FILL, TP_CONTENTS_POISON, TP_CONTENTS_ZEROS } tp_contents;

/* Start from {.arena = {.ctx = ctx}, .problem = {.terms = terms}}. */
typedef struct tp_rig {
  tp_arena arena; /* Emptied for each recipe. */
  tp_problem problem;
  tp_recipe recipe;
  tp_guarded memory[TP_ROLE_COUNT];
  double *expected, *actual;
  const double *radius; /* NULL if all are 0. An infinite radius allows NaN too. */
} tp_rig;

/* False if there is no address space for the recipe's strides. */
TP_MUST_USE bool tp_rig_build(tp_rig *rig, const tp_recipe *recipe, tp_contents contents);
void tp_rig_release(tp_rig *rig);

tp_buffer *tp_call_operand(tp_kernel_call *call, tp_role role);

/* Gives an operand its shape and the recipe's strides. Rows are the axis `row_axis`, and those
 * before it are batches. */
void tp_rig_lay_out(tp_rig *rig, tp_role role, tp_dtype type, size_t rank, const int64_t *shape,
                    size_t row_axis);
/* The row axis of a plain operand. */
static inline size_t tp_plain_row_axis(size_t rank) {
  return rank < 2 ? 0 : rank - 2;
}

#endif
