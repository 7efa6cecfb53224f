/* Input text and positions in it. */
#ifndef TP_BASE_SOURCE_H
#define TP_BASE_SOURCE_H

#include <stddef.h>

struct tp_arena;

typedef struct tp_source {
  const char *name;
  const char *text; /* Followed by a NUL, but may hold NULs too. */
  size_t size;
  const size_t *line_starts;
  size_t line_count;
} tp_source;

/* `length` bytes at `offset`. A NULL source means no position. */
typedef struct tp_loc {
  const tp_source *source;
  size_t offset, length;
} tp_loc;

#define TP_NOWHERE ((tp_loc){0})

/* Borrows `text`, which must end in a NUL, and skips a byte order mark. Copies `name`. */
const tp_source *tp_source_create(struct tp_arena *arena, const char *name, const char *text,
                                  size_t size);

/* Counted from 1. */
size_t tp_loc_line(tp_loc loc);
size_t tp_loc_column(tp_loc loc);

/* Quotes the line, cut to a readable width, over a line that marks the position. */
void tp_loc_excerpt(tp_loc loc, char *out_text, size_t capacity);

#endif
