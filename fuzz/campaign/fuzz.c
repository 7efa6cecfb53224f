/* A whole campaign: resuming it, running its batches, and summing up. */
#include "base/clock.h"
#include "base/object.h"
#include "base/path.h"
#include "base/table.h"
#include "campaign/campaign.h"
#include "harness/questions.h"
#include "harness/tally.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <tileproof/fuzz.h>

enum { PROGRESS_FORMAT = 1, BATCH_SIZE = 96, MAX_REASONS = 200 };

/* The share of the time that may go to shrinking failures that look like known ones. */
static const double spare_share = 0.3;

typedef struct {
  tp_job *job;
  tp_fuzz_request request;
  campaign settings;

  const char *progress_path;
  uint64_t first, next; /* Functions of this shard that were done at the start, and are now. */
  bool has_gap;         /* A batch was cut short, so the later ones must be done again. */
  double start, start_cpu, earlier_seconds, spare_seconds;
  json_t *counts, *total_counts, *reasons, *progress;
} fuzzing;

static const char *hash_text(tp_arena *arena, const char *text) {
  return tp_format(arena, "%08" PRIx32, (uint32_t)tp_hash_bytes(text, strlen(text)));
}

static void open_campaign(fuzzing *f) {
  tp_arena *arena = f->job->arena;
  campaign *settings = &f->settings;
  settings->key = hash_text(
      arena, tp_format(arena, "%d %s",
                       settings->dialect.wants_schedules + 2 * (int)settings->dialect.programs,
                       tp_command_text(arena, &settings->compiler.command, 0)));
  const char *progress = tp_path_join(arena, settings->folder, "progress");
  const char *stem =
      tp_format(arena, "%s/%s-seed-%" PRIu64 "-shard-%" PRIu64 "-of-%" PRIu64, progress,
                settings->key, settings->seed, settings->part.index + 1, settings->part.count);
  f->progress_path = tp_format(arena, "%s.json", stem);
  settings->staging = tp_format(arena, "%s.partial", stem);
  tp_remove_folder(settings->staging);
  if (!tp_path_exists(f->progress_path)) return;
  json_t *saved = tp_read_json(arena, f->progress_path, "campaign", PROGRESS_FORMAT);
  f->first = f->next = (uint64_t)tp_json_count(saved, "functions");
  f->earlier_seconds = json_number_value(json_object_get(saved, "seconds"));
  tp_tally_merge(f->total_counts, json_object_get(saved, "counts"));
  json_decref(saved);
}

static void save_progress(tp_arena *arena, const void *argument) {
  const fuzzing *f = argument;
  const char *command = tp_command_text(arena, &f->settings.compiler.command, 0);
  json_object_update_new(f->progress, json_pack("{s:i, s:o, s:b, s:I, s:f, s:o}", "format",
                                                PROGRESS_FORMAT, "command", tp_json_text(command),
                                                "schedules", f->settings.dialect.wants_schedules,
                                                "functions", (json_int_t)f->next, "seconds",
                                                f->earlier_seconds + tp_now() - f->start, "counts",
                                                tp_tally_verdicts(f->total_counts)));
  tp_write_json(arena, f->progress_path, f->progress);
  tp_job_progress(f->job, (tp_now() - f->start) / f->request.seconds,
                  tp_format(arena, "%" PRIu64 " functions, %lld refuted", f->next - f->first,
                            tp_tally_of(f->counts, TP_REFUTED)));
}

static json_t *probe(void *user, size_t task, const char *scratch) {
  (void)task;
  fuzzing *f = user;
  campaign *settings = &f->settings;
  tp_target_enter(&settings->compiler, scratch);
  tp_target_probe(f->job->arena, &settings->compiler, &settings->dialect);
  json_t *features = json_array();
  for (size_t i = 0; i < GEN_MAX_FEATURES; i++)
    json_array_append_new(features, json_boolean(settings->dialect.has[i]));
  const char *version = tp_compiler_version(f->job->arena, &settings->compiler.command, scratch);
  return json_pack("{s:o, s:f, s:o}", "features", features, "startup",
                   settings->compiler.startup_seconds, "version", tp_json_text(version));
}

static void collect_probe(void *user, size_t task, json_t *result) {
  (void)task;
  fuzzing *f = user;
  if (!result)
    tp_raise(f->job->arena->ctx, TP_INTERNAL_ERROR, TP_NOWHERE,
             "tileproof died while probing the compiler");
  for (size_t i = 0; i < GEN_MAX_FEATURES; i++)
    f->settings.dialect.has[i] =
        json_is_true(json_array_get(json_object_get(result, "features"), i));
  f->settings.compiler.startup_seconds = json_real_value(json_object_get(result, "startup"));
  const char *version = json_string_value(json_object_get(result, "version"));
  f->settings.version = version ? tp_strdup(f->job->arena, version) : NULL;
}

static size_t batch_size(const fuzzing *f, size_t task) {
  const uint64_t offset = (uint64_t)task * BATCH_SIZE,
                 left = f->request.count > offset ? f->request.count - offset : 0;
  return left < BATCH_SIZE ? (size_t)left : BATCH_SIZE;
}

static bool has_batch(void *user, size_t task) {
  const fuzzing *f = user;
  return batch_size(f, task) && tp_now() < f->settings.compiler.deadline;
}

static json_t *run_batch(void *user, size_t task, const char *scratch) {
  fuzzing *f = user;
  tp_target_enter(&f->settings.compiler, scratch);
  return tp_campaign_run_batch(f->job->arena, &f->settings, f->first + (uint64_t)task * BATCH_SIZE,
                               batch_size(f, task),
                               spare_share * (tp_now() - f->start) - f->spare_seconds);
}

static void announce(tp_job *job, const json_t *finding) {
  const char *folder = tp_json_field(finding, "folder");
  const tp_verdict verdict = tp_verdict_named(tp_json_field(finding, "outcome"));
  tp_job_add(job,
             (tp_result){.verdict = verdict,
                         .message = tp_json_field(finding, "cause"),
                         .pass = tp_json_field(finding, "pass"),
                         .saved = folder,
                         .text = tp_format(job->arena, "found %s\n", folder)},
             verdict == TP_REFUTED ? TP_REFUTED : TP_PROVED);
}

static void collect_batch(void *user, size_t task, json_t *result) {
  fuzzing *f = user;
  tp_job *job = f->job;
  const size_t size = batch_size(f, task);
  const size_t done = result ? (size_t)tp_json_count(result, "done") : size;
  if (!result)
    tp_job_warn(job, tp_format(job->arena,
                               "tileproof itself died on the %zu functions from %" PRIu64 " on",
                               size, f->next));
  const json_t *findings = json_object_get(result, "findings");
  for (size_t i = 0; i < json_array_size(findings); i++) announce(job, json_array_get(findings, i));
  f->spare_seconds += json_real_value(json_object_get(result, "spare_seconds"));
  tp_tally_merge(f->counts, json_object_get(result, "counts"));
  if (json_object_size(f->reasons) < MAX_REASONS)
    tp_tally_merge(f->reasons, json_object_get(result, "reasons"));
  if (!f->has_gap) {
    tp_tally_merge(f->total_counts, json_object_get(result, "counts"));
    f->next += done;
    tp_propagate(job->ctx, tp_with_scratch(job->ctx, save_progress, f));
  }
  f->has_gap |= done < size;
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

/* With no miscompile, a campaign fails only if it compared nothing. */
static void judge_coverage(const fuzzing *f) {
  tp_job *job = f->job;
  if (tp_tally_of(f->counts, TP_UNCHANGED) || tp_tally_of(f->counts, TP_PROVED) ||
      tp_tally_of(f->counts, TP_TESTED) || tp_is_cancelled(job->ctx))
    return;
  tp_verdict reason = TP_BAD_INPUT;
  if (tp_tally_of(f->counts, TP_NOT_MODELLED)) reason = TP_NOT_MODELLED;
  if (tp_tally_of(f->counts, TP_UNDECIDED)) reason = TP_UNDECIDED;
  job->error = "no function could be compared";
  job->status = tp_job_status_of(job, reason);
}

static void summarize(const fuzzing *f) {
  tp_job *job = f->job;
  const campaign_findings findings = tp_campaign_read_findings(job->arena, &f->settings);
  json_t *list = tp_job_hold(job, json_array()), *count;
  size_t miscompiles = 0;
  for (size_t i = 0; i < findings.count; i++) {
    miscompiles += findings.items[i].verdict == TP_REFUTED;
    json_array_append_new(list, tp_finding_json(&findings.items[i]));
  }
  json_int_t functions = 0;
  const char *name;
  json_object_foreach(f->counts, name, count) functions += json_integer_value(count);
  const double seconds = tp_now() - f->start, cpu = cpu_seconds() - f->start_cpu;
  json_object_update_new(job->report,
                         json_pack("{s:I, s:I, s:I, s:f, s:f, s:o, s:o, s:O}", "seed",
                                   (json_int_t)f->settings.seed, "resumed_at", (json_int_t)f->first,
                                   "functions", functions, "seconds", seconds, "cpu_seconds", cpu,
                                   "counts", tp_tally_verdicts(f->counts), "not_compared",
                                   tp_tally_rank(f->reasons, "reason"), "findings", list));
  tp_text *text = &job->summary;
  const size_t others = findings.count - miscompiles;
  tp_tally_describe(text, f->reasons, "not compared, most often:", 5);
  tp_append(text, "%lld functions in %.1f s (%.1f s of CPU), seed %" PRIu64, functions, seconds,
            cpu, f->settings.seed);
  if (f->first) tp_append(text, ", resumed after %" PRIu64, f->first);
  tp_append(text, ": %lld unchanged, ", tp_tally_of(f->counts, TP_UNCHANGED));
  json_t *changed = tp_job_hold(job, json_copy(f->counts));
  json_object_del(changed, tp_verdict_name(TP_UNCHANGED));
  tp_tally_describe_verdicts(text, changed);
  tp_append(text, "%s holds %zu miscompile%s and %zu other finding%s for this command\n",
            f->settings.folder, miscompiles, miscompiles == 1 ? "" : "s", others,
            others == 1 ? "" : "s");
  if (miscompiles)
    job->status = TP_REFUTED;
  else
    judge_coverage(f);
}

#define PROGRAM_FLAGS (TP_FUZZ_AFFINE | TP_FUZZ_MEMREFS | TP_FUZZ_IN_PLACE)

static gen_programs programs_of(const tp_job *job, uint64_t flags) {
  switch (flags & (PROGRAM_FLAGS | TP_FUZZ_SCHEDULES)) {
  case 0:
  case TP_FUZZ_SCHEDULES: return GEN_TENSORS;
  case TP_FUZZ_AFFINE: return GEN_AFFINE;
  case TP_FUZZ_MEMREFS: return GEN_MEMREFS;
  case TP_FUZZ_IN_PLACE: return GEN_IN_PLACE;
  default:
    TP_REJECT(job->arena, "choose one of schedules, and affine, memref and in-place programs");
  }
}

static void read_request(fuzzing *f, const tp_fuzz_request *given) {
  tp_job *job = f->job;
  tp_fuzz_request *request = &f->request;
  tp_read_options(job->ctx, request, sizeof *request, given);
  if (request->flags &
          ~(TP_FUZZ_SCHEDULES | TP_FUZZ_VERIFY_ALL | TP_FUZZ_KEEP_UNPROVED | PROGRAM_FLAGS) ||
      !(request->seconds > 0 && request->compile_seconds > 0))
    TP_REJECT(job->arena, "the times must be positive, and the flags known");
  if (!request->folder || !*request->folder)
    TP_REJECT(job->arena, "the campaign's folder has no name");
  f->settings = (campaign){.compiler = {.command = tp_command_from(job->arena, request->compiler),
                                        .limits.seconds = request->compile_seconds,
                                        .deadline = INFINITY,
                                        .options = job->verify,
                                        .verifies_unchanged = request->flags & TP_FUZZ_VERIFY_ALL},
                           .dialect.wants_schedules = request->flags & TP_FUZZ_SCHEDULES,
                           .dialect.programs = programs_of(job, request->flags),
                           .seed = job->verify.seed,
                           .part = tp_shard_parse(job->ctx, request->shard),
                           .keeps_unproved = request->flags & TP_FUZZ_KEEP_UNPROVED,
                           .folder = request->folder};
}

static void run_batches(void *argument) {
  fuzzing *f = argument;
  tp_pool_run(f->job->arena,
              &(pool){f, f->request.jobs, has_batch, run_batch, collect_batch, NULL});
}

static void fuzz(tp_job *job, const void *given) {
  fuzzing f = {.job = job,
               .request = TP_FUZZ_REQUEST_INIT,
               .start = tp_now(),
               .start_cpu = cpu_seconds(),
               .counts = tp_job_hold(job, json_object()),
               .total_counts = tp_job_hold(job, json_object()),
               .reasons = tp_job_hold(job, json_object()),
               .progress = tp_job_hold(job, json_object())};
  read_request(&f, given);
  open_campaign(&f);
  tp_pool_run(job->arena, &(pool){.user = &f, .jobs = 1, .work = probe, .collect = collect_probe});
  tp_make_folder(job->arena, f.settings.staging);
  f.settings.compiler.deadline = tp_now() + f.request.seconds;
  const tp_status status = tp_protect(job->ctx, run_batches, &f);
  tp_remove_folder(f.settings.staging);
  if (status != TP_CANCELLED) tp_propagate(job->ctx, status);
  summarize(&f);
}

tp_status tp_fuzz(tp_context *ctx, const tp_fuzz_request *request, const tp_job_options *options,
                  tp_results **out_results) {
  return tp_job_run(ctx, &(tp_job_kind){"fuzz", TP_FUZZ_TIMEOUT_SECONDS, fuzz}, request, options,
                    out_results);
}
