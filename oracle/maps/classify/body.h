/* The body of a matmul: c + cast(a) * cast(b), with both casts to the type of c. */
#ifndef TP_MAPS_CLASSIFY_BODY_H
#define TP_MAPS_CLASSIFY_BODY_H

#include "maps/classify/nest.h"

/* The op that linalg converts with: "" if none is needed, NULL if there is none. */
const char *tp_cast_name(tp_dtype from, tp_dtype to);
/* MLIR's name for the type that holds `type`'s bits. */
const char *tp_signless_name(tp_dtype type);

/* Gives a nest of three typed operands that body. Raises where a type does not convert. */
void tp_add_matmul_body(tp_arena *arena, tp_nest *nest);

typedef struct tp_body_match {
  bool upstream;      /* isContractionBody, with the four pairs of ops that linalg accepts. */
  bool is_arithmetic; /* The pair is mulf and addf, or muli and addi. */
  const char *flaw;   /* NULL exactly if the body is a matmul's. */
} tp_body_match;

tp_body_match tp_match_body(tp_arena *arena, const tp_nest *nest);

/* For a body that upstream matches: writes the ops that the yield depends on, and gives the
 * name of the value yielded. Value i is `%vi`. Gives NULL if a value has no type. */
const char *tp_print_body(tp_text *text, const tp_nest *nest);

#endif
