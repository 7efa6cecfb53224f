/* What a lit test asks for: its RUN lines and its chunks. */
#ifndef TP_HARNESS_GATE_LIT_H
#define TP_HARNESS_GATE_LIT_H

#include "harness/process.h"

/* The stages of one RUN line that call the compiler. Each reads what the one before prints. */
typedef struct lit_run {
  TP_LIST(command_line) stages;
  const char *label;       /* The options, as they are written; "" without --lit. */
  const char *marker;      /* The line that splits the file, or NULL. */
  const char *why_skipped; /* Or NULL. */
  bool is_conditional;     /* The test says that it does not work with every build. */
} lit_run;

typedef TP_LIST(lit_run) lit_runs;

/* Each stage is `compiler` followed by the options in the RUN line. */
lit_runs lit_read_runs(tp_arena *arena, const char *path, const char *text,
                       const command_line *compiler, const char *scratch);
/* The one run of a file whose RUN lines are ignored. */
lit_runs lit_plain_run(tp_arena *arena, const command_line *compiler);

typedef struct lit_chunk {
  const char *text;
  size_t first_line; /* From 1. */
  bool is_meant_to_fail;
} lit_chunk;

typedef TP_LIST(lit_chunk) lit_chunks;

lit_chunks lit_split(tp_arena *arena, const char *text, const char *marker);

#endif
