#include "smt/solver.h"

#include "base/clock.h"

#include <math.h>

static void raise_on_error(tp_solver *solver) {
  const Z3_error_code code = Z3_get_error_code(solver->z3);
  if (code != Z3_OK)
    tp_raise(solver->ctx, code == Z3_MEMOUT_FAIL ? TP_NO_MEMORY : TP_INTERNAL_ERROR, TP_NOWHERE,
             "Z3 failed: %s", Z3_get_error_msg(solver->z3, code));
}

void tp_solver_open(tp_solver *solver) {
  Z3_config config = Z3_mk_config();
  if (config) {
    solver->z3 = Z3_mk_context(config);
    Z3_del_config(config);
  }
  if (!solver->z3) tp_raise(solver->ctx, TP_NO_MEMORY, TP_NOWHERE, "Z3 could not start");
  Z3_set_error_handler(solver->z3, NULL); /* The default handler exits. */
  if (!tp_watchdog_start(&solver->watchdog, solver->z3))
    tp_raise(solver->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory for a thread's stack");
}

/* Z3's nlsat procedure decides products of sizes. On products of reals it can run on through every
 * interrupt, so those queries go to a solver without it. */
static Z3_solver solver_for_query(tp_solver *solver) {
  Z3_context z3 = solver->z3;
  Z3_solver *chosen = solver->has_reals ? &solver->for_reals : &solver->for_integers;
  if (*chosen) return *chosen;
  Z3_solver made = Z3_mk_simple_solver(z3);
  raise_on_error(solver);
  Z3_solver_inc_ref(z3, *chosen = made);
  Z3_params params = Z3_mk_params(z3);
  raise_on_error(solver);
  Z3_params_inc_ref(z3, params);
  /* Otherwise Z3 takes over the process's SIGINT handler during each query. */
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  Z3_params_set_bool(z3, params, Z3_mk_string_symbol(z3, "arith.nl.nra"), !solver->has_reals);
  Z3_solver_set_params(z3, made, params);
  Z3_params_dec_ref(z3, params);
  return made;
}

static void forget_model(tp_solver *solver) {
  if (solver->model) Z3_model_dec_ref(solver->z3, solver->model);
  solver->model = NULL;
}

void tp_solver_close(tp_solver *solver) {
  if (!solver->z3) return;
  tp_watchdog_stop(&solver->watchdog);
  forget_model(solver);
  if (solver->for_integers) Z3_solver_dec_ref(solver->z3, solver->for_integers);
  if (solver->for_reals) Z3_solver_dec_ref(solver->z3, solver->for_reals);
  Z3_del_context(solver->z3);
  solver->z3 = NULL;
  solver->for_integers = solver->for_reals = NULL;
}

Z3_ast tp_solver_checked(tp_solver *solver, Z3_ast term) {
  raise_on_error(solver);
  return term;
}

Z3_apply_result tp_solver_apply(tp_solver *solver, Z3_tactic tactic, Z3_goal goal) {
  tp_watchdog_set(&solver->watchdog, NULL, solver->deadline);
  Z3_apply_result result = Z3_tactic_apply(solver->z3, tactic, goal);
  tp_watchdog_set(&solver->watchdog, NULL, INFINITY);
  return result;
}

static tp_answer decide(tp_solver *solver, Z3_ast formula, bool wants_model) {
  Z3_context z3 = solver->z3;
  const double now = tp_now();
  forget_model(solver);
  if (now >= solver->deadline) return TP_UNKNOWN;

  Z3_solver chosen = solver_for_query(solver);
  Z3_solver_push(z3, chosen);
  Z3_solver_assert(z3, chosen, formula);
  raise_on_error(solver);
  tp_watchdog_set(&solver->watchdog, chosen,
                  solver->query_seconds > 0 ? fmin(solver->deadline, now + solver->query_seconds)
                                            : solver->deadline);
  const Z3_lbool answer = Z3_solver_check(z3, chosen);
  tp_watchdog_set(&solver->watchdog, NULL, INFINITY);
  if (answer == Z3_L_TRUE && wants_model) {
    solver->model = Z3_solver_get_model(z3, chosen);
    raise_on_error(solver);
    Z3_model_inc_ref(z3, solver->model);
  }
  Z3_solver_pop(z3, chosen, 1);
  raise_on_error(solver);
  return answer == Z3_L_FALSE ? TP_UNSAT : answer == Z3_L_TRUE ? TP_SAT : TP_UNKNOWN;
}

tp_answer tp_solver_search(tp_solver *solver, Z3_ast formula) {
  return decide(solver, formula, true);
}

tp_answer tp_solver_check(tp_solver *solver, Z3_ast formula, const char *purpose,
                          bool wants_model) {
  Z3_context z3 = solver->z3;
  const tp_answer answer = decide(solver, formula, wants_model);
  if (answer != TP_UNSAT) return answer;
  solver->unsat_count++;
  if (solver->on_unsat) {
    const char *script =
        Z3_benchmark_to_smtlib_string(z3, purpose, "ALL", "unsat", "", 0, NULL, formula);
    raise_on_error(solver);
    solver->on_unsat(solver->user, purpose, script);
  }
  return TP_UNSAT;
}

bool tp_solver_value(tp_solver *solver, Z3_ast term, int64_t *out_value) {
  Z3_context z3 = solver->z3;
  Z3_ast value;
  if (!solver->model || !Z3_model_eval(z3, solver->model, term, true, &value) ||
      !Z3_is_numeral_ast(z3, value))
    return false;
  if (Z3_get_sort_kind(z3, Z3_get_sort(z3, value)) != Z3_BV_SORT)
    return Z3_get_numeral_int64(z3, value, out_value);
  uint64_t bits;
  if (!Z3_get_numeral_uint64(z3, value, &bits)) return false;
  *out_value = (int64_t)bits;
  return true;
}

bool tp_solver_real(tp_solver *solver, Z3_ast term, double *out_value) {
  Z3_ast value;
  if (!solver->model || !Z3_model_eval(solver->z3, solver->model, term, true, &value) ||
      !Z3_is_numeral_ast(solver->z3, value))
    return false;
  *out_value = Z3_get_numeral_double(solver->z3, value);
  return true;
}
