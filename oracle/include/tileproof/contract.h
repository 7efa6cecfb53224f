/* What a kernel promises, and the calls that the kernel oracle makes to it. */
#ifndef TILEPROOF_CONTRACT_H
#define TILEPROOF_CONTRACT_H

#include <stdbool.h>
#include <stddef.h>
#include <tileproof/status.h>
#include <tileproof/strided.h>

TP_BEGIN_DECLS

/* The operation, and the shapes of its operands. Capitals count tiles: m = M * m0, n = N * n0 and
 * k = K * k0. `v` is the contract's `vnni`. A contraction computes
 *   C = alpha * sum of (A - a_zero_point) * (B - b_zero_point) + beta * C + c_offset. */
typedef enum tp_contract_op {
  TP_CONTRACT_MATMUL = 0,       /* A [m,k]         B [k,n]              C [m,n] */
  TP_CONTRACT_BATCH_MATMUL = 1, /* A [b,m,k]       B [b,k,n]            C [b,m,n] */
  TP_CONTRACT_BATCH_REDUCE = 2, /* A [b,m,k]       B [b,k,n]            C [m,n] */
  TP_CONTRACT_MMT4D = 3,        /* A [M,K,m0,k0]   B [N,K,n0,k0]        C [M,N,m0,n0] */
  TP_CONTRACT_BATCH_MMT4D = 4,  /* As mmt4d, after a batch dimension. */
  TP_CONTRACT_MM4D = 5,         /* A [M,K,m0,k0]   B [N,K,k0,n0]        C [M,N,m0,n0] */
  TP_CONTRACT_VNNI_MM2D = 6,    /* A [m,k]         B [N,K,k0/v,n0,v]    C [m,n] */
  TP_CONTRACT_VNNI_MM4D = 7,    /* A [M,K,m0,k0]   B [N,K,k0/v,n0,v]    C [M,N,m0,n0] */
  TP_CONTRACT_VNNI_BRMM3D = 8,  /* A [b,m,k]       B [b,k/v,n,v]        C [m,n] */
  TP_CONTRACT_PACK = 9,         /* A is plain, and C is its packed form, as in linalg.pack. */
  TP_CONTRACT_UNPACK = 10,      /* A is packed, and C is its plain form. */
  /* output = softmax(scale * query . key + mask) . value, where
   *   query [batch, heads, m, k]      key   [batch, kv_heads, keys, k]
   *   mask  [batch, heads, m, keys]   value [batch, kv_heads, keys, n]
   *   output [batch, heads, m, n]     and head h uses kv head h / (heads / kv_heads). */
  TP_CONTRACT_ATTENTION = 11,
} tp_contract_op;

/* What a kernel supports. With none of these, operands are dense and row-major, C is overwritten,
 * and attention has no mask and as many kv heads as heads. */

/* Plain operands may have their last two dimensions stored in either order. */
#define TP_SUPPORTS_TRANSPOSED_A ((uint64_t)1 << 0) /* A, or query */
#define TP_SUPPORTS_TRANSPOSED_B ((uint64_t)1 << 1) /* B, or key and value */
#define TP_SUPPORTS_TRANSPOSED_C ((uint64_t)1 << 2) /* C, or output */
/* Gaps, small and huge, between the rows and batches of plain operands. Tiled operands have them
 * between batches and between rows of tiles. */
#define TP_SUPPORTS_PADDED_STRIDES ((uint64_t)1 << 3)
/* The innermost dimension of plain operands may have a stride above 1. */
#define TP_SUPPORTS_INNER_STRIDES ((uint64_t)1 << 4)
/* One A, B or mask may serve every batch, with a stride of 0. */
#define TP_SUPPORTS_BROADCAST ((uint64_t)1 << 5)
#define TP_SUPPORTS_ALPHA ((uint64_t)1 << 6)      /* Otherwise alpha is 1. */
#define TP_SUPPORTS_BETA ((uint64_t)1 << 7)       /* Any beta. At 0, C must not be read. */
#define TP_SUPPORTS_ACCUMULATE ((uint64_t)1 << 8) /* beta is 0 or 1. */
#define TP_SUPPORTS_ZERO_POINTS ((uint64_t)1 << 9)
#define TP_SUPPORTS_C_OFFSET ((uint64_t)1 << 10)      /* One value, or one a row or column. */
#define TP_SUPPORTS_PADDING_VALUE ((uint64_t)1 << 11) /* Otherwise pack pads with 0. */
#define TP_SUPPORTS_GROUPED_HEADS ((uint64_t)1 << 12)
#define TP_SUPPORTS_CAUSAL ((uint64_t)1 << 13)
#define TP_SUPPORTS_BOOLEAN_MASK ((uint64_t)1 << 14)  /* A TP_I1 byte: 1 attends, 0 does not. */
#define TP_SUPPORTS_ADDITIVE_MASK ((uint64_t)1 << 15) /* In `mask_type`; may hold -infinity. */
/* The innermost batch dimension may lie inside the rows, as heads do in [batch, m, heads, k]. */
#define TP_SUPPORTS_INTERLEAVED_BATCHES ((uint64_t)1 << 16)

/* How a kernel departs from the default rules. */

#define TP_ALWAYS_ACCUMULATES ((uint64_t)1 << 32) /* beta is always 1. */
#define TP_ASSUMES_FINITE ((uint64_t)1 << 33)     /* No NaN or infinity in or around operands. */
/* Subnormal inputs may count as 0. That is always allowed for bf16, whose instructions do it. */
#define TP_FLUSHES_SUBNORMALS ((uint64_t)1 << 34)
#define TP_NO_HUGE_STRIDES ((uint64_t)1 << 35) /* Every offset stays below 2^31 bytes. */
/* The last query, not the first, lines up with its end of the keys. */
#define TP_CAUSAL_FROM_END ((uint64_t)1 << 36)
/* A key that a boolean or causal mask hides has no effect, even if it or its value is NaN. */
#define TP_IGNORES_MASKED_KEYS ((uint64_t)1 << 37)
/* Results may differ between identical calls, within their bound. Only attention can. */
#define TP_NOT_REPEATABLE ((uint64_t)1 << 38)
#define TP_SAME_HEAD_SIZES ((uint64_t)1 << 39) /* In attention, n equals k. */
/* When alpha is 0, C may be multiplied by a beta of 0, so it is never NaN then. */
#define TP_READS_C_AT_ZERO_ALPHA ((uint64_t)1 << 40)

/* What attention gives for a query that sees no key. */
typedef enum tp_masked_rows {
  TP_MASKED_ROWS_UNSPECIFIED = 0,
  TP_MASKED_ROWS_ZERO = 1,
  TP_MASKED_ROWS_NAN = 2,
} tp_masked_rows;

/* The sizes supported. All zeros means every size, 0 included. */
typedef struct tp_size_range {
  int64_t min, max; /* A `max` of 0 means no limit. */
  int64_t multiple;
} tp_size_range;

enum { TP_BUFFER_MAX_RANK = 8, TP_CONTRACT_MAX_TILES = 4 };

/* Start from TP_CONTRACT_INIT. Later releases add fields at the end only, where 0 keeps today's
 * meaning. */
typedef struct tp_contract {
  size_t size; /* sizeof(tp_contract) */
  tp_contract_op op;
  /* Floats; integers of up to 16 bits into i32; or floats times 4- or 8-bit integer weights.
   * Attention: a is query's, b is key's and value's, c is output's. Pack and unpack take any
   * type, and may round from one float type to another. 4-bit elements lie two in a byte, the low
   * half first. */
  tp_dtype a_type, b_type, c_type;
  uint64_t flags;
  /* Sums are kept in this type or a wider one, in any order, and rounded once to `c_type`.
   * TP_DTYPE_NONE means `c_type`, but for attention at least f32. */
  tp_dtype accumulator;

  /* In elements. For pack and unpack, m and n are the plain operand's last two sizes, and `batch`
   * is each of the others. Attention always has k of at least 1. */
  tp_size_range batch, m, n, k, heads, keys;
  /* The tiles of a tiled contraction; 0 lets the sweep try many. For any other op, a hint: the
   * sweep reaches past three such tiles. */
  int64_t m0, n0, k0;
  int64_t vnni; /* 0 means as many elements of B as fill 4 bytes. */

  size_t alignment;      /* Bytes, for bases and padded strides. 0 means one element. */
  size_t readable_after; /* Bytes past the end of an input that the kernel may read. */

  /* Pack and unpack, with the attributes of linalg.pack. A `rank` of 0 lets the sweep choose all
   * of them, and a tile of 0 that tile. A dimension may be tiled twice, the later tile being the
   * finer: VNNI weights are inner_dims_pos {0, 1, 0} with inner_tiles {k0 / v, n0, v}. */
  size_t rank, tile_count;
  int64_t inner_dims_pos[TP_CONTRACT_MAX_TILES], inner_tiles[TP_CONTRACT_MAX_TILES];
  int64_t outer_dims_perm[TP_CONTRACT_MAX_TILES]; /* All zeros means the identity. */

  /* Attention. */
  tp_dtype mask_type; /* Of an additive mask. TP_DTYPE_NONE means the accumulator. */
  /* The narrowest type that the scaled query and the weights are rounded to. TP_DTYPE_NONE means
   * `a_type`. */
  tp_dtype intermediate;
  tp_masked_rows masked_rows;
  /* NULL for the shapes above. Otherwise the indexing maps of query, key, value, output and
   * optionally mask, such as "(b, m, k, j, n) -> (b, m, k)": any projected permutations that
   * classify as attention. The innermost loop of each class takes the size m, k, keys or n, and
   * is the one that causal masking compares. */
  const char *query_map, *key_map, *value_map, *output_map, *mask_map;
} tp_contract;

/* clang-format off */
#define TP_CONTRACT_INIT(op, a_type, b_type, c_type)                                               \
  { sizeof(tp_contract), op, a_type, b_type, c_type, 0, TP_DTYPE_NONE,                             \
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, 0, 0, 0, 0, 0,            \
    0, 0, {0}, {0}, {0}, TP_DTYPE_NONE, TP_DTYPE_NONE, TP_MASKED_ROWS_UNSPECIFIED,                 \
    NULL, NULL, NULL, NULL, NULL }
/* clang-format on */

/* One operand. Sizes and strides count elements. An operand that a call lacks is all zeros. */
typedef struct tp_buffer {
  void *data;
  tp_dtype type;
  size_t rank;
  int64_t shape[TP_BUFFER_MAX_RANK], strides[TP_BUFFER_MAX_RANK];
  /* For a plain operand, in the terms of BLAS: whether it is stored column by column, and the
   * stride from one row, or then column, to the next. */
  bool is_transposed;
  int64_t ld;
} tp_buffer;

/* The operand as the view that the tuned kernels and tp_array_borrow() take. */
static inline tp_strided tp_buffer_view(const tp_buffer *buffer) {
  tp_strided view = {buffer->data, buffer->type, (uint32_t)buffer->rank, {0}, {0}};
  for (size_t d = 0; d < TP_BUFFER_MAX_RANK; d++) {
    view.shape[d] = buffer->shape[d];
    view.strides[d] = buffer->strides[d];
  }
  return view;
}

/* One call of a kernel. Later releases add fields at the end only. */
typedef struct tp_kernel_call {
  size_t size; /* sizeof(tp_kernel_call) */
  const tp_contract *contract;
  int64_t batch, m, n, k; /* In elements. `batch` is 1 for an op without one. */
  tp_buffer a, b, c;

  /* Contractions. */
  int64_t m0, n0, k0, vnni;
  double alpha, beta;
  int64_t a_zero_point, b_zero_point;
  tp_buffer c_offset; /* [m, n] in C's type, with one or both strides 0. */

  /* Pack and unpack. The plain operand has the rank of `outer_dims_perm`. */
  size_t tile_count;
  int64_t inner_dims_pos[TP_CONTRACT_MAX_TILES], inner_tiles[TP_CONTRACT_MAX_TILES];
  int64_t outer_dims_perm[TP_CONTRACT_MAX_TILES];
  double padding_value;
  uint64_t padding_bits; /* The same, as an element of C. */

  /* Attention. */
  int64_t heads, kv_heads, keys;
  tp_buffer query, key, value, mask, output;
  double scale;
  bool is_causal; /* Query i then sees the keys up to i + causal_offset. */
  int64_t causal_offset;
} tp_kernel_call;

/* Runs the kernel. Returns TP_OK, or TP_UNSUPPORTED to decline a case, which is counted and never
 * passed. Any other status is a finding. */
typedef tp_status (*tp_kernel_callback)(const tp_kernel_call *call, void *user);

/* For `tileproof test --abi plugin`, a shared library exports `tileproof_plugin` with this type.
 * It gives the kernel at `position`, counted from 0, or NULL after the last. */
typedef struct tp_plugin_kernel {
  size_t size; /* sizeof(tp_plugin_kernel) */
  const char *name;
  const tp_contract *contract;
  tp_kernel_callback run;
  void *user;
} tp_plugin_kernel;
typedef const tp_plugin_kernel *tp_plugin_entry(size_t position);

TP_END_DECLS

#endif
