/* Programs on memrefs: a few buffers, views of them, and statements that load and store. Every
 * access is in bounds while the run-time bound %n is at most GEN_LARGEST_BOUND. */
#ifndef TP_GENERATOR_MEMORY_H
#define TP_GENERATOR_MEMORY_H

#include "generator/builder.h"

enum { GEN_LARGEST_BOUND = 4, GEN_MAX_DEPTH = 3, GEN_ANY_ROOT = -1 };

typedef struct gen_view {
  const char *name;
  int rank, sizes[2], strides[2], offset;
  bool is_dense; /* It has the identity layout. */
  int root;      /* Which buffer it lies in. */
} gen_view;

/* An induction variable, and the least and the greatest value that it can take. */
typedef struct gen_variable {
  const char *name;
  int low, high;
} gen_variable;

/* What a twin does to each nest, whether or not that keeps its meaning. */
typedef enum gen_nest_change {
  GEN_SAME_NEST,
  GEN_INTERCHANGED,
  GEN_REVERSED,
  GEN_TILED,
  GEN_PARALLELIZED,
  GEN_NEST_CHANGE_COUNT
} gen_nest_change;

typedef struct gen_memory {
  gen_builder *b;
  bool is_affine;
  gen_nest_change change;
  const char *element, *scalar, *bound, *condition;
  int root_count, vector_percent;
  TP_LIST(gen_view) views;
  /* Within a nest. */
  gen_variable variables[GEN_MAX_DEPTH];
  int depth;
  const char *carried;    /* A scalar that the innermost loop carries, or NULL. */
  const gen_view *owned;  /* Of a parallel nest: the one buffer that it writes. */
  const gen_view *latest; /* What was last written, which later statements like to read. */
} gen_memory;

/* views.c */
const char *gen_view_type(const gen_memory *m, const gen_view *view);
gen_view gen_dense_view(gen_memory *m, int rank, int rows, int columns);
const gen_view *gen_any_view(gen_memory *m);
void gen_write_view(gen_memory *m);
/* A fill, a copy or a linalg op on whole views. */
void gen_write_bulk_op(gen_memory *m);

/* statements.c. Gives the value that it has stored, if that is a scalar. */
const char *gen_write_assignment(gen_memory *m);
const char *gen_combine(gen_memory *m, const char *left, const char *right, const char *type);

/* loops.c */
/* One more argument. */
const char *gen_declare(gen_builder *b, const char *type, gen_type nominal);
const char *gen_write_memory_function(gen_builder *b, const gen_plan *plan, bool is_affine,
                                      gen_nest_change change);

/* in_place.c: functions on tensors that tempt bufferization to overwrite what is still needed. */
const char *gen_write_in_place_function(gen_builder *b, const gen_plan *plan);

#endif
