// The headers from C++, and the GoogleTest assertions.
#include <gtest/gtest-spi.h>
#include <tileproof/gtest.h>
#include <tileproof/tileproof.h>

namespace {

const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);

void Multiply(const tp_kernel_call &call, int64_t depth) {
  const auto *a = static_cast<const float *>(call.a.data),
             *b = static_cast<const float *>(call.b.data);
  for (int64_t i = 0; i < call.m * call.n; i++) {
    float sum = 0;
    for (int64_t p = 0; p < depth; p++)
      sum += a[i / call.n * call.k + p] * b[p * call.n + i % call.n];
    static_cast<float *>(call.c.data)[i] = sum;
  }
}

TEST(KernelOracle, PassesACorrectKernel) {
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = 0.01;
  TP_ASSERT_KERNEL(
      contract, [](const tp_kernel_call &call) { Multiply(call, call.k); }, options);
}

TEST(KernelOracle, NamesAFault) {
  const auto drops_tail = [](const tp_kernel_call &call) {
    Multiply(call, call.k / 4 * 4);
    return TP_OK;
  };
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = 0.01;
  EXPECT_NONFATAL_FAILURE(TP_EXPECT_KERNEL(contract, drops_tail, options), "K tail dropped");
}

} // namespace
