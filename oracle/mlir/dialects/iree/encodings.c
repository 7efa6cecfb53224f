#include "mlir/dialects/iree/encodings.h"

#include "mlir/syntax/canonical.h"
#include "mlir/syntax/tokens.h"

#include <stdlib.h>
#include <string.h>

const char *tp_target_of(tp_arena *arena, const tp_func *func) {
  static const char opening[] = "#hal.executable.target<";
  const tp_attr *own = tp_find_attr(&func->attrs, "hal.executable.target");
  if (own) return tp_canonical_span(arena, own->loc);
  const char *first = strstr(func->text.source->text, opening);
  return first && !strstr(first + 1, opening) ? tp_strndup(arena, first, strcspn(first, "}")) : "";
}

const char *tp_target_setting(tp_arena *arena, const char *target, const char *name) {
  for (tp_token token = tp_token_at(target); *token.start; token = tp_token_at(token.end)) {
    if (!tp_token_is(token, name)) continue;
    const tp_token value = tp_token_content(tp_token_at(tp_token_at(token.end).end));
    return tp_strndup(arena, value.start, tp_token_length(value));
  }
  return NULL;
}

static bool has_distinct_dims(const tp_integers *dims, size_t rank, bool may_have_none) {
  bool is_seen[TP_MAX_RANK] = {false};
  for (size_t i = 0; i < dims->count; i++) {
    if (may_have_none && dims->items[i] == TP_ABSENT) continue;
    if ((uint64_t)dims->items[i] >= rank || is_seen[dims->items[i]]) return false;
    is_seen[dims->items[i]] = true;
  }
  return true;
}

/* Matmuls */

/* The loop that each dimension of an operand follows. An entry may be a chain of maps, of which the
 * later ones broadcast. False unless all are plain projections. */
static bool loops_of(tp_arena *arena, const tp_attr *entry, size_t chain_length,
                     tp_integers *out_loops) {
  for (size_t link = 0; link < chain_length; link++) {
    const tp_affine_map *map =
        entry->kind == TP_ATTR_ARRAY ? entry->items.items[link]->map : entry->map;
    tp_integers loops = {0};
    for (size_t d = 0; map && d < map->result_count; d++) {
      const int64_t dim = map->results[d]->value;
      if (map->results[d]->kind != TP_AFFINE_DIM || dim >= TP_MAX_RANK ||
          (link && (size_t)dim >= out_loops->count))
        return false;
      TP_PUSH(arena, loops, link ? out_loops->items[dim] : dim);
    }
    if (!map) return false;
    *out_loops = loops;
  }
  return chain_length > 0;
}

/* A loop's axis follows from the operands that it indexes, given as a bit for each role. */
static tp_axis axis_of(unsigned roles, bool is_scaled) {
  const bool in_lhs = roles >> TP_MMA_LHS & 1, in_rhs = roles >> TP_MMA_RHS & 1;
  if (roles >> TP_MMA_SUM & 1) {
    if (in_lhs) return in_rhs ? TP_AXIS_BATCH : TP_AXIS_M;
    return in_rhs ? TP_AXIS_N : TP_AXIS_COUNT;
  }
  if (!in_lhs || !in_rhs) return TP_AXIS_COUNT;
  const bool has_scale = (roles >> TP_MMA_LHS_SCALES & 1) && (roles >> TP_MMA_RHS_SCALES & 1);
  return is_scaled && !has_scale ? TP_AXIS_BLOCK : TP_AXIS_K;
}

/* False for any other encoding, and for a tensor with two dimensions along one axis. */
static bool read_matmul_operand(tp_arena *arena, const tp_attr *encoding, tp_matmul_operand *out) {
  const tp_attr *maps = tp_find_attr(&encoding->entries, "user_indexing_maps"),
                *position = tp_find_attr(&encoding->entries, "operand_index"),
                *stated = tp_find_attr(&encoding->entries, "iteration_sizes");
  const size_t count = maps ? maps->items.count : 0;
  if ((count != 3 && count != 5) || !position || position->kind != TP_ATTR_INTEGER ||
      (uint64_t)position->number.integer >= count ||
      tp_find_attr(&encoding->entries, "round_dims_to"))
    return false;
  *out = (tp_matmul_operand){tp_mma_role_of((size_t)position->number.integer, count),
                             .is_scaled = count == 5};
  unsigned roles[TP_MAX_RANK] = {0};
  tp_integers loops = {0};
  for (size_t i = 0; i < count; i++) {
    if (!loops_of(arena, maps->items.items[i], 1, &loops)) return false;
    for (size_t d = 0; d < loops.count; d++)
      roles[loops.items[d]] |= 1U << tp_mma_role_of(i, count);
  }
  const tp_attr *own = maps->items.items[position->number.integer];
  if (!loops_of(arena, own, own->kind == TP_ATTR_ARRAY ? own->items.count : 1, &loops))
    return false;
  const tp_integers sizes = stated ? tp_attr_integers(arena, stated) : (tp_integers){0};
  for (tp_axis axis = 0; axis < TP_AXIS_COUNT; axis++) {
    for (size_t loop = 0; loop < TP_MAX_RANK; loop++)
      if (axis_of(roles[loop], out->is_scaled) == axis)
        out->sizes[axis] = loop < sizes.count ? sizes.items[loop] : TP_DYNAMIC;
    out->dims[axis] = TP_ABSENT;
    for (size_t d = 0; d < loops.count; d++) {
      if (axis_of(roles[loops.items[d]], out->is_scaled) != axis) continue;
      if (out->dims[axis] != TP_ABSENT) return false;
      TP_PUSH(arena, out->outer, out->dims[axis] = (int64_t)d);
    }
  }
  return true;
}

/* IREE's CPU backends transpose the result of a matmul whose N is the smaller size, unless its
 * tiles are scalable. */
static bool has_narrow_n(const tp_matmul_operand *operand) {
  const int64_t m = operand->sizes[TP_AXIS_M], n = operand->sizes[TP_AXIS_N];
  return n != TP_DYNAMIC && (m == TP_DYNAMIC || n < m);
}

/* The dimensions of linalg.mmt4d's operand. With `as_matrix`, a vector has them all. */
static tp_tiling mmt4d_tiling(tp_arena *arena, const tp_matmul_operand *operand, bool is_transposed,
                              bool as_matrix) {
  const tp_axis order[] = {TP_AXIS_BATCH, is_transposed ? TP_AXIS_N : TP_AXIS_M,
                           is_transposed ? TP_AXIS_M : TP_AXIS_N, TP_AXIS_K};
  tp_tiling found = {0};
  for (size_t i = 0; i < TP_COUNT(order); i++) {
    const int64_t dim = operand->dims[order[i]];
    if (dim == TP_ABSENT) continue;
    if (order[i] != TP_AXIS_BATCH && as_matrix) {
      TP_PUSH(arena, found.outer, TP_ABSENT);
      TP_PUSH(arena, found.inner, TP_ABSENT);
    }
    TP_PUSH(arena, found.outer, dim);
    if (order[i] != TP_AXIS_BATCH) TP_PUSH(arena, found.inner, dim);
  }
  return found;
}

/* Convolutions */

/* The loops that `map` has as results of their own, as bits. */
static uint64_t plain_loops(const tp_affine_map *map) {
  uint64_t loops = 0;
  for (size_t d = 0; d < map->result_count; d++)
    if (map->results[d]->kind == TP_AFFINE_DIM) loops |= (uint64_t)1 << map->results[d]->value;
  return loops;
}

/* The first loop that an index uses. */
static int64_t first_loop(const tp_affine_expr *index) {
  while (index->kind != TP_AFFINE_DIM && index->left) index = index->left;
  return index->value;
}

/* A convolution's operands become [n, ic, h, w, c0], [oc, ic, fh, fw, c0, k0] and [n, oc, oh, ow,
 * k0]. Empty for any other encoding. */
static tp_tiling convolution_tiling(tp_arena *arena, const tp_attr *encoding) {
  const tp_attr *maps = tp_find_attr(&encoding->entries, "user_indexing_maps"),
                *operand = tp_find_attr(&encoding->entries, "operand_index"),
                *kind = tp_find_attr(&encoding->entries, "op_type");
  if (!maps || maps->items.count != 3 || !operand || (uint64_t)operand->number.integer > 2 ||
      !kind || !kind->text || strcmp(kind->text, "conv") != 0)
    return (tp_tiling){0};
  uint64_t plain[3];
  for (size_t i = 0; i < 3; i++) {
    const tp_affine_map *map = maps->items.items[i]->map;
    if (!map || map->dim_count > TP_MAX_RANK) return (tp_tiling){0};
    plain[i] = plain_loops(map);
  }
  enum { BATCH, OUTPUTS, INPUTS, SPACE, KIND_COUNT };
  const uint64_t loops[] = {plain[0] & plain[2], plain[1] & plain[2], plain[0] & plain[1]};
  const tp_affine_map *own = maps->items.items[operand->number.integer]->map;
  tp_tiling found = {0};
  int64_t channels[KIND_COUNT] = {-1, -1, -1, -1}, latest = -1;
  for (size_t wanted = 0; wanted < KIND_COUNT && !(loops[BATCH] & plain[1]); wanted++) {
    for (size_t d = 0; d < own->result_count; d++) {
      const tp_affine_expr *index = own->results[d];
      size_t is = index->kind == TP_AFFINE_DIM ? BATCH : SPACE;
      while (is < SPACE && !(loops[is] >> index->value & 1)) is++;
      if (is != wanted) continue;
      if (is == SPACE ? first_loop(index) < latest : channels[is] >= 0) return (tp_tiling){0};
      if (is == SPACE) latest = first_loop(index);
      TP_PUSH(arena, found.outer, channels[is] = (int64_t)d);
    }
  }
  for (size_t tiled = INPUTS; tiled >= OUTPUTS; tiled--)
    if (channels[tiled] >= 0) TP_PUSH(arena, found.inner, channels[tiled]);
  return found;
}

/* Resolved encodings, which state their layouts */

/* `name = [1, 0]` within a text. */
static tp_integers list_named(tp_arena *arena, const char *text, const char *name) {
  tp_integers list = {0};
  const char *found = strstr(text, name);
  char *at = found ? strchr(found, '[') : NULL;
  while (at && (*at == '[' || *at == ',') && at[1] != ']')
    TP_PUSH(arena, list, strtoll(at + 1, &at, 10));
  return list;
}

/* `expandShape = [[["kind", size, ...], ...], ...]` has the digits of each tiled dimension, the
 * most significant first, and `permutation` puts them in order. */
static bool read_swizzle(tp_arena *arena, const char *text, tp_tiling *tiling) {
  enum { GROUP = 2, DIGIT = 3, MAX_SIZE = INT16_MAX, MAX_ELEMENTS = INT32_MAX };
  const char *start = strstr(text, "expandShape");
  start = start ? strchr(start, '[') : NULL;
  if (!start) return false;
  tp_integers sizes = {0}, groups = {0};
  int64_t depth = 0, group = -1, elements = 1;
  bool wants_size = false;
  for (tp_token token = tp_token_at(start); *token.start; token = tp_token_at(token.end)) {
    if (tp_token_is(token, "]") && !--depth) break;
    if (tp_token_is(token, "[")) {
      group += ++depth == GROUP;
      wants_size = depth == DIGIT;
    } else if (wants_size && *token.start >= '1' && *token.start <= '9') {
      const int64_t size = strtoll(token.start, NULL, 10);
      if (size > MAX_SIZE || (elements *= size) > MAX_ELEMENTS) return false;
      TP_PUSH(arena, sizes, size);
      TP_PUSH(arena, groups, group);
      wants_size = false;
    }
  }
  const tp_integers order = list_named(arena, text, "permutation"), tiled = tiling->inner;
  if (group + 1 != (int64_t)tiled.count || sizes.count > TP_MAX_DIGITS ||
      order.count != sizes.count || !has_distinct_dims(&order, sizes.count, false))
    return false;
  tiling->inner = (tp_integers){0};
  for (size_t i = 0; i < order.count; i++) {
    const size_t at = (size_t)order.items[i];
    tp_digit digit = {.size = sizes.items[at], .stride = 1};
    for (size_t lower = at + 1; lower < sizes.count; lower++)
      if (groups.items[lower] == groups.items[at]) digit.stride *= sizes.items[lower];
    tiling->tile.digits[tiling->tile.rank++] = digit;
    TP_PUSH(arena, tiling->inner, tiled.items[groups.items[at]]);
  }
  return true;
}

/* Choosing */

static size_t count_open_tiles(const tp_type *from, const tp_type *to) {
  size_t count = 0;
  for (size_t d = from->rank; d < to->rank; d++) count += to->shape[d] == TP_DYNAMIC;
  return count;
}

static bool has_all_dims(const tp_tiling *tiling, const tp_type *from, const tp_type *to) {
  size_t count = 0;
  for (size_t i = 0; i < tiling->outer.count; i++) count += tiling->outer.items[i] != TP_ABSENT;
  return count == from->rank && tiling->outer.count + tiling->inner.count == to->rank &&
         has_distinct_dims(&tiling->outer, from->rank, true);
}

/* As in a linalg.pack: each tiled dimension has one digit, whose size is read from the new type. */
static bool take_tile_sizes(tp_tiling *tiling, const tp_type *from, const tp_type *to) {
  if (!has_all_dims(tiling, from, to) || !has_distinct_dims(&tiling->inner, from->rank, true) ||
      tiling->inner.count > TP_MAX_DIGITS)
    return false;
  size_t open_count = 0;
  for (size_t i = 0; i < tiling->inner.count; i++) {
    const int64_t size = to->shape[tiling->outer.count + i];
    if (size == 0 || (tiling->inner.items[i] == TP_ABSENT && size != 1)) return false;
    open_count += size == TP_DYNAMIC;
    tiling->tile.digits[tiling->tile.rank++] = (tp_digit){.size = size, .stride = 1};
  }
  return open_count <= 1 || tiling->inner.count == 2;
}

/* Folding reshapes into a binding may add or drop dimensions of size 1. */
static bool match_unit_digits(tp_arena *arena, tp_tiling *tiling, const tp_type *to) {
  const tp_tiling stated = *tiling;
  *tiling = (tp_tiling){.outer = stated.outer};
  size_t next = 0;
  for (size_t d = stated.outer.count; d <= to->rank; d++) {
    while (next < stated.inner.count && stated.tile.digits[next].size == 1) next++;
    if (d == to->rank) return next == stated.inner.count;
    const bool is_unit = to->shape[d] == 1;
    if (tiling->tile.rank == TP_MAX_DIGITS ||
        !(is_unit || (next < stated.inner.count && stated.tile.digits[next].size == to->shape[d])))
      return false;
    TP_PUSH(arena, tiling->inner, is_unit ? TP_ABSENT : stated.inner.items[next]);
    tiling->tile.digits[tiling->tile.rank++] =
        is_unit ? (tp_digit){.size = 1, .stride = 1} : stated.tile.digits[next++];
  }
  return false;
}

static bool find_stated(tp_arena *arena, const tp_type *from, const tp_type *to, tp_tiling *out) {
  const char *text = from->encoding->text;
  *out = (tp_tiling){list_named(arena, text, "outerDimsPerm"),
                     .inner = list_named(arena, text, "innerDimsPos")};
  if (!has_distinct_dims(&out->inner, from->rank, false)) return false;
  if (!strstr(text, "swizzle")) return take_tile_sizes(out, from, to);
  return read_swizzle(arena, text, out) && match_unit_digits(arena, out, to) &&
         has_all_dims(out, from, to);
}

static void note_inner_tiled(const tp_operation *op, void *found) {
  *(bool *)found |= strcmp(op->name, "iree_codegen.inner_tiled") == 0;
}

static bool tiles_for_instructions(tp_lowering *l) {
  const char *target = tp_target_of(l->arena, l->func),
             *is_enabled = tp_target_setting(l->arena, target, "enable_inner_tiled");
  bool holds = strstr(target, "#iree_gpu.") || (is_enabled && strcmp(is_enabled, "true") == 0);
  tp_walk_ops(l->func->body, note_inner_tiled, &holds);
  return holds;
}

static bool find_for_matmul(tp_lowering *l, const tp_matmul_operand *operand, const tp_type *from,
                            const tp_type *to, tp_tiling *out) {
  if (!operand->is_scaled && !tiles_for_instructions(l)) {
    const bool is_transposed =
        operand->role == TP_MMA_SUM && !count_open_tiles(from, to) && has_narrow_n(operand);
    const bool has_vector = !operand->sizes[TP_AXIS_M] || !operand->sizes[TP_AXIS_N];
    for (int as_matrix = 0; as_matrix <= has_vector; as_matrix++) {
      *out = mmt4d_tiling(l->arena, operand, is_transposed, as_matrix);
      if (take_tile_sizes(out, from, to)) return true;
    }
  }
  *out = (tp_tiling){.outer = operand->outer};
  if (operand->outer.count != from->rank ||
      !tp_find_swizzled_tile(l, operand, from, to, &out->tile))
    return false;
  for (size_t i = 0; i < out->tile.rank; i++)
    TP_PUSH(l->arena, out->inner, operand->dims[out->tile.digits[i].axis]);
  return true;
}

bool tp_find_tiling(tp_lowering *l, const tp_type *from, const tp_type *to, tp_tiling *out_tiling) {
  tp_note_assumption(
      l->function,
      "an encoded tensor is stored as its tiles, and their padding is zero where it is read");
  if (from->encoding->text && strstr(from->encoding->text, "innerDimsPos"))
    return find_stated(l->arena, from, to, out_tiling);
  tp_matmul_operand operand;
  if (read_matmul_operand(l->arena, from->encoding, &operand))
    return find_for_matmul(l, &operand, from, to, out_tiling);
  *out_tiling = convolution_tiling(l->arena, from->encoding);
  return take_tile_sizes(out_tiling, from, to);
}

/* Padding */

typedef struct {
  tp_arena *arena;
  const char *encoding;
  bool is_set, has_other_source;
} sources;

static void note_values(sources *found, const tp_ssa_list *values, bool are_set) {
  for (size_t i = 0; i < values->count; i++) {
    const tp_type *type = values->items[i]->type;
    if (type->kind == TP_TYPE_TENSOR && type->encoding &&
        strcmp(tp_canonical_span(found->arena, type->encoding->loc), found->encoding) == 0)
      *(are_set ? &found->is_set : &found->has_other_source) = true;
  }
}

static void note_results(const tp_operation *op, void *found) {
  note_values(found, &op->results, strcmp(op->name, "iree_encoding.set_encoding") == 0);
}

bool tp_sets_input_encoding(tp_arena *arena, const tp_func *func, const tp_type *type) {
  const tp_attr *maps = tp_find_attr(&type->encoding->entries, "user_indexing_maps"),
                *position = tp_find_attr(&type->encoding->entries, "operand_index");
  if (maps && position && (size_t)position->number.integer + 1 == maps->items.count) return false;
  sources found = {arena, tp_canonical_span(arena, type->encoding->loc), .is_set = false};
  note_values(&found, &func->body->arguments, false);
  tp_walk_ops(func->body, note_results, &found);
  return found.is_set && !found.has_other_source;
}
