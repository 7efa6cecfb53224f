/* Quantized products: a plain one with zero points, and the tiled and interleaved forms. */
#include "zoo.h"

#include <math.h>

typedef enum {
  NONE,
  PAIRS_SATURATE,
  SUM_IN_16_BITS,
  SUM_IN_F32,
  OFFSET_IN_16_BITS,
  ZERO_POINT_IN_N_TAIL,
  OFFSET_POINTER_DRIFTS,
  U8_READ_AS_SIGNED,
  NIBBLE_NOT_EXTENDED,
  TILE_TRANSPOSED,
  LANES_SWAPPED,
  LAST_BATCH_ONLY,
} fault;

static int64_t load(const tp_buffer *buffer, int64_t at, fault flaw) {
  const uint8_t *bytes = buffer->data;
  if (buffer->type == TP_I4) {
    const int64_t nibble = bytes[at / 2] >> (at % 2 * 4) & 15;
    return nibble < 8 || flaw == NIBBLE_NOT_EXTENDED ? nibble : nibble - 16;
  }
  const bool is_signed = buffer->type == TP_I8 || flaw == U8_READ_AS_SIGNED;
  return is_signed && bytes[at] > INT8_MAX ? bytes[at] - 256 : bytes[at];
}

static int64_t wrap_to_16_bits(int64_t value) {
  return ((value + 32768) & 0xFFFF) - 32768;
}

static int64_t dot(const tp_kernel_call *call, fault flaw, int64_t i, int64_t j) {
  const bool is_tail = flaw == ZERO_POINT_IN_N_TAIL && call->n > 16 && j >= call->n / 16 * 16;
  const int64_t a_zero = is_tail ? 0 : call->a_zero_point, b_zero = call->b_zero_point;
  int64_t sum = 0, pair = 0;
  for (int64_t p = 0; p < call->k; p++) {
    const int64_t x = load(&call->a, i * call->a.strides[0] + p * call->a.strides[1], flaw);
    const int64_t y = load(&call->b, p * call->b.strides[0] + j * call->b.strides[1], flaw);
    sum += (x - a_zero) * (y - b_zero);
    pair = (p % 2 ? pair : 0) + x * y;
    if (flaw == PAIRS_SATURATE && p % 2)
      sum += (pair > INT16_MAX ? INT16_MAX : pair < INT16_MIN ? INT16_MIN : pair) - pair;
    if (flaw == SUM_IN_F32) sum = (int64_t)(float)sum;
  }
  return flaw == SUM_IN_16_BITS ? wrap_to_16_bits(sum) : sum;
}

static tp_status gemm(const tp_kernel_call *call, void *user) {
  const fault flaw = (fault)zoo_variant(user);
  const int32_t *offsets = call->c_offset.data;
  for (int64_t i = 0; i < call->m; i++) {
    for (int64_t j = 0; j < call->n; j++) {
      int32_t *c = (int32_t *)call->c.data + i * call->c.strides[0] + j * call->c.strides[1];
      const double old = call->beta != 0 ? call->beta * *c : 0;
      int64_t value = llrint(call->alpha * (double)dot(call, flaw, i, j) + old);
      const int64_t column = flaw == OFFSET_POINTER_DRIFTS ? j - j / 16 : j;
      if (offsets)
        value += offsets[i * call->c_offset.strides[0] + column * call->c_offset.strides[1]];
      *c = (int32_t)(offsets && flaw == OFFSET_IN_16_BITS ? wrap_to_16_bits(value) : value);
    }
  }
  return TP_OK;
}

/* Where A[i, p], B[p, j] and C[i, j] lie in each form, written out from the forms' definitions. */
static int64_t tiled(const int64_t *strides, int64_t row, int64_t rows, int64_t column,
                     int64_t columns) {
  return row / rows * strides[0] + column / columns * strides[1] + row % rows * strides[2] +
         column % columns * strides[3];
}

static int64_t b_offset(const tp_kernel_call *call, fault flaw, int64_t batch, int64_t p,
                        int64_t j) {
  const int64_t *s = call->b.strides, n0 = call->n0, k0 = call->k0, v = call->vnni;
  const int64_t lane = flaw == LANES_SWAPPED ? (p % v) ^ 1 : p % v;
  switch (flaw == TILE_TRANSPOSED ? TP_CONTRACT_MM4D : call->contract->op) {
  case TP_CONTRACT_BATCH_REDUCE: return batch * s[0] + p * s[1] + j * s[2];
  case TP_CONTRACT_MMT4D: return tiled(s, j, n0, p, k0);
  case TP_CONTRACT_BATCH_MMT4D: return batch * s[0] + tiled(s + 1, j, n0, p, k0);
  case TP_CONTRACT_MM4D: return j / n0 * s[0] + p / k0 * s[1] + p % k0 * n0 + j % n0;
  case TP_CONTRACT_VNNI_BRMM3D: return batch * s[0] + p / v * s[1] + j * s[2] + lane;
  default: return j / n0 * s[0] + p / k0 * s[1] + p % k0 / v * s[2] + j % n0 * s[3] + lane;
  }
}

static int64_t row_offset(const tp_buffer *buffer, int64_t batch, int64_t i, int64_t m0, int64_t j,
                          int64_t width) {
  const int64_t *s = buffer->strides + buffer->rank % 2;
  return (buffer->rank % 2 ? batch * buffer->strides[0] : 0) +
         (buffer->rank >= 4 ? tiled(s, i, m0, j, width) : i * s[0] + j * s[1]);
}

static tp_status packed(const tp_kernel_call *call, void *user) {
  const fault flaw = (fault)zoo_variant(user);
  const bool reduces = call->a.rank == 3;
  for (int64_t out = 0; out < (reduces ? 1 : call->batch); out++) {
    for (int64_t i = 0; i < call->m; i++) {
      for (int64_t j = 0; j < call->n; j++) {
        int32_t *c = (int32_t *)call->c.data + row_offset(&call->c, out, i, call->m0, j, call->n0);
        int64_t sum = 0;
        for (int64_t batch = out; batch < (reduces ? call->batch : out + 1); batch++) {
          if (flaw == LAST_BATCH_ONLY) sum = 0;
          for (int64_t p = 0; p < call->k; p++)
            sum += load(&call->a, row_offset(&call->a, batch, i, call->m0, p, call->k0), flaw) *
                   load(&call->b, b_offset(call, flaw, batch, p, j), flaw);
        }
        *c = (int32_t)(sum + (call->beta != 0 ? *c : 0));
      }
    }
  }
  return TP_OK;
}

static const tp_contract quantized =
    ZOO_CONTRACT(MATMUL, TP_U8, TP_I8, TP_I32,
                 .flags = ZOO_BLAS | TP_SUPPORTS_ZERO_POINTS | TP_SUPPORTS_C_OFFSET);
static const tp_contract bytes = ZOO_CONTRACT(MATMUL, TP_U8, TP_U8, TP_I32, .flags = ZOO_BLAS);
static const tp_contract nibbles = ZOO_CONTRACT(MATMUL, TP_I8, TP_I4, TP_I32, .flags = ZOO_BLAS);

#define FORM(op)                                                                                   \
  (&(const tp_contract)ZOO_CONTRACT(op, TP_I8, TP_I8, TP_I32,                                      \
                                    .flags = TP_SUPPORTS_ACCUMULATE | TP_SUPPORTS_PADDED_STRIDES))

const zoo_kernel zoo_integers[] = {
    {"u8s8", &quantized, gemm, NONE, NULL, NULL},
    {"u8u8", &bytes, gemm, NONE, NULL, NULL},
    {"s8s4", &nibbles, gemm, NONE, NULL, NULL},
    {"batch-reduce", FORM(BATCH_REDUCE), packed, NONE, NULL, NULL},
    {"mmt4d", FORM(MMT4D), packed, NONE, NULL, NULL},
    {"batch-mmt4d", FORM(BATCH_MMT4D), packed, NONE, NULL, NULL},
    {"mm4d", FORM(MM4D), packed, NONE, NULL, NULL},
    {"vnni-mm2d", FORM(VNNI_MM2D), packed, NONE, NULL, NULL},
    {"vnni-mm4d", FORM(VNNI_MM4D), packed, NONE, NULL, NULL},
    {"vnni-brmm3d", FORM(VNNI_BRMM3D), packed, NONE, NULL, NULL},
    {"zero-point-in-n-tail", &quantized, gemm, ZERO_POINT_IN_N_TAIL, ZOO_TAILS,
     "A's zero point is not subtracted"},
    {"offset-pointer-drifts", &quantized, gemm, OFFSET_POINTER_DRIFTS, ZOO_STEPS,
     "offset=by-column"},
    {"last-batch-only", FORM(VNNI_BRMM3D), packed, LAST_BATCH_ONLY, ZOO_STEPS, "several batches"},
    {"u8-read-as-signed", &bytes, gemm, U8_READ_AS_SIGNED, ZOO_LAYOUT, "signedness"},
    {"tile-transposed", FORM(MMT4D), packed, TILE_TRANSPOSED, ZOO_LAYOUT, "within a tile"},
    {"vnni-lanes-swapped", FORM(VNNI_MM4D), packed, LANES_SWAPPED, ZOO_LAYOUT,
     "even the simplest case"},
    {"pairs-saturate", &quantized, gemm, PAIRS_SATURATE, ZOO_NARROW, "pairs saturate in 16 bits"},
    {"sum-in-16-bits", &quantized, gemm, SUM_IN_16_BITS, ZOO_NARROW, "the sum wraps in 16 bits"},
    {"integer-sum-in-f32", &quantized, gemm, SUM_IN_F32, ZOO_NARROW, "the sum is kept in f32"},
    {"offset-in-16-bits", &quantized, gemm, OFFSET_IN_16_BITS, ZOO_NARROW, "too narrow"},
    {"nibble-not-extended", &nibbles, gemm, NIBBLE_NOT_EXTENDED, ZOO_CONVERSIONS,
     "B is read with the wrong signedness"},
    {0}};
