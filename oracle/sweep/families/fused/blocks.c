/* ggml's block formats, as a little-endian machine stores them. Bytes arrive as doubles. */
#include "base/dtype.h"
#include "sweep/families/fused/fused.h"

static double half_at(const double *bytes) {
  return tp_float_decode(TP_F16, (uint64_t)(bytes[0] + 256 * bytes[1]));
}

/* `count` bytes hold twice as many elements: the low halves first, and then the high ones. */
static unsigned nibble_at(const double *bytes, size_t count, size_t element,
                          bool pairs_neighbours) {
  const unsigned byte = (unsigned)bytes[pairs_neighbours ? element / 2 : element % count];
  return (pairs_neighbours ? element % 2 : element / count) ? byte >> 4 : byte & 15;
}

static void decode_q4_0(const double *bytes, bool pairs_neighbours, double *out_values) {
  const double scale = half_at(bytes);
  for (size_t i = 0; i < 32; i++)
    out_values[i] = scale * (nibble_at(bytes + 2, 16, i, pairs_neighbours) - 8.0);
}

static void decode_q8_0(const double *bytes, bool pairs_neighbours, double *out_values) {
  const double scale = half_at(bytes);
  (void)pairs_neighbours;
  for (size_t i = 0; i < 32; i++)
    out_values[i] = scale * (double)tp_sign_extend((uint64_t)bytes[2 + i], 8);
}

/* Twelve bytes hold a scale (0) and a minimum (1) of 6 bits for each of eight parts. The first four
 * of each have a byte's low bits. The others have half a byte, under the top bits of those. */
static unsigned six_bits_at(const double *bytes, size_t part, size_t which) {
  const unsigned shared = (unsigned)bytes[4 * which + part % 4];
  if (part < 4) return shared & 63;
  return ((unsigned)bytes[4 + part] >> 4 * which & 15) | shared >> 6 << 4;
}

static void decode_q4_k(const double *bytes, bool pairs_neighbours, double *out_values) {
  for (size_t part = 0; part < 8; part++) {
    const double scale = half_at(bytes) * six_bits_at(bytes + 4, part, 0);
    const double minimum = half_at(bytes + 2) * six_bits_at(bytes + 4, part, 1);
    for (size_t i = part * 32; i < part * 32 + 32; i++)
      out_values[i] =
          scale * nibble_at(bytes + 16 + part / 2 * 32, 32, i % 64, pairs_neighbours) - minimum;
  }
}

static void decode_mxfp4(const double *bytes, bool pairs_neighbours, double *out_values) {
  const double scale = tp_float_decode(TP_F8E8M0FNU, (uint64_t)bytes[0]);
  for (size_t i = 0; i < 32; i++)
    out_values[i] =
        scale * tp_float_decode(TP_F4E2M1FN, nibble_at(bytes + 1, 16, i, pairs_neighbours));
}

static const tp_block_codec codecs[] = {
    [TP_FORMAT_Q4_0] = {"Q4_0", 32, 18, TP_F16, 1, 1, 23, decode_q4_0},
    [TP_FORMAT_Q8_0] = {"Q8_0", 32, 34, TP_F16, 1, 1, 127, decode_q8_0},
    [TP_FORMAT_Q4_K] = {"Q4_K", 256, 144, TP_F16, 2, 1, 63 * 15 + 63 * 2, decode_q4_k},
    [TP_FORMAT_GGML_MXFP4] = {"MXFP4", 32, 17, TP_F8E8M0FNU, 1, 0.5, 6, decode_mxfp4},
};

const tp_block_codec *tp_codec_of(const tp_contract *contract) {
  const size_t format = contract->b_quantization.format;
  return format < TP_COUNT(codecs) && codecs[format].name ? &codecs[format] : NULL;
}
