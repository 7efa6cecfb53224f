/* The scalar arithmetic inside an op: what a pattern expects, or a near miss of it. */
#ifndef TP_GENERATOR_BODY_H
#define TP_GENERATOR_BODY_H

#include "generator/builder.h"

typedef struct gen_body {
  int input_count; /* They are named %in0, %in1, ..., and the output %out. */
  tp_dtype inputs[GEN_MAX_INPUTS], output;
  bool may_divide[GEN_MAX_INPUTS];
  int index_count; /* Loops that linalg.index may name. */
  int reduction_count;
  bool may_read_output;
  bool follows_packing; /* A pack or an unpack made its first input. */
} gen_body;

/* Writes the ops up to linalg.yield. Returns whether they just sum the input. */
bool gen_write_body(gen_builder *b, const gen_body *body);

/* The name, after "arith.", of an op that is defined on all operands. */
const char *gen_binary_op(gen_builder *b, tp_dtype element);
const char *gen_convert(gen_builder *b, const char *value, tp_dtype from, tp_dtype to);
/* The name of an op that converts between two different element types, or NULL. */
const char *gen_conversion_op(gen_builder *b, tp_dtype from, tp_dtype to);

#endif
