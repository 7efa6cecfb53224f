/* The compiler under test, and putting cases through it. */
#ifndef TP_CAMPAIGN_TARGET_H
#define TP_CAMPAIGN_TARGET_H

#include "generator/generator.h"
#include "harness/outcome.h"

typedef struct target {
  command_line command; /* As the user gave it. */
  const char *scratch;
  double timeout_seconds; /* For one case. */
  double startup_seconds; /* What an empty function takes. */
  double deadline;        /* A batch starts no run after this. */
  tp_verify_options options;
  bool verifies_unchanged;
} target;

/* The command with the options that apply the schedule at `path`, which may be NULL. */
command_line target_command(tp_arena *arena, const target *compiler, const char *schedule_path);
/* The file that holds a generated schedule. A text that is such a file already is kept. */
const char *target_schedule_file(tp_arena *arena, const char *schedule);

typedef struct lone_result {
  outcome outcome;      /* The worst over its functions. */
  const char *function; /* Which had it, or NULL. */
  command_line command; /* As it was run. */
  process_result process;
} lone_result;

/* Compiles a case as a user would, and verifies all its functions. */
lone_result target_check(tp_arena *arena, const target *compiler, gen_case subject);

typedef struct batch_entry {
  gen_case subject; /* As gen_write() gives it. */
  outcome outcome;  /* Why there is no `after`; skipped past the deadline. */
  const tp_func *after;
  bool is_unchanged; /* The compiler printed it back, so it is not verified. */
  const char *input; /* The whole text of the run that gave `after`. */
} batch_entry;

/* Compiles many cases in few runs. One that the compiler fails on costs the others nothing. */
void target_compile(module_set *modules, const target *compiler, batch_entry *entries,
                    size_t count);
outcome target_verify(module_set *modules, const target *compiler, const batch_entry *entry);

/* Asks the compiler which syntax it has, and sets startup_seconds. Raises TP_INVALID_INPUT if it
 * cannot compile an empty function. */
void target_probe(tp_arena *arena, target *compiler, gen_dialect *dialect);

#endif
