#include "mlir/lower/storage.h"

#include "base/text.h"
#include "mlir/lower/opaque.h"

#include <stdlib.h>
#include <string.h>

/* As in a linalg.pack. The tile sizes are the last ones of the packed type. */
typedef struct {
  tp_integers inner, outer;
} tiling;

static _Noreturn void refuse(tp_lowering *l, const tp_type *from, const tp_type *to) {
  tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "%s%s has become %s, and it is not known how",
           from->spelling, from->encoding ? " with an encoding" : "", to->spelling);
}

static bool loses_encoding(const tp_type *from, const tp_type *to) {
  if (!from->encoding || to->encoding) return false;
  return from->rank != to->rank ||
         memcmp(from->shape, to->shape, to->rank * sizeof *to->shape) != 0;
}

static bool changes_class(const tp_type *from, const tp_type *to) {
  return tp_is_float(from->dtype) != tp_is_float(to->dtype) && from->dtype != TP_INDEX &&
         to->dtype != TP_INDEX && tp_dtype_bits(to->dtype) &&
         tp_dtype_bits(from->dtype) == tp_dtype_bits(to->dtype);
}

bool tp_is_stored_otherwise(const tp_type *from, const tp_type *to) {
  const bool keeps_shape = from->kind == to->kind && tp_same_shape(from, to);
  return loses_encoding(from, to) || (changes_class(from, to) && keeps_shape);
}

/* `name = [1, 0]` within a text. */
static tp_integers list_named(tp_arena *arena, const char *text, const char *name) {
  tp_integers list = {0};
  const char *found = strstr(text, name);
  char *at = found ? strchr(found, '[') : NULL;
  while (at && (*at == '[' || *at == ',') && at[1] != ']')
    TP_PUSH(arena, list, strtoll(at + 1, &at, 10));
  return list;
}

/* A matmul's loops, by which of its three operands each indexes. */
enum {
  LHS = 1,
  RHS = 2,
  OUT = 4,
  LOOP_M = LHS | OUT,
  LOOP_N = RHS | OUT,
  LOOP_K = LHS | RHS,
  LOOP_BATCH = 7
};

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

/* IREE's CPU backends transpose the result of a matmul whose N is the smaller size, unless its
 * tiles are scalable. */
static bool has_narrow_n(tp_arena *arena, const tp_attr *encoding, const unsigned *kinds) {
  const tp_attr *stated = tp_find_attr(&encoding->entries, "iteration_sizes");
  if (!stated) return false;
  const tp_integers sizes = tp_attr_integers(arena, stated);
  int64_t m = 1, n = 1;
  for (size_t loop = 0; loop < sizes.count && loop < TP_MAX_RANK; loop++) {
    if (kinds[loop] == LOOP_M) m = sizes.items[loop];
    if (kinds[loop] == LOOP_N) n = sizes.items[loop];
  }
  return n != TP_DYNAMIC && (m == TP_DYNAMIC || n < m);
}

/* The tiles of a matmul's operand are those of linalg.mmt4d. Empty for any other encoding. */
static tiling matmul_tiling(tp_arena *arena, const tp_attr *encoding, bool is_scalable) {
  const tp_attr *maps = tp_find_attr(&encoding->entries, "user_indexing_maps");
  const tp_attr *operand = tp_find_attr(&encoding->entries, "operand_index");
  if (!maps || maps->items.count != 3 || !operand || operand->kind != TP_ATTR_INTEGER ||
      (uint64_t)operand->number.integer > 2 || tp_find_attr(&encoding->entries, "round_dims_to"))
    return (tiling){0};
  unsigned kinds[TP_MAX_RANK] = {0};
  tp_integers loops = {0};
  for (size_t i = 0; i < 3; i++) {
    if (!loops_of(arena, maps->items.items[i], 1, &loops)) return (tiling){0};
    for (size_t d = 0; d < loops.count; d++) kinds[loops.items[d]] |= 1U << i;
  }
  const tp_attr *own = maps->items.items[operand->number.integer];
  if (!loops_of(arena, own, own->kind == TP_ATTR_ARRAY ? own->items.count : 1, &loops))
    return (tiling){0};
  const bool is_transposed =
      operand->number.integer == 2 && !is_scalable && has_narrow_n(arena, encoding, kinds);
  const unsigned order[] = {LOOP_BATCH, is_transposed ? LOOP_N : LOOP_M,
                            is_transposed ? LOOP_M : LOOP_N, LOOP_K};
  tiling found = {0};
  for (size_t i = 0; i < TP_COUNT(order); i++) {
    for (size_t d = 0, seen = 0; d < loops.count; d++) {
      if (kinds[loops.items[d]] != order[i]) continue;
      if (seen++) return (tiling){0};
      TP_PUSH(arena, found.outer, (int64_t)d);
      if (order[i] != LOOP_BATCH) TP_PUSH(arena, found.inner, (int64_t)d);
    }
  }
  return found;
}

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
static tiling convolution_tiling(tp_arena *arena, const tp_attr *encoding) {
  const tp_attr *maps = tp_find_attr(&encoding->entries, "user_indexing_maps"),
                *operand = tp_find_attr(&encoding->entries, "operand_index"),
                *kind = tp_find_attr(&encoding->entries, "op_type");
  if (!maps || maps->items.count != 3 || !operand || (uint64_t)operand->number.integer > 2 ||
      !kind || !kind->text || strcmp(kind->text, "conv") != 0)
    return (tiling){0};
  uint64_t plain[3];
  for (size_t i = 0; i < 3; i++) {
    const tp_affine_map *map = maps->items.items[i]->map;
    if (!map || map->dim_count > TP_MAX_RANK) return (tiling){0};
    plain[i] = plain_loops(map);
  }
  enum { BATCH, OUTPUTS, INPUTS, SPACE, KIND_COUNT };
  const uint64_t loops[] = {plain[0] & plain[2], plain[1] & plain[2], plain[0] & plain[1]};
  const tp_affine_map *own = maps->items.items[operand->number.integer]->map;
  tiling found = {0};
  int64_t channels[KIND_COUNT] = {-1, -1, -1, -1}, latest = -1;
  for (size_t wanted = 0; wanted < KIND_COUNT && !(loops[BATCH] & plain[1]); wanted++) {
    for (size_t d = 0; d < own->result_count; d++) {
      const tp_affine_expr *index = own->results[d];
      size_t is = index->kind == TP_AFFINE_DIM ? BATCH : SPACE;
      while (is < SPACE && !(loops[is] >> index->value & 1)) is++;
      if (is != wanted) continue;
      if (is == SPACE ? first_loop(index) < latest : channels[is] >= 0) return (tiling){0};
      if (is == SPACE) latest = first_loop(index);
      TP_PUSH(arena, found.outer, channels[is] = (int64_t)d);
    }
  }
  for (size_t tiled = INPUTS; tiled >= OUTPUTS; tiled--)
    if (channels[tiled] >= 0) TP_PUSH(arena, found.inner, channels[tiled]);
  return found;
}

static bool has_distinct_dims(const tp_integers *dims, size_t rank) {
  bool is_seen[TP_MAX_RANK] = {false};
  for (size_t i = 0; i < dims->count; i++) {
    if ((uint64_t)dims->items[i] >= rank || is_seen[dims->items[i]]) return false;
    is_seen[dims->items[i]] = true;
  }
  return true;
}

/* An encoding that has been resolved states its layout. */
static tiling tiling_of(tp_lowering *l, const tp_type *from, const tp_type *to) {
  const char *text = from->encoding->text ? from->encoding->text : "";
  size_t open_count = 0;
  for (size_t d = from->rank; d < to->rank; d++) open_count += to->shape[d] == TP_DYNAMIC;
  tiling found = matmul_tiling(l->arena, from->encoding, open_count > 0);
  if (!found.outer.count) found = convolution_tiling(l->arena, from->encoding);
  if (strstr(text, "innerDimsPos") && !strstr(text, "swizzle"))
    found = (tiling){list_named(l->arena, text, "innerDimsPos"),
                     list_named(l->arena, text, "outerDimsPerm")};
  bool fits = found.outer.count == from->rank && from->rank + found.inner.count == to->rank &&
              has_distinct_dims(&found.outer, from->rank) &&
              has_distinct_dims(&found.inner, from->rank);
  for (size_t d = from->rank; fits && d < to->rank; d++)
    fits = to->shape[d] != 0 && open_count <= 1;
  if (!fits) refuse(l, from, to);
  tp_note_assumption(
      l->function,
      "an encoded tensor is stored as its tiles, and their padding is zero where it is read");
  return found;
}

/* For each dimension of the plain tensor, its tile's size and that tile's position, or 1 and none.
 */
typedef struct {
  const tp_expr *sizes[TP_MAX_RANK];
  size_t positions[TP_MAX_RANK];
  const tp_expr *packed_shape[TP_MAX_RANK];
} tiles;

typedef struct {
  int64_t first;
  const tp_operation *other; /* One that has another factor. */
} scale_factors;

static void note_multiple_of_vscale(const tp_operation *op, void *user) {
  if (strcmp(op->name, "arith.muli") != 0 || op->operands.count != 2) return;
  scale_factors *found = user;
  for (size_t i = 0; i < 2; i++) {
    const tp_operation *scale = op->operands.items[i]->producer,
                       *other = op->operands.items[!i]->producer;
    const tp_attr *value = other ? tp_find_attr(&other->attrs, "value") : NULL;
    if (scale && strcmp(scale->name, "vector.vscale") == 0 && value &&
        value->kind == TP_ATTR_INTEGER && value->number.integer > 0 &&
        value->number.integer <= INT32_MAX) {
      if (!found->first) found->first = value->number.integer;
      if (found->first != value->number.integer) found->other = op;
    }
  }
}

/* One that the type leaves open is scalable. It is the multiple of vscale that the function
 * computes. If it computes none, it works with any. */
static const tp_expr *tile_size(tp_lowering *l, int64_t stated) {
  enum { ANY_FACTOR = 8 };
  if (stated != TP_DYNAMIC) return tp_index(l->core, stated);
  scale_factors found = {0};
  tp_walk_ops(l->func->body, note_multiple_of_vscale, &found);
  const int64_t factor = found.first ? found.first : ANY_FACTOR;
  if (found.other)
    tp_count_only_proof(l, found.other,
                        "a tile size that may be either of two multiples of vscale");
  tp_note_assumption(
      l->function,
      tp_format(l->arena, "a tile size that is left open is %lld times vscale", (long long)factor));
  return tp_index(l->core, factor * tp_vscale(l));
}

static tiles tiles_of(tp_lowering *l, const tiling *layout, const tp_type *from, const tp_type *to,
                      const tp_expr *const *plain_shape) {
  tp_core *core = l->core;
  tiles found = {0};
  for (size_t d = 0; d < from->rank; d++) found.sizes[d] = tp_index(core, 1);
  for (size_t i = 0, at = from->rank; i < layout->inner.count; i++, at++) {
    found.packed_shape[at] = found.sizes[layout->inner.items[i]] = tile_size(l, to->shape[at]);
    found.positions[layout->inner.items[i]] = at;
  }
  for (size_t i = 0; i < from->rank; i++) {
    const int64_t d = layout->outer.items[i];
    found.packed_shape[i] = tp_ceildiv(core, plain_shape[d], found.sizes[d]);
    if (to->shape[i] != TP_DYNAMIC && found.packed_shape[i] != tp_index(core, to->shape[i]))
      refuse(l, from, to);
  }
  return found;
}

/* Whether the encoding only adds room at the end of dimensions. */
static bool only_pads(const tp_type *from, const tp_type *to) {
  const tp_attr *encoding = from->encoding;
  bool holds = from->rank == to->rank && encoding->name &&
               (strstr(encoding->name, "padding") || strstr(encoding->text, "padding"));
  for (size_t d = 0; holds && d < from->rank; d++)
    holds =
        from->shape[d] == TP_DYNAMIC ? to->shape[d] == TP_DYNAMIC : to->shape[d] >= from->shape[d];
  return holds;
}

static const tp_tensor *padded(tp_lowering *l, const tp_tensor *plain, const tp_type *to) {
  tp_core *core = l->core;
  const tp_expr **shape = TP_COPY_ARRAY(l->arena, const tp_expr *, plain->shape, plain->rank);
  for (size_t d = 0; d < to->rank; d++)
    if (to->shape[d] != TP_DYNAMIC) shape[d] = tp_index(core, to->shape[d]);
  const tp_expr **at = tp_indices(core, to->rank, shape);
  return tp_computed(core, to->rank, shape, at,
                     tp_select(core, tp_in_bounds(core, to->rank, at, plain->shape),
                               tp_read(core, plain, at), tp_undefined(core, plain->type)));
}

static const tp_tensor *packed(tp_lowering *l, const tp_tensor *plain, const tp_type *from,
                               const tp_type *to) {
  tp_core *core = l->core;
  if (only_pads(from, to)) return padded(l, plain, to);
  const tiling layout = tiling_of(l, from, to);
  const tiles t = tiles_of(l, &layout, from, to, plain->shape);
  const tp_expr **at = tp_indices(core, to->rank, t.packed_shape), *index[TP_MAX_RANK];
  for (size_t i = 0; i < from->rank; i++) {
    const int64_t d = layout.outer.items[i];
    index[d] =
        t.positions[d] ? tp_add(core, tp_mul(core, at[i], t.sizes[d]), at[t.positions[d]]) : at[i];
  }
  return tp_computed(core, to->rank, t.packed_shape, at,
                     tp_select(core, tp_in_bounds(core, from->rank, index, plain->shape),
                               tp_read(core, plain, index), tp_integer(core, plain->type, 0)));
}

static const tp_tensor *unpacked(tp_lowering *l, const tp_tensor *stored, const tp_type *to,
                                 const tp_type *from, const tp_expr *const *shape) {
  tp_core *core = l->core;
  if (only_pads(from, to)) {
    for (size_t d = 0; d < to->rank; d++)
      if (to->shape[d] == TP_DYNAMIC) tp_same_size(l, shape[d], stored->shape[d]);
    return tp_with_shape(core, stored, shape);
  }
  const tiling layout = tiling_of(l, from, to);
  const tiles t = tiles_of(l, &layout, from, to, shape);
  for (size_t d = from->rank; d < to->rank; d++)
    tp_same_size(l, t.packed_shape[d], stored->shape[d]);
  const tp_expr **at = tp_indices(core, from->rank, shape), *index[TP_MAX_RANK];
  for (size_t i = 0; i < from->rank; i++) {
    const int64_t d = layout.outer.items[i];
    tp_same_size(l, t.packed_shape[i], stored->shape[i]);
    index[i] = tp_floordiv(core, at[d], t.sizes[d]);
    if (t.positions[d]) index[t.positions[d]] = tp_mod(core, at[d], t.sizes[d]);
  }
  return tp_computed(core, from->rank, shape, at, tp_read(core, stored, index));
}

static const tp_tensor *with_elements(tp_lowering *l, const tp_tensor *value, const tp_type *own,
                                      const tp_type *wanted) {
  if (own->dtype == wanted->dtype) return value;
  if (!changes_class(own, wanted)) refuse(l, own, wanted);
  tp_note_assumption(l->function, "a float that is stored as an integer keeps its bits");
  const tp_expr **at = tp_indices(l->core, value->rank, value->shape);
  return tp_computed(
      l->core, value->rank, value->shape, at,
      tp_convert(l->core, TP_OP_BITCAST, wanted->dtype, tp_read(l->core, value, at)));
}

static const tp_tensor *with_sizes(tp_lowering *l, const tp_tensor *value, const tp_type *own,
                                   const tp_type *wanted, const tp_expr *const *shape) {
  tp_core *core = l->core;
  const size_t rank = wanted->rank;
  if (!shape || (rank == value->rank && memcmp(shape, value->shape, rank * sizeof *shape) == 0))
    return value;
  bool is_regrouped = rank != value->rank;
  for (size_t d = 0; d < rank && !is_regrouped; d++)
    is_regrouped = tp_is_false(tp_eq(core, shape[d], value->shape[d]));
  const tp_expr *fits =
      tp_eq(core, tp_product(core, rank, shape), tp_product(core, value->rank, value->shape));
  if (tp_is_false(fits)) refuse(l, own, wanted);
  for (size_t d = 0; d < (is_regrouped ? 1 : rank); d++)
    tp_limit(l->function, is_regrouped ? fits : tp_eq(core, shape[d], value->shape[d]),
             "a binding has other sizes than before");
  return is_regrouped ? tp_reshape(core, value, rank, shape) : tp_with_shape(core, value, shape);
}

const tp_tensor *tp_stored_as(tp_lowering *l, const tp_tensor *value, const tp_type *from,
                              const tp_type *to, const tp_expr *const *shape) {
  if (loses_encoding(from, to)) value = packed(l, value, from, to);
  return with_sizes(l, with_elements(l, value, from, to), from, to, shape);
}

const tp_tensor *tp_read_back(tp_lowering *l, const tp_tensor *stored, const tp_type *to,
                              const tp_type *from, const tp_expr *const *shape) {
  stored = with_elements(l, stored, to, from);
  return loses_encoding(from, to) ? unpacked(l, stored, to, from, shape)
                                  : with_sizes(l, stored, to, from, shape);
}
