/* An operand's memory: guard pages on both sides, and marker bytes around and between its rows. */
#ifndef TP_SWEEP_MEMORY_H
#define TP_SWEEP_MEMORY_H

#include "base/arena.h"

#include <tileproof/contract.h>

typedef struct tp_placement {
  int place; /* TP_PLACE_* */
  size_t shift, alignment, readable_after;
  unsigned char marker;
} tp_placement;

typedef struct tp_watched {
  char *start;
  size_t size;
  const char *snapshot;
} tp_watched;

/* Start from {0}. The mapping is kept from one operand to the next. */
typedef struct tp_guarded {
  char *mapping;
  size_t mapping_size;
  bool is_sparse; /* Only the pages around the rows are accessible. */
  tp_watched *watched;
  size_t watched_count;
} tp_guarded;

/* Sets buffer->data. False if there is no address space for huge strides. */
TP_MUST_USE bool tp_guarded_place(tp_guarded *memory, tp_arena *arena, tp_buffer *buffer,
                                  tp_placement placement);
void tp_guarded_release(tp_guarded *memory);

void tp_guarded_snapshot(tp_guarded *memory, tp_arena *arena);
/* The first byte that differs from the snapshot, or NULL. */
const char *tp_guarded_first_change(const tp_guarded *memory);

#endif
