/* The regions that say how many workgroups run a function: that of its export, and later that of
 * its `iree_codegen.dispatch_config`. */
#ifndef TP_MLIR_DIALECTS_IREE_COUNTS_H
#define TP_MLIR_DIALECTS_IREE_COUNTS_H

#include "mlir/syntax/module.h"
#include "mlir/syntax/parser.h"

typedef struct tp_count_region {
  tp_loc text;                           /* Of the whole op. */
  const tp_region *body;                 /* NULL if it cannot be read. */
  bool is_pending;                       /* It stands for what the function's hints will say. */
  bool splits_reduction;                 /* It is pending, and will be more than the hints say. */
  size_t first, end;                     /* Where in the source its function may start. */
  const struct tp_count_region *earlier; /* Of the same name. */
} tp_count_region;

/* Adds those in `text`, which is all of one op, to `symbols`. Leaves the parser where it is. */
void tp_note_count_regions(tp_parser *p, tp_loc text, tp_symbols *symbols);
/* Whether `text` holds an op that stands for a count which code generation will work out. */
bool tp_is_pending_count(tp_loc text);
/* NULL if it has none. */
const tp_count_region *tp_count_region_of(const tp_func *func);

/* Its op with the aliases spelled out, to be put in another file. */
const char *tp_count_region_text(tp_arena *arena, const tp_count_region *count);

#endif
