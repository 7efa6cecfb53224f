/* Expressions in terms of inputs alone, and the rules about whole tensors, which speak of those. */
#ifndef TP_PROVE_RULES_EXPANSION_H
#define TP_PROVE_RULES_EXPANSION_H

#include "core/loop.h"
#include "prove/rules/conditions.h"

/* One way to expand. A read of a computed tensor becomes its body, and a read of a loop its
 * summary; a loop without one stays a read. Subtraction becomes the addition of a negation. */
typedef struct tp_expansion tp_expansion;

/* Proved: wherever `guard` holds, the element of `after` at `index` refines that of `before` at
 * `map`, which is in bounds. A tensor that a loop carries stands for its last value. */
typedef struct tp_lemma tp_lemma;
typedef struct tp_correspondence {
  const tp_tensor *before, *after;
  const tp_expr *const *index; /* Variables, one for each dimension of `after`. */
  const tp_expr *const *map;   /* In those, one for each dimension of `before`. */
  const tp_expr *guard;
} tp_correspondence;

typedef struct tp_expansion_plan {
  bool unrolls; /* Short loops without a summary are unrolled. */
  /* A loop whose iterations work on parts of their own is summarized by what each does to its part,
   * even by an inner loop without a summary. Inductions are then about one row at a time. */
  bool splits_rows;
  /* If set, says which loops get no summary. */
  bool (*keeps)(tp_core *core, const tp_loop *loop);
  /* If set, proposes a lemma about a tensor, or NULL. Both of its tensors then become one new
   * input, which is numbered after the function's own. So do the arguments that are tensors of
   * floats. */
  const tp_lemma *(*cut)(void *user, const tp_tensor *tensor);
  void *user;
} tp_expansion_plan;

/* After a raise, an expansion must not be used again. */
tp_expansion *tp_expansion_create(tp_rules *rules, tp_expansion_plan plan);
const tp_expr *tp_expanded(tp_expansion *expansion, const tp_expr *expr);

/* induction.c: goals about reads of two loops that have no summary. */
const tp_theorem *tp_rule_induction(tp_expansion *expansion, tp_goal goal);
const tp_theorem *tp_rule_hypothesis(tp_expansion *expansion, tp_goal goal);

/* lemma.c */

/* Whether a lemma can be about it: it is computed, or carried by a loop, outside all loops. */
bool tp_can_cut(const tp_tensor *tensor);
/* The variables that stand for such a tensor's dimensions, and its element at an index. */
static inline const tp_expr *const *tp_dimensions_of(const tp_tensor *tensor) {
  return tensor->params + tensor->capture_count;
}
const tp_expr *tp_element_of(tp_core *core, const tp_tensor *tensor, const tp_expr *const *index);

/* `map` is in tp_dimensions_of(after). */
const tp_lemma *tp_rule_lemma(tp_expansion *expansion, const tp_tensor *before,
                              const tp_tensor *after, const tp_expr *const *map);
/* Lets the search look past a lemma that it cannot prove. No function is proved with it. */
const tp_lemma *tp_suppose_lemma(tp_rules *rules, const tp_tensor *before, const tp_tensor *after,
                                 const tp_expr *const *map);
const tp_correspondence *tp_lemma_statement(const tp_lemma *lemma);
const tp_theorem *tp_lemma_theorem(const tp_lemma *lemma);

/* function.c */

/* The requirement of `before` that has this number, at these values of tp_piece_of_requirement().
 */
typedef struct tp_instance {
  size_t requirement;
  const tp_expr *const *values;
} tp_instance;

/* For the requirement of `after` that has this number. */
const tp_theorem *tp_rule_requirement(tp_expansion *expansion, size_t requirement,
                                      const tp_instance *instances, size_t count);
/* `index` is told which variables stand for the result's element, before any is asked about. */
const tp_theorem *tp_rule_result(tp_expansion *expansion, size_t result,
                                 const tp_expr *const **out_index);
/* One theorem for each requirement of `after`, and one for each result. */
const tp_theorem *tp_rule_function(tp_rules *rules, const tp_theorem *const *requirements,
                                   const tp_theorem *const *results);

#endif
