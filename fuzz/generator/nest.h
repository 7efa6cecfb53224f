/* A loop nest and the way that each operand is indexed in it. */
#ifndef TP_GENERATOR_NEST_H
#define TP_GENERATOR_NEST_H

#include "generator/builder.h"

/* One result of an indexing map. */
typedef struct gen_subscript {
  const char *text;
  gen_dim dim; /* Of the operand. */
  int loop;    /* -1 unless the subscript is just that loop. */
} gen_subscript;

typedef struct gen_access {
  int rank;
  gen_subscript subscripts[GEN_MAX_RANK];
} gen_access;

typedef struct gen_nest {
  int loop_count, input_count;
  gen_dim loops[GEN_MAX_RANK];
  bool is_reduction[GEN_MAX_RANK];
  gen_access accesses[GEN_MAX_INPUTS + 1]; /* The inputs, then the output. */
  gen_value operands[GEN_MAX_INPUTS + 1];
} gen_nest;

void gen_index_by_loop(gen_builder *b, const gen_nest *nest, gen_access *access, int loop);
void gen_permute_access(gen_builder *b, gen_access *access, int percent);
/* Drops one subscript over a parallel loop, or with `may_compound` makes it an expression. */
void gen_disturb_access(gen_builder *b, const gen_nest *nest, gen_access *access,
                        bool may_compound);
gen_type gen_access_type(const gen_access *access, tp_dtype element);

/* "indexing_maps = [...]" */
const char *gen_maps_text(gen_builder *b, const gen_nest *nest);
/* "ins(...) outs(...)" */
const char *gen_operands_text(gen_builder *b, const gen_nest *nest);
gen_subject *gen_add_nest_subject(gen_builder *b, const char *op, const gen_nest *nest);

/* Writes a linalg.generic for a nest that has all its operands. */
gen_value gen_write_nest(gen_builder *b, const gen_nest *nest, bool may_read_output);
/* The same for one that has its inputs. Its output is chosen here. */
gen_value gen_write_generic(gen_builder *b, gen_nest *nest);

#endif
