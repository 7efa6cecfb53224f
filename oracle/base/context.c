#include "base/context.h"

#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *allocate_from_libc(void *user, size_t size) {
  (void)user;
  return malloc(size);
}

static void release_to_libc(void *user, void *memory) {
  (void)user;
  free(memory);
}

tp_status tp_context_create(tp_context **out_ctx) {
  return tp_context_create_with_allocator(allocate_from_libc, release_to_libc, NULL, out_ctx);
}

tp_status tp_context_create_with_allocator(void *(*allocate)(void *user, size_t size),
                                           void (*release)(void *user, void *memory), void *user,
                                           tp_context **out_ctx) {
  tp_context *ctx = *out_ctx = allocate(user, sizeof *ctx);
  if (!ctx) return TP_NO_MEMORY;
  *ctx = (tp_context){.allocate = allocate, .release = release, .user = user};
  ctx->diagnostic = (tp_diagnostic){ctx->message, ctx->file, ctx->excerpt, 0, 0};
  return TP_OK;
}

void tp_context_destroy(tp_context *ctx) {
  if (ctx) ctx->release(ctx->user, ctx);
}

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler may cancel");

void tp_context_cancel(tp_context *ctx) {
  atomic_store(&ctx->is_cancelled, true);
}

void tp_context_resume(tp_context *ctx) {
  atomic_store(&ctx->is_cancelled, false);
}

void tp_check_cancelled(tp_context *ctx) {
  if (tp_is_cancelled(ctx)) tp_raise(ctx, TP_CANCELLED, TP_NOWHERE, "the call was cancelled");
}

tp_status tp_protect(tp_context *ctx, void (*body)(void *argument), void *argument) {
  jmp_buf handler;
  jmp_buf *const outer = ctx->handler;
  ctx->handler = &handler;
  if (setjmp(handler) != 0) {
    ctx->handler = outer;
    return ctx->raised;
  }
  body(argument);
  ctx->handler = outer;
  return TP_OK;
}

static void record(tp_context *ctx, tp_loc loc, const char *format, va_list arguments) {
  /* The arguments may point into the previous message. */
  char message[sizeof ctx->message] = "";
  (void)vsnprintf(message, sizeof message, format, arguments);
  memcpy(ctx->message, message, sizeof message);
  (void)snprintf(ctx->file, sizeof ctx->file, "%s", loc.source ? loc.source->name : "");
  tp_loc_excerpt(loc, ctx->excerpt, sizeof ctx->excerpt);
  ctx->diagnostic.line = tp_loc_line(loc);
  ctx->diagnostic.column = tp_loc_column(loc);
}

static _Noreturn void unwind(tp_context *ctx, tp_status status) {
  ctx->raised = status;
  longjmp(*ctx->handler, 1);
}

void tp_raise(tp_context *ctx, tp_status status, tp_loc loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  record(ctx, loc, format, arguments);
  va_end(arguments);
  unwind(ctx, status);
}

void tp_propagate(tp_context *ctx, tp_status status) {
  if (status != TP_OK) unwind(ctx, status);
}

tp_status tp_fail(tp_context *ctx, tp_status status, tp_loc loc, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  record(ctx, loc, format, arguments);
  va_end(arguments);
  return status;
}

void tp_read_options(tp_context *ctx, void *defaults, size_t size, const void *given) {
  if (!given) return;
  size_t given_size;
  memcpy(&given_size, given, sizeof given_size);
  if (given_size < sizeof given_size || given_size > size)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the `size` field is %zu, but this release of tileproof expects at most %zu; start "
             "from the struct's _INIT macro",
             given_size, size);
  memcpy(defaults, given, given_size);
}

const tp_diagnostic *tp_diagnostic_copy(tp_arena *arena, const tp_diagnostic *diagnostic) {
  tp_diagnostic *copy = TP_NEW(arena, tp_diagnostic);
  *copy = *diagnostic;
  copy->message = tp_strdup(arena, diagnostic->message);
  copy->file = tp_strdup(arena, diagnostic->file);
  copy->excerpt = tp_strdup(arena, diagnostic->excerpt);
  return copy;
}

const tp_diagnostic *tp_diagnostic_create(tp_arena *arena, tp_loc loc, const char *message) {
  char excerpt[sizeof arena->ctx->excerpt];
  tp_loc_excerpt(loc, excerpt, sizeof excerpt);
  const tp_diagnostic borrowed = {message, loc.source ? loc.source->name : "", excerpt,
                                  tp_loc_line(loc), tp_loc_column(loc)};
  return tp_diagnostic_copy(arena, &borrowed);
}

const tp_diagnostic *tp_context_diagnostic(const tp_context *ctx) {
  return &ctx->diagnostic;
}
const char *tp_diagnostic_message(const tp_diagnostic *diagnostic) {
  return diagnostic->message;
}
const char *tp_diagnostic_file(const tp_diagnostic *diagnostic) {
  return diagnostic->file;
}
size_t tp_diagnostic_line(const tp_diagnostic *diagnostic) {
  return diagnostic->line;
}
size_t tp_diagnostic_column(const tp_diagnostic *diagnostic) {
  return diagnostic->column;
}
const char *tp_diagnostic_excerpt(const tp_diagnostic *diagnostic) {
  return diagnostic->excerpt;
}
