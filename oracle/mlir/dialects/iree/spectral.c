/* The ops of iree_linalg_ext that change a basis: Winograd's transforms, and a stage of an FFT. */
#include "mlir/dialects/iree/linalg_ext.h"

/* Winograd. Each transform takes a square tile X to M X M', as two matmuls with the right one
 * first. IREE has the matrices of one size only, and holds them in f32. */

enum { KERNEL = 3, OUTPUT_TILE = 6, INPUT_TILE = OUTPUT_TILE + KERNEL - 1 };

typedef struct {
  int64_t rows, columns;
  float entries[INPUT_TILE][INPUT_TILE];
} matrix;

static const matrix input_matrix = {INPUT_TILE,
                                    INPUT_TILE,
                                    {{1, 0, -5.25F, 0, 5.25F, 0, -1, 0},
                                     {0, 1, 1, -4.25F, -4.25F, 1, 1, 0},
                                     {0, -1, 1, 4.25F, -4.25F, -1, 1, 0},
                                     {0, 0.5F, 0.25F, -2.5F, -1.25F, 2, 1, 0},
                                     {0, -0.5F, 0.25F, 2.5F, -1.25F, -2, 1, 0},
                                     {0, 2, 4, -2.5F, -5, 0.5F, 1, 0},
                                     {0, -2, 4, 2.5F, -5, -0.5F, 1, 0},
                                     {0, -1, 0, 5.25F, 0, -5.25F, 0, 1}}};
static const matrix filter_matrix = {INPUT_TILE,
                                     KERNEL,
                                     {{1, 0, 0},
                                      {-2.F / 9, -2.F / 9, -2.F / 9},
                                      {-2.F / 9, 2.F / 9, -2.F / 9},
                                      {1.F / 90, 1.F / 45, 2.F / 45},
                                      {1.F / 90, -1.F / 45, 2.F / 45},
                                      {32.F / 45, 16.F / 45, 8.F / 45},
                                      {32.F / 45, -16.F / 45, 8.F / 45},
                                      {0, 0, 1}}};
static const matrix output_matrix = {OUTPUT_TILE,
                                     INPUT_TILE,
                                     {{1, 1, 1, 1, 1, 1, 1, 0},
                                      {0, 1, -1, 2, -2, 0x1p-1F, -0x1p-1F, 0},
                                      {0, 1, 1, 4, 4, 0x1p-2F, 0x1p-2F, 0},
                                      {0, 1, -1, 8, -8, 0x1p-3F, -0x1p-3F, 0},
                                      {0, 1, 1, 16, 16, 0x1p-4F, 0x1p-4F, 0},
                                      {0, 1, -1, 32, -32, 0x1p-5F, -0x1p-5F, 1}}};

static const tp_tensor *constant_of(tp_core *core, const matrix *m, bool is_transposed) {
  const int64_t sizes[] = {is_transposed ? m->columns : m->rows,
                           is_transposed ? m->rows : m->columns};
  float *elements = TP_NEW_ARRAY(core->arena, float, (size_t)(m->rows * m->columns));
  for (int64_t i = 0; i < sizes[0]; i++)
    for (int64_t j = 0; j < sizes[1]; j++)
      elements[i * sizes[1] + j] = is_transposed ? m->entries[j][i] : m->entries[i][j];
  return tp_dense(core, TP_F32, 2, sizes, elements);
}

/* `tiles` with its dimension `axis`, which is 0 or 1, multiplied by the matrix. */
static const tp_tensor *multiplied(tp_core *core, const tp_tensor *tiles, const matrix *m,
                                   size_t axis) {
  const tp_expr **shape = TP_COPY_ARRAY(core->arena, const tp_expr *, tiles->shape, tiles->rank);
  shape[axis] = tp_index(core, m->rows);
  const tp_expr **at = tp_indices(core, tiles->rank, shape);
  const tp_expr **from = TP_COPY_ARRAY(core->arena, const tp_expr *, at, tiles->rank);
  const tp_expr *k = from[axis] = tp_variable(core, tiles->shape[axis]), *entry[2];
  entry[axis] = at[axis];
  entry[!axis] = k;
  const tp_expr *weight = tp_read(core, constant_of(core, m, axis), entry);
  const tp_expr *term =
      tp_mul(core, tp_read(core, tiles, from), tp_convert(core, TP_OP_CAST, tiles->type, weight));
  return tp_computed(core, tiles->rank, shape, at,
                     tp_add(core, tp_real(core, tiles->type, 0),
                            tp_reduce(core, TP_OP_ADD, k, tiles->shape[axis], term)));
}

static const tp_tensor *transformed(tp_core *core, const tp_tensor *tiles, const matrix *m) {
  return multiplied(core, multiplied(core, tiles, m, 1), m, 0);
}

/* Where an image has its batch, height, width and channels; or a filter its height, width,
 * channels and filters. A lone tile has rank 2, and only the height and the width. */
typedef struct {
  const tp_tensor *source, *destination;
  bool is_lone;
  size_t dims[4];
} transform;

static transform transform_of(tp_lowering *l, const tp_operation *op, bool is_filter,
                              size_t source_rank, size_t destination_rank) {
  tp_check_operand_count(l, op, 2);
  transform t = {tp_operand(l, op, 0), .destination = tp_operand(l, op, 1)};
  if (tp_get_attr(l->ctx, op, "output_tile_size", TP_ATTR_INTEGER)->number.integer != OUTPUT_TILE ||
      tp_get_attr(l->ctx, op, "kernel_size", TP_ATTR_INTEGER)->number.integer != KERNEL ||
      !tp_is_float(t.source->type))
    tp_op_unsupported(l->ctx, op, "it is supported for floats, in tiles of 6 with a kernel of 3");
  t.is_lone = t.source->rank == 2 && t.destination->rank == 2;
  const tp_integers plane =
      tp_get_integers(l->arena, op, is_filter ? "kernel_dimensions" : "image_dimensions");
  const bool has_ranks = t.source->rank == source_rank && t.destination->rank == destination_rank;
  const bool has_plane = plane.count == 2 &&
                         (plane.items[0] == !is_filter || plane.items[0] == 2) &&
                         plane.items[1] == plane.items[0] + 1;
  if (t.source->type != t.destination->type || !(t.is_lone || (has_ranks && has_plane)))
    tp_op_invalid(l->ctx, op, "its operands and dimensions do not fit together");
  static const size_t channels_first[2][4] = {{0, 2, 3, 1}, {2, 3, 1, 0}};
  const bool has_channels_first = !t.is_lone && plane.items[0] == 2;
  for (size_t d = 0; d < 4; d++) t.dims[d] = has_channels_first ? channels_first[is_filter][d] : d;
  if (t.is_lone && !is_filter) t.dims[1] = 0, t.dims[2] = 1;
  return t;
}

static void require_tile(tp_lowering *l, const tp_tensor *tiles, int64_t size) {
  for (size_t d = 0; d < 2; d++) tp_same_size(l, tp_index(l->core, size), tiles->shape[d]);
}

static void set_destination(tp_lowering *l, const tp_operation *op, const transform *t,
                            const tp_tensor *value) {
  value = tp_with_shape(l->core, value, t->destination->shape);
  tp_set_destinations(l, op, 1, &value, 1);
}

static void lower_filter_transform(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const transform t = transform_of(l, op, true, 4, 4);
  const size_t rank = t.source->rank;
  const tp_expr *shape[4], *from[4];
  require_tile(l, t.destination, INPUT_TILE);
  for (size_t d = 0; d < rank; d++)
    shape[d] = tp_same_size(l, d < 2 ? tp_index(core, KERNEL) : t.destination->shape[d],
                            t.source->shape[t.dims[d]]);
  const tp_expr **at = tp_indices(core, rank, shape);
  for (size_t d = 0; d < rank; d++) from[t.dims[d]] = at[d];
  const tp_tensor *tiles = tp_computed(core, rank, shape, at, tp_read(core, t.source, from));
  set_destination(l, op, &t, transformed(core, tiles, &filter_matrix));
}

/* The tiles of an image are [row, column, batch, tile's row, tile's column, channel]. */

static void require_batch_and_channels(tp_lowering *l, const transform *t, const tp_tensor *image,
                                       const tp_tensor *tiles) {
  require_tile(l, tiles, INPUT_TILE);
  for (size_t d = 0; d < 4 && !t->is_lone; d += 3)
    tp_same_size(l, tiles->shape[2 + d], image->shape[t->dims[d]]);
}

/* Tiles overlap, and are filled up with zeros past the image's end. */
static void lower_input_transform(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const transform t = transform_of(l, op, false, 4, 6);
  require_batch_and_channels(l, &t, t.source, t.destination);
  const size_t rank = t.destination->rank;
  const tp_expr **shape = TP_COPY_ARRAY(l->arena, const tp_expr *, t.destination->shape, rank);
  shape[0] = shape[1] = tp_index(core, INPUT_TILE);
  const tp_expr **at = tp_indices(core, rank, shape), *from[4];
  const tp_expr *step = tp_index(core, OUTPUT_TILE), *is_inside = tp_bool(core, true);
  if (!t.is_lone) from[t.dims[0]] = at[2], from[t.dims[3]] = at[5];
  for (size_t d = 0; d < 2; d++) {
    const size_t own = t.dims[1 + d];
    const tp_expr *size = t.source->shape[own];
    const tp_expr *count = t.is_lone ? tp_index(core, 1) : shape[3 + d];
    const tp_expr *needed = tp_ceildiv(core, tp_sub(core, size, tp_index(core, KERNEL - 1)), step);
    TP_PRESUME(l, tp_eq(core, needed, count), "{} pixels need {} tiles, not {}", size, needed,
               count);
    from[own] = t.is_lone ? at[d] : tp_add(core, tp_mul(core, at[3 + d], step), at[d]);
    is_inside = tp_and(core, is_inside, tp_lt(core, from[own], size));
  }
  const tp_expr *pixel =
      tp_select(core, is_inside, tp_read(core, t.source, from), tp_real(core, t.source->type, 0));
  set_destination(l, op, &t,
                  transformed(core, tp_computed(core, rank, shape, at, pixel), &input_matrix));
}

static void lower_output_transform(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const transform t = transform_of(l, op, false, 6, 4);
  require_batch_and_channels(l, &t, t.destination, t.source);
  const size_t rank = t.destination->rank;
  const tp_expr **at = tp_indices(core, rank, t.destination->shape), *from[6];
  const tp_expr *step = tp_index(core, OUTPUT_TILE);
  if (!t.is_lone) from[2] = at[t.dims[0]], from[5] = at[t.dims[3]];
  for (size_t d = 0; d < 2; d++) {
    const size_t own = t.dims[1 + d];
    tp_same_size(l, t.is_lone ? step : tp_mul(core, t.source->shape[3 + d], step),
                 t.destination->shape[own]);
    from[d] = tp_mod(core, at[own], step);
    from[3 + d] = tp_floordiv(core, at[own], step);
  }
  const tp_expr *pixel = tp_read(core, transformed(core, t.source, &output_matrix), from);
  set_destination(l, op, &t, tp_computed(core, rank, t.destination->shape, at, pixel));
}

/* FFT. Stage s splits the last dimension into blocks of 2^s, and takes each element u of a block's
 * first half and its partner v in the second to u + w v and u - w v. The operands are the stage,
 * maybe the two parts of each w, and the two parts of the data. */

typedef struct {
  const tp_expr *real, *imaginary;
} complex_number;

static void parse_fft(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_parse_ext_operands(p, op);
  if (tp_accept(p, ":")) tp_add_results(p, op, tp_parse_types(p));
}

static complex_number twiddle(tp_lowering *l, const tp_operation *op, tp_dtype type, int64_t half,
                              const tp_expr *position) {
  tp_core *core = l->core;
  const tp_expr *parts[2];
  for (size_t i = 0; op->operands.count == 5 && i < 2; i++) {
    const tp_tensor *table = tp_operand(l, op, 1 + i);
    if (table->rank != 1 || table->type != type)
      tp_op_invalid(l->ctx, op, "its coefficients must be lists of %s", tp_dtype_name(type));
    tp_same_size(l, tp_index(core, half), table->shape[0]);
    parts[i] = tp_read(core, table, &position);
  }
  if (op->operands.count == 5) return (complex_number){parts[0], parts[1]};
  if (type != TP_F32) tp_op_unsupported(l->ctx, op, "without coefficients it needs f32");
  static const double PI = 3.14159265358979323846;
  const tp_expr *number =
      tp_convert(core, TP_OP_CAST, TP_F32, tp_convert(core, TP_OP_CAST, TP_I32, position));
  const tp_expr *angle = tp_mul(core, tp_real(core, TP_F32, -PI / (double)half), number);
  return (complex_number){tp_unary(core, TP_OP_COS, angle), tp_unary(core, TP_OP_SIN, angle)};
}

static void lower_fft(tp_lowering *l, const tp_operation *op) {
  enum { LAST_STAGE = 30 };
  tp_core *core = l->core;
  if (op->operands.count != 3) tp_check_operand_count(l, op, 5);
  const size_t first = op->operands.count - 2;
  const tp_tensor *data[] = {tp_operand(l, op, first), tp_operand(l, op, first + 1)};
  const size_t rank = data[0]->rank, last = rank - 1;
  if (!rank || data[1]->rank != rank || data[1]->type != data[0]->type ||
      !tp_is_float(data[0]->type))
    tp_op_invalid(l->ctx, op, "its real and imaginary parts must be alike, and hold floats");
  const tp_expr *stage = tp_scalar_operand(l, op, 0, TP_INDEX);
  if (!tp_is_constant(stage) || stage->low < 1 || stage->low > LAST_STAGE)
    tp_op_unsupported(l->ctx, op, "its stage must be a constant from 1 to %d", LAST_STAGE);
  for (size_t d = 0; d < rank; d++) tp_same_size(l, data[0]->shape[d], data[1]->shape[d]);
  const int64_t size = (int64_t)1 << stage->low;
  const tp_expr *block = tp_index(core, size), *half = tp_index(core, size / 2);
  const tp_expr *length = data[0]->shape[last];
  tp_require(l->function, tp_eq(core, tp_mod(core, length, block), tp_index(core, 0)),
             "{} elements are not whole blocks of {}", length, block);

  const tp_expr **at = tp_indices(core, rank, data[0]->shape);
  const tp_expr **from = TP_COPY_ARRAY(l->arena, const tp_expr *, at, rank);
  const tp_expr *position = tp_mod(core, at[last], half);
  from[last] = tp_add(core, tp_mul(core, tp_floordiv(core, at[last], block), block), position);
  const tp_expr *u[] = {tp_read(core, data[0], from), tp_read(core, data[1], from)};
  from[last] = tp_add(core, from[last], half);
  const complex_number v = {tp_read(core, data[0], from), tp_read(core, data[1], from)};
  const complex_number w = twiddle(l, op, data[0]->type, size / 2, position);
  const tp_expr *product[] = {
      tp_sub(core, tp_mul(core, w.real, v.real), tp_mul(core, w.imaginary, v.imaginary)),
      tp_add(core, tp_mul(core, w.real, v.imaginary), tp_mul(core, w.imaginary, v.real))};
  const tp_expr *is_first_half = tp_lt(core, tp_mod(core, at[last], block), half);
  const tp_tensor *results[2];
  for (size_t i = 0; i < 2; i++) {
    const tp_expr *element = tp_select(core, is_first_half, tp_add(core, u[i], product[i]),
                                       tp_sub(core, u[i], product[i]));
    results[i] =
        tp_with_shape(core, tp_computed(core, rank, data[0]->shape, at, element), data[i]->shape);
  }
  tp_set_destinations(l, op, first, results, 2);
}

#define WINOGRAD(name, lower, plane)                                                               \
  EXT_OP("winograd." name, tp_parse_ext_parts, lower, 2,                                           \
         .properties = "output_tile_size kernel_size " plane)

const tp_op_def tp_ext_spectral_ops[] = {
    WINOGRAD("input_transform", lower_input_transform, "image_dimensions"),
    WINOGRAD("filter_transform", lower_filter_transform, "kernel_dimensions"),
    WINOGRAD("output_transform", lower_output_transform, "image_dimensions"),
    EXT_OP("fft", parse_fft, lower_fft, 3, .regions = 0),
    {0},
};
