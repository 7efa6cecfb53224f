#include "peers.h"

#include <dlfcn.h>
#include <stdlib.h>

struct peers {
  void *openblas, *onednn;
  int onednn_major;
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

  json_t *openblas = NULL, *onednn = NULL;
  if ((loaded.openblas = dlopen("libopenblas.so.0", RTLD_NOW))) {
    FUNCTION(loaded.openblas, void, openblas_set_num_threads, int)(1);
    openblas = json_string(FUNCTION(loaded.openblas, const char *, openblas_get_config, void)());
  }
  if ((loaded.onednn = dlopen("libdnnl.so.3", RTLD_NOW)) ||
      (loaded.onednn = dlopen("libdnnl.so.2", RTLD_NOW))) {
    /* A thread's CPU time would miss the work of any others. */
    FUNCTION(loaded.onednn, void, omp_set_num_threads, int)(1);
    const int *version = FUNCTION(loaded.onednn, const int *, dnnl_version, void)();
    loaded.onednn_major = version[0];
    onednn = json_sprintf("oneDNN %d.%d.%d, capped at %s (no AMX)", version[0], version[1],
                          version[2], onednn_cap(isa));
  }
  json_object_set_new(versions, "OpenBLAS",
                      openblas ? openblas : json_string("skipped: OpenBLAS is not installed"));
  json_object_set_new(versions, "oneDNN",
                      onednn ? onednn : json_string("skipped: oneDNN is not installed"));
  return &loaded;
}

/* What one contender needs, looked up and built before the race. */
typedef struct prepared {
  void *library, *function;
  void *engine, *stream, *primitive;
  struct {
    int index;
    void *memory;
  } arguments[3];
} prepared;

static void expect_success(int status) {
  if (status) die("oneDNN", "a call failed");
}

static void run_cblas_sgemm(const contender *self) {
  enum { ROW_MAJOR = 101, PLAIN = 111, TRANSPOSED = 112 };
  const product *p = self->job;
  const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
  void (*sgemm)(int, int, int, int, int, int, float, void *, int, void *, int, float, void *, int) =
      ((prepared *)self->state)->function;
  sgemm(ROW_MAJOR, PLAIN, p->b_transposed ? TRANSPOSED : PLAIN, m, n, k, 1, p->a, k, p->b,
        p->b_transposed ? k : n, 0, p->c, n);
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

/* oneDNN 2 fills descriptors that the caller allocates; oneDNN 3 hands out its own. */
typedef struct descriptor {
  int64_t storage[1024];
} descriptor;

static void *describe(const peers *libraries, descriptor *space, tp_dtype type, int64_t rows,
                      int64_t columns, bool transposed) {
  const int code = type == TP_BF16  ? 2
                   : type == TP_F32 ? 3
                   : type == TP_I32 ? 4
                   : type == TP_I8  ? 5
                                    : 6;
  int64_t shape[12] = {rows, columns},
          strides[12] = {transposed ? 1 : columns, transposed ? rows : 1};
  void *made = space, *dnnl = libraries->onednn;
  expect_success(libraries->onednn_major == 2
                     ? FUNCTION(dnnl, int, dnnl_memory_desc_init_by_strides, void *, int, void *,
                                int, void *)(space, 2, shape, code, strides)
                     : FUNCTION(dnnl, int, dnnl_memory_desc_create_with_strides, void **, int,
                                void *, int, void *)(&made, 2, shape, code, strides));
  return made;
}

static void create_primitive(const peers *libraries, const product *p, prepared *s) {
  enum { CPU = 1, IN_ORDER = 1, SOURCE = 1, WEIGHTS = 33, DESTINATION = 17 };
  void *dnnl = libraries->onednn, *chosen;
  descriptor space[4];
  void *a = describe(libraries, &space[0], p->a_type, p->m, p->k, false);
  void *b = describe(libraries, &space[1], p->b_type, p->k, p->n, p->b_transposed);
  void *c = describe(libraries, &space[2], p->c_type, p->m, p->n, false);
  expect_success(FUNCTION(dnnl, int, dnnl_engine_create, void **, int, size_t)(&s->engine, CPU, 0));
  expect_success(FUNCTION(dnnl, int, dnnl_stream_create, void **, void *,
                          unsigned)(&s->stream, s->engine, IN_ORDER));
  if (libraries->onednn_major == 2) {
    expect_success(FUNCTION(dnnl, int, dnnl_matmul_desc_init, void *, void *, void *, void *,
                            void *)(&space[3], a, b, NULL, c));
    expect_success(FUNCTION(dnnl, int, dnnl_primitive_desc_create, void **, void *, void *, void *,
                            void *)(&chosen, &space[3], NULL, s->engine, NULL));
  } else {
    expect_success(FUNCTION(dnnl, int, dnnl_matmul_primitive_desc_create, void **, void *, void *,
                            void *, void *, void *,
                            void *)(&chosen, s->engine, a, b, NULL, c, NULL));
  }
  expect_success(
      FUNCTION(dnnl, int, dnnl_primitive_create, void **, void *)(&s->primitive, chosen));
  FUNCTION(dnnl, int, dnnl_primitive_desc_destroy, void *)(chosen);

  void *descriptors[] = {a, b, c}, *data[] = {p->a, p->b, p->c};
  for (int i = 0; i < 3; i++) {
    s->arguments[i].index = (const int[]){SOURCE, WEIGHTS, DESTINATION}[i];
    expect_success(FUNCTION(dnnl, int, dnnl_memory_create, void **, void *, void *,
                            void *)(&s->arguments[i].memory, descriptors[i], s->engine, data[i]));
    if (libraries->onednn_major > 2)
      FUNCTION(dnnl, int, dnnl_memory_desc_destroy, void *)(descriptors[i]);
  }
}

static contender enter(const char *name, void (*run)(const contender *), const product *p,
                       void *library, const char *function) {
  prepared *state = calloc(1, sizeof *state);
  if (!state) die(name, "out of memory");
  state->library = library;
  state->function = symbol(library, function);
  return (contender){.name = name, .run = run, .job = p, .state = state};
}

int enter_peers(const peers *libraries, const product *p, contender *out_contenders) {
  contender *next = out_contenders;
  void *dnnl = libraries->onednn;
  if (libraries->openblas && p->a_type == TP_F32)
    *next++ = enter("OpenBLAS sgemm", run_cblas_sgemm, p, libraries->openblas, "cblas_sgemm");
  if (dnnl && p->a_type == TP_F32)
    *next++ = enter("oneDNN sgemm", run_dnnl_sgemm, p, dnnl, "dnnl_sgemm");
  if (dnnl && p->a_type == TP_U8)
    *next++ = enter("oneDNN gemm_u8s8s32", run_dnnl_gemm_u8s8s32, p, dnnl, "dnnl_gemm_u8s8s32");
  if (dnnl) {
    *next = enter("oneDNN matmul", run_dnnl_primitive, p, dnnl, "dnnl_primitive_execute");
    create_primitive(libraries, p, next++->state);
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
    free(s);
  }
}
