/* Any operand, however it is strided or tiled, seen as batches of rows of columns. */
#ifndef TP_SWEEP_GRID_H
#define TP_SWEEP_GRID_H

#include "base/arena.h"

#include <tileproof/contract.h>

enum { TP_BATCHES, TP_ROWS, TP_COLUMNS, TP_GRID_RANK };

/* Element (b, i, j) lies offsets[0][b] + offsets[1][i] + offsets[2][j] elements into `data`. */
typedef struct tp_grid {
  tp_dtype type;
  void *data;
  size_t size[TP_GRID_RANK];
  const int64_t *offsets[TP_GRID_RANK];
  bool has_dense_rows;
} tp_grid;

/* Axis d of the buffer is a digit of the grid's dimension roles[d], earlier axes being coarser. */
tp_grid tp_grid_of(tp_arena *arena, const tp_buffer *buffer, const int *roles);
/* The grid whose row-major order is the buffer's. */
tp_grid tp_grid_in_order(tp_arena *arena, const tp_buffer *buffer);

static inline size_t tp_grid_count(const tp_grid *grid) {
  return grid->size[TP_BATCHES] * grid->size[TP_ROWS] * grid->size[TP_COLUMNS];
}

/* Values are doubles, in row-major order. Storing rounds floats and wraps integers. */
void tp_grid_load_row(const tp_grid *grid, size_t batch, size_t row, double *out_values);
void tp_grid_store_row(const tp_grid *grid, size_t batch, size_t row, const double *values);
void tp_grid_load(const tp_grid *grid, double *out_values);
void tp_grid_store(const tp_grid *grid, const double *values);

typedef struct tp_whole_range {
  double low, high;
} tp_whole_range;

/* Every whole number in this range is a value of `type`, and of a double. */
tp_whole_range tp_whole_range_of(tp_dtype type);

/* Bits that an element takes in a tp_buffer. */
size_t tp_stored_bits(tp_dtype type);

#endif
