#include "harness/dumps.h"

#include <string.h>

/* From past `IR Dump After ` or `IR Dump Before `:
 *   name `Failed`? `(` flag `)` ...       up to LLVM 22
 *   name `Failed`? `:` flag options? ...  later */
static const char *pass_of_heading(tp_arena *arena, const char *name) {
  const char *flag = tp_find_in_line(name, ": "), *bracket = tp_find_in_line(name, " (");
  if (bracket && (!flag || bracket < flag)) flag = strchr("')", bracket[2]) ? NULL : bracket;
  const size_t length = flag ? strcspn(flag + 2, " (){\r\n") : 0;
  if (length && flag[2] != '/') return tp_strndup(arena, flag + 2, length);
  size_t name_length = strcspn(name, " \r\n");
  if (name_length && name[name_length - 1] == ':') name_length--;
  return tp_strndup(arena, name, name_length);
}

static bool has_failed(const char *heading) {
  return tp_find_in_line(heading, " Failed ") || tp_find_in_line(heading, " Failed:");
}

/* A dump is aliases, one op, and maybe more aliases and resources. Only the op's first and last
 * lines start at the margin. */
static const char *end_of_dump(const char *line) {
  bool has_op = false;
  for (; *line && !tp_starts_with(line, "// -----"); line = tp_next_line(line)) {
    if (strchr(" \r\n#!}^", *line) || tp_starts_with(line, "{-#")) continue;
    if (has_op) break;
    has_op = true;
  }
  return line;
}

pass_dump tp_dump_of_text(const char *pass, const char *text) {
  return (pass_dump){.pass = pass, .text = text, .length = strlen(text)};
}

void tp_pass_log_read(tp_arena *arena, const char *text, pass_log *log) {
  size_t number = 1;
  bool starts_input = false;
  for (const char *line = text; *line; line = tp_next_line(line), number++) {
    if (!tp_starts_with(line, "// ")) continue;
    const char *heading = tp_find_in_line(line, "IR Dump ");
    starts_input |= !heading && tp_starts_with(line, "// -----");
    if (!heading || has_failed(heading)) continue;
    const char *start = tp_next_line(line), *after = tp_find_in_line(heading, "Dump After ");
    const pass_dump dump = {after ? pass_of_heading(arena, after + strlen("Dump After ")) : NULL,
                            start, (size_t)(end_of_dump(start) - start), number, starts_input};
    TP_PUSH(arena, *log, dump);
    starts_input = false;
  }
}

const char *tp_last_pass_begun(tp_arena *arena, const char *text) {
  static const char heading[] = "IR Dump Before ";
  const char *last = NULL;
  for (const char *at = text; (at = strstr(at, heading)); at++) last = at;
  return last ? pass_of_heading(arena, last + strlen(heading)) : NULL;
}
