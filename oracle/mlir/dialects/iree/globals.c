/* Loads and stores of the globals of IREE and of ml_program, which hold tensors and scalars. */
#include "mlir/lower/memory/globals.h"
#include "mlir/dialects/memref/memrefs.h"
#include "mlir/lower/wrapping.h"

static void parse_load(tp_parser *p, tp_operation *op) {
  tp_accept(p, "immutable");
  tp_set_attr(p, op, "global", tp_parse_attr(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
  tp_parse_attr_dict(p, op);
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  const tp_global_state *state = tp_global_named_by(l, op);
  const tp_tensor *value = l->memory->cells.items[state->cell];
  if (!value) tp_op_unsupported(l->ctx, op, "@%s has no value here", state->global->name);
  tp_set_result(l, op, 0, value);
}

/* (value, symbol | symbol = value) attr-dict : type */
static void parse_store(tp_parser *p, tp_operation *op) {
  const bool is_value_first = tp_peek(p, "%");
  if (is_value_first) {
    tp_parse_operand(p, op);
    tp_expect(p, ",");
  }
  tp_set_attr(p, op, "global", tp_parse_attr(p));
  if (!is_value_first) {
    tp_expect(p, "=");
    tp_parse_operand(p, op);
  }
  tp_parse_type_after_properties(p, op, op->operands.items[0]);
  tp_parse_attr_dict(p, op);
}

static void lower_store(tp_lowering *l, const tp_operation *op) {
  const tp_global_state *state = tp_global_named_by(l, op);
  tp_check_same_type(l, op, state->global->type, tp_operand_type(l, op, 0));
  tp_set_cell(l, state->cell, tp_wrapped_elements(l, tp_operand(l, op, 0)));
}

/* Through a pointer. It has no value here: each access finds the op that took the address. */

static void lower_address(tp_lowering *l, const tp_operation *op) {
  tp_global_named_by(l, op);
}

/* immutable? pointer attr-dict : type -> type */
static void parse_indirect_load(tp_parser *p, tp_operation *op) {
  tp_accept(p, "immutable");
  const tp_ssa *pointer = tp_parse_operand(p, op);
  tp_parse_type_after_properties(p, op, pointer);
  tp_expect(p, "->");
  tp_add_result(p, op, tp_parse_type(p));
}

/* value, pointer attr-dict : type -> type */
static void parse_indirect_store(tp_parser *p, tp_operation *op) {
  const tp_ssa *value = tp_parse_operand(p, op);
  tp_expect(p, ",");
  const tp_ssa *pointer = tp_parse_operand(p, op);
  tp_parse_type_after_properties(p, op, value);
  tp_expect(p, "->");
  tp_parse_type_of(p, pointer);
}

static void lower_indirect(tp_lowering *l, const tp_operation *op) {
  const bool stores = op->def->memory == TP_MAY_DO_ANYTHING;
  if (!tp_name_of_global(op))
    tp_op_unsupported(l->ctx, op, "its pointer must come straight from util.global.address");
  (stores ? lower_store : lower_load)(l, op);
}

#define LOAD(name)                                                                                 \
  { name, parse_load, lower_load, .names_global = true, .properties = "global is_immutable" }
#define STORE(name)                                                                                \
  {                                                                                                \
    name, parse_store, lower_store, .operands = 1, .memory = TP_MAY_DO_ANYTHING,                   \
                                    .names_global = true, .properties = "global"                   \
  }

const tp_op_def tp_global_ops[] = {
    LOAD("ml_program.global_load"),
    LOAD("ml_program.global_load_const"),
    STORE("ml_program.global_store"),
    LOAD("util.global.load"),
    STORE("util.global.store"),
    {"util.global.address", parse_load, lower_address, .takes_any_types = true,
     .names_global = true, .properties = "global is_immutable"},
    {"util.global.load.indirect", parse_indirect_load, lower_indirect, .operands = 1,
     .takes_any_types = true, .names_global = true, .properties = "is_immutable"},
    {"util.global.store.indirect", parse_indirect_store, lower_indirect, .operands = 2,
     .takes_any_types = true, .memory = TP_MAY_DO_ANYTHING, .names_global = true},
    {0},
};
