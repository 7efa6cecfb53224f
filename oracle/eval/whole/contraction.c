/* A sum of products as a product of matrices. A variable that both factors use is a batch, and one
 * that a single factor uses runs over its lines. Each factor is written out densely first, which
 * turns convolutions and tiled layouts into plain matrices too. */
#include "eval/whole/lanes.h"

#include <math.h>
#include <tileproof/kernels.h>

enum {
  LEAST_WORK = 1 << 12,
  LEAST_THREADED_WORK = 1 << 30,
  LARGEST_LONE_FACTOR = 1 << 25, /* Against a single line, writing it out saves little. */
  KERNEL_TERMS_PER_STEP = 256,
  PLAIN_TERMS_PER_STEP = 8,
};

/* As [batch, lines, depth] or [batch, depth, lines]. */
typedef struct {
  const tp_expr *expr;
  tp_box lines;
  bool has_depth_last;
  tp_stored stored;
} factor;

typedef struct {
  tp_whole *whole;
  tp_dtype format; /* Of the totals. One wider than the factors takes their products unrounded. */
  tp_box batch, summed;
  factor left, right;
  size_t batches, rows, columns, depth;
} contraction;

/* Whether the first array that `expr` reads lies along the summed variables. */
static bool runs_along_depth(const tp_expr *expr, const tp_box *lines) {
  while (expr->kind != TP_EXPR_READ && expr->arg_count)
    expr =
        expr->args[expr->kind == TP_EXPR_SELECT || !expr->args[0]->free_count ? expr->arg_count > 1
                                                                              : 0];
  return !expr->arg_count ||
         !tp_uses_any(expr->args[expr->arg_count - 1], lines->variables, lines->rank);
}

static bool write_out(contraction *c, factor *f, tp_dtype storage) {
  const tp_box outer = tp_box_join(&c->batch, f->has_depth_last ? &f->lines : &c->summed);
  const tp_box box = tp_box_join(&outer, f->has_depth_last ? &c->summed : &f->lines);
  f->stored = (tp_stored){.storage = storage, .count = (size_t)tp_box_count(&box)};
  return tp_fill(c->whole, f->expr, &box, &c->whole->scratch, &f->stored);
}

/* Turns its i64 elements into doubles. Returns the largest magnitude. */
static double make_real(factor *f) {
  tp_number *numbers = f->stored.elements;
  double largest = 0;
  for (size_t i = 0; i < f->stored.count; i++) {
    numbers[i].real = (double)numbers[i].integer;
    if (fabs(numbers[i].real) > largest) largest = fabs(numbers[i].real);
  }
  f->stored.storage = TP_F64;
  return largest;
}

static tp_strided matrices_of(const contraction *c, const factor *f) {
  const bool is_left = f == &c->left;
  const int64_t lines = tp_box_count(&f->lines), depth = (int64_t)c->depth;
  tp_strided view = {.data = f->stored.elements, .type = f->stored.storage, .rank = 3};
  view.shape[0] = (int64_t)c->batches, view.strides[0] = lines * depth;
  view.shape[2 - is_left] = lines, view.strides[2 - is_left] = f->has_depth_last ? depth : 1;
  view.shape[1 + is_left] = depth, view.strides[1 + is_left] = f->has_depth_last ? 1 : lines;
  return view;
}

static void multiply_by_kernels(const contraction *c, tp_stored *out) {
  const tp_strided left = matrices_of(c, &c->left), right = matrices_of(c, &c->right);
  const int64_t shape[] = {left.shape[0], left.shape[1], right.shape[2]};
  const tp_strided sums = tp_strided_dense(out->elements, out->storage, TP_COUNT(shape), shape);
  tp_launch launch = TP_LAUNCH_INIT;
  /* Threads that wait between short products burn more time than they save. */
  launch.threads = out->count * c->depth < LEAST_THREADED_WORK;
  const tp_status status = tp_matmul(&left, &right, &sums, TP_STORE_OVERWRITE, &launch);
  if (status != TP_OK)
    tp_raise(c->whole->scratch.ctx, status == TP_NO_MEMORY ? status : TP_INTERNAL_ERROR, TP_NOWHERE,
             "%s", launch.problem);
}

static void add_scaled_row(const contraction *c, float scale, const float *restrict row,
                           float *restrict sums) {
  if (c->format == TP_F32) {
    for (size_t j = 0; j < c->columns; j++) sums[j] += scale * row[j];
    return;
  }
  for (size_t j = 0; j < c->columns; j++) {
    const double term = tp_float_round(c->format, (double)scale * row[j]);
    sums[j] = (float)tp_float_round(c->format, sums[j] + term);
  }
}

/* One term at a time, for formats that a float holds. */
static bool multiply_in_order(const contraction *c, tp_stored *out) {
  const bool is_reversed = c->whole->style.summation == TP_SUM_BACKWARDS;
  const float *left = c->left.stored.elements, *right = c->right.stored.elements;
  for (size_t row = 0; row < c->batches * c->rows; row++) {
    const float *matrix = right + row / c->rows * c->depth * c->columns;
    for (size_t step = 0; step < c->depth; step++) {
      const size_t k = is_reversed ? c->depth - 1 - step : step;
      add_scaled_row(c, left[row * c->depth + k], matrix + k * c->columns,
                     (float *)out->elements + row * c->columns);
    }
    if (!tp_whole_spend(c->whole, (int64_t)(c->depth * c->columns / PLAIN_TERMS_PER_STEP)))
      return false;
  }
  return true;
}

/* For each batch and line, the largest mark along the depth. */
static const uint8_t *marks_of_lines(const contraction *c, const factor *f) {
  const size_t lines = (size_t)tp_box_count(&f->lines);
  uint8_t *marks = TP_NEW_ARRAY(&c->whole->scratch, uint8_t, c->batches * lines);
  for (size_t i = 0; f->stored.marks && i < f->stored.count; i++) {
    uint8_t *own =
        &marks[f->has_depth_last ? i / c->depth : i / (c->depth * lines) * lines + i % lines];
    if (f->stored.marks[i] > *own) *own = f->stored.marks[i];
  }
  return marks;
}

static void spread_marks(const contraction *c, tp_stored *out) {
  const uint8_t *rows = marks_of_lines(c, &c->left), *columns = marks_of_lines(c, &c->right);
  out->marks = TP_NEW_ARRAY(&c->whole->scratch, uint8_t, out->count);
  for (size_t i = 0; i < out->count; i++) {
    const size_t row = i / c->columns, column = row / c->rows * c->columns + i % c->columns;
    out->marks[i] = rows[row] > columns[column] ? rows[row] : columns[column];
  }
}

static void round_sums(tp_dtype format, tp_stored *sums) {
  if (sums->storage == format) return;
  for (size_t i = 0; i < sums->count; i++) {
    if (sums->storage == TP_F32) {
      float *sum = (float *)sums->elements + i;
      *sum = (float)tp_float_round(format, *sum);
      continue;
    }
    tp_number *sum = (tp_number *)sums->elements + i;
    if (tp_is_float(format))
      sum->real = tp_float_round(format, sum->real);
    else
      sum->integer = tp_sign_extend((uint64_t)(int64_t)sum->real, tp_dtype_bits(format));
  }
  if (!tp_is_float(format)) sums->storage = TP_I64;
}

static bool is_worthwhile(const contraction *c, const tp_box *kept) {
  const double depth = (double)tp_box_count(&c->summed);
  const double lines = (double)(c->rows > c->columns ? c->rows : c->columns);
  const double limit = c->rows > 1 && c->columns > 1 ? TP_MAX_WHOLE_ELEMENTS : LARGEST_LONE_FACTOR;
  return lines > 1 && (double)tp_box_count(kept) * depth >= LEAST_WORK &&
         (double)c->batches * lines * depth <= limit;
}

static contraction *contraction_of(tp_whole *whole, const tp_expr *product, const tp_box *kept) {
  contraction *c = TP_NEW(&whole->scratch, contraction);
  /* The factor with the innermost variable goes right, so that the sums lie in the usual order. */
  const bool swaps = kept->rank && !tp_uses(product->args[1], kept->variables[kept->rank - 1]);
  c->whole = whole;
  c->left.expr = product->args[swaps];
  c->right.expr = product->args[!swaps];
  for (size_t i = 0; i < kept->rank; i++) {
    tp_box *group = &c->batch;
    if (!tp_uses(c->left.expr, kept->variables[i]))
      group = &c->right.lines;
    else if (!tp_uses(c->right.expr, kept->variables[i]))
      group = &c->left.lines;
    tp_box_add(group, kept->variables[i], kept->sizes[i]);
  }
  c->batches = (size_t)tp_box_count(&c->batch);
  c->rows = (size_t)tp_box_count(&c->left.lines);
  c->columns = (size_t)tp_box_count(&c->right.lines);
  return c;
}

const tp_filled *tp_contract(tp_whole *whole, const tp_expr *product, tp_dtype format,
                             const tp_box *kept, const tp_box *summed) {
  contraction *c = contraction_of(whole, product, kept);
  c->summed = *summed;
  if (!is_worthwhile(c, kept)) return NULL;
  c->depth = (size_t)tp_box_count(summed);
  c->format = format;
  const bool is_float = tp_is_float(format), is_narrow = tp_dtype_bits(format) < 32;
  const bool keeps_order = is_float && (is_narrow || whole->style.summation >= TP_SUM_FORWARDS);
  if (keeps_order && format == TP_F64) return NULL;
  c->left.has_depth_last = keeps_order || runs_along_depth(c->left.expr, &c->left.lines);
  c->right.has_depth_last = !keeps_order && runs_along_depth(c->right.expr, &c->right.lines);
  const tp_dtype storage = is_float ? tp_storage_for(format) : TP_I64;
  if (!write_out(c, &c->left, storage) || !write_out(c, &c->right, storage)) return NULL;
  const bool has_marks = c->left.stored.marks || c->right.stored.marks;
  /* Doubles add integers exactly, but know nothing of a zero that absorbs an undefined factor. */
  if (!is_float &&
      (has_marks || make_real(&c->left) * make_real(&c->right) * (double)c->depth >= 0x1p52))
    return NULL;

  tp_filled *out = TP_NEW(&whole->scratch, tp_filled);
  const tp_box rows = tp_box_join(&c->batch, &c->left.lines);
  out->box = tp_box_join(&rows, &c->right.lines);
  tp_stored *sums = &out->stored;
  *sums = (tp_stored){.storage = c->left.stored.storage, .count = (size_t)tp_box_count(kept)};
  sums->elements = tp_alloc(&whole->scratch, sums->count, tp_dtype_size(sums->storage));
  if (keeps_order
          ? !multiply_in_order(c, sums)
          : !tp_whole_spend(whole, (int64_t)(sums->count * c->depth / KERNEL_TERMS_PER_STEP)))
    return NULL;
  if (!keeps_order) multiply_by_kernels(c, sums);
  round_sums(tp_whole_format(whole, product->type), sums);
  if (has_marks) spread_marks(c, sums);
  return out;
}
