#include "targets/soundness/soundness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void soundness_fail(const soundness_pair *pair, const char *what, const char *why) {
  (void)fprintf(stderr, "%s: %s\n// before\n%s// after\n%s", what, why, pair->texts[TP_BEFORE],
                pair->texts[TP_AFTER]);
  abort();
}

static const char *latest_failure(const soundness_pair *pair) {
  return tp_diagnostic_message(tp_context_diagnostic(pair->ctx));
}

bool soundness_parse(soundness_pair *pair) {
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    const char *text = pair->texts[side], *name = side == TP_BEFORE ? "before" : "after";
    if (tp_module_parse(pair->ctx, name, text, strlen(text), &pair->modules[side]) != TP_OK) {
      if (side == TP_AFTER) return false;
      soundness_fail(pair, "a generated function is malformed", latest_failure(pair));
    }
    pair->funcs[side] = tp_module_find(pair->modules[side], "f");
  }
  return true;
}

tp_report *soundness_verify(const soundness_pair *pair, uint64_t flags) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = 4;
  options.flags = flags;
  tp_report *report;
  if (tp_verify(pair->ctx, pair->funcs[TP_BEFORE], pair->funcs[TP_AFTER], &options, &report) ==
      TP_INTERNAL_ERROR)
    soundness_fail(pair, "an internal error", latest_failure(pair));
  return report;
}

void soundness_release(soundness_pair *pair) {
  tp_module_destroy(pair->modules[TP_BEFORE]);
  tp_module_destroy(pair->modules[TP_AFTER]);
  tp_context_destroy(pair->ctx);
}
