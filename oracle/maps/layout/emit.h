/* What the programs for a layout and for a packing share: typed values, and the contraction. */
#ifndef TP_MAPS_LAYOUT_EMIT_H
#define TP_MAPS_LAYOUT_EMIT_H

#include "maps/classify/nest.h"
#include "mlir/syntax/writer.h"

#include <tileproof/program.h>

struct tp_program {
  tp_arena storage;
  const char *texts[TP_PROGRAM_KERNEL + 1];
};

/* The tensor that `map` indexes when its loops have these sizes. */
tp_operand_type tp_type_under(tp_arena *arena, const tp_affine_map *map, const int64_t *loop_sizes,
                              tp_dtype element);
/* "tensor<3x?xf32>" */
const char *tp_type_text(tp_arena *arena, tp_operand_type type);

typedef struct tp_written {
  const char *name, *type_text;
  tp_operand_type type;
} tp_written;

/* Starts a function of the nest's three operands, which it stores. `more_arguments` follows them.
 */
tp_writer tp_begin_function(tp_arena *arena, const tp_nest *nest, const char *more_arguments,
                            tp_written out_operands[TP_ABC]);
const char *tp_end_function(tp_writer *writer, tp_written result);

/* Starts the line of an op that gives a tensor of this type. */
tp_written tp_begin_op(tp_writer *writer, tp_operand_type type);
const char *tp_emit_zero(tp_writer *writer, tp_dtype type);
const char *tp_emit_dim(tp_writer *writer, tp_written tensor, size_t axis);
/* "[%3, 8]": each static size, and for each dynamic one its entry of `names`. */
const char *tp_sizes_text(tp_arena *arena, const int64_t *sizes, const char *const *names,
                          size_t count);
/* `names` has an entry for each axis, of which the dynamic ones are used. */
tp_written tp_emit_empty(tp_writer *writer, tp_operand_type type, const char *const *names);

/* Writes a typed nest with a matmul's body: as a named op if one fits and `may_name` is set, and
 * otherwise as a generic. */
tp_written tp_emit_contraction(tp_writer *writer, const tp_nest *nest,
                               const tp_written operands[TP_ABC], bool may_name);
/* A function that holds only that. */
const char *tp_contraction_function(tp_arena *arena, const tp_nest *nest,
                                    const char *more_arguments, bool may_name);

#endif
