#include "verify/json.h"

#include "base/lines.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

json_t *tp_json_text(const char *text) {
  if (!text) return json_null();
  json_t *whole = json_string(text);
  if (whole) return whole;

  static const char replacement[] = "\xEF\xBF\xBD";
  const size_t length = strlen(text);
  char *repaired = calloc(length + 1, sizeof replacement - 1);
  if (!repaired) return NULL;
  for (size_t at = 0, size = 0; at < length;) {
    const unsigned char lead = (unsigned char)text[at];
    const size_t width = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    json_t *character = at + width <= length ? json_stringn(text + at, width) : NULL;
    const size_t copied = character ? width : sizeof replacement - 1;
    memcpy(repaired + size, character ? text + at : replacement, copied);
    size += copied;
    at += character ? width : 1;
    json_decref(character);
  }
  whole = json_string(repaired);
  free(repaired);
  return whole;
}

json_t *tp_json_integers(const int64_t *values, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) json_array_append_new(list, json_integer(values[i]));
  return list;
}

json_t *tp_json_diagnostic(const tp_diagnostic *diagnostic) {
  json_t *object = json_pack("{s:o}", "message", tp_json_text(tp_diagnostic_message(diagnostic)));
  if (tp_diagnostic_line(diagnostic))
    json_object_update_new(object, json_pack("{s:o, s:I, s:I}", "file",
                                             tp_json_text(tp_diagnostic_file(diagnostic)), "line",
                                             (json_int_t)tp_diagnostic_line(diagnostic), "column",
                                             (json_int_t)tp_diagnostic_column(diagnostic)));
  return object;
}

const char *tp_json_field(const json_t *object, const char *name) {
  const char *text = json_string_value(json_object_get(object, name));
  return text ? text : "";
}

json_int_t tp_json_count(const json_t *object, const char *name) {
  return json_integer_value(json_object_get(object, name));
}

void tp_json_set_text(json_t *object, const char *name, const char *text) {
  if (text && *text) json_object_set_new(object, name, tp_json_text(text));
}

const char *tp_json_key(tp_arena *arena, const char *text) {
  const size_t capacity = 3 * strlen(text) + 1; /* U+FFFD has three bytes. */
  char *key = tp_alloc(arena, capacity, 1);
  json_t *valid = tp_json_text(text);
  if (!valid) tp_raise(arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
  memcpy(key, json_string_value(valid), json_string_length(valid));
  json_decref(valid);
  return key;
}

const char *tp_json_dump(tp_arena *arena, const json_t *value, size_t flags) {
  const size_t size = json_dumpb(value, NULL, 0, flags);
  char *text = tp_alloc(arena, size + 2, 1);
  text[json_dumpb(value, text, size, flags)] = '\n';
  return text;
}

void tp_write_json(tp_arena *arena, const char *path, const json_t *value) {
  tp_write_text(arena, path, tp_json_dump(arena, value, JSON_INDENT(2)));
}

json_t *tp_read_json(tp_arena *arena, const char *path, const char *what, int format) {
  json_error_t error;
  json_t *object = json_loads(tp_read_text(arena, path), 0, &error);
  if (!object)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s:%d:%d: not a %s: %s", path, error.line,
             error.column, what, error.text);
  const json_int_t found = json_integer_value(json_object_get(object, "format"));
  if (found >= 1 && found <= format) return object;
  json_decref(object);
  if (found < 1)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not a %s: it has no format number",
             path, what);
  tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
           "%s is a %s of format %lld, which needs a later tileproof", path, what, found);
}

const char *tp_markup(tp_arena *arena, const char *text) {
  static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#10;"};
  text = tp_json_key(arena, text);
  /* U+FFFE and U+FFFF are UTF-8, but not XML. */
  text =
      tp_replace_all(arena, tp_replace_all(arena, text, "\xEF\xBF\xBE", "?"), "\xEF\xBF\xBF", "?");
  return tp_escape(arena, text, "&<>\"\n", escapes);
}
