/* Tasks that run side by side, each in a process of its own. A task that crashes or leaks costs
 * that task alone. No signal handler is set in the caller's process, and no child but these is
 * waited for. */
#ifndef TP_HARNESS_POOL_H
#define TP_HARNESS_POOL_H

#include "verify/json.h"

typedef struct pool {
  void *user;
  uint64_t jobs; /* 0 for one per processor. */
  /* Asked for 0, 1, 2, ... until it says no. NULL for just one task. */
  bool (*has_task)(void *user, size_t task);
  /* In the task's process, with an empty folder. What it raises, tp_pool_run() raises. */
  json_t *(*work)(void *user, size_t task, const char *scratch);
  /* In the order of the tasks. `result` is borrowed, and NULL if the task's process died. */
  void (*collect)(void *user, size_t task, json_t *result);
  /* If set, called several times a second while a task runs, with that task's folder. */
  void (*watch)(void *user, const char *scratch);
} pool;

/* If the context is cancelled, ends the tasks and raises TP_CANCELLED. */
void tp_pool_run(tp_arena *arena, const pool *tasks);

/* One of `count` parts, counted from 0. */
typedef struct shard {
  uint64_t index, count;
} shard;

/* Reads "I/N", where I is from 1 to N. NULL is the whole. */
shard tp_shard_parse(tp_context *ctx, const char *text);

#endif
