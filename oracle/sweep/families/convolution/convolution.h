/* The parts of tp_convolution_family. */
#ifndef TP_SWEEP_FAMILIES_CONVOLUTION_CONVOLUTION_H
#define TP_SWEEP_FAMILIES_CONVOLUTION_CONVOLUTION_H

#include "sweep/families/epilogue.h"

enum {
  TP_CONVOLUTION_SMALL,
  TP_CONVOLUTION_INTEGERS,
  TP_CONVOLUTION_POSITIVE,
  TP_CONVOLUTION_MANTISSA_A,
  TP_CONVOLUTION_MANTISSA_B,
  TP_CONVOLUTION_NAN,
};

void tp_convolution_fill(tp_rig *rig);
void tp_convolution_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values);
void tp_convolution_expect(tp_rig *rig);
uint64_t tp_convolution_explain(tp_rig *rig, tp_part output);
const char *tp_convolution_explanation(unsigned bit);

#endif
