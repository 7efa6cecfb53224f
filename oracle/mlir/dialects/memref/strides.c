/* The ops that see a buffer as addresses: an offset and strides into flat memory. */
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/wrapping.h"

static const tp_memref *scalar_buffer(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  if (tp_operand_type(l, op, 0)->dtype == TP_DTYPE_NONE)
    tp_op_unsupported(l->ctx, op, "it is not supported on a memref of vectors");
  return source;
}

/* source : type -> types attr-dict */
static void parse_inspection(tp_parser *p, tp_operation *op) {
  tp_parse_type_after_properties(p, op, tp_parse_operand(p, op));
  tp_expect(p, "->");
  tp_add_results(p, op, tp_parse_types(p));
  tp_parse_attr_dict(p, op);
}

tp_addressing tp_metadata_of(tp_lowering *l, const tp_memref *buffer, const tp_type *type) {
  const tp_addressing layout = tp_layout_of(l, buffer);
  const tp_expr **strides = TP_COPY_ARRAY(l->arena, const tp_expr *, layout.strides, buffer->rank);
  for (size_t d = 0; type->strides && d < type->rank; d++)
    if (type->strides[d] != TP_DYNAMIC) strides[d] = tp_index(l->core, type->strides[d]);
  return (tp_addressing){layout.offset, strides};
}

static void lower_metadata(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_memref *source = scalar_buffer(l, op);
  const tp_type *type = tp_operand_type(l, op, 0);
  const size_t rank = source->rank;
  const tp_addressing start = {tp_index(core, 0), source->shape};
  tp_set_buffer_result(l, op, 0, tp_base_of(l, source));
  bool is_needed = false; /* Deallocation asks for the base alone, whatever the layout. */
  for (size_t i = 1; i < op->results.count; i++)
    is_needed |= tp_users_in_func(l, op->results.items[i]).count > 0;
  const tp_addressing layout = is_needed ? tp_metadata_of(l, source, type) : start;
  tp_set_scalar_result(l, op, 1, layout.offset);
  for (size_t d = 0; d < rank; d++) {
    tp_set_scalar_result(l, op, 2 + d, source->shape[d]);
    tp_set_scalar_result(l, op, 2 + rank + d, layout.strides[d]);
  }
}

/* Addresses are not modelled, but deallocation compares them, and for that any distinct ones do. */
static void lower_pointer(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  tp_result_type(l, op, 0);
  const tp_users users = tp_users_in_func(l, op->results.items[0]);
  for (size_t i = 0; i < users.count; i++) {
    const tp_operation *user = users.items[i];
    const tp_attr *predicate = tp_find_attr(&user->attrs, "predicate");
    bool is_harmless =
        tp_lists_word("arith.cmpi", user->name) && predicate && predicate->number.integer <= 1;
    for (size_t k = 0; is_harmless && k < user->operands.count; k++)
      is_harmless =
          user->operands.items[k]->producer && user->operands.items[k]->producer->def == op->def;
    if (tp_lists_word("memref.store", user->name) && user->operands.count > 1) {
      const tp_operation *list = user->operands.items[1]->producer;
      is_harmless = list && tp_lists_word("memref.alloc memref.alloca", list->name);
    }
    if (!is_harmless) tp_op_unsupported(l->ctx, op, "an address may only be compared with another");
  }
  const tp_expr *address = NULL;
  for (size_t i = source->choices.count; i-- > 0;) {
    const tp_choice *choice = &source->choices.items[i];
    const tp_expr *own = tp_index(core, (int64_t)choice->place->allocation->id + 1);
    address = address ? tp_select(core, choice->guard, own, address) : own;
  }
  tp_set_scalar_result(l, op, 0, address ? address : tp_index(core, 0));
}

/* source to offset: [...], sizes: [...], strides: [...] attr-dict : type to type */
static void parse_reinterpret(tp_parser *p, tp_operation *op) {
  static const char *const words[][3] = {{"to", "offset", "static_offsets"},
                                         {",", "sizes", "static_sizes"},
                                         {",", "strides", "static_strides"}};
  const tp_ssa *source = tp_parse_operand(p, op);
  for (size_t i = 0; i < TP_COUNT(words); i++) {
    tp_expect(p, words[i][0]);
    tp_expect(p, words[i][1]);
    tp_expect(p, ":");
    tp_parse_mixed_list(p, op, words[i][2], "[]");
  }
  tp_parse_type_after_properties(p, op, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_reinterpret(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = scalar_buffer(l, op);
  const tp_type *type = tp_result_type(l, op, 0);
  size_t next = 1;
  const tp_exprs offset = tp_mixed_list(l, op, "static_offsets", &next);
  const tp_exprs sizes = tp_mixed_list(l, op, "static_sizes", &next);
  const tp_exprs strides = tp_mixed_list(l, op, "static_strides", &next);
  tp_check_operand_count(l, op, next);
  if (offset.count != 1 || sizes.count != type->rank || strides.count != type->rank)
    tp_op_invalid(l->ctx, op, "it needs one offset, and %zu sizes and strides", type->rank);
  /* Addresses wrap as indices do, so one that is in bounds without wrapping is the right one. */
  for (size_t d = 0; d < type->rank; d++)
    strides.items[d] = tp_unwrapped(l->core, strides.items[d]);
  const tp_addressing layout = {tp_unwrapped(l->core, offset.items[0]), strides.items};
  const tp_memref *view =
      tp_reinterpret(l, source, source->type, type->rank, sizes.items, layout, false);
  /* Only now, since the view may have set a limit on the layouts that sizes are worked out from. */
  for (size_t d = 0; d < type->rank; d++) tp_require_size(l, sizes.items[d]);
  tp_set_buffer_result(l, op, 0, view);
  tp_require_layout(l, view, type);
}

/* source[shift][sizes] attr-dict : type to type */
static void parse_view(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_element(p, op);
  tp_parse_operand_list(p, op, "[]");
  tp_parse_type_after_properties(p, op, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

/* memref.alloc has allocated the bytes as elements of the view's type; if not, access fails. */
static void lower_view(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_memref *bytes = scalar_buffer(l, op);
  const tp_type *type = tp_result_type(l, op, 0);
  if (bytes->type != TP_I8 || bytes->rank != 1)
    tp_op_invalid(l->ctx, op, "it needs a row of bytes");
  bool is_whole = true;
  for (size_t i = 0; i < bytes->choices.count; i++)
    is_whole &= !bytes->choices.items[i].place->parent;
  if (type->dtype == TP_DTYPE_NONE || !is_whole)
    tp_op_unsupported(l->ctx, op, "it is supported from a whole allocation to scalars only");
  const tp_expr *shift = tp_scalar_operand(l, op, 1, TP_INDEX),
                *width = tp_index(core, (int64_t)tp_dtype_size(type->dtype));
  size_t next = 2;
  const tp_expr **shape = tp_shape_of_type(l, op, type, &next);
  tp_check_operand_count(l, op, next);
  tp_require(l->function, tp_eq(core, tp_mod(core, shift, width), tp_index(core, 0)),
             "a shift of {} bytes misaligns elements of {}", shift, width);
  const tp_addressing layout = {tp_floordiv(core, shift, width),
                                tp_row_major_strides(core, type->rank, shape)};
  tp_set_buffer_result(l, op, 0,
                       tp_reinterpret(l, bytes, type->dtype, type->rank, shape, layout, true));
}

const tp_op_def tp_stride_ops[] = {
    {"iree_codegen.extract_strided_metadata", parse_inspection, lower_metadata, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {"memref.extract_aligned_pointer_as_index", parse_inspection, lower_pointer, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {"memref.extract_strided_metadata", parse_inspection, lower_metadata, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {"memref.reinterpret_cast", parse_reinterpret, lower_reinterpret, .operands = 1,
     .is_variadic = true, .memory = TP_READS_BUFFERS,
     .properties = "static_offsets static_sizes static_strides"},
    {"memref.view", parse_view, lower_view, .operands = 2, .is_variadic = true,
     .memory = TP_READS_BUFFERS},
    {0},
};
