/* affine.linearize_index and affine.delinearize_index. */
#include "mlir/lower/lowering.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/parser.h"

static void parse_basis(tp_parser *p, tp_operation *op) {
  tp_parse_mixed_list(p, op, "static_basis", "()");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_results(p, op, tp_parse_types(p));
}

static void parse_delinearize(tp_parser *p, tp_operation *op) {
  tp_parse_operand(p, op);
  tp_expect(p, "into");
  parse_basis(p, op);
}

static void parse_linearize(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "disjoint")) tp_set_integer(p, op, "disjoint", 1);
  tp_parse_operand_list(p, op, "[]");
  tp_expect(p, "by");
  parse_basis(p, op);
}

/* One entry for each of `rank` digits, from the operands after `first`. The outermost bound takes
 * no part in the arithmetic, and is NULL where the op leaves it out. */
static const tp_expr **basis_of(tp_lowering *l, const tp_operation *op, size_t first, size_t rank) {
  tp_exprs given = {0};
  if (tp_has_attr(op, "static_basis")) {
    given = tp_mixed_list(l, op, "static_basis", &first);
    tp_check_operand_count(l, op, first);
  } else { /* Before MLIR 20 each element is an operand. */
    given.count = op->operands.count - first;
    given.items = tp_index_operands(l, op, first, given.count);
  }
  if (rank == 0 || (given.count != rank && given.count + 1 != rank))
    tp_op_invalid(l->ctx, op, "it has a basis of %zu for %zu indices", given.count, rank);
  const tp_expr **basis = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  for (size_t i = 0; i < given.count; i++) basis[rank - given.count + i] = given.items[i];
  return basis;
}

static void refuse_vectors(tp_lowering *l, const tp_operation *op) {
  if (tp_result_type(l, op, 0)->kind == TP_TYPE_VECTOR)
    tp_op_unsupported(l->ctx, op, "it is not supported on vectors");
}

static void lower_delinearize(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  refuse_vectors(l, op);
  const tp_expr **basis = basis_of(l, op, 1, op->results.count);
  const tp_expr *const position = tp_scalar_operand(l, op, 0, TP_INDEX), *rest = position;
  for (size_t d = op->results.count - 1; d > 0; d--) {
    tp_require(l->function, tp_lt(core, tp_index(core, 0), basis[d]),
               "a basis element is {}, which is not positive", basis[d]);
    tp_set_scalar_result(l, op, d, tp_mod(core, rest, basis[d]));
    rest = tp_floordiv(core, rest, basis[d]);
  }
  tp_set_scalar_result(l, op, 0, rest);
  if (!basis[0]) return;
  /* Canonicalization relies on the outer bound: under a bound of 1, the first digit becomes 0. */
  const tp_expr *count = tp_product(core, op->results.count, basis);
  tp_presume_fits(l, count);
  tp_require(l->function, tp_lt(core, position, count),
             "index {} is past the {} that its basis covers", position, count);
}

static void lower_linearize(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  refuse_vectors(l, op);
  const tp_integers sizes = tp_get_integers(l->arena, op, "static_basis");
  size_t rank = op->operands.count;
  for (size_t i = 0; i < sizes.count && rank > 0; i++) rank -= sizes.items[i] == TP_DYNAMIC;
  const tp_expr **basis = basis_of(l, op, rank, rank);
  const tp_expr **digits = tp_index_operands(l, op, 0, rank);
  const tp_expr *position = digits[0];
  const tp_expr *is_disjoint = basis[0] ? tp_lt(core, digits[0], basis[0]) : tp_bool(core, true);
  for (size_t d = 1; d < rank; d++) {
    position = tp_add(core, tp_mul(core, position, basis[d]), digits[d]);
    is_disjoint = tp_and(core, is_disjoint, tp_in_range(core, digits[d], basis[d]));
  }
  tp_presume_fits(l, position);
  /* The op is pure, so a false hint spoils only its result. */
  const tp_attr *hint = tp_find_attr(&op->attrs, "disjoint");
  if (hint && (hint->kind != TP_ATTR_INTEGER || hint->number.integer != 0))
    position = tp_select(core, is_disjoint, position, tp_poison(core, TP_INDEX));
  tp_set_scalar_result(l, op, 0, position);
}

const tp_op_def tp_linearize_ops[] = {
    {"affine.delinearize_index", parse_delinearize, lower_delinearize, .operands = 1,
     .is_variadic = true, .properties = "static_basis"},
    {"affine.linearize_index", parse_linearize, lower_linearize, .operands = 1, .is_variadic = true,
     .properties = "static_basis disjoint"},
    {0},
};
