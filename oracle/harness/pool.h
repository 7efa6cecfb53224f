/* Tasks that run side by side, each in a process of its own. A task that crashes or leaks costs
 * that task alone, and Ctrl-C stops them all at once. */
#ifndef TP_HARNESS_POOL_H
#define TP_HARNESS_POOL_H

#include "base/arena.h"
#include "cli/cli.h"

typedef struct pool {
  void *user;
  uint64_t jobs; /* 0 for one per processor. */
  /* Asked for 0, 1, 2, ... until it says no. NULL for just one task. */
  bool (*has_task)(void *user, size_t task);
  /* In the task's process, with an empty folder. What it raises, pool_run() raises. */
  json_t *(*work)(void *user, size_t task, const char *scratch);
  /* In the order of the tasks. `result` is borrowed, and NULL if the task's process died. */
  void (*collect)(void *user, size_t task, json_t *result);
} pool;

/* Returns early if pool_is_interrupted(). */
void pool_run(tp_arena *arena, const pool *tasks);
bool pool_is_interrupted(void);

/* Calls body() with an arena, and reports what it raises. If a signal stopped a pool, ends the
 * process by that signal afterwards. */
cli_exit pool_command(cli *run, cli_exit (*body)(cli *run, tp_arena *arena, void *user),
                      void *user);

/* One of `count` parts, counted from 0. */
typedef struct shard {
  uint64_t index, count;
} shard;

/* Reads "I/N", where I is from 1 to N. NULL is the whole. */
shard shard_parse(tp_context *ctx, const char *text);

/* A bar on standard error, if that is a terminal. Clear it before printing anything else. */
void progress_show(double fraction, const char *label);
void progress_clear(void);

#endif
