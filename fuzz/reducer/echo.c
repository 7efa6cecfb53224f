#include "reducer/echo.h"

#include "base/table.h"

#include "reducer/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *at;
  const char *file;     /* Whose aliases are expanded, or NULL. */
  const char *resume;   /* Where to go on at the end of an alias's line. */
  tp_table definitions; /* From a value's name to its latest definition in the generated text. */
} scanner;

static const char *find_alias(const char *file, span name) {
  const size_t length = (size_t)span_length(name);
  for (const char *line = file; *line == '#'; line += strcspn(line, "\n"), line += !!*line)
    if (strncmp(line, name.start, length) == 0 && strncmp(line + length, " = ", 3) == 0)
      return line + length + strlen(" = ");
  return NULL;
}

static span next_token(scanner *s) {
  if (s->resume && *s->at == '\n') {
    s->at = s->resume;
    s->resume = NULL;
  }
  s->at += strspn(s->at, s->resume ? " " : " \n");
  const bool is_word = isalnum((unsigned char)*s->at) || (*s->at && strchr("%#@", *s->at));
  span token = is_word ? span_of_name(s->at) : (span){s->at, s->at + !!*s->at};
  if (isdigit((unsigned char)*s->at) && *token.end == '+') token.end = span_of_name(token.end).end;
  const char *alias = *s->at == '#' && s->file && !s->resume ? find_alias(s->file, token) : NULL;
  s->at = alias ? alias : token.end;
  if (!alias) return token;
  s->resume = token.end;
  return next_token(s);
}

static bool is_definition(span name) {
  return *name.end == ':' || strncmp(name.end, " =", 2) == 0;
}

static bool same_value(scanner *mine, span a, scanner *theirs, span b) {
  tp_table_entry *x = tp_table_entry_for(&mine->definitions, a.start, (size_t)span_length(a));
  tp_table_entry *y = tp_table_entry_for(&theirs->definitions, b.start, (size_t)span_length(b));
  if (is_definition(a)) x->value = a.start;
  if (is_definition(b)) y->value = a.start;
  return x->value && x->value == y->value;
}

static bool same_float(span a, span b) {
  char *a_end, *b_end;
  return memchr(a.start, '.', (size_t)span_length(a)) &&
         memchr(b.start, '.', (size_t)span_length(b)) &&
         strtod(a.start, &a_end) == strtod(b.start, &b_end) && a_end == a.end && b_end == b.end;
}

bool is_echo(tp_arena *arena, const char *program, const char *output, const char *printed) {
  scanner mine = {.at = program, .definitions = {.arena = arena}};
  scanner theirs = {.at = printed, .file = output, .definitions = {.arena = arena}};
  for (span a; span_length(a = next_token(&mine));) {
    const span b = next_token(&theirs);
    const bool are_both_values = *a.start == '%' && *b.start == '%';
    if (are_both_values ? same_value(&mine, a, &theirs, b) : *a.start == '@' && *b.start == '@')
      continue;
    const bool is_same_text =
        span_length(a) == span_length(b) && memcmp(a.start, b.start, (size_t)span_length(a)) == 0;
    if (are_both_values || !(is_same_text || same_float(a, b))) return false;
  }
  return true;
}
