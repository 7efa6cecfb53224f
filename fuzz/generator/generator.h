/* Random MLIR functions, and transform schedules for them.
 *
 * A program is a pure function of a plan, which is a block of bytes that answer the generator's
 * questions. Every plan gives a valid program, and a smaller byte is a simpler answer. So a plan
 * can be random, come from a fuzzing engine, or be shrunk without knowing what it means. */
#ifndef TP_GENERATOR_GENERATOR_H
#define TP_GENERATOR_GENERATOR_H

#include "base/arena.h"

enum { GEN_OP_STEPS = 5, GEN_SCHEDULE_STEPS = 3, GEN_TOPIC_SIZE = 48 };

/* Each topic has its own bytes, so that a simpler shape does not change the body. */
typedef enum gen_topic { GEN_STRUCTURE, GEN_OPERANDS, GEN_BODY, GEN_TOPIC_COUNT } gen_topic;

typedef struct gen_step {
  uint8_t answers[GEN_TOPIC_COUNT][GEN_TOPIC_SIZE];
} gen_step;

typedef struct gen_plan {
  gen_step style, ops[GEN_OP_STEPS], schedule[GEN_SCHEDULE_STEPS];
} gen_plan;

/* Syntax that only some releases of MLIR have. */
typedef enum gen_feature {
  GEN_LINALG_PACK,
  GEN_TENSOR_PACK,
  GEN_MATMUL_MAPS,
  GEN_MATMUL_TRANSPOSE,
  GEN_CONTRACT,
  GEN_ELEMENTWISE,
  GEN_FIRST_TRANSFORM, /* One feature for each kind of schedule step follows. */
  GEN_MAX_FEATURES = 128
} gen_feature;

typedef enum gen_programs {
  GEN_TENSORS,
  GEN_AFFINE,   /* Loop nests of the affine dialect. */
  GEN_MEMREFS,  /* The same in scf, with more views and vectors. */
  GEN_IN_PLACE, /* Tensors, for bufferization. */
} gen_programs;

typedef struct gen_dialect {
  bool has[GEN_MAX_FEATURES];
  bool wants_schedules;
  gen_programs programs;
} gen_dialect;

typedef struct gen_case {
  const char *program;  /* One function, named @f. */
  const char *schedule; /* Transform ops, one a line, that act on %root; or NULL. */
} gen_case;

void gen_random_plan(uint64_t seed, uint64_t number, gen_plan *out_plan);
gen_case gen_write(tp_arena *arena, const gen_plan *plan, const gen_dialect *dialect);

/* A case that a compiler accepts if it has `feature`. No program past the last feature. The probes
 * of schedule steps depend on the features before GEN_FIRST_TRANSFORM. */
gen_case gen_probe(tp_arena *arena, int feature, const gen_dialect *dialect);

#endif
