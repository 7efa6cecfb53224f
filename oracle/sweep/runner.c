/* The child process, and watching it. One byte on the channel starts a request, and one ends it. */
#include "sweep/runner.h"

#include "base/file.h"
#include "sweep/family.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { TICK_MILLISECONDS = 20, PREPARE_SECONDS = 30 };
/* Below this many multiply-adds a second, a kernel counts as hung. */
static const double slowest_speed = 5e6;

void tp_runner_tick(const tp_runner *runner) {
  tp_check_cancelled(runner->rig.arena.ctx);
  if (!runner->options.on_progress || runner->options.replay) return;
  const uint64_t total = tp_case_list_length(&runner->schedule), done = runner->progress->number;
  runner->options.on_progress(done < total ? done : total, total, runner->options.progress_user);
}

void tp_runner_open(tp_runner *runner) {
  void *memory =
      mmap(NULL, sizeof(tp_progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    tp_raise(runner->rig.arena.ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
  runner->progress = memory;
}

static void serve_protected(void *runner) {
  tp_serve(runner);
}

static _Noreturn void be_child(tp_runner *runner) {
  static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGSYS, SIGTRAP};
  /* A test framework's handlers would carry on with its tests in this process. */
  for (size_t i = 0; i < TP_COUNT(fatal_signals); i++) (void)signal(fatal_signals[i], SIG_DFL);
  (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifdef __linux__
  (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  tp_context *ctx = runner->rig.arena.ctx;
  tp_progress *progress = runner->progress;
  runner->is_child = true;
  for (;;) {
    char byte;
    const ssize_t got = read(runner->channel, &byte, 1);
    if (got < 0 && errno == EINTR) continue;
    if (got != 1) _exit(0);
    progress->status = tp_protect(ctx, serve_protected, runner);
    (void)snprintf(progress->message, sizeof progress->message, "%s", ctx->message);
    (void)fflush(NULL);
    if (send(runner->channel, &byte, 1, MSG_NOSIGNAL) != 1) _exit(0);
  }
}

static void start_child(tp_runner *runner) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    tp_raise_io(runner->rig.arena.ctx, "start", "a child process", errno);
  runner->progress->is_prepared = runner->progress->is_in_kernel = false;
  (void)fflush(NULL); /* Or a kernel that calls exit() would write the caller's buffers again. */
  const pid_t child = fork();
  const int error = errno;
  runner->channel = ends[child == 0];
  (void)close(ends[child != 0]);
  if (child == 0) be_child(runner);
  if (child < 0) {
    (void)close(runner->channel);
    tp_raise_io(runner->rig.arena.ctx, "start", "a child process", error);
  }
  runner->child = child;
}

/* Returns the child's wait status. */
static int end_child(tp_runner *runner) {
  int status = 0;
  (void)kill(runner->child, SIGKILL);
  while (waitpid(runner->child, &status, 0) < 0 && errno == EINTR) continue;
  (void)close(runner->channel);
  runner->child = 0;
  return status;
}

void tp_runner_stop_child(tp_runner *runner) {
  if (runner->child) (void)end_child(runner);
}

static const char *signal_name(int number) {
  switch (number) {
  case SIGSEGV: return "SIGSEGV";
  case SIGBUS: return "SIGBUS";
  case SIGILL: return "SIGILL";
  case SIGFPE: return "SIGFPE";
  case SIGABRT: return "SIGABRT";
  default: return "another signal";
  }
}

static void record_death(tp_progress *progress, int status) {
  const char *when = progress->is_in_kernel ? "in the kernel" : "after the kernel returned";
  if (progress->is_in_prelude) when = "in the call that comes before this case's own";
  if (WIFSIGNALED(status))
    tp_record_finding(&progress->seen, TP_FINDING_CRASH, "the process crashed %s with %s (%d)",
                      when, signal_name(WTERMSIG(status)), WTERMSIG(status));
  else
    tp_record_finding(&progress->seen, TP_FINDING_CRASH, "the process exited %s with status %d",
                      when, WEXITSTATUS(status));
}

static bool has_ended(pid_t child) {
  siginfo_t about = {0};
  return waitid(P_PID, (id_t)child, &about, WEXITED | WNOHANG | WNOWAIT) == 0 && about.si_pid != 0;
}

static double seconds_allowed(const tp_runner *runner) {
  const tp_progress *progress = runner->progress;
  if (!progress->is_prepared) return PREPARE_SECONDS + runner->options.hang_seconds;
  return (progress->is_in_kernel ? progress->request.hang_seconds : PREPARE_SECONDS) +
         progress->cost / slowest_speed;
}

/* Time is counted in ticks, so that suspending the whole job does not look like a hang. */
static void await_reply(tp_runner *runner) {
  tp_progress *progress = runner->progress;
  unsigned long steps = progress->steps;
  for (double idle = 0;;) {
    char byte;
    const int ready = poll(&(struct pollfd){runner->channel, POLLIN, 0}, 1, TICK_MILLISECONDS);
    if (ready > 0 && read(runner->channel, &byte, 1) == 1) return;
    if (ready > 0 || has_ended(runner->child)) {
      record_death(progress, end_child(runner));
      return;
    }
    tp_runner_tick(runner);
    idle = steps == progress->steps ? idle + (ready == 0) * TICK_MILLISECONDS / 1e3 : 0;
    steps = progress->steps;
    if (idle > seconds_allowed(runner)) {
      (void)end_child(runner);
      tp_record_finding(&progress->seen, TP_FINDING_HANG,
                        "the kernel hung: it did not return in the time allowed");
      return;
    }
  }
}

const tp_progress *tp_runner_ask(tp_runner *runner, const tp_request *request) {
  tp_context *ctx = runner->rig.arena.ctx;
  tp_progress *progress = runner->progress;
  tp_runner_tick(runner);
  progress->request = *request;
  progress->seen = (tp_observation){0};
  if (!(runner->options.flags & TP_SWEEP_ISOLATE)) {
    tp_serve(runner);
    return progress;
  }
  if (!runner->child) start_child(runner);
  progress->status = TP_OK;
  (void)send(runner->channel, "", 1, MSG_NOSIGNAL); /* A dead child shows in the wait. */
  await_reply(runner);
  if (progress->status != TP_OK)
    tp_raise(ctx, progress->status, TP_NOWHERE, "%s", progress->message);
  if (!progress->is_prepared)
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "the process %s while the kernel was being loaded",
             progress->seen.finding == TP_FINDING_HANG ? "hung" : "died");
  if (!runner->child && request->is_counted) progress->tally.cases[progress->stage]++;
  progress->seen.is_in_prelude = progress->is_in_prelude;
  return progress;
}

void tp_runner_close(tp_runner *runner) {
  tp_runner_stop_child(runner);
  if (runner->progress) (void)munmap(runner->progress, sizeof(tp_progress));
  tp_rig_release(&runner->rig);
}
