/* Each check makes a pair, verifies it, and aborts with both texts if the verdict is wrong. It
 * returns the verdict, or TP_BAD_INPUT if there was none. */
#ifndef TP_FUZZ_SOUNDNESS_H
#define TP_FUZZ_SOUNDNESS_H

#include "targets/soundness/formula.h"

#include <tileproof/verify.h>

tp_verdict soundness_check_twins(const uint8_t *data, size_t size);
tp_verdict soundness_check_formulas(formula_family family, uint64_t seed);

/* The rest is shared by the two. */

typedef struct soundness_pair {
  tp_context *ctx;
  const char *texts[2];
  tp_module *modules[2];
  const tp_func *funcs[2];
} soundness_pair;

_Noreturn void soundness_fail(const soundness_pair *pair, const char *what, const char *why);
/* Reads the texts. False if `after` is malformed, as a mutation may leave it. */
bool soundness_parse(soundness_pair *pair);
/* NULL for bad input and for what is unsupported. */
tp_report *soundness_verify(const soundness_pair *pair, uint64_t flags);
void soundness_release(soundness_pair *pair);

#endif
