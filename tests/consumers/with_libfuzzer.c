#include "my_sgemm.h"

#include <stdio.h>
#include <stdlib.h>
#include <tileproof/tileproof.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);
  tp_context *ctx;
  tp_case *test_case;
  tp_sweep_report *report;
  if (tp_context_create(&ctx) || tp_case_from_bytes(ctx, &contract, bytes, size, &test_case))
    abort();

  const tp_kernel_call *call = tp_case_call(test_case);
  my_sgemm(call->m, call->n, call->k, call->a.data, call->b.data, call->c.data);

  if (tp_case_judge(ctx, test_case, &report)) abort();
  if (tp_sweep_finding(report) != TP_FINDING_NONE) {
    (void)fputs(tp_sweep_text(report), stderr);
    abort();
  }
  tp_sweep_report_destroy(report);
  tp_case_destroy(test_case);
  tp_context_destroy(ctx);
  return 0;
}
