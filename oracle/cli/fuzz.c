#include "base/clock.h"
#include "base/path.h"
#include "base/table.h"
#include "campaign/campaign.h"
#include "cli/commands.h"
#include "harness/pair.h"
#include "harness/tally.h"
#include "verify/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { PROGRESS_FORMAT = 1, BATCH_SIZE = 96, MAX_REASONS = 200 };

/* The share of the time that may go to shrinking failures that look like known ones. */
static const double spare_share = 0.3;

typedef struct {
  cli *run;
  tp_arena *arena;
  campaign settings;
  double seconds;
  uint64_t limit, jobs;
  const char *shard;

  const char *progress_path;
  uint64_t first, next; /* Functions of this shard that were done at the start, and are now. */
  bool has_gap;         /* A batch was cut short, so the later ones must be done again. */
  double start, earlier_seconds, spare_seconds;
  json_t *counts, *total_counts, *reasons;

} fuzzing;

static const char *hash_text(tp_arena *arena, const char *text) {
  return tp_format(arena, "%08" PRIx32, (uint32_t)tp_hash_bytes(text, strlen(text)));
}

static void open_campaign(fuzzing *f) {
  tp_arena *arena = f->arena;
  campaign *settings = &f->settings;
  settings->key = hash_text(arena, tp_format(arena, "%d %s", settings->dialect.wants_schedules,
                                             command_text(arena, &settings->compiler.command, 0)));
  const char *progress = tp_path_join(arena, settings->folder, "progress");
  const char *stem =
      tp_format(arena, "%s/%s-seed-%" PRIu64 "-shard-%" PRIu64 "-of-%" PRIu64, progress,
                settings->key, settings->seed, settings->part.index + 1, settings->part.count);
  f->progress_path = tp_format(arena, "%s.json", stem);
  settings->staging = tp_format(arena, "%s.partial", stem);
  tp_remove_folder(settings->staging);
  if (!tp_path_exists(f->progress_path)) return;
  json_t *saved = tp_read_json(arena, f->progress_path, "campaign", PROGRESS_FORMAT);
  f->first = f->next = (uint64_t)tally_get(saved, "functions");
  f->earlier_seconds = json_number_value(json_object_get(saved, "seconds"));
  tally_merge(f->total_counts, json_object_get(saved, "counts"));
  json_decref(saved);
}

static json_t *counts_json(const json_t *counts) {
  json_t *all = tally_outcomes(counts);
  tally_add(all, campaign_unchanged, tally_get(counts, campaign_unchanged));
  return all;
}

static void save_progress(const fuzzing *f, tp_arena *arena) {
  json_t *saved =
      json_pack("{s:i, s:o, s:b, s:I, s:f, s:o}", "format", PROGRESS_FORMAT, "command",
                tp_json_text(command_text(arena, &f->settings.compiler.command, 0)), "schedules",
                f->settings.dialect.wants_schedules, "functions", (json_int_t)f->next, "seconds",
                f->earlier_seconds + tp_now() - f->start, "counts", counts_json(f->total_counts));
  tp_write_json(arena, f->progress_path, saved);
  json_decref(saved);
}

static json_t *probe(void *user, size_t task, const char *scratch) {
  (void)task;
  fuzzing *f = user;
  campaign *settings = &f->settings;
  settings->compiler.scratch = scratch;
  target_probe(f->arena, &settings->compiler, &settings->dialect);
  json_t *features = json_array();
  for (size_t i = 0; i < GEN_MAX_FEATURES; i++)
    json_array_append_new(features, json_boolean(settings->dialect.has[i]));
  const char *version = compiler_version(f->arena, &settings->compiler.command, scratch);
  return json_pack("{s:o, s:f, s:o*}", "features", features, "startup",
                   settings->compiler.startup_seconds, "version",
                   version ? tp_json_text(version) : NULL);
}

static void collect_probe(void *user, size_t task, json_t *result) {
  (void)task;
  fuzzing *f = user;
  if (!result)
    tp_raise(f->arena->ctx, TP_INTERNAL_ERROR, TP_NOWHERE,
             "tileproof died while probing the compiler");
  for (size_t i = 0; i < GEN_MAX_FEATURES; i++)
    f->settings.dialect.has[i] =
        json_is_true(json_array_get(json_object_get(result, "features"), i));
  f->settings.compiler.startup_seconds = json_real_value(json_object_get(result, "startup"));
  const char *version = json_string_value(json_object_get(result, "version"));
  f->settings.version = version ? tp_strdup(f->arena, version) : NULL;
}

static size_t batch_size(const fuzzing *f, size_t task) {
  const uint64_t offset = (uint64_t)task * BATCH_SIZE,
                 left = f->limit > offset ? f->limit - offset : 0;
  return left < BATCH_SIZE ? (size_t)left : BATCH_SIZE;
}

static bool has_batch(void *user, size_t task) {
  const fuzzing *f = user;
  return batch_size(f, task) && tp_now() < f->settings.compiler.deadline;
}

static json_t *run_batch(void *user, size_t task, const char *scratch) {
  fuzzing *f = user;
  f->settings.compiler.scratch = scratch;
  return campaign_run_batch(f->arena, &f->settings, f->first + (uint64_t)task * BATCH_SIZE,
                            batch_size(f, task),
                            spare_share * (tp_now() - f->start) - f->spare_seconds);
}

static void collect_batch(void *user, size_t task, json_t *result) {
  fuzzing *f = user;
  const size_t size = batch_size(f, task), done = result ? (size_t)tally_get(result, "done") : size;
  progress_clear();
  if (!result) {
    (void)fprintf(stderr,
                  "tileproof: warning: tileproof itself died on the %zu functions from %" PRIu64
                  " on\n",
                  size, f->next);
  }
  const json_t *findings = json_object_get(result, "findings");
  for (size_t i = 0; !f->run->json && i < json_array_size(findings); i++)
    printf("found %s\n", json_string_value(json_array_get(findings, i)));
  f->spare_seconds += json_real_value(json_object_get(result, "spare_seconds"));
  tally_merge(f->counts, json_object_get(result, "counts"));
  if (json_object_size(f->reasons) < MAX_REASONS)
    tally_merge(f->reasons, json_object_get(result, "reasons"));

  tp_arena arena = {.ctx = f->arena->ctx};
  if (!f->has_gap) {
    tally_merge(f->total_counts, json_object_get(result, "counts"));
    f->next += done;
    save_progress(f, &arena);
  }
  f->has_gap |= done < size;
  progress_show((tp_now() - f->start) / f->seconds,
                tp_format(&arena, "%" PRIu64 " functions, %lld refuted", f->next - f->first,
                          tally_get(f->counts, outcome_name(OUTCOME_REFUTED))));
  tp_arena_release(&arena);
}

static double cpu_seconds(void) {
  double seconds = 0;
  for (int who = 0; who < 2; who++) {
    struct rusage usage;
    (void)getrusage(who ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage);
    seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  }
  return seconds;
}

static json_int_t count_functions(const json_t *counts, outcome_kind low, outcome_kind high) {
  json_int_t total = 0;
  for (outcome_kind kind = low; kind <= high; kind++)
    total += tally_get(counts, outcome_name(kind));
  return total;
}

static void print_json(const fuzzing *f, const campaign_findings *findings, json_int_t functions) {
  json_t *list = json_array();
  for (size_t i = 0; i < findings->count; i++) {
    const campaign_finding *finding = &findings->items[i];
    json_array_append_new(list,
                          json_pack("{s:s, s:o, s:o, s:o}", "outcome", outcome_name(finding->kind),
                                    "folder", tp_json_text(finding->folder), "pass",
                                    *finding->pass ? tp_json_text(finding->pass) : json_null(),
                                    "cause", tp_json_text(finding->cause)));
  }
  cli_print_json(f->run,
                 json_pack("{s:I, s:I, s:I, s:f, s:f, s:o, s:o, s:o}", "seed",
                           (json_int_t)f->settings.seed, "resumed_at", (json_int_t)f->first,
                           "functions", functions, "seconds", tp_now() - f->start, "cpu_seconds",
                           cpu_seconds(), "counts", counts_json(f->counts), "not_compared",
                           tally_rank(f->reasons, "reason"), "findings", list));
}

static cli_exit summarize(const fuzzing *f) {
  const campaign_findings findings = campaign_read_findings(f->arena, &f->settings);
  const json_int_t unchanged = tally_get(f->counts, campaign_unchanged);
  const json_int_t functions =
      unchanged + count_functions(f->counts, OUTCOME_SKIPPED, OUTCOME_REFUTED);
  size_t miscompiles = 0;
  for (size_t i = 0; i < findings.count; i++)
    miscompiles += findings.items[i].kind == OUTCOME_REFUTED;
  if (f->run->json) {
    print_json(f, &findings, functions);
  } else {
    tally_print(f->reasons, "not compared, most often:", 5);
    printf("%lld functions in %.1f s (%.1f s of CPU), seed %" PRIu64, functions,
           tp_now() - f->start, cpu_seconds(), f->settings.seed);
    if (f->first) printf(", resumed after %" PRIu64, f->first);
    printf(": %lld unchanged, ", unchanged);
    tally_print_outcomes(f->counts);
    printf("%s holds %zu miscompile%s and %zu other finding%s for this command\n",
           f->settings.folder, miscompiles, miscompiles == 1 ? "" : "s",
           findings.count - miscompiles, findings.count - miscompiles == 1 ? "" : "s");
  }
  if (miscompiles) return CLI_FAULT;
  if (unchanged || count_functions(f->counts, OUTCOME_PROVED, OUTCOME_TESTED) ||
      pool_is_interrupted())
    return CLI_PASSED;
  (void)fputs("tileproof: error: no function could be compared\n", stderr);
  return tally_get(f->counts, outcome_name(OUTCOME_UNSUPPORTED)) ? CLI_UNSUPPORTED : CLI_BAD_INPUT;
}

static cli_exit fuzz(cli *run, tp_arena *arena, void *user) {
  fuzzing *f = user;
  campaign *settings = &f->settings;
  f->arena = arena;
  f->start = tp_now();
  settings->seed = settings->compiler.options.seed = run->seed;
  settings->part = shard_parse(run->ctx, f->shard);
  settings->compiler.command = command_from(arena, run->program);
  settings->compiler.deadline = INFINITY;
  /* Naming the frames of a crash takes LLVM longer than a hundred compilations. */
  (void)setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
  open_campaign(f);
  pool_run(arena, &(pool){.user = f, .jobs = 1, .work = probe, .collect = collect_probe});
  tp_make_folder(arena, settings->staging);
  settings->compiler.deadline = tp_now() + f->seconds;
  pool_run(arena, &(pool){f, f->jobs, has_batch, run_batch, collect_batch});
  tp_remove_folder(settings->staging);
  return summarize(f);
}

cli_exit cli_fuzz(cli *run, int argc, char **argv) {
  fuzzing f = {.run = run, .seconds = 60, .limit = UINT64_MAX, .jobs = 1};
  campaign *settings = &f.settings;
  *settings = (campaign){.folder = "findings",
                         .compiler = {.timeout_seconds = 10, .options = TP_VERIFY_OPTIONS_INIT}};
  settings->compiler.options.timeout_seconds = 1;
  const cli_option options[] = {
      {"time", "SECONDS", "stop after this long (default 60)", .seconds = &f.seconds},
      {"count", "N", "stop after this many functions, if that comes first", .count = &f.limit},
      {"out", "DIR", "the campaign's folder, resumed if it exists (default findings)",
       .text = &settings->folder},
      {"schedules", NULL, "give each function a transform schedule",
       .flag = &settings->dialect.wants_schedules},
      {"jobs", "N", "batches at a time; 0 for one per processor (default 1)", .count = &f.jobs},
      {"shard", "I/N", "take part I, from 1, of N disjoint parts of the functions",
       .text = &f.shard},
      {"timeout", "SECONDS", "limit on verifying one function (default 1)",
       .seconds = &settings->compiler.options.timeout_seconds},
      {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 10)",
       .seconds = &settings->compiler.timeout_seconds},
      {"verify-all", NULL, "also verify the functions that the compiler leaves unchanged",
       .flag = &settings->compiler.verifies_unchanged},
      {"keep-unproved", NULL, "save the pairs with no proof, or a slow one, in DIR/unproved",
       .flag = &settings->keeps_unproved},
      {0}};
  const cli_syntax syntax = {
      .usage = "-- COMPILER ARGS...",
      .description =
          "Generates functions, compiles them and verifies the result. Each miscompile is shrunk "
          "and\n"
          "saved as a folder in DIR. The input's path replaces {} or is appended, and the "
          "compiler\n"
          "prints its result. The status is 1 if DIR holds a miscompile for this command.\n",
      .example =
          "tileproof fuzz --time 40 --out findings -- mlir-opt --linalg-specialize-generic-ops",
      .options = options,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  if (!*run->program)
    return cli_error(run, "name the compiler after --; see tileproof fuzz --help");
  if (!*settings->folder) return cli_error(run, "--out wants a folder");
  f.counts = json_object();
  f.total_counts = json_object();
  f.reasons = json_object();
  status = pool_command(run, fuzz, &f);
  json_decref(f.counts);
  json_decref(f.total_counts);
  json_decref(f.reasons);
  return status;
}
