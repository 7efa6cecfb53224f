/* Casts to AMD's raw buffers, and the copies that the lanes of a subgroup make together. */
#include "mlir/dialects/iree/gpu.h"

#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/iree.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/opaque.h"

#include <stdlib.h>
#include <string.h>

/* Casts: `%source option(%value)... flag... attr-dict : type (to type)?` */

static void parse_cast(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  while (tp_word_length(p)) {
    const char *name = tp_parse_word(p);
    if (!tp_lists_word("cacheSwizzleStride boundsCheck resetOffset", name))
      tp_op_unsupported(p->ctx, op, "it is not supported with `%s`", name);
    if (tp_peek(p, "(")) tp_skip_group(p);
    if (strcmp(name, "resetOffset") == 0) tp_set_integer(p, op, name, 1);
  }
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  const tp_type *type = tp_parse_type_of(p, source);
  tp_add_result(p, op, tp_accept(p, "to") ? tp_parse_type(p) : type);
}

static void lower_resource_cast(tp_lowering *l, const tp_operation *op) {
  tp_check_same_type(l, op, tp_operand_type(l, op, 0), tp_result_type(l, op, 0));
  tp_set_result(l, op, 0, tp_operand(l, op, 0));
}

/* The hardware gives an access out of bounds a meaning, so a fault that is found may be none. */
static void note_raw_buffer(tp_lowering *l, const tp_operation *op) {
  tp_count_only_proof(l, op->loc, "an access out of the bounds of a raw buffer");
  tp_note_assumption(l->function, "no access to a raw buffer is out of bounds");
}

static void lower_raw_cast(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_memref *buffer = tp_buffer_operand(l, op, 0);
  const tp_integers segments = tp_get_integers(l->arena, op, "operandSegmentSizes");
  if ((segments.count > 1 && segments.items[1]) || buffer->choices.count != 1)
    tp_op_unsupported(l->ctx, op, "it is supported only on one buffer, without `validBytes`");
  note_raw_buffer(l, op);
  if (tp_has_attr(op, "resetOffset")) {
    const tp_expr *origin = buffer->choices.items[0].place->origin,
                  *offset = tp_layout_of(l, buffer).offset;
    tp_pick *picks = TP_NEW_ARRAY(l->arena, tp_pick, buffer->rank);
    for (size_t d = 0; d < buffer->rank; d++)
      picks[d] = (tp_pick){tp_index(core, 0), tp_index(core, 1), d};
    buffer = tp_view_of(l, buffer,
                        (tp_place){TP_PLACE_PICKED, .rank = buffer->rank, .shape = buffer->shape,
                                   .picks = picks,
                                   .origin = origin ? tp_add(core, origin, offset) : offset});
  }
  tp_set_buffer_result(l, op, 0, buffer);
}

/* Subgroups */

const tp_expr *tp_lane_of_loop(tp_lowering *l, const tp_loop_nest *loops) {
  static const char key[] = "subgroup_size =";
  const tp_attr *mapping = tp_find_attr(&loops->op->attrs, "mapping"),
                *translation = tp_find_attr(&l->func->attrs, "translation_info");
  const char *size = translation && translation->text ? strstr(translation->text, key) : NULL;
  const char *unit = mapping && mapping->items.count == 1 ? mapping->items.items[0]->name : NULL;
  if (!size || !unit || loops->rank != 1 || loops->shown[0] != loops->counters[0] ||
      !tp_lists_word("gpu.thread gpu.lane iree_gpu.lane_id", unit))
    return NULL;
  const bool is_whole =
      loops->trip_counts[0] == tp_index(l->core, strtoll(size + strlen(key), NULL, 10));
  return is_whole ? loops->counters[0] : NULL;
}

static const tp_expr *lane_at(tp_lowering *l, const tp_operation *op) {
  if (!l->lane || l->function->scope->variable != l->lane)
    tp_op_unsupported(l->ctx, op, "it is supported only right within a loop over one subgroup");
  return l->lane;
}

/* `%source[indices]? into %init lane(%lane) (in_bounds [...])? attr-dict : types` */
static void parse_dma(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  tp_expect(p, "into");
  tp_parse_operand(p, op);
  tp_expect(p, "lane");
  tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "in_bounds")) tp_set_attr(p, op, "in_bounds", tp_parse_attr(p));
  tp_parse_operand_types(p, op, op->operands.count);
  if (tp_accept(p, "->")) tp_add_result(p, op, tp_parse_type(p));
}

const tp_tensor *tp_gathered_by_dma(tp_lowering *l, const tp_operation *op, const tp_tensor *init) {
  tp_core *core = l->core;
  const size_t count = op->operands.count, index_count = count - 3;
  const tp_expr *lane = lane_at(l, op);
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_integers in_bounds = tp_get_integers(l->arena, op, "in_bounds");
  if (op->results.count || source->rank != init->rank || source->type != init->type ||
      index_count > init->rank || tp_scalar_operand(l, op, count - 1, TP_INDEX) != lane)
    tp_op_unsupported(l->ctx, op, "it is supported between like operands, for the loop's own lane");
  const tp_expr **at = tp_indices(core, init->rank, init->shape),
                **from = TP_COPY_ARRAY(l->arena, const tp_expr *, at, init->rank),
                *is_inside = tp_bool(core, true);
  for (size_t d = 0; d < init->rank; d++) {
    const bool is_padded = d < in_bounds.count && !in_bounds.items[d];
    const tp_tensor *indices = d < index_count ? tp_operand(l, op, 1 + d) : NULL;
    if (indices && (indices->rank != 1 || tp_is_float(indices->type)))
      tp_op_invalid(l->ctx, op, "it needs integer indices of rank 1");
    if (indices || !is_padded)
      tp_limit(l->function,
               tp_eq(core, init->shape[d], indices ? indices->shape[0] : source->shape[d]),
               "a gather's destination has other sizes than what is gathered");
    if (indices) from[d] = tp_convert(core, TP_OP_CAST, TP_INDEX, tp_read(core, indices, &at[d]));
    const tp_expr *is_there = tp_in_range(core, from[d], source->shape[d]);
    if (is_padded) is_inside = tp_and(core, is_inside, is_there);
    if (is_padded || !indices) continue;
    tp_enter_range(l->function, at[d], init->shape[d]);
    tp_require(l->function, is_there, "index {} is outside a dimension of size {}", from[d],
               source->shape[d]);
    tp_leave(l->function);
  }
  const tp_expr *element =
      tp_select(core, is_inside, tp_read(core, source, from), tp_integer(core, init->type, 0));
  if (tp_uses(element, lane))
    tp_op_unsupported(l->ctx, op, "it is not supported where the lanes have other operands");
  return tp_computed(core, init->rank, init->shape, at, element);
}

/* Lane 0 stands for them all. */
static void lower_dma(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  if (op->operands.count < 3) tp_check_operand_count(l, op, 3);
  const tp_memref *buffer = tp_buffer_operand(l, op, op->operands.count - 2);
  const tp_tensor *old = tp_load_all(l, buffer), *new = tp_gathered_by_dma(l, op, old);
  const tp_expr *is_first = tp_eq(core, l->lane, tp_index(core, 0));
  tp_enter_guard(l->function, is_first);
  tp_touch_all(l, tp_buffer_operand(l, op, 0), NULL, 0, TP_READS);
  tp_touch_all(l, buffer, NULL, 0, TP_WRITES);
  tp_leave(l->function);
  const tp_expr **at = tp_indices(core, old->rank, old->shape);
  tp_store_all(
      l, buffer,
      tp_computed(core, old->rank, old->shape, at,
                  tp_select(core, is_first, tp_read(core, new, at), tp_read(core, old, at))));
}

/* `%source[indices], %destination[indices] attr-dict : transfer type, types` */
static void parse_gather_to_lds(tp_parser *p, tp_operation *op) {
  if (tp_peek(p, "async")) tp_op_unsupported(p->ctx, op, "it is not supported with `async`");
  const tp_ssa *source = tp_parse_element(p, op);
  tp_expect(p, ",");
  const tp_ssa *destination = tp_parse_element(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_set_attr(p, op, "transferType", tp_parse_attr(p));
  tp_expect(p, ",");
  tp_parse_type_of(p, source);
  tp_expect(p, ",");
  tp_parse_type_of(p, destination);
}

/* How many elements past the memref's first one lies the one that is named after operand `base`. */
static const tp_expr *position_at(tp_lowering *l, const tp_operation *op, size_t base) {
  const tp_memref *buffer = tp_buffer_operand(l, op, base);
  const tp_expr **index = tp_index_operands(l, op, base + 1, buffer->rank),
                *position = tp_index(l->core, 0);
  const tp_addressing layout = tp_layout_of(l, buffer);
  for (size_t d = 0; d < buffer->rank; d++)
    position = tp_add(l->core, position, tp_mul(l->core, index[d], layout.strides[d]));
  return position;
}

static const tp_memref *run_at(tp_lowering *l, const tp_memref *buffer, const tp_expr *position,
                               const tp_expr *width) {
  const tp_expr *one = tp_index(l->core, 1),
                *start = tp_add(l->core, tp_layout_of(l, buffer).offset, position);
  return tp_reinterpret(l, buffer, buffer->type, 1, &width,
                        (tp_addressing){start, TP_COPY_ARRAY(l->arena, const tp_expr *, &one, 1)},
                        false);
}

/* The lane that runs the op. All lanes of its subgroup must name the same `destination`. */
static const tp_expr *lane_writing_to(tp_lowering *l, const tp_operation *op,
                                      const tp_expr *destination) {
  tp_core *core = l->core;
  const tp_threads *threads = l->threads;
  const bool is_thread = threads && threads->mode == TP_ALL_THREADS && threads->knows_lanes;
  const tp_expr *lane = is_thread
                            ? tp_own_digit(l, (tp_thread_digit){tp_subgroup_size(l, op), 1, NULL})
                            : lane_at(l, op);
  if (is_thread ? destination->flags & TP_MAY_BE_UNDEFINED : tp_uses(destination, lane))
    tp_op_unsupported(l->ctx, op, "it is supported only for one destination for all lanes");
  if (!is_thread) return lane;
  const tp_expr *first = tp_sub(core, threads->linear_id, lane);
  tp_limit(l->function, tp_eq(core, destination, tp_for_thread(l, destination, &first)),
           "the lanes of a subgroup name different destinations");
  return lane;
}

/* A descriptor gives zeros past the end of the memref that it was made for. It takes an offset of
 * 32 bits. Only for a dense argument is that end taken as known. */
static const tp_expr *is_past_raw_buffer(tp_lowering *l, const tp_operation *op,
                                         const tp_expr *position) {
  tp_core *core = l->core;
  const tp_memref *buffer = tp_buffer_operand(l, op, 0);
  const tp_place *place = buffer->choices.count == 1 ? buffer->choices.items[0].place : NULL;
  const tp_expr *const *strides = tp_layout_of(l, buffer).strides;
  const bool is_dense =
      buffer->rank && memcmp(strides, tp_row_major_strides(core, buffer->rank, buffer->shape),
                             buffer->rank * sizeof *strides) == 0;
  if (!tp_operand_type(l, op, 0)->is_raw_buffer || op->operands.items[0]->producer || !place ||
      place->parent || !is_dense || !tp_is_pure(position))
    return tp_bool(core, false);
  const tp_expr *is_past = tp_le(core, tp_product(core, buffer->rank, buffer->shape), position);
  if (!tp_is_false(is_past))
    tp_note_assumption(l->function, "a raw buffer that is an argument gives zeros past its end");
  return tp_and(
      core, is_past,
      tp_lt(core, position, tp_index(core, INT32_MAX / (int64_t)tp_dtype_size(buffer->type))));
}

/* Each lane reads where it likes, and the lanes write one after the other. */
static void lower_gather_to_lds(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *source = tp_operand_type(l, op, 0),
                *destination = tp_operand_type(l, op, 1 + source->rank),
                *unit = tp_get_attr(l->ctx, op, "transferType", TP_ATTR_TYPE)->type;
  const int64_t count = unit->rank == 1 ? unit->shape[0] : 1;
  /* Less than a word for each lane still takes a word of the destination. */
  if (unit->rank > 1 || unit->dtype == TP_DTYPE_NONE || unit->dtype != source->dtype ||
      unit->dtype != destination->dtype ||
      (count != 32 / (int64_t)tp_dtype_bits(unit->dtype) &&
       count != 128 / (int64_t)tp_dtype_bits(unit->dtype)))
    tp_op_unsupported(l->ctx, op, "it is supported for 4 or 16 bytes of the buffers' own type");
  tp_count_only_proof(l, op->loc, "an access out of the bounds of a raw buffer");
  const tp_expr *width = tp_index(core, count), *read_at = position_at(l, op, 0),
                *written_at = position_at(l, op, 1 + source->rank),
                *lane = lane_writing_to(l, op, written_at),
                *is_past = is_past_raw_buffer(l, op, read_at);
  if (l->role == TP_ROLE_BEFORE) note_raw_buffer(l, op);
  const tp_memref *to = run_at(l, tp_buffer_operand(l, op, 1 + source->rank),
                               tp_add(core, written_at, tp_mul(core, lane, width)), width);
  tp_touch_all(l, to, NULL, 0, TP_WRITES);
  const bool may_be_past = !tp_is_false(is_past);
  if (may_be_past) tp_enter_guard(l->function, tp_not(core, is_past));
  const tp_memref *from = run_at(l, tp_buffer_operand(l, op, 0), read_at, width);
  tp_touch_all(l, from, NULL, 0, TP_READS);
  if (may_be_past) tp_leave(l->function);
  const tp_expr **at = tp_indices(core, 1, &width);
  tp_store_all(l, to,
               tp_computed(core, 1, &width, at,
                           tp_select(core, is_past, tp_integer(core, to->type, 0),
                                     tp_load_element(l, from, at))));
}

/* `%source[indices] to %destination[indices], type (in_bounds [...])? attr-dict : types` */
static void parse_async_dma(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_element(p, op);
  tp_expect(p, "to");
  const tp_ssa *destination = tp_parse_element(p, op);
  tp_expect(p, ",");
  tp_set_attr(p, op, "transfer_type", tp_parse_attr(p));
  while (tp_peek(p, "in_bounds") || tp_peek(p, "permutation_map")) {
    const char *name = tp_parse_word(p);
    tp_set_attr(p, op, name, tp_parse_attr(p));
  }
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, source);
  if (tp_peek(p, "[")) tp_skip_group(p);
  tp_expect(p, ",");
  tp_parse_type_of(p, destination);
  if (tp_accept(p, "->")) tp_add_result(p, op, tp_parse_type(p));
}

static bool copies_a_box(tp_lowering *l, const tp_operation *op, const tp_type *box) {
  const tp_integers in_bounds = tp_get_integers(l->arena, op, "in_bounds");
  bool holds = op->operands.count == 2 * (1 + box->rank) && !tp_has_attr(op, "permutation_map");
  for (size_t i = 0; i < in_bounds.count; i++) holds &= in_bounds.items[i] != 0;
  for (size_t i = 0; holds && i < op->operands.count; i++) {
    const tp_type *type = op->operands.items[i]->type;
    holds = i % (1 + box->rank)
                ? type->kind == TP_TYPE_SCALAR
                : type->is_buffer && type->rank == box->rank && type->dtype == box->dtype;
  }
  return holds;
}

static const tp_memref *box_at(tp_lowering *l, const tp_operation *op, size_t base,
                               const tp_type *box, tp_access_kind kind) {
  tp_core *core = l->core;
  const tp_expr **shape = tp_shape_of_type(l, op, box, NULL),
                **corner = tp_index_operands(l, op, base + 1, box->rank);
  tp_pick *picks = TP_NEW_ARRAY(l->arena, tp_pick, box->rank);
  tp_require_element(l, op->operands.items[base], corner, box->rank, kind);
  for (size_t d = 0; d < box->rank; d++) {
    picks[d] = (tp_pick){corner[d], tp_index(core, 1), d};
    corner[d] = tp_add(core, corner[d], tp_index(core, box->shape[d] - 1));
  }
  tp_require_element(l, op->operands.items[base], corner, box->rank, kind);
  const tp_memref *view =
      tp_view_of(l, tp_buffer_operand(l, op, base),
                 (tp_place){TP_PLACE_PICKED, .rank = box->rank, .shape = shape, .picks = picks});
  tp_touch_all(l, view, NULL, 0, kind);
  return view;
}

/* The copy is taken as done at once. That a barrier follows it is checked as for any write. */
static void lower_async_dma(tp_lowering *l, const tp_operation *op) {
  const tp_type *box = tp_get_attr(l->ctx, op, "transfer_type", TP_ATTR_TYPE)->type;
  if (!copies_a_box(l, op, box)) {
    tp_lower_unmodelled(l, op);
    return;
  }
  note_raw_buffer(l, op);
  const tp_memref *from = box_at(l, op, 0, box, TP_READS);
  tp_store_all(l, box_at(l, op, 1 + box->rank, box, TP_WRITES), tp_load_all(l, from));
}

const tp_op_def tp_gpu_ops[] = {
    {"iree_gpu.buffer_resource_cast", parse_cast, lower_resource_cast, .operands = 1,
     .is_variadic = true},
    {"amdgpu.fat_raw_buffer_cast", parse_cast, lower_raw_cast, .operands = 1, .is_variadic = true,
     .memory = TP_READS_BUFFERS, .properties = "boundsCheck resetOffset"},
    {"iree_gpu.coalesced_gather_dma", parse_dma, lower_dma, .operands = 2, .is_variadic = true,
     .memory = TP_WRITES_INITS, .properties = "in_bounds"},
    {"iree_gpu.async_dma", parse_async_dma, lower_async_dma, .operands = 2, .is_variadic = true,
     .memory = TP_WRITES_INITS, .properties = "transfer_type permutation_map in_bounds"},
    {"amdgpu.gather_to_lds", parse_gather_to_lds, lower_gather_to_lds, .operands = 2,
     .is_variadic = true, .memory = TP_WRITES_INITS, .properties = "transferType"},
    {0},
};
