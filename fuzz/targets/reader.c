/* Parses any bytes as MLIR and lowers each function. The input is either accepted, or refused for
 * a cause that the user can act on. */
#include "base/stack.h"
#include "mlir/lower/lower.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  tp_arena arena;
  const tp_module *module;
  const tp_func *func;
} lowering;

static void check(tp_context *ctx, tp_status status) {
  if (status != TP_INTERNAL_ERROR &&
      (status != TP_INVALID_INPUT || tp_diagnostic_line(tp_context_diagnostic(ctx)) > 0))
    return;
  (void)fprintf(stderr, "%s\n", tp_diagnostic_message(tp_context_diagnostic(ctx)));
  abort();
}

static void lower_one(void *argument) {
  lowering *job = argument;
  tp_lower(tp_core_create(&job->arena), job->func);
}

static void lower_all(void *argument) {
  lowering *job = argument;
  for (size_t i = 0; (job->func = tp_module_func(job->module, i)); i++) {
    if (tp_module_counterpart(job->module, job->func) != job->func) abort();
    check(job->arena.ctx, tp_protect(job->arena.ctx, lower_one, job));
    tp_arena_release(&job->arena);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tp_context *ctx;
  tp_module *module;
  if (tp_context_create(&ctx) != TP_OK) return 0;
  check(ctx, tp_module_parse(ctx, "input.mlir", (const char *)data, size, &module));
  /* A thread for each input would take most of the time, and short inputs need little stack. */
  lowering job = {.arena.ctx = ctx, .module = module};
  if (module) check(ctx, (size < 16384 ? tp_protect : tp_protect_deep)(ctx, lower_all, &job));
  tp_module_destroy(module);
  tp_context_destroy(ctx);
  return 0;
}
