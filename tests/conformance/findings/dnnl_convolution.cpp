// oneDNN's 8-bit 1x1 convolution with a stride of 2, on an input that ends at an unmapped page.
// Exits with 0 if the result is right.
#include <cstdio>
#include <dnnl.hpp>
#include <sys/mman.h>
#include <unistd.h>

using namespace dnnl;

int main() {
  using type = memory::data_type;
  using tag = memory::format_tag;
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void *pages = mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(static_cast<char *>(pages) + page, page, PROT_NONE)) return 2;
  uint8_t *a = static_cast<uint8_t *>(pages) + page - 2, c = 0;
  int8_t b = 3;
  a[0] = a[1] = 2;

  engine cpu(engine::kind::cpu, 0);
  stream queue(cpu);
  memory source({{1, 1, 1, 2}, type::u8, tag::nhwc}, cpu, a);
  memory given({{1, 1, 1, 1}, type::s8, tag::oihw}, cpu, &b);
  memory result({{1, 1, 1, 1}, type::u8, tag::nhwc}, cpu, &c);
  const convolution_forward::primitive_desc plan(
      cpu, prop_kind::forward_inference, algorithm::convolution_direct, source.get_desc(),
      {{1, 1, 1, 1}, type::s8, tag::any}, result.get_desc(), {1, 2}, {0, 0}, {0, 0});
  memory weights(plan.weights_desc(), cpu);
  reorder(given, weights).execute(queue, given, weights);
  convolution_forward(plan).execute(
      queue, {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, weights}, {DNNL_ARG_DST, result}});
  queue.wait();
  std::printf("%d, where 6 is right\n", c);
  return c != 6;
}
