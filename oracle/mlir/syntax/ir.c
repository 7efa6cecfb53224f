#include "mlir/syntax/ir.h"

#include "base/array.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool tp_same_shape(const tp_type *a, const tp_type *b) {
  return a->kind == b->kind && a->rank == b->rank &&
         (a->rank == 0 || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0);
}

/* Types that are not modelled are never lowered, so telling them apart would gain nothing. */
bool tp_same_type(const tp_type *a, const tp_type *b) {
  if (a->is_buffer != b->is_buffer || (a->is_buffer && !tp_same_type(a->element, b->element)))
    return false;
  return a->dtype == b->dtype && tp_same_shape(a, b);
}

bool tp_is_static(const tp_type *type) {
  for (size_t i = 0; i < type->rank; i++)
    if (type->shape[i] == TP_DYNAMIC) return false;
  return true;
}

const tp_type *tp_scalar_type(tp_arena *arena, tp_dtype dtype) {
  tp_type *type = TP_NEW(arena, tp_type);
  *type = (tp_type){.kind = TP_TYPE_SCALAR,
                    .dtype = dtype,
                    .element = type,
                    .spelling = tp_dtype_name(dtype),
                    .is_modelled = true};
  return type;
}

const tp_type *tp_shaped_type(tp_arena *arena, tp_type_kind kind, const tp_type *element,
                              size_t rank, const int64_t *shape) {
  tp_text spelling = {.arena = arena};
  tp_append(&spelling, "%s<",
            kind == TP_TYPE_TENSOR   ? "tensor"
            : kind == TP_TYPE_VECTOR ? "vector"
                                     : "memref");
  for (size_t i = 0; i < rank; i++) {
    if (shape[i] == TP_DYNAMIC)
      tp_append(&spelling, "?x");
    else
      tp_append(&spelling, "%lldx", (long long)shape[i]);
  }
  tp_append(&spelling, "%.200s>", element->spelling);

  const bool holds_scalars = element->kind == TP_TYPE_SCALAR;
  tp_type *type = TP_NEW(arena, tp_type);
  *type = (tp_type){.kind = kind,
                    .dtype = holds_scalars ? element->dtype : TP_DTYPE_NONE,
                    .element = element,
                    .rank = rank,
                    .shape = TP_COPY_ARRAY(arena, int64_t, shape, rank),
                    .spelling = tp_text_string(&spelling),
                    .is_modelled = holds_scalars && kind != TP_TYPE_MEMREF,
                    .is_buffer = kind == TP_TYPE_MEMREF && element->is_modelled &&
                                 element->kind != TP_TYPE_TENSOR};
  return type;
}

const tp_operation *tp_made_by(const tp_ssa *value, const char *name) {
  return value->producer && strcmp(value->producer->name, name) == 0 ? value->producer : NULL;
}

const tp_attr *tp_find_attr(const tp_attrs *attrs, const char *name) {
  for (size_t i = 0; i < attrs->count; i++)
    if (strcmp(attrs->items[i].name, name) == 0) return attrs->items[i].value;
  return NULL;
}

void tp_walk_ops(const tp_region *region, void (*visit)(const tp_operation *op, void *user),
                 void *user) {
  for (const tp_region *block = region; block; block = block->next) {
    for (size_t i = 0; i < block->ops.count; i++) {
      const tp_operation *op = block->ops.items[i];
      visit(op, user);
      for (size_t r = 0; r < op->regions.count; r++) tp_walk_ops(op->regions.items[r], visit, user);
    }
  }
}

bool tp_lists_word(const char *words, const char *word) {
  const size_t length = strlen(word);
  while (words && *words) {
    const size_t listed = strcspn(words, " ,");
    if (listed == length && memcmp(words, word, length) == 0) return true;
    words += listed + strspn(words + listed, " ,");
  }
  return false;
}

#define RAISE_AT_OP(status)                                                                        \
  char cause[sizeof ctx->message];                                                                 \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  (void)vsnprintf(cause, sizeof cause, format, arguments);                                         \
  va_end(arguments);                                                                               \
  tp_raise(ctx, status, op->loc, "%s: %s", op->name, cause)

void tp_op_invalid(tp_context *ctx, const tp_operation *op, const char *format, ...) {
  RAISE_AT_OP(TP_INVALID_INPUT);
}

void tp_op_unsupported(tp_context *ctx, const tp_operation *op, const char *format, ...) {
  RAISE_AT_OP(TP_UNSUPPORTED);
}

const tp_attr *tp_get_attr(tp_context *ctx, const tp_operation *op, const char *name,
                           tp_attr_kind kind) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  if (!attr) tp_op_invalid(ctx, op, "the attribute `%s` is missing", name);
  if (attr->kind != kind) tp_op_invalid(ctx, op, "the attribute `%s` is of the wrong kind", name);
  return attr;
}

tp_integers tp_attr_integers(tp_arena *arena, const tp_attr *attr) {
  tp_integers list = {0};
  if (attr->kind == TP_ATTR_DENSE && !tp_is_float(attr->type->dtype) && attr->type->rank == 1 &&
      (!attr->is_splat || attr->type->shape[0] <= TP_MAX_RANK)) {
    for (size_t i = 0; i < (size_t)attr->type->shape[0]; i++)
      TP_PUSH(arena, list,
              tp_load(attr->type->dtype, attr->elements, attr->is_splat ? 0 : i).integer);
    return list;
  }
  for (size_t i = 0; i < attr->items.count && attr->items.items[i]->kind == TP_ATTR_INTEGER; i++)
    TP_PUSH(arena, list, attr->items.items[i]->number.integer);
  if (attr->kind != TP_ATTR_ARRAY || list.count != attr->items.count)
    tp_raise(arena->ctx, TP_INVALID_INPUT, attr->loc, "expected a list of integers");
  return list;
}

tp_integers tp_get_integers(tp_arena *arena, const tp_operation *op, const char *name) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  return attr ? tp_attr_integers(arena, attr) : (tp_integers){0};
}

tp_integers tp_get_dims(tp_arena *arena, const tp_operation *op, const char *name, size_t rank) {
  const tp_integers dims = tp_get_integers(arena, op, name);
  bool *is_listed = TP_NEW_ARRAY(arena, bool, rank);
  for (size_t i = 0; i < dims.count; i++) {
    if ((uint64_t)dims.items[i] >= rank || is_listed[dims.items[i]])
      tp_op_invalid(arena->ctx, op, "`%s` must list distinct dimensions below %zu", name, rank);
    is_listed[dims.items[i]] = true;
  }
  return dims;
}

const char *tp_attr_word(tp_context *ctx, const tp_attr *attr) {
  if (attr->kind != TP_ATTR_STRING && attr->kind != TP_ATTR_OTHER)
    tp_raise(ctx, TP_INVALID_INPUT, attr->loc, "expected the name of an enumeration's case");
  return attr->text;
}

bool tp_is_iree_encoding(const tp_attr *attr) {
  static const char dialect[] = "iree_encoding.";
  return attr->kind == TP_ATTR_OTHER && (strncmp(attr->name, dialect, sizeof dialect - 1) == 0 ||
                                         strcmp(attr->name, "iree_linalg_ext.encoding") == 0);
}
