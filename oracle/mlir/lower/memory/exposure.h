/* Memory that ops without a model can reach. One that is given a memref may keep it, so from then
 * on each such op may read and write all of that allocation. */
#ifndef TP_MLIR_LOWER_MEMORY_EXPOSURE_H
#define TP_MLIR_LOWER_MEMORY_EXPOSURE_H

#include "base/text.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/occasion.h"

typedef TP_LIST(const tp_tensor *) tp_shown_values;

/* What an op may rely on in one allocation. `after` may give it more, but no less. */
typedef struct tp_guarantee {
  uint64_t sharing_nests; /* The parallel ones whose iterations all get this same memory. */
  int64_t alignment;
} tp_guarantee;

typedef TP_LIST(tp_guarantee) tp_guarantees;

bool tp_keeps_guarantees(const tp_guarantees *before, const tp_guarantees *after);

/* What an op can tell of memory: text and values that must be the same on both sides. */
typedef struct tp_sight {
  tp_text *description;
  tp_shown_values values;
  tp_guarantees guarantees;
  const tp_table *loops; /* Those in which such an op has run, as tp_find_occasion() has them. */
} tp_sight;

/* These two are false where an op that came earlier in a loop would reach the memory too. */
TP_MUST_USE bool tp_expose_buffer(tp_lowering *l, tp_sight *sight, const tp_memref *buffer);
TP_MUST_USE bool tp_expose_all(tp_lowering *l, tp_sight *sight);

bool tp_is_exposed(tp_lowering *l, const tp_allocation *allocation);
/* Adds what is exposed to `sight`. */
void tp_show_exposed(tp_lowering *l, const tp_occasion *occasion, tp_sight *sight);
/* Fills what is exposed with inputs, which are the same wherever `key` is. */
void tp_overwrite_exposed(tp_lowering *l, const tp_occasion *occasion, const char *key);

#endif
