/* Words, strings, punctuation and brackets. The source ends in a NUL, which stops every scan. */
#include "base/text.h"
#include "mlir/syntax/parser.h"

#include <string.h>

void tp_move_to(tp_parser *p, size_t offset) {
  const char *text = p->source->text;
  p->previous_end = offset;
  for (;;) {
    const char c = text[offset];
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      offset++;
    } else if (c == '/' && text[offset + 1] == '/') {
      while (offset < p->source->size && text[offset] != '\n' && text[offset] != '\r') offset++;
    } else {
      break;
    }
  }
  p->at = offset;
}

size_t tp_word_length(const tp_parser *p) {
  const char *word = p->source->text + p->at;
  size_t length = 0;
  if (tp_is_letter(word[0]))
    while (tp_continues_word(word[length])) length++;
  return length;
}

size_t tp_name_length(const tp_parser *p) {
  const char *name = p->source->text + p->at;
  if (!name[0] || !strchr("%#!^", name[0])) return 0;
  size_t length = 1;
  if (tp_is_digit(name[1]))
    while (tp_is_digit(name[length])) length++;
  else
    while (tp_continues_word(name[length]) || name[length] == '-') length++;
  return length > 1 ? length : 0;
}

bool tp_peek(const tp_parser *p, const char *text) {
  const char *next = p->source->text + p->at;
  if (*next != *text) return false;
  const size_t length = strlen(text);
  return strncmp(next, text, length) == 0 &&
         !(tp_continues_word(text[length - 1]) && tp_continues_word(next[length]));
}

bool tp_accept(tp_parser *p, const char *text) {
  if (!tp_peek(p, text)) return false;
  tp_move_to(p, p->at + strlen(text));
  return true;
}

void tp_expect(tp_parser *p, const char *text) {
  if (!tp_accept(p, text)) tp_expected(p, tp_format(p->arena, "`%s`", text));
}

bool tp_list_continues(tp_parser *p, const char *close, size_t count) {
  if (tp_accept(p, close)) return false;
  if (count > 0 && !tp_accept(p, ",")) tp_expected(p, tp_format(p->arena, "`,` or `%s`", close));
  return true;
}

tp_loc tp_here(const tp_parser *p) {
  const size_t length = tp_word_length(p) + tp_name_length(p);
  return (tp_loc){p->source, p->at, length ? length : 1};
}

tp_loc tp_since(const tp_parser *p, size_t start) {
  return (tp_loc){p->source, start, p->previous_end > start ? p->previous_end - start : 0};
}

void tp_expected(const tp_parser *p, const char *what) {
  const tp_loc loc = tp_here(p);
  const unsigned char next = (unsigned char)tp_next_char(p);
  if (p->at == p->source->size)
    tp_raise(p->ctx, TP_INVALID_INPUT, (tp_loc){p->source, p->previous_end, 1},
             "expected %s, found the end of the file", what);
  if (next < ' ' || next > '~')
    tp_raise(p->ctx, TP_INVALID_INPUT, loc, "expected %s, found the byte 0x%02X", what, next);
  tp_raise(p->ctx, TP_INVALID_INPUT, loc, "expected %s, found `%.*s`", what,
           (int)(loc.length < 60 ? loc.length : 60), p->source->text + p->at);
}

const char *tp_parse_word(tp_parser *p) {
  const size_t length = tp_word_length(p);
  if (!length) tp_expected(p, "a name");
  const char *word = tp_strndup(p->arena, p->source->text + p->at, length);
  tp_move_to(p, p->at + length);
  return word;
}

/* The offset after the closing quote. */
static size_t string_end(const tp_parser *p) {
  const char *text = p->source->text;
  for (size_t at = p->at + 1;; at += 2) {
    at += strcspn(text + at, "\"\\\n");
    if (text[at] == '"') return at + 1;
    if (text[at] != '\\' || !text[at + 1])
      tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p), "this string is never closed");
  }
}

const char *tp_parse_string(tp_parser *p) {
  if (tp_next_char(p) != '"') tp_expected(p, "a string");
  const size_t end = string_end(p);
  const char *text = p->source->text;
  char *string = tp_alloc(p->arena, end - p->at, 1), *out = string;
  for (size_t at = p->at + 1; at < end - 1; at++) {
    const bool is_escaped = text[at] == '\\';
    at += is_escaped;
    if (!is_escaped || text[at] == '"' || text[at] == '\\') {
      *out++ = text[at];
    } else if (text[at] == 'n' || text[at] == 't') {
      *out++ = text[at] == 'n' ? '\n' : '\t';
    } else if (tp_hex_digit(text[at]) >= 0 && tp_hex_digit(text[at + 1]) >= 0) {
      *out++ = (char)(tp_hex_digit(text[at]) * 16 + tp_hex_digit(text[at + 1]));
      at++;
    } else {
      tp_raise(p->ctx, TP_INVALID_INPUT, (tp_loc){p->source, at - 1, 2},
               "unknown escape in a string");
    }
  }
  tp_move_to(p, end);
  return string;
}

const char *tp_parse_symbol(tp_parser *p) {
  if (!tp_accept(p, "@")) tp_expected(p, "a symbol, such as `@main`");
  return tp_next_char(p) == '"' ? tp_parse_string(p) : tp_parse_word(p);
}

static _Noreturn void too_deep(const tp_parser *p) {
  tp_raise(p->ctx, TP_INVALID_INPUT, tp_here(p), "nested deeper than the limit of %d levels",
           TP_MAX_NESTING);
}

void tp_nest(tp_parser *p) {
  if (++p->depth > TP_MAX_NESTING) too_deep(p);
}

void tp_unnest(tp_parser *p) {
  p->depth--;
}

static void skip_atom(tp_parser *p) {
  if (tp_next_char(p) == '"')
    tp_move_to(p, string_end(p));
  else if (!tp_accept(p, "->"))
    tp_move_to(p, p->at + tp_here(p).length);
}

tp_loc tp_skip_group(tp_parser *p) {
  static const char opening[] = "([{<", closing[] = ")]}>";
  char awaited[TP_MAX_NESTING + 1][2] = {""};
  size_t depth = 0;
  const size_t start = p->at + 1;
  if (!tp_next_char(p) || !strchr(opening, tp_next_char(p))) tp_expected(p, "a bracket");
  do {
    const char next = tp_next_char(p), *opens = next ? strchr(opening, next) : NULL;
    /* Within other brackets, `<` and `>` may be comparisons. */
    const bool is_comparison = (next == '<' || next == '>') && depth && *awaited[depth] != '>';
    if (opens && !is_comparison) {
      if (depth + p->depth >= TP_MAX_NESTING) too_deep(p);
      *awaited[++depth] = closing[opens - opening];
    } else if (!is_comparison && strchr(closing, next)) { /* A NUL is found too. */
      if (next != *awaited[depth]) tp_expected(p, tp_format(p->arena, "`%s`", awaited[depth]));
      depth--;
    }
    skip_atom(p);
  } while (depth > 0);
  return (tp_loc){p->source, start, p->previous_end - 1 - start};
}

void tp_skip_token(tp_parser *p) {
  const char next = tp_next_char(p);
  if (strchr(")]}", next)) tp_expected(p, "the rest of an operation");
  if (strchr("([{", next))
    tp_skip_group(p);
  else
    skip_atom(p);
}

tp_loc tp_skip_location(tp_parser *p) {
  return tp_accept(p, "loc") ? tp_skip_group(p) : TP_NOWHERE;
}
