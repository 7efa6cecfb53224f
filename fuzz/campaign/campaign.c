#include "campaign/campaign.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "campaign/cause.h"
#include "campaign/finding.h"
#include "harness/tally.h"
#include "verify/json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

const char campaign_unchanged[] = "unchanged";

/* A miscompile found at the last moment is still worth shrinking. */
static const double grace_seconds = 4, max_shrink_seconds = 60, slow_seconds = 0.2;

static const char *folder_for(tp_arena *arena, const campaign *settings, outcome_kind kind) {
  if (kind == OUTCOME_REFUTED) return settings->folder;
  return tp_path_join(arena, settings->folder, outcome_is_finding(kind) ? "crashes" : "unproved");
}

static void read_findings_in(tp_arena *arena, const campaign *settings, const char *folder,
                             campaign_findings *findings) {
  const tp_strings paths =
      tp_path_is_folder(folder) ? tp_list_folder(arena, folder) : (tp_strings){0};
  for (size_t i = 0; i < paths.count; i++) {
    const char *about = pair_read_about(arena, paths.items[i]);
    if (!about || strcmp(pair_field(arena, about, "campaign"), settings->key) != 0) continue;
    const campaign_finding finding = {paths.items[i], pair_field(arena, about, "cause"),
                                      pair_field(arena, about, "pass"),
                                      outcome_named(pair_field(arena, about, "outcome"))};
    if (finding.kind < OUTCOME_KIND_COUNT) TP_PUSH(arena, *findings, finding);
  }
}

campaign_findings campaign_read_findings(tp_arena *arena, const campaign *settings) {
  campaign_findings findings = {0};
  read_findings_in(arena, settings, folder_for(arena, settings, OUTCOME_REFUTED), &findings);
  read_findings_in(arena, settings, folder_for(arena, settings, OUTCOME_CRASH), &findings);
  return findings;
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
                record.outcome.kind == OUTCOME_REFUTED ? record.cause + strcspn(record.cause, " ")
                                                       : record.cause);
  const char *parent = folder_for(arena, settings, record.outcome.kind);
  const char *folder =
      tp_path_join(arena, parent,
                   outcome_is_finding(record.outcome.kind)
                       ? tp_format(arena, "%s-%08" PRIx32, tp_safe_name(arena, title, 80),
                                   (uint32_t)tp_hash_bytes(identity, strlen(identity)))
                       : tp_format(arena, "%s-%s-%" PRIu64, outcome_name(record.outcome.kind),
                                   settings->key, number));
  if (tp_path_exists(folder)) return;

  const char *staged = tp_format(arena, "%s/%ld", settings->staging, (long)getpid());
  pair_write(arena, staged, &record);
  tp_make_folder(arena, parent);
  const int error = rename(staged, folder) == 0 ? 0 : errno;
  tp_remove_folder(staged);
  if (error && !tp_path_exists(folder)) tp_raise_io(arena->ctx, "write", folder, error);
  if (error || !outcome_is_finding(record.outcome.kind)) return;
  json_array_append_new(work->saved, tp_json_text(folder));
  TP_PUSH(arena, work->known, (campaign_finding){folder, record.cause, pass, record.outcome.kind});
}

static bool looks_known(const batch *work, gen_case subject, const outcome *failure) {
  const char *traits = traits_of(work->arena, subject, failure->kind);
  for (size_t i = 0; i < work->known.count; i++)
    if (cause_explains(work->known.items[i].cause, traits)) return true;
  return false;
}

static bool knows_kind(const batch *work, outcome_kind kind) {
  for (size_t i = 0; i < work->known.count; i++)
    if (work->known.items[i].kind == kind) return true;
  return false;
}

/* Confirms, shrinks and saves a failure. Returns what the function counts as. */
static outcome investigate(batch *work, const batch_entry *entry, outcome failure,
                           uint64_t number) {
  tp_arena *arena = work->arena;
  const campaign *settings = work->settings;
  const double start = tp_now();
  const bool is_refuted = failure.kind == OUTCOME_REFUTED,
             is_known = looks_known(work, entry->subject, &failure);
  /* Miscompiles come first: other failures get only spare time, once one of their kind is saved. */
  const bool is_optional = is_refuted ? is_known : knows_kind(work, failure.kind);
  if (is_optional && (work->spent_seconds >= work->spare_seconds || (is_known && !is_refuted)))
    return failure;

  target compiler = settings->compiler;
  if (is_refuted && !is_optional) compiler.deadline += grace_seconds;
  compiler.deadline = fmin(compiler.deadline, start + (is_refuted ? max_shrink_seconds : 5));
  failing_case failing = {entry->subject, target_check(arena, &compiler, entry->subject)};
  if (outcome_is_finding(failing.result.outcome.kind)) {
    gen_plan plan;
    gen_random_plan(settings->seed, number, &plan);
    failure = failing.result.outcome;
    failing = shrink_generated(arena, &compiler, &failing, &plan, &settings->dialect);
  } else if (is_refuted && !entry->subject.schedule) { /* It fails only beside other functions. */
    failing.subject.program = entry->input;
    failing.result = target_check(arena, &compiler, failing.subject);
    if (failing.result.outcome.kind == OUTCOME_REFUTED)
      failing = shrink_text(arena, &compiler, &failing, NULL, NULL);
  }
  if (!outcome_is_finding(failing.result.outcome.kind)) return failing.result.outcome;

  const bool is_cut_short = is_optional && tp_now() >= compiler.deadline;
  if (!is_cut_short)
    save(work,
         finding_record(arena, &compiler, &failing, finding_blame(arena, &compiler, &failing)),
         number);
  if (is_optional) work->spent_seconds += (tp_now() - start) * (is_refuted ? 1 : 2);
  return failure;
}

static void keep_unproved(batch *work, const batch_entry *entry, outcome result, double seconds,
                          uint64_t number) {
  const target *compiler = &work->settings->compiler;
  failing_case kept = {entry->subject, target_check(work->arena, compiler, entry->subject)};
  kept.result.outcome = result;
  kept.result.outcome.message = tp_format(work->arena, "%s (%.2f s)", result.message, seconds);
  save(work, finding_record(work->arena, compiler, &kept, NULL), number);
}

json_t *campaign_run_batch(tp_arena *arena, const campaign *settings, uint64_t first, size_t count,
                           double spare_seconds) {
  batch work = {arena,         settings, campaign_read_findings(arena, settings),
                spare_seconds, 0,        json_array()};
  batch_entry *entries = TP_NEW_ARRAY(arena, batch_entry, count);
  uint64_t *numbers = TP_NEW_ARRAY(arena, uint64_t, count);
  for (size_t i = 0; i < count; i++) {
    gen_plan plan;
    numbers[i] = (first + i) * settings->part.count + settings->part.index;
    gen_random_plan(settings->seed, numbers[i], &plan);
    entries[i].subject = gen_write(arena, &plan, &settings->dialect);
  }
  module_set modules = {.arena = arena};
  target_compile(&modules, &settings->compiler, entries, count);

  json_t *counts = json_object(), *reasons = json_object();
  /* Hangs may have used up the time, and what did compile is still worth a look. */
  const double deadline = fmax(settings->compiler.deadline, tp_now() + 1);
  size_t done = 0;
  for (; done < count && entries[done].outcome.kind != OUTCOME_SKIPPED; done++) {
    if (tp_now() > deadline) break;
    if (entries[done].is_unchanged) {
      tally_add(counts, campaign_unchanged, 1);
      continue;
    }
    const clock_t start = clock();
    outcome result = target_verify(&modules, &settings->compiler, &entries[done]);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (result.kind == OUTCOME_REJECTED && is_verifier_error(result.message))
      result.kind = OUTCOME_INVALID_OUTPUT;
    if (outcome_is_finding(result.kind))
      result = investigate(&work, &entries[done], result, numbers[done]);
    else if (settings->keeps_unproved && (result.kind != OUTCOME_PROVED || seconds > slow_seconds))
      keep_unproved(&work, &entries[done], result, seconds, numbers[done]);
    tally_add(counts, outcome_name(result.kind), 1);
    if (result.kind >= OUTCOME_UNSUPPORTED && result.kind <= OUTCOME_REJECTED)
      tally_add(reasons, tp_format(arena, "%s: %s", outcome_name(result.kind), result.message), 1);
  }
  module_set_release(&modules);
  return json_pack("{s:I, s:o, s:o, s:f, s:o}", "done", (json_int_t)done, "counts", counts,
                   "reasons", reasons, "spare_seconds", work.spent_seconds, "findings", work.saved);
}
