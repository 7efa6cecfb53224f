/* Checking, printing and cloning encodings. */
#include "maps/layout/encoding.h"

#include "base/object.h"
#include "maps/layout/emit.h"

#include <inttypes.h>
#include <string.h>
#include <tileproof/number.h>

const char *tp_encoded_op_name(size_t op) {
  static const char *const names[] = {"matmul", "scaled_matmul", "conv"};
  return op < TP_COUNT(names) ? names[op] : NULL;
}

const char *tp_encoding_role_name(size_t operand) {
  static const char *const names[] = {"LHS", "RHS", "RESULT"};
  return operand < TP_COUNT(names) ? names[operand] : NULL;
}

const char *tp_user_name(tp_arena *arena, bool is_batch, const tp_dtype types[TP_ABC]) {
  tp_text name = {.arena = arena};
  tp_append(&name, "%sMATMUL_%s%s%s", is_batch ? "BATCH_" : "", tp_dtype_name(types[TP_A]),
            tp_dtype_name(types[TP_B]), tp_dtype_name(types[TP_C]));
  for (char *at = name.chars; *at; at++)
    if (*at >= 'a' && *at <= 'z') *at = (char)(*at - 'a' + 'A');
  return name.chars;
}

static const char *flaw_of_maps(const tp_encoding_parts *parts) {
  if (parts->chain_count == 0) return parts->has_sizes ? "iteration_sizes needs maps" : NULL;
  if (parts->chain_count != parts->type_count)
    return "there must be one map, or list of maps, for each element type";
  const size_t loop_count = parts->chains[0].maps[0]->dim_count;
  for (size_t i = 0; i < parts->chain_count; i++) {
    const tp_map_chain *chain = &parts->chains[i];
    if (chain->maps[0]->dim_count != loop_count) return "the operands' maps differ in their dims";
    for (size_t j = 1; j < chain->count; j++)
      if (chain->maps[j]->dim_count != chain->maps[j - 1]->result_count)
        return "a broadcast map must have one dim for each result of the map before it";
  }
  if (parts->has_sizes && parts->size_count != loop_count)
    return "iteration_sizes must have one entry for each loop";
  return NULL;
}

static const char *flaw_of(const tp_encoding_parts *parts) {
  if (!tp_encoded_op_name(parts->op)) return "the op type is not valid";
  if (parts->op == TP_ENCODED_MATMUL && parts->type_count != TP_ABC)
    return "a matmul has three element types";
  if (parts->operand >= parts->type_count) return "the operand index is past the last operand";
  for (size_t i = 0; i < parts->type_count; i++)
    if (!tp_dtype_name(parts->types[i])) return "an element type is not valid";
  if (parts->has_sizes && parts->has_rounding)
    return "iteration_sizes replaced round_dims_to; give one of them";
  for (size_t i = 0; i < parts->size_count; i++)
    if (parts->sizes[i] < 0 && parts->sizes[i] != TP_DYNAMIC) return "a size is negative";
  for (size_t i = 0; parts->has_rounding && i < TP_COUNT(parts->round_dims_to); i++)
    if (parts->round_dims_to[i] < 1) return "round_dims_to must be positive";
  return flaw_of_maps(parts);
}

static void print_2023(tp_text *text, const tp_encoding *encoding) {
  const tp_encoding_parts *parts = &encoding->parts;
  const tp_affine_map *map = parts->chains[parts->operand].maps[0];
  tp_append(text, "#iree_linalg_ext.encoding<user = %s, role = %s",
            tp_user_name(text->arena, map->result_count == 3, parts->types),
            tp_encoding_role_name(parts->operand));
  if (parts->has_sizes)
    tp_append(text, ", original_type = %s",
              tp_type_text(text->arena, tp_type_under(text->arena, map, parts->sizes,
                                                      parts->types[parts->operand])));
  tp_append(text, ">");
}

static void print_chain(tp_text *text, const tp_map_chain *chain, size_t count) {
  for (size_t i = 0; i < count; i++)
    tp_append(text, "%saffine_map<%s>",
              i           ? ", "
              : count > 1 ? "["
                          : "",
              tp_affine_text(text->arena, chain->maps[i]));
  if (count > 1) tp_append(text, "]");
}

static void print_fields(tp_text *text, const tp_encoding_parts *parts) {
  const bool is_2024 = parts->era == TP_ERA_2024;
  tp_append(text, "#iree_encoding.encoding<operand_index = %zu : index, op_type = %s, ",
            parts->operand, tp_encoded_op_name(parts->op));
  for (size_t i = 0; i < parts->type_count; i++)
    tp_append(text, "%s%s", i ? ", " : "element_types = [", tp_dtype_name(parts->types[i]));
  tp_append(text, "]");
  if (parts->original_element)
    tp_append(text, ", original_element_type = %s", tp_dtype_name(parts->original_element));
  for (size_t i = 0; i < parts->chain_count; i++) {
    tp_append(text, i ? ", " : ", user_indexing_maps = [");
    const bool has_bcast_map = is_2024 && i == parts->operand && parts->chains[i].count == 2;
    print_chain(text, &parts->chains[i], has_bcast_map ? 1 : parts->chains[i].count);
  }
  if (parts->chain_count) tp_append(text, "]");
  if (is_2024 && parts->chains[parts->operand].count == 2)
    tp_append(text, ", bcast_map = affine_map<%s>",
              tp_affine_text(text->arena, parts->chains[parts->operand].maps[1]));
  if (parts->has_rounding)
    tp_append(text, ", round_dims_to = array<i64: %" PRId64 ", %" PRId64 ", %" PRId64 ">",
              parts->round_dims_to[0], parts->round_dims_to[1], parts->round_dims_to[2]);
  if (parts->has_sizes) {
    tp_append(text, ", iteration_sizes = ");
    tp_append_list(text, parts->sizes, parts->size_count);
  }
  tp_append(text, ">");
}

/* A loop's class follows from the operands that it indexes. */
static void name_user(tp_arena *arena, tp_encoding *encoding) {
  const tp_encoding_parts *parts = &encoding->parts;
  tp_dim_set loops[TP_ABC];
  if (parts->op != TP_ENCODED_MATMUL || parts->chain_count != TP_ABC) return;
  for (size_t i = 0; i < TP_ABC; i++) {
    if (!tp_affine_is_projected_permutation(parts->chains[i].maps[0])) return;
    loops[i] = tp_affine_dims(parts->chains[i].maps[0]);
  }
  const tp_dim_set batch = loops[TP_A] & loops[TP_B] & loops[TP_C];
  for (size_t i = 0; i < TP_ABC; i++)
    if (tp_count_dims(loops[i] & loops[(i + 1) % TP_ABC] & ~batch) != 1) return;
  if (tp_count_dims(batch) > 1 ||
      parts->chains[TP_A].maps[0]->dim_count != TP_ABC + tp_count_dims(batch))
    return;
  encoding->has_batch = batch != 0;
  encoding->user = tp_user_name(arena, encoding->has_batch, parts->types);
}

static const tp_map *broadcast_of(tp_arena *arena, const tp_map_chain *chain) {
  if (chain->count < 2) return NULL;
  const tp_affine_map *composed = chain->maps[1];
  for (size_t i = 2; i < chain->count; i++)
    composed = tp_affine_compose(arena, chain->maps[i], composed);
  return tp_map_new(arena, composed);
}

tp_encoding *tp_encoding_new(tp_arena *arena, const tp_encoding_parts *given, tp_loc loc) {
  const char *flaw = flaw_of(given);
  if (flaw) tp_raise(arena->ctx, TP_INVALID_INPUT, loc, "invalid encoding: %s", flaw);
  tp_encoding *encoding = TP_NEW(arena, tp_encoding);
  tp_encoding_parts *parts = &encoding->parts;
  *parts = *given;
  const tp_map **first_maps = TP_NEW_ARRAY(arena, const tp_map *, parts->chain_count);
  for (size_t i = 0; i < parts->chain_count; i++) {
    tp_map_chain *chain = &parts->chains[i];
    for (size_t j = 0; j < chain->count; j++)
      chain->maps[j] = tp_map_new(arena, chain->maps[j])->folded;
    const tp_map *broadcast = broadcast_of(arena, chain);
    const tp_affine_map *composed =
        broadcast ? tp_affine_compose(arena, broadcast->folded, chain->maps[0]) : chain->maps[0];
    if (i == parts->operand) encoding->broadcast = broadcast;
    first_maps[i] = tp_map_new(arena, chain->maps[0]);
    encoding->composed[i] = tp_map_new(arena, composed);
  }
  encoding->fields = (tp_encoding_fields){sizeof(tp_encoding_fields),
                                          parts->operand,
                                          parts->op,
                                          parts->type_count,
                                          parts->types,
                                          parts->chain_count ? first_maps : NULL,
                                          parts->has_sizes ? parts->sizes : NULL,
                                          parts->has_rounding ? parts->round_dims_to : NULL};
  tp_text text = {.arena = arena};
  if (parts->era == TP_ERA_2023)
    print_2023(&text, encoding);
  else
    print_fields(&text, parts);
  encoding->text = text.chars;
  name_user(arena, encoding);
  return encoding;
}

static void *create(tp_arena *arena, const void *given) {
  tp_encoding_fields fields = TP_ENCODING_FIELDS_INIT;
  tp_read_options(arena->ctx, &fields, sizeof fields, given);
  if (!fields.element_types || fields.operand_count - 1 >= TP_MAX_ENCODED_OPERANDS)
    TP_REJECT(arena, "an encoding needs from 1 to %d element types", TP_MAX_ENCODED_OPERANDS);
  tp_encoding_parts parts = {.era = fields.round_dims_to ? TP_ERA_2024 : TP_ERA_CURRENT,
                             .operand = fields.operand,
                             .op = fields.op,
                             .type_count = fields.operand_count,
                             .chain_count = fields.maps ? fields.operand_count : 0,
                             .has_sizes = fields.iteration_sizes != NULL,
                             .has_rounding = fields.round_dims_to != NULL};
  memcpy(parts.types, fields.element_types, fields.operand_count * sizeof *parts.types);
  for (size_t i = 0; fields.maps && i < fields.operand_count; i++)
    parts.chains[i] = (tp_map_chain){1, {fields.maps[i]->written}};
  if (fields.iteration_sizes && fields.maps) {
    parts.size_count = tp_map_dim_count(fields.maps[0]);
    memcpy(parts.sizes, fields.iteration_sizes, parts.size_count * sizeof *parts.sizes);
  }
  if (fields.round_dims_to)
    memcpy(parts.round_dims_to, fields.round_dims_to, sizeof parts.round_dims_to);
  return tp_encoding_new(arena, &parts, TP_NOWHERE);
}

tp_status tp_encoding_create(tp_context *ctx, const tp_encoding_fields *fields,
                             tp_encoding **out_encoding) {
  return tp_object_create(ctx, create, fields, out_encoding);
}

static void *create_from_parts(tp_arena *arena, const void *parts) {
  return tp_encoding_new(arena, parts, TP_NOWHERE);
}

tp_status tp_encoding_for_operand(tp_context *ctx, const tp_encoding *encoding, size_t operand,
                                  tp_encoding **out_encoding) {
  tp_encoding_parts parts = encoding->parts;
  /* A bcast_map speaks of its own operand only. */
  if (parts.era == TP_ERA_2024 && parts.chain_count && operand != parts.operand)
    parts.chains[parts.operand].count = 1;
  parts.operand = operand;
  return tp_object_create(ctx, create_from_parts, &parts, out_encoding);
}

tp_status tp_encoding_with_broadcast(tp_context *ctx, const tp_encoding *encoding,
                                     const tp_map *broadcast, tp_encoding **out_encoding) {
  tp_encoding_parts parts = encoding->parts;
  *out_encoding = NULL;
  if (broadcast && (parts.chain_count == 0 || parts.era == TP_ERA_2023))
    return tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE, "a broadcast needs user_indexing_maps");
  tp_map_chain *chain = &parts.chains[parts.operand];
  if (chain->count) chain->count = 1;
  if (broadcast) chain->maps[chain->count++] = broadcast->written;
  return tp_object_create(ctx, create_from_parts, &parts, out_encoding);
}

void tp_encoding_destroy(tp_encoding *encoding) {
  if (encoding) tp_arena_release(&encoding->storage);
}

tp_era tp_encoding_era(const tp_encoding *encoding) {
  return encoding->parts.era;
}
const char *tp_encoding_text(const tp_encoding *encoding) {
  return encoding->text;
}
const tp_encoding_fields *tp_encoding_get_fields(const tp_encoding *encoding) {
  return &encoding->fields;
}
const tp_map *tp_encoding_map(const tp_encoding *encoding) {
  return encoding->composed[encoding->parts.operand];
}
const tp_map *tp_encoding_broadcast(const tp_encoding *encoding) {
  return encoding->broadcast;
}
const char *tp_encoding_attribute_name(const tp_encoding *encoding) {
  return encoding->parts.era == TP_ERA_2023 ? "iree_linalg_ext.encoding" : "iree_encoding.encoding";
}
const char *tp_encoding_user_name(const tp_encoding *encoding) {
  return encoding->user;
}
bool tp_encoding_user_is_matmul(const tp_encoding *encoding) {
  return encoding->user && !encoding->has_batch;
}
bool tp_encoding_user_is_batch_matmul(const tp_encoding *encoding) {
  return encoding->user && encoding->has_batch;
}
int tp_encoding_axis_of(const tp_encoding *encoding, size_t loop) {
  const tp_map *map = tp_encoding_map(encoding);
  return map && loop < map->folded->dim_count ? tp_affine_position_of(map->folded, loop) : -1;
}
