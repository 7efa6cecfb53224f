/* The ops between tensors and memrefs, and deallocation by ownership. */
#include "mlir/dialects/memref/memrefs.h"

static void parse_words(tp_parser *p, tp_operation *op) {
  static const char *const words[] = {"restrict", "writable", "read_only"};
  for (size_t i = 0; i < TP_COUNT(words); i++)
    if (tp_lists_word(op->def->properties, words[i]) && tp_accept(p, words[i]))
      tp_set_integer(p, op, words[i], 1);
}

/* (sizes) copy(tensor)? (size_hint = size)? properties : type */
static void parse_alloc_tensor(tp_parser *p, tp_operation *op) {
  tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "copy")) tp_parse_operand_list(p, op, "()");
  if (tp_accept(p, "size_hint")) {
    tp_expect(p, "=");
    tp_parse_operand(p, op);
  }
  tp_parse_properties(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_alloc_tensor(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  size_t next = 0;
  if (op->operands.count > 0 && tp_operand_type(l, op, 0)->kind == TP_TYPE_TENSOR)
    tp_set_result(l, op, 0, tp_operand(l, op, 0));
  else
    tp_set_result(l, op, 0,
                  tp_splat(l->core, type->rank, tp_shape_of_type(l, op, type, &next),
                           tp_undefined(l->core, type->dtype)));
}

static void parse_dealloc_tensor(tp_parser *p, tp_operation *op) {
  tp_parse_type_after_properties(p, op, tp_parse_operand(p, op));
}

static void lower_dealloc_tensor(tp_lowering *l, const tp_operation *op) {
  tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
}

/* operand words attr-dict : type to type. Before MLIR 20 only the memref's type is written. */
static void parse_conversion(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  parse_words(p, op);
  tp_parse_properties(p, op);
  tp_expect(p, ":");
  const tp_loc loc = tp_here(p);
  const tp_type *first = tp_parse_type(p);
  if (tp_accept(p, "to")) {
    tp_check_use(p, source, first, loc);
    tp_add_result(p, op, tp_parse_type(p));
    return;
  }
  const tp_type *tensor =
      tp_shaped_type(p->arena, TP_TYPE_TENSOR, first->element, first->rank, first->shape);
  const bool gives_tensor = source->type->kind == TP_TYPE_MEMREF;
  tp_check_use(p, source, gives_tensor ? first : tensor, loc);
  tp_add_result(p, op, gives_tensor ? tensor : first);
}

static void lower_to_tensor(tp_lowering *l, const tp_operation *op) {
  const tp_memref *buffer = tp_buffer_operand(l, op, 0);
  tp_touch_all(l, buffer, NULL, 0, TP_READS);
  tp_set_result(l, op, 0, tp_operand(l, op, 0));
  /* Bufferization may then compute in the buffer, and leave anything there. */
  if (tp_has_attr(op, "writable") && l->role != TP_ROLE_ALONE)
    tp_store_all(
        l, buffer,
        tp_splat(l->core, buffer->rank, buffer->shape, tp_undefined(l->core, buffer->type)));
}

static void set_copy(tp_lowering *l, const tp_operation *op, const tp_tensor *contents) {
  tp_result_type(l, op, 0);
  tp_allocation *allocation = tp_allocate(l, TP_ON_HEAP, op->results.items[0]->name, contents);
  allocation->is_read_only = tp_has_attr(op, "read_only");
  const tp_type *type = op->results.items[0]->type;
  bool is_static = type->strides && type->offset != TP_DYNAMIC;
  for (size_t d = 0; is_static && d < type->rank; d++) is_static = type->strides[d] != TP_DYNAMIC;
  if (is_static && type->rank == contents->rank) tp_declare_layout(l, allocation, type);
  tp_set_buffer_result(l, op, 0, tp_whole_buffer(l, allocation));
}

static void lower_to_buffer(tp_lowering *l, const tp_operation *op) {
  if (tp_operand_type(l, op, 0)->kind != TP_TYPE_TENSOR)
    tp_op_invalid(l->ctx, op, "it needs a tensor");
  set_copy(l, op, tp_operand(l, op, 0));
}

static void lower_clone(tp_lowering *l, const tp_operation *op) {
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  tp_touch_all(l, source, NULL, 0, TP_READS);
  set_copy(l, op, tp_load_all(l, source));
}

/* source in words destination attr-dict : function-type */
static void parse_materialize(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, "in");
  parse_words(p, op);
  tp_parse_operand(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static void lower_materialize(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_tensor *destination = tp_operand_of_kind(l, op, 1, TP_TYPE_TENSOR);
  if (source->rank != destination->rank || source->type != destination->type)
    tp_op_invalid(l->ctx, op, "its source and its destination must be alike");
  for (size_t d = 0; d < source->rank; d++)
    tp_same_size(l, destination->shape[d], source->shape[d]);
  if (tp_operand_type(l, op, 1)->is_buffer)
    tp_touch_all(l, tp_buffer_operand(l, op, 1), NULL, 0, TP_WRITES);
  tp_set_destination(l, op, 0, 1, tp_with_shape(l->core, source, destination->shape));
}

/* ((memrefs : types) if (conditions))? (retain (memrefs : types))? attr-dict */
static void parse_dealloc(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "(")) {
    tp_parse_typed_operands(p, op);
    tp_expect(p, ")");
    tp_expect(p, "if");
    tp_parse_operand_list(p, op, "()");
  }
  if (tp_accept(p, "retain")) {
    tp_expect(p, "(");
    for (size_t count = tp_parse_typed_operands(p, op); count > 0; count--)
      tp_add_result(p, op, tp_parser_scalar_type(p, TP_I1));
    tp_expect(p, ")");
  }
  tp_parse_attr_dict(p, op);
}

/* Frees each owned allocation once, unless it is retained; and says which retained ones are owned.
 */
static void lower_dealloc(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t retained = op->results.count, count = (op->operands.count - retained) / 2;
  if (retained > op->operands.count) tp_check_operand_count(l, op, retained);
  tp_check_operand_count(l, op, 2 * count + retained);
  for (size_t r = 0; r < retained; r++) {
    const tp_expr *is_owned = tp_bool(core, false);
    for (size_t i = 0; i < count; i++)
      is_owned =
          tp_select(core,
                    tp_share_allocation(core, tp_buffer_operand(l, op, i),
                                        tp_buffer_operand(l, op, 2 * count + r)),
                    tp_or(core, is_owned, tp_scalar_operand(l, op, count + i, TP_I1)), is_owned);
    tp_set_scalar_result(l, op, r, is_owned);
  }
  for (size_t i = 0; i < count; i++) {
    const tp_memref *buffer = tp_buffer_operand(l, op, i);
    const tp_expr *frees = tp_scalar_operand(l, op, count + i, TP_I1), *no = tp_bool(core, false);
    for (size_t r = 0; r < retained; r++)
      frees = tp_select(core,
                        tp_share_allocation(core, buffer, tp_buffer_operand(l, op, 2 * count + r)),
                        no, frees);
    for (size_t earlier = 0; earlier < i; earlier++) {
      const tp_expr *is_same = tp_share_allocation(core, buffer, tp_buffer_operand(l, op, earlier));
      frees = tp_select(
          core, tp_select(core, is_same, tp_scalar_operand(l, op, count + earlier, TP_I1), no), no,
          frees);
    }
    tp_free(l, buffer, frees);
  }
}

const tp_op_def tp_bufferization_ops[] = {
    {"bufferization.alloc_tensor", parse_alloc_tensor, lower_alloc_tensor, .is_variadic = true,
     .properties = "memory_space"},
    {"bufferization.clone", parse_conversion, lower_clone, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {"bufferization.dealloc", parse_dealloc, lower_dealloc, .is_variadic = true,
     .memory = TP_FREES_BUFFERS},
    {"bufferization.dealloc_tensor", parse_dealloc_tensor, lower_dealloc_tensor, .operands = 1},
    {"bufferization.materialize_in_destination", parse_materialize, lower_materialize,
     .operands = 2, .memory = TP_WRITES_BUFFERS, .properties = "restrict writable"},
    {"bufferization.to_buffer", parse_conversion, lower_to_buffer, .operands = 1,
     .memory = TP_READS_BUFFERS, .properties = "read_only"},
    {"bufferization.to_memref", parse_conversion, lower_to_buffer, .operands = 1,
     .memory = TP_READS_BUFFERS, .properties = "read_only"},
    {"bufferization.to_tensor", parse_conversion, lower_to_tensor, .operands = 1,
     .memory = TP_WRITES_BUFFERS, .properties = "restrict writable"},
    {0},
};
