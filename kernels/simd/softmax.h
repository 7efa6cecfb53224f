/* The online softmax. Many queries lie along the lanes, which then need no combining. For a few,
 * the keys do. */
#include <math.h>

/* 2^x for x <= 0, within two last places. It is exactly 1 at 0, and exactly 0 below -126.5. */
INLINE vf32 exp2_nonpositive(vf32 x) {
  x = f32_max(f32_splat(-127), x);
  /* Rounds x to an integer, and leaves that integer's biased exponent in the low bits. */
  const float shifter = 0x1.8p23F + 127;
  const vf32 shifted = x + shifter, fraction = x - (shifted - shifter);
  /* The minimax polynomial with p(0) = 1, for relative error on [-1/2, 1/2]. */
  static const float coefficients[] = {0.0013264736F, 0.00967151585F, 0.0555073375F,
                                       0.24022242F,   0.693146978F,   1};
  vf32 power = f32_splat(coefficients[0]);
  UNROLLED for (int i = 1; i < 6; i++) power =
      f32_madd(f32_splat(coefficients[i]), power, fraction);
  return power * (vf32)((vu32)shifted << 23);
}

SPECIALIZED void softmax_columns(const tpk_softmax_args *s, int64_t first, int vectors) {
  const int64_t keys = s->keys, row = s->row;
  const float to_base_2 = s->to_base_2;
  float *scores = s->scores + first, *sums = s->sums + first;
  vf32 maximum[PANEL_VECTORS], rescale[PANEL_VECTORS], total[PANEL_VECTORS];
  UNROLLED for (int64_t j = 0; j < vectors; j++) maximum[j] =
      f32_load(s->maximum + first + j * LANES);
  for (int64_t key = 0; key < keys; key++) {
    UNROLLED for (int64_t j = 0; j < vectors; j++) maximum[j] =
        f32_max(f32_load(scores + key * row + j * LANES), maximum[j]);
  }
  UNROLLED for (int64_t j = 0; j < vectors; j++) {
    float *stored = s->maximum + first + j * LANES;
    rescale[j] = exp2_nonpositive((f32_load(stored) - maximum[j]) * to_base_2);
    f32_store(stored, maximum[j]);
    total[j] = (vf32){0};
  }
  for (int64_t key = 0; key < keys; key++) {
    UNROLLED for (int64_t j = 0; j < vectors; j++) {
      float *score = scores + key * row + j * LANES;
      const vf32 weight = exp2_nonpositive((f32_load(score) - maximum[j]) * to_base_2);
      f32_store(score, weight);
      total[j] += weight;
    }
  }
  UNROLLED for (int64_t j = 0; j < vectors; j++) {
    float *stored = s->total + first + j * LANES;
    f32_store(stored, f32_madd(total[j], f32_load(stored), rescale[j]));
  }
  for (int64_t feature = 0; feature < s->features; feature++, sums += row) {
    UNROLLED for (int64_t j = 0; j < vectors; j++)
        f32_store(sums + j * LANES, f32_load(sums + j * LANES) * rescale[j]);
  }
}

static void softmax_step(const tpk_softmax_args *args) {
  if (args->vectors == PANEL_VECTORS)
    softmax_columns(args, 0, PANEL_VECTORS);
  else
    for (int64_t j = 0; j < args->vectors; j++) softmax_columns(args, j * LANES, 1);
}

static float softmax_row(float *scores, int64_t vectors, float to_base_2, float *maximum,
                         float *total) {
  vf32 maxima = f32_splat(*maximum), totals = {0};
  for (int64_t j = 0; j < vectors; j++) maxima = f32_max(f32_load(scores + j * LANES), maxima);
  const float before = *maximum;
  float highest = before;
  for (int lane = 0; lane < LANES; lane++)
    highest = maxima[lane] > highest ? maxima[lane] : highest;
  for (int64_t j = 0; j < vectors; j++) {
    const vf32 weights = exp2_nonpositive((f32_load(scores + j * LANES) - highest) * to_base_2);
    f32_store(scores + j * LANES, weights);
    totals += weights;
  }
  const float rescale = exp2_nonpositive(f32_splat((before - highest) * to_base_2))[0];
  *maximum = highest, *total = *total * rescale + f32_add_lanes(totals);
  return rescale;
}

static void add_mask(float *scores, const float *mask, float scale, int64_t rows, int64_t vectors,
                     int64_t row) {
  for (int64_t i = 0; i < rows; i++, scores += row, mask += row)
    for (int64_t at = 0; at < vectors * LANES; at += LANES) {
      const vf32 term = f32_load(mask + at), sum = f32_load(scores + at) * scale + term;
      u32_store(scores + at, select_bits(term == -INFINITY, (vu32)term, (vu32)sum));
    }
}

static void divide(float *sums, float *total, int64_t rows, int64_t vectors, int64_t row) {
  for (int64_t at = 0; at < vectors * LANES; at += LANES) {
    const vf32 divisor = f32_load(total + at);
    vf32 checked = divisor;
    for (int64_t i = 0; i < rows; i++) {
      const vf32 quotient = f32_load(sums + i * row + at) / divisor;
      f32_store(sums + i * row + at, quotient);
      checked += quotient * 0;
    }
    f32_store(total + at, checked);
  }
}
