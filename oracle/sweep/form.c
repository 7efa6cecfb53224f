#include "sweep/runner.h"

static bool has_layout_need(const int64_t *needed, const int64_t *layout, int param) {
  /* A gap is a gap however it came about, and a base against a guard page is misaligned too. */
  if (param == TP_ROW_GAP || param == TP_ROW_ROUND)
    return layout[TP_ROW_GAP] + layout[TP_ROW_ROUND] >
           needed[param] / TP_HUGE_GAP * TP_HUGE_GAP / 2;
  if (param == TP_BATCH_GAP) return layout[param] > needed[param] / TP_HUGE_GAP * TP_HUGE_GAP / 2;
  if (param == TP_SHIFT) return layout[TP_SHIFT] || layout[TP_PLACE] == TP_PLACE_END;
  return param == TP_PLACE ? layout[param] == needed[param] : layout[param] != 0;
}

static bool has_need(const tp_terms *terms, const tp_form *form, const int64_t *of, int param) {
  const int64_t needed = form->recipe.of[param];
  if (param < TP_SIZE_PARAM_COUNT) {
    const bool has_tail = !(form->tails >> param & 1) || of[param] % TP_WHOLE_TILES;
    return needed ? of[param] >= needed && has_tail : !of[param];
  }
  if (needed == terms->simplest.of[param] || param == TP_P_REPEAT) return true;
  if (param >= TP_P_LAYOUT) {
    const int own = (param - TP_P_LAYOUT) % TP_LAYOUT_PARAM_COUNT;
    return has_layout_need(&form->recipe.of[param - own], &of[param - own], own);
  }
  return tp_is_choice(terms->family, param) ? of[param] == needed
                                            : of[param] != terms->simplest.of[param];
}

bool tp_form_covers(const tp_terms *terms, const tp_form *form, const tp_sweep_recipe *recipe) {
  for (int param = 0; param < TP_P_SEED; param++)
    if (!has_need(terms, form, recipe->of, param)) return false;
  return true;
}
