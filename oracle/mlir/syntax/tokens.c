#include "mlir/syntax/tokens.h"

#include "mlir/syntax/parser.h"

#include <string.h>

static const char *end_of_string(const char *at) {
  for (at++;; at += 2) {
    at += strcspn(at, "\"\\\n");
    if (*at != '\\' || !at[1]) return at + (*at != '\0');
  }
}

static const char *end_of_word(const char *at, bool may_hold_dashes) {
  while (tp_continues_word(*at) || (may_hold_dashes && *at == '-')) at++;
  return at;
}

static const char *end_of_token(const char *at) {
  if (!*at) return at;
  if (*at == '"') return end_of_string(at);
  if (*at == '@') return at[1] == '"' ? end_of_string(at + 1) : end_of_word(at + 1, false);
  if (strchr("%#!^", *at)) return end_of_word(at + 1, !tp_is_digit(at[1]));
  if (!tp_continues_word(*at)) return at + (at[0] == '-' && at[1] == '>' ? 2 : 1);
  const char *end = end_of_word(at, false);
  const bool has_exponent_sign = tp_is_digit(*at) && (end[-1] | 0x20) == 'e' &&
                                 (*end == '+' || *end == '-') &&
                                 memchr(at, '.', (size_t)(end - at));
  return has_exponent_sign ? end_of_word(end + 1, false) : end;
}

tp_token tp_token_at(const char *at) {
  for (at += strspn(at, " \t\r\n"); at[0] == '/' && at[1] == '/'; at += strspn(at, " \t\r\n"))
    at += strcspn(at, "\r\n");
  return (tp_token){at, end_of_token(at)};
}

bool tp_token_is(tp_token token, const char *text) {
  const size_t length = tp_token_length(token);
  return strncmp(token.start, text, length) == 0 && !text[length];
}

tp_token tp_token_content(tp_token token) {
  token.start += *token.start == '@';
  const bool is_quoted = *token.start == '"' && tp_token_length(token) > 1;
  return (tp_token){token.start + is_quoted, token.end - is_quoted};
}
