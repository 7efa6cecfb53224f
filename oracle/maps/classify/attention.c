/* The loops of attention, from the operands that each one indexes. */
#include "maps/classify/classification.h"

enum { Q, K, V, O, OPERAND_COUNT };

static const char *const operand_names[] = {"Q", "K", "V", "the output"};
static const char *const class_names[] = {"batch", "m", "k1", "k2", "n"};

static void sort_loops(const tp_affine_map *const *maps, tp_batch_rule rule, tp_dim_set *loops) {
  const tp_dim_set q = tp_affine_dims(maps[Q]), k = tp_affine_dims(maps[K]);
  const tp_dim_set v = tp_affine_dims(maps[V]), o = tp_affine_dims(maps[O]);
  const tp_dim_set batch = rule == TP_BATCH_RULE_2024_05   ? q & k & v
                           : rule == TP_BATCH_RULE_2024_11 ? k & o & (q | v)
                                                           : (q & v) | (k & o);
  loops[TP_ATTENTION_BATCH] = batch;
  loops[TP_ATTENTION_K1] = q & k & ~batch;
  loops[TP_ATTENTION_K2] = k & ~q & ~batch;
  loops[TP_ATTENTION_M] = q & ~k & ~batch;
  loops[TP_ATTENTION_N] = v & ~batch & ~loops[TP_ATTENTION_K2];
}

static void diagnose_loop(tp_text *flaws, const tp_subject *subject, const tp_dim_set *loops,
                          size_t loop) {
  const char *first = NULL, *second = NULL, *separator = flaws->length ? "; " : "";
  for (size_t i = 0; i < TP_COUNT(class_names); i++)
    if (loops[TP_ATTENTION_BATCH + i] & tp_dim_bit(loop))
      *(first ? &second : &first) = class_names[i];
  const bool is_summed = (loops[TP_ATTENTION_K1] | loops[TP_ATTENTION_K2]) & tp_dim_bit(loop);
  const bool is_in_output = tp_affine_dims(subject->simplified[O]) & tp_dim_bit(loop);
  if (!first)
    tp_append(flaws, "%sd%zu indexes none of Q, K and V, so it is in no class", separator, loop);
  else if (second)
    tp_append(flaws, "%sd%zu is both %s and %s", separator, loop, first, second);
  else if (is_summed && is_in_output)
    tp_append(flaws, "%sd%zu is summed over as %s, yet indexes the output", separator, loop, first);
  else if (!is_summed && !is_in_output)
    tp_append(flaws, "%sd%zu is parallel as %s, yet does not index the output", separator, loop,
              first);
}

tp_claim_result tp_find_attention(tp_arena *arena, const tp_subject *subject, tp_batch_rule rule,
                                  tp_loop_classes classes[TP_VIEW_COUNT]) {
  if (subject->nest->operand_count != OPERAND_COUNT || subject->nest->body.count)
    return (tp_claim_result){0};
  /* Upstream asserts this, and otherwise never fails. */
  tp_claim_result found = {.upstream = true};
  for (size_t i = 0; i < OPERAND_COUNT; i++) {
    found.upstream &= tp_affine_is_projected_permutation(subject->folded[i]);
    if (!tp_affine_has_distinct_dims(subject->simplified[i]))
      return (tp_claim_result){
          .note = tp_format(arena, "the map of %s, %s, is no projected permutation",
                            operand_names[i], tp_affine_text(arena, subject->folded[i]))};
  }
  sort_loops(subject->folded, rule, classes[TP_UPSTREAM].loops);
  sort_loops(subject->simplified, rule, classes[TP_STRICT].loops);

  tp_text flaws = {.arena = arena};
  for (size_t loop = 0; loop < subject->nest->loop_count; loop++)
    diagnose_loop(&flaws, subject, classes[TP_STRICT].loops, loop);
  if (!flaws.length && !classes[TP_STRICT].loops[TP_ATTENTION_K2])
    tp_append(&flaws, "there is no k2 loop for the softmax to run over");
  found.maps_hold = !flaws.length;
  if (flaws.length)
    found.note = tp_text_string(&flaws);
  else if (!found.upstream)
    found.note = "upstream asserts that the maps are projected permutations as they stand";
  return found;
}
