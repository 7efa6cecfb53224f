/* The bodies that linalg's named ops generalize to. */
#include "mlir/dialects/linalg/linalg.h"
#include "mlir/lower/elementwise.h"

#include <string.h>

/* The op for floats, for integers and for i1; NULL where there is none. */
static const struct linalg_function {
  const char *name;
  size_t arity;
  const char *on_floats, *on_integers, *on_bools;
} functions[] = {
    {"add", 2, "arith.addf", "arith.addi", "arith.ori"},
    {"sub", 2, "arith.subf", "arith.subi", NULL},
    {"mul", 2, "arith.mulf", "arith.muli", "arith.andi"},
    {"div", 2, "arith.divf", "arith.divsi", NULL},
    {"div_unsigned", 2, NULL, "arith.divui", NULL},
    {"max_signed", 2, "arith.maximumf", "arith.maxsi", "arith.maxsi"},
    {"min_signed", 2, "arith.minimumf", "arith.minsi", "arith.minsi"},
    {"max_unsigned", 2, "arith.maximumf", "arith.maxui", "arith.maxui"},
    {"min_unsigned", 2, "arith.minimumf", "arith.minui", "arith.minui"},
    {"powf", 2, "math.powf", NULL, NULL},
    {"select", 3, "arith.select", "arith.select", "arith.select"},
    {"abs", 1, "math.absf", NULL, NULL},
    {"ceil", 1, "math.ceil", NULL, NULL},
    {"erf", 1, "math.erf", NULL, NULL},
    {"exp", 1, "math.exp", NULL, NULL},
    {"floor", 1, "math.floor", NULL, NULL},
    {"log", 1, "math.log", NULL, NULL},
    {"negf", 1, "arith.negf", NULL, NULL},
    {"reciprocal", 1, "arith.divf", NULL, NULL},
    {"round", 1, "math.round", NULL, NULL},
    {"rsqrt", 1, "math.rsqrt", NULL, NULL},
    {"sqrt", 1, "math.sqrt", NULL, NULL},
    {"square", 1, "arith.mulf", NULL, NULL},
    {"tanh", 1, "math.tanh", NULL, NULL},
};

typedef struct {
  tp_arena *arena;
  const tp_operation *op;
  tp_region *region;
  tp_ssa_list stack;
} builder;

static const tp_ssa *new_value(tp_arena *arena, const tp_type *type, const tp_operation *parent,
                               const tp_operation *producer) {
  tp_ssa *value = TP_NEW(arena, tp_ssa);
  *value = (tp_ssa){"an element", type, parent->loc, .producer = producer};
  return value;
}

tp_region *tp_elementwise_region(tp_arena *arena, const tp_operation *op) {
  tp_region *region = TP_NEW(arena, tp_region);
  for (size_t i = 0; i < op->operands.count; i++)
    TP_PUSH(arena, region->arguments,
            new_value(arena, op->operands.items[i]->type->element, op, NULL));
  return region;
}

tp_operation *tp_append_op(tp_arena *arena, tp_region *region, const tp_operation *parent,
                           const char *name, tp_ssa_list operands, const tp_type *type) {
  tp_operation *op = TP_NEW(arena, tp_operation);
  *op = (tp_operation){.name = name, .def = tp_find_op(name), .loc = parent->loc};
  for (size_t i = 0; i < operands.count; i++) TP_PUSH(arena, op->operands, operands.items[i]);
  if (type) TP_PUSH(arena, op->results, new_value(arena, type, parent, op));
  TP_PUSH(arena, region->ops, op);
  return op;
}

/* Replaces the top `count` values of the stack by the op's result. */
static tp_operation *emit(builder *b, const char *name, size_t count, const tp_type *type) {
  b->stack.count -= count;
  const tp_ssa_list operands = {b->stack.items + b->stack.count, count, count};
  tp_operation *op = tp_append_op(b->arena, b->region, b->op, name, operands, type);
  if (type) TP_PUSH(b->arena, b->stack, op->results.items[0]);
  return op;
}

static const char *cast_name(tp_dtype from, tp_dtype to, bool is_unsigned) {
  const unsigned from_bits = tp_dtype_bits(from), to_bits = tp_dtype_bits(to);
  if (to == TP_INDEX || (from == TP_INDEX && tp_is_float(to))) return NULL;
  if (from == TP_INDEX) return "arith.index_cast";
  if (tp_is_float(from) && !tp_is_float(to)) return is_unsigned ? "arith.fptoui" : "arith.fptosi";
  if (tp_is_float(to) && !tp_is_float(from)) return is_unsigned ? "arith.uitofp" : "arith.sitofp";
  if (to_bits == from_bits) return NULL;
  if (tp_is_float(to)) return to_bits > from_bits ? "arith.extf" : "arith.truncf";
  return to_bits < from_bits ? "arith.trunci" : is_unsigned ? "arith.extui" : "arith.extsi";
}

static void push_argument(builder *b, size_t position, bool is_cast, bool is_unsigned) {
  const tp_ssa_list *arguments = &b->region->arguments;
  const tp_type *from = arguments->items[position]->type;
  const tp_type *to = arguments->items[arguments->count - 1]->type;
  TP_PUSH(b->arena, b->stack, arguments->items[position]);
  if (!is_cast || from->dtype == to->dtype) return;
  const char *name = cast_name(from->dtype, to->dtype, is_unsigned);
  if (!name)
    tp_op_unsupported(b->arena->ctx, b->op, "a cast from %s to %s is not supported", from->spelling,
                      to->spelling);
  emit(b, name, 1, to);
}

static void push_one(builder *b, const tp_type *type) {
  tp_attr *one = TP_NEW(b->arena, tp_attr);
  *one = (tp_attr){.kind = TP_ATTR_FLOAT, .loc = b->op->loc, .type = type, .number.real = 1};
  tp_operation *constant = emit(b, "arith.constant", 0, type);
  TP_PUSH(b->arena, constant->attrs, (tp_named_attr){"value", one});
}

static const struct linalg_function *function_named(const builder *b, const char *name) {
  for (size_t i = 0; i < TP_COUNT(functions); i++)
    if (strcmp(functions[i].name, name) == 0) return &functions[i];
  tp_op_unsupported(b->arena->ctx, b->op, "the function `%s` is not supported", name);
}

static void apply_function(builder *b, const struct linalg_function *function) {
  const tp_ssa *last = b->stack.items[b->stack.count - 1];
  const tp_type *type = last->type;
  const char *name = tp_is_float(type->dtype) ? function->on_floats
                     : type->dtype == TP_I1   ? function->on_bools
                                              : function->on_integers;
  if (!name)
    tp_op_invalid(b->arena->ctx, b->op, "`%s` does not take %s", function->name, type->spelling);
  const bool is_reciprocal = strcmp(function->name, "reciprocal") == 0;
  const bool repeats = is_reciprocal || strcmp(function->name, "square") == 0;
  if (is_reciprocal) {
    b->stack.count--;
    push_one(b, type);
  }
  if (repeats) TP_PUSH(b->arena, b->stack, last);
  emit(b, name, function->arity + repeats, type);
}

/* linalg.elementwise names its function in `kind` and casts nothing. The older elemwise_unary and
 * elemwise_binary name it in `fun`, which has a default, and cast their inputs. */
static void apply_chosen_function(builder *b, const tp_structured *s, bool casts_unsigned) {
  tp_context *ctx = b->arena->ctx;
  const bool is_old = strcmp(b->op->name, "linalg.elementwise") != 0;
  const tp_attr *choice = tp_find_attr(&b->op->attrs, is_old ? "fun" : "kind");
  if (!choice && !is_old) tp_op_invalid(ctx, b->op, "the attribute `kind` is missing");
  const struct linalg_function *function = function_named(b, choice ? tp_attr_word(ctx, choice)
                                                             : s->input_count == 1 ? "exp"
                                                                                   : "add");
  if (function->arity != s->input_count)
    tp_op_invalid(ctx, b->op, "`%s` takes %zu inputs", function->name, function->arity);
  for (size_t i = 0; i < s->input_count; i++) push_argument(b, i, is_old, casts_unsigned);
  apply_function(b, function);
}

const tp_region *tp_named_body(tp_arena *arena, const tp_structured *op, const char *recipe,
                               bool casts_unsigned) {
  builder b = {arena, op->op, tp_elementwise_region(arena, op->op),
               .stack = {TP_NEW_ARRAY(arena, const tp_ssa *, TP_MAX_OPERANDS), 0, TP_MAX_OPERANDS}};
  while (*recipe) {
    const size_t length = strcspn(recipe, " ");
    const char *word = tp_strndup(arena, recipe, length);
    if (*word == '$' || *word == '^')
      push_argument(&b, (size_t)(word[1] - '0'), *word == '^', casts_unsigned);
    else if (strcmp(word, "apply") == 0)
      apply_chosen_function(&b, op, casts_unsigned);
    else
      apply_function(&b, function_named(&b, word));
    recipe += length + (recipe[length] == ' ');
  }
  emit(&b, "linalg.yield", 1, NULL);
  return b.region;
}
