/* The index dialect: arith's integer ops under other names, with their types implied. */
#include "mlir/lower/elementwise.h"

static void parse_index_pair(tp_parser *p, tp_operation *op) {
  for (size_t i = 0; i < 2; i++) {
    if (i > 0) tp_expect(p, ",");
    const tp_loc loc = tp_here(p);
    tp_check_use(p, tp_parse_operand(p, op), tp_parser_scalar_type(p, TP_INDEX), loc);
  }
}

/* a, b attr-dict */
static void parse_binary(tp_parser *p, tp_operation *op) {
  parse_index_pair(p, op);
  tp_parse_attr_dict(p, op);
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_INDEX));
}

/* predicate(a, b) attr-dict */
static void parse_compare(tp_parser *p, tp_operation *op) {
  tp_parse_integer_predicate(p, op);
  tp_expect(p, "(");
  parse_index_pair(p, op);
  tp_expect(p, ")");
  tp_parse_attr_dict(p, op);
  tp_add_result(p, op, tp_parser_scalar_type(p, TP_I1));
}

/* attr-dict value; the row's code is its type. */
static void parse_constant(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  tp_set_attr(p, op, "value", tp_parse_attr(p));
  tp_add_result(p, op, tp_parser_scalar_type(p, (tp_dtype)op->def->code));
}

static void lower_constant(tp_lowering *l, const tp_operation *op) {
  const int64_t value = tp_get_attr(l->ctx, op, "value", TP_ATTR_INTEGER)->number.integer;
  tp_set_scalar_result(l, op, 0, tp_integer(l->core, (tp_dtype)op->def->code, value));
}

#define ROW(name, parse, count, op, rule)                                                          \
  {                                                                                                \
    "index." name, parse, tp_lower_elementwise, .operands = count, .code = TP_OP_##op,             \
                                                .data = &rule                                      \
  }
#define BINARY(name, op, rule) ROW(name, parse_binary, 2, op, rule)

const tp_op_def tp_index_ops[] = {
    {"index.constant", parse_constant, lower_constant, .properties = "value", .code = TP_INDEX},
    {"index.bool.constant", parse_constant, lower_constant, .properties = "value", .code = TP_I1},
    {"index.cmp", parse_compare, tp_lower_elementwise, .operands = 2, .properties = "pred",
     .data = &tp_integer_comparison},
    ROW("casts", tp_parse_conversion, 1, CAST, tp_index_cast),
    ROW("castu", tp_parse_conversion, 1, CASTU, tp_index_cast),
    BINARY("add", ADD, tp_ring_op),
    BINARY("sub", SUB, tp_ring_op),
    BINARY("mul", MUL, tp_ring_op),
    BINARY("divs", DIVS, tp_integer_division),
    BINARY("divu", DIVU, tp_integer_division),
    BINARY("rems", REMS, tp_integer_division),
    BINARY("remu", REMU, tp_integer_division),
    BINARY("floordivs", FLOORDIV, tp_integer_division),
    BINARY("ceildivs", CEILDIV, tp_integer_division),
    BINARY("ceildivu", DIVU, tp_unsigned_ceil_division),
    BINARY("maxs", MAX, tp_integer_op),
    BINARY("mins", MIN, tp_integer_op),
    BINARY("maxu", MAXU, tp_integer_op),
    BINARY("minu", MINU, tp_integer_op),
    BINARY("and", AND, tp_integer_op),
    BINARY("or", OR, tp_integer_op),
    BINARY("xor", XOR, tp_integer_op),
    BINARY("shl", SHL, tp_shift),
    BINARY("shrs", SHRS, tp_shift),
    BINARY("shru", SHRU, tp_shift),
    {0},
};
