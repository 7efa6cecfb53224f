/* pack and unpack, which moved from the tensor dialect to linalg. */
#include "mlir/lower/lowering.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/syntax/parser.h"

/* The row's code. Only linalg.pack documents whole tiles beyond those needed as undefined. */
enum { ALLOWS_EXTRA_TILES, FORBIDS_EXTRA_TILES };

/* source padding_value(...)? (name = [...])* into dest attr-dict : type -> type */
static void parse_pack(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  TP_PUSH(p->arena, op->operands, source); /* The destination's place. */
  if (tp_accept(p, "padding_value")) {
    tp_expect(p, "(");
    tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
  }
  if (tp_accept(p, "outer_dims_perm")) {
    tp_expect(p, "=");
    tp_parse_integers(p, op, "outer_dims_perm");
  }
  tp_expect(p, "inner_dims_pos");
  tp_expect(p, "=");
  tp_parse_integers(p, op, "inner_dims_pos");
  tp_expect(p, "inner_tiles");
  tp_expect(p, "=");
  tp_parse_mixed_list(p, op, "static_inner_tiles", "[]");
  tp_expect(p, "into");
  const tp_ssa *dest = op->operands.items[1] = tp_parse_use(p);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, source);
  tp_expect(p, "->");
  const tp_type *type = tp_parse_type_of(p, dest);
  if (type->kind != TP_TYPE_MEMREF) tp_add_result(p, op, type);
}

/* Where one dimension of the plain tensor lies in the packed one. */
typedef struct {
  size_t outer, inner; /* `inner` is 0 if the dimension is not tiled. */
  const tp_expr *tile;
  int64_t written_tile; /* As the op or the packed type spells it. */
} packed_dim;

typedef struct {
  const tp_tensor *plain, *packed;
  const tp_type *plain_type, *packed_type;
  packed_dim *dims;
  bool has_padding_value, lacks_padding_value; /* An unpack is neither. */
} packing;

static void read_tiles(tp_lowering *l, const tp_operation *op, packing *pack, bool may_pad) {
  tp_core *core = l->core;
  const size_t rank = pack->plain->rank;
  const tp_integers order = tp_get_dims(l->arena, op, "outer_dims_perm", rank);
  const tp_integers tiled = tp_get_dims(l->arena, op, "inner_dims_pos", rank);
  const tp_integers written = tp_get_integers(l->arena, op, "static_inner_tiles");
  if ((order.count != 0 && order.count != rank) || written.count != tiled.count ||
      pack->packed->rank != rank + tiled.count || pack->packed->type != pack->plain->type)
    tp_op_invalid(l->ctx, op, "its tiles and permutation do not take %s to %s",
                  pack->plain_type->spelling, pack->packed_type->spelling);
  size_t next = 2, dynamic_count = 0;
  for (size_t i = 0; i < written.count; i++) dynamic_count += written.items[i] == TP_DYNAMIC;
  pack->has_padding_value = may_pad && op->operands.count > next + dynamic_count;
  pack->lacks_padding_value = may_pad && !pack->has_padding_value;
  next += pack->has_padding_value;
  const tp_exprs tiles = tp_mixed_list(l, op, "static_inner_tiles", &next);
  tp_check_operand_count(l, op, next);

  pack->dims = TP_NEW_ARRAY(l->arena, packed_dim, rank);
  for (size_t i = 0; i < rank; i++)
    pack->dims[order.count ? (size_t)order.items[i] : i] = (packed_dim){i, 0, tp_index(core, 1), 1};
  for (size_t i = 0; i < tiled.count; i++) {
    packed_dim *dim = &pack->dims[tiled.items[i]];
    dim->inner = rank + i;
    dim->written_tile = written.items[i];
    if (dim->written_tile != TP_DYNAMIC && dim->written_tile <= 0)
      tp_op_invalid(l->ctx, op, "a tile size must be positive");
    tp_check_static_sizes(l, op, dim->written_tile, pack->packed_type->shape[dim->inner]);
    tp_require(l->function, tp_lt(core, tp_index(core, 0), tiles.items[i]),
               "the tile size {} is not positive", tiles.items[i]);
    dim->tile = tp_same_size(l, tiles.items[i], pack->packed->shape[dim->inner]);
  }
}

/* Static sizes may have extra tiles, as some release's verifier lets them. Dynamic sizes of a
 * dimension that is not tiled must be equal, and every release's passes rely on that. */
static void require_room(tp_lowering *l, const tp_operation *op, const packing *pack, size_t d) {
  tp_core *core = l->core;
  const packed_dim *dim = &pack->dims[d];
  const tp_expr *size = pack->plain->shape[d], *count = pack->packed->shape[dim->outer];
  const tp_expr *needed = tp_ceildiv(core, size, dim->tile);
  const bool is_static = pack->plain_type->shape[d] != TP_DYNAMIC &&
                         pack->packed_type->shape[dim->outer] != TP_DYNAMIC &&
                         dim->written_tile != TP_DYNAMIC;
  if (is_static && count->number.integer < needed->number.integer)
    tp_op_invalid(l->ctx, op, "dimension %zu of %s needs %lld tiles, but %s has %lld", d,
                  pack->plain_type->spelling, (long long)needed->number.integer,
                  pack->packed_type->spelling, (long long)count->number.integer);
  if (is_static) {
    l->function->has_spare_tiles |= count->number.integer > needed->number.integer;
    return;
  }
  if (!dim->inner) {
    tp_same_size(l, size, count);
    return;
  }
  TP_PRESUME(l, tp_le(core, count, needed), "a size of {} takes {} tiles of {}, not {}", size,
             needed, dim->tile, count);
  /* An extra tile is all padding, so it needs a padding value as a partial tile does. */
  const bool is_exact = op->def->code == FORBIDS_EXTRA_TILES || pack->lacks_padding_value;
  tp_require(l->function, is_exact ? tp_eq(core, needed, count) : tp_le(core, needed, count),
             "a size of {} takes {} tiles of {}, not {}", size, needed, dim->tile, count);
}

/* Operand `plain` is the plain tensor, and the other of the first two is the packed one. */
static packing read_packing(tp_lowering *l, const tp_operation *op, size_t plain) {
  packing pack = {.plain = tp_operand_of_kind(l, op, plain, TP_TYPE_TENSOR),
                  .packed = tp_operand_of_kind(l, op, 1 - plain, TP_TYPE_TENSOR),
                  .plain_type = tp_operand_type(l, op, plain),
                  .packed_type = tp_operand_type(l, op, 1 - plain)};
  tp_touch_source_and_destination(l, op);
  read_tiles(l, op, &pack, plain == 0);
  for (size_t d = 0; d < pack.plain->rank; d++) require_room(l, op, &pack, d);
  return pack;
}

static void require_whole_tiles(tp_lowering *l, const tp_operation *op, const packing *pack,
                                size_t d) {
  tp_core *core = l->core;
  const packed_dim *dim = &pack->dims[d];
  const int64_t written = pack->plain_type->shape[d];
  if (written != TP_DYNAMIC && dim->written_tile != TP_DYNAMIC && written % dim->written_tile != 0)
    tp_op_invalid(l->ctx, op, "tiles of %lld do not divide %lld, and there is no padding_value",
                  (long long)dim->written_tile, (long long)written);
  const tp_expr *size = pack->plain->shape[d];
  tp_require(l->function, tp_eq(core, tp_mod(core, size, dim->tile), tp_index(core, 0)),
             "tiles of {} do not divide {}, and there is no padding value", dim->tile, size);
}

static void lower_pack(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const packing pack = read_packing(l, op, 0);
  const tp_tensor *source = pack.plain, *dest = pack.packed;
  const tp_expr **index = tp_indices(core, dest->rank, dest->shape);
  const tp_expr **read = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  const tp_expr *inside = tp_bool(core, true);
  for (size_t d = 0; d < source->rank; d++) {
    const packed_dim *dim = &pack.dims[d];
    read[d] = index[dim->outer];
    if (dim->inner) read[d] = tp_add(core, tp_mul(core, read[d], dim->tile), index[dim->inner]);
    if (!pack.has_padding_value) require_whole_tiles(l, op, &pack, d);
    /* Where require_room() asked for just the tiles needed, only a partial one is padded. */
    const bool is_dynamic = pack.plain_type->shape[d] == TP_DYNAMIC ||
                            pack.packed_type->shape[dim->outer] == TP_DYNAMIC;
    const bool is_full = is_dynamic && (!dim->inner || !pack.has_padding_value);
    if (!is_full) inside = tp_and(core, inside, tp_lt(core, read[d], source->shape[d]));
  }
  const tp_expr *padding = pack.has_padding_value ? tp_scalar_operand(l, op, 2, source->type)
                                                  : tp_undefined(core, source->type);
  tp_set_destination(l, op, 0, 1,
                     tp_computed(core, dest->rank, dest->shape, index,
                                 tp_select(core, inside, tp_read(core, source, read), padding)));
}

static void lower_unpack(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const packing pack = read_packing(l, op, 1);
  const tp_tensor *source = pack.packed, *dest = pack.plain;
  const tp_expr **index = tp_indices(core, dest->rank, dest->shape);
  const tp_expr **read = TP_NEW_ARRAY(l->arena, const tp_expr *, source->rank);
  for (size_t d = 0; d < dest->rank; d++) {
    const packed_dim *dim = &pack.dims[d];
    read[dim->outer] = tp_floordiv(core, index[d], dim->tile);
    if (dim->inner) read[dim->inner] = tp_mod(core, index[d], dim->tile);
  }
  tp_set_destination(
      l, op, 0, 1, tp_computed(core, dest->rank, dest->shape, index, tp_read(core, source, read)));
}

#define PACKING(name, lower, extra_tiles)                                                          \
  {                                                                                                \
    name, parse_pack, lower, .operands = 2, .is_variadic = true, .memory = TP_WRITES_BUFFERS,      \
                             .properties = "outer_dims_perm inner_dims_pos static_inner_tiles",    \
                             .code = extra_tiles                                                   \
  }

const tp_op_def tp_pack_ops[] = {
    PACKING("linalg.pack", lower_pack, FORBIDS_EXTRA_TILES),
    PACKING("linalg.unpack", lower_unpack, ALLOWS_EXTRA_TILES),
    PACKING("tensor.pack", lower_pack, ALLOWS_EXTRA_TILES),
    PACKING("tensor.unpack", lower_unpack, ALLOWS_EXTRA_TILES),
    {0},
};
