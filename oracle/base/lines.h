/* Looking through text line by line, and small edits of it. */
#ifndef TP_BASE_LINES_H
#define TP_BASE_LINES_H

#include "base/text.h"

typedef TP_LIST(const char *) tp_strings;

bool tp_starts_with(const char *text, const char *prefix);
/* The start of the next line, or the end of the text. */
const char *tp_next_line(const char *line);
/* Where `needle` first is before the end of the line, or NULL. */
const char *tp_find_in_line(const char *line, const char *needle);
/* A copy of the text from `at` to the end of its line, without the line's ending. */
const char *tp_rest_of_line(tp_arena *arena, const char *at);
size_t tp_count_lines(const char *text);

const char *tp_replace_all(tp_arena *arena, const char *text, const char *from, const char *to);
/* Replaces each of `special` by its entry in `escapes`, and other control characters by `?`. */
const char *tp_escape(tp_arena *arena, const char *text, const char *special,
                      const char *const *escapes);
/* As one word of a POSIX shell. */
const char *tp_shell_quote(tp_arena *arena, const char *word);

#endif
