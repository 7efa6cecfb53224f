/* Making, naming and freeing buffers. */
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/accumulation.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/memory/globals.h"

#include <string.h>

static const tp_type *buffer_result_type(tp_lowering *l, const tp_operation *op) {
  const tp_type *type = tp_result_type(l, op, 0);
  if (!type->is_buffer) tp_op_invalid(l->ctx, op, "its result must be a memref");
  return type;
}

/* (sizes) [symbols]? properties : type */
static void parse_alloc(tp_parser *p, tp_operation *op) {
  tp_parse_operand_list(p, op, "()");
  if (tp_peek(p, "[")) tp_parse_operand_list(p, op, "[]");
  tp_parse_properties(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

/* Bytes that memref.view reads as another type are allocated as elements of that type. */
static tp_dtype viewed_type(tp_lowering *l, const tp_ssa *bytes) {
  const tp_type *type = bytes->type;
  if (type->dtype != TP_I8 || type->rank != 1 || type->strides) return TP_DTYPE_NONE;
  const tp_users users = tp_users_in_func(l, bytes);
  for (size_t i = 0; i < users.count; i++) {
    const tp_operation *user = users.items[i];
    if (strcmp(user->name, "memref.view") == 0 && user->results.count == 1)
      return user->results.items[0]->type->dtype;
  }
  return TP_DTYPE_NONE;
}

static void lower_alloc(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *type = buffer_result_type(l, op);
  const tp_ssa *result = op->results.items[0];
  const tp_storage storage = (tp_storage)op->def->code;
  size_t next = 0;
  const tp_expr **sizes = tp_shape_of_type(l, op, type, &next);
  if (!type->strides && !type->has_opaque_layout) tp_check_operand_count(l, op, next);
  const tp_dtype viewed = viewed_type(l, result);
  tp_allocation *allocation;
  if (viewed == TP_DTYPE_NONE) {
    allocation = tp_allocate_for(l, storage, result->name, type, sizes);
    tp_set_buffer_result(l, op, 0, tp_whole_buffer(l, allocation));
  } else {
    const tp_expr *count =
        tp_floordiv(core, sizes[0], tp_index(core, (int64_t)tp_dtype_size(viewed)));
    allocation = tp_allocate(l, storage, result->name,
                             tp_splat(core, 1, &count, tp_undefined(core, viewed)));
    allocation->is_in_workgroup = type->is_in_workgroup;
    tp_memref *bytes = tp_new_buffer(l, TP_I8, 1, sizes);
    tp_add_choice(l, bytes, tp_bool(core, true), allocation->whole);
    tp_set_buffer_result(l, op, 0, bytes);
  }
  if (tp_has_attr(op, "alignment"))
    allocation->alignment = tp_get_attr(l->ctx, op, "alignment", TP_ATTR_INTEGER)->number.integer;
}

static void parse_dealloc(tp_parser *p, tp_operation *op) {
  tp_parse_type_after_properties(p, op, tp_parse_operand(p, op));
}

static void lower_dealloc(tp_lowering *l, const tp_operation *op) {
  tp_free(l, tp_buffer_operand(l, op, 0), tp_bool(l->core, true));
}

/* source (`(` size `)`)? properties : type to type */
static void parse_realloc(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  if (tp_peek(p, "(")) tp_parse_operand_list(p, op, "()");
  tp_parse_type_after_properties(p, op, source);
  tp_expect(p, "to");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_realloc(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_memref *source = tp_buffer_operand(l, op, 0);
  const tp_type *type = buffer_result_type(l, op);
  if (source->rank != 1 || type->rank != 1 || type->dtype != source->type)
    tp_op_invalid(l->ctx, op, "it needs memrefs of rank 1 with the same scalars");
  size_t next = 1;
  const tp_expr **size = tp_shape_of_type(l, op, type, &next), **at = tp_indices(core, 1, size);
  tp_touch_all(l, source, NULL, 0, TP_READS);
  const tp_expr *element =
      tp_select(core, tp_lt(core, at[0], source->shape[0]), tp_load_element(l, source, at),
                tp_undefined(core, source->type));
  tp_free(l, source, tp_bool(core, true));
  const tp_allocation *moved = tp_allocate(l, TP_ON_HEAP, op->results.items[0]->name,
                                           tp_computed(core, 1, size, at, element));
  tp_set_buffer_result(l, op, 0, tp_whole_buffer(l, moved));
}

static void parse_scope(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
}

static void lower_scope(tp_lowering *l, const tp_operation *op) {
  const size_t first = l->memory->allocations.count;
  tp_set_results(l, op,
                 tp_lower_yielding(l, op, tp_op_region(l, op, 0, 0), "memref.alloca_scope.return"));
  tp_leave_frame(l, first);
}

/* symbol : type attr-dict */
static void parse_get_global(tp_parser *p, tp_operation *op) {
  tp_set_attr(p, op, "name", tp_parse_attr(p));
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
  tp_parse_attr_dict(p, op);
}

static void lower_get_global(tp_lowering *l, const tp_operation *op) {
  const tp_global_state *state = tp_global_named_by(l, op);
  tp_check_same_type(l, op, state->global->type, tp_result_type(l, op, 0));
  tp_set_buffer_result(l, op, 0, tp_whole_buffer(l, state->allocation));
}

const tp_op_def tp_allocation_ops[] = {
    {"memref.alloc", parse_alloc, lower_alloc, .is_variadic = true, .memory = TP_READS_BUFFERS,
     .code = TP_ON_HEAP, .properties = "alignment"},
    {"memref.alloca", parse_alloc, lower_alloc, .is_variadic = true, .memory = TP_READS_BUFFERS,
     .code = TP_ON_STACK, .properties = "alignment"},
    {"memref.alloca_scope", parse_scope, lower_scope, .regions = 1, .memory = TP_READS_BUFFERS},
    {"memref.alloca_scope.return", tp_parse_yield, .is_variadic = true},
    {"memref.dealloc", parse_dealloc, lower_dealloc, .operands = 1, .memory = TP_FREES_BUFFERS},
    {"memref.get_global", parse_get_global, lower_get_global, .memory = TP_NAMES_GLOBAL,
     .names_global = true, .properties = "name"},
    {"memref.realloc", parse_realloc, lower_realloc, .operands = 1, .is_variadic = true,
     .memory = TP_FREES_BUFFERS, .properties = "alignment"},
    {0},
};
