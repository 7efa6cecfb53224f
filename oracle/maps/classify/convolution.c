/* The loops of a convolution. A is the input and B is the filter. */
#include "maps/classify/classification.h"

#include <string.h>

/* How the input's map uses each loop. */
typedef struct input_access {
  tp_dim_set plain, convolved;
  tp_dim_set partner[TP_MAP_MAX_DIMS];
  int64_t steps[TP_MAP_MAX_DIMS];
  bool is_whole; /* Every result is a new loop, or a sum of two. */
} input_access;

/* Takes a loop that is new so far, or a multiple of one. Returns its bit, or 0. */
static tp_dim_set take_convolved(input_access *access, const tp_affine_expr *expr) {
  int64_t step = 1;
  if (expr->kind == TP_AFFINE_MUL) {
    const bool is_dim_first = expr->left->kind == TP_AFFINE_DIM;
    const tp_affine_expr *factor = is_dim_first ? expr->right : expr->left;
    if (factor->left) return 0;
    step = factor->kind == TP_AFFINE_CONSTANT ? factor->value : TP_DYNAMIC;
    expr = is_dim_first ? expr->left : expr->right;
  }
  if (expr->kind != TP_AFFINE_DIM) return 0;
  const tp_dim_set loop = tp_affine_expr_dims(expr);
  if (loop & (access->plain | access->convolved)) return 0;
  access->convolved |= loop;
  access->steps[expr->value] = step;
  return loop;
}

static input_access access_of(const tp_affine_map *map) {
  input_access access = {.is_whole = true};
  tp_dim_set seen = 0, repeated = 0;
  for (size_t i = 0; i < map->result_count; i++) {
    const tp_affine_expr *result = map->results[i];
    const tp_dim_set dims = tp_affine_expr_dims(result);
    repeated |= seen & dims;
    seen |= dims;
    if (result->kind == TP_AFFINE_DIM) {
      access.plain |= dims & ~access.convolved;
      continue;
    }
    const bool is_sum = result->kind == TP_AFFINE_ADD;
    const tp_dim_set left = is_sum ? take_convolved(&access, result->left) : 0;
    const tp_dim_set right = is_sum ? take_convolved(&access, result->right) : 0;
    access.is_whole &= left && right;
    if (!left || !right) continue;
    access.partner[tp_lowest_dim(left)] = right;
    access.partner[tp_lowest_dim(right)] = left;
  }
  access.is_whole &= !repeated;
  tp_dim_set dropped = repeated;
  for (; repeated; repeated &= repeated - 1) dropped |= access.partner[tp_lowest_dim(repeated)];
  access.plain &= ~dropped;
  access.convolved &= ~dropped;
  return access;
}

static void sort_loops(const tp_affine_map *const maps[TP_ABC], const input_access *input,
                       tp_dim_set parallel, tp_dim_set reductions, tp_loop_classes *classes) {
  const tp_dim_set filter = tp_clean_dims(maps[TP_B]);
  const tp_dim_set output = tp_clean_dims(maps[TP_C]) & parallel;
  tp_dim_set *loops = classes->loops;
  loops[TP_CONVOLUTION_BATCH] = input->plain & output & ~filter;
  loops[TP_CONVOLUTION_OUTPUT_IMAGE] = input->convolved & output;
  loops[TP_CONVOLUTION_OUTPUT_CHANNEL] = filter & output & ~input->plain;
  loops[TP_CONVOLUTION_FILTER_LOOP] = input->convolved & filter & reductions;
  loops[TP_CONVOLUTION_INPUT_CHANNEL] = input->plain & filter & reductions;
  loops[TP_CONVOLUTION_DEPTH] = input->plain & filter & output;
  const tp_dim_set stepped = loops[TP_CONVOLUTION_OUTPUT_IMAGE] | loops[TP_CONVOLUTION_FILTER_LOOP];
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++)
    classes->steps[i] = stepped & tp_dim_bit(i) ? input->steps[i] : 0;
}

static const char *flaw_of(tp_arena *arena, const tp_subject *subject, const input_access *input,
                           const tp_dim_set *loops) {
  const tp_affine_map *const *maps = subject->simplified;
  const tp_dim_set image = loops[TP_CONVOLUTION_OUTPUT_IMAGE];
  if (!input->is_whole || !image)
    return "the input is not indexed by distinct loops and sums of two scaled loops";
  if (!tp_affine_has_distinct_dims(maps[TP_B]) || !tp_affine_has_distinct_dims(maps[TP_C]))
    return "the filter or the output is not indexed by distinct loops";
  for (tp_dim_set rest = input->convolved; rest; rest &= rest - 1) {
    const size_t loop = tp_lowest_dim(rest);
    const tp_dim_set pair = tp_dim_bit(loop) | input->partner[loop];
    if (!(pair & image) || !(pair & loops[TP_CONVOLUTION_FILTER_LOOP]))
      return tp_format(arena, "the sum of %s does not pair an output image loop with a filter loop",
                       tp_dims_text(arena, pair));
    if (input->steps[loop] < 1)
      return tp_format(arena, "the step of d%zu is not a positive constant", loop);
  }
  const tp_dim_set summed = loops[TP_CONVOLUTION_FILTER_LOOP] | loops[TP_CONVOLUTION_INPUT_CHANNEL];
  tp_dim_set classified = 0;
  for (size_t i = TP_CONVOLUTION_BATCH; i <= TP_CONVOLUTION_DEPTH; i++) classified |= loops[i];
  const tp_dim_set stray = (tp_first_dims(subject->nest->loop_count) & ~classified) |
                           (image & tp_affine_dims(maps[TP_B])) |
                           (summed & tp_affine_dims(maps[TP_C]));
  return stray ? tp_format(arena, "no one class fits %s", tp_dims_text(arena, stray)) : NULL;
}

tp_claim_result tp_find_convolution(tp_arena *arena, const tp_subject *subject,
                                    tp_loop_classes classes[TP_VIEW_COUNT]) {
  const tp_nest *nest = subject->nest;
  if (!tp_nest_is_binary(nest)) return (tp_claim_result){0};
  const tp_dim_set parallel = tp_nest_loops_of(nest, TP_PARALLEL);
  const input_access folded = access_of(subject->folded[TP_A]);
  const input_access simplified = access_of(subject->simplified[TP_A]);
  tp_loop_classes *upstream = &classes[TP_UPSTREAM], *strict = &classes[TP_STRICT];
  sort_loops(subject->folded, &folded, parallel, tp_nest_loops_of(nest, TP_REDUCTION), upstream);
  /* A window loop is summed over too. */
  sort_loops(subject->simplified, &simplified, parallel, ~parallel, strict);

  tp_claim_result found = {.upstream = upstream->loops[TP_CONVOLUTION_OUTPUT_IMAGE] != 0,
                           .note = flaw_of(arena, subject, &simplified, strict->loops)};
  found.maps_hold = !found.note;
  bool agree = memcmp(upstream->steps, strict->steps, sizeof strict->steps) == 0;
  for (size_t i = TP_CONVOLUTION_BATCH; i <= TP_CONVOLUTION_DEPTH; i++)
    agree &= upstream->loops[i] == strict->loops[i];
  if (found.maps_hold && !agree)
    found.note = "upstream does not simplify the maps, and does not sum over window loops";
  return found;
}
