/* ggml's CPU back end. Its tensors are made and placed through functions only, since their layout
 * changes from release to release. Their dimensions run from the innermost. */
#include "base/dtype.h"
#include "sweep/abis/abis.h"

#include <stdlib.h>
#include <string.h>

typedef void *handle;
typedef struct {
  size_t size;
  void *memory;
  bool leaves_data_out;
} init_parameters;

#define FUNCTIONS(X)                                                                               \
  X(handle, mul_mat, (handle, handle, handle))                                                     \
  X(handle, flash_attn_ext, (handle, handle, handle, handle, handle, float, float, float))         \
  X(void, flash_attn_ext_add_sinks, (handle, handle))                                              \
  X(handle, init, (init_parameters))                                                               \
  X(void, free, (handle))                                                                          \
  X(handle, new_tensor_4d, (handle, int, int64_t, int64_t, int64_t, int64_t))                      \
  X(size_t, nbytes, (handle))                                                                      \
  X(handle, backend_cpu_buffer_from_ptr, (void *, size_t))                                         \
  X(int, backend_tensor_alloc, (handle, handle, void *))                                           \
  X(void, backend_buffer_free, (handle))                                                           \
  X(handle, new_graph, (handle))                                                                   \
  X(void, build_forward_expand, (handle, handle))                                                  \
  X(int, graph_compute_with_ctx, (handle, handle, int))

#define AS_NAME(result, name, parameters) "ggml_" #name,
#define AS_POSITION(result, name, parameters) AT_##name,
#define AS_TYPE(result, name, parameters) typedef result name##_type parameters;
static const char *const symbols[] = {FUNCTIONS(AS_NAME) NULL};
enum { FUNCTIONS(AS_POSITION) };
FUNCTIONS(AS_TYPE)

#define GGML(job, name) ((name##_type *)(job)->library->functions[AT_##name])

enum { F32 = 0, F16 = 1, Q4_0 = 2, Q8_0 = 8, Q4_K = 12, BF16 = 30, MXFP4 = 39 };
enum { BUFFER_ALIGNMENT = 64, MAX_BUFFERS = 8, USUAL_THREADS = 2 };

typedef struct {
  const tp_loaded *library;
  handle context, buffers[MAX_BUFFERS];
  size_t buffer_count;
} graph;

/* Besides the graph, the context holds the scratch space of each thread. */
static graph begin(const tp_loaded *library, int64_t scratch_floats) {
  graph job = {.library = library};
  job.context =
      GGML(&job, init)((init_parameters){(1 << 21) + 4 * (size_t)scratch_floats, NULL, true});
  return job;
}

static handle place(graph *job, handle tensor, void *data) {
  const size_t lead = (uintptr_t)data % BUFFER_ALIGNMENT;
  handle buffer = job->buffers[job->buffer_count++] =
      GGML(job, backend_cpu_buffer_from_ptr)((char *)data - lead, lead + GGML(job, nbytes)(tensor));
  (void)GGML(job, backend_tensor_alloc)(buffer, tensor, data);
  return tensor;
}

static int type_of(tp_dtype type) {
  if (type == TP_BF16) return BF16;
  return type == TP_F16 ? F16 : F32;
}

/* NULL for an operand that the call lacks. */
static handle tensor_of(graph *job, const tp_buffer *buffer) {
  int64_t sizes[] = {1, 1, 1, 1};
  if (!buffer->type) return NULL;
  for (size_t d = 0; d < buffer->rank; d++) sizes[buffer->rank - 1 - d] = buffer->shape[d];
  return place(job,
               GGML(job, new_tensor_4d)(job->context, type_of(buffer->type), sizes[0], sizes[1],
                                        sizes[2], sizes[3]),
               buffer->data);
}

/* ggml has no number of threads of its own, so it gets OpenMP's. */
static int thread_count(void) {
  const char *text = getenv("OMP_NUM_THREADS");
  const long count = text ? strtol(text, NULL, 10) : 0;
  return count > 0 && count <= 256 ? (int)count : USUAL_THREADS;
}

static tp_status finish(graph *job, handle result, void *data) {
  handle nodes = GGML(job, new_graph)(job->context);
  GGML(job, build_forward_expand)(nodes, place(job, result, data));
  const int status = GGML(job, graph_compute_with_ctx)(job->context, nodes, thread_count());
  for (size_t i = 0; i < job->buffer_count; i++) GGML(job, backend_buffer_free)(job->buffers[i]);
  GGML(job, free)(job->context);
  return status == 0 ? TP_OK : TP_INTERNAL_ERROR;
}

/* The variant is the weights' type. */
static tp_status call_mul_mat(const tp_kernel_call *call, void *user) {
  const tp_loaded *library = user;
  graph job = begin(library, call->batch * call->m * call->k);
  handle weights = GGML(&job, new_tensor_4d)(job.context, library->row->variant, call->k, call->n,
                                             call->batch, 1);
  handle product = GGML(&job, mul_mat)(job.context, place(&job, weights, call->b.data),
                                       tensor_of(&job, &call->a));
  return finish(&job, product, call->c.data);
}

static tp_status call_flash_attention(const tp_kernel_call *call, void *user) {
  const int64_t rows = call->batch * call->heads * call->m, n = call->n;
  float *result = malloc((size_t)(rows * n) * sizeof *result);
  if (!result) return TP_NO_MEMORY;
  graph job = begin(user, (int64_t)thread_count() * (call->heads + 512) * (call->k + n + 128));
  handle attention = GGML(&job, flash_attn_ext)(
      job.context, tensor_of(&job, &call->query), tensor_of(&job, &call->key),
      tensor_of(&job, &call->value), tensor_of(&job, &call->mask), (float)call->scale, 0,
      (float)call->soft_cap);
  if (call->sinks.type)
    GGML(&job, flash_attn_ext_add_sinks)(attention, tensor_of(&job, &call->sinks));
  const tp_status status = finish(&job, attention, result);
  /* The result has its heads inside its queries. */
  for (int64_t row = 0; row < rows; row++) {
    const int64_t sequence = row / call->m / call->heads, head = row / call->m % call->heads;
    memcpy((float *)call->output.data + row * n,
           result + ((sequence * call->m + row % call->m) * call->heads + head) * n,
           (size_t)n * sizeof *result);
  }
  free(result);
  return status;
}

#define NOT_EMPTY .batch = {.min = 1}, .m = {.min = 1}, .n = {.min = 1}, .k = {.min = 1}
#define PLAIN(name, type, variant)                                                                 \
  {                                                                                                \
    {"ggml_mul_mat", name,                                                                         \
     TP_ABI_CONTRACT(BATCH_MATMUL, type, type, TP_F32, NOT_EMPTY,                                  \
                     .flags = TP_ALWAYS_TRANSPOSED_B)},                                            \
        call_mul_mat, symbols, variant                                                             \
  }
/* ggml rounds the activations to 8 bits, in blocks as long as those of the weights. */
#define IN_BLOCKS(name, its_format, length, variant)                                               \
  {                                                                                                \
    {"ggml_mul_mat", name,                                                                         \
     TP_ABI_CONTRACT(FUSED_MATMUL, TP_F32, TP_U8, TP_F32, NOT_EMPTY,                               \
                     .a_quantization = {.block = length, .format = TP_FORMAT_ROUNDED_TO_8_BITS},   \
                     .b_quantization = {.format = its_format})},                                   \
        call_mul_mat, symbols, variant                                                             \
  }
/* With 16-bit keys, the query is rounded to their type. */
#define ATTENTION(name, cache)                                                                     \
  {                                                                                                \
    {"ggml_flash_attn_ext", name,                                                                  \
     TP_ABI_CONTRACT(ATTENTION, TP_F32, cache, TP_F32, NOT_EMPTY, .keys = {.min = 1},              \
                     .intermediate = cache, .mask_type = TP_F16,                                   \
                     .masked_rows = TP_MASKED_ROWS_ZERO,                                           \
                     .flags = TP_SUPPORTS_GROUPED_HEADS | TP_SUPPORTS_ADDITIVE_MASK |              \
                              TP_SUPPORTS_SOFT_CAP | TP_SUPPORTS_SINKS)},                          \
        call_flash_attention, symbols, 0                                                           \
  }

const tp_abi_row tp_ggml_rows[] = {PLAIN("f32", TP_F32, F32),
                                   PLAIN("f16", TP_F16, F16),
                                   PLAIN("bf16", TP_BF16, BF16),
                                   IN_BLOCKS("q4_0", TP_FORMAT_Q4_0, 32, Q4_0),
                                   IN_BLOCKS("q8_0", TP_FORMAT_Q8_0, 32, Q8_0),
                                   IN_BLOCKS("q4_K", TP_FORMAT_Q4_K, 256, Q4_K),
                                   IN_BLOCKS("mxfp4", TP_FORMAT_GGML_MXFP4, 32, MXFP4),
                                   ATTENTION("f32", TP_F32),
                                   ATTENTION("f16", TP_F16),
                                   {.call = NULL}};
