/* Random recipes, from a seed or from a fuzzer's bytes. */
#ifndef TP_SWEEP_DRAW_H
#define TP_SWEEP_DRAW_H

#include "base/random.h"
#include "sweep/terms.h"

/* With `bytes`, choices consume them and are 0 once they run out. Otherwise `random` decides. */
typedef struct tp_chooser {
  tp_random random;
  const uint8_t *bytes;
  size_t size;
} tp_chooser;

/* From `low` to `high`, both included. */
int64_t tp_choose(tp_chooser *chooser, int64_t low, int64_t high);
static inline bool tp_one_in(tp_chooser *chooser, int64_t count) {
  return tp_choose(chooser, 1, count) == count;
}
#define TP_CHOOSE_FROM(chooser, array)                                                             \
  ((array)[tp_choose(chooser, 0, (int64_t)TP_COUNT(array) - 1)])

/* Every option at random, with swept sizes up to `scale` times the typical. Not yet conformed. */
tp_sweep_recipe tp_draw_recipe(const tp_terms *terms, tp_chooser *chooser, int64_t scale);

/* Conforms the recipe, and halves its largest sizes until it costs at most `budget` or cannot. */
void tp_recipe_limit(const tp_terms *terms, tp_sweep_recipe *recipe, double budget);

/* A recipe on its way through a stage. */
typedef struct tp_drawing {
  const tp_terms *terms;
  tp_chooser chooser;
  tp_sweep_recipe recipe;
} tp_drawing;

/* A large case must be able to show a wrong sum, so it takes no fill with few terms. */
void tp_draw_large_fill(tp_drawing *draw);
/* One problem, with such a fill. */
void tp_draw_one_large_problem(tp_drawing *draw);
/* `length` itself, or more often a little more. */
int64_t tp_draw_past(tp_drawing *draw, int64_t length);

#endif
