/* The parts of tp_contraction_family. */
#ifndef TP_SWEEP_FAMILIES_MATMUL_CONTRACTION_H
#define TP_SWEEP_FAMILIES_MATMUL_CONTRACTION_H

#include "sweep/families/common.h"

enum {
  TP_P_ALPHA = TP_FIRST_OPTION,
  TP_P_BETA,
  TP_P_A_ZERO,
  TP_P_B_ZERO,
  TP_P_OFFSET,
  TP_P_SHARED,   /* B is A's own memory. */
  TP_P_PERIODIC, /* A's rows repeat. */
};
enum { TP_OFFSET_NONE, TP_OFFSET_ONE, TP_OFFSET_BY_ROW, TP_OFFSET_BY_COLUMN };
enum { TP_SHARED_NONE, TP_SHARED_TRANSPOSED, TP_SHARED_SAME };
enum { TP_ALPHA_COUNT = 7, TP_ALPHA_ZERO = 6, TP_BETA_COUNT = 7 };
/* A prime, so that no block of rows is a multiple of it. */
enum { TP_ROW_PERIOD = 13 };

/* docs/testing-kernels.md says what each is for. */
enum {
  TP_FILL_SMALL,
  TP_FILL_INTEGERS,
  TP_FILL_POSITIVE,
  TP_FILL_EXTREMES,
  TP_FILL_SPARSE,
  TP_FILL_MANTISSA_A,
  TP_FILL_MANTISSA_B,
  TP_FILL_MIXED,
  TP_FILL_MANTISSA_ALPHA,
  TP_FILL_MANTISSA_BETA,
  TP_FILL_MANTISSA_C,
  TP_FILL_SUBNORMAL,
  TP_FILL_NAN,
  TP_FILL_INFINITY,
  TP_FILL_ZERO_TIMES_INFINITY,
};

double tp_alpha_of(const tp_sweep_recipe *recipe);

/* Whether the batches are summed. */
bool tp_reduces_batches(const tp_terms *terms);

/* Replaces a fill that the types or options rule out, and the options that the fill rules out. */
void tp_contraction_conform_fill(const tp_terms *terms, tp_sweep_recipe *recipe);
void tp_contraction_fill(tp_rig *rig);
/* Sums of whole numbers up to this magnitude are exact in the accumulator and finite in C. */
double tp_exact_sum_limit(const tp_contract *contract);

void tp_contraction_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values);

bool tp_contraction_first_clues(struct tp_diagnosis *state);
uint64_t tp_contraction_explain(tp_rig *rig, tp_part output);
const char *tp_contraction_explanation(unsigned bit);

#endif
