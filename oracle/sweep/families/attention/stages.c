/* The shapes at which attention libraries change paths. */
#include "sweep/families/attention/attention.h"

/* Primes, so that the judged rows fall at every place in a tile. */
enum { SPARSELY = 13, VERY_SPARSELY = 61 };

static void set_head_size(tp_drawing *draw, int64_t size) {
  draw->recipe.of[TP_P_K] = draw->recipe.of[TP_P_N] = size;
}

/* A small window would leave a long case little to do. */
static void widen_window(tp_drawing *draw) {
  int64_t *of = draw->recipe.of;
  for (int param = TP_P_KEYS_BACK; param <= TP_P_KEYS_AHEAD; param++)
    if (of[param]) of[param] = tp_choose(&draw->chooser, 32, 32 + of[TP_P_KEYS]);
}

static void draw_large(tp_drawing *draw, size_t position) {
  if (tp_draw_large(draw, position, 0, 2) >= 512) draw->recipe.of[TP_P_JUDGED] = 5;
  widen_window(draw);
}

static void draw_head_size(tp_drawing *draw, size_t position) {
  static const int64_t sizes[][2] = {{32, 32},   {40, 40},   {48, 48},   {64, 64},   {64, 64},
                                     {72, 72},   {80, 80},   {96, 96},   {112, 112}, {128, 128},
                                     {128, 128}, {160, 160}, {192, 128}, {192, 192}, {224, 224},
                                     {256, 256}, {512, 512}, {576, 512}};
  const int64_t *size = sizes[position % TP_COUNT(sizes)];
  const size_t turn = position / TP_COUNT(sizes);
  int64_t *of = draw->recipe.of;
  tp_draw_one_large_problem(draw);
  of[TP_P_K] = size[0], of[TP_P_N] = size[1];
  of[TP_P_KEYS] = tp_draw_past(draw, turn % 2 ? 128 : 256);
  if (turn % 3 == 0) of[TP_P_M] = 1, of[TP_P_GROUP] = (int64_t)1 << tp_choose(&draw->chooser, 0, 3);
  if (turn % 6 == 5) of[TP_P_M] = tp_draw_past(draw, 128), of[TP_P_JUDGED] = SPARSELY;
  widen_window(draw);
}

static void draw_decode(tp_drawing *draw, size_t position) {
  static const int64_t shapes[][2] = {{2048, 128}, {4096, 64}, {4096, 8},  {8192, 128},
                                      {8192, 16},  {16384, 8}, {32768, 8}, {65536, 4},
                                      {65536, 8},  {131072, 4}};
  const int64_t *shape = shapes[position % TP_COUNT(shapes)];
  const size_t turn = position / TP_COUNT(shapes);
  int64_t *of = draw->recipe.of;
  tp_draw_one_large_problem(draw);
  set_head_size(draw, shape[1]);
  of[TP_P_KEYS] = tp_draw_past(draw, shape[0]);
  of[TP_P_M] = turn == 5 ? tp_choose(&draw->chooser, 2, 4) : 1;
  if (turn == 4) of[TP_P_GROUP] = 4;
  /* Many keys must be visible: a causal mask from the start would leave one. */
  if (!tp_terms_have(draw->terms, TP_CAUSAL_FROM_END)) of[TP_P_CAUSAL] = 0;
  if (turn < 2) of[TP_P_MASK] = of[TP_P_KEYS_BACK] = of[TP_P_KEYS_AHEAD] = of[TP_P_ALIBI] = 0;
  if (turn == 0) of[TP_P_FILL] = TP_ATTEND_LARGE_VALUES;
  if (turn == 1) of[TP_P_FILL] = TP_ATTEND_RISING;
  widen_window(draw);
}

static void draw_prefill(tp_drawing *draw, size_t position) {
  static const int64_t shapes[][3] = {
      {1024, 1024, 8}, {1024, 1024, 16}, {1024, 1024, 64}, {1024, 1024, 128},
      {1536, 1536, 8}, {2048, 2048, 8},  {2048, 2048, 16}, {4096, 4096, 8},
      {8192, 8192, 4}, {256, 4096, 8},   {256, 4096, 16},  {512, 8192, 8},
      {128, 32768, 8}, {4096, 64, 16},   {66000, 8, 8},    {2048, 1024, 8}};
  const int64_t *shape = shapes[position % TP_COUNT(shapes)];
  int64_t *of = draw->recipe.of;
  tp_draw_one_large_problem(draw);
  set_head_size(draw, shape[2]);
  of[TP_P_M] = tp_draw_past(draw, shape[0]) + (position % 2 ? 0 : 64);
  of[TP_P_KEYS] = shape[0] == shape[1] ? of[TP_P_M] : tp_draw_past(draw, shape[1]);
  of[TP_P_CAUSAL] = position != 1 && position != 9 && shape[1] > 64;
  of[TP_P_MASK] = TP_MASK_NONE;
  of[TP_P_JUDGED] = shape[0] * shape[1] > 1 << 22 ? VERY_SPARSELY : SPARSELY;
  if (of[TP_P_CAUSAL] && position % 3 != 1) of[TP_P_FILL] = TP_ATTEND_DIAGONAL;
  if (position == 9) of[TP_P_KEYS_BACK] = 1;
  widen_window(draw);
}

const tp_stage tp_attention_stages[TP_ATTENTION_STAGE_COUNT] = {
    {"head sizes of real models", 216, draw_head_size, 4e7, NULL},
    {"several sizes past cache blocks", TP_LARGE_COUNT, draw_large, 1.6e8, NULL},
    {"one query against many keys", 60, draw_decode, 8e7, NULL},
    {"long prefill", 16, draw_prefill, 8e8, NULL},
};
