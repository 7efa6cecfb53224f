/* A tensor read into a vector, worked on there, and written back. */
#include "generator/body.h"
#include "generator/steps.h"

#include <string.h>

static const char *vector_text(gen_builder *b, const gen_type *type) {
  return tp_format(b->arena, "vector<%s>", gen_shape_text(b, type));
}

static const char *transfer_indices(gen_builder *b, const gen_type *tensor, bool may_shift,
                                    int *out_offsets) {
  tp_text text = {.arena = b->arena};
  for (int i = 0; i < tensor->rank; i++) {
    out_offsets[i] = gen_chance(b, 25) && may_shift && tensor->dims[i].size > 1;
    tp_append(&text, "%s%s", i ? ", " : "", gen_index(b, out_offsets[i]));
  }
  return text.chars;
}

/* A vector that need not match the tensor: it may be shifted, permuted, or run past its end. */
static gen_value read_vector(gen_builder *b, const gen_value *tensor, bool is_exact) {
  const int rank = tensor->type.rank;
  int offsets[GEN_MAX_RANK], order[GEN_MAX_RANK];
  const char *indices = transfer_indices(b, &tensor->type, !is_exact, offsets);
  gen_permutation(b, is_exact ? 0 : 30, rank, order);
  gen_type type = tensor->type;
  tp_text bounds = {.arena = b->arena}, dims = bounds, results = bounds;
  for (int i = 0; i < rank; i++) {
    const gen_dim whole = tensor->type.dims[order[i]];
    type.dims[i] = (gen_dim){whole.size + (gen_chance(b, 15) && !is_exact), false};
    const bool fits = !whole.is_dynamic && offsets[order[i]] + type.dims[i].size <= whole.size;
    tp_append(&bounds, "%s%s", i ? ", " : "", fits && !gen_chance(b, 25) ? "true" : "false");
    tp_append(&dims, "%sd%d", i ? ", " : "", i);
    tp_append(&results, "%sd%d", i ? ", " : "", order[i]);
  }
  const char *padding = gen_scalar(b, type.element);
  return (gen_value){GEN_OP(b,
                            "vector.transfer_read %s[%s], %s {in_bounds = [%s], permutation_map = "
                            "affine_map<(%s) -> (%s)>} : %s, %s",
                            tensor->name, indices, padding, bounds.chars, dims.chars, results.chars,
                            gen_type_text(b, &tensor->type), vector_text(b, &type)),
                     type, NULL};
}

static gen_value vector_operand(gen_builder *b, const gen_type *type) {
  if (gen_chance(b, 30)) {
    const char *scalar = gen_scalar(b, type->element);
    return (gen_value){GEN_OP(b, "vector.broadcast %s : %s to %s", scalar,
                              tp_dtype_name(type->element), vector_text(b, type)),
                       *type, NULL};
  }
  const gen_value tensor = gen_operand(b, type);
  return read_vector(b, &tensor, true);
}

static gen_type without_dim(gen_type type, int dim) {
  type.rank--;
  memmove(&type.dims[dim], &type.dims[dim + 1], (size_t)(type.rank - dim) * sizeof *type.dims);
  return type;
}

/* Writes "op %value parameters : from to type". */
static gen_value convert(gen_builder *b, const char *op, const gen_value *value,
                         const char *parameters, const gen_type *type) {
  return (gen_value){GEN_OP(b, "vector.%s %s%s : %s to %s", op, value->name, parameters,
                            vector_text(b, &value->type), vector_text(b, type)),
                     *type, NULL};
}

static gen_value arithmetic(gen_builder *b, gen_value value) {
  const gen_value other = vector_operand(b, &value.type);
  value.name = GEN_OP(b, "arith.%s %s, %s : %s", gen_binary_op(b, value.type.element), value.name,
                      other.name, vector_text(b, &value.type));
  return value;
}

static gen_value transpose(gen_builder *b, gen_value value) {
  gen_type type = value.type;
  int order[GEN_MAX_RANK];
  gen_permutation(b, 100, type.rank, order);
  for (int i = 0; i < type.rank; i++) type.dims[i] = value.type.dims[order[i]];
  return convert(b, "transpose", &value, tp_format(b->arena, ", %s", gen_list(b, order, type.rank)),
                 &type);
}

static gen_value broadcast(gen_builder *b, gen_value value) {
  gen_type type = {.element = value.type.element, .rank = value.type.rank + (value.type.rank < 3)};
  for (int i = 0, added = type.rank - value.type.rank; i < type.rank; i++) {
    const int size = gen_between(b, 1, 3), own = i < added ? 1 : value.type.dims[i - added].size;
    type.dims[i].size = own == 1 ? size : own;
  }
  return convert(b, "broadcast", &value, "", &type);
}

static gen_value shape_cast(gen_builder *b, gen_value value) {
  gen_type type = value.type;
  const int dim = gen_below(b, type.rank);
  if (dim) {
    type.dims[dim - 1].size *= type.dims[dim].size;
    type = without_dim(type, dim);
  } else {
    const int last = type.dims[type.rank - 1].size,
              inner = gen_chance(b, 60) && last % 2 == 0 ? 2 : 1;
    type.dims[type.rank - 1].size /= inner;
    type.dims[type.rank++] = (gen_dim){inner, false};
  }
  return convert(b, "shape_cast", &value, "", &type);
}

static gen_value strided_slice(gen_builder *b, gen_value value) {
  gen_type type = value.type;
  int offsets[GEN_MAX_RANK], sizes[GEN_MAX_RANK], strides[GEN_MAX_RANK];
  const int count = gen_between(b, 1, type.rank);
  for (int i = 0; i < count; i++) {
    offsets[i] = gen_below(b, type.dims[i].size);
    type.dims[i].size = sizes[i] = gen_between(b, 1, type.dims[i].size - offsets[i]);
    strides[i] = 1;
  }
  return convert(b, "extract_strided_slice", &value,
                 tp_format(b->arena, " {offsets = %s, sizes = %s, strides = %s}",
                           gen_list(b, offsets, count), gen_list(b, sizes, count),
                           gen_list(b, strides, count)),
                 &type);
}

static gen_value extract_row(gen_builder *b, gen_value value) {
  const gen_type type = without_dim(value.type, 0);
  return (gen_value){GEN_OP(b, "vector.extract %s[%d] : %s from %s", value.name,
                            gen_below(b, value.type.dims[0].size), vector_text(b, &type),
                            vector_text(b, &value.type)),
                     type, NULL};
}

static gen_value insert_row(gen_builder *b, gen_value value) {
  const gen_type type = without_dim(value.type, 0);
  const gen_value row = vector_operand(b, &type);
  value.name = GEN_OP(b, "vector.insert %s, %s[%d] : %s into %s", row.name, value.name,
                      gen_below(b, value.type.dims[0].size), vector_text(b, &type),
                      vector_text(b, &value.type));
  return value;
}

static gen_value reduce(gen_builder *b, gen_value value) {
  static const char *const floats[] = {"add", "add", "mul", "maximumf", "minnumf"};
  static const char *const integers[] = {"add", "add", "mul", "maxsi", "minui", "and", "xor"};
  const char *kind = tp_is_float(value.type.element) ? GEN_PICK(b, floats) : GEN_PICK(b, integers);
  const int dim = gen_below(b, value.type.rank);
  const gen_type type = without_dim(value.type, dim);
  const gen_value start = vector_operand(b, &type);
  return (gen_value){GEN_OP(b, "vector.multi_reduction <%s>, %s, %s [%d] : %s to %s", kind,
                            value.name, start.name, dim, vector_text(b, &value.type),
                            vector_text(b, &type)),
                     type, NULL};
}

gen_value gen_vector_work(gen_builder *b, const gen_value *from) {
  /* The last three take a dimension away, so they need two. */
  static gen_value (*const ops[])(gen_builder *, gen_value) = {
      arithmetic, transpose, broadcast, shape_cast, strided_slice, extract_row, insert_row, reduce};
  if (from && (from->type.rank < 1 || from->type.rank > 3)) return GEN_NO_VALUE;
  const gen_value source = gen_source(b, from, 1, 3);
  gen_value value = read_vector(b, &source, false);
  const gen_topic topic = gen_switch_topic(b, GEN_BODY);
  for (int i = 0; i < 3; i++) {
    const bool is_present = gen_chance(b, 60);
    const int op = gen_below(b, (int)TP_COUNT(ops) - (value.type.rank < 2 ? 3 : 0));
    if (is_present) value = ops[op](b, value);
  }
  gen_switch_topic(b, topic);

  int offsets[GEN_MAX_RANK];
  const bool is_shifted = gen_chance(b, 30);
  gen_value result = is_shifted ? gen_operand(b, &value.type) : gen_destination(b, &value.type);
  const char *indices = transfer_indices(b, &result.type, is_shifted, offsets);
  result.name = GEN_OP(b, "vector.transfer_write %s, %s[%s] : %s, %s", value.name, result.name,
                       indices, vector_text(b, &value.type), gen_type_text(b, &result.type));
  return result;
}
