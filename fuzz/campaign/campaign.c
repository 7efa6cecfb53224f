#include "campaign/campaign.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "campaign/cause.h"
#include "campaign/finding.h"
#include "harness/tally.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A miscompile found at the last moment is still worth shrinking. */
static const double grace_seconds = 4, max_shrink_seconds = 60, slow_seconds = 0.2;

static const char *folder_for(tp_arena *arena, const campaign *settings, tp_verdict kind) {
  if (kind == TP_REFUTED) return settings->folder;
  return tp_path_join(arena, settings->folder, tp_is_finding(kind) ? "crashes" : "unproved");
}

static void read_findings_in(tp_arena *arena, const campaign *settings, const char *folder,
                             campaign_findings *findings) {
  const tp_strings paths =
      tp_path_is_folder(folder) ? tp_list_folder(arena, folder) : (tp_strings){0};
  for (size_t i = 0; i < paths.count; i++) {
    const char *about = tp_pair_read_about(arena, paths.items[i]);
    if (!about || strcmp(tp_pair_field(arena, about, "campaign"), settings->key) != 0) continue;
    const campaign_finding finding = {paths.items[i], tp_pair_field(arena, about, "cause"),
                                      tp_pair_field(arena, about, "pass"),
                                      tp_verdict_named(tp_pair_field(arena, about, "outcome"))};
    if (tp_is_finding(finding.verdict)) TP_PUSH(arena, *findings, finding);
  }
}

campaign_findings tp_campaign_read_findings(tp_arena *arena, const campaign *settings) {
  campaign_findings findings = {0};
  read_findings_in(arena, settings, folder_for(arena, settings, TP_REFUTED), &findings);
  read_findings_in(arena, settings, folder_for(arena, settings, TP_COMPILER_CRASH), &findings);
  return findings;
}

json_t *tp_finding_json(const campaign_finding *finding) {
  return json_pack("{s:s, s:o, s:o, s:o}", "outcome", tp_verdict_name(finding->verdict), "folder",
                   tp_json_text(finding->folder), "pass",
                   tp_json_text(*finding->pass ? finding->pass : NULL), "cause",
                   tp_json_text(finding->cause));
}

typedef struct {
  tp_arena *arena;
  const campaign *settings;
  campaign_findings known;
  double spare_seconds, spent_seconds;
  json_t *saved;
} batch;

/* The name depends on the command and the cause alone, so that folders merge by copying. */
static void save(batch *work, pair_record record, uint64_t number) {
  tp_arena *arena = work->arena;
  const campaign *settings = work->settings;
  record.version = settings->version;
  record.campaign = settings->key;
  record.origin = tp_format(arena, "function %" PRIu64 " of seed %" PRIu64, number, settings->seed);
  const char *pass = record.pass ? record.pass : "";
  const char *identity = tp_format(arena, "%s %s %s", settings->key, pass, record.cause);
  const char *title =
      tp_format(arena, "%s %s", record.schedule ? "" : pass,
                record.outcome.verdict == TP_REFUTED ? record.cause + strcspn(record.cause, " ")
                                                     : record.cause);
  const char *parent = folder_for(arena, settings, record.outcome.verdict);
  const char *folder =
      tp_path_join(arena, parent,
                   tp_is_finding(record.outcome.verdict)
                       ? tp_format(arena, "%s-%08" PRIx32, tp_safe_name(arena, title, 80),
                                   (uint32_t)tp_hash_bytes(identity, strlen(identity)))
                       : tp_format(arena, "%s-%s-%" PRIu64, tp_verdict_name(record.outcome.verdict),
                                   settings->key, number));
  if (tp_path_exists(folder)) return;

  const char *staged = tp_format(arena, "%s/%ld", settings->staging, (long)getpid());
  tp_pair_write(arena, staged, &record);
  tp_make_folder(arena, parent);
  const int error = rename(staged, folder) == 0 ? 0 : errno;
  tp_remove_folder(staged);
  if (error && !tp_path_exists(folder)) tp_raise_io(arena->ctx, "write", folder, error);
  if (error || !tp_is_finding(record.outcome.verdict)) return;
  const campaign_finding finding = {folder, record.cause, pass, record.outcome.verdict};
  json_array_append_new(work->saved, tp_finding_json(&finding));
  TP_PUSH(arena, work->known, finding);
}

static bool looks_known(const batch *work, gen_case subject, const outcome *failure) {
  const char *traits = tp_traits_of(work->arena, subject, failure->verdict);
  for (size_t i = 0; i < work->known.count; i++)
    if (tp_cause_explains(work->known.items[i].cause, traits)) return true;
  return false;
}

static bool knows_kind(const batch *work, tp_verdict kind) {
  for (size_t i = 0; i < work->known.count; i++)
    if (work->known.items[i].verdict == kind) return true;
  return false;
}

/* Confirms, shrinks and saves a failure. Returns what the function counts as. */
static outcome investigate(batch *work, const batch_entry *entry, outcome failure,
                           uint64_t number) {
  tp_arena *arena = work->arena;
  const campaign *settings = work->settings;
  const double start = tp_now();
  const bool is_refuted = failure.verdict == TP_REFUTED,
             is_known = looks_known(work, entry->subject, &failure);
  /* Miscompiles come first: other failures get only spare time, once one of their kind is saved. */
  const bool is_optional = is_refuted ? is_known : knows_kind(work, failure.verdict);
  if (is_optional && (work->spent_seconds >= work->spare_seconds || (is_known && !is_refuted)))
    return failure;

  target compiler = settings->compiler;
  if (is_refuted && !is_optional) compiler.deadline += grace_seconds;
  compiler.deadline = fmin(compiler.deadline, start + (is_refuted ? max_shrink_seconds : 5));
  failing_case failing = {entry->subject, tp_target_check(arena, &compiler, entry->subject)};
  if (tp_is_finding(failing.result.outcome.verdict)) {
    gen_plan plan;
    gen_random_plan(settings->seed, number, &plan);
    failure = failing.result.outcome;
    failing = tp_shrink_generated(arena, &compiler, &failing, &plan, &settings->dialect);
  } else if (is_refuted && !entry->subject.schedule) { /* It fails only beside other functions. */
    failing.subject.program = entry->input;
    failing.result = tp_target_check(arena, &compiler, failing.subject);
    if (failing.result.outcome.verdict == TP_REFUTED)
      failing = tp_shrink_text(arena, &compiler, &failing, NULL, NULL);
  }
  if (!tp_is_finding(failing.result.outcome.verdict)) return failing.result.outcome;

  const bool is_cut_short = is_optional && tp_now() >= compiler.deadline;
  if (!is_cut_short) save(work, tp_blamed_record(arena, &compiler, &failing), number);
  if (is_optional) work->spent_seconds += (tp_now() - start) * (is_refuted ? 1 : 2);
  return failure;
}

static void keep_unproved(batch *work, const batch_entry *entry, outcome result, double seconds,
                          uint64_t number) {
  const target *compiler = &work->settings->compiler;
  failing_case kept = {entry->subject, tp_target_check(work->arena, compiler, entry->subject)};
  kept.result.outcome = result;
  kept.result.outcome.message = tp_format(work->arena, "%s (%.2f s)", result.message, seconds);
  save(work, tp_finding_record(work->arena, compiler, &kept), number);
}

json_t *tp_campaign_run_batch(tp_arena *arena, const campaign *settings, uint64_t first,
                              size_t count, double spare_seconds) {
  batch work = {arena,         settings, tp_campaign_read_findings(arena, settings),
                spare_seconds, 0,        json_array()};
  batch_entry *entries = TP_NEW_ARRAY(arena, batch_entry, count);
  uint64_t *numbers = TP_NEW_ARRAY(arena, uint64_t, count);
  for (size_t i = 0; i < count; i++) {
    gen_plan plan;
    numbers[i] = (first + i) * settings->part.count + settings->part.index;
    gen_random_plan(settings->seed, numbers[i], &plan);
    entries[i].subject = gen_write(arena, &plan, &settings->dialect);
  }
  tp_module_set modules = {.arena = arena};
  tp_target_compile(&modules, &settings->compiler, entries, count);

  json_t *counts = json_object(), *reasons = json_object();
  /* Hangs may have used up the time, and what did compile is still worth a look. */
  const double deadline = fmax(settings->compiler.deadline, tp_now() + 1);
  size_t done = 0;
  for (; done < count && entries[done].outcome.verdict != TP_SKIPPED; done++) {
    if (tp_now() > deadline) break;
    const clock_t start = clock();
    outcome result = tp_target_verify(&modules, &settings->compiler, &entries[done]);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    /* Only a suspicion, which a run of the function alone confirms or drops. */
    if ((result.verdict == TP_REJECTED && tp_may_be_verifiers(result.message)) ||
        (result.is_unreadable && !result.is_in_input))
      result.verdict = TP_INVALID_OUTPUT;
    const bool is_unproved = tp_is_worse(result.verdict, TP_PROVED);
    if (tp_is_finding(result.verdict))
      result = investigate(&work, &entries[done], result, numbers[done]);
    else if (settings->keeps_unproved && (is_unproved || seconds > slow_seconds))
      keep_unproved(&work, &entries[done], result, seconds, numbers[done]);
    tp_tally_add(counts, tp_verdict_name(result.verdict), 1);
    if (tp_is_worse(result.verdict, TP_TESTED) && !tp_is_finding(result.verdict))
      tp_tally_add(reasons,
                   tp_format(arena, "%s: %s", tp_verdict_name(result.verdict), result.message), 1);
  }
  tp_module_set_release(&modules);
  return json_pack("{s:I, s:o, s:o, s:f, s:o}", "done", (json_int_t)done, "counts", counts,
                   "reasons", reasons, "spare_seconds", work.spent_seconds, "findings", work.saved);
}
