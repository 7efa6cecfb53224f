#include "base/object.h"

#include <string.h>

typedef struct arena_call {
  tp_arena arena;
  void *(*build)(tp_arena *arena, const void *argument);
  void (*body)(tp_arena *arena, const void *argument);
  const void *argument;
  tp_arena *object;
} arena_call;

static void run_build(void *argument) {
  arena_call *call = argument;
  call->object = call->build(&call->arena, call->argument);
  *call->object = call->arena;
}

tp_status tp_object_create(tp_context *ctx, void *(*build)(tp_arena *arena, const void *argument),
                           const void *argument, void *out_object) {
  arena_call call = {.arena = {.ctx = ctx}, .build = build, .argument = argument};
  const tp_status status = tp_protect(ctx, run_build, &call);
  if (status != TP_OK) tp_arena_release(&call.arena);
  memcpy(out_object, &call.object, sizeof call.object);
  return status;
}

static void run_body(void *argument) {
  arena_call *call = argument;
  call->body(&call->arena, call->argument);
}

tp_status tp_with_scratch(tp_context *ctx, void (*body)(tp_arena *arena, const void *argument),
                          const void *argument) {
  arena_call call = {.arena = {.ctx = ctx}, .body = body, .argument = argument};
  const tp_status status = tp_protect(ctx, run_body, &call);
  tp_arena_release(&call.arena);
  return status;
}
