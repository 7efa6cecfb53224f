#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "cli/commands.h"
#include "harness/gate/baseline.h"
#include "harness/gate/report.h"
#include "harness/pool.h"
#include "harness/tally.h"
#include "verify/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  cli *run;
  tp_arena *arena;
  gate_settings settings;
  const char *shard, *baseline_path, *junit_path;
  bool updates_baseline, annotates;
  uint64_t jobs;

  tp_table seen; /* Files and folders, so that a link repeats nothing. */
  tp_strings files;
  baseline known;
  json_t *results, *counts, *standings, *unsupported;
  cli_exit status;
} gating;

static void find_files(gating *g, const char *path, bool is_named) {
  const char *dot = strrchr(path, '.');
  const bool is_wanted = is_named || (dot && strcmp(dot, ".mlir") == 0);
  struct stat about;
  if (stat(path, &about) != 0) {
    if (is_wanted) tp_raise_io(g->run->ctx, "read", path, errno);
    return;
  }
  if (!S_ISDIR(about.st_mode) && !(is_named || (is_wanted && S_ISREG(about.st_mode)))) return;
  const uint64_t identity[] = {about.st_dev, about.st_ino};
  tp_table_entry *entry = tp_table_entry_for(&g->seen, identity, sizeof identity);
  if (entry->value) return;
  entry->value = entry;
  if (!S_ISDIR(about.st_mode)) {
    TP_PUSH(g->arena, g->files, path);
    return;
  }
  const tp_strings entries = tp_list_folder(g->arena, path);
  for (size_t i = 0; i < entries.count; i++) {
    const char *name = strrchr(entries.items[i], '/') + 1;
    /* lit keeps a test's data in Inputs, and what it writes in Output. */
    if (!g->settings.follows_run_lines ||
        (strcmp(name, "Inputs") != 0 && strcmp(name, "Output") != 0))
      find_files(g, entries.items[i], false);
  }
}

static void choose_files(gating *g) {
  const shard part = shard_parse(g->run->ctx, g->shard);
  struct stat about;
  g->seen = (tp_table){.arena = g->arena};
  /* Earlier findings are no tests, unless they are named. */
  const bool has_findings = stat(g->settings.folder, &about) == 0;
  const uint64_t findings[] = {has_findings ? about.st_dev : 0, has_findings ? about.st_ino : 0};
  for (size_t i = 0; i < g->run->operand_count; i++) {
    const bool is_named = stat(g->run->operands[i], &about) == 0 && about.st_dev == findings[0] &&
                          about.st_ino == findings[1];
    tp_table_entry_for(&g->seen, findings, sizeof findings)->value = is_named ? NULL : g;
    find_files(g, g->run->operands[i], true);
  }
  if (!g->files.count)
    tp_raise(g->run->ctx, TP_INVALID_INPUT, TP_NOWHERE, "there are no .mlir files to check");
  size_t kept = 0;
  for (size_t i = 0; i < g->files.count; i++)
    if (i % part.count == part.index) g->files.items[kept++] = g->files.items[i];
  g->files.count = kept;
}

static bool has_file(void *user, size_t task) {
  return task < ((const gating *)user)->files.count;
}

static json_t *check_file(void *user, size_t task, const char *scratch) {
  gating *g = user;
  return gate_check_file(g->arena, &g->settings, g->files.items[task], scratch);
}

static void collect_file(void *user, size_t task, json_t *found) {
  gating *g = user;
  const char *path = g->files.items[task];
  const outcome lost = outcome_of(OUTCOME_BAD_INPUT, "tileproof itself died while checking it");
  json_t *results = found ? json_incref(found) : json_pack("[o]", gate_file_result(path, lost));
  json_array_extend(g->results, results);
  if (g->updates_baseline) baseline_record(g->arena, &g->known, path, results);
  if (g->known.root) baseline_compare(g->arena, &g->known, path, results);
  progress_clear();
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    const char *name = gate_field(result, "outcome"), *op = gate_field(result, "op");
    const outcome_kind kind = outcome_named(name);
    tally_add(g->counts, name, 1);
    if (kind == OUTCOME_UNSUPPORTED)
      tally_add(g->unsupported, *op ? op : gate_field(result, "message"), 1);
    if (kind > OUTCOME_UNSUPPORTED || strcmp(gate_field(result, "baseline"), "improved") == 0)
      tally_add(g->standings, gate_field(result, "baseline"), 1);
    g->status = cli_worse(g->status, cli_accept(g->run, gate_status(result)));
    if (!g->run->json) gate_print_result(g->arena, g->run, result);
    if (g->annotates) gate_print_annotation(g->arena, g->run, result);
  }
  json_decref(results);
  progress_show((double)(task + 1) / (double)g->files.count,
                tp_format(g->arena, "%zu of %zu files", task + 1, g->files.count));
}

static void summarize(const gating *g) {
  if (g->run->json) {
    cli_print_json(g->run, json_pack("{s:I, s:I, s:o, s:o, s:O}", "seed", (json_int_t)g->run->seed,
                                     "files", (json_int_t)g->files.count, "counts",
                                     tally_outcomes(g->counts), "unsupported_ops",
                                     tally_rank(g->unsupported, "op"), "results", g->results));
    return;
  }
  tally_print(g->unsupported, "unsupported, most often:", 10);
  printf("%zu file%s, seed %" PRIu64 ": ", g->files.count, g->files.count == 1 ? "" : "s",
         g->run->seed);
  tally_print_outcomes(g->counts);
  if (g->updates_baseline)
    printf("recorded in %s\n", g->baseline_path);
  else if (g->known.root)
    printf("against %s: %lld known failures, %lld new, %lld improved\n", g->baseline_path,
           tally_get(g->standings, "known"), tally_get(g->standings, "new"),
           tally_get(g->standings, "improved"));
}

static cli_exit gate(cli *run, tp_arena *arena, void *user) {
  gating *g = user;
  g->arena = arena;
  g->settings.compiler = command_from(arena, run->program);
  g->settings.options.seed = run->seed;
  choose_files(g);
  if (g->baseline_path) baseline_open(arena, &g->known, g->baseline_path, g->updates_baseline);
  pool_run(arena, &(pool){g, g->jobs, has_file, check_file, collect_file});
  if (pool_is_interrupted()) return CLI_BAD_INPUT;

  if (g->updates_baseline) baseline_write(arena, &g->known);
  if (g->junit_path) gate_write_junit(arena, run, g->junit_path, g->results);
  summarize(g);
  const size_t skipped = (size_t)tally_get(g->counts, outcome_name(OUTCOME_SKIPPED));
  /* A shard may be left with nothing: the others have the work. */
  if (skipped < json_array_size(g->results) || g->shard) return g->status;
  (void)fputs("tileproof: error: there was no function to compare\n", stderr);
  return cli_worse(g->status, CLI_BAD_INPUT);
}

cli_exit cli_gate(cli *run, int argc, char **argv) {
  gating g = {
      .run = run,
      .settings = {.compile_seconds = 60, .options = TP_VERIFY_OPTIONS_INIT, .folder = "findings"}};
  const cli_option options[] = {
      {"lit", NULL, "add the options of each file's RUN lines to the compiler's",
       .flag = &g.settings.follows_run_lines},
      {"out", "DIR", "where failures are saved (default findings)", .text = &g.settings.folder},
      {"baseline", "FILE", "fail only on what is worse than FILE says", .text = &g.baseline_path},
      {"update-baseline", NULL, "record these outcomes in the baseline",
       .flag = &g.updates_baseline},
      {"jobs", "N", "files at a time (default: one per processor)", .count = &g.jobs},
      {"shard", "I/N", "take part I, from 1, of N disjoint parts of the files", .text = &g.shard},
      {"junit", "FILE", "write the results as JUnit XML", .text = &g.junit_path},
      {"github", NULL, "print GitHub Actions annotations", .flag = &g.annotates},
      {"timeout", "SECONDS", "limit on verifying one function (default 20)",
       .seconds = &g.settings.options.timeout_seconds},
      {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 60)",
       .seconds = &g.settings.compile_seconds},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILES_OR_DIRS -- COMPILER ARGS...",
      .description =
          "Runs the compiler on each .mlir file and verifies every function of what it prints. "
          "The\n"
          "path replaces {} or is appended. A refutation names the first pass at fault.\n",
      .example = "tileproof gate test/ --baseline gate.json -- mlir-opt --canonicalize --cse",
      .options = options,
      .min_operands = 1,
      .max_operands = SIZE_MAX,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  if (!*run->program)
    return cli_error(run, "name the compiler after --; see tileproof gate --help");
  if (!*g.settings.folder) return cli_error(run, "--out wants a folder");
  if (g.updates_baseline && !g.baseline_path)
    return cli_error(run, "--update-baseline wants --baseline FILE");
  g.results = json_array();
  g.counts = json_object();
  g.standings = json_object();
  g.unsupported = json_object();
  status = pool_command(run, gate, &g);
  json_t *const held[] = {g.results, g.counts, g.standings, g.unsupported, g.known.root};
  for (size_t i = 0; i < TP_COUNT(held); i++) json_decref(held[i]);
  return status;
}
