/* Push constants. IREE passes an index as two of 32 bits, and joins them again with
 * index_castui(extui(low) | extui(high) << 32). That index is then the input, and the two constants
 * are its halves, which keeps sizes out of the arithmetic of bits. */
#include "mlir/dialects/iree/interface.h"

#include <string.h>

static int64_t integer_of(tp_lowering *l, const tp_operation *op, const char *name) {
  return tp_get_attr(l->ctx, op, name, TP_ATTR_INTEGER)->number.integer;
}

/* The layout only describes the bindings. */
void tp_parse_interface_op(tp_parser *p, tp_operation *op) {
  while (tp_word_length(p)) {
    const char *name = tp_parse_word(p);
    if (tp_lists_word("layout type", name)) {
      tp_skip_group(p);
      continue;
    }
    if (strcmp(name, "flags") == 0) {
      const tp_loc flags = tp_skip_group(p);
      const char *text = tp_strndup(p->arena, p->source->text + flags.offset, flags.length);
      tp_set_integer(p, op, "descriptor_flags", strstr(text, "ReadOnly") ? TP_READ_ONLY_FLAG : 0);
      continue;
    }
    tp_expect(p, "(");
    if (strcmp(name, "offset") == 0)
      tp_parse_operand(p, op);
    else if (tp_lists_word(op->def->properties, name))
      tp_set_attr(p, op, name, tp_parse_attr(p));
    else
      tp_op_unsupported(p->ctx, op, "the property `%s` is not supported", name);
    tp_expect(p, ")");
  }
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_parse_sized_result(p, op);
}

static const tp_operation *made_by(const tp_operation *op, size_t operand, const char *name) {
  return op && operand < op->operands.count ? tp_made_by(op->operands.items[operand], name) : NULL;
}

static bool has_result_of(const tp_operation *op, tp_dtype type) {
  const tp_type *result = op && op->results.count == 1 ? op->results.items[0]->type : NULL;
  return result && result->kind == TP_TYPE_SCALAR && result->dtype == type;
}

static bool find_ordinal(const tp_operation *extension, int64_t *out_ordinal) {
  const tp_operation *load = made_by(extension, 0, "hal.interface.constant.load");
  const tp_attr *ordinal =
      has_result_of(load, TP_I32) ? tp_find_attr(&load->attrs, "ordinal") : NULL;
  if (ordinal) *out_ordinal = ordinal->number.integer;
  return ordinal;
}

/* Gives the two ops that extend the halves. */
static bool joins_halves(const tp_operation *cast, const tp_operation *out_halves[2]) {
  if (strcmp(cast->name, "arith.index_castui") != 0 || !has_result_of(cast, TP_INDEX)) return false;
  const tp_operation *join = made_by(cast, 0, "arith.ori"), *shift = made_by(join, 1, "arith.shli");
  const tp_operation *amount = made_by(shift, 1, "arith.constant");
  const tp_attr *value =
      has_result_of(amount, TP_I64) ? tp_find_attr(&amount->attrs, "value") : NULL;
  const tp_attr *promises = shift ? tp_find_attr(&shift->attrs, "overflowFlags") : NULL;
  out_halves[0] = made_by(join, 0, "arith.extui");
  out_halves[1] = made_by(shift, 0, "arith.extui");
  return value && value->kind == TP_ATTR_INTEGER && value->number.integer == 32 &&
         !(promises && promises->text && strstr(promises->text, "nsw")) && out_halves[0] &&
         out_halves[1] && !tp_has_attr(out_halves[0], "nonNeg") &&
         !tp_has_attr(out_halves[1], "nonNeg");
}

static bool joins_constants(const tp_operation *cast, int64_t out_ordinals[2]) {
  const tp_operation *halves[2];
  return joins_halves(cast, halves) && find_ordinal(halves[0], &out_ordinals[0]) &&
         find_ordinal(halves[1], &out_ordinals[1]) && out_ordinals[0] != out_ordinals[1];
}

static const tp_expr *half_of(tp_core *core, const tp_expr *whole, bool is_high) {
  const tp_expr *bits = tp_convert(core, TP_OP_CAST, TP_I64, whole);
  return tp_convert(core, TP_OP_CAST, TP_I32,
                    is_high ? tp_binary(core, TP_OP_SHRU, bits, tp_integer(core, TP_I64, 32))
                            : bits);
}

static void declare_wide_constant(tp_lowering *l, tp_dispatch_interface *shared,
                                  const int64_t ordinals[2]) {
  tp_core *core = l->core;
  tp_table_entry *low = tp_table_entry_for(&shared->constants, &ordinals[0], sizeof *ordinals);
  tp_table_entry *high = tp_table_entry_for(&shared->constants, &ordinals[1], sizeof *ordinals);
  if (low->value || high->value) return;
  const tp_expr *whole = tp_scalar_input(
      l,
      tp_format(l->arena, "constants(%lld, %lld)", (long long)ordinals[0], (long long)ordinals[1]),
      TP_INDEX);
  low->value = half_of(core, whole, false);
  high->value = half_of(core, whole, true);
}

const tp_expr *tp_push_constant(tp_lowering *l, const tp_operation *op, int64_t ordinal,
                                tp_dtype type) {
  tp_table_entry *entry =
      tp_table_entry_for(&tp_interface_of(l, op)->constants, &ordinal, sizeof ordinal);
  if (!entry->value)
    entry->value =
        tp_scalar_input(l, tp_format(l->arena, "constant(%lld)", (long long)ordinal), type);
  const tp_expr *value = entry->value;
  if (value->type != type)
    tp_op_unsupported(l->ctx, op, "it is not supported for one constant as two types");
  return value;
}

static void lower_constant_load(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  tp_dispatch_interface *shared = tp_interface_of(l, op);
  const tp_dtype type = tp_result_type(l, op, 0)->dtype;
  const int64_t ordinal = integer_of(l, op, "ordinal");
  int64_t ordinals[2];
  for (size_t i = 0; i < l->func->body->ops.count; i++)
    if (joins_constants(l->func->body->ops.items[i], ordinals) &&
        (ordinals[0] == ordinal || ordinals[1] == ordinal))
      declare_wide_constant(l, shared, ordinals);
  /* The runtime passes 32 bits, which every backend extends with zeros. */
  const tp_expr *known = tp_table_get(&shared->constants, &ordinal, sizeof ordinal);
  const bool is_extended = type == TP_INDEX && !(known && known->type == TP_INDEX);
  const tp_expr *value = tp_convert(core, TP_OP_CASTU, type,
                                    tp_push_constant(l, op, ordinal, is_extended ? TP_I32 : type));

  const tp_expr *is_as_said = tp_bool(core, true);
  if (tp_has_attr(op, "alignment") && !tp_is_float(type))
    is_as_said = tp_eq(
        core,
        tp_binary(core, TP_OP_REMU, value, tp_integer(core, type, integer_of(l, op, "alignment"))),
        tp_integer(core, type, 0));
  if (tp_has_attr(op, "values") && !tp_is_float(type)) {
    const tp_integers values = tp_get_integers(l->arena, op, "values");
    const tp_expr *is_listed = tp_bool(core, false);
    for (size_t i = 0; i < values.count; i++)
      is_listed =
          tp_or(core, is_listed, tp_eq(core, value, tp_integer(core, type, values.items[i])));
    is_as_said = tp_and(core, is_as_said, is_listed);
  }
  tp_require_of_callers(l, is_as_said, "a push constant is not as its op says");
  tp_set_scalar_result(l, op, 0, value);
}

/* The index of which `low` and `high` are the halves, or NULL. */
static const tp_expr *whole_of(tp_core *core, const tp_expr *low, const tp_expr *high) {
  const tp_expr *whole = low;
  while (whole->type != TP_INDEX && (tp_is_op(whole, TP_OP_CAST) || tp_is_op(whole, TP_OP_CASTU)))
    whole = whole->args[0];
  const bool holds = whole->type == TP_INDEX && low == half_of(core, whole, false) &&
                     high == half_of(core, whole, true);
  return holds ? whole : NULL;
}

static void lower_join(tp_lowering *l, const tp_operation *op) {
  const tp_operation *halves[2];
  const tp_expr *whole = joins_halves(op, halves)
                             ? whole_of(l->core, tp_scalar_of(l, halves[0]->operands.items[0]),
                                        tp_scalar_of(l, halves[1]->operands.items[0]))
                             : NULL;
  tp_set_scalar_result(
      l, op, 0,
      whole ? whole
            : tp_convert(l->core, TP_OP_CASTU, TP_INDEX, tp_scalar_operand(l, op, 0, TP_I64)));
}

void tp_find_wide_constants(const tp_func *func) {
  static const tp_op_def join = {"arith.index_castui", NULL, lower_join, .operands = 1};
  const tp_operation *halves[2];
  for (size_t i = 0; func->body && i < func->body->ops.count; i++) {
    tp_operation *op = (tp_operation *)func->body->ops.items[i];
    if (!op->attrs.count && joins_halves(op, halves)) op->def = &join;
  }
}

const tp_op_def tp_push_constant_ops[] = {
    {"hal.interface.constant.load", tp_parse_interface_op, lower_constant_load,
     .properties = "layout ordinal alignment values"},
    {0},
};
