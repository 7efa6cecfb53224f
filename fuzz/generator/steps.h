/* Each step writes one op, with whatever operands it needs, and gives its result. It consumes
 * `from`, or starts a program if that is NULL. It writes nothing and gives a value with no name
 * where it cannot consume `from`. */
#ifndef TP_GENERATOR_STEPS_H
#define TP_GENERATOR_STEPS_H

#include "generator/builder.h"

typedef gen_value gen_step_writer(gen_builder *b, const gen_value *from);

#define GEN_NO_VALUE ((gen_value){0})

/* generic.c */
gen_step_writer gen_generic_elementwise, gen_generic_reduction;
/* contraction.c */
gen_step_writer gen_generic_contraction, gen_named_contraction;
/* named.c */
gen_step_writer gen_named_elementwise, gen_tensor_arithmetic, gen_transpose, gen_broadcast,
    gen_reduce, gen_softmax;
/* pack.c */
gen_step_writer gen_pack, gen_unpack;
/* reshape.c */
gen_step_writer gen_expand, gen_collapse, gen_cast;
/* slice.c */
gen_step_writer gen_pad, gen_extract_slice, gen_insert_slice, gen_concat;

/* vector.c */
gen_step_writer gen_vector_work;

/* program.c */
gen_builder gen_begin(tp_arena *arena, const gen_dialect *dialect);
void gen_choose_style(gen_builder *b, const gen_step *style);
const char *gen_write_function(gen_builder *b, const gen_plan *plan);
/* The function that returns `result`, and `second` unless that is NULL. */
const char *gen_function_text(gen_builder *b, const gen_value *result, const gen_value *second);

/* "linalg.pack" or "tensor.unpack", as the compiler spells it; NULL if it has neither. */
const char *gen_pack_op(gen_builder *b, const char *verb);

/* Writes the steps of a schedule for the ops in b->subjects, and gives their text. */
const char *gen_write_schedule(gen_builder *b, const gen_step *steps);
/* A schedule that holds one kind of step and does not run it; NULL past the last kind. */
const char *gen_probe_schedule(gen_builder *b, int kind);

#endif
