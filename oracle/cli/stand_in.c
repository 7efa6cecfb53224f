/* The compiler runs just as the test asks, on the test's own streams. Then its input goes through
 * the gate under the same options, and a failure there fails the test. */
#include "cli/commands.h"
#include "cli/job.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tileproof/gate.h>
#include <unistd.h>

static bool is_regular_file(const char *path) {
  struct stat about;
  return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* The last argument that is a file and no option's value, or NULL for standard input. */
static const char *named_input(char *const *arguments) {
  const char *input = NULL;
  for (; *arguments; arguments++) {
    const bool takes_value =
        strcmp(*arguments, "-o") == 0 || strcmp(*arguments, "--irdl-file") == 0;
    if (takes_value && arguments[1])
      arguments++;
    else if (**arguments != '-' && is_regular_file(*arguments))
      input = *arguments;
  }
  return input;
}

static bool asks_about_compiler(char *const *arguments) {
  static const char *const questions[] = {"help", "version", "show-dialects", "list-passes"};
  for (; *arguments; arguments++)
    for (size_t i = 0; **arguments == '-' && i < sizeof questions / sizeof *questions; i++)
      if (strncmp(*arguments + strspn(*arguments, "-"), questions[i], strlen(questions[i])) == 0)
        return true;
  return false;
}

/* Leaves standard input as a file that can be read again, and gives that file's path. A pipe is
 * copied to a new file, and *out_is_copy is set. */
static bool pin_standard_input(char path[PATH_MAX], bool *out_is_copy) {
  if (is_regular_file("/dev/stdin") && realpath("/dev/stdin", path)) return true;
  const char *folder = getenv("TMPDIR");
  (void)snprintf(path, PATH_MAX, "%s/piped-XXXXXX.mlir", folder && *folder ? folder : "/tmp");
  const int copy = mkstemps(path, strlen(".mlir"));
  FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
  if (!stream) return false;
  *out_is_copy = true;
  char block[1 << 14];
  for (size_t size; (size = fread(block, 1, sizeof block, stdin));)
    if (fwrite(block, 1, size, stream) != size) break;
  const bool is_pinned = !ferror(stdin) && fflush(stream) == 0 && !ferror(stream) &&
                         lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, STDIN_FILENO) >= 0;
  return fclose(stream) == 0 && is_pinned;
}

/* Gives the wait status. */
static int run_compiler(const cli *run) {
  const pid_t child = fork();
  if (!child) {
    (void)signal(SIGPIPE, SIG_DFL);
    (void)signal(SIGXFSZ, SIG_DFL);
    execvp(run->program[0], run->program);
  }
  if (child <= 0) cli_error(run, "cannot run %s: %s", run->program[0], strerror(errno));
  if (!child) _exit(CLI_BAD_INPUT);
  int status = CLI_BAD_INPUT << 8;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/* A test may match standard error too, so nothing is printed unless it is to fail anyway. */
static void print_failure(void *user, const tp_result *result) {
  (void)user;
  (void)fputs(result->text, stderr);
}

/* One line in one write, since tests run side by side. */
static cli_exit append_report(const cli *run, const char *path, const tp_results *results) {
  json_t *report = json_loads(tp_results_json(results), 0, NULL);
  char *line = json_dumps(report, JSON_COMPACT);
  json_decref(report);
  const int log = line ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
  const size_t size = line ? strlen(line) + 1 : 0;
  if (line) line[size - 1] = '\n';
  const bool is_written = log >= 0 && write(log, line, size) == (ssize_t)size && close(log) == 0;
  free(line);
  return is_written ? CLI_PASSED : cli_error(run, "cannot write %s: %s", path, strerror(errno));
}

static cli_exit check(cli *run, tp_gate_request request, tp_verify_options *verify,
                      const char *input, const char *log) {
  request.paths = (const char *const[]){input, NULL};
  request.compiler = (const char *const[]){run->program[0], NULL};
  request.run_arguments = (const char *const *)run->program + 1;
  tp_job_options job = cli_job_options(run, verify);
  job.on_result = print_failure;
  job.on_progress = NULL;
  job.on_warning = NULL;
  tp_results *results;
  cli_catch_interruptions(run);
  const tp_status ending = tp_gate(run->ctx, &request, &job, &results);
  if (ending != TP_OK) return cli_library_error(run, ending);
  const cli_exit status =
      cli_worse(tp_results_status(results), log ? append_report(run, log, results) : CLI_PASSED);
  tp_results_destroy(results);
  return status;
}

cli_exit cli_stand_in(cli *run, int argc, char **argv) {
  tp_gate_request request = TP_GATE_REQUEST_INIT;
  tp_verify_options verify = TP_VERIFY_OPTIONS_INIT;
  request.findings_folder = "Output/findings"; /* lit looks for no tests in `Output`. */
  const char *log = NULL;
  bool zeroes_empty = false;
  const cli_option options[] = {
      CLI_GATE_OPTIONS(request, verify, zeroes_empty),
      {"log", "FILE", "append the gate's JSON report to FILE, as one line", .text = &log},
      {0}};
  const cli_syntax syntax = {
      .usage = "-- COMPILER ARGS...",
      .description =
          "Runs the compiler as it is, and then verifies each function of its input as `gate`\n"
          "does. The output and the status are the compiler's, unless a function fails.\n",
      .example = "tileproof stand-in --accept tested,unsupported -- my-opt test.mlir --cse",
      .options = options,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  if (run->json) return cli_error(run, "standard output is the compiler's; use --log FILE");
  if (zeroes_empty) request.flags |= TP_GATE_ZERO_EMPTY;
  const bool has_input = !asks_about_compiler(run->program + 1);
  const char *input = named_input(run->program + 1);
  char pinned[PATH_MAX] = "";
  bool is_copy = false;
  int ending = 0;
  if (has_input && !input && !pin_standard_input(pinned, &is_copy)) {
    status = cli_error(run, "cannot keep standard input in %s: %s", pinned, strerror(errno));
  } else {
    ending = run_compiler(run);
    status = !ending && has_input ? check(run, request, &verify, input ? input : pinned, log)
                                  : CLI_PASSED;
  }
  if (is_copy) (void)unlink(pinned);
  cli_end_if_interrupted();
  if (WIFSIGNALED(ending)) { /* As `not --crash` expects. */
    (void)signal(WTERMSIG(ending), SIG_DFL);
    (void)raise(WTERMSIG(ending));
  }
  if (ending) exit(WIFEXITED(ending) ? WEXITSTATUS(ending) : EXIT_FAILURE);
  return status;
}
