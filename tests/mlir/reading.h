/* What the reader's tests share. */
#ifndef TP_TESTS_MLIR_READING_H
#define TP_TESTS_MLIR_READING_H

#include "base/text.h"
#include "support/test.h"

#include <tileproof/module.h>

/* Holds a context and the test's own strings. */
tp_arena *open_scratch(void);
void close_scratch(tp_arena *scratch);

/* A file of the repository. */
const char *read_repository_file(tp_arena *scratch, const char *path);
tp_module *parse_or_fail(tp_arena *scratch, const char *text);

tp_status lower_func(tp_context *ctx, const tp_func *func);
/* Parses the text and lowers each function, up to the first failure. */
tp_status parse_and_lower(tp_context *ctx, const char *text, size_t size);

void assert_message_has(const tp_diagnostic *diagnostic, const char *part);

/* `name` is part of the message, and a backquote in `text` marks the position. */
typedef struct {
  const char *name, *text;
} rejection;

/* For RUN_ROWS() over rejections. */
void is_invalid(void **state);
void is_unsupported(void **state);

#endif
