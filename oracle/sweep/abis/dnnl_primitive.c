/* oneDNN 3's matmul and convolution primitives, on the CPU. */
#include "sweep/abis/abis.h"

typedef void *handle;
typedef const int64_t *dims;

#define FUNCTIONS(X)                                                                               \
  X(matmul_primitive_desc_create, (handle *, handle, handle, handle, handle, handle, handle))      \
  X(convolution_forward_primitive_desc_create,                                                     \
    (handle *, handle, int, int, handle, handle, handle, handle, dims, dims, dims, dims, handle))  \
  X(reorder_primitive_desc_create, (handle *, handle, handle, handle, handle, handle))             \
  X(engine_create, (handle *, int, size_t))                                                        \
  X(stream_create, (handle *, handle, unsigned))                                                   \
  X(stream_wait, (handle))                                                                         \
  X(memory_desc_create_with_strides, (handle *, int, dims, int, dims))                             \
  X(memory_desc_create_with_tag, (handle *, int, dims, int, int))                                  \
  X(memory_create, (handle *, handle, handle, void *))                                             \
  X(primitive_attr_create, (handle *))                                                             \
  X(primitive_attr_set_scales, (handle, int, int, int, dims, int))                                 \
  X(primitive_attr_set_zero_points, (handle, int, int, int, dims, int))                            \
  X(primitive_attr_set_fpmath_mode_v2, (handle, int, int))                                         \
  X(primitive_attr_set_post_ops, (handle, handle))                                                 \
  X(post_ops_create, (handle *))                                                                   \
  X(post_ops_append_eltwise, (handle, int, float, float))                                          \
  X(primitive_create, (handle *, handle))                                                          \
  X(primitive_execute, (handle, handle, int, const void *))                                        \
  X(primitive_desc_query_md, (handle, int, int))                                                   \
  X(memory_desc_destroy, (handle))                                                                 \
  X(memory_destroy, (handle))                                                                      \
  X(primitive_attr_destroy, (handle))                                                              \
  X(post_ops_destroy, (handle))                                                                    \
  X(primitive_desc_destroy, (handle))                                                              \
  X(primitive_destroy, (handle))

#define AS_NAME(name, parameters) "dnnl_" #name,
#define AS_POSITION(name, parameters) AT_##name,
#define AS_TYPE(name, parameters) typedef int name##_type parameters;
static const char *const symbols[] = {FUNCTIONS(AS_NAME) NULL};
enum { FUNCTIONS(AS_POSITION) };
FUNCTIONS(AS_TYPE)

enum {
  CPU = 1,
  IN_ORDER = 1,
  ANY_FORMAT = 1,
  INFERENCE = 96,
  DIRECT = 1,
  WEIGHTS_DESCRIPTOR = 131
};
enum { SRC = 1, DST = 17, WEIGHTS = 33, BIAS = 41, SCALES = 4096, ZERO_POINTS = 8192 };
enum { RELU = 0x20, GELU_TANH = 0x2B, SWISH = 0x2C, CLIP = 0x2E, GELU_ERF = 0x31 };
enum { MAX_RANK = 12, MAX_OBJECTS = 40, MAX_ARGUMENTS = 12 };
enum { AS_GIVEN, REORDERED }; /* The variants: whether the library chooses the weights' layout. */

typedef struct {
  int name;
  handle memory;
} argument;

/* After a failure, every later step does nothing. */
typedef struct {
  tp_loaded *library;
  const tp_kernel_call *call;
  int status;
  struct {
    handle object;
    int destructor;
  } objects[MAX_OBJECTS];
  size_t object_count;
  argument arguments[MAX_ARGUMENTS];
  int argument_count;
  handle attributes;
  float c_scale;
  int32_t zero_points[2];
} launch;

#define DO(job, name, ...)                                                                         \
  ((job)->status = (job)->status                                                                   \
                       ? (job)->status                                                             \
                       : ((name##_type *)(job)->library->functions[AT_##name])(__VA_ARGS__))
/* Gives the new object, which is destroyed at the end. */
#define MAKE(job, kind, name, ...)                                                                 \
  ((job)->objects[(job)->object_count].destructor = AT_##kind##_destroy,                           \
   DO(job, name, &(job)->objects[(job)->object_count].object __VA_ARGS__),                         \
   (job)->objects[(job)->object_count++].object)
#define WITH(...) , __VA_ARGS__

static int type_of(tp_dtype type) {
  static const tp_dtype types[] = {[1] = TP_F16, TP_BF16, TP_F32,       TP_I32,
                                   TP_I8,        TP_U8,   [11] = TP_I4, TP_U4};
  int found = TP_COUNT(types) - 1;
  while (found && types[found] != type) found--;
  return found;
}

/* A dimension that is shared has a size of 1. NULL for an operand that the call lacks. */
static handle describe(launch *job, const tp_buffer *buffer) {
  int64_t sizes[MAX_RANK] = {0}, strides[MAX_RANK] = {0}, reach = 1;
  if (!buffer->type) return NULL;
  for (size_t d = buffer->rank; d-- > 0;) {
    sizes[d] = buffer->strides[d] ? buffer->shape[d] : 1;
    strides[d] = buffer->strides[d] ? buffer->strides[d] : reach;
    if (sizes[d] * strides[d] > reach) reach = sizes[d] * strides[d];
  }
  return MAKE(job, memory_desc, memory_desc_create_with_strides,
              WITH((int)buffer->rank, sizes, type_of(buffer->type), strides));
}

static handle pass(launch *job, int name, handle descriptor, void *data) {
  handle memory =
      MAKE(job, memory, memory_create, WITH(descriptor, job->library->handles[0], data));
  job->arguments[job->argument_count++] = (argument){name, memory};
  return memory;
}

static void execute(launch *job, handle descriptor, int count, const argument *arguments) {
  handle primitive = MAKE(job, primitive, primitive_create, WITH(descriptor));
  DO(job, primitive_execute, primitive, job->library->handles[1], count, arguments);
  DO(job, stream_wait, job->library->handles[1]);
}

/* Scales or zero points, of which the last two dimensions may count blocks. */
static void quantize(launch *job, int name, const tp_buffer *buffer, int64_t rows,
                     int64_t columns) {
  int mask = 0;
  tp_buffer flat = {.type = buffer->type, .rank = 1, .shape = {1}, .strides = {1}};
  if (!buffer->type) return;
  for (size_t d = 0; d < buffer->rank; d++)
    if (buffer->strides[d]) mask |= 1 << d, flat.shape[0] *= buffer->shape[d];
  const int64_t groups[MAX_RANK] = {rows, columns};
  const int group_rank = mask && (mask >> (buffer->rank - 2)) == 3 ? 2 : 0;
  if (name & SCALES)
    DO(job, primitive_attr_set_scales, job->attributes, name - SCALES, mask, group_rank, groups,
       type_of(buffer->type));
  else
    DO(job, primitive_attr_set_zero_points, job->attributes, name - ZERO_POINTS, mask, group_rank,
       groups, type_of(buffer->type));
  (void)pass(job, name, describe(job, &flat), buffer->data);
}

static void quantize_by(launch *job, int name, tp_dtype type, void *scalar) {
  quantize(job, name, &(tp_buffer){.data = scalar, .type = type}, 1, 1);
}

static void set_epilogue(launch *job) {
  const tp_kernel_call *call = job->call;
  const float parameter = (float)call->activation_parameter;
  job->c_scale = (float)call->c_scale, job->zero_points[1] = (int32_t)call->c_zero_point;
  if (call->c_scale != 1) quantize_by(job, SCALES | DST, TP_F32, &job->c_scale);
  if (call->c_zero_point) quantize_by(job, ZERO_POINTS | DST, TP_I32, &job->zero_points[1]);
  if (!call->activation) return;
  handle steps = MAKE(job, post_ops, post_ops_create, );
  switch (call->activation) {
  case TP_ACTIVATION_CLAMP: DO(job, post_ops_append_eltwise, steps, CLIP, 0, parameter); break;
  case TP_ACTIVATION_GELU: DO(job, post_ops_append_eltwise, steps, GELU_ERF, 0, 0); break;
  case TP_ACTIVATION_GELU_TANH: DO(job, post_ops_append_eltwise, steps, GELU_TANH, 0, 0); break;
  case TP_ACTIVATION_SILU: DO(job, post_ops_append_eltwise, steps, SWISH, 1, 0); break;
  default: DO(job, post_ops_append_eltwise, steps, RELU, parameter, 0); break;
  }
  DO(job, primitive_attr_set_post_ops, job->attributes, steps);
}

static void begin(launch *job) {
  handle *kept = job->library->handles;
  if (!kept[0]) DO(job, engine_create, &kept[0], CPU, 0);
  if (!kept[1]) DO(job, stream_create, &kept[1], kept[0], IN_ORDER);
  job->attributes = MAKE(job, primitive_attr, primitive_attr_create, );
  set_epilogue(job);
}

static handle describe_weights(launch *job, const tp_buffer *weights) {
  int64_t sizes[MAX_RANK] = {0};
  if (job->library->row->variant == AS_GIVEN) return describe(job, weights);
  for (size_t d = 0; d < weights->rank; d++) sizes[d] = weights->shape[d];
  return MAKE(job, memory_desc, memory_desc_create_with_tag,
              WITH((int)weights->rank, sizes, type_of(weights->type), ANY_FORMAT));
}

static void pass_weights(launch *job, handle descriptor, const tp_buffer *weights) {
  typedef handle query(handle, int, int);
  handle engine = job->library->handles[0], given = describe(job, weights);
  handle source = pass(job, WEIGHTS, given, weights->data);
  if (job->library->row->variant == AS_GIVEN || job->status) return;
  handle chosen = ((query *)job->library->functions[AT_primitive_desc_query_md])(
      descriptor, WEIGHTS_DESCRIPTOR, 0);
  job->argument_count--;
  void *const allocate =
      (void *)(size_t)-1; /* NOLINT(performance-no-int-to-ptr): oneDNN's spelling */
  const argument ends[] = {{SRC, source}, {DST, pass(job, WEIGHTS, chosen, allocate)}};
  handle reorder = MAKE(job, primitive_desc, reorder_primitive_desc_create,
                        WITH(given, engine, chosen, engine, NULL));
  execute(job, reorder, TP_COUNT(ends), ends);
}

/* `operands` describe the source, the bias and the destination. */
static tp_status finish(launch *job, handle descriptor, const handle operands[3],
                        const tp_buffer *weights) {
  pass_weights(job, descriptor, weights);
  (void)pass(job, SRC, operands[0], job->call->a.data);
  if (operands[1]) (void)pass(job, BIAS, operands[1], job->call->bias.data);
  (void)pass(job, DST, operands[2], job->call->c.data);
  execute(job, descriptor, job->argument_count, job->arguments);
  for (size_t i = job->object_count; i-- > 0;)
    if (job->objects[i].object)
      (void)((memory_destroy_type *)job->library->functions[job->objects[i].destructor])(
          job->objects[i].object);
  return tp_status_of_dnnl(job->status);
}

static tp_status call_matmul(const tp_kernel_call *call, void *user) {
  launch own = {.library = user, .call = call}, *job = &own;
  /* The batch is that of an input, so both cannot be broadcast. */
  if (call->batch > 1 && !call->a.strides[0] && !call->b.strides[0]) return TP_UNSUPPORTED;
  begin(job);
  quantize(job, SCALES | SRC, &call->a_scales, 1, call->a_block);
  quantize(job, SCALES | WEIGHTS, &call->b_scales, call->b_block, 1);
  quantize(job, ZERO_POINTS | SRC, &call->a_zero_points, 1, call->a_block);
  quantize(job, ZERO_POINTS | WEIGHTS, &call->b_zero_points, call->b_block, 1);
  /* Integer weights go with floats only if the mode of the arithmetic says that it covers them. */
  if (call->a.type == TP_F32 && call->b.type != TP_F32)
    DO(job, primitive_attr_set_fpmath_mode_v2, job->attributes, 0, 1);
  handle source = describe(job, &call->a), weights = describe_weights(job, &call->b);
  handle bias = describe(job, &call->bias), destination = describe(job, &call->c);
  handle descriptor =
      MAKE(job, primitive_desc, matmul_primitive_desc_create,
           WITH(job->library->handles[0], source, weights, bias, destination, job->attributes));
  return finish(job, descriptor, (handle[]){source, bias, destination}, &call->b);
}

static tp_status call_convolution(const tp_kernel_call *call, void *user) {
  launch own = {.library = user, .call = call, .zero_points = {(int32_t)call->a_zero_point}},
         *job = &own;
  const int64_t *shape = call->b.shape, *strides = call->b.strides;
  const tp_buffer grouped = {
      call->b.data,
      call->b.type,
      5,
      {call->groups, call->n, shape[1], shape[2], shape[3]},
      .strides = {call->n * strides[0], strides[0], strides[1], strides[2], strides[3]}};
  const tp_buffer *filter = call->groups > 1 ? &grouped : &call->b;
  const tp_buffer channels = {
      .type = call->bias.type, .rank = 1, .shape = {shape[0]}, .strides = {1}};
  int64_t geometry[4][MAX_RANK] = {0};
  for (size_t d = 0; d < 2; d++) {
    geometry[0][d] = call->filter_strides[d], geometry[1][d] = call->dilations[d] - 1;
    geometry[2][d] = call->padding_before[d], geometry[3][d] = call->padding_after[d];
  }
  begin(job);
  if (call->a_zero_point) quantize_by(job, ZERO_POINTS | SRC, TP_I32, &job->zero_points[0]);
  handle source = describe(job, &call->a), weights = describe_weights(job, filter);
  handle bias = describe(job, &channels), destination = describe(job, &call->c);
  handle descriptor =
      MAKE(job, primitive_desc, convolution_forward_primitive_desc_create,
           WITH(job->library->handles[0], INFERENCE, DIRECT, source, weights, bias, destination,
                geometry[0], geometry[1], geometry[2], geometry[3], job->attributes));
  return finish(job, descriptor, (handle[]){source, bias, destination}, filter);
}

#define EXACT (TP_ACTIVATION_RELU | TP_ACTIVATION_CLAMP | TP_ACTIVATION_LEAKY_RELU)
#define ALL (EXACT | TP_ACTIVATION_GELU | TP_ACTIVATION_GELU_TANH | TP_ACTIVATION_SILU)
#define NOT_EMPTY .batch = {.min = 1}, .m = {.min = 1}, .n = {.min = 1}, .k = {.min = 1}
#define STRIDED                                                                                    \
  (TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_PADDED_STRIDES |              \
   TP_NO_HUGE_STRIDES)
#define MATMUL(name, variant, op, a, b, c, ...)                                                    \
  {                                                                                                \
    {"dnnl_matmul", name, TP_ABI_CONTRACT(op, a, b, c, __VA_ARGS__)}, call_matmul, symbols,        \
        variant                                                                                    \
  }
#define FLOATS(name, type)                                                                         \
  MATMUL(name, AS_GIVEN, FUSED_BATCH_MATMUL, type, type, type, NOT_EMPTY, .activations = ALL,      \
         .flags = STRIDED | TP_SUPPORTS_BROADCAST | TP_SUPPORTS_BROADCAST_BIAS)
#define INTEGERS(name, a, c)                                                                       \
  MATMUL(name, REORDERED, FUSED_MATMUL, a, TP_I8, c, NOT_EMPTY, .activations = EXACT,              \
         .flags = TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_BIAS | TP_SUPPORTS_C_QUANTIZATION,        \
         .rounding = TP_ROUND_SUM_TO_EVEN,                                                         \
         .a_quantization = {TP_ABSENT | TP_PER_TENSOR, TP_ABSENT | TP_PER_TENSOR,                  \
                            .zero_point_type = TP_I32},                                            \
         .b_quantization = {.scales = TP_ABSENT | TP_PER_TENSOR | TP_PER_LINE})
#define WEIGHT_ONLY(name, b)                                                                       \
  MATMUL(name, AS_GIVEN, FUSED_MATMUL, TP_F32, b, TP_F32, .m = {.min = 1}, .n = {2, 0, 2},         \
         .k = {2, 0, 2}, .flags = TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_BIAS,                     \
         .b_quantization = {TP_PER_LINE | TP_PER_BLOCK, TP_ABSENT | TP_PER_BLOCK,                  \
                            .has_whole_blocks = true})
#define CONVOLUTION(name, a, b, c, more, ...)                                                      \
  {                                                                                                \
    {"dnnl_convolution", name,                                                                     \
     TP_ABI_CONTRACT(CONVOLUTION, a, b, c, NOT_EMPTY, .groups = {.min = 1},                        \
                     .flags = TP_SUPPORTS_FILTER_STRIDES | TP_SUPPORTS_DILATION |                  \
                              TP_SUPPORTS_ANY_PADDING | TP_SUPPORTS_BIAS | (more),                 \
                     __VA_ARGS__)},                                                                \
        call_convolution, symbols, REORDERED                                                       \
  }
#define CHANNELS_LAST (TP_ALWAYS_TRANSPOSED_A | TP_ALWAYS_TRANSPOSED_C)

const tp_abi_row tp_dnnl_primitive_rows[] = {
    FLOATS("f32", TP_F32),
    FLOATS("bf16", TP_BF16),
    INTEGERS("u8s8f32", TP_U8, TP_F32),
    INTEGERS("s8s8u8", TP_I8, TP_U8),
    WEIGHT_ONLY("f32s8", TP_I8),
    WEIGHT_ONLY("f32u4", TP_U4),
    CONVOLUTION("f32-nchw", TP_F32, TP_F32, TP_F32, 0, .activations = ALL),
    CONVOLUTION("f32-nhwc", TP_F32, TP_F32, TP_F32, CHANNELS_LAST, .activations = ALL),
    CONVOLUTION("u8s8u8-nhwc", TP_U8, TP_I8, TP_U8,
                CHANNELS_LAST | TP_SUPPORTS_ZERO_POINTS | TP_SUPPORTS_C_QUANTIZATION,
                .activations = EXACT, .rounding = TP_ROUND_SUM_TO_EVEN),
    {.call = NULL}};
