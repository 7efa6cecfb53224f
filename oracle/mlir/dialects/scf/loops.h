/* What the ops that loop or wrap a region share  (sequential.c). */
#ifndef TP_MLIR_DIALECTS_SCF_LOOPS_H
#define TP_MLIR_DIALECTS_SCF_LOOPS_H

#include "mlir/lower/lowering.h"
#include "mlir/lower/nest.h"
#include "mlir/syntax/parser.h"

typedef struct tp_range {
  const tp_expr *lower, *upper, *step;
  tp_dtype type; /* Of the induction variable, if it is no index. */
  bool is_unsigned;
} tp_range;

/* `keyword(%argument = %initial, ...) -> (types)`, if it follows. Appends to the operands, the
 * results and `arguments`. */
void tp_parse_carried(tp_parser *p, tp_operation *op, const char *keyword, tp_ssa_list *arguments);

/* Of an op that has the operands and attributes of scf.for. */
tp_range tp_range_of_for(tp_lowering *l, const tp_operation *op);
/* Requires the step to be positive, and the last one not to wrap. Negative for some empty ranges.
 */
const tp_expr *tp_trip_count(tp_lowering *l, tp_range range);
const tp_expr *tp_induction_value(tp_lowering *l, tp_range range, const tp_expr *counter);

/* The operands from `first`, checked against the results and the last arguments of `body`. */
const tp_binding *tp_initial_values(tp_lowering *l, const tp_operation *op, size_t first,
                                    const tp_region *body);
/* Lowers a region that ends by yielding one value for each result of `op`, and gives those. */
const tp_binding *tp_lower_yielding(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                    const char *terminator);

/* Lowers a loop of `op` over one range. The initial values are its operands from `first`. */
void tp_lower_loop(tp_lowering *l, const tp_operation *op, tp_range range, size_t first,
                   const char *terminator);
/* Starts `nest`, whose other inputs are filled in, over `ranges`, and binds the first arguments of
 * `body` to the induction variables. */
void tp_begin_ranges(tp_lowering *l, tp_loop_nest *nest, const tp_range *ranges,
                     const tp_region *body);
/* The same for a nest of one range, which becomes several if it is a coalesced loop. Otherwise it
 * is false, and nothing has begun (coalesced.c). */
bool tp_begin_coalesced(tp_lowering *l, tp_loop_nest *nest, tp_range range, const tp_region *body);
/* Lowers the first of the `count` regions of `op` whose condition holds, or else the region
 * `otherwise`, and sets the results (choice.c). */
void tp_lower_choice(tp_lowering *l, const tp_operation *op, const tp_expr *const *conditions,
                     size_t first, size_t count, size_t otherwise, const char *terminator);
/* `(-> types)? region (else region)? attr-dict` */
void tp_parse_arms(tp_parser *p, tp_operation *op);
/* `(%a, %b)`, as new arguments of type index. */
tp_ssa_list tp_parse_induction_variables(tp_parser *p);

/* `func`, or a copy in which counted loops that are made of branches are ops (recovered.c). */
const tp_func *tp_with_recovered_loops(tp_arena *arena, const tp_func *func);

#endif
