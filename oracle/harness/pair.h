/* A finding as a folder: before.mlir, after.mlir, about.txt and a report that is ready to file. */
#ifndef TP_HARNESS_PAIR_H
#define TP_HARNESS_PAIR_H

#include "harness/outcome.h"

enum { PAIR_FORMAT = 1 };

typedef struct pair_record {
  outcome outcome;
  command_line command; /* Makes `after` from `before`; empty if that is not known. */
  const char *before;
  /* Each of the rest may be NULL. */
  const char *after, *errors, *schedule;
  const char *pass, *cause, *origin;
  const char *version;  /* Of the compiler. */
  const char *campaign; /* Identifies the command that a campaign was given. */
} pair_record;

/* Writes the files into a folder, which it makes. about.txt comes last. */
void tp_pair_write(tp_arena *arena, const char *folder, const pair_record *record);

/* The text of a folder's about.txt, or NULL. Raises TP_INVALID_INPUT for a later format. */
const char *tp_pair_read_about(tp_arena *arena, const char *folder);
/* The value of a "name: value" line, or "". */
const char *tp_pair_field(tp_arena *arena, const char *about, const char *name);

#endif
