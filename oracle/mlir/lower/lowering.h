/* What the lowerings of ops are written with. The accessors check what they return and raise a
 * located TP_INVALID_INPUT, so a lowering that uses them is safe on any generic-form input. */
#ifndef TP_MLIR_LOWER_LOWERING_H
#define TP_MLIR_LOWER_LOWERING_H

#include "core/function.h"
#include "mlir/syntax/op_table.h"

/* What a function is lowered for. */
typedef enum tp_lowering_role {
  TP_ROLE_ALONE,
  TP_ROLE_BEFORE, /* What the documentation leaves in doubt is a precondition. */
  TP_ROLE_AFTER,
  TP_ROLE_GUARDED_AFTER, /* An op that may be speculated gives poison where it breaks its rules. */
} tp_lowering_role;

typedef struct tp_lowering {
  tp_context *ctx;
  tp_arena *arena;
  tp_core *core;
  tp_function *function;
  tp_lowering_role role;
  const tp_func *func; /* Whose text is being lowered: a callee while it is inlined. */
  tp_table bindings, uses;
  struct tp_memory *memory;
  struct tp_surroundings *surroundings;
  struct tp_threads *threads;              /* Of dialects/gpu/threads.h, or NULL. */
  const struct tp_structured_point *point; /* What `linalg.index` reads, or NULL. */
  const struct tp_loop_nest *nest;         /* The innermost one around, or NULL. */
  const tp_expr *lane; /* The counter of the loop over a subgroup around, or NULL. */
  const tp_ssa *mask;  /* See tp_take_mask(). */
  unsigned
      contracted_truncations; /* 1 << type for each format so far truncated under `contract`. */
  tp_table known_ranges, found_ranges, inductions, digits; /* Of wrapping.c. */
  tp_table bitcasts; /* From the tensor that one gives to the tensor that it took. */
} tp_lowering;

static inline bool tp_is_first_side(const tp_lowering *l) {
  return l->role == TP_ROLE_BEFORE || l->role == TP_ROLE_ALONE;
}

/* Values (lowering.c). A scalar may be bound and read as an expression or as a tensor of rank 0. A
 * value may be bound again, so a region may be lowered more than once. */

/* A memref has a `buffer`. Of a scalar, either of the others may be missing. */
typedef struct tp_binding {
  const tp_tensor *tensor;
  const tp_expr *scalar;
  const struct tp_memref *buffer;
} tp_binding;

tp_binding tp_binding_of(tp_lowering *l, const tp_ssa *value);
/* Of `count` operands from `first`. */
tp_binding *tp_operand_bindings(tp_lowering *l, const tp_operation *op, size_t first, size_t count);
/* For a buffer, what it holds now. */
const tp_tensor *tp_bound_tensor(tp_lowering *l, tp_binding binding);

/* Check the element type and the rank against the value's type. */
void tp_bind(tp_lowering *l, const tp_ssa *value, tp_binding to);
void tp_bind_tensor(tp_lowering *l, const tp_ssa *value, const tp_tensor *tensor);
void tp_bind_scalar(tp_lowering *l, const tp_ssa *value, const tp_expr *scalar);
/* Gives `value` what `from` has, which is of the same type. */
void tp_bind_same(tp_lowering *l, const tp_ssa *value, const tp_ssa *from);
bool tp_is_bound(const tp_lowering *l, const tp_ssa *value);
/* For a memref of scalars, what it holds now. */
const tp_tensor *tp_tensor_of(tp_lowering *l, const tp_ssa *value);
const tp_expr *tp_scalar_of(tp_lowering *l, const tp_ssa *value);

const tp_type *tp_operand_type(tp_lowering *l, const tp_operation *op, size_t position);
const tp_type *tp_result_type(tp_lowering *l, const tp_operation *op, size_t position);
/* Of any modelled type. */
const tp_tensor *tp_operand(tp_lowering *l, const tp_operation *op, size_t position);
/* A memref counts as a tensor, in an op whose row lets it have one. */
const tp_tensor *tp_operand_of_kind(tp_lowering *l, const tp_operation *op, size_t position,
                                    tp_type_kind kind);
/* A scalar of type `dtype`. An index comes wrapped. */
const tp_expr *tp_scalar_operand(tp_lowering *l, const tp_operation *op, size_t position,
                                 tp_dtype dtype);
/* `count` operands of type index, from `first`. */
const tp_expr **tp_index_operands(tp_lowering *l, const tp_operation *op, size_t first,
                                  size_t count);
/* The integer list `name`, each TP_DYNAMIC replaced by the index operand (*next_operand)++. */
tp_exprs tp_mixed_list(tp_lowering *l, const tp_operation *op, const char *name,
                       size_t *next_operand);
void tp_check_operand_count(tp_lowering *l, const tp_operation *op, size_t count);
void tp_check_same_type(tp_lowering *l, const tp_operation *op, const tp_type *a, const tp_type *b);

/* Binds a result. Where its type has a static size, requires the tensor to have that size, and
 * gives the value that constant as its size. */
void tp_set_result(tp_lowering *l, const tp_operation *op, size_t position,
                   const tp_tensor *tensor);
void tp_set_scalar_result(tp_lowering *l, const tp_operation *op, size_t position,
                          const tp_expr *scalar);

/* The same for all the results, each of any kind. */
void tp_set_results(tp_lowering *l, const tp_operation *op, const tp_binding *values);
/* `shape` with the static sizes of `type`, which it is required to have. */
const tp_expr **tp_stated_shape(tp_lowering *l, const tp_type *type, size_t rank,
                                const tp_expr *const *shape);

/* The value that the function's types were made for. Asking makes the function depend on it. */
int64_t tp_vscale(tp_lowering *l);

/* A precondition in `before` only: where MLIR's documentation leaves room, no alarm is raised. */
#define TP_PRESUME(l, ...)                                                                         \
  ((l)->role == TP_ROLE_BEFORE ? tp_require((l)->function, __VA_ARGS__) : (void)0)

/* Shapes (shapes.c) */

/* The sizes of `type`, each `?` taken from the index operand (*next_operand)++ and required not to
 * be negative. With a NULL `next_operand` the type must be static. */
const tp_expr **tp_shape_of_type(tp_lowering *l, const tp_operation *op, const tp_type *type,
                                 size_t *next_operand);
/* Requires it not to be negative. */
void tp_require_size(tp_lowering *l, const tp_expr *size);
/* Requires two sizes to be equal, and gives the constant one, or else `preferred`. */
const tp_expr *tp_same_size(tp_lowering *l, const tp_expr *preferred, const tp_expr *other);
/* Raises unless two sizes of types could be equal at run time. */
void tp_check_static_sizes(tp_lowering *l, const tp_operation *op, int64_t a, int64_t b);
/* Enters, and leaves, the range of each of `indices`. */
void tp_enter_ranges(tp_lowering *l, size_t rank, const tp_expr *const *indices,
                     const tp_expr *const *shape);
void tp_leave_ranges(tp_lowering *l, size_t rank);
/* The same elements under `shape`, which is known to equal the tensor's. */
const tp_tensor *tp_with_shape(tp_core *core, const tp_tensor *tensor, const tp_expr *const *shape);
/* `tensor` with `value` as its element `index`. */
const tp_tensor *tp_with_element(tp_core *core, const tp_tensor *tensor,
                                 const tp_expr *const *index, const tp_expr *value);
const tp_expr *tp_product(tp_core *core, size_t rank, const tp_expr *const *shape);
/* Row-major. */
const tp_expr *tp_linearize(tp_core *core, size_t rank, const tp_expr *const *index,
                            const tp_expr *const *shape);
const tp_expr **tp_delinearize(tp_core *core, const tp_expr *position, size_t rank,
                               const tp_expr *const *shape);
/* The same elements in row-major order under `shape`, which has as many. */
const tp_tensor *tp_reshape(tp_core *core, const tp_tensor *tensor, size_t rank,
                            const tp_expr *const *shape);

/* Regions (lower.c) */

/* Region `position` of `op`, checked to have `argument_count` arguments. */
const tp_region *tp_op_region(tp_lowering *l, const tp_operation *op, size_t position,
                              size_t argument_count);
/* Lowers the ops of a region whose arguments are bound, and restores core->loc. Gives the
 * terminator, not lowered, or NULL if there is none. */
const tp_operation *tp_lower_region(tp_lowering *l, const tp_region *region);
/* The same for one block of a region. */
const tp_operation *tp_lower_block(tp_lowering *l, const tp_region *block);
/* As tp_lower_region(), for a region of `op` that must end in the op `terminator` with `count`
 * operands. Where `count` is 0 it may be missing, and the result is then NULL. */
const tp_operation *tp_lower_body(tp_lowering *l, const tp_operation *op, const tp_region *region,
                                  const char *terminator, size_t count);
/* The body of a function whose arguments are bound. Gives its return op, checked. */
const tp_operation *tp_lower_func_body(tp_lowering *l, const tp_func *func);
/* Raises unless the function, all that it calls and their attributes can be lowered (survey.c). */
void tp_check_lowerable(tp_arena *arena, const tp_func *func);
/* One op that is not a terminator. */
void tp_lower_operation(tp_lowering *l, const tp_operation *op);
/* The same, with no regard to the threads that run it. */
void tp_lower_once(tp_lowering *l, const tp_operation *op);

/* Affine maps (dialects/affine/maps.c) */

/* The results of `map`, given its dims and then its symbols. Requires divisors to be positive. */
const tp_expr **tp_apply_map(tp_lowering *l, const tp_affine_map *map,
                             const tp_expr *const *inputs);

/* The same on the operands from `first`, as an op of the affine dialect computes it: on 64 bits. */
const tp_expr **tp_apply_map_to_operands(tp_lowering *l, const tp_operation *op,
                                         const tp_affine_map *map, size_t first);

/* Slices (dialects/tensor/slice.c) */

typedef struct tp_slice {
  size_t rank;
  const tp_expr *const *offsets, *const *sizes, *const *strides;
  const bool *is_dropped; /* Unit dimensions that the slice's own type leaves out. */
} tp_slice;

/* The custom form of tensor.insert_slice without a result, as tensor.parallel_insert_slice is. */
void tp_parse_slice_insertion(struct tp_parser *p, tp_operation *op);
/* The slice that an op of that form writes: operand 0 goes into operand 1, whose value is `whole`.
 * Checks the types, and requires the slice to be in bounds and to have operand 0's sizes. */
tp_slice tp_inserted_slice(tp_lowering *l, const tp_operation *op, const tp_tensor *whole);
/* Whether the slice covers `index` of the whole. *out_part_index is then its index in the part. */
const tp_expr *tp_slice_covers(tp_core *core, const tp_slice *slice, const tp_expr *const *index,
                               const tp_expr ***out_part_index);

#endif
