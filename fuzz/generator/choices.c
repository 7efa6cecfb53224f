#include "generator/builder.h"

#include <string.h>

void gen_begin_step(gen_builder *b, const gen_step *step) {
  b->step = step;
  b->topic = GEN_STRUCTURE;
  memset(b->asked, 0, sizeof b->asked);
}

gen_topic gen_switch_topic(gen_builder *b, gen_topic topic) {
  const gen_topic previous = b->topic;
  b->topic = topic;
  return previous;
}

int gen_below(gen_builder *b, int bound) {
  const int at = b->asked[b->topic]++;
  return at < GEN_TOPIC_SIZE ? b->step->answers[b->topic][at] * bound / 256 : 0;
}

int gen_between(gen_builder *b, int low, int high) {
  return low + gen_below(b, high - low + 1);
}

bool gen_chance(gen_builder *b, int percent) {
  return gen_below(b, 100) >= 100 - percent;
}

int gen_weighted(gen_builder *b, const int *weights, int count) {
  int total = 0, chosen = 0;
  for (int i = 0; i < count; i++) total += weights[i];
  for (int left = gen_below(b, total); chosen + 1 < count && left >= weights[chosen]; chosen++)
    left -= weights[chosen];
  return chosen;
}

void gen_permutation(gen_builder *b, int percent, int count, int *out_order) {
  for (int i = 0; i < count; i++) out_order[i] = i;
  const bool is_shuffled = gen_chance(b, percent);
  for (int i = 0; i + 1 < count; i++) {
    /* Asked either way, so that the later answers keep their meaning. */
    const int other = gen_between(b, i, count - 1), held = out_order[i];
    if (!is_shuffled) continue;
    out_order[i] = out_order[other];
    out_order[other] = held;
  }
}

tp_dtype gen_any_element(gen_builder *b) {
  static const tp_dtype types[] = {TP_F32, TP_I32, TP_I8,  TP_F16, TP_BF16,
                                   TP_I16, TP_I64, TP_F64, TP_I1};
  static const int weights[] = {36, 22, 16, 6, 4, 4, 3, 2, 7};
  return types[gen_weighted(b, weights, TP_COUNT(weights))];
}

tp_dtype gen_result_element(gen_builder *b, tp_dtype element) {
  const int roll = gen_below(b, 100);
  const tp_dtype any = gen_any_element(b);
  if (roll >= 93) return any;
  if (roll < 35 || tp_dtype_bits(element) >= 32 || (element == TP_I1 && roll < 75)) return element;
  return tp_is_float(element) ? TP_F32 : TP_I32;
}

gen_dim gen_any_dim(gen_builder *b, int largest) {
  static const int sizes[][8] = {[GEN_MIXED] = {2, 3, 4, 1, 5, 6, 7, 8},
                                 [GEN_MANY_UNITS] = {2, 3, 4, 5, 1, 1, 1, 1},
                                 [GEN_EVEN] = {2, 2, 4, 4, 4, 6, 8, 12}};
  const int at = gen_below(b, 8);
  const int size = b->sizes == GEN_SQUARE ? b->square_size : sizes[b->sizes][at];
  return (gen_dim){size > largest ? 2 + size % (largest - 1) : size,
                   gen_chance(b, b->dynamic_percent)};
}

gen_type gen_any_type(gen_builder *b, int lowest_rank, int highest_rank) {
  static const int ranks[] = {1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4};
  gen_type type = {.element = b->element, .rank = GEN_PICK(b, ranks)};
  if (type.rank < lowest_rank) type.rank = lowest_rank;
  if (type.rank > highest_rank) type.rank = highest_rank;
  for (int i = 0; i < 4; i++) type.dims[i] = gen_any_dim(b, type.rank > 2 ? 5 : 12);
  return type;
}
