/* Whether a call worked. What it found out (proved, refuted, ...) is reported separately. */
#ifndef TILEPROOF_STATUS_H
#define TILEPROOF_STATUS_H

#ifdef __cplusplus
#define TP_BEGIN_DECLS extern "C" {
#define TP_END_DECLS }
#else
#define TP_BEGIN_DECLS
#define TP_END_DECLS
#endif

#define TP_API __attribute__((visibility("default")))
#define TP_MUST_USE __attribute__((warn_unused_result))

typedef enum tp_status {
  TP_OK = 0,
  TP_INVALID_INPUT = 1, /* Malformed text, a bad argument, or a documented limit passed. */
  TP_UNSUPPORTED = 2,   /* Valid, but outside what tileproof models. */
  TP_NO_MEMORY = 3,
  TP_IO_ERROR = 4,
  TP_TIMED_OUT = 5,
  TP_INTERNAL_ERROR = 6, /* A fault in tileproof or in the solver. */
  TP_CANCELLED = 7,      /* By tp_context_cancel(). */
} tp_status;

#endif
