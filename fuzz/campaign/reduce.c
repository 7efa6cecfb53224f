/* Shrinking a user's own case, and the compiler's options. */
#include "base/clock.h"
#include "base/file.h"
#include "base/object.h"
#include "base/path.h"
#include "campaign/finding.h"
#include "harness/pool.h"
#include "harness/questions.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/fuzz.h>
#include <unistd.h>

/* In the worker's folder: the smallest program so far. */
static const char smallest_file[] = "smallest.mlir";

typedef struct {
  tp_job *job;
  tp_reduce_request request;
  target compiler;
  gen_case subject;
  const char *folder;
} reducing;

/* Swaps in a whole folder, so that an interruption leaves the smallest case so far. */
static void save(const reducing *r, const pair_record *record) {
  tp_arena arena = {.ctx = r->job->ctx};
  const char *staged = tp_format(&arena, "%s.%ld.new", r->folder, (long)getpid());
  const char *old = tp_format(&arena, "%s.%ld.old", r->folder, (long)getpid());
  tp_pair_write(&arena, staged, record);
  (void)rename(r->folder, old);
  if (rename(staged, r->folder) != 0) tp_raise_io(arena.ctx, "write", r->folder, errno);
  tp_remove_folder(old);
  tp_arena_release(&arena);
}

static void note_smaller(void *user, const failing_case *smaller) {
  const reducing *r = user;
  tp_arena arena = {.ctx = r->job->ctx};
  const pair_record record = tp_finding_record(&arena, &r->compiler, smaller);
  if (r->folder) save(r, &record);
  tp_write_text(&arena, tp_path_join(&arena, r->compiler.limits.scratch, smallest_file),
                record.before);
  tp_arena_release(&arena);
}

typedef struct {
  const reducing *reduction;
  const char *scratch;
} glance;

static void read_progress(tp_arena *arena, const void *argument) {
  const glance *at = argument;
  const char *smallest = tp_read_text(arena, tp_path_join(arena, at->scratch, smallest_file));
  const size_t whole = strlen(at->reduction->subject.program) + 1;
  tp_job_progress(at->reduction->job, 1 - (double)strlen(smallest) / (double)whole,
                  tp_format(arena, "%zu lines left", tp_count_lines(smallest)));
}

static void show_progress(void *user, const char *scratch) {
  const reducing *r = user;
  const tp_status status = tp_with_scratch(r->job->ctx, read_progress, &(glance){r, scratch});
  if (status != TP_IO_ERROR) tp_propagate(r->job->ctx, status); /* There may be no file yet. */
}

static void drop_needless_options(reducing *r, failing_case *failing) {
  for (size_t dropped = r->compiler.command.count;
       dropped-- > 1 && tp_now() < r->compiler.deadline;) {
    const command_line *command = &r->compiler.command;
    if (command->items[dropped][0] != '-') continue;
    target shorter = r->compiler;
    shorter.command = (command_line){0};
    for (size_t i = 0; i < command->count; i++)
      if (i != dropped) TP_PUSH(r->job->arena, shorter.command, command->items[i]);
    const lone_result result = tp_target_check(r->job->arena, &shorter, failing->subject);
    if (!tp_fails_alike(&result.outcome, &failing->result.outcome)) continue;
    r->compiler = shorter;
    failing->result = result;
  }
}

static json_t *reduce_case(void *user, size_t task, const char *scratch) {
  (void)task;
  reducing *r = user;
  tp_arena *arena = r->job->arena;
  tp_target_enter(&r->compiler, scratch);
  failing_case failing = {r->subject, tp_target_check(arena, &r->compiler, r->subject)};
  const outcome *first = &failing.result.outcome;
  const bool keeps_unproved = r->request.flags & TP_REDUCE_UNPROVED;
  if (!tp_is_finding(first->verdict) && !(keeps_unproved && tp_is_open(first->verdict)))
    TP_REJECT(arena, "there is no failure to reduce in %s (%s: %s)", r->request.path,
              tp_verdict_name(first->verdict), first->message);
  r->compiler.deadline = tp_now() + r->request.seconds;
  note_smaller(r, &failing);
  drop_needless_options(r, &failing);
  failing = tp_shrink_text(arena, &r->compiler, &failing, note_smaller, r);

  pair_record record = tp_blamed_record(arena, &r->compiler, &failing);
  record.version = tp_compiler_version(arena, &r->compiler.command, scratch);
  if (r->folder) save(r, &record);
  return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:I, s:I, s:b}", "outcome",
                   tp_verdict_name(record.outcome.verdict), "message",
                   tp_json_text(record.outcome.message), "pass", tp_json_text(record.pass),
                   "compiler", tp_json_text(tp_command_text(arena, &record.command, 0)), "program",
                   tp_json_text(record.before), "schedule", tp_json_text(record.schedule),
                   "lines_before", (json_int_t)tp_count_lines(r->subject.program), "lines_after",
                   (json_int_t)tp_count_lines(record.before), "timed_out",
                   tp_now() >= r->compiler.deadline);
}

static void add_comment(tp_text *text, const char *label, const char *value) {
  if (*value)
    tp_append(text, "// %s: %s\n", label, tp_replace_all(text->arena, value, "\n", "\n//   "));
}

static void collect_result(void *user, size_t task, json_t *found) {
  (void)task;
  const reducing *r = user;
  tp_job *job = r->job;
  if (!found) tp_raise(job->ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "tileproof died while reducing");
  json_object_update(job->report, found);
  tp_result result = {.verdict = tp_verdict_named(tp_json_field(found, "outcome")),
                      .file = r->request.path,
                      .message = tp_json_field(found, "message"),
                      .pass = tp_json_field(found, "pass"),
                      .saved = r->folder};
  tp_text text = {.arena = job->arena};
  add_comment(&text, tp_verdict_name(result.verdict), result.message);
  add_comment(&text, "pass", result.pass);
  add_comment(&text, "compiler", tp_json_field(found, "compiler"));
  add_comment(&text, "schedule.mlir", tp_json_field(found, "schedule"));
  if (json_is_true(json_object_get(found, "timed_out")))
    tp_append(&text, "// The time ran out: this may shrink further.\n");
  tp_append(&text, "%s", tp_json_field(found, "program"));
  result.text = text.chars;
  tp_job_add(job, result, tp_job_status_of(job, result.verdict));
}

static void read_subject(reducing *r) {
  tp_arena *arena = r->job->arena;
  const char *path = r->request.path, *schedule = r->request.schedule;
  if (tp_path_is_folder(path)) {
    const char *saved_schedule = tp_path_join(arena, path, "schedule.mlir"),
               *input = tp_path_join(arena, path, "input.mlir");
    (void)tp_pair_read_about(arena, path);
    if (!schedule && tp_path_exists(saved_schedule)) schedule = saved_schedule;
    path = tp_path_exists(input) ? input : tp_path_join(arena, path, "before.mlir");
  }
  r->subject.program = tp_read_text(arena, path);
  if (schedule) r->subject.schedule = tp_read_text(arena, schedule);
}

static const char *claim_folder(tp_arena *arena, const char *folder) {
  char resolved[PATH_MAX];
  tp_make_folder(arena, folder);
  /* Removing it shows that it is empty, hidden files and all. */
  if (!realpath(folder, resolved) || rmdir(resolved) != 0)
    tp_raise_io(arena->ctx, "save the case in", folder, errno);
  return tp_strdup(arena, resolved);
}

static void reduce(tp_job *job, const void *given) {
  reducing r = {.job = job, .request = TP_REDUCE_REQUEST_INIT};
  const tp_reduce_request *request = &r.request;
  tp_read_options(job->ctx, &r.request, sizeof r.request, given);
  if (!request->path || request->flags & ~TP_REDUCE_UNPROVED ||
      !(request->seconds > 0 && request->compile_seconds > 0))
    TP_REJECT(job->arena, "a case must be named, the times positive, and the flags known");
  r.compiler = (target){.command = tp_command_from(job->arena, request->compiler),
                        .limits.seconds = request->compile_seconds,
                        .options = job->verify};
  read_subject(&r);
  if (request->folder) r.folder = claim_folder(job->arena, request->folder);
  tp_pool_run(job->arena, &(pool){&r, 1, NULL, reduce_case, collect_result, show_progress});
}

tp_status tp_reduce_case(tp_context *ctx, const tp_reduce_request *request,
                         const tp_job_options *options, tp_results **out_results) {
  return tp_job_run(ctx, &(tp_job_kind){"reduce", TP_REDUCE_TIMEOUT_SECONDS, reduce}, request,
                    options, out_results);
}
