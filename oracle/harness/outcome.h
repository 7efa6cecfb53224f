/* What became of one function that went through a compiler. */
#ifndef TP_HARNESS_OUTCOME_H
#define TP_HARNESS_OUTCOME_H

#include "cli/cli.h"
#include "harness/process.h"

#include <tileproof/verify.h>

/* From best to worst. */
typedef enum outcome_kind {
  OUTCOME_SKIPPED, /* There was nothing to compare. */
  OUTCOME_PROVED,
  OUTCOME_TESTED,
  OUTCOME_UNSUPPORTED,
  OUTCOME_BAD_INPUT, /* The function is malformed or never defined. */
  OUTCOME_REJECTED,  /* The compiler reported an error. */
  OUTCOME_INVALID_OUTPUT,
  OUTCOME_HANG,
  OUTCOME_CRASH,
  OUTCOME_REFUTED,
  OUTCOME_KIND_COUNT
} outcome_kind;

typedef struct outcome {
  outcome_kind kind;

  const char *message; /* One line. */
  const char *details; /* Indented lines, or "". */
  const char *inputs;  /* Of a small counterexample, as JSON; or NULL. */
  const char *op;      /* The one that is unsupported, or NULL. */
  bool is_in_input;    /* It is the compiler's input that cannot be used. */
} outcome;

/* As it is stored and printed: "proved", "invalid-output". */
const char *outcome_name(outcome_kind kind);
/* OUTCOME_KIND_COUNT if there is no such name. */
outcome_kind outcome_named(const char *name);
/* Whether the compiler is at fault. */
bool outcome_is_finding(outcome_kind kind);
cli_exit outcome_status(outcome_kind kind);

outcome outcome_of(outcome_kind kind, const char *message);
/* Whether an error is worded as those of MLIR's verifier are. If a pass had begun, the input had
 * been verified, and so it is the pass's output that is invalid. */
bool is_verifier_error(const char *message);
/* For a process that did not succeed. */
outcome outcome_of_process(const process_result *result);

/* Modules that are destroyed together. Start from {.arena = arena}. */
typedef struct module_set {
  tp_arena *arena;
  TP_LIST(tp_module *) modules;
} module_set;

/* The two names tell whose fault a diagnostic is. */
extern const char input_name[], output_name[];

/* NULL, with the reason in *out_failure, if the text cannot be read. */
const tp_module *module_set_parse(module_set *set, const char *name, const char *text,
                                  outcome *out_failure);
void module_set_release(module_set *set);

/* `after` is NULL if the compiler's output lacks the function. */
outcome outcome_compare(tp_arena *arena, const tp_func *before, const tp_func *after,
                        const tp_verify_options *options);

#endif
