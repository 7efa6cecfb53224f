/* The declarations of globals. One that cannot be read costs only the functions that use it. */
#include "mlir/syntax/parser.h"

#include <string.h>

typedef struct {
  tp_parser *parser;
  tp_operation op;
  bool is_generic;
  tp_global global;
} attempt;

static void parse_generic_form(tp_parser *p, tp_operation *op, tp_global *global) {
  tp_skip_token(p);
  if (tp_accept(p, "<")) tp_parse_property_dict(p, op);
  tp_parse_attr_dict(p, op);
  global->name = tp_get_attr(p->ctx, op, "sym_name", TP_ATTR_STRING)->text;
  global->type = tp_get_attr(p->ctx, op, "type", TP_ATTR_TYPE)->type;
  global->is_private =
      tp_has_attr(op, "sym_visibility") &&
      strcmp(tp_get_attr(p->ctx, op, "sym_visibility", TP_ATTR_STRING)->text, "public") != 0;
  global->is_mutable = global->type->kind == TP_TYPE_MEMREF ? !tp_has_attr(op, "constant")
                                                            : tp_has_attr(op, "is_mutable");
  const tp_attr *initial =
      tp_find_attr(&op->attrs, tp_has_attr(op, "value") ? "value" : "initial_value");
  global->initial = initial;
}

/* "visibility"? `constant`? symbol `:` type (`=` (`uninitialized` | elements))? */
static void parse_buffer(tp_parser *p, tp_global *global) {
  global->is_private = tp_peek(p, "\"") && strcmp(tp_parse_string(p), "public") != 0;
  global->is_mutable = !tp_accept(p, "constant");
  global->name = tp_parse_symbol(p);
  tp_expect(p, ":");
  const tp_type *type = global->type = tp_parse_type(p);
  if (!tp_accept(p, "=")) return;
  if (tp_accept(p, "uninitialized"))
    global->initial = TP_COPY_ARRAY(p->arena, tp_attr, &(tp_attr){.kind = TP_ATTR_UNIT}, 1);
  else
    global->initial = tp_parse_untyped_constant(
        p, tp_shaped_type(p->arena, TP_TYPE_TENSOR, type->element, type->rank, type->shape));
}

/* visibility? `mutable`? symbol attr-dict (`(` value `)`)? (`:` type)? (`=` value)? */
static void parse_value(tp_parser *p, tp_operation *op, tp_global *global) {
  global->is_private = tp_accept(p, "private") || tp_accept(p, "nested");
  tp_accept(p, "public");
  global->is_mutable = tp_accept(p, "mutable");
  global->name = tp_parse_symbol(p);
  if (tp_accept(p, "<")) {
    tp_expect(p, "inlining_policy");
    tp_expect(p, "=");
    tp_parse_attr(p);
    tp_expect(p, ">");
  }
  tp_parse_attr_dict(p, op);
  if (tp_accept(p, "(")) {
    global->initial = tp_parse_attr(p);
    tp_expect(p, ")");
  }
  if (tp_accept(p, ":")) global->type = tp_parse_type(p);
  if (tp_accept(p, "=")) global->initial = tp_parse_attr(p);
  if (!global->type && global->initial) global->type = global->initial->type;
  if (!global->type) tp_expected(p, "a type");
}

static void parse_global(void *argument) {
  attempt *job = argument;
  if (job->is_generic)
    parse_generic_form(job->parser, &job->op, &job->global);
  else if (strcmp(job->op.name, "memref.global") == 0)
    parse_buffer(job->parser, &job->global);
  else
    parse_value(job->parser, &job->op, &job->global);
}

void tp_note_global(tp_parser *p, const tp_operation *op, bool is_generic, tp_table *globals) {
  const tp_parser start = *p;
  attempt job = {p, *op, is_generic, {.loc = op->loc}};
  const tp_status status = tp_protect(p->ctx, parse_global, &job);
  if (status != TP_INVALID_INPUT && status != TP_UNSUPPORTED) tp_propagate(p->ctx, status);
  if (status == TP_OK)
    tp_table_entry_for(globals, job.global.name, strlen(job.global.name))->value =
        TP_COPY_ARRAY(p->arena, tp_global, &job.global, 1);
  p->at = start.at;
  p->previous_end = start.previous_end;
  p->depth = start.depth;
}
