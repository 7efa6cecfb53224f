/* A sum of products as matrix products: one in f64 for the centre, and one of magnitudes for the
 * bound. Lines that hold anything but finite numbers are summed by the scalar rules. */
#include "eval/bulk/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/kernels.h>

enum { NO_GRAIN = 2000, LEAST_WORK = 1 << 12 };

/* A row of the left factor, or a column of the right one. */
typedef struct {
  uint32_t nonzero_count;
  int16_t grain; /* Its numbers are multiples of 2 to this. */
  bool is_special;
} line;

enum { CENTRES, RADII, LINES, MAGNITUDES, NARROW_MAGNITUDES, NARROW_RADII, PART_COUNT };

/* A factor as dense matrices, [batch, lines, depth] or [batch, depth, lines]. */
typedef struct {
  tp_pooled *parts[PART_COUNT]; /* RADII is NULL if all are 0; those after LINES come on demand. */
  bool has_depth_last;
  size_t batch, line_count, depth;
  double largest, least; /* Of the magnitudes that are not 0. */
} factor;

static void append_axes(tp_axes *axes, const tp_axes *more) {
  for (size_t i = 0; i < more->count; i++) axes->ranges[axes->count++] = more->ranges[i];
}

static int64_t last_stride(const tp_field *field, const tp_axes *axes) {
  const int64_t stride =
      axes->count ? tp_field_stride(field, axes->ranges[axes->count - 1]->variable) : 0;
  return stride ? llabs(stride) : INT64_MAX;
}

static uint64_t bits_of(double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  return bits;
}

/* As ilogb(), but inline, and never below the exponent of the smallest normal number. */
static int exponent_of(double real) {
  const int field = (int)(bits_of(real) >> 52 & 0x7FF);
  return (field ? field : 1) - 1023;
}

static int grain_of(double real) {
  return exponent_of(real) - 52 + __builtin_ctzll(bits_of(real) | (uint64_t)1 << 52);
}

static void copy_numbers(tp_bulk *bulk, const tp_field *field, const tp_axes *order, bool is_float,
                         factor *out) {
  const tp_walk_order walk = tp_field_walk(bulk, field, order);
  const size_t count = walk.row_count * walk.row_size;
  double *centres = (out->parts[CENTRES] = tp_bulk_take(bulk, count, sizeof(double)))->memory;
  double *radii = NULL;
  for (size_t row = 0, at = 0; row < walk.row_count; row++) {
    for (int64_t j = 0; j < (int64_t)walk.row_size; j++, at++) {
      const int64_t from = field->start + walk.row_starts[row] + j * walk.step;
      const tp_value *value = field->values ? &field->values[from] : NULL;
      const tp_number number = value ? value->number : tp_field_element(field, from);
      centres[at] = value && value->state ? NAN : is_float ? number.real : (double)number.integer;
      if (!value) continue;
      if (value->radius > 0 && !radii) {
        out->parts[RADII] = tp_bulk_take(bulk, count, sizeof(double));
        radii = memset(out->parts[RADII]->memory, 0, at * sizeof(double));
      }
      if (radii) radii[at] = value->radius;
    }
  }
}

/* Also puts 0 in place of what is not finite. */
static void survey_lines(tp_bulk *bulk, factor *out) {
  out->parts[LINES] = tp_bulk_take(bulk, out->batch * out->line_count, sizeof(line));
  line *lines = out->parts[LINES]->memory;
  double *centre = out->parts[CENTRES]->memory, largest = 0, least = INFINITY;
  const double *radius = out->parts[RADII] ? out->parts[RADII]->memory : NULL;
  const size_t rows = out->has_depth_last ? out->line_count : out->depth;
  const size_t columns = out->has_depth_last ? out->depth : out->line_count;
  for (size_t i = 0; i < out->batch * out->line_count; i++) lines[i] = (line){.grain = NO_GRAIN};
  for (size_t b = 0; b < out->batch; b++, lines += out->line_count) {
    for (size_t i = 0; i < rows; i++) {
      for (size_t j = 0; j < columns; j++, centre++) {
        line *own = &lines[out->has_depth_last ? i : j];
        const double magnitude = fabs(*centre) + (radius ? *radius++ : 0);
        if (!isfinite(magnitude)) own->is_special = true, *centre = 0;
        if (!isfinite(magnitude) || magnitude == 0) continue;
        const int grain = grain_of(*centre);
        own->nonzero_count++;
        if (grain < own->grain) own->grain = (int16_t)grain;
        largest = magnitude > largest ? magnitude : largest;
        least = magnitude < least ? magnitude : least;
      }
    }
  }
  out->largest = largest, out->least = least;
}

static factor *factor_of(tp_bulk *bulk, const tp_expr *reduction, const tp_expr *expr,
                         const tp_axis_range *scope, const tp_axes *batch, const tp_axes *lines,
                         const tp_axes *summed) {
  tp_table_entry *entry;
  const factor *known = tp_bulk_recall(bulk, expr, scope, reduction, &entry);
  factor *made = TP_NEW(tp_bulk_arena(bulk), factor);
  if (known) {
    *made = *known;
    for (size_t i = 0; i < PART_COUNT; i++)
      if (made->parts[i]) made->parts[i]->last_block = bulk->block;
  } else {
    const tp_field *field = tp_bulk_evaluate(bulk, expr, scope);
    if (!field) return NULL;
    *made = (factor){.has_depth_last = last_stride(field, summed) <= last_stride(field, lines),
                     .batch = tp_axes_count(batch),
                     .line_count = tp_axes_count(lines),
                     .depth = tp_axes_count(summed)};
    tp_axes order = *batch;
    append_axes(&order, made->has_depth_last ? lines : summed);
    append_axes(&order, made->has_depth_last ? summed : lines);
    if (tp_axes_count(&order) == SIZE_MAX) return NULL;
    copy_numbers(bulk, field, &order, tp_is_float(expr->type), made);
    survey_lines(bulk, made);
  }
  entry->value = made;
  return made;
}

/* Magnitudes include the radii. In f32 they are up to one rounding too small. */
static const void *part_of(tp_bulk *bulk, factor *from, size_t part) {
  if (from->parts[part]) return from->parts[part]->memory;
  const size_t count = from->batch * from->line_count * from->depth;
  const double *centres = from->parts[CENTRES]->memory;
  const double *radii = from->parts[RADII] ? from->parts[RADII]->memory : NULL;
  from->parts[part] =
      tp_bulk_take(bulk, count, part == MAGNITUDES ? sizeof(double) : sizeof(float));
  double *wide = from->parts[part]->memory;
  float *narrow = from->parts[part]->memory;
  for (size_t i = 0; i < count; i++) {
    const double radius = radii ? radii[i] : 0;
    if (part == MAGNITUDES)
      wide[i] = fabs(centres[i]) + radius;
    else if (part == NARROW_MAGNITUDES)
      narrow[i] = (float)(fabs(centres[i]) + radius);
    else
      narrow[i] = (float)(radius > 0 && radius < 0x1p-60 ? 0x1p-60 : radius);
  }
  return from->parts[part]->memory;
}

static tp_strided matrices_of(const factor *from, const void *data, tp_dtype type, bool is_left) {
  const int64_t lines = (int64_t)from->line_count, depth = (int64_t)from->depth;
  tp_strided view = {.data = (void *)data, .type = type, .rank = 3};
  view.shape[0] = (int64_t)from->batch, view.strides[0] = lines * depth;
  view.shape[2 - is_left] = lines, view.strides[2 - is_left] = from->has_depth_last ? depth : 1;
  view.shape[1 + is_left] = depth, view.strides[1 + is_left] = from->has_depth_last ? 1 : lines;
  return view;
}

/* Adds to `sums`, or if that is NULL, makes them. */
static void *multiply(tp_bulk *bulk, factor *const *factors, size_t left_part, size_t right_part,
                      void *sums) {
  const tp_dtype type = left_part >= NARROW_MAGNITUDES ? TP_F32 : TP_F64;
  const tp_strided left = matrices_of(factors[0], part_of(bulk, factors[0], left_part), type, true);
  const tp_strided right =
      matrices_of(factors[1], part_of(bulk, factors[1], right_part), type, false);
  const int64_t shape[] = {left.shape[0], left.shape[1], right.shape[2]};
  const tp_store_mode store = sums ? TP_STORE_ACCUMULATE : TP_STORE_OVERWRITE;
  if (!sums)
    sums =
        tp_bulk_take(bulk, (size_t)(shape[0] * shape[1] * shape[2]), tp_dtype_size(type))->memory;
  const tp_strided out = tp_strided_dense(sums, type, TP_COUNT(shape), shape);
  tp_launch launch = TP_LAUNCH_INIT;
  const tp_status status = tp_matmul(&left, &right, &out, store, &launch);
  if (status != TP_OK)
    tp_raise(bulk->evaluator->core->ctx, status == TP_NO_MEMORY ? status : TP_INTERNAL_ERROR,
             TP_NOWHERE, "%s", launch.problem);
  return sums;
}

typedef struct {
  tp_dtype type;
  const tp_float_format *format; /* NULL for integers. */
  const double *centres;
  const void *masses, *radii; /* NULL when executing, and where the factors are exact. */
  bool is_narrow;
  double slack, unit, tiny;
  int least_grain;
} sums;

static void bound_sums(tp_bulk *bulk, factor *const *factors, sums *out) {
  const double depth = (double)factors[0]->depth;
  out->is_narrow = depth < 0x1p20;
  for (size_t i = 0; i < 2; i++)
    out->is_narrow &= factors[i]->least >= 0x1p-50 && factors[i]->largest <= 0x1p50;
  const size_t magnitudes = out->is_narrow ? NARROW_MAGNITUDES : MAGNITUDES;
  const size_t radii = out->is_narrow ? NARROW_RADII : RADII;
  void *spread = NULL;
  if (factors[0]->parts[RADII]) spread = multiply(bulk, factors, radii, magnitudes, spread);
  if (factors[1]->parts[RADII]) spread = multiply(bulk, factors, magnitudes, radii, spread);
  out->radii = spread;
  out->masses = multiply(bulk, factors, magnitudes, magnitudes, NULL);
  out->slack = 1 + (2 * depth + 8) * (out->is_narrow ? 0x1p-23 : 0x1p-52);
  out->unit = ldexp(1, -out->format->precision) + 0x1p-53;
  out->least_grain = out->format->min_exponent - out->format->precision + 1;
  out->tiny = ldexp(1, out->least_grain);
}

static double bound_at(const sums *all, const void *bounds, size_t at) {
  if (!bounds) return 0;
  return all->slack * (all->is_narrow ? ((const float *)bounds)[at] : ((const double *)bounds)[at]);
}

/* The rule for sums in value.c, with each product rounded once. */
static void bound_sum(const sums *all, size_t at, const line *row, const line *column,
                      tp_value *out) {
  const int grain = row->grain + column->grain;
  const uint32_t count =
      row->nonzero_count < column->nonzero_count ? row->nonzero_count : column->nonzero_count;
  const double mass = bound_at(all, all->masses, at);
  double term_radius = 0, radius = 0;
  if (count && (all->radii || grain < all->least_grain ||
                exponent_of(mass) >= grain + all->format->precision)) {
    term_radius = bound_at(all, all->radii, at) + all->unit * mass + count * all->tiny;
    radius = (term_radius + (count - 1) * all->unit * (mass + term_radius)) * all->slack;
  }
  const bool is_bounded = mass + radius <= all->format->largest;
  /* Field by field: building the value first and copying it takes several times as long. */
  out->number.real = all->centres[at];
  out->radius = is_bounded ? radius : 0;
  out->mass = mass;
  out->term_radius = term_radius;
  out->term_count = count;
  out->grain = (int16_t)(grain < NO_GRAIN ? grain : NO_GRAIN);
  out->state = is_bounded ? TP_VALUE_KNOWN : TP_VALUE_UNKNOWN;
}

static tp_number rounded_sum(const sums *all, size_t at) {
  if (all->format) return (tp_number){.real = tp_float_round(all->type, all->centres[at])};
  return (tp_number){tp_sign_extend((uint64_t)(int64_t)all->centres[at], tp_dtype_bits(all->type))};
}

static tp_value sum_by_scalar_rules(tp_bulk *bulk, tp_dtype type, const tp_axes *order, size_t at,
                                    const tp_walk_order *walks, const tp_field *const *fields) {
  const tp_arithmetic *arithmetic = &bulk->evaluator->arithmetic;
  int64_t starts[2] = {0};
  for (size_t axis = order->count; axis-- > 0; at /= (size_t)order->ranges[axis]->size)
    for (size_t i = 0; i < 2; i++)
      starts[i] += (int64_t)(at % (size_t)order->ranges[axis]->size) *
                   tp_field_stride(fields[i], order->ranges[axis]->variable);
  tp_value terms[2] = {tp_exactly(tp_op_identity(TP_OP_ADD, type))}, pair[2];
  for (size_t run = 0; run < walks[0].row_count && bulk->evaluator->steps_left >= 0; run++) {
    for (int64_t j = 0; j < (int64_t)walks[0].row_size; j++, bulk->evaluator->steps_left--) {
      for (size_t i = 0; i < 2; i++)
        pair[i] = tp_field_at(fields[i], starts[i] + walks[i].row_starts[run] + j * walks[i].step);
      terms[1] = tp_value_apply(arithmetic, TP_OP_MUL, type, type, pair);
      terms[0] = tp_value_apply(arithmetic, TP_OP_ADD, type, type, terms);
    }
  }
  return terms[0];
}

/* Whether f64 sums stand for this type's: exactly for integers, and within a bound for floats. */
static bool suits_f64(const tp_bulk *bulk, tp_dtype type, factor *const *factors) {
  const double reach = factors[0]->largest * factors[1]->largest * (double)factors[0]->depth;
  if (!tp_is_float(type)) return type != TP_INDEX && reach < 0x1p52;
  if (!bulk->evaluator->arithmetic.executes) return true;
  return (type == TP_F32 || type == TP_F64) && reach < tp_float_format_of(type)->largest;
}

const tp_field *tp_bulk_contract(tp_bulk *bulk, const tp_expr *reduction, const tp_expr *product,
                                 const tp_axis_range *scope, const tp_axes *kept,
                                 const tp_axes *summed) {
  tp_axes order = {0}, lines[2] = {{0}};
  for (size_t i = 0; i < kept->count; i++) {
    const bool in_left = tp_uses(product->args[0], kept->ranges[i]->variable);
    tp_axes *group =
        in_left && tp_uses(product->args[1], kept->ranges[i]->variable) ? &order : &lines[!in_left];
    group->ranges[group->count++] = kept->ranges[i];
  }
  /* The factor with the innermost variable goes right, so that the sums lie in the usual order. */
  const bool swaps =
      lines[0].count && lines[0].ranges[lines[0].count - 1] == kept->ranges[kept->count - 1];
  if (product->args[0] == product->args[1] ||
      tp_axes_count(kept) * tp_axes_count(summed) < LEAST_WORK)
    return NULL;
  factor *factors[2];
  for (size_t i = 0; i < 2; i++) {
    factors[i] = factor_of(bulk, reduction, product->args[i ^ swaps], scope, &order,
                           &lines[i ^ swaps], summed);
    if (!factors[i]) return NULL;
  }
  if (!suits_f64(bulk, reduction->type, factors)) return NULL;
  append_axes(&order, &lines[swaps]);
  append_axes(&order, &lines[!swaps]);

  sums all = {.type = reduction->type,
              .format = tp_float_format_of(reduction->type),
              .centres = multiply(bulk, factors, CENTRES, CENTRES, NULL)};
  if (all.format && !bulk->evaluator->arithmetic.executes) bound_sums(bulk, factors, &all);
  tp_value *values;
  const tp_field *result = tp_field_new(bulk, &order, &values), *fields[2] = {0};
  tp_walk_order walks[2] = {{0}};
  const line *row = factors[0]->parts[LINES]->memory, *columns = factors[1]->parts[LINES]->memory;
  for (size_t b = 0, at = 0; b < factors[0]->batch; b++, columns += factors[1]->line_count) {
    for (size_t i = 0; i < factors[0]->line_count; i++, row++) {
      for (size_t j = 0; j < factors[1]->line_count; j++, at++) {
        if (!row->is_special && !columns[j].is_special) {
          if (all.masses)
            bound_sum(&all, at, row, &columns[j], &values[at]);
          else
            values[at] = (tp_value){.number = rounded_sum(&all, at)};
          continue;
        }
        for (size_t side = 0; side < 2 && !fields[1]; side++) {
          fields[side] = tp_bulk_evaluate(bulk, product->args[side], scope);
          if (!fields[side]) return NULL;
          walks[side] = tp_field_walk(bulk, fields[side], summed);
        }
        values[at] = sum_by_scalar_rules(bulk, reduction->type, &order, at, walks, fields);
      }
    }
  }
  return result;
}
