#include "harness/gate/directives.h"

#include "mlir/syntax/ir.h"
#include "mlir/syntax/tokens.h"

#include <string.h>
#include <tileproof/number.h>

static const char *argument_of(const char *text, const char *keyword) {
  const size_t length = strlen(keyword);
  if (!tp_starts_with(text, keyword) || (text[length] && text[length] != ' ')) return NULL;
  return text + length + strspn(text + length, " ");
}

/* Empty unless each word is a type. */
static tp_dtypes types_in(tp_arena *arena, const char *words) {
  tp_dtypes types = {0};
  while (words && *words) {
    const size_t length = strcspn(words, " ,");
    const tp_dtype type = tp_dtype_from_name(words, length);
    if (type == TP_DTYPE_NONE) return (tp_dtypes){0};
    TP_PUSH(arena, types, type);
    words += length + strspn(words + length, " ,");
  }
  return types;
}

static void read_directive(tp_arena *arena, directives *found, char *text) {
  for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]);)
    text[--length] = '\0';
  const char *reason = argument_of(text, "skip"), *condition = argument_of(text, "assume");
  const tp_dtypes types = types_in(arena, argument_of(text, "precision"));
  if (reason && *reason)
    found->why_skipped = reason;
  else if (condition && *condition)
    TP_PUSH(arena, found->terms.assumptions, condition);
  else if (types.count)
    found->terms.precisions = types;
  else if (strcmp(text, "zero-empty") == 0)
    found->terms.zeroes_empty = true;
  else
    found->error = tp_format(arena,
                             "the comment `tileproof: %s` is none of `skip REASON`, `assume "
                             "CONDITION`, `precision TYPE` and `zero-empty`",
                             text);
}

static void read_lines(tp_arena *arena, directives *found, const char *label, const char *line,
                       const char *end) {
  for (; line < end && *line; line = tp_next_line(line)) {
    const char *comment = tp_find_in_line(line, "//");
    if (!comment) continue;
    comment += strspn(comment, "/ \t");
    if (!tp_starts_with(comment, label)) continue;
    comment += strlen(label);
    comment += strspn(comment, " \t");
    read_directive(arena, found, tp_strndup(arena, comment, strcspn(comment, "\r\n")));
  }
}

directives tp_file_directives(tp_arena *arena, const char *text, const tp_verify_options *options) {
  directives found = {.terms = {.options = options}};
  read_lines(arena, &found, "tileproof-file:", text, text + strlen(text));
  return found;
}

static const char *by_position(tp_arena *arena, const char *condition,
                               const tp_ssa_list *arguments) {
  tp_text text = {.arena = arena};
  for (tp_token token = tp_token_at(condition); *token.start; token = tp_token_at(token.end)) {
    size_t i = 0;
    while (i < arguments->count && !tp_token_is(token, arguments->items[i]->name)) i++;
    if (i == arguments->count) continue;
    tp_append(&text, "%.*s%%arg%zu", (int)(token.start - condition), condition, i);
    condition = token.end;
  }
  tp_append(&text, "%s", condition);
  return text.chars;
}

directives tp_function_directives(tp_arena *arena, const directives *file, const char *start,
                                  const char *end, const tp_func *written) {
  directives found = *file;
  found.terms.assumptions = (tp_strings){0};
  for (size_t i = 0; i < file->terms.assumptions.count; i++)
    TP_PUSH(arena, found.terms.assumptions, file->terms.assumptions.items[i]);
  read_lines(arena, &found, "tileproof:", start, end);
  tp_strings *conditions = &found.terms.assumptions;
  for (size_t i = 0; written && i < conditions->count; i++)
    conditions->items[i] = by_position(arena, conditions->items[i], &written->body->arguments);
  return found;
}
