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
  double *values[TP_ROLE_COUNT]; /* As they are before the call. NULL for an absent operand. */
} tp_problem;

/* What the operands hold: the recipe's fill, or one value throughout for a call that only leaves
 * its traces in the kernel's scratch memory. */
typedef enum tp_contents { TP_CONTENTS_FILL, TP_CONTENTS_POISON, TP_CONTENTS_ZEROS } tp_contents;

/* Start from {.arena = {.ctx = ctx}, .problem = {.terms = terms}}. */
typedef struct tp_rig {
  tp_arena arena; /* Emptied for each recipe. */
  tp_problem problem;
  tp_sweep_recipe recipe;
  tp_contents contents;
  bool skips_oversized; /* A case that the sweep drew itself is no fault of the caller's. */
  bool is_oversized;
  tp_guarded memory[TP_ROLE_COUNT];
  const tp_buffer *lenders[TP_ROLE_COUNT]; /* For an input in the memory of an earlier one. */

  /* Of each output, and NULL for any other operand. */
  double *expected[TP_ROLE_COUNT], *actual[TP_ROLE_COUNT];
  double *radii[TP_ROLE_COUNT]; /* NULL if all are 0. An infinite radius allows NaN too. */
} tp_rig;

/* False if there is no address space for the recipe's strides, or if it is skipped as oversized. */
TP_MUST_USE bool tp_rig_build(tp_rig *rig, const tp_sweep_recipe *recipe, tp_contents contents);
/* Works out what the outputs of a rig that has been built must be. */
void tp_rig_expect(tp_rig *rig);
/* The outputs that are judged, which leaves out those that may be anything. */
uint64_t tp_rig_judged_count(const tp_rig *rig);
void tp_rig_release(tp_rig *rig);

/* NULL for an operand that the call lacks. */
tp_buffer *tp_operand_of(tp_problem *problem, tp_part role);

/* Gives an operand its shape and the recipe's strides. Rows are the axis `row_axis`, and those
 * before it are batches. */
void tp_rig_lay_out(tp_rig *rig, tp_part role, tp_dtype type, size_t rank, const int64_t *shape,
                    size_t row_axis);
/* The same for a plain operand, with a stride of 0 for each axis that has its bit in `shared`. */
void tp_rig_lay_out_shared(tp_rig *rig, tp_part role, tp_dtype type, size_t rank,
                           const int64_t *shape, unsigned shared);
/* Makes an input a view of the memory of an earlier one, as it is or transposed. */
void tp_rig_lend(tp_rig *rig, tp_part lender, tp_part role, bool transposes);

/* The row axis of a plain operand. */
static inline size_t tp_plain_row_axis(size_t rank) {
  return rank < 2 ? 0 : rank - 2;
}

#endif
