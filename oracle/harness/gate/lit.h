/* What a lit test asks for: its RUN lines and its chunks. */
#ifndef TP_HARNESS_GATE_LIT_H
#define TP_HARNESS_GATE_LIT_H

#include "harness/compilation.h"

/* The stages of one RUN line that call the compiler. Each reads what the one before prints. */
typedef struct lit_run {
  command_lines stages;
  const char *label;   /* The options, as they are written; "" without --lit. */
  const char *marker;  /* The line that splits the file, or NULL. */
  const char *why_not; /* Why it is not run, or NULL. */
  tp_verdict verdict;  /* Of a line that is not run. */
  bool is_conditional; /* The test says that it does not work with every build. */
} lit_run;

typedef TP_LIST(lit_run) lit_runs;

typedef struct lit_test {
  const char *path, *text;
  const command_line *compiler;
  const char *scratch;
} lit_test;

/* Each stage is the compiler followed by the options in the RUN line. Every command that reads the
 * test, or calls the compiler, gives a run. */
lit_runs tp_lit_read_runs(tp_arena *arena, const lit_test *test);
/* The one run with these arguments, in which lit has made its substitutions. They end in NULL. */
lit_runs tp_lit_given_run(tp_arena *arena, const lit_test *test, const char *const *arguments);
/* The one run of a file whose RUN lines are ignored. */
lit_runs tp_lit_plain_run(tp_arena *arena, const command_line *compiler);

typedef struct lit_chunk {
  const char *text;
  size_t first_line; /* From 1. */
  bool expects_diagnostics, is_meant_to_fail;
} lit_chunk;

typedef TP_LIST(lit_chunk) lit_chunks;

lit_chunks tp_lit_split(tp_arena *arena, const char *text, const char *marker);

#endif
