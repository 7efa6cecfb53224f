#include "sweep/rig.h"

#include "base/dtype.h"
#include "sweep/family.h"

#include <math.h>

enum { MAX_ELEMENTS = 1 << 26 };
/* A small finite number in every float type, so that adding to it or scaling it shows. */
enum { FINITE_MARKER = 0x3B };

static tp_buffer *slot_of(tp_problem *problem, tp_part role) {
  return (tp_buffer *)((char *)&problem->call + problem->terms->family->operands[role].in_call);
}

tp_buffer *tp_operand_of(tp_problem *problem, tp_part role) {
  const bool is_present =
      problem->terms->family->operands[role].name && slot_of(problem, role)->type;
  return is_present ? slot_of(problem, role) : NULL;
}

static const tp_operand_info *info_of(const tp_rig *rig, tp_part role) {
  return &rig->problem.terms->family->operands[role];
}

static int64_t round_up(int64_t value, int64_t multiple) {
  return multiple > 1 ? (value + multiple - 1) / multiple * multiple : value;
}

static void swap_axes(size_t *order, size_t first) {
  const size_t kept = order[first];
  order[first] = order[first + 1];
  order[first + 1] = kept;
}

void tp_rig_lay_out(tp_rig *rig, tp_part role, tp_dtype type, size_t rank, const int64_t *shape,
                    size_t row_axis) {
  const int64_t *layout = &rig->recipe.of[TP_LAYOUT(role, 0)];
  tp_buffer *buffer = slot_of(&rig->problem, role);
  *buffer = (tp_buffer){.type = type, .rank = rank};
  size_t order[TP_BUFFER_MAX_RANK] = {0};
  double count = 1;
  for (size_t d = 0; d < rank; d++) {
    order[d] = d;
    buffer->shape[d] = shape[d];
    count *= shape[d] ? (double)shape[d] : 1;
  }
  rig->is_oversized |= count > MAX_ELEMENTS;
  if (rig->is_oversized && !rig->skips_oversized)
    tp_raise(rig->arena.ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "an operand of a case is above the limit of 2^26 elements");
  buffer->is_transposed = layout[TP_TRANSPOSED] && rank >= 2;
  if (buffer->is_transposed) swap_axes(order, rank - 2);
  const size_t slow_axis = order[row_axis];
  if (layout[TP_INTERLEAVED] && row_axis > 0) swap_axes(order, row_axis - 1);

  /* Rows of a plain operand start on whole bytes, and rows after a gap are aligned. */
  const int64_t bits = (int64_t)tp_stored_bits(type);
  const int64_t whole_byte = bits == 4 && row_axis + 2 == rank ? 2 : 1;
  const int64_t aligned = (int64_t)rig->problem.terms->contract.alignment * 8 / bits;
  int64_t stride = 1 + layout[TP_INNER_GAP];
  for (size_t at = rank; at-- > 0;) {
    const int64_t dense = stride;
    if (at == row_axis && rank > 1)
      stride = round_up(stride + layout[TP_ROW_GAP], layout[TP_ROW_ROUND]);
    if (at < row_axis) stride += layout[TP_BATCH_GAP];
    if (stride != dense) stride = round_up(stride, aligned > 1 ? aligned : bits == 4 ? 2 : 1);
    if (at <= row_axis) stride = round_up(stride, whole_byte);
    buffer->strides[order[at]] = stride;
    stride *= shape[order[at]] ? shape[order[at]] : 1;
  }
  if (rank) buffer->ld = rank > 1 ? buffer->strides[slow_axis] : stride;
  for (size_t d = 0; layout[TP_BROADCAST] && d < row_axis; d++) buffer->strides[d] = 0;
}

void tp_rig_lay_out_shared(tp_rig *rig, tp_part role, tp_dtype type, size_t rank,
                           const int64_t *shape, unsigned shared) {
  int64_t stored[TP_BUFFER_MAX_RANK] = {0};
  for (size_t d = 0; d < rank; d++) stored[d] = shared >> d & 1 ? 1 : shape[d];
  tp_rig_lay_out(rig, role, type, rank, stored, tp_plain_row_axis(rank));
  tp_buffer *buffer = slot_of(&rig->problem, role);
  for (size_t d = 0; d < rank; d++)
    if (shared >> d & 1) buffer->shape[d] = shape[d], buffer->strides[d] = 0;
}

void tp_rig_lend(tp_rig *rig, tp_part lender, tp_part role, bool transposes) {
  TP_ASSERT(lender < role && !info_of(rig, lender)->is_output && !info_of(rig, role)->is_output);
  const tp_buffer *from = rig->lenders[role] = slot_of(&rig->problem, lender);
  tp_buffer *buffer = slot_of(&rig->problem, role);
  *buffer = *from;
  if (!transposes) return;
  for (size_t d = from->rank - 2, other = d + 1; d < from->rank; d++, other--)
    buffer->shape[d] = from->shape[other], buffer->strides[d] = from->strides[other];
  buffer->is_transposed = !from->is_transposed;
}

static bool place(tp_rig *rig, tp_part role) {
  const tp_contract *contract = &rig->problem.terms->contract;
  tp_buffer *buffer = slot_of(&rig->problem, role);
  if (rig->lenders[role]) {
    buffer->data = rig->lenders[role]->data;
    rig->memory[role].watched_count = 0;
    return true;
  }
  const bool is_output = info_of(rig, role)->is_output;
  const size_t element = tp_dtype_size(buffer->type);
  const size_t alignment = contract->alignment > element ? contract->alignment : element;
  const bool has_nan_gaps =
      !is_output && rig->recipe.of[TP_P_NAN_GAPS] && tp_is_float(buffer->type);
  const bool nan_is_minus_zero =
      has_nan_gaps && tp_float_format_of(buffer->type)->specials == TP_SPECIALS_NAN_MINUS_ZERO;
  const tp_placement placement = {.place = (int)rig->recipe.of[TP_LAYOUT(role, TP_PLACE)],
                                  .shift =
                                      (size_t)rig->recipe.of[TP_LAYOUT(role, TP_SHIFT)] * alignment,
                                  .alignment = alignment,
                                  .readable_after = is_output ? 0 : contract->readable_after,
                                  .marker = nan_is_minus_zero ? 0x80
                                            : has_nan_gaps    ? 0xFF
                                                              : FINITE_MARKER};
  return tp_guarded_place(&rig->memory[role], &rig->arena, buffer, placement);
}

static void set_all(const tp_problem *problem, tp_part role, double value) {
  for (size_t i = 0, count = tp_grid_count(&problem->grids[role]); i < count; i++)
    problem->values[role][i] = value;
}

static void fill_uniformly(tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  const bool takes_nan = !tp_terms_have(problem->terms, TP_ASSUMES_FINITE);
  bool has_indices = false;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    has_indices |= problem->values[role] && info_of(rig, role)->is_index;
  if (has_indices) problem->terms->family->fill(rig);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const double poison = takes_nan && tp_is_float(problem->grids[role].type) ? NAN : 1;
    if (problem->values[role] && !info_of(rig, role)->is_index)
      set_all(problem, role, rig->contents == TP_CONTENTS_POISON ? poison : 0);
  }
}

/* An output starts as values that no kernel should leave or use. */
static void mark_output(const tp_rig *rig, tp_part role) {
  const tp_whole_range range = tp_whole_range_of(rig->problem.grids[role].type);
  const double marker = range.low < -109 ? -109 : range.high;
  set_all(&rig->problem, role, rig->recipe.of[TP_P_NAN_OUTPUT] ? NAN : marker);
}

bool tp_rig_build(tp_rig *rig, const tp_sweep_recipe *recipe, tp_contents contents) {
  tp_problem *problem = &rig->problem;
  const tp_terms *terms = problem->terms;
  const tp_family *family = terms->family;
  tp_arena_release(&rig->arena);
  rig->recipe = *recipe;
  rig->contents = contents;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    rig->lenders[role] = NULL;
    rig->expected[role] = rig->actual[role] = rig->radii[role] = NULL;
  }
  *problem = (tp_problem){
      .terms = terms,
      .call = {.size = sizeof problem->call, .contract = &terms->contract, .alpha = 1}};
  rig->is_oversized = false;
  family->shape(rig);
  if (rig->is_oversized) return false;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++)
    if (tp_operand_of(problem, role) && !place(rig, role)) return false;
  family->view(&rig->arena, problem);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    if (!problem->grids[role].type) continue;
    problem->values[role] = TP_NEW_ARRAY(&rig->arena, double, tp_grid_count(&problem->grids[role]));
    if (info_of(rig, role)->is_output) mark_output(rig, role);
  }

  (contents == TP_CONTENTS_FILL ? family->fill : fill_uniformly)(rig);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    if (!problem->values[role]) continue;
    if (!rig->lenders[role]) tp_grid_store(&problem->grids[role], problem->values[role]);
    /* What counts is what was stored: values may be rounded, and elements may share memory. */
    tp_grid_load(&problem->grids[role], problem->values[role]);
    tp_guarded_snapshot(&rig->memory[role], &rig->arena);
  }
  return true;
}

void tp_rig_expect(tp_rig *rig) {
  const tp_problem *problem = &rig->problem;
  const tp_family *family = problem->terms->family;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    if (!problem->values[role] || !info_of(rig, role)->is_output) continue;
    rig->expected[role] = TP_NEW_ARRAY(&rig->arena, double, tp_grid_count(&problem->grids[role]));
    rig->actual[role] = TP_NEW_ARRAY(&rig->arena, double, tp_grid_count(&problem->grids[role]));
  }
  if (family->expect)
    family->expect(rig);
  else
    family->compute(&rig->arena, problem, rig->expected);
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const tp_dtype type = problem->grids[role].type;
    if (!rig->expected[role] || rig->radii[role] || !tp_is_float(type)) continue;
    for (size_t i = 0, count = tp_grid_count(&problem->grids[role]); i < count; i++)
      rig->expected[role][i] = tp_float_round(type, rig->expected[role][i]);
  }
}

uint64_t tp_rig_judged_count(const tp_rig *rig) {
  uint64_t judged = 0;
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) {
    const size_t count = rig->expected[role] ? tp_grid_count(&rig->problem.grids[role]) : 0;
    judged += count;
    for (size_t i = 0; rig->radii[role] && i < count; i++)
      judged -= isinf(rig->radii[role][i]) != 0;
  }
  return judged;
}

void tp_rig_release(tp_rig *rig) {
  for (tp_part role = 0; role < TP_ROLE_COUNT; role++) tp_guarded_release(&rig->memory[role]);
  tp_arena_release(&rig->arena);
}
