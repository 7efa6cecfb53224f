#include "harness/pool.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/process.h"
#include "verify/json.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MAX_JOBS = 1024, RESULT_NOT_WRITTEN = 3 /* A worker's exit status. */ };

static volatile sig_atomic_t interruption;

typedef struct {
  pid_t process; /* 0 in a free slot. */
  size_t task;
} worker;

typedef struct {
  tp_context *ctx;
  const pool *tasks;
  const char *scratch;
  worker *workers;
  size_t worker_count, started, collected;
  tp_arena arena; /* Of one step. */
  json_t *result;
} pool_state;

static void note_interruption(int number) {
  interruption = number;
}

static void stop_worker(int number) {
  process_abandon();
  _exit(128 + number);
}

static void handle_interruptions(void (*handler)(int)) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < TP_COUNT(numbers); i++) {
    struct sigaction action;
    (void)sigaction(numbers[i], NULL, &action);
    if (action.sa_handler == SIG_IGN && numbers[i] != SIGTERM) continue; /* As under nohup. */
    (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = handler}, NULL);
  }
}

bool pool_is_interrupted(void) {
  return interruption;
}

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

static _Noreturn void become_worker(pool_state *state) {
  handle_interruptions(stop_worker);
#ifdef __linux__
  (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  const char *path = task_path(state, state->started, ".json");
  json_decref(state->result);
  const bool has_raised = tp_protect(state->ctx, do_task, state) != TP_OK;
  if (has_raised) {
    const tp_diagnostic *failure = tp_context_diagnostic(state->ctx);
    state->result = json_pack("{s:o}", "failure", tp_json_text(tp_diagnostic_message(failure)));
  }
  errno = 0;
  /* A task that raised has not released what it held, which a leak checker would report at exit. */
  if (json_dump_file(state->result, path, JSON_COMPACT) == 0) (has_raised ? _exit : exit)(0);
  if (!errno) exit(1);
  (void)fprintf(stderr, "tileproof: error: cannot write %s: %s\n", path, strerror(errno));
  exit(RESULT_NOT_WRITTEN);
}

static void start_task(pool_state *state, worker *slot) {
  (void)fflush(NULL);
  const pid_t process = fork();
  if (process < 0) tp_raise_io(state->ctx, "start", "a process", errno);
  if (!process) become_worker(state);
  *slot = (worker){process, state->started++};
}

static worker *find_worker(const pool_state *state, pid_t process) {
  for (size_t i = 0; i < state->worker_count; i++)
    if (state->workers[i].process == process) return &state->workers[i];
  return NULL;
}

static bool is_running(const pool_state *state, size_t task) {
  for (size_t i = 0; i < state->worker_count; i++)
    if (state->workers[i].process && state->workers[i].task == task) return true;
  return false;
}

static void wait_for_one(pool_state *state) {
  int status;
  const pid_t process = wait(&status);
  worker *ended = process > 0 ? find_worker(state, process) : NULL;
  if (!ended) return;
  ended->process = 0;
  tp_remove_folder(task_path(state, ended->task, ""));
  if (status) (void)remove(task_path(state, ended->task, ".json"));
  if (WIFEXITED(status) && WEXITSTATUS(status) == RESULT_NOT_WRITTEN)
    tp_raise(state->ctx, TP_IO_ERROR, TP_NOWHERE, "cannot write to %s; TMPDIR chooses the place",
             state->scratch);
}

static void collect_finished(pool_state *state) {
  for (; state->collected < state->started && !is_running(state, state->collected);
       state->collected++) {
    const char *path = task_path(state, state->collected, ".json");
    json_decref(state->result);
    state->result = json_load_file(path, 0, NULL);
    (void)remove(path);
    if (interruption && !state->result) return;
    const char *failure = json_string_value(json_object_get(state->result, "failure"));
    if (failure) tp_raise(state->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s", failure);
    state->tasks->collect(state->tasks->user, state->collected,
                          json_object_get(state->result, "result"));
  }
}

static void run_tasks(void *argument) {
  pool_state *state = argument;
  const pool *tasks = state->tasks;
  for (bool has_more = true; !interruption; tp_arena_release(&state->arena)) {
    for (worker *slot; has_more && (slot = find_worker(state, 0));) {
      has_more = tasks->has_task ? tasks->has_task(tasks->user, state->started) : !state->started;
      if (has_more) start_task(state, slot);
    }
    if (state->collected == state->started) return;
    wait_for_one(state);
    collect_finished(state);
  }
}

void pool_run(tp_arena *arena, const pool *tasks) {
  const uint64_t jobs = tasks->jobs ? tasks->jobs : (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
  pool_state state = {.ctx = arena->ctx, .tasks = tasks, .arena = {.ctx = arena->ctx}};
  state.worker_count = jobs < MAX_JOBS ? (size_t)jobs : MAX_JOBS;
  state.workers = TP_NEW_ARRAY(arena, worker, state.worker_count);
  const char *base = getenv("TMPDIR");
  char *pattern =
      tp_strdup(arena, tp_path_join(arena, base && *base ? base : "/tmp", "tileproof-XXXXXX"));
  if (!mkdtemp(pattern)) tp_raise_io(arena->ctx, "make the folder", pattern, errno);
  state.scratch = pattern;
  (void)signal(SIGCHLD, SIG_DFL); /* Ignoring it would hide how a child ended. */
  handle_interruptions(note_interruption);

  const tp_status status = tp_protect(arena->ctx, run_tasks, &state);
  for (size_t i = 0; i < state.worker_count; i++) {
    if (!state.workers[i].process) continue;
    (void)kill(state.workers[i].process, SIGTERM);
    (void)waitpid(state.workers[i].process, NULL, 0);
  }
  tp_remove_folder(state.scratch);
  json_decref(state.result);
  tp_arena_release(&state.arena);
  progress_clear();
  tp_propagate(arena->ctx, status);
}

typedef struct {
  cli *run;
  cli_exit (*body)(cli *run, tp_arena *arena, void *user);
  void *user;
  tp_arena arena;
  cli_exit status;
} command_call;

static void call_command(void *argument) {
  command_call *call = argument;
  call->status = call->body(call->run, &call->arena, call->user);
}

cli_exit pool_command(cli *run, cli_exit (*body)(cli *run, tp_arena *arena, void *user),
                      void *user) {
  command_call call = {run, body, user, {.ctx = run->ctx}, CLI_BAD_INPUT};
  const tp_status status = tp_protect(run->ctx, call_command, &call);
  tp_arena_release(&call.arena);
  if (status != TP_OK) call.status = cli_library_error(run, status);
  if (interruption) {
    (void)fflush(NULL);
    (void)signal(interruption, SIG_DFL);
    (void)raise(interruption);
  }
  return call.status;
}

shard shard_parse(tp_context *ctx, const char *text) {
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

void progress_show(double fraction, const char *label) {
  enum { WIDTH = 24 };
  if (!isatty(STDERR_FILENO)) return;
  const int filled = fraction < 1 ? (int)(fraction * WIDTH) : WIDTH;
  (void)fflush(stdout);
  (void)fprintf(stderr, "\r[%-*.*s] %.50s\033[K", WIDTH, filled, "########################", label);
}

void progress_clear(void) {
  if (isatty(STDERR_FILENO)) (void)fputs("\r\033[K", stderr);
}
