/* Branches between blocks. tp_lower_blocks() follows them. */
#include "mlir/lower/branches.h"
#include "mlir/syntax/parser.h"

/* `^label` (`(` operands `:` types `)`)?. Gives the number of operands. */
static int64_t parse_target(tp_parser *p, tp_operation *op) {
  tp_parse_successor(p, op);
  if (!tp_accept(p, "(")) return 0;
  const size_t count = tp_parse_typed_operands(p, op);
  tp_expect(p, ")");
  return (int64_t)count;
}

static void parse_br(tp_parser *p, tp_operation *op) {
  parse_target(p, op);
  tp_parse_attr_dict(p, op);
}

static void parse_cond_br(tp_parser *p, tp_operation *op) {
  int64_t counts[3] = {1};
  tp_parse_operand(p, op);
  if (tp_accept(p, "weights")) tp_skip_group(p);
  for (size_t i = 1; i < TP_COUNT(counts); i++) {
    tp_expect(p, ",");
    counts[i] = parse_target(p, op);
  }
  tp_set_integers(p, op, "operandSegmentSizes", counts, TP_COUNT(counts));
  tp_parse_attr_dict(p, op);
}

/* flag : type, [default: target (, value: target)*] attr-dict */
static void parse_switch(tp_parser *p, tp_operation *op) {
  tp_integers values = {0}, counts = {0};
  const tp_ssa *flag = tp_parse_operand(p, op);
  tp_expect(p, ":");
  tp_parse_type_of(p, flag);
  tp_expect(p, ",");
  tp_expect(p, "[");
  tp_expect(p, "default");
  tp_expect(p, ":");
  parse_target(p, op);
  while (tp_list_continues(p, "]", 1)) {
    TP_PUSH(p->arena, values, tp_parse_integer(p));
    tp_expect(p, ":");
    TP_PUSH(p->arena, counts, parse_target(p, op));
  }
  tp_set_integers(p, op, "case_values", values.items, values.count);
  tp_set_integers(p, op, "case_operand_segments", counts.items, counts.count);
  tp_parse_attr_dict(p, op);
}

static void check_successor_count(tp_lowering *l, const tp_operation *op, size_t count) {
  if (op->successors.count != count) tp_op_invalid(l->ctx, op, "it needs %zu successors", count);
}

static void find_only_edge(tp_lowering *l, const tp_operation *op, tp_edge *out_edges) {
  check_successor_count(l, op, 1);
  out_edges[0] = (tp_edge){tp_bool(l->core, true), 0, op->operands.count};
}

static void find_two_edges(tp_lowering *l, const tp_operation *op, tp_edge *out_edges) {
  check_successor_count(l, op, 2);
  const tp_expr *condition = tp_scalar_operand(l, op, 0, TP_I1);
  const tp_integers counts = tp_get_integers(l->arena, op, "operandSegmentSizes");
  if (counts.count != 3 || (uint64_t)counts.items[1] >= op->operands.count)
    tp_op_invalid(l->ctx, op, "its operands do not divide between its successors");
  const size_t middle = 1 + (size_t)counts.items[1];
  out_edges[0] = (tp_edge){condition, 1, middle - 1};
  out_edges[1] = (tp_edge){tp_not(l->core, condition), middle, op->operands.count - middle};
}

static void find_cases(tp_lowering *l, const tp_operation *op, tp_edge *out_edges) {
  tp_core *core = l->core;
  const tp_expr *flag = tp_scalar_operand(l, op, 0, tp_operand_type(l, op, 0)->dtype);
  const tp_integers values = tp_get_integers(l->arena, op, "case_values");
  const tp_integers counts = tp_get_integers(l->arena, op, "case_operand_segments");
  check_successor_count(l, op, values.count + 1);
  size_t end = op->operands.count;
  for (size_t i = values.count; i-- > 0;) {
    if (tp_is_float(flag->type) || counts.count != values.count || (uint64_t)counts.items[i] >= end)
      tp_op_invalid(l->ctx, op, "it needs an integer, and operands for each case");
    end -= (size_t)counts.items[i];
    out_edges[i + 1] = (tp_edge){tp_eq(core, flag, tp_integer(core, flag->type, values.items[i])),
                                 end, (size_t)counts.items[i]};
  }
  const tp_expr *is_unmatched = tp_bool(core, true);
  for (size_t i = 1; i <= values.count; i++) {
    const tp_expr *matches = out_edges[i].guard;
    out_edges[i].guard = tp_and(core, is_unmatched, matches);
    is_unmatched = tp_and(core, is_unmatched, tp_not(core, matches));
  }
  out_edges[0] = (tp_edge){is_unmatched, 1, end - 1};
}

#define BRANCH(name, parse, edges, attrs)                                                          \
  {                                                                                                \
    "cf." name, parse, .is_variadic = true, .code = TP_BRANCHES,                                   \
                       .data = &(const tp_branch_rule){edges}, .properties = attrs                 \
  }

const tp_op_def tp_branch_ops[] = {
    BRANCH("br", parse_br, find_only_edge, ""),
    BRANCH("cond_br", parse_cond_br, find_two_edges, "branch_weights"),
    BRANCH("switch", parse_switch, find_cases, "case_values case_operand_segments"),
    {0},
};
