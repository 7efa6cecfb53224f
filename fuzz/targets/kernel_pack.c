/* The tuned pack and unpack against the naive loops. */
#include "kernel_case.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < CHOICE_BYTES) return 0;
  const tp_dtype type = (const tp_dtype[]){TP_F32, TP_BF16, TP_I8, TP_F64}[data[1] % 4];
  const tp_contract contract =
      tuned_contract(data[0] % 2 ? TP_CONTRACT_UNPACK : TP_CONTRACT_PACK, type, type, type);
  fuzz_kernel(&contract, data, size);
  return 0;
}
