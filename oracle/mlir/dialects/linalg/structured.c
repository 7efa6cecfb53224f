#include "mlir/dialects/linalg/linalg.h"

#include <string.h>

bool tp_is_structured(const tp_operation *op) {
  return op->def && op->def->lower == tp_lower_structured;
}

const tp_affine_map *tp_projection(tp_arena *arena, size_t dim_count, const int64_t *dims,
                                   size_t count) {
  tp_affine_expr *exprs = TP_NEW_ARRAY(arena, tp_affine_expr, count);
  const tp_affine_expr **results = TP_NEW_ARRAY(arena, const tp_affine_expr *, count);
  for (size_t i = 0; i < count; i++) {
    exprs[i] = (tp_affine_expr){.kind = TP_AFFINE_DIM, .value = dims ? dims[i] : (int64_t)i};
    results[i] = &exprs[i];
  }
  tp_affine_map *map = TP_NEW(arena, tp_affine_map);
  *map = (tp_affine_map){.dim_count = dim_count, .result_count = count, .results = results};
  return map;
}

void tp_pointwise_maps(tp_arena *arena, const tp_structured *op, const tp_affine_map **out_maps) {
  const tp_ssa_list *operands = &op->op->operands;
  const size_t rank = operands->items[operands->count - 1]->type->rank;
  for (size_t i = 0; i < operands->count; i++)
    out_maps[i] = tp_projection(arena, rank, NULL, operands->items[i]->type->rank ? rank : 0);
}

static void count_operands(tp_arena *arena, tp_structured *s) {
  const tp_operation *op = s->op;
  const size_t count = op->operands.count;
  const tp_integers segments = tp_get_integers(arena, op, "operandSegmentSizes");
  if (segments.count == 2)
    s->init_count = (size_t)segments.items[1];
  else
    s->init_count = strcmp(op->name, "linalg.reduce") == 0 ? count / 2 : 1;
  s->input_count = count - s->init_count;
  if (s->init_count > count || count == 0 ||
      (segments.count == 2 && (size_t)segments.items[0] != s->input_count))
    tp_op_invalid(arena->ctx, op, "its operands do not divide into inputs and inits");
  const tp_structured_rule *rule = op->def->data;
  if (rule->body && s->init_count != 1) tp_op_invalid(arena->ctx, op, "it takes one init");
  if (!op->def->is_variadic && count != op->def->operands)
    tp_op_invalid(arena->ctx, op, "it takes %u operands, not %zu", op->def->operands, count);
  for (size_t i = 0; i < count; i++) {
    const tp_type *type = op->operands.items[i]->type;
    if (type->kind == TP_TYPE_VECTOR)
      tp_op_unsupported(arena->ctx, op, "operands of type %s are not supported", type->spelling);
    if (type->kind == TP_TYPE_SCALAR && i >= s->input_count)
      tp_op_invalid(arena->ctx, op, "an init cannot be a scalar");
  }
}

/* The attribute that gives the maps of `op`, or NULL if its name does. A named op caches its maps
 * in an attribute, and MLIR believes the cache. */
static const char *attribute_of_maps(tp_context *ctx, const tp_operation *op) {
  static const char cache[] = "linalg.memoized_indexing_maps";
  const tp_structured_rule *rule = op->def->data;
  if (!rule->make_maps) return "indexing_maps";
  if (rule->flags & TP_TAKES_MAPS && tp_has_attr(op, "indexing_maps")) return "indexing_maps";
  if (!rule->loops || !tp_has_attr(op, cache)) return NULL;
  /* A release that gives this op `indexing_maps` prints them in generic form, and ignores a cache.
   */
  if (rule->flags & TP_TAKES_MAPS && op->regions.count == 0)
    tp_op_unsupported(ctx, op, "releases disagree on whether `%s` counts here", cache);
  return cache;
}

static void find_maps(tp_arena *arena, tp_structured *s) {
  const tp_operation *op = s->op;
  const tp_structured_rule *rule = op->def->data;
  const size_t count = op->operands.count;
  const tp_affine_map **maps = TP_NEW_ARRAY(arena, const tp_affine_map *, count);
  const char *given = attribute_of_maps(arena->ctx, op);
  if (given) {
    const tp_attr *list = tp_get_attr(arena->ctx, op, given, TP_ATTR_ARRAY);
    for (size_t i = 0; i < count; i++)
      if (list->items.count != count || list->items.items[i]->kind != TP_ATTR_MAP ||
          !(maps[i] = list->items.items[i]->map))
        tp_op_invalid(arena->ctx, op, "it needs an indexing map for each of %zu operands", count);
  } else {
    rule->make_maps(arena, s, maps);
  }
  s->maps = maps;
  s->loop_count = maps[0]->dim_count;
  for (size_t i = 0; i < count; i++) {
    const tp_ssa *operand = op->operands.items[i];
    if (maps[i]->dim_count != s->loop_count || maps[i]->symbol_count != 0)
      tp_op_invalid(arena->ctx, op, "each of its maps must take %zu loops and no symbols",
                    s->loop_count);
    if (maps[i]->result_count != operand->type->rank)
      tp_op_invalid(arena->ctx, op, "%s has type %s, but is indexed as if of rank %zu",
                    operand->name, operand->type->spelling, maps[i]->result_count);
  }
}

static void find_iterators(tp_arena *arena, tp_structured *s) {
  const tp_operation *op = s->op;
  bool *is_reduction = TP_NEW_ARRAY(arena, bool, s->loop_count);
  s->is_reduction = is_reduction;
  if (strcmp(op->name, "linalg.generic") != 0) {
    const tp_affine_map *output = s->maps[op->operands.count - 1];
    memset(is_reduction, true, s->loop_count);
    for (size_t i = 0; i < output->result_count; i++)
      if (output->results[i]->kind == TP_AFFINE_DIM)
        is_reduction[output->results[i]->value] = false;
    return;
  }
  const tp_attr *list = tp_get_attr(arena->ctx, op, "iterator_types", TP_ATTR_ARRAY);
  if (list->items.count != s->loop_count)
    tp_op_invalid(arena->ctx, op, "it has %zu loops, but %zu iterator types", s->loop_count,
                  list->items.count);
  for (size_t i = 0; i < s->loop_count; i++) {
    const char *word = tp_attr_word(arena->ctx, list->items.items[i]);
    if (!tp_lists_word("parallel reduction", word))
      tp_op_invalid(arena->ctx, op, "`%s` is not an iterator type", word);
    is_reduction[i] = strcmp(word, "reduction") == 0;
  }
}

static void check_body(tp_context *ctx, const tp_structured *s) {
  const tp_operation *op = s->op;
  const tp_region *body = s->body;
  if (body->arguments.count != op->operands.count)
    tp_op_invalid(ctx, op, "its body must have %zu arguments, not %zu", op->operands.count,
                  body->arguments.count);
  for (size_t i = 0; i < op->operands.count; i++) {
    const tp_ssa *argument = body->arguments.items[i];
    const tp_type *element = op->operands.items[i]->type->element;
    if (!tp_same_type(argument->type, element))
      tp_raise(ctx, TP_INVALID_INPUT, argument->loc,
               "%s has type %s, but the elements of %s are %s", argument->name,
               argument->type->spelling, op->operands.items[i]->name, element->spelling);
  }
  const tp_operation *yield = body->ops.count ? body->ops.items[body->ops.count - 1] : NULL;
  if (!yield || body->next || strcmp(yield->name, "linalg.yield") != 0)
    tp_op_invalid(ctx, op, "its body must end in linalg.yield");
  if (yield->operands.count != s->init_count)
    tp_op_invalid(ctx, yield, "it must yield %zu values, not %zu", s->init_count,
                  yield->operands.count);
  for (size_t i = 0; i < s->init_count; i++) {
    const tp_type *yielded = yield->operands.items[i]->type;
    const tp_type *element = body->arguments.items[s->input_count + i]->type;
    if (!tp_same_type(yielded, element))
      tp_op_invalid(ctx, yield, "it yields %s for elements of type %s", yielded->spelling,
                    element->spelling);
  }
}

static const tp_region *named_body(tp_arena *arena, const tp_structured *s) {
  const tp_operation *op = s->op;
  const tp_structured_rule *rule = op->def->data;
  if (!rule->body) tp_op_invalid(arena->ctx, op, "its body is missing");
  for (size_t i = 0; i < op->operands.count; i++)
    if (op->operands.items[i]->type->dtype == TP_DTYPE_NONE) return NULL;
  const tp_attr *cast = rule->flags & TP_TAKES_CAST ? tp_find_attr(&op->attrs, "cast") : NULL;
  const char *word = cast ? tp_attr_word(arena->ctx, cast) : "cast_signed";
  if (!tp_lists_word("cast_signed cast_unsigned", word))
    tp_op_invalid(arena->ctx, op, "`%s` is not a cast", word);
  return tp_named_body(arena, s, rule->body,
                       (rule->flags & TP_ALWAYS_UNSIGNED) || strcmp(word, "cast_unsigned") == 0);
}

/* In generic form even a named op has a region, and MLIR runs that whatever the name suggests. */
static void find_body(tp_arena *arena, tp_structured *s) {
  const tp_operation *op = s->op;
  s->body = op->regions.count ? op->regions.items[0] : named_body(arena, s);
  if (!s->body) return;
  if (strcmp(op->name, "linalg.map") == 0 && s->body->arguments.count == s->input_count) {
    /* Before MLIR 22 its body had no argument for the init. */
    tp_region *widened = tp_elementwise_region(arena, op);
    for (size_t i = 0; i < s->input_count; i++)
      widened->arguments.items[i] = s->body->arguments.items[i];
    widened->ops = s->body->ops;
    s->body = widened;
  }
  check_body(arena->ctx, s);
}

const tp_structured *tp_structured_of(tp_arena *arena, const tp_operation *op) {
  tp_structured *s = TP_NEW(arena, tp_structured);
  s->op = op;
  count_operands(arena, s);
  find_maps(arena, s);
  find_iterators(arena, s);
  find_body(arena, s);
  return s;
}
