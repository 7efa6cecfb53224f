/* The vector ops that combine lanes: reductions, contractions and multiply-adds. */
#include "mlir/dialects/vector/vectors.h"

#include "mlir/lower/fastmath.h"
#include <string.h>

/* Parsing */

static void parse_kind_and_operands(tp_parser *p, tp_operation *op) {
  tp_parse_enum(p, op, "kind");
  tp_expect(p, ",");
  tp_parse_operand(p, op);
  if (tp_accept(p, ",")) tp_parse_operand(p, op);
  if (tp_accept(p, "fastmath")) tp_parse_enum(p, op, "fastmath");
}

static void parse_reduction(tp_parser *p, tp_operation *op) {
  parse_kind_and_operands(p, op);
  tp_parse_source_and_result(p, op, "into");
}

static void parse_multi_reduction(tp_parser *p, tp_operation *op) {
  parse_kind_and_operands(p, op);
  tp_parse_attr_dict(p, op);
  tp_parse_integers(p, op, "reduction_dims");
  tp_parse_source_and_result(p, op, "to");
}

static void parse_contract(tp_parser *p, tp_operation *op) {
  const tp_attr *traits = tp_parse_attr(p);
  for (size_t i = 0; i < traits->entries.count; i++)
    tp_set_attr(p, op, traits->entries.items[i].name, traits->entries.items[i].value);
  tp_parse_operands(p, op);
  tp_parse_operand_types(p, op, 2);
  if (tp_accept(p, ",")) tp_parse_type(p);
  tp_expect(p, "into");
  tp_add_result(p, op, tp_parse_type(p));
}

static void parse_outerproduct(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_operand_types(p, op, 2);
  const tp_type *lhs = op->operands.items[0]->type, *rhs = op->operands.items[1]->type;
  if (lhs->rank != 1 || rhs->rank > 1) tp_op_invalid(p->ctx, op, "it needs vectors of rank 1");
  const int64_t shape[] = {lhs->shape[0], rhs->rank ? rhs->shape[0] : 0};
  tp_add_result(p, op,
                tp_shaped_type(p->arena, TP_TYPE_VECTOR, lhs->element, 1 + rhs->rank, shape));
}

static void parse_fma(tp_parser *p, tp_operation *op) {
  tp_parse_operands(p, op);
  tp_parse_operand_types(p, op, 1);
  tp_add_result(p, op, op->operands.items[0]->type);
}

/* Lowering */

tp_op tp_reduction_named(tp_lowering *l, const tp_operation *op, const char *name, tp_dtype type) {
  static const struct {
    const char *name;
    tp_op op;
    bool takes_integers, takes_floats;
  } kinds[] = {
      {"add", TP_OP_ADD, true, true},
      {"mul", TP_OP_MUL, true, true},
      {"minsi", TP_OP_MIN, true, false},
      {"maxsi", TP_OP_MAX, true, false},
      {"minui", TP_OP_MINU, true, false},
      {"maxui", TP_OP_MAXU, true, false},
      {"and", TP_OP_AND, true, false},
      {"or", TP_OP_OR, true, false},
      {"xor", TP_OP_XOR, true, false},
      {"minnumf", TP_OP_MINNUM, false, true},
      {"maxnumf", TP_OP_MAXNUM, false, true},
      {"minimumf", TP_OP_MIN, false, true},
      {"maximumf", TP_OP_MAX, false, true},
      {"maximumnumf", TP_OP_MAXNUM, false, true},
      {"minimumnumf", TP_OP_MINNUM, false, true},
      {"minf", TP_OP_MIN, false, true},
      {"maxf", TP_OP_MAX, false, true},
  };
  for (size_t i = 0; i < TP_COUNT(kinds); i++)
    if (strcmp(kinds[i].name, name) == 0 &&
        (tp_is_float(type) ? kinds[i].takes_floats : kinds[i].takes_integers))
      return kinds[i].op;
  tp_op_invalid(l->ctx, op, "it cannot combine %s with `%s`", tp_dtype_name(type), name);
}

/* The op's `kind`, which is `add` unless it says otherwise. */
static tp_op combiner_of(tp_lowering *l, const tp_operation *op, tp_dtype type) {
  const tp_attr *kind = tp_find_attr(&op->attrs, "kind");
  return tp_reduction_named(l, op, kind ? tp_attr_word(l->ctx, kind) : "add", type);
}

/* The iteration space of a reduction, which is also the shape of its mask. */
typedef struct domain {
  size_t rank;
  const int64_t *shape;
  bool *is_reduced;
  const tp_expr **at;
} domain;

static domain domain_of(tp_lowering *l, size_t rank, const int64_t *shape) {
  return (domain){rank, shape, TP_NEW_ARRAY(l->arena, bool, rank),
                  TP_NEW_ARRAY(l->arena, const tp_expr *, rank)};
}

static void add_reduced_variables(tp_core *core, const domain *space) {
  for (size_t d = 0; d < space->rank; d++)
    if (space->is_reduced[d]) space->at[d] = tp_variable(core, tp_index(core, space->shape[d]));
}

/* Sets the result to the unmasked `term`s combined with operand `acc`, if the op has that many. */
static void finish_reduction(tp_lowering *l, const tp_lanes *lanes, const domain *space,
                             const tp_expr *term, size_t acc) {
  tp_core *core = l->core;
  const tp_operation *op = lanes->op;
  const tp_dtype type = lanes->type->dtype;
  if (term->type != type) tp_op_invalid(l->ctx, op, "it cannot change the element type");
  const tp_op combiner = combiner_of(l, op, type);
  const unsigned flags = tp_fastmath_of(l->ctx, op);
  /* A reduction has these freedoms anyway, so `after` adds nothing by naming them. */
  const unsigned implied =
      TP_FREE_REASSOCIATE | TP_FREE_CONTRACT | (combiner == TP_OP_ADD ? TP_FREE_ZERO_SIGN : 0);
  if (tp_is_float(type))
    tp_note_freedoms(l, combiner, l->role == TP_ROLE_BEFORE ? flags : flags & ~implied);
  term = tp_term_under_promises(core, flags, combiner, term);
  const tp_expr *is_set = tp_mask_at(l, op, tp_take_mask(l), space->rank, space->shape, space->at);
  const tp_expr *value =
      tp_select(core, is_set, term, tp_constant(core, type, tp_op_identity(combiner, type)));
  for (size_t d = space->rank; d-- > 0;)
    if (space->is_reduced[d])
      value = tp_reduce(core, combiner, space->at[d], tp_index(core, space->shape[d]), value);
  if (acc < op->operands.count) {
    tp_check_operand_count(l, op, acc + 1);
    tp_check_same_type(l, op, tp_operand_type(l, op, acc), lanes->type);
    const tp_expr *start = tp_read(core, tp_operand(l, op, acc), lanes->at);
    value = tp_binary(core, combiner, tp_term_under_promises(core, flags, combiner, start), value);
  }
  tp_finish_lanes(l, lanes, tp_under_promises(core, flags, value, NULL, 0));
}

static void reduce_dimensions(tp_lowering *l, const tp_operation *op, tp_integers dims) {
  const tp_type *source = tp_vector_type(l, op, 0);
  const domain space = domain_of(l, source->rank, source->shape);
  for (size_t i = 0; i < dims.count; i++) {
    if ((uint64_t)dims.items[i] >= space.rank)
      tp_op_invalid(l->ctx, op, "it reduces a dimension that its operand lacks");
    space.is_reduced[dims.items[i]] = true;
  }
  tp_integers kept = {0};
  for (size_t d = 0; d < space.rank; d++)
    if (!space.is_reduced[d]) TP_PUSH(l->arena, kept, space.shape[d]);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_lanes(l, op, lanes.type, kept.count, kept.items);
  for (size_t d = 0, next = 0; d < space.rank; d++)
    if (!space.is_reduced[d]) space.at[d] = lanes.at[next++];
  add_reduced_variables(l->core, &space);
  finish_reduction(l, &lanes, &space, tp_read(l->core, tp_operand(l, op, 0), space.at), 1);
}

static void lower_multi_reduction(tp_lowering *l, const tp_operation *op) {
  reduce_dimensions(l, op, tp_get_integers(l->arena, op, "reduction_dims"));
}

static void lower_reduction(tp_lowering *l, const tp_operation *op) {
  const size_t rank = tp_vector_type(l, op, 0)->rank;
  if (rank > 1) tp_op_invalid(l->ctx, op, "it needs a vector of rank 0 or 1");
  reduce_dimensions(l, op, (tp_integers){&(int64_t){0}, rank, rank});
}

/* The map of one operand, checked to be a projected permutation that agrees with `sizes`, whose
 * zeros it fills in. */
static const tp_affine_map *contraction_map(tp_lowering *l, const tp_operation *op, size_t position,
                                            size_t rank, int64_t *sizes) {
  const tp_attr *maps = tp_get_attr(l->ctx, op, "indexing_maps", TP_ATTR_ARRAY);
  if (maps->items.count != 3 || maps->items.items[position]->kind != TP_ATTR_MAP)
    tp_op_invalid(l->ctx, op, "it needs three indexing maps");
  const tp_affine_map *map = maps->items.items[position]->map;
  const tp_type *type = tp_operand_type(l, op, position);
  if (type->kind == TP_TYPE_TENSOR || map->dim_count != rank || map->symbol_count != 0 ||
      map->result_count != type->rank)
    tp_op_invalid(l->ctx, op, "it has a map that does not fit operand %zu", position);
  bool *is_used = TP_NEW_ARRAY(l->arena, bool, rank);
  for (size_t i = 0; i < type->rank; i++) {
    const int64_t d = map->results[i]->value;
    if (map->results[i]->kind != TP_AFFINE_DIM || is_used[d])
      tp_op_invalid(l->ctx, op, "it needs maps that are projected permutations");
    if (sizes[d] != 0 && sizes[d] != type->shape[i])
      tp_op_invalid(l->ctx, op, "it has operands that disagree on the size of d%d", (int)d);
    is_used[d] = true;
    sizes[d] = type->shape[i];
  }
  return map;
}

static const tp_expr *promote(tp_lowering *l, const tp_operation *op, const tp_expr *value,
                              tp_dtype to) {
  if (tp_is_float(value->type) != tp_is_float(to) || tp_dtype_bits(value->type) > tp_dtype_bits(to))
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", tp_dtype_name(value->type),
                      tp_dtype_name(to));
  return tp_convert(l->core, TP_OP_CAST, to, value);
}

static void lower_contract(tp_lowering *l, const tp_operation *op) {
  if (op->operands.count > 3)
    tp_op_unsupported(l->ctx, op, "it is not supported with mask operands");
  const tp_attr *iterators = tp_get_attr(l->ctx, op, "iterator_types", TP_ATTR_ARRAY);
  int64_t *sizes = TP_NEW_ARRAY(l->arena, int64_t, iterators->items.count);
  const domain space = domain_of(l, iterators->items.count, sizes);
  const tp_affine_map *maps[3];
  for (size_t i = 0; i < TP_COUNT(maps); i++)
    maps[i] = contraction_map(l, op, i, space.rank, sizes);

  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  tp_check_same_type(l, op, tp_operand_type(l, op, 2), lanes.type);
  for (size_t i = 0; i < lanes.rank; i++) space.at[maps[2]->results[i]->value] = lanes.at[i];
  for (size_t d = 0; d < space.rank; d++) {
    space.is_reduced[d] = space.at[d] == NULL;
    const char *expected = space.is_reduced[d] ? "reduction" : "parallel";
    if (sizes[d] == 0) tp_op_invalid(l->ctx, op, "it has no operand that uses d%zu", d);
    if (strcmp(tp_attr_word(l->ctx, iterators->items.items[d]), expected) != 0)
      tp_op_invalid(l->ctx, op, "it needs the iterator type \"%s\" for d%zu", expected, d);
  }
  add_reduced_variables(l->core, &space);
  const tp_expr *factors[2];
  for (size_t i = 0; i < TP_COUNT(factors); i++) {
    const tp_expr *element =
        tp_read(l->core, tp_operand(l, op, i), tp_apply_map(l, maps[i], space.at));
    factors[i] = promote(l, op, element, lanes.type->dtype);
  }
  finish_reduction(l, &lanes, &space, tp_mul(l->core, factors[0], factors[1]), 2);
}

static void lower_outerproduct(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const tp_dtype type = lanes.type->dtype;
  if (lanes.rank != 1 && lanes.rank != 2) tp_op_invalid(l->ctx, op, "it needs vectors of rank 1");
  const tp_expr *terms[3];
  for (size_t i = 0; i < 2; i++) {
    const tp_type *operand = tp_operand_type(l, op, i);
    tp_check_lanes(l, op, operand, i < lanes.rank, &lanes.type->shape[i]);
    tp_check_same_type(l, op, operand->element, lanes.type->element);
    terms[i] = tp_read(core, tp_operand(l, op, i), &lanes.at[i]);
  }
  const tp_expr *value = tp_mul(core, terms[0], terms[1]);
  terms[2] = tp_undefined(core, type);
  if (op->operands.count > 2) {
    tp_check_operand_count(l, op, 3);
    tp_check_same_type(l, op, tp_operand_type(l, op, 2), lanes.type);
    terms[2] = tp_read(core, tp_operand(l, op, 2), lanes.at);
    const tp_op combiner = combiner_of(l, op, type);
    value = combiner == TP_OP_ADD && tp_is_float(type) ? tp_apply(core, TP_OP_FMA, terms)
                                                       : tp_binary(core, combiner, terms[2], value);
  }
  const tp_expr *is_set =
      tp_mask_at(l, op, tp_take_mask(l), lanes.rank, lanes.type->shape, lanes.at);
  tp_finish_lanes(l, &lanes, tp_select(core, is_set, value, terms[2]));
}

static void lower_fma(tp_lowering *l, const tp_operation *op) {
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  if (!tp_is_float(lanes.type->dtype)) tp_op_invalid(l->ctx, op, "it needs floats");
  const tp_expr *terms[3];
  for (size_t i = 0; i < TP_COUNT(terms); i++) {
    tp_check_same_type(l, op, tp_vector_type(l, op, i), lanes.type);
    terms[i] = tp_read(l->core, tp_operand(l, op, i), lanes.at);
  }
  tp_finish_lanes(l, &lanes, tp_apply(l->core, TP_OP_FMA, terms));
}

static void parse_scan(tp_parser *p, tp_operation *op) {
  parse_kind_and_operands(p, op);
  while (tp_word_length(p)) {
    const char *name = tp_parse_word(p);
    tp_expect(p, "=");
    tp_set_integer(p, op, name,
                   tp_is_digit(tp_next_char(p)) ? tp_parse_integer(p)
                                                : strcmp(tp_parse_word(p), "true") == 0);
    tp_accept(p, ",");
  }
  tp_parse_operand_types(p, op, 2);
  for (size_t i = 0; i < 2; i++) tp_add_result(p, op, op->operands.items[i]->type);
}

/* An inclusive scan ignores its initial value. The second result is the last slice of the first. */
static void lower_scan(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_lanes lanes = tp_begin_lanes(l, op, 0), rest = tp_begin_lanes(l, op, 1);
  const uint64_t dim =
      (uint64_t)tp_get_attr(l->ctx, op, "reduction_dim", TP_ATTR_INTEGER)->number.integer;
  const bool is_inclusive = tp_get_attr(l->ctx, op, "inclusive", TP_ATTR_INTEGER)->number.integer;
  tp_check_same_type(l, op, tp_vector_type(l, op, 0), lanes.type);
  tp_check_same_type(l, op, tp_operand_type(l, op, 1), rest.type);
  bool fits =
      dim < lanes.rank && rest.rank + 1 == lanes.rank && rest.type->dtype == lanes.type->dtype;
  for (size_t d = 0; fits && d < rest.rank; d++)
    fits = rest.shape[d] == lanes.shape[d + (d >= dim)];
  if (!fits)
    tp_op_invalid(l->ctx, op, "its initial value must lack just the dimension of the scan");
  const tp_expr **at = TP_COPY_ARRAY(l->arena, const tp_expr *, lanes.at, lanes.rank),
                **others = TP_NEW_ARRAY(l->arena, const tp_expr *, rest.rank);
  for (size_t d = 0; d < rest.rank; d++) others[d] = lanes.at[d + (d >= dim)];
  const tp_expr *count = tp_add(core, lanes.at[dim], tp_index(core, is_inclusive));
  const tp_op combiner = combiner_of(l, op, lanes.type->dtype);
  at[dim] = tp_variable(core, count);
  const tp_expr *total =
      tp_reduce(core, combiner, at[dim], count, tp_read(core, tp_operand(l, op, 0), at));
  if (!is_inclusive)
    total = tp_binary(core, combiner, tp_read(core, tp_operand(l, op, 1), others), total);
  tp_finish_lanes(l, &lanes, total);
  for (size_t d = 0; d < rest.rank; d++) at[d + (d >= dim)] = rest.at[d];
  at[dim] = tp_index(core, lanes.type->shape[dim] - 1);
  tp_finish_lanes(l, &rest, tp_read(core, tp_tensor_of(l, op->results.items[0]), at));
}

const tp_op_def tp_vector_reduce_ops[] = {
    {"vector.scan", parse_scan, lower_scan, .operands = 2,
     .properties = "kind reduction_dim inclusive"},
    {"vector.reduction", parse_reduction, lower_reduction, .operands = 1, .is_variadic = true,
     .properties = "kind fastmath"},
    {"vector.multi_reduction", parse_multi_reduction, lower_multi_reduction, .operands = 2,
     .properties = "kind reduction_dims fastmath"},
    {"vector.contract", parse_contract, lower_contract, .operands = 3, .is_variadic = true,
     .properties = "indexing_maps iterator_types kind fastmath"},
    {"vector.outerproduct", parse_outerproduct, lower_outerproduct, .operands = 2,
     .is_variadic = true, .properties = "kind"},
    {"vector.fma", parse_fma, lower_fma, .operands = 3},
    {0},
};
