/* The kernel oracle as GoogleTest assertions:
 *   TP_EXPECT_KERNEL(contract, [](const tp_kernel_call &call) { ... });
 * The kernel is any callable that returns void or a tp_status and does not throw. A
 * tp_sweep_options may follow it. In C this header declares nothing of its own. */
#ifndef TILEPROOF_GTEST_H
#define TILEPROOF_GTEST_H

#include <tileproof/sweep.h>

#ifdef __cplusplus
#include <gtest/gtest.h>
#include <type_traits>

namespace tileproof {

template <typename Kernel>
tp_status CallKernel(Kernel &kernel, const tp_kernel_call &call, std::true_type /* is void */) {
  kernel(call);
  return TP_OK;
}

template <typename Kernel>
tp_status CallKernel(Kernel &kernel, const tp_kernel_call &call, std::false_type /* is void */) {
  return kernel(call);
}

template <typename Kernel>
::testing::AssertionResult KernelPasses(const tp_contract &contract, Kernel kernel,
                                        const tp_sweep_options &options = TP_SWEEP_OPTIONS_INIT) {
  const tp_kernel_callback callback = [](const tp_kernel_call *call, void *user) noexcept {
    Kernel &callable = *static_cast<Kernel *>(user);
    return CallKernel(callable, *call, std::is_void<decltype(callable(*call))>());
  };
  char text[8192];
  const bool passes = tp_sweep_passes(&contract, callback, &kernel, &options, text, sizeof text);
  return (passes ? ::testing::AssertionSuccess() : ::testing::AssertionFailure()) << text;
}

} // namespace tileproof

#define TP_EXPECT_KERNEL(...) EXPECT_TRUE(::tileproof::KernelPasses(__VA_ARGS__))
#define TP_ASSERT_KERNEL(...) ASSERT_TRUE(::tileproof::KernelPasses(__VA_ARGS__))
#endif

#endif
