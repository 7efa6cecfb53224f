#include "base/context.h"

#include <string.h>
#include <tileproof/verdict.h>

static const struct {
  const char *name;
  int severity;
  tp_verdict status;
} verdicts[] = {
    [TP_SKIPPED] = {"skipped", 0, TP_PROVED},
    [TP_UNCHANGED] = {"unchanged", 1, TP_PROVED},
    [TP_PROVED] = {"proved", 2, TP_PROVED},
    [TP_TESTED] = {"tested", 3, TP_TESTED},
    [TP_UNDECIDED] = {"undecided", 5, TP_UNDECIDED},
    [TP_NOT_MODELLED] = {"unsupported", 4, TP_NOT_MODELLED},
    [TP_BAD_INPUT] = {"bad-input", 6, TP_BAD_INPUT},
    [TP_REJECTED] = {"rejected", 7, TP_BAD_INPUT},
    [TP_INVALID_OUTPUT] = {"invalid-output", 8, TP_REFUTED},
    [TP_COMPILER_HANG] = {"hang", 9, TP_REFUTED},
    [TP_COMPILER_CRASH] = {"crash", 10, TP_REFUTED},
    [TP_REFUTED] = {"refuted", 11, TP_REFUTED},
};

static bool is_verdict(tp_verdict verdict) {
  return (size_t)verdict < TP_COUNT(verdicts);
}

const char *tp_verdict_name(tp_verdict verdict) {
  return is_verdict(verdict) ? verdicts[verdict].name : NULL;
}

bool tp_verdict_from_name(const char *name, tp_verdict *out_verdict) {
  for (size_t i = 0; name && i < TP_COUNT(verdicts); i++) {
    if (strcmp(verdicts[i].name, name) != 0) continue;
    *out_verdict = (tp_verdict)i;
    return true;
  }
  return false;
}

tp_verdict tp_verdict_worse(tp_verdict a, tp_verdict b) {
  if (!is_verdict(a) || !is_verdict(b)) return TP_BAD_INPUT;
  return verdicts[a].severity >= verdicts[b].severity ? a : b;
}

tp_verdict tp_verdict_status(tp_verdict verdict) {
  return is_verdict(verdict) ? verdicts[verdict].status : TP_BAD_INPUT;
}
