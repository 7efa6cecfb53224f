/* A context holds the allocator and the explanation of the latest failure.
 *
 * One thread at a time may use a context and the objects made from it; separate contexts share
 * nothing. Destroy those objects before their context. A function that returns a tp_status other
 * than TP_OK sets its `out_` pointers to NULL and leaves a diagnostic on the context. Every
 * `_destroy` function accepts NULL. */
#ifndef TILEPROOF_CONTEXT_H
#define TILEPROOF_CONTEXT_H

#include <stddef.h>
#include <tileproof/status.h>

TP_BEGIN_DECLS

typedef struct tp_context tp_context;

/* A message, and the place in the input that it is about. */
typedef struct tp_diagnostic tp_diagnostic;

/* Fails only with TP_NO_MEMORY. */
TP_API TP_MUST_USE tp_status tp_context_create(tp_context **out_ctx);

/* As tp_context_create(), with all of tileproof's own memory (not Z3's) taken from `allocate`,
 * which returns memory aligned as malloc() does, or NULL. */
TP_API TP_MUST_USE tp_status tp_context_create_with_allocator(
    void *(*allocate)(void *user, size_t size), void (*release)(void *user, void *memory),
    void *user, tp_context **out_ctx);

TP_API void tp_context_destroy(tp_context *ctx);

/* Makes the call that is running on `ctx`, and every later one that can take long, fail soon with
 * TP_CANCELLED. Unlike the other functions, it may be called from any thread or from a signal
 * handler while the context is in use. */
TP_API void tp_context_cancel(tp_context *ctx);
/* Withdraws a cancellation, once the call that it stopped has returned. */
TP_API void tp_context_resume(tp_context *ctx);

/* Why the latest failed call failed. Never NULL; valid until the next call that takes `ctx`. */
TP_API const tp_diagnostic *tp_context_diagnostic(const tp_context *ctx);

TP_API const char *tp_diagnostic_message(const tp_diagnostic *diagnostic);
/* "" where the message is not about a file. */
TP_API const char *tp_diagnostic_file(const tp_diagnostic *diagnostic);
/* Counted from 1, columns in bytes; 0 where the message is not about a position. */
TP_API size_t tp_diagnostic_line(const tp_diagnostic *diagnostic);
TP_API size_t tp_diagnostic_column(const tp_diagnostic *diagnostic);
/* Two lines that quote the input and mark the position, or "". */
TP_API const char *tp_diagnostic_excerpt(const tp_diagnostic *diagnostic);

TP_END_DECLS

#endif
