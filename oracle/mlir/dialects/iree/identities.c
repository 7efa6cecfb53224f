/* IREE's ops that leave values as they are: encodings, barriers and dispatch regions. An encoding
 * only chooses a layout in memory, so an encoded tensor holds the elements of the plain one. */
#include "mlir/dialects/iree/counts.h"
#include "mlir/dialects/iree/iree.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/opaque.h"
#include "mlir/syntax/tokens.h"

/* Stated sizes */

void tp_parse_stated_sizes(tp_parser *p, tp_operation *op, const tp_type *type) {
  if (!tp_is_static(type) && tp_peek(p, "{")) tp_parse_operand_list(p, op, "{}");
}

void tp_parse_sized_source(tp_parser *p, tp_operation *op) {
  tp_parse_stated_sizes(p, op, tp_parse_type_of(p, op->operands.items[0]));
}

void tp_parse_sized_result(tp_parser *p, tp_operation *op) {
  const tp_type *type = tp_parse_type(p);
  tp_parse_stated_sizes(p, op, type);
  tp_add_result(p, op, type);
}

const tp_tensor *tp_with_stated_sizes(tp_lowering *l, const tp_operation *op,
                                      const tp_tensor *tensor, const tp_type *type,
                                      size_t *next_operand, bool may_trim) {
  tp_core *core = l->core;
  const tp_expr **shape = tp_shape_of_type(l, op, type, next_operand);
  for (size_t d = 0; d < tensor->rank; d++) {
    tp_require(l->function, (may_trim ? tp_le : tp_eq)(core, shape[d], tensor->shape[d]),
               "a dimension is said to have size {}, but has size {}", shape[d], tensor->shape[d]);
    if (!may_trim) shape[d] = tensor->shape[d];
    may_trim = may_trim && type->shape[d] == 1;
  }
  return tp_with_shape(core, tensor, shape);
}

/* Parsing */

/* `%source encoding_dims{...} : type{sizes} -> type{sizes}`. The encoding's sizes only guide the
 * choice of tiles. */
static void parse_passage(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  if (tp_accept(p, "encoding_dims")) tp_parse_operand_list(p, &(tp_operation){0}, "{}");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_sized_source(p, op);
  tp_expect(p, "->");
  tp_parse_sized_result(p, op);
  tp_parse_attr_dict(p, op);
}

static void parse_barrier(tp_parser *p, tp_operation *op) {
  tp_parse_yield(p, op);
  for (size_t i = 0; i < op->operands.count; i++) tp_add_result(p, op, op->operands.items[i]->type);
}

static const char count_text[] = "the count region";

void tp_skip_workgroup_count(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "count")) {
    tp_skip_group(p);
    tp_expect(p, "->");
    tp_parse_result_types(p);
    const tp_attr body = {TP_ATTR_OTHER, .loc = tp_skip_group(p)};
    tp_set_attr(p, op, count_text, TP_COPY_ARRAY(p->arena, tp_attr, &body, 1));
  }
  TP_PUSH(p->arena, op->regions, TP_NEW(p->arena, tp_region));
}

/* The workload and its `count` region only size the grid. */
static void parse_dispatch_region(tp_parser *p, tp_operation *op) {
  if (tp_peek(p, "[")) tp_parse_operand_list(p, &(tp_operation){0}, "[]");
  if (tp_accept(p, "->")) {
    tp_expect(p, "(");
    while (tp_list_continues(p, ")", op->results.count)) tp_parse_sized_result(p, op);
  }
  if (tp_accept(p, "attributes")) tp_parse_attr_dict(p, op);
  tp_parse_region(p, op, NULL);
  tp_skip_workgroup_count(p, op);
}

static void parse_conversion_cast(tp_parser *p, tp_operation *op) {
  tp_parse_typed_operands(p, op);
  tp_expect(p, "to");
  tp_add_results(p, op, tp_parse_types(p));
  tp_parse_attr_dict(p, op);
}

/* Lowering */

static bool has_zero_index(tp_loc text) {
  for (TP_EACH_TOKEN(token, text)) {
    const tp_token colon = tp_token_at(token.end);
    if (tp_token_is(token, "0") && tp_token_is(colon, ":") &&
        tp_token_is(tp_token_at(colon.end), "index"))
      return true;
  }
  return false;
}

void tp_run_once(tp_lowering *l, const tp_operation *op, tp_loc count) {
  if (!count.source || tp_is_pending_count(count)) return;
  if (has_zero_index(count))
    tp_op_unsupported(l->ctx, op, "its stated workgroup count may be zero");
  tp_note_assumption(l->function,
                     "a dispatch that states its workgroup count does its work once on that grid");
}

tp_loc tp_count_text_of(const tp_operation *op) {
  const tp_attr *skipped = tp_find_attr(&op->attrs, count_text);
  if (skipped) return skipped->loc;
  const tp_region *region = op->regions.count > 1 ? op->regions.items[1] : NULL;
  if (!region || !region->ops.count) return TP_NOWHERE;
  tp_loc text = region->ops.items[0]->loc;
  text.length = region->ops.items[region->ops.count - 1]->loc.offset - text.offset;
  return text;
}

enum { STATES_NO_SIZES, STATES_SIZES, PRECEDES_EXPORT };

static void lower_passage(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *source = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_type *type = tp_result_type(l, op, 0);
  if (source->type != type->dtype || source->rank != type->rank)
    tp_check_same_type(l, op, tp_operand_type(l, op, 0), type);
  size_t next = 1;
  if (op->def->code != STATES_NO_SIZES && op->operands.count > 1)
    source = tp_with_stated_sizes(l, op, source, type, &next, op->def->code == PRECEDES_EXPORT);
  tp_set_result(l, op, 0, source);
}

static void lower_barrier(tp_lowering *l, const tp_operation *op) {
  tp_check_operand_count(l, op, op->results.count);
  for (size_t i = 0; i < op->results.count; i++) {
    tp_check_same_type(l, op, tp_operand_type(l, op, i), tp_result_type(l, op, i));
    tp_set_result(l, op, i, tp_operand(l, op, i));
  }
}

static void lower_sink(tp_lowering *l, const tp_operation *op) {
  lower_barrier(l, op);
  for (size_t i = 0; i < op->operands.count; i++) tp_note_sink(l, op, tp_operand(l, op, i));
}

/* Between `ui8` and `i8`, and their like. Any other such cast has no meaning of its own. */
static void lower_conversion_cast(tp_lowering *l, const tp_operation *op) {
  if (op->operands.count != 1 || op->results.count != 1 ||
      !tp_same_type(tp_operand_type(l, op, 0), tp_result_type(l, op, 0)))
    tp_raise(l->ctx, TP_UNSUPPORTED, op->loc, "%s is not supported", op->name);
  lower_barrier(l, op);
}

static void lower_dispatch_region(tp_lowering *l, const tp_operation *op) {
  tp_run_once(l, op, tp_count_text_of(op));
  const tp_binding *results = tp_lower_yielding(l, op, tp_op_region(l, op, 0, 0), "flow.return");
  size_t next = 0;
  for (size_t i = 0; i < op->results.count; i++)
    tp_set_result(l, op, i,
                  tp_with_stated_sizes(l, op, tp_bound_tensor(l, results[i]),
                                       tp_result_type(l, op, i), &next, false));
}

const tp_op_def tp_iree_ops[] = {
    {"iree_encoding.set_encoding", parse_passage, lower_passage, .operands = 1, .is_variadic = true,
     .code = STATES_NO_SIZES},
    {"iree_encoding.unset_encoding", parse_passage, lower_passage, .operands = 1,
     .is_variadic = true, .code = STATES_SIZES},
    {"iree_tensor_ext.compute_barrier.start", parse_passage, lower_passage, .operands = 1,
     .is_variadic = true, .code = STATES_SIZES},
    {"iree_tensor_ext.compute_barrier.end", parse_passage, lower_passage, .operands = 1,
     .is_variadic = true, .code = PRECEDES_EXPORT},
    {"iree_gpu.value_barrier", parse_barrier, lower_barrier, .is_variadic = true},
    {"builtin.unrealized_conversion_cast", parse_conversion_cast, lower_conversion_cast,
     .is_variadic = true},
    {"util.optimization_barrier", parse_barrier, lower_sink, .is_variadic = true},
    {"flow.dispatch.region", parse_dispatch_region, lower_dispatch_region, .regions = 2,
     .is_variadic = true},
    {"flow.return", tp_parse_yield, .is_variadic = true},
    {0},
};
