#include "mlir/lower/storage.h"

#include "base/text.h"
#include "mlir/dialects/iree/encodings.h"
#include "mlir/lower/bits.h"
#include "mlir/lower/surroundings.h"

#include <string.h>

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
    tp_count_only_proof(l, found.other->loc,
                        "a tile size that may be either of two multiples of vscale");
  tp_note_assumption(
      l->function,
      tp_format(l->arena, "a tile size that is left open is %lld times vscale", (long long)factor));
  return tp_index(l->core, factor * tp_vscale(l));
}

/* A tiling with its sizes. */
typedef struct {
  tp_tiling layout;
  const tp_expr *extents[TP_MAX_RANK]; /* Of a tile, along each dimension of the plain tensor. */
  const tp_expr *packed_shape[TP_MAX_RANK];
} tiles;

static tiles tiles_of(tp_lowering *l, const tp_type *from, const tp_type *to,
                      const tp_expr *const *plain_shape) {
  tp_core *core = l->core;
  tiles found = {0};
  if (!tp_find_tiling(l, from, to, &found.layout)) refuse(l, from, to);
  const tp_tiling *layout = &found.layout;
  const bool is_left_to_runtime = layout->inner.count == 2 &&
                                  layout->tile.digits[0].size == TP_DYNAMIC &&
                                  layout->tile.digits[1].size == TP_DYNAMIC;
  if (is_left_to_runtime && !strstr(tp_target_of(l->arena, l->func), "vmvx")) refuse(l, from, to);
  for (size_t d = 0; d < from->rank; d++) found.extents[d] = tp_index(core, 1);
  for (size_t i = 0, at = layout->outer.count; i < layout->inner.count; i++, at++) {
    const int64_t d = layout->inner.items[i];
    found.packed_shape[at] = is_left_to_runtime ? tp_runtime_tile_size(l, from->encoding, i)
                                                : tile_size(l, to->shape[at]);
    if (!found.packed_shape[at]) refuse(l, from, to);
    if (d != TP_ABSENT) found.extents[d] = tp_mul(core, found.extents[d], found.packed_shape[at]);
  }
  for (size_t i = 0; i < layout->outer.count; i++) {
    const int64_t d = layout->outer.items[i];
    found.packed_shape[i] =
        d == TP_ABSENT ? tp_index(core, 1) : tp_ceildiv(core, plain_shape[d], found.extents[d]);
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

/* A type that has only an exponent has no zero. */
static const tp_expr *zero_bits(tp_core *core, tp_dtype type) {
  return type == TP_F8E8M0FNU ? tp_convert(core, TP_OP_BITCAST, type, tp_integer(core, TP_I8, 0))
                              : tp_integer(core, type, 0);
}

static const tp_tensor *packed(tp_lowering *l, const tp_tensor *plain, const tp_type *from,
                               const tp_type *to) {
  tp_core *core = l->core;
  if (only_pads(from, to)) return padded(l, plain, to);
  const tiles t = tiles_of(l, from, to, plain->shape);
  const size_t outer = t.layout.outer.count;
  const tp_expr **at = tp_indices(core, to->rank, t.packed_shape), *index[TP_MAX_RANK];
  const tp_expr *is_element = tp_bool(core, true);
  for (size_t i = 0; i < to->rank; i++) {
    const int64_t d = i < outer ? t.layout.outer.items[i] : t.layout.inner.items[i - outer];
    if (d == TP_ABSENT)
      is_element = tp_and(core, is_element, tp_eq(core, at[i], tp_index(core, 0)));
    else if (i < outer)
      index[d] = tp_mul(core, at[i], t.extents[d]);
    else
      index[d] =
          tp_add(core, index[d],
                 tp_mul(core, at[i], tp_index(core, t.layout.tile.digits[i - outer].stride)));
  }
  is_element = tp_and(core, is_element, tp_in_bounds(core, from->rank, index, plain->shape));
  return tp_computed(
      core, to->rank, t.packed_shape, at,
      tp_select(core, is_element, tp_read(core, plain, index), zero_bits(core, plain->type)));
}

static const tp_tensor *unpacked(tp_lowering *l, const tp_tensor *stored, const tp_type *to,
                                 const tp_type *from, const tp_expr *const *shape) {
  tp_core *core = l->core;
  if (only_pads(from, to)) {
    for (size_t d = 0; d < to->rank; d++)
      if (to->shape[d] == TP_DYNAMIC) tp_same_size(l, shape[d], stored->shape[d]);
    return tp_with_shape(core, stored, shape);
  }
  const tiles t = tiles_of(l, from, to, shape);
  const size_t outer = t.layout.outer.count;
  const tp_expr **at = tp_indices(core, from->rank, shape), *index[TP_MAX_RANK];
  for (size_t i = 0; i < to->rank; i++) {
    const int64_t d = i < outer ? t.layout.outer.items[i] : t.layout.inner.items[i - outer];
    tp_same_size(l, t.packed_shape[i], stored->shape[i]);
    if (d == TP_ABSENT)
      index[i] = tp_index(core, 0);
    else if (i < outer)
      index[i] = tp_floordiv(core, at[d], t.extents[d]);
    else if (to->shape[i] == TP_DYNAMIC)
      index[i] = tp_mod(core, at[d], t.extents[d]);
    else
      index[i] = tp_digit_of(core, &t.layout.tile.digits[i - outer], at[d]);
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

/* Whether one has bytes, and the other several elements in each. */
static bool is_repacked(const tp_type *a, const tp_type *b) {
  const unsigned narrow = tp_dtype_bits(a->dtype == TP_I8 ? b->dtype : a->dtype);
  return (a->dtype == TP_I8 || b->dtype == TP_I8) && !a->encoding && !b->encoding && narrow &&
         narrow < 8 && 8 % narrow == 0;
}

static const tp_expr *bytes_in(tp_core *core, tp_dtype type, size_t rank,
                               const tp_expr *const *shape) {
  return tp_ceildiv(core, tp_product(core, rank, shape), tp_index(core, 8 / tp_dtype_bits(type)));
}

/* What is left of the last byte may be anything. */
static const tp_tensor *in_whole_bytes(tp_lowering *l, const tp_tensor *value, const tp_type *own) {
  tp_core *core = l->core;
  const tp_expr *count = tp_product(core, value->rank, value->shape),
                *room = tp_mul(core, bytes_in(core, value->type, value->rank, value->shape),
                               tp_index(core, 8 / tp_dtype_bits(value->type)));
  if (room == count) return value;
  const tp_expr **at = tp_indices(core, 1, &room);
  const tp_tensor *rest =
      tp_outside_input(l, "spare bits", "spare.bits",
                       tp_shaped_type(l->arena, TP_TYPE_TENSOR, own->element, 1, (int64_t[]){8}));
  const tp_expr *spare = tp_mod(core, at[0], tp_index(core, 8));
  return tp_computed(
      core, 1, &room, at,
      tp_select(core, tp_lt(core, at[0], count),
                tp_read(core, value, tp_delinearize(core, at[0], value->rank, value->shape)),
                tp_read(core, rest, &spare)));
}

static const tp_tensor *repacked(tp_lowering *l, const tp_tensor *value, const tp_type *own,
                                 const tp_type *wanted, const tp_expr *const *shape) {
  tp_core *core = l->core;
  const tp_expr *fits = tp_eq(core, bytes_in(core, own->dtype, value->rank, value->shape),
                              bytes_in(core, wanted->dtype, wanted->rank, shape));
  if (tp_is_false(fits)) refuse(l, own, wanted);
  tp_limit(l->function, fits, "a binding has other sizes than before");
  tp_note_assumption(l->function, "elements that share a byte fill it from its low bits");
  return tp_reinterpreted(core, in_whole_bytes(l, value, own), wanted->dtype, wanted->rank, shape);
}

const tp_tensor *tp_stored_as(tp_lowering *l, const tp_tensor *value, const tp_type *from,
                              const tp_type *to, const tp_expr *const *shape) {
  if (shape && is_repacked(from, to)) return repacked(l, value, from, to, shape);
  if (loses_encoding(from, to)) value = packed(l, value, from, to);
  return with_sizes(l, with_elements(l, value, from, to), from, to, shape);
}

const tp_tensor *tp_read_back(tp_lowering *l, const tp_tensor *stored, const tp_type *to,
                              const tp_type *from, const tp_expr *const *shape) {
  if (is_repacked(from, to)) return repacked(l, stored, to, from, shape);
  stored = with_elements(l, stored, to, from);
  return loses_encoding(from, to) ? unpacked(l, stored, to, from, shape)
                                  : with_sizes(l, stored, to, from, shape);
}

bool tp_compares_padding(tp_lowering *l, const tp_func *before, const tp_type *from,
                         const tp_type *to) {
  return loses_encoding(from, to) && !only_pads(from, to) &&
         tp_sets_input_encoding(l->arena, before, from);
}
