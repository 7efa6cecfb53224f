/* Holding theorems to evaluation. Each function aborts, with the reason, if its claim is false. */
#ifndef TP_FUZZ_TARGETS_RULES_JUDGE_H
#define TP_FUZZ_TARGETS_RULES_JUDGE_H

#include "base/random.h"
#include "eval/evaluator.h"
#include "prove/rules/expansion.h"

/* Start from {.sides = ..., .evaluator.core = core}. */
typedef struct judge {
  const tp_function *sides[2];
  tp_evaluator evaluator;
  tp_random random;
} judge;

void judge_goal(judge *j, tp_goal goal);
void judge_lemma(judge *j, const tp_correspondence *statement);
/* That a tensor equals its expansion, with the summaries of its loops. */
void judge_expansion(judge *j, tp_expansion *expansion, const tp_tensor *tensor);
/* That `after` may replace `before`. */
void judge_function(judge *j);

#endif
