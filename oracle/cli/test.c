#include "cli/abis.h"
#include "cli/commands.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tileproof/sweep.h>
#include <unistd.h>

enum { LOADING_SECONDS = 30, MAX_PLUGIN_KERNELS = 100000 };

typedef struct {
  const cli *run;
  cli_target target;
  const char *only; /* The plug-in's kernel to test, or NULL for all. */
  uint64_t assumed; /* Flags to add to each contract. */
  tp_sweep_options options;
  json_t *kernels;
} testing;

/* What a kernel prints must not end up in the report. */
static const char *silence_child(void *user) {
  (void)user;
  (void)dup2(STDERR_FILENO, STDOUT_FILENO);
  return NULL;
}

static const char *load_in_child(void *target) {
  (void)silence_child(NULL);
  return cli_load_target(target);
}

static json_t *json_report(const char *name, const tp_sweep_report *report) {
  const tp_finding finding = tp_sweep_finding(report);
  json_t *stages = json_object();
  uint64_t count;
  const char *stage;
  for (size_t i = 0; (stage = tp_sweep_stage(report, i, &count)); i++)
    json_object_set_new(stages, stage, json_integer((json_int_t)count));
  json_t *object =
      json_pack("{s:o, s:s, s:s, s:I, s:I, s:I, s:o}", "name", tp_json_text(name), "verdict",
                finding ? "fault" : "passed", "contract", tp_sweep_contract(report), "cases",
                (json_int_t)tp_sweep_case_count(report), "elements",
                (json_int_t)tp_sweep_element_count(report), "skipped",
                (json_int_t)tp_sweep_skipped_count(report), "stages", stages);
  if (finding)
    json_object_update_new(
        object, json_pack("{s:s, s:s, s:s, s:s, s:s, s:s}", "finding", tp_finding_name(finding),
                          "evidence", tp_sweep_evidence(report), "cause", tp_sweep_cause(report),
                          "case", tp_sweep_case(report), "map", tp_sweep_map(report), "replay",
                          tp_sweep_replay(report)));
  return object;
}

static cli_exit test_kernel(const testing *test, const tp_plugin_kernel *kernel) {
  tp_sweep_report *report;
  const tp_status status = tp_sweep(test->run->ctx, kernel->contract, kernel->run, kernel->user,
                                    &test->options, &report);
  if (status != TP_OK) return cli_library_error(test->run, status);
  const bool has_fault = tp_sweep_finding(report) != TP_FINDING_NONE;
  if (test->run->json)
    json_array_append_new(test->kernels, json_report(kernel->name, report));
  else
    printf("%s: %s", kernel->name, tp_sweep_text(report));
  if (has_fault && !test->run->json)
    printf("note: --replay %s runs that case alone\n", tp_sweep_replay(report));
  tp_sweep_report_destroy(report);
  return has_fault ? CLI_FAULT : CLI_PASSED;
}

static cli_exit test_abi(testing *test, const cli_abi *abi) {
  tp_contract contract =
      TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, abi->a_type, abi->b_type, abi->c_type);
  contract.flags = abi->flags | test->assumed;
  contract.k.min = abi->least_k;
  test->options.prepare = load_in_child;
  return test_kernel(test, &(tp_plugin_kernel){.name = test->target.symbol,
                                               .contract = &contract,
                                               .run = abi->call,
                                               .user = &test->target});
}

/* A plug-in's contracts are needed in this process, so a child tries reading them first. */
static bool plugin_loads_safely(cli_target *target) {
  (void)fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    alarm(LOADING_SECONDS);
    if (!load_in_child(target))
      for (size_t i = 0; i < MAX_PLUGIN_KERNELS && ((tp_plugin_entry *)target->function)(i); i++)
        continue;
    _exit(0);
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static cli_exit test_plugin(testing *test) {
  const cli *run = test->run;
  if (!plugin_loads_safely(&test->target))
    return cli_error(run, "%s crashes or hangs while it is loaded", test->target.path);
  const int saved_stdout = dup(STDOUT_FILENO);
  const char *problem = load_in_child(&test->target);
  (void)fflush(stdout);
  (void)dup2(saved_stdout, STDOUT_FILENO);
  (void)close(saved_stdout);
  if (problem) return cli_error(run, "%s", problem);

  test->options.prepare = silence_child;
  cli_exit worst = CLI_PASSED;
  size_t tested = 0;
  const tp_plugin_kernel *kernel;
  for (size_t i = 0;
       i < MAX_PLUGIN_KERNELS && (kernel = ((tp_plugin_entry *)test->target.function)(i)); i++) {
    if (kernel->size < sizeof *kernel || !kernel->name)
      return cli_error(run, "kernel %zu of the plug-in has no name or a wrong `size`", i);
    if (test->only && strcmp(test->only, kernel->name) != 0) continue;
    const cli_exit status = test_kernel(test, kernel);
    if (status > CLI_FAULT) return run->json ? status : cli_worse(worst, status);
    worst = cli_worse(worst, status);
    tested++;
  }
  if (tested) return worst;
  return cli_error(run, "the plug-in has no kernel%s%s", test->only ? " called " : "",
                   test->only ? test->only : "");
}

static bool read_assumptions(testing *test, const cli_strings *words) {
  static const struct {
    const char *word;
    uint64_t flag;
  } known[] = {{"finite", TP_ASSUMES_FINITE},
               {"no-subnormals", TP_FLUSHES_SUBNORMALS},
               {"small-strides", TP_NO_HUGE_STRIDES}};
  for (size_t i = 0; i < words->count; i++) {
    uint64_t flag = 0;
    for (size_t j = 0; j < sizeof known / sizeof *known; j++)
      if (strcmp(words->items[i], known[j].word) == 0) flag = known[j].flag;
    if (!flag) return false;
    test->assumed |= flag;
  }
  return true;
}

static cli_exit test_library(testing *test, const char *abi_name, const cli_strings *assumptions) {
  const cli *run = test->run;
  if (!test->target.path || !*test->target.path || !abi_name)
    return cli_error(run, "give --lib and --abi; see tileproof test --help");
  const cli_abi *abi = cli_find_abi(abi_name);
  if (!abi && strcmp(abi_name, "plugin") != 0)
    return cli_error(run, "unknown ABI '%s'; see tileproof test --help", abi_name);
  if (!read_assumptions(test, assumptions))
    return cli_error(run, "--assume wants finite, no-subnormals or small-strides");
  if (abi ? test->only != NULL : test->assumed != 0)
    return cli_error(run, "--kernel is for plug-ins, and --assume for the other ABIs");
  if (!test->target.symbol) test->target.symbol = abi ? abi->name : "tileproof_plugin";

  const cli_exit status = abi ? test_abi(test, abi) : test_plugin(test);
  if (run->json && status <= CLI_FAULT)
    cli_print_json(run, json_pack("{s:o, s:s, s:I, s:s, s:O}", "library",
                                  tp_json_text(test->target.path), "abi", abi_name, "seed",
                                  (json_int_t)run->seed, "verdict", status ? "fault" : "passed",
                                  "kernels", test->kernels));
  return status;
}

cli_exit cli_test(cli *run, int argc, char **argv) {
  testing test = {.run = run, .options = TP_SWEEP_OPTIONS_INIT, .kernels = json_array()};
  const char *abi_name = NULL;
  cli_strings assumptions = {0};
  uint64_t percent = 100;
  const cli_option options[] = {
      {"lib", "PATH", "the shared library", .text = &test.target.path},
      {"abi", "NAME", "how to call it; see above", .text = &abi_name},
      {"symbol", "NAME", "the function, if it is not named after the ABI",
       .text = &test.target.symbol},
      {"kernel", "NAME", "test only this kernel of a plug-in", .text = &test.only},
      {"time", "SECONDS",
       "after the sweep, go on with random cases until this much time has passed",
       .seconds = &test.options.seconds},
      {"effort", "PERCENT", "run only this share of the sweep (default 100)", .count = &percent},
      {"replay", "LINE", "run only the case that a report names", .text = &test.options.replay},
      {"timeout", "SECONDS", "a small call that takes this long has hung (default 5)",
       .seconds = &test.options.hang_seconds},
      {"assume", "WHAT", "finite, no-subnormals or small-strides; may be repeated",
       .texts = &assumptions},
      {"all-spellings", NULL, "pass CblasConjTrans, and oneDNN's small letters, too",
       .flag = &test.target.tries_all_spellings},
      {0}};
  const cli_syntax syntax = {
      .usage = "--lib PATH --abi NAME",
      .description =
          "Tests a kernel in a shared library, in a child process, on inputs whose results are\n"
          "exact. A fault is shrunk and its likely cause named. The ABIs are cblas_sgemm,\n"
          "cblas_dgemm, dnnl_sgemm, dnnl_gemm_u8s8s32, dnnl_gemm_s8s8s32 and plugin.\n",
      .example = "tileproof test --lib libopenblas.so.0 --abi cblas_sgemm",
      .options = options};
  cli_exit status;
  if (cli_parse(run, &syntax, argc, argv, &status)) {
    test.options.seed = run->seed;
    test.options.effort = (double)percent / 100;
    test.options.flags = TP_SWEEP_ISOLATE;
    status = percent >= 1 && percent <= 100 ? test_library(&test, abi_name, &assumptions)
                                            : cli_error(run, "--effort wants 1 to 100");
  }
  json_decref(test.kernels);
  free(assumptions.items);
  return status;
}
