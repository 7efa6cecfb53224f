/* The ops of an MLIR text, found from its lines and brackets alone, so that a text with ops that
 * tileproof cannot read can still be reduced. */
#ifndef TP_REDUCER_OUTLINE_H
#define TP_REDUCER_OUTLINE_H

#include "base/text.h"

typedef struct span {
  const char *start, *end;
} span;

typedef struct outline_op {
  span text;             /* Whole lines. */
  span result;           /* "%name" or "#alias"; empty if it has none. */
  const char *name;      /* Where the op's name starts. */
  const char *scope_end; /* Of the block that holds it. */
  int depth;
  size_t parent; /* A position in the outline, or OUTLINE_TOP. */
} outline_op;

#define OUTLINE_TOP SIZE_MAX

typedef TP_LIST(outline_op) outline;

/* In the order of the text. */
outline tp_outline_read(tp_arena *arena, const char *text);

bool tp_outline_op_is(const outline_op *op, const char *name);
/* The type of its one result, or an empty span. */
span tp_outline_result_type(const outline_op *op);

int tp_span_length(span of);
/* The "%name" or "#name" that starts at `at`. */
span tp_span_of_name(const char *at);
/* The first use of `name` in `within`, or NULL. */
const char *tp_span_find_name(span within, span name);
/* The first of `stops` that is outside any bracket opened from `at` on, or `end`. */
const char *tp_skip_brackets_to(const char *at, const char *end, const char *stops);

/* `text` with `part`, which lies in it, replaced. */
const char *tp_splice(tp_arena *arena, const char *text, span part, const char *replacement);

#endif
