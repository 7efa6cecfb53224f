#include "sweep/grid.h"

#include "base/array.h"
#include "base/dtype.h"

#include <math.h>

tp_whole_range tp_whole_range_of(tp_dtype type) {
  const tp_float_format *format = tp_float_format_of(type);
  if (format) {
    const double high = fmin(ldexp(1, format->precision), floor(format->largest));
    return (tp_whole_range){-high, high};
  }
  const double count = fmin(ldexp(1, (int)tp_dtype_bits(type)), 0x1p53);
  if (tp_is_unsigned(type) || type == TP_I1) return (tp_whole_range){0, count - 1};
  return (tp_whole_range){-count / 2, count / 2 - 1};
}

size_t tp_stored_bits(tp_dtype type) {
  return tp_dtype_bits(type) == 4 ? 4 : 8 * tp_dtype_size(type);
}

static const int64_t *offsets_of(tp_arena *arena, const tp_buffer *buffer, const int *roles,
                                 int role, size_t *out_size) {
  size_t size = 1;
  for (size_t d = 0; d < buffer->rank; d++)
    if (roles[d] == role) size *= (size_t)buffer->shape[d];
  int64_t *offsets = TP_NEW_ARRAY(arena, int64_t, size);
  size_t known = 1;
  for (size_t d = buffer->rank; size && d-- > 0;) {
    if (roles[d] != role) continue;
    const size_t grown = known * (size_t)buffer->shape[d];
    for (size_t i = known; i < grown; i++) offsets[i] = offsets[i - known] + buffer->strides[d];
    known = grown;
  }
  *out_size = size;
  return offsets;
}

/* Whether the sizes, and the offsets in bits, are far from overflowing. */
static bool is_addressable(const tp_buffer *buffer) {
  double count = 1, reach = 0;
  for (size_t d = 0; d < buffer->rank; d++) {
    const double size = (double)buffer->shape[d], stride = (double)buffer->strides[d];
    if (size < 0) return false;
    count *= size > 0 ? size : 1;
    reach += size * (stride < 0 ? -stride : stride);
  }
  return count < 0x1p52 && reach < 0x1p52;
}

tp_grid tp_grid_of(tp_arena *arena, const tp_buffer *buffer, const int *roles) {
  if (!is_addressable(buffer))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "an operand's sizes are negative, or they or its strides are too large");
  tp_grid grid = {.type = buffer->type, .data = buffer->data, .has_dense_rows = true};
  for (int role = 0; role < TP_GRID_RANK; role++)
    grid.offsets[role] = offsets_of(arena, buffer, roles, role, &grid.size[role]);
  for (size_t j = 0; j < grid.size[TP_COLUMNS]; j++)
    grid.has_dense_rows &= grid.offsets[TP_COLUMNS][j] == (int64_t)j;
  if (!grid.data && tp_grid_count(&grid))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "an operand has elements but no data");
  return grid;
}

tp_grid tp_grid_in_order(tp_arena *arena, const tp_buffer *buffer) {
  int roles[TP_BUFFER_MAX_RANK] = {0};
  for (size_t d = 0; d < buffer->rank; d++)
    roles[d] = d + 1 == buffer->rank ? TP_COLUMNS : d + 2 == buffer->rank ? TP_ROWS : TP_BATCHES;
  return tp_grid_of(arena, buffer, roles);
}

static double load_element(tp_dtype type, size_t bits, const uint8_t *data, int64_t offset) {
  const tp_number number = bits == 4 ? (tp_number){data[offset >> 1] >> (offset & 1 ? 4 : 0)}
                                     : tp_load(type, data + offset * (int64_t)(bits / 8), 0);
  if (tp_is_float(type))
    return bits == 4 ? tp_float_decode(type, (uint64_t)number.integer & 15) : number.real;
  const unsigned width = tp_dtype_bits(type);
  if (tp_is_unsigned(type) || type == TP_I1)
    return (double)tp_zero_extend((uint64_t)number.integer, width);
  return (double)tp_sign_extend((uint64_t)number.integer, width);
}

static void store_element(tp_dtype type, size_t bits, uint8_t *data, int64_t offset, double value) {
  if (bits == 4) {
    const unsigned shift = offset & 1 ? 4 : 0;
    const unsigned nibble =
        tp_is_float(type) ? (unsigned)tp_float_encode(type, value) : (unsigned)(int)value & 15;
    data[offset >> 1] = (uint8_t)((data[offset >> 1] & 0xF0u >> shift) | nibble << shift);
    return;
  }
  const tp_number number =
      tp_is_float(type) ? (tp_number){.real = value} : (tp_number){.integer = (int64_t)value};
  tp_store(type, data + offset * (int64_t)(bits / 8), 0, number);
}

/* The common types get loops that the compiler can vectorize. */
#define LOAD_ROW(element)                                                                          \
  do {                                                                                             \
    const element *from = (const element *)grid->data + start;                                     \
    if (grid->has_dense_rows)                                                                      \
      for (size_t j = 0; j < count; j++) out_values[j] = from[j];                                  \
    else                                                                                           \
      for (size_t j = 0; j < count; j++) out_values[j] = from[offsets[j]];                         \
  } while (0)

#define STORE_ROW(element, through)                                                                \
  for (size_t j = 0; j < count; j++)                                                               \
  ((element *)grid->data)[start + offsets[j]] = (element)(through)values[j]

void tp_grid_load_row(const tp_grid *grid, size_t batch, size_t row, double *out_values) {
  const int64_t start = grid->offsets[TP_BATCHES][batch] + grid->offsets[TP_ROWS][row];
  const int64_t *offsets = grid->offsets[TP_COLUMNS];
  const size_t count = grid->size[TP_COLUMNS];
  if (!count) return;
  switch (grid->type) {
  case TP_F64: LOAD_ROW(double); break;
  case TP_F32: LOAD_ROW(float); break;
  case TP_I32: LOAD_ROW(int32_t); break;
  case TP_I8: LOAD_ROW(int8_t); break;
  case TP_U8: LOAD_ROW(uint8_t); break;
  default:
    for (size_t j = 0, bits = tp_stored_bits(grid->type); j < count; j++)
      out_values[j] = load_element(grid->type, bits, grid->data, start + offsets[j]);
  }
}

void tp_grid_store_row(const tp_grid *grid, size_t batch, size_t row, const double *values) {
  const int64_t start = grid->offsets[TP_BATCHES][batch] + grid->offsets[TP_ROWS][row];
  const int64_t *offsets = grid->offsets[TP_COLUMNS];
  const size_t count = grid->size[TP_COLUMNS];
  switch (grid->type) {
  case TP_F64: STORE_ROW(double, double); break;
  case TP_F32: STORE_ROW(float, double); break;
  case TP_I32: STORE_ROW(uint32_t, int64_t); break;
  case TP_I8:
  case TP_U8: STORE_ROW(uint8_t, int64_t); break;
  default:
    for (size_t j = 0, bits = tp_stored_bits(grid->type); j < count; j++)
      store_element(grid->type, bits, grid->data, start + offsets[j], values[j]);
  }
}

void tp_grid_load(const tp_grid *grid, double *out_values) {
  for (size_t b = 0; b < grid->size[TP_BATCHES]; b++)
    for (size_t i = 0; i < grid->size[TP_ROWS]; i++, out_values += grid->size[TP_COLUMNS])
      tp_grid_load_row(grid, b, i, out_values);
}

void tp_grid_store(const tp_grid *grid, const double *values) {
  for (size_t b = 0; b < grid->size[TP_BATCHES]; b++)
    for (size_t i = 0; i < grid->size[TP_ROWS]; i++, values += grid->size[TP_COLUMNS])
      tp_grid_store_row(grid, b, i, values);
}
