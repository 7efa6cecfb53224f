/* What it costs to distribute a factor over a sum.
 *
 * Norms compute (x - mean) * r as x * r - mean * r, and a mean as a running one. Softmax kernels
 * compute exp(x - max) as exp2(x * c - max * c). Each term is then rounded before they cancel, so
 * the error is a rounding of the terms and not of their sum. To see what that does to the results,
 * the function is executed in f64 with each such addition moved up or down by that much. Algebra
 * that loses more, such as a variance from the mean of squares, stays outside. */
#include "base/random.h"
#include "eval/check/ledger.h"
#include "eval/execute.h"
#include "eval/whole/lanes.h"
#include "eval/whole/yardstick.h"

/* The moves that reach an element may cancel in one execution. */
enum { EXECUTIONS = 4, MARGIN = 4 };

typedef struct {
  const tp_table *sums;
  tp_random random;
} jostling;

static void jostle(void *user, const tp_expr *op, const tp_register *const *operands, size_t count,
                   tp_register *result) {
  jostling *job = user;
  if (!tp_table_get_at(job->sums, op)) return;
  const double unit =
      tp_power_of_two(-tp_float_format_of(tp_at_least(op->type, TP_F32))->precision);
  for (size_t i = 0; i < count; i++) {
    const double a = fabs(operands[0]->numbers[i].real), b = fabs(operands[1]->numbers[i].real);
    if (a > 0 && b > 0 && isfinite(a + b))
      result->numbers[i].real += (tp_random_bits(&job->random) & 1 ? unit : -unit) * (a + b);
  }
}

static bool execute(const tp_audit *audit, tp_whole *whole, jostling *job) {
  tp_whole_release(whole);
  *whole = (tp_whole){.function = audit->function,
                      .inputs = audit->inputs,
                      .style = {.least_format = TP_F64},
                      .steps = TP_MAX_EXECUTION_STEPS,
                      .on_op = job ? jostle : NULL,
                      .user = job};
  return tp_evaluate_whole(whole) == TP_WHOLE_DONE;
}

/* Adds the mean of the moves over all executions, times the margin. */
static void widen(const tp_audit *audit, tp_ledger *ledger, const tp_stored *plain,
                  const tp_stored *jostled) {
  if (!tp_is_float(ledger->tensor->type) || !tp_ledger_fits(ledger, plain) ||
      !tp_ledger_fits(ledger, jostled))
    return;
  for (size_t i = 0; i < plain->count; i++) {
    tp_entry *entry = &ledger->entries[i];
    /* A factor that is no quotient multiplies exact terms as exactly as it does their sum. */
    if (entry->kind == TP_ENTRY_EXACT && !audit->survey.has_quotients) continue;
    const double moved =
        tp_gap(TP_F64, tp_stored_value(plain, i).number, tp_stored_value(jostled, i).number);
    if (isfinite(moved)) entry->slack += MARGIN * moved / EXECUTIONS;
  }
}

void tp_audit_allow_distribution(tp_audit *audit) {
  tp_whole *jostled = &audit->executions[0], *plain = &audit->executions[1];
  jostling job = {.sums = &audit->survey.scaled_sums};
  if (!job.sums->count || !execute(audit, plain, NULL)) return;
  for (size_t done = 0; done < EXECUTIONS && execute(audit, jostled, &job); done++)
    for (size_t r = 0; r < audit->function->results.count; r++)
      widen(audit, &audit->ledgers[r], plain->results[r], jostled->results[r]);
}
