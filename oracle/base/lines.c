#include "base/lines.h"

#include <string.h>

bool tp_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *tp_next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

const char *tp_find_in_line(const char *line, const char *needle) {
  for (; *line && *line != '\n'; line++)
    if (*line == *needle && tp_starts_with(line, needle)) return line;
  return NULL;
}

const char *tp_rest_of_line(tp_arena *arena, const char *at) {
  return tp_strndup(arena, at, strcspn(at, "\r\n"));
}

size_t tp_count_lines(const char *text) {
  size_t count = 0;
  for (; *text; text = tp_next_line(text)) count++;
  return count;
}

const char *tp_replace_all(tp_arena *arena, const char *text, const char *from, const char *to) {
  tp_text result = {.arena = arena};
  for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
    tp_append(&result, "%.*s%s", (int)(found - text), text, to);
  tp_append(&result, "%s", text);
  return result.chars;
}

const char *tp_shell_quote(tp_arena *arena, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=+.,/:@%";
  if (*word && !word[strspn(word, plain)]) return word;
  return tp_format(arena, "'%s'", tp_replace_all(arena, word, "'", "'\\''"));
}

const char *tp_escape(tp_arena *arena, const char *text, const char *special,
                      const char *const *escapes) {
  tp_text escaped = {.arena = arena};
  for (; *text; text++) {
    const char *found = strchr(special, *text);
    if (found)
      tp_append(&escaped, "%s", escapes[found - special]);
    else
      tp_append(&escaped, "%c", (unsigned char)*text < ' ' && *text != '\t' ? '?' : *text);
  }
  return tp_text_string(&escaped);
}
