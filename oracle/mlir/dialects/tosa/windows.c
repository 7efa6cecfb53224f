/* TOSA's matmul, and its ops that slide a window over an image [n, spatial..., channel]. */
#include "mlir/dialects/tosa/tosa.h"

enum { MAX_SPATIAL = 3 };

static tp_dtype accumulator_of(tp_lowering *l, const tp_operation *op) {
  return tp_has_attr(op, "acc_type")
             ? tp_get_attr(l->ctx, op, "acc_type", TP_ATTR_TYPE)->type->dtype
             : tp_result_type(l, op, 0)->dtype;
}

/* An element less its zero point, which for floats must be 0. */
static const tp_expr *centred(tp_lowering *l, const tp_operation *op, const tp_expr *element,
                              size_t position, const char *name) {
  const tp_dtype type = accumulator_of(l, op);
  if (!tp_dtype_bits(type)) tp_op_unsupported(l->ctx, op, "its accumulator is not supported");
  element = tp_tosa_convert(l, op, type, element);
  if (tp_is_float(type)) return element;
  return tp_sub(l->core, element, tp_tosa_zero_point(l, op, position, name, type, false));
}

static void lower_matmul(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *a = tp_tosa_operand(l, op, 0, 3), *b = tp_tosa_operand(l, op, 1, 3);
  const tp_expr *shape[] = {tp_same_size(l, a->shape[0], b->shape[0]), a->shape[1], b->shape[2]};
  const tp_expr *depth = tp_same_size(l, a->shape[2], b->shape[1]);
  const tp_expr **at = tp_indices(core, 3, shape), *k = tp_variable(core, depth);
  const tp_expr *left = tp_read(core, a, (const tp_expr *[]){at[0], at[1], k});
  const tp_expr *right = tp_read(core, b, (const tp_expr *[]){at[0], k, at[2]});
  const tp_expr *term =
      tp_mul(core, centred(l, op, left, 2, "a_zp"), centred(l, op, right, 3, "b_zp"));
  const tp_expr *sum = tp_reduce(core, TP_OP_ADD, k, depth, term);
  tp_set_result(l, op, 0,
                tp_computed(core, 3, shape, at,
                            tp_tosa_convert(l, op, tp_result_type(l, op, 0)->dtype, sum)));
}

/* One element of the result, and one position `offset` of its window. */
typedef struct {
  size_t spatial;
  const tp_expr *shape[MAX_SPATIAL + 2], **at;
  const tp_expr *const *kernel, **offset;
  const tp_expr *source[MAX_SPATIAL + 2]; /* The caller sets the channel. */
  const tp_expr *is_inside;
  const tp_expr *inside_count; /* Without dilation: how many positions are not padding. */
} window;

static const tp_expr **positive_list(tp_lowering *l, const tp_operation *op, const char *name,
                                     size_t count) {
  const tp_expr **list = tp_tosa_indices(l, op, name, SIZE_MAX, count);
  for (size_t i = 0; i < count; i++)
    if (list[i]->number.integer < 1) tp_op_invalid(l->ctx, op, "its %s must be positive", name);
  return list;
}

static window window_over(tp_lowering *l, const tp_operation *op, const tp_tensor *image,
                          const tp_expr *const *kernel, const tp_expr *channels) {
  tp_core *core = l->core;
  const tp_expr *zero = tp_index(core, 0), *one = tp_index(core, 1);
  const size_t count = image->rank - 2;
  window w = {.spatial = count, .shape = {image->shape[0]}, .kernel = kernel, .inside_count = one};
  const tp_expr **pad = tp_tosa_indices(l, op, "pad", SIZE_MAX, 2 * count);
  const tp_expr **stride = positive_list(l, op, "stride", count);
  const tp_expr **dilation = TP_NEW_ARRAY(l->arena, const tp_expr *, count);
  for (size_t d = 0; d < count; d++) dilation[d] = one;
  if (tp_has_attr(op, "dilation")) dilation = positive_list(l, op, "dilation", count);
  for (size_t d = 0; d < count; d++) {
    const tp_expr *padded =
        tp_add(core, image->shape[d + 1], tp_add(core, pad[2 * d], pad[2 * d + 1]));
    const tp_expr *reach =
        tp_add(core, tp_mul(core, tp_sub(core, kernel[d], one), dilation[d]), one);
    tp_require(l->function, tp_le(core, reach, padded), "a window of {} does not fit in {}", reach,
               padded);
    w.shape[d + 1] = tp_add(core, tp_floordiv(core, tp_sub(core, padded, reach), stride[d]), one);
  }
  w.shape[count + 1] = channels;
  w.at = tp_indices(core, count + 2, w.shape);
  w.offset = tp_indices(core, count, kernel);
  w.source[0] = w.at[0];
  for (size_t d = 0; d < count; d++) {
    const tp_expr *start = tp_sub(core, tp_mul(core, w.at[d + 1], stride[d]), pad[2 * d]);
    w.source[d + 1] = tp_add(core, start, tp_mul(core, w.offset[d], dilation[d]));
    const tp_expr *end =
        tp_binary(core, TP_OP_MIN, tp_add(core, start, kernel[d]), image->shape[d + 1]);
    w.inside_count =
        tp_mul(core, w.inside_count, tp_sub(core, end, tp_binary(core, TP_OP_MAX, start, zero)));
  }
  w.is_inside = tp_in_bounds(core, count, w.source + 1, image->shape + 1);
  return w;
}

static const tp_expr *over_window(tp_core *core, const window *w, tp_op combiner,
                                  const tp_expr *term) {
  for (size_t d = w->spatial; d-- > 0;)
    term = tp_reduce(core, combiner, w->offset[d], w->kernel[d], term);
  return term;
}

static void set_window_result(tp_lowering *l, const tp_operation *op, const window *w,
                              const tp_expr *element) {
  element = tp_tosa_convert(l, op, tp_result_type(l, op, 0)->dtype, element);
  tp_set_result(l, op, 0, tp_computed(l->core, w->spatial + 2, w->shape, w->at, element));
}

/* The image, less its zero point, with zeros around it. */
static const tp_expr *padded_element(tp_lowering *l, const tp_operation *op, const tp_tensor *image,
                                     const window *w, size_t zero_point) {
  const tp_expr *element =
      centred(l, op, tp_read(l->core, image, w->source), zero_point, "input_zp");
  return tp_select(l->core, w->is_inside, element, tp_integer(l->core, element->type, 0));
}

static const tp_expr *with_bias(tp_lowering *l, const tp_operation *op, const window *w,
                                const tp_expr *sum) {
  tp_core *core = l->core;
  const tp_tensor *bias = tp_tosa_operand(l, op, 2, 1);
  const tp_expr *channel = tp_index(core, 0);
  if (bias->shape[0] != tp_index(core, 1)) {
    tp_same_size(l, w->shape[w->spatial + 1], bias->shape[0]);
    channel = w->at[w->spatial + 1];
  }
  return tp_add(core, tp_tosa_convert(l, op, sum->type, tp_read(core, bias, &channel)), sum);
}

/* The weights are [out channel, spatial..., in channel]. */
static void lower_convolution(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t spatial = (size_t)op->def->code, last = spatial + 1;
  const tp_tensor *image = tp_tosa_operand(l, op, 0, last + 1);
  const tp_tensor *weights = tp_tosa_operand(l, op, 1, last + 1);
  window w = window_over(l, op, image, weights->shape + 1, weights->shape[0]);
  const tp_expr *depth = tp_same_size(l, image->shape[last], weights->shape[last]);
  const tp_expr *index[MAX_SPATIAL + 2] = {w.at[last]};
  for (size_t d = 0; d < spatial; d++) index[d + 1] = w.offset[d];
  index[last] = w.source[last] = tp_variable(core, depth);
  const tp_expr *term = tp_mul(core, padded_element(l, op, image, &w, 3),
                               centred(l, op, tp_read(core, weights, index), 4, "weight_zp"));
  const tp_expr *sum =
      over_window(core, &w, TP_OP_ADD, tp_reduce(core, TP_OP_ADD, index[last], depth, term));
  set_window_result(l, op, &w, with_bias(l, op, &w, sum));
}

/* The weights are [height, width, channel, copy]. */
static void lower_depthwise(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *image = tp_tosa_operand(l, op, 0, 4), *weights = tp_tosa_operand(l, op, 1, 4);
  const tp_expr *channels = tp_same_size(l, image->shape[3], weights->shape[2]),
                *copies = weights->shape[3];
  window w = window_over(l, op, image, weights->shape, tp_mul(core, channels, copies));
  w.source[3] = tp_floordiv(core, w.at[3], copies);
  const tp_expr *index[] = {w.offset[0], w.offset[1], w.source[3], tp_mod(core, w.at[3], copies)};
  const tp_expr *term = tp_mul(core, padded_element(l, op, image, &w, 3),
                               centred(l, op, tp_read(core, weights, index), 4, "weight_zp"));
  set_window_result(l, op, &w, with_bias(l, op, &w, over_window(core, &w, TP_OP_ADD, term)));
}

static window pooling_window(tp_lowering *l, const tp_operation *op, const tp_tensor *image) {
  window w = window_over(l, op, image, positive_list(l, op, "kernel", 2), image->shape[3]);
  w.source[3] = w.at[3];
  tp_enter_ranges(l, 4, w.at, w.shape);
  tp_require(l->function, tp_lt(l->core, tp_index(l->core, 0), w.inside_count),
             "a window holds only padding");
  tp_leave_ranges(l, 4);
  return w;
}

static void lower_max_pool(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *image = tp_tosa_operand(l, op, 0, 4);
  const window w = pooling_window(l, op, image);
  const tp_op maximum = tp_operand_type(l, op, 0)->element->is_unsigned
                            ? TP_OP_MAXU
                            : tp_tosa_extremum(l, op, TP_OP_MAX, image->type);
  const tp_expr *term = tp_select(core, w.is_inside, tp_read(core, image, w.source),
                                  tp_identity(core, maximum, image->type));
  set_window_result(l, op, &w, over_window(core, &w, maximum, term));
}

/* An integer sum is divided by multiplying it with a reciprocal of 31 bits. */
static const tp_expr *integer_mean(tp_lowering *l, const tp_operation *op, const tp_expr *sum,
                                   const tp_expr *count) {
  tp_core *core = l->core;
  const tp_expr *bits = tp_tosa_convert(
      l, op, TP_I64,
      tp_sub(core, tp_integer(core, TP_I32, 32),
             tp_unary(core, TP_OP_CTLZ, tp_sub(core, count, tp_integer(core, TP_I32, 1)))));
  const tp_expr *numerator =
      tp_binary(core, TP_OP_SHL, tp_integer(core, TP_I64, (1 << 30) + 1), bits);
  const tp_expr *multiplier =
      tp_binary(core, TP_OP_DIVU, numerator, tp_tosa_convert(l, op, TP_I64, count));
  const tp_expr *mean = tp_tosa_scale(l, op, sum, multiplier,
                                      tp_add(core, bits, tp_integer(core, TP_I64, 30)), false);
  return tp_tosa_saturate(
      core, tp_result_type(l, op, 0)->dtype, false,
      tp_add(core, mean, tp_tosa_zero_point(l, op, 2, "output_zp", TP_I32, false)));
}

static void lower_average_pool(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *image = tp_tosa_operand(l, op, 0, 4);
  const window w = pooling_window(l, op, image);
  const tp_expr *sum = over_window(core, &w, TP_OP_ADD, padded_element(l, op, image, &w, 1));
  const tp_expr *count = tp_tosa_convert(l, op, TP_I32, w.inside_count);
  tp_enter_ranges(l, 4, w.at, w.shape);
  const tp_expr *mean =
      tp_is_float(sum->type)
          ? tp_binary(core, TP_OP_DIVF, sum, tp_convert(core, TP_OP_CAST, sum->type, count))
          : integer_mean(l, op, sum, count);
  tp_leave_ranges(l, 4);
  set_window_result(l, op, &w, mean);
}

/* Along one dimension, a result lies `rest` / `unit` of the way from `low` to `high`. */
typedef struct {
  const tp_expr *low, *high, *rest, *unit;
} sample;

static sample sample_at(tp_core *core, const tp_expr *position, const tp_expr *unit,
                        const tp_expr *size) {
  const tp_expr *below = tp_floordiv(core, position, unit), *one = tp_index(core, 1);
  const tp_expr *ends[] = {below, tp_add(core, below, one)};
  for (size_t i = 0; i < 2; i++)
    ends[i] = tp_binary(core, TP_OP_MIN, tp_binary(core, TP_OP_MAX, ends[i], tp_index(core, 0)),
                        tp_sub(core, size, one));
  return (sample){ends[0], ends[1], tp_mod(core, position, unit), unit};
}

/* Integers are left multiplied by the unit. */
static const tp_expr *interpolate(tp_core *core, const sample *s, const tp_expr *low,
                                  const tp_expr *high) {
  const tp_dtype type = low->type;
  const tp_expr *whole = tp_convert(core, TP_OP_CAST, type, s->unit);
  const tp_expr *part = tp_convert(core, TP_OP_CAST, type, s->rest);
  if (tp_is_float(type)) {
    part = tp_binary(core, TP_OP_DIVF, part, whole);
    whole = tp_real(core, type, 1);
  }
  if (s->low == s->high) return tp_mul(core, low, whole);
  return tp_add(core, tp_mul(core, low, tp_sub(core, whole, part)), tp_mul(core, high, part));
}

static void lower_resize(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_tensor *image = tp_tosa_operand(l, op, 0, 4);
  const tp_expr **scale = tp_tosa_indices(l, op, "scale", 1, 4);
  const tp_expr **offset = tp_tosa_indices(l, op, "offset", 2, 2);
  const tp_expr **border = tp_tosa_indices(l, op, "border", 3, 2);
  const tp_expr *zero = tp_index(core, 0), *one = tp_index(core, 1);
  window w = {.spatial = 2, .shape = {image->shape[0], NULL, NULL, image->shape[3]}};
  for (size_t d = 0; d < 2; d++) {
    const tp_expr *last = tp_sub(core, image->shape[d + 1], one);
    const tp_expr *span =
        tp_add(core, tp_sub(core, tp_mul(core, last, scale[2 * d]), offset[d]), border[d]);
    tp_require(
        l->function,
        tp_and(core,
               tp_and(core, tp_lt(core, zero, scale[2 * d]), tp_lt(core, zero, scale[2 * d + 1])),
               tp_and(core, tp_le(core, zero, last), tp_le(core, zero, span))),
        "a scale is not positive, or the image is empty");
    w.shape[d + 1] = tp_add(core, tp_floordiv(core, span, scale[2 * d + 1]), one);
  }
  w.at = tp_indices(core, 4, w.shape);
  const bool is_nearest = tp_tosa_says(l, op, "mode", "NEAREST_NEIGHBOR");
  sample along[2];
  for (size_t d = 0; d < 2; d++) {
    const tp_expr *position = tp_add(core, tp_mul(core, w.at[d + 1], scale[2 * d + 1]), offset[d]);
    sample *s = &along[d];
    *s = sample_at(core, position, scale[2 * d], image->shape[d + 1]);
    if (is_nearest)
      s->low =
          tp_select(core, tp_le(core, s->unit, tp_add(core, s->rest, s->rest)), s->high, s->low);
  }
  const tp_expr *corners[2][2];
  for (size_t y = 0; y < 2; y++) {
    for (size_t x = 0; x < 2; x++) {
      const tp_expr *index[] = {w.at[0], y ? along[0].high : along[0].low,
                                x ? along[1].high : along[1].low, w.at[3]};
      corners[y][x] =
          tp_tosa_convert(l, op, tp_result_type(l, op, 0)->dtype, tp_read(core, image, index));
    }
  }
  set_window_result(l, op, &w,
                    is_nearest
                        ? corners[0][0]
                        : interpolate(core, &along[0],
                                      interpolate(core, &along[1], corners[0][0], corners[0][1]),
                                      interpolate(core, &along[1], corners[1][0], corners[1][1])));
}

#define CONVOLUTION "pad stride dilation acc_type local_bound quantization_info"

const tp_op_def tp_tosa_window_ops[] = {
    TOSA_OP("matmul", lower_matmul, 2, .properties = "quantization_info acc_type"),
    TOSA_OP("conv2d", lower_convolution, 3, .code = 2, .properties = CONVOLUTION),
    TOSA_OP("conv3d", lower_convolution, 3, .code = 3, .properties = CONVOLUTION),
    TOSA_OP("depthwise_conv2d", lower_depthwise, 3, .properties = CONVOLUTION),
    TOSA_OP("max_pool2d", lower_max_pool, 1, .properties = "kernel stride pad nan_mode"),
    TOSA_OP("avg_pool2d", lower_average_pool, 1,
            .properties = "kernel stride pad acc_type quantization_info"),
    TOSA_OP("resize", lower_resize, 1, .properties = "scale offset border mode"),
    {0},
};
