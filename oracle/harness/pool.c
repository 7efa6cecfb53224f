#include "harness/pool.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 1024, POLL_MILLISECONDS = 50, SECONDS_TO_STOP = 2 };

typedef struct {
  pid_t process; /* 0 in a free slot. */
  size_t task;
} worker;

typedef struct {
  tp_context *ctx;
  const pool *tasks;
  const char *scratch;
  worker *workers;
  /* One for each worker. It closes when the worker ends, and may first carry an errno value. */
  struct pollfd *pipes;
  size_t worker_count, started, collected;
  tp_arena arena; /* Of one step. */
  json_t *result;
} pool_state;

static const char *task_path(pool_state *state, size_t task, const char *suffix) {
  return tp_format(&state->arena, "%s/%zu%s", state->scratch, task, suffix);
}

static void do_task(void *argument) {
  pool_state *state = argument;
  const char *scratch = task_path(state, state->started, "");
  tp_make_folder(&state->arena, scratch);
  state->result =
      json_pack("{s:o}", "result", state->tasks->work(state->tasks->user, state->started, scratch));
}

/* A cancelled task ends its compiler on the way out. One that takes no notice is cut off. */
static void *await_termination(void *ctx) {
  sigset_t awaited;
  int number;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGTERM);
  if (sigwait(&awaited, &number) != 0) return NULL;
  tp_context_cancel(ctx);
  (void)sleep(SECONDS_TO_STOP);
  _exit(1);
}

/* Only SIGTERM stops a worker. Its parent sends that, as does the system if the parent dies. */
static void prepare_worker(tp_context *ctx, pid_t parent) {
  pthread_t thread;
  (void)signal(SIGCHLD, SIG_DFL); /* Ignoring it would hide how the compiler ended. */
  (void)signal(SIGTERM, SIG_DFL);
  if (pthread_create(&thread, NULL, await_termination, ctx) != 0) _exit(1);
  (void)pthread_detach(thread);
  (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(1);
}

/* The caller's exit handlers and buffers are not the worker's to run or flush. Test builds run them
 * all the same, for the leak checker and for gcov. */
static _Noreturn void end_worker(bool has_released_all) {
#ifdef TP_CHECKED
  if (has_released_all) exit(0);
#endif
  (void)has_released_all;
  _exit(0);
}

static _Noreturn void become_worker(pool_state *state, const char *path, int pipe_end) {
  json_decref(state->result);
  const tp_status status = tp_protect(state->ctx, do_task, state);
  if (tp_is_cancelled(state->ctx)) end_worker(false);
  if (status != TP_OK)
    state->result = json_pack("{s:i, s:o}", "status", (int)status, "failure",
                              tp_json_text(tp_diagnostic_message(&state->ctx->diagnostic)));
  errno = 0;
  if (json_dump_file(state->result, path, JSON_COMPACT) == 0) end_worker(status == TP_OK);
  const int error = errno;
  _exit(error && write(pipe_end, &error, sizeof error) > 0 ? 0 : 1);
}

static void start_task(pool_state *state, size_t slot) {
  const char *path = task_path(state, state->started, ".json");
  int ends[2];
  if (pipe(ends) != 0) tp_raise_io(state->ctx, "start", "a process", errno);
  for (size_t i = 0; i < 2; i++) (void)fcntl(ends[i], F_SETFD, FD_CLOEXEC);
#ifdef TP_CHECKED
  (void)fflush(NULL);
#endif
  /* Blocked across the fork, so that no handler of the caller's ever runs in the worker. */
  sigset_t interruptions, previous;
  sigemptyset(&interruptions);
  sigaddset(&interruptions, SIGINT);
  sigaddset(&interruptions, SIGHUP);
  sigaddset(&interruptions, SIGTERM);
  (void)pthread_sigmask(SIG_BLOCK, &interruptions, &previous);
  const pid_t parent = getpid(), process = fork();
  const int error = errno;
  if (!process) {
    prepare_worker(state->ctx, parent);
    become_worker(state, path, ends[1]);
  }
  (void)pthread_sigmask(SIG_SETMASK, &previous, NULL);
  (void)close(ends[1]);
  if (process < 0) {
    (void)close(ends[0]);
    tp_raise_io(state->ctx, "start", "a process", error);
  }
  state->workers[slot] = (worker){process, state->started++};
  state->pipes[slot] = (struct pollfd){.fd = ends[0], .events = POLLIN};
}

/* Gives the worker's wait status, which is 0 if the caller ignores SIGCHLD. */
static int reap(pool_state *state, size_t slot) {
  int status = 0;
  while (waitpid(state->workers[slot].process, &status, 0) < 0 && errno == EINTR) continue;
  (void)close(state->pipes[slot].fd);
  state->pipes[slot].fd = -1;
  state->workers[slot].process = 0;
  return status;
}

static void wait_briefly(pool_state *state) {
  const int ready = poll(state->pipes, state->worker_count, POLL_MILLISECONDS);
  for (size_t slot = 0; slot < state->worker_count; slot++) {
    if (!state->workers[slot].process) continue;
    const size_t task = state->workers[slot].task;
    if (state->tasks->watch) state->tasks->watch(state->tasks->user, task_path(state, task, ""));
    if (ready <= 0 || !state->pipes[slot].revents) continue;
    int error = 0;
    const bool has_error = read(state->pipes[slot].fd, &error, sizeof error) > 0;
    if (reap(state, slot)) (void)remove(task_path(state, task, ".json"));
    tp_remove_folder(task_path(state, task, ""));
    if (has_error) tp_raise_io(state->ctx, "write in TMPDIR, to", state->scratch, error);
  }
}

static bool is_running(const pool_state *state, size_t task) {
  for (size_t i = 0; i < state->worker_count; i++)
    if (state->workers[i].process && state->workers[i].task == task) return true;
  return false;
}

static void collect_finished(pool_state *state) {
  for (; state->collected < state->started && !is_running(state, state->collected);
       state->collected++) {
    const char *path = task_path(state, state->collected, ".json");
    json_decref(state->result);
    state->result = json_load_file(path, 0, NULL);
    (void)remove(path);
    if (!state->result) tp_check_cancelled(state->ctx);
    if (json_object_get(state->result, "failure"))
      tp_raise(state->ctx, (tp_status)tp_json_count(state->result, "status"), TP_NOWHERE, "%s",
               tp_json_field(state->result, "failure"));
    state->tasks->collect(state->tasks->user, state->collected,
                          json_object_get(state->result, "result"));
  }
}

static void run_tasks(void *argument) {
  pool_state *state = argument;
  const pool *tasks = state->tasks;
  for (bool has_more = true;; tp_arena_release(&state->arena)) {
    tp_check_cancelled(state->ctx);
    for (size_t slot = 0; has_more && slot < state->worker_count; slot++) {
      if (state->workers[slot].process) continue;
      has_more = tasks->has_task ? tasks->has_task(tasks->user, state->started) : !state->started;
      if (has_more) start_task(state, slot);
    }
    if (state->collected == state->started) return;
    wait_briefly(state);
    collect_finished(state);
  }
}

void tp_pool_run(tp_arena *arena, const pool *tasks) {
  const uint64_t jobs = tasks->jobs ? tasks->jobs : (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
  pool_state state = {.ctx = arena->ctx, .tasks = tasks, .arena = {.ctx = arena->ctx}};
  state.worker_count = jobs < MAX_JOBS ? (size_t)jobs : MAX_JOBS;
  state.workers = TP_NEW_ARRAY(arena, worker, state.worker_count);
  state.pipes = TP_NEW_ARRAY(arena, struct pollfd, state.worker_count);
  for (size_t i = 0; i < state.worker_count; i++) state.pipes[i].fd = -1;
  const char *base = getenv("TMPDIR");
  char *pattern =
      tp_strdup(arena, tp_path_join(arena, base && *base ? base : "/tmp", "tileproof-XXXXXX"));
  if (!mkdtemp(pattern)) tp_raise_io(arena->ctx, "make the folder", pattern, errno);
  state.scratch = pattern;

  const tp_status status = tp_protect(arena->ctx, run_tasks, &state);
  for (size_t i = 0; i < state.worker_count; i++)
    if (state.workers[i].process) (void)kill(state.workers[i].process, SIGTERM);
  for (size_t i = 0; i < state.worker_count; i++)
    if (state.workers[i].process) (void)reap(&state, i);
  tp_remove_folder(state.scratch);
  json_decref(state.result);
  tp_arena_release(&state.arena);
  tp_propagate(arena->ctx, status);
}

shard tp_shard_parse(tp_context *ctx, const char *text) {
  if (!text) return (shard){0, 1};
  char *end = NULL;
  const uint64_t index = isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;
  const bool has_count = index && *end == '/' && isdigit((unsigned char)end[1]);
  const uint64_t count = has_count ? strtoull(end + 1, &end, 10) : 0;
  if (!count || *end || index > count || count > UINT32_MAX)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "--shard wants I/N with I from 1 to N, not '%s'",
             text);
  return (shard){index - 1, count};
}
