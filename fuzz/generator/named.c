/* Named ops other than contractions. */
#include "generator/body.h"
#include "generator/nest.h"
#include "generator/steps.h"

#include <string.h>

static gen_value write_elementwise(gen_builder *b, const char *op, const char *attributes,
                                   gen_nest *nest, tp_dtype element) {
  gen_type type = nest->operands[0].type;
  if (nest->input_count == 2) {
    const gen_type other = gen_access_type(&nest->accesses[1], type.element);
    const bool divides = strstr(op, "div") || strstr(attributes, "div");
    nest->operands[1] = divides ? gen_argument(b, &other) : gen_operand(b, &other);
  }
  type.element = element;
  nest->operands[nest->input_count] = gen_destination(b, &type);
  gen_add_nest_subject(b, op, nest);
  return (gen_value){GEN_OP(b, "%s %s%s -> %s", op, attributes, gen_operands_text(b, nest),
                            gen_type_text(b, &type)),
                     type, nest->operands[0].packing};
}

gen_value gen_named_elementwise(gen_builder *b, const gen_value *from) {
  static const struct {
    const char *op, *kind;
    int input_count;
    bool needs_float;
  } rows[] = {
      {"add", "add", 2, false}, {"add", "add", 2, false},        {"sub", "sub", 2, false},
      {"mul", "mul", 2, false}, {"max", "max_signed", 2, false}, {"min", "min_signed", 2, false},
      {"copy", NULL, 1, false}, {"div", "div", 2, true},         {"exp", "exp", 1, true},
      {"abs", "abs", 1, true},  {"negf", "negf", 1, true},       {"square", "square", 1, true}};
  int at = gen_below(b, TP_COUNT(rows));
  const bool is_category = gen_chance(b, 30) && b->dialect->has[GEN_ELEMENTWISE];
  gen_nest nest = {.operands = {gen_source(b, from, 1, 4)}};
  const gen_type *type = &nest.operands[0].type;
  if (rows[at].needs_float && !tp_is_float(type->element)) at %= 7;
  if (type->element == TP_I1) at = 0; /* MLIR has no i1 form of most. */
  nest.input_count = rows[at].input_count;
  nest.loop_count = type->rank;
  memcpy(nest.loops, type->dims, sizeof nest.loops);
  for (int operand = 0; operand <= nest.input_count; operand++)
    for (int i = 0; i < type->rank; i++) gen_index_by_loop(b, &nest, &nest.accesses[operand], i);

  if (!rows[at].kind) {
    const bool is_converted = gen_chance(b, 50) && tp_dtype_bits(type->element) < 32;
    const bool is_unsigned = gen_chance(b, 40) && !tp_is_float(type->element);
    const tp_dtype wide = tp_is_float(type->element) ? TP_F32 : TP_I32;
    return write_elementwise(b, "linalg.copy",
                             is_unsigned ? "{cast = #linalg.type_fn<cast_unsigned>} " : "", &nest,
                             is_converted ? wide : type->element);
  }
  if (!is_category)
    return write_elementwise(b, tp_format(b->arena, "linalg.%s", rows[at].op), "", &nest,
                             type->element);
  if (nest.input_count == 2) gen_permute_access(b, &nest.accesses[1], 40);
  return write_elementwise(b, "linalg.elementwise",
                           tp_format(b->arena, "kind=#linalg.elementwise_kind<%s> %s ",
                                     rows[at].kind, gen_maps_text(b, &nest)),
                           &nest, type->element);
}

gen_value gen_tensor_arithmetic(gen_builder *b, const gen_value *from) {
  const bool is_conversion = gen_chance(b, 30);
  gen_value value = gen_source(b, from, 1, 4);
  const char *type = gen_type_text(b, &value.type);
  const tp_dtype element = gen_any_element(b);
  const char *conversion = gen_conversion_op(b, value.type.element, element);
  if (is_conversion && conversion) {
    value.type.element = element;
    value.name =
        GEN_OP(b, "%s %s : %s to %s", conversion, value.name, type, gen_type_text(b, &value.type));
    return value;
  }
  const gen_value other = gen_operand(b, &value.type);
  value.name = GEN_OP(b, "arith.%s %s, %s : %s", gen_binary_op(b, value.type.element), value.name,
                      other.name, type);
  return value;
}

gen_value gen_transpose(gen_builder *b, const gen_value *from) {
  if (from && from->type.rank < 2) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 2, 4);
  gen_type type = source.type;
  int order[GEN_MAX_RANK], reversed[GEN_MAX_RANK];
  gen_permutation(b, type.rank == 2 ? 20 : 90, type.rank, reversed);
  for (int i = 0; i < type.rank; i++) {
    order[i] = reversed[type.rank - 1 - i];
    type.dims[i] = source.type.dims[order[i]];
  }
  const gen_value destination = gen_destination(b, &type);
  gen_add_subject(b, "linalg.transpose", &type);
  return (gen_value){GEN_OP(b, "linalg.transpose ins(%s) outs(%s) permutation = %s",
                            gen_typed(b, &source), gen_typed(b, &destination),
                            gen_list(b, order, type.rank)),
                     type, source.packing};
}

gen_value gen_broadcast(gen_builder *b, const gen_value *from) {
  if (from && from->type.rank > 3) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 2);
  gen_type type = {.element = source.type.element};
  int added[2], count = gen_chance(b, 25) ? 2 : 1;
  type.rank = source.type.rank + count;
  added[0] = gen_below(b, source.type.rank + 1);
  added[1] = count == 2 ? gen_between(b, added[0] + 1, type.rank - 1) : -1;
  for (int i = 0, kept = 0; i < type.rank; i++)
    type.dims[i] = i == added[0] || i == added[1] ? gen_any_dim(b, 4) : source.type.dims[kept++];
  const gen_value destination = gen_destination(b, &type);
  gen_add_subject(b, "linalg.broadcast", &type);
  return (gen_value){GEN_OP(b, "linalg.broadcast ins(%s) outs(%s) dimensions = %s",
                            gen_typed(b, &source), gen_typed(b, &destination),
                            gen_list(b, added, count)),
                     type, NULL};
}

gen_value gen_reduce(gen_builder *b, const gen_value *from) {
  if (from && !from->type.rank) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 4);
  const tp_dtype element = source.type.element;
  gen_type type = {.element = element};
  int reduced[GEN_MAX_RANK], count = 0;
  const int surely = gen_below(b, source.type.rank);
  for (int i = 0; i < source.type.rank; i++) {
    if (gen_chance(b, 20) || i == surely)
      reduced[count++] = i;
    else
      type.dims[type.rank++] = source.type.dims[i];
  }
  const gen_value start = gen_operand(b, &type);
  const char *name =
      GEN_OP(b, "linalg.reduce ins(%s) outs(%s) dimensions = %s (%%in0: %s, %%out: %s) {",
             gen_typed(b, &source), gen_typed(b, &start), gen_list(b, reduced, count),
             tp_dtype_name(element), tp_dtype_name(element));
  const gen_body body = {
      .input_count = 1, .inputs = {element}, .output = element, .reduction_count = count};
  const bool is_plain_sum = gen_write_body(b, &body);
  GEN_LINE(b, "}");
  gen_subject *subject = gen_add_subject(b, "linalg.reduce", &source.type);
  subject->ignores_zeros = is_plain_sum;
  for (int i = 0; i < count; i++) subject->is_reduction[reduced[i]] = true;
  return (gen_value){name, type, NULL};
}

gen_value gen_softmax(gen_builder *b, const gen_value *from) {
  if (!tp_is_float(from ? from->type.element : b->element) || (from && !from->type.rank))
    return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 3);
  const int axis = source.type.rank - 1 - gen_below(b, source.type.rank);
  const gen_value destination = gen_destination(b, &source.type);
  gen_add_subject(b, "linalg.softmax", &source.type)->is_reduction[axis] = true;
  return (gen_value){GEN_OP(b, "linalg.softmax dimension(%d) ins(%s) outs(%s) -> %s", axis,
                            gen_typed(b, &source), gen_typed(b, &destination),
                            gen_type_text(b, &source.type)),
                     source.type, NULL};
}
