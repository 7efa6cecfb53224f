#include "adapter.h"

const type_triple product_types[PRODUCT_TYPE_COUNT] = {
    {TP_F32, TP_F32, TP_F32}, {TP_F64, TP_F64, TP_F64},   {TP_F16, TP_F16, TP_F32},
    {TP_F16, TP_F16, TP_F16}, {TP_BF16, TP_BF16, TP_F32}, {TP_BF16, TP_BF16, TP_BF16},
    {TP_I8, TP_I8, TP_I32},   {TP_U8, TP_I8, TP_I32},     {TP_I16, TP_I16, TP_I32}};

bool isa_runs(tp_isa isa) {
  return tp_isa_query(isa) == TP_ISA_NATIVE || tp_isa_query(isa) == TP_ISA_EMULATED;
}

tp_contract tuned_contract(tp_contract_op op, tp_dtype a, tp_dtype b, tp_dtype c) {
  tp_contract contract = TP_CONTRACT_INIT(op, a, b, c);
  contract.flags = TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_TRANSPOSED_C |
                   TP_SUPPORTS_PADDED_STRIDES | TP_SUPPORTS_INNER_STRIDES | TP_SUPPORTS_BROADCAST |
                   TP_SUPPORTS_INTERLEAVED_BATCHES;
  if (op == TP_CONTRACT_ATTENTION) {
    contract.flags |= TP_SUPPORTS_GROUPED_HEADS | TP_SUPPORTS_CAUSAL | TP_SUPPORTS_BOOLEAN_MASK |
                      TP_SUPPORTS_ADDITIVE_MASK | TP_IGNORES_MASKED_KEYS;
    contract.intermediate = TP_F32;
    contract.mask_type = a;
    contract.masked_rows = TP_MASKED_ROWS_ZERO;
  } else if (op == TP_CONTRACT_PACK || op == TP_CONTRACT_UNPACK) {
    contract.flags |= TP_SUPPORTS_PADDING_VALUE;
  } else {
    contract.flags |= TP_SUPPORTS_ACCUMULATE;
    if (c == TP_F16 || c == TP_BF16) contract.accumulator = TP_F32;
  }
  return contract;
}

static tp_status attend(const tp_kernel_call *call, tp_launch *launch) {
  const tp_strided query = tp_buffer_view(&call->query), key = tp_buffer_view(&call->key);
  const tp_strided value = tp_buffer_view(&call->value), mask = tp_buffer_view(&call->mask);
  const tp_strided out = tp_buffer_view(&call->output);
  const tp_attention_rules rules = {.size = sizeof rules,
                                    .scale = (float)call->scale,
                                    .causal = call->is_causal,
                                    .nan_for_masked_rows =
                                        call->contract->masked_rows == TP_MASKED_ROWS_NAN,
                                    .causal_offset = call->causal_offset};
  return tp_attention(&query, &key, &value, mask.rank ? &mask : NULL, &out, &rules, launch);
}

static tp_status multiply_prepacked(const tp_kernel_call *call, tp_launch *launch) {
  const tp_strided a = tp_buffer_view(&call->a), b = tp_buffer_view(&call->b),
                   c = tp_buffer_view(&call->c);
  tp_weights *weights = NULL;
  tp_status status = tp_weights_create(&b, a.type, launch, &weights);
  if (status == TP_OK)
    status = tp_matmul_weights(&a, weights, &c,
                               call->beta == 0 ? TP_STORE_OVERWRITE : TP_STORE_ACCUMULATE, launch);
  tp_weights_destroy(weights);
  return status;
}

static tp_status dispatch(const tp_kernel_call *call, tp_launch *launch) {
  const tp_strided a = tp_buffer_view(&call->a), b = tp_buffer_view(&call->b),
                   c = tp_buffer_view(&call->c);
  const tp_store_mode store = call->beta == 0 ? TP_STORE_OVERWRITE : TP_STORE_ACCUMULATE;
  switch (call->contract->op) {
  case TP_CONTRACT_MATMUL:
  case TP_CONTRACT_BATCH_MATMUL: return tp_matmul(&a, &b, &c, store, launch);
  case TP_CONTRACT_MMT4D:
  case TP_CONTRACT_BATCH_MMT4D: return tp_mmt4d(&a, &b, &c, store, launch);
  case TP_CONTRACT_MM4D: return tp_mm4d(&a, &b, &c, store, launch);
  case TP_CONTRACT_VNNI_MM2D: return tp_vnni_mm2d(&a, &b, &c, store, launch);
  case TP_CONTRACT_VNNI_MM4D: return tp_vnni_mm4d(&a, &b, &c, store, launch);
  case TP_CONTRACT_VNNI_BRMM3D: return tp_vnni_brmm3d(&a, &b, &c, store, launch);
  case TP_CONTRACT_PACK:
    return tp_pack(&a, &c, call->inner_dims_pos, call->outer_dims_perm, &call->padding_bits,
                   launch);
  case TP_CONTRACT_UNPACK:
    return tp_unpack(&a, &c, call->inner_dims_pos, call->outer_dims_perm, launch);
  case TP_CONTRACT_ATTENTION: return attend(call, launch);
  default: return TP_INVALID_INPUT;
  }
}

tp_status call_tuned_kernel(const tp_kernel_call *call, void *user) {
  adapter *self = user;
  tp_launch launch = {.size = sizeof launch, .isa = self->isa, .threads = self->threads};
  const bool prepacks = self->prepacks && call->contract->op == TP_CONTRACT_MATMUL;
  const tp_status status = prepacks ? multiply_prepacked(call, &launch) : dispatch(call, &launch);
  self->calls_on_isa += launch.ran && launch.ran_isa == self->isa;
  for (size_t i = 0; tp_microkernel_at(i); i++)
    if (tp_microkernel_at(i)->name == launch.ran) self->microkernels_run |= UINT64_C(1) << i;
  /* The oracle would take TP_UNSUPPORTED for a case that was declined, and none may be. */
  return status == TP_OK ? TP_OK : TP_INTERNAL_ERROR;
}
