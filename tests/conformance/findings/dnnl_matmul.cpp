// oneDNN's 8-bit matmul on one row and a column of 127s. Exits with 0 if the result is right.
#include <cstdio>
#include <dnnl.hpp>
#include <string>
#include <vector>

using namespace dnnl;

template <typename A> static float dot(std::vector<A> a, memory::data_type a_type) {
  const memory::data_type b_type = memory::data_type::s8;
  std::vector<int8_t> b(a.size(), 127);
  engine cpu(engine::kind::cpu, 0);
  stream queue(cpu);
  const auto k = static_cast<memory::dim>(a.size());
  float c = -1;
  memory source({{1, k}, a_type, memory::format_tag::ab}, cpu, a.data());
  memory given({{k, 1}, b_type, memory::format_tag::ab}, cpu, b.data());
  memory result({{1, 1}, memory::data_type::f32, memory::format_tag::ab}, cpu, &c);
  const matmul::primitive_desc plan(cpu, source.get_desc(),
                                    {{k, 1}, b_type, memory::format_tag::any}, result.get_desc());
  memory weights(plan.weights_desc(), cpu);
  reorder(given, weights).execute(queue, given, weights);
  matmul(plan).execute(
      queue, {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, weights}, {DNNL_ARG_DST, result}});
  queue.wait();
  return c;
}

int main(int argc, char **argv) {
  using type = memory::data_type;
  const std::string form = argc > 1 ? argv[1] : "";
  const bool is_signed = form == "s8";
  const float right = is_signed ? 2 * 127 * 127 : 2 * 255 * 127;
  const float found =
      is_signed ? dot<int8_t>({127, 127}, type::s8) : dot<uint8_t>({255, 255}, type::u8);
  std::printf("%g, where %g is right\n", found, right);
  return found != right;
}
