#include "cli/commands.h"
#include "cli/job.h"
#include "cli/waivers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tileproof/abi.h>
#include <unistd.h>

enum { LOADING_SECONDS = 30, MAX_PLUGIN_KERNELS = 100000 };

typedef struct {
  const cli *run;
  const char *path, *abi;
  const char *only; /* The kernel to test, or NULL for all. */
  tp_library_options library;
  tp_sweep_options options;
  cli_waivers waivers;
  bool updates_baseline;

  const char *name; /* Of the kernel being tested. */
  uint64_t percent_shown;
  size_t tested;
  json_t *kernels;
} testing;

/* What a kernel prints must not end up in the report. */
static const char *silence_child(void *user) {
  (void)user;
  (void)dup2(STDERR_FILENO, STDOUT_FILENO);
  return NULL;
}

static void show_progress(uint64_t done, uint64_t total, void *user) {
  testing *test = user;
  const uint64_t percent = 100 * done / total;
  if (percent != test->percent_shown) cli_show_progress(NULL, (double)percent / 100, test->name);
  test->percent_shown = percent;
}

static json_t *json_fault(const tp_kernel_fault *fault) {
  return json_pack("{s:s, s:s, s:s, s:s, s:s, s:s}", "finding", tp_finding_name(fault->finding),
                   "evidence", fault->evidence, "cause", fault->cause, "case", fault->description,
                   "map", fault->map, "replay", fault->replay);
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
  json_t *faults = json_array();
  const tp_kernel_fault *fault;
  for (size_t i = 0; (fault = tp_sweep_fault(report, i)); i++) {
    json_t *item = json_fault(fault);
    if (!fault->is_waived && !json_object_get(object, "finding")) json_object_update(object, item);
    json_object_update_new(item, json_pack("{s:s, s:I, s:b, s:b}", "key", fault->key, "cases",
                                           (json_int_t)fault->case_count, "waived",
                                           fault->is_waived, "variant", fault->is_variant));
    json_array_append_new(faults, item);
  }
  json_object_set_new(object, "faults", faults);
  return object;
}

static bool was_met(const tp_sweep_report *report, const char *key) {
  const tp_kernel_fault *fault;
  for (size_t i = 0; (fault = tp_sweep_fault(report, i)); i++)
    if (strcmp(fault->key, key) == 0) return true;
  return false;
}

static void print_report(const testing *test, const tp_sweep_report *report) {
  printf("%s: %s", test->name, tp_sweep_text(report));
  for (size_t i = 0; !test->options.replay && i < test->options.waiver_count; i++)
    if (!was_met(report, test->options.waivers[i].key))
      printf("note: no longer seen, though the baseline has it: %s\n",
             test->options.waivers[i].key);
  if (tp_sweep_finding(report))
    printf("note: --replay %s runs that case alone\n", tp_sweep_replay(report));
  (void)fflush(stdout);
}

/* Exactly one of `known` and `own` is set. */
static cli_exit test_kernel(testing *test, const char *name, const tp_abi_kernel *known,
                            const tp_plugin_kernel *own) {
  tp_context *ctx = test->run->ctx;
  tp_sweep_report *report;
  test->name = name, test->percent_shown = UINT64_MAX;
  test->tested++;
  const cli_exit chosen = cli_choose_waivers(test->run, &test->waivers, name, &test->options);
  if (chosen != CLI_PASSED) return chosen;
  const tp_status status =
      known ? tp_sweep_library(ctx, test->path, known, &test->library, &test->options, &report)
            : tp_sweep(ctx, own->contract, own->run, own->user, &test->options, &report);
  cli_clear_progress();
  if (status != TP_OK && test->tested > 1 && !test->run->json) printf("%s: not tested\n", name);
  if (status != TP_OK) return cli_library_error(test->run, status);
  if (test->run->json)
    json_array_append_new(test->kernels, json_report(name, report));
  else
    print_report(test, report);
  const bool has_fault = tp_sweep_finding(report) && !test->updates_baseline;
  if (test->updates_baseline) cli_record_waivers(&test->waivers, name, report);
  tp_sweep_report_destroy(report);
  return has_fault ? CLI_FAULT : CLI_PASSED;
}

/* A kernel that cannot be tested, say on this CPU, does not hide those after it. But the first may
 * have failed to load the library, and JSON has room for only one error. */
static bool ends_command(const testing *test, cli_exit status) {
  return status > CLI_FAULT && (test->tested == 1 || test->run->json);
}

static cli_exit test_abi(testing *test) {
  cli_exit worst = CLI_PASSED;
  const tp_abi_kernel *kernel;
  for (size_t i = 0; (kernel = tp_abi_kernel_at(i)); i++) {
    if (strcmp(kernel->abi, test->abi) != 0 ||
        (test->only && strcmp(kernel->name, test->only) != 0))
      continue;
    char name[256];
    (void)snprintf(name, sizeof name, "%s%s%s",
                   test->library.symbol ? test->library.symbol : kernel->abi,
                   *kernel->name ? " " : "", kernel->name);
    const cli_exit status = test_kernel(test, name, kernel, NULL);
    if (ends_command(test, status)) return status;
    worst = cli_worse(worst, status);
  }
  return worst;
}

/* A plug-in's contracts are needed in this process, so a child tries reading them first. */
static bool plugin_loads_safely(const testing *test) {
  (void)fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    tp_plugin_entry *entry;
    alarm(LOADING_SECONDS);
    (void)silence_child(NULL);
    if (tp_plugin_load(test->run->ctx, test->path, test->library.symbol, &entry) == TP_OK)
      for (size_t i = 0; i < MAX_PLUGIN_KERNELS && entry(i); i++) continue;
    _exit(0);
  }
  int status;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static cli_exit test_plugin(testing *test) {
  const cli *run = test->run;
  tp_plugin_entry *entry;
  if (!plugin_loads_safely(test))
    return cli_error(run, "%s crashes or hangs while it is loaded", test->path);
  const int saved_stdout = dup(STDOUT_FILENO);
  (void)silence_child(NULL);
  const tp_status loaded = tp_plugin_load(run->ctx, test->path, test->library.symbol, &entry);
  (void)fflush(stdout);
  (void)dup2(saved_stdout, STDOUT_FILENO);
  (void)close(saved_stdout);
  if (loaded != TP_OK) return cli_library_error(run, loaded);

  cli_exit worst = CLI_PASSED;
  const tp_plugin_kernel *kernel;
  for (size_t i = 0; i < MAX_PLUGIN_KERNELS && (kernel = entry(i)); i++) {
    if (kernel->size < sizeof *kernel || !kernel->name)
      return cli_error(run, "kernel %zu of the plug-in has no name or a wrong `size`", i);
    if (test->only && strcmp(test->only, kernel->name) != 0) continue;
    const cli_exit status = test_kernel(test, kernel->name, NULL, kernel);
    if (ends_command(test, status)) return status;
    worst = cli_worse(worst, status);
  }
  return worst;
}

static cli_exit list_abis(const cli *run) {
  const tp_abi_kernel *kernel;
  json_t *list = json_array();
  for (size_t i = 0; (kernel = tp_abi_kernel_at(i)); i++) {
    json_array_append_new(list,
                          json_pack("{s:s, s:s}", "abi", kernel->abi, "kernel", kernel->name));
    if (!run->json)
      printf("%s%s%s\n", kernel->abi, *kernel->name ? " --kernel " : "", kernel->name);
  }
  if (run->json) cli_print_json(run, json_pack("{s:O}", "abis", list));
  json_decref(list);
  return CLI_PASSED;
}

static bool is_known_abi(const char *name) {
  for (size_t i = 0; tp_abi_kernel_at(i); i++)
    if (strcmp(tp_abi_kernel_at(i)->abi, name) == 0) return true;
  return false;
}

static bool read_assumptions(testing *test, const cli_strings *words) {
  static const struct {
    const char *word;
    uint64_t flag;
  } known[] = {{"finite", TP_ASSUMES_FINITE},
               {"no-subnormals", TP_FLUSHES_SUBNORMALS},
               {"small-strides", TP_NO_HUGE_STRIDES},
               {"positive-scale", TP_POSITIVE_SCALE}};
  for (size_t i = 0; i < words->count; i++) {
    uint64_t flag = 0;
    for (size_t j = 0; j < sizeof known / sizeof *known; j++)
      if (strcmp(words->items[i], known[j].word) == 0) flag = known[j].flag;
    if (!flag) return false;
    test->library.assumed |= flag;
  }
  return true;
}

static cli_exit test_library(testing *test, const cli_strings *assumptions) {
  const cli *run = test->run;
  if (!test->path || !*test->path || !test->abi)
    return cli_error(run, "give --lib and --abi; see tileproof test --help");
  const bool is_plugin = strcmp(test->abi, "plugin") == 0;
  if (!is_plugin && !is_known_abi(test->abi))
    return cli_error(run, "unknown ABI '%s'; see tileproof test --list", test->abi);
  if (!read_assumptions(test, assumptions))
    return cli_error(run, "--assume wants finite, no-subnormals, small-strides or positive-scale");
  if (is_plugin && test->library.assumed)
    return cli_error(run, "a plug-in states its own contracts, so it takes no --assume");
  if (test->updates_baseline && (!test->waivers.path || test->options.replay))
    return cli_error(run, "--update-baseline needs --baseline, and takes no --replay");
  if (test->updates_baseline) test->options.max_findings = SIZE_MAX;

  cli_exit status = cli_read_waivers(run, &test->waivers, test->updates_baseline);
  if (status == CLI_PASSED) status = is_plugin ? test_plugin(test) : test_abi(test);
  if (status == CLI_PASSED && !test->tested)
    return cli_error(run, "%s has no kernel%s%s", is_plugin ? "the plug-in" : test->abi,
                     test->only ? " called " : "", test->only ? test->only : "");
  if (status == CLI_PASSED && test->updates_baseline)
    status = cli_write_waivers(run, &test->waivers);
  if (run->json && status <= CLI_FAULT)
    cli_print_json(run, json_pack("{s:o, s:s, s:I, s:s, s:O}", "library", tp_json_text(test->path),
                                  "abi", test->abi, "seed", (json_int_t)run->seed, "verdict",
                                  status ? "fault" : "passed", "kernels", test->kernels));
  return status;
}

cli_exit cli_test(cli *run, int argc, char **argv) {
  testing test = {.run = run,
                  .library = TP_LIBRARY_OPTIONS_INIT,
                  .options = TP_SWEEP_OPTIONS_INIT,
                  .kernels = json_array()};
  cli_strings assumptions = {0};
  uint64_t percent = 100, max_findings = 0;
  bool lists = false;
  const cli_option options[] = {
      {"lib", "PATH", "the shared library", .text = &test.path},
      {"abi", "NAME", "how to call it, or plugin", .text = &test.abi},
      {"list", NULL, "list the ABIs and their kernels", .flag = &lists},
      {"symbol", "NAME", "the function, if it is not named after the ABI",
       .text = &test.library.symbol},
      {"kernel", "NAME", "test only this kernel of the ABI or the plug-in", .text = &test.only},
      {"baseline", "FILE", "waive the faults that FILE has", .text = &test.waivers.path},
      {"update-baseline", NULL, "record the faults found in the baseline",
       .flag = &test.updates_baseline},
      {"max-findings", "N", "stop at this many distinct faults (default 8)",
       .count = &max_findings},
      {"time", "SECONDS",
       "after the sweep, go on with random cases until this much time has passed",
       .seconds = &test.options.seconds},
      {"effort", "PERCENT", "run only this share of the sweep (default 100)", .count = &percent},
      {"replay", "LINE", "run only the case that a report names", .text = &test.options.replay},
      {"timeout", "SECONDS", "a small call that takes this long has hung (default 5)",
       .seconds = &test.options.hang_seconds},
      {"assume", "WHAT", "finite, no-subnormals, small-strides or positive-scale; may be repeated",
       .texts = &assumptions},
      {"all-spellings", NULL, "pass CblasConjTrans, and small letters, too",
       .flag = &test.library.tries_all_spellings},
      {0}};
  const cli_syntax syntax = {
      .usage = "--lib PATH --abi NAME",
      .description =
          "Tests a kernel in a shared library, in a child process, on inputs whose results are\n"
          "exact. Each distinct fault is shrunk and its likely cause named. The ABIs are those of\n"
          "BLAS (cblas_sgemm, sgemm_, ...), oneDNN and ggml; --list has them all.\n",
      .example = "tileproof test --lib libopenblas.so.0 --abi cblas_sgemm",
      .options = options};
  cli_exit status;
  if (cli_parse(run, &syntax, argc, argv, &status)) {
    test.options.seed = run->seed;
    test.options.effort = (double)percent / 100;
    test.options.flags = TP_SWEEP_ISOLATE;
    test.options.max_findings = (size_t)max_findings;
    test.options.prepare = silence_child;
    test.options.on_progress = show_progress, test.options.progress_user = &test;
    if (percent < 1 || percent > 100)
      status = cli_error(run, "--effort wants 1 to 100");
    else
      status = lists ? list_abis(run) : test_library(&test, &assumptions);
  }
  cli_release_waivers(&test.waivers);
  json_decref(test.kernels);
  free(assumptions.items);
  return status;
}
