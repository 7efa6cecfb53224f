/* The compiler under test, and putting cases through it. */
#ifndef TP_CAMPAIGN_TARGET_H
#define TP_CAMPAIGN_TARGET_H

#include "generator/generator.h"
#include "harness/compilation.h"

typedef struct target {
  command_line command;   /* As the user gave it. */
  process_limits limits;  /* For one case. */
  double startup_seconds; /* What an empty function takes. */
  double deadline;        /* A batch starts no run after this. */
  tp_verify_options options;
  bool verifies_unchanged;
} target;

/* The command with the options that apply the schedule at `path`, which may be NULL. */
command_line tp_target_command(tp_arena *arena, const target *compiler, const char *schedule_path);
/* The file that holds a generated schedule. A text that is such a file already is kept. */
const char *tp_target_schedule_file(tp_arena *arena, const char *schedule);

typedef struct lone_result {
  outcome outcome;    /* The worst over its functions. */
  const char *output; /* In the form in which it was compared. */
  const char *errors;
  const char *pass; /* The first at fault, where that is known; or NULL. */
} lone_result;

/* Compiles a case as a user would, and verifies all its functions. */
lone_result tp_target_check(tp_arena *arena, const target *compiler, gen_case subject);
/* The same, and then looks for the pass at fault. */
lone_result tp_target_blame(tp_arena *arena, const target *compiler, gen_case subject);

/* Whether an error is worded as those of MLIR's verifier are. That spares asking the compiler about
 * the many others. */
bool tp_may_be_verifiers(const char *message);

/* Readies a worker's process for running the compiler in `scratch`. */
void tp_target_enter(target *compiler, const char *scratch);

typedef struct batch_entry {
  gen_case subject; /* As gen_write() gives it. */
  outcome outcome;  /* Why there is no `after`; skipped past the deadline. */
  const tp_func *after;
  const char *name;  /* Of the function in that run. */
  const char *input; /* The whole text of the run that gave `after`. */
} batch_entry;

/* Compiles many cases in few runs. One that the compiler fails on costs the others nothing. */
void tp_target_compile(tp_module_set *modules, const target *compiler, batch_entry *entries,
                       size_t count);
outcome tp_target_verify(tp_module_set *modules, const target *compiler, const batch_entry *entry);

/* Asks the compiler which syntax it has, and sets startup_seconds. Raises TP_INVALID_INPUT if it
 * cannot compile an empty function. */
void tp_target_probe(tp_arena *arena, target *compiler, gen_dialect *dialect);

#endif
