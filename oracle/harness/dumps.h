/* The dumps that MLIR's pass manager prints before or after each pass. */
#ifndef TP_HARNESS_DUMPS_H
#define TP_HARNESS_DUMPS_H

#include "base/lines.h"

typedef struct pass_dump {
  const char *pass; /* As on a command line: "cse". NULL for a state that no pass made. */
  const char *text; /* `length` bytes of the log. */
  size_t length;
  size_t line;       /* Of its heading in the log. */
  bool starts_input; /* What came before it belongs to another input. */
} pass_dump;

typedef TP_LIST(pass_dump) pass_log;

/* A state that is a whole text. */
pass_dump tp_dump_of_text(const char *pass, const char *text);

/* Appends the dumps in `text`, leaving out what lies between them. */
void tp_pass_log_read(tp_arena *arena, const char *text, pass_log *log);

/* The pass of the last "IR Dump Before" heading in `text`, or NULL. */
const char *tp_last_pass_begun(tp_arena *arena, const char *text);

#endif
