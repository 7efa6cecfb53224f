#include "mlir/lower/conditions.h"

#include "base/text.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  tp_lowering *l;
  tp_parser p;
  const tp_tensor *mapped; /* The one argument whose elements it speaks of, or NULL. */
  const tp_expr **at;
} reader;

/* Such as `%binding(0)`, of which `kind` has been read. */
static const tp_tensor *read_outside_input(reader *r, tp_loc kind) {
  const long long number = tp_parse_integer(&r->p);
  tp_expect(&r->p, ")");
  const char *name = tp_format(r->l->arena, "%.*s(%lld)", (int)kind.length - 1,
                               kind.source->text + kind.offset + 1, number);
  const tp_surroundings *outside = r->l->surroundings;
  for (size_t i = 0; i < outside->inputs.count; i++)
    if (strcmp(outside->inputs.items[i]->name, name) == 0) return outside->inputs.items[i];
  tp_raise(r->p.ctx, TP_INVALID_INPUT, kind, "%%%s is not an input", name);
}

static const tp_tensor *read_argument(reader *r) {
  const tp_loc name = tp_parse_value_name(&r->p);
  if (tp_accept(&r->p, "(")) return read_outside_input(r, name);
  const char *text = name.source->text + name.offset;
  char *end = NULL;
  const size_t position = strncmp(text, "%arg", 4) == 0 ? strtoul(text + 4, &end, 10) : SIZE_MAX;
  if (position >= r->l->function->arguments.count || end != text + name.length || name.length == 4)
    tp_raise(r->p.ctx, TP_INVALID_INPUT, name, "%.*s is not an argument", (int)name.length, text);
  return r->l->function->arguments.items[position];
}

static const tp_expr *read_size(reader *r) {
  tp_expect(&r->p, "(");
  const tp_tensor *argument = read_argument(r);
  tp_expect(&r->p, ",");
  const uint64_t d = (uint64_t)tp_parse_integer(&r->p);
  if (d >= argument->rank) tp_expected(&r->p, "a dimension that the argument has");
  tp_expect(&r->p, ")");
  return argument->shape[d];
}

static const tp_expr *read_element(reader *r) {
  tp_core *core = r->l->core;
  const tp_tensor *argument = read_argument(r);
  if (argument->rank && !r->mapped) {
    r->mapped = argument;
    r->at = tp_indices(core, argument->rank, argument->shape);
  }
  if (argument->rank && r->mapped != argument)
    tp_expected(&r->p, "the elements of one argument only");
  const tp_expr *value = tp_read(core, argument, r->at);
  if (tp_is_float(value->type) || value->type == TP_INDEX) return value;
  return tp_convert(core, value->type == TP_I1 ? TP_OP_CASTU : TP_OP_CAST, TP_INDEX, value);
}

static const tp_expr *read_sum(reader *r);

static const tp_expr *read_atom(reader *r) {
  tp_parser *p = &r->p;
  if (tp_accept(p, "dim")) return read_size(r);
  if (tp_peek(p, "%")) return read_element(r);
  if (tp_accept(p, "(")) {
    tp_nest(p);
    const tp_expr *inner = read_sum(r);
    tp_unnest(p);
    tp_expect(p, ")");
    return inner;
  }
  const tp_attr *number = tp_parse_number_attr(p);
  if (!number) tp_expected(p, "a number, an argument or `dim`");
  return tp_constant(r->l->core, number->kind == TP_ATTR_FLOAT ? TP_F64 : TP_INDEX, number->number);
}

/* A constant takes the type of a float beside it. */
static const tp_expr *combine(reader *r, tp_op op, const tp_expr *a, const tp_expr *b) {
  tp_core *core = r->l->core;
  const tp_expr **sides[] = {&a, &b};
  for (size_t i = 0; i < 2; i++) {
    const tp_expr *own = *sides[i], *other = *sides[1 - i];
    if (own->type != other->type && tp_is_constant(own) && tp_is_float(other->type))
      *sides[i] = tp_convert(core, TP_OP_CAST, other->type, own);
  }
  /* Compared in its own type, an integer stays out of unbounded arithmetic. */
  for (size_t i = 0; tp_op_info_of(op)->is_predicate && i < 2; i++) {
    const tp_expr *own = *sides[i], *other = *sides[1 - i];
    if (own->type != TP_INDEX || !tp_is_op(own, TP_OP_CAST) || !tp_is_constant(other)) continue;
    const tp_expr *narrow = tp_integer(core, own->args[0]->type, other->number.integer);
    if (narrow->number.integer == other->number.integer)
      *sides[i] = own->args[0], *sides[1 - i] = narrow;
  }
  if (a->type != b->type || (op == TP_OP_FLOORMOD && tp_is_float(a->type)))
    tp_raise(core->ctx, TP_INVALID_INPUT, TP_NOWHERE, "it mixes types");
  return tp_binary(core, op, a, b);
}

static const tp_expr *read_product(reader *r) {
  for (const tp_expr *value = read_atom(r);;) {
    const bool is_product = tp_accept(&r->p, "*");
    if (!is_product && !tp_accept(&r->p, "mod")) return value;
    value = combine(r, is_product ? TP_OP_MUL : TP_OP_FLOORMOD, value, read_atom(r));
  }
}

static const tp_expr *read_sum(reader *r) {
  for (const tp_expr *value = read_product(r);;) {
    const bool is_sum = tp_accept(&r->p, "+");
    if (!is_sum && !tp_accept(&r->p, "-")) return value;
    value = combine(r, is_sum ? TP_OP_ADD : TP_OP_SUB, value, read_product(r));
  }
}

static const tp_expr *read_comparison(reader *r) {
  static const struct {
    const char *sign;
    tp_op op;
    bool is_reversed, is_negated;
  } signs[] = {{"==", TP_OP_EQ, false, false}, {"!=", TP_OP_EQ, false, true},
               {"<=", TP_OP_LE, false, false}, {">=", TP_OP_LE, true, false},
               {"<", TP_OP_LT, false, false},  {">", TP_OP_LT, true, false}};
  const tp_expr *left = read_sum(r);
  for (size_t i = 0; i < TP_COUNT(signs); i++) {
    if (!tp_accept(&r->p, signs[i].sign)) continue;
    const tp_expr *right = read_sum(r);
    const tp_expr *holds = signs[i].is_reversed ? combine(r, signs[i].op, right, left)
                                                : combine(r, signs[i].op, left, right);
    return signs[i].is_negated ? tp_not(r->l->core, holds) : holds;
  }
  tp_expected(&r->p, "a comparison");
}

static void require_read(void *argument) {
  reader *r = argument;
  const tp_expr *condition = read_comparison(r);
  if (tp_next_char(&r->p)) tp_expected(&r->p, "the end of the condition");
  const size_t rank = r->mapped ? r->mapped->rank : 0;
  if (rank) tp_enter_ranges(r->l, rank, r->at, r->mapped->shape);
  tp_require(r->l->function, condition, "a stated precondition does not hold");
  tp_leave_ranges(r->l, rank);
}

void tp_require_condition(tp_lowering *l, const char *text) {
  tp_arena *arena = l->arena;
  reader r = {.l = l,
              .p = {.ctx = l->ctx,
                    .arena = arena,
                    .source = tp_source_create(arena, "", text, strlen(text)),
                    .types.arena = arena}};
  l->core->loc = l->func->loc;
  const tp_status status = tp_protect(l->ctx, require_read, &r);
  if (status == TP_INVALID_INPUT)
    tp_raise(l->ctx, status, l->func->loc, "@%s has the precondition `%s`, but %s", l->func->name,
             text, l->ctx->message);
  tp_propagate(l->ctx, status);
  tp_note_assumption(l->function, tp_format(arena, "the stated precondition %s", text));
}
