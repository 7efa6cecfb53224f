/* Every element of a tensor, in memory. */
#ifndef TP_EVAL_STORED_H
#define TP_EVAL_STORED_H

#include "base/array.h"
#include "eval/value.h"

/* Why an element has no value. The larger of two marks is the one that spreads. */
enum { TP_MARK_NONE, TP_MARK_UNINITIALISED, TP_MARK_UNKNOWN, TP_MARK_POISON };

typedef struct tp_stored {
  tp_dtype storage; /* Holds every value of the tensor's type, and may be wider. */
  size_t rank, count;
  int64_t shape[TP_MAX_RANK];
  void *elements; /* As in a tp_array of `storage`. */
  int64_t trips;  /* For a carried tensor: after how many iterations. */
  uint8_t *marks; /* NULL while every element has a value. */
} tp_stored;

static inline tp_value tp_marked_value(tp_number number, uint8_t mark) {
  if (!mark) return tp_exactly(number);
  if (mark == TP_MARK_UNKNOWN) return tp_no_value(TP_VALUE_UNKNOWN);
  return (tp_value){.state = TP_VALUE_UNDEFINED, .number.integer = mark == TP_MARK_POISON};
}

static inline uint8_t tp_mark_of(const tp_value *value) {
  if (!value->state) return TP_MARK_NONE;
  if (value->state == TP_VALUE_UNKNOWN) return TP_MARK_UNKNOWN;
  return value->number.integer ? TP_MARK_POISON : TP_MARK_UNINITIALISED;
}

static inline tp_value tp_stored_value(const tp_stored *stored, size_t position) {
  return tp_marked_value(tp_load(stored->storage, stored->elements, position),
                         stored->marks ? stored->marks[position] : TP_MARK_NONE);
}

#endif
