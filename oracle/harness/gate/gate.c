/* A whole gate: choosing the files, checking them side by side, and summing up. */
#include "base/file.h"
#include "base/object.h"
#include "base/path.h"
#include "base/table.h"
#include "harness/gate/baseline.h"
#include "harness/gate/file.h"
#include "harness/gate/report.h"
#include "harness/pool.h"
#include "harness/tally.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <tileproof/gate.h>

typedef struct {
  tp_job *job;
  tp_gate_request request;
  gate_settings settings;
  bool updates_baseline;

  tp_table seen; /* Files and folders, so that a link repeats nothing. */
  tp_strings files;
  baseline known;
  json_t *results, *counts, *standings, *unsupported, *skipped, *tiles;
  size_t vague_count;
} gating;

static void find_files(gating *g, const char *path, bool is_named) {
  const char *dot = strrchr(path, '.');
  const bool is_wanted = is_named || (dot && strcmp(dot, ".mlir") == 0);
  struct stat about;
  if (stat(path, &about) != 0) {
    if (is_wanted) tp_raise_io(g->job->ctx, "read", path, errno);
    return;
  }
  if (!S_ISDIR(about.st_mode) && !(is_named || (is_wanted && S_ISREG(about.st_mode)))) return;
  const uint64_t identity[] = {about.st_dev, about.st_ino};
  tp_table_entry *entry = tp_table_entry_for(&g->seen, identity, sizeof identity);
  if (entry->value) return;
  entry->value = entry;
  if (!S_ISDIR(about.st_mode)) {
    TP_PUSH(g->job->arena, g->files, path);
    return;
  }
  const tp_strings entries = tp_list_folder(g->job->arena, path);
  for (size_t i = 0; i < entries.count; i++) {
    const char *name = tp_path_name(entries.items[i]);
    /* lit keeps a test's data in Inputs, and what it writes in Output. */
    if (!g->settings.follows_run_lines ||
        (strcmp(name, "Inputs") != 0 && strcmp(name, "Output") != 0))
      find_files(g, entries.items[i], false);
  }
}

static void choose_files(gating *g) {
  const shard part = tp_shard_parse(g->job->ctx, g->request.shard);
  struct stat about;
  g->seen = (tp_table){.arena = g->job->arena};
  /* Earlier findings are no tests, unless they are named. */
  const bool has_findings = stat(g->settings.folder, &about) == 0;
  const uint64_t findings[] = {has_findings ? about.st_dev : 0, has_findings ? about.st_ino : 0};
  for (const char *const *path = g->request.paths; path && *path; path++) {
    const bool is_named =
        stat(*path, &about) == 0 && about.st_dev == findings[0] && about.st_ino == findings[1];
    tp_table_entry_for(&g->seen, findings, sizeof findings)->value = is_named ? NULL : g;
    find_files(g, *path, true);
  }
  if (!g->files.count)
    tp_raise(g->job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "there are no .mlir files to check");
  size_t kept = 0;
  for (size_t i = 0; i < g->files.count; i++)
    if (i % part.count == part.index) g->files.items[kept++] = g->files.items[i];
  g->files.count = kept;
}

static bool has_file(void *user, size_t task) {
  return task < ((const gating *)user)->files.count;
}

static json_t *check_file(void *user, size_t task, const char *scratch) {
  const gating *g = user;
  const char *path = g->files.items[task];
  json_t *results = tp_gate_check_file(g->job->arena, &g->settings, path, scratch);
  if (g->known.root && !g->updates_baseline)
    tp_baseline_compare(g->job->arena, &g->known, path, results, &g->job->verify);
  return results;
}

static void count_result(gating *g, json_t *result) {
  if (g->updates_baseline) json_object_set_new(result, "baseline", json_string("known"));
  const char *op = tp_json_field(result, "op"), *message = tp_json_field(result, "message"),
             *against = tp_json_field(result, "baseline");
  const tp_verdict verdict = tp_verdict_named(tp_json_field(result, "outcome"));
  tp_tally_add(g->counts, tp_verdict_name(verdict), 1);
  if (verdict == TP_NOT_MODELLED) tp_tally_add(g->unsupported, *op ? op : message, 1);
  if (verdict == TP_SKIPPED) tp_tally_add(g->skipped, message, 1);
  if (*tp_json_field(result, "tiles")) tp_tally_add(g->tiles, tp_json_field(result, "tiles"), 1);
  if (tp_is_worse(verdict, TP_UNDECIDED) || strcmp(against, "improved") == 0)
    tp_tally_add(g->standings, against, 1);
  g->vague_count += json_object_del(result, "vague") == 0;
  json_object_del(result, "wrong");
  json_object_del(result, "excused");
}

typedef struct {
  gating *gate;
  size_t task;
  json_t *results;
} collection;

static void collect_results(tp_arena *scratch, const void *argument) {
  const collection *found = argument;
  gating *g = found->gate;
  if (g->updates_baseline)
    tp_baseline_record(scratch, &g->known, g->files.items[found->task], found->results);
  json_array_extend(g->results, found->results);
  for (size_t i = 0; i < json_array_size(found->results); i++) {
    json_t *result = json_array_get(found->results, i);
    count_result(g, result);
    tp_job_add(g->job, tp_gate_result(scratch, g->job, result), tp_gate_status(g->job, result));
  }
  tp_job_progress(g->job, (double)(found->task + 1) / (double)g->files.count,
                  tp_format(scratch, "%zu of %zu files", found->task + 1, g->files.count));
}

static void collect_file(void *user, size_t task, json_t *results) {
  gating *g = user;
  const outcome lost = tp_outcome_of(TP_BAD_INPUT, "tileproof itself died while checking it");
  if (!results)
    results =
        tp_job_hold(g->job, json_pack("[o]", tp_gate_file_result(g->files.items[task], lost)));
  tp_propagate(g->job->ctx,
               tp_with_scratch(g->job->ctx, collect_results, &(collection){g, task, results}));
}

static void summarize(const gating *g) {
  tp_job *job = g->job;
  json_object_update_new(
      job->report,
      json_pack("{s:I, s:I, s:o, s:o, s:o, s:O}", "seed", (json_int_t)job->verify.seed, "files",
                (json_int_t)g->files.count, "counts", tp_tally_verdicts(g->counts),
                "unsupported_ops", tp_tally_rank(g->unsupported, "op"), "skipped",
                tp_tally_rank(g->skipped, "reason"), "results", g->results));
  tp_text *text = &job->summary;
  tp_tally_describe(text, g->skipped, "skipped, most often:", 5);
  tp_tally_describe(text, g->unsupported, "unsupported, most often:", 10);
  tp_tally_describe(text, g->tiles, "tiles, beside those of `tileproof layout`:", 3);
  tp_append(text, "%zu file%s, seed %" PRIu64 ": ", g->files.count, g->files.count == 1 ? "" : "s",
            job->verify.seed);
  tp_tally_describe_verdicts(text, g->counts);
  if (g->updates_baseline)
    tp_append(text, "recorded in %s\n", g->request.baseline);
  else if (g->known.root)
    tp_append(text, "against %s: %lld known failures, %lld new, %lld improved\n",
              g->request.baseline, tp_json_count(g->standings, "known"),
              tp_json_count(g->standings, "new"), tp_json_count(g->standings, "improved"));
  if (g->vague_count)
    tp_job_warn(job,
                tp_format(job->arena,
                          "for %zu known failure%s, %s does not say which failure it is, so "
                          "another would pass too; --update-baseline records that",
                          g->vague_count, g->vague_count == 1 ? "" : "s", g->request.baseline));
}

static void read_request(gating *g, const tp_gate_request *given) {
  tp_job *job = g->job;
  tp_gate_request *request = &g->request;
  tp_read_options(job->ctx, request, sizeof *request, given);
  g->updates_baseline = request->flags & TP_GATE_UPDATE_BASELINE;
  if (request->flags & ~(TP_GATE_LIT | TP_GATE_UPDATE_BASELINE | TP_GATE_ZERO_EMPTY) ||
      !(request->compile_seconds > 0))
    TP_REJECT(job->arena, "the compiler's time-out must be positive, and the flags known");
  if (!request->findings_folder || !*request->findings_folder)
    TP_REJECT(job->arena, "the folder for findings has no name");
  if (g->updates_baseline && !request->baseline)
    TP_REJECT(job->arena, "--update-baseline wants --baseline FILE");
  g->settings = (gate_settings){.compiler = tp_command_from(job->arena, request->compiler),
                                .follows_run_lines = request->flags & TP_GATE_LIT,
                                .zeroes_empty = request->flags & TP_GATE_ZERO_EMPTY,
                                .run_arguments = request->run_arguments,
                                .compile_seconds = request->compile_seconds,
                                .options = &job->verify,
                                .folder = request->findings_folder};
}

static void gate(tp_job *job, const void *given) {
  gating g = {.job = job,
              .request = TP_GATE_REQUEST_INIT,
              .results = tp_job_hold(job, json_array()),
              .counts = tp_job_hold(job, json_object()),
              .standings = tp_job_hold(job, json_object()),
              .unsupported = tp_job_hold(job, json_object()),
              .skipped = tp_job_hold(job, json_object()),
              .tiles = tp_job_hold(job, json_object())};
  read_request(&g, given);
  choose_files(&g);
  if (g.request.baseline) g.known = tp_baseline_open(job, g.request.baseline, g.updates_baseline);
  tp_pool_run(job->arena, &(pool){&g, g.request.jobs, has_file, check_file, collect_file, NULL});

  if (g.updates_baseline) tp_baseline_write(job->arena, &g.known);
  if (g.request.junit) tp_gate_write_junit(job, g.request.junit, g.results);
  summarize(&g);
  /* A part of a suite may be left with nothing: the other parts have the work. */
  const bool is_part = g.request.shard || g.request.run_arguments;
  if ((size_t)tp_tally_of(g.counts, TP_SKIPPED) < json_array_size(g.results) || is_part) return;
  job->error = "there was no function to compare";
  job->status = tp_verdict_worse(job->status, TP_BAD_INPUT);
}

tp_status tp_gate(tp_context *ctx, const tp_gate_request *request, const tp_job_options *options,
                  tp_results **out_results) {
  return tp_job_run(ctx, &(tp_job_kind){"gate", 0, gate}, request, options, out_results);
}
