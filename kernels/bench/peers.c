#include "peers.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct peers {
  void *openblas, *onednn, *mkl;
  bool onednn_has_bf16;
};

/* The function `name` of a library, with the given result and parameter types. */
#define FUNCTION(library, result, name, ...) ((result(*)(__VA_ARGS__))symbol(library, #name))

static void *symbol(void *library, const char *name) {
  void *address = dlsym(library, name);
  if (!address) die(name, "a peer lacks this function");
  return address;
}

static const char *onednn_cap(tp_isa isa) {
  switch (isa) {
  case TP_ISA_PORTABLE: return "SSE41";
  case TP_ISA_AVX2: return "AVX2";
  case TP_ISA_AVX_VNNI: return "AVX2_VNNI";
  case TP_ISA_AVX512: return "AVX512_CORE";
  case TP_ISA_AVX512_VNNI: return "AVX512_CORE_VNNI";
  default:
    /* The AVX-512 cap would switch AVX-VNNI off on a CPU that has only that. */
    return tp_isa_query(TP_ISA_AVX512) == TP_ISA_NATIVE ? "AVX512_CORE_BF16" : "AVX2_VNNI";
  }
}

peers *load_peers(tp_isa isa, json_t *versions) {
  static peers loaded;
  unsetenv("OPENBLAS_L2_SIZE");
  unsetenv("OPENBLAS_CORETYPE");
  if (isa == TP_ISA_PORTABLE) setenv("OPENBLAS_CORETYPE", "Nehalem", 1);
  if (isa == TP_ISA_AVX2 || isa == TP_ISA_AVX_VNNI) setenv("OPENBLAS_CORETYPE", "Haswell", 1);
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("ONEDNN_MAX_CPU_ISA", onednn_cap(isa), 1);
  setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1);
  if (isa == TP_ISA_AVX2) setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);

  json_t *openblas = NULL, *onednn = NULL, *mkl = NULL;
  if ((loaded.mkl = dlopen("libmkl_rt.so", RTLD_NOW))) {
    char version[200] = "";
    FUNCTION(loaded.mkl, void, MKL_Get_Version_String, char *, int)(version, sizeof version - 1);
    mkl = json_string(version);
  }
  if ((loaded.openblas = dlopen("libopenblas.so.0", RTLD_NOW))) {
    FUNCTION(loaded.openblas, void, openblas_set_num_threads, int)(1);
    openblas = json_string(FUNCTION(loaded.openblas, const char *, openblas_get_config, void)());
  }
  if ((loaded.onednn = dlopen("libdnnl.so.3", RTLD_NOW))) {
    /* A thread's CPU time would miss the work of any others. */
    FUNCTION(loaded.onednn, void, omp_set_num_threads, int)(1);
    loaded.onednn_has_bf16 = strstr(onednn_cap(isa), "AVX512");
    const int *version = FUNCTION(loaded.onednn, const int *, dnnl_version, void)();
    onednn = json_sprintf("oneDNN %d.%d.%d, capped at %s (no AMX)", version[0], version[1],
                          version[2], onednn_cap(isa));
  }
  json_object_set_new(versions, "OpenBLAS",
                      openblas ? openblas : json_string("skipped: OpenBLAS is not installed"));
  json_object_set_new(versions, "oneDNN",
                      onednn ? onednn : json_string("skipped: oneDNN is not installed"));
  json_object_set_new(versions, "MKL", mkl ? mkl : json_string("skipped: MKL is not installed"));
  return &loaded;
}

typedef struct argument {
  int index;
  void *memory;
} argument;

/* What one contender needs, looked up and built before the race. */
typedef struct prepared {
  void *library, *function, *packed;
  void *engine, *stream, *primitive;
  argument arguments[3];
} prepared;

static void expect_success(int status) {
  if (status) die("oneDNN", "a call failed");
}

enum {
  ROW_MAJOR = 101,
  PLAIN = 111,
  TRANSPOSED = 112,
  PACKED = 151,
  B_MATRIX = 162,
  FIXED_OFFSET = 173
};

static int order_of_b(const product *p) {
  return p->b_transposed ? TRANSPOSED : PLAIN;
}

static int pitch_of_b(const product *p) {
  return (int)(p->b_transposed ? p->k : p->n);
}

/* cblas_sgemm, or MKL's cblas_gemm_bf16bf16f32. */
static void run_cblas_sgemm(const contender *self) {
  const product *p = self->job;
  const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
  void (*sgemm)(int, int, int, int, int, int, float, void *, int, void *, int, float, void *, int) =
      ((prepared *)self->state)->function;
  sgemm(ROW_MAJOR, PLAIN, order_of_b(p), m, n, k, 1, p->a, k, p->b, pitch_of_b(p), 0, p->c, n);
}

static void run_mkl_packed_sgemm(const contender *self) {
  const product *p = self->job;
  const prepared *s = self->state;
  const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
  void (*compute)(int, int, int, int, int, int, void *, int, void *, int, float, void *, int) =
      s->function;
  compute(ROW_MAJOR, PLAIN, PACKED, m, n, k, p->a, k, s->packed, n, 0, p->c, n);
}

/* In row-major order it is A that is unsigned. */
static void run_mkl_bytes(const contender *self) {
  const product *p = self->job;
  const prepared *s = self->state;
  const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
  int32_t offset = 0;
  void (*gemm)(int, int, int, int, int, int, int, float, void *, int, int8_t, void *, int, int8_t,
               float, void *, int, int32_t *) = s->function;
  gemm(ROW_MAJOR, PLAIN, s->packed ? PACKED : order_of_b(p), FIXED_OFFSET, m, n, k, 1, p->a, k, 0,
       s->packed ? s->packed : p->b, pitch_of_b(p), 0, 0, p->c, n, &offset);
}

static void pack_for_mkl(const product *p, prepared *s) {
  const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
  const bool is_float = p->a_type == TP_F32;
  size_t (*size_of)(int, int, int, int) = symbol(
      s->library, is_float ? "cblas_sgemm_pack_get_size" : "cblas_gemm_s8u8s32_pack_get_size");
  if (posix_memalign(&s->packed, 64, size_of(B_MATRIX, m, n, k))) die("MKL", "out of memory");
  if (is_float)
    FUNCTION(s->library, void, cblas_sgemm_pack, int, int, int, int, int, int, float, void *, int,
             void *)
  (ROW_MAJOR, B_MATRIX, order_of_b(p), m, n, k, 1, p->b, pitch_of_b(p), s->packed);
  else FUNCTION(s->library, void, cblas_gemm_s8u8s32_pack, int, int, int, int, int, int, void *,
                int, void *)(ROW_MAJOR, B_MATRIX, order_of_b(p), m, n, k, p->b, pitch_of_b(p),
                             s->packed);
}

static void run_dnnl_sgemm(const contender *self) {
  const product *p = self->job;
  int (*sgemm)(char, char, int64_t, int64_t, int64_t, float, void *, int64_t, void *, int64_t,
               float, void *, int64_t) = ((prepared *)self->state)->function;
  expect_success(sgemm('N', p->b_transposed ? 'T' : 'N', p->m, p->n, p->k, 1, p->a, p->k, p->b,
                       p->b_transposed ? p->k : p->n, 0, p->c, p->n));
}

static void run_dnnl_gemm_u8s8s32(const contender *self) {
  const product *p = self->job;
  int32_t offset = 0;
  int (*gemm)(char, char, char, int64_t, int64_t, int64_t, float, void *, int64_t, uint8_t, void *,
              int64_t, int8_t, float, void *, int64_t, int32_t *) =
      ((prepared *)self->state)->function;
  expect_success(gemm('N', p->b_transposed ? 'T' : 'N', 'F', p->m, p->n, p->k, 1, p->a, p->k, 0,
                      p->b, p->b_transposed ? p->k : p->n, 0, 0, p->c, p->n, &offset));
}

static void run_dnnl_primitive(const contender *self) {
  prepared *s = self->state;
  int (*execute)(void *, void *, int, void *) = s->function;
  expect_success(execute(s->primitive, s->stream, 3, s->arguments));
}

/* Row-major, or transposed; or with `lets_choose`, in whatever layout oneDNN likes. */
static void *describe(void *dnnl, tp_dtype type, int64_t rows, int64_t columns, bool transposed,
                      bool lets_choose) {
  enum { ANY_LAYOUT = 1 };
  static const tp_dtype by_code[] = {[2] = TP_BF16, TP_F32, TP_I32, TP_I8, TP_U8};
  int code = 2;
  while (by_code[code] != type) code++;
  int64_t shape[12] = {rows, columns},
          strides[12] = {transposed ? 1 : columns, transposed ? rows : 1};
  void *made;
  expect_success(lets_choose ? FUNCTION(dnnl, int, dnnl_memory_desc_create_with_tag, void **, int,
                                        void *, int, int)(&made, 2, shape, code, ANY_LAYOUT)
                             : FUNCTION(dnnl, int, dnnl_memory_desc_create_with_strides, void **,
                                        int, void *, int, void *)(&made, 2, shape, code, strides));
  return made;
}

enum { SOURCE = 1, WEIGHTS = 33, DESTINATION = 17 };

static argument wrap(const prepared *s, int index, void *description, void *data) {
  argument made = {.index = index};
  expect_success(FUNCTION(s->library, int, dnnl_memory_create, void **, void *, void *,
                          void *)(&made.memory, description, s->engine, data));
  return made;
}

static void *primitive_of(void *dnnl, void *chosen) {
  void *primitive;
  expect_success(FUNCTION(dnnl, int, dnnl_primitive_create, void **, void *)(&primitive, chosen));
  FUNCTION(dnnl, int, dnnl_primitive_desc_destroy, void *)(chosen);
  return primitive;
}

/* Replaces the weights with a copy in the layout that `chosen` wants. */
static void reorder_weights(prepared *s, void *plain, void *chosen) {
  enum { WEIGHTS_LAYOUT = 131 };
  void *dnnl = s->library, *reordering;
  void *wanted = FUNCTION(dnnl, void *, dnnl_primitive_desc_query_md, void *, int,
                          int)(chosen, WEIGHTS_LAYOUT, 0);
  if (posix_memalign(&s->packed, 4096,
                     FUNCTION(dnnl, size_t, dnnl_memory_desc_get_size, void *)(wanted)))
    die("oneDNN", "out of memory");
  argument ends[] = {{SOURCE, s->arguments[1].memory}, wrap(s, DESTINATION, wanted, s->packed)};
  expect_success(FUNCTION(dnnl, int, dnnl_reorder_primitive_desc_create, void **, void *, void *,
                          void *, void *,
                          void *)(&reordering, plain, s->engine, wanted, s->engine, NULL));
  void *reorder = primitive_of(dnnl, reordering);
  expect_success(FUNCTION(dnnl, int, dnnl_primitive_execute, void *, void *, int,
                          void *)(reorder, s->stream, 2, ends));
  FUNCTION(dnnl, int, dnnl_primitive_destroy, void *)(reorder);
  FUNCTION(dnnl, int, dnnl_memory_destroy, void *)(ends[0].memory);
  s->arguments[1].memory = ends[1].memory;
}

static void create_primitive(const product *p, prepared *s, bool packs) {
  enum { CPU = 1, IN_ORDER = 1 };
  void *dnnl = s->library, *chosen;
  void *layouts[] = {describe(dnnl, p->a_type, p->m, p->k, false, false),
                     describe(dnnl, p->b_type, p->k, p->n, p->b_transposed, false),
                     describe(dnnl, p->c_type, p->m, p->n, false, false),
                     describe(dnnl, p->b_type, p->k, p->n, p->b_transposed, packs)};
  expect_success(FUNCTION(dnnl, int, dnnl_engine_create, void **, int, size_t)(&s->engine, CPU, 0));
  expect_success(FUNCTION(dnnl, int, dnnl_stream_create, void **, void *,
                          unsigned)(&s->stream, s->engine, IN_ORDER));
  expect_success(FUNCTION(dnnl, int, dnnl_matmul_primitive_desc_create, void **, void *, void *,
                          void *, void *, void *, void *)(&chosen, s->engine, layouts[0],
                                                          layouts[3], NULL, layouts[2], NULL));
  s->arguments[0] = wrap(s, SOURCE, layouts[0], p->a);
  s->arguments[1] = wrap(s, WEIGHTS, layouts[1], p->b);
  s->arguments[2] = wrap(s, DESTINATION, layouts[2], p->c);
  if (packs) reorder_weights(s, layouts[1], chosen);
  s->primitive = primitive_of(dnnl, chosen);
  for (int i = 0; i < 4; i++) FUNCTION(dnnl, int, dnnl_memory_desc_destroy, void *)(layouts[i]);
}

static contender enter(const char *name, void (*run)(const contender *), const product *p,
                       void *library, const char *function) {
  prepared *state = calloc(1, sizeof *state);
  if (!state) die(name, "out of memory");
  state->library = library;
  state->function = symbol(library, function);
  return (contender){.name = name, .run = run, .job = p, .state = state};
}

static int enter_prepacked(const peers *libraries, const product *p, contender *out_contenders) {
  contender *next = out_contenders;
  if (libraries->mkl) {
    *next =
        p->a_type == TP_F32
            ? enter("MKL packed", run_mkl_packed_sgemm, p, libraries->mkl, "cblas_sgemm_compute")
            : enter("MKL packed", run_mkl_bytes, p, libraries->mkl, "cblas_gemm_s8u8s32_compute");
    pack_for_mkl(p, next++->state);
  }
  if (libraries->onednn) {
    *next =
        enter("oneDNN packed", run_dnnl_primitive, p, libraries->onednn, "dnnl_primitive_execute");
    create_primitive(p, next++->state, true);
  }
  return (int)(next - out_contenders);
}

int enter_peers(const peers *libraries, const product *p, contender *out_contenders) {
  if (p->is_prepacked) return enter_prepacked(libraries, p, out_contenders);
  contender *next = out_contenders;
  void *dnnl = libraries->onednn, *mkl = libraries->mkl;
  if (libraries->openblas && p->a_type == TP_F32)
    *next++ = enter("OpenBLAS sgemm", run_cblas_sgemm, p, libraries->openblas, "cblas_sgemm");
  if (mkl && p->a_type == TP_F32)
    *next++ = enter("MKL sgemm", run_cblas_sgemm, p, mkl, "cblas_sgemm");
  if (mkl && p->a_type == TP_BF16)
    *next++ = enter("MKL gemm_bf16", run_cblas_sgemm, p, mkl, "cblas_gemm_bf16bf16f32");
  if (mkl && p->a_type == TP_U8)
    *next++ = enter("MKL gemm_s8u8s32", run_mkl_bytes, p, mkl, "cblas_gemm_s8u8s32");
  if (dnnl && p->a_type == TP_F32)
    *next++ = enter("oneDNN sgemm", run_dnnl_sgemm, p, dnnl, "dnnl_sgemm");
  if (dnnl && p->a_type == TP_U8)
    *next++ = enter("oneDNN gemm_u8s8s32", run_dnnl_gemm_u8s8s32, p, dnnl, "dnnl_gemm_u8s8s32");
  if (dnnl && (p->a_type != TP_BF16 || libraries->onednn_has_bf16)) {
    *next = enter("oneDNN matmul", run_dnnl_primitive, p, dnnl, "dnnl_primitive_execute");
    create_primitive(p, next++->state, false);
  }
  return (int)(next - out_contenders);
}

void release_peers(contender *contenders, int count) {
  for (contender *c = contenders; c < contenders + count; c++) {
    prepared *s = c->state;
    if (s && s->primitive) {
      for (int i = 0; i < 3; i++)
        FUNCTION(s->library, int, dnnl_memory_destroy, void *)(s->arguments[i].memory);
      FUNCTION(s->library, int, dnnl_primitive_destroy, void *)(s->primitive);
      FUNCTION(s->library, int, dnnl_stream_destroy, void *)(s->stream);
      FUNCTION(s->library, int, dnnl_engine_destroy, void *)(s->engine);
    }
    if (s) free(s->packed);
    free(s);
  }
}
