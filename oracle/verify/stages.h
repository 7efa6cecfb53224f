/* Proving and refuting one pair of functions, in one way of lowering them. */
#ifndef TP_VERIFY_STAGES_H
#define TP_VERIFY_STAGES_H

#include "mlir/lower/lower.h"

#include <tileproof/verify.h>

typedef struct tp_stage_request {
  const tp_func *funcs[2];
  tp_verify_options options; /* Checked. */
  double start;              /* The time-out counts from here. */
  tp_variant variant;
  const tp_report *earlier; /* Of another variant, whose counterexample is tried first; or NULL. */
} tp_stage_request;

/* What tells whether another variant must be run. Set on failure too. */
typedef struct tp_doubts {
  bool is_lowered;      /* Bad input after that means that `before` defines nothing. */
  bool repeats_earlier; /* The earlier counterexample is one here too. */
  bool may_be_speculation, is_scalable, is_one_workgroup, may_race;
} tp_doubts;

TP_MUST_USE tp_status tp_run_stages(tp_context *ctx, const tp_stage_request *request,
                                    tp_doubts *out_doubts, tp_report **out_report);

#endif
