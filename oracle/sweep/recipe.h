/* A test case as a row of numbers: what the sweep generates, shrinks, prints and replays. A family
 * says what its sizes, options and operands stand for. */
#ifndef TP_SWEEP_RECIPE_H
#define TP_SWEEP_RECIPE_H

#include "base/text.h"

/* An operand's place in its family's table. */
typedef unsigned tp_part;
enum { TP_MAIN_OUTPUT = 2, TP_ROLE_COUNT = 11 };

/* How one operand lies in memory. */
typedef enum tp_layout_param {
  TP_TRANSPOSED,
  TP_INTERLEAVED, /* The innermost batch dimension lies inside the rows. */
  TP_BROADCAST,
  TP_INNER_GAP, /* Elements skipped after each element, */
  TP_ROW_GAP,   /* after each row, */
  TP_BATCH_GAP, /* and after each batch. */
  TP_ROW_ROUND, /* The row stride is rounded up to a multiple of this. */
  TP_PLACE,
  TP_SHIFT, /* Steps of the contract's alignment, from an aligned base. */
  TP_LAYOUT_PARAM_COUNT
} tp_layout_param;

/* First the family's sizes, its fill and its options, and then what every case has. Apart from the
 * sizes, what is nearest to 0 is always the simplest choice. */
enum {
  TP_SIZE_PARAM_COUNT = 11,
  TP_P_FILL = TP_SIZE_PARAM_COUNT,
  TP_FIRST_OPTION,
  TP_FAMILY_PARAM_COUNT = TP_FIRST_OPTION + 20,

  TP_P_NAN_OUTPUT = TP_FAMILY_PARAM_COUNT, /* An output that must not be read starts as NaN. */
  TP_P_NAN_GAPS,
  TP_P_DIRTY, /* A call on NaNs comes first, and the stack and the heap hold NaNs. */
  TP_P_REPEAT,
  TP_P_LAYOUT,
  TP_P_SEED = TP_P_LAYOUT + TP_ROLE_COUNT * TP_LAYOUT_PARAM_COUNT,
  TP_PARAM_COUNT
};

#define TP_LAYOUT(role, param) (TP_P_LAYOUT + (int)(role)*TP_LAYOUT_PARAM_COUNT + (param))

enum { TP_PLACE_ALIGNED, TP_PLACE_END, TP_PLACE_START };
/* From this gap on, an operand's offsets may pass 32 bits. */
enum { TP_HUGE_GAP = 1 << 15 };

typedef struct tp_sweep_recipe {
  int64_t of[TP_PARAM_COUNT];
} tp_sweep_recipe;

#define TP_REPLAY_VERSION "v1"

struct tp_terms;

/* Such as "alpha=0.5". */
void tp_append_param(tp_text *text, const struct tp_terms *terms, int param, int64_t value);

/* The replay line. It leaves out what is 0, apart from the sizes that the contract has. */
const char *tp_recipe_text(tp_arena *arena, const struct tp_terms *terms,
                           const tp_sweep_recipe *recipe);
/* Raises TP_INVALID_INPUT if the line is malformed or the contract does not allow it. */
tp_sweep_recipe tp_recipe_of_replay(tp_arena *arena, const struct tp_terms *terms,
                                    const char *line);

#endif
