/* Comments in a test that tell the gate how to judge a function:
 *
 *   // tileproof: skip REASON
 *   // tileproof: assume CONDITION
 *   // tileproof: precision TYPE
 *
 * One is about the function that holds it, or else the next. With `tileproof-file:` it is about
 * every function of the file. */
#ifndef TP_HARNESS_GATE_DIRECTIVES_H
#define TP_HARNESS_GATE_DIRECTIVES_H

#include "harness/outcome.h"

typedef struct directives {
  const char *why_skipped; /* Or NULL. */
  const char *error;       /* What is wrong with one of them, or NULL. */
  judging terms;
} directives;

/* Those of a whole file, on top of the gate's own options. */
directives tp_file_directives(tp_arena *arena, const char *text, const tp_verify_options *options);

/* Those of the file, and those in the lines of text from `start` to `end`. The names that
 * `written` gives its arguments become `%arg0` and so on, which the compiler's print keeps. It may
 * be NULL. */
directives tp_function_directives(tp_arena *arena, const directives *file, const char *start,
                                  const char *end, const tp_func *written);

#endif
