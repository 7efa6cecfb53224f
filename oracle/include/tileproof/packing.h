/* Packed matmuls in the manner of linalgx: which axes of A, B and C are the same index. */
#ifndef TILEPROOF_PACKING_H
#define TILEPROOF_PACKING_H

#include <tileproof/classify.h>
#include <tileproof/program.h>

TP_BEGIN_DECLS

typedef struct tp_packing tp_packing;

/* A packing with no axes yet. With `is_vnni`, B's last axis must be the innermost part of K, and
 * hold four bytes. */
TP_API TP_MUST_USE tp_status tp_packing_create(tp_context *ctx, bool is_vnni,
                                               tp_packing **out_packing);
/* `form` is TP_MM4D, TP_VNNI_MM2D, TP_VNNI_MM4D or TP_VNNI_BRMM3D. */
TP_API TP_MUST_USE tp_status tp_packing_create_standard(tp_context *ctx, tp_claim form,
                                                        tp_packing **out_packing);
TP_API void tp_packing_destroy(tp_packing *packing);

#define TP_NO_AXIS SIZE_MAX

/* Adds a batch loop on these axes. It is summed over if `c` is TP_NO_AXIS. */
TP_API TP_MUST_USE tp_status tp_packing_add_batch(tp_context *ctx, tp_packing *packing, size_t a,
                                                  size_t b, size_t c);
/* Adds the next less significant part of TP_CONTRACTION_M (axes of A, then of C), _N (B, C) or _K
 * (A, B). One side is a single axis, and the other lists its digits from the most significant. */
TP_API TP_MUST_USE tp_status tp_packing_add(tp_context *ctx, tp_packing *packing,
                                            tp_loop_class loop_class, const size_t *first,
                                            size_t first_count, const size_t *second,
                                            size_t second_count);

typedef struct tp_packed_axes {
  size_t count;
  const size_t *items;
} tp_packed_axes;

/* A batch loop, or a part of M, N or K. */
typedef struct tp_packing_part {
  tp_loop_class loop_class;
  tp_packed_axes axes[3]; /* Of A, B and C. Empty for an operand that the part does not index. */
} tp_packing_part;

/* The parts in the order in which they were added; NULL past the end. Valid until the next is. */
TP_API const tp_packing_part *tp_packing_part_at(const tp_packing *packing, size_t position);
TP_API bool tp_packing_is_vnni(const tp_packing *packing);

/* How many elements of B lie side by side in VNNI: 2 of 16 bits, or 4 of 8; 0 for any other type.
 * Upstream knows only bf16 and 8-bit integers. */
TP_API int64_t tp_vnni_block_size(tp_dtype type, tp_view view);

typedef enum tp_packing_rule {
  TP_PACKING_VALID = 0,
  TP_PACKING_BATCH = 1,         /* Batch loops are all summed over, or none is. */
  TP_PACKING_SINGLE_SIDE = 2,   /* One side of each part is a single axis. */
  TP_PACKING_AXES = 3,          /* Each axis of each operand is named exactly once. */
  TP_PACKING_STATIC = 4,        /* No size is dynamic. */
  TP_PACKING_OVERFLOW = 5,      /* No size is negative, and no product overflows. */
  TP_PACKING_SIZES = 6,         /* Both sides of each part, and of each batch loop, are equal. */
  TP_PACKING_VNNI = 7,          /* See tp_packing_create(). */
  TP_PACKING_ELEMENT_TYPES = 8, /* All convert to C's; for VNNI, A's is as B's but for its sign. */
} tp_packing_rule;

/* Checks the types of A, B and C, and derives the generic: its loops (batch, then the parts of M,
 * N and K), maps and body. A broken rule is TP_INVALID_INPUT, and is stored in *out_rule unless
 * that is NULL. */
TP_API TP_MUST_USE tp_status tp_packing_derive(tp_context *ctx, const tp_packing *packing,
                                               const tp_operand_type types[3], tp_nest **out_nest,
                                               tp_packing_rule *out_rule);

/* Whether `nest`, which needs operand types, is the generic of this packing under some order of
 * its loops. A nest with no body is judged without one. */
TP_API TP_MUST_USE tp_status tp_packing_matches(tp_context *ctx, const tp_packing *packing,
                                                const tp_nest *nest, tp_view view,
                                                bool *out_matches);

/* Writes the generic, and a matmul through it. Here a batch size may be dynamic, and so may the
 * most significant part of M, N or K; the matmul then takes any size there, and pads. */
TP_API TP_MUST_USE tp_status tp_packing_emit(tp_context *ctx, const tp_packing *packing,
                                             const tp_operand_type types[3],
                                             tp_program **out_program);

TP_END_DECLS

#endif
