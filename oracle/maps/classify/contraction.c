/* The batch, m, n and k loops of a contraction. */
#include "maps/classify/classification.h"

#include <string.h>
#include <tileproof/number.h>

enum { CLASS_COUNT = TP_CONTRACTION_K + 1 };

tp_dim_set tp_clean_dims(const tp_affine_map *map) {
  tp_dim_set whole = 0, seen = 0, repeated = 0;
  for (size_t i = 0; i < map->result_count; i++) {
    const tp_dim_set dims = tp_affine_expr_dims(map->results[i]);
    if (map->results[i]->kind == TP_AFFINE_DIM) whole |= dims;
    repeated |= seen & dims;
    seen |= dims;
  }
  return whole & ~repeated;
}

static void sort_loops(const tp_affine_map *const maps[TP_ABC], tp_dim_set parallel,
                       tp_dim_set reductions, tp_dim_set *loops) {
  const tp_dim_set a = tp_clean_dims(maps[TP_A]), b = tp_clean_dims(maps[TP_B]);
  const tp_dim_set c = tp_clean_dims(maps[TP_C]) & parallel;
  loops[TP_CONTRACTION_BATCH] = a & b & c;
  loops[TP_CONTRACTION_M] = a & c & ~b;
  loops[TP_CONTRACTION_N] = b & c & ~a;
  loops[TP_CONTRACTION_K] = a & b & reductions;
}

bool tp_infer_contraction(const tp_affine_map *const maps[TP_ABC], tp_loop_classes *out_classes) {
  if (!tp_affine_is_projected_permutation(maps[TP_C])) return false;
  const tp_dim_set parallel = tp_affine_dims(maps[TP_C]);
  sort_loops(maps, parallel, ~parallel, out_classes->loops);
  return true;
}

/* Why the classes are not the whole truth about the maps, or NULL. */
static const char *flaw_of(tp_arena *arena, const tp_subject *subject, const tp_dim_set *loops) {
  for (size_t i = 0; i < TP_ABC; i++)
    if (!tp_affine_has_distinct_dims(subject->simplified[i]))
      return tp_format(arena, "the results of %s are not distinct loops",
                       tp_affine_text(arena, subject->folded[i]));
  const tp_dim_set summed = loops[TP_CONTRACTION_K] & tp_affine_dims(subject->simplified[TP_C]);
  if (summed)
    return tp_format(arena, "the reduction over %s indexes the output",
                     tp_dims_text(arena, summed));
  tp_dim_set stray = tp_first_dims(subject->nest->loop_count);
  for (size_t i = 0; i < CLASS_COUNT; i++) stray &= ~loops[i];
  return stray ? tp_format(arena, "none of batch, m, n and k has %s", tp_dims_text(arena, stray))
               : NULL;
}

tp_claim_result tp_find_contraction(tp_arena *arena, const tp_subject *subject,
                                    tp_loop_classes classes[TP_VIEW_COUNT]) {
  const tp_nest *nest = subject->nest;
  tp_claim_result found = {0};
  if (!tp_nest_is_binary(nest)) return found;
  tp_dim_set parallel = tp_nest_loops_of(nest, TP_PARALLEL);
  tp_dim_set reductions = tp_nest_loops_of(nest, TP_REDUCTION);
  tp_dim_set *upstream = classes[TP_UPSTREAM].loops, *strict = classes[TP_STRICT].loops;
  if (nest->has_given_iterators) {
    found.upstream = true;
    sort_loops(subject->folded, parallel, reductions, upstream);
  } else {
    found.upstream = tp_infer_contraction(subject->folded, &classes[TP_UPSTREAM]);
    parallel = tp_affine_dims(subject->simplified[TP_C]);
    reductions = ~parallel;
  }
  sort_loops(subject->simplified, parallel, reductions, strict);
  found.note = flaw_of(arena, subject, strict);
  found.maps_hold = !found.note;
  if (found.maps_hold && !found.upstream)
    found.note = "upstream wants an output map with no symbols, and does not simplify it";
  else if (found.maps_hold && memcmp(upstream, strict, CLASS_COUNT * sizeof *strict) != 0)
    found.note = "upstream sorts the loops differently, because it does not simplify the maps";
  return found;
}

static bool is_in(const tp_affine_expr *expr, tp_dim_set loops) {
  return expr->kind == TP_AFFINE_DIM && (tp_affine_expr_dims(expr) & loops);
}

/* Whether A ends in [k, v] and B in [k, n, v], with v static, positive and even. */
static bool has_vnni_tail(const tp_affine_map *const maps[TP_ABC], const tp_operand_type *types,
                          const tp_dim_set *loops) {
  const size_t rank_a = types[TP_A].rank, rank_b = types[TP_B].rank;
  if (rank_a < 3 || rank_b < 3) return false;
  const tp_affine_expr *const *a = maps[TP_A]->results + rank_a - 2;
  const tp_affine_expr *const *b = maps[TP_B]->results + rank_b - 3;
  const int64_t *size_a = types[TP_A].shape + rank_a - 2, *size_b = types[TP_B].shape + rank_b - 3;
  return is_in(a[0], loops[TP_CONTRACTION_K]) && is_in(a[1], loops[TP_CONTRACTION_K]) &&
         is_in(b[1], loops[TP_CONTRACTION_N]) && tp_affine_compare(a[0], b[0]) == 0 &&
         tp_affine_compare(a[1], b[2]) == 0 && size_a[0] == size_b[0] && size_a[1] == size_b[2] &&
         size_a[1] > 0 && size_a[1] % 2 == 0;
}

tp_claim_result tp_find_vnni_contract(tp_arena *arena, const tp_subject *subject,
                                      const tp_classification *so_far) {
  const tp_operand_type *types = subject->nest->types;
  const tp_claim_result *contraction = &so_far->findings[TP_CONTRACTION_DIMS];
  if (!types || !tp_nest_is_binary(subject->nest)) return (tp_claim_result){0};
  tp_claim_result found = {
      .upstream = contraction->upstream && types[TP_A].element == TP_BF16 &&
                  has_vnni_tail(subject->folded, types, so_far->classes[TP_UPSTREAM].loops),
      .maps_hold = contraction->maps_hold &&
                   has_vnni_tail(subject->simplified, types, so_far->classes[TP_STRICT].loops),
      .note = contraction->note};
  const char *element = tp_dtype_name(types[TP_A].element);
  if (!found.note && found.maps_hold && !found.upstream)
    found.note = tp_format(arena, "upstream knows this form for bf16 only, not for %s",
                           element ? element : "this type");
  return found;
}
