/* The tuned attention against the naive loops. */
#include "kernel_case.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < CHOICE_BYTES) return 0;
  const tp_dtype type = (const tp_dtype[]){TP_F32, TP_F16, TP_BF16}[data[1] % 3];
  tp_contract contract =
      tuned_contract(TP_CONTRACT_ATTENTION, type, type, data[0] & 1 ? TP_F32 : type);
  if (data[0] & 2) contract.flags |= TP_CAUSAL_FROM_END;
  if (data[0] & 4) contract.masked_rows = TP_MASKED_ROWS_NAN;
  if (data[0] & 8) contract.mask_type = TP_F32;
  fuzz_kernel(&contract, data, size);
  return 0;
}
