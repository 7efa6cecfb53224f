/* Where the fields of the public structs lie, and what the constants are, so that the Python side
 * repeats no layout and no number. */
#include <tileproof/tileproof.h>

typedef struct tp_python_field {
  const char *record, *name;
  uint64_t offset; /* Or a constant's value. */
  char kind;       /* A code of Python's `struct`, or `s` for a string and `b` for a tp_buffer. */
} tp_python_field;

/* clang-format off */
#define KIND(value)                                                                                \
  _Generic(value, bool: '?', unsigned: 'I', int64_t: 'q', uint64_t: 'Q', double: 'd',              \
           const char *: 's', tp_buffer: 'b', default: 'P')
#define FIELD(record, name) {#record, #name, offsetof(tp_##record, name), KIND((tp_##record){0}.name)}
#define SIZE(record) {"sizes", #record, sizeof(tp_##record), 0}
#define CONSTANT(name) {"constants", #name, TP_##name, 0}
/* clang-format on */

#define TERM(name) FIELD(contract, name)
#define RANGE(name) TERM(name.min), TERM(name.max), TERM(name.multiple)
#define QUANTIZATION(side)                                                                         \
  TERM(side.scales), TERM(side.zero_points), TERM(side.scale_type), TERM(side.zero_point_type),    \
      TERM(side.block), TERM(side.block_lines), TERM(side.absent_zero_point), TERM(side.format),   \
      TERM(side.has_whole_blocks), TERM(side.has_transposed_scales), TERM(side.has_strided_scales)
#define TERMS(name) TERM(name[0]), TERM(name[1]), TERM(name[2]), TERM(name[3])
#define GIVEN(name) FIELD(kernel_call, name)
#define PAIR(name) GIVEN(name[0]), GIVEN(name[1])
#define FOUR(name) PAIR(name), GIVEN(name[2]), GIVEN(name[3])
#define OPTION(name) FIELD(sweep_options, name)
#define FAULT(name) FIELD(kernel_fault, name)
#define CHECKED(name) FIELD(result_check, name)
#define OP(name) CONSTANT(CONTRACT_##name)
#define SUPPORTS(name) CONSTANT(SUPPORTS_##name)

/* clang-format off */
/* Ends at a NULL name. */
TP_API const tp_python_field tp_python_fields[] = {
    SIZE(contract), SIZE(sweep_options),
    TERM(op), TERM(a_type), TERM(b_type), TERM(c_type), TERM(flags), TERM(accumulator),
    RANGE(batch), RANGE(m), RANGE(n), RANGE(k), RANGE(heads), RANGE(keys), RANGE(groups),
    RANGE(filter), TERM(m0), TERM(n0), TERM(k0), TERM(vnni), TERM(mask_type), TERM(intermediate),
    TERM(masked_rows), QUANTIZATION(a_quantization), QUANTIZATION(b_quantization), TERM(bias_type),
    TERM(activations), TERM(rounding), TERM(page_size), TERM(log_sum_exp),
    TERM(alignment), TERM(readable_after), TERM(rank), TERM(tile_count), TERMS(inner_dims_pos),
    TERMS(inner_tiles), TERMS(outer_dims_perm), TERM(query_map), TERM(key_map), TERM(value_map),
    TERM(output_map), TERM(mask_map),

    GIVEN(batch), GIVEN(m), GIVEN(n), GIVEN(k), GIVEN(a), GIVEN(b), GIVEN(c), GIVEN(m0), GIVEN(n0),
    GIVEN(k0), GIVEN(vnni), GIVEN(alpha), GIVEN(beta), GIVEN(a_zero_point), GIVEN(b_zero_point),
    GIVEN(c_offset), GIVEN(tile_count), FOUR(inner_dims_pos), FOUR(inner_tiles),
    FOUR(outer_dims_perm), GIVEN(padding_value), GIVEN(heads), GIVEN(kv_heads), GIVEN(keys),
    GIVEN(query), GIVEN(key), GIVEN(value), GIVEN(mask), GIVEN(output), GIVEN(scale),
    GIVEN(is_causal), GIVEN(causal_offset), GIVEN(key_lengths), GIVEN(query_lengths),
    GIVEN(page_table), GIVEN(page_size), GIVEN(has_window), GIVEN(window_left), GIVEN(window_right),
    GIVEN(soft_cap), GIVEN(sinks), GIVEN(slopes), GIVEN(key_scale), GIVEN(value_scale),
    GIVEN(log_sum_exp), GIVEN(a_scales), GIVEN(b_scales), GIVEN(a_zero_points), GIVEN(b_zero_points),
    GIVEN(a_block), GIVEN(b_block), GIVEN(a_block_lines), GIVEN(b_block_lines), GIVEN(groups),
    GIVEN(group_starts), GIVEN(weights_id), GIVEN(bias), GIVEN(activation),
    GIVEN(activation_parameter), GIVEN(c_scale), GIVEN(c_zero_point), PAIR(filter_strides),
    PAIR(dilations), PAIR(padding_before), PAIR(padding_after), GIVEN(padding_bits),

    FIELD(buffer, data), FIELD(buffer, type), FIELD(buffer, rank), FIELD(buffer, shape[0]),
    FIELD(buffer, strides[0]),
    OPTION(seed), OPTION(effort), OPTION(replay), OPTION(hang_seconds), OPTION(max_findings),
    OPTION(flags),
    FAULT(evidence), FAULT(cause), FAULT(description), FAULT(map), FAULT(replay), FAULT(found_as),
    FAULT(finding),
    CHECKED(verdict), CHECKED(summary), CHECKED(details), CHECKED(element_verdicts),

    OP(MATMUL), OP(BATCH_MATMUL), OP(BATCH_REDUCE), OP(MMT4D), OP(BATCH_MMT4D), OP(MM4D),
    OP(VNNI_MM2D), OP(VNNI_MM4D), OP(VNNI_BRMM3D), OP(PACK), OP(UNPACK), OP(ATTENTION),
    OP(FUSED_MATMUL), OP(FUSED_BATCH_MATMUL), OP(GROUPED_MATMUL), OP(GROUPED_K_MATMUL),
    OP(CONVOLUTION),
    SUPPORTS(TRANSPOSED_A), SUPPORTS(TRANSPOSED_B), SUPPORTS(PADDED_STRIDES), SUPPORTS(INNER_STRIDES),
    SUPPORTS(BROADCAST), SUPPORTS(ALPHA), SUPPORTS(BETA), SUPPORTS(ACCUMULATE), SUPPORTS(ZERO_POINTS),
    SUPPORTS(C_OFFSET), SUPPORTS(PADDING_VALUE), SUPPORTS(GROUPED_HEADS), SUPPORTS(CAUSAL),
    SUPPORTS(BOOLEAN_MASK), SUPPORTS(ADDITIVE_MASK), SUPPORTS(INTERLEAVED_BATCHES),
    SUPPORTS(KEY_LENGTHS), SUPPORTS(QUERY_LENGTHS), SUPPORTS(WINDOW), SUPPORTS(SOFT_CAP),
    SUPPORTS(SINKS), SUPPORTS(ALIBI), SUPPORTS(CACHE_SCALES), SUPPORTS(MASK_BROADCAST),
    SUPPORTS(BIAS), SUPPORTS(BROADCAST_BIAS), SUPPORTS(C_QUANTIZATION), SUPPORTS(FILTER_STRIDES),
    SUPPORTS(DILATION), SUPPORTS(EVEN_PADDING), SUPPORTS(ANY_PADDING), SUPPORTS(TRANSPOSED_C),
    CONSTANT(READS_C_AT_ZERO_ALPHA), CONSTANT(ALWAYS_TRANSPOSED_C), CONSTANT(SWEEP_ISOLATE),
    CONSTANT(MASKED_ROWS_UNSPECIFIED), CONSTANT(LOG_SUM_EXP_NONE), CONSTANT(FORMAT_PLAIN),
    CONSTANT(ACTIVATION_NONE),
    CONSTANT(ALWAYS_ACCUMULATES), CONSTANT(ASSUMES_FINITE), CONSTANT(FLUSHES_SUBNORMALS),
    CONSTANT(NO_HUGE_STRIDES), CONSTANT(CAUSAL_FROM_END), CONSTANT(IGNORES_MASKED_KEYS),
    CONSTANT(NOT_REPEATABLE), CONSTANT(SAME_HEAD_SIZES), CONSTANT(ALWAYS_TRANSPOSED_A),
    CONSTANT(ALWAYS_TRANSPOSED_B), CONSTANT(NO_SHARED_INPUTS), CONSTANT(PACKS_B_ONCE),
    CONSTANT(POSITIVE_SCALE), CONSTANT(LOWEST_MASK_HIDES), CONSTANT(PAGED_KEYS),
    CONSTANT(MASKED_ROWS_ZERO), CONSTANT(MASKED_ROWS_NAN), CONSTANT(LOG_SUM_EXP_BASE_E),
    CONSTANT(LOG_SUM_EXP_BASE_2), CONSTANT(ABSENT), CONSTANT(PER_TENSOR), CONSTANT(PER_LINE),
    CONSTANT(PER_BLOCK), CONSTANT(FORMAT_ROUNDED_TO_8_BITS), CONSTANT(FORMAT_Q4_0),
    CONSTANT(FORMAT_Q8_0), CONSTANT(FORMAT_Q4_K), CONSTANT(FORMAT_GGML_MXFP4),
    CONSTANT(ACTIVATION_RELU), CONSTANT(ACTIVATION_CLAMP), CONSTANT(ACTIVATION_LEAKY_RELU),
    CONSTANT(ACTIVATION_GELU), CONSTANT(ACTIVATION_GELU_TANH), CONSTANT(ACTIVATION_SILU),
    CONSTANT(ROUND_TIES_TO_EVEN), CONSTANT(ROUND_TIES_AWAY), CONSTANT(ROUND_TIES_UP),
    CONSTANT(ROUND_SUM_TO_EVEN), CONSTANT(ROUND_ANY_TIE), CONSTANT(ROUND_TWICE),
    CONSTANT(F64), CONSTANT(F32), CONSTANT(F16), CONSTANT(BF16), CONSTANT(F8E5M2), CONSTANT(F8E4M3FN),
    CONSTANT(F8E5M2FNUZ), CONSTANT(F8E4M3FNUZ), CONSTANT(F4E2M1FN), CONSTANT(F8E8M0FNU), CONSTANT(I1),
    CONSTANT(I4), CONSTANT(I8), CONSTANT(I16), CONSTANT(I32), CONSTANT(I64), CONSTANT(U4), CONSTANT(U8),
    CONSTANT(U16), CONSTANT(U32), CONSTANT(U64), CONSTANT(INDEX),
    CONSTANT(UNSUPPORTED), CONSTANT(INTERNAL_ERROR), CONSTANT(CHECK_FAILED),
    CONSTANT(CHECK_INCONCLUSIVE),
    {0}};
/* clang-format on */
