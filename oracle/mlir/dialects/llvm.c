/* The inline assembly that MLIR's x86 lowering of a transpose emits. */
#include "mlir/dialects/vector/vectors.h"

#include <stdlib.h>
#include <string.h>

/* (`asm_dialect =` word)? "text", "constraints" operands : function-type */
static void parse_asm(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "asm_dialect")) {
    tp_expect(p, "=");
    tp_set_integer(p, op, "asm_dialect", strcmp(tp_parse_word(p), "intel") == 0);
  }
  if (!tp_peek(p, "\"")) tp_op_unsupported(p->ctx, op, "it is not supported with these options");
  static const char *const names[] = {"asm_string", "constraints"};
  for (size_t i = 0; i < TP_COUNT(names); i++) {
    if (i) tp_expect(p, ",");
    tp_set_attr(p, op, names[i], tp_parse_attr(p));
  }
  tp_parse_operands(p, op);
  tp_expect(p, ":");
  tp_parse_functional_type(p, op);
}

static bool is_intel(const tp_attr *dialect) {
  if (dialect && dialect->kind == TP_ATTR_INTEGER) return dialect->number.integer == 1;
  return dialect && dialect->text && strstr(dialect->text, "intel");
}

/* The immediate of `vblendps` in Intel's order of operands, or -1 for any other assembly. */
static long blend_mask(tp_lowering *l, const tp_operation *op) {
  static const char start[] = "vblendps $0, $1, $2, 0x";
  const char *text = tp_get_attr(l->ctx, op, "asm_string", TP_ATTR_STRING)->text;
  if (!is_intel(tp_find_attr(&op->attrs, "asm_dialect")) ||
      strncmp(text, start, strlen(start)) != 0 ||
      strcmp(tp_get_attr(l->ctx, op, "constraints", TP_ATTR_STRING)->text, "=x,x,x") != 0)
    return -1;
  char *end;
  const long mask = strtol(text + strlen(start), &end, 16);
  return *end || mask > UINT8_MAX ? -1 : mask;
}

/* A set bit takes that lane from the second operand. */
static void lower_asm(tp_lowering *l, const tp_operation *op) {
  enum { LANES = 8 };
  const long mask = blend_mask(l, op);
  const tp_type *type = op->results.count == 1 ? tp_result_type(l, op, 0) : NULL;
  if (mask < 0 || op->operands.count != 2 || !type || type->kind != TP_TYPE_VECTOR ||
      type->dtype != TP_F32 || type->rank != 1 || type->shape[0] != LANES)
    tp_op_unsupported(l->ctx, op, "only vblendps on eight lanes is supported");
  tp_operation shuffle = {op->name, tp_find_op("vector.shuffle"), op->loc, .operands = op->operands,
                          .results = op->results};
  tp_attr picks = {TP_ATTR_ARRAY, .loc = op->loc}, lanes[LANES];
  for (int64_t i = 0; i < LANES; i++) {
    lanes[i] = (tp_attr){TP_ATTR_INTEGER, .number.integer = mask >> i & 1 ? i + LANES : i};
    TP_PUSH(l->arena, picks.items, &lanes[i]);
  }
  for (size_t i = 0; i < 2; i++) tp_check_same_type(l, op, tp_operand_type(l, op, i), type);
  TP_PUSH(l->arena, shuffle.attrs, (tp_named_attr){"mask", &picks});
  shuffle.def->lower(l, &shuffle);
}

const tp_op_def tp_llvm_ops[] = {
    {"llvm.inline_asm", parse_asm, lower_asm, .is_variadic = true, .takes_any_types = true,
     .properties = "asm_string constraints asm_dialect tail_call_kind"},
    {0},
};
