#include "smt/solver.h"

#include "base/text.h"
#include "smt/session.h"

#include <math.h>
#include <string.h>

/* In Z3's resource units. Most queries end within QUICK_UNITS, and need no thread. */
enum { QUICK_UNITS = 20000, DEFAULT_UNITS = 2000000 };
/* What a query costs beside those units, in the core's steps. */
enum { QUERY_STEPS = 500, MODEL_STEPS = 50 };

static _Noreturn void raise_error(const tp_session *s, Z3_error_code code) {
  tp_raise(s->core->ctx, code == Z3_MEMOUT_FAIL ? TP_NO_MEMORY : TP_INTERNAL_ERROR, TP_NOWHERE,
           "Z3 failed: %s", Z3_get_error_msg(s->z3, code));
}

void tp_z3_check(const tp_session *s) {
  const Z3_error_code code = Z3_get_error_code(s->z3);
  if (code != Z3_OK) raise_error(s, code);
}

static void put_first(tp_session *s, size_t place, Z3_model model) {
  memmove(s->recent + 1, s->recent, place * sizeof(Z3_model));
  s->model = s->recent[0] = model;
}

static void keep_model(tp_session *s, Z3_model model) {
  const size_t last = TP_COUNT(s->recent) - 1;
  if (s->recent[last]) Z3_model_dec_ref(s->z3, s->recent[last]);
  put_first(s, last, model);
}

/* Queries come in runs that differ little, so the model of one often answers the next. */
static bool fits_recent_model(tp_session *s, Z3_ast formula) {
  for (size_t i = 0; i < TP_COUNT(s->recent) && s->recent[i]; i++) {
    Z3_ast value = NULL;
    tp_spend(s->core, MODEL_STEPS);
    if (!Z3_model_eval(s->z3, s->recent[i], formula, true, &value) ||
        Z3_get_bool_value(s->z3, value) != Z3_L_TRUE)
      continue;
    put_first(s, i, s->recent[i]);
    return true;
  }
  return false;
}

static void forget_solvers(tp_session *s) {
  for (size_t i = 0; i < TP_COUNT(s->solvers); i++) {
    if (s->solvers[i]) Z3_solver_dec_ref(s->z3, s->solvers[i]);
    s->solvers[i] = NULL;
  }
}

void tp_solver_close(tp_solver *solver) {
  tp_session *s = solver->session;
  solver->session = NULL;
  if (!s || !s->z3) return;
  for (size_t i = 0; i < TP_COUNT(s->recent) && s->recent[i]; i++)
    Z3_model_dec_ref(s->z3, s->recent[i]);
  forget_solvers(s);
  Z3_del_context(s->z3);
}

static tp_session *session_of(tp_solver *solver) {
  tp_core *core = solver->core;
  tp_check_deadline(core);
  if (solver->session && solver->session->z3) return solver->session;
  tp_session *s = solver->session = TP_NEW(core->arena, tp_session);
  *s = (tp_session){
      .core = core, .terms = {.arena = core->arena}, .degrees = {.arena = core->arena}};
  Z3_config config = Z3_mk_config();
  if (config) {
    s->z3 = Z3_mk_context(config);
    Z3_del_config(config);
  }
  if (!s->z3) tp_raise(core->ctx, TP_NO_MEMORY, TP_NOWHERE, "Z3 could not start");
  Z3_set_error_handler(s->z3, NULL); /* The default handler exits. */
  return s;
}

/* Z3's nlsat procedure decides products of sizes. On products of reals it can run on through every
 * limit, so those queries go to a solver without it. */
static Z3_solver solver_for(tp_session *s, bool has_reals) {
  if (s->solvers[has_reals]) return s->solvers[has_reals];
  Z3_solver made = tp_z3_checked(s, Z3_mk_simple_solver(s->z3));
  Z3_solver_inc_ref(s->z3, s->solvers[has_reals] = made);
  Z3_symbol ctrl_c = TP_Z3(s, mk_string_symbol, "ctrl_c");
  Z3_symbol nlsat = TP_Z3(s, mk_string_symbol, "arith.nl.nra");
  Z3_params params = tp_z3_checked(s, Z3_mk_params(s->z3));
  Z3_params_inc_ref(s->z3, params);
  /* Otherwise Z3 takes over the process's SIGINT handler during each query. */
  Z3_params_set_bool(s->z3, params, ctrl_c, false);
  Z3_params_set_bool(s->z3, params, nlsat, !has_reals);
  Z3_solver_set_params(s->z3, made, params);
  const Z3_error_code code = Z3_get_error_code(s->z3);
  Z3_params_dec_ref(s->z3, params);
  if (code != Z3_OK) raise_error(s, code);
  return made;
}

static void limit_units(tp_session *s, uint32_t units) {
  Z3_update_param_value(s->z3, "rlimit", tp_format(s->core->arena, "%u", units));
  tp_z3_check(s);
}

/* The units spent since the last call. Z3 counts them for the whole context. */
static int64_t new_units(tp_session *s, Z3_solver solver) {
  Z3_stats stats = TP_Z3(s, solver_get_statistics, solver);
  Z3_stats_inc_ref(s->z3, stats);
  uint64_t total = s->units_charged;
  for (unsigned i = Z3_stats_size(s->z3, stats); i-- > 0;) {
    if (strcmp(Z3_stats_get_key(s->z3, stats, i), "rlimit count") != 0) continue;
    total = Z3_stats_is_uint(s->z3, stats, i)
                ? Z3_stats_get_uint_value(s->z3, stats, i)
                : (uint64_t)Z3_stats_get_double_value(s->z3, stats, i);
    break;
  }
  Z3_stats_dec_ref(s->z3, stats);
  const uint64_t added = total > s->units_charged ? total - s->units_charged : 0;
  s->units_charged = total;
  return (int64_t)added;
}

static Z3_lbool attempt(tp_session *s, tp_smt_job job, bool has_reals, uint32_t units) {
  job.solver = solver_for(s, has_reals);
  limit_units(s, units);
  if (units <= QUICK_UNITS)
    tp_smt_job_run(&job);
  else
    tp_smt_job_run_watched(s, &job);
  if (job.model) keep_model(s, job.model);
  const int64_t spent = job.error == Z3_OK ? new_units(s, job.solver) : units;
  /* A solver that was stopped halfway may hold anything, and is not asked again. */
  if (job.answer == Z3_L_UNDEF) forget_solvers(s);
  /* Z3 reports some limits as exceptions. */
  if (job.error != Z3_OK && job.error != Z3_EXCEPTION) raise_error(s, job.error);
  tp_spend(s->core, QUERY_STEPS + spent);
  return job.answer;
}

static tp_answer decide(tp_solver *solver, tp_query query, bool has_reals) {
  tp_session *s = solver->session;
  s->model = NULL;
  if (!has_reals && fits_recent_model(s, query.formula)) return TP_SAT;
  tp_spend(s->core, query.setup_cost);
  const tp_smt_job job = {.z3 = s->z3, .formula = query.formula};
  const uint32_t units = solver->query_units > QUICK_UNITS ? solver->query_units : DEFAULT_UNITS;
  Z3_lbool answer = query.is_plain ? attempt(s, job, has_reals, QUICK_UNITS) : Z3_L_UNDEF;
  if (answer == Z3_L_UNDEF) answer = attempt(s, job, has_reals, units);
  if (answer == Z3_L_UNDEF) return TP_UNKNOWN;
  return answer == Z3_L_FALSE ? TP_UNSAT : TP_SAT;
}

tp_answer tp_solver_search(tp_solver *solver, const tp_expr *formula, tp_float_theory floats) {
  const tp_query query = tp_encode_query(session_of(solver), formula, floats, false);
  return decide(solver, query, formula->flags & TP_HAS_FLOAT);
}

static tp_answer check(tp_solver *solver, const tp_expr *formula, tp_float_theory floats,
                       bool is_linear, const char *purpose) {
  tp_session *s = session_of(solver);
  const tp_query query = tp_encode_query(s, formula, floats, is_linear);
  const tp_answer answer = decide(solver, query, formula->flags & TP_HAS_FLOAT);
  if (answer != TP_UNSAT) return answer;
  solver->unsat_count++;
  if (solver->on_unsat) {
    const char *script =
        Z3_benchmark_to_smtlib_string(s->z3, purpose, "ALL", "unsat", "", 0, NULL, query.formula);
    tp_z3_check(s);
    /* Other solvers know Z3's bv2int as bv2nat. */
    char *standard = tp_strdup(s->core->arena, script);
    for (char *at = standard; (at = strstr(at, "(bv2int "));) at[4] = 'n', at[5] = 'a';
    solver->on_unsat(solver->user, purpose, standard);
  }
  return TP_UNSAT;
}

tp_answer tp_solver_check(tp_solver *solver, const tp_expr *formula, tp_float_theory floats,
                          const char *purpose) {
  return check(solver, formula, floats, false, purpose);
}

tp_answer tp_solver_check_linear(tp_solver *solver, const tp_expr *formula, tp_float_theory floats,
                                 const char *purpose) {
  return check(solver, formula, floats, true, purpose);
}

/* `formula` without its quantifier, or NULL if Z3 cannot do that. */
static Z3_ast eliminate(tp_session *s, Z3_ast formula) {
  s->model = NULL;
  tp_smt_job job = {.z3 = s->z3, .goal = TP_Z3(s, mk_goal, false, false, false)};
  Z3_goal_inc_ref(s->z3, job.goal);
  Z3_goal_assert(s->z3, job.goal, formula);
  job.error = Z3_get_error_code(s->z3);
  job.tactic = Z3_mk_tactic(s->z3, "qe");
  if (job.tactic) Z3_tactic_inc_ref(s->z3, job.tactic);
  if (job.tactic && job.error == Z3_OK) tp_smt_job_run_watched(s, &job);

  TP_LIST(Z3_ast) conjuncts = {0};
  const bool is_done = job.applied && Z3_apply_result_get_num_subgoals(s->z3, job.applied) == 1;
  Z3_goal_dec_ref(s->z3, job.goal);
  if (job.tactic) Z3_tactic_dec_ref(s->z3, job.tactic);
  if (is_done) {
    Z3_goal result = TP_Z3(s, apply_result_get_subgoal, job.applied, 0);
    Z3_goal_inc_ref(s->z3, result);
    TP_PUSH(s->core->arena, conjuncts, tp_z3_truth(s, true));
    for (unsigned i = 0; i < Z3_goal_size(s->z3, result); i++)
      TP_PUSH(s->core->arena, conjuncts, TP_Z3(s, goal_formula, result, i));
    Z3_goal_dec_ref(s->z3, result);
  }
  if (job.applied) Z3_apply_result_dec_ref(s->z3, job.applied);
  return is_done ? TP_Z3(s, mk_and, (unsigned)conjuncts.count, conjuncts.items) : NULL;
}

tp_answer tp_solver_search_unless(tp_solver *solver, const tp_expr *formula, const tp_exprs *bound,
                                  const tp_expr *body) {
  tp_session *s = session_of(solver);
  tp_query query = tp_encode_query(s, formula, TP_FLOATS_OPAQUE, false);
  Z3_ast exists = tp_encode(s, body).value;
  if (bound->count) {
    Z3_app *variables = TP_NEW_ARRAY(s->core->arena, Z3_app, bound->count);
    for (size_t i = 0; i < bound->count; i++)
      variables[i] = TP_Z3(s, to_app, tp_encode(s, bound->items[i]).value);
    const void *key[] = {
        TP_Z3(s, mk_exists_const, 0, (unsigned)bound->count, variables, 0, NULL, exists)};
    tp_table_entry *entry = tp_table_entry_for(&s->terms, key, sizeof key);
    if (!entry->value) entry->value = eliminate(s, (Z3_ast)key[0]);
    if (!(exists = (Z3_ast)entry->value)) return TP_UNKNOWN;
  }
  query.formula = tp_z3_and(s, query.formula, TP_Z3(s, mk_not, exists));
  query.is_plain = false;
  return decide(solver, query, false);
}

/* NULL if the model gives `term` no value. */
static Z3_ast in_model(tp_session *s, Z3_ast term) {
  Z3_ast value = NULL;
  return Z3_model_eval(s->z3, s->model, term, true, &value) ? value : NULL;
}

static bool has_model(const tp_solver *solver) {
  return solver->session && solver->session->z3 && solver->session->model;
}

bool tp_solver_integer(tp_solver *solver, const tp_expr *expr, int64_t *out_value) {
  if (!has_model(solver)) return false;
  tp_session *s = solver->session;
  Z3_ast value = in_model(s, tp_encode(s, expr).value);
  if (value && expr->type == TP_I1) {
    *out_value = Z3_get_bool_value(s->z3, value) == Z3_L_TRUE ? -1 : 0;
    return true;
  }
  if (!value || !Z3_is_numeral_ast(s->z3, value)) return false;
  if (expr->type == TP_INDEX) return Z3_get_numeral_int64(s->z3, value, out_value);
  uint64_t bits;
  if (!Z3_get_numeral_uint64(s->z3, value, &bits)) return false;
  *out_value = tp_sign_extend(bits, tp_dtype_bits(expr->type));
  return true;
}

bool tp_solver_real(tp_solver *solver, const tp_expr *expr, double *out_value) {
  if (!has_model(solver)) return false;
  tp_session *s = solver->session;
  const tp_z3_term term = tp_encode(s, expr);
  Z3_ast is_nan = term.is_nan ? in_model(s, term.is_nan) : NULL;
  if (is_nan && Z3_get_bool_value(s->z3, is_nan) == Z3_L_TRUE) {
    *out_value = NAN;
    return true;
  }
  Z3_ast value = in_model(s, term.value);
  if (!value || !Z3_is_numeral_ast(s->z3, value)) return false;
  *out_value = Z3_get_numeral_double(s->z3, value);
  return true;
}
