/* The layouts of memref types, as strides wherever they can be. */
#include "base/text.h"
#include "mlir/syntax/ir.h"

#include <string.h>

static int64_t combine(bool multiplies, int64_t a, int64_t b) {
  int64_t result;
  if (multiplies && (a == 0 || b == 0)) return 0;
  if (a == TP_DYNAMIC || b == TP_DYNAMIC) return TP_DYNAMIC;
  const bool overflows =
      multiplies ? __builtin_mul_overflow(a, b, &result) : __builtin_add_overflow(a, b, &result);
  return overflows ? TP_DYNAMIC : result;
}

/* Adds `factor` times `expr` to the strides and the offset. False unless it is linear. */
static bool add_linear(const tp_affine_expr *expr, int64_t factor, int64_t *strides,
                       int64_t *offset) {
  const tp_affine_expr *left = expr->left, *right = expr->right;
  switch (expr->kind) {
  case TP_AFFINE_CONSTANT:
    *offset = combine(false, *offset, combine(true, factor, expr->value));
    return true;
  case TP_AFFINE_SYMBOL: *offset = TP_DYNAMIC; return true;
  case TP_AFFINE_DIM:
    strides[expr->value] = combine(false, strides[expr->value], factor);
    return true;
  case TP_AFFINE_ADD:
    return add_linear(left, factor, strides, offset) && add_linear(right, factor, strides, offset);
  case TP_AFFINE_MUL: {
    const bool scales_left = right->kind == TP_AFFINE_CONSTANT || right->kind == TP_AFFINE_SYMBOL;
    const tp_affine_expr *scale = scales_left ? right : left;
    if (scale->kind != TP_AFFINE_CONSTANT && scale->kind != TP_AFFINE_SYMBOL) return false;
    factor = combine(true, factor, scale->kind == TP_AFFINE_CONSTANT ? scale->value : TP_DYNAMIC);
    return add_linear(scales_left ? left : right, factor, strides, offset);
  }
  default: return false;
  }
}

static bool is_identity(const tp_affine_map *map) {
  for (size_t d = 0; d < map->result_count; d++)
    if (map->results[d]->kind != TP_AFFINE_DIM || map->results[d]->value != (int64_t)d)
      return false;
  return map->result_count == map->dim_count;
}

/* 3 is its number for AMD, NVIDIA and SPIR-V alike. */
static bool is_workgroup_space(const tp_attr *attr) {
  if (attr->kind == TP_ATTR_INTEGER) return attr->number.integer == 3;
  return attr->kind == TP_ATTR_OTHER && attr->text &&
         (strstr(attr->text, "workgroup") || strstr(attr->text, "Workgroup") == attr->text ||
          tp_lists_word("shared", attr->text));
}

static bool is_memory_space(const tp_attr *attr) {
  if (attr->kind != TP_ATTR_OTHER) return true;
  return strstr(attr->name, "space") || strstr(attr->name, "storage") ||
         strstr(attr->name, "descriptor_type");
}

const tp_type *tp_with_layout(tp_arena *arena, const tp_type *memref, const tp_attr *attr) {
  tp_type *type = TP_COPY_ARRAY(arena, tp_type, memref, 1);
  if (attr->kind != TP_ATTR_STRIDES && attr->kind != TP_ATTR_MAP) {
    type->is_in_workgroup = is_workgroup_space(attr);
    type->is_raw_buffer = attr->text && strcmp(attr->text, "fat_raw_buffer") == 0;
    if (is_memory_space(attr)) return type;
    type->is_buffer = false;
    type->spelling = tp_format(arena, "%s with this layout", memref->spelling);
    return type;
  }
  const bool is_map = attr->kind == TP_ATTR_MAP;
  if ((is_map ? attr->map->dim_count : attr->items.count) != type->rank)
    tp_raise(arena->ctx, TP_INVALID_INPUT, attr->loc, "this layout is not of rank %zu", type->rank);
  if (is_map && is_identity(attr->map)) return memref;
  int64_t *strides = TP_NEW_ARRAY(arena, int64_t, type->rank + 1);
  if (is_map) {
    type->has_opaque_layout = attr->map->result_count != 1 ||
                              !add_linear(attr->map->results[0], 1, strides, &type->offset);
  } else {
    for (size_t d = 0; d < type->rank; d++) strides[d] = attr->items.items[d]->number.integer;
    type->offset = attr->number.integer;
  }
  if (!type->has_opaque_layout) type->strides = strides;
  return type;
}
