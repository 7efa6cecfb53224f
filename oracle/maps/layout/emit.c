#include "maps/layout/emit.h"

#include "base/dtype.h"
#include "maps/classify/body.h"
#include "maps/classify/classification.h"

#include <inttypes.h>

const char *tp_program_text(const tp_program *program, tp_program_part part) {
  return (size_t)part < TP_COUNT(program->texts) ? program->texts[part] : NULL;
}

void tp_program_destroy(tp_program *program) {
  if (program) tp_arena_release(&program->storage);
}

tp_operand_type tp_type_under(tp_arena *arena, const tp_affine_map *map, const int64_t *loop_sizes,
                              tp_dtype element) {
  int64_t *shape = TP_NEW_ARRAY(arena, int64_t, map->result_count);
  for (size_t axis = 0; axis < map->result_count; axis++) {
    const int loop = tp_affine_as_dim(map->results[axis]);
    shape[axis] = loop == TP_NOT_A_DIM ? TP_DYNAMIC : loop_sizes[loop];
  }
  return (tp_operand_type){element, map->result_count, shape};
}

const char *tp_type_text(tp_arena *arena, tp_operand_type type) {
  return tp_tensor_spelling(arena, type.rank, type.shape, tp_signless_name(type.element));
}

tp_writer tp_begin_function(tp_arena *arena, const tp_nest *nest, const char *more_arguments,
                            tp_written out_operands[TP_ABC]) {
  static const char *const names[] = {"%lhs", "%rhs", "%acc"};
  tp_writer writer = tp_writer_create(arena);
  for (size_t i = 0; i < TP_ABC; i++) {
    out_operands[i] = (tp_written){names[i], tp_type_text(arena, nest->types[i]), nest->types[i]};
    tp_write_argument(&writer, names[i], out_operands[i].type_text);
  }
  tp_append(&writer.arguments, "%s", more_arguments);
  return writer;
}

const char *tp_end_function(tp_writer *writer, tp_written result) {
  return tp_function_text(writer, "matmul", &result.name, &result.type_text, 1);
}

tp_written tp_begin_op(tp_writer *writer, tp_operand_type type) {
  return (tp_written){tp_begin_value(writer), tp_type_text(writer->arena, type), type};
}

const char *tp_emit_zero(tp_writer *writer, tp_dtype type) {
  return tp_write_op(writer, tp_format(writer->arena, "arith.constant %s : %s",
                                       tp_is_float(type) ? "0.0" : "0", tp_signless_name(type)));
}

const char *tp_emit_dim(tp_writer *writer, tp_written tensor, size_t axis) {
  return tp_write_dim(writer, tensor.name, tensor.type_text, axis);
}

const char *tp_sizes_text(tp_arena *arena, const int64_t *sizes, const char *const *names,
                          size_t count) {
  tp_text text = {.arena = arena};
  tp_append(&text, "[");
  for (size_t i = 0; i < count; i++) {
    if (sizes[i] == TP_DYNAMIC)
      tp_append(&text, "%s%s", i ? ", " : "", names[i]);
    else
      tp_append(&text, "%s%" PRId64, i ? ", " : "", sizes[i]);
  }
  tp_append(&text, "]");
  return text.chars;
}

tp_written tp_emit_empty(tp_writer *writer, tp_operand_type type, const char *const *names) {
  tp_strings sizes = {0};
  for (size_t axis = 0; axis < type.rank; axis++)
    if (type.shape[axis] == TP_DYNAMIC) TP_PUSH(writer->arena, sizes, names[axis]);
  const char *type_text = tp_type_text(writer->arena, type);
  return (tp_written){tp_write_empty(writer, type_text, &sizes), type_text, type};
}

/* The named op that takes input `first` first and means the same, or NULL. */
static const char *named_op_of(tp_arena *arena, const tp_nest *nest, size_t first) {
  static const struct {
    const char *name;
    tp_claim claim;
  } ops[] = {{"matmul", TP_ROW_MAJOR_MATMUL},
             {"batch_matmul", TP_ROW_MAJOR_BATCH_MATMUL},
             {"mmt4d", TP_MMT4D},
             {"batch_mmt4d", TP_BATCH_MMT4D}};
  for (size_t i = 0; i < TP_ABC; i++)
    if (tp_is_unsigned(nest->types[i].element)) return NULL;
  const tp_affine_map *maps[] = {nest->maps[first]->folded, nest->maps[TP_B - first]->folded,
                                 nest->maps[TP_C]->folded};
  for (size_t i = 0; i < TP_COUNT(ops); i++)
    if (tp_find_pattern(arena, &(tp_subject){nest, maps, maps}, tp_claim_pattern(ops[i].claim))
            .maps_hold)
      return ops[i].name;
  return NULL;
}

static void write_generic_attributes(tp_text *text, const tp_nest *nest) {
  tp_append(text, "linalg.generic {indexing_maps = [");
  for (size_t i = 0; i < TP_ABC; i++)
    tp_append(text, "%s\n      affine_map<%s>", i ? "," : "", nest->maps[i]->text);
  tp_append(text, "],\n      iterator_types = [");
  for (size_t i = 0; i < nest->loop_count; i++)
    tp_append(text, "%s\"%s\"", i ? ", " : "", tp_iterator_name(nest->iterators[i]));
  tp_append(text, "]}\n     ");
}

tp_written tp_emit_contraction(tp_writer *writer, const tp_nest *nest,
                               const tp_written operands[TP_ABC], bool may_name) {
  tp_text *text = &writer->lines;
  const char *direct = may_name ? named_op_of(writer->arena, nest, TP_A) : NULL;
  const char *name = may_name && !direct ? named_op_of(writer->arena, nest, TP_B) : direct;
  const size_t first = name && !direct ? TP_B : TP_A, second = TP_B - first;
  const tp_written result = tp_begin_op(writer, operands[TP_C].type);
  if (name)
    tp_append(text, "linalg.%s", name);
  else
    write_generic_attributes(text, nest);
  tp_append(text, " ins(%s, %s : %s, %s) outs(%s : %s)", operands[first].name,
            operands[second].name, operands[first].type_text, operands[second].type_text,
            operands[TP_C].name, result.type_text);
  if (!name) {
    for (size_t i = 0; i < TP_ABC; i++)
      tp_append(text, "%s%%v%zu: %s", i ? ", " : " {\n  ^bb0(", i,
                tp_signless_name(nest->types[i].element));
    tp_append(text, "):\n");
    const char *value = tp_print_body(text, nest);
    if (value)
      tp_append(text, "    linalg.yield %s : %s\n  }", value,
                tp_signless_name(nest->types[TP_C].element));
  }
  tp_append(text, " -> %s\n", result.type_text);
  return result;
}

const char *tp_contraction_function(tp_arena *arena, const tp_nest *nest,
                                    const char *more_arguments, bool may_name) {
  tp_written operands[TP_ABC];
  tp_writer writer = tp_begin_function(arena, nest, more_arguments, operands);
  return tp_end_function(&writer, tp_emit_contraction(&writer, nest, operands, may_name));
}
