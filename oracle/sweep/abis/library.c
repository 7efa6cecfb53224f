/* Loading a library, and handing one of its kernels to the sweep. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): dlmopen() \
                     */
#include "sweep/abis/abis.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const tp_abi_kernel *tp_abi_kernel_at(size_t position) {
  const tp_abi_row *const tables[] = {tp_blas_rows, tp_dnnl_gemm_rows, tp_dnnl_primitive_rows,
                                      tp_ggml_rows};
  for (size_t i = 0; i < TP_COUNT(tables); i++)
    for (const tp_abi_row *row = tables[i]; row->call; row++)
      if (position-- == 0) return &row->kernel;
  return NULL;
}

/* NULL, with the reason in dlerror(). */
static void *open_library(const char *path) {
  /* Given a bare name, dlopen() looks everywhere but here. */
  char local[PATH_MAX];
  if (!strchr(path, '/') && access(path, F_OK) == 0 &&
      snprintf(local, sizeof local, "./%s", path) < (int)sizeof local)
    path = local;
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
#ifdef LM_ID_NEWLM
  /* A library that ships its own C++ or OpenMP runtime may need a newer one than this process has
   * loaded under the same name. In a namespace of its own it gets that. */
  if (!library) library = dlmopen(LM_ID_NEWLM, path, RTLD_NOW | RTLD_LOCAL);
#endif
  return library;
}

/* Returns NULL, or why not. */
static const char *find_function(void *library, const char *name,
                                 tp_function_address **out_function) {
  void *symbol = library ? dlsym(library, name) : NULL;
  memcpy(out_function, &symbol, sizeof symbol);
  const char *problem = symbol ? NULL : dlerror();
  return symbol || problem ? problem : "the symbol is NULL";
}

tp_status tp_plugin_load(tp_context *ctx, const char *path, const char *symbol,
                         tp_plugin_entry **out_entry) {
  tp_function_address *entry;
  const char *problem =
      find_function(open_library(path), symbol ? symbol : "tileproof_plugin", &entry);
  *out_entry = (tp_plugin_entry *)entry;
  return problem ? tp_fail(ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s", problem) : TP_OK;
}

typedef struct {
  tp_loaded loaded; /* First, since the callbacks take this for it. */
  tp_context *ctx;
  const char *path;
  const tp_library_options *given_library;
  const tp_sweep_options *given;
  tp_library_options library;
  tp_sweep_options options;
  const char *(*prepare)(void *user);
} library_sweep;

static const char *load(void *user) {
  library_sweep *job = user;
  const tp_abi_row *row = job->loaded.row;
  const char *const own[] = {row->kernel.abi, NULL}, *const *names =
                                                         row->symbols ? row->symbols : own;
  const char *problem = job->prepare ? job->prepare(NULL) : NULL;
  void *library = problem ? NULL : open_library(job->path);
  for (size_t i = 0; !problem && names[i]; i++) {
    TP_ASSERT(i < TP_MAX_ABI_FUNCTIONS);
    const char *name = i == 0 && job->library.symbol ? job->library.symbol : names[i];
    problem = find_function(library, name, &job->loaded.functions[i]);
  }
  return problem;
}

static void read_options(void *argument) {
  library_sweep *job = argument;
  tp_read_options(job->ctx, &job->library, sizeof job->library, job->given_library);
  tp_read_options(job->ctx, &job->options, sizeof job->options, job->given);
  if (!job->path || !job->loaded.row)
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "the library's path or its kernel is NULL");
}

tp_status tp_sweep_library(tp_context *ctx, const char *path, const tp_abi_kernel *kernel,
                           const tp_library_options *library_options,
                           const tp_sweep_options *options, tp_sweep_report **out_report) {
  library_sweep job = {.loaded = {.row = (const tp_abi_row *)kernel},
                       .ctx = ctx,
                       .path = path,
                       .given_library = library_options,
                       .given = options,
                       .library = TP_LIBRARY_OPTIONS_INIT,
                       .options = TP_SWEEP_OPTIONS_INIT};
  *out_report = NULL;
  tp_status status = tp_protect(ctx, read_options, &job);
  if (status != TP_OK) return status;
  tp_contract contract = *kernel->contract;
  contract.flags |= job.library.assumed;
  job.loaded.tries_all_spellings = job.library.tries_all_spellings;
  job.prepare = job.options.prepare;
  job.options.prepare = load;
  job.options.size = sizeof job.options;
  status = tp_sweep(ctx, &contract, job.loaded.row->call, &job, &job.options, out_report);
  free(job.loaded.packed);
  return status;
}
