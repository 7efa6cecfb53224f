/* What IREE tells itself about values, and the copies between tensors and memrefs. */
#include "mlir/dialects/iree/interface.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"

#include <stdlib.h>
#include <string.h>

void tp_require_of_callers(tp_lowering *l, const tp_expr *condition, const char *violation) {
  if (tp_is_first_side(l))
    tp_require(l->function, condition, violation);
  else
    tp_limit(l->function, condition, violation);
}

/* util.assume.int: `%a<umin = 1>, %b[<udiv = 2>, <udiv = 3>] : types`. One column must hold. */

static tp_attr *new_list(tp_parser *p) {
  tp_attr *list = TP_NEW(p->arena, tp_attr);
  *list = (tp_attr){.kind = TP_ATTR_ARRAY, .loc = tp_here(p)};
  return list;
}

static const tp_attr *parse_assumption(tp_parser *p) {
  tp_attr *assumption = TP_NEW(p->arena, tp_attr);
  const tp_loc text = tp_skip_group(p);
  *assumption = (tp_attr){.kind = TP_ATTR_OTHER,
                          .loc = text,
                          .name = "util.int.assumption",
                          .text = tp_strndup(p->arena, p->source->text + text.offset, text.length)};
  return assumption;
}

static void parse_assume(tp_parser *p, tp_operation *op) {
  tp_attr *rows = new_list(p);
  do {
    tp_parse_operand(p, op);
    tp_attr *row = new_list(p);
    const bool is_list = tp_accept(p, "[");
    while (is_list ? tp_list_continues(p, "]", row->items.count) : !row->items.count)
      TP_PUSH(p->arena, row->items, parse_assumption(p));
    TP_PUSH(p->arena, rows->items, row);
  } while (tp_accept(p, ","));
  tp_set_attr(p, op, "assumptions", rows);
  for (size_t i = 0; i < op->operands.count; i++) {
    tp_expect(p, i ? "," : ":");
    tp_add_result(p, op, tp_parse_type_of(p, op->operands.items[i]));
  }
  tp_parse_attr_dict(p, op);
}

static uint64_t field_of(const tp_attr *assumption, const char *name, uint64_t otherwise) {
  const char *field = assumption->text ? strstr(assumption->text, name) : NULL;
  const char *sign = field ? strchr(field, '=') : NULL;
  return sign ? strtoull(sign + 1, NULL, 0) : otherwise;
}

static const tp_expr *meets(tp_core *core, const tp_expr *value, const tp_attr *assumption) {
  const tp_dtype type = value->type;
  const uint64_t most = tp_zero_extend(UINT64_MAX, tp_dtype_bits(type));
  const uint64_t low = field_of(assumption, "umin", 0), high = field_of(assumption, "umax", most),
                 step = field_of(assumption, "udiv", 1);
  /* Below the sign bit, the signed ops say the same, and they are easier to reason with. */
  const bool is_signed = high <= most / 2 && low <= high && step <= most / 2;
  const tp_op at_most = is_signed ? TP_OP_LE : TP_OP_LEU;
  const tp_expr *holds = tp_bool(core, low <= most);
  if (low || is_signed)
    holds =
        tp_and(core, holds, tp_binary(core, at_most, tp_integer(core, type, (int64_t)low), value));
  if (high < most)
    holds =
        tp_and(core, holds, tp_binary(core, at_most, value, tp_integer(core, type, (int64_t)high)));
  if (step <= 1) return holds;
  const tp_op remainder = is_signed || (step & (step - 1)) == 0 ? TP_OP_FLOORMOD : TP_OP_REMU;
  const tp_expr *rest =
      step > most / 2 ? value
                      : tp_binary(core, remainder, value, tp_integer(core, type, (int64_t)step));
  return tp_and(core, holds, tp_eq(core, rest, tp_integer(core, type, 0)));
}

/* The callers of any other function may pass what they like. */
static bool is_launched(const tp_func *func) {
  bool holds = func->is_nested;
  for (size_t i = 0; i < func->parameters.count; i++) {
    const tp_type *type = func->parameters.items[i]->type;
    holds |= tp_is_binding(func->parameters.items[i]) || type->is_dispatch_tensor;
  }
  return holds;
}

static bool is_about_arguments(const tp_lowering *l, const tp_operation *op) {
  const tp_ssa_list *arguments = &l->func->body->arguments;
  size_t found = 0;
  for (size_t i = 0; i < op->operands.count; i++)
    for (size_t j = 0; j < arguments->count; j++)
      found += op->operands.items[i] == arguments->items[j];
  return found == op->operands.count;
}

/* So that later arithmetic is seen not to wrap. */
static void note_bounds(tp_lowering *l, const tp_operation *op, const tp_attr *rows) {
  for (size_t i = 0; i < rows->items.count; i++) {
    const tp_attr *row = rows->items.items[i];
    uint64_t most = row->items.count ? 0 : UINT64_MAX;
    for (size_t k = 0; k < row->items.count; k++) {
      const uint64_t own = field_of(row->items.items[k], "umax", UINT64_MAX);
      if (own > most) most = own;
    }
    if (tp_operand_type(l, op, i)->dtype == TP_INDEX && most < INT64_MAX)
      tp_note_bound(l, tp_scalar_operand(l, op, i, TP_INDEX), (int64_t)most);
  }
}

static void lower_assume(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_attr *rows = tp_get_attr(l->ctx, op, "assumptions", TP_ATTR_ARRAY);
  tp_check_operand_count(l, op, rows->items.count);
  size_t columns = 0;
  for (size_t i = 0; i < rows->items.count; i++)
    if (rows->items.items[i]->items.count > columns) columns = rows->items.items[i]->items.count;
  const tp_expr *any_holds = tp_bool(core, !columns);
  for (size_t column = 0; column < columns; column++) {
    const tp_expr *all_hold = tp_bool(core, true);
    for (size_t i = 0; i < rows->items.count; i++) {
      const tp_attr *row = rows->items.items[i];
      const tp_dtype type = tp_operand_type(l, op, i)->dtype;
      if (tp_is_float(type) || (row->items.count != 1 && row->items.count != columns))
        tp_op_invalid(l->ctx, op, "it needs integers, with as many assumptions each or just one");
      all_hold = tp_and(core, all_hold,
                        meets(core, tp_scalar_operand(l, op, i, type),
                              row->items.items[row->items.count > 1 ? column : 0]));
    }
    any_holds = tp_or(core, any_holds, all_hold);
  }
  /* What a dispatch, which returns nothing, assumes may follow from the places that launch it. */
  const bool is_dispatch = !l->func->result_types.count && l->func->name == l->function->name;
  if (is_dispatch && !tp_is_first_side(l) && is_launched(l->func) && is_about_arguments(l, op)) {
    tp_note_assumption(l->function, "the dispatch is launched with arguments that `after` assumes");
  } else {
    if (is_dispatch)
      tp_require_of_callers(l, any_holds, "an assumption about an integer does not hold");
    else
      tp_require(l->function, any_holds, "an assumption about an integer does not hold");
    note_bounds(l, op, rows);
  }
  tp_set_results(l, op, tp_operand_bindings(l, op, 0, op->operands.count));
}

/* Ops that give their first operand. All that is written between it and the `:` only guides the
 * compiler. */

static void parse_hint(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const tp_ssa *operand = tp_parse_operand(p, op);
  if (tp_accept(p, "to") && tp_accept(p, "layout") && tp_accept(p, "(")) {
    tp_set_attr(p, op, "layout", tp_parse_attr(p));
    tp_expect(p, ")");
  }
  while (!tp_accept(p, ":")) {
    if (tp_peek(p, "<"))
      tp_skip_group(p);
    else
      tp_skip_token(p);
  }
  tp_add_result(p, op, tp_parse_type_of(p, operand));
}

static void lower_hint(tp_lowering *l, const tp_operation *op) {
  tp_check_same_type(l, op, tp_operand_type(l, op, 0), tp_result_type(l, op, 0));
  tp_set_results(l, op, tp_operand_bindings(l, op, 0, 1));
}

/* `%value, %alignment : type` rounds up to a multiple of a power of two. */
static void lower_align(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_dtype type = tp_result_type(l, op, 0)->dtype;
  const tp_expr *value = tp_scalar_operand(l, op, 0, type),
                *alignment = tp_scalar_operand(l, op, 1, type);
  const int64_t step = alignment->number.integer;
  if (tp_is_float(type) || !tp_is_constant(alignment) || step < 1 || step & (step - 1))
    tp_op_unsupported(l->ctx, op, "it is supported only for a constant power of two");
  const tp_expr *raised = tp_wrapped(l, tp_add(core, value, tp_integer(core, type, step - 1)));
  tp_set_scalar_result(l, op, 0, tp_sub(core, raised, tp_mod(core, raised, alignment)));
}

/* `%source : type -> type`, and `%tensor, %buffer : type into type` */

static void parse_buffer_load(tp_parser *p, tp_operation *op) {
  const tp_ssa *buffer = tp_parse_operand(p, op);
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, buffer);
  tp_expect(p, "->");
  tp_add_result(p, op, tp_parse_type(p));
}

static void parse_buffer_store(tp_parser *p, tp_operation *op) {
  if (tp_parse_operands(p, op) != 2) tp_op_invalid(p->ctx, op, "it needs a tensor and a memref");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, op->operands.items[0]);
  tp_expect(p, "into");
  tp_parse_type_of(p, op->operands.items[1]);
}

static void lower_buffer_load(tp_lowering *l, const tp_operation *op) {
  tp_touch_all(l, tp_buffer_operand(l, op, 0), NULL, 0, TP_READS);
  tp_set_result(l, op, 0, tp_operand(l, op, 0));
}

static void lower_buffer_store(tp_lowering *l, const tp_operation *op) {
  const tp_tensor *value = tp_operand_of_kind(l, op, 0, TP_TYPE_TENSOR);
  const tp_memref *buffer = tp_buffer_operand(l, op, 1);
  if (value->rank != buffer->rank || value->type != buffer->type)
    tp_op_invalid(l->ctx, op, "its tensor and its memref must have one rank and element type");
  for (size_t d = 0; d < value->rank; d++) tp_same_size(l, buffer->shape[d], value->shape[d]);
  tp_touch_all(l, buffer, NULL, 0, TP_WRITES);
  tp_store_all(l, buffer, value);
}

#define HINT(name, attributes)                                                                     \
  {                                                                                                \
    name, parse_hint, lower_hint, .operands = 1, .memory = TP_READS_BUFFERS,                       \
                                  .properties = attributes                                         \
  }

const tp_op_def tp_hint_ops[] = {
    {"util.assume.int", parse_assume, lower_assume, .is_variadic = true,
     .properties = "assumptions"},
    {"util.align", tp_parse_elementwise, lower_align, .operands = 2},
    HINT("iree_codegen.fusion_barrier", ""),
    HINT("iree_codegen.index_hint", "hint"),
    HINT("iree_vector_ext.to_layout", "layout shared_memory_conversion mma_kind"),
    {"iree_codegen.load_from_buffer", parse_buffer_load, lower_buffer_load, .operands = 1,
     .memory = TP_READS_BUFFERS},
    {"iree_codegen.store_to_buffer", parse_buffer_store, lower_buffer_store, .operands = 2,
     .memory = TP_WRITES_BUFFERS},
    {0},
};
