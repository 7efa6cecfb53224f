/* The parts of tp_fused_family. A side is TP_A or TP_B. */
#ifndef TP_SWEEP_FAMILIES_FUSED_FUSED_H
#define TP_SWEEP_FAMILIES_FUSED_FUSED_H

#include "sweep/families/epilogue.h"

/* Add a side to the first two. */
enum { TP_SCALES = TP_FIRST_OWN_ROLE, TP_ZERO_POINTS = TP_SCALES + 2, TP_STARTS = TP_SCALES + 4 };

enum { TP_P_GROUPS = TP_P_HEADS, TP_P_BLOCK = TP_P_TILE };
enum {
  TP_P_SCALES = TP_AFTER_EPILOGUE_PARAMS,
  TP_P_ZERO_POINTS = TP_P_SCALES + 2,
  TP_P_REUSE = TP_P_SCALES + 4, /* A call with the same B and another m comes first. */
};
/* Their values are the positions of the bits TP_ABSENT to TP_PER_BLOCK. */
enum { TP_BY_NOTHING, TP_BY_TENSOR, TP_BY_LINE, TP_BY_BLOCK };

enum {
  TP_FUSED_SMALL,
  TP_FUSED_INTEGERS,
  TP_FUSED_POSITIVE,
  TP_FUSED_EXTREMES,
  TP_FUSED_LARGE,
  TP_FUSED_MANTISSA_A,
  TP_FUSED_MANTISSA_SCALES,
  TP_FUSED_NAN,
};

static inline const tp_quantization *tp_quantization_of(const tp_contract *contract, tp_part side) {
  return side == TP_A ? &contract->a_quantization : &contract->b_quantization;
}

/* One of ggml's kinds of block. Each starts with its scales, and any other bytes are valid. */
typedef struct tp_block_codec {
  const char *name;
  size_t elements, bytes;
  tp_dtype scale_type;
  size_t scale_count;
  double grain, magnitude; /* Of the values, where the scales are 1. */
  /* With `pairs_neighbours` it makes the mistake of taking a byte's halves for adjacent elements.
   */
  void (*decode)(const double *bytes, bool pairs_neighbours, double *out_values);
} tp_block_codec;

/* NULL unless B is in blocks. */
const tp_block_codec *tp_codec_of(const tp_contract *contract);

/* Replaces a fill that the types or options rule out. */
void tp_fused_conform_fill(const tp_terms *terms, tp_sweep_recipe *recipe);
void tp_fused_fill(tp_rig *rig);

void tp_fused_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values);
void tp_fused_expect(tp_rig *rig);
uint64_t tp_fused_explain(tp_rig *rig, tp_part output);
const char *tp_fused_explanation(unsigned bit);

#endif
