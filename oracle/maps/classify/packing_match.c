/* Recognising the generic of a packing under any order of its loops. */
#include "base/object.h"
#include "maps/classify/body.h"
#include "maps/classify/packing.h"

/* Numbers the loops of `model` as `maps` do, by the axes that each one indexes alone. */
static bool align_loops(const tp_nest *model, const tp_nest *nest, const tp_affine_map *const *maps,
                        size_t *numbers) {
  tp_dim_set aligned = 0, taken = 0;
  for (size_t i = 0; i < TP_ABC; i++)
    for (size_t axis = 0; axis < maps[i]->result_count; axis++) {
      const int own = tp_affine_as_dim(model->maps[i]->folded->results[axis]);
      const int theirs = tp_affine_as_dim(maps[i]->results[axis]);
      if (own == TP_NOT_A_DIM || theirs == TP_NOT_A_DIM || (aligned & tp_dim_bit((size_t)own)))
        continue;
      if (model->iterators[own] != nest->iterators[theirs]) return false;
      numbers[own] = (size_t)theirs;
      aligned |= tp_dim_bit((size_t)own);
      taken |= tp_dim_bit((size_t)theirs);
    }
  return model->loop_count == nest->loop_count && taken == tp_first_dims(nest->loop_count);
}

/* Upstream renumbers both sides by where each loop first stands alone, and compares structure. */
static bool has_same_structure(tp_arena *arena, const tp_subject *subject, const tp_nest *model) {
  const size_t loop_count = subject->nest->loop_count;
  size_t numbers[TP_MAP_MAX_DIMS] = {0}, by_position[TP_MAP_MAX_DIMS] = {0}, next = 0;
  if (!align_loops(model, subject->nest, subject->folded, numbers)) return false;
  tp_dim_set seen = 0;
  for (size_t i = 0; i < TP_ABC; i++)
    for (size_t axis = 0; axis < subject->folded[i]->result_count; axis++) {
      const int loop = tp_affine_as_dim(subject->folded[i]->results[axis]);
      if (loop == TP_NOT_A_DIM || (seen & tp_dim_bit((size_t)loop))) continue;
      seen |= tp_dim_bit((size_t)loop);
      by_position[loop] = next++;
    }
  for (size_t i = 0; i < loop_count; i++) numbers[i] = by_position[numbers[i]];
  for (size_t i = 0; i < TP_ABC; i++) {
    const tp_affine_map *own =
        tp_affine_renumber(arena, model->maps[i]->folded, numbers, loop_count);
    const tp_affine_map *theirs =
        tp_affine_renumber(arena, subject->folded[i], by_position, loop_count);
    if (!tp_affine_same(tp_affine_fold(arena, own), tp_affine_fold(arena, theirs))) return false;
  }
  return true;
}

/* Whether `expr`, a normal form, is 0 throughout: it holds only loops that run once. */
static bool vanishes(const tp_affine_expr *expr, const int64_t *sizes) {
  switch (expr->kind) {
  case TP_AFFINE_ADD: return vanishes(expr->left, sizes) && vanishes(expr->right, sizes);
  case TP_AFFINE_MUL: return vanishes(expr->left, sizes);
  case TP_AFFINE_DIM: return sizes[expr->value] == 1;
  default: return expr->kind == TP_AFFINE_CONSTANT && expr->value == 0;
  }
}

static bool has_same_values(tp_arena *arena, const tp_subject *subject, const tp_nest *model) {
  const tp_nest *nest = subject->nest;
  const int64_t *sizes = tp_nest_loop_sizes(arena, nest);
  size_t numbers[TP_MAP_MAX_DIMS];
  if (!align_loops(model, nest, subject->simplified, numbers)) return false;
  for (size_t i = 0; i < TP_ABC; i++) {
    const tp_affine_map *own =
        tp_affine_renumber(arena, model->maps[i]->written, numbers, nest->loop_count);
    for (size_t axis = 0; axis < own->result_count; axis++) {
      const tp_affine_expr *gap =
          tp_affine_binary(arena, TP_AFFINE_ADD, nest->maps[i]->written->results[axis],
                           tp_affine_binary(arena, TP_AFFINE_MUL, own->results[axis],
                                            tp_affine_constant(arena, -1)));
      const tp_affine_map map = {nest->loop_count, nest->maps[i]->written->symbol_count, 1, &gap};
      if (!vanishes(tp_affine_simplify(arena, &map, sizes)->results[0], sizes)) return false;
    }
  }
  return true;
}

tp_claim_result tp_find_packing(tp_arena *arena, const tp_subject *subject,
                                const tp_packing *packing) {
  const tp_operand_type *types = subject->nest->types;
  if (!types || !tp_nest_is_binary(subject->nest)) return (tp_claim_result){0};
  const tp_packed_loops lax = tp_packing_loops(arena, packing, types, TP_CHECK_AS_UPSTREAM);
  const tp_packed_loops strict = tp_packing_loops(arena, packing, types, TP_CHECK_STRICTLY);
  tp_claim_result found = {
      .upstream =
          !lax.broken && has_same_structure(arena, subject, tp_packed_nest(arena, &lax, types)),
      .maps_hold =
          !strict.broken && has_same_values(arena, subject, tp_packed_nest(arena, &strict, types))};
  if (found.upstream && !found.maps_hold)
    found.note = strict.message;
  else if (found.maps_hold && !found.upstream)
    found.note = lax.broken ? lax.message : "upstream knows only one spelling of each index sum";
  return found;
}

typedef struct question {
  const tp_packing *packing;
  const tp_nest *nest;
  tp_view view;
  bool *answer;
} question;

static void match(tp_arena *arena, const void *argument) {
  const question *asked = argument;
  if (!asked->nest->types) TP_REJECT(arena, "matching a packing needs the operands' types");
  const tp_subject subject = tp_subject_of(arena, asked->nest);
  const tp_claim_result found = tp_find_packing(arena, &subject, asked->packing);
  const tp_body_match body = tp_match_body(arena, asked->nest);
  const bool has_no_body = asked->nest->body.count == 0;
  *asked->answer = asked->view == TP_UPSTREAM
                       ? found.upstream && (has_no_body || body.is_arithmetic)
                       : found.maps_hold && (has_no_body || !body.flaw);
}

tp_status tp_packing_matches(tp_context *ctx, const tp_packing *packing, const tp_nest *nest,
                             tp_view view, bool *out_matches) {
  *out_matches = false;
  return tp_with_scratch(ctx, match, &(question){packing, nest, view, out_matches});
}
