#include "base/stack.h"

#include <pthread.h>

/* Address space only: a page costs memory once it is touched. The margin is left to Z3. */
enum { STACK_SIZE = 256 << 20, STACK_MARGIN = 32 << 20 };

typedef struct {
  tp_context *ctx;
  void (*body)(void *argument);
  void *argument;
  tp_status status;
} deep_call;

static void *enter(void *argument) {
  deep_call *call = argument;
  call->ctx->stack_floor = (uintptr_t)__builtin_frame_address(0) - (STACK_SIZE - STACK_MARGIN);
  call->status = tp_protect(call->ctx, call->body, call->argument);
  call->ctx->stack_floor = 0;
  return NULL;
}

tp_status tp_protect_deep(tp_context *ctx, void (*body)(void *argument), void *argument) {
  if (ctx->stack_floor) return tp_protect(ctx, body, argument);
  deep_call call = {ctx, body, argument, TP_OK};
  pthread_attr_t attributes;
  pthread_t thread;
  int error = pthread_attr_init(&attributes);
  if (!error) {
    error = pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (!error) error = pthread_create(&thread, &attributes, enter, &call);
    (void)pthread_attr_destroy(&attributes);
  }
  if (error) return tp_fail(ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory for a thread's stack");
  (void)pthread_join(thread, NULL);
  return call.status;
}
