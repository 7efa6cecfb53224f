/* Which variants of a pair are verified, and whose report stands. */
#include "base/clock.h"
#include "verify/report.h"
#include "verify/stages.h"

typedef struct {
  tp_context *ctx;
  tp_verify_options *options;
  const tp_verify_options *given;
} option_reading;

static void read_options(void *argument) {
  const option_reading *reading = argument;
  const uint64_t either = TP_VERIFY_NON_FINITE | TP_VERIFY_FINITE;
  const uint64_t known = either | TP_VERIFY_OUTLINE | TP_VERIFY_EXPLAIN | TP_VERIFY_PROVER_ONLY;
  tp_verify_options *options = reading->options;
  tp_context *ctx = reading->ctx;
  tp_read_options(ctx, options, sizeof *options, reading->given);
  if (!(options->timeout_seconds > 0) || options->flags & ~known)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the time-out must be positive, and the flags known");
  if ((options->flags & either) == either)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "inputs cannot be both finite and non-finite");
}

/* An op that MLIR may speculate is at fault only if its result is used. That costs a second run,
 * in which it gives poison. If the same input fails there too, the first report is kept: it names
 * the cause. */
static tp_status verify_with_speculation(tp_context *ctx, tp_stage_request request,
                                         tp_doubts *out_doubts, tp_report **out_report) {
  tp_status status = tp_run_stages(ctx, &request, out_doubts, out_report);
  if (status != TP_OK || !out_doubts->may_be_speculation) return status;

  tp_report *strict = *out_report, *lenient;
  request.variant.guards_speculation = true;
  request.earlier = strict;
  tp_doubts second = {0};
  status = tp_run_stages(ctx, &request, &second, &lenient);
  const bool keeps_first =
      lenient && (lenient->verdict == TP_REFUTED
                      ? second.repeats_earlier
                      : lenient->verdict == strict->verdict ||
                            (lenient->verdict == TP_UNDECIDED && strict->verdict == TP_TESTED));
  *out_report = keeps_first ? strict : lenient;
  tp_report_destroy(keeps_first ? lenient : strict);
  return status;
}

/* What one workgroup leaves undone, another may do, and only several can race. So a fault is
 * reported only as the whole grid shows it. */
static tp_status verify_on_grids(tp_context *ctx, tp_stage_request request, tp_doubts *out_doubts,
                                 tp_report **out_report) {
  const tp_status status = verify_with_speculation(ctx, request, out_doubts, out_report);
  if (status != TP_OK || !out_doubts->is_one_workgroup ||
      ((*out_report)->verdict != TP_REFUTED && !out_doubts->may_race))
    return status;
  tp_report_destroy(*out_report);
  request.variant.runs_any_grid = true;
  return verify_with_speculation(ctx, request, &(tp_doubts){0}, out_report);
}

static bool is_settled(const tp_stage_request *request, const tp_report *report) {
  if (!report || report->verdict == TP_REFUTED) return true;
  return report->verdict != TP_PROVED &&
         tp_now() > request->start + request->options.timeout_seconds;
}

/* Each further vscale that Arm's SVE allows is one more pair, and the worst report is kept. A pair
 * that cannot be compared at some vscale is not compared at all. */
static tp_status verify_wider_vectors(tp_context *ctx, tp_stage_request request,
                                      tp_report **report) {
  enum { LARGEST_VSCALE = 16 };
  tp_status status = TP_OK;
  for (int64_t vscale = 2; vscale <= LARGEST_VSCALE && !is_settled(&request, *report);
       vscale *= 2) {
    tp_doubts doubts;
    tp_report *kept = *report, *next;
    request.variant.vscale = vscale;
    status = verify_on_grids(ctx, request, &doubts, &next);
    /* `before` may be defined for small vectors only. */
    if (status == TP_INVALID_INPUT && doubts.is_lowered) {
      status = TP_OK;
      continue;
    }
    const bool is_worse = !next || tp_verdict_worse(kept->verdict, next->verdict) != kept->verdict;
    *report = is_worse ? next : kept;
    tp_report_destroy(is_worse ? kept : next);
  }
  return status;
}

tp_status tp_verify(tp_context *ctx, const tp_func *before, const tp_func *after,
                    const tp_verify_options *options, tp_report **out_report) {
  tp_stage_request request = {{before, after}, TP_VERIFY_OPTIONS_INIT, .start = tp_now()};
  tp_doubts doubts = {0};
  *out_report = NULL;
  tp_status status =
      tp_protect(ctx, read_options, &(option_reading){ctx, &request.options, options});
  if (status == TP_OK) status = verify_on_grids(ctx, request, &doubts, out_report);
  if (status != TP_OK || !doubts.is_scalable) return status;
  return verify_wider_vectors(ctx, request, out_report);
}
