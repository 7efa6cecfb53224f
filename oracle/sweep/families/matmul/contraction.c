/* Matmul and its batched, tiled and interleaved forms: their contracts and shapes. */
#include "sweep/families/matmul/contraction.h"

#include "sweep/naive.h"
#include "sweep/values.h"

#include <inttypes.h>
#include <string.h>

/* The axes of A, B and C. b is the batch; x, y and z are all of m, n and k; M, N and K count the
 * tiles m, n and k; v is the VNNI factor, which divides k into q and z into Z. */
static const char *const forms[][3] = {
    [TP_CONTRACT_MATMUL] = {"xz", "zy", "xy"},
    [TP_CONTRACT_BATCH_MATMUL] = {"bxz", "bzy", "bxy"},
    [TP_CONTRACT_BATCH_REDUCE] = {"bxz", "bzy", "xy"},
    [TP_CONTRACT_MMT4D] = {"MKmk", "NKnk", "MNmn"},
    [TP_CONTRACT_BATCH_MMT4D] = {"bMKmk", "bNKnk", "bMNmn"},
    [TP_CONTRACT_MM4D] = {"MKmk", "NKkn", "MNmn"},
    [TP_CONTRACT_VNNI_MM2D] = {"xz", "NKqnv", "xy"},
    [TP_CONTRACT_VNNI_MM4D] = {"MKmk", "NKqnv", "MNmn"},
    [TP_CONTRACT_VNNI_BRMM3D] = {"bxz", "bZyv", "xy"},
};

static bool has_axis(const tp_terms *terms, tp_role role, const char *axes) {
  return strpbrk(forms[terms->contract.op][role], axes) != NULL;
}

bool tp_reduces_batches(const tp_terms *terms) {
  return has_axis(terms, TP_A, "b") && !has_axis(terms, TP_C, "b");
}

static bool is_narrow_integer(tp_dtype type, unsigned most_bits) {
  const unsigned bits = tp_dtype_bits(type);
  return tp_is_integer(type) && bits <= most_bits && (bits == 4 || bits == 8 || bits == 16);
}

static bool is_wide_float(tp_dtype type) {
  return tp_is_float(type) && tp_dtype_bits(type) >= 16;
}

static void check_types(tp_context *ctx, const tp_contract *contract) {
  const bool is_integer = is_narrow_integer(contract->a_type, 16) &&
                          is_narrow_integer(contract->b_type, 16) && contract->c_type == TP_I32 &&
                          contract->accumulator == TP_I32;
  const bool is_float = tp_is_float(contract->a_type) &&
                        (tp_is_float(contract->b_type) || is_narrow_integer(contract->b_type, 8)) &&
                        is_wide_float(contract->c_type) && is_wide_float(contract->accumulator);
  if (!is_integer && !is_float)
    tp_refuse_contract(ctx, "a contraction takes integers of 4, 8 or 16 bits into i32, or floats "
                            "times floats or integer weights into a float of 16 bits or more");
  if (is_float && (contract->flags & TP_SUPPORTS_C_OFFSET))
    tp_refuse_contract(ctx, "C offsets are for integers");
}

static void admit(tp_arena *arena, tp_terms *terms) {
  tp_contract *contract = &terms->contract;
  int64_t *most = terms->most.of;
  if (!contract->accumulator) contract->accumulator = contract->c_type;
  check_types(arena->ctx, contract);
  if (!has_axis(terms, TP_B, "v"))
    contract->vnni = 1;
  else if (!contract->vnni)
    contract->vnni = contract->b_type == TP_F64 ? 1 : 32 / tp_dtype_bits(contract->b_type);

  if (has_axis(terms, TP_A, "b")) tp_allow_size(terms, TP_P_BATCH, contract->batch);
  tp_allow_size(terms, TP_P_M, contract->m);
  tp_allow_size(terms, TP_P_N, contract->n);
  tp_allow_size(terms, TP_P_K, contract->k);
  if (has_axis(terms, TP_A, "m")) tp_allow_tile(terms, TP_P_TILE, contract->m0);
  if (has_axis(terms, TP_B, "n")) tp_allow_tile(terms, TP_P_TILE + 1, contract->n0);
  if (has_axis(terms, TP_B, "kq")) {
    if (contract->k0 % contract->vnni) tp_refuse_contract(arena->ctx, "vnni must divide k0");
    tp_allow_tile(terms, TP_P_TILE + 2, contract->k0);
    terms->ranges[TP_P_TILE + 2].multiple = contract->vnni;
  }
  for (tp_role role = TP_A; role <= TP_C; role++) {
    tp_allow_layout(terms, role, !has_axis(terms, role, "MNKv"), has_axis(terms, role, "b"));
    /* Summing one batch many times would outgrow what the fills keep exact. */
    if (tp_reduces_batches(terms)) most[TP_LAYOUT(role, TP_BROADCAST)] = 0;
  }
  if (tp_terms_have(terms, TP_SUPPORTS_ALPHA)) most[TP_P_ALPHA] = TP_ALPHA_COUNT - 1;
  if (tp_terms_have(terms, TP_SUPPORTS_ACCUMULATE | TP_ALWAYS_ACCUMULATES)) most[TP_P_BETA] = 1;
  if (tp_terms_have(terms, TP_SUPPORTS_BETA) && !tp_terms_have(terms, TP_ALWAYS_ACCUMULATES))
    most[TP_P_BETA] = TP_BETA_COUNT - 1;
  if (tp_terms_have(terms, TP_SUPPORTS_ZERO_POINTS)) {
    most[TP_P_A_ZERO] = tp_is_float(contract->a_type) ? 0 : UINT8_MAX;
    most[TP_P_B_ZERO] = tp_is_float(contract->b_type) ? 0 : UINT8_MAX;
  }
  if (tp_terms_have(terms, TP_SUPPORTS_C_OFFSET)) {
    most[TP_P_OFFSET] = TP_OFFSET_BY_COLUMN;
    most[TP_LAYOUT(TP_EXTRA, TP_PLACE)] = TP_PLACE_START;
  }
}

static void conform(const tp_terms *terms, tp_recipe *recipe) {
  int64_t *of = recipe->of;
  for (int d = 0; d < 3; d++) {
    const int64_t vnni = d == 2 ? terms->contract.vnni : 1;
    int64_t *tile = &of[TP_P_TILE + d], *size = &of[TP_P_M + d];
    if (terms->most.of[TP_P_TILE + d] && tp_fit_size(terms, TP_P_M + d, *size, *tile) < 0)
      *tile = tp_fit_size(terms, TP_P_TILE + d, 1, 1);
    *size = tp_fit_size(terms, TP_P_M + d, *size, *tile > vnni ? *tile : vnni);
  }
  if (tp_terms_have(terms, TP_ALWAYS_ACCUMULATES)) of[TP_P_BETA] = 1;
  tp_contraction_conform_fill(terms, recipe);
  if (of[TP_P_BETA] ||
      (of[TP_P_ALPHA] == TP_ALPHA_ZERO && tp_terms_have(terms, TP_READS_C_AT_ZERO_ALPHA)))
    of[TP_P_NAN_OUTPUT] = 0;
  if (!of[TP_P_OFFSET]) of[TP_LAYOUT(TP_EXTRA, TP_PLACE)] = 0;
}

static double cost(const tp_recipe *recipe) {
  const double m = (double)recipe->of[TP_P_M], n = (double)recipe->of[TP_P_N];
  const double k = (double)recipe->of[TP_P_K];
  return (double)recipe->of[TP_P_BATCH] * (m * n * k + 10 * (m * k + k * n + m * n));
}

static int64_t size_of_axis(const tp_kernel_call *call, char axis) {
  switch (axis) {
  case 'b': return call->batch;
  case 'x': return call->m;
  case 'y': return call->n;
  case 'z': return call->k;
  case 'M': return call->m / call->m0;
  case 'N': return call->n / call->n0;
  case 'K': return call->k / call->k0;
  case 'm': return call->m0;
  case 'n': return call->n0;
  case 'k': return call->k0;
  case 'q': return call->k0 / call->vnni;
  case 'Z': return call->k / call->vnni;
  default: return call->vnni;
  }
}

static void shape(tp_rig *rig) {
  const tp_contract *contract = &rig->problem.terms->contract;
  const int64_t *of = rig->recipe.of;
  tp_kernel_call *call = &rig->problem.call;
  call->batch = of[TP_P_BATCH];
  call->m = of[TP_P_M], call->n = of[TP_P_N], call->k = of[TP_P_K];
  call->m0 = of[TP_P_TILE], call->n0 = of[TP_P_TILE + 1], call->k0 = of[TP_P_TILE + 2];
  call->vnni = contract->vnni;
  call->alpha = tp_param_number(&rig->recipe, TP_P_ALPHA);
  call->beta = tp_param_number(&rig->recipe, TP_P_BETA);
  call->a_zero_point = of[TP_P_A_ZERO], call->b_zero_point = of[TP_P_B_ZERO];

  const tp_dtype types[] = {contract->a_type, contract->b_type, contract->c_type};
  for (tp_role role = TP_A; role <= TP_C; role++) {
    const char *axes = forms[contract->op][role];
    int64_t sizes[TP_BUFFER_MAX_RANK];
    for (size_t d = 0; axes[d]; d++) sizes[d] = size_of_axis(call, axes[d]);
    tp_rig_lay_out(rig, role, types[role], strlen(axes), sizes, axes[0] == 'b');
  }
  if (of[TP_P_OFFSET])
    call->c_offset = (tp_buffer){
        .type = contract->c_type,
        .rank = 2,
        .shape = {call->m, call->n},
        .strides = {of[TP_P_OFFSET] == TP_OFFSET_BY_ROW, of[TP_P_OFFSET] == TP_OFFSET_BY_COLUMN}};
}

static tp_grid grid_of(tp_arena *arena, const tp_buffer *buffer, const char *axes,
                       const char *row_axes) {
  int roles[TP_BUFFER_MAX_RANK] = {0};
  if (buffer->rank != strlen(axes))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "an operand has rank %zu, not %zu",
             buffer->rank, strlen(axes));
  for (size_t d = 0; axes[d]; d++)
    roles[d] = axes[d] == 'b' ? TP_BATCHES : strchr(row_axes, axes[d]) ? TP_ROWS : TP_COLUMNS;
  return tp_grid_of(arena, buffer, roles);
}

static void view(tp_arena *arena, const tp_terms *terms, const tp_kernel_call *call,
                 tp_grid out_grids[TP_ROLE_COUNT]) {
  const char *const *axes = forms[terms->contract.op];
  const size_t *a = out_grids[TP_A].size, *b = out_grids[TP_B].size, *c = out_grids[TP_C].size;
  out_grids[TP_A] = grid_of(arena, &call->a, axes[TP_A], "xMm");
  out_grids[TP_B] = grid_of(arena, &call->b, axes[TP_B], "zKkqZv");
  out_grids[TP_C] = grid_of(arena, &call->c, axes[TP_C], "xMm");
  bool fits = a[TP_BATCHES] == b[TP_BATCHES] && a[TP_COLUMNS] == b[TP_ROWS] &&
              a[TP_ROWS] == c[TP_ROWS] && b[TP_COLUMNS] == c[TP_COLUMNS] &&
              (tp_reduces_batches(terms) || a[TP_BATCHES] == c[TP_BATCHES]);
  if (call->c_offset.type) {
    const size_t *offset = out_grids[TP_EXTRA].size;
    out_grids[TP_EXTRA] = grid_of(arena, &call->c_offset, "xy", "x");
    fits &= offset[TP_ROWS] == c[TP_ROWS] && offset[TP_COLUMNS] == c[TP_COLUMNS];
  }
  if (!fits) tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "the operands' sizes disagree");
}

static void describe(const tp_kernel_call *call, tp_text *text) {
  if (forms[call->contract->op][TP_A][0] == 'b')
    tp_append(text, "batch %" PRId64 ", ", call->batch);
  tp_append(text, "m %" PRId64 ", n %" PRId64 ", k %" PRId64 ", alpha %.17g, beta %.17g", call->m,
            call->n, call->k, call->alpha, call->beta);
  if (call->a_zero_point || call->b_zero_point)
    tp_append(text, ", zero points %" PRId64 " and %" PRId64, call->a_zero_point,
              call->b_zero_point);
}

static const tp_fill fills[] = {
    TP_FILL_SMALL,      TP_FILL_SMALL,          TP_FILL_INTEGERS,      TP_FILL_INTEGERS,
    TP_FILL_INTEGERS,   TP_FILL_INTEGERS,       TP_FILL_INTEGERS,      TP_FILL_INTEGERS,
    TP_FILL_POSITIVE,   TP_FILL_EXTREMES,       TP_FILL_SPARSE,        TP_FILL_MANTISSA_A,
    TP_FILL_MANTISSA_B, TP_FILL_MIXED,          TP_FILL_MIXED,         TP_FILL_MANTISSA_C,
    TP_FILL_SUBNORMAL,  TP_FILL_MANTISSA_ALPHA, TP_FILL_MANTISSA_BETA, TP_FILL_NAN,
    TP_FILL_NAN,        TP_FILL_INFINITY};

const tp_family tp_contraction_family = {
    .operand_names = {[TP_A] = "A", [TP_B] = "B", [TP_C] = "C", [TP_EXTRA] = "C's offset"},
    .sizes = {{TP_P_M, "M", 66, 18, 66000},
              {TP_P_N, "N", 66, 18, 66000},
              {TP_P_K, "K", 66, 18, 66000}},
    .size_count = 3,
    .fills = fills,
    .fill_count = TP_COUNT(fills),
    .admit = admit,
    .conform = conform,
    .cost = cost,
    .shape = shape,
    .view = view,
    .fill = tp_contraction_fill,
    .compute = tp_naive_contraction,
    .explain = tp_contraction_explain,
    .explanation = tp_contraction_explanation,
    .describe = describe,
};
