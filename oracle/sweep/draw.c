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

static int64_t draw_fill(const tp_family *family, tp_chooser *chooser, bool is_large) {
  int64_t ends[64] = {0}, total = 0, fill = 0;
  TP_ASSERT(family->fill_count <= TP_COUNT(ends));
  for (size_t i = 0; i < family->fill_count; i++)
    ends[i] = total += is_large ? family->fills[i].large_weight : family->fills[i].weight;
  for (const int64_t drawn = tp_choose(chooser, 0, total - 1); ends[fill] <= drawn;) fill++;
  return fill;
}

static int64_t draw_param(const tp_terms *terms, tp_chooser *chooser, int param) {
  static const int64_t tiles[] = {1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 8, 16, 16, 32};
  const tp_param_info *info = &terms->family->params[param];
  if (info->draw) return info->draw(chooser);
  if (info->kind == TP_TILE_SIZE) return TP_CHOOSE_FROM(chooser, tiles);
  if (info->kind == TP_OUTER_SIZE) return 1 + sometimes(chooser, info->one_in, 2);
  if (param < TP_SIZE_PARAM_COUNT) return 1;
  if (info->one_in) return sometimes(chooser, info->one_in, terms->most.of[param]);
  return tp_choose(chooser, 0, terms->most.of[param]);
}

tp_sweep_recipe tp_draw_recipe(const tp_terms *terms, tp_chooser *chooser, int64_t scale) {
  tp_sweep_recipe recipe = {0};
  int64_t *of = recipe.of;
  for (int param = 0; param < TP_FAMILY_PARAM_COUNT; param++)
    if (terms->most.of[param] && param != TP_P_FILL) of[param] = draw_param(terms, chooser, param);
  for (size_t i = 0; i < terms->family->size_count; i++) {
    const tp_swept_size *size = &terms->family->sizes[i];
    const int64_t step = terms->ranges[size->param].multiple;
    const int64_t typical = size->typical > 3 * step ? size->typical : 3 * step;
    of[size->param] = tp_choose(chooser, 1, scale * typical);
  }
  of[TP_P_FILL] = draw_fill(terms->family, chooser, false);
  of[TP_P_NAN_OUTPUT] = tp_one_in(chooser, 2);
  of[TP_P_NAN_GAPS] = tp_one_in(chooser, 2);
  of[TP_P_DIRTY] = tp_one_in(chooser, 16);
  const bool is_dense = !tp_choose(chooser, 0, 3), is_aligned = !tp_choose(chooser, 0, 4);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    if (terms->most.of[TP_LAYOUT(role, TP_PLACE)])
      draw_layout(chooser, is_dense, is_aligned, &of[TP_LAYOUT(role, 0)]);
  of[TP_P_SEED] = tp_choose(chooser, 0, 999999);
  return recipe;
}

void tp_recipe_limit(const tp_terms *terms, tp_sweep_recipe *recipe, double budget) {
  tp_recipe_conform(terms, recipe);
  bool is_stuck[TP_SIZE_PARAM_COUNT] = {0};
  while (terms->family->cost(recipe) > budget) {
    int largest = -1;
    int64_t largest_weight = 0;
    for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) {
      const tp_param_kind kind = terms->family->params[param].kind;
      if (kind == TP_TILE_SIZE) continue;
      /* Batches and heads go first: they teach least. */
      const int64_t weight = (recipe->of[param] - 1) * (kind == TP_OUTER_SIZE ? 1024 : 1);
      if (!is_stuck[param] && weight > largest_weight) largest = param, largest_weight = weight;
    }
    if (largest < 0) return;
    const int64_t before = recipe->of[largest];
    recipe->of[largest] = (before + 1) / 2;
    tp_recipe_conform(terms, recipe);
    is_stuck[largest] = recipe->of[largest] >= before;
  }
}

void tp_draw_large_fill(tp_drawing *draw) {
  draw->recipe.of[TP_P_FILL] = draw_fill(draw->terms->family, &draw->chooser, true);
}

void tp_draw_one_large_problem(tp_drawing *draw) {
  tp_draw_large_fill(draw);
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++)
    if (draw->terms->family->params[param].kind == TP_OUTER_SIZE) draw->recipe.of[param] = 1;
}

int64_t tp_draw_past(tp_drawing *draw, int64_t length) {
  if (tp_one_in(&draw->chooser, 4)) return length;
  return length + tp_choose(&draw->chooser, 1, length < 256 ? length / 4 + 1 : 70);
}
