#include "harness/passes.h"

#include "base/path.h"
#include "base/table.h"
#include "verify/json.h"

#include <string.h>

/* heading ::= `// -----// IR Dump ` (`After` | `Before`) name [`Failed`] [`(` flag `)`] ... */
static const char *pass_of_heading(tp_arena *arena, const char *name) {
  const char *flag = tp_find_in_line(name, " (");
  if (flag && flag[2] != '\'' && flag[2] != ')')
    return tp_strndup(arena, flag + 2, strcspn(flag + 2, "){\r\n"));
  return tp_strndup(arena, name, strcspn(name, " \r\n"));
}

/* A dump is aliases, one op, and maybe more aliases and resources. Only the op's first and last
 * lines start at the margin. */
static const char *end_of_dump(const char *line) {
  bool has_op = false;
  for (; *line && !tp_starts_with(line, "// -----"); line = tp_next_line(line)) {
    if (strchr(" \r\n#!}^", *line) || tp_starts_with(line, "{-#")) continue;
    if (has_op) break;
    has_op = true;
  }
  return line;
}

void pass_log_read(tp_arena *arena, const char *text, pass_log *log) {
  size_t number = 1;
  bool starts_input = false;
  for (const char *line = text; *line; line = tp_next_line(line), number++) {
    if (!tp_starts_with(line, "// ")) continue;
    const char *heading = tp_find_in_line(line, "IR Dump ");
    starts_input |= !heading && tp_starts_with(line, "// -----");
    if (!heading || tp_find_in_line(heading, " Failed ")) continue;
    const char *start = tp_next_line(line), *after = tp_find_in_line(heading, "Dump After ");
    const pass_dump dump = {after ? pass_of_heading(arena, after + strlen("Dump After ")) : NULL,
                            tp_strndup(arena, start, (size_t)(end_of_dump(start) - start)), number,
                            starts_input};
    TP_PUSH(arena, *log, dump);
    starts_input = false;
  }
}

static void add_flag(tp_arena *arena, command_line *command, const char *flag) {
  for (size_t i = 1; i < command->count; i++)
    if (strstr(command->items[i], flag + 1)) return;
  TP_PUSH(arena, *command, flag);
}

static command_line with_dumps(tp_arena *arena, const command_line *command, const char *flag) {
  command_line dumping = {0};
  for (size_t i = 0; i < command->count; i++) TP_PUSH(arena, dumping, command->items[i]);
  add_flag(arena, &dumping, flag);
  add_flag(arena, &dumping, "--mlir-disable-threading");
  return dumping;
}

const char *pass_that_fails(tp_arena *arena, const command_line *command, const char *scratch,
                            double timeout_seconds) {
  static const char heading[] = "IR Dump Before ";
  const command_line dumping = with_dumps(arena, command, "--mlir-print-ir-before-all");
  const process_result result = process_run(arena, &dumping, scratch, timeout_seconds);
  const char *last = NULL;
  for (const char *at = result.errors; (at = strstr(at, heading)); at++) last = at;
  if (!last || result.ending == PROCESS_SUCCEEDED) return NULL;
  return pass_of_heading(arena, last + strlen(heading));
}

pass_log pass_log_record(tp_arena *arena, const command_line *command, const char *scratch,
                         double timeout_seconds, const char *input, const char *output) {
  command_line dumping = with_dumps(arena, command, "--mlir-print-ir-after-all");
  /* A function's own dump lacks its callees, and does not say which module it is in. */
  const char *module = strstr(input, "module ");
  if (strstr(input, "call") || (module && strstr(module + 1, "module ")))
    add_flag(arena, &dumping, "--mlir-print-ir-module-scope");
  const process_result result = process_run(arena, &dumping, scratch, timeout_seconds);

  pass_log log = {0};
  TP_PUSH(arena, log, (pass_dump){.text = input});
  pass_log_read(arena, result.errors, &log);
  if (log.count == 1 || result.ending != PROCESS_SUCCEEDED) return (pass_log){0};
  /* Dumps from before a pass would replace states, and leave gaps in a chain of proofs. */
  size_t kept = 1;
  for (size_t i = 1; i < log.count; i++) {
    log.items[i].starts_input = false;
    if (log.items[i].pass) log.items[kept++] = log.items[i];
  }
  log.count = kept;
  TP_PUSH(arena, log, (pass_dump){.pass = "after the last pass", .text = output});
  return log;
}

/* A dump, read as both sides of a comparison. It lives while a function's latest state is in it. */
typedef struct {
  const pass_dump *dump;
  module_set modules;
  const tp_module *as_input, *as_output;
  size_t users;
} parsed_dump;

typedef struct {
  size_t trail, position;
  parsed_dump *state;  /* The latest one that could be compared. */
  const char *skipped; /* Passes since then. */
  outcome why_skipped;
} follower;

typedef struct {
  tp_arena *arena;
  const tp_verify_options *options;
  tp_table by_name;
  TP_LIST(follower *) followers;
  pass_trails trails;
  size_t input;
} walk;

static void leave(parsed_dump *parsed) {
  if (parsed && !--parsed->users) module_set_release(&parsed->modules);
}

static void move_to(follower *function, parsed_dump *parsed, size_t position) {
  parsed->users++;
  leave(function->state);
  function->state = parsed;
  function->position = position;
  function->skipped = NULL;
}

static follower *follower_of(walk *w, const char *name, size_t occurrence) {
  const char *key = tp_format(w->arena, "%zu %zu %s", w->input, occurrence, name);
  tp_table_entry *entry = tp_table_entry_for(&w->by_name, key, strlen(key));
  if (!entry->value) {
    follower *function = TP_NEW(w->arena, follower);
    function->trail = w->trails.count;
    TP_PUSH(w->arena, w->followers, function);
    TP_PUSH(w->arena, w->trails,
            (pass_trail){.function = tp_strdup(w->arena, name),
                         .occurrence = occurrence,
                         .worst = outcome_of(OUTCOME_SKIPPED, "it is in one dump only")});
    entry->value = function;
  }
  return (follower *)entry->value;
}

static void record(walk *w, const follower *function, outcome step, const char *pass,
                   const pass_dump *after) {
  pass_trail *trail = &w->trails.items[function->trail];
  trail->step_count++;
  if (step.kind <= trail->worst.kind) return;
  trail->worst = step;
  trail->pass = pass;
  trail->before = function->state->dump->text;
  trail->after = after->text;
  trail->line = after->line;
}

static const char *passes_since(const walk *w, const follower *function, const char *pass) {
  return function->skipped ? tp_format(w->arena, "%s, %s", function->skipped, pass) : pass;
}

/* A later state may be readable again. */
static void skip_pass(const walk *w, follower *function, const char *pass, outcome why) {
  if (!function->skipped) function->why_skipped = why;
  function->skipped = passes_since(w, function, pass);
}

static void take_step(walk *w, follower *function, parsed_dump *parsed, size_t position) {
  const pass_dump *dump = parsed->dump;
  if (w->trails.items[function->trail].worst.kind == OUTCOME_REFUTED) return;
  if (!function->state || !dump->pass) {
    move_to(function, parsed, position);
    return;
  }
  const tp_func *before = tp_module_func(function->state->as_input, function->position);
  const outcome step =
      outcome_compare(w->arena, before, tp_module_func(parsed->as_output, position), w->options);
  if (step.kind == OUTCOME_UNSUPPORTED && !step.is_in_input) {
    skip_pass(w, function, dump->pass, step);
    return;
  }
  record(w, function, step, passes_since(w, function, dump->pass), dump);
  move_to(function, parsed, position);
}

/* A dump that cannot be read may have held any function. */
static void skip_dump(walk *w, const pass_dump *dump, outcome failure) {
  if (failure.kind == OUTCOME_INVALID_OUTPUT) failure.kind = OUTCOME_BAD_INPUT;
  TP_PUSH(w->arena, w->trails,
          (pass_trail){.function = "", .worst = failure, .pass = dump->pass, .line = dump->line});
  for (size_t i = 0; dump->pass && i < w->followers.count; i++)
    skip_pass(w, w->followers.items[i], dump->pass, failure);
}

static void follow_dump(walk *w, const pass_dump *dump, const char *only) {
  parsed_dump *parsed = TP_NEW(w->arena, parsed_dump);
  *parsed = (parsed_dump){.dump = dump, .modules = {.arena = w->arena}, .users = 1};
  outcome failure = outcome_of(OUTCOME_SKIPPED, "");
  parsed->as_output = module_set_parse(&parsed->modules, output_name, dump->text, &failure);
  parsed->as_input = module_set_parse(&parsed->modules, input_name, dump->text, &failure);
  const size_t count =
      parsed->as_input && parsed->as_output ? tp_module_func_count(parsed->as_input) : 0;
  if (failure.kind != OUTCOME_SKIPPED) skip_dump(w, dump, failure);

  tp_table seen = {.arena = w->arena};
  for (size_t i = 0; i < count; i++) {
    const char *name = tp_func_name(tp_module_func(parsed->as_input, i));
    if (only && strcmp(name, only) != 0) continue;
    tp_table_entry *entry = tp_table_entry_for(&seen, name, strlen(name));
    if (!entry->value) entry->value = TP_NEW(w->arena, size_t);
    take_step(w, follower_of(w, name, (*(size_t *)entry->value)++), parsed, i);
  }
  leave(parsed);
}

pass_trails pass_log_follow(tp_arena *arena, const pass_log *log, const char *only,
                            const tp_verify_options *options) {
  walk w = {.arena = arena, .options = options, .by_name = {.arena = arena}};
  for (size_t i = 0; i < log->count; i++) {
    w.input += log->items[i].starts_input;
    follow_dump(&w, &log->items[i], only);
  }
  for (size_t i = 0; i < w.followers.count; i++) {
    const follower *function = w.followers.items[i];
    if (function->skipped)
      record(&w, function, function->why_skipped,
             tp_strndup(arena, function->skipped, strcspn(function->skipped, ",")),
             function->state->dump);
    w.trails.items[function->trail].is_complete =
        function->state->dump == &log->items[log->count - 1];
    leave(function->state);
  }
  return w.trails;
}
