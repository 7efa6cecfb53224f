/* The tiles that IREE gives a matmul's operands when it tiles for matrix instructions.
 *
 * IREE picks an instruction, repeats it along M, N and K, and spreads M and N over subgroups. The
 * factors depend on a target that the text need not name, but each one above 1 is a dimension of
 * the new type. So all kinds that could give that type are tried. Nearly always they agree on where
 * each element lies. Where they do not, the `kind` of an inner_tiled op decides, or else the one
 * that IREE's cost model likes best is taken, as a guess. */
#include "mlir/dialects/iree/encodings.h"

#include "base/text.h"
#include "mlir/lower/opaque.h"

#include <string.h>

typedef struct {
  tp_tile tile;
  double merit;
} candidate;

typedef struct {
  tp_arena *arena;
  const tp_matmul_operand *operand;
  const tp_type *from, *to;
  unsigned input_bits[2];
  TP_LIST(candidate) fitting; /* No two are the same. */
} search;

/* The encoding's tiles may count elements of another width than the tensor's. That changes the
 * least significant digit of the last axis. */
static bool adjust_for_bitcast(const tp_type *from, tp_tile *tile) {
  const tp_attr *original = tp_find_attr(&from->encoding->entries, "original_element_type");
  if (!original || !tile->rank) return true;
  const int64_t counted = original->type ? tp_dtype_bits(original->type->dtype) : 0,
                stored = tp_dtype_bits(from->dtype);
  tp_digit *least = tile->digits;
  for (tp_digit *digit = least; digit < tile->digits + tile->rank; digit++)
    if (digit->axis > least->axis || (digit->axis == least->axis && digit->stride <= least->stride))
      least = digit;
  if (!counted || !stored || least->size * counted % stored) return false;
  for (tp_digit *digit = tile->digits; digit < tile->digits + tile->rank; digit++)
    if (digit != least && digit->axis == least->axis)
      digit->stride = digit->stride * counted / stored;
  least->size = least->size * counted / stored;
  return true;
}

/* A tensor that is broadcast along an axis lacks its digits. A vector keeps them. */
static void drop_broadcast_axes(const tp_matmul_operand *operand, tp_tile *tile) {
  size_t kept = 0;
  for (size_t i = 0; i < tile->rank; i++) {
    const tp_axis axis = tile->digits[i].axis;
    if (operand->dims[axis] != TP_ABSENT || !operand->sizes[axis])
      tile->digits[kept++] = tile->digits[i];
  }
  tile->rank = kept;
}

static bool gives_type(const search *s, const tp_tile *tile) {
  const size_t outer = s->from->rank;
  bool holds = outer + tile->rank == s->to->rank;
  for (size_t i = 0; holds && i < tile->rank; i++)
    holds = tile->digits[i].size == s->to->shape[outer + i];
  for (size_t axis = 0, i = 0; holds && axis < TP_AXIS_COUNT; axis++) {
    if (s->operand->dims[axis] == TP_ABSENT) continue;
    const int64_t size = s->from->shape[s->operand->dims[axis]], count = s->to->shape[i++],
                  extent = tp_tile_extent(tile, (tp_axis)axis);
    holds = size == TP_DYNAMIC || count == TP_DYNAMIC || count == size / extent + !!(size % extent);
  }
  return holds;
}

static bool lie_alike(const tp_tile *a, const tp_tile *b) {
  for (size_t i = 0; i < a->rank; i++)
    if (a->digits[i].size > 1 &&
        (a->digits[i].axis != b->digits[i].axis || a->digits[i].stride != b->digits[i].stride))
      return false;
  return true;
}

static void add_if_fitting(search *s, const tp_mma *mma, double merit) {
  tp_tile tile = tp_mma_tile(mma, s->operand->role);
  drop_broadcast_axes(s->operand, &tile);
  if (!adjust_for_bitcast(s->from, &tile) || !gives_type(s, &tile)) return;
  for (size_t i = 0; i < s->fitting.count; i++) {
    candidate *known = &s->fitting.items[i];
    if (!lie_alike(&known->tile, &tile)) continue;
    if (merit > known->merit) known->merit = merit;
    return;
  }
  TP_PUSH(s->arena, s->fitting, (candidate){tile, merit});
}

/* IREE repeats no further than the matmul reaches, fills the four SIMDs of a GPU's unit, and then
 * wants the most products for each element loaded. Among equals it has the fewest rows. */
static double merit_of(const search *s, const tp_mma *mma) {
  enum { SIMDS = 4 };
  const double reach_weight = 1e8, simd_weight = 1e7, row_weight = 1e-6;
  double sizes[TP_AXIS_COUNT], merit = 0;
  for (tp_axis axis = TP_AXIS_M; axis <= TP_AXIS_N; axis++) {
    const int64_t count = mma->repeats[axis] * mma->subgroups[axis], size = s->operand->sizes[axis];
    sizes[axis] = (double)(count * mma->extents[axis]);
    if (count == 1 || size == TP_DYNAMIC || (count - 1) * mma->extents[axis] < size)
      merit += reach_weight;
  }
  if (mma->subgroups[TP_AXIS_M] * mma->subgroups[TP_AXIS_N] == SIMDS) merit += simd_weight;
  return merit + sizes[TP_AXIS_M] * sizes[TP_AXIS_N] / (sizes[TP_AXIS_M] + sizes[TP_AXIS_N]) -
         row_weight * sizes[TP_AXIS_M];
}

/* The factors along M and N that are above 1 are the leading dimensions of the tile, in one order.
 */
static void try_factors(search *s, tp_mma mma) {
  int64_t *const factors[] = {&mma.subgroups[TP_AXIS_M], &mma.subgroups[TP_AXIS_N],
                              &mma.repeats[TP_AXIS_M], &mma.repeats[TP_AXIS_N]};
  const unsigned first_on_cpu = 1 << 2, step = tp_runs_on_cpu(mma.intrinsic) ? first_on_cpu : 1;
  for (unsigned used = 0; used < 1U << TP_COUNT(factors); used += step) {
    bool are_factors = true;
    for (size_t i = 0, next = s->from->rank; i < TP_COUNT(factors); i++) {
      *factors[i] = used >> i & 1 && next < s->to->rank ? s->to->shape[next++] : 1;
      are_factors &= *factors[i] >= 1 && *factors[i] <= TP_MAX_FACTOR;
    }
    if (are_factors) add_if_fitting(s, &mma, merit_of(s, &mma));
  }
}

/* A CPU repeats along K only to fill a byte. A GPU does so to fill a load, and puts side by side
 * what one load fetches. */
static void try_intrinsic(search *s, const tp_intrinsic *intrinsic) {
  tp_mma mma = tp_single_mma(intrinsic);
  int64_t *repeats = &mma.repeats[TP_AXIS_K];
  if (tp_runs_on_cpu(intrinsic)) {
    while (*repeats * s->input_bits[0] % 8 || *repeats * s->input_bits[1] % 8) *repeats *= 2;
    try_factors(s, mma);
    return;
  }
  mma.interleaved[TP_AXIS_K] = s->operand->is_scaled
                                   ? 1 << TP_MMA_LHS_SCALES | 1 << TP_MMA_RHS_SCALES
                                   : 1 << TP_MMA_LHS | 1 << TP_MMA_RHS;
  enum { MOST_REPEATS = 32 };
  for (; *repeats <= MOST_REPEATS; *repeats *= 2) try_factors(s, mma);
}

static void try_all_intrinsics(search *s) {
  const tp_attr *types = tp_find_attr(&s->from->encoding->entries, "element_types");
  for (size_t i = 0; i < 2; i++) {
    const tp_type *type = types && types->items.count > 2 ? types->items.items[i]->type : NULL;
    if (!type || type->dtype == TP_DTYPE_NONE) return;
    s->input_bits[i] = tp_dtype_bits(type->dtype);
  }
  for (const tp_intrinsic *row = tp_intrinsics; row->family; row++)
    if (tp_takes_scales(row) == s->operand->is_scaled && !(s->input_bits[0] & ~row->bits))
      try_intrinsic(s, row);
}

static void note_stated_kind(const tp_operation *op, void *user) {
  search *s = user;
  const tp_attr *kind = tp_find_attr(&op->attrs, "kind");
  tp_mma mma;
  if (kind && strcmp(op->name, "iree_codegen.inner_tiled") == 0 && tp_read_mma(kind, &mma) &&
      mma.intrinsic && tp_takes_scales(mma.intrinsic) == s->operand->is_scaled)
    add_if_fitting(s, &mma, 0);
}

/* Such as `k%4`, `m/16`: which part of a coordinate each dimension of the tile is. */
static const char *described(const search *s, const tp_tile *tile) {
  static const char *const names[] = {"", "m", "n", "k", "kb"};
  tp_text text = {.arena = s->arena};
  tp_append(&text, "a tile of %s holds its elements at [", s->to->spelling);
  for (size_t i = 0; i < tile->rank; i++) {
    const tp_digit *digit = &tile->digits[i];
    tp_append(&text, "%s%s", i ? ", " : "", digit->size > 1 ? names[digit->axis] : "0");
    if (digit->size == 1) continue;
    if (digit->stride > 1) tp_append(&text, "/%lld", (long long)digit->stride);
    tp_append(&text, "%%%lld", (long long)digit->size);
  }
  tp_append(&text, "]");
  return text.chars;
}

static bool has_rows_beyond_vector(const search *s, const tp_tile *tile) {
  for (size_t i = 0; i < tile->rank; i++)
    if (tile->digits[i].size > 1 && s->operand->dims[tile->digits[i].axis] == TP_ABSENT)
      return true;
  return false;
}

bool tp_find_swizzled_tile(tp_lowering *l, const tp_matmul_operand *operand, const tp_type *from,
                           const tp_type *to, tp_tile *out_tile) {
  search ruled = {l->arena, operand, from, .to = to}, stated = ruled;
  try_all_intrinsics(&ruled);
  tp_walk_ops(l->func->body, note_stated_kind, &stated);
  /* A library of microkernels may ask for tiles that the rule would not give. */
  const bool follows_rule = !strstr(tp_target_of(l->arena, l->func), "ukernel_provider");
  const candidate *best = NULL, *named = stated.fitting.count == 1 ? stated.fitting.items : NULL;
  bool is_known = named && (!follows_rule || !ruled.fitting.count);
  for (size_t i = 0; i < ruled.fitting.count; i++) {
    const candidate *next = &ruled.fitting.items[i];
    if (!best || next->merit > best->merit) best = next;
    is_known |= named && lie_alike(&named->tile, &next->tile);
  }
  if (is_known) best = named;
  if (!best) return false;
  is_known |= follows_rule && ruled.fitting.count == 1;
  *out_tile = best->tile;
  tp_note_assumption(l->function, described(&ruled, out_tile));
  if (!is_known || has_rows_beyond_vector(&ruled, out_tile))
    tp_count_only_proof(l, l->core->loc,
                        tp_format(l->arena, "%s, whose layout is a guess,", to->spelling));
  return true;
}
