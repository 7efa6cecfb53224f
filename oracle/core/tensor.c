#include "core/tensor.h"

#include "core/alpha.h"
#include "core/node.h"
#include "core/rewrite.h"

#include <math.h>
#include <string.h>

tp_tensor *tp_tensor_create(tp_core *core, tp_tensor_kind kind, tp_dtype type, size_t rank,
                            const tp_expr *const *shape) {
  tp_tensor *tensor = TP_NEW(core->arena, tp_tensor);
  *tensor = (tp_tensor){.kind = kind,
                        .type = type,
                        .id = core->tensor_count++,
                        .rank = rank,
                        .shape = TP_COPY_ARRAY(core->arena, const tp_expr *, shape, rank),
                        .loc = core->loc};
  return tensor;
}

static tp_table_entry *input_entry(tp_core *core, tp_tensor_kind kind, tp_dtype type, uint64_t tag,
                                   size_t rank, const int64_t *sizes) {
  int64_t *key = TP_NEW_ARRAY(core->arena, int64_t, rank + 3);
  key[0] = kind;
  key[1] = type;
  key[2] = (int64_t)tag;
  for (size_t i = 0; i < rank; i++) key[3 + i] = sizes[i];
  return tp_table_entry_for(&core->inputs, key, (rank + 3) * sizeof *key);
}

static tp_tensor *create_input(tp_core *core, tp_tensor_kind kind, tp_dtype type, size_t rank,
                               const int64_t *sizes) {
  tp_tensor *tensor = tp_tensor_create(core, kind, type, 0, NULL);
  const tp_expr **shape = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t i = 0; i < rank; i++)
    shape[i] = sizes[i] != TP_DYNAMIC ? tp_index(core, sizes[i])
                                      : tp_intern(core, (tp_expr){.kind = TP_EXPR_SIZE,
                                                                  .type = TP_INDEX,
                                                                  .number.integer = (int64_t)i,
                                                                  .tensor = tensor});
  tensor->rank = rank;
  tensor->shape = shape;
  return tensor;
}

const tp_tensor *tp_argument(tp_core *core, size_t position, const char *name, tp_dtype type,
                             size_t rank, const int64_t *sizes) {
  tp_table_entry *entry = input_entry(core, TP_TENSOR_ARGUMENT, type, position, rank, sizes);
  if (!entry->value) {
    tp_tensor *argument = create_input(core, TP_TENSOR_ARGUMENT, type, rank, sizes);
    argument->position = position;
    argument->name = name;
    entry->value = argument;
  }
  return entry->value;
}

/* The numbers of a vector's lanes, from which compilers make masks. */
static bool counts_lanes(tp_dtype type, size_t rank, int64_t count, const void *elements) {
  enum { MAX_LANES = 256 };
  bool counts = rank == 1 && count > 1 && count <= MAX_LANES && !tp_is_float(type);
  for (int64_t i = 0; counts && i < count; i++)
    counts = tp_load(type, elements, (size_t)i).integer == i;
  return counts;
}

const tp_tensor *tp_dense(tp_core *core, tp_dtype type, size_t rank, const int64_t *sizes,
                          const void *elements) {
  int64_t count;
  if (!tp_count_elements(sizes, rank, &count))
    tp_raise(core->ctx, TP_INVALID_INPUT, core->loc, "a constant has too many elements");
  const size_t size = (size_t)count * tp_dtype_size(type);
  tp_table_entry *entry =
      input_entry(core, TP_TENSOR_CONSTANT, type, tp_hash_bytes(elements, size), rank, sizes);
  const tp_tensor *known = entry->value;
  if (known && (size == 0 || memcmp(known->elements, elements, size) == 0)) return known;

  tp_tensor *constant = create_input(core, TP_TENSOR_CONSTANT, type, rank, sizes);
  constant->elements = elements;
  for (size_t i = 0; tp_is_float(type) && i < (size_t)count; i++)
    constant->holds_non_finite |= !isfinite(tp_load(type, elements, i).real);
  const size_t stride = tp_dtype_size(type);
  if (count > 0 && memcmp(elements, (const char *)elements + stride, size - stride) == 0)
    return tp_splat(core, rank, constant->shape,
                    tp_constant(core, type, tp_load(type, elements, 0)));
  if (counts_lanes(type, rank, count, elements)) {
    const tp_expr **lane = tp_indices(core, 1, constant->shape);
    return tp_computed(core, 1, constant->shape, lane, tp_convert(core, TP_OP_CAST, type, *lane));
  }
  entry->value = constant;
  return constant;
}

const tp_expr **tp_indices(tp_core *core, size_t rank, const tp_expr *const *shape) {
  const tp_expr **indices = TP_NEW_ARRAY(core->arena, const tp_expr *, rank);
  for (size_t i = 0; i < rank; i++) indices[i] = tp_variable(core, shape[i]);
  return indices;
}

const tp_tensor *tp_computed(tp_core *core, size_t rank, const tp_expr *const *shape,
                             const tp_expr *const *indices, const tp_expr *body) {
  const void **key = TP_NEW_ARRAY(core->arena, const void *, rank + 1);
  key[0] = tp_alpha_class(core, body, indices, rank);
  for (size_t i = 0; i < rank; i++) key[i + 1] = shape[i];
  tp_table_entry *entry = tp_table_entry_for(&core->computed, key, (rank + 1) * sizeof *key);
  if (entry->value) return entry->value;

  tp_tensor *tensor = tp_tensor_create(core, TP_TENSOR_COMPUTED, body->type, rank, shape);
  const tp_expr **params = TP_NEW_ARRAY(core->arena, const tp_expr *, body->free_count + rank);
  for (size_t i = 0; i < body->free_count; i++)
    if (!tp_uses_any(body->free[i], indices, rank)) params[tensor->capture_count++] = body->free[i];
  for (size_t i = 0; i < rank; i++) params[tensor->capture_count + i] = indices[i];
  tensor->params = params;
  tensor->body = body;
  return entry->value = tensor;
}

const tp_tensor *tp_splat(tp_core *core, size_t rank, const tp_expr *const *shape,
                          const tp_expr *value) {
  return tp_computed(core, rank, shape, tp_indices(core, rank, shape), value);
}

const tp_tensor *tp_scalar(tp_core *core, const tp_expr *value) {
  return tp_computed(core, 0, NULL, NULL, value);
}

const tp_expr *tp_read(tp_core *core, const tp_tensor *tensor, const tp_expr *const *index) {
  const tp_expr **args = TP_NEW_ARRAY(core->arena, const tp_expr *, tp_param_count(tensor));
  for (size_t i = 0; i < tensor->capture_count; i++) args[i] = tensor->params[i];
  for (size_t i = 0; i < tensor->rank; i++) args[tensor->capture_count + i] = index[i];
  return tp_read_params(core, tensor, args);
}

static bool is_linear(const tp_expr *index) {
  for (size_t i = 0; i < index->arg_count; i++)
    if (index->kind != TP_EXPR_SUM || index->args[i]->arg_count) return false;
  return true;
}

/* Scalars, fills, transposes, broadcasts and slices: reading through them nests nothing deeper. */
static bool is_transparent(const tp_tensor *tensor) {
  const tp_expr *body = tensor->body;
  if (!tp_uses_any(body, tensor->params + tensor->capture_count, tensor->rank) &&
      !(body->flags & TP_HAS_REDUCE))
    return true;
  for (size_t i = 0; i < body->arg_count; i++)
    if (!is_linear(body->args[i])) return false;
  return body->kind == TP_EXPR_READ || body->kind == TP_EXPR_VARIABLE;
}

static const tp_expr *read_constant(tp_core *core, const tp_tensor *constant,
                                    const tp_expr *const *index) {
  int64_t position = 0;
  for (size_t i = 0; i < constant->rank; i++) {
    const int64_t size = constant->shape[i]->number.integer;
    if (!tp_is_constant(index[i]) || index[i]->low < 0 || index[i]->low >= size) return NULL;
    position = position * size + index[i]->low;
  }
  return tp_constant(core, constant->type,
                     tp_load(constant->type, constant->elements, (size_t)position));
}

const tp_expr *tp_read_params(tp_core *core, const tp_tensor *tensor, const tp_expr *const *args) {
  const size_t count = tp_param_count(tensor);
  if (tensor->kind == TP_TENSOR_COMPUTED && is_transparent(tensor))
    return tp_substitute(core, tensor->body, tensor->params, args, count);
  const tp_expr **index = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++) {
    if (args[i]->kind == TP_EXPR_UNDEFINED) return tp_poison(core, tensor->type);
    index[i] = tp_narrowed(core, args[i]);
  }
  const tp_expr *known =
      tensor->kind == TP_TENSOR_CONSTANT ? read_constant(core, tensor, index) : NULL;
  return known ? known
               : tp_intern(core, (tp_expr){.kind = TP_EXPR_READ,
                                           .type = tensor->type,
                                           .tensor = tensor,
                                           .arg_count = count,
                                           .args = index});
}

const tp_expr *tp_read_with(tp_core *core, const tp_expr *read, size_t position,
                            const tp_expr *arg) {
  const tp_expr **args = TP_COPY_ARRAY(core->arena, const tp_expr *, read->args, read->arg_count);
  args[position] = arg;
  return tp_read_params(core, read->tensor, args);
}

const tp_expr *tp_in_bounds(tp_core *core, size_t rank, const tp_expr *const *index,
                            const tp_expr *const *shape) {
  const tp_expr *condition = tp_bool(core, true);
  for (size_t i = 0; i < rank; i++)
    condition = tp_and(core, condition, tp_in_range(core, index[i], shape[i]));
  return condition;
}
