#include "sweep/families/epilogue.h"

#include "sweep/families/values.h"
#include "sweep/observe.h"

#include <inttypes.h>

enum { SMOOTH = TP_ACTIVATION_GELU | TP_ACTIVATION_GELU_TANH | TP_ACTIVATION_SILU };
enum { ACTIVATION_COUNT = 6 };
/* A smooth activation may be off by this share of its argument: 64 roundings in f32. */
static const double smooth_error = 0x1p-18;

static tp_activation activation_of(const tp_sweep_recipe *recipe) {
  return (tp_activation)(1 << recipe->of[TP_P_ACTIVATION] >> 1);
}

void tp_epilogue_admit(tp_arena *arena, tp_terms *terms, size_t c_rank) {
  static const char *const rules[] = {"ties to even",           "ties away from zero", "ties up",
                                      "the sum's ties to even", "ties either way",     "twice"};
  tp_contract *contract = &terms->contract;
  const tp_dtype c = contract->c_type;
  if (!contract->accumulator) contract->accumulator = c == TP_F64 ? TP_F64 : TP_F32;
  if (!contract->bias_type) contract->bias_type = TP_F32;
  const tp_dtype sums = contract->accumulator, bias = contract->bias_type;
  if (sums != TP_F32 && sums != TP_F64 && sums != TP_I32)
    tp_refuse_contract(arena->ctx, "this op keeps its sums in f32, f64 or i32");
  if (!tp_is_wide_float(c) && c != TP_I8 && c != TP_U8 && c != TP_I32)
    tp_refuse_contract(arena->ctx, "C must be a float of 16 bits or more, i8, u8 or i32");
  if (!tp_is_wide_float(bias) && bias != TP_I32)
    tp_refuse_contract(arena->ctx, "a bias must be a float of 16 bits or more, or i32");
  if (contract->activations >> ACTIVATION_COUNT ||
      (!tp_is_float(c) && contract->activations & SMOOTH))
    tp_refuse_contract(arena->ctx, "an activation is unknown, or needs a float output");
  if ((size_t)contract->rounding >= TP_COUNT(rules))
    tp_refuse_contract(arena->ctx, "unknown rule for rounding");
  tp_refuse_flags(arena, terms, TP_BLAS_FLAGS | TP_SERVING_FLAGS);

  int64_t *most = terms->most.of;
  most[TP_P_BIAS] = tp_terms_have(terms, TP_SUPPORTS_BIAS | TP_SUPPORTS_BROADCAST_BIAS);
  if (tp_terms_have(terms, TP_SUPPORTS_BROADCAST_BIAS)) most[TP_P_BIAS_AXES] = 1 << c_rank;
  if (most[TP_P_BIAS]) tp_allow_layout(terms, TP_EXTRA, 0, true, false);
  most[TP_P_ACTIVATION] = contract->activations ? ACTIVATION_COUNT : 0;
  if (tp_terms_have(terms, TP_SUPPORTS_C_QUANTIZATION) && tp_dtype_bits(c) == 8) {
    terms->least.of[TP_P_C_ZERO] = (int64_t)tp_whole_range_of(c).low;
    most[TP_P_C_ZERO] = (int64_t)tp_whole_range_of(c).high;
  }
  tp_summarize_types(terms);
  for (int i = 0; i < ACTIVATION_COUNT; i++)
    if (contract->activations >> i & 1)
      tp_append(&terms->summary, ", %s", terms->family->params[TP_P_ACTIVATION].words[i + 1]);
  if (!tp_is_float(c)) tp_append(&terms->summary, ", rounding %s", rules[contract->rounding]);
}

void tp_epilogue_conform(const tp_terms *terms, tp_sweep_recipe *recipe) {
  int64_t *activation = &recipe->of[TP_P_ACTIVATION];
  while (*activation && !(terms->contract.activations & activation_of(recipe))) --*activation;
  if (recipe->of[TP_P_BIAS]) return;
  recipe->of[TP_P_BIAS_AXES] = 0;
  tp_clear_layout(recipe, TP_EXTRA);
}

void tp_epilogue_shape(tp_rig *rig, size_t channel_axis) {
  tp_kernel_call *call = &rig->problem.call;
  const int64_t axes = rig->recipe.of[TP_P_BIAS_AXES];
  call->activation = activation_of(&rig->recipe);
  if (call->activation == TP_ACTIVATION_CLAMP) call->activation_parameter = 6;
  if (call->activation == TP_ACTIVATION_LEAKY_RELU) call->activation_parameter = 0.25;
  call->c_scale = 1;
  call->c_zero_point = rig->recipe.of[TP_P_C_ZERO];
  const unsigned varying = axes ? (unsigned)axes - 1 : 1u << channel_axis;
  if (rig->recipe.of[TP_P_BIAS])
    tp_rig_lay_out_shared(rig, TP_EXTRA, call->contract->bias_type, call->c.rank, call->c.shape,
                          ~varying);
}

void tp_epilogue_view(tp_arena *arena, tp_problem *problem) {
  tp_kernel_call *call = &problem->call;
  tp_view_as(arena, problem, TP_EXTRA, call->c.rank, call->c.shape);
  if (!tp_terms_have(problem->terms, TP_SUPPORTS_C_QUANTIZATION)) call->c_scale = 1;
}

void tp_epilogue_describe(const tp_kernel_call *call, tp_text *text) {
  if (call->c_scale != 1 || call->c_zero_point)
    tp_append(text, ", C's scale %.9g and zero point %" PRId64, call->c_scale, call->c_zero_point);
}

double tp_epilogue_budget(const tp_contract *contract, double unit) {
  const tp_float_format *format = tp_float_format_of(contract->c_type);
  return fmin(TP_SUM_BUDGET, floor((format ? format->largest / 16 : 0x1p27) / unit));
}

/* Sums should fill an 8-bit output, but must have a fraction, so that there are ties. */
static int shift_for_integers(const tp_rig *rig, double typical) {
  const int shift = rig->problem.call.c.type == TP_I32 ? 0 : 5 - ilogb(typical);
  return (shift < 0 ? shift : -1) - (int)(tp_case_hash(rig, 30) % 3);
}

int tp_epilogue_wanted_shift(const tp_rig *rig, double typical) {
  const tp_kernel_call *call = &rig->problem.call;
  if (call->activation & (SMOOTH | TP_ACTIVATION_CLAMP)) return 1 - ilogb(typical);
  if (call->c.type == TP_F16 && typical > 64) return 6 - ilogb(typical);
  if (!tp_is_float(call->c.type) && !tp_terms_have(rig->problem.terms, TP_SUPPORTS_C_QUANTIZATION))
    return shift_for_integers(rig, typical);
  return -(int)(tp_case_hash(rig, 31) % 4);
}

void tp_epilogue_fill(tp_rig *rig, double unit, double largest, double typical) {
  tp_kernel_call *call = &rig->problem.call;
  if (call->activation == TP_ACTIVATION_CLAMP) typical = fmin(typical, 4);
  if (tp_terms_have(rig->problem.terms, TP_SUPPORTS_C_QUANTIZATION))
    call->c_scale = ldexp(1, tp_is_float(call->c.type) ? (int)(tp_case_hash(rig, 32) % 4) - 1
                                                       : -shift_for_integers(rig, typical));
  if (!call->bias.type) return;
  const tp_float_format *format = tp_float_format_of(call->bias.type);
  tp_multiples bias = {tp_whole_range_of(call->bias.type), format ? unit : fmax(unit, 1)};
  /* A narrow bias counts in larger steps, so that it is as large as the sums all the same. */
  while (bias.unit * bias.range.high < typical / 2) bias.unit *= 2;
  largest = fmin(largest, format ? format->largest : INT32_MAX);
  bias.range = tp_range_within(bias.range, fmin(largest, 2 * typical) / bias.unit);
  if (bias.unit <= largest) tp_fill_each(rig, TP_EXTRA, tp_multiple_at, &bias);
}

/* A known fault; all zeros for none. */
typedef struct {
  const char *text;
  double slack; /* If set, any integer this near to the unrounded value fits. */
  bool ignores_bias, adds_bias_last, rounds_before_bias, ignores_activation, swaps_gelu;
  bool ignores_scale, ignores_zero_point, wraps;
} model;

static const model models[TP_EPILOGUE_MODEL_COUNT] = {
    {"a tie is rounded the other way", .slack = 0.5},
    {"values near a tie are rounded the other way, as by rounding twice", .slack = 0.75},
    {"the bias is not added", .ignores_bias = true},
    {"the activation is not applied", .ignores_activation = true},
    {"the bias is added after the activation", .adds_bias_last = true},
    {"GELU has its other form: with tanh for erf, or the reverse", .swaps_gelu = true},
    {"the sum is rounded to C's type before the bias is added", .rounds_before_bias = true},
    {"C's scale is ignored", .ignores_scale = true},
    {"C's zero point is not added", .ignores_zero_point = true},
    {"the result wraps instead of saturating", .wraps = true},
    {"the result is truncated, not rounded", .slack = 0.999},
};
static const model no_fault = {0};

static double activate(const tp_kernel_call *call, const model *fault, double x) {
  unsigned activation = fault->ignores_activation ? TP_ACTIVATION_NONE : call->activation;
  const unsigned gelus = TP_ACTIVATION_GELU | TP_ACTIVATION_GELU_TANH;
  if (fault->swaps_gelu && activation & gelus) activation ^= gelus;
  switch (activation) {
  case TP_ACTIVATION_RELU: return x < 0 ? 0 : x;
  case TP_ACTIVATION_CLAMP: return fmin(fmax(x, 0), call->activation_parameter);
  case TP_ACTIVATION_LEAKY_RELU: return x < 0 ? x * call->activation_parameter : x;
  case TP_ACTIVATION_GELU: return x * erfc(-x * M_SQRT1_2) / 2;
  case TP_ACTIVATION_GELU_TANH:
    return x * (1 + tanh(sqrt(M_2_PI) * (x + 0.044715 * x * x * x))) / 2;
  case TP_ACTIVATION_SILU: return x / (1 + exp(-x));
  default: return x;
  }
}

static double bias_at(const tp_problem *problem, size_t position) {
  return problem->values[TP_EXTRA] ? problem->values[TP_EXTRA][position] : 0;
}

/* In steps of the output, and without its zero point. */
static double unrounded(const tp_problem *problem, const model *fault, double sum,
                        size_t position) {
  const tp_kernel_call *call = &problem->call;
  const double bias = fault->ignores_bias ? 0 : bias_at(problem, position);
  if (fault->rounds_before_bias) sum = tp_float_round(call->c.type, sum);
  const double value =
      fault->adds_bias_last ? activate(call, fault, sum) + bias : activate(call, fault, sum + bias);
  return fault->ignores_scale ? value : value / call->c_scale;
}

static double saturated(tp_dtype type, double value) {
  const tp_whole_range range = tp_whole_range_of(type);
  return fmin(fmax(value, range.low), range.high);
}

static double output_of(const tp_problem *problem, const model *fault, double sum,
                        size_t position) {
  const tp_kernel_call *call = &problem->call;
  const double zero = fault->ignores_zero_point ? 0 : (double)call->c_zero_point;
  double value = unrounded(problem, fault, sum, position);
  if (tp_is_float(call->c.type)) return value;
  switch (call->contract->rounding) {
  case TP_ROUND_TIES_AWAY: value = round(value) + zero; break;
  case TP_ROUND_TIES_UP: value = floor(value + 0.5) + zero; break;
  case TP_ROUND_SUM_TO_EVEN: value = nearbyint(value + zero); break;
  default: value = nearbyint(value) + zero; break;
  }
  const double low = tp_whole_range_of(call->c.type).low;
  return fault->wraps ? value - 256 * floor((value - low) / 256) : saturated(call->c.type, value);
}

static double nearest_real(const tp_problem *problem, double sum, size_t position) {
  return saturated(problem->call.c.type, unrounded(problem, &no_fault, sum, position) +
                                             (double)problem->call.c_zero_point);
}

void tp_epilogue_apply(const tp_problem *problem, double *values) {
  for (size_t i = 0, count = tp_grid_count(&problem->grids[TP_C]); i < count; i++)
    values[i] = output_of(problem, &no_fault, values[i], i);
}

void tp_epilogue_expect(tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  const tp_kernel_call *call = &problem->call;
  const tp_float_format *format = tp_float_format_of(call->c.type);
  double *values = rig->expected[TP_C];
  if (format ? !(call->activation & SMOOTH) : call->contract->rounding < TP_ROUND_ANY_TIE) {
    tp_epilogue_apply(problem, values);
    return;
  }
  const size_t count = tp_grid_count(&problem->grids[TP_C]);
  double *radii = rig->radii[TP_C] = TP_NEW_ARRAY(&rig->arena, double, count);
  for (size_t i = 0; i < count; i++) {
    if (format) {
      const double error = smooth_error * fabs(values[i] + bias_at(problem, i)) / call->c_scale;
      values[i] = output_of(problem, &no_fault, values[i], i);
      radii[i] = error + ldexp(fabs(values[i]) + error, -format->precision) +
                 ldexp(1, format->min_exponent);
    } else {
      values[i] = nearest_real(problem, values[i], i);
      radii[i] = call->contract->rounding == TP_ROUND_TWICE ? 0.75 : 0.5;
    }
  }
}

static bool predicts(const tp_rig *rig, const model *fault, const double *sums) {
  const tp_problem *problem = &rig->problem;
  const tp_dtype type = problem->call.c.type;
  if (fault->slack > 0 && tp_is_float(type)) return false;
  for (size_t i = 0, count = tp_grid_count(&problem->grids[TP_C]); i < count; i++) {
    if (!tp_is_wrong(rig, TP_C, i)) continue;
    const double predicted = fault->slack > 0 ? nearest_real(problem, sums[i], i)
                                              : output_of(problem, fault, sums[i], i);
    const double actual = rig->actual[TP_C][i];
    const double slack = fmax(fault->slack, rig->radii[TP_C] ? rig->radii[TP_C][i] : 0);
    if (actual != tp_float_round(type, predicted) && !(fabs(actual - predicted) <= slack))
      return false;
  }
  return true;
}

uint64_t tp_epilogue_explain(tp_rig *rig, tp_faulty_sums *sum, size_t fault_count) {
  static const double affordable_cost = 3e6;
  const bool is_small = rig->problem.terms->family->cost(&rig->recipe) <= affordable_cost;
  uint64_t fitting = 0;
  for (size_t fault = is_small ? 0 : fault_count; fault <= fault_count; fault++) {
    double *sums = TP_NEW_ARRAY(&rig->arena, double, tp_grid_count(&rig->problem.grids[TP_C]));
    sum(&rig->arena, &rig->problem, fault, sums);
    if (fault < fault_count)
      fitting |= (uint64_t)predicts(rig, &no_fault, sums) << (TP_EPILOGUE_MODEL_COUNT + fault);
    for (unsigned bit = 0; fault == fault_count && bit < TP_EPILOGUE_MODEL_COUNT; bit++)
      fitting |= (uint64_t)predicts(rig, &models[bit], sums) << bit;
  }
  return fitting;
}

const char *tp_epilogue_explanation(unsigned bit) {
  return models[bit].text;
}
