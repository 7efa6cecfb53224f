#include "campaign/target.h"

#include "base/clock.h"
#include "base/path.h"
#include "harness/passes.h"
#include "reducer/echo.h"
#include "verify/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char program_file[] = "before.mlir", schedule_file[] = "schedule.mlir";

#define SCHEDULE_OPENING                                                                           \
  "module attributes {transform.with_named_sequence} {\n"                                          \
  "  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) "   \
  "{\n"
#define SCHEDULE_CLOSING "    transform.yield\n  }\n}\n"

command_line target_command(tp_arena *arena, const target *compiler, const char *schedule_path) {
  static const char interpreter[] = "transform-interpreter";
  if (!schedule_path) return compiler->command;
  const char *load =
      tp_format(arena, "--transform-preload-library=transform-library-paths=%s", schedule_path);
  command_line command = {0};
  bool is_loaded = false;
  for (size_t i = 0; i < compiler->command.count; i++) {
    const char *word = compiler->command.items[i], *found = i ? strstr(word, interpreter) : NULL;
    if (found && !is_loaded && found == word + strspn(word, "-"))
      TP_PUSH(arena, command, load);
    else if (found && !is_loaded) /* In a --pass-pipeline. */
      word = tp_format(arena, "%.*stransform-preload-library{transform-library-paths=%s},%s",
                       (int)(found - word), word, schedule_path, found);
    is_loaded |= found != NULL;
    TP_PUSH(arena, command, word);
  }
  if (!is_loaded) {
    TP_PUSH(arena, command, load);
    TP_PUSH(arena, command, "--transform-interpreter");
  }
  return command;
}

const char *target_schedule_file(tp_arena *arena, const char *schedule) {
  if (strstr(schedule, "named_sequence")) return schedule;
  return tp_format(arena, "%s%s%s", SCHEDULE_OPENING, schedule, SCHEDULE_CLOSING);
}

static command_line prepare(tp_arena *arena, const target *compiler, gen_case files) {
  const char *schedule =
      files.schedule ? tp_path_join(arena, compiler->scratch, schedule_file) : NULL;
  if (schedule) tp_write_text(arena, schedule, files.schedule);
  const command_line command = target_command(arena, compiler, schedule);
  return command_on_file(
      arena, &command,
      tp_write_text(arena, tp_path_join(arena, compiler->scratch, program_file), files.program));
}

static void compare_all(module_set *modules, const target *compiler, const char *program,
                        lone_result *result) {
  const tp_module *before = module_set_parse(modules, input_name, program, &result->outcome);
  const tp_module *after =
      before ? module_set_parse(modules, output_name, result->process.output, &result->outcome)
             : NULL;
  for (size_t i = 0; after && i < tp_module_func_count(before); i++) {
    const tp_func *function = tp_module_func(before, i);
    const outcome found = outcome_compare(
        modules->arena, function, tp_module_counterpart(after, function), &compiler->options);
    if (found.kind <= result->outcome.kind) continue;
    result->outcome = found;
    result->function = tp_strdup(modules->arena, tp_func_name(function));
    if (found.kind == OUTCOME_REFUTED) break;
  }
}

lone_result target_check(tp_arena *arena, const target *compiler, gen_case subject) {
  if (subject.schedule) subject.schedule = target_schedule_file(arena, subject.schedule);
  lone_result result = {.outcome = outcome_of(OUTCOME_SKIPPED, "there is no function to compare"),
                        .command = prepare(arena, compiler, subject)};
  result.process =
      process_run(arena, &result.command, compiler->scratch, compiler->timeout_seconds);
  module_set modules = {.arena = arena};
  if (result.process.ending == PROCESS_SUCCEEDED)
    compare_all(&modules, compiler, subject.program, &result);
  else
    result.outcome = outcome_of_process(&result.process);
  module_set_release(&modules);
  if (result.outcome.kind == OUTCOME_REJECTED && is_verifier_error(result.outcome.message) &&
      pass_that_fails(arena, &result.command, compiler->scratch, compiler->timeout_seconds))
    result.outcome.kind = OUTCOME_INVALID_OUTPUT;
  return result;
}

/* The cases of one run. In its files, case i is @fi and ends before the lines noted here. */
typedef struct {
  batch_entry **entries;
  size_t count;
  size_t *program_ends, *schedule_ends;
} run;

static gen_case write_run(tp_arena *arena, run *cases) {
  tp_text program = {.arena = arena}, schedule = {.arena = arena};
  size_t program_lines = 0, schedule_lines = 4;
  /* A step that does not apply ends its own function's schedule, and no other. */
  tp_append(&schedule, "%s",
            "module attributes {transform.with_named_sequence} {\n"
            "transform.named_sequence @__transform_main(%module: !transform.any_op "
            "{transform.readonly}) {\n"
            "transform.sequence %module : !transform.any_op failures(suppress) {\n"
            "^bb0(%all: !transform.any_op):\n");
  cases->program_ends = TP_NEW_ARRAY(arena, size_t, cases->count);
  cases->schedule_ends = TP_NEW_ARRAY(arena, size_t, cases->count);
  for (size_t i = 0; i < cases->count; i++) {
    const gen_case *subject = &cases->entries[i]->subject;
    tp_append(&program, "%s",
              tp_replace_all(arena, subject->program, "@f(", tp_format(arena, "@f%zu(", i)));
    cases->program_ends[i] = program_lines += tp_count_lines(subject->program);
    if (!subject->schedule) continue;
    tp_append(&schedule,
              "%%f%zu = transform.structured.match ops{[\"func.func\"]} attributes{sym_name = "
              "\"f%zu\"} in %%all : (!transform.any_op) -> !transform.any_op\n"
              "transform.sequence %%f%zu : !transform.any_op failures(propagate) {\n"
              "^bb0(%%root: !transform.any_op):\n%s}\n",
              i, i, i, subject->schedule);
    cases->schedule_ends[i] = schedule_lines += 4 + tp_count_lines(subject->schedule);
  }
  tp_append(&schedule, "}\n%s", SCHEDULE_CLOSING);
  return (gen_case){program.chars, cases->entries[0]->subject.schedule ? schedule.chars : NULL};
}

static batch_entry *entry_at(const run *cases, const char *line, const char *file,
                             const size_t *ends) {
  const char *place = tp_find_in_line(line, file);
  if (!place || place[strlen(file)] != ':') return NULL;
  const size_t number = strtoul(place + strlen(file) + 1, NULL, 10);
  for (size_t i = 0; number && i < cases->count; i++)
    if (number <= ends[i]) return cases->entries[i];
  return NULL;
}

/* Takes the cases that the compiler's errors point at out of the run. False if there are none. */
static bool reject_named(tp_arena *arena, run *cases, const char *errors) {
  for (const char *line = errors; *line; line = tp_next_line(line)) {
    const char *error = tp_find_in_line(line, ": error: ");
    batch_entry *entry = error ? entry_at(cases, line, program_file, cases->program_ends) : NULL;
    if (error && !entry) entry = entry_at(cases, line, schedule_file, cases->schedule_ends);
    if (entry && entry->outcome.kind == OUTCOME_SKIPPED)
      entry->outcome =
          outcome_of(OUTCOME_REJECTED, tp_strndup(arena, error + 2, strcspn(error + 2, "\n")));
  }
  const size_t count = cases->count;
  cases->count = 0;
  for (size_t i = 0; i < count; i++)
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no entry is NULL. */
    if (cases->entries[i]->outcome.kind == OUTCOME_SKIPPED)
      cases->entries[cases->count++] = cases->entries[i];
  return cases->count < count;
}

static void compile_run(module_set *modules, const target *compiler, run cases) {
  tp_arena *arena = modules->arena;
  if (!cases.count || tp_now() > compiler->deadline) return;
  const gen_case files = write_run(arena, &cases);
  const command_line command = prepare(arena, compiler, files);
  /* Short, because a hang is met once at each level of the split. A lone run confirms it. */
  const double timeout = 0.5 + (10 + (double)cases.count / 4) * compiler->startup_seconds;
  const process_result process =
      process_run(arena, &command, compiler->scratch, fmin(timeout, compiler->timeout_seconds));
  outcome failure = outcome_of_process(&process);
  const tp_module *output = process.ending == PROCESS_SUCCEEDED
                                ? module_set_parse(modules, output_name, process.output, &failure)
                                : NULL;
  if (output) {
    for (size_t i = 0; i < cases.count; i++) {
      batch_entry *entry = cases.entries[i];
      entry->after = tp_module_find(output, tp_format(arena, "f%zu", i));
      entry->input = files.program;
      const char *printed = strstr(process.output, tp_format(arena, "func.func @f%zu(", i));
      entry->is_unchanged = entry->after && printed && !compiler->verifies_unchanged &&
                            is_echo(arena, entry->subject.program, process.output, printed);
      entry->outcome =
          outcome_of(OUTCOME_INVALID_OUTPUT, "the compiler's output lacks the function");
    }
    if (tp_module_func_count(output) || cases.count == 1) return;
    for (size_t i = 0; i < cases.count; i++) cases.entries[i]->outcome.kind = OUTCOME_SKIPPED;
  }
  if (cases.count == 1) {
    cases.entries[0]->outcome = failure;
  } else if (process.ending == PROCESS_FAILED && reject_named(arena, &cases, process.errors)) {
    compile_run(modules, compiler, cases);
  } else {
    const size_t parts = process.ending == PROCESS_HUNG ? 8 : 3,
                 step = (cases.count + parts - 1) / parts;
    for (size_t at = 0; at < cases.count; at += step)
      compile_run(modules, compiler,
                  (run){.entries = cases.entries + at,
                        .count = cases.count - at < step ? cases.count - at : step});
  }
}

void target_compile(module_set *modules, const target *compiler, batch_entry *entries,
                    size_t count) {
  run cases = {.entries = TP_NEW_ARRAY(modules->arena, batch_entry *, count), .count = count};
  for (size_t i = 0; i < count; i++) {
    entries[i].outcome = outcome_of(OUTCOME_SKIPPED, "the time ran out");
    cases.entries[i] = &entries[i];
  }
  compile_run(modules, compiler, cases);
}

outcome target_verify(module_set *modules, const target *compiler, const batch_entry *entry) {
  if (entry->is_unchanged) return outcome_of(OUTCOME_SKIPPED, "the compiler left it as it was");
  outcome failure = entry->outcome;
  const tp_module *before =
      entry->after ? module_set_parse(modules, input_name, entry->subject.program, &failure) : NULL;
  if (!before) return failure;
  return outcome_compare(modules->arena, tp_module_func(before, 0), entry->after,
                         &compiler->options);
}

static void probe_features(tp_arena *arena, const target *compiler, gen_dialect *dialect, int first,
                           int limit) {
  batch_entry entries[GEN_MAX_FEATURES] = {0};
  int count = 0;
  while (first + count < limit &&
         (entries[count].subject = gen_probe(arena, first + count, dialect)).program)
    count++;
  module_set modules = {.arena = arena};
  target_compile(&modules, compiler, entries, (size_t)count);
  module_set_release(&modules);
  /* A compiler that crashes on an op has read it. */
  for (int i = 0; i < count; i++)
    dialect->has[first + i] = entries[i].outcome.kind != OUTCOME_REJECTED;
}

void target_probe(tp_arena *arena, target *compiler, gen_dialect *dialect) {
  const gen_case empty = {"func.func @f() {\n  return\n}\n",
                          dialect->wants_schedules ? target_schedule_file(arena, "") : NULL};
  const command_line command = prepare(arena, compiler, empty);
  const process_result result =
      process_run(arena, &command, compiler->scratch, compiler->timeout_seconds);
  if (result.ending != PROCESS_SUCCEEDED || !*result.output)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "on an empty function, %s",
             *result.summary ? result.summary : "the compiler printed nothing to standard output");
  compiler->startup_seconds = result.seconds;
  probe_features(arena, compiler, dialect, 0, GEN_FIRST_TRANSFORM);
  if (dialect->wants_schedules)
    probe_features(arena, compiler, dialect, GEN_FIRST_TRANSFORM, GEN_MAX_FEATURES);
}
