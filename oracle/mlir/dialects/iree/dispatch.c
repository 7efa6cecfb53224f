/* Dispatches. A dispatch tensor is a buffer, and a dispatch is a call with a new buffer for each
 * tensor that goes in or comes out. Its body runs once: it has not been split into workgroups. */
#include "mlir/dialects/iree/counts.h"
#include "mlir/dialects/iree/iree.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/opaque.h"
#include "mlir/syntax/module.h"

#include <string.h>

/* Loads and stores */

static void parse_box(tp_parser *p, tp_operation *op) {
  static const char *const lists[] = {"offsets", "sizes", "strides"};
  for (size_t i = 0; i < TP_COUNT(lists); i++) {
    tp_expect(p, ",");
    tp_expect(p, lists[i]);
    tp_expect(p, "=");
    tp_parse_mixed_list(p, op, tp_format(p->arena, "static_%s", lists[i]), "[]");
  }
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
}

/* The stated sizes are written last, and are the operands right after the dispatch tensor. */
static void parse_whole(tp_parser *p, tp_operation *op, size_t position) {
  const tp_ssa_list written = op->operands;
  op->operands = (tp_ssa_list){0};
  for (size_t i = 0; i <= position; i++) TP_PUSH(p->arena, op->operands, written.items[i]);
  tp_parse_stated_sizes(p, op, tp_parse_type_of(p, written.items[position]));
  for (size_t i = position + 1; i < written.count; i++)
    TP_PUSH(p->arena, op->operands, written.items[i]);
}

static void parse_load(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  parse_box(p, op);
  parse_whole(p, op, 0);
  tp_expect(p, "->");
  tp_add_result(p, op, tp_parse_type(p));
}

static void parse_store(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, ",");
  tp_parse_operand(p, op);
  parse_box(p, op);
  tp_parse_type_of(p, value);
  tp_expect(p, "->");
  parse_whole(p, op, 1);
}

static tp_ssa *tensor_value(tp_lowering *l, const tp_ssa *buffer) {
  const tp_type *type = buffer->type;
  tp_ssa *value = TP_COPY_ARRAY(l->arena, tp_ssa, buffer, 1);
  value->type = tp_shaped_type(l->arena, TP_TYPE_TENSOR, type->element, type->rank, type->shape);
  return value;
}

/* IREE takes the sizes from where the buffer is bound, and never checks those that are restated. */
static size_t presume_stated_sizes(tp_lowering *l, const tp_operation *op, size_t position) {
  const tp_memref *buffer = tp_buffer_operand(l, op, position);
  const tp_type *type = tp_operand_type(l, op, position++);
  for (size_t d = 0; d < type->rank; d++) {
    if (type->shape[d] != TP_DYNAMIC) continue;
    const tp_expr *stated = tp_scalar_operand(l, op, position++, TP_INDEX);
    if (buffer->shape[d]->kind == TP_EXPR_SIZE)
      TP_PRESUME(l, tp_eq(l->core, stated, buffer->shape[d]),
                 "a dimension is said to have size {}, but has size {}", stated, buffer->shape[d]);
  }
  return position;
}

/* As the tensor dialect's slice op `name`, on what the dispatch tensor at `position` holds. */
static void lower_as_slice(tp_lowering *l, const tp_operation *op, const char *name,
                           size_t position, const tp_ssa *result) {
  const size_t first_index = presume_stated_sizes(l, op, position);
  const tp_ssa *whole = tensor_value(l, op->operands.items[position]);
  tp_bind_tensor(l, whole, tp_operand(l, op, position));
  tp_operation slice = {.name = op->name, .def = tp_find_op(name), .loc = op->loc};
  for (size_t i = 0; i < op->attrs.count; i++)
    if (strncmp(op->attrs.items[i].name, "static_", strlen("static_")) == 0)
      TP_PUSH(l->arena, slice.attrs, op->attrs.items[i]);
  for (size_t i = 0; i < op->operands.count; i++)
    if (i <= position || i >= first_index)
      TP_PUSH(l->arena, slice.operands, i == position ? whole : op->operands.items[i]);
  TP_PUSH(l->arena, slice.results, result);
  slice.def->lower(l, &slice);
}

/* Older releases write empty lists for the whole tensor. */
static bool has_box(tp_lowering *l, const tp_operation *op) {
  return tp_get_integers(l->arena, op, "static_sizes").count > 0;
}

/* Records the access to the box of the dispatch tensor at `position`, for the check of races. */
static void touch_box(tp_lowering *l, const tp_operation *op, size_t position,
                      tp_access_kind kind) {
  if (!l->memory->parallel_depth) return;
  const tp_memref *buffer = tp_buffer_operand(l, op, position);
  if (!has_box(l, op)) {
    tp_touch_all(l, buffer, NULL, 0, kind);
    return;
  }
  size_t next = presume_stated_sizes(l, op, position);
  const tp_exprs offsets = tp_mixed_list(l, op, "static_offsets", &next),
                 sizes = tp_mixed_list(l, op, "static_sizes", &next),
                 strides = tp_mixed_list(l, op, "static_strides", &next);
  if (offsets.count != buffer->rank || sizes.count != buffer->rank || strides.count != buffer->rank)
    tp_op_invalid(l->ctx, op, "it needs an offset, a size and a stride for each dimension");
  const tp_expr **at = tp_indices(l->core, buffer->rank, sizes.items);
  tp_enter_ranges(l, buffer->rank, at, sizes.items);
  for (size_t d = 0; d < buffer->rank; d++)
    at[d] = tp_add(l->core, offsets.items[d], tp_mul(l->core, at[d], strides.items[d]));
  tp_touch(l, buffer, at, kind);
  tp_leave_ranges(l, buffer->rank);
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  tp_result_type(l, op, 0);
  touch_box(l, op, 0, TP_READS);
  if (has_box(l, op))
    lower_as_slice(l, op, "tensor.extract_slice", 0, op->results.items[0]);
  else
    tp_set_result(l, op, 0, tp_operand(l, op, 0));
}

/* Whether the box is the whole buffer, and the value has its sizes. */
static bool fills(tp_lowering *l, const tp_operation *op, const tp_memref *buffer,
                  const tp_tensor *value) {
  size_t next = presume_stated_sizes(l, op, 1);
  const tp_exprs offsets = tp_mixed_list(l, op, "static_offsets", &next),
                 sizes = tp_mixed_list(l, op, "static_sizes", &next),
                 strides = tp_mixed_list(l, op, "static_strides", &next);
  if (value->rank != buffer->rank || value->type != buffer->type) return false;
  if (sizes.count &&
      (sizes.count != value->rank || offsets.count != value->rank || strides.count != value->rank))
    return false;
  for (size_t d = 0; d < sizes.count; d++)
    if (offsets.items[d] != tp_index(l->core, 0) || strides.items[d] != tp_index(l->core, 1) ||
        sizes.items[d] != buffer->shape[d])
      return false;
  for (size_t d = 0; d < value->rank; d++) tp_same_size(l, buffer->shape[d], value->shape[d]);
  return true;
}

static void lower_store(tp_lowering *l, const tp_operation *op) {
  const tp_memref *buffer = tp_buffer_operand(l, op, 1);
  const tp_tensor *value = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  if (!fills(l, op, buffer, value)) {
    const tp_ssa *updated = tensor_value(l, op->operands.items[1]);
    lower_as_slice(l, op, "tensor.insert_slice", 1, updated);
    value = tp_tensor_of(l, updated);
  }
  touch_box(l, op, 1, TP_WRITES);
  tp_store_all(l, buffer, value);
}

static void parse_tie_shape(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_sized_result(p, op);
}

static void lower_tie_shape(tp_lowering *l, const tp_operation *op) {
  presume_stated_sizes(l, op, 0);
  tp_set_buffer_result(l, op, 0, tp_buffer_operand(l, op, 0));
}

/* Calls. The operands are the workload, the arguments, their sizes and those of the results. */

enum { WORKLOAD, ARGUMENTS, ARGUMENT_SIZES, RESULT_SIZES, SEGMENT_COUNT };

/* `type{sizes}`, `%argument{sizes}` or `%argument as type{sizes}`. Gives the argument, or -1. */
static int64_t parse_result(tp_parser *p, tp_operation *op, const tp_ssa *const *arguments,
                            size_t count) {
  if (!tp_peek(p, "%")) {
    tp_parse_sized_result(p, op);
    return -1;
  }
  const tp_ssa *tied = tp_parse_use(p);
  const tp_type *type = tp_accept(p, "as") ? tp_parse_type(p) : tied->type;
  tp_parse_stated_sizes(p, op, type);
  tp_add_result(p, op, type);
  for (size_t i = 0; i < count; i++)
    if (arguments[i] == tied) return (int64_t)i;
  tp_op_invalid(p->ctx, op, "%s is not an argument", tied->name);
}

static void parse_call(tp_parser *p, tp_operation *op) {
  int64_t segments[SEGMENT_COUNT] = {0};
  if (tp_peek(p, "[")) segments[WORKLOAD] = (int64_t)tp_parse_operand_list(p, op, "[]");
  const size_t first = op->operands.count, count = tp_parse_operand_list(p, op, "()");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_expect(p, "(");
  for (size_t i = 0; i < count; i++) {
    if (i) tp_expect(p, ",");
    tp_parse_stated_sizes(p, op, tp_parse_type_of(p, op->operands.items[first + i]));
  }
  tp_expect(p, ")");
  const size_t sized = op->operands.count;
  tp_integers tied = {0};
  if (tp_accept(p, "->")) {
    const bool is_list = tp_accept(p, "(");
    while (is_list ? tp_list_continues(p, ")", tied.count) : !tied.count)
      TP_PUSH(p->arena, tied, parse_result(p, op, op->operands.items + first, count));
  }
  segments[ARGUMENTS] = (int64_t)count;
  segments[ARGUMENT_SIZES] = (int64_t)(sized - first - count);
  segments[RESULT_SIZES] = (int64_t)(op->operands.count - sized);
  tp_set_integers(p, op, "operandSegmentSizes", segments, SEGMENT_COUNT);
  tp_set_integers(p, op, "tied_operands", tied.items, tied.count);
}

static void parse_workgroups(tp_parser *p, tp_operation *op) {
  parse_call(p, op);
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
  tp_expect(p, "=");
  const tp_ssa_list arguments = tp_parse_typed_arguments(p);
  tp_parse_region(p, op, &arguments);
  tp_skip_workgroup_count(p, op);
}

static void parse_dispatch(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "@")) tp_op_unsupported(p->ctx, op, "it is supported with one entry point only");
  tp_attr *entries = TP_NEW(p->arena, tp_attr);
  *entries = (tp_attr){.kind = TP_ATTR_ARRAY, .loc = op->loc};
  TP_PUSH(p->arena, entries->items, tp_parse_attr(p));
  tp_set_attr(p, op, "entry_points", entries);
  parse_call(p, op);
}

static const tp_allocation *bind_buffer(tp_lowering *l, const tp_operation *op,
                                        const tp_ssa *parameter, const tp_tensor *contents) {
  const tp_type *type = parameter->type;
  if (!type->is_buffer || type->dtype != contents->type || type->rank != contents->rank)
    tp_op_unsupported(l->ctx, op, "it is not supported where %s holds a tensor of another type",
                      parameter->name);
  contents =
      tp_with_shape(l->core, contents, tp_stated_shape(l, type, contents->rank, contents->shape));
  const tp_allocation *allocation = tp_allocate(l, TP_ON_HEAP, parameter->name, contents);
  tp_bind(l, parameter, (tp_binding){.buffer = tp_whole_buffer(l, allocation)});
  return allocation;
}

/* Binds the body's parameters. Gives where each result will be, or NULL if the body returns it. */
static const tp_allocation **bind_parameters(tp_lowering *l, const tp_operation *op,
                                             const tp_ssa_list *parameters, bool are_returned) {
  const tp_integers segments = tp_get_integers(l->arena, op, "operandSegmentSizes");
  const tp_integers tied = tp_get_integers(l->arena, op, "tied_operands");
  if (segments.count != SEGMENT_COUNT || (uint64_t)segments.items[ARGUMENTS] > parameters->count)
    tp_op_invalid(l->ctx, op, "its body does not take its arguments");
  const size_t first = (size_t)segments.items[WORKLOAD], count = (size_t)segments.items[ARGUMENTS];
  const tp_allocation **given = TP_NEW_ARRAY(l->arena, const tp_allocation *, count);
  size_t next_size = first + count, next_parameter = count;
  for (size_t i = 0; i < count; i++) {
    const tp_type *type = tp_operand_type(l, op, first + i);
    const tp_tensor *value =
        tp_with_stated_sizes(l, op, tp_operand(l, op, first + i), type, &next_size, false);
    if (parameters->items[i]->type->is_buffer)
      given[i] = bind_buffer(l, op, parameters->items[i], value);
    else
      tp_bind_same(l, parameters->items[i], op->operands.items[first + i]);
  }
  const tp_allocation **results = TP_NEW_ARRAY(l->arena, const tp_allocation *, op->results.count);
  for (size_t i = 0; i < op->results.count && !are_returned; i++) {
    const tp_type *type = tp_result_type(l, op, i);
    const tp_expr **shape = tp_shape_of_type(l, op, type, &next_size);
    const bool is_tied = i < tied.count && tied.items[i] >= 0;
    if (is_tied && (uint64_t)tied.items[i] < count)
      results[i] = given[tied.items[i]];
    else if (!is_tied && next_parameter < parameters->count)
      results[i] =
          bind_buffer(l, op, parameters->items[next_parameter++],
                      tp_splat(l->core, type->rank, shape, tp_undefined(l->core, type->dtype)));
    if (!results[i] || results[i]->type != type->dtype || results[i]->whole->rank != type->rank)
      tp_op_unsupported(l->ctx, op, "its body has no buffer of the type of result %zu", i);
    for (size_t d = 0; is_tied && d < type->rank; d++)
      tp_same_size(l, shape[d], results[i]->whole->shape[d]);
  }
  if (next_parameter != parameters->count)
    tp_op_invalid(l->ctx, op, "its body takes more than its arguments and results");
  return results;
}

static void take_results(tp_lowering *l, const tp_operation *op, const tp_allocation **results) {
  l->core->loc = op->loc;
  for (size_t i = 0; i < op->results.count; i++)
    tp_set_result(l, op, i, l->memory->cells.items[results[i]->contents]);
}

static void lower_workgroups(tp_lowering *l, const tp_operation *op) {
  if (!op->regions.count) tp_op_invalid(l->ctx, op, "a region is missing");
  const tp_region *body = op->regions.items[0];
  const tp_allocation **results = bind_parameters(l, op, &body->arguments, false);
  /* Without a region for it, the workload is the count. */
  const bool has_workload = tp_get_integers(l->arena, op, "operandSegmentSizes").items[WORKLOAD];
  const tp_loc count = tp_count_text_of(op);
  tp_run_once(l, op, !count.source && has_workload ? op->loc : count);
  tp_lower_body(l, op, body, "flow.return", 0);
  take_results(l, op, results);
}

/* `executable::@entry`; or nothing, if there are several. */
static const char *entry_path(tp_lowering *l, const tp_operation *op) {
  const tp_attr *entries = tp_get_attr(l->ctx, op, "entry_points", TP_ATTR_ARRAY);
  const bool is_one = entries->items.count == 1 && entries->items.items[0]->kind == TP_ATTR_SYMBOL;
  return is_one ? entries->items.items[0]->text : "";
}

static bool is_in_another_file(const tp_lowering *l, const char *path) {
  const size_t length = strcspn(path, ":");
  for (const tp_symbols *scope = l->func->symbols; scope; scope = scope->outer)
    if (tp_table_get(&scope->others, path, length) || tp_table_get(&scope->funcs, path, length))
      return false;
  return length > 0;
}

/* The workload is an operand like the others, since the grid's size may decide the results. */
static void dispatch_externally(tp_lowering *l, const tp_operation *op, const char *path) {
  const tp_integers segments = tp_get_integers(l->arena, op, "operandSegmentSizes");
  if (segments.count != SEGMENT_COUNT ||
      (uint64_t)segments.items[RESULT_SIZES] > op->operands.count)
    tp_op_invalid(l->ctx, op, "its operands are not in four groups");
  tp_call_external(
      l, op, tp_format(l->arena, "%s[%lld]", path, (long long)segments.items[WORKLOAD]), true);
  size_t next_size = op->operands.count - (size_t)segments.items[RESULT_SIZES];
  for (size_t i = 0; i < op->results.count; i++)
    tp_with_stated_sizes(l, op, tp_tensor_of(l, op->results.items[i]), tp_result_type(l, op, i),
                         &next_size, false);
}

static const tp_func *entry_point(tp_lowering *l, const tp_operation *op, const char *path) {
  const char *last = strrchr(path, '@');
  const tp_funcs *named =
      last ? tp_table_get(&l->func->module->by_name, last + 1, strlen(last + 1)) : NULL;
  const tp_func *found = NULL;
  size_t count = 0;
  for (size_t i = 0; named && i < named->count; i++) {
    for (const tp_symbols *scope = named->items[i]->symbols; scope; scope = scope->outer) {
      const size_t length = scope->name ? strlen(scope->name) : 0;
      const bool is_named =
          length && strncmp(path, scope->name, length) == 0 && path[length] == ':';
      if (is_named && scope->outer == l->func->symbols && !scope->renames_exports)
        found = named->items[i], count++;
    }
  }
  if (count != 1) tp_op_unsupported(l->ctx, op, "its entry point is not one function of this file");
  return found;
}

static void lower_dispatch(tp_lowering *l, const tp_operation *op) {
  const char *path = entry_path(l, op);
  if (is_in_another_file(l, path)) {
    dispatch_externally(l, op, path);
    return;
  }
  const tp_func *callee = entry_point(l, op, path);
  tp_check_lowerable(l->arena, callee);
  const tp_count_region *count = tp_count_region_of(callee);
  if (count) tp_run_once(l, op, count->text);
  const tp_integers segments = tp_get_integers(l->arena, op, "operandSegmentSizes");
  if (segments.count == SEGMENT_COUNT &&
      (uint64_t)segments.items[ARGUMENTS] > callee->body->arguments.count)
    tp_op_unsupported(l->ctx, op, "it is not supported for an entry point that takes bindings");
  const bool returns = callee->result_types.count > 0;
  if (returns && callee->result_types.count != op->results.count)
    tp_op_unsupported(l->ctx, op, "its entry point has other results");
  const tp_allocation **results = bind_parameters(l, op, &callee->body->arguments, returns);
  const tp_operation *last = tp_lower_func_body(l, callee);
  if (returns)
    tp_set_results(l, op, tp_operand_bindings(l, last, 0, op->results.count));
  else
    take_results(l, op, results);
}

#define LOAD(name)                                                                                 \
  {                                                                                                \
    name, parse_load, lower_load, .operands = 1, .is_variadic = true, .memory = TP_READS_BUFFERS,  \
                                  .properties = "static_offsets static_sizes static_strides"       \
  }
#define STORE(name)                                                                                \
  {                                                                                                \
    name, parse_store, lower_store, .operands = 2, .is_variadic = true,                            \
                                    .memory = TP_WRITES_BUFFERS,                                   \
                                    .properties = "static_offsets static_sizes static_strides"     \
  }

const tp_op_def tp_dispatch_ops[] = {
    LOAD("iree_tensor_ext.dispatch.tensor.load"),
    LOAD("flow.dispatch.tensor.load"),
    STORE("iree_tensor_ext.dispatch.tensor.store"),
    STORE("flow.dispatch.tensor.store"),
    {"flow.dispatch.tie_shape", parse_tie_shape, lower_tie_shape, .operands = 1,
     .is_variadic = true, .memory = TP_READS_BUFFERS},
    {"flow.dispatch.workgroups", parse_workgroups, lower_workgroups, .regions = 2,
     .is_variadic = true, .properties = "tied_operands"},
    {"flow.dispatch", parse_dispatch, lower_dispatch, .is_variadic = true,
     .properties = "entry_points tied_operands"},
    {0},
};
