/* Fused and grouped matmuls, a block at a time and in f32. */
#include "zoo.h"

#include <math.h>
#include <string.h>

typedef enum {
  NONE,
  ROUNDS_TWICE, /* Correct where the contract says so. */
  LARGE_BLOCKS_MISSED,
  SCALE_STRIDES_IGNORED,
  BLOCK_SUM_IN_F16,
  NEIGHBOURS_PAIRED,
  SCALES_IN_PADDED_TILES,
  SCALES_READ_PAST_END,
  SCALES_IN_F16,
  ZERO_POINTS_AS_F16,
  ABSENT_ZERO_POINT_IS_0,
  SHARED_TILES_LOSE_BIAS,
  BIAS_TAKEN_FOR_DENSE,
  OTHER_GELU,
  TAIL_TIES_AWAY,
  EMPTY_GROUP_SKIPPED,
  EMPTY_GROUP_KEEPS_WEIGHTS,
  PACKED_FOR_ONE_M,
} variant;

typedef struct {
  variant how;
  const tp_kernel_call *call;
  int64_t a_batch, b_batch, c_batch, row, column;
  int64_t packed_m; /* The m for which B was packed. */
} element;

static int64_t offset(const tp_buffer *buffer, int64_t batch, int64_t row, int64_t column) {
  const int64_t *strides = buffer->strides + buffer->rank - 2;
  return (buffer->rank == 3 ? batch * buffer->strides[0] : 0) + row * strides[0] +
         column * strides[1];
}

static float at(const tp_buffer *buffer, int64_t batch, int64_t row, int64_t column,
                int64_t absent) {
  return buffer->type ? zoo_load_any(buffer, offset(buffer, batch, row, column)) : (float)absent;
}

static float half_at(const uint8_t *bytes) {
  return (float)tp_float_decode(TP_F16, (uint64_t)(bytes[0] | bytes[1] << 8));
}

/* Step `p` of a column of ggml's blocks is scale * the result - minimum. */
static float from_blocks(const element *e, int64_t p, float *out_scale, float *out_minimum) {
  const tp_buffer *b = &e->call->b;
  const uint8_t *column = (const uint8_t *)b->data + offset(b, e->b_batch, e->column, 0);
  if (e->call->contract->b_quantization.format == TP_FORMAT_Q4_0) {
    const uint8_t *block = column + p / 32 * 18;
    *out_scale = half_at(block), *out_minimum = 8 * *out_scale;
    if (e->how == NEIGHBOURS_PAIRED) return (float)(block[2 + p % 32 / 2] >> p % 2 * 4 & 15);
    return (float)(block[2 + p % 16] >> p % 32 / 16 * 4 & 15);
  }
  const uint8_t *block = column + p / 256 * 144, *packed = block + 4;
  const int64_t part = p % 256 / 32;
  const int scale =
      part < 4 ? packed[part] & 63 : (packed[part + 4] & 15) | (packed[part - 4] >> 6) << 4;
  const int minimum =
      part < 4 ? packed[part + 4] & 63 : packed[part + 4] >> 4 | (packed[part] >> 6) << 4;
  *out_scale = half_at(block) * (float)scale, *out_minimum = half_at(block + 2) * (float)minimum;
  return (float)(block[16 + part / 2 * 32 + p % 32] >> part % 2 * 4 & 15);
}

static float dot_with_blocks(const element *e) {
  float total = 0, scale = 0, minimum = 0;
  for (int64_t first = 0; first < e->call->k; first += 32) {
    float dot = 0, sum = 0;
    for (int64_t p = first; p < first + 32; p++) {
      const float a = at(&e->call->a, e->a_batch, e->row, p, 0);
      dot += a * from_blocks(e, p, &scale, &minimum);
      sum += a;
    }
    if (e->how == BLOCK_SUM_IN_F16 && fabsf(sum) > 65504) sum *= INFINITY;
    total += scale * dot - minimum * sum;
  }
  return total;
}

static float scale_of_b(const element *e, int64_t p) {
  const tp_kernel_call *call = e->call;
  const tp_buffer *scales = &call->b_scales;
  const int64_t line = e->column / call->b_block_lines;
  int64_t block = p / call->b_block;
  if (!scales->type) return 1;
  const int64_t count = scales->shape[scales->rank - 2];
  /* Tiles hold four blocks. The last one's scales are not padded as its elements are. */
  if (e->how == SCALES_IN_PADDED_TILES && count % 4 && block >= count / 4 * 4)
    block = count / 4 * 4;
  if (e->how == PACKED_FOR_ONE_M && (e->packed_m == 1) != (call->m == 1)) block /= 2;
  if (e->how == SCALE_STRIDES_IGNORED && scales->is_transposed)
    return zoo_load_any(scales, offset(scales, e->b_batch, 0, 0) + block * call->n + line);
  const float scale = at(scales, e->b_batch, block, line, 1);
  return e->how == SCALES_IN_F16 && fabsf(scale) < 8 ? (float)zoo_round(TP_F16, scale) : scale;
}

static float zero_point_of_b(const element *e, int64_t p) {
  const tp_buffer *zeros = &e->call->b_zero_points;
  const int64_t block = p / e->call->b_block;
  if (e->how == ZERO_POINTS_AS_F16 && zeros->type) {
    const uint8_t byte =
        ((const uint8_t *)zeros->data)[offset(zeros, e->b_batch, block, e->column) / 2];
    return half_at((uint8_t[]){byte, byte});
  }
  return at(zeros, e->b_batch, block, e->column,
            e->how == ABSENT_ZERO_POINT_IS_0 ? 0
                                             : e->call->contract->b_quantization.absent_zero_point);
}

static int64_t end_of_block(int64_t p, int64_t block, int64_t end) {
  return (p / block + 1) * block < end ? (p / block + 1) * block : end;
}

static float dot(const element *e, int64_t begin, int64_t end) {
  const tp_kernel_call *call = e->call;
  float total = 0;
  if (call->contract->b_quantization.format) return dot_with_blocks(e);
  if (e->how == LARGE_BLOCKS_MISSED && call->b_block > 256) return 0;
  for (int64_t first = begin, last; first < end; first = last) {
    last = end_of_block(first, call->b_block, end_of_block(first, call->a_block, end));
    const float a_zero = at(&call->a_zero_points, e->a_batch, e->row, first / call->a_block, 0);
    const float b_zero = zero_point_of_b(e, first);
    float sum = 0;
    for (int64_t p = first; p < last; p++)
      sum += (at(&call->a, e->a_batch, e->row, p, 0) - a_zero) *
             (at(&call->b, e->b_batch, p, e->column, 0) - b_zero);
    total +=
        sum * scale_of_b(e, first) *
        at(&call->a_scales, e->a_batch, e->row / call->a_block_lines, first / call->a_block, 1);
  }
  /* A tile has four rows, whose scales are all loaded. */
  if (e->how == SCALES_READ_PAST_END && end)
    total += 0 * at(&call->a_scales, e->a_batch, e->row | 3, 0, 1);
  return total;
}

static float bias_of(const element *e) {
  const tp_kernel_call *call = e->call;
  const tp_buffer *bias = &call->bias;
  /* With few tiles and a long K, several workers share each tile. */
  if (e->how == SHARED_TILES_LOSE_BIAS && call->k >= 1024 && call->m * call->n >= 64) return 0;
  if (e->how == BIAS_TAKEN_FOR_DENSE && bias->type && !bias->strides[0] && bias->strides[1] &&
      bias->strides[2])
    return at(bias, 0, (e->row + e->c_batch) % call->m, e->column, 0);
  return at(bias, e->c_batch, e->row, e->column, 0);
}

static float activate(const element *e, float x) {
  const float parameter = (float)e->call->activation_parameter;
  const float by_tanh = 0.5F * x * (1 + tanhf(0.7978845608F * (x + 0.044715F * x * x * x)));
  switch (e->call->activation) {
  case TP_ACTIVATION_RELU: return fmaxf(x, 0);
  case TP_ACTIVATION_CLAMP: return fminf(fmaxf(x, 0), parameter);
  case TP_ACTIVATION_LEAKY_RELU: return x < 0 ? x * parameter : x;
  case TP_ACTIVATION_GELU:
    return e->how == OTHER_GELU ? by_tanh : 0.5F * x * (1 + erff(x * 0.70710678F));
  case TP_ACTIVATION_GELU_TANH: return by_tanh;
  case TP_ACTIVATION_SILU: return x / (1 + expf(-x));
  default: return x;
  }
}

static void finish(const element *e, float sum) {
  const tp_kernel_call *call = e->call;
  const int64_t to = offset(&call->c, e->c_batch, e->row, e->column);
  float value = activate(e, sum + bias_of(e)) / (float)call->c_scale;
  if (call->c.type != TP_U8) {
    zoo_store(&call->c, to, value);
    return;
  }
  if (e->how == ROUNDS_TWICE) value = roundf(floorf(2 * value + 0.5F) / 2);
  value =
      e->how == TAIL_TIES_AWAY && e->column >= call->n / 8 * 8 ? roundf(value) : nearbyintf(value);
  ((uint8_t *)call->c.data)[to] = (uint8_t)fminf(fmaxf(value + (float)call->c_zero_point, 0), 255);
}

static void multiply(element *e, int64_t first_row, int64_t end_row, int64_t begin, int64_t end) {
  for (e->row = first_row; e->row < end_row; e->row++)
    for (e->column = 0; e->column < e->call->n; e->column++) finish(e, dot(e, begin, end));
}

static tp_status fused(const tp_kernel_call *call, void *user) {
  static _Thread_local struct {
    uint64_t id;
    int64_t m;
  } packed;
  if (packed.id != call->weights_id) packed.id = call->weights_id, packed.m = call->m;
  element e = {.how = (variant)zoo_variant(user), .call = call, .packed_m = packed.m};
  const int32_t *starts = call->group_starts.data;
  for (int64_t g = 0; g < (starts ? call->groups : call->batch); g++) {
    const bool is_empty = starts && starts[g] == starts[g + 1];
    if (!starts) {
      e.a_batch = e.b_batch = e.c_batch = g;
      multiply(&e, 0, call->m, 0, call->k);
    } else if (call->contract->op == TP_CONTRACT_GROUPED_MATMUL) {
      multiply(&e, starts[g], starts[g + 1], 0, call->k);
      e.b_batch += !(is_empty && e.how == EMPTY_GROUP_KEEPS_WEIGHTS);
    } else if (!(is_empty && e.how == EMPTY_GROUP_SKIPPED && call->k)) {
      e.c_batch = g;
      multiply(&e, 0, call->m, starts[g], starts[g + 1]);
    }
  }
  return TP_OK;
}

#define ANY_SHARING (TP_ABSENT | TP_PER_TENSOR | TP_PER_LINE)
#define REQUANTIZED(rule)                                                                          \
  ZOO_CONTRACT(FUSED_MATMUL, TP_U8, TP_I8, TP_U8, .rounding = rule, .bias_type = TP_I32,           \
               .flags = TP_SUPPORTS_BIAS | TP_SUPPORTS_C_QUANTIZATION,                             \
               .activations = TP_ACTIVATION_RELU,                                                  \
               .a_quantization = {.scales = ANY_SHARING, .zero_points = ANY_SHARING},              \
               .b_quantization = {.scales = ANY_SHARING, .zero_points = ANY_SHARING})
#define IN_BLOCKS(its_format, length)                                                              \
  ZOO_CONTRACT(FUSED_MATMUL, TP_F32, TP_U8, TP_F32, .b_quantization = {.format = its_format},      \
               .a_quantization = {.block = length, .format = TP_FORMAT_ROUNDED_TO_8_BITS})
#define MICROSCALED(type, c, scales)                                                               \
  ZOO_CONTRACT(FUSED_MATMUL, type, type, c, .a_quantization = scales, .b_quantization = scales,    \
               .flags = TP_ALWAYS_TRANSPOSED_B | TP_SUPPORTS_C_QUANTIZATION)

static const tp_contract
    four_bits =
        ZOO_CONTRACT(FUSED_MATMUL, TP_F32, TP_U4, TP_F32,
                     .flags = TP_ALWAYS_TRANSPOSED_B | TP_PACKS_B_ONCE,
                     .b_quantization = {TP_PER_BLOCK, TP_ABSENT | TP_PER_BLOCK,
                                        .absent_zero_point = 8, .has_transposed_scales = true}),
    experts =
        ZOO_CONTRACT(GROUPED_MATMUL, TP_F16, TP_I8, TP_F16, .flags = TP_SUPPORTS_PADDED_STRIDES,
                     .b_quantization = {TP_PER_BLOCK, .scale_type = TP_F16, .block = 16,
                                        .has_strided_scales = true}),
    gradients =
        ZOO_CONTRACT(GROUPED_K_MATMUL, TP_BF16, TP_BF16, TP_BF16, .flags = TP_ALWAYS_TRANSPOSED_A),
    epilogues = ZOO_CONTRACT(FUSED_BATCH_MATMUL, TP_F32, TP_F32, TP_F32, .activations = 63,
                             .flags = TP_SUPPORTS_BROADCAST_BIAS | TP_SUPPORTS_BROADCAST),
    fp8_tiles = ZOO_CONTRACT(FUSED_MATMUL, TP_F8E4M3FN, TP_F8E4M3FN, TP_BF16,
                             .a_quantization = {TP_PER_BLOCK, .block = 128},
                             .b_quantization = {TP_PER_BLOCK, .block = 128, .block_lines = 128}),
    q4_0 = IN_BLOCKS(TP_FORMAT_Q4_0, 32), q4_k = IN_BLOCKS(TP_FORMAT_Q4_K, 256),
    mxfp4 = MICROSCALED(TP_F4E2M1FN, TP_F32, TP_QUANTIZATION_MX),
    mxfp8 = MICROSCALED(TP_F8E4M3FN, TP_BF16, TP_QUANTIZATION_MX),
    nvfp4 = MICROSCALED(TP_F4E2M1FN, TP_F16, TP_QUANTIZATION_NVFP4),
    to_even = REQUANTIZED(TP_ROUND_TIES_TO_EVEN), any_tie = REQUANTIZED(TP_ROUND_ANY_TIE),
    twice = REQUANTIZED(TP_ROUND_TWICE);

const zoo_kernel zoo_quantized[] = {
    {"4-bit-weights", &four_bits, fused, NONE, NULL, NULL},
    {"experts", &experts, fused, NONE, NULL, NULL},
    {"gradients", &gradients, fused, NONE, NULL, NULL},
    {"epilogues", &epilogues, fused, NONE, NULL, NULL},
    {"fp8-tiles", &fp8_tiles, fused, NONE, NULL, NULL},
    {"q4_0", &q4_0, fused, NONE, NULL, NULL},
    {"q4_K", &q4_k, fused, NONE, NULL, NULL},
    {"mxfp4", &mxfp4, fused, NONE, NULL, NULL},
    {"mxfp8", &mxfp8, fused, NONE, NULL, NULL},
    {"nvfp4", &nvfp4, fused, NONE, NULL, NULL},
    {"requantized", &to_even, fused, NONE, NULL, NULL},
    {"requantized-any-tie", &any_tie, fused, TAIL_TIES_AWAY, NULL, NULL},
    {"requantized-twice", &twice, fused, ROUNDS_TWICE, NULL, NULL},
    {"large-blocks-missed", &four_bits, fused, LARGE_BLOCKS_MISSED, ZOO_LAYOUT,
     "blocks this large (512)"},
    {"scale-strides-ignored", &experts, fused, SCALE_STRIDES_IGNORED, ZOO_STRIDES,
     "B's scales stored column by column"},
    {"block-sum-in-f16", &q4_k, fused, BLOCK_SUM_IN_F16, ZOO_NARROW, "overflow a narrow sum"},
    {"neighbours-paired", &q4_0, fused, NEIGHBOURS_PAIRED, ZOO_LAYOUT, "halves of a byte"},
    {"scales-in-padded-tiles", &mxfp4, fused, SCALES_IN_PADDED_TILES, ZOO_TAILS, "takes the scale"},
    {"scales-read-past-end", &mxfp8, fused, SCALES_READ_PAST_END, ZOO_TAILS,
     "memory outside the inputs"},
    {"scales-in-f16", &four_bits, fused, SCALES_IN_F16, ZOO_CONVERSIONS, "scales lose precision"},
    {"zero-points-as-f16", &four_bits, fused, ZERO_POINTS_AS_F16, ZOO_CONVERSIONS,
     "b.zeros=per-block"},
    {"absent-zero-point-is-0", &four_bits, fused, ABSENT_ZERO_POINT_IS_0, ZOO_LAYOUT,
     "a missing zero point of B"},
    {"shared-tiles-lose-bias", &epilogues, fused, SHARED_TILES_LOSE_BIAS, ZOO_RACES,
     "the bias is not added"},
    {"bias-taken-for-dense", &epilogues, fused, BIAS_TAKEN_FOR_DENSE, ZOO_STRIDES,
     "bias that is broadcast"},
    {"other-gelu", &epilogues, fused, OTHER_GELU, ZOO_LAYOUT, "GELU has its other form"},
    {"tail-ties-away", &to_even, fused, TAIL_TIES_AWAY, ZOO_CONVERSIONS,
     "a tie is rounded the other way"},
    {"rounds-twice", &any_tie, fused, ROUNDS_TWICE, ZOO_CONVERSIONS, "rounding twice"},
    {"empty-group-skipped", &gradients, fused, EMPTY_GROUP_SKIPPED, ZOO_GARBAGE, "never written"},
    {"empty-group-keeps-weights", &experts, fused, EMPTY_GROUP_KEEPS_WEIGHTS, ZOO_STEPS,
     "several groups"},
    {"packed-for-one-m", &four_bits, fused, PACKED_FOR_ONE_M, ZOO_LAYOUT, "packed for another m"},
    {0}};
