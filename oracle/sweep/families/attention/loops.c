#include "mlir/syntax/affine_map.h"
#include "sweep/families/attention/attention.h"

#include <string.h>

/* Returns the set of loops that the map uses. */
static unsigned read_map(tp_arena *arena, const char *text, tp_part role,
                         tp_attention_loops *loops) {
  const tp_source *source = tp_source_create(arena, "indexing map", text, strlen(text));
  const char *opening = strchr(source->text, '('); /* After `affine_map<`, if that is there. */
  size_t offset = opening ? (size_t)(opening - source->text) : 0;
  const tp_affine_map *map = tp_affine_read(arena, source, &offset);
  if (map->dim_count > TP_BUFFER_MAX_RANK || (role != TP_A && map->dim_count != loops->count))
    tp_refuse_contract(arena->ctx, "the maps must have the same loops, and at most 8");
  loops->count = map->dim_count;
  unsigned used = 0;
  for (size_t d = 0; d < map->result_count; d++) {
    const tp_affine_expr *result = map->results[d];
    if (result->kind != TP_AFFINE_DIM || used >> result->value & 1)
      tp_refuse_contract(arena->ctx, "an indexing map is not a projected permutation");
    used |= 1u << result->value;
    loops->loop_of_axis[role][loops->ranks[role]++] = (size_t)result->value;
  }
  return used;
}

const tp_attention_loops *tp_attention_loops_of(tp_arena *arena, tp_contract *contract) {
  const char **texts[TP_EXTRA + 1] = {&contract->query_map, &contract->key_map,
                                      &contract->output_map, &contract->value_map,
                                      &contract->mask_map};
  size_t given = 0;
  for (tp_part role = 0; role < TP_EXTRA; role++) given += *texts[role] != NULL;
  if (!given && !contract->mask_map) return NULL;
  if (given != TP_EXTRA || (!contract->mask_map && (contract->flags & (TP_SUPPORTS_BOOLEAN_MASK |
                                                                       TP_SUPPORTS_ADDITIVE_MASK))))
    tp_refuse_contract(arena->ctx, "give an indexing map for every operand, or for none");

  tp_attention_loops loops = {0};
  unsigned used[TP_EXTRA + 1] = {0};
  for (tp_part role = 0; role <= TP_EXTRA && *texts[role]; role++) {
    *texts[role] = tp_strdup(arena, *texts[role]);
    used[role] = read_map(arena, *texts[role], role, &loops);
  }
  const unsigned q = used[TP_A], k = used[TP_B], v = used[TP_V], o = used[TP_C];
  const unsigned batch = (q & v) | (k & o), k1 = q & k & ~batch, k2 = k & ~batch & ~k1;
  const unsigned m = q & ~batch & ~k1, n = v & ~batch & ~k2;
  if (o != (batch | m | n) || (o | k1 | k2) != (1u << loops.count) - 1 || !k1 || !k2 ||
      (used[TP_EXTRA] & (k1 | n)))
    tp_refuse_contract(arena->ctx, "the indexing maps do not classify as attention");
  for (size_t loop = 0; loop < loops.count; loop++)
    loops.size_params[loop] = batch >> loop & 1 ? TP_P_BATCH
                              : m >> loop & 1   ? TP_P_M
                              : k1 >> loop & 1  ? TP_P_K
                              : k2 >> loop & 1  ? TP_P_KEYS
                                                : TP_P_N;
  return TP_COPY_ARRAY(arena, tp_attention_loops, &loops, 1);
}
