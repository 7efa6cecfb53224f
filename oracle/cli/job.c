#include "cli/job.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* For the signal handler. */
static tp_context *running;
static volatile sig_atomic_t interruption;

static void interrupt(int number) {
  interruption = number;
  tp_context_cancel(running);
}

void cli_catch_interruptions(cli *run) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  running = run->ctx;
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction action;
    (void)sigaction(numbers[i], NULL, &action);
    if (action.sa_handler == SIG_IGN && numbers[i] != SIGTERM) continue; /* As under nohup. */
    (void)sigaction(numbers[i], &(struct sigaction){.sa_handler = interrupt}, NULL);
  }
}

void cli_end_if_interrupted(void) {
  if (!interruption) return;
  (void)fflush(NULL);
  (void)signal(interruption, SIG_DFL);
  (void)raise(interruption);
}

void cli_show_progress(void *user, double fraction, const char *label) {
  enum { WIDTH = 24 };
  (void)user;
  if (!isatty(STDERR_FILENO)) return;
  const int filled = fraction < 1 ? (int)(fraction * WIDTH) : WIDTH;
  (void)fflush(stdout);
  (void)fprintf(stderr, "\r[%-*.*s] %.50s\033[K", WIDTH, filled, "########################", label);
}

void cli_clear_progress(void) {
  if (isatty(STDERR_FILENO)) (void)fputs("\r\033[K", stderr);
}

static void warn(void *user, const char *message) {
  (void)user;
  cli_clear_progress();
  (void)fprintf(stderr, "tileproof: warning: %s\n", message);
}

void cli_print_result(void *run, const tp_result *result) {
  const cli *command = run;
  if (command->json || !*result->text) return;
  const bool is_error = result->verdict == TP_BAD_INPUT && strcmp(command->command, "verify") == 0;
  cli_clear_progress();
  (void)fputs(result->text, is_error ? stderr : stdout);
  if (ferror(stdout)) tp_context_cancel(command->ctx);
}

tp_job_options cli_job_options(cli *run, tp_verify_options *verify) {
  tp_job_options options = TP_JOB_OPTIONS_INIT;
  verify->seed = run->seed;
  options.verify = verify;
  options.accepted = run->accepted;
  options.on_result = cli_print_result;
  options.on_progress = cli_show_progress;
  options.on_warning = warn;
  options.user = run;
  return options;
}

cli_exit cli_finish_job(const cli *run, tp_status status, tp_results *results) {
  cli_exit ending = CLI_BAD_INPUT;
  cli_clear_progress();
  if (status == TP_OK) {
    ending = tp_results_status(results);
    (void)fputs(run->json ? tp_results_json(results) : tp_results_summary(results), stdout);
    if (tp_results_error(results))
      (void)fprintf(stderr, "tileproof: error: %s\n", tp_results_error(results));
  } else if (status != TP_CANCELLED) {
    ending = cli_library_error(run, status);
  }
  tp_results_destroy(results);
  cli_end_if_interrupted();
  return ending;
}
