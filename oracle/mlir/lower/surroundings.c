#include "mlir/lower/surroundings.h"

#include "base/array.h"
#include "base/text.h"

#include <string.h>

const tp_tensor *tp_argument_of_type(tp_lowering *l, size_t position, const char *name,
                                     const tp_type *type) {
  const tp_type *element = type->element;
  if ((!type->is_modelled && !type->is_buffer) || type->rank + element->rank > TP_MAX_RANK)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "the type %s is not supported", type->spelling);
  tp_integers shape = {0};
  for (size_t d = 0; d < type->rank; d++) TP_PUSH(l->arena, shape, type->shape[d]);
  for (size_t d = 0; d < element->rank; d++) TP_PUSH(l->arena, shape, element->shape[d]);
  return tp_argument(l->core, position, name, element->dtype, shape.count, shape.items);
}

const tp_tensor *tp_outside_input(tp_lowering *l, const char *key, const char *name,
                                  const tp_type *type) {
  tp_surroundings *outside = l->surroundings;
  /* A global keeps its place when its tensor becomes a memref. */
  const char *shape = strchr(type->spelling, '<');
  key = tp_format(l->arena, "%s %s", key, shape ? shape : type->spelling);
  tp_table_entry *entry = tp_table_entry_for(&outside->by_key, key, strlen(key));
  if (!entry->value) {
    entry->value =
        tp_argument_of_type(l, outside->first_position + outside->inputs.count, name, type);
    TP_PUSH(l->arena, outside->inputs, entry->value);
  }
  return entry->value;
}

const tp_tensor *tp_stored_input(tp_lowering *l, const char *key, const char *name,
                                 const tp_type *type) {
  const tp_tensor *input = tp_outside_input(l, key, name, type);
  tp_table_entry *first = tp_table_entry_for(&l->surroundings->by_key, key, strlen(key));
  if (first->value && first->value != input)
    tp_raise(l->ctx, TP_UNSUPPORTED, l->core->loc, "%s is not supported as two types", name);
  first->value = input;
  return input;
}

bool tp_assumes_alignment(tp_lowering *l, const char *key, int64_t alignment) {
  tp_table_entry *entry = tp_table_entry_for(&l->surroundings->alignments, key, strlen(key));
  const int64_t *known = entry->value;
  if (known && *known >= alignment) return true;
  if (l->role == TP_ROLE_BEFORE) entry->value = TP_COPY_ARRAY(l->arena, int64_t, &alignment, 1);
  return l->role == TP_ROLE_BEFORE;
}

/* Constants */

static const tp_tensor *dense_constant(tp_lowering *l, const tp_operation *op,
                                       const tp_attr *value) {
  const tp_type *type = value->type;
  if (!value->is_splat)
    return tp_dense(l->core, type->dtype, type->rank, type->shape, value->elements);
  return tp_splat(l->core, type->rank, tp_shape_of_type(l, op, type, NULL),
                  tp_constant(l->core, type->dtype, tp_load(type->dtype, value->elements, 0)));
}

typedef struct {
  const char *digits;
  const tp_tensor *tensor;
} blob;

/* Weights that both files hold are decoded once. */
static const tp_tensor *resource_constant(tp_lowering *l, const tp_operation *op,
                                          const tp_attr *value) {
  enum { SAMPLE = 256 };
  const tp_loc *digits = tp_find_resource(l->func, value->text);
  if (!digits) tp_op_unsupported(l->ctx, op, "the data of `%s` is not in this file", value->text);
  const char *text = digits->source->text + digits->offset;
  const char *key = tp_format(l->arena, "%s %zu %.*s", value->type->spelling, digits->length,
                              (int)(digits->length < SAMPLE ? digits->length : SAMPLE), text);
  tp_table_entry *entry = tp_table_entry_for(&l->surroundings->blobs, key, strlen(key));
  const blob *known = entry->value;
  if (known && (known->digits == text || memcmp(known->digits, text, digits->length) == 0))
    return known->tensor;
  tp_attr decoded = *value;
  tp_shape_of_type(l, op, value->type, NULL);
  tp_decode_elements(l->arena, &decoded, *digits);
  const blob made = {text, dense_constant(l, op, &decoded)};
  entry->value = TP_COPY_ARRAY(l->arena, blob, &made, 1);
  return made.tensor;
}

static const tp_tensor *sparse_constant(tp_lowering *l, const tp_operation *op,
                                        const tp_attr *value) {
  enum { MAX_ELEMENTS = 1 << 26 };
  const tp_type *type = value->type;
  int64_t count;
  if (!tp_is_static(type) || !tp_count_elements(type->shape, type->rank, &count) ||
      count > MAX_ELEMENTS)
    tp_op_unsupported(l->ctx, op, "a sparse constant may have at most %d elements", MAX_ELEMENTS);
  const size_t size = tp_dtype_size(type->dtype);
  char *elements = tp_alloc(l->arena, (size_t)count, size);
  const tp_attr *const *parts = value->items.items;
  /* Backwards, since the first of two entries for one position counts. */
  for (size_t i = value->items.count ? (size_t)parts[1]->type->shape[0] : 0; i-- > 0;) {
    int64_t position = 0;
    for (size_t d = 0; d < type->rank; d++) {
      const int64_t index =
          tp_load(TP_I64, parts[0]->elements, parts[0]->is_splat ? 0 : i * type->rank + d).integer;
      if (index < 0 || index >= type->shape[d])
        tp_op_invalid(l->ctx, op, "a position is outside %s", type->spelling);
      position = position * type->shape[d] + index;
    }
    if (count > 0)
      memcpy(elements + (size_t)position * size,
             (const char *)parts[1]->elements + (parts[1]->is_splat ? 0 : i * size), size);
  }
  return tp_dense(l->core, type->dtype, type->rank, type->shape, elements);
}

/* `#flow.parameter.named<"scope"::"key">` names weights that are loaded when the program starts. */
static const tp_tensor *named_parameter(tp_lowering *l, const tp_operation *op,
                                        const tp_attr *value, const tp_type *type) {
  const char *last = strrchr(value->text, '"'), *first = last;
  while (first && first > value->text && *--first != '"') continue;
  const char *name =
      last && first < last ? tp_format(l->arena, "@%.*s", (int)(last - first - 1), first + 1) : "@";
  const char *key = tp_format(l->arena, "parameter %s", value->text);
  /* It is a run of bytes, which may be loaded in another shape. */
  const tp_tensor *known = tp_table_get(&l->surroundings->by_key, key, strlen(key));
  if (known && known->type == type->dtype && tp_is_static(type) && !type->encoding) {
    const tp_expr **shape = tp_shape_of_type(l, op, type, NULL);
    const bool is_same =
        known->rank == type->rank &&
        (!type->rank || memcmp(shape, known->shape, type->rank * sizeof *shape) == 0);
    if (!is_same &&
        tp_product(l->core, known->rank, known->shape) == tp_product(l->core, type->rank, shape))
      return tp_reshape(l->core, known, type->rank, shape);
  }
  return tp_stored_input(l, key, name, type);
}

const tp_tensor *tp_constant_of(tp_lowering *l, const tp_operation *op, const tp_attr *value,
                                const tp_type *type) {
  if (!value->type || value->kind == TP_ATTR_TYPE)
    tp_op_invalid(l->ctx, op, "it needs a `value` with a type");
  tp_check_same_type(l, op, type, value->type);
  if (!type->is_modelled)
    tp_op_unsupported(l->ctx, op, "the type %s is not supported", type->spelling);
  switch (value->kind) {
  case TP_ATTR_INTEGER:
  case TP_ATTR_FLOAT: return tp_scalar(l->core, tp_constant(l->core, type->dtype, value->number));
  case TP_ATTR_DENSE: return dense_constant(l, op, value);
  case TP_ATTR_RESOURCE: return resource_constant(l, op, value);
  case TP_ATTR_SPARSE: return sparse_constant(l, op, value);
  default: break;
  }
  if (tp_lists_word("flow.parameter.named stream.parameter.named", value->name ? value->name : ""))
    return named_parameter(l, op, value, type);
  if (value->name && strcmp(value->name, "util.uninitialized") == 0)
    return tp_splat(l->core, type->rank, tp_shape_of_type(l, op, type, NULL),
                    tp_undefined(l->core, type->dtype));
  tp_op_unsupported(l->ctx, op, "this kind of constant is not supported");
}
