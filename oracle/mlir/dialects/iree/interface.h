/* What the two sides of a dispatch share, and how they are launched. */
#ifndef TP_MLIR_DIALECTS_IREE_INTERFACE_H
#define TP_MLIR_DIALECTS_IREE_INTERFACE_H

#include "mlir/dialects/iree/iree.h"

enum { TP_GRID_RANK = 3 };
enum { TP_READ_ONLY_FLAG = 1 }; /* Among the `descriptor_flags` of a subspan. */

/* One `stream.cmd.dispatch`. */
typedef struct tp_launch {
  tp_ssa_list scalars, offsets; /* Values of the host, computed from its arguments. */
  tp_integers resources; /* For each binding, its place among those that the host captures. */
  const char *captures;  /* Where each of those comes from. */
} tp_launch;

typedef struct tp_dispatch_side {
  const tp_func *func;
  TP_LIST(tp_launch) launches; /* Empty unless the sides are compared at each launch. */
  tp_table host_inputs;        /* The names of the values that the launches are computed from. */
  tp_ssa_list stand_ins;       /* For each parameter, the buffer that a binding is; or empty. */
  bool uses_ids, states_grid;
  bool uses_dimension[TP_GRID_RANK]; /* Known once it is put on the whole grid. */
  tp_table workload;                 /* To an expression, by launch and ordinal. */
  const tp_expr *grid[TP_GRID_RANK]; /* NULL until it is worked out. */
  const tp_ssa *ids[TP_GRID_RANK];   /* Bound while the whole grid is being lowered. */
} tp_dispatch_side;

typedef struct tp_dispatch_interface {
  tp_dispatch_side sides[2];
  size_t launch;        /* The one being lowered. */
  bool runs_any_grid;   /* As in a tp_variant. */
  bool runs_whole_grid; /* Otherwise both sides are the work of one workgroup. */
  TP_LIST(struct tp_slot *) slots;
  tp_table flat_bindings; /* The numbers of those that are one row of elements. */
  tp_table constants;     /* To an expression, by ordinal. */
} tp_dispatch_interface;

/* launch.c */

/* These raise TP_UNSUPPORTED at `op` within a function that is called. */
tp_dispatch_interface *tp_interface_of(tp_lowering *l, const tp_operation *op);
tp_dispatch_side *tp_dispatch_side_of(tp_lowering *l, const tp_operation *op);
/* Each launch has inputs of its own. */
const tp_expr *tp_scalar_input(tp_lowering *l, const char *name, tp_dtype type);
bool tp_is_binding(const tp_ssa *value);

/* push_constants.c */

/* `keyword(value)... attr-dict : type` */
void tp_parse_interface_op(tp_parser *p, tp_operation *op);
const tp_expr *tp_push_constant(tp_lowering *l, const tp_operation *op, int64_t ordinal,
                                tp_dtype type);

/* bindings.c */

void tp_find_flat_bindings(tp_arena *arena, tp_dispatch_interface *shared);

/* grid.c */

void tp_plan_grid(tp_arena *arena, tp_dispatch_interface *shared);
/* Lowers the function of this side on all of the grid, or as one workgroup. Gives its return op. */
const tp_operation *tp_lower_on_grid(tp_lowering *l, tp_dispatch_interface *shared);

#endif
