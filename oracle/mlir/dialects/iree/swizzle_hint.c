/* A permutation of the addresses changes nothing in memory that is used through it alone, so
 * there the hint gives its operand. Elsewhere it means what IREE resolves it to: each access
 * is cut into groups of a fixed width, and each group moves within its row. IREE is free to drop a
 * hint instead, so only a proof counts. */
#include "mlir/dialects/iree/swizzle_hint.h"

#include "mlir/lower/accumulation.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/opaque.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/parser.h"
#include "mlir/syntax/tokens.h"

#include <stdlib.h>
#include <string.h>

static const char hint_name[] = "iree_codegen.swizzle_hint";

/* `%source[attribute] attr-dict : type` */
static void parse_swizzle_hint(tp_parser *p, tp_operation *op) {
  const tp_ssa *source = tp_parse_operand(p, op);
  tp_expect(p, "[");
  tp_set_attr(p, op, "swizzle", tp_parse_attr(p));
  tp_expect(p, "]");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type_of(p, source));
}

/* `rotate_rows<row, width>`, or `xor_shuffle<row, width, stride?, rows_per_phase?>` */
typedef struct {
  bool rotates;
  int64_t row, width, stride, rows_per_phase;
} swizzle;

static swizzle swizzle_of(tp_lowering *l, const tp_operation *hint) {
  const tp_attr *attr = tp_get_attr(l->ctx, hint, "swizzle", TP_ATTR_OTHER);
  int64_t values[4] = {0};
  size_t count = 0;
  bool is_known = tp_lists_word("iree_codegen.rotate_rows iree_codegen.xor_shuffle", attr->name);
  for (tp_token token = tp_token_at(attr->text); *token.start; token = tp_token_at(token.end)) {
    if (tp_token_is(token, ",")) continue;
    is_known &= count < TP_COUNT(values) && tp_is_digit(*token.start);
    if (is_known) is_known = (values[count++] = strtoll(token.start, NULL, 10)) <= INT32_MAX;
  }
  if (!is_known || !values[0] || !values[1] || values[0] % values[1])
    tp_op_unsupported(l->ctx, hint, "this swizzle is not supported where it can be seen");
  return (swizzle){strstr(attr->name, "rotate"), values[0], values[1],
                   values[2] ? values[2] : values[0], values[3] ? values[3] : 1};
}

static const tp_expr *divided(tp_lowering *l, tp_op op, const tp_expr *value, int64_t divisor) {
  return tp_binary(l->core, op, tp_wrapped(l, value), tp_index(l->core, divisor));
}

/* In unsigned arithmetic, as IREE computes it. */
static const tp_expr *moved(tp_lowering *l, const swizzle *s, const tp_expr *address) {
  tp_core *core = l->core;
  const int64_t groups = s->row / s->width;
  const tp_expr *start = tp_sub(core, address, divided(l, TP_OP_REMU, address, s->width)),
                *row = divided(l, TP_OP_DIVU, start, s->row),
                *group = divided(l, TP_OP_DIVU, divided(l, TP_OP_REMU, start, s->row), s->width),
                *phase = divided(l, TP_OP_DIVU, start, s->stride * s->rows_per_phase);
  const tp_expr *target =
      s->rotates ? divided(l, TP_OP_REMU, tp_add(core, row, group), groups)
                 : tp_binary(core, TP_OP_XOR, divided(l, TP_OP_REMU, phase, groups), group);
  const tp_expr *new_start = tp_add(core, tp_mul(core, row, tp_index(core, s->row)),
                                    tp_mul(core, target, tp_index(core, s->width)));
  return tp_wrapped(l, tp_add(core, address, tp_sub(core, new_start, start)));
}

static bool is_seen_by_caller(tp_lowering *l, const tp_operation *hint) {
  const tp_memref *buffer = tp_operand_bindings(l, hint, 0, 1)->buffer;
  for (size_t i = 0; buffer && i < buffer->choices.count; i++)
    if (buffer->choices.items[i].place->allocation->storage >= TP_IN_ARGUMENT) return true;
  return false;
}

static bool is_hint(const tp_operation *op) {
  return strcmp(op->name, hint_name) == 0 && op->results.count == 1;
}

static const char *swizzle_text(tp_lowering *l, const tp_operation *hint) {
  return tp_canonical_span(l->arena, tp_get_attr(l->ctx, hint, "swizzle", TP_ATTR_OTHER)->loc);
}

static bool makes_view(const tp_operation *op) {
  return op && op->def->memory == TP_READS_BUFFERS && !op->regions.count && op->operands.count &&
         op->operands.items[0]->type->is_buffer && op->results.count == 1 &&
         op->results.items[0]->type->is_buffer;
}

/* Whether all that touches `buffer` does so through a hint that says `text`. */
static bool is_only_hinted(tp_lowering *l, const tp_ssa *buffer, const char *text) {
  const tp_users users = tp_users_in_func(l, buffer);
  bool holds = true;
  for (size_t i = 0; holds && i < users.count; i++) {
    const tp_operation *user = users.items[i];
    holds = is_hint(user) ? strcmp(swizzle_text(l, user), text) == 0
                          : tp_lists_word("memref.dealloc memref.dim", user->name);
  }
  return holds;
}

/* Whether the permutation can be seen: by the caller, or by an access that goes around it. */
static bool is_visible(tp_lowering *l, const tp_operation *hint) {
  const tp_ssa *buffer = hint->operands.items[0];
  if (!buffer->type->is_buffer) return false;
  if (is_seen_by_caller(l, hint) || !is_only_hinted(l, buffer, swizzle_text(l, hint))) return true;
  for (; makes_view(buffer->producer); buffer = buffer->producer->operands.items[0]) {
    const tp_users users = tp_users_in_func(l, buffer->producer->operands.items[0]);
    for (size_t i = 0; i < users.count; i++)
      if (users.items[i] != buffer->producer && strcmp(users.items[i]->name, "memref.dealloc") != 0)
        tp_note_assumption(l->function, "views of one buffer that are swizzled differently, or "
                                        "not at all, pass no values to each other");
  }
  return false;
}

/* The type that a plain load or store moves, or NULL for any other op. */
static const tp_type *accessed_type(const tp_operation *op) {
  if (tp_has_attr(op, "alignment")) return NULL;
  if (strcmp(op->name, "vector.load") == 0 && op->results.count == 1)
    return op->results.items[0]->type;
  return strcmp(op->name, "vector.store") == 0 ? op->operands.items[0]->type : NULL;
}

/* IREE resolves the hints on one buffer together, and only if all accesses are of whole groups. */
static bool can_be_resolved(tp_lowering *l, const tp_ssa *buffer) {
  bool holds = buffer->type->rank == 1 && buffer->type->dtype != TP_DTYPE_NONE;
  const tp_users hints = tp_users_in_func(l, buffer);
  for (size_t i = 0; i < hints.count; i++) {
    const tp_operation *hint = hints.items[i];
    if (!is_hint(hint)) continue;
    const int64_t width = swizzle_of(l, hint).width;
    const tp_users users = tp_users_in_func(l, hint->results.items[0]);
    for (size_t k = 0; k < users.count; k++) {
      const tp_type *lanes = accessed_type(users.items[k]);
      holds &= lanes && lanes->kind == TP_TYPE_VECTOR && lanes->rank == 1 &&
               !lanes->scalable_dims && lanes->dtype == buffer->type->dtype &&
               lanes->shape[0] % width == 0;
    }
  }
  return holds;
}

static void lower_swizzle_hint(tp_lowering *l, const tp_operation *op) {
  tp_check_same_type(l, op, tp_operand_type(l, op, 0), tp_result_type(l, op, 0));
  if (is_visible(l, op)) {
    if (!can_be_resolved(l, op->operands.items[0]))
      tp_op_unsupported(
          l->ctx, op,
          "on memory that is also used without it, it is supported only for loads and "
          "stores of whole groups");
    tp_count_only_proof(l, op->loc, "a swizzle that can be seen, which IREE may drop,");
  }
  tp_set_results(l, op, tp_operand_bindings(l, op, 0, 1));
}

bool tp_lower_swizzled_access(tp_lowering *l, const tp_operation *op, size_t base) {
  tp_core *core = l->core;
  const tp_operation *hint = op->operands.items[base]->producer;
  if (!hint || !is_hint(hint) || !is_visible(l, hint)) return false;
  const swizzle s = swizzle_of(l, hint);
  const tp_access_kind kind = base ? TP_WRITES : TP_READS;
  const tp_memref *buffer = tp_buffer_operand(l, op, base);
  tp_check_operand_count(l, op, base + 2);
  const tp_expr *first = tp_index_operands(l, op, base + 1, 1)[0], *width = tp_index(core, s.width),
                *count = tp_index(core, accessed_type(op)->shape[0]);
  const tp_expr *lane = tp_variable(core, count), *within = tp_mod(core, lane, width);
  const tp_expr *at =
      tp_add(core, moved(l, &s, tp_add(core, first, tp_sub(core, lane, within))), within);
  tp_enter_range(l->function, lane, count);
  tp_require_element(l, op->operands.items[base], &at, 1, kind);
  tp_touch(l, buffer, &at, kind);
  tp_leave(l->function);
  if (kind == TP_READS) {
    tp_set_result(l, op, 0, tp_computed(core, 1, &count, &lane, tp_load_element(l, buffer, &at)));
    return true;
  }
  for (int64_t start = 0; start < count->number.integer; start += s.width) {
    const tp_expr *target = moved(l, &s, tp_add(core, first, tp_index(core, start)));
    const tp_tensor *old = tp_load_all(l, buffer);
    const tp_expr **element = tp_indices(core, 1, old->shape);
    const tp_expr *offset = tp_sub(core, element[0], target),
                  *source = tp_add(core, offset, tp_index(core, start));
    tp_store_all(l, buffer,
                 tp_computed(core, 1, old->shape, element,
                             tp_select(core, tp_in_range(core, offset, width),
                                       tp_read(core, tp_operand(l, op, 0), &source),
                                       tp_read(core, old, element))));
  }
  return true;
}

const tp_op_def tp_swizzle_hint_ops[] = {
    {hint_name, parse_swizzle_hint, lower_swizzle_hint, .operands = 1, .memory = TP_READS_BUFFERS,
     .properties = "swizzle"},
    {0},
};
