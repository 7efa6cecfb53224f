/* MLIR text as bare tokens, for looking through text whose ops may be unknown. Never fails. */
#ifndef TP_MLIR_SYNTAX_TOKENS_H
#define TP_MLIR_SYNTAX_TOKENS_H

#include "base/arena.h"

/* A word, a number, a string, a name with its `%`, `#`, `!`, `^` or `@`, an arrow, or any other
 * one character. Empty at the end of the text. */
typedef struct tp_token {
  const char *start, *end;
} tp_token;

/* The first one from `at` on, past spaces and comments, in a text that ends in a NUL. */
tp_token tp_token_at(const char *at);

static inline size_t tp_token_length(tp_token token) {
  return (size_t)(token.end - token.start);
}
bool tp_token_is(tp_token token, const char *text);
/* Without a leading `@`, and without its quotes. */
tp_token tp_token_content(tp_token token);

/* for (TP_EACH_TOKEN(token, loc)) visits those that start within a tp_loc. */
#define TP_EACH_TOKEN(token, loc)                                                                  \
  tp_token token = tp_token_at((loc).source->text + (loc).offset);                                 \
  *token.start &&token.start < (loc).source->text + (loc).offset + (loc).length;                   \
  token = tp_token_at(token.end)

#endif
