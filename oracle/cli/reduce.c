#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "campaign/finding.h"
#include "cli/commands.h"
#include "harness/pool.h"
#include "verify/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  cli *run;
  tp_arena *arena;
  target compiler;
  gen_case subject;
  const char *schedule_path, *folder;
  double seconds;
  bool keeps_unproved;
  cli_exit status;
} reducing;

/* Swaps in a whole folder, so that an interruption leaves the smallest case so far. */
static void save(const reducing *r, const pair_record *record) {
  tp_arena arena = {.ctx = r->run->ctx};
  const char *staged = tp_format(&arena, "%s.%ld.new", r->folder, (long)getpid());
  const char *old = tp_format(&arena, "%s.%ld.old", r->folder, (long)getpid());
  pair_write(&arena, staged, record);
  (void)rename(r->folder, old);
  if (rename(staged, r->folder) != 0) tp_raise_io(arena.ctx, "write", r->folder, errno);
  tp_remove_folder(old);
  tp_arena_release(&arena);
}

static void note_smaller(void *user, const failing_case *smaller) {
  const reducing *r = user;
  tp_arena arena = {.ctx = r->run->ctx};
  const pair_record record = finding_record(&arena, &r->compiler, smaller, NULL);
  if (r->folder) save(r, &record);
  progress_show(1 - (double)strlen(record.before) / (double)(strlen(r->subject.program) + 1),
                tp_format(&arena, "%zu lines left", tp_count_lines(record.before)));
  tp_arena_release(&arena);
}

static void drop_needless_options(reducing *r, failing_case *failing) {
  for (size_t dropped = r->compiler.command.count;
       dropped-- > 1 && tp_now() < r->compiler.deadline;) {
    const command_line *command = &r->compiler.command;
    if (command->items[dropped][0] != '-') continue;
    target shorter = r->compiler;
    shorter.command = (command_line){0};
    for (size_t i = 0; i < command->count; i++)
      if (i != dropped) TP_PUSH(r->arena, shorter.command, command->items[i]);
    const lone_result result = target_check(r->arena, &shorter, failing->subject);
    if (!fails_alike(&result.outcome, &failing->result.outcome)) continue;
    r->compiler = shorter;
    failing->result = result;
  }
}

static json_t *reduce_case(void *user, size_t task, const char *scratch) {
  (void)task;
  reducing *r = user;
  tp_arena *arena = r->arena;
  r->compiler.scratch = scratch;
  failing_case failing = {r->subject, target_check(arena, &r->compiler, r->subject)};
  const outcome *first = &failing.result.outcome;
  const bool is_unproved = first->kind == OUTCOME_TESTED || first->kind == OUTCOME_UNSUPPORTED;
  if (!outcome_is_finding(first->kind) && !(is_unproved && r->keeps_unproved))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "there is no failure to reduce in %s (%s: %s)", r->run->operands[0],
             outcome_name(first->kind), first->message);
  r->compiler.deadline = tp_now() + r->seconds;
  note_smaller(r, &failing);
  drop_needless_options(r, &failing);
  failing = shrink_text(arena, &r->compiler, &failing, note_smaller, r);

  pair_record record =
      finding_record(arena, &r->compiler, &failing, finding_blame(arena, &r->compiler, &failing));
  record.version = compiler_version(arena, &r->compiler.command, scratch);
  if (r->folder) save(r, &record);
  return json_pack(
      "{s:s, s:o, s:o, s:o, s:o, s:o, s:I, s:I, s:b}", "outcome", outcome_name(record.outcome.kind),
      "message", tp_json_text(record.outcome.message), "pass",
      record.pass ? tp_json_text(record.pass) : json_null(), "compiler",
      tp_json_text(command_text(arena, &record.command, 0)), "program", tp_json_text(record.before),
      "schedule", record.schedule ? tp_json_text(record.schedule) : json_null(), "lines_before",
      (json_int_t)tp_count_lines(r->subject.program), "lines_after",
      (json_int_t)tp_count_lines(record.before), "timed_out", tp_now() >= r->compiler.deadline);
}

static void print_comment(const reducing *r, const char *label, const json_t *value) {
  const char *text = json_string_value(value);
  if (text) printf("// %s: %s\n", label, tp_replace_all(r->arena, text, "\n", "\n//   "));
}

static void print_result(void *user, size_t task, json_t *result) {
  (void)task;
  reducing *r = user;
  progress_clear();
  if (!result)
    tp_raise(r->run->ctx, TP_INTERNAL_ERROR, TP_NOWHERE, "tileproof died while reducing");
  r->status = outcome_status(outcome_named(json_string_value(json_object_get(result, "outcome"))));
  if (r->run->json) {
    cli_print_json(r->run, json_incref(result));
    return;
  }
  print_comment(r, json_string_value(json_object_get(result, "outcome")),
                json_object_get(result, "message"));
  print_comment(r, "pass", json_object_get(result, "pass"));
  print_comment(r, "compiler", json_object_get(result, "compiler"));
  print_comment(r, "schedule.mlir", json_object_get(result, "schedule"));
  if (json_is_true(json_object_get(result, "timed_out")))
    puts("// The time ran out: this may shrink further.");
  (void)fputs(json_string_value(json_object_get(result, "program")), stdout);
}

static void read_subject(reducing *r) {
  tp_arena *arena = r->arena;
  const char *path = r->run->operands[0];
  if (tp_path_is_folder(path)) {
    const char *schedule = tp_path_join(arena, path, "schedule.mlir"),
               *input = tp_path_join(arena, path, "input.mlir");
    (void)pair_read_about(arena, path);
    if (!r->schedule_path && tp_path_exists(schedule)) r->schedule_path = schedule;
    path = tp_path_exists(input) ? input : tp_path_join(arena, path, "before.mlir");
  }
  r->subject.program = tp_read_text(arena, path);
  if (r->schedule_path) r->subject.schedule = tp_read_text(arena, r->schedule_path);
}

static cli_exit reduce(cli *run, tp_arena *arena, void *user) {
  reducing *r = user;
  r->arena = arena;
  r->compiler.command = command_from(arena, run->program);
  r->compiler.options.seed = run->seed;
  read_subject(r);
  if (r->folder) {
    tp_make_folder(arena, r->folder);
    char *resolved = realpath(r->folder, NULL);
    /* Removing it shows that it is empty, hidden files and all. */
    const int error = resolved && rmdir(resolved) == 0 ? 0 : errno;
    if (!error) r->folder = tp_strdup(arena, resolved);
    free(resolved);
    if (error) tp_raise_io(run->ctx, "save the case in", r->folder, error);
  }
  (void)setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
  pool_run(arena, &(pool){.user = r, .jobs = 1, .work = reduce_case, .collect = print_result});
  return r->status;
}

cli_exit cli_reduce(cli *run, int argc, char **argv) {
  reducing r = {.run = run,
                .seconds = 600,
                .status = CLI_BAD_INPUT,
                .compiler = {.timeout_seconds = 10, .options = TP_VERIFY_OPTIONS_INIT}};
  r.compiler.options.timeout_seconds = 2;
  const cli_option options[] = {
      {"out", "DIR", "also save the case as a finding, in a new or empty folder",
       .text = &r.folder},
      {"schedule", "FILE", "a transform schedule to apply, and to shrink too",
       .text = &r.schedule_path},
      {"unproved", NULL, "also shrink a case that is only tested, or unsupported",
       .flag = &r.keeps_unproved},
      {"time", "SECONDS", "settle for the smallest case by then (default 600)",
       .seconds = &r.seconds},
      {"timeout", "SECONDS", "limit on verifying one function (default 2)",
       .seconds = &r.compiler.options.timeout_seconds},
      {"compile-timeout", "SECONDS", "a compiler that takes longer hangs (default 10)",
       .seconds = &r.compiler.timeout_seconds},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILE_OR_FINDING -- COMPILER ARGS...",
      .description =
          "Shrinks a file that the compiler miscompiles, crashes or hangs on, and the compiler's\n"
          "options, and prints the result. The status is 1, or 2 if nothing fails.\n",
      .example = "tileproof reduce model.mlir --out small -- mlir-opt --cse "
                 "--linalg-specialize-generic-ops",
      .options = options,
      .min_operands = 1,
      .max_operands = 1,
      .takes_program = true};
  cli_exit status;
  if (!cli_parse(run, &syntax, argc, argv, &status)) return status;
  if (!*run->program)
    return cli_error(run, "name the compiler after --; see tileproof reduce --help");
  return pool_command(run, reduce, &r);
}
