#include "maps/proofs/map_prover.h"

#include "base/clock.h"
#include "base/object.h"

typedef struct proof_run {
  const tp_map_options *options;
  void (*prove)(tp_map_prover *prover, const void *question);
  const void *question;
  tp_map_prover *prover;
} proof_run;

static void *run_proof(tp_arena *arena, const void *argument) {
  const proof_run *run = argument;
  tp_map_prover *prover = run->prover;
  prover->arena = arena;
  tp_read_options(arena->ctx, &prover->options, sizeof prover->options, run->options);
  if (!(prover->options.timeout_seconds > 0)) TP_REJECT(arena, "the timeout must be above 0");
  prover->solver.deadline = tp_now() + prover->options.timeout_seconds;
  prover->proof = TP_NEW(arena, tp_map_proof);
  tp_conclude(prover, TP_MAP_UNDECIDED, "Z3 gave up, or ran out of time");
  tp_solver_open(&prover->solver);
  run->prove(prover, run->question);
  return prover->proof;
}

tp_status tp_run_map_proof(tp_context *ctx, const tp_map_options *options,
                           void (*prove)(tp_map_prover *prover, const void *question),
                           const void *question, tp_map_proof **out_proof) {
  tp_map_prover prover = {.solver = {.ctx = ctx}, .options = TP_MAP_OPTIONS_INIT};
  const tp_status status =
      tp_object_create(ctx, run_proof, &(proof_run){options, prove, question, &prover}, out_proof);
  tp_solver_close(&prover.solver);
  return status;
}

void tp_conclude(tp_map_prover *prover, tp_map_answer answer, const char *text) {
  prover->proof->answer = answer;
  prover->proof->text = tp_strdup(prover->arena, text);
}

void tp_set_evidence(tp_map_prover *prover, tp_map_evidence kind, const int64_t *values,
                     size_t count) {
  prover->proof->evidence[kind].values = TP_COPY_ARRAY(prover->arena, int64_t, values, count);
  prover->proof->evidence[kind].count = count;
}

const char *tp_point_text(tp_map_prover *prover, const int64_t *values, size_t count) {
  tp_text text = {.arena = prover->arena};
  tp_append_list(&text, values, count);
  return text.chars;
}

const char *tp_cite_symbols(tp_map_prover *prover, const int64_t *values) {
  const size_t count = prover->symbols.count;
  tp_set_evidence(prover, TP_MAP_SYMBOLS, values, count);
  return count ? tp_format(prover->arena, ", with symbols %s", tp_point_text(prover, values, count))
               : "";
}

Z3_ast tp_z3_integer(tp_map_prover *prover, int64_t value) {
  Z3_context z3 = prover->solver.z3;
  return tp_solver_checked(&prover->solver, Z3_mk_int64(z3, value, Z3_mk_int_sort(z3)));
}

Z3_ast tp_z3_all(tp_map_prover *prover, tp_z3_list facts) {
  Z3_context z3 = prover->solver.z3;
  return tp_solver_checked(&prover->solver, facts.count
                                                ? Z3_mk_and(z3, (unsigned)facts.count, facts.items)
                                                : Z3_mk_true(z3));
}

Z3_ast tp_z3_same(tp_map_prover *prover, tp_z3_list a, tp_z3_list b) {
  tp_z3_list facts = {0};
  for (size_t i = 0; i < a.count; i++)
    TP_PUSH(prover->arena, facts, Z3_mk_eq(prover->solver.z3, a.items[i], b.items[i]));
  return tp_z3_all(prover, facts);
}

static Z3_ast variable(tp_map_prover *prover) {
  Z3_context z3 = prover->solver.z3;
  return tp_solver_checked(&prover->solver, Z3_mk_fresh_const(z3, "x", Z3_mk_int_sort(z3)));
}

tp_z3_list tp_z3_variables(tp_map_prover *prover, size_t count) {
  tp_z3_list variables = {0};
  while (variables.count < count) TP_PUSH(prover->arena, variables, variable(prover));
  return variables;
}

static Z3_ast floor_quotient(tp_map_prover *prover, Z3_ast dividend, Z3_ast divisor,
                             tp_z3_quotients *quotients) {
  Z3_context z3 = prover->solver.z3;
  if (!quotients) return Z3_mk_div(z3, dividend, divisor);
  Z3_ast quotient = variable(prover), floor = Z3_mk_mul(z3, 2, (Z3_ast[]){quotient, divisor});
  TP_PUSH(prover->arena, quotients->variables, quotient);
  TP_PUSH(prover->arena, quotients->facts, Z3_mk_le(z3, floor, dividend));
  TP_PUSH(prover->arena, quotients->facts,
          Z3_mk_lt(z3, dividend, Z3_mk_add(z3, 2, (Z3_ast[]){floor, divisor})));
  return quotient;
}

static Z3_ast encode(tp_map_prover *prover, const tp_affine_expr *expr, const Z3_ast *dims,
                     tp_z3_quotients *quotients) {
  Z3_context z3 = prover->solver.z3;
  if (expr->kind == TP_AFFINE_CONSTANT) return tp_z3_integer(prover, expr->value);
  if (expr->kind == TP_AFFINE_DIM) return dims[expr->value];
  if (expr->kind == TP_AFFINE_SYMBOL) return prover->symbols.items[expr->value];
  const bool divides = expr->kind != TP_AFFINE_ADD && expr->kind != TP_AFFINE_MUL;
  Z3_ast left = encode(prover, expr->left, dims, quotients);
  Z3_ast right = encode(prover, expr->right, dims, divides ? NULL : quotients);
  if (divides && (expr->right->kind != TP_AFFINE_CONSTANT || expr->right->value < 1))
    TP_PUSH(prover->arena, prover->assumptions, Z3_mk_gt(z3, right, tp_z3_integer(prover, 0)));
  Z3_ast term;
  if (!divides) {
    term = (expr->kind == TP_AFFINE_ADD ? Z3_mk_add : Z3_mk_mul)(z3, 2, (Z3_ast[]){left, right});
  } else if (expr->kind == TP_AFFINE_CEILDIV) {
    term = Z3_mk_unary_minus(z3,
                             floor_quotient(prover, Z3_mk_unary_minus(z3, left), right, quotients));
  } else if (expr->kind == TP_AFFINE_FLOORDIV) {
    term = floor_quotient(prover, left, right, quotients);
  } else if (quotients) {
    Z3_ast floor =
        Z3_mk_mul(z3, 2, (Z3_ast[]){floor_quotient(prover, left, right, quotients), right});
    term = Z3_mk_sub(z3, 2, (Z3_ast[]){left, floor});
  } else {
    term = Z3_mk_mod(z3, left, right);
  }
  return tp_solver_checked(&prover->solver, term);
}

tp_z3_list tp_z3_map(tp_map_prover *prover, const tp_affine_map *map, tp_z3_list dims,
                     tp_z3_quotients *quotients) {
  while (prover->symbols.count < map->symbol_count)
    TP_PUSH(prover->arena, prover->symbols, variable(prover));
  tp_z3_list results = {0};
  for (size_t i = 0; i < map->result_count; i++)
    TP_PUSH(prover->arena, results, encode(prover, map->results[i], dims.items, quotients));
  return results;
}

Z3_ast tp_z3_within(tp_map_prover *prover, tp_z3_list point, const tp_map *box) {
  Z3_context z3 = prover->solver.z3;
  if (box && (box->written->dim_count || box->written->result_count != point.count))
    TP_REJECT(prover->arena, "%s must have no dims, and a result for each of %zu sizes", box->text,
              point.count);
  const tp_z3_list sizes = box ? tp_z3_map(prover, box->written, point, NULL) : (tp_z3_list){0};
  Z3_ast zero = tp_z3_integer(prover, 0);
  tp_z3_list facts = {0};
  for (size_t i = 0; i < point.count; i++) {
    TP_PUSH(prover->arena, facts, Z3_mk_ge(z3, point.items[i], zero));
    if (i >= sizes.count) continue;
    TP_PUSH(prover->arena, facts, Z3_mk_lt(z3, point.items[i], sizes.items[i]));
    TP_PUSH(prover->arena, prover->assumptions, Z3_mk_ge(z3, sizes.items[i], zero));
  }
  return tp_z3_all(prover, facts);
}

bool tp_check_assumptions(tp_map_prover *prover) {
  if (prover->assumptions.count == 0) return true;
  const tp_answer answer =
      tp_solver_check(&prover->solver, tp_z3_all(prover, prover->assumptions), "defined", false);
  if (answer == TP_UNSAT)
    TP_REJECT(prover->arena, "a divisor is never positive, or a size is always negative");
  return answer == TP_SAT;
}

/* With every value within `bound` of 0, unless that is 0. */
static tp_answer search(tp_map_prover *prover, Z3_ast formula, tp_z3_list unknowns, int64_t bound,
                        int64_t *out_values) {
  Z3_context z3 = prover->solver.z3;
  tp_z3_list facts = {0};
  TP_PUSH(prover->arena, facts, tp_z3_all(prover, prover->assumptions));
  TP_PUSH(prover->arena, facts, formula);
  for (size_t i = 0; bound && i < unknowns.count; i++) {
    TP_PUSH(prover->arena, facts, Z3_mk_le(z3, unknowns.items[i], tp_z3_integer(prover, bound)));
    TP_PUSH(prover->arena, facts, Z3_mk_ge(z3, unknowns.items[i], tp_z3_integer(prover, -bound)));
  }
  const tp_answer answer = tp_solver_check(&prover->solver, tp_z3_all(prover, facts), "maps", true);
  for (size_t i = 0; answer == TP_SAT && i < unknowns.count; i++)
    if (!tp_solver_value(&prover->solver, unknowns.items[i], &out_values[i])) return TP_UNKNOWN;
  return answer;
}

tp_answer tp_find_point(tp_map_prover *prover, Z3_ast formula, tp_z3_list variables,
                        int64_t *out_values, int64_t *out_symbols) {
  /* Small points are easier to read, and easier to find where symbols make the terms nonlinear. */
  static const int64_t bounds[] = {1, 8, 0};
  tp_z3_list unknowns = {0};
  for (size_t i = 0; i < variables.count; i++) TP_PUSH(prover->arena, unknowns, variables.items[i]);
  for (size_t i = 0; i < prover->symbols.count; i++)
    TP_PUSH(prover->arena, unknowns, prover->symbols.items[i]);
  int64_t *values = TP_NEW_ARRAY(prover->arena, int64_t, unknowns.count);
  tp_answer answer = TP_UNKNOWN;
  for (size_t i = 0; i < TP_COUNT(bounds) && answer != TP_SAT; i++)
    answer = search(prover, formula, unknowns, bounds[i], values);
  for (size_t i = 0; i < variables.count; i++) out_values[i] = values[i];
  for (size_t i = 0; i < prover->symbols.count; i++) out_symbols[i] = values[variables.count + i];
  return answer;
}

bool tp_evaluate_map(const tp_affine_map *map, const int64_t *dims, const int64_t *symbols,
                     int64_t *out_results) {
  for (size_t i = 0; i < map->result_count; i++)
    if (!tp_affine_evaluate(map->results[i], dims, symbols, &out_results[i])) return false;
  return true;
}

void tp_map_proof_destroy(tp_map_proof *proof) {
  if (proof) tp_arena_release(&proof->storage);
}

tp_map_answer tp_map_proof_answer(const tp_map_proof *proof) {
  return proof->answer;
}
const char *tp_map_proof_text(const tp_map_proof *proof) {
  return proof->text;
}
const int64_t *tp_map_proof_evidence(const tp_map_proof *proof, tp_map_evidence kind,
                                     size_t *out_count) {
  const bool is_kind = (size_t)kind < TP_COUNT(proof->evidence);
  *out_count = is_kind ? proof->evidence[kind].count : 0;
  return is_kind ? proof->evidence[kind].values : NULL;
}
