#include "mlir/syntax/writer.h"

#include <inttypes.h>
#include <tileproof/dtype.h>

tp_writer tp_writer_create(tp_arena *arena) {
  return (tp_writer){.arena = arena, .arguments.arena = arena, .lines.arena = arena, .depth = 1};
}

const char *tp_shape_spelling(tp_arena *arena, size_t rank, const int64_t *shape,
                              const char *element) {
  tp_text text = {.arena = arena};
  for (size_t axis = 0; axis < rank; axis++) {
    if (shape[axis] == TP_DYNAMIC)
      tp_append(&text, "?x");
    else
      tp_append(&text, "%" PRId64 "x", shape[axis]);
  }
  tp_append(&text, "%s", element);
  return text.chars;
}

const char *tp_tensor_spelling(tp_arena *arena, size_t rank, const int64_t *shape,
                               const char *element) {
  return tp_format(arena, "tensor<%s>", tp_shape_spelling(arena, rank, shape, element));
}

const char *tp_comma_list(tp_arena *arena, const char *const *items, size_t count) {
  tp_text text = {.arena = arena};
  for (size_t i = 0; i < count; i++) tp_append(&text, "%s%s", i ? ", " : "", items[i]);
  return tp_text_string(&text);
}

void tp_write_argument(tp_writer *writer, const char *name, const char *type) {
  tp_append(&writer->arguments, "%s%s: %s", writer->arguments.length ? ", " : "", name, type);
}

const char *tp_new_value_name(tp_writer *writer) {
  return tp_format(writer->arena, "%%%d", writer->name_count++);
}

void tp_write_line(tp_writer *writer, const char *line) {
  tp_append(&writer->lines, "%*s%s\n", 2 * writer->depth, "", line);
}

const char *tp_begin_value(tp_writer *writer) {
  const char *name = tp_new_value_name(writer);
  tp_append(&writer->lines, "%*s%s = ", 2 * writer->depth, "", name);
  return name;
}

const char *tp_write_op(tp_writer *writer, const char *op) {
  const char *name = tp_begin_value(writer);
  tp_append(&writer->lines, "%s\n", op);
  return name;
}

const char *tp_write_index(tp_writer *writer, int64_t value) {
  return TP_WRITE_OP(writer, "arith.constant %" PRId64 " : index", value);
}

const char *tp_write_dim(tp_writer *writer, const char *tensor, const char *type, size_t axis) {
  const char *position = tp_write_index(writer, (int64_t)axis);
  return TP_WRITE_OP(writer, "tensor.dim %s, %s : %s", tensor, position, type);
}

const char *tp_write_empty(tp_writer *writer, const char *type, const tp_strings *dynamic_sizes) {
  return TP_WRITE_OP(writer, "tensor.empty(%s) : %s",
                     tp_comma_list(writer->arena, dynamic_sizes->items, dynamic_sizes->count),
                     type);
}

const char *tp_function_text(const tp_writer *writer, const char *name, const char *const *results,
                             const char *const *types, size_t count) {
  tp_arena *arena = writer->arena;
  const char *type_list = tp_comma_list(arena, types, count);
  const char *returned = tp_format(arena, count == 1 ? " -> %s" : " -> (%s)", type_list);
  return tp_format(
      arena, "func.func @%s(%s)%s {\n%s  return%s\n}\n", name, tp_text_string(&writer->arguments),
      count ? returned : "", tp_text_string(&writer->lines),
      count ? tp_format(arena, " %s : %s", tp_comma_list(arena, results, count), type_list) : "");
}
