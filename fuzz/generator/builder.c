#include "generator/builder.h"

#include <string.h>

int gen_element_count(const gen_type *type) {
  int count = 1;
  for (int i = 0; i < type->rank; i++) count *= type->dims[i].size;
  return count;
}

bool gen_is_static(const gen_type *type) {
  for (int i = 0; i < type->rank; i++)
    if (type->dims[i].is_dynamic) return false;
  return true;
}

static bool same_type(const gen_type *a, const gen_type *b) {
  if (a->element != b->element || a->rank != b->rank) return false;
  for (int i = 0; i < a->rank; i++)
    if (a->dims[i].size != b->dims[i].size || a->dims[i].is_dynamic != b->dims[i].is_dynamic)
      return false;
  return true;
}

const char *gen_shape_text(gen_builder *b, const gen_type *type) {
  int64_t shape[GEN_MAX_RANK];
  size_t rank = 0;
  for (; (int)rank < type->rank; rank++)
    shape[rank] = type->dims[rank].is_dynamic ? TP_DYNAMIC : type->dims[rank].size;
  return tp_shape_spelling(b->arena, rank, shape, tp_dtype_name(type->element));
}

const char *gen_type_text(gen_builder *b, const gen_type *type) {
  return tp_format(b->arena, "tensor<%s>", gen_shape_text(b, type));
}

const char *gen_typed(gen_builder *b, const gen_value *value) {
  return tp_format(b->arena, "%s : %s", value->name, gen_type_text(b, &value->type));
}

const char *gen_list(gen_builder *b, const int *values, int count) {
  tp_text text = {.arena = b->arena};
  for (int i = 0; i < count; i++) tp_append(&text, "%s%d", i ? ", " : "", values[i]);
  return tp_format(b->arena, "[%s]", tp_text_string(&text));
}

static const char *add_argument(gen_builder *b, const gen_type *type) {
  const char *name = tp_format(b->arena, "%%arg%zu", b->argument_types.count);
  tp_write_argument(&b->writer, name,
                    type->rank < 0 ? tp_dtype_name(type->element) : gen_type_text(b, type));
  TP_PUSH(b->arena, b->argument_types, *type);
  return name;
}

const char *gen_literal(gen_builder *b, tp_dtype element) {
  static const char *const floats[] = {"1.0", "0.0", "0.0", "2.0", "-1.0", "0.5", "2.5", "-3.0"};
  static const char *const integers[] = {"1", "0", "0", "2", "-1", "3", "127", "-128"};
  static const char *const booleans[] = {"1", "0"};
  if (element == TP_I1) return GEN_PICK(b, booleans);
  return tp_is_float(element) ? GEN_PICK(b, floats) : GEN_PICK(b, integers);
}

const char *gen_constant(gen_builder *b, tp_dtype element) {
  return GEN_OP(b, "arith.constant %s : %s", gen_literal(b, element), tp_dtype_name(element));
}

const char *gen_scalar(gen_builder *b, tp_dtype element) {
  return gen_chance(b, 55) ? gen_constant(b, element)
                           : add_argument(b, &(gen_type){.element = element, .rank = -1});
}

const char *gen_index(gen_builder *b, int value) {
  return tp_write_index(&b->writer, value);
}

const char *gen_dim_of(gen_builder *b, const gen_value *value, int dim) {
  return tp_write_dim(&b->writer, value->name, gen_type_text(b, &value->type), (size_t)dim);
}

gen_value gen_argument(gen_builder *b, const gen_type *type) {
  const gen_value value = {add_argument(b, type), *type, NULL};
  TP_PUSH(b->arena, b->values, value);
  return value;
}

bool gen_may_divide(const gen_builder *b, const gen_value *value) {
  return !b->has_computed || strncmp(value->name, "%arg", 4) == 0;
}

static void append_elements(gen_builder *b, tp_text *text, const gen_type *type, int dim,
                            int *position) {
  if (dim == type->rank) {
    const int number = (*position)++ * 7 % 23 - 9;
    tp_append(text, tp_is_float(type->element) ? "%d.0" : "%d",
              type->element == TP_I1 ? number > 0 : number);
    return;
  }
  for (int i = 0; i < type->dims[dim].size; i++) {
    tp_append(text, i ? ", " : "[");
    append_elements(b, text, type, dim + 1, position);
  }
  tp_append(text, "]");
}

static gen_value dense_constant(gen_builder *b, const gen_type *type) {
  tp_text elements = {.arena = b->arena};
  int position = 0;
  b->has_computed = true;
  if (gen_chance(b, 40) && gen_element_count(type) <= 36)
    append_elements(b, &elements, type, 0, &position);
  else
    tp_append(&elements, "%s", gen_literal(b, type->element));
  return (gen_value){
      GEN_OP(b, "arith.constant dense<%s> : %s", elements.chars, gen_type_text(b, type)), *type,
      NULL};
}

static const gen_value *find_dynamic_size(const gen_builder *b, int size, int *out_dim) {
  for (size_t i = b->values.count; i-- > 0;) {
    const gen_type *type = &b->values.items[i].type;
    for (*out_dim = 0; *out_dim < type->rank; ++*out_dim)
      if (type->dims[*out_dim].is_dynamic && type->dims[*out_dim].size == size)
        return &b->values.items[i];
  }
  return NULL;
}

static gen_value empty(gen_builder *b, const gen_type *type) {
  tp_strings sizes = {0};
  for (int i = 0, dim; i < type->rank; i++) {
    if (!type->dims[i].is_dynamic) continue;
    const gen_value *like = find_dynamic_size(b, type->dims[i].size, &dim);
    if (!like) return gen_argument(b, type);
    TP_PUSH(b->arena, sizes, gen_dim_of(b, like, dim));
  }
  return (gen_value){tp_write_empty(&b->writer, gen_type_text(b, type), &sizes), *type, NULL};
}

static gen_value fill(gen_builder *b, const gen_type *type) {
  const char *scalar = gen_scalar(b, type->element);
  gen_value value = empty(b, type);
  b->has_computed = true;
  value.name = GEN_OP(b, "linalg.fill ins(%s : %s) outs(%s) -> %s", scalar,
                      tp_dtype_name(type->element), gen_typed(b, &value), gen_type_text(b, type));
  gen_add_subject(b, "linalg.fill", type);
  return value;
}

static gen_value operand(gen_builder *b, const gen_type *type) {
  const int roll = gen_below(b, 100);
  if (roll >= 90) return fill(b, type);
  if (roll >= 78 && gen_is_static(type)) return dense_constant(b, type);
  for (size_t i = b->values.count; roll >= 60 && i-- > 0;)
    if (same_type(&b->values.items[i].type, type)) return b->values.items[i];
  return gen_argument(b, type);
}

gen_value gen_operand(gen_builder *b, const gen_type *type) {
  const gen_topic topic = gen_switch_topic(b, GEN_OPERANDS);
  const gen_value value = operand(b, type);
  gen_switch_topic(b, topic);
  return value;
}

gen_value gen_destination(gen_builder *b, const gen_type *type) {
  const gen_topic topic = gen_switch_topic(b, GEN_OPERANDS);
  const gen_value value = gen_chance(b, 70) ? empty(b, type) : operand(b, type);
  gen_switch_topic(b, topic);
  return value;
}

gen_value gen_source(gen_builder *b, const gen_value *from, int lowest_rank, int highest_rank) {
  if (from) return *from;
  const gen_topic topic = gen_switch_topic(b, GEN_OPERANDS);
  const gen_type type = gen_any_type(b, lowest_rank, highest_rank);
  gen_switch_topic(b, topic);
  return gen_operand(b, &type);
}

gen_subject *gen_add_subject(gen_builder *b, const char *op, const gen_type *type) {
  gen_subject subject = {.op = op,
                         .loop_count = type->rank,
                         .operand_count = 2,
                         .elements = {type->element, type->element, type->element, type->element}};
  memcpy(subject.loops, type->dims, sizeof subject.loops);
  TP_PUSH(b->arena, b->subjects, subject);
  return &b->subjects.items[b->subjects.count - 1];
}
