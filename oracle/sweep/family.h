/* All that the engine knows about a kind of kernel: its operands, its parameters, its fills and a
 * naive loop. Each family is a folder of families/, and families/all.c lists them. */
#ifndef TP_SWEEP_FAMILY_H
#define TP_SWEEP_FAMILY_H

#include "sweep/draw.h"
#include "sweep/rig.h"

typedef struct tp_operand_info {
  const char *name, *prefix; /* In reports, and in replay lines. */
  size_t in_call;            /* The offset of its tp_buffer. */
  size_t type_in_contract;   /* The offset of its type, or 0 if the family checks that. */
  uint64_t may_transpose, must_transpose; /* The flags that say so. */
  bool is_output;
  bool is_index; /* Says where other elements are, so it is valid even in a call on NaNs. */
} tp_operand_info;

#define TP_IN_CALL(field) .in_call = offsetof(tp_kernel_call, field)
/* An operand that follows the contract's a_type and flags for A, or those for B or C. */
#define TP_LIKE(letter, LETTER)                                                                    \
  .type_in_contract = offsetof(tp_contract, letter##_type),                                        \
  .may_transpose = TP_SUPPORTS_TRANSPOSED_##LETTER,                                                \
  .must_transpose = TP_ALWAYS_TRANSPOSED_##LETTER

typedef enum tp_param_kind {
  TP_PLAIN_PARAM, /* A size, or an option whose values are more or less of one thing. */
  TP_OUTER_SIZE,  /* Counts independent problems. */
  TP_TILE_SIZE,
  TP_CHOICE, /* An option whose values are different things. */
} tp_param_kind;

typedef struct tp_param_info {
  const char *name;
  const char *const *words; /* For its values. Ends in NULL. */
  tp_param_kind kind;
  const char *clue;   /* What it means that a failure needs it. NULL quotes it, and "" is silent. */
  bool can_skip_work; /* With it, a kernel may leave its scratch memory as it was. */
  /* It is drawn evenly, or with `one_in` only so often, or by `draw`. */
  int64_t one_in;
  int64_t (*draw)(tp_chooser *chooser);
} tp_param_info;

#define TP_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A size that the sweep varies systematically. */
typedef struct tp_swept_size {
  int param;
  const char *name;
  int64_t reach;   /* Every pair of sizes up to this is tried. */
  int64_t typical; /* The usual limit while other sizes are the subject. */
  int64_t largest;
} tp_swept_size;

enum { TP_MAX_SWEPT_SIZES = 4 };

/* The first of a family's fills is the plainest. */
typedef struct tp_fill_info {
  const char *name;
  unsigned weight, large_weight; /* How often it is drawn, and how often for a large case. */
  const char *clue;              /* What it means that a failure needs it. */
  bool outranks_models;          /* The clue says more than a model, which would fit by chance. */
} tp_fill_info;

/* Cases that have something in common. `draw` adjusts a small random recipe. */
typedef struct tp_stage {
  const char *name;
  size_t count; /* Unless `count_for` is set. */
  void (*draw)(tp_drawing *draw, size_t position);
  double budget; /* For one case, in multiply-adds. */
  size_t (*count_for)(const tp_terms *terms);
} tp_stage;

struct tp_diagnosis;

typedef struct tp_family {
  tp_operand_info operands[TP_ROLE_COUNT];
  tp_param_info params[TP_FAMILY_PARAM_COUNT];
  tp_swept_size sizes[TP_MAX_SWEPT_SIZES];
  size_t size_count;
  const tp_fill_info *fills;
  size_t fill_count;
  const tp_stage *stages; /* They run after those that every family has. */
  size_t stage_count;
  bool nan_may_stand_for_infinity; /* As in compensated summation. */
  bool models_explain_stale_outputs;
  const char *old_output_clue, *transposed_clue; /* NULL for the usual words. */

  /* Checks the contract, and fills in its defaults and the limits of the parameters. */
  void (*admit)(tp_arena *arena, tp_terms *terms);
  /* The rules that tie parameters together. Each is already within its own limits. */
  void (*conform)(const tp_terms *terms, tp_sweep_recipe *recipe);
  /* About how many multiply-adds a case is worth. */
  double (*cost)(const tp_sweep_recipe *recipe);
  /* Optional. Turns a recipe into that of a call that must come first; false if none must. */
  bool (*precede)(tp_sweep_recipe *recipe);

  /* Sets the call's sizes and options, and lays out each operand with tp_rig_lay_out(). */
  void (*shape)(tp_rig *rig);
  /* Makes the grids. Raises TP_INVALID_INPUT unless the call's operands fit each other. */
  void (*view)(tp_arena *arena, tp_problem *problem);
  /* Sets the operands' values, and the options that depend on them. */
  void (*fill)(tp_rig *rig);
  /* The naive loops, into an array for the role of each output. */
  void (*compute)(tp_arena *arena, const tp_problem *problem, double *const *out_values);
  /* Sets what the rig expects, and any radii. If NULL, that is what `compute` gives, exactly. */
  void (*expect)(tp_rig *rig);

  /* A bit for each known fault that would give exactly the wrong values seen in this output. */
  uint64_t (*explain)(tp_rig *rig, tp_part output);
  const char *(*explanation)(unsigned bit);
  /* Optional clues to wrong values: ones that settle the matter, and ones for when nothing has. */
  bool (*first_clues)(struct tp_diagnosis *state);
  void (*last_clues)(struct tp_diagnosis *state);
  void (*describe)(const tp_kernel_call *call, tp_text *text);
} tp_family;

static inline bool tp_is_choice(const tp_family *family, int param) {
  return param == TP_P_FILL ||
         (param < TP_FAMILY_PARAM_COUNT && family->params[param].kind == TP_CHOICE);
}

/* An op of the contracts, and who serves it. */
typedef struct tp_served_op {
  const char *name;
  const tp_family *family;
} tp_served_op;

/* NULL for an op that there is not. */
const tp_served_op *tp_find_served_op(tp_contract_op op);

#endif
