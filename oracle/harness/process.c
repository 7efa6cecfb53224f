#include "harness/process.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { MAX_ERRORS = 1 << 28 };

command_line tp_command_from(tp_arena *arena, const char *const *words) {
  command_line command = {0};
  for (; words && *words; words++) TP_PUSH(arena, command, *words);
  if (!command.count) tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "no compiler is named");
  return command;
}

command_line tp_command_on_file(tp_arena *arena, const command_line *command, const char *path) {
  command_line copy = {0};
  bool has_place = false;
  for (size_t i = 0; i < command->count; i++) {
    const char *word = command->items[i];
    /* Not in a word like cse{}, which is a pass with no options. */
    const char *mark = strstr(word, "{}");
    const bool is_place = mark && (mark == word || !isalnum((unsigned char)mark[-1]));
    has_place |= is_place;
    TP_PUSH(arena, copy,
            is_place ? tp_format(arena, "%.*s%s%s", (int)(mark - word), word, path, mark + 2)
                     : word);
  }
  if (!has_place) TP_PUSH(arena, copy, path);
  return copy;
}

const char *tp_command_text(tp_arena *arena, const command_line *command, size_t first) {
  tp_text text = {.arena = arena};
  for (size_t i = first; i < command->count; i++)
    tp_append(&text, "%s%s", i > first ? " " : "", tp_shell_quote(arena, command->items[i]));
  return tp_text_string(&text);
}

command_line tp_command_with(tp_arena *arena, const command_line *command,
                             const char *const *flags) {
  command_line copy = {0};
  for (size_t i = 0; i < command->count; i++) TP_PUSH(arena, copy, command->items[i]);
  for (; *flags; flags++) {
    bool has_it = false;
    for (size_t i = 1; i < command->count; i++)
      has_it |= strstr(command->items[i], *flags + 1) != NULL;
    if (!has_it) TP_PUSH(arena, copy, *flags);
  }
  return copy;
}

static pid_t spawn(tp_arena *arena, const command_line *command, const char *output_path,
                   const char *errors_path) {
  char **argv = TP_NEW_ARRAY(arena, char *, command->count + 1);
  memcpy(argv, command->items, command->count * sizeof *argv);
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output_path, O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors_path, O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &files, &attributes, argv, environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error) tp_raise_io(arena->ctx, "run", argv[0], error);
  return child;
}

static size_t size_of(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 ? (size_t)about.st_size : 0;
}

/* Leaves the child unreaped, so that its number cannot be reused before its group is ended. */
static bool has_ended(pid_t child) {
  siginfo_t about = {0};
  return waitid(P_PID, (id_t)child, &about, WEXITED | WNOHANG | WNOWAIT) != 0 || about.si_pid;
}

static const char *first_error(tp_arena *arena, const char *errors) {
  const char *start = strstr(errors, "error: ");
  start = start ? start + strlen("error: ") : errors + strspn(errors, " \r\n");
  const size_t length = strcspn(start, "\r\n");
  return length ? tp_format(arena, ": %.*s", (int)(length < 300 ? length : 300), start) : "";
}

static void describe_ending(tp_arena *arena, int status, process_result *result) {
  /* A shell reports a signal as a status above 128. */
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (code > 128 && code < 160) {
    result->ending = PROCESS_CRASHED;
    result->summary = tp_format(arena, "the compiler crashed: %s", strsignal(code - 128));
  } else if (code) {
    const bool has_trace =
        strstr(result->errors, "Stack dump:") || strstr(result->errors, "Sanitizer: ");
    result->ending = has_trace ? PROCESS_CRASHED : PROCESS_FAILED;
    result->summary =
        tp_format(arena, "the compiler %s with status %d%s", has_trace ? "crashed" : "failed", code,
                  first_error(arena, result->errors));
  }
}

process_result tp_process_run(tp_arena *arena, const command_line *command, process_limits limits) {
  const char *output_path = tp_path_join(arena, limits.scratch, "stdout");
  const char *errors_path = tp_path_join(arena, limits.scratch, "stderr");
  process_result result = {.output = "", .errors = "", .summary = ""};
  tp_check_cancelled(arena->ctx);
  const double start = tp_now();
  const pid_t child = spawn(arena, command, output_path, errors_path);
  bool is_flooded = false, has_said_enough = false, is_running = true;
  while (is_running && !is_flooded && !has_said_enough && result.seconds < limits.seconds &&
         !tp_is_cancelled(arena->ctx)) {
    const double pause = fmin(0.0005 + result.seconds / 32, 0.02);
    (void)nanosleep(&(struct timespec){.tv_nsec = (long)(pause * 1e9)}, NULL);
    result.seconds = tp_now() - start;
    is_running = !has_ended(child);
    const size_t errors = size_of(errors_path);
    is_flooded = size_of(output_path) >= TP_MAX_TEXT || (!limits.errors && errors >= MAX_ERRORS);
    has_said_enough = limits.errors && errors >= limits.errors;
  }
  (void)kill(-child, SIGKILL);
  int status = 0;
  (void)waitpid(child, &status, 0);
  tp_check_cancelled(arena->ctx);

  if (is_running || is_flooded) {
    result.ending = PROCESS_HUNG;
    result.summary = is_flooded
                         ? "the compiler printed without end"
                         : tp_format(arena, "the compiler did not finish in %g s", limits.seconds);
    if (is_flooded) return result;
  }
  size_t size;
  result.output = tp_read_file(arena, output_path, SIZE_MAX, &result.output_size);
  result.errors = tp_read_file(arena, errors_path, SIZE_MAX, &size);
  if (!is_running) describe_ending(arena, status, &result);
  return result;
}
