/* The command's jobs as a C program calls them, through public headers only. */
#include "support/test.h"

#include <jansson.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tileproof/compare.h>
#include <tileproof/fuzz.h>
#include <tileproof/gate.h>
#include <unistd.h>

#define ADDING(op)                                                                                 \
  "func.func @add(%x: i32, %y: i32) -> i32 {\n  %r = arith." op " %x, %y : i32\n"                  \
  "  return %r : i32\n}\n"

static const char *const paths[] = {"add.mlir", NULL};
static const char *const wrong_compiler[] = {MOCK_OPT, "--keep", "--subtract", NULL};

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  assert_true(fputs(text, file) >= 0 && fclose(file) == 0);
}

static int create_context(void **state) {
  return tp_context_create((tp_context **)state) != TP_OK;
}

static int destroy_context(void **state) {
  tp_context_destroy(*state);
  return 0;
}

static void assert_json_command(const tp_results *results, const char *command) {
  json_t *report = json_loads(tp_results_json(results), 0, NULL);
  assert_string_equal(json_string_value(json_object_get(report, "command")), command);
  json_decref(report);
}

static void compares_files_and_saves_a_counterexample(void **state) {
  tp_compare_request request = TP_COMPARE_REQUEST_INIT;
  request.before = "add.mlir";
  request.after = "subtract.mlir";
  request.save_folder = "saved";
  tp_results *results;
  assert_int_equal(tp_compare(*state, &request, NULL, &results), TP_OK);
  assert_int_equal(tp_results_status(results), TP_REFUTED);
  assert_string_equal(tp_results_item(results, 0)->name, "add");
  assert_null(tp_results_item(results, 1));
  assert_int_equal(access("saved/input1.npy", R_OK), 0);
  assert_json_command(results, "verify");
  tp_results_destroy(results);

  request.after = "missing.mlir";
  assert_int_equal(tp_compare(*state, &request, NULL, &results), TP_IO_ERROR);
  assert_null(results);
}

static void checks_a_dump(void **state) {
  write_file("log", "// -----// IR Dump After NegatePass: negate{a=1} //----- //\n" ADDING("subi"));
  tp_compare_request request = TP_COMPARE_REQUEST_INIT;
  request.before = "add.mlir";
  request.after = "log";
  tp_results *results;
  assert_int_equal(tp_compare_dump(*state, &request, NULL, &results), TP_OK);
  assert_string_equal(tp_results_item(results, 0)->pass, "negate");
  tp_results_destroy(results);
}

static void count_failure(void *user, const tp_result *result) {
  *(int *)user += result->fails;
}

static void gates_and_leaves_other_children_alone(void **state) {
  const pid_t bystander = fork();
  if (!bystander) _exit(7);
  tp_gate_request request = TP_GATE_REQUEST_INIT;
  request.paths = paths;
  request.compiler = wrong_compiler;
  int failures = 0, status;
  tp_job_options options = TP_JOB_OPTIONS_INIT;
  options.on_result = count_failure;
  options.user = &failures;
  tp_results *results;
  assert_int_equal(tp_gate(*state, &request, &options, &results), TP_OK);
  assert_int_equal(failures, 1);
  assert_int_equal(tp_results_item(results, 0)->verdict, TP_REFUTED);
  assert_string_equal(tp_results_item(results, 0)->pass, "subtract");
  assert_json_command(results, "gate");
  tp_results_destroy(results);
  assert_int_equal(waitpid(bystander, &status, 0), bystander);
  assert_int_equal(WEXITSTATUS(status), 7);
}

static void reduces(void **state) {
  tp_reduce_request request = TP_REDUCE_REQUEST_INIT;
  request.path = "add.mlir";
  request.compiler = wrong_compiler;
  tp_results *results;
  assert_int_equal(tp_reduce_case(*state, &request, NULL, &results), TP_OK);
  assert_non_null(strstr(tp_results_item(results, 0)->text, "arith.addi"));
  assert_null(strstr(tp_results_item(results, 0)->text, "--keep"));
  tp_results_destroy(results);
}

static void *cancel_soon(void *ctx) {
  (void)usleep(100000);
  tp_context_cancel(ctx);
  return NULL;
}

/* The compiler never ends, and neither would the test. */
static void another_thread_cancels_a_gate(void **state) {
  tp_gate_request request = TP_GATE_REQUEST_INIT;
  request.paths = paths;
  request.compiler = (const char *const[]){MOCK_OPT, "--hang-on=addi", NULL};
  request.compile_seconds = 1e9;
  pthread_t thread;
  tp_results *results;
  assert_int_equal(pthread_create(&thread, NULL, cancel_soon, *state), 0);
  assert_int_equal(tp_gate(*state, &request, NULL, &results), TP_CANCELLED);
  assert_int_equal(pthread_join(thread, NULL), 0);
  request.compiler = wrong_compiler;
  assert_int_equal(tp_gate(*state, &request, NULL, &results), TP_CANCELLED);
  tp_context_resume(*state);
  assert_int_equal(tp_gate(*state, &request, NULL, &results), TP_OK);
  tp_results_destroy(results);
}

static void cancel_on_progress(void *ctx, double fraction, const char *label) {
  (void)fraction, (void)label;
  tp_context_cancel(ctx);
}

static void a_cancelled_campaign_reports_what_it_did(void **state) {
  tp_fuzz_request request = TP_FUZZ_REQUEST_INIT;
  request.compiler = (const char *const[]){MOCK_OPT, "--keep", NULL};
  request.seconds = 1e9;
  tp_job_options options = TP_JOB_OPTIONS_INIT;
  options.on_progress = cancel_on_progress;
  options.user = *state;
  tp_results *results;
  assert_int_equal(tp_fuzz(*state, &request, &options, &results), TP_OK);
  assert_int_equal(tp_results_status(results), TP_PROVED);
  assert_non_null(strstr(tp_results_summary(results), "96 unchanged"));
  tp_results_destroy(results);
}

/* It runs in a folder of its own. */
int main(void) {
  write_file("add.mlir", ADDING("addi"));
  write_file("subtract.mlir", ADDING("subi"));
#define TEST(name) cmocka_unit_test_setup_teardown(name, create_context, destroy_context)
  const struct CMUnitTest tests[] = {TEST(compares_files_and_saves_a_counterexample),
                                     TEST(checks_a_dump),
                                     TEST(gates_and_leaves_other_children_alone),
                                     TEST(reduces),
                                     TEST(another_thread_cancels_a_gate),
                                     TEST(a_cancelled_campaign_reports_what_it_did)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
