/* Finding the first tensor at which two executions part. */
#ifndef TP_REFUTE_LOCATE_H
#define TP_REFUTE_LOCATE_H

#include "eval/schedule.h"
#include "eval/stored.h"

/* What a tensor held, in a form that no transpose, pack or padding with zeros changes. */
enum { TP_SUM, TP_SUM_OF_MAGNITUDES, TP_SUM_OF_SQUARES, TP_GREATEST, TP_LEAST, TP_FEATURE_COUNT };
typedef struct tp_imprint {
  const tp_tensor *tensor;
  double features[TP_FEATURE_COUNT];
  double ordered; /* A sum weighted by position, which a layout does change. */
  size_t count, undefined_count, nan_count;
} tp_imprint;

/* One imprint for each tensor of an execution, sources first. */
typedef TP_LIST(tp_imprint) tp_trace;

void tp_trace_add(tp_trace *trace, tp_arena *arena, const tp_tensor *tensor,
                  const tp_stored *stored);

/* Adds what another trace of the same inputs has for the tensor. False if it has nothing. */
bool tp_trace_repeat(tp_trace *trace, tp_arena *arena, const tp_trace *other,
                     const tp_tensor *tensor);

typedef enum tp_standing {
  TP_STANDING_MATCHED,   /* The other function has a tensor of the same numbers. */
  TP_STANDING_INNER,     /* It has none, but a tensor computed from this one is matched. */
  TP_STANDING_DIFFERENT, /* Neither. */
} tp_standing;

typedef struct tp_placed tp_placed;
struct tp_placed {
  const tp_node *node;
  const tp_imprint *imprint; /* NULL for a requirement. */
  const tp_placed *nearest;  /* In the other function; may be NULL. */
  double distance;           /* From that, relative. */
  tp_standing standing;
  uint64_t support; /* Stands for the set of arguments and weights that it depends on. */
};

typedef struct tp_parting {
  tp_schedule schedules[2];
  tp_placed *placed[2]; /* By position in the schedule. */
  /* Where each side first goes its own way. That of `before` may be NULL. */
  const tp_placed *first[2];
} tp_parting;

/* NULL if the traces are empty, or their results agree. Call it under tp_protect_deep(). */
const tp_parting *tp_find_parting(const tp_function *const sides[2], const tp_trace traces[2]);

/* NULL if that side does not compute the tensor outside its loops. */
const tp_placed *tp_placed_tensor(const tp_parting *parting, size_t side, const tp_tensor *tensor);
/* For a tensor of `before`: whether it is the very one that a tensor of `after` is matched with. */
bool tp_is_counterpart(const tp_parting *parting, const tp_placed *placed);
/* Whether a matched tensor and another held the same numbers in one order; and in one shape. */
bool tp_hold_one_sequence(const tp_placed *a, const tp_placed *b);
bool tp_hold_the_same(const tp_placed *a, const tp_placed *b);

#endif
