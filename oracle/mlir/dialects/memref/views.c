/* The ops that make a view by indices: casts, slices, transposes and reshapes. */
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/tensor/tensors.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/speculation.h"

#include <string.h>

static const tp_memref *source_of(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  if (!tp_result_type(l, op, 0)->is_buffer)
    tp_op_invalid(l->ctx, op, "its result must be a memref");
  tp_check_same_type(l, op, tp_operand_type(l, op, 0)->element, tp_result_type(l, op, 0)->element);
  return source;
}

static bool has_same_layout(const tp_type *a, const tp_type *b) {
  if (!a->strides || !b->strides)
    return a->strides == b->strides && a->has_opaque_layout == b->has_opaque_layout;
  return a->offset == b->offset &&
         memcmp(a->strides, b->strides, a->rank * sizeof *a->strides) == 0;
}

void tp_require_layout(tp_lowering *l, const tp_memref *buffer, const tp_type *type) {
  tp_core *core = l->core;
  bool states_any = !type->strides || type->offset != TP_DYNAMIC;
  for (size_t d = 0; type->strides && d < type->rank; d++)
    states_any |= type->strides[d] != TP_DYNAMIC;
  if (!states_any) return;
  if (type->has_opaque_layout || type->rank != buffer->rank)
    tp_raise(l->ctx, TP_UNSUPPORTED, core->loc, "a cast to this layout is not supported");
  const tp_addressing layout = tp_layout_of(l, buffer);
  const tp_expr **dense = tp_row_major_strides(core, buffer->rank, buffer->shape),
                *is_empty = tp_bool(core, false);
  for (size_t d = 0; d < buffer->rank; d++)
    is_empty = tp_or(core, is_empty, tp_le(core, buffer->shape[d], tp_index(core, 0)));
  if (type->offset != TP_DYNAMIC)
    tp_require(l->function,
               tp_or(core, is_empty, tp_eq(core, layout.offset, tp_index(core, type->offset))),
               "the offset is {} where the result's type says {}", layout.offset,
               tp_index(core, type->offset));
  for (size_t d = 0; d < buffer->rank; d++) {
    if (type->strides && type->strides[d] == TP_DYNAMIC) continue;
    const tp_expr *stated = type->strides ? tp_index(core, type->strides[d]) : dense[d];
    const tp_expr *is_unused =
        tp_or(core, is_empty, tp_le(core, buffer->shape[d], tp_index(core, 1)));
    tp_require(l->function, tp_or(core, is_unused, tp_eq(core, layout.strides[d], stated)),
               "a stride is {} where the result's type says {}", layout.strides[d], stated);
  }
}

static bool reads_descriptor(const tp_operation *op) {
  if (strcmp(op->name, "memref.subview") == 0)
    return op->results.count && op->results.items[0]->type->strides;
  return strncmp(op->name, "linalg.", strlen("linalg.")) == 0 ||
         tp_lists_word("iree_codegen.ukernel.generic memref.extract_strided_metadata memref.dim "
                       "memref.load memref.store vector.transfer_read vector.transfer_write",
                       op->name);
}

/* Some ops take a stride that is not static from the descriptor, even where the type has the
 * identity layout. So for such users only the static ones count. */
static const tp_type *layout_relied_on(tp_lowering *l, const tp_operation *op, const tp_type *to) {
  const tp_users users = tp_users_in_func(l, op->results.items[0]);
  bool are_lenient = !to->strides && !to->has_opaque_layout && users.count > 0;
  for (size_t i = 0; i < users.count; i++) are_lenient &= reads_descriptor(users.items[i]);
  if (!are_lenient) return to;
  tp_type *strided = TP_COPY_ARRAY(l->arena, tp_type, to, 1);
  int64_t *strides = TP_NEW_ARRAY(l->arena, int64_t, to->rank), stride = 1;
  for (size_t d = to->rank; d-- > 0;) {
    strides[d] = stride;
    stride =
        stride == TP_DYNAMIC || to->shape[d] == TP_DYNAMIC ? TP_DYNAMIC : stride * to->shape[d];
  }
  strided->strides = strides;
  return strided;
}

static void lower_cast(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  const tp_type *from = tp_operand_type(l, op, 0), *to = tp_result_type(l, op, 0);
  tp_set_buffer_result(l, op, 0, source);
  for (size_t d = 0; d < to->rank; d++) tp_check_static_sizes(l, op, from->shape[d], to->shape[d]);
  if (!has_same_layout(from, to)) tp_require_layout(l, source, layout_relied_on(l, op, to));
}

/* Completes the picks of the memref's own dimensions with those of its vectors. */
static void set_picked(tp_lowering *l, const tp_operation *op, const tp_memref *source,
                       tp_pick *picks, tp_exprs shape, bool may_overrun) {
  for (size_t d = tp_operand_type(l, op, 0)->rank; d < source->rank; d++) {
    picks[d] = (tp_pick){tp_index(l->core, 0), tp_index(l->core, 1), shape.count};
    TP_PUSH(l->arena, shape, source->shape[d]);
  }
  const tp_place step = {TP_PLACE_PICKED, .rank = shape.count, .shape = shape.items, .picks = picks,
                         .may_overrun = may_overrun};
  tp_set_buffer_result(l, op, 0, tp_view_of(l, source, step));
}

/* Making a view touches no memory, so in `after` one that is out of bounds is harmless by itself.
 */
static void lower_subview(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  const tp_slice slice =
      tp_slice_of(l, op, 1, tp_operand_type(l, op, 0)->rank, tp_result_type(l, op, 0));
  const size_t first = l->function->requirements.count;
  if (!tp_is_lenient(l)) tp_require_slice_within(l, &slice, source->shape);
  tp_mark_speculable(l, first);
  tp_pick *picks = TP_NEW_ARRAY(l->arena, tp_pick, source->rank);
  tp_exprs shape = {0};
  for (size_t d = 0; d < slice.rank; d++) {
    picks[d] = (tp_pick){slice.offsets[d], slice.strides[d],
                         slice.is_dropped[d] ? TP_NO_DIM : shape.count};
    if (!slice.is_dropped[d]) TP_PUSH(l->arena, shape, slice.sizes[d]);
  }
  set_picked(l, op, source, picks, shape, tp_is_lenient(l));
}

/* source map attr-dict : type to type */
static void parse_transpose(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_attr *map = TP_NEW(p->arena, tp_attr);
  *map = (tp_attr){.kind = TP_ATTR_MAP, .loc = tp_here(p)};
  size_t offset = p->at;
  map->map = tp_affine_read(p->arena, p->source, &offset);
  tp_move_to(p, offset);
  tp_set_attr(p, op, "permutation", map);
  tp_parse_type_after_properties(p, op, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_transpose(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  const tp_affine_map *map = tp_get_attr(l->ctx, op, "permutation", TP_ATTR_MAP)->map;
  const size_t rank = tp_operand_type(l, op, 0)->rank;
  tp_pick *picks = TP_NEW_ARRAY(l->arena, tp_pick, source->rank);
  tp_exprs shape = {0};
  for (size_t d = 0; map->dim_count == rank && d < map->result_count; d++) {
    const tp_affine_expr *from = map->results[d];
    if (from->kind != TP_AFFINE_DIM || picks[from->value].step) break;
    picks[from->value] = (tp_pick){tp_index(l->core, 0), tp_index(l->core, 1), d};
    TP_PUSH(l->arena, shape, source->shape[from->value]);
  }
  if (shape.count != rank || map->result_count != rank)
    tp_op_invalid(l->ctx, op, "it needs a permutation of %zu dimensions", rank);
  set_picked(l, op, source, picks, shape, false);
}

/* Reshapes */

/* `starts` divides the source or, if it `expands`, the result into `count` groups. */
static void set_regrouped(tp_lowering *l, const tp_operation *op, const tp_memref *source,
                          tp_regrouping groups, size_t count, const size_t *other_starts,
                          bool expands) {
  if (tp_operand_type(l, op, 0)->rank != source->rank)
    tp_op_unsupported(l->ctx, op, "it is not supported on a memref of vectors");
  const tp_place step = {TP_PLACE_REGROUPED,
                         .rank = tp_result_type(l, op, 0)->rank,
                         .shape = groups.shape,
                         .group_count = count,
                         .starts = expands ? groups.starts : other_starts,
                         .parent_starts = expands ? other_starts : groups.starts};
  tp_set_buffer_result(l, op, 0, tp_view_of(l, source, step));
}

static const size_t *one_each(tp_arena *arena, size_t count) {
  size_t *starts = TP_NEW_ARRAY(arena, size_t, count + 1);
  for (size_t g = 0; g <= count; g++) starts[g] = g;
  return starts;
}

static void require_contiguous(tp_lowering *l, const tp_memref *source, size_t first, size_t end) {
  tp_core *core = l->core;
  size_t moving_count = 0;
  for (size_t d = first; d < end; d++) moving_count += source->shape[d]->high > 1;
  if (moving_count < 2) return;
  const tp_addressing layout = tp_layout_of(l, source);
  const tp_expr *one = tp_index(core, 1),
                *is_empty =
                    tp_le(core, tp_product(core, source->rank, source->shape), tp_index(core, 0));
  /* Each dimension that moves must follow the nearest inner one that does. */
  for (size_t d = first; d < end; d++) {
    const tp_expr *is_excused = tp_or(core, is_empty, tp_le(core, source->shape[d], one));
    for (size_t inner = d + 1; inner < end; inner++) {
      const tp_expr *is_unit = tp_le(core, source->shape[inner], one);
      const tp_expr *span = tp_mul(core, layout.strides[inner], source->shape[inner]);
      tp_require(
          l->function,
          tp_or(core, tp_or(core, is_excused, is_unit), tp_eq(core, layout.strides[d], span)),
          "rows of {} elements that lie {} apart are collapsed", span, layout.strides[d]);
      is_excused = tp_or(core, is_excused, tp_not(core, is_unit));
    }
  }
}

static void lower_collapse_shape(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  const tp_regrouping groups = tp_collapsing_of(l, op, source->shape);
  const size_t count = tp_result_type(l, op, 0)->rank;
  const tp_type *type = tp_operand_type(l, op, 0);
  for (size_t g = 0; (type->strides || type->has_opaque_layout) && g < count; g++)
    require_contiguous(l, source, groups.starts[g], groups.starts[g + 1]);
  set_regrouped(l, op, source, groups, count, one_each(l->arena, count), false);
}

static void lower_expand_shape(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  const size_t count = tp_operand_type(l, op, 0)->rank;
  set_regrouped(l, op, source, tp_expansion_of(l, op, source->shape), count,
                one_each(l->arena, count), true);
}

static void lower_reshape(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = source_of(l, op);
  if (tp_operand_type(l, op, 0)->strides)
    tp_op_invalid(l->ctx, op, "it needs a source with the identity layout");
  tp_touch_all(l, tp_buffer_operand(l, op, 1), NULL, 0, TP_READS);
  size_t *starts = TP_NEW_ARRAY(l->arena, size_t, 4);
  starts[1] = tp_result_type(l, op, 0)->rank;
  starts[3] = source->rank;
  set_regrouped(l, op, source, (tp_regrouping){starts, tp_reshaped_sizes(l, op, source->shape)}, 1,
                starts + 2, true);
}

/* memref, alignment attr-dict : type. It has had a result since MLIR 21. */
static void parse_assume_alignment(tp_parser *p, tp_operation *op) {
  const bool has_result = p->named_results > 0;
  const tp_ssa *memref = tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_set_integer(p, op, "alignment", tp_parse_integer(p));
  const tp_type *type = tp_parse_type_after_properties(p, op, memref);
  if (has_result) tp_add_result(p, op, type);
}

static void lower_assume_alignment(tp_lowering *l, const tp_operation *op) {
  tp_promise_alignment(l, op, tp_buffer_operand(l, op, 0), NULL);
  if (op->results.count > 0) tp_set_buffer_result(l, op, 0, source_of(l, op));
}

#define VIEW(name, parse, lower, count, ...)                                                       \
  { "memref." name, parse, lower, .operands = count, .memory = TP_READS_BUFFERS, __VA_ARGS__ }

const tp_op_def tp_view_ops[] = {
    VIEW("assume_alignment", parse_assume_alignment, lower_assume_alignment, 1,
         .properties = "alignment"),
    VIEW("cast", tp_parse_conversion, lower_cast, 1, .properties = ""),
    VIEW("collapse_shape", tp_parse_regrouping, lower_collapse_shape, 1,
         .properties = "reassociation"),
    VIEW("dim", tp_parse_dim, tp_lower_dim, 2, .properties = ""),
    VIEW("expand_shape", tp_parse_regrouping, lower_expand_shape, 1, .is_variadic = true,
         .properties = "reassociation static_output_shape"),
    VIEW("memory_space_cast", tp_parse_conversion, lower_cast, 1, .properties = ""),
    VIEW("rank", tp_parse_dim, tp_lower_rank, 1, .properties = ""),
    VIEW("reshape", tp_parse_reshape, lower_reshape, 2, .properties = ""),
    VIEW("subview", tp_parse_slice_extraction, lower_subview, 1, .is_variadic = true,
         .properties = "static_offsets static_sizes static_strides"),
    VIEW("transpose", parse_transpose, lower_transpose, 1, .properties = "permutation"),
    {0},
};
