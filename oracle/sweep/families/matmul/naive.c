/* The reference for every contraction. If C has one batch and A has several, they are summed. */
#include "sweep/families/matmul/contraction.h"

#include <string.h>

void tp_contraction_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values) {
  (void)arena;
  const tp_kernel_call *call = &problem->call;
  const size_t *a_size = problem->grids[TP_A].size, *c_size = problem->grids[TP_C].size;
  const size_t m = c_size[TP_ROWS], n = c_size[TP_COLUMNS], k = a_size[TP_COLUMNS];
  double *sums = out_values[TP_C];
  for (size_t b = 0; b < a_size[TP_BATCHES]; b++) {
    for (size_t i = 0; i < m; i++) {
      const double *a = problem->values[TP_A] + (b * m + i) * k;
      double *row = sums + (b % c_size[TP_BATCHES] * m + i) * n;
      /* Equal rows give equal sums, which makes a large periodic case cheap. */
      if (a_size[TP_BATCHES] == 1 && i >= TP_ROW_PERIOD &&
          memcmp(a, a - TP_ROW_PERIOD * k, k * sizeof *a) == 0)
        memcpy(row, row - TP_ROW_PERIOD * n, n * sizeof *row);
      else
        tp_add_row_product(n, k, a, (double)call->a_zero_point, problem->values[TP_B] + b * k * n,
                           (double)call->b_zero_point, row);
    }
  }
  for (size_t i = 0, count = tp_grid_count(&problem->grids[TP_C]); i < count; i++) {
    sums[i] *= call->alpha;
    if (call->beta != 0) sums[i] += call->beta * problem->values[TP_C][i];
    if (problem->values[TP_EXTRA]) sums[i] += problem->values[TP_EXTRA][i % (m * n)];
  }
}
