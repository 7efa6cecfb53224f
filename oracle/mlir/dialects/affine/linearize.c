/* affine.linearize_index and affine.delinearize_index, on indices or lane by lane on vectors of
 * them. */
#include "mlir/dialects/vector/vectors.h"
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

/* Enters their ranges. A scalar has no lanes. */
static tp_lanes enter_lanes(tp_lowering *l, const tp_operation *op) {
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_enter_ranges(l, lanes.rank, lanes.at, lanes.shape);
  return lanes;
}

static const tp_expr *lane_of(tp_lowering *l, const tp_lanes *lanes, size_t position) {
  if (lanes->type->kind == TP_TYPE_SCALAR)
    return tp_scalar_operand(l, lanes->op, position, TP_INDEX);
  tp_check_same_type(l, lanes->op, lanes->type, tp_operand_type(l, lanes->op, position));
  if (lanes->type->dtype != TP_INDEX) tp_op_invalid(l->ctx, lanes->op, "its lanes must be indices");
  return tp_read(l->core, tp_operand(l, lanes->op, position), lanes->at);
}

static void set_lanes(tp_lowering *l, tp_lanes lanes, size_t position, const tp_expr *value) {
  lanes.position = position;
  if (lanes.type->kind == TP_TYPE_SCALAR)
    tp_set_scalar_result(l, lanes.op, position, value);
  else
    tp_finish_lanes(l, &lanes, tp_wrapped(l, value));
}

static void lower_delinearize(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const size_t rank = op->results.count;
  const tp_expr **basis = basis_of(l, op, 1, rank);
  const tp_lanes lanes = enter_lanes(l, op);
  const tp_expr *const position = lane_of(l, &lanes, 0), *rest = position;
  for (size_t d = rank - 1; d > 0; d--) {
    tp_require(l->function, tp_lt(core, tp_index(core, 0), basis[d]),
               "a basis element is {}, which is not positive", basis[d]);
    set_lanes(l, lanes, d, tp_mod(core, rest, basis[d]));
    rest = tp_floordiv(core, rest, basis[d]);
  }
  set_lanes(l, lanes, 0, rest);
  /* Canonicalization relies on the outer bound: under a bound of 1, the first digit becomes 0. */
  if (basis[0]) {
    const tp_expr *count = tp_product(core, rank, basis);
    tp_presume_fits(l, count);
    tp_require(l->function, tp_lt(core, position, count),
               "index {} is past the {} that its basis covers", position, count);
  }
  tp_leave_ranges(l, lanes.rank);
}

static void lower_linearize(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_integers sizes = tp_get_integers(l->arena, op, "static_basis");
  size_t rank = op->operands.count;
  for (size_t i = 0; i < sizes.count && rank > 0; i++) rank -= sizes.items[i] == TP_DYNAMIC;
  const tp_expr **basis = basis_of(l, op, rank, rank);
  const tp_lanes lanes = enter_lanes(l, op);
  const tp_expr **digits = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
  for (size_t d = 0; d < rank; d++) digits[d] = lane_of(l, &lanes, d);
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
  set_lanes(l, lanes, 0, position);
  tp_leave_ranges(l, lanes.rank);
}

const tp_op_def tp_linearize_ops[] = {
    {"affine.delinearize_index", parse_delinearize, lower_delinearize, .operands = 1,
     .is_variadic = true, .properties = "static_basis"},
    {"affine.linearize_index", parse_linearize, lower_linearize, .operands = 1, .is_variadic = true,
     .properties = "static_basis disjoint"},
    {0},
};
