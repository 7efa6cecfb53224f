/* The values of an expression over a box of its free variables. */
#ifndef TP_EVAL_BULK_FIELD_H
#define TP_EVAL_BULK_FIELD_H

#include "eval/evaluator.h"

enum { TP_MAX_AXES = 16, TP_MAX_FIELD_VALUES = 1 << 25 };

/* `variable` takes `size` values from `first`. Both are at least 0, and `size` at least 1. */
typedef struct tp_axis_range {
  const tp_expr *variable;
  int64_t first, size;
  const struct tp_axis_range *outer;
} tp_axis_range;

/* Some of the variables in scope, in the order of a loop nest. */
typedef struct tp_axes {
  size_t count;
  const tp_axis_range *ranges[TP_MAX_AXES];
} tp_axes;

/* Large memory, used again once two blocks have not needed it. */
typedef struct tp_pooled {
  struct tp_pooled *next;
  void *memory;
  size_t size;
  uint64_t last_block;
} tp_pooled;

/* Either `values`, or exact `elements` of `type` that lie in an input. */
typedef struct tp_field {
  const tp_value *values;
  const void *elements;
  tp_dtype type;
  int64_t start;
  size_t rank;
  const tp_expr *variables[TP_MAX_AXES];
  int64_t strides[TP_MAX_AXES];
  tp_pooled *owner;
} tp_field;

/* Start from {.evaluator = evaluator}, and end with tp_bulk_release(). */
typedef struct tp_bulk {
  tp_evaluator *evaluator;
  uint64_t block;
  /* For this block and the one before it, by parity. */
  tp_arena arenas[2];
  tp_table remembered[2];
  tp_pooled *pool;
  size_t fresh_bytes; /* Taken from the pool during this block. */
} tp_bulk;

void tp_bulk_next_block(tp_bulk *bulk);
void tp_bulk_release(tp_bulk *bulk);
static inline tp_arena *tp_bulk_arena(tp_bulk *bulk) {
  return &bulk->arenas[bulk->block % 2];
}
/* Not zeroed. */
tp_pooled *tp_bulk_take(tp_bulk *bulk, size_t count, size_t size);

/* What this block or the last worked out about `expr` over the same ranges. `*out_entry` is this
 * block's place for it. What the last block left must be copied there. */
const void *tp_bulk_recall(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope,
                           const tp_expr *purpose, tp_table_entry **out_entry);

const tp_axis_range *tp_range_of(const tp_axis_range *scope, const tp_expr *variable);
/* The number of points, or SIZE_MAX if it is above TP_MAX_FIELD_VALUES. */
size_t tp_axes_count(const tp_axes *axes);
/* 0 if the field does not vary with `variable`. */
int64_t tp_field_stride(const tp_field *field, const tp_expr *variable);
/* A dense field whose values the caller sets. */
tp_field *tp_field_new(tp_bulk *bulk, const tp_axes *axes, tp_value **out_values);

/* A field's offsets at the points of some axes, as rows along the last of those. */
typedef struct tp_walk_order {
  const int64_t *row_starts; /* Without the field's own start. */
  size_t row_count, row_size;
  int64_t step;
} tp_walk_order;
tp_walk_order tp_field_walk(tp_bulk *bulk, const tp_field *field, const tp_axes *axes);

static inline tp_number tp_field_element(const tp_field *field, int64_t at) {
  if (field->type == TP_F32) return (tp_number){.real = ((const float *)field->elements)[at]};
  return tp_load(field->type, field->elements, (size_t)at);
}

static inline void tp_field_read(const tp_field *field, int64_t offset, tp_value *out_value) {
  if (field->values)
    *out_value = field->values[field->start + offset];
  else
    *out_value = (tp_value){.number = tp_field_element(field, field->start + offset)};
}

static inline tp_value tp_field_at(const tp_field *field, int64_t offset) {
  tp_value value;
  tp_field_read(field, offset, &value);
  return value;
}

/* NULL if it would have too many axes or values. */
const tp_field *tp_bulk_evaluate(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope);

/* The sum over `summed` of `product`, an op of two factors, at the points of `kept`. NULL unless
 * the tuned kernels can compute it. */
const tp_field *tp_bulk_contract(tp_bulk *bulk, const tp_expr *reduction, const tp_expr *product,
                                 const tp_axis_range *scope, const tp_axes *kept,
                                 const tp_axes *summed);

#endif
