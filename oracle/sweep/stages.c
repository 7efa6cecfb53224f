#include "sweep/stages.h"

#include "sweep/draw.h"
#include "sweep/family.h"

#include <math.h>

/* Costs, in multiply-adds. */
static const double largest_cost = 1.6e8, smallest_limit = 3e5, dirty_limit = 4e6;

typedef struct {
  const tp_terms *terms;
  const tp_swept_size *sizes;
  size_t size_count;
  tp_chooser chooser;
  tp_recipe recipe;
} drawing;

/* The distance between two sizes that the contract allows. */
static int64_t step_of(const tp_terms *terms, int param) {
  if (!terms->most.of[param]) return 1;
  const int tile = TP_P_TILE + param - TP_P_M;
  if (terms->family == &tp_contraction_family && terms->most.of[tile])
    return terms->ranges[tile].min == terms->ranges[tile].max ? terms->ranges[tile].min : 3;
  return terms->ranges[param].multiple;
}

/* How many steps take a size past three tiles. */
static size_t steps_of(const tp_terms *terms, const tp_swept_size *size) {
  const tp_contract *contract = &terms->contract;
  const int64_t hint = size->param == TP_P_M   ? contract->m0
                       : size->param == TP_P_N ? contract->n0
                       : size->param == TP_P_K ? contract->k0
                                               : 0;
  const int64_t step = step_of(terms, size->param);
  int64_t reach = 3 * hint + 2 > size->reach ? 3 * hint + 2 : size->reach;
  if (reach > 200) reach = 200;
  if (reach > terms->most.of[size->param]) reach = terms->most.of[size->param];
  return (size_t)(reach / step < 4 ? 4 : reach / step);
}

static void set_steps(drawing *draw, const tp_swept_size *size, size_t steps) {
  const int64_t step = step_of(draw->terms, size->param);
  const int64_t least = draw->terms->ranges[size->param].min;
  draw->recipe.of[size->param] = (least > step ? least - step : 0) + (int64_t)steps * step;
}

static size_t edge_count(const tp_terms *terms) {
  return terms->family->size_count > 2 ? 1536 : 512;
}

static void draw_edge(drawing *draw, size_t position) {
  for (size_t d = 0; d < draw->size_count; d++, position /= 4) {
    if (position % 4 == 3) continue; /* It keeps its random size. */
    set_steps(draw, &draw->sizes[d], (position + 1) % 4 % 3);
  }
  if (tp_one_in(&draw->chooser, 16)) draw->recipe.of[TP_P_BATCH] = 0;
}

static size_t pairs_of(const tp_terms *terms, size_t first, size_t second) {
  return steps_of(terms, &terms->family->sizes[first]) *
         steps_of(terms, &terms->family->sizes[second]);
}

static size_t distinct_pair_count(const tp_terms *terms) {
  size_t count = 0;
  for (size_t second = 1; second < terms->family->size_count; second++)
    for (size_t first = 0; first < second; first++) count += pairs_of(terms, first, second);
  return count;
}

static size_t pair_count(const tp_terms *terms) {
  return distinct_pair_count(terms) < 1000 ? 1000 : distinct_pair_count(terms);
}

static void draw_pair(drawing *draw, size_t position) {
  const size_t distinct = distinct_pair_count(draw->terms);
  if (distinct) position %= distinct;
  for (size_t second = 1; second < draw->size_count; second++) {
    for (size_t first = 0; first < second; first++) {
      const size_t count = pairs_of(draw->terms, first, second);
      if (position < count) {
        const size_t width = steps_of(draw->terms, &draw->sizes[first]);
        set_steps(draw, &draw->sizes[first], 1 + position % width);
        set_steps(draw, &draw->sizes[second], 1 + position / width);
        return;
      }
      position -= count;
    }
  }
}

enum { SINGLE_REACH = 272, SINGLE_ROUNDS = 3 };

static size_t single_count(const tp_terms *terms) {
  return terms->family->size_count * SINGLE_REACH * SINGLE_ROUNDS;
}

static void draw_single(drawing *draw, size_t position) {
  draw->recipe.of[draw->sizes[position % draw->size_count].param] =
      1 + (int64_t)(position / draw->size_count / SINGLE_ROUNDS);
}

static void draw_round(drawing *draw, size_t position) {
  static const int64_t sizes[] = {4, 6, 8, 12, 16, 16, 24, 32, 32, 48, 64, 64, 96, 128};
  const bool is_square = position % 4 == 0, is_exact = position % 8 < 5;
  int64_t size = 0;
  for (size_t d = 0; d < draw->size_count; d++) {
    if (!d || !is_square)
      size =
          TP_CHOOSE_FROM(&draw->chooser, sizes) + (is_exact ? 0 : tp_choose(&draw->chooser, -1, 1));
    draw->recipe.of[draw->sizes[d].param] = size;
  }
}

static void draw_option(drawing *draw, size_t position) {
  if (position % 8) return;
  const int outer[] = {TP_P_BATCH, TP_P_HEADS, TP_P_GROUP};
  draw->recipe.of[TP_CHOOSE_FROM(&draw->chooser, outer)] = tp_choose(&draw->chooser, 3, 9);
}

static void draw_repeated(drawing *draw, size_t position) {
  draw->recipe.of[TP_P_REPEAT] = 4;
  for (size_t d = 0; position % 2 && d < draw->size_count; d++)
    draw->recipe.of[draw->sizes[d].param] *= 4;
}

/* A large case must be able to show a wrong sum, so it takes no fill with few terms. */
static void fill_densely(drawing *draw) {
  static const tp_fill fills[] = {TP_FILL_INTEGERS, TP_FILL_MIXED, TP_FILL_MIXED, TP_FILL_POSITIVE,
                                  TP_FILL_EXTREMES};
  if (draw->terms->family != &tp_contraction_family) return;
  draw->recipe.of[TP_P_FILL] = TP_CHOOSE_FROM(&draw->chooser, fills);
  if (draw->recipe.of[TP_P_ALPHA] == TP_ALPHA_ZERO) draw->recipe.of[TP_P_ALPHA] = 0;
}

static void draw_long(drawing *draw, size_t position) {
  static const int64_t lengths[] = {256,  320,  384,  384,  512,  512,  512,  640,   768,
                                    1024, 1024, 1536, 2048, 2048, 4096, 8192, 32768, 65536};
  const tp_swept_size *size = &draw->sizes[position % draw->size_count];
  int64_t length = lengths[position / draw->size_count % TP_COUNT(lengths)];
  while (length > size->largest) length /= 8;
  for (size_t d = 0; length > 2048 && d < draw->size_count; d++)
    draw->recipe.of[draw->sizes[d].param] = tp_choose(&draw->chooser, 1, length > 8192 ? 2 : 9);
  draw->recipe.of[size->param] =
      length + (tp_one_in(&draw->chooser, 4) ? 0 : tp_choose(&draw->chooser, 1, 70));
  if (!tp_one_in(&draw->chooser, 4)) fill_densely(draw);
}

static void set_large(drawing *draw, const tp_swept_size *size, int64_t length) {
  length += tp_choose(&draw->chooser, 1, 19);
  draw->recipe.of[size->param] = length < size->largest ? length : size->largest;
}

/* Slabs, which are large in two sizes, and then cubes. */
static void draw_large(drawing *draw, size_t position) {
  enum { SLAB_COUNT = 48, LARGE_SLAB_COUNT = 6, CUBE_COUNT = 16 };
  fill_densely(draw);
  draw->recipe.of[TP_P_BATCH] = draw->recipe.of[TP_P_HEADS] = draw->recipe.of[TP_P_GROUP] = 1;
  const bool is_contraction = draw->terms->family == &tp_contraction_family;
  if (position < SLAB_COUNT) {
    const int64_t length = position >= SLAB_COUNT - LARGE_SLAB_COUNT ? 1024
                           : position % 4                            ? 256
                                                                     : 512;
    const size_t first = is_contraction ? position % 3 : 0;
    set_large(draw, &draw->sizes[first], length);
    set_large(draw, &draw->sizes[(first + 1) % draw->size_count], length);
    if (length == 1024 && is_contraction)
      draw->recipe.of[draw->sizes[(first + 2) % 3].param] = tp_choose(&draw->chooser, 2, 9);
    return;
  }
  position -= SLAB_COUNT;
  const int64_t length = position < CUBE_COUNT - 4 ? 128 : position < CUBE_COUNT - 1 ? 256 : 512;
  for (size_t d = 0; d < draw->size_count; d++)
    set_large(draw, &draw->sizes[d], is_contraction || d < 2 ? length : 56);
  if (length == 512 && is_contraction) draw->recipe.of[TP_P_FILL] = TP_FILL_MIXED;
}

static bool has_huge_strides(const tp_terms *terms) {
  return terms->most.of[TP_LAYOUT(TP_C, TP_ROW_GAP)] >= TP_HUGE_GAP;
}

static size_t huge_count(const tp_terms *terms) {
  return has_huge_strides(terms) ? 360 : 0;
}

/* One operand gets a stride of 2^bits. Its rows are so few that it spans at most 2^33 elements,
 * and so many that it passes 2^32 if it can. */
static void draw_huge(drawing *draw, size_t position) {
  static const int bits[] = {10, 12, 15, 16, 17, 22, 24, 27, 28, 29, 30, 30};
  const int chosen = bits[position % TP_COUNT(bits)];
  const int64_t rows = chosen < 27 ? 36 : ((int64_t)1 << (32 - chosen)) + 3;
  tp_role role = (tp_role)tp_choose(&draw->chooser, 0, TP_ROLE_COUNT - 1);
  while (!draw->terms->most.of[TP_LAYOUT(role, TP_ROW_GAP)])
    role = (tp_role)tp_choose(&draw->chooser, 0, TP_ROLE_COUNT - 1);
  int64_t *of = draw->recipe.of, *layout = &of[TP_LAYOUT(role, 0)];
  const bool is_batch =
      draw->terms->most.of[TP_LAYOUT(role, TP_BATCH_GAP)] && tp_one_in(&draw->chooser, 3);
  fill_densely(draw);
  of[TP_P_BATCH] = is_batch ? (chosen == 30 ? 5 : 3) : 1;
  of[TP_P_HEADS] = of[TP_P_GROUP] = 1;
  if (role == TP_EXTRA)
    of[TP_P_MASK] = tp_choose(&draw->chooser, TP_MASK_BOOLEAN, TP_MASK_ADDITIVE);
  layout[TP_BROADCAST] = layout[TP_INTERLEAVED] = layout[TP_ROW_ROUND] = 0;
  layout[is_batch ? TP_BATCH_GAP : TP_ROW_GAP] = (int64_t)1 << chosen;
  if (!is_batch && chosen <= 17 && tp_one_in(&draw->chooser, 2))
    layout[TP_ROW_ROUND] = layout[TP_ROW_GAP], layout[TP_ROW_GAP] = 0;
  for (size_t d = 0; !is_batch && d < draw->size_count; d++)
    set_steps(draw, &draw->sizes[d],
              (size_t)tp_choose(&draw->chooser, chosen < 27 ? 2 : rows - 2, rows));
}

static void draw_open(drawing *draw, size_t position) {
  const int64_t scale = position % 4096 == 4095 ? 96 : position % 256 == 255 ? 24 : 4;
  draw->recipe = tp_draw_recipe(draw->terms, &draw->chooser, scale);
  draw->recipe.of[TP_P_REPEAT] = tp_one_in(&draw->chooser, 8);
}

static const struct {
  const char *name;
  size_t fixed_count;
  size_t (*count)(const tp_terms *terms);
  void (*draw)(drawing *draw, size_t position);
  double budget;
} stages[TP_STAGE_COUNT] = {
    {"empty and unit sizes", 0, edge_count, draw_edge, 1e6},
    {"options and fills", 4000, NULL, draw_option, 1e6},
    {"huge strides", 0, huge_count, draw_huge, 1e8},
    {"one size past cache blocks", 648, NULL, draw_long, 8e6},
    {"pairs of remainders", 0, pair_count, draw_pair, 4e6},
    {"every size to 272", 0, single_count, draw_single, 1e6},
    {"round sizes", 600, NULL, draw_round, 2.6e6},
    {"repeated runs", 100, NULL, draw_repeated, 1e6},
    {"several sizes past cache blocks", 64, NULL, draw_large, largest_cost},
    {"extra time", 0, NULL, draw_open, 16 * largest_cost},
};

const char *tp_stage_name(size_t stage) {
  return stages[stage].name;
}

static size_t full_size(const tp_terms *terms, size_t stage) {
  return stages[stage].count ? stages[stage].count(terms) : stages[stage].fixed_count;
}

size_t tp_stage_size(const tp_terms *terms, size_t stage, double effort) {
  return (size_t)ceil(effort * (double)full_size(terms, stage));
}

tp_recipe tp_stage_recipe(const tp_terms *terms, size_t stage, double effort, uint64_t seed,
                          size_t position) {
  drawing draw = {.terms = terms,
                  .sizes = terms->family->sizes,
                  .size_count = terms->family->size_count,
                  .chooser = {.random = {.seed = tp_mix(tp_mix(seed, stage), position)}}};
  if (effort < 1 && stage != TP_OPEN_STAGE) { /* One case from each equal share of the stage. */
    const size_t all = full_size(terms, stage), taken = tp_stage_size(terms, stage, effort);
    position = (position * all + (size_t)tp_choose(&draw.chooser, 0, (int64_t)all - 1)) / taken;
  }
  draw.recipe = tp_draw_recipe(terms, &draw.chooser, 1);
  stages[stage].draw(&draw, position);
  const double budget = fmin(stages[stage].budget, effort < 1 ? effort * largest_cost : INFINITY);
  tp_recipe_limit(terms, &draw.recipe, fmax(budget, smallest_limit));
  if (terms->family->cost(&draw.recipe) > dirty_limit) draw.recipe.of[TP_P_DIRTY] = 0;
  return draw.recipe;
}
