#include "mlir/syntax/canonical.h"

#include "base/lines.h"
#include "base/object.h"
#include "mlir/dialects/iree/counts.h"
#include "mlir/syntax/parser.h"
#include "mlir/syntax/tokens.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  tp_arena *arena;
  const tp_source *source;
  tp_text text;
  tp_table aliases; /* To the tp_loc of a definition; read when one is first needed. */
  bool has_aliases;
  tp_table values;                   /* To their numbers. */
  TP_LIST(tp_table_entry *) visible; /* Those of `values`, with NULL where a brace opened. */
  size_t value_count, depth;
} speller;

/* Past the brackets that open at `token`. */
static const char *end_of_group(tp_token token) {
  for (size_t depth = 0; *token.start; token = tp_token_at(token.end)) {
    depth += strchr("([{<", *token.start) != NULL;
    const bool is_comparison = *token.start == '>' && *token.end == '=';
    if (strchr(")]}>", *token.start) && !is_comparison && --depth == 0) break;
  }
  return token.end;
}

/* A definition ends with the first line that leaves no bracket open. */
static const char *end_of_definition(const char *at) {
  for (tp_token token = tp_token_at(at); *token.start; token = tp_token_at(at)) {
    at = strchr("([{<", *token.start) ? end_of_group(token) : token.end;
    if (memchr(at, '\n', (size_t)(tp_token_at(at).start - at))) break;
  }
  return at;
}

static const tp_loc *alias_of(speller *s, tp_token name) {
  for (size_t i = 0; !s->has_aliases && i < s->source->line_count; i++) {
    const char *line = s->source->text + s->source->line_starts[i];
    line += strspn(line, " \t");
    if (*line != '#' && *line != '!') continue;
    const tp_token defined = tp_token_at(line), sign = tp_token_at(defined.end);
    if (*sign.start != '=') continue;
    const tp_loc value = {s->source, (size_t)(sign.end - s->source->text),
                          (size_t)(end_of_definition(sign.end) - sign.end)};
    tp_table_entry_for(&s->aliases, defined.start, tp_token_length(defined))->value =
        TP_COPY_ARRAY(s->arena, tp_loc, &value, 1);
  }
  s->has_aliases = true;
  return tp_table_get(&s->aliases, name.start, tp_token_length(name));
}

static void emit(speller *s, const char *start, size_t length) {
  tp_text *text = &s->text;
  while (!text->chars || text->length + length + 2 > text->capacity)
    text->chars = tp_grow(s->arena, text->chars, text->capacity, &text->capacity, 1);
  if (text->length && tp_continues_word(text->chars[text->length - 1]) && tp_continues_word(*start))
    text->chars[text->length++] = ' ';
  memcpy(text->chars + text->length, start, length);
  text->chars[text->length += length] = '\0';
}

static void emit_string(speller *s, const char *text) {
  emit(s, text, strlen(text));
}

/* Values and blocks are numbered as they first appear, and forgotten when their braces close. */
static void emit_value(speller *s, tp_token name) {
  tp_table_entry *entry = tp_table_entry_for(&s->values, name.start, tp_token_length(name));
  if (!entry->value) {
    entry->value = tp_format(s->arena, "%c%zu", *name.start, s->value_count++);
    TP_PUSH(s->arena, s->visible, entry);
  }
  emit_string(s, entry->value);
}

static void close_braces(speller *s) {
  for (tp_table_entry *entry; s->visible.count && (entry = s->visible.items[--s->visible.count]);)
    entry->value = NULL;
}

/* 2.500000e+01 and 25.0 are both 0.25e2. False if it is no float. */
static bool emit_float(speller *s, tp_token number) {
  const size_t whole = strspn(number.start, "0123456789");
  if (!whole || number.start[whole] != '.') return false;
  const size_t fraction = strspn(number.start + whole + 1, "0123456789");
  char *end = (char *)number.start + whole + 1 + fraction;
  const long stated = (*end | 0x20) == 'e' ? strtol(end + 1, &end, 10) : 0;
  if (end != number.end || stated < -9999 || stated > 9999) return false;
  const char *digits = tp_format(s->arena, "%.*s%.*s", (int)whole, number.start, (int)fraction,
                                 number.start + whole + 1);
  const size_t zeros = strspn(digits, "0");
  size_t length = whole + fraction;
  while (length > zeros && digits[length - 1] == '0') length--;
  emit_string(s, length == zeros ? "0.0"
                                 : tp_format(s->arena, "0.%.*se%ld", (int)(length - zeros),
                                             digits + zeros, stated + (long)whole - (long)zeros));
  return true;
}

static void spell(speller *s, tp_loc text) {
  for (TP_EACH_TOKEN(token, text)) {
    const char first = *token.start;
    const tp_loc *alias = first == '#' || first == '!' ? alias_of(s, token) : NULL;
    if (alias && *tp_token_at(token.end).start == '=' && !s->visible.count) {
      token.end = s->source->text + alias->offset + alias->length;
    } else if (alias && s->depth < TP_MAX_NESTING) {
      s->depth++;
      spell(s, *alias);
      s->depth--;
    } else if (tp_token_is(token, "loc") && *token.end == '(') {
      token.end = end_of_group(tp_token_at(token.end));
    } else if (first == '%' || first == '^') {
      emit_value(s, token);
    } else if (!emit_float(s, token)) {
      emit(s, token.start, tp_token_length(token));
      if (first == '{') TP_PUSH(s->arena, s->visible, NULL);
      if (first == '}') close_braces(s);
    }
  }
}

/* What IREE's microkernels mean does not depend on the file. */
static bool is_microkernel(const tp_func *func, tp_token token) {
  const tp_func *declared =
      tp_table_get(&func->symbols->funcs, token.start + 1, tp_token_length(token) - 1);
  return tp_starts_with(token.start, "@iree_uk_") && !(declared && declared->body);
}

static bool is_reference(const tp_func *func, tp_token token) {
  if (*token.start == '@')
    return !tp_token_is(tp_token_content(token), func->name) && !is_microkernel(func, token);
  return tp_token_is(token, "dense_resource");
}

bool tp_refers_to_others(const tp_func *func) {
  for (TP_EACH_TOKEN(token, func->text))
    if (is_reference(func, token)) return true;
  return false;
}

typedef TP_LIST(const tp_func *) func_list;

/* The function and those that it names, or none if it names anything else. */
static func_list closure_of(tp_arena *arena, const tp_func *root) {
  func_list found = {0};
  tp_table seen = {.arena = arena};
  TP_PUSH(arena, found, root);
  tp_table_entry_at(&seen, root)->value = root;
  for (size_t i = 0; i < found.count; i++) {
    const tp_func *func = found.items[i];
    for (TP_EACH_TOKEN(token, func->text)) {
      if (!is_reference(func, token)) continue;
      const tp_token name = tp_token_content(token);
      const tp_func *callee =
          tp_find_callee(func, tp_strndup(arena, name.start, tp_token_length(name)));
      if (!callee || *token.start != '@') return (func_list){0};
      tp_table_entry *entry = tp_table_entry_at(&seen, callee);
      if (!entry->value) TP_PUSH(arena, found, callee);
      entry->value = callee;
    }
  }
  return found;
}

static speller speller_for(tp_arena *arena, const tp_source *source) {
  return (speller){.arena = arena,
                   .source = source,
                   .text = {.arena = arena},
                   .aliases = {.arena = arena},
                   .values = {.arena = arena}};
}

const char *tp_canonical_span(tp_arena *arena, tp_loc text) {
  speller s = speller_for(arena, text.source);
  TP_PUSH(arena, s.visible, NULL);
  spell(&s, text);
  return tp_text_string(&s.text);
}

/* The type of a single result may be written with or without them. */
static const char *without_last_parentheses(tp_arena *arena, const char *text) {
  size_t at = strlen(text);
  if (!at || text[at - 1] != ')') return text;
  const size_t last = at - 1;
  for (size_t depth = 0; at-- > 0;) {
    depth += text[at] == ')';
    if (text[at] == '(' && --depth == 0)
      return tp_format(arena, "%.*s%.*s", (int)at, text, (int)(last - at - 1), text + at + 1);
  }
  return text;
}

const char *tp_canonical_op_text(tp_arena *arena, const tp_operation *op) {
  const tp_source *source = op->text.source;
  const tp_token name = tp_token_at(source->text + op->loc.offset);
  const size_t end = op->text.offset + op->text.length;
  if (*name.start != '"')
    return tp_canonical_span(arena, (tp_loc){source, op->loc.offset, end - op->loc.offset});
  const size_t start = (size_t)(end_of_group(tp_token_at(name.end)) - source->text);
  TP_ASSERT(start <= end);
  const char *rest = tp_canonical_span(arena, (tp_loc){source, start, end - start});
  return tp_format(arena, "%s %s", op->name, without_last_parentheses(arena, rest));
}

const char *tp_canonical_text(tp_arena *arena, const tp_func *func) {
  const tp_source *source = func->text.source;
  speller s = speller_for(arena, source);
  const func_list closure = closure_of(arena, func);
  if (!closure.count) spell(&s, (tp_loc){source, 0, source->size});
  for (size_t i = 0; i < closure.count; i++) {
    TP_PUSH(arena, s.visible, NULL);
    spell(&s, closure.items[i]->text);
    close_braces(&s);
  }
  const tp_count_region *count = tp_count_region_of(func);
  if (closure.count && count && !count->is_pending) spell(&s, count->text);
  /* An alias may hold a resource. */
  if (closure.count && strstr(tp_text_string(&s.text), "dense_resource"))
    spell(&s, (tp_loc){source, 0, source->size});
  return tp_text_string(&s.text);
}

typedef struct {
  const tp_func *a, *b;
  bool *are_same;
} echo_test;

static void compare_texts(tp_arena *arena, const void *argument) {
  const echo_test *test = argument;
  *test->are_same =
      strcmp(tp_canonical_text(arena, test->a), tp_canonical_text(arena, test->b)) == 0;
}

bool tp_is_echo(tp_context *ctx, const tp_func *a, const tp_func *b) {
  bool are_same = false;
  tp_propagate(ctx, tp_with_scratch(ctx, compare_texts, &(echo_test){a, b, &are_same}));
  return are_same;
}
