#include "sweep/stages.h"

#include <math.h>

/* Costs, in multiply-adds. */
static const double largest_cost = 1.6e8, smallest_limit = 3e5, dirty_limit = 4e6;

static const tp_swept_size *sizes_of(const tp_drawing *draw) {
  return draw->terms->family->sizes;
}

static bool is_outer(const tp_terms *terms, int param) {
  return terms->most.of[param] && terms->family->params[param].kind == TP_OUTER_SIZE;
}

/* One of the sizes that count problems, each in turn; -1 if there is none. */
static int outer_param(const tp_terms *terms, size_t turn) {
  int params[TP_SIZE_PARAM_COUNT];
  size_t count = 0;
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++)
    if (is_outer(terms, param)) params[count++] = param;
  return count ? params[turn % count] : -1;
}

static void set_outer(tp_drawing *draw, size_t turn, int64_t size) {
  const int param = outer_param(draw->terms, turn);
  if (param >= 0) draw->recipe.of[param] = size;
}

/* The distance between two sizes that the contract allows. */
static int64_t step_of(const tp_terms *terms, int param) {
  if (!terms->most.of[param]) return 1;
  return terms->steps[param] ? terms->steps[param] : terms->ranges[param].multiple;
}

/* How many steps take a size past three tiles. */
static size_t steps_of(const tp_terms *terms, const tp_swept_size *size) {
  const int64_t hint = terms->tiles[size->param];
  const int64_t step = step_of(terms, size->param);
  int64_t reach = 3 * hint + 2 > size->reach ? 3 * hint + 2 : size->reach;
  if (reach > 200) reach = 200;
  if (reach > terms->most.of[size->param]) reach = terms->most.of[size->param];
  return (size_t)(reach / step < 4 ? 4 : reach / step);
}

static void set_steps(tp_drawing *draw, const tp_swept_size *size, size_t steps) {
  const int64_t step = step_of(draw->terms, size->param);
  const int64_t least = draw->terms->ranges[size->param].min;
  draw->recipe.of[size->param] = (least > step ? least - step : 0) + (int64_t)steps * step;
}

static size_t edge_count(const tp_terms *terms) {
  return terms->family->size_count > 2 ? 1536 : 512;
}

static void draw_edge(tp_drawing *draw, size_t position) {
  for (size_t d = 0; d < draw->terms->family->size_count; d++, position /= 4) {
    if (position % 4 == 3) continue; /* It keeps its random size. */
    set_steps(draw, &sizes_of(draw)[d], (position + 1) % 4 % 3);
  }
  if (tp_one_in(&draw->chooser, 16)) set_outer(draw, 0, 0);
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

static void draw_pair(tp_drawing *draw, size_t position) {
  const size_t distinct = distinct_pair_count(draw->terms);
  if (distinct) position %= distinct;
  for (size_t second = 1; second < draw->terms->family->size_count; second++) {
    for (size_t first = 0; first < second; first++) {
      const size_t count = pairs_of(draw->terms, first, second);
      if (position < count) {
        const size_t width = steps_of(draw->terms, &sizes_of(draw)[first]);
        set_steps(draw, &sizes_of(draw)[first], 1 + position % width);
        set_steps(draw, &sizes_of(draw)[second], 1 + position / width);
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

static void draw_single(tp_drawing *draw, size_t position) {
  draw->recipe.of[sizes_of(draw)[position % draw->terms->family->size_count].param] =
      1 + (int64_t)(position / draw->terms->family->size_count / SINGLE_ROUNDS);
}

static void draw_round(tp_drawing *draw, size_t position) {
  static const int64_t sizes[] = {4, 6, 8, 12, 16, 16, 24, 32, 32, 48, 64, 64, 96, 128};
  const bool is_square = position % 4 == 0, is_exact = position % 8 < 5;
  int64_t size = 0;
  for (size_t d = 0; d < draw->terms->family->size_count; d++) {
    if (!d || !is_square)
      size =
          TP_CHOOSE_FROM(&draw->chooser, sizes) + (is_exact ? 0 : tp_choose(&draw->chooser, -1, 1));
    draw->recipe.of[sizes_of(draw)[d].param] = size;
  }
}

static void draw_option(tp_drawing *draw, size_t position) {
  if (position % 8 == 0) set_outer(draw, position / 8, tp_choose(&draw->chooser, 3, 9));
}

static size_t many_count(const tp_terms *terms) {
  return outer_param(terms, 0) < 0 ? 0 : 168;
}

/* Counters of 4 to 16 bits wrap, and work is shared out among threads or blocks in other ways. */
static void draw_many(tp_drawing *draw, size_t position) {
  static const int64_t counts[] = {12, 16,  24,  32,  32,   48,   64,
                                   64, 128, 256, 256, 1024, 4096, 65536};
  const int64_t count = counts[position / 12 % TP_COUNT(counts)];
  tp_draw_one_large_problem(draw);
  set_outer(draw, position, count + (position % 12 < 3 ? 0 : tp_choose(&draw->chooser, 1, 9)));
  if (count <= 64 && position % 2) set_outer(draw, position + 1, 2);
  for (size_t d = 0; count >= 128 && d < draw->terms->family->size_count; d++)
    set_steps(draw, &sizes_of(draw)[d],
              (size_t)tp_choose(&draw->chooser, 1, count > 1024 ? 1 + (d == 0) : 4));
}

static void draw_repeated(tp_drawing *draw, size_t position) {
  draw->recipe.of[TP_P_REPEAT] = 4;
  for (size_t d = 0; position % 2 && d < draw->terms->family->size_count; d++)
    draw->recipe.of[sizes_of(draw)[d].param] *= 4;
}

static void draw_long(tp_drawing *draw, size_t position) {
  static const int64_t lengths[] = {256,  320,  384,  384,  512,  512,  512,  640,   768,
                                    1024, 1024, 1536, 2048, 2048, 4096, 8192, 32768, 65536};
  const tp_swept_size *size = &sizes_of(draw)[position % draw->terms->family->size_count];
  int64_t length = lengths[position / draw->terms->family->size_count % TP_COUNT(lengths)];
  while (length > size->largest) length /= 8;
  for (size_t d = 0; length > 2048 && d < draw->terms->family->size_count; d++)
    draw->recipe.of[sizes_of(draw)[d].param] = tp_choose(&draw->chooser, 1, length > 8192 ? 2 : 9);
  draw->recipe.of[size->param] = tp_draw_past(draw, length);
  if (!tp_one_in(&draw->chooser, 4)) tp_draw_large_fill(draw);
}

static bool has_huge_strides(const tp_terms *terms) {
  return terms->most.of[TP_LAYOUT(TP_MAIN_OUTPUT, TP_ROW_GAP)] >= TP_HUGE_GAP;
}

static size_t huge_count(const tp_terms *terms) {
  return has_huge_strides(terms) ? 360 : 0;
}

/* One operand gets a stride of 2^bits. Its rows are so few that it spans at most 2^33 elements,
 * and so many that it passes 2^32 if it can. */
static void draw_huge(tp_drawing *draw, size_t position) {
  static const int bits[] = {10, 12, 15, 16, 17, 22, 24, 27, 28, 29, 30, 30};
  const int chosen = bits[position % TP_COUNT(bits)];
  const int64_t rows = chosen < 27 ? 36 : ((int64_t)1 << (32 - chosen)) + 3;
  tp_part role = (tp_part)tp_choose(&draw->chooser, 0, TP_ROLE_COUNT - 1);
  while (!draw->terms->most.of[TP_LAYOUT(role, TP_ROW_GAP)])
    role = (tp_part)tp_choose(&draw->chooser, 0, TP_ROLE_COUNT - 1);
  int64_t *of = draw->recipe.of, *layout = &of[TP_LAYOUT(role, 0)];
  const bool is_batch =
      draw->terms->most.of[TP_LAYOUT(role, TP_BATCH_GAP)] && tp_one_in(&draw->chooser, 3);
  tp_draw_one_large_problem(draw);
  if (is_batch) set_outer(draw, 0, chosen == 30 ? 5 : 3);
  layout[TP_BROADCAST] = layout[TP_INTERLEAVED] = layout[TP_ROW_ROUND] = 0;
  layout[is_batch ? TP_BATCH_GAP : TP_ROW_GAP] = (int64_t)1 << chosen;
  if (!is_batch && chosen <= 17 && tp_one_in(&draw->chooser, 2))
    layout[TP_ROW_ROUND] = layout[TP_ROW_GAP], layout[TP_ROW_GAP] = 0;
  for (size_t d = 0; !is_batch && d < draw->terms->family->size_count; d++)
    set_steps(draw, &sizes_of(draw)[d],
              (size_t)tp_choose(&draw->chooser, chosen < 27 ? 2 : rows - 2, rows));
}

static void draw_open(tp_drawing *draw, size_t position) {
  const int64_t scale = position % 4096 == 4095 ? 96 : position % 256 == 255 ? 24 : 4;
  draw->recipe = tp_draw_recipe(draw->terms, &draw->chooser, scale);
  draw->recipe.of[TP_P_REPEAT] = tp_one_in(&draw->chooser, 8);
}

static const tp_stage common_stages[] = {
    {"empty and unit sizes", 0, draw_edge, 1e6, edge_count},
    {"options and fills", 4000, draw_option, 1e6, NULL},
    {"huge strides", 0, draw_huge, 1e8, huge_count},
    {"one size past cache blocks", 648, draw_long, 8e6, NULL},
    {"pairs of remainders", 0, draw_pair, 4e6, pair_count},
    {"every size to 272", 0, draw_single, 1e6, single_count},
    {"round sizes", 600, draw_round, 2.6e6, NULL},
    {"repeated runs", 100, draw_repeated, 1e6, NULL},
    {"many batches", 0, draw_many, 2.4e7, many_count},
};
static const tp_stage open_stage = {"extra time", 0, draw_open, 16 * 1.6e8, NULL};

static uint64_t full_size(const tp_terms *terms, const tp_stage *stage) {
  return stage->count_for ? stage->count_for(terms) : stage->count;
}

tp_case_list tp_case_list_of(const tp_terms *terms, uint64_t seed, double effort) {
  tp_case_list schedule = {.terms = terms, .seed = seed, .effort = effort};
  const size_t common = TP_COUNT(common_stages), count = common + terms->family->stage_count;
  TP_ASSERT(count < TP_MAX_STAGES);
  for (size_t i = 0; i < count; i++) {
    const tp_stage *stage = i < common ? &common_stages[i] : &terms->family->stages[i - common];
    schedule.stages[i] = stage;
    schedule.starts[i + 1] =
        schedule.starts[i] + (uint64_t)ceil(effort * (double)full_size(terms, stage));
  }
  schedule.stages[count] = &open_stage;
  schedule.stage_count = count + 1;
  return schedule;
}

size_t tp_case_list_stage(const tp_case_list *schedule, uint64_t number) {
  size_t stage = schedule->stage_count - 1;
  while (schedule->starts[stage] > number) stage--;
  return stage;
}

tp_sweep_recipe tp_case_list_recipe(const tp_case_list *schedule, uint64_t number) {
  const tp_terms *terms = schedule->terms;
  const size_t at = tp_case_list_stage(schedule, number);
  const tp_stage *stage = schedule->stages[at];
  uint64_t position = number - schedule->starts[at];
  tp_drawing draw = {.terms = terms,
                     .chooser = {.random = {.seed = tp_mix(tp_mix(schedule->seed, at), position)}}};
  const bool is_sampled = schedule->effort < 1;
  if (is_sampled && stage != &open_stage) { /* One case from each equal share of the stage. */
    const uint64_t all = full_size(terms, stage);
    position = (position * all + (uint64_t)tp_choose(&draw.chooser, 0, (int64_t)all - 1)) /
               (schedule->starts[at + 1] - schedule->starts[at]);
  }
  draw.recipe = tp_draw_recipe(terms, &draw.chooser, 1);
  stage->draw(&draw, (size_t)position);
  const double budget =
      fmin(stage->budget, is_sampled ? schedule->effort * largest_cost : INFINITY);
  tp_recipe_limit(terms, &draw.recipe, fmax(budget, smallest_limit));
  if (terms->family->cost(&draw.recipe) > dirty_limit) draw.recipe.of[TP_P_DIRTY] = 0;
  return draw.recipe;
}
