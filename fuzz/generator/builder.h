/* What the generator's steps share: choices, types, values and the text so far.
 * C leaves the order of a call's arguments open, so never make two choices in one call. */
#ifndef TP_GENERATOR_BUILDER_H
#define TP_GENERATOR_BUILDER_H

#include "base/dtype.h"
#include "base/text.h"
#include "generator/generator.h"
#include "mlir/syntax/writer.h"

enum { GEN_MAX_RANK = 8, GEN_MAX_INPUTS = 3 };

/* A dynamic dimension has a size too: one at which the whole program is defined. */
typedef struct gen_dim {
  int size;
  bool is_dynamic;
} gen_dim;

typedef struct gen_type {
  tp_dtype element;
  int rank;
  gen_dim dims[GEN_MAX_RANK];
} gen_type;

typedef struct gen_value {
  const char *name;
  gen_type type;
  const struct gen_packing *packing; /* Of the nearest pack or unpack upstream. */
} gen_value;

/* An op that a schedule can aim at. */
typedef struct gen_subject {
  const char *op;
  int loop_count, operand_count;
  gen_dim loops[GEN_MAX_RANK];
  bool is_reduction[GEN_MAX_RANK];
  tp_dtype elements[GEN_MAX_INPUTS + 1];
  bool ignores_zeros; /* Zero is the right padding for its reduction. */
} gen_subject;

typedef enum gen_sizes { GEN_MIXED, GEN_SQUARE, GEN_MANY_UNITS, GEN_EVEN } gen_sizes;

typedef struct gen_builder {
  tp_arena *arena;
  const gen_dialect *dialect;

  const gen_step *step;
  gen_topic topic;
  int asked[GEN_TOPIC_COUNT];

  /* The style of the whole program. */
  tp_dtype element;
  gen_sizes sizes;
  int square_size, dynamic_percent;

  tp_writer writer;
  bool has_computed;         /* Some tensor holds more than elements of the arguments. */
  TP_LIST(gen_value) values; /* Tensors whose elements are all defined. */
  TP_LIST(gen_subject) subjects;
  TP_LIST(gen_type) argument_types; /* Rank -1 for a scalar. */
} gen_builder;

/* Choices. A zero answer gives 0, `low`, false, the first item or the identity. */

void gen_begin_step(gen_builder *b, const gen_step *step);
/* Returns the topic that was current. */
gen_topic gen_switch_topic(gen_builder *b, gen_topic topic);
int gen_below(gen_builder *b, int bound);
int gen_between(gen_builder *b, int low, int high);
bool gen_chance(gen_builder *b, int percent);
/* At least one weight is positive. */
int gen_weighted(gen_builder *b, const int *weights, int count);
/* The identity, or with the given chance any permutation. */
void gen_permutation(gen_builder *b, int percent, int count, int *out_order);
#define GEN_PICK(b, items) ((items)[gen_below(b, (int)TP_COUNT(items))])

/* Types. */

tp_dtype gen_any_element(gen_builder *b);
/* Mostly `element` or a wider type of its kind. */
tp_dtype gen_result_element(gen_builder *b, tp_dtype element);
gen_dim gen_any_dim(gen_builder *b, int largest);
gen_type gen_any_type(gen_builder *b, int lowest_rank, int highest_rank);
int gen_element_count(const gen_type *type);
bool gen_is_static(const gen_type *type);

/* Text. */

/* "2x?xf32" */
const char *gen_shape_text(gen_builder *b, const gen_type *type);
const char *gen_type_text(gen_builder *b, const gen_type *type);
/* "%name : type" */
const char *gen_typed(gen_builder *b, const gen_value *value);
/* "[1, 2]" */
const char *gen_list(gen_builder *b, const int *values, int count);
#define GEN_LINE(b, ...) tp_write_line(&(b)->writer, tp_format((b)->arena, __VA_ARGS__))
/* Writes "%new = ..." and gives the name. */
#define GEN_OP(b, ...) TP_WRITE_OP(&(b)->writer, __VA_ARGS__)

/* Values. */

const char *gen_literal(gen_builder *b, tp_dtype element);
const char *gen_constant(gen_builder *b, tp_dtype element);
/* A constant, or a value known only at run time. */
const char *gen_scalar(gen_builder *b, tp_dtype element);
const char *gen_index(gen_builder *b, int value);
const char *gen_dim_of(gen_builder *b, const gen_value *value, int dim);
gen_value gen_argument(gen_builder *b, const gen_type *type);
/* Whether the caller decides each element, and so can keep it from being zero. */
bool gen_may_divide(const gen_builder *b, const gen_value *value);
/* A tensor with defined elements: an argument, an earlier value, a constant or a fill. */
gen_value gen_operand(gen_builder *b, const gen_type *type);
/* A tensor that will be overwritten, and so may be a tensor.empty. */
gen_value gen_destination(gen_builder *b, const gen_type *type);
/* `from`, or a new operand with a rank in the range if `from` is NULL. */
gen_value gen_source(gen_builder *b, const gen_value *from, int lowest_rank, int highest_rank);

/* Records an op that has one parallel loop for each dimension of `type`. */
gen_subject *gen_add_subject(gen_builder *b, const char *op, const gen_type *type);

#endif
