#include "sweep/draw.h"

#include "sweep/family.h"

int64_t tp_choose(tp_chooser *chooser, int64_t low, int64_t high) {
  if (!chooser->bytes) return tp_random_between(&chooser->random, low, high);
  uint64_t bits = 0;
  for (int64_t span = high - low; span > 0 && chooser->size; span >>= 8, chooser->size--)
    bits = bits << 8 | *chooser->bytes++;
  return low + (int64_t)(bits % (uint64_t)(high - low + 1));
}

static int64_t sometimes(tp_chooser *chooser, int64_t one_in, int64_t most) {
  return most > 0 && tp_one_in(chooser, one_in) ? tp_choose(chooser, 1, most) : 0;
}

/* Fast paths often need every operand dense, or every base aligned, so those are drawn together. */
static void draw_layout(tp_chooser *chooser, bool is_dense, bool is_aligned, int64_t *layout) {
  static const int64_t gaps[] = {0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 7, 8, 13, 16, 33};
  static const int64_t multiples[] = {4, 8, 16, 16, 32, 64};
  static const int64_t places[] = {TP_PLACE_ALIGNED, TP_PLACE_ALIGNED, TP_PLACE_END, TP_PLACE_END,
                                   TP_PLACE_START};
  layout[TP_TRANSPOSED] = tp_one_in(chooser, 2);
  layout[TP_BROADCAST] = tp_one_in(chooser, 6);
  if (!is_aligned) {
    layout[TP_PLACE] = TP_CHOOSE_FROM(chooser, places);
    layout[TP_SHIFT] = tp_one_in(chooser, 2) ? 1 : tp_choose(chooser, 0, 15);
  }
  if (is_dense) return;
  layout[TP_INTERLEAVED] = tp_one_in(chooser, 4);
  layout[TP_INNER_GAP] = sometimes(chooser, 4, 2);
  layout[TP_ROW_GAP] = TP_CHOOSE_FROM(chooser, gaps);
  layout[TP_BATCH_GAP] = TP_CHOOSE_FROM(chooser, gaps);
  if (tp_one_in(chooser, 5)) layout[TP_ROW_ROUND] = TP_CHOOSE_FROM(chooser, multiples);
}

static int64_t draw_zero_point(tp_chooser *chooser) {
  static const int64_t points[] = {1, -1, 3, 127, 128, -128, 255};
  if (!tp_one_in(chooser, 2)) return 0;
  return tp_one_in(chooser, 2) ? tp_choose(chooser, -128, 255) : TP_CHOOSE_FROM(chooser, points);
}

static void draw_options(const tp_terms *terms, tp_chooser *chooser, int64_t *of) {
  const int64_t *most = terms->most.of;
  const tp_family *family = terms->family;
  of[TP_P_FILL] = family->fills[tp_choose(chooser, 0, (int64_t)family->fill_count - 1)];
  of[TP_P_ALPHA] = sometimes(chooser, 2, most[TP_P_ALPHA]);
  of[TP_P_BETA] =
      tp_one_in(chooser, 3) ? tp_choose(chooser, 1, TP_BETA_COUNT - 1) : tp_one_in(chooser, 3);
  of[TP_P_A_ZERO] = most[TP_P_A_ZERO] ? draw_zero_point(chooser) : 0;
  of[TP_P_B_ZERO] = most[TP_P_B_ZERO] ? draw_zero_point(chooser) : 0;
  const int uniform[] = {TP_P_OFFSET, TP_P_PADDING, TP_P_MASK,       TP_P_PATTERN,
                         TP_P_CAUSAL, TP_P_SCALE,   TP_P_NAN_OUTPUT, TP_P_NAN_GAPS};
  for (size_t i = 0; i < TP_COUNT(uniform); i++)
    of[uniform[i]] = tp_choose(chooser, 0, most[uniform[i]]);
  of[TP_P_GEOMETRY] = tp_one_in(chooser, 4) ? 0 : tp_choose(chooser, 0, most[TP_P_GEOMETRY]);
  of[TP_P_DIRTY] = tp_one_in(chooser, 16);
}

tp_recipe tp_draw_recipe(const tp_terms *terms, tp_chooser *chooser, int64_t scale) {
  static const int64_t tiles[] = {1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 8, 16, 16, 32};
  tp_recipe recipe = {0};
  int64_t *of = recipe.of;
  for (size_t i = 0; i < terms->family->size_count; i++) {
    const tp_swept_size *size = &terms->family->sizes[i];
    of[size->param] = tp_choose(chooser, 1, scale * size->typical);
  }
  of[TP_P_BATCH] = 1 + sometimes(chooser, 2, 2);
  of[TP_P_HEADS] = 1 + sometimes(chooser, 3, 2);
  of[TP_P_GROUP] = 1 + sometimes(chooser, 3, 2);
  for (int param = TP_P_TILE; param < TP_SIZE_PARAM_COUNT; param++)
    if (terms->most.of[param]) of[param] = TP_CHOOSE_FROM(chooser, tiles);
  draw_options(terms, chooser, of);
  const bool is_dense = !tp_choose(chooser, 0, 3), is_aligned = !tp_choose(chooser, 0, 4);
  for (tp_role role = 0; role < TP_ROLE_COUNT; role++)
    if (terms->most.of[TP_LAYOUT(role, TP_PLACE)])
      draw_layout(chooser, is_dense, is_aligned, &of[TP_LAYOUT(role, 0)]);
  of[TP_P_SEED] = tp_choose(chooser, 0, 999999);
  return recipe;
}

void tp_recipe_limit(const tp_terms *terms, tp_recipe *recipe, double budget) {
  tp_recipe_conform(terms, recipe);
  bool is_stuck[TP_P_TILE] = {0};
  while (terms->family->cost(recipe) > budget) {
    int largest = -1;
    int64_t largest_weight = 0;
    for (int param = 0; param < TP_P_TILE; param++) {
      /* Batches and heads go first: they teach least. */
      const int64_t weight = (recipe->of[param] - 1) * (param < TP_P_M ? 1024 : 1);
      if (!is_stuck[param] && weight > largest_weight) largest = param, largest_weight = weight;
    }
    if (largest < 0) return;
    const int64_t before = recipe->of[largest];
    recipe->of[largest] = (before + 1) / 2;
    tp_recipe_conform(terms, recipe);
    is_stuck[largest] = recipe->of[largest] >= before;
  }
}
