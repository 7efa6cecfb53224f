#include "reducer/outline.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

int tp_span_length(span of) {
  return (int)(of.end - of.start);
}

span tp_span_of_name(const char *at) {
  span name = {at, at + 1};
  while (is_name_character(*name.end) || (*name.end == '-' && is_name_character(name.end[1])))
    name.end++;
  return name;
}

const char *tp_span_find_name(span within, span name) {
  const size_t length = (size_t)tp_span_length(name);
  for (const char *at = within.start; at < within.end; at++)
    if (*at == *name.start && strncmp(at, name.start, length) == 0 &&
        tp_span_of_name(at).end == at + length)
      return at;
  return NULL;
}

const char *tp_skip_brackets_to(const char *at, const char *end, const char *stops) {
  for (int depth = 0; at < end; at++) {
    if (at[0] == '-' && at[1] == '>')
      at++;
    else if (!depth && strchr(stops, *at))
      return at;
    else
      depth += !!strchr("([{<", *at) - !!strchr(")]}>", *at);
  }
  return end;
}

const char *tp_splice(tp_arena *arena, const char *text, span part, const char *replacement) {
  return tp_format(arena, "%.*s%s%s", (int)(part.start - text), text, replacement, part.end);
}

/* op ::= [result (`,` result)* `=`] (dialect `.` name | `"` | `return` | `module`) */
static bool starts_op(const char *at, outline_op *op) {
  op->result = (span){at, at};
  op->name = at;
  if (*at == '%' || *at == '#' || *at == '!') {
    const char *sign = at + strcspn(at, "=([<\n");
    if (*sign != '=') return false;
    if (!memchr(at, ',', (size_t)(sign - at))) op->result = tp_span_of_name(at);
    op->name = sign + 1 + strspn(sign + 1, " ");
    return true;
  }
  const char *name = at + (*at == '"');
  if (!isalpha((unsigned char)*name)) return false;
  const span word = tp_span_of_name(name);
  return memchr(name, '.', (size_t)tp_span_length(word)) || tp_outline_op_is(op, "return") ||
         tp_outline_op_is(op, "module");
}

/* Moves past one line, counting its braces. */
static const char *scan_line(const char *at, int *depth) {
  bool is_quoted = false;
  for (; *at && *at != '\n'; at++) {
    if (is_quoted && at[0] == '\\' && at[1] == '"')
      at++;
    else if (*at == '"')
      is_quoted = !is_quoted;
    else if (!is_quoted && at[0] == '/' && at[1] == '/')
      at += strcspn(at, "\n") - 1;
    else if (!is_quoted)
      *depth += (*at == '{') - (*at == '}');
  }
  return *at ? at + 1 : at;
}

/* Ends the open ops that are at least `depth` deep. Returns the innermost one left. */
static size_t close_ops(outline *ops, size_t open, int depth, const char *line) {
  for (; open != OUTLINE_TOP && ops->items[open].depth >= depth; open = ops->items[open].parent)
    ops->items[open].text.end = line;
  return open;
}

outline tp_outline_read(tp_arena *arena, const char *text) {
  outline ops = {0};
  size_t open = OUTLINE_TOP;
  int depth = 0;
  const char *line = text;
  for (; *line; line = scan_line(line, &depth)) {
    const char *first = line + strspn(line, " \t");
    outline_op op = {.text = {line, line}, .depth = depth};
    const bool is_op = starts_op(first, &op);
    if (is_op || *first == '}' || *first == '^' || strncmp(first, "//", 2) == 0)
      open = close_ops(&ops, open, depth, line);
    if (!is_op) continue;
    op.parent = open;
    open = ops.count;
    TP_PUSH(arena, ops, op);
  }
  close_ops(&ops, open, INT32_MIN, line);
  for (size_t i = 0; i < ops.count; i++) {
    outline_op *op = &ops.items[i];
    op->scope_end = op->parent == OUTLINE_TOP ? line : ops.items[op->parent].text.end;
  }
  return ops;
}

bool tp_outline_op_is(const outline_op *op, const char *name) {
  return strncmp(op->name, name, strlen(name)) == 0 && !is_name_character(op->name[strlen(name)]);
}

static span type_at(const char *at, const char *end) {
  at += strspn(at, " (");
  return (span){at, tp_skip_brackets_to(at, end, " ,){\r\n")};
}

span tp_outline_result_type(const outline_op *op) {
  span type = {0};
  if (*op->result.start != '%' || *op->result.end == ':' || !tp_span_length(op->result))
    return type;
  /* The last type after `:`, `->`, `to` or `into`; or that of `outs`, for an op that has none. */
  const char *end = op->text.end;
  for (const char *at = op->name; (at = tp_skip_brackets_to(at, end, " \n")) < end; at++) {
    static const char *const marks[] = {" : ", " -> ", " to ", " into "};
    for (size_t i = 0; i < TP_COUNT(marks); i++)
      if (strncmp(at, marks[i], strlen(marks[i])) == 0 && at[strlen(marks[i])] != '%')
        type = type_at(at + strlen(marks[i]), end);
    const char *colon =
        strncmp(at + 1, "outs(", 5) == 0 ? memchr(at, ':', (size_t)(end - at)) : NULL;
    if (colon) type = type_at(colon + 1, end);
  }
  return type;
}
