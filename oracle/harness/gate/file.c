#include "harness/gate/file.h"

#include "base/path.h"
#include "harness/compilation.h"
#include "harness/gate/directives.h"
#include "harness/gate/lit.h"
#include "harness/pair.h"
#include "harness/tally.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/ir.h"
#include "verify/callers.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  tp_arena *arena;
  const gate_settings *settings;
  const char *path, *scratch, *text;
  bool is_copied; /* The compiler reads a copy. */
  directives comments;
  json_t *results;
  json_t *names; /* How often each result's name has been given out. */
} file_check;

typedef struct {
  const tp_func *func; /* NULL for one that a pass made. */
  const char *name;
  size_t line, occurrence; /* In the chunk, and among those of its name. */
  directives comments;
  judgement found;
  bool is_excused, wants_trail;
  pass_trail trail;
} function_check;

/* One chunk under one RUN line. */
typedef struct {
  file_check *file;
  tp_arena *arena;
  const lit_run *run;
  const lit_chunk *chunk;
  compilation compiled;
  TP_LIST(function_check) functions;
} chunk_check;

json_t *tp_gate_file_result(const char *path, outcome found) {
  json_t *result = json_pack("{s:o, s:i, s:s, s:s}", "file", tp_json_text(path), "line", 1, "name",
                             "the file", "outcome", tp_verdict_name(found.verdict));
  tp_json_set_text(result, "message", found.message);
  tp_json_set_text(result, "op", found.op);
  tp_json_set_text(result, "details", found.details);
  tp_json_set_text(result, "tiles", found.tiles);
  return result;
}

/* The name says which check this is in a way that survives edits elsewhere in the file. */
static json_t *add_result(const chunk_check *check, const function_check *function, outcome found) {
  const char *label = check->run->label;
  const char *subject = function ? tp_format(check->arena, "@%s", function->name) : "chunk";
  const char *name = tp_json_key(
      check->arena, *label ? tp_format(check->arena, "%s [%s]", subject, label) : subject);
  tp_tally_add(check->file->names, name, 1);
  const json_int_t repeat = tp_json_count(check->file->names, name);
  json_t *result = tp_gate_file_result(check->file->path, found);
  json_array_append_new(check->file->results, result);
  tp_json_set_text(result, "name",
                   repeat > 1 ? tp_format(check->arena, "%s #%lld", name, repeat) : name);
  tp_json_set_text(result, "function", function ? function->name : NULL);
  tp_json_set_text(result, "run", label);
  const size_t line = check->chunk->first_line + (function ? function->line - 1 : 0);
  json_object_set_new(result, "line", json_integer((json_int_t)line));
  return result;
}

static void save(const chunk_check *check, json_t *result, pair_record record) {
  tp_arena *arena = check->arena;
  const char *path = check->file->path, *name = tp_json_field(result, "name");
  const char *identity =
      tp_format(arena, "%s %s %s", path, name, tp_verdict_name(record.outcome.verdict));
  const char *title =
      tp_format(arena, "%s %s", tp_path_name(path), tp_json_field(result, "function"));
  const char *folder =
      tp_path_join(arena, check->file->settings->folder,
                   tp_format(arena, "%s-%08" PRIx32, tp_safe_name(arena, title, 80),
                             (uint32_t)tp_hash_bytes(identity, strlen(identity))));
  record.origin = tp_format(arena, "%s of %s, compiled by %s", name, path,
                            tp_command_text(arena, &check->run->stages.items[0], 0));
  tp_pair_write(arena, folder, &record);
  tp_json_set_text(result, "saved", folder);
}

/* The last stage that ran, with its input. */
static pair_record stage_record(const chunk_check *check, outcome found) {
  const compilation *c = &check->compiled;
  const size_t last = c->commands.count - 1;
  return (pair_record){.outcome = found,
                       .command = check->run->stages.items[last],
                       .before = c->inputs.items[last],
                       .after = c->last.output,
                       .errors = c->last.errors};
}

static pair_record record_of(const chunk_check *check, const function_check *function) {
  const pass_trail *trail = &function->trail;
  const judgement *found = &function->found;
  if (trail->worst.verdict == TP_REFUTED)
    return (pair_record){.outcome = trail->worst,
                         .before = trail->before,
                         .after = trail->after,
                         .pass = trail->pass};
  pair_record record = stage_record(check, found->outcome);
  if (found->outcome.verdict != TP_REFUTED) return record;
  if (check->run->stages.count > 1) record.command = (command_line){0};
  record.before = tp_file_text_of(found->before);
  record.after = tp_file_text_of(found->after);
  return record;
}

/* What the whole pipeline showed, improved by what its steps show. */
static outcome combine(tp_arena *arena, outcome whole, const pass_trail *trail) {
  if (whole.verdict == TP_REFUTED || !trail->changed_count) return whole;
  if (trail->worst.verdict == TP_REFUTED) return trail->worst;
  if (trail->worst.verdict == TP_PROVED && trail->is_complete)
    return tp_outcome_of(TP_PROVED, "proved pass by pass");
  if (trail->changed_count > 1)
    whole.details = tp_format(arena, "%s%s", whole.details, tp_trail_stretches_text(arena, trail));
  return whole;
}

static void report_function(const chunk_check *check, const function_check *function) {
  const pass_trail *trail = &function->trail;
  const outcome found = combine(check->arena, function->found.outcome, trail);
  json_t *result = add_result(check, function, found);
  if (function->is_excused) json_object_set_new(result, "excused", json_true());
  if (trail->changed_count) json_object_set_new(result, "steps", tp_trail_stretches_json(trail));
  if (!tp_is_finding(found.verdict)) return;
  const pair_record record = record_of(check, function);
  tp_json_set_text(result, "pass", record.pass);
  tp_json_set_text(result, "wrong",
                   function->found.outcome.verdict == TP_REFUTED
                       ? tp_canonical_text(check->arena, function->found.after)
                       : trail->last_wrong);
  save(check, result, record);
}

/* Gives every function of the chunk one outcome. */
static void settle(const chunk_check *check, outcome found, const char *pass) {
  const size_t count = check->functions.count;
  const char *folder = NULL;
  for (size_t i = 0; i < count || !i; i++) {
    const function_check *function = count ? &check->functions.items[i] : NULL;
    if (function && function->comments.why_skipped) {
      report_function(check, function);
      continue;
    }
    json_t *result = add_result(check, function, found);
    tp_json_set_text(result, "pass", pass);
    tp_json_set_text(result, "saved", folder);
    if (folder || !tp_is_finding(found.verdict)) continue;
    pair_record record = stage_record(check, found);
    record.pass = pass;
    save(check, result, record);
    folder = tp_json_field(result, "saved");
  }
}

/* Where a function of the compiler's print starts in the user's text, looking from `from` on. */
static const char *find_definition(tp_arena *arena, const char *from, const char *name) {
  const char *spellings[] = {tp_format(arena, "@%s(", name), tp_format(arena, "@%s (", name),
                             tp_format(arena, "\"%s\"", name)};
  for (const char *line = from; *line; line = tp_next_line(line)) {
    const char *keyword = tp_find_in_line(line, ".func"), *comment = tp_find_in_line(line, "//");
    if (!keyword || (comment && comment < keyword)) continue;
    for (size_t i = 0; i < TP_COUNT(spellings); i++)
      if (tp_find_in_line(keyword, spellings[i])) return line;
  }
  return from;
}

/* Lists the functions of `module`, each with its place in the chunk and the comments about it. */
static void list_functions(chunk_check *check, const tp_module *module) {
  tp_arena *arena = check->arena;
  const bool is_as_written = module == check->compiled.written.before;
  const char *text = check->chunk->text, *start = text, *end = text;
  tp_table seen = {.arena = arena};
  size_t line = 1;
  for (size_t i = 0; module && i < tp_module_func_count(module); i++) {
    const tp_func *func = tp_module_func(module, i);
    const char *previous_start = start, *previous_end = end;
    start = is_as_written ? text + func->text.offset : find_definition(arena, end, func->name);
    end = tp_next_line(is_as_written ? start + func->text.length : start);
    for (const char *at = previous_start; at < start; at++) line += *at == '\n';
    tp_table_entry *entry = tp_table_entry_for(&seen, func->name, strlen(func->name));
    if (!entry->value) entry->value = TP_NEW(arena, size_t);
    function_check function = {.func = func,
                               .name = func->name,
                               .line = line,
                               .occurrence = (*(size_t *)entry->value)++,
                               .comments = tp_function_directives(arena, &check->file->comments,
                                                                  previous_end, end,
                                                                  is_as_written ? func : NULL)};
    if (function.comments.why_skipped) {
      function.found.outcome = tp_outcome_of(TP_SKIPPED, function.comments.why_skipped);
      function.is_excused = true;
    }
    TP_PUSH(arena, check->functions, function);
  }
}

static void judge_functions(chunk_check *check, const tp_module *module) {
  const bool *is_called = tp_find_called_privates(check->arena, module);
  for (size_t i = 0; i < check->functions.count; i++) {
    function_check *function = &check->functions.items[i];
    outcome *found = &function->found.outcome;
    if (function->comments.error) {
      *found = tp_outcome_of(TP_BAD_INPUT, function->comments.error);
    } else if (is_called[i] && !function->is_excused) {
      *found = tp_outcome_of(
          TP_SKIPPED,
          "it is private and may be specialised or removed, so it is judged through its callers");
      function->is_excused = true;
    } else if (!function->is_excused) {
      function->found =
          tp_compilation_judge(&check->compiled, function->func, &function->comments.terms);
      function->wants_trail =
          found->verdict == TP_REFUTED || (tp_is_open(found->verdict) && !found->is_in_input);
    }
  }
}

static const judging *terms_for(void *user, const char *name, bool is_born) {
  chunk_check *check = user;
  for (size_t i = 0; !is_born && i < check->functions.count; i++) {
    function_check *function = &check->functions.items[i];
    if (function->wants_trail && strcmp(function->name, name) == 0)
      return &function->comments.terms;
  }
  /* Only a compiler that goes all the way leaves no other place to check its dispatches. */
  const bool is_followed = is_born && !tp_compilation_has_text(&check->compiled);
  return is_followed ? &check->file->comments.terms : NULL;
}

static void add_born_function(chunk_check *check, const pass_trail *trail) {
  const outcome end = trail->worst.verdict == TP_PROVED
                          ? tp_outcome_of(TP_NOT_MODELLED, "its last state is not in the dumps")
                          : trail->worst;
  function_check born = {.name = trail->function, .line = 1, .trail = *trail};
  born.found.outcome = trail->worst.verdict == TP_REFUTED ? tp_outcome_of(TP_TESTED, "") : end;
  TP_PUSH(check->arena, check->functions, born);
}

/* Gives whether some function's trail has a stretch that could not be read. */
static bool follow(chunk_check *check, bool is_generic) {
  const pass_trails trails =
      tp_compilation_follow(&check->compiled, is_generic, (pass_followers){terms_for, check});
  bool has_unread = false;
  const size_t count = check->functions.count;
  for (size_t t = 0; t < trails.count; t++) {
    const pass_trail *trail = &trails.items[t];
    if (trail->is_born && trail->changed_count) add_born_function(check, trail);
    for (size_t i = 0; i < count && !trail->is_born; i++) {
      function_check *function = &check->functions.items[i];
      if (!function->wants_trail || function->occurrence != trail->occurrence ||
          strcmp(function->name, trail->function) != 0)
        continue;
      function->trail = *trail;
      function->wants_trail = false;
      for (size_t k = 0; k < trail->open.count; k++)
        function->wants_trail |= trail->open.items[k].why.verdict == TP_NOT_MODELLED;
      has_unread |= function->wants_trail;
    }
  }
  return has_unread;
}

/* Dumps in custom form make a finding that is easier to read, so they are tried first where the
 * input and the output could both be read that way. */
static void follow_functions(chunk_check *check) {
  const compilation *c = &check->compiled;
  bool wants_any = !tp_compilation_has_text(c), needs_generic = wants_any;
  for (size_t i = 0; i < check->functions.count; i++) {
    const function_check *function = &check->functions.items[i];
    if (!function->wants_trail) continue;
    wants_any = true;
    needs_generic |= function->found.outcome.verdict == TP_NOT_MODELLED ||
                     function->found.before->module != c->written.before ||
                     function->found.after->module != c->written.after;
  }
  if (wants_any && (needs_generic || follow(check, false))) follow(check, true);
}

static bool has_trails(const chunk_check *check) {
  for (size_t i = 0; i < check->functions.count; i++)
    if (check->functions.items[i].trail.changed_count) return true;
  return false;
}

static void check_chunk(chunk_check *check, const char *input_path) {
  compilation *c = &check->compiled;
  const lit_chunk *chunk = check->chunk;
  tp_compilation_open(c, chunk->text);
  const char *why_skipped = check->file->comments.why_skipped;
  if (why_skipped || chunk->is_meant_to_fail) {
    list_functions(check, c->written.before);
    settle(check,
           tp_outcome_of(TP_SKIPPED, why_skipped ? why_skipped : "the chunk is meant to fail"),
           NULL);
    return;
  }
  tp_compilation_run(c, &check->run->stages, input_path);
  const tp_module *input = tp_compilation_input(c);
  list_functions(check, input);
  const bool is_silent = !c->last.output[strspn(c->last.output, " \r\n")] &&
                         strlen(c->last.output) == c->last.output_size;
  if (c->last.ending != PROCESS_SUCCEEDED) {
    const char *pass;
    outcome found = tp_compilation_failure(c, &pass);
    if (found.verdict == TP_REJECTED && check->run->is_conditional) found.verdict = TP_SKIPPED;
    settle(check, found, pass);
  } else if (is_silent && chunk->expects_diagnostics) {
    settle(check, tp_outcome_of(TP_SKIPPED, "a pass stops with the diagnostic that is expected"),
           NULL);
  } else if (!input) {
    settle(check, c->written.failure, NULL);
  } else {
    judge_functions(check, input);
    follow_functions(check);
    if (is_silent && check->functions.count && !has_trails(check))
      settle(check, tp_outcome_of(TP_REJECTED, "the compiler printed nothing"), NULL);
    else
      for (size_t i = 0; i < check->functions.count; i++)
        report_function(check, &check->functions.items[i]);
  }
}

static void check_run(file_check *file, const lit_run *run) {
  const lit_chunks chunks = tp_lit_split(file->arena, file->text, run->marker);
  const char *copies = tp_path_join(file->arena, file->scratch, "chunk");
  const char *copy = tp_path_join(file->arena, copies, tp_path_name(file->path));
  const bool is_copied = chunks.count > 1 || file->is_copied;
  tp_make_folder(file->arena, copies);
  for (size_t i = 0; i < (run->why_not ? 1 : chunks.count); i++) {
    tp_arena arena = {.ctx = file->arena->ctx};
    tp_module_set modules = {.arena = &arena};
    chunk_check check = {
        .file = file,
        .arena = &arena,
        .run = run,
        .chunk = &chunks.items[i],
        .compiled = {.arena = &arena,
                     .modules = &modules,
                     .limits = {file->scratch, file->settings->compile_seconds, 0}}};
    if (run->why_not && file->comments.why_skipped)
      add_result(&check, NULL, tp_outcome_of(TP_SKIPPED, file->comments.why_skipped));
    else if (run->why_not)
      add_result(&check, NULL, tp_outcome_of(run->verdict, run->why_not));
    else
      check_chunk(&check, is_copied ? tp_write_text(&arena, copy, check.chunk->text) : file->path);
    tp_module_set_release(&modules);
    tp_arena_release(&arena);
  }
}

static void read_text(void *argument) {
  file_check *file = argument;
  struct stat about;
  file->text = tp_read_text(file->arena, file->path);
  /* MLIR refuses a byte order mark, a pipe can be read but once, and a dash starts an option. */
  file->is_copied = stat(file->path, &about) != 0 || (size_t)about.st_size != strlen(file->text) ||
                    *file->path == '-';
}

static lit_runs runs_of(const file_check *file) {
  const gate_settings *settings = file->settings;
  const lit_test test = {file->path, file->text, &settings->compiler, file->scratch};
  if (settings->run_arguments) return tp_lit_given_run(file->arena, &test, settings->run_arguments);
  if (settings->follows_run_lines) return tp_lit_read_runs(file->arena, &test);
  return tp_lit_plain_run(file->arena, &settings->compiler);
}

json_t *tp_gate_check_file(tp_arena *arena, const gate_settings *settings, const char *path,
                           const char *scratch) {
  file_check file = {.arena = arena, .settings = settings, .path = path, .scratch = scratch};
  if (tp_protect(arena->ctx, read_text, &file) != TP_OK) {
    const char *message = tp_diagnostic_message(tp_context_diagnostic(arena->ctx));
    return json_pack("[o]", tp_gate_file_result(path, tp_outcome_of(TP_BAD_INPUT, message)));
  }
  file.comments = tp_file_directives(arena, file.text, settings->options);
  file.comments.terms.zeroes_empty |= settings->zeroes_empty;
  file.results = json_array();
  file.names = json_object();
  const lit_runs runs = runs_of(&file);
  for (size_t i = 0; i < runs.count; i++) check_run(&file, &runs.items[i]);
  json_decref(file.names);
  return file.results;
}
