/* Packs and unpacks. One that follows another often has the same layout, or nearly. */
#include "generator/steps.h"

typedef struct gen_packing {
  int rank, tile_count; /* `rank` is that of the plain tensor. */
  int positions[GEN_MAX_RANK], tiles[GEN_MAX_RANK], outer_order[GEN_MAX_RANK];
  gen_type plain;
} gen_packing;

const char *gen_pack_op(gen_builder *b, const char *verb) {
  if (b->dialect->has[GEN_LINALG_PACK]) return tp_format(b->arena, "linalg.%s", verb);
  return b->dialect->has[GEN_TENSOR_PACK] ? tp_format(b->arena, "tensor.%s", verb) : NULL;
}

static gen_packing *choose_packing(gen_builder *b, int rank, int tile_count,
                                   const gen_packing *upstream) {
  static const int tiles[] = {2, 2, 3, 4, 4, 1, 8};
  gen_packing *packing = TP_NEW(b->arena, gen_packing);
  const bool is_repeated = !gen_chance(b, 25), is_reordered = gen_chance(b, 15);
  *packing = (gen_packing){.rank = rank, .tile_count = tile_count};
  gen_permutation(b, 55, rank, packing->positions);
  gen_permutation(b, 35, rank, packing->outer_order);
  for (int i = 0; i < tile_count; i++) packing->tiles[i] = GEN_PICK(b, tiles);
  if (is_repeated && upstream && upstream->rank == rank && upstream->tile_count == tile_count) {
    *packing = *upstream;
    if (is_reordered) gen_permutation(b, 100, rank, packing->outer_order);
  }
  return packing;
}

static int tile_of(const gen_packing *packing, int dim) {
  for (int i = 0; i < packing->tile_count; i++)
    if (packing->positions[i] == dim) return packing->tiles[i];
  return 1;
}

static gen_type packed_type(const gen_packing *packing, const gen_type *plain) {
  gen_type type = {.element = plain->element, .rank = packing->rank + packing->tile_count};
  for (int i = 0; i < packing->rank; i++) {
    const int dim = packing->outer_order[i], tile = tile_of(packing, dim);
    type.dims[i] =
        (gen_dim){(plain->dims[dim].size + tile - 1) / tile, plain->dims[dim].is_dynamic};
  }
  for (int i = 0; i < packing->tile_count; i++)
    type.dims[packing->rank + i].size = packing->tiles[i];
  return type;
}

static const char *layout_text(gen_builder *b, const gen_packing *packing) {
  tp_text text = {.arena = b->arena};
  for (int i = 0; i < packing->rank && !text.length; i++)
    if (packing->outer_order[i] != i)
      tp_append(&text, "outer_dims_perm = %s ", gen_list(b, packing->outer_order, packing->rank));
  tp_append(&text, "inner_dims_pos = %s inner_tiles = %s",
            gen_list(b, packing->positions, packing->tile_count),
            gen_list(b, packing->tiles, packing->tile_count));
  return text.chars;
}

gen_value gen_pack(gen_builder *b, const gen_value *from) {
  const char *op = gen_pack_op(b, "pack");
  if (!op || (from && (from->type.rank < 1 || from->type.rank > 4))) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 3);
  const int rank = source.type.rank;
  int tile_count = gen_between(b, 1, rank < 2 ? rank : 2);
  if (source.packing && source.packing->rank == rank) tile_count = source.packing->tile_count;
  const bool prefers_whole_tiles = gen_chance(b, 45);
  bool is_padded = gen_chance(b, 25);
  gen_packing *packing = choose_packing(b, rank, tile_count, source.packing);
  for (int i = 0; i < tile_count; i++) {
    const int size = source.type.dims[packing->positions[i]].size;
    while (prefers_whole_tiles && size % packing->tiles[i]) packing->tiles[i]--;
    is_padded |= size % packing->tiles[i] != 0;
  }
  packing->plain = source.type;
  b->has_computed |= is_padded;

  const gen_type type = packed_type(packing, &source.type);
  const char *padding = is_padded
                            ? tp_format(b->arena, "padding_value(%s : %s) ",
                                        gen_scalar(b, type.element), tp_dtype_name(type.element))
                            : "";
  const gen_value destination = gen_destination(b, &type);
  gen_add_subject(b, op, &type)->loop_count = rank;
  return (gen_value){GEN_OP(b, "%s %s %s%s into %s : %s -> %s", op, source.name, padding,
                            layout_text(b, packing), destination.name,
                            gen_type_text(b, &source.type), gen_type_text(b, &type)),
                     type, packing};
}

/* Reads the last dimensions of `packed` as tiles. NULL if they are dynamic. */
static gen_packing *packing_of(gen_builder *b, const gen_value *packed) {
  const gen_type *type = &packed->type;
  const gen_packing *upstream = packed->packing;
  int tile_count = gen_between(b, 1, type->rank < 4 ? 1 : 2);
  if (upstream && upstream->rank + upstream->tile_count == type->rank)
    tile_count = upstream->tile_count;
  gen_packing *packing = choose_packing(b, type->rank - tile_count, tile_count, upstream);
  for (int i = 0; i < tile_count; i++) {
    if (type->dims[packing->rank + i].is_dynamic) return NULL;
    packing->tiles[i] = type->dims[packing->rank + i].size;
  }
  const gen_type original = packing->plain;
  packing->plain = (gen_type){.element = type->element, .rank = packing->rank};
  for (int i = 0; i < packing->rank; i++) {
    const int dim = packing->outer_order[i], tile = tile_of(packing, dim);
    const int whole = type->dims[i].size * tile, dropped = gen_below(b, tile);
    int size = gen_chance(b, 45) ? whole - dropped : whole;
    const int before = original.rank ? original.dims[dim].size : 0;
    if (!gen_chance(b, 25) && before <= whole && before > whole - tile) size = before;
    packing->plain.dims[dim] = (gen_dim){size, type->dims[i].is_dynamic};
  }
  return packing;
}

gen_value gen_unpack(gen_builder *b, const gen_value *from) {
  const char *op = gen_pack_op(b, "unpack");
  if (!op || (from && from->type.rank < 2)) return GEN_NO_VALUE;
  gen_value source;
  gen_packing *packing;
  if (from) {
    source = *from;
    if (!(packing = packing_of(b, from))) return GEN_NO_VALUE;
  } else {
    const gen_type plain = gen_any_type(b, 1, 3);
    packing = choose_packing(b, plain.rank, gen_between(b, 1, plain.rank < 2 ? 1 : 2), NULL);
    packing->plain = plain;
    const gen_type packed = packed_type(packing, &plain);
    source = gen_operand(b, &packed);
  }
  const gen_value destination = gen_destination(b, &packing->plain);
  gen_add_subject(b, op, &packing->plain);
  return (gen_value){GEN_OP(b, "%s %s %s into %s : %s -> %s", op, source.name,
                            layout_text(b, packing), destination.name,
                            gen_type_text(b, &source.type), gen_type_text(b, &packing->plain)),
                     packing->plain, packing};
}
