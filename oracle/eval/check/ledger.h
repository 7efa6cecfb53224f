/* What is known about each element of a result: its true value, how far any implementation can be
 * from that, and how far real ones are on these very inputs. */
#ifndef TP_EVAL_CHECK_LEDGER_H
#define TP_EVAL_CHECK_LEDGER_H

#include "eval/check/survey.h"
#include "eval/whole/whole.h"

#include <tileproof/check.h>

typedef enum tp_entry_kind {
  TP_ENTRY_UNDEFINED,
  TP_ENTRY_UNKNOWN, /* Nothing has given it a value yet. */
  TP_ENTRY_EXACT,
  TP_ENTRY_BOUNDED,
  TP_ENTRY_MEASURED, /* It has no bound, but executions give it a value. */
} tp_entry_kind;

/* Sums of about as many terms lose about the same share of their bounds. The last class is for
 * elements without one. */
enum { TP_LOSS_CLASSES = 34 };

typedef struct tp_entry {
  tp_number truth;
  double scale; /* Its bound; or without one, its magnitude plus the result's typical one. */
  double slack; /* What flushing subnormal numbers, or distributing a factor, moves it by. */
  uint8_t kind, loss_class;
  bool is_excused; /* An execution gave just what is being judged. */
} tp_entry;

typedef struct tp_ledger {
  const tp_tensor *tensor;
  const tp_array *actual;
  bool has_wrong_shape;
  size_t rank;
  int64_t shape[TP_MAX_RANK];
  tp_entry *entries;
  bool is_measured;
  double losses[TP_LOSS_CLASSES]; /* The largest share of its scale that an element has lost, */
  double literal_loss;            /* and the same without a bound, where sums stay narrow. */
} tp_ledger;

typedef enum tp_standing {
  TP_STANDING_RIGHT,
  TP_STANDING_OPEN,       /* Nothing can be said. */
  TP_STANDING_INACCURATE, /* Some implementation might give it, but real ones do better. */
  TP_STANDING_WRONG,
} tp_standing;

/* Start from {.function, .inputs, .survey, .ledgers}, with a tensor and an actual array in each
 * ledger. End with tp_audit_release(), even after a failure is raised. */
typedef struct tp_audit {
  const tp_function *function;
  const tp_input *inputs;
  tp_check_survey survey;
  tp_ledger *ledgers; /* One for each result. */

  tp_evaluator evaluator; /* For the bounds. */
  tp_whole executions[2];
} tp_audit;

/* Enters the bounds of a function that is not deep. Raises if it is not defined on the inputs. */
void tp_audit_bound(tp_audit *audit);
/* Executes the function in as many real ways as it takes to settle every element. */
void tp_audit_measure(tp_audit *audit);
/* Widens each element's slack by what it costs to compute (a - b) * c as a * c - b * c. */
void tp_audit_allow_distribution(tp_audit *audit);
void tp_audit_release(tp_audit *audit);

/* Notes the shape that a result has, and makes its entries if the actual array has it too. */
void tp_ledger_open(tp_ledger *ledger, tp_arena *arena, const int64_t *shape);
static inline bool tp_ledger_fits(const tp_ledger *ledger, const tp_stored *result) {
  return ledger->entries && result->count == ledger->actual->count;
}
_Noreturn void tp_refuse_undefined(tp_evaluator *evaluator, const tp_requirement *violated);

/* How far an element is from its true value; infinite if either is not a finite float. */
double tp_ledger_error(const tp_ledger *ledger, size_t position);
/* How far it may be and pass. */
double tp_ledger_allowance(const tp_ledger *ledger, size_t position);
tp_standing tp_standing_of(const tp_audit *audit, const tp_ledger *ledger, size_t position);
/* The distance between neighbours of `type` at `value`. */
double tp_unit_in_last_place(tp_dtype type, double value);

/* The verdict on one result, with its text in `arena`. */
tp_result_check tp_audit_summary(tp_audit *audit, const tp_ledger *ledger, tp_arena *arena);

#endif
