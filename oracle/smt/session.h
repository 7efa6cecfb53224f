/* One Z3 context, and core expressions as its terms.
 *
 * Index is Int, i1 is Bool, other integers are bit vectors, and a float is a Real with a Bool that
 * says whether it is NaN. What has no exact counterpart is uninterpreted: reductions, undefined
 * values, conversions between formats, and arithmetic on floats that may be infinite. */
#ifndef TP_SMT_SESSION_H
#define TP_SMT_SESSION_H

#include "smt/solver.h"

#include <z3.h>

typedef struct tp_session {
  tp_core *core;
  Z3_context z3;        /* NULL once a job that would not stop has taken it along. */
  Z3_solver solvers[2]; /* Without and with reals. Each is made by its first query. */
  Z3_model model;       /* Of the latest query: one of the next, or NULL. */
  Z3_model recent[8];   /* The one that served last comes first. */
  uint64_t units_charged;
  tp_table terms, degrees;

  /* Of the latest query. */
  tp_float_theory floats;
  bool hides_products; /* Products and quotients of bit vectors are uninterpreted. */
  bool is_linear;      /* So are those of indices. */
  /* Which integers that are read are Ints, since the query only counts with them. */
  enum { TP_NO_NUMBERS, TP_SCALAR_NUMBERS, TP_ALL_NUMBERS } numbers;
} tp_session;

/* Z3 forgets an error at its next call, so every call is checked at once. */
void tp_z3_check(const tp_session *s);
static inline void *tp_z3_checked(const tp_session *s, void *result) {
  tp_z3_check(s);
  return result;
}
#define TP_Z3(s, name, ...) tp_z3_checked(s, Z3_##name((s)->z3, __VA_ARGS__))

Z3_sort tp_sort_of(tp_session *s, tp_dtype type);
Z3_ast tp_z3_truth(tp_session *s, bool value);
/* 2 to the power `bits`, as an Int. */
Z3_ast tp_z3_power_of_two(tp_session *s, unsigned bits);
static inline Z3_ast tp_z3_and(tp_session *s, Z3_ast a, Z3_ast b) {
  return TP_Z3(s, mk_and, 2, (Z3_ast[]){a, b});
}
static inline Z3_ast tp_z3_or(tp_session *s, Z3_ast a, Z3_ast b) {
  return TP_Z3(s, mk_or, 2, (Z3_ast[]){a, b});
}

typedef struct tp_z3_term {
  Z3_ast value;
  Z3_ast is_nan;     /* NULL unless the query tracks NaNs, and this is a float. */
  Z3_ast as_integer; /* For a bit vector made from indices: an Int with the same low bits. */
} tp_z3_term;

tp_z3_term tp_encode(tp_session *s, const tp_expr *expr);
/* Its value is NULL where the op has no exact encoding. */
tp_z3_term tp_encode_op(tp_session *s, const tp_expr *expr, const tp_z3_term *args);
/* The Int that a conversion takes its integer operand for; NULL if it is known only as bits. */
Z3_ast tp_encode_number(tp_session *s, const tp_expr *conversion, tp_z3_term operand);

typedef struct tp_query {
  Z3_ast formula;     /* With the bounds of its variables, sizes and index arguments. */
  bool is_plain;      /* Linear arithmetic on indices, on which Z3 keeps to its limits. */
  int64_t setup_cost; /* In steps, of turning products into gates, which Z3 does not count. */
} tp_query;

tp_query tp_encode_query(tp_session *s, const tp_expr *formula, tp_float_theory floats,
                         bool is_linear);

/* One call of Z3 that may take long: `solver` on `formula`, or else `tactic` on `goal`. */
typedef struct tp_smt_job {
  Z3_context z3;
  Z3_solver solver;
  Z3_ast formula;
  Z3_tactic tactic;
  Z3_goal goal;

  Z3_lbool answer;
  Z3_model model;          /* With a reference. */
  Z3_apply_result applied; /* With a reference. */
  Z3_error_code error;
} tp_smt_job;

void tp_smt_job_run(tp_smt_job *job);
/* Runs the job on a thread of its own. If the core's time runs out first, it is interrupted and
 * left to delete the session's context, and this raises. */
void tp_smt_job_run_watched(tp_session *s, tp_smt_job *job);

#endif
