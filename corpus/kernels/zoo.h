/* Kernels with one fault each, modelled on reports from real libraries, and correct kernels that
 * round in different ways. A kernel's `user` is its own row, so the fault is chosen at run time and
 * no compiler can optimise it away. */
#ifndef TP_CORPUS_ZOO_H
#define TP_CORPUS_ZOO_H

#include <tileproof/contract.h>
#include <tileproof/number.h>

typedef struct zoo_kernel {
  const char *name;
  const tp_contract *contract;
  tp_kernel_callback run;
  int variant;       /* What `run` does differently; 0 is its correct form. */
  const char *kind;  /* Of the fault; NULL for a correct kernel. */
  const char *cause; /* Words that the diagnosis must contain. */
} zoo_kernel;

/* Each ends at a NULL name. */
extern const zoo_kernel zoo_matmuls[], zoo_orders[], zoo_integers[], zoo_packs[], zoo_attentions[],
    zoo_quantized[], zoo_servers[], zoo_convolutions[];

/* All of those in a row; NULL past the end. */
const zoo_kernel *zoo_kernel_at(size_t position);

#define ZOO_TAILS "tails"
#define ZOO_STEPS "pointer steps"
#define ZOO_STRIDES "strides, alignment"
#define ZOO_LAYOUT "layout, dispatch"
#define ZOO_NARROW "narrow intermediates"
#define ZOO_CONVERSIONS "conversions"
#define ZOO_GARBAGE "zero times garbage"
#define ZOO_SOFTMAX "softmax"
#define ZOO_OVERFLOW "index overflow"
#define ZOO_RACES "work splitting"
#define ZOO_CONVENTION "calling convention"

#define ZOO_CONTRACT(operation, a, b, c, ...)                                                      \
  {                                                                                                \
    .size = sizeof(tp_contract), .op = TP_CONTRACT_##operation, .a_type = a, .b_type = b,          \
    .c_type = c, __VA_ARGS__                                                                       \
  }
#define ZOO_BLAS                                                                                   \
  (TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_TRANSPOSED_C |                \
   TP_SUPPORTS_PADDED_STRIDES | TP_SUPPORTS_ALPHA | TP_SUPPORTS_BETA)

static inline int zoo_variant(const void *user) {
  return ((const zoo_kernel *)user)->variant;
}

static inline double zoo_round(tp_dtype type, double value) {
  if (type == TP_F64) return value;
  return type == TP_F32 ? (float)value : tp_float_decode(type, tp_float_encode(type, value));
}

/* Floats of 16 bits or more. */
static inline double zoo_load(const tp_buffer *buffer, int64_t at) {
  if (buffer->type == TP_F32) return ((const float *)buffer->data)[at];
  if (buffer->type == TP_F64) return ((const double *)buffer->data)[at];
  return tp_float_decode(buffer->type, ((const uint16_t *)buffer->data)[at]);
}

/* Any type whose values a float holds. */
static inline float zoo_load_any(const tp_buffer *buffer, int64_t at) {
  const uint8_t *bytes = buffer->data;
  switch (buffer->type) {
  case TP_F32: return ((const float *)buffer->data)[at];
  case TP_F16:
  case TP_BF16: return (float)zoo_load(buffer, at);
  case TP_I32: return (float)((const int32_t *)buffer->data)[at];
  case TP_I8: return (int8_t)bytes[at];
  case TP_U8: return bytes[at];
  case TP_U4: return (float)(bytes[at / 2] >> at % 2 * 4 & 15);
  case TP_F4E2M1FN: return (float)tp_float_decode(buffer->type, bytes[at / 2] >> at % 2 * 4 & 15);
  default: return (float)tp_float_decode(buffer->type, bytes[at]);
  }
}

static inline void zoo_store(const tp_buffer *buffer, int64_t at, double value) {
  if (buffer->type == TP_F32)
    ((float *)buffer->data)[at] = (float)value;
  else if (buffer->type == TP_F64)
    ((double *)buffer->data)[at] = value;
  else
    ((uint16_t *)buffer->data)[at] = (uint16_t)tp_float_encode(buffer->type, value);
}

#endif
