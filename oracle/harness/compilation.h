/* One input put through a compiler, and what became of each of its functions.
 *
 * The command first runs just as it was given, and its output is compared with the input as it was
 * written. Wherever tileproof cannot read either, it asks the compiler for the generic form of
 * both, which is the same for every dialect and release. */
#ifndef TP_HARNESS_COMPILATION_H
#define TP_HARNESS_COMPILATION_H

#include "harness/passes.h"

typedef TP_LIST(command_line) command_lines;

/* The two sides in one form. One that cannot be read is NULL, and `failure` says why. */
typedef struct reading {
  const tp_module *before, *after;
  outcome failure;
} reading;

/* Start from {.arena, .modules, .limits}. The caller releases the modules. */
typedef struct compilation {
  tp_arena *arena;
  tp_module_set *modules;
  process_limits limits;
  bool ignores_echoes; /* No run is spent on telling an unchanged function from a proved one. */

  const char *text;
  command_lines commands; /* The stages that ran, each naming its input. */
  tp_strings inputs;
  process_result last;
  reading written, generic;
  bool has_asked_generic, runs_no_pass;
} compilation;

/* Reads the input, which is all that tp_compilation_input() needs. */
void tp_compilation_open(compilation *c, const char *text);
/* Each stage reads what the one before prints. `path` holds the input. */
void tp_compilation_run(compilation *c, const command_lines *stages, const char *path);

/* The input's functions, or NULL if no form of it can be read. */
const tp_module *tp_compilation_input(compilation *c);
/* Whether the compiler succeeded, and printed something that may be MLIR. */
bool tp_compilation_has_text(const compilation *c);

/* Of a compilation that did not succeed. *out_pass is the last that began, or NULL. */
outcome tp_compilation_failure(compilation *c, const char **out_pass);

typedef struct judgement {
  outcome outcome;
  const tp_func *before, *after; /* As they were compared. Either may be NULL. */
} judgement;

/* Of a function of tp_compilation_input(), in a compilation that succeeded. */
judgement tp_compilation_judge(compilation *c, const tp_func *function, const judging *terms);

/* Runs the stages again with dumps, and follows functions from the input to the output. */
pass_trails tp_compilation_follow(compilation *c, bool is_generic, pass_followers followers);

#endif
