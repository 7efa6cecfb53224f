/* One pass over a row that should hold whole numbers. */
#ifndef TP_SWEEP_FAMILIES_MATMUL_DIGEST_H
#define TP_SWEEP_FAMILIES_MATMUL_DIGEST_H

#include "sweep/grid.h"

typedef struct tp_digest {
  bool is_whole;         /* And small enough to be exact. If not, the rest means nothing. */
  uint64_t weighted;     /* The sum of each times its weight, modulo 2^64. */
  double total, largest; /* Of the magnitudes. */
} tp_digest;

/* `scratch` has room for the row. */
tp_digest tp_digest_row(const tp_grid *grid, size_t batch, size_t row, const uint64_t *weights,
                        double *scratch);

#endif
