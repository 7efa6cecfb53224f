/* Direct convolution, one output at a time and in f32. */
#include "zoo.h"

#include <math.h>

typedef enum {
  NONE,
  PADS_WITH_ZERO,
  DILATION_IGNORED,
  ROWS_WRAP,
  PADDING_TAKEN_FOR_EVEN,
  CHANNEL_TAIL_DROPPED,
  MULTIPLIER_IGNORED,
  FILTER_TAKEN_FOR_NCHW,
} variant;

/* `out` is the batch, channel, row and column of the output. */
static float tap_sum(variant how, const tp_kernel_call *call, const int64_t *out, int64_t row,
                     int64_t column) {
  const int64_t *a = call->a.strides, *b = call->b.strides, *size = call->a.shape;
  const int64_t *padding =
      how == PADDING_TAKEN_FOR_EVEN ? call->padding_after : call->padding_before;
  int64_t y = out[2] * call->filter_strides[0] + row * call->dilations[0] - padding[0];
  int64_t x = out[3] * call->filter_strides[1] +
              column * (how == DILATION_IGNORED ? 1 : call->dilations[1]) - padding[1];
  if (how == ROWS_WRAP && x >= size[3] && y >= 0) x -= size[3], y++;
  const bool is_inside = y >= 0 && y < size[2] && x >= 0 && x < size[3];
  if (!is_inside && how != PADS_WITH_ZERO) return 0;
  const int64_t group =
      how == MULTIPLIER_IGNORED && call->k == 1 ? out[1] % call->groups : out[1] / call->n;
  const int64_t depth = how == CHANNEL_TAIL_DROPPED && call->k > 16 ? call->k / 16 * 16 : call->k;
  float sum = 0;
  for (int64_t p = 0; p < depth; p++) {
    const int64_t within = how == FILTER_TAKEN_FOR_NCHW
                               ? (p * call->b.shape[2] + row) * call->b.shape[3] + column
                               : p * b[1] + row * b[2] + column * b[3];
    const float input = is_inside
                            ? zoo_load_any(&call->a, out[0] * a[0] + (group * call->k + p) * a[1] +
                                                         y * a[2] + x * a[3])
                            : 0;
    sum += (input - (float)call->a_zero_point) * zoo_load_any(&call->b, out[1] * b[0] + within);
  }
  return sum;
}

static int64_t offset(const tp_buffer *buffer, const int64_t *index) {
  int64_t found = 0;
  for (size_t d = 0; d < 4; d++) found += index[d] * buffer->strides[d];
  return found;
}

static tp_status convolve(const tp_kernel_call *call, void *user) {
  const int64_t *shape = call->c.shape, *filter = call->b.shape + 2, area = shape[2] * shape[3];
  for (int64_t i = 0; i < shape[0] * shape[1] * area; i++) {
    const int64_t out[] = {i / area / shape[1], i / area % shape[1], i % area / shape[3],
                           i % shape[3]};
    float sum = call->bias.type ? zoo_load_any(&call->bias, offset(&call->bias, out)) : 0;
    for (int64_t tap = 0; tap < filter[0] * filter[1]; tap++)
      sum += tap_sum((variant)zoo_variant(user), call, out, tap / filter[1], tap % filter[1]);
    if (call->activation) sum = fmaxf(sum, 0);
    if (call->c.type == TP_I32)
      ((int32_t *)call->c.data)[offset(&call->c, out)] = (int32_t)sum;
    else
      zoo_store(&call->c, offset(&call->c, out), sum);
  }
  return TP_OK;
}

#define GEOMETRY                                                                                   \
  (TP_SUPPORTS_FILTER_STRIDES | TP_SUPPORTS_DILATION | TP_SUPPORTS_ANY_PADDING | TP_SUPPORTS_BIAS)
#define LAYOUTS (TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_TRANSPOSED_C)

static const tp_contract floats = ZOO_CONTRACT(CONVOLUTION, TP_F32, TP_F32, TP_F32,
                                               .flags = GEOMETRY | LAYOUTS, .groups = {.min = 1},
                                               .activations = TP_ACTIVATION_RELU),
                         depthwise = ZOO_CONTRACT(CONVOLUTION, TP_F16, TP_F16, TP_F16,
                                                  .groups = {.min = 1}, .k = {1, 1, 1},
                                                  .flags = GEOMETRY | TP_SUPPORTS_PADDED_STRIDES,
                                                  .bias_type = TP_F16),
                         integers = ZOO_CONTRACT(
                             CONVOLUTION, TP_U8, TP_I8, TP_I32, .bias_type = TP_I32,
                             .flags = GEOMETRY | TP_SUPPORTS_ZERO_POINTS | TP_ALWAYS_TRANSPOSED_A);

const zoo_kernel zoo_convolutions[] = {
    {"convolution", &floats, convolve, NONE, NULL, NULL},
    {"depthwise", &depthwise, convolve, NONE, NULL, NULL},
    {"convolution-u8", &integers, convolve, NONE, NULL, NULL},
    {"pads-with-zero", &integers, convolve, PADS_WITH_ZERO, ZOO_TAILS, "the padding holds 0"},
    {"dilation-ignored", &floats, convolve, DILATION_IGNORED, ZOO_STEPS, "the dilation is ignored"},
    {"rows-wrap", &floats, convolve, ROWS_WRAP, ZOO_TAILS, "pad-right"},
    {"padding-taken-for-even", &floats, convolve, PADDING_TAKEN_FOR_EVEN, ZOO_LAYOUT,
     "before and after"},
    {"channel-tail-dropped", &floats, convolve, CHANNEL_TAIL_DROPPED, ZOO_TAILS,
     "last input channel is dropped"},
    {"multiplier-ignored", &depthwise, convolve, MULTIPLIER_IGNORED, ZOO_STEPS, "several groups"},
    {"filter-taken-for-nchw", &floats, convolve, FILTER_TAKEN_FOR_NCHW, ZOO_LAYOUT,
     "the filter stored with its channels last"},
    {0}};
