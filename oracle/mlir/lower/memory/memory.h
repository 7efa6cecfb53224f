/* Memory, in a core that has none.
 *
 * The lowering keeps a row of cells, each with the tensor that it holds at the current op. An
 * allocation has one cell for its contents and one that says whether it is live. A load reads the
 * current tensor, and a store makes the next one. A memref is bound to a buffer: a view of an
 * allocation, or where a branch or a loop has chosen between views, each with its condition. */
#ifndef TP_MLIR_LOWER_MEMORY_MEMORY_H
#define TP_MLIR_LOWER_MEMORY_MEMORY_H

#include "mlir/lower/lowering.h"
#include "mlir/lower/memory/place.h"

typedef struct tp_choice {
  const tp_expr *guard;
  const tp_place *place;
} tp_choice;

/* Exactly one guard holds. The dimensions of a vector element count as its last ones. */
typedef struct tp_memref {
  tp_dtype type;
  size_t rank;
  const tp_expr *const *shape;
  TP_LIST(tp_choice) choices;
} tp_memref;

typedef TP_LIST(const tp_tensor *) tp_cells;

typedef enum tp_access_kind { TP_READS, TP_WRITES, TP_UPDATES_ATOMICALLY } tp_access_kind;

/* One element that an op touches at each point of `scope`. */
typedef struct tp_access {
  tp_access_kind kind;
  tp_op combiner; /* Of an atomic update. */
  const tp_allocation *allocation;
  const tp_expr *const *at;
  const tp_scope *scope;
  tp_loc loc;
  /* Among GPU threads: the step that makes it, what it stores, and all that this depends on. Each
   * may be NULL. */
  const struct tp_thread_step *step;
  const tp_expr *value;
  const tp_exprs *causes;
  bool is_of_tile; /* Its op is one that a whole subgroup might run together. */
} tp_access;

typedef struct tp_memory {
  tp_cells cells;
  TP_LIST(const tp_scope *) cell_scopes; /* Where each was made. */
  TP_LIST(tp_loc) cell_locs;             /* The op that last wrote each. */
  TP_LIST(struct tp_version *) versions; /* The latest of each. */
  const tp_overwrite *undone;            /* May be NULL. */
  bool writes_any, writes_outside;       /* The second: an argument or a global. */
  TP_LIST(tp_allocation *) allocations;
  TP_LIST(const tp_allocation *) exposed; /* See exposure.h. */
  tp_table carried;        /* The pairs of a loop's counter and a cell that it carries. */
  TP_LIST(size_t) written; /* The cells that the current outermost op has set. */
  size_t parallel_depth;   /* Accesses are recorded within parallel loops only. */
  TP_LIST(tp_access) accesses;
  tp_table destinations;        /* Of dialects/scf/in_place.h. */
  tp_table globals;             /* To a tp_global_state, by name. */
  TP_LIST(size_t) global_cells; /* Those that a function may change. */
} tp_memory;

/* Cells and allocations (memory.c) */

size_t tp_new_cell(tp_lowering *l, const tp_tensor *initial);
/* Raises TP_UNSUPPORTED within an op that repeats its region without carrying the cell. */
void tp_set_cell(tp_lowering *l, size_t cell, const tp_tensor *value);
tp_cells tp_save_cells(tp_lowering *l);
/* Cells made since keep their values. */
void tp_restore_cells(tp_lowering *l, tp_cells saved);

/* A live allocation that holds `contents`. */
tp_allocation *tp_allocate(tp_lowering *l, tp_storage storage, const char *name,
                           const tp_tensor *contents);
/* The same with nothing in it, for a memref `type` of these sizes. */
tp_allocation *tp_allocate_for(tp_lowering *l, tp_storage storage, const char *name,
                               const tp_type *type, const tp_expr *const *sizes);
/* Gives it the layout of the memref `type`. */
void tp_declare_layout(tp_lowering *l, tp_allocation *allocation, const tp_type *type);
const tp_expr *tp_is_live(tp_lowering *l, const tp_allocation *allocation);
/* Frees the allocations of `buffer` where `condition` holds. */
void tp_free(tp_lowering *l, const tp_memref *buffer, const tp_expr *condition);
/* Ends the lives of those on the stack, from number `first` on. */
void tp_leave_frame(tp_lowering *l, size_t first);

/* Buffers (memory.c) */

tp_memref *tp_new_buffer(tp_lowering *l, tp_dtype type, size_t rank, const tp_expr *const *shape);
void tp_add_choice(tp_lowering *l, tp_memref *buffer, const tp_expr *guard, const tp_place *place);
const tp_memref *tp_whole_buffer(tp_lowering *l, const tp_allocation *allocation);
const tp_memref *tp_buffer_operand(tp_lowering *l, const tp_operation *op, size_t position);
/* Binds a result, requiring the sizes that its type states. */
void tp_set_buffer_result(tp_lowering *l, const tp_operation *op, size_t position,
                          const tp_memref *buffer);
const tp_expr *tp_share_allocation(tp_core *core, const tp_memref *a, const tp_memref *b);

/* Reading and writing (access.c). These four check nothing. */

const tp_expr *tp_load_element(tp_lowering *l, const tp_memref *buffer,
                               const tp_expr *const *index);
const tp_tensor *tp_load_all(tp_lowering *l, const tp_memref *buffer);
/* `value` goes where the index starts with the `buffer->rank - value->rank` entries of `index`. */
void tp_store_at(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
                 const tp_tensor *value);
void tp_store_all(tp_lowering *l, const tp_memref *buffer, const tp_tensor *value);

/* Requires the element `index`, which is within the buffer's shape, to exist and allow the access,
 * and records it for the parallel loops around. tp_touch_all() does so for every element that
 * starts with the `count` entries of `index`. */
void tp_touch(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
              tp_access_kind kind);
void tp_touch_all(tp_lowering *l, const tp_memref *buffer, const tp_expr *const *index,
                  size_t count, tp_access_kind kind);
/* Requires the first `count` entries of `index` to be within the shape of the memref `value`. */
void tp_require_element(tp_lowering *l, const tp_ssa *value, const tp_expr *const *index,
                        size_t count, tp_access_kind kind);
/* Whether a copy, within a parallel loop, is of a view onto itself. Bufferization leaves those for
 * folding to erase, so one does nothing, and races with nothing. */
bool tp_is_idle_copy(tp_lowering *l, const tp_memref *source, const tp_memref *target);
/* For an op that reads all of operand 0 and writes all of operand 1, where those are memrefs. */
void tp_touch_source_and_destination(tp_lowering *l, const tp_operation *op);
/* For an op on tensors or on memrefs: `value` is its result number `result`, or else goes into the
 * memref that is its operand number `destination`. */
void tp_set_destination(tp_lowering *l, const tp_operation *op, size_t result, size_t destination,
                        const tp_tensor *value);

/* Layouts (layout.c) */

const tp_expr **tp_row_major_strides(tp_core *core, size_t rank, const tp_expr *const *shape);
/* The offset counts from the view's origin. Raises TP_UNSUPPORTED if no strides can express it. */
tp_addressing tp_layout_of(tp_lowering *l, const tp_memref *buffer);
/* The view with this shape and layout, whose offset counts from the origin of `source`. With
 * `moves_origin`, the view's own origin is its first element. */
const tp_memref *tp_reinterpret(tp_lowering *l, const tp_memref *source, tp_dtype type, size_t rank,
                                const tp_expr *const *shape, tp_addressing layout,
                                bool moves_origin);
/* The view of rank 0 at the origin of `source`. */
const tp_memref *tp_base_of(tp_lowering *l, const tp_memref *source);
/* A view of each choice of `source`, made as `step` says. */
const tp_memref *tp_view_of(tp_lowering *l, const tp_memref *source, tp_place step);
/* Models the promise that the element `index`, or the first if that is NULL, lies at a multiple of
 * the `alignment` of `op`, if it has one. */
void tp_promise_alignment(tp_lowering *l, const tp_operation *op, const tp_memref *buffer,
                          const tp_expr *const *index);

#endif
