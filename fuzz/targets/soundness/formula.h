/* Formulas in postfix notation, which have two readings that share nothing with tileproof's own:
 * as MLIR text, and as plain loops in C.
 *
 * Words are separated by spaces. `x`, `y`, `z` and `m` are arguments: FORMULA_LANES floats, or one
 * integer. Other small letters are registers, and `=a` pops into one. A number is a constant, and
 * `W3` multiplies by matrix argument 3. formula_text.c lists the other words. */
#ifndef TP_FUZZ_FORMULA_H
#define TP_FUZZ_FORMULA_H

#include "base/text.h"

#include <tileproof/dtype.h>

enum { FORMULA_LANES = 4, FORMULA_ARGUMENTS = 4, FORMULA_MATRICES = 4, FORMULA_STACK = 32 };

typedef enum formula_family {
  FAMILY_ALGEBRA,
  FAMILY_SOFTMAX,
  FAMILY_INTEGERS, /* Index overflow and poison. */
  FAMILY_CHAIN,    /* Many layers, of which one is rewritten. */
  FAMILY_COUNT
} formula_family;

typedef struct formula_pair {
  tp_dtype type; /* TP_F32, TP_I32 or TP_INDEX */
  bool has_matrices;
  bool is_right; /* By construction, so that a refutation is a false alarm. */
  const char *sides[2];
} formula_pair;

formula_pair formula_choose(tp_arena *arena, formula_family family, uint64_t seed);

/* A file with the function @f, and what it calls. */
const char *formula_text(tp_arena *arena, const formula_pair *pair, size_t side);

/* The next word, copied; false at the end. */
enum { FORMULA_WORD = 32 };
bool formula_next_word(const char **at, char out_word[FORMULA_WORD]);
/* The position of an argument that `word` names, or -1. */
int formula_argument(const char *word);
bool formula_is_number(const char *word);

typedef struct formula_inputs {
  double reals[FORMULA_ARGUMENTS][FORMULA_LANES];
  double matrices[FORMULA_MATRICES][FORMULA_LANES][FORMULA_LANES];
  int64_t integers[FORMULA_ARGUMENTS];
} formula_inputs;

typedef struct formula_reals {
  double lanes[FORMULA_LANES];
  bool has_left_range; /* Something overflowed, or was divided by zero, or all but underflowed. */
} formula_reals;

/* Rounds each op to f32, unless `is_wide`. */
formula_reals formula_run_floats(const char *formula, const formula_inputs *inputs, bool is_wide);

typedef struct formula_integer {
  int64_t value;
  bool is_poison, is_undefined_behaviour;
} formula_integer;

formula_integer formula_run_integers(const char *formula, const formula_inputs *inputs,
                                     unsigned bits);

#endif
