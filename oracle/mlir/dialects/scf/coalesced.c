/* A loop of a * b iterations is a nest of a by b with the counter i * b + j. A coalesced loop takes
 * its counter apart again by dividing it by b, which the prover cannot see through when b is known
 * only at run time. So it is lowered as that nest, and the quotient and remainder are i and j. */
#include "core/rewrite.h"
#include "core/sum.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/wrapping.h"

#include <string.h>

static bool is_index(const tp_ssa *value) {
  return value->type->kind == TP_TYPE_SCALAR && value->type->dtype == TP_INDEX;
}

static bool has_index_operands(const tp_lowering *l, const tp_operation *op, size_t first) {
  for (size_t i = first; i < op->operands.count; i++)
    if (!is_index(op->operands.items[i]) || !tp_is_bound(l, op->operands.items[i])) return false;
  return true;
}

static bool is_index_arithmetic(const tp_operation *op) {
  for (size_t i = 0; i < op->results.count; i++)
    if (!is_index(op->results.items[i])) return false;
  return op->results.count > 0 && op->regions.count == 0 &&
         (!strncmp(op->name, "arith.", 6) || !strncmp(op->name, "index.", 6) ||
          !strncmp(op->name, "affine.", 7));
}

/* The indices that the body's own ops compute, where its induction variable is `counter`. */
static tp_exprs indices_in(tp_lowering *l, const tp_region *body, const tp_expr *counter) {
  const size_t first_requirement = l->function->requirements.count;
  const tp_loc loc = l->core->loc;
  tp_exprs found = {0};
  tp_bind_scalar(l, body->arguments.items[0], counter);
  for (size_t i = 0; i < body->ops.count; i++) {
    const tp_operation *op = body->ops.items[i];
    const size_t first = tp_lists_word("affine.store", op->name) ? 2 : 1;
    if (is_index_arithmetic(op) && has_index_operands(l, op, 0)) {
      tp_lower_operation(l, op);
      for (size_t r = 0; r < op->results.count; r++)
        TP_PUSH(l->arena, found, tp_scalar_of(l, op->results.items[r]));
    } else if (tp_lists_word("affine.load affine.store", op->name) &&
               has_index_operands(l, op, first)) {
      const tp_affine_map *map = tp_get_attr(l->ctx, op, "map", TP_ATTR_MAP)->map;
      const tp_expr **index = tp_apply_map_to_operands(l, op, map, first);
      for (size_t d = 0; d < map->result_count; d++) TP_PUSH(l->arena, found, index[d]);
    }
  }
  tp_withdraw_requirements(l->function, first_requirement);
  l->core->loc = loc;
  return found;
}

typedef struct {
  const tp_expr *dividend, *divisor;
} division;

static tp_walk_step stop_at_division(void *user, const tp_expr *expr) {
  division *wanted = user;
  const bool divides = tp_is_op(expr, TP_OP_FLOORDIV) || tp_is_op(expr, TP_OP_FLOORMOD);
  if (!divides || expr->args[0] != wanted->dividend) return TP_WALK_INTO;
  wanted->divisor = expr->args[1];
  return TP_WALK_STOP;
}

/* Factors of `total`, none negative, in the order that the body divides them off. */
static tp_exprs factors_of(tp_lowering *l, const tp_expr *total, const tp_region *body) {
  tp_core *core = l->core;
  const tp_expr *trips = tp_binary(core, TP_OP_MIN, total, tp_index(core, TP_MAX_ELEMENTS));
  division next = {tp_variable(core, trips), NULL};
  tp_enter_range(l->function, next.dividend, trips);
  const tp_exprs indices = indices_in(l, body, next.dividend);
  tp_leave(l->function);
  tp_exprs factors = {0};
  for (size_t i = 0; i < indices.count && !tp_is_constant(total) && total->kind != TP_EXPR_SIZE;) {
    const bool is_found = tp_walk(core, indices.items[i], stop_at_division, &next);
    const tp_expr *rest = is_found ? tp_cofactor(core, total, next.divisor) : NULL;
    if (!rest || rest->low < 0 || next.divisor->low < 0) {
      i++;
      continue;
    }
    TP_PUSH(l->arena, factors, next.divisor);
    next.dividend = tp_floordiv(core, next.dividend, next.divisor);
    total = rest;
    i = 0;
  }
  TP_PUSH(l->arena, factors, total);
  return factors;
}

/* An index argument may be anything, so a product of those does wrap. */
static bool is_of_sizes(const tp_expr *expr) {
  return tp_is_pure(expr) && !expr->free_count;
}

/* A number congruent to the product, without the wraps of its partial products. */
static const tp_expr *visit_product(tp_rewriter *rewriter, const tp_expr *expr) {
  const tp_expr *inner = tp_wrapped_operand(expr);
  if (inner) return tp_rewrite(rewriter, inner);
  return tp_is_op(expr, TP_OP_MUL) || expr->kind == TP_EXPR_SUM ? NULL : expr;
}

bool tp_begin_coalesced(tp_lowering *l, tp_loop_nest *nest, tp_range range, const tp_region *body) {
  tp_core *core = l->core;
  const bool counts_from_zero = tp_is_false(range.lower) && range.step == tp_index(core, 1);
  if (!counts_from_zero || !is_of_sizes(range.upper) || !is_index(body->arguments.items[0]))
    return false;
  const tp_expr *total =
      tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_product}, range.upper);
  if (tp_term_count(total) != 1 || !tp_is_op(tp_term_at(total, 0).atom, TP_OP_MUL)) return false;
  const tp_exprs factors = factors_of(l, total, body);
  if (factors.count == 1) return false;
  const tp_expr **trip_counts = TP_NEW_ARRAY(l->arena, const tp_expr *, factors.count);
  for (size_t d = 0; d < factors.count; d++) trip_counts[d] = factors.items[factors.count - 1 - d];
  nest->rank = factors.count;
  nest->trip_counts = trip_counts;
  if (total != range.upper) tp_note_assumption(l->function, "no loop nest has 2^63 iterations");
  tp_begin_nest(l, nest);
  const tp_expr *counter = nest->counters[0];
  for (size_t d = 1; d < nest->rank; d++) {
    const tp_expr *whole = tp_add(core, tp_mul(core, counter, trip_counts[d]), nest->counters[d]);
    tp_note_digit(l, tp_floordiv(core, whole, trip_counts[d]), counter);
    tp_note_digit(l, tp_mod(core, whole, trip_counts[d]), nest->counters[d]);
    tp_note_size(l, counter = whole);
  }
  tp_bind_scalar(l, body->arguments.items[0], counter);
  return true;
}
