/* What judging costs beside computing, in CPU time on one thread: the least of several turns. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/tileproof.h>
#include <time.h>

enum { EXACT_SIZE = 4096, CHECK_SIZE = 2048, TURNS = 5, ROW_MAJOR = 101, NO_TRANSPOSE = 111 };

static void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int,
                     float, float *, int);
static size_t allocated;

static void *allocate(void *user, size_t size) {
  (void)user;
  allocated += size;
  return malloc(size);
}

static void release(void *user, void *memory) {
  (void)user;
  free(memory);
}

static void require(bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "judging-bench: cannot %s\n", what);
  exit(2);
}

static double cpu_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

static tp_buffer square(tp_context *ctx, int64_t n, tp_array **out_array) {
  require(tp_array_create(ctx, TP_F32, 2, (int64_t[]){n, n}, out_array) == TP_OK, "allocate");
  return (tp_buffer){.data = tp_array_data(*out_array),
                     .type = TP_F32,
                     .rank = 2,
                     .shape = {n, n},
                     .strides = {n, 1}};
}

static double time_sgemm(int n, tp_array *const *arrays) {
  const double start = cpu_seconds();
  sgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, n, n, n, 1, tp_array_data(arrays[0]), n,
        tp_array_data(arrays[1]), n, 0, tp_array_data(arrays[2]), n);
  return cpu_seconds() - start;
}

static void bench_exact(tp_context *ctx) {
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);
  tp_array *arrays[3];
  const tp_kernel_call call = {.size = sizeof call,
                               .contract = &contract,
                               .alpha = 1,
                               .a = square(ctx, EXACT_SIZE, &arrays[0]),
                               .b = square(ctx, EXACT_SIZE, &arrays[1]),
                               .c = square(ctx, EXACT_SIZE, &arrays[2])};
  require(tp_fill_exact(ctx, &call, 1) == TP_OK, "fill");
  double computing = INFINITY, judging = INFINITY;
  for (uint64_t turn = 0; turn < TURNS; turn++) {
    computing = fmin(computing, time_sgemm(EXACT_SIZE, arrays));
    int64_t wrong[3];
    allocated = 0;
    const double start = cpu_seconds();
    require(tp_judge_exact(ctx, &call, turn, wrong) == TP_OK && wrong[0] < 0, "pass OpenBLAS");
    judging = fmin(judging, cpu_seconds() - start);
  }
  printf("exact %d^3: judged in %.1f ms and %zu KiB, computed in %.0f ms: %.1f%% (target 5%%)\n",
         EXACT_SIZE, 1e3 * judging, allocated >> 10, 1e3 * computing, 100 * judging / computing);
  for (size_t i = 0; i < 3; i++) tp_array_destroy(arrays[i]);
}

static void bench_check(tp_context *ctx) {
#define T "tensor<2048x2048xf32>"
  static const char text[] =
      "func.func @f(%a: " T ", %b: " T ") -> " T " {\n"
      "  %zeros = arith.constant dense<0.0> : " T "\n"
      "  %c = linalg.matmul ins(%a, %b : " T ", " T ") outs(%zeros : " T ") -> " T "\n"
      "  return %c : " T "\n}";
  tp_module *module;
  tp_array *arrays[3];
  require(tp_module_parse(ctx, "matmul", text, strlen(text), &module) == TP_OK, "parse");
  for (size_t i = 0; i < 3; i++) {
    float *values = square(ctx, CHECK_SIZE, &arrays[i]).data;
    for (size_t at = 0; at < tp_array_count(arrays[i]); at++)
      values[at] = (float)(2 * drand48() - 1);
  }
  double computing = INFINITY, checking = INFINITY;
  for (int turn = 0; turn < TURNS; turn++) {
    computing = fmin(computing, time_sgemm(CHECK_SIZE, arrays));
    const tp_array *const *given = (const tp_array *const *)arrays;
    tp_check_report *report;
    const double start = cpu_seconds();
    require(tp_check(ctx, tp_module_func(module, 0), given, 2, given + 2, 1, &report) == TP_OK &&
                tp_check_report_verdict(report) == TP_CHECK_PASSED,
            "pass OpenBLAS");
    checking = fmin(checking, cpu_seconds() - start);
    tp_check_report_destroy(report);
  }
  printf("check %d^3: checked in %.0f ms, computed in %.0f ms: %.1f times (target 6)\n", CHECK_SIZE,
         1e3 * checking, 1e3 * computing, checking / computing);
  for (size_t i = 0; i < 3; i++) tp_array_destroy(arrays[i]);
  tp_module_destroy(module);
}

int main(void) {
  const char *threads = getenv("OMP_NUM_THREADS");
  require(threads && strcmp(threads, "1") == 0, "measure one thread without OMP_NUM_THREADS=1");
  void *library = dlopen("libopenblas.so.0", RTLD_NOW);
  require(library, "load libopenblas.so.0");
  const char *(*config)(void);
  *(void **)&sgemm = dlsym(library, "cblas_sgemm");
  *(void **)&config = dlsym(library, "openblas_get_config");
  tp_context *ctx = NULL;
  require(sgemm && config &&
              tp_context_create_with_allocator(allocate, release, NULL, &ctx) == TP_OK,
          "start");
  puts(config());
  bench_exact(ctx);
  bench_check(ctx);
  tp_context_destroy(ctx);
  return 0;
}
