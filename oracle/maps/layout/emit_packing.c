/* A packing as MLIR. Each plain operand is padded, split into one axis for each loop, transposed,
 * and merged into its packed axes; the result goes back the same way. */
#include "base/object.h"
#include "maps/classify/body.h"
#include "maps/classify/packing.h"
#include "maps/layout/emit.h"

#include <inttypes.h>
#include <string.h>

/* An operand's loops in some order, with runs of them forming one axis each. */
typedef struct arrangement {
  size_t count;
  size_t loops[TP_MAP_MAX_DIMS], axes[TP_MAP_MAX_DIMS];
} arrangement;

typedef struct emitter {
  tp_arena *arena;
  const tp_packed_loop *loops;
  size_t loop_count;
  size_t plain_loop[TP_MAP_MAX_DIMS];   /* That each loop is a digit of. */
  int64_t inner_sizes[TP_MAP_MAX_DIMS]; /* By plain loop: the product of its static digits. */
  tp_nest *plain;
  tp_writer writer;
  /* For the operand in hand: the dynamic sizes of its loops, and of its plain axes. */
  const char *loop_sizes[TP_MAP_MAX_DIMS], *axis_sizes[TP_MAP_MAX_DIMS];
} emitter;

static void make_plain_nest(emitter *e, const tp_operand_type *packed_types) {
  int64_t sizes[TP_MAP_MAX_DIMS];
  tp_dim_set of_class[TP_CONTRACTION_K + 1] = {0};
  size_t count = 0;
  bool has_batch_in_result = false;
  for (size_t i = 0; i < e->loop_count; i++) {
    const tp_packed_loop *loop = &e->loops[i];
    if (count == 0 || loop->loop_class == TP_CONTRACTION_BATCH || !of_class[loop->loop_class]) {
      of_class[loop->loop_class] |= tp_dim_bit(count);
      e->inner_sizes[count] = 1;
      sizes[count++] = loop->size;
      has_batch_in_result |=
          loop->loop_class == TP_CONTRACTION_BATCH && loop->axis[TP_C] != TP_NO_AXIS;
    } else if (loop->size == 0 ||
               __builtin_mul_overflow(e->inner_sizes[count - 1], loop->size,
                                      &e->inner_sizes[count - 1]) ||
               (sizes[count - 1] != TP_DYNAMIC &&
                __builtin_mul_overflow(sizes[count - 1], loop->size, &sizes[count - 1]))) {
      TP_REJECT(e->arena, "an inner size is zero, or the plain sizes overflow");
    }
    e->plain_loop[i] = count - 1;
  }
  const tp_dim_set batch = of_class[TP_CONTRACTION_BATCH], m = of_class[TP_CONTRACTION_M];
  const tp_dim_set n = of_class[TP_CONTRACTION_N], k = of_class[TP_CONTRACTION_K];
  const tp_dim_set axes[TP_ABC][3] = {
      {batch, m, k}, {batch, k, n}, {has_batch_in_result ? batch : 0, m, n}};
  const tp_affine_map *maps[TP_ABC];
  tp_operand_type types[TP_ABC];
  for (size_t i = 0; i < TP_ABC; i++) {
    maps[i] = tp_affine_projection(e->arena, count, axes[i], TP_COUNT(axes[i]));
    types[i] = tp_type_under(e->arena, maps[i], sizes, packed_types[i].element);
  }
  e->plain = tp_nest_new(e->arena, maps, TP_ABC, NULL);
  tp_nest_assign_types(e->arena, e->plain, types);
  tp_add_matmul_body(e->arena, e->plain);
}

static arrangement arrange(const emitter *e, size_t operand, bool is_packed) {
  const tp_affine_map *plain = e->plain->maps[operand]->folded;
  arrangement order = {0};
  for (size_t axis = 0; axis < e->loop_count; axis++)
    for (size_t i = 0; i < e->loop_count; i++) {
      if (is_packed ? e->loops[i].axis[operand] != axis
                    : tp_affine_position_of(plain, e->plain_loop[i]) != (int)axis)
        continue;
      order.loops[order.count] = i;
      order.axes[order.count++] = axis;
    }
  return order;
}

/* The type with one axis for each loop, and the names of its dynamic sizes. */
static tp_operand_type split_type(const emitter *e, const arrangement *order, tp_dtype element,
                                  const char **out_names) {
  int64_t *shape = TP_NEW_ARRAY(e->arena, int64_t, order->count);
  for (size_t i = 0; i < order->count; i++) {
    shape[i] = e->loops[order->loops[i]].size;
    out_names[i] = e->loop_sizes[order->loops[i]];
  }
  return (tp_operand_type){element, order->count, shape};
}

static const char *groups_text(tp_arena *arena, const arrangement *order) {
  tp_text text = {.arena = arena};
  for (size_t i = 0; i < order->count; i++)
    tp_append(&text, "%s%zu",
              i == 0                                 ? "[["
              : order->axes[i] == order->axes[i - 1] ? ", "
                                                     : "], [",
              i);
  tp_append(&text, "]]");
  return text.chars;
}

static tp_written write_transpose(emitter *e, tp_written value, const arrangement *from,
                                  const arrangement *to) {
  const char *names[TP_MAP_MAX_DIMS];
  int64_t permutation[TP_MAP_MAX_DIMS] = {0};
  for (size_t i = 0; i < to->count; i++)
    while (from->loops[permutation[i]] != to->loops[i]) permutation[i]++;
  const tp_written empty =
      tp_emit_empty(&e->writer, split_type(e, to, value.type.element, names), names);
  const tp_written result = tp_begin_op(&e->writer, empty.type);
  tp_append(&e->writer.lines,
            "linalg.transpose ins(%s : %s) outs(%s : %s) permutation = ", value.name,
            value.type_text, empty.name, empty.type_text);
  tp_append_list(&e->writer.lines, permutation, to->count);
  tp_append(&e->writer.lines, "\n");
  return result;
}

static tp_written rearrange(emitter *e, tp_written value, const arrangement *from,
                            const arrangement *to, tp_operand_type type) {
  if (memcmp(from, to, sizeof *from) == 0) return value;
  if (value.type.rank < from->count) {
    const char *names[TP_MAP_MAX_DIMS];
    const tp_written split = tp_begin_op(&e->writer, split_type(e, from, type.element, names));
    tp_append(&e->writer.lines, "tensor.expand_shape %s %s output_shape %s : %s into %s\n",
              value.name, groups_text(e->arena, from),
              tp_sizes_text(e->arena, split.type.shape, names, from->count), value.type_text,
              split.type_text);
    value = split;
  }
  if (memcmp(from->loops, to->loops, sizeof from->loops) != 0)
    value = write_transpose(e, value, from, to);
  if (type.rank == to->count) return value;
  const tp_written merged = tp_begin_op(&e->writer, type);
  tp_append(&e->writer.lines, "tensor.collapse_shape %s %s : %s into %s\n", value.name,
            groups_text(e->arena, to), value.type_text, merged.type_text);
  return merged;
}

static const char *repeated(tp_arena *arena, const char *item, size_t count) {
  tp_text text = {.arena = arena};
  for (size_t i = 0; i < count; i++) tp_append(&text, "%s%s", i ? ", " : "", item);
  return tp_text_string(&text);
}

/* Names the operand's dynamic sizes, and pads each of them to whole tiles. */
static tp_written write_padded(emitter *e, tp_written value, const arrangement *plain) {
  tp_text high = {.arena = e->arena}, indices = {.arena = e->arena};
  bool needs_padding = false;
  for (size_t i = 0; i < plain->count; i++) {
    const size_t loop = plain->loops[i], axis = plain->axes[i];
    if (i && axis == plain->axes[i - 1]) continue;
    const int64_t inner = e->inner_sizes[e->plain_loop[loop]];
    const char *padding = "0";
    if (e->loops[loop].size == TP_DYNAMIC)
      e->loop_sizes[loop] = e->axis_sizes[axis] = tp_emit_dim(&e->writer, value, axis);
    if (e->loops[loop].size == TP_DYNAMIC && inner > 1) {
      e->loop_sizes[loop] = tp_write_op(
          &e->writer,
          tp_format(e->arena, "affine.apply affine_map<()[s0] -> (s0 ceildiv %" PRId64 ")>()[%s]",
                    inner, e->axis_sizes[axis]));
      padding =
          tp_write_op(&e->writer, tp_format(e->arena,
                                            "affine.apply affine_map<()[s0, s1] -> (s0 * %" PRId64
                                            " - s1)>()[%s, %s]",
                                            inner, e->loop_sizes[loop], e->axis_sizes[axis]));
      needs_padding = true;
    }
    tp_append(&high, "%s%s", axis ? ", " : "", padding);
    tp_append(&indices, "%s%%i%zu: index", axis ? ", " : "", axis);
  }
  if (!needs_padding) return value;
  const char *zero = tp_emit_zero(&e->writer, value.type.element);
  const tp_written padded = tp_begin_op(&e->writer, value.type);
  tp_append(&e->writer.lines,
            "tensor.pad %s low[%s] high[%s] {\n  ^bb0(%s):\n    tensor.yield %s : %s\n"
            "  } : %s to %s\n",
            value.name, repeated(e->arena, "0", value.type.rank), high.chars, indices.chars, zero,
            tp_signless_name(value.type.element), value.type_text, padded.type_text);
  return padded;
}

static tp_written write_unpadded(emitter *e, tp_written value) {
  const size_t rank = value.type.rank;
  const tp_written slice = tp_begin_op(&e->writer, value.type);
  tp_append(&e->writer.lines, "tensor.extract_slice %s[%s] %s [%s] : %s to %s\n", value.name,
            repeated(e->arena, "0", rank),
            tp_sizes_text(e->arena, value.type.shape, e->axis_sizes, rank),
            repeated(e->arena, "1", rank), value.type_text, slice.type_text);
  return slice;
}

static const char *packed_function(emitter *e, const tp_nest *kernel) {
  tp_written operands[TP_ABC], packed[TP_ABC], padded;
  arrangement plain, tiled;
  e->writer = tp_begin_function(e->arena, e->plain, "", operands);
  for (size_t i = 0; i < TP_ABC; i++) {
    plain = arrange(e, i, false);
    tiled = arrange(e, i, true);
    padded = write_padded(e, operands[i], &plain);
    packed[i] = rearrange(e, padded, &plain, &tiled, kernel->types[i]);
  }
  const tp_written product = tp_emit_contraction(&e->writer, kernel, packed, false);
  const tp_written result = rearrange(e, product, &tiled, &plain, padded.type);
  const bool was_padded = padded.name != operands[TP_C].name;
  return tp_end_function(&e->writer, was_padded ? write_unpadded(e, result) : result);
}

typedef struct request {
  const tp_packing *packing;
  const tp_operand_type *types;
} request;

static void *emit(tp_arena *arena, const void *argument) {
  const request *given = argument;
  const tp_packed_loops packed =
      tp_packing_loops(arena, given->packing, given->types, TP_CHECK_OUTER_DYNAMIC);
  if (packed.broken) TP_REJECT(arena, "%s", packed.message);
  tp_nest *kernel = tp_packed_nest(arena, &packed, given->types);
  tp_add_matmul_body(arena, kernel);
  emitter e = {.arena = arena, .loops = packed.loops.items, .loop_count = packed.loops.count};
  make_plain_nest(&e, given->types);

  tp_program *program = TP_NEW(arena, tp_program);
  program->texts[TP_PROGRAM_PLAIN] = tp_contraction_function(arena, e.plain, "", true);
  program->texts[TP_PROGRAM_PACKED] = packed_function(&e, kernel);
  program->texts[TP_PROGRAM_KERNEL] = tp_contraction_function(arena, kernel, "", false);
  return program;
}

tp_status tp_packing_emit(tp_context *ctx, const tp_packing *packing,
                          const tp_operand_type types[3], tp_program **out_program) {
  return tp_object_create(ctx, emit, &(request){packing, types}, out_program);
}
