/* What the sweep needs to know about contractions, about packing and about attention. */
#ifndef TP_SWEEP_FAMILY_H
#define TP_SWEEP_FAMILY_H

#include "sweep/rig.h"

/* A size that the sweep varies systematically. */
typedef struct tp_swept_size {
  int param;
  const char *name;
  int64_t reach;   /* Every pair of sizes up to this is tried. */
  int64_t typical; /* The usual limit while other sizes are the subject. */
  int64_t largest;
} tp_swept_size;

enum { TP_MAX_SWEPT_SIZES = 4 };

typedef struct tp_family {
  const char *operand_names[TP_ROLE_COUNT];
  tp_swept_size sizes[TP_MAX_SWEPT_SIZES];
  size_t size_count;
  const tp_fill *fills; /* Each is drawn as often as it is listed. */
  size_t fill_count;

  /* Checks the contract, and fills in its defaults and the limits of the parameters. */
  void (*admit)(tp_arena *arena, tp_terms *terms);
  /* The rules that tie parameters together. Each is already within its own limit. */
  void (*conform)(const tp_terms *terms, tp_recipe *recipe);
  /* About how many multiply-adds a case is worth. */
  double (*cost)(const tp_recipe *recipe);

  /* Sets the call's sizes and options, and lays out each operand with tp_rig_lay_out(). */
  void (*shape)(tp_rig *rig);
  /* Raises TP_INVALID_INPUT unless the call's operands fit each other. */
  void (*view)(tp_arena *arena, const tp_terms *terms, const tp_kernel_call *call,
               tp_grid out_grids[TP_ROLE_COUNT]);
  /* Sets the operands' values, and the options that depend on them. */
  void (*fill)(tp_rig *rig);
  /* The naive loops. */
  void (*compute)(tp_arena *arena, const tp_problem *problem, double *out_values);
  /* How far each output may be from the expected one. NULL where results are exact. */
  const double *(*bound)(tp_rig *rig);

  /* A bit for each known fault that would give exactly the wrong outputs seen. */
  uint64_t (*explain)(tp_rig *rig);
  const char *(*explanation)(unsigned bit);
  void (*describe)(const tp_kernel_call *call, tp_text *text);
} tp_family;

extern const tp_family tp_contraction_family, tp_packing_family, tp_attention_family;

#endif
