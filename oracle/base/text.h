/* Building strings in an arena. */
#ifndef TP_BASE_TEXT_H
#define TP_BASE_TEXT_H

#include "base/arena.h"

/* Start from {.arena = arena}. */
typedef struct tp_text {
  tp_arena *arena;
  char *chars;
  size_t length, capacity;
} tp_text;

void tp_append(tp_text *text, const char *format, ...) TP_PRINTF(2, 3);
/* Appends "[2, 3]", with `?` for TP_DYNAMIC. */
void tp_append_list(tp_text *text, const int64_t *values, size_t count);
/* Never NULL. */
const char *tp_text_string(const tp_text *text);

const char *tp_format(tp_arena *arena, const char *format, ...) TP_PRINTF(2, 3);

#endif
