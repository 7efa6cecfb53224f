/* Maps written as letters, and the claims that are one such pattern. */
#include "maps/classify/classification.h"

#include <string.h>

static size_t loop_count_of(tp_pattern pattern) {
  return strcspn(pattern, ":");
}

static size_t loop_of(tp_pattern pattern, char letter) {
  return (size_t)(strchr(pattern, letter) - pattern);
}

tp_nest *tp_pattern_nest(tp_arena *arena, tp_pattern pattern) {
  const tp_affine_map *maps[TP_ABC];
  const char *at = pattern + loop_count_of(pattern);
  for (size_t i = 0; i < TP_ABC; i++) {
    const tp_affine_expr *results[TP_MAP_MAX_DIMS];
    size_t rank = 0;
    for (at++; *at && *at != ','; at++)
      results[rank++] = tp_affine_dim(arena, loop_of(pattern, *at));
    maps[i] = tp_affine_map_of(arena, loop_count_of(pattern), 0, results, rank);
  }
  return tp_nest_new(arena, maps, TP_ABC, NULL);
}

bool tp_pattern_binds(tp_pattern pattern, const tp_affine_map *const maps[TP_ABC],
                      const tp_affine_expr **out_bound) {
  const size_t loop_count = loop_count_of(pattern);
  for (size_t i = 0; i < loop_count; i++) out_bound[i] = NULL;
  const char *at = pattern + loop_count;
  for (size_t i = 0; i < TP_ABC; i++) {
    at++;
    if (maps[i]->dim_count != loop_count || maps[i]->result_count != strcspn(at, ",")) return false;
    for (size_t axis = 0; axis < maps[i]->result_count; axis++) {
      const tp_affine_expr **bound = &out_bound[loop_of(pattern, *at++)];
      if (*bound && tp_affine_compare(*bound, maps[i]->results[axis]) != 0) return false;
      *bound = maps[i]->results[axis];
    }
  }
  return true;
}

tp_pattern tp_claim_pattern(tp_claim claim) {
  static const tp_pattern patterns[TP_CLAIM_COUNT] = {
      [TP_ROW_MAJOR_MATMUL] = "mnk:mk,kn,mn",
      [TP_COLUMN_MAJOR_MATMUL] = "mnk:km,nk,nm",
      [TP_ROW_MAJOR_BATCH_MATMUL] = "bmnk:bmk,bkn,bmn",
      [TP_VECMAT] = "nk:k,kn,n",
      [TP_MATVEC] = "nk:nk,k,n",
      [TP_BATCH_VECMAT] = "bnk:bk,bkn,bn",
      [TP_BATCH_MATVEC] = "bnk:bnk,bk,bn",
      [TP_MMT4D] = "MNKmnk:MKmk,NKnk,MNmn",
      [TP_BATCH_MMT4D] = "bMNKmnk:bMKmk,bNKnk,bMNmn",
  };
  return patterns[claim];
}

/* Why the letters are not the nest's loops, one each and of the right type; or NULL. */
static const char *flaw_of_binding(tp_arena *arena, const tp_nest *nest, tp_pattern pattern,
                                   const tp_affine_expr *const *bound) {
  const char *output = strrchr(pattern, ',');
  for (size_t i = 0; i < nest->loop_count; i++) {
    const int loop = tp_affine_as_dim(bound[i]);
    if (loop == TP_NOT_A_DIM)
      return tp_format(arena, "%c is %s, which is not a loop", pattern[i],
                       tp_affine_expr_text(arena, bound[i]));
    for (size_t j = 0; j < i; j++)
      if (tp_affine_as_dim(bound[j]) == loop)
        return tp_format(arena, "%c and %c are the same loop, d%d", pattern[j], pattern[i], loop);
  }
  for (size_t i = 0; nest->has_given_iterators && i < nest->loop_count; i++) {
    const tp_iterator actual = nest->iterators[bound[i]->value];
    const tp_iterator wanted = strchr(output, pattern[i]) ? TP_PARALLEL : TP_REDUCTION;
    if (actual != wanted)
      return tp_format(arena, "%c is a %s loop, not a %s one", pattern[i], tp_iterator_name(actual),
                       tp_iterator_name(wanted));
  }
  return NULL;
}

tp_claim_result tp_find_pattern(tp_arena *arena, const tp_subject *subject, tp_pattern pattern) {
  const tp_nest *nest = subject->nest;
  tp_claim_result found = {0};
  if (nest->operand_count != TP_ABC) return found;
  const tp_affine_expr *bound[TP_MAP_MAX_DIMS];
  const bool has_symbols = subject->folded[TP_A]->symbol_count ||
                           subject->folded[TP_B]->symbol_count ||
                           subject->folded[TP_C]->symbol_count;
  found.upstream = !has_symbols && tp_pattern_binds(pattern, subject->folded, bound);
  if (!tp_pattern_binds(pattern, subject->simplified, bound)) return found;
  found.note = tp_nest_is_binary(nest) ? flaw_of_binding(arena, nest, pattern, bound)
                                       : "the op does not have two inputs and one output";
  found.maps_hold = !found.note;
  if (found.maps_hold && !found.upstream)
    found.note = has_symbols ? "upstream refuses maps that declare symbols, even unused ones"
                             : "upstream compares the maps without simplifying them";
  return found;
}
