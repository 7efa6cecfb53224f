/* Where the elements of a view lie in an allocation: an index function, and its inverse. */
#ifndef TP_MLIR_LOWER_MEMORY_PLACE_H
#define TP_MLIR_LOWER_MEMORY_PLACE_H

#include "core/function.h"
#include "mlir/syntax/ir.h"

typedef struct tp_place tp_place;

typedef enum tp_storage { TP_ON_HEAP, TP_ON_STACK, TP_IN_ARGUMENT, TP_IN_GLOBAL } tp_storage;

/* The dimensions of a vector element count as its last ones. */
typedef struct tp_allocation {
  size_t id;
  tp_storage storage;
  tp_dtype type;
  const tp_place *whole;
  const tp_type *declared; /* For its layout. NULL for the identity. */
  size_t position;         /* Of an argument. */
  const char *name;
  bool is_read_only, is_in_workgroup;
  bool is_dense;     /* The strides that its type leaves open are those of row-major order. */
  bool is_scattered; /* Each iteration of a loop over workgroups has written a copy of its own. */
  int64_t alignment;
  size_t contents, is_live; /* Cells of the memory. */
  tp_loc freed_at;          /* The latest op that may have freed it. */
} tp_allocation;

/* Whether each workgroup has a copy of it, even if it is made outside the loop over them. */
static inline bool tp_is_workgroups_own(const tp_allocation *allocation) {
  return allocation->storage == TP_ON_STACK ||
         (allocation->storage == TP_ON_HEAP && allocation->is_in_workgroup);
}

/* Element i lies at offset + sum of i[d] * strides[d]. */
typedef struct tp_addressing {
  const tp_expr *offset, *const *strides;
} tp_addressing;

/* One dimension of the parent is at `offset`, plus `step` times dimension `dim` of the view. */
typedef struct tp_pick {
  const tp_expr *offset, *step;
  size_t dim;
} tp_pick;
#define TP_NO_DIM SIZE_MAX

struct tp_place {
  enum {
    TP_PLACE_WHOLE,
    TP_PLACE_PICKED,    /* Slices and transposes. A dimension that no pick names has size 1. */
    TP_PLACE_REGROUPED, /* Reshapes: groups of dimensions hold the same elements in the same order.
                         */
    TP_PLACE_STRIDED,   /* `layout` within the whole, which has `parent_layout`. */
  } kind;
  tp_allocation *allocation;
  const tp_place *parent;
  size_t rank;
  const tp_expr *const *shape;
  const tp_pick *picks;
  size_t group_count;
  const size_t *starts, *parent_starts; /* Of each group, and then the end. */
  tp_addressing layout, parent_layout;  /* Strides are NULL where they follow from the parent's. */
  const tp_expr *origin; /* The position from which its offset counts, or NULL for 0. */
  bool is_base;          /* It is the address `origin`, where no element need be. */
  bool may_overrun;      /* Nothing has required it to lie within its parent. */
};

/* The index in the allocation of the element `index`. *out_is_inside, unless NULL, is the condition
 * that it has one, given that `index` is within the view's shape. */
const tp_expr *const *tp_place_index(tp_core *core, const tp_place *place,
                                     const tp_expr *const *index, const tp_expr **out_is_inside);
/* Whether the view holds the allocation's element `at`. *out_index is then its index in the view;
 * the last such, if the view has several. */
const tp_expr *tp_place_covers(tp_core *core, const tp_place *place, const tp_expr *const *at,
                               const tp_expr *const **out_index);
/* Whether it is its whole allocation or a reshape of that. */
bool tp_place_is_reshaped_whole(const tp_place *place);
bool tp_place_may_overrun(const tp_place *place);
/* False only if no two of its elements can lie at one address. */
bool tp_place_may_overlap_itself(tp_core *core, const tp_place *place);

/* The condition that each stride exceeds all that the smaller ones reach. Dynamic strides are taken
 * to fall from the first to the last. */
const tp_expr *tp_nesting_of(tp_core *core, size_t rank, const tp_expr *const *shape,
                             const tp_expr *const *strides);
/* Whether that plainly holds. */
bool tp_strides_nest(tp_core *core, size_t rank, const tp_expr *const *shape,
                     const tp_expr *const *strides);
/* Writes `position` as a sum of multiples of `strides`, by the form of its terms. NULL if it
 * cannot. The multiples need not be within any bounds. */
const tp_expr **tp_split_by_strides(tp_core *core, const tp_expr *position, size_t rank,
                                    const tp_expr *const *strides);

#endif
