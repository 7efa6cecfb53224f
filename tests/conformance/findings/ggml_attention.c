/* ggml's flash attention on equal scores and values that are all 1, whose mean is 1. Exits with 0
 * if it is. */
#include <ggml-cpu.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { HEAD_SIZE = 64 };

int main(int argc, char **argv) {
  const bool has_cap = argc > 1 && strcmp(argv[1], "cap") == 0;
  const int queries = has_cap ? 64 : 1, keys = has_cap ? 1 : 8192;
  struct ggml_context *ctx = ggml_init((struct ggml_init_params){.mem_size = 64 << 20});
  struct ggml_tensor *query =
      ggml_set_f32(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, HEAD_SIZE, queries), 0);
  struct ggml_tensor *cache = ggml_set_f32(
      ggml_new_tensor_2d(ctx, has_cap ? GGML_TYPE_F32 : GGML_TYPE_F16, HEAD_SIZE, keys), 1);
  struct ggml_tensor *out =
      ggml_flash_attn_ext(ctx, query, cache, cache, NULL, 1, 0, has_cap ? 2 : 0);
  struct ggml_cgraph *graph = ggml_new_graph(ctx);
  ggml_flash_attn_ext_set_prec(out, GGML_PREC_F32);
  ggml_build_forward_expand(graph, out);
  if (ggml_graph_compute_with_ctx(ctx, graph, 1) != GGML_STATUS_SUCCESS) return 2;
  printf("the mean of %d ones is %g\n", keys, ggml_get_f32_1d(out, 0));
  return !(fabsf(ggml_get_f32_1d(out, 0) - 1) < 0.01F);
}
