/* Failure inside the libraries.
 *
 * Internal functions do not return statuses. They call tp_raise(), which unwinds to the nearest
 * tp_protect(). That is safe because whatever they allocate lives in an arena that the caller of
 * tp_protect() owns. Never raise across foreign frames (Z3, qsort, a user's callback). */
#ifndef TP_BASE_CONTEXT_H
#define TP_BASE_CONTEXT_H

#include "base/source.h"

#include <assert.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <tileproof/context.h>

#define TP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* An invariant. Test and fuzz builds check it; other builds do not evaluate it. */
#ifdef TP_CHECKED
#define TP_ASSERT(condition) assert(condition)
#else
#define TP_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

struct tp_diagnostic {
  const char *message, *file, *excerpt;
  size_t line, column;
};

struct tp_context {
  void *(*allocate)(void *user, size_t size);
  void (*release)(void *user, void *memory);
  void *user;

  jmp_buf *handler;
  tp_status raised;
  uintptr_t stack_floor; /* See base/stack.h. */
  atomic_bool is_cancelled;

  /* Fixed storage, so that running out of memory can be reported. */
  tp_diagnostic diagnostic;
  char message[1024], file[4096], excerpt[256];
};

/* Calls body(argument). Returns TP_OK, or the status that it raised. Calls may nest. */
TP_MUST_USE tp_status tp_protect(tp_context *ctx, void (*body)(void *argument), void *argument);

/* Records a diagnostic and unwinds. */
_Noreturn void tp_raise(tp_context *ctx, tp_status status, tp_loc loc, const char *format, ...)
    TP_PRINTF(4, 5);
/* Unwinds with the diagnostic that is already recorded, unless `status` is TP_OK. */
void tp_propagate(tp_context *ctx, tp_status status);
/* Records a diagnostic and returns `status`, for code outside tp_protect(). */
tp_status tp_fail(tp_context *ctx, tp_status status, tp_loc loc, const char *format, ...)
    TP_PRINTF(4, 5);

/* Whether tp_context_cancel() was called. Cheap, and safe on any thread. */
static inline bool tp_is_cancelled(const tp_context *ctx) {
  return atomic_load_explicit(&ctx->is_cancelled, memory_order_relaxed);
}
/* Raises TP_CANCELLED if so. Code that recovers from failures must pass this one on. */
void tp_check_cancelled(tp_context *ctx);

/* A diagnostic that lives as long as the arena. */
const tp_diagnostic *tp_diagnostic_create(struct tp_arena *arena, tp_loc loc, const char *message);
const tp_diagnostic *tp_diagnostic_copy(struct tp_arena *arena, const tp_diagnostic *diagnostic);

/* Copies a caller's size-tagged struct, which starts with its own size_t size, over `defaults`.
 * Fields that the caller's release lacks keep their defaults. `given` may be NULL. */
void tp_read_options(tp_context *ctx, void *defaults, size_t size, const void *given);

#endif
