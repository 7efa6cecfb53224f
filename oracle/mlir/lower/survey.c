/* Before any work is done: can the function and all that it calls be lowered? */
#include "base/stack.h"
#include "mlir/lower/lowering.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

/* Calls that each make two more would otherwise cost time exponential in the text. */
enum { MAX_INLINED_OPS = 1000000 };

/* Attributes. An op's properties are checked against its row when they are parsed. MLIR lets a
 * pass drop any other attribute, so those cannot change the meaning; but for the few below, which
 * a backend acts on, or which are properties in another release and may be spelled as attributes.
 */

static bool changes_arithmetic(const char *name) {
  return strstr(name, "fp_math") || strstr(name, "denormal") || strstr(name, "fp-math") ||
         tp_lists_word("llvm.range llvm.nofpclass llvm.noundef", name);
}

static void check_attrs(tp_context *ctx, const tp_attrs *attrs) {
  for (size_t i = 0; i < attrs->count; i++) {
    const tp_named_attr *attr = &attrs->items[i];
    if (changes_arithmetic(attr->name))
      tp_raise(ctx, TP_UNSUPPORTED, attr->value->loc, "the attribute `%s` is not supported",
               attr->name);
  }
}

static void check_op_attrs(tp_context *ctx, const tp_operation *op) {
  static const char promises[] =
      "roundingmode nonNeg isExact overflowFlags isDisjoint invariant unsignedCmp";
  const bool is_scalar_op =
      strncmp(op->name, "arith.", 6) == 0 || strncmp(op->name, "math.", 5) == 0;
  check_attrs(ctx, &op->attrs);
  for (size_t i = 0; i < op->attrs.count; i++) {
    const tp_named_attr *attr = &op->attrs.items[i];
    const bool is_off = attr->value->kind == TP_ATTR_INTEGER && !attr->value->number.integer;
    const bool may_count =
        is_scalar_op || strcmp(attr->name, "invariant") == 0 || op->regions.count > 0;
    const bool is_modelled =
        tp_lists_word(op->def->properties, attr->name) && strcmp(attr->name, "invariant") != 0;
    if (may_count && !is_off && !is_modelled && tp_lists_word(promises, attr->name))
      tp_op_unsupported(ctx, op, "the property `%s` is not supported", attr->name);
  }
}

/* A data layout may say `index = 32`, or `dl_entry<index, 32>`. */
static void check_index_width(tp_context *ctx, const tp_attr *layout) {
  for (TP_EACH_TOKEN(token, layout->loc)) {
    const tp_token separator = tp_token_at(token.end), width = tp_token_at(separator.end);
    const bool is_width = tp_token_is(token, "index") && *width.start >= '0' && *width.start <= '9';
    if (is_width && !tp_token_is(width, "64"))
      tp_raise(ctx, TP_UNSUPPORTED, layout->loc, "an index of %.*s bits is not supported",
               (int)tp_token_length(width), width.start);
  }
}

static void check_surrounding_attrs(tp_context *ctx, const tp_func *func) {
  check_attrs(ctx, &func->attrs);
  for (size_t i = 0; i < func->body->arguments.count; i++)
    if (func->body->arguments.items[i]->attrs)
      check_attrs(ctx, &func->body->arguments.items[i]->attrs->entries);
  for (const tp_symbols *module = func->symbols; module; module = module->outer) {
    if (!module->attrs) continue;
    check_attrs(ctx, module->attrs);
    const tp_attr *layout = tp_find_attr(module->attrs, "dlti.dl_spec");
    if (layout) check_index_width(ctx, layout);
  }
}

/* Calls */

typedef struct {
  tp_arena *arena;
  tp_table *inlined_counts; /* Zero for a function that is still being counted. */
  const tp_func *func;
  size_t inlined_count;
} survey;

static size_t survey_func(tp_arena *arena, tp_table *inlined_counts, const tp_func *func);

static void survey_op(const tp_operation *op, void *user) {
  survey *s = user;
  tp_context *ctx = s->arena->ctx;
  check_op_attrs(ctx, op);
  if (!tp_lists_word("func.call util.call", op->name) || op->def != tp_find_op(op->name)) return;
  const char *name = tp_get_attr(ctx, op, "callee", TP_ATTR_SYMBOL)->text;
  const tp_func *callee = tp_find_callee(s->func, name);
  if (!callee && !tp_table_get(&s->func->symbols->funcs, name, strlen(name)))
    tp_op_unsupported(ctx, op, "@%s has no body in this file", name);
  if (!callee) return;
  const size_t *known = tp_table_get_at(s->inlined_counts, callee);
  if (known && *known == 0) tp_op_unsupported(ctx, op, "the call of @%s is recursive", name);
  s->inlined_count += known ? *known : survey_func(s->arena, s->inlined_counts, callee);
  if (s->inlined_count > MAX_INLINED_OPS)
    tp_raise(ctx, TP_INVALID_INPUT, op->loc, "calls expand to more than the limit of %d ops",
             MAX_INLINED_OPS);
}

static void count_op(const tp_operation *op, void *count) {
  (void)op;
  ++*(size_t *)count;
}

static size_t survey_func(tp_arena *arena, tp_table *inlined_counts, const tp_func *func) {
  tp_check_stack(arena->ctx);
  if (func->unsupported)
    tp_raise(arena->ctx, TP_UNSUPPORTED, func->unsupported_loc, "%s", func->unsupported);
  check_surrounding_attrs(arena->ctx, func);
  size_t *count = TP_NEW(arena, size_t);
  tp_table_entry_at(inlined_counts, func)->value = count;
  survey s = {arena, inlined_counts, func, 0};
  tp_walk_ops(func->body, survey_op, &s);
  *count = 1 + s.inlined_count;
  tp_walk_ops(func->body, count_op, count);
  return *count;
}

void tp_check_lowerable(tp_arena *arena, const tp_func *func) {
  survey_func(arena, &(tp_table){.arena = arena}, func);
}
