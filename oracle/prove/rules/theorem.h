/* Theorems, which only this folder can make.
 *
 * A rule is a function that checks each of its premises and then gives a theorem, or else NULL. It
 * is told where to look by proposals: a case, a map between terms, a loop's owner, a cut. It asks
 * the search for the premises that are goals themselves, and checks what comes back. So a wrong
 * proposal or a wrong search loses a proof, and never gives a false one.
 *
 * Everything here is about one pair of lowered functions, on inputs for which `before` is defined.
 */
#ifndef TP_PROVE_RULES_THEOREM_H
#define TP_PROVE_RULES_THEOREM_H

#include "core/function.h"
#include "smt/solver.h"

/* What a proof may lean on that IEEE arithmetic does not have. */
typedef enum tp_law {
  TP_LAW_REORDER = 1 << 0,    /* The terms of a reduction, in any order. */
  TP_LAW_ZERO_SIGN = 1 << 1,  /* Adding a zero changes nothing. */
  TP_LAW_FOLDED = 1 << 2,     /* A constant expression is its rounded value. */
  TP_LAW_REGROUP = 1 << 3,    /* Scalar sums and products, in any order. */
  TP_LAW_FINITE = 1 << 4,     /* Inputs are finite, and nothing overflows. */
  TP_LAW_FUSE = 1 << 5,       /* fma(a, b, c) is a * b + c. */
  TP_LAW_ALGEBRA = 1 << 6,    /* Distributing, cancelling, reciprocals. */
  TP_LAW_SHIFT = 1 << 7,      /* exp(a - b) is exp(a) / exp(b). */
  TP_LAW_LOG2E = 1 << 8,      /* A rounded log2(e) is log2(e). */
  TP_LAW_MASK = 1 << 9,       /* No row of a softmax is masked whole. */
  TP_LAW_NARROWING = 1 << 10, /* A rounding may be moved past a rescaling. */
  TP_LAW_WIDER_SUM = 1 << 11, /* A reduction may be summed in a wider type. */

  /* Those that hold for NaNs and infinities too. */
  TP_LAWS_OF_ALL_FLOATS = TP_LAW_REORDER | TP_LAW_FOLDED | TP_LAW_REGROUP,
  /* Those that cost a rounding that the order of a reduction does not explain. */
  TP_LAWS_THAT_ROUND = TP_LAW_REGROUP | TP_LAW_FUSE | TP_LAW_ALGEBRA | TP_LAW_SHIFT | TP_LAW_LOG2E |
                       TP_LAW_NARROWING | TP_LAW_WIDER_SUM,
} tp_law;

/* Which floats the inputs are. */
typedef enum tp_float_inputs {
  TP_INPUTS_ANY,           /* Only TP_LAWS_OF_ALL_FLOATS are used. */
  TP_INPUTS_FINITE_OR_NAN, /* Any law may be used, but Z3 knows that an input may be NaN. */
  TP_INPUTS_FINITE,
} tp_float_inputs;

typedef enum tp_rule {
  TP_RULE_NONE, /* No step of its own: it only holds its premises together. */
  TP_RULE_UNDEFINED,
  TP_RULE_CASES,
  TP_RULE_CONGRUENCE,
  TP_RULE_SOLVER,
  TP_RULE_ENUMERATION,
  TP_RULE_MATCHING,
  TP_RULE_NORMAL_FORM,
  TP_RULE_BASE,
  TP_RULE_SHIFT,
  TP_RULE_WIDENING,
  TP_RULE_OWNER,
  TP_RULE_LAST_WRITER,
  TP_RULE_ACCUMULATION,
  TP_RULE_RESCALING,
  TP_RULE_HYPOTHESIS,
  TP_RULE_INDUCTION,
  TP_RULE_LEMMA,
  TP_RULE_REQUIREMENT,
  TP_RULE_RESULT,
  TP_RULE_FUNCTION,
  TP_RULE_COUNT
} tp_rule;

/* "`after` refines `before`": wherever `facts` is true and `before` is defined, `after` is defined
 * and has the same value. Free variables take every value within their bounds. */
typedef struct tp_goal {
  const tp_expr *facts, *before, *after;
} tp_goal;

typedef struct tp_theorem tp_theorem;

/* How a theorem came about. */
typedef struct tp_derivation {
  tp_rule rule;
  tp_goal goal;            /* Empty for the rules about loops, tensors and functions. */
  unsigned own_laws, laws; /* Of this step; and with those of all its premises. */
  size_t query_count;      /* Side conditions of this step that Z3 confirmed. */
  bool is_conditional;     /* It rests on a lemma that was only supposed. */
  tp_loc loc;              /* May be nowhere. */
  TP_LIST(const tp_theorem *) premises;
} tp_derivation;

const tp_derivation *tp_derivation_of(const tp_theorem *theorem);

struct tp_recurrence;

/* What the rules ask of the search. */
typedef struct tp_tactics {
  const tp_theorem *(*prove)(void *user, tp_goal goal);
  /* Tries rules of summary.h until one holds. */
  void (*summarize)(void *user, struct tp_recurrence *recurrence);
  /* Learns that a step failed where `formula` holds. `term`, or NULL, reads what matters there. */
  void (*on_obstacle)(void *user, const tp_expr *formula, const tp_expr *term, const char *why);
  void *user;
} tp_tactics;

typedef struct tp_rules tp_rules;

/* The functions have one signature, and the solver has their core. */
tp_rules *tp_rules_create(const tp_function *before, const tp_function *after, tp_solver *solver,
                          tp_float_inputs inputs, tp_tactics tactics);

/* What the requirements of `before` say about sizes and index arguments. Every goal assumes it. */
const tp_expr *tp_rules_assumed(const tp_rules *rules);

/* Whether Z3 shows, by no law, that `claim` follows from `facts`. `purpose` names the query. */
bool tp_follows(tp_rules *rules, const tp_expr *facts, const tp_expr *claim, const char *purpose);
/* Equals `expr` wherever `facts` holds, with fewer sizes and fewer quotients.
 */
const tp_expr *tp_simplified(tp_rules *rules, const tp_expr *facts, const tp_expr *expr);

#endif
