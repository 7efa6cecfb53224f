#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <tileproof/dtype.h>

static void append_formatted(tp_text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  const int needed = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (needed < 0) tp_raise(text->arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "a text is too long");
  const size_t length = text->length + (size_t)needed;
  while (length >= text->capacity)
    text->chars = tp_grow(text->arena, text->chars, text->capacity, &text->capacity, 1);
  (void)vsnprintf(text->chars + text->length, text->capacity - text->length, format, arguments);
  text->length = length;
}

void tp_append(tp_text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_formatted(text, format, arguments);
  va_end(arguments);
}

void tp_append_list(tp_text *text, const int64_t *values, size_t count) {
  tp_append(text, "[");
  for (size_t i = 0; i < count; i++) {
    if (values[i] == TP_DYNAMIC)
      tp_append(text, "%s?", i ? ", " : "");
    else
      tp_append(text, "%s%" PRId64, i ? ", " : "", values[i]);
  }
  tp_append(text, "]");
}

const char *tp_text_string(const tp_text *text) {
  return text->chars ? text->chars : "";
}

const char *tp_format(tp_arena *arena, const char *format, ...) {
  tp_text text = {.arena = arena};
  va_list arguments;
  va_start(arguments, format);
  append_formatted(&text, format, arguments);
  va_end(arguments);
  return text.chars;
}
