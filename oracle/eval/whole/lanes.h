/* Evaluating an expression at many points at once: each op runs over a few hundred of them. */
#ifndef TP_EVAL_WHOLE_LANES_H
#define TP_EVAL_WHOLE_LANES_H

#include "eval/whole/whole.h"

enum { TP_LANES = 256, TP_MAX_BOX_RANK = 2 * TP_MAX_RANK, TP_MAX_WHOLE_ELEMENTS = 1 << 27 };

/* Variables in the order of a loop nest, each from 0 to below its size, which is at least 1. */
typedef struct tp_box {
  size_t rank;
  const tp_expr *variables[TP_MAX_BOX_RANK];
  int64_t sizes[TP_MAX_BOX_RANK];
} tp_box;

/* The values of an expression, in the row-major order of a box of its free variables. */
typedef struct tp_filled {
  tp_box box;
  tp_stored stored;
} tp_filled;

/* A value for each lane. `marks` is valid only if `has_marks`. */
typedef struct tp_register {
  tp_number numbers[TP_LANES];
  uint8_t marks[TP_LANES];
  bool has_marks;
} tp_register;

static inline void tp_box_add(tp_box *box, const tp_expr *variable, int64_t size) {
  TP_ASSERT(box->rank < TP_MAX_BOX_RANK);
  box->variables[box->rank] = variable;
  box->sizes[box->rank++] = size;
}
tp_box tp_box_join(const tp_box *outer, const tp_box *inner);
/* The number of points, or INT64_MAX. */
int64_t tp_box_count(const tp_box *box);

/* The format in which the style computes values of `type`, and the type that stores them. */
tp_dtype tp_whole_format(const tp_whole *whole, tp_dtype type);
tp_dtype tp_storage_for(tp_dtype format);
/* Counts steps. False once they have run out. */
TP_MUST_USE bool tp_whole_spend(tp_whole *whole, int64_t steps);

/* Writes `expr` at every point of `box` to `out`, whose storage and count are set. Its elements
 * and marks come from `arena`. False if the steps ran out. */
TP_MUST_USE bool tp_fill(tp_whole *whole, const tp_expr *expr, const tp_box *box, tp_arena *arena,
                         tp_stored *out);

/* In contraction.c: the sum over `summed` of `product` at the points of `kept`, accumulated in
 * `format`. NULL unless it is best done as a product of matrices. */
const tp_filled *tp_contract(tp_whole *whole, const tp_expr *product, tp_dtype format,
                             const tp_box *kept, const tp_box *summed);

/* In ops.c, over `count` lanes. Operands are of the format `from`; `out` may be the first. */
void tp_apply_to_lanes(tp_op op, tp_dtype to, tp_dtype from, const tp_register *const *operands,
                       size_t count, tp_register *out);
void tp_select_lanes(const tp_register *const *operands, size_t count, tp_register *out);
/* The elements at `offsets` plus `shift`. */
void tp_load_lanes(const tp_stored *from, const int64_t *offsets, int64_t shift, size_t count,
                   tp_register *out);
void tp_store_lanes(const tp_register *from, size_t count, tp_arena *arena, tp_stored *to,
                    size_t first);

#endif
