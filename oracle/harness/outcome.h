/* What became of one function that went through a compiler. */
#ifndef TP_HARNESS_OUTCOME_H
#define TP_HARNESS_OUTCOME_H

#include "harness/precision.h"
#include "harness/process.h"
#include "verify/job.h"

typedef struct outcome {
  tp_verdict verdict;
  const char *message; /* One line. */
  const char *details; /* Indented lines, or "". */
  const char *inputs;  /* Of a small counterexample, as JSON; or NULL. */
  const char *op;      /* The one that is unsupported, or NULL. */
  const char *tiles;   /* A constant of verify/tiles.h, or NULL. */
  bool is_in_input;    /* It is the compiler's input that cannot be used. */
  /* tileproof takes the text for malformed. Only the compiler can say whose fault that is. */
  bool is_unreadable;
} outcome;

outcome tp_outcome_of(tp_verdict verdict, const char *message);
/* For a process that did not succeed. */
outcome tp_outcome_of_process(const process_result *result);

bool tp_is_worse(tp_verdict a, tp_verdict than);
/* Whether the compiler is at fault. */
bool tp_is_finding(tp_verdict verdict);
/* Whether the check ran, and gave neither a proof nor a fault. */
bool tp_is_open(tp_verdict verdict);
/* TP_BAD_INPUT if there is no such name. */
tp_verdict tp_verdict_named(const char *name);

/* NULL, with the reason in *out_failure, if the text cannot be read. */
const tp_module *tp_read_side(tp_module_set *set, tp_side side, const char *text,
                              outcome *out_failure);

/* The terms on which functions are compared. */
typedef struct judging {
  const tp_verify_options *options;
  tp_strings assumptions; /* Conditions on the arguments. */
  /* Wider types of its kind are taken for the first of these that `after` uses. May be empty. */
  tp_dtypes precisions;
  bool zeroes_empty; /* Where `before` defines nothing, empty tensors hold zeros. */
} judging;

/* The two are from files of different names. */
outcome tp_outcome_compare(tp_arena *arena, const tp_func *before, const tp_func *after,
                           const judging *terms);

/* The whole text that the function was read from. */
const char *tp_file_text_of(const tp_func *func);

#endif
