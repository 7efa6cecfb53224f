/* A contract that has been checked, with its defaults filled in and its limits worked out. */
#ifndef TP_SWEEP_TERMS_H
#define TP_SWEEP_TERMS_H

#include "sweep/recipe.h"

#include <tileproof/contract.h>

/* Attention's iteration space. */
typedef struct tp_attention_loops {
  size_t count;
  int size_params[TP_BUFFER_MAX_RANK]; /* TP_P_BATCH, TP_P_M, TP_P_K, TP_P_KEYS or TP_P_N. */
  size_t ranks[TP_ROLE_COUNT];
  size_t loop_of_axis[TP_ROLE_COUNT][TP_BUFFER_MAX_RANK];
} tp_attention_loops;

typedef struct tp_terms {
  tp_contract contract;
  const struct tp_family *family;
  tp_recipe most; /* The largest value of each parameter; 0 for one that does not apply. */
  tp_size_range ranges[TP_SIZE_PARAM_COUNT];
  tp_attention_loops loops;
} tp_terms;

/* Raises TP_INVALID_INPUT with what is wrong. */
const tp_terms *tp_terms_create(tp_arena *arena, const tp_contract *contract);
const char *tp_terms_text(tp_arena *arena, const tp_terms *terms);

static inline bool tp_terms_have(const tp_terms *terms, uint64_t flags) {
  return (terms->contract.flags & flags) != 0;
}

/* Moves a recipe to a near one that the contract allows. A second call changes nothing. */
void tp_recipe_conform(const tp_terms *terms, tp_recipe *recipe);
/* Raises TP_INVALID_INPUT if the line is malformed or the contract does not allow it. */
tp_recipe tp_recipe_of_replay(tp_arena *arena, const tp_terms *terms, const char *line);

/* For the families. */

_Noreturn void tp_refuse_contract(tp_context *ctx, const char *reason);
void tp_allow_size(tp_terms *terms, int param, tp_size_range range);
/* A tile of that size, or of any size for 0. */
void tp_allow_tile(tp_terms *terms, int param, int64_t size);
/* What the flags say about one operand's layout. */
void tp_allow_layout(tp_terms *terms, tp_role role, bool is_plain, bool has_batches);
/* The supported size next above `size`, or else below, that is a multiple of `tile`; or -1. */
int64_t tp_fit_size(const tp_terms *terms, int param, int64_t size, int64_t tile);

#endif
