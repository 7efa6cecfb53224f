/* The tile, and the packs, that IREE's CPU back ends give an encoded matmul. docs/layouts.md has
 * the tables and the rules. */
#ifndef TILEPROOF_LAYOUT_H
#define TILEPROOF_LAYOUT_H

#include <tileproof/encoding.h>
#include <tileproof/pack.h>
#include <tileproof/program.h>

TP_BEGIN_DECLS

typedef struct tp_layout tp_layout;

/* Start from TP_LAYOUT_OPTIONS_INIT. Later releases add fields at the end only. Tiles and bounds
 * are three numbers each: M0, N0 and K0. */
typedef struct tp_layout_options {
  size_t size; /* sizeof(tp_layout_options) */
  /* "x86_64", "arm64", "riscv32", "riscv64", "vmvx", "other", or a triple. May be NULL if
   * `candidates` or `tile` is set. */
  const char *target;
  const char *features; /* "+avx,+avx2", compared literally. May be NULL. */
  tp_era rule;
  bool has_ukernels;
  const int64_t *upper_bounds; /* Drops larger candidates, as `round_dims_to` does. May be NULL. */
  const int64_t *candidates;   /* Chosen among in place of the target's. May be NULL. */
  size_t candidate_count;
  const int64_t *tile; /* Used as it is, whatever is narrow. May be NULL, or hold TP_DYNAMIC. */
} tp_layout_options;

#define TP_LAYOUT_OPTIONS_INIT                                                                     \
  { sizeof(tp_layout_options), NULL, NULL, TP_ERA_AS_SPELLED, false, NULL, NULL, 0, NULL }

/* Lays out all three operands of the encoding's op. Fails with TP_UNSUPPORTED for an op other than
 * a matmul, and with TP_INVALID_INPUT where IREE would assert or build an invalid pack. */
TP_API TP_MUST_USE tp_status tp_layout_choose(tp_context *ctx, const tp_encoding *encoding,
                                              const tp_layout_options *options,
                                              tp_layout **out_layout);
TP_API void tp_layout_destroy(tp_layout *layout);

/* What these return lives as long as the layout. */

/* M0, N0 and K0, TP_DYNAMIC where chosen at run time. NULL if the encoding is dropped: the packs
 * then tile nothing. */
TP_API const int64_t *tp_layout_tile(const tp_layout *layout);
/* Whether N is narrow, so that the result is stored as [N1, M1, N0, M0]. */
TP_API bool tp_layout_is_transposed(const tp_layout *layout);
/* One line on how the tile was chosen, or why there is none. */
TP_API const char *tp_layout_reason(const tp_layout *layout);
/* Of the LHS (0), the RHS (1) or the result (2). NULL past that. */
TP_API const tp_pack_geometry *tp_layout_pack(const tp_layout *layout, size_t operand);

/* Writes the matmul with and without this layout. With `for_all_sizes`, static sizes become
 * dynamic too. Each dynamic tile size is one more argument. TP_UNSUPPORTED if the op's maps are
 * missing or are no projected permutations. */
TP_API TP_MUST_USE tp_status tp_layout_emit(tp_context *ctx, const tp_layout *layout,
                                            bool for_all_sizes, tp_program **out_program);

TP_END_DECLS

#endif
