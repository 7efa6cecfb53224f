#include "campaign/target.h"

#include "base/clock.h"
#include "base/path.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/ir.h"
#include "verify/callers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char program_file[] = "before.mlir", schedule_file[] = "schedule.mlir";

#define SCHEDULE_OPENING                                                                           \
  "module attributes {transform.with_named_sequence} {\n"                                          \
  "  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) "   \
  "{\n"
#define SCHEDULE_CLOSING "    transform.yield\n  }\n}\n"

command_line tp_target_command(tp_arena *arena, const target *compiler, const char *schedule_path) {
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

const char *tp_target_schedule_file(tp_arena *arena, const char *schedule) {
  if (strstr(schedule, "named_sequence")) return schedule;
  return tp_format(arena, "%s%s%s", SCHEDULE_OPENING, schedule, SCHEDULE_CLOSING);
}

bool tp_may_be_verifiers(const char *message) {
  /* Most verifiers name their op. Those of returns, packs, slices and pads often do not. */
  static const char *const unnamed[] = {"doesn't match function result type",
                                        "does not dominate",
                                        "for the packed domain value",
                                        "not large enough to hold the packed data",
                                        "mismatch in inner tile sizes",
                                        "packed rank != ",
                                        "packed rank must equal",
                                        "invalid inner_dims_pos vector",
                                        "invalid outer_dims_perm vector",
                                        "invalid zero tile factor",
                                        "or a rank-reduced version",
                                        "out-of-bounds: ",
                                        "expected rank to be smaller or equal",
                                        "expected element type to be",
                                        "to be non-negative, but got",
                                        "does not match the inferred type"};
  for (size_t i = 0; i < TP_COUNT(unnamed); i++)
    if (strstr(message, unnamed[i])) return true;
  return strstr(message, "' op ") && !strstr(message, "'transform.");
}

void tp_target_enter(target *compiler, const char *scratch) {
  compiler->limits.scratch = scratch;
  /* Naming the frames of a crash takes LLVM longer than a hundred compilations. */
  (void)setenv("LLVM_DISABLE_SYMBOLIZATION", "1", false);
}

/* Writes the files, and gives the command, which lacks only the program's path. */
static command_line prepare(tp_arena *arena, const target *compiler, gen_case files,
                            const char **out_path) {
  const char *scratch = compiler->limits.scratch;
  const char *schedule = files.schedule ? tp_path_join(arena, scratch, schedule_file) : NULL;
  if (schedule) tp_write_text(arena, schedule, files.schedule);
  *out_path = tp_write_text(arena, tp_path_join(arena, scratch, program_file), files.program);
  return tp_target_command(arena, compiler, schedule);
}

static command_line prepare_run(tp_arena *arena, const target *compiler, gen_case files) {
  const char *path;
  const command_line command = prepare(arena, compiler, files, &path);
  return tp_command_on_file(arena, &command, path);
}

static judgement worst_of(compilation *c, const judging *terms) {
  const tp_module *input = tp_compilation_input(c);
  judgement worst = {.outcome = input ? tp_outcome_of(TP_SKIPPED, "there is no function to compare")
                                      : c->written.failure};
  const bool *is_called = input ? tp_find_called_privates(c->arena, input) : NULL;
  for (size_t i = 0; input && i < tp_module_func_count(input); i++) {
    if (is_called[i] || worst.outcome.verdict == TP_REFUTED) continue;
    const judgement found = tp_compilation_judge(c, tp_module_func(input, i), terms);
    if (tp_is_worse(found.outcome.verdict, worst.outcome.verdict)) worst = found;
  }
  return worst;
}

typedef struct {
  const char *function;
  const judging *terms;
} suspect;

static const judging *terms_for(void *user, const char *name, bool is_born) {
  const suspect *wanted = user;
  return !is_born && strcmp(name, wanted->function) == 0 ? wanted->terms : NULL;
}

static const char *first_wrong_pass(compilation *c, suspect wanted) {
  const pass_trails trails = tp_compilation_follow(c, true, (pass_followers){terms_for, &wanted});
  for (size_t i = 0; i < trails.count; i++)
    if (trails.items[i].worst.verdict == TP_REFUTED) return trails.items[i].pass;
  return NULL;
}

static lone_result check_alone(tp_arena *arena, const target *compiler, gen_case subject,
                               bool blames) {
  if (subject.schedule) subject.schedule = tp_target_schedule_file(arena, subject.schedule);
  const char *path;
  command_line command = prepare(arena, compiler, subject, &path);
  tp_module_set modules = {.arena = arena};
  compilation c = {
      .arena = arena, .modules = &modules, .limits = compiler->limits, .ignores_echoes = true};
  tp_compilation_open(&c, subject.program);
  tp_compilation_run(&c, &(command_lines){&command, 1, 1}, path);
  lone_result result = {tp_outcome_of_process(&c.last), c.last.output, c.last.errors, NULL};
  if (c.last.ending == PROCESS_SUCCEEDED) {
    const judging terms = {.options = &compiler->options};
    const judgement worst = worst_of(&c, &terms);
    result.outcome = worst.outcome;
    if (worst.after) result.output = tp_strdup(arena, tp_file_text_of(worst.after));
    if (blames && worst.outcome.verdict == TP_REFUTED)
      result.pass = first_wrong_pass(&c, (suspect){tp_func_name(worst.before), &terms});
  } else if (c.last.ending != PROCESS_HUNG && (blames || tp_may_be_verifiers(c.last.summary))) {
    result.outcome = tp_compilation_failure(&c, &result.pass);
  }
  tp_module_set_release(&modules);
  return result;
}

lone_result tp_target_check(tp_arena *arena, const target *compiler, gen_case subject) {
  return check_alone(arena, compiler, subject, false);
}

lone_result tp_target_blame(tp_arena *arena, const target *compiler, gen_case subject) {
  return check_alone(arena, compiler, subject, true);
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
    if (entry && entry->outcome.verdict == TP_SKIPPED)
      entry->outcome =
          tp_outcome_of(TP_REJECTED, tp_strndup(arena, error + 2, strcspn(error + 2, "\n")));
  }
  const size_t count = cases->count;
  cases->count = 0;
  for (size_t i = 0; i < count; i++)
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no entry is NULL. */
    if (cases->entries[i]->outcome.verdict == TP_SKIPPED)
      cases->entries[cases->count++] = cases->entries[i];
  return cases->count < count;
}

static bool has_unknown_syntax(const tp_module *output) {
  for (size_t i = 0; output && i < tp_module_func_count(output); i++)
    if (tp_module_func(output, i)->unsupported) return true;
  return !output;
}

/* The output in generic form, or NULL. */
static const tp_module *read_generic(tp_module_set *modules, const command_line *command,
                                     process_limits limits) {
  const command_line generic = tp_command_with(
      modules->arena, command, (const char *const[]){"--mlir-print-op-generic", NULL});
  const process_result process = tp_process_run(modules->arena, &generic, limits);
  outcome failure;
  return process.ending == PROCESS_SUCCEEDED
             ? tp_read_side(modules, TP_AFTER, process.output, &failure)
             : NULL;
}

static void compile_run(tp_module_set *modules, const target *compiler, run cases) {
  tp_arena *arena = modules->arena;
  if (!cases.count || tp_now() > compiler->deadline) return;
  const gen_case files = write_run(arena, &cases);
  const command_line command = prepare_run(arena, compiler, files);
  /* Short, because a hang is met once at each level of the split. A lone run confirms it. */
  process_limits limits = compiler->limits;
  limits.seconds =
      fmin(limits.seconds, 0.5 + (10 + (double)cases.count / 4) * compiler->startup_seconds);
  const process_result process = tp_process_run(arena, &command, limits);
  outcome failure = tp_outcome_of_process(&process);
  const tp_module *output = NULL, *generic = NULL;
  if (process.ending == PROCESS_SUCCEEDED) {
    output = tp_read_side(modules, TP_AFTER, process.output, &failure);
    if (has_unknown_syntax(output)) generic = read_generic(modules, &command, limits);
    if (!output) output = generic;
  }
  if (output) {
    for (size_t i = 0; i < cases.count; i++) {
      batch_entry *entry = cases.entries[i];
      entry->name = tp_format(arena, "f%zu", i);
      entry->after = tp_module_find(output, entry->name);
      if (entry->after && entry->after->unsupported && generic)
        entry->after = tp_module_find(generic, entry->name);
      entry->input = files.program;
      entry->outcome = tp_outcome_of(TP_INVALID_OUTPUT, "the compiler's output lacks the function");
    }
    if (tp_module_func_count(output) || cases.count == 1) return;
    for (size_t i = 0; i < cases.count; i++) cases.entries[i]->outcome.verdict = TP_SKIPPED;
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

void tp_target_compile(tp_module_set *modules, const target *compiler, batch_entry *entries,
                       size_t count) {
  run cases = {.entries = TP_NEW_ARRAY(modules->arena, batch_entry *, count), .count = count};
  for (size_t i = 0; i < count; i++) {
    entries[i].outcome = tp_outcome_of(TP_SKIPPED, "the time ran out");
    cases.entries[i] = &entries[i];
  }
  compile_run(modules, compiler, cases);
}

outcome tp_target_verify(tp_module_set *modules, const target *compiler, const batch_entry *entry) {
  tp_arena *arena = modules->arena;
  outcome failure = entry->outcome;
  if (!entry->after) return failure;
  const char *program =
      tp_replace_all(arena, entry->subject.program, "@f(", tp_format(arena, "@%s(", entry->name));
  const tp_module *input = tp_read_side(modules, TP_BEFORE, program, &failure);
  if (!input) return failure;
  const tp_func *before = tp_module_func(input, 0);
  if (!compiler->verifies_unchanged && tp_is_echo(arena->ctx, before, entry->after))
    return tp_outcome_of(TP_UNCHANGED, "the compiler left it as it was");
  return tp_outcome_compare(arena, before, entry->after, &(judging){.options = &compiler->options});
}

static void probe_features(tp_arena *arena, const target *compiler, gen_dialect *dialect, int first,
                           int limit) {
  batch_entry entries[GEN_MAX_FEATURES] = {0};
  int count = 0;
  while (first + count < limit &&
         (entries[count].subject = gen_probe(arena, first + count, dialect)).program)
    count++;
  tp_module_set modules = {.arena = arena};
  tp_target_compile(&modules, compiler, entries, (size_t)count);
  tp_module_set_release(&modules);
  /* A compiler that crashes on an op has read it. */
  for (int i = 0; i < count; i++)
    dialect->has[first + i] = entries[i].outcome.verdict != TP_REJECTED;
}

void tp_target_probe(tp_arena *arena, target *compiler, gen_dialect *dialect) {
  const gen_case empty = {"func.func @f() {\n  return\n}\n",
                          dialect->wants_schedules ? tp_target_schedule_file(arena, "") : NULL};
  const command_line command = prepare_run(arena, compiler, empty);
  const process_result result = tp_process_run(arena, &command, compiler->limits);
  if (result.ending != PROCESS_SUCCEEDED || !*result.output)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "on an empty function, %s",
             *result.summary ? result.summary : "the compiler printed nothing to standard output");
  compiler->startup_seconds = result.seconds;
  probe_features(arena, compiler, dialect, 0, GEN_FIRST_TRANSFORM);
  if (dialect->wants_schedules)
    probe_features(arena, compiler, dialect, GEN_FIRST_TRANSFORM, GEN_MAX_FEATURES);
}
