/* Whether a map is injective, and whether it is onto a range. */
#include "maps/proofs/map_prover.h"

#include <string.h>

static void prove_injective(tp_map_prover *prover, const void *question) {
  tp_core *core = prover->core;
  const tp_affine_map *map = ((const tp_map *)question)->written;
  const size_t count = map->dim_count;
  const tp_exprs both = tp_map_unknowns(prover, 2 * count);
  const tp_exprs x = {both.items, count, count},
                 y = {count ? both.items + count : NULL, count, count};
  const tp_exprs at_x = tp_map_image(prover, map, x, NULL),
                 at_y = tp_map_image(prover, map, y, NULL);
  const tp_expr *collide = tp_same_points(core, at_x, at_y);
  collide = tp_and(core, collide, tp_not(core, tp_same_points(core, x, y)));
  collide = tp_and(core, collide, tp_point_within(prover, x, prover->options.domain));
  collide = tp_and(core, collide, tp_point_within(prover, y, prover->options.domain));
  if (!tp_check_assumptions(prover)) return;

  int64_t points[2 * TP_MAP_MAX_DIMS], symbols[TP_MAP_MAX_DIMS], images[2][TP_MAP_MAX_DIMS] = {0};
  const tp_answer answer =
      tp_find_point(prover, (tp_point_wish){.formula = collide}, both, points, symbols);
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

static const tp_expr *reaches(tp_map_prover *prover, const tp_affine_map *map, tp_exprs point,
                              tp_exprs target, tp_quotients *quotients) {
  tp_core *core = prover->core;
  const tp_expr *hits = tp_same_points(core, tp_map_image(prover, map, point, quotients), target);
  return tp_and(core, tp_point_within(prover, point, prover->options.domain), hits);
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
static tp_exprs guess_preimage(tp_map_prover *prover, const tp_affine_map *map, tp_exprs target) {
  tp_core *core = prover->core;
  const size_t count = map->dim_count;
  const tp_exprs point = {TP_NEW_ARRAY(core->arena, const tp_expr *, count), count, count};
  for (size_t i = 0; i < count; i++) point.items[i] = tp_index(core, 0);
  tp_dim_set solved = 0;
  for (size_t i = 0; i < target.count; i++) {
    const tp_affine_map result = {map->dim_count, map->symbol_count, 1, &map->results[i]};
    for (tp_dim_set rest; (rest = tp_affine_dims(&result) & ~solved);) {
      const size_t dim = heaviest_dim(map->results[i], rest);
      const tp_expr *at_zero = tp_map_image(prover, &result, point, NULL).items[0];
      point.items[dim] = tp_index(core, 1);
      const tp_expr *weight =
          tp_sub(core, tp_map_image(prover, &result, point, NULL).items[0], at_zero);
      point.items[dim] = tp_floordiv(core, tp_sub(core, target.items[i], at_zero), weight);
      solved |= tp_dim_bit(dim);
    }
  }
  return point;
}

/* That `target` is in range and no point reaches it. */
static tp_point_wish is_missed(tp_map_prover *prover, const tp_affine_map *map, tp_exprs target,
                               const tp_expr *in_range) {
  tp_quotients quotients = {.fact = tp_bool(prover->core, true)};
  tp_exprs hidden = tp_map_unknowns(prover, map->dim_count);
  const tp_expr *hit = reaches(prover, map, hidden, target, &quotients);
  for (size_t i = 0; i < quotients.unknowns.count; i++)
    TP_PUSH(prover->core->arena, hidden, quotients.unknowns.items[i]);
  return (tp_point_wish){in_range, tp_and(prover->core, quotients.fact, hit), hidden};
}

static tp_exprs constants(tp_core *core, const int64_t *values, size_t count) {
  tp_exprs list = {0};
  for (size_t i = 0; i < count; i++) TP_PUSH(core->arena, list, tp_index(core, values[i]));
  return list;
}

/* Concludes "yes" if no target is `uncovered`, and "no" if one is that nothing reaches. */
static void try_cover(tp_map_prover *prover, const tp_affine_map *map, tp_exprs target,
                      tp_point_wish uncovered) {
  tp_core *core = prover->core;
  int64_t missed[TP_MAP_MAX_DIMS], symbols[TP_MAP_MAX_DIMS];
  const tp_answer answer = tp_find_point(prover, uncovered, target, missed, symbols);
  if (answer == TP_UNSAT) tp_conclude(prover, TP_MAP_YES, "every point of the range is reached");
  if (answer != TP_SAT) return;
  const tp_expr *is_hit = reaches(prover, map, tp_map_unknowns(prover, map->dim_count),
                                  constants(core, missed, target.count), NULL);
  const tp_exprs values = constants(core, symbols, prover->symbols.count);
  is_hit = tp_and(core, is_hit, tp_same_points(core, prover->symbols, values));
  if (tp_solver_check(&prover->solver, is_hit, TP_FLOATS_OPAQUE, "missed") != TP_UNSAT) return;
  tp_set_evidence(prover, TP_MAP_MISSED, missed, target.count);
  tp_conclude(prover, TP_MAP_NO,
              tp_format(prover->arena, "nothing reaches %s%s",
                        tp_point_text(prover, missed, target.count),
                        tp_cite_symbols(prover, symbols)));
}

static void prove_onto(tp_map_prover *prover, const void *question) {
  const tp_map *const *given = question;
  const tp_affine_map *map = given[0]->written;
  tp_core *core = prover->core;
  const tp_exprs target = tp_map_unknowns(prover, map->result_count);
  const tp_expr *in_range = tp_point_within(prover, target, given[1]);
  const tp_expr *guessed = reaches(prover, map, guess_preimage(prover, map, target), target, NULL);
  if (!tp_check_assumptions(prover)) return;
  try_cover(prover, map, target,
            (tp_point_wish){.formula = tp_and(core, in_range, tp_not(core, guessed))});
  if (prover->proof->answer == TP_MAP_UNDECIDED)
    try_cover(prover, map, target, is_missed(prover, map, target, in_range));
}

tp_status tp_prove_onto(tp_context *ctx, const tp_map *map, const tp_map *range,
                        const tp_map_options *options, tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_onto, (const tp_map *[]){map, range}, out_proof);
}
