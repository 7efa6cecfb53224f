/* The reference, which with a known fault in it predicts what a kernel with that fault gives. */
#include "sweep/families/convolution/convolution.h"

typedef struct {
  const char *text;
  bool flips_filter, ignores_dilation, swaps_padding, pads_with_zero, ignores_zero_point;
  bool wraps_rows, repeats_edge, takes_first_group, drops_last_channel;
} model;

static const model models[] = {
    {"the padding holds 0, not the zero point", .pads_with_zero = true},
    {"the input's zero point is not subtracted", .ignores_zero_point = true},
    {"the dilation is ignored", .ignores_dilation = true},
    {"the padding before and after are confused", .swaps_padding = true},
    {"the filter is flipped", .flips_filter = true},
    {"the padding of a row is read from its neighbours", .wraps_rows = true},
    {"the padding repeats the edge", .repeats_edge = true},
    {"every group reads the channels of the first", .takes_first_group = true},
    {"the last input channel is dropped", .drops_last_channel = true},
};
static const model no_fault = {0};

static int64_t clamped(int64_t at, int64_t size) {
  if (at >= size) return size - 1;
  return at < 0 ? 0 : at;
}

/* Adds one weight times one input channel, seen from `first`, to one output channel. */
static void add_tap(const tp_kernel_call *call, const model *fault, const double *image,
                    double weight, const int64_t first[2], double *sums) {
  const int64_t height = call->a.shape[2], width = call->a.shape[3];
  const double zero = fault->ignores_zero_point ? 0 : (double)call->a_zero_point;
  for (int64_t i = 0; i < call->c.shape[2]; i++) {
    for (int64_t j = 0; j < call->c.shape[3]; j++, sums++) {
      int64_t y = first[0] + i * call->filter_strides[0],
              x = first[1] + j * call->filter_strides[1];
      if (fault->repeats_edge) y = clamped(y, height), x = clamped(x, width);
      const int64_t at = y * width + x;
      const bool is_in_row =
          fault->wraps_rows ? at >= 0 && at < height * width : x >= 0 && x < width;
      if (y >= 0 && y < height && is_in_row)
        *sums += weight * (image[at] - zero);
      else if (fault->pads_with_zero)
        *sums -= weight * zero;
    }
  }
}

static void add_channel(const tp_kernel_call *call, const model *fault, const double *image,
                        const double *weights, double *sums) {
  const int64_t *filter = call->b.shape + 2;
  const int64_t *padding = fault->swaps_padding ? call->padding_after : call->padding_before;
  for (int64_t tap = 0, count = filter[0] * filter[1]; tap < count; tap++) {
    int64_t first[] = {tap / filter[1], tap % filter[1]};
    for (size_t d = 0; d < 2; d++)
      first[d] = first[d] * (fault->ignores_dilation ? 1 : call->dilations[d]) - padding[d];
    add_tap(call, fault, image, weights[fault->flips_filter ? count - 1 - tap : tap], first, sums);
  }
}

static void sum(const tp_problem *problem, const model *fault, double *out_sums) {
  const tp_kernel_call *call = &problem->call;
  const int64_t *a = call->a.shape, *b = call->b.shape, *c = call->c.shape;
  for (int64_t plane = 0; plane < c[0] * c[1]; plane++) {
    const int64_t channel = plane % c[1], group = fault->takes_first_group ? 0 : channel / call->n;
    for (int64_t p = 0; p < call->k - fault->drops_last_channel; p++)
      add_channel(call, fault,
                  problem->values[TP_A] + (plane / c[1] * a[1] + group * call->k + p) * a[2] * a[3],
                  problem->values[TP_B] + (channel * call->k + p) * b[2] * b[3],
                  out_sums + plane * c[2] * c[3]);
  }
}

void tp_convolution_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values) {
  (void)arena;
  sum(problem, &no_fault, out_values[TP_C]);
  tp_epilogue_apply(problem, out_values[TP_C]);
}

void tp_convolution_expect(tp_rig *rig) {
  sum(&rig->problem, &no_fault, rig->expected[TP_C]);
  tp_epilogue_expect(rig);
}

static void sum_with_fault(tp_arena *arena, const tp_problem *problem, size_t position,
                           double *out_sums) {
  (void)arena;
  sum(problem, position < TP_COUNT(models) ? &models[position] : &no_fault, out_sums);
}

uint64_t tp_convolution_explain(tp_rig *rig, tp_part output) {
  (void)output;
  return tp_epilogue_explain(rig, sum_with_fault, TP_COUNT(models));
}

const char *tp_convolution_explanation(unsigned bit) {
  return bit < TP_EPILOGUE_MODEL_COUNT ? tp_epilogue_explanation(bit)
                                       : models[bit - TP_EPILOGUE_MODEL_COUNT].text;
}
