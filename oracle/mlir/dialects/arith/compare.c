/* arith.cmpi, arith.cmpf and arith.select. */
#include "mlir/lower/elementwise.h"

#include "core/sum.h"
#include "mlir/lower/branches.h"
#include "mlir/lower/wrapping.h"
#include <string.h>

/* In the order of MLIR's enumerations, whose numbers the generic form prints. */
static const struct {
  const char *name;
  tp_op op;
  bool is_swapped, is_negated;
} integer_predicates[] = {
    {"eq", TP_OP_EQ, false, false},   {"ne", TP_OP_EQ, false, true},
    {"slt", TP_OP_LT, false, false},  {"sle", TP_OP_LE, false, false},
    {"sgt", TP_OP_LT, true, false},   {"sge", TP_OP_LE, true, false},
    {"ult", TP_OP_LTU, false, false}, {"ule", TP_OP_LEU, false, false},
    {"ugt", TP_OP_LTU, true, false},  {"uge", TP_OP_LEU, true, false},
};

enum { NEVER, OEQ, OGT, OGE, OLT, OLE, ONE, ORD, FLOAT_PREDICATE_COUNT = 16 };
static const char *const float_predicates[FLOAT_PREDICATE_COUNT] = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "ueq",   "ugt", "uge", "ult", "ule", "une", "uno", "true"};
/* From "ueq" on, each is the negation of an ordered one. */
static const unsigned negated_predicates[] = {ONE, OLE, OLT, OGE, OGT, OEQ, ORD, NEVER};

static size_t predicate_of(tp_context *ctx, const tp_operation *op, size_t count) {
  const tp_attr *named = tp_find_attr(&op->attrs, "pred"); /* #index<cmp_predicate slt> */
  if (named && !tp_has_attr(op, "predicate")) {
    const char *word = strrchr(tp_attr_word(ctx, named), ' ');
    for (size_t i = 0; word && i < TP_COUNT(integer_predicates); i++)
      if (strcmp(word + 1, integer_predicates[i].name) == 0) return i;
  }
  const int64_t number = tp_get_attr(ctx, op, "predicate", TP_ATTR_INTEGER)->number.integer;
  if ((uint64_t)number >= count) tp_op_invalid(ctx, op, "there is no such predicate");
  return (size_t)number;
}

static bool accept_predicate(tp_parser *p, tp_operation *op, const char *name, size_t number) {
  const size_t start = p->at;
  if (tp_peek(p, "\"") ? strcmp(tp_parse_string(p), name) != 0 : !tp_accept(p, name)) {
    tp_move_to(p, start);
    return false;
  }
  tp_set_integer(p, op, "predicate", (int64_t)number);
  return true;
}

void tp_parse_integer_predicate(tp_parser *p, tp_operation *op) {
  for (size_t i = 0; i < TP_COUNT(integer_predicates); i++)
    if (accept_predicate(p, op, integer_predicates[i].name, i)) return;
  tp_expected(p, "a predicate, such as `slt`");
}

static void parse_cmpi(tp_parser *p, tp_operation *op) {
  tp_parse_integer_predicate(p, op);
  tp_expect(p, ",");
  tp_parse_predicate(p, op);
}

static void parse_cmpf(tp_parser *p, tp_operation *op) {
  for (size_t i = 0; !accept_predicate(p, op, float_predicates[i], i);)
    if (++i == FLOAT_PREDICATE_COUNT) tp_expected(p, "a predicate, such as `olt`");
  tp_expect(p, ",");
  tp_parse_predicate(p, op);
}

static const tp_expr *compute_cmpi(tp_lowering *l, const tp_operation *op, const tp_expr *const *x,
                                   size_t result) {
  (void)result;
  const size_t row = predicate_of(l->ctx, op, TP_COUNT(integer_predicates));
  const bool is_swapped = integer_predicates[row].is_swapped;
  const tp_expr *holds =
      tp_wrapping_binary(l->core, integer_predicates[row].op, x[is_swapped], x[!is_swapped]);
  return integer_predicates[row].is_negated ? tp_not(l->core, holds) : holds;
}

static const tp_expr *compare_ordered(tp_core *core, size_t predicate, const tp_expr *a,
                                      const tp_expr *b) {
  switch (predicate) {
  case OEQ: return tp_eq(core, a, b);
  case OGT: return tp_lt(core, b, a);
  case OGE: return tp_le(core, b, a);
  case OLT: return tp_lt(core, a, b);
  case OLE: return tp_le(core, a, b);
  case ONE: return tp_or(core, tp_lt(core, a, b), tp_lt(core, b, a));
  case ORD:
    return tp_not(core,
                  tp_or(core, tp_unary(core, TP_OP_ISNAN, a), tp_unary(core, TP_OP_ISNAN, b)));
  default: return tp_bool(core, false);
  }
}

static const tp_expr *compute_cmpf(tp_lowering *l, const tp_operation *op, const tp_expr *const *x,
                                   size_t result) {
  (void)result;
  const size_t predicate = predicate_of(l->ctx, op, FLOAT_PREDICATE_COUNT);
  if (predicate <= ORD) return compare_ordered(l->core, predicate, x[0], x[1]);
  return tp_not(l->core,
                compare_ordered(l->core, negated_predicates[predicate - ORD - 1], x[0], x[1]));
}

/* condition, a, b attr-dict : (condition-type ,)? type */
static void parse_select(tp_parser *p, tp_operation *op) {
  if (tp_parse_operands(p, op) != 3) tp_expected(p, "three operands");
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  const size_t start = p->at;
  const tp_type *condition = tp_parser_scalar_type(p, TP_I1), *type = tp_parse_type(p);
  if (tp_accept(p, ",")) {
    condition = type;
    type = tp_parse_type(p);
  }
  for (size_t i = 0; i < 3; i++)
    tp_check_use(p, op->operands.items[i], i == 0 ? condition : type, tp_since(p, start));
  tp_add_result(p, op, type);
}

/* The op with this name that makes operand `position` of two scalar indices, or NULL. */
static const tp_operation *index_op_behind(const tp_operation *op, size_t position,
                                           const char *name) {
  const tp_operation *made = tp_made_by(op->operands.items[position], name);
  if (!made || made->operands.count != 2) return NULL;
  const tp_type *type = made->operands.items[0]->type;
  return type->kind == TP_TYPE_SCALAR && type->dtype == TP_INDEX ? made : NULL;
}

/* Lowering an affine map turns `n floordiv c` and `n ceildiv c` into a choice by the sign of n,
 * around a division of what is never negative. Gives the quotient if `x` is such a choice, and so
 * has nothing that wraps; otherwise NULL. */
static const tp_expr *as_rounded_quotient(tp_lowering *l, const tp_operation *op,
                                          const tp_expr *const *x) {
  tp_core *core = l->core;
  const tp_operation *compare = index_op_behind(op, 0, "arith.cmpi"),
                     *rounding = index_op_behind(op, 2, "arith.addi"),
                     *division = rounding ? index_op_behind(rounding, 0, "arith.divsi")
                                          : index_op_behind(op, 2, "arith.divsi");
  if (!compare || !division) return NULL;
  const tp_expr *n = tp_scalar_operand(l, compare, 0, TP_INDEX),
                *c = tp_scalar_operand(l, division, 1, TP_INDEX);
  if (!tp_is_constant(c) || c->low < 1 || !tp_is_pure(n) || !tp_is_light(n)) return NULL;
  const int64_t up = rounding != NULL;
  const tp_expr *is_below = tp_lt(core, n, tp_index(core, up)), *edge = tp_index(core, up - 1);
  const tp_expr *quotient =
      tp_binary(core, TP_OP_DIVS,
                tp_select(core, is_below, tp_sub(core, edge, n), tp_offset(core, n, -up)), c);
  if (x[0] != is_below || x[1] != tp_sub(core, edge, quotient) ||
      x[2] != tp_offset(core, quotient, up))
    return NULL;
  return rounding ? tp_ceildiv(core, n, c) : tp_floordiv(core, n, c);
}

static const tp_expr *compute_select(tp_lowering *l, const tp_operation *op,
                                     const tp_expr *const *x, size_t result) {
  (void)result;
  const tp_expr *quotient = as_rounded_quotient(l, op, x);
  return quotient ? quotient : tp_select(l->core, x[0], x[1], x[2]);
}

static void lower_select(tp_lowering *l, const tp_operation *op) {
  const tp_type *condition_type = tp_operand_type(l, op, 0), *type = tp_result_type(l, op, 0);
  tp_check_same_type(l, op, type, tp_operand_type(l, op, 1));
  tp_check_same_type(l, op, type, tp_operand_type(l, op, 2));
  if (op->results.count != 1) tp_op_invalid(l->ctx, op, "it has too many results");
  if (condition_type->dtype != TP_I1 || condition_type->is_buffer)
    tp_op_invalid(l->ctx, op, "its condition must be of i1");
  if (condition_type->kind == type->kind) {
    tp_lower_elementwise(l, op);
    return;
  }
  const tp_binding *arms = tp_operand_bindings(l, op, 1, 2);
  const tp_binding chosen =
      tp_choose_value(l, tp_scalar_operand(l, op, 0, TP_I1), arms[0], arms[1]);
  tp_set_results(l, op, &chosen);
}

tp_op tp_extremum_of(tp_context *ctx, const tp_operation *select) {
  if (select->def->lower != lower_select || select->operands.count != 3) return TP_OP_COUNT;
  const tp_ssa *const *arms = select->operands.items + 1;
  const tp_operation *compare = select->operands.items[0]->producer;
  if (!compare || compare->def->data != &tp_integer_comparison || compare->operands.count != 2)
    return TP_OP_COUNT;
  const size_t row = predicate_of(ctx, compare, TP_COUNT(integer_predicates));
  const tp_op order = integer_predicates[row].op;
  const tp_ssa *lesser = compare->operands.items[integer_predicates[row].is_swapped];
  const tp_ssa *greater = compare->operands.items[!integer_predicates[row].is_swapped];
  const bool is_signed = order == TP_OP_LT || order == TP_OP_LE;
  if (order == TP_OP_EQ) return TP_OP_COUNT;
  if (arms[0] == lesser && arms[1] == greater) return is_signed ? TP_OP_MIN : TP_OP_MINU;
  if (arms[0] == greater && arms[1] == lesser) return is_signed ? TP_OP_MAX : TP_OP_MAXU;
  return TP_OP_COUNT;
}

const tp_elementwise tp_integer_comparison = {compute_cmpi, .takes = TP_INTEGERS};
static const tp_elementwise float_comparison = {compute_cmpf, .takes = TP_FLOATS},
                            selection = {compute_select, .takes = TP_FIXED_INTEGERS,
                                         .has_mixed_operands = true,
                                         .commutes_with_wrapping = true};

const tp_op_def tp_compare_ops[] = {
    {"arith.cmpf", parse_cmpf, tp_lower_elementwise, .operands = 2,
     .properties = "predicate fastmath", .code = TP_OP_LT, .data = &float_comparison},
    {"arith.cmpi", parse_cmpi, tp_lower_elementwise, .operands = 2, .properties = "predicate",
     .data = &tp_integer_comparison},
    {"arith.select", parse_select, lower_select, .operands = 3, .memory = TP_READS_BUFFERS,
     .data = &selection},
    {0},
};
