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

  /* Products of quantized operands, with an epilogue:
   *   C = store(activation(sum of (A - A's zero point) * A's scale *
   *                               (B - B's zero point) * B's scale, plus the bias)).
   * Group g of a grouped op has the rows, or the steps of K, from group_starts[g] up to the next.
   */
  TP_CONTRACT_FUSED_MATMUL = 12,       /* A [m,k]     B [k,n]     C [m,n] */
  TP_CONTRACT_FUSED_BATCH_MATMUL = 13, /* A [b,m,k]   B [b,k,n]   C [b,m,n] */
  TP_CONTRACT_GROUPED_MATMUL = 14,     /* A [m,k]     B [g,k,n]   C [m,n], with rows in groups */
  TP_CONTRACT_GROUPED_K_MATMUL = 15,   /* A [m,k]     B [k,n]     C [g,m,n], with K in groups */
  /* A cross-correlation with the same epilogue, in `groups` of k input and n output channels:
   *   A [batch, groups * k, height, width]     B [groups * n, k, filter height, filter width]
   *   C [batch, groups * n, output height, output width]
   * A transposed operand has these shapes too, but stores its second dimension last, as in NHWC. */
  TP_CONTRACT_CONVOLUTION = 16,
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

/* Attention without indexing maps. The fields of tp_kernel_call say what each means. */
#define TP_SUPPORTS_KEY_LENGTHS ((uint64_t)1 << 17)
#define TP_SUPPORTS_QUERY_LENGTHS ((uint64_t)1 << 18)
#define TP_SUPPORTS_WINDOW ((uint64_t)1 << 19)
#define TP_SUPPORTS_SOFT_CAP ((uint64_t)1 << 20)
#define TP_SUPPORTS_SINKS ((uint64_t)1 << 21)
#define TP_SUPPORTS_ALIBI ((uint64_t)1 << 22)
#define TP_SUPPORTS_CACHE_SCALES ((uint64_t)1 << 23)   /* Otherwise both are 1. */
#define TP_SUPPORTS_MASK_BROADCAST ((uint64_t)1 << 24) /* Any of its strides may be 0. */

/* Epilogues. */
#define TP_SUPPORTS_BIAS ((uint64_t)1 << 25) /* One value for each column, or output channel. */
#define TP_SUPPORTS_BROADCAST_BIAS ((uint64_t)1 << 26) /* Varying along any of C's dimensions. */
#define TP_SUPPORTS_C_QUANTIZATION ((uint64_t)1 << 27) /* Any c_scale and c_zero_point. */

/* Convolution. TP_SUPPORTS_ZERO_POINTS gives its input one, which the padding then holds. */
#define TP_SUPPORTS_FILTER_STRIDES ((uint64_t)1 << 28)
#define TP_SUPPORTS_DILATION ((uint64_t)1 << 29)
#define TP_SUPPORTS_EVEN_PADDING ((uint64_t)1 << 30) /* As much after as before. */
#define TP_SUPPORTS_ANY_PADDING ((uint64_t)1 << 31)

/* How a kernel departs from the default rules. */

#define TP_ALWAYS_ACCUMULATES ((uint64_t)1 << 32) /* beta is always 1. */
#define TP_ASSUMES_FINITE ((uint64_t)1 << 33)     /* No NaN or infinity, but for those of masks. */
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
/* An operand is always stored the way that TP_SUPPORTS_TRANSPOSED_* would allow. */
#define TP_ALWAYS_TRANSPOSED_A ((uint64_t)1 << 41)
#define TP_ALWAYS_TRANSPOSED_B ((uint64_t)1 << 42)
#define TP_ALWAYS_TRANSPOSED_C ((uint64_t)1 << 43)
#define TP_NO_SHARED_INPUTS ((uint64_t)1 << 44) /* A and B, or key and value, never overlap. */
/* The kernel may keep what it made of B, its scales and its zero points: see `weights_id`. */
#define TP_PACKS_B_ONCE ((uint64_t)1 << 45)
#define TP_POSITIVE_SCALE ((uint64_t)1 << 46) /* Attention's scale is above 0. */
/* A mask of the lowest finite value may count as -infinity, so that a row of them sees no key. */
#define TP_LOWEST_MASK_HIDES ((uint64_t)1 << 47)
#define TP_PAGED_KEYS ((uint64_t)1 << 48) /* Always: see `page_table`. */

/* What attention gives for a query that sees no key. */
typedef enum tp_masked_rows {
  TP_MASKED_ROWS_UNSPECIFIED = 0,
  TP_MASKED_ROWS_ZERO = 1,
  TP_MASKED_ROWS_NAN = 2,
} tp_masked_rows;

/* The logarithm of the sum of exp(score) over a query's keys and its sink. */
typedef enum tp_log_sum_exp {
  TP_LOG_SUM_EXP_NONE = 0,
  TP_LOG_SUM_EXP_BASE_E = 1,
  TP_LOG_SUM_EXP_BASE_2 = 2,
} tp_log_sum_exp;

/* How many elements share a scale or a zero point. A line is a row of A or a column of B, and a
 * block is a stretch of a line. */
enum { TP_ABSENT = 1, TP_PER_TENSOR = 2, TP_PER_LINE = 4, TP_PER_BLOCK = 8 };

typedef enum tp_block_format {
  TP_FORMAT_PLAIN = 0,
  /* For a float A: the kernel scales each `block` elements so that the largest is 127, and rounds
   * them to whole numbers, as ggml does. The sweep then uses inputs that this leaves unchanged. */
  TP_FORMAT_ROUNDED_TO_8_BITS = 1,
  /* For B: ggml's blocks, which hold their own scales. B is then TP_U8 [n, bytes], with a row of
   * whole blocks for each column of the product. */
  TP_FORMAT_Q4_0 = 2,
  TP_FORMAT_Q8_0 = 3,
  TP_FORMAT_Q4_K = 4,
  TP_FORMAT_GGML_MXFP4 = 5,
} tp_block_format;

/* How A or B of a fused or grouped matmul is quantized. All zeros means not at all. */
typedef struct tp_quantization {
  /* Each is the sum of the choices that the kernel takes, such as TP_ABSENT | TP_PER_LINE. */
  uint32_t scales, zero_points;
  tp_dtype scale_type;      /* Any float type. TP_DTYPE_NONE means f32. */
  tp_dtype zero_point_type; /* TP_DTYPE_NONE means the operand's type. */
  int64_t block;            /* Steps of K in a block. 0 lets the sweep try 16 to 512. */
  int64_t block_lines;      /* Lines that share the scales of their blocks. 0 means 1. */
  int64_t absent_zero_point;
  tp_block_format format;
  bool has_whole_blocks;      /* K is a multiple of the block. */
  bool has_transposed_scales; /* Scales and zero points are stored column by column. */
  bool has_strided_scales;    /* They may be stored either way, and with gaps. */
} tp_quantization;

/* clang-format off */
#define TP_QUANTIZATION_INIT(scales, scale_type, block)                                            \
  { scales, 0, scale_type, TP_DTYPE_NONE, block, 0, 0, TP_FORMAT_PLAIN, false, false, false }
/* clang-format on */
/* The operand is TP_F4E2M1FN, or for MXFP8 an 8-bit float. NVFP4's scale for the whole tensor is
 * the inverse of `c_scale`. */
#define TP_QUANTIZATION_MX TP_QUANTIZATION_INIT(TP_PER_BLOCK, TP_F8E8M0FNU, 32)
#define TP_QUANTIZATION_NVFP4 TP_QUANTIZATION_INIT(TP_PER_BLOCK, TP_F8E4M3FN, 16)

/* The last three are for float outputs, which then get a bound of a few roundings in f32. */
typedef enum tp_activation {
  TP_ACTIVATION_NONE = 0,
  TP_ACTIVATION_RELU = 1,
  TP_ACTIVATION_CLAMP = 2,      /* To from 0 to activation_parameter. */
  TP_ACTIVATION_LEAKY_RELU = 4, /* Negative values are multiplied by activation_parameter. */
  TP_ACTIVATION_GELU = 8,
  TP_ACTIVATION_GELU_TANH = 16,
  TP_ACTIVATION_SILU = 32,
} tp_activation;

/* How a result is rounded to an integer C, which saturates. Unless it says otherwise, the zero
 * point is added afterwards. */
typedef enum tp_rounding {
  TP_ROUND_TIES_TO_EVEN = 0,
  TP_ROUND_TIES_AWAY = 1,
  TP_ROUND_TIES_UP = 2,
  TP_ROUND_SUM_TO_EVEN = 3, /* The zero point is added first. */
  TP_ROUND_ANY_TIE = 4,
  /* A fixed-point multiplier rounds twice: within a quarter of a tie, either neighbour is right. */
  TP_ROUND_TWICE = 5,
} tp_rounding;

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
   * half first. A fused op takes floats, or integers of up to 8 bits, into a float, an 8-bit
   * integer or i32. Attention's keys and values may have 8 bits. */
  tp_dtype a_type, b_type, c_type;
  uint64_t flags;
  /* Sums are kept in this type or a wider one, in any order, and rounded once to `c_type`.
   * TP_DTYPE_NONE means `c_type`, but for attention and the ops after it at least f32. */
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

  /* Fused and grouped matmuls. */
  tp_quantization a_quantization, b_quantization;
  /* Their epilogue, and that of a convolution. */
  tp_dtype bias_type;   /* TP_DTYPE_NONE means f32. */
  uint32_t activations; /* The sum of those supported besides TP_ACTIVATION_NONE. */
  tp_rounding rounding;
  /* Of a grouped matmul or a convolution. A convolution whose `groups` is all zeros has one group,
   * and a depthwise one has k of 1. Its `m` limits the output's height and width. In attention,
   * `groups` limits the heads that share a kv head, by default to 128. */
  tp_size_range groups, filter;

  /* Attention. */
  int64_t page_size; /* With TP_PAGED_KEYS. 0 lets the sweep try many. */
  tp_log_sum_exp log_sum_exp;
} tp_contract;

/* clang-format off */
#define TP_CONTRACT_INIT(op, a_type, b_type, c_type)                                               \
  { sizeof(tp_contract), op, a_type, b_type, c_type, 0, TP_DTYPE_NONE,                             \
    {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, 0, 0, 0, 0, 0,            \
    0, 0, {0}, {0}, {0}, TP_DTYPE_NONE, TP_DTYPE_NONE, TP_MASKED_ROWS_UNSPECIFIED,                 \
    NULL, NULL, NULL, NULL, NULL,                                                                  \
    TP_QUANTIZATION_INIT(0, TP_DTYPE_NONE, 0), TP_QUANTIZATION_INIT(0, TP_DTYPE_NONE, 0),          \
    TP_DTYPE_NONE, 0, TP_ROUND_TIES_TO_EVEN, {0, 0, 0}, {0, 0, 0}, 0, TP_LOG_SUM_EXP_NONE }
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

  /* Serving attention. A score is cap(scale * key_scale * query . key) + ALiBi + mask.
   * The diagonal of query i is key i + causal_offset. With TP_CAUSAL_FROM_END and lengths, it is
   * i + the sequence's key length - its query length. */
  tp_buffer key_lengths;   /* i32 [batch]. Later keys and values hold garbage. */
  tp_buffer query_lengths; /* i32 [batch]. The outputs of later queries may be anything. */
  /* i32 [batch, pages of a sequence]. Key and value are then [pages, kv_heads, page_size, size],
   * and key j of sequence s is in slot j % page_size of page page_table[s][j / page_size]. */
  tp_buffer page_table;
  int64_t page_size;
  bool has_window; /* A query sees so many keys before and after its diagonal; -1 means all. */
  int64_t window_left, window_right;
  double soft_cap; /* Unless it is 0, cap(x) is soft_cap * tanh(x / soft_cap). */
  tp_buffer sinks; /* f32 [heads]: the score of one more key, whose value is 0. */
  /* f32 [heads]. ALiBi is -slope * |diagonal - key|. The slopes are the usual ones, which fall from
   * 2^(-8 / heads) to 2^-8 if the count of heads is a power of two. */
  tp_buffer slopes;
  double key_scale, value_scale; /* With TP_SUPPORTS_CACHE_SCALES. */
  tp_buffer log_sum_exp;         /* A second output, [batch, heads, m] in the accumulator's type. */

  /* Fused and grouped matmuls. Scales and zero points have their operand's shape, with K counted in
   * blocks and lines in `block_lines`, and a stride of 0 wherever they are shared. */
  tp_buffer a_scales, b_scales, a_zero_points, b_zero_points;
  int64_t a_block, b_block, a_block_lines, b_block_lines;
  int64_t groups;
  tp_buffer group_starts; /* i32 [groups + 1], from 0 up to m or k. Groups may be empty. */
  /* With TP_PACKS_B_ONCE, calls that have the same number have the same B, though not the same m.
   */
  uint64_t weights_id;

  /* Epilogues. What is stored is the result / c_scale, rounded, plus c_zero_point. */
  tp_buffer bias; /* C's shape, with a stride of 0 wherever it is shared. */
  tp_activation activation;
  double activation_parameter;
  double c_scale; /* With TP_SUPPORTS_C_QUANTIZATION. */
  int64_t c_zero_point;

  /* Convolution: along the height, and along the width. */
  int64_t filter_strides[2], dilations[2], padding_before[2], padding_after[2];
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
