#include "sweep/families/common.h"

#include "base/dtype.h"

#include <string.h>

const char tp_tile_clue[] = "it needs tiles this large: check the layout within a tile";

void tp_refuse_quantization(tp_arena *arena, const tp_terms *terms) {
  const tp_quantization *sides[] = {&terms->contract.a_quantization,
                                    &terms->contract.b_quantization};
  tp_refuse_flags(arena, terms, TP_PACKS_B_ONCE);
  for (size_t i = 0; i < TP_COUNT(sides); i++)
    if (sides[i]->scales || sides[i]->zero_points || sides[i]->format)
      tp_refuse_contract(arena->ctx, "quantized operands need a fused or a grouped matmul");
}

void tp_refuse_epilogue(tp_arena *arena, const tp_terms *terms) {
  if (terms->contract.activations || tp_terms_have(terms, TP_EPILOGUE_FLAGS))
    tp_refuse_contract(arena->ctx,
                       "an epilogue needs a fused or a grouped matmul, or a convolution");
}

void tp_summarize_types(tp_terms *terms) {
  const tp_contract *contract = &terms->contract;
  tp_append(&terms->summary, "%s by %s in %s to %s", tp_dtype_name(contract->a_type),
            tp_dtype_name(contract->b_type), tp_dtype_name(contract->accumulator),
            tp_dtype_name(contract->c_type));
}

void tp_refuse_shapes(tp_arena *arena) {
  tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "the operands' ranks or sizes disagree");
}

void tp_view_as(tp_arena *arena, tp_problem *problem, tp_part role, size_t rank,
                const int64_t *shape) {
  const tp_buffer *buffer = tp_operand_of(problem, role);
  if (!buffer) return;
  if (buffer->rank != rank || memcmp(buffer->shape, shape, rank * sizeof *shape) != 0)
    tp_refuse_shapes(arena);
  problem->grids[role] = tp_grid_in_order(arena, buffer);
}

int64_t tp_draw_zero(tp_chooser *chooser) {
  (void)chooser;
  return 0;
}

int64_t tp_draw_zero_point(tp_chooser *chooser) {
  static const int64_t points[] = {1, -1, 3, 127, 128, -128, 255};
  if (!tp_one_in(chooser, 2)) return 0;
  return tp_one_in(chooser, 2) ? tp_choose(chooser, -128, 255) : TP_CHOOSE_FROM(chooser, points);
}

static void set_large(tp_drawing *draw, size_t which, int64_t length) {
  const tp_family *family = draw->terms->family;
  const tp_swept_size *size = &family->sizes[which % family->size_count];
  length += tp_choose(&draw->chooser, 1, 19);
  draw->recipe.of[size->param] = length < size->largest ? length : size->largest;
}

int64_t tp_draw_large(tp_drawing *draw, size_t position, size_t first, size_t large_count) {
  tp_draw_one_large_problem(draw);
  if (position < TP_SLAB_COUNT) {
    int64_t length = position % 4 ? 256 : 512;
    if (position >= TP_SLAB_COUNT - 6) length = 1024;
    set_large(draw, first, length);
    set_large(draw, first + 1, length);
    return length;
  }
  int64_t length = position < TP_LARGE_COUNT - 4 ? 128 : 256;
  if (position == TP_LARGE_COUNT - 1) length = 512;
  for (size_t d = 0; d < draw->terms->family->size_count; d++)
    set_large(draw, d, d < large_count ? length : 56);
  return length;
}

void tp_draw_large_product(tp_drawing *draw, size_t position) {
  if (tp_draw_large(draw, position, position % 3, 3) == 1024)
    draw->recipe.of[TP_P_M + (position + 2) % 3] = tp_choose(&draw->chooser, 2, 9);
}

/* Libraries have paths of their own for few rows or columns, and split a long K among threads. */
void tp_draw_thin_product(tp_drawing *draw, size_t position) {
  static const int64_t few[] = {1, 1, 1, 2, 3, 4, 8, 16, 32, 64};
  static const int64_t shapes[][2] = {{64, 1024},  {64, 4096},  {64, 16384},  {128, 2048},
                                      {128, 8192}, {256, 4096}, {1024, 1024}, {4096, 256}};
  const int64_t *shape = shapes[position % TP_COUNT(shapes)];
  const bool swaps = position % 3 == 2;
  tp_draw_one_large_problem(draw);
  draw->recipe.of[swaps ? TP_P_N : TP_P_M] = few[position / TP_COUNT(shapes) % TP_COUNT(few)];
  draw->recipe.of[swaps ? TP_P_M : TP_P_N] = tp_draw_past(draw, shape[0]);
  draw->recipe.of[TP_P_K] = tp_draw_past(draw, shape[1]);
}

void tp_draw_layer_product(tp_drawing *draw, size_t position) {
  static const int64_t shapes[TP_LAYER_COUNT][3] = {
      {1, 4096, 4096},  {4, 11008, 512},  {4096, 1, 1024},  {1024, 1024, 1024}, {256, 256, 4096},
      {384, 384, 2048}, {2048, 2048, 32}, {4096, 128, 256}, {64, 64, 32768},    {64, 4096, 1024}};
  tp_draw_one_large_problem(draw);
  for (int d = 0; d < 3; d++) {
    const int64_t size = shapes[position % TP_LAYER_COUNT][d];
    draw->recipe.of[TP_P_M + d] = size < 64 ? size : tp_draw_past(draw, size);
  }
}

void tp_add_row_product(size_t n, size_t k, const double *a, double a_zero, const double *b,
                        double b_zero, double *restrict sums) {
  for (size_t p = 0; p < k; p++) {
    const double factor = a[p] - a_zero;
    for (size_t j = 0; j < n; j++) sums[j] += factor * (b[p * n + j] - b_zero);
  }
}
