/* What the families share. The engine includes none of this. */
#ifndef TP_SWEEP_FAMILIES_COMMON_H
#define TP_SWEEP_FAMILIES_COMMON_H

#include "sweep/family.h"

extern const tp_family tp_contraction_family, tp_packing_family, tp_attention_family,
    tp_fused_family, tp_convolution_family;

/* An operand's values come from a hash of its role, so replay lines depend on these numbers. */
enum { TP_A, TP_B, TP_C = TP_MAIN_OUTPUT, TP_V, TP_EXTRA, TP_FIRST_OWN_ROLE };

/* The usual places of sizes. */
enum { TP_P_BATCH, TP_P_HEADS, TP_P_GROUP, TP_P_M, TP_P_N, TP_P_K, TP_P_KEYS, TP_P_TILE };

#define TP_BATCH_PARAM                                                                             \
  { "batch", .kind = TP_OUTER_SIZE, .one_in = 2, .clue = "it needs several batches" }
#define TP_TILE_PARAM(name)                                                                        \
  { name, .kind = TP_TILE_SIZE, .clue = tp_tile_clue }
extern const char tp_tile_clue[];

/* Flags that only some families can test. */
#define TP_SERVING_FLAGS                                                                           \
  (TP_SUPPORTS_KEY_LENGTHS | TP_SUPPORTS_QUERY_LENGTHS | TP_SUPPORTS_WINDOW |                      \
   TP_SUPPORTS_SOFT_CAP | TP_SUPPORTS_SINKS | TP_SUPPORTS_ALIBI | TP_SUPPORTS_CACHE_SCALES |       \
   TP_SUPPORTS_MASK_BROADCAST | TP_PAGED_KEYS)
#define TP_EPILOGUE_FLAGS                                                                          \
  (TP_SUPPORTS_BIAS | TP_SUPPORTS_BROADCAST_BIAS | TP_SUPPORTS_C_QUANTIZATION)
#define TP_FILTER_FLAGS                                                                            \
  (TP_SUPPORTS_FILTER_STRIDES | TP_SUPPORTS_DILATION | TP_SUPPORTS_EVEN_PADDING |                  \
   TP_SUPPORTS_ANY_PADDING)
#define TP_BLAS_FLAGS                                                                              \
  (TP_SUPPORTS_ALPHA | TP_SUPPORTS_BETA | TP_SUPPORTS_ACCUMULATE | TP_ALWAYS_ACCUMULATES |         \
   TP_SUPPORTS_C_OFFSET)

/* These refuse a contract that asks for what its op would leave untested. */
void tp_refuse_quantization(tp_arena *arena, const tp_terms *terms);
void tp_refuse_epilogue(tp_arena *arena, const tp_terms *terms);

/* Adds "f16 by f16 in f32 to f16" to the summary. */
void tp_summarize_types(tp_terms *terms);

_Noreturn void tp_refuse_shapes(tp_arena *arena);
/* Makes the grid of an operand, if the call has it, in its own order. Refuses any other shape. */
void tp_view_as(tp_arena *arena, tp_problem *problem, tp_part role, size_t rank,
                const int64_t *shape);

/* For a parameter that only a stage sets. */
int64_t tp_draw_zero(tp_chooser *chooser);
/* A zero point, often 0 or at an end of a range. */
int64_t tp_draw_zero_point(tp_chooser *chooser);

/* Two neighbouring swept sizes from `first` are large in the first 48 positions, and then the
 * first `large_count` sizes are. Returns how large. */
int64_t tp_draw_large(tp_drawing *draw, size_t position, size_t first, size_t large_count);
enum { TP_SLAB_COUNT = 48, TP_LARGE_COUNT = 64 };

/* Stages for a product of M, N and K. */
void tp_draw_large_product(tp_drawing *draw, size_t position);
void tp_draw_thin_product(tp_drawing *draw, size_t position);
void tp_draw_layer_product(tp_drawing *draw, size_t position);
enum { TP_THIN_COUNT = 80, TP_LAYER_COUNT = 10 };

/* Adds to `sums` a row of `k` values, less `a_zero`, times k rows of `n`, less `b_zero`. */
void tp_add_row_product(size_t n, size_t k, const double *a, double a_zero, const double *b,
                        double b_zero, double *restrict sums);

#endif
