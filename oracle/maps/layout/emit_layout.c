/* A layout as MLIR: pack, multiply, unpack. The packed op's maps come from the operands' roles
 * and not from the packs, so a proof of the whole checks that the packs suit that op. */
#include "base/object.h"
#include "maps/classify/body.h"
#include "maps/layout/emit.h"
#include "maps/layout/layout.h"

typedef struct request {
  const tp_layout *layout;
  bool for_all_sizes;
} request;

static const char *const tile_arguments[] = {"%m0", "%n0", "%k0"};

static tp_nest *plain_nest(tp_arena *arena, const request *given) {
  const tp_encoding *encoding = given->layout->encoding;
  const tp_affine_map *maps[TP_ABC];
  tp_operand_type types[TP_ABC];
  int64_t sizes[TP_MAP_MAX_DIMS];
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++)
    sizes[i] = given->for_all_sizes ? TP_DYNAMIC : given->layout->sizes[i];
  tp_dim_set used = 0;
  for (size_t i = 0; i < TP_ABC; i++) {
    if (!encoding->composed[i] || !tp_map_is_projected_permutation(encoding->composed[i]))
      tp_raise(arena->ctx, TP_UNSUPPORTED, TP_NOWHERE,
               "writing the op needs maps that are projected permutations");
    maps[i] = encoding->composed[i]->folded;
    types[i] = tp_type_under(arena, maps[i], sizes, encoding->parts.types[i]);
    used |= tp_affine_dims(maps[i]);
  }
  if (used != tp_first_dims(maps[TP_C]->dim_count) || encoding->parts.chains[TP_C].count > 1)
    tp_raise(arena->ctx, TP_UNSUPPORTED, TP_NOWHERE,
             "writing the op needs each loop to index an operand, and a result with no broadcast");
  tp_nest *nest = tp_nest_new(arena, maps, TP_ABC, NULL);
  tp_nest_assign_types(arena, nest, types);
  tp_add_matmul_body(arena, nest);
  return nest;
}

static bool is_indexed_by(const tp_nest *plain, size_t operand, int loop) {
  return loop != TP_NOT_A_DIM &&
         (tp_affine_dims(plain->maps[operand]->folded) & tp_dim_bit((size_t)loop));
}

/* mmt4d, less what an operand lacks: the outer loops keep their numbers, and the inner follow. */
static tp_nest *packed_nest(tp_arena *arena, const tp_layout *layout, const tp_nest *plain,
                            const tp_pack_geometry *const packs[TP_ABC]) {
  size_t inner[TP_MNK], loop_count = plain->loop_count;
  for (size_t i = 0; i < TP_MNK; i++)
    inner[i] = layout->loops[i] == TP_NOT_A_DIM ? 0 : loop_count++;
  const size_t roles[TP_ABC][2] = {
      {TP_M, TP_K},
      {TP_N, TP_K},
      {layout->is_transposed ? TP_N : TP_M, layout->is_transposed ? TP_M : TP_N}};
  const tp_affine_map *maps[TP_ABC];
  tp_operand_type types[TP_ABC];
  for (size_t i = 0; i < TP_ABC; i++) {
    tp_dim_set axes[5] = {0};
    if (is_indexed_by(plain, i, layout->batch_loop))
      axes[0] = tp_dim_bit((size_t)layout->batch_loop);
    for (size_t j = 0; j < 2; j++) {
      if (!is_indexed_by(plain, i, layout->loops[roles[i][j]])) continue;
      axes[1 + j] = tp_dim_bit((size_t)layout->loops[roles[i][j]]);
      axes[3 + j] = tp_dim_bit(inner[roles[i][j]]);
    }
    maps[i] = tp_affine_projection(arena, loop_count, axes, TP_COUNT(axes));
    types[i] = (tp_operand_type){plain->types[i].element, packs[i]->rank + packs[i]->tile_count,
                                 packs[i]->packed_shape};
  }
  tp_nest *nest = tp_nest_new(arena, maps, TP_ABC, NULL);
  tp_nest_assign_types(arena, nest, types);
  tp_add_matmul_body(arena, nest);
  return nest;
}

/* One operand on its way through a pack. */
typedef struct packer {
  const tp_pack_geometry *pack;
  tp_written source;
  const char *tile_names[TP_MNK];
  const char *attributes;
} packer;

static const char *attributes_of(tp_arena *arena, const packer *p) {
  const tp_pack_geometry *pack = p->pack;
  tp_text text = {.arena = arena};
  if (pack->outer_dims_perm && pack->rank) {
    tp_append(&text, " outer_dims_perm = ");
    tp_append_list(&text, pack->outer_dims_perm, pack->rank);
  }
  tp_append(&text, " inner_dims_pos = ");
  tp_append_list(&text, pack->inner_dims_pos, pack->tile_count);
  tp_append(&text, " inner_tiles = %s",
            tp_sizes_text(arena, pack->inner_tiles, p->tile_names, pack->tile_count));
  return text.chars;
}

static const char *write_outer_size(tp_writer *writer, const packer *p, size_t axis) {
  const char *size = tp_emit_dim(writer, p->source, axis);
  const size_t tile = tp_pack_tile_of(p->pack, axis);
  if (tile == p->pack->tile_count) return size;
  const int64_t divisor = p->pack->inner_tiles[tile];
  return tp_write_op(
      writer,
      divisor == TP_DYNAMIC
          ? tp_format(writer->arena,
                      "affine.apply affine_map<()[s0, s1] -> (s0 ceildiv s1)>()[%s, %s]", size,
                      p->tile_names[tile])
          : tp_format(writer->arena, "affine.apply affine_map<()[s0] -> (s0 ceildiv %lld)>()[%s]",
                      (long long)divisor, size));
}

static tp_written write_pack(tp_writer *writer, const packer *p, tp_operand_type packed_type) {
  const tp_pack_geometry *pack = p->pack;
  const char *sizes[1 + 2 * TP_MNK] = {0};
  for (size_t i = 0; i < pack->rank; i++)
    if (pack->packed_shape[i] == TP_DYNAMIC)
      sizes[i] = write_outer_size(writer, p, tp_pack_outer_axis(pack, i));
  for (size_t i = 0; i < pack->tile_count; i++) sizes[pack->rank + i] = p->tile_names[i];
  const tp_written empty = tp_emit_empty(writer, packed_type, sizes);
  const char *zero = tp_emit_zero(writer, packed_type.element);
  const tp_written packed = tp_begin_op(writer, packed_type);
  tp_append(&writer->lines, "linalg.pack %s padding_value(%s : %s)%s into %s : %s -> %s\n",
            p->source.name, zero, tp_signless_name(packed_type.element), p->attributes, empty.name,
            p->source.type_text, packed.type_text);
  return packed;
}

static const char *packed_function(tp_arena *arena, const tp_layout *layout, const tp_nest *plain,
                                   const tp_nest *kernel,
                                   const tp_pack_geometry *const packs[TP_ABC],
                                   const char *more_arguments) {
  tp_written operands[TP_ABC], packed[TP_ABC];
  tp_writer writer = tp_begin_function(arena, plain, more_arguments, operands);
  const char *tile_of_loop[TP_MAP_MAX_DIMS] = {0};
  for (size_t i = 0; i < TP_MNK; i++)
    if (layout->tile[i] == TP_DYNAMIC && layout->loops[i] != TP_NOT_A_DIM)
      tile_of_loop[layout->loops[i]] =
          tp_write_op(&writer, tp_format(arena, "affine.max affine_map<()[s0] -> (s0, 1)>()[%s]",
                                         tile_arguments[i]));
  packer p = {0};
  for (size_t i = 0; i < TP_ABC; i++) {
    p = (packer){.pack = packs[i], .source = operands[i]};
    for (size_t j = 0; j < p.pack->tile_count; j++)
      p.tile_names[j] =
          tile_of_loop[plain->maps[i]->folded->results[p.pack->inner_dims_pos[j]]->value];
    p.attributes = attributes_of(arena, &p);
    packed[i] = p.pack->rank ? write_pack(&writer, &p, kernel->types[i]) : p.source;
  }
  const tp_written product = tp_emit_contraction(&writer, kernel, packed, true);
  if (p.pack->rank == 0) return tp_end_function(&writer, product);
  const tp_written result = tp_begin_op(&writer, p.source.type);
  tp_append(&writer.lines, "linalg.unpack %s%s into %s : %s -> %s\n", product.name, p.attributes,
            p.source.name, product.type_text, result.type_text);
  return tp_end_function(&writer, result);
}

static void *emit(tp_arena *arena, const void *argument) {
  const request *given = argument;
  const tp_layout *layout = given->layout;
  const tp_nest *plain = plain_nest(arena, given);
  tp_text more = {.arena = arena};
  for (size_t i = 0; i < TP_MNK; i++)
    if (layout->tile[i] == TP_DYNAMIC) tp_append(&more, ", %s: index", tile_arguments[i]);
  tp_program *program = TP_NEW(arena, tp_program);
  const char *plain_text = tp_contraction_function(arena, plain, tp_text_string(&more), true);
  for (size_t i = 0; i < TP_COUNT(program->texts); i++) program->texts[i] = plain_text;
  if (!layout->has_tile) return program;

  const tp_pack_geometry *packs[TP_ABC];
  for (size_t i = 0; i < TP_ABC; i++) {
    tp_pack_geometry resized = *layout->packs[i];
    resized.shape = plain->types[i].shape;
    packs[i] = tp_pack_new(arena, &resized);
  }
  const tp_nest *kernel = packed_nest(arena, layout, plain, packs);
  program->texts[TP_PROGRAM_KERNEL] = tp_contraction_function(arena, kernel, "", true);
  program->texts[TP_PROGRAM_PACKED] =
      packed_function(arena, layout, plain, kernel, packs, tp_text_string(&more));
  return program;
}

tp_status tp_layout_emit(tp_context *ctx, const tp_layout *layout, bool for_all_sizes,
                         tp_program **out_program) {
  return tp_object_create(ctx, emit, &(request){layout, for_all_sizes}, out_program);
}
