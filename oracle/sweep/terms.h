/* A contract that has been checked, with its defaults filled in and its limits worked out. */
#ifndef TP_SWEEP_TERMS_H
#define TP_SWEEP_TERMS_H

#include "sweep/recipe.h"

#include <tileproof/contract.h>

typedef struct tp_terms {
  tp_contract contract;
  const struct tp_family *family;
  const void *own; /* What the family has worked out for itself. */
  tp_text summary; /* The op and its types, to which the family adds what only it can name. */

  /* Of each parameter. One that does not apply has a `most` of 0. Sizes have ranges instead of a
   * `least`. */
  tp_sweep_recipe least, most, simplest;
  tp_size_range ranges[TP_SIZE_PARAM_COUNT];
  int64_t steps[TP_SIZE_PARAM_COUNT]; /* Between sizes worth trying, if not the range's multiple. */
  int64_t tiles[TP_SIZE_PARAM_COUNT]; /* The sweep reaches past three of these. */
} tp_terms;

/* Raises TP_INVALID_INPUT with what is wrong. */
const tp_terms *tp_terms_create(tp_arena *arena, const tp_contract *contract);
const char *tp_terms_text(tp_arena *arena, const tp_terms *terms);

static inline bool tp_terms_have(const tp_terms *terms, uint64_t flags) {
  return (terms->contract.flags & flags) != 0;
}

/* Moves a recipe to a near one that the contract allows. A second call changes nothing. */
void tp_recipe_conform(const tp_terms *terms, tp_sweep_recipe *recipe);

/* For the families. */

_Noreturn void tp_refuse_contract(tp_context *ctx, const char *reason);
/* Refuses a contract that has any of these flags, which would mean nothing for its op. */
void tp_refuse_flags(tp_arena *arena, const tp_terms *terms, uint64_t flags);
void tp_allow_size(tp_terms *terms, int param, tp_size_range range);
/* A tile of that size, or of any size for 0. */
void tp_allow_tile(tp_terms *terms, int param, int64_t size);
/* What `flags`, usually the contract's, say about one operand's layout. */
void tp_allow_layout(tp_terms *terms, tp_part role, uint64_t flags, bool is_plain,
                     bool has_batches);
/* Takes the layout of an operand that a recipe lacks out of it. */
void tp_clear_layout(tp_sweep_recipe *recipe, tp_part role);
/* The supported size next above `size`, or else below, that is a multiple of `tile`; or -1. */
int64_t tp_fit_size(const tp_terms *terms, int param, int64_t size, int64_t tile);

#endif
