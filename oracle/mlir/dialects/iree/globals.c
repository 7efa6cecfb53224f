/* IREE's globals, where they are constants: it hoists packed weights into them. */
#include "mlir/dialects/iree/iree.h"
#include "mlir/syntax/module.h"

#include <string.h>

typedef struct global_attempt {
  tp_parser *parser;
  bool is_generic;
  tp_table *globals;
} global_attempt;

/* visibility? `mutable`? symbol attr-dict (`=` value)? */
static void parse_global(void *argument) {
  const global_attempt *attempt = argument;
  tp_parser *p = attempt->parser;
  tp_operation op = {.name = "util.global"};
  const char *name;
  if (attempt->is_generic) {
    tp_skip_token(p);
    tp_expect(p, "<");
    tp_parse_attr_dict(p, &op);
    name = tp_get_attr(p->ctx, &op, "sym_name", TP_ATTR_STRING)->text;
  } else {
    if (!tp_accept(p, "private")) tp_accept(p, "public");
    if (tp_peek(p, "mutable")) return;
    name = tp_parse_symbol(p);
    tp_parse_attr_dict(p, &op);
    if (tp_accept(p, "=")) tp_set_attr(p, &op, "initial_value", tp_parse_attr(p));
  }
  if (!tp_has_attr(&op, "is_mutable"))
    tp_table_entry_for(attempt->globals, name, strlen(name))->value =
        tp_find_attr(&op.attrs, "initial_value");
}

void tp_note_global(tp_parser *p, bool is_generic, tp_table *globals) {
  const tp_parser start = *p;
  const tp_status status =
      tp_protect(p->ctx, parse_global, &(global_attempt){p, is_generic, globals});
  if (status == TP_NO_MEMORY) tp_propagate(p->ctx, status);
  p->at = start.at;
  p->previous_end = start.previous_end;
  p->depth = start.depth;
}

static void parse_load(tp_parser *p, tp_operation *op) {
  tp_accept(p, "immutable");
  tp_set_attr(p, op, "global", tp_parse_attr(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

static void lower_load(tp_lowering *l, const tp_operation *op) {
  const char *name = tp_get_attr(l->ctx, op, "global", TP_ATTR_SYMBOL)->text;
  const tp_attr *value = tp_table_get(&l->func->symbols->globals, name, strlen(name));
  if (!value || !value->type || value->kind == TP_ATTR_OTHER)
    tp_op_unsupported(l->ctx, op, "@%s is not a constant whose value is in this file", name);
  tp_operation constant = *op;
  constant.attrs = (tp_attrs){&(tp_named_attr){"value", value}, 1, 1};
  tp_find_op("arith.constant")->lower(l, &constant);
}

const tp_op_def tp_global_ops[] = {
    {"util.global.load", parse_load, lower_load, .properties = "global is_immutable"},
    {0},
};
