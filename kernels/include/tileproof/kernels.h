/* Tuned pack, matmul and attention kernels (tileproof::kernels).
 *
 * Every kernel here:
 * - touches only the elements that its views name, so operands need no padding;
 * - checks its arguments first and writes nothing unless it returns TP_OK. TP_INVALID_INPUT means
 *   bad shapes, strides or pointers; TP_UNSUPPORTED means types that have no kernel, or an
 *   instruction set that cannot run here; TP_NO_MEMORY means no scratch space;
 * - gives the same bits for any number of threads, and may be called from several threads at once;
 * - needs an output that shares no element with an input. Only evident overlaps are refused. */
#ifndef TILEPROOF_KERNELS_H
#define TILEPROOF_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <tileproof/status.h>
#include <tileproof/strided.h>

TP_BEGIN_DECLS

/* ---- Operands ---- */

/* A row-major view without gaps. A bad rank or shape is reported by the kernel that gets it. */
TP_API tp_strided tp_strided_dense(const void *data, tp_dtype type, size_t rank,
                                   const int64_t *shape);
TP_API tp_strided tp_strided_matrix(const void *data, tp_dtype type, int64_t rows, int64_t columns,
                                    int64_t row_stride, int64_t column_stride);

/* ---- Choosing a path, and learning which one ran ---- */

typedef enum tp_isa {
  TP_ISA_BEST = 0, /* Everything that this CPU has. */
  TP_ISA_PORTABLE = 1,
  TP_ISA_AVX2 = 2,   /* With FMA and F16C. */
  TP_ISA_AVX512 = 3, /* F, BW and DQ. */
  TP_ISA_AVX512_VNNI = 4,
  TP_ISA_AVX_VNNI = 5,
  TP_ISA_AVX512_BF16 = 6,
  TP_ISA_NEON = 7,
  TP_ISA_NEON_DOTPROD = 8,
  TP_ISA_NEON_I8MM = 9,
} tp_isa;

typedef enum tp_isa_support {
  TP_ISA_NOT_BUILT = 0, /* For another architecture. */
  TP_ISA_NOT_ON_CPU = 1,
  TP_ISA_NATIVE = 2,
  TP_ISA_EMULATED = 3, /* Built against SIMDe, for testing. */
} tp_isa_support;

/* "best", "avx2", "neon_i8mm", ...; NULL past the last instruction set. */
TP_API const char *tp_isa_name(tp_isa isa);
TP_API tp_isa_support tp_isa_query(tp_isa isa);

/* How to run one call, and what became of it. Start from TP_LAUNCH_INIT; NULL means the same. */
typedef struct tp_launch {
  size_t size;
  /* Use only this instruction set and those that it builds on. */
  tp_isa isa;
  /* At most this many threads; 0 leaves it to OpenMP. Small jobs use fewer. */
  int threads;

  /* Set by the call; the strings are static. */
  tp_isa ran_isa;      /* The instruction set of the inner loop. */
  const char *ran;     /* Its microkernel, "copy" for pack and unpack, or NULL if none ran. */
  const char *problem; /* Why the call failed, or NULL. */
} tp_launch;

#define TP_LAUNCH_INIT                                                                             \
  { sizeof(tp_launch), TP_ISA_BEST, 0, TP_ISA_BEST, NULL, NULL }

/* A row of the table that drives dispatch. Later releases may add fields at the end. */
typedef struct tp_microkernel {
  const char *name;
  tp_isa isa;
  tp_dtype lhs, rhs;
  int k0;    /* How many steps of K lie side by side. */
  int lanes; /* It runs tiles whose N0 is a multiple of this, with any M0. */
} tp_microkernel;

/* The microkernels built for this architecture, in order of preference; NULL past the last. */
TP_API const tp_microkernel *tp_microkernel_at(size_t index);

/* ---- Matrix products ----
 *
 *   lhs, rhs      out
 *   f32, f32      f32
 *   f64, f64      f64
 *   f16, f16      f32 or f16
 *   bf16, bf16    f32 or bf16
 *   i8, i8        i32
 *   u8, i8        i32
 *   i16, i16      i32
 *
 * Integer results are exact modulo 2^32. A 16-bit result is summed in f32 and rounded once. Float
 * sums are in no fixed order. TP_ISA_AVX512_BF16 takes subnormal bf16 inputs and sums for zero, as
 * its instruction does. */

typedef enum tp_store_mode {
  TP_STORE_OVERWRITE = 0,  /* out = product; out is not read. */
  TP_STORE_ACCUMULATE = 1, /* out += product */
} tp_store_mode;

/* lhs is MxK, rhs is KxN and out is MxN; or all three have a batch dimension in front. Transpose
 * or broadcast an operand through its strides. */
TP_API TP_MUST_USE tp_status tp_matmul(const tp_strided *lhs, const tp_strided *rhs,
                                       const tp_strided *out, tp_store_mode store,
                                       tp_launch *launch);

/* A KxN right-hand side, packed once for many products. It is a copy, which never changes, so
 * several threads may use it at once. */
typedef struct tp_weights tp_weights;

/* For left-hand sides of `lhs_type`, and for calls with this launch's `isa`. */
TP_API TP_MUST_USE tp_status tp_weights_create(const tp_strided *rhs, tp_dtype lhs_type,
                                               tp_launch *launch, tp_weights **out_weights);
/* NULL is ignored. */
TP_API void tp_weights_destroy(tp_weights *weights);
/* As tp_matmul(). lhs and out may have a batch dimension, over which the weights are shared. */
TP_API TP_MUST_USE tp_status tp_matmul_weights(const tp_strided *lhs, const tp_weights *weights,
                                               const tp_strided *out, tp_store_mode store,
                                               tp_launch *launch);

/* linalg.mmt4d: lhs is M1xK1xM0xK0, rhs is N1xK1xN0xK0 and out is M1xN1xM0xN0. With a batch
 * dimension in front of all three it is linalg.batch_mmt4d. Tiles that fit a microkernel are
 * multiplied in place; any others are rearranged in scratch memory first. */
TP_API TP_MUST_USE tp_status tp_mmt4d(const tp_strided *lhs, const tp_strided *rhs,
                                      const tp_strided *out, tp_store_mode store,
                                      tp_launch *launch);

/* The four linalgx forms. V is 2 for bf16 and 4 for 8-bit integers; the VNNI forms take no other
 * types.
 *                     lhs          rhs          out
 *   tp_mm4d           M,K,m,k      N,K,k,n      M,N,m,n
 *   tp_vnni_mm2d      M,K*k*V      N,K,k,n,V    M,N*n
 *   tp_vnni_mm4d      M,K,m,k*V    N,K,k,n,V    M,N,m,n
 *   tp_vnni_brmm3d    B,M,K*V      B,K,N,V      M,N (summed over B) */
TP_API TP_MUST_USE tp_status tp_mm4d(const tp_strided *lhs, const tp_strided *rhs,
                                     const tp_strided *out, tp_store_mode store, tp_launch *launch);
TP_API TP_MUST_USE tp_status tp_vnni_mm2d(const tp_strided *lhs, const tp_strided *rhs,
                                          const tp_strided *out, tp_store_mode store,
                                          tp_launch *launch);
TP_API TP_MUST_USE tp_status tp_vnni_mm4d(const tp_strided *lhs, const tp_strided *rhs,
                                          const tp_strided *out, tp_store_mode store,
                                          tp_launch *launch);
TP_API TP_MUST_USE tp_status tp_vnni_brmm3d(const tp_strided *lhs, const tp_strided *rhs,
                                            const tp_strided *out, tp_store_mode store,
                                            tp_launch *launch);

/* ---- Pack and unpack ---- */

/* linalg.pack, for elements of any type that fills 1, 2, 4 or 8 bytes. `packed` has one more
 * dimension than `plain` for each entry of inner_dims_pos, and those last dimensions are the tile
 * sizes. outer_dims_perm has plain->rank entries, or is NULL for the identity. `padding` points to
 * one element, or is NULL if every tile is whole.
 *
 * A dimension may be named twice, which tiles its tiles: KxN becomes the VNNI layout N1xK1xkxnxV
 * with inner_dims_pos {0, 1, 0} and outer_dims_perm {1, 0}. */
TP_API TP_MUST_USE tp_status tp_pack(const tp_strided *plain, const tp_strided *packed,
                                     const int64_t *inner_dims_pos, const int64_t *outer_dims_perm,
                                     const void *padding, tp_launch *launch);
/* linalg.unpack, the inverse with the same attributes. It does not read the padding. */
TP_API TP_MUST_USE tp_status tp_unpack(const tp_strided *packed, const tp_strided *plain,
                                       const int64_t *inner_dims_pos,
                                       const int64_t *outer_dims_perm, tp_launch *launch);

/* ---- Attention ---- */

typedef struct tp_attention_rules {
  size_t size;
  float scale;              /* Multiplies the scores, before any mask is added. */
  bool causal;              /* Query i sees key j only if j <= i + causal_offset. */
  bool nan_for_masked_rows; /* A query that sees no key gives NaN; otherwise it gives zeros. */
  int64_t causal_offset;
} tp_attention_rules;

#define TP_ATTENTION_RULES_INIT                                                                    \
  { sizeof(tp_attention_rules), 1.0F, false, false, 0 }

/* out = softmax(scale * query . key^T + mask) . value, computed in f32 with scratch memory that
 * does not grow with the number of queries or keys.
 *
 *   query  B x H x M x K1      key    B x G x K2 x K1      mask  B x H x M x K2, or NULL
 *   out    B x H x M x N       value  B x G x K2 x N
 *
 * B, or B and the heads, may be left out of all of them. H is a multiple of G, and query head h
 * uses key head h / (H / G). query, key and value share one type: f32, f16 or bf16. out, and an
 * additive mask, may have any of the three. An i1 mask takes a byte per element and keeps the keys
 * whose low bit is set. A key that is masked out, or whose mask is -inf, has no effect even if it
 * or its value is NaN. */
TP_API TP_MUST_USE tp_status tp_attention(const tp_strided *query, const tp_strided *key,
                                          const tp_strided *value, const tp_strided *mask,
                                          const tp_strided *out, const tp_attention_rules *rules,
                                          tp_launch *launch);

TP_END_DECLS

#endif
