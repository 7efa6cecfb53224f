/* The structured ops that have a syntax of their own, and the ops of their bodies. */
#include "mlir/dialects/linalg/linalg.h"

size_t tp_parse_ins_and_outs(tp_parser *p, tp_operation *op) {
  tp_parse_attr_dict(p, op);
  const size_t input_count = tp_parse_operand_group(p, op, "ins");
  const size_t init_count = tp_parse_operand_group(p, op, "outs");
  if (input_count + init_count == 0) tp_expected(p, "`ins` or `outs`");
  tp_set_integers(p, op, "operandSegmentSizes",
                  (int64_t[]){(int64_t)input_count, (int64_t)init_count}, 2);
  return input_count;
}

void tp_parse_optional_results(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "->")) tp_add_results(p, op, tp_parse_result_types(p));
}

/* attr-dict ins outs (attrs = dict)? region (-> types)? */
static void parse_generic(tp_parser *p, tp_operation *op) {
  if (!tp_peek(p, "{")) {
    const tp_attr *trait = tp_parse_attr(p);
    for (size_t i = 0; i < trait->entries.count; i++)
      TP_PUSH(p->arena, op->attrs, trait->entries.items[i]);
  }
  tp_parse_ins_and_outs(p, op);
  if (tp_accept(p, "attrs")) {
    tp_expect(p, "=");
    tp_parse_attr_dict(p, op);
  }
  tp_parse_region(p, op, NULL);
  tp_parse_optional_results(p, op);
}

/* ins outs (list = [...])? attr-dict, with a result for each init that is a tensor. */
static size_t parse_with_implied_results(tp_parser *p, tp_operation *op) {
  const size_t input_count = tp_parse_ins_and_outs(p, op);
  for (size_t i = input_count; i < op->operands.count; i++)
    if (op->operands.items[i]->type->kind != TP_TYPE_MEMREF)
      tp_add_result(p, op, op->operands.items[i]->type);
  const char *list = op->def->properties;
  if (list) {
    tp_expect(p, list);
    tp_expect(p, "=");
    tp_parse_integers(p, op, list);
  }
  tp_parse_attr_dict(p, op);
  return input_count;
}

static void parse_movement(tp_parser *p, tp_operation *op) {
  parse_with_implied_results(p, op);
}

/* The short form's body is one op: of the inputs for a map, and of the init and then the inputs
 * for a reduction, which the row's code marks. */
static void add_short_body(tp_parser *p, tp_operation *op, const tp_operation *payload,
                           size_t input_count) {
  tp_region *body = tp_elementwise_region(p->arena, op);
  const tp_ssa *init = body->arguments.items[body->arguments.count - 1];
  tp_ssa_list operands = {0};
  if (op->def->code) TP_PUSH(p->arena, operands, init);
  for (size_t i = 0; i < input_count; i++) TP_PUSH(p->arena, operands, body->arguments.items[i]);
  tp_operation *applied =
      tp_append_op(p->arena, body, payload, payload->name, operands, init->type);
  applied->attrs = payload->attrs;
  if (!applied->def && !p->unknown_op) p->unknown_op = applied;
  tp_append_op(p->arena, body, op, "linalg.yield", applied->results, NULL);
  TP_PUSH(p->arena, op->regions, body);
}

/* ({ op attr-dict })? ins outs ..., and without the first part, (arguments) region */
static void parse_map_or_reduce(tp_parser *p, tp_operation *op) {
  tp_operation payload = {0};
  if (tp_accept(p, "{")) {
    payload.loc = tp_here(p);
    payload.name = tp_parse_word(p);
    tp_parse_attr_dict(p, &payload);
    tp_expect(p, "}");
  }
  const size_t input_count = parse_with_implied_results(p, op);
  if (payload.name) {
    add_short_body(p, op, &payload, input_count);
  } else {
    const tp_ssa_list arguments = tp_parse_typed_arguments(p);
    tp_parse_region(p, op, &arguments);
  }
}

/* The map that keeps the loops which `dimensions` does not list. */
static const tp_affine_map *drop_dimensions(tp_arena *arena, const tp_operation *op, size_t rank) {
  const tp_integers dropped = tp_get_dims(arena, op, "dimensions", rank);
  tp_integers kept = {0};
  for (int64_t d = 0; d < (int64_t)rank; d++) {
    size_t i = 0;
    while (i < dropped.count && dropped.items[i] != d) i++;
    if (i == dropped.count) TP_PUSH(arena, kept, d);
  }
  return tp_projection(arena, rank, kept.items, kept.count);
}

static void reduce_maps(tp_arena *arena, const tp_structured *s, const tp_affine_map **out_maps) {
  const size_t rank = s->op->operands.items[0]->type->rank;
  for (size_t i = 0; i < s->op->operands.count; i++)
    out_maps[i] = i < s->input_count ? tp_projection(arena, rank, NULL, rank)
                                     : drop_dimensions(arena, s->op, rank);
}

static void broadcast_maps(tp_arena *arena, const tp_structured *s,
                           const tp_affine_map **out_maps) {
  const size_t rank = s->op->operands.items[1]->type->rank;
  out_maps[0] = drop_dimensions(arena, s->op, rank);
  out_maps[1] = tp_projection(arena, rank, NULL, rank);
}

/* Dimension i of the result is dimension permutation[i] of the input. */
static void transpose_maps(tp_arena *arena, const tp_structured *s,
                           const tp_affine_map **out_maps) {
  const size_t rank = s->op->operands.items[1]->type->rank;
  const tp_integers permutation = tp_get_dims(arena, s->op, "permutation", rank);
  if (permutation.count != rank)
    tp_op_invalid(arena->ctx, s->op, "its permutation must list %zu dimensions", rank);
  int64_t *inverse = TP_NEW_ARRAY(arena, int64_t, rank);
  for (size_t i = 0; i < rank; i++) inverse[permutation.items[i]] = (int64_t)i;
  out_maps[0] = tp_projection(arena, rank, inverse, rank);
  out_maps[1] = tp_projection(arena, rank, NULL, rank);
}

/* dimension attr-dict : index */
void tp_parse_loop_index(tp_parser *p, tp_operation *op) {
  tp_set_integer(p, op, "dim", tp_parse_integer(p));
  tp_parse_attr_dict(p, op);
  tp_expect(p, ":");
  tp_add_result(p, op, tp_parse_type(p));
}

const tp_expr *tp_loop_index(tp_lowering *l, const tp_operation *op) {
  const int64_t dim = tp_get_attr(l->ctx, op, "dim", TP_ATTR_INTEGER)->number.integer;
  return l->point && (uint64_t)dim < l->point->count ? l->point->index[dim] : NULL;
}

static void lower_index(tp_lowering *l, const tp_operation *op) {
  const tp_expr *index = tp_loop_index(l, op);
  if (!index)
    tp_op_invalid(l->ctx, op, "it is not within a linalg op that has a loop %lld",
                  (long long)tp_find_attr(&op->attrs, "dim")->number.integer);
  tp_set_scalar_result(l, op, 0, index);
}

static const tp_structured_rule generic = {0}, map = {.make_maps = tp_pointwise_maps},
                                reduce = {.make_maps = reduce_maps},
                                broadcast = {broadcast_maps, .body = "$0"},
                                transpose = {transpose_maps, .body = "$0"};

const tp_op_def tp_linalg_ops[] = {
    {"linalg.generic", parse_generic, tp_lower_structured, .memory = TP_WRITES_INITS, .regions = 1,
     .is_variadic = true, .properties = "indexing_maps iterator_types doc library_call",
     .data = &generic},
    {"linalg.yield", tp_parse_yield, .is_variadic = true},
    {"linalg.index", tp_parse_loop_index, lower_index, .properties = "dim"},
    {"linalg.map", parse_map_or_reduce, tp_lower_structured, .memory = TP_WRITES_INITS,
     .regions = 1, .is_variadic = true, .data = &map},
    {"linalg.reduce", parse_map_or_reduce, tp_lower_structured, .memory = TP_WRITES_INITS,
     .regions = 1, .is_variadic = true, .properties = "dimensions", .code = true, .data = &reduce},
    {"linalg.broadcast", parse_movement, tp_lower_structured, .memory = TP_WRITES_INITS,
     .operands = 2, .regions = 1, .properties = "dimensions", .data = &broadcast},
    {"linalg.transpose", parse_movement, tp_lower_structured, .memory = TP_WRITES_INITS,
     .operands = 2, .regions = 1, .properties = "permutation", .data = &transpose},
    {0},
};
