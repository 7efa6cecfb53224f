#include "my_sgemm.h"

#include <tileproof/gtest.h>

static void Run(const tp_kernel_call &call, int64_t k) {
  my_sgemm(call.m, call.n, k, static_cast<float *>(call.a.data), static_cast<float *>(call.b.data),
           static_cast<float *>(call.c.data));
}

TEST(Sgemm, PassesOnlyWithAllOfK) {
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = 0.05;
  const auto whole = [](const tp_kernel_call &call) { ::Run(call, call.k); };
  const auto without_tail = [](const tp_kernel_call &call) { ::Run(call, call.k / 4 * 4); };
  TP_EXPECT_KERNEL(contract, whole, options);
  EXPECT_FALSE(tileproof::KernelPasses(contract, without_tail, options));
}
