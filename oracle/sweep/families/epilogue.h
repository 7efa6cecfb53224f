/* What follows a sum: a bias, an activation, and rounding to the output. It is one scalar
 * expression for each element, whichever family made the sums. The bias is the operand TP_EXTRA. */
#ifndef TP_SWEEP_FAMILIES_EPILOGUE_H
#define TP_SWEEP_FAMILIES_EPILOGUE_H

#include "sweep/families/common.h"

enum {
  TP_P_BIAS = TP_FIRST_OPTION,
  TP_P_BIAS_AXES,
  TP_P_ACTIVATION,
  TP_P_C_ZERO,
  TP_AFTER_EPILOGUE_PARAMS
};

/* A bias varies along the channels, or along each axis with a bit in TP_P_BIAS_AXES less 1. */
#define TP_EPILOGUE_PARAMS                                                                         \
  [TP_P_BIAS] = {.name = "bias"},                                                                  \
  [TP_P_BIAS_AXES] = {"bias-axes", .kind = TP_CHOICE,                                              \
                      .clue = "it needs a bias that is broadcast along other axes"},               \
  [TP_P_ACTIVATION] = {"activation",                                                               \
                       TP_WORDS("none", "relu", "clamp", "leaky-relu", "gelu", "gelu-tanh",        \
                                "silu"),                                                           \
                       TP_CHOICE, .one_in = 2},                                                    \
  [TP_P_C_ZERO] = {"c.zero", .draw = tp_draw_zero_point}

/* Also checks the accumulator and C's type, and starts the summary. */
void tp_epilogue_admit(tp_arena *arena, tp_terms *terms, size_t c_rank);
void tp_epilogue_conform(const tp_terms *terms, tp_sweep_recipe *recipe);
/* After C has been laid out. */
void tp_epilogue_shape(tp_rig *rig, size_t channel_axis);
void tp_epilogue_view(tp_arena *arena, tp_problem *problem);
void tp_epilogue_describe(const tp_kernel_call *call, tp_text *text);

/* Sums whose terms' magnitudes add up to this many units leave room in f32 for a bias. */
#define TP_SUM_BUDGET 0x1p23
/* The same, where a unit may be worth `unit`, which must leave the output finite. */
double tp_epilogue_budget(const tp_contract *contract, double unit);
/* The power of two by which the family should scale sums of this size, if it can, so that they
 * show what the epilogue does. */
int tp_epilogue_wanted_shift(const tp_rig *rig, double typical);
/* Sets the bias, to multiples of `unit` of at most `largest`, and the output's scale. */
void tp_epilogue_fill(tp_rig *rig, double unit, double largest, double typical);

/* These turn sums into outputs, in place. */
void tp_epilogue_apply(const tp_problem *problem, double *values);
void tp_epilogue_expect(tp_rig *rig);

/* The sums, added to zeros, with the family's fault at `position`, or with none past the last. */
typedef void tp_faulty_sums(tp_arena *arena, const tp_problem *problem, size_t position,
                            double *out_sums);
/* A bit for each of the epilogue's own models that fits, and then for each of the family's. */
enum { TP_EPILOGUE_MODEL_COUNT = 11 };
uint64_t tp_epilogue_explain(tp_rig *rig, tp_faulty_sums *sum, size_t fault_count);
const char *tp_epilogue_explanation(unsigned bit);

#endif
