/* The text of an encoding attribute, in each spelling that IREE has had since 2023. */
#include "base/object.h"
#include "base/table.h"
#include "maps/classify/classification.h"
#include "maps/layout/encoding.h"

#include <string.h>
#include <tileproof/number.h>

typedef struct tensor_shape {
  tp_loc loc; /* Has no source if no tensor type was given. */
  size_t rank;
  int64_t sizes[TP_MAP_MAX_DIMS];
} tensor_shape;

typedef struct reader {
  tp_arena *arena;
  const tp_source *source;
  size_t at;
  tp_table aliases;

  tp_encoding_parts parts;
  bool has_operand, has_user;
  const tp_affine_map *broadcast;
  int64_t narrow[2]; /* matmul_narrow_M and _N, or 0. */
  tensor_shape carrier, original;
} reader;

#define FAIL(r, loc, ...) tp_raise((r)->arena->ctx, TP_INVALID_INPUT, loc, __VA_ARGS__)

/* The name or number that comes next, not yet consumed. May be empty. */
static tp_loc peek(reader *r) {
  r->at = tp_skip_blanks(r->source, r->at);
  return (tp_loc){r->source, r->at,
                  strspn(r->source->text + r->at,
                         "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.#")};
}

static const char *text_at(tp_loc word) {
  return word.source->text + word.offset;
}

static bool is(tp_loc word, const char *text) {
  return word.length == strlen(text) && memcmp(text_at(word), text, word.length) == 0;
}

static tp_loc take(reader *r) {
  const tp_loc word = peek(r);
  r->at += word.length;
  return word;
}

static bool accept(reader *r, char symbol) {
  if (*text_at(peek(r)) != symbol) return false;
  r->at++;
  return true;
}

static void expect(reader *r, char symbol) {
  if (!accept(r, symbol)) FAIL(r, peek(r), "expected '%c' in the encoding", symbol);
}

static void check_room(reader *r, size_t count, size_t capacity) {
  if (count >= capacity) FAIL(r, peek(r), "this list may have at most %zu entries", capacity);
}

static int64_t read_number(reader *r) {
  const tp_loc word = peek(r);
  const size_t length = strspn(text_at(word), "0123456789");
  if (length == 0) FAIL(r, word, "expected a number that is not negative");
  int64_t value = 0;
  for (size_t i = 0; i < length; i++)
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, text_at(word)[i] - '0', &value))
      FAIL(r, word, "the number is too large");
  r->at += length;
  return value;
}

/* integer ::= number (`:` type)? */
static int64_t read_integer(reader *r) {
  const int64_t value = read_number(r);
  if (accept(r, ':')) take(r);
  return value;
}

static tp_dtype read_element_type(reader *r) {
  const tp_loc word = take(r);
  const tp_dtype type = tp_dtype_from_name(text_at(word), word.length);
  if (!type) FAIL(r, word, "expected an element type that tileproof knows");
  return type;
}

static size_t read_choice(reader *r, const char *(*name_of)(size_t), const char *expected) {
  const tp_loc word = take(r);
  for (size_t i = 0; name_of(i); i++)
    if (is(word, name_of(i))) return i;
  FAIL(r, word, "expected %s", expected);
}

/* Up to the end of the element type. */
static tensor_shape read_tensor_head(reader *r) {
  tensor_shape shape = {.loc = take(r)};
  if (!is(shape.loc, "tensor")) FAIL(r, shape.loc, "expected a tensor type");
  expect(r, '<');
  for (char next; (next = *text_at(peek(r))) == '?' || (next >= '0' && next <= '9');) {
    check_room(r, shape.rank, TP_MAP_MAX_DIMS);
    shape.sizes[shape.rank++] = accept(r, '?') ? TP_DYNAMIC : read_number(r);
    expect(r, 'x');
  }
  read_element_type(r);
  return shape;
}

static const tp_affine_map *read_map(reader *r) {
  const tp_loc word = peek(r);
  const bool is_alias = *text_at(word) == '#';
  const tp_affine_map *map = is_alias ? tp_table_get(&r->aliases, text_at(take(r)), word.length)
                                      : tp_affine_read_attribute(r->arena, r->source, &r->at);
  if (!map) FAIL(r, word, "this alias is not defined; put `#name = affine_map<...>` first");
  if (!is_alias) tp_affine_check_limits(r->arena->ctx, map, word);
  return map;
}

/* Drives `[` (entry (`,` entry)*)? `]`: whether an entry follows the `count` read so far. */
static bool has_entry(reader *r, size_t count, size_t capacity) {
  if (count == 0) expect(r, '[');
  if (accept(r, ']')) return false;
  if (count > 0) expect(r, ',');
  check_room(r, count, capacity);
  return true;
}

static tp_map_chain read_chain(reader *r) {
  const tp_loc start = peek(r);
  if (*text_at(start) != '[') return (tp_map_chain){1, {read_map(r)}};
  tp_map_chain chain = {0};
  while (has_entry(r, chain.count, TP_MAX_CHAIN)) chain.maps[chain.count++] = read_map(r);
  if (chain.count == 0) FAIL(r, start, "an operand needs at least one map");
  return chain;
}

/* `array<i64: 4, 32, 32>` */
static void read_rounding(reader *r) {
  if (!is(peek(r), "array")) FAIL(r, peek(r), "expected array<i64: M, N, K>");
  take(r);
  expect(r, '<');
  read_element_type(r);
  for (size_t i = 0; i < TP_COUNT(r->parts.round_dims_to); i++) {
    expect(r, i ? ',' : ':');
    r->parts.round_dims_to[i] = read_number(r);
  }
  expect(r, '>');
  r->parts.has_rounding = true;
}

/* `MATMUL_I8I8I32`, or from late 2023 `MATMUL` beside element_types; either after `BATCH_`. */
static void read_user(reader *r) {
  static const tp_dtype types[][TP_ABC] = {{TP_F32, TP_F32, TP_F32},    {TP_F16, TP_F16, TP_F32},
                                           {TP_F16, TP_F16, TP_F16},    {TP_BF16, TP_BF16, TP_F32},
                                           {TP_BF16, TP_BF16, TP_BF16}, {TP_I8, TP_I8, TP_I32}};
  const tp_loc word = take(r);
  const bool is_batch = *text_at(word) == 'B';
  r->has_user = is(word, is_batch ? "BATCH_MATMUL" : "MATMUL");
  for (size_t i = 0; i < TP_COUNT(types) && !r->has_user; i++) {
    if (!is(word, tp_user_name(r->arena, is_batch, types[i]))) continue;
    memcpy(r->parts.types, types[i], sizeof types[i]);
    r->parts.type_count = TP_ABC;
    r->parts.era = TP_ERA_2023;
    r->has_user = true;
  }
  if (!r->has_user) FAIL(r, word, "expected a user such as MATMUL_F32F32F32");
  const tp_nest *nest = tp_pattern_nest(
      r->arena, tp_claim_pattern(is_batch ? TP_ROW_MAJOR_BATCH_MATMUL : TP_ROW_MAJOR_MATMUL));
  for (size_t i = 0; i < TP_ABC; i++)
    r->parts.chains[i] = (tp_map_chain){1, {nest->maps[i]->folded}};
  r->parts.chain_count = TP_ABC;
}

static void read_value(reader *r, tp_loc key) {
  tp_encoding_parts *parts = &r->parts;
  if (is(key, "operand_index") || is(key, "role")) {
    parts->operand = is(key, "role") ? read_choice(r, tp_encoding_role_name, "LHS, RHS or RESULT")
                                     : (size_t)read_integer(r);
    r->has_operand = true;
  } else if (is(key, "op_type")) {
    parts->op = (tp_encoded_op)read_choice(r, tp_encoded_op_name, "matmul, scaled_matmul or conv");
  } else if (is(key, "user") && parts->chain_count == 0) {
    read_user(r);
  } else if (is(key, "element_types") && parts->type_count == 0) {
    while (has_entry(r, parts->type_count, TP_MAX_ENCODED_OPERANDS))
      parts->types[parts->type_count++] = read_element_type(r);
  } else if (is(key, "original_element_type")) {
    parts->original_element = read_element_type(r);
  } else if (is(key, "original_type")) {
    r->original = read_tensor_head(r);
    expect(r, '>');
  } else if (is(key, "user_indexing_maps")) {
    parts->chain_count = 0;
    while (has_entry(r, parts->chain_count, TP_MAX_ENCODED_OPERANDS))
      parts->chains[parts->chain_count++] = read_chain(r);
    if (parts->era == TP_ERA_2023) FAIL(r, key, "this `user` implies the maps");
  } else if (is(key, "bcast_map")) {
    r->broadcast = read_map(r);
  } else if (is(key, "round_dims_to")) {
    read_rounding(r);
  } else if (is(key, "iteration_sizes")) {
    while (has_entry(r, parts->size_count, TP_MAP_MAX_DIMS))
      parts->sizes[parts->size_count++] = accept(r, '?') ? TP_DYNAMIC : read_integer(r);
    parts->has_sizes = true;
  } else if (is(key, "matmul_narrow_M") || is(key, "matmul_narrow_N")) {
    r->narrow[is(key, "matmul_narrow_N")] = read_integer(r);
  } else {
    FAIL(r, key, "this is no field of an encoding, or conflicts with an earlier one");
  }
}

static void read_fields(reader *r) {
  tp_table seen = {.arena = r->arena};
  expect(r, '<');
  do {
    const tp_loc key = take(r);
    tp_table_entry *entry = tp_table_entry_for(&seen, text_at(key), key.length);
    if (entry->value) FAIL(r, key, "this field is given twice");
    entry->value = entry;
    expect(r, '=');
    read_value(r, key);
  } while (accept(r, ','));
  expect(r, '>');
}

static bool is_encoding(tp_loc word) {
  return is(word, "#iree_encoding.encoding") || is(word, "#iree_linalg_ext.encoding");
}

/* Reads `#name = affine_map<...>` lines, and the `#name =` before the encoding itself. */
static void read_aliases(reader *r) {
  for (tp_loc name; *text_at(name = peek(r)) == '#' && !is_encoding(name);) {
    take(r);
    if (!accept(r, '=')) FAIL(r, name, "expected #iree_encoding.encoding<...>");
    if (is_encoding(peek(r))) return;
    const tp_affine_map *map = read_map(r);
    tp_table_entry_for(&r->aliases, text_at(name), name.length)->value = map;
  }
}

/* Brings bcast_map into the operand's chain, and the narrow sizes of early 2024 into the sizes. */
static void merge_old_fields(reader *r, tp_loc loc) {
  tp_encoding_parts *parts = &r->parts;
  if (parts->era == TP_ERA_2023 && (r->broadcast || parts->has_rounding || parts->has_sizes))
    FAIL(r, loc, "a 2023 encoding has only user, role and original_type");
  if (parts->era != TP_ERA_2023)
    parts->era = parts->has_rounding || r->broadcast ? TP_ERA_2024 : TP_ERA_CURRENT;
  if (r->broadcast) {
    if (parts->operand >= parts->chain_count || parts->chains[parts->operand].count != 1)
      FAIL(r, loc, "bcast_map needs one plain map for its operand in user_indexing_maps");
    parts->chains[parts->operand].maps[parts->chains[parts->operand].count++] = r->broadcast;
  }
  tp_loop_classes classes = {0};
  const tp_affine_map *maps[] = {parts->chains[TP_A].maps[0], parts->chains[TP_B].maps[0],
                                 parts->chains[TP_C].maps[0]};
  if ((!r->narrow[0] && !r->narrow[1]) || parts->has_sizes || parts->has_rounding ||
      parts->chain_count != TP_ABC || !tp_infer_contraction(maps, &classes))
    return;
  parts->has_sizes = true;
  parts->size_count = maps[TP_C]->dim_count;
  for (size_t i = 0; i < parts->size_count; i++) parts->sizes[i] = TP_DYNAMIC;
  for (size_t i = 0; i < TP_COUNT(r->narrow); i++)
    if (r->narrow[i] && classes.loops[TP_CONTRACTION_M + i])
      parts->sizes[tp_lowest_dim(classes.loops[TP_CONTRACTION_M + i])] = r->narrow[i];
}

static void take_tensor_sizes(reader *r, const tp_affine_map *map, const tensor_shape *shape) {
  tp_encoding_parts *parts = &r->parts;
  if (shape->rank != map->result_count)
    FAIL(r, shape->loc, "the tensor has rank %zu, but its map has %zu results", shape->rank,
         map->result_count);
  for (size_t loop = 0; loop < map->dim_count; loop++) {
    const int axis = tp_affine_position_of(map, loop);
    parts->tensor_sizes[loop] = axis == TP_NOT_A_DIM ? TP_DYNAMIC : shape->sizes[axis];
  }
  parts->has_tensor_sizes = true;
  if (parts->era != TP_ERA_2023) return;
  memcpy(parts->sizes, parts->tensor_sizes, sizeof parts->sizes);
  parts->size_count = map->dim_count;
  parts->has_sizes = true;
}

typedef struct named_text {
  const char *name, *text;
} named_text;

static void *parse(tp_arena *arena, const void *argument) {
  const named_text *given = argument;
  reader *r = TP_NEW(arena, reader);
  r->arena = r->aliases.arena = arena;
  r->source = tp_source_create(arena, given->name, given->text, strlen(given->text));
  read_aliases(r);
  if (is(peek(r), "tensor")) {
    r->carrier = read_tensor_head(r);
    expect(r, ',');
  }
  const tp_loc loc = take(r);
  if (!is_encoding(loc)) FAIL(r, loc, "expected #iree_encoding.encoding<...>");
  read_fields(r);
  if (r->carrier.loc.source) expect(r, '>');
  if (peek(r).offset < r->source->size) FAIL(r, peek(r), "unexpected text after the encoding");
  if (!r->has_operand) FAIL(r, loc, "the encoding has neither operand_index nor role");
  merge_old_fields(r, loc);

  tp_encoding *encoding = tp_encoding_new(arena, &r->parts, loc);
  const tensor_shape *shape = r->original.loc.source ? &r->original : &r->carrier;
  if (!shape->loc.source || !tp_encoding_map(encoding)) return encoding;
  take_tensor_sizes(r, tp_encoding_map(encoding)->folded, shape);
  return tp_encoding_new(arena, &r->parts, loc);
}

tp_status tp_encoding_parse(tp_context *ctx, const char *name, const char *text,
                            tp_encoding **out_encoding) {
  return tp_object_create(ctx, parse, &(named_text){name, text}, out_encoding);
}
