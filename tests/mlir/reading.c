#include "mlir/reading.h"

#include "base/file.h"
#include "base/stack.h"
#include "mlir/lower/lower.h"

#include <stdlib.h>
#include <string.h>

tp_arena *open_scratch(void) {
  tp_arena *scratch = calloc(1, sizeof *scratch);
  if (!scratch || tp_context_create(&scratch->ctx) != TP_OK) abort();
  return scratch;
}

void close_scratch(tp_arena *scratch) {
  tp_arena_release(scratch);
  tp_context_destroy(scratch->ctx);
  free(scratch);
}

const char *read_repository_file(tp_arena *scratch, const char *path) {
  size_t size;
  return tp_read_file(scratch, tp_format(scratch, "%s/%s", TP_ROOT, path), SIZE_MAX, &size);
}

tp_module *parse_or_fail(tp_arena *scratch, const char *text) {
  tp_module *module;
  if (tp_module_parse(scratch->ctx, "test.mlir", text, strlen(text), &module) != TP_OK) {
    const tp_diagnostic *why = tp_context_diagnostic(scratch->ctx);
    fail_msg("%s\n%s", tp_diagnostic_message(why), tp_diagnostic_excerpt(why));
  }
  return module;
}

typedef struct {
  tp_arena arena;
  const tp_module *module; /* If NULL, only `func` is lowered. */
  const tp_func *func;
} lowering;

static void lower(void *argument) {
  lowering *job = argument;
  if (!job->module) tp_lower(tp_core_create(&job->arena), job->func);
  for (size_t i = 0; job->module && i < tp_module_func_count(job->module); i++) {
    tp_lower(tp_core_create(&job->arena), tp_module_func(job->module, i));
    tp_arena_release(&job->arena);
  }
}

static tp_status run(lowering job) {
  const tp_status status = tp_protect_deep(job.arena.ctx, lower, &job);
  tp_arena_release(&job.arena);
  return status;
}

tp_status lower_func(tp_context *ctx, const tp_func *func) {
  return run((lowering){.arena.ctx = ctx, .func = func});
}

tp_status parse_and_lower(tp_context *ctx, const char *text, size_t size) {
  tp_module *module;
  tp_status status = tp_module_parse(ctx, "test.mlir", text, size, &module);
  if (status == TP_OK) status = run((lowering){.arena.ctx = ctx, .module = module});
  tp_module_destroy(module);
  return status;
}

void assert_message_has(const tp_diagnostic *diagnostic, const char *part) {
  assert_non_null(diagnostic);
  if (!strstr(tp_diagnostic_message(diagnostic), part))
    fail_msg("expected \"%s\" in \"%s\"", part, tp_diagnostic_message(diagnostic));
}

static void check_rejection(const rejection *row, tp_status expected) {
  tp_arena *scratch = open_scratch();
  const char *mark = strchr(row->text, '`');
  size_t line = 1, column = 1;
  for (const char *c = row->text; c < mark; c++) {
    line += *c == '\n';
    column = *c == '\n' ? 1 : column + 1;
  }
  const char *text = tp_format(scratch, "%.*s%s", (int)(mark - row->text), row->text, mark + 1);
  const tp_status status = parse_and_lower(scratch->ctx, text, strlen(text));
  const tp_diagnostic *diagnostic = tp_context_diagnostic(scratch->ctx);
  assert_message_has(diagnostic, row->name);
  assert_int_equal(status, expected);
  assert_string_equal(tp_diagnostic_file(diagnostic), "test.mlir");
  assert_int_equal(tp_diagnostic_line(diagnostic), line);
  assert_int_equal(tp_diagnostic_column(diagnostic), column);
  close_scratch(scratch);
}

void is_invalid(void **state) {
  check_rejection(*state, TP_INVALID_INPUT);
}

void is_unsupported(void **state) {
  check_rejection(*state, TP_UNSUPPORTED);
}
