/* The tuned matmul, mmt4d and linalgx forms against the naive loops. */
#include "kernel_case.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < CHOICE_BYTES) return 0;
  tp_contract_op op = (tp_contract_op)(data[0] % (TP_CONTRACT_VNNI_BRMM3D + 1));
  if (op == TP_CONTRACT_BATCH_REDUCE) op = TP_CONTRACT_MATMUL;
  const type_triple t = product_types[data[1] % PRODUCT_TYPE_COUNT];
  if (op >= TP_CONTRACT_VNNI_MM2D && t.b != TP_BF16 && t.b != TP_I8) return 0;
  const tp_contract contract = tuned_contract(op, t.a, t.b, t.c);
  fuzz_kernel(&contract, data, size);
  return 0;
}
