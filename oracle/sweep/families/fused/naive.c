/* The reference: each operand is turned into plain numbers, which are then multiplied. The same
 * loops with a known fault in them predict what a kernel with that fault would give. */
#include "base/dtype.h"
#include "sweep/families/fused/fused.h"

#include <math.h>

typedef struct {
  const char *text;
  bool gives_zeros, pairs_neighbours, drops_last_block, takes_first_group;
  /* For A and for B. */
  bool ignores_scales[2], ignores_zero_points[2], ignores_absent_zero_point[2];
  bool takes_first_block[2], takes_first_line[2], flips_sign[2];
} model;

#define FOR_BOTH(before, after, field)                                                             \
  {before "A" after, .field = {true, false}}, {                                                    \
    before "B" after, .field = { false, true }                                                     \
  }

static const model models[] = {
    {"the sums are left at 0", .gives_zeros = true},
    FOR_BOTH("the scales of ", " are ignored", ignores_scales),
    {"all scales are ignored", .ignores_scales = {true, true}},
    FOR_BOTH("a missing zero point of ", " counts as 0", ignores_absent_zero_point),
    FOR_BOTH("the zero points of ", " are not subtracted", ignores_zero_points),
    FOR_BOTH("every block of ", " takes the scale or zero point of the first", takes_first_block),
    FOR_BOTH("every line of ", " takes the scale or zero point of the first", takes_first_line),
    FOR_BOTH("", " is read with the wrong signedness", flips_sign),
    {"the halves of a byte are taken for adjacent elements", .pairs_neighbours = true},
    {"the last block of K is dropped", .drops_last_block = true},
    {"every group takes the weights of the first", .takes_first_group = true},
};
static const model no_fault = {0};

static double shared_at(const tp_problem *problem, tp_part role, const size_t *index,
                        double absent) {
  const size_t *size = problem->grids[role].size;
  if (!problem->values[role]) return absent;
  return problem->values[role][(index[0] * size[1] + index[1]) * size[2] + index[2]];
}

static const double *plain_numbers(tp_arena *arena, const tp_problem *problem, const model *fault,
                                   tp_part side) {
  const tp_kernel_call *call = &problem->call;
  const tp_grid *grid = &problem->grids[side];
  const size_t block = (size_t)(side == TP_A ? call->a_block : call->b_block);
  const size_t lines = (size_t)(side == TP_A ? call->a_block_lines : call->b_block_lines);
  const size_t row_divisor = side == TP_A ? lines : block;
  const size_t column_divisor = side == TP_A ? block : lines;
  const bool first_row = (side == TP_A ? fault->takes_first_line : fault->takes_first_block)[side];
  const bool first_column =
      (side == TP_A ? fault->takes_first_block : fault->takes_first_line)[side];
  const double absent = fault->ignores_absent_zero_point[side]
                            ? 0
                            : (double)tp_quantization_of(call->contract, side)->absent_zero_point;
  const double span = ldexp(1, (int)tp_dtype_bits(grid->type));
  const bool flips_sign = fault->flips_sign[side] && !tp_is_float(grid->type);
  double *numbers = TP_COPY_ARRAY(arena, double, problem->values[side], tp_grid_count(grid));
  double *at = numbers, scale = 1, zero = 0;
  for (size_t b = 0; b < grid->size[TP_BATCHES]; b++) {
    for (size_t i = 0; i < grid->size[TP_ROWS]; i++) {
      size_t index[] = {b, first_row ? 0 : i / row_divisor, 0};
      for (size_t j = 0, left = 0; j < grid->size[TP_COLUMNS]; j++, at++, left--) {
        if (!left) {
          if (!fault->ignores_scales[side]) scale = shared_at(problem, TP_SCALES + side, index, 1);
          if (!fault->ignores_zero_points[side])
            zero = shared_at(problem, TP_ZERO_POINTS + side, index, absent);
          index[2] += !first_column;
          left = column_divisor;
        }
        if (flips_sign && *at < 0)
          *at += span;
        else if (flips_sign && *at >= span / 2)
          *at -= span;
        *at = (*at - zero) * scale;
      }
    }
  }
  return numbers;
}

/* As rows of K, like any other B. */
static const double *decoded_blocks(tp_arena *arena, const tp_problem *problem,
                                    const model *fault) {
  const tp_block_codec *codec = tp_codec_of(problem->call.contract);
  const size_t n = (size_t)problem->call.n, k = (size_t)problem->call.k;
  const size_t batches = problem->grids[TP_B].size[TP_BATCHES];
  double *numbers = TP_NEW_ARRAY(arena, double, batches *k *n);
  double *block = TP_NEW_ARRAY(arena, double, codec->elements);
  const double *bytes = problem->values[TP_B];
  for (size_t line = 0; line < batches * n; line++) {
    for (size_t first = 0; first < k; first += codec->elements, bytes += codec->bytes) {
      codec->decode(bytes, fault->pairs_neighbours, block);
      double *column = numbers + (line / n * k + first) * n + line % n;
      for (size_t p = 0; p < codec->elements; p++) column[p * n] = block[p];
    }
  }
  return numbers;
}

static void check_starts(tp_arena *arena, const tp_problem *problem, size_t total) {
  const double *starts = problem->values[TP_STARTS];
  const size_t groups = (size_t)problem->call.groups;
  bool rises = starts[0] == 0 && starts[groups] == (double)total;
  for (size_t g = 0; g < groups; g++) rises &= starts[g] <= starts[g + 1];
  if (!rises)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "group_starts must rise from 0 to %zu",
             total);
}

static void sum(tp_arena *arena, const tp_problem *problem, const model *fault, double *out_sums) {
  const tp_kernel_call *call = &problem->call;
  const size_t m = (size_t)call->m, n = (size_t)call->n, k = (size_t)call->k;
  const bool cuts_rows = call->contract->op == TP_CONTRACT_GROUPED_MATMUL;
  const bool cuts_depth = call->contract->op == TP_CONTRACT_GROUPED_K_MATMUL;
  const double *starts = problem->values[TP_STARTS];
  if (starts) check_starts(arena, problem, cuts_rows ? m : k);
  if (fault->gives_zeros || !k) return;
  const double *a = plain_numbers(arena, problem, fault, TP_A);
  const double *b = tp_codec_of(call->contract) ? decoded_blocks(arena, problem, fault)
                                                : plain_numbers(arena, problem, fault, TP_B);
  const size_t block = (size_t)call->b_block;
  for (size_t part = 0; part < (size_t)(starts ? call->groups : call->batch); part++) {
    const size_t first = starts ? (size_t)starts[part] : 0,
                 end = starts ? (size_t)starts[part + 1] : 0;
    const size_t first_step = cuts_depth ? first : 0;
    size_t steps = cuts_depth ? end - first : k;
    if (fault->drops_last_block && steps) steps = (steps - 1) / block * block;
    const size_t b_batch = cuts_depth || (cuts_rows && fault->takes_first_group) ? 0 : part;
    for (size_t i = cuts_rows ? first : 0; i < (cuts_rows ? end : m); i++)
      tp_add_row_product(n, steps, a + ((starts ? 0 : part) * m + i) * k + first_step, 0,
                         b + (b_batch * k + first_step) * n, 0,
                         out_sums + ((cuts_rows ? 0 : part) * m + i) * n);
  }
}

void tp_fused_compute(tp_arena *arena, const tp_problem *problem, double *const *out_values) {
  sum(arena, problem, &no_fault, out_values[TP_C]);
  tp_epilogue_apply(problem, out_values[TP_C]);
}

void tp_fused_expect(tp_rig *rig) {
  sum(&rig->arena, &rig->problem, &no_fault, rig->expected[TP_C]);
  tp_epilogue_expect(rig);
}

static void sum_with_fault(tp_arena *arena, const tp_problem *problem, size_t position,
                           double *out_sums) {
  sum(arena, problem, position < TP_COUNT(models) ? &models[position] : &no_fault, out_sums);
}

uint64_t tp_fused_explain(tp_rig *rig, tp_part output) {
  (void)output;
  return tp_epilogue_explain(rig, sum_with_fault, TP_COUNT(models));
}

const char *tp_fused_explanation(unsigned bit) {
  return bit < TP_EPILOGUE_MODEL_COUNT ? tp_epilogue_explanation(bit)
                                       : models[bit - TP_EPILOGUE_MODEL_COUNT].text;
}
