/* Writing an MLIR function as text, a line at a time. */
#ifndef TP_MLIR_SYNTAX_WRITER_H
#define TP_MLIR_SYNTAX_WRITER_H

#include "base/lines.h"

typedef struct tp_writer {
  tp_arena *arena;
  tp_text arguments, lines;
  int name_count;
  int depth; /* Of the next line's indentation. */
} tp_writer;

/* For the body of a function. */
tp_writer tp_writer_create(tp_arena *arena);

/* "2x?xf32" and "tensor<2x?xf32>". `shape` may hold TP_DYNAMIC. */
const char *tp_shape_spelling(tp_arena *arena, size_t rank, const int64_t *shape,
                              const char *element);
const char *tp_tensor_spelling(tp_arena *arena, size_t rank, const int64_t *shape,
                               const char *element);
/* "a, b" */
const char *tp_comma_list(tp_arena *arena, const char *const *items, size_t count);

void tp_write_argument(tp_writer *writer, const char *name, const char *type);
const char *tp_new_value_name(tp_writer *writer);
void tp_write_line(tp_writer *writer, const char *line);
/* Writes "%new = " and gives the name. The caller appends the rest, and a newline, to `lines`. */
const char *tp_begin_value(tp_writer *writer);

/* These write a whole op, and give the name of its result. */
const char *tp_write_op(tp_writer *writer, const char *op);
#define TP_WRITE_OP(writer, ...) tp_write_op(writer, tp_format((writer)->arena, __VA_ARGS__))
const char *tp_write_index(tp_writer *writer, int64_t value);
const char *tp_write_dim(tp_writer *writer, const char *tensor, const char *type, size_t axis);
const char *tp_write_empty(tp_writer *writer, const char *type, const tp_strings *dynamic_sizes);

/* The whole function, which returns these values. */
const char *tp_function_text(const tp_writer *writer, const char *name, const char *const *results,
                             const char *const *types, size_t count);

#endif
