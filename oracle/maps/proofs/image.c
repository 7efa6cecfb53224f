/* Whether a map is injective, and whether it is onto a range. */
#include "maps/proofs/map_prover.h"

#include <string.h>

static void prove_injective(tp_map_prover *prover, const void *question) {
  Z3_context z3 = prover->solver.z3;
  const tp_affine_map *map = ((const tp_map *)question)->written;
  const size_t count = map->dim_count;
  const tp_z3_list both = tp_z3_variables(prover, 2 * count);
  const tp_z3_list x = {both.items, count, count},
                   y = {count ? both.items + count : NULL, count, count};
  const tp_z3_list at_x = tp_z3_map(prover, map, x, NULL), at_y = tp_z3_map(prover, map, y, NULL);
  const Z3_ast facts[] = {tp_z3_within(prover, x, prover->options.domain),
                          tp_z3_within(prover, y, prover->options.domain),
                          tp_z3_same(prover, at_x, at_y), Z3_mk_not(z3, tp_z3_same(prover, x, y))};
  if (!tp_check_assumptions(prover)) return;

  int64_t points[2 * TP_MAP_MAX_DIMS], symbols[TP_MAP_MAX_DIMS], images[2][TP_MAP_MAX_DIMS] = {0};
  const tp_answer answer =
      tp_find_point(prover, Z3_mk_and(z3, TP_COUNT(facts), facts), both, points, symbols);
  if (answer == TP_UNSAT) tp_conclude(prover, TP_MAP_YES, "no two points have the same image");
  if (answer != TP_SAT || !tp_evaluate_map(map, points, symbols, images[0]) ||
      !tp_evaluate_map(map, points + count, symbols, images[1]) ||
      memcmp(images[0], images[1], sizeof images[0]) != 0)
    return;
  tp_set_evidence(prover, TP_MAP_POINT, points, count);
  tp_set_evidence(prover, TP_MAP_OTHER_POINT, points + count, count);
  tp_conclude(prover, TP_MAP_NO,
              tp_format(prover->arena, "%s and %s both give %s%s",
                        tp_point_text(prover, points, count),
                        tp_point_text(prover, points + count, count),
                        tp_point_text(prover, images[0], map->result_count),
                        tp_cite_symbols(prover, symbols)));
}

tp_status tp_prove_injective(tp_context *ctx, const tp_map *map, const tp_map_options *options,
                             tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_injective, map, out_proof);
}

static Z3_ast reaches(tp_map_prover *prover, const tp_affine_map *map, tp_z3_list point,
                      tp_z3_list target, tp_z3_quotients *quotients) {
  Z3_ast hits = tp_z3_same(prover, tp_z3_map(prover, map, point, quotients), target);
  return Z3_mk_and(prover->solver.z3, 2,
                   (Z3_ast[]){tp_z3_within(prover, point, prover->options.domain), hits});
}

/* The dim of `dims` that moves the result most, judged at large symbols. */
static size_t heaviest_dim(const tp_affine_expr *result, tp_dim_set dims) {
  int64_t symbols[TP_MAP_MAX_DIMS], largest = INT64_MIN, value;
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++) symbols[i] = 1000;
  size_t heaviest = tp_lowest_dim(dims);
  for (; dims; dims &= dims - 1) {
    int64_t unit[TP_MAP_MAX_DIMS] = {0};
    unit[tp_lowest_dim(dims)] = 1;
    if (!tp_affine_evaluate(result, unit, symbols, &value) || value <= largest) continue;
    largest = value;
    heaviest = tp_lowest_dim(dims);
  }
  return heaviest;
}

/* Reads each result as a number whose digits are dims. A wrong guess only loses a quick proof. */
static tp_z3_list guess_preimage(tp_map_prover *prover, const tp_affine_map *map,
                                 tp_z3_list target) {
  Z3_context z3 = prover->solver.z3;
  const size_t count = map->dim_count;
  const tp_z3_list point = {TP_NEW_ARRAY(prover->arena, Z3_ast, count), count, count};
  for (size_t i = 0; i < count; i++) point.items[i] = tp_z3_integer(prover, 0);
  tp_dim_set solved = 0;
  for (size_t i = 0; i < target.count; i++) {
    const tp_affine_map result = {map->dim_count, map->symbol_count, 1, &map->results[i]};
    for (tp_dim_set rest; (rest = tp_affine_dims(&result) & ~solved);) {
      const size_t dim = heaviest_dim(map->results[i], rest);
      Z3_ast at_zero = tp_z3_map(prover, &result, point, NULL).items[0];
      point.items[dim] = tp_z3_integer(prover, 1);
      Z3_ast at_one = tp_z3_map(prover, &result, point, NULL).items[0];
      Z3_ast weight = Z3_simplify(z3, Z3_mk_sub(z3, 2, (Z3_ast[]){at_one, at_zero}));
      Z3_ast gap = Z3_mk_sub(z3, 2, (Z3_ast[]){target.items[i], at_zero});
      point.items[dim] = tp_solver_checked(&prover->solver, Z3_mk_div(z3, gap, weight));
      solved |= tp_dim_bit(dim);
    }
  }
  return point;
}

/* That some point reaches `target`, with the quantifier eliminated; NULL if Z3 cannot do that. */
static Z3_ast is_reached(tp_map_prover *prover, const tp_affine_map *map, tp_z3_list target) {
  Z3_context z3 = prover->solver.z3;
  tp_z3_quotients quotients = {0};
  tp_z3_list bound = tp_z3_variables(prover, map->dim_count);
  Z3_ast body = reaches(prover, map, bound, target, &quotients);
  TP_PUSH(prover->arena, quotients.facts, body);
  body = tp_z3_all(prover, quotients.facts);
  for (size_t i = 0; i < quotients.variables.count; i++)
    TP_PUSH(prover->arena, bound, quotients.variables.items[i]);
  if (bound.count == 0) return body;
  Z3_app *variables = TP_NEW_ARRAY(prover->arena, Z3_app, bound.count);
  for (size_t i = 0; i < bound.count; i++) variables[i] = Z3_to_app(z3, bound.items[i]);

  Z3_goal goal = Z3_mk_goal(z3, false, false, false);
  Z3_goal_inc_ref(z3, goal);
  Z3_goal_assert(z3, goal,
                 Z3_mk_exists_const(z3, 0, (unsigned)bound.count, variables, 0, NULL, body));
  Z3_tactic eliminate = Z3_mk_tactic(z3, "qe");
  Z3_tactic_inc_ref(z3, eliminate);
  Z3_apply_result result = tp_solver_apply(&prover->solver, eliminate, goal);
  Z3_ast formula = NULL;
  if (result) {
    Z3_apply_result_inc_ref(z3, result);
    if (Z3_apply_result_get_num_subgoals(z3, result) == 1) {
      Z3_goal_dec_ref(z3, goal);
      goal = Z3_apply_result_get_subgoal(z3, result, 0);
      Z3_goal_inc_ref(z3, goal);
      formula = Z3_mk_true(z3);
      for (unsigned i = 0; i < Z3_goal_size(z3, goal); i++)
        formula = Z3_mk_and(z3, 2, (Z3_ast[]){formula, Z3_goal_formula(z3, goal, i)});
    }
    Z3_apply_result_dec_ref(z3, result);
  }

  Z3_tactic_dec_ref(z3, eliminate);
  Z3_goal_dec_ref(z3, goal);
  return formula;
}

static tp_z3_list constants(tp_map_prover *prover, const int64_t *values, size_t count) {
  tp_z3_list list = {0};
  for (size_t i = 0; i < count; i++) TP_PUSH(prover->arena, list, tp_z3_integer(prover, values[i]));
  return list;
}

/* Concludes "yes" if `covered` holds throughout the range, and "no" if it leaves out a point that
 * nothing reaches. */
static void try_cover(tp_map_prover *prover, const tp_affine_map *map, tp_z3_list target,
                      Z3_ast in_range, Z3_ast covered) {
  Z3_context z3 = prover->solver.z3;
  int64_t missed[TP_MAP_MAX_DIMS], symbols[TP_MAP_MAX_DIMS];
  const tp_answer answer =
      tp_find_point(prover, Z3_mk_and(z3, 2, (Z3_ast[]){in_range, Z3_mk_not(z3, covered)}), target,
                    missed, symbols);
  if (answer == TP_UNSAT) tp_conclude(prover, TP_MAP_YES, "every point of the range is reached");
  if (answer != TP_SAT) return;
  const Z3_ast facts[] = {
      reaches(prover, map, tp_z3_variables(prover, map->dim_count),
              constants(prover, missed, target.count), NULL),
      tp_z3_same(prover, prover->symbols, constants(prover, symbols, prover->symbols.count))};
  if (tp_solver_check(&prover->solver, Z3_mk_and(z3, TP_COUNT(facts), facts), "missed", false) !=
      TP_UNSAT)
    return;
  tp_set_evidence(prover, TP_MAP_MISSED, missed, target.count);
  tp_conclude(prover, TP_MAP_NO,
              tp_format(prover->arena, "nothing reaches %s%s",
                        tp_point_text(prover, missed, target.count),
                        tp_cite_symbols(prover, symbols)));
}

static void prove_onto(tp_map_prover *prover, const void *question) {
  const tp_map *const *given = question;
  const tp_affine_map *map = given[0]->written;
  const tp_z3_list target = tp_z3_variables(prover, map->result_count);
  Z3_ast in_range = tp_z3_within(prover, target, given[1]);
  Z3_ast guessed = reaches(prover, map, guess_preimage(prover, map, target), target, NULL);
  if (!tp_check_assumptions(prover)) return;
  try_cover(prover, map, target, in_range, guessed);
  if (prover->proof->answer != TP_MAP_UNDECIDED) return;
  Z3_ast reached = is_reached(prover, map, target);
  if (reached) try_cover(prover, map, target, in_range, reached);
}

tp_status tp_prove_onto(tp_context *ctx, const tp_map *map, const tp_map *range,
                        const tp_map_options *options, tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_onto, (const tp_map *[]){map, range}, out_proof);
}
