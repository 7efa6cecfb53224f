/* The wrapper that IREE puts around an entry point. A !hal.buffer_view is retyped as the tensor
 * that it holds, so the function has the signature that the user wrote. Fences only order the work.
 */
#include "mlir/dialects/iree/iree.h"

#include <string.h>

static bool is_spelled(const tp_type *type, const char *spelling) {
  return strcmp(type->spelling, spelling) == 0;
}

/* Retyping */

typedef struct declaration {
  tp_arena *arena;
  const char *text;
  tp_ssa_list arguments;
} declaration;

/* `sync func @name(%input0: type, ...) -> ...` */
static void parse_declaration(void *argument) {
  declaration *d = argument;
  tp_arena *arena = d->arena;
  const char *text = d->text + strcspn(d->text, "(");
  tp_parser p = {.ctx = arena->ctx,
                 .arena = arena,
                 .source = tp_source_create(arena, "iree.abi.declaration", text, strlen(text)),
                 .aliases.arena = arena,
                 .types.arena = arena,
                 .values.arena = arena};
  d->arguments = tp_parse_typed_arguments(&p);
}

/* Empty unless the function has a declaration that can be read. */
static tp_ssa_list declared_arguments(tp_arena *arena, const tp_attrs *attrs) {
  const tp_attr *reflection = tp_find_attr(attrs, "iree.reflection");
  const tp_attr *text = reflection ? tp_find_attr(&reflection->entries, "iree.abi.declaration") : 0;
  if (!text || text->kind != TP_ATTR_STRING) return (tp_ssa_list){0};
  declaration d = {.arena = arena, .text = text->text};
  const tp_status status = tp_protect(arena->ctx, parse_declaration, &d);
  if (status == TP_NO_MEMORY) tp_propagate(arena->ctx, status);
  return d.arguments;
}

static void retype(const tp_ssa *value, const tp_type *type) {
  if (is_spelled(value->type, "!hal.buffer_view") && type->kind == TP_TYPE_TENSOR)
    ((tp_ssa *)value)->type = type;
}

static void retype_boundary(const tp_operation *op) {
  if (op->operands.count == 0 || op->results.count == 0) return;
  const tp_ssa *operand = op->operands.items[0], *result = op->results.items[0];
  if (strcmp(op->name, "hal.tensor.import") == 0 && !operand->producer)
    retype(operand, result->type);
  if (strcmp(op->name, "hal.tensor.export") == 0) retype(result, operand->type);
}

void tp_unwrap_buffer_views(tp_arena *arena, tp_func *func, const tp_attrs *attrs) {
  tp_region *body = (tp_region *)func->body;
  if (!body || body->ops.count == 0) return;
  for (size_t i = 0; i < body->ops.count; i++) retype_boundary(body->ops.items[i]);

  /* An argument that is never used has no import. */
  const tp_ssa_list declared = declared_arguments(arena, attrs);
  size_t kept = 0;
  for (size_t i = 0; i < body->arguments.count; i++) {
    const tp_ssa *argument = body->arguments.items[i];
    if (i < declared.count) retype(argument, declared.items[i]->type);
    TP_PUSH(arena, func->parameters, argument);
    if (!is_spelled(argument->type, "!stream.binding") && !is_spelled(argument->type, "!hal.fence"))
      body->arguments.items[kept++] = argument;
  }
  body->arguments.count = kept;

  const tp_ssa_list *returned = &body->ops.items[body->ops.count - 1]->operands;
  tp_types results = {0};
  for (size_t i = 0; i < func->result_types.count; i++) {
    const tp_type *type = func->result_types.items[i];
    const bool is_view = i < returned->count && is_spelled(type, "!hal.buffer_view");
    TP_PUSH(arena, results, is_view ? returned->items[i]->type : type);
  }
  func->result_types = results;
}

/* Parsing */

static void parse_dim(tp_parser *p, tp_operation *op) {
  tp_expect(p, "<");
  tp_parse_typed_operands(p, op);
  tp_expect(p, ">");
  tp_expect(p, "[");
  tp_set_integer(p, op, "index", tp_parse_integer(p));
  tp_expect(p, "]");
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
}

/* `on(affinity) wait(%fence) => consume %source "name" :`, of which only the source matters. */
static void parse_source(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "on")) tp_skip_group(p);
  if (tp_accept(p, "wait")) {
    tp_skip_group(p);
    tp_expect(p, "=>");
  }
  tp_accept(p, "consume");
  tp_parse_operand(p, op);
  if (tp_peek(p, "\"")) tp_parse_string(p);
  if (tp_peek(p, "offset")) tp_op_unsupported(p->ctx, op, "it is not supported with an offset");
  tp_expect(p, ":");
}

/* `(encoding as)? type{sizes}` */
static const tp_type *parse_tensor_side(tp_parser *p, tp_operation *op, const char *encoding) {
  const tp_attr *first = tp_parse_attr(p);
  if (first->kind != TP_ATTR_TYPE) tp_op_invalid(p->ctx, op, "it needs a tensor type");
  tp_set_attr(p, op, encoding, first);
  const tp_type *type = tp_accept(p, "as") ? tp_parse_type(p) : first->type;
  tp_parse_stated_sizes(p, op, type);
  return type;
}

static void parse_import(tp_parser *p, tp_operation *op) {
  parse_source(p, op);
  tp_parse_type_of(p, op->operands.items[0]);
  tp_expect(p, "->");
  tp_add_result(p, op, parse_tensor_side(p, op, "target_encoding"));
  tp_accept(p, "attributes");
  tp_parse_attr_dict(p, op);
}

static void parse_export(tp_parser *p, tp_operation *op) {
  parse_source(p, op);
  const tp_type *type = parse_tensor_side(p, op, "source_encoding");
  tp_check_use(p, op->operands.items[0], type, op->loc);
  tp_expect(p, "->");
  tp_add_result(p, op, tp_parse_type(p));
  tp_accept(p, "attributes");
  tp_parse_attr_dict(p, op);
}

static void parse_barrier(tp_parser *p, tp_operation *op) {
  tp_expect(p, "join");
  tp_expect(p, "(");
  const size_t count = tp_parse_typed_operands(p, op);
  for (size_t i = 0; i < count; i++) tp_add_result(p, op, op->operands.items[i]->type);
  tp_expect(p, ")");
  tp_expect(p, "=>");
  tp_parse_typed_operands(p, op);
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
}

/* Lowering */

static void lower_dim(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *view = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const int64_t d = tp_get_attr(l->ctx, op, "index", TP_ATTR_INTEGER)->number.integer;
  if ((uint64_t)d >= view->rank)
    tp_op_invalid(l->ctx, op, "it names a dimension that the view lacks");
  tp_set_scalar_result(l, op, 0, view->shape[d]);
}

static void check_rest_are_fences(tp_lowering *l, const tp_operation *op, size_t first) {
  for (size_t i = first; i < op->operands.count; i++)
    if (!is_spelled(op->operands.items[i]->type, "!hal.fence"))
      tp_op_unsupported(l->ctx, op, "it is not supported with the operand %s",
                        op->operands.items[i]->name);
}

/* An export makes a view of the stated shape over the start of the tensor's buffer. */
static void lower_import_or_export(tp_lowering *l, const tp_operation *op) {
  const bool is_export = op->def->code;
  const tp_type *type = tp_result_type(l, op, 0);
  const tp_attr *encoding = tp_get_attr(l->ctx, op, op->def->data, TP_ATTR_TYPE);
  if (!type->is_modelled || !tp_same_type(type, tp_operand_type(l, op, 0)) ||
      !tp_same_type(type, encoding->type))
    tp_op_unsupported(l->ctx, op,
                      "it is supported only for a function's own buffer views, each of "
                      "one tensor type");
  size_t next = 1;
  tp_set_result(l, op, 0,
                tp_with_stated_sizes(l, op, tp_operand(l, op, 0), type, &next, is_export));
  check_rest_are_fences(l, op, next);
}

static void lower_barrier(tp_lowering *l, const tp_operation *op) {
  check_rest_are_fences(l, op, op->results.count);
  for (size_t i = 0; i < op->results.count; i++) {
    tp_check_same_type(l, op, tp_operand_type(l, op, i), tp_result_type(l, op, i));
    tp_set_result(l, op, i, tp_operand_of_kind(l, op, i, TP_TYPE_TENSOR));
  }
}

const tp_op_def tp_hal_ops[] = {
    {"hal.buffer_view.dim", parse_dim, lower_dim, .operands = 1, .properties = "index"},
    {"hal.tensor.import", parse_import, lower_import_or_export, .operands = 1, .is_variadic = true,
     .takes_any_types = true, .properties = "target_encoding name affinity consume", .code = false,
     .data = "target_encoding"},
    {"hal.tensor.export", parse_export, lower_import_or_export, .operands = 1, .is_variadic = true,
     .takes_any_types = true, .properties = "source_encoding name affinity", .code = true,
     .data = "source_encoding"},
    {"hal.tensor.barrier", parse_barrier, lower_barrier, .operands = 1, .is_variadic = true,
     .takes_any_types = true},
    {0},
};
