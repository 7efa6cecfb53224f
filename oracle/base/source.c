#include "base/source.h"

#include "base/arena.h"

#include <stdio.h>
#include <string.h>

enum { EXCERPT_WIDTH = 96, EXCERPT_LEAD = 40 };

const tp_source *tp_source_create(tp_arena *arena, const char *name, const char *text,
                                  size_t size) {
  if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
    text += 3;
    size -= 3;
  }
  const char *end = text + size;
  size_t line_count = 1;
  for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++) line_count++;
  size_t *line_starts = TP_NEW_ARRAY(arena, size_t, line_count);
  size_t line = 1;
  for (const char *at = text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
    line_starts[line++] = (size_t)(at - text) + 1;

  tp_source *source = TP_NEW(arena, tp_source);
  *source = (tp_source){tp_strdup(arena, name), text, size, line_starts, line_count};
  return source;
}

size_t tp_loc_line(tp_loc loc) {
  if (!loc.source) return 0;
  size_t low = 0, high = loc.source->line_count;
  while (high - low > 1) {
    const size_t middle = low + (high - low) / 2;
    if (loc.source->line_starts[middle] <= loc.offset)
      low = middle;
    else
      high = middle;
  }
  return low + 1;
}

size_t tp_loc_column(tp_loc loc) {
  return loc.source ? loc.offset - loc.source->line_starts[tp_loc_line(loc) - 1] + 1 : 0;
}

void tp_loc_excerpt(tp_loc loc, char *out_text, size_t capacity) {
  out_text[0] = '\0';
  if (!loc.source) return;
  const size_t column = tp_loc_column(loc) - 1;
  const size_t lead = column > EXCERPT_WIDTH - EXCERPT_LEAD ? EXCERPT_LEAD : column;
  const char *at = loc.source->text + loc.offset - lead;
  const char *end = loc.source->text + loc.source->size;

  /* One byte per column keeps the marker aligned, and control bytes off the terminal. */
  char quoted[EXCERPT_WIDTH + 1] = "", marker[EXCERPT_WIDTH + 1] = "";
  size_t width = 0;
  for (; width < EXCERPT_WIDTH && at < end && *at != '\n'; at++)
    quoted[width++] = (char)(*at >= ' ' && *at <= '~'     ? *at
                             : *at == '\t' || *at == '\r' ? ' '
                                                          : '?');
  const bool is_cut = at < end && *at != '\n' && *at != '\r';
  while (width > 0 && quoted[width - 1] == ' ') quoted[--width] = '\0';
  memset(marker, ' ', lead);
  marker[lead] = '^';
  for (size_t i = lead + 1; i < width && i - lead < loc.length; i++) marker[i] = '~';

  const bool is_shifted = lead < column;
  (void)snprintf(out_text, capacity, "%5zu | %s%s%s\n      | %s%s\n", tp_loc_line(loc),
                 is_shifted ? "... " : "", quoted, is_cut ? " ..." : "", is_shifted ? "    " : "",
                 marker);
}
