#include "harness/gate/file.h"

#include "base/path.h"
#include "base/table.h"
#include "harness/gate/lit.h"
#include "harness/pair.h"
#include "harness/passes.h"
#include "harness/tally.h"
#include "verify/json.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  tp_arena *arena;
  const gate_settings *settings;
  const char *path, *scratch, *text;
  bool is_copied; /* The compiler reads a copy. */
  json_t *results;
  json_t *names; /* How often each result's name has been given out. */
} file_check;

/* One chunk under one RUN line. */
typedef struct {
  file_check *file;
  tp_arena *arena;
  const lit_run *run;
  const lit_chunk *chunk;
  const char *input_path;
  TP_LIST(command_line) commands; /* The stages that ran, each with its input. */
  TP_LIST(const char *) inputs;
  process_result last;
  bool has_log;
  pass_log log;
} chunk_check;

const char *gate_field(const json_t *result, const char *name) {
  const char *text = json_string_value(json_object_get(result, name));
  return text ? text : "";
}

static void set_text(json_t *result, const char *name, const char *text) {
  if (text && *text) json_object_set_new(result, name, tp_json_text(text));
}

json_t *gate_file_result(const char *path, outcome found) {
  json_t *result = json_pack("{s:o, s:i, s:s, s:s}", "file", tp_json_text(path), "line", 1, "name",
                             "the file", "outcome", outcome_name(found.kind));
  set_text(result, "message", found.message);
  set_text(result, "op", found.op);
  set_text(result, "details", found.details);
  return result;
}

/* The name says which check this is in a way that survives edits elsewhere in the file. */
static json_t *add_result(const chunk_check *check, const tp_func *function, outcome found) {
  const char *label = check->run->label;
  const char *name = tp_format(check->arena, "%s%s%s%s%s", function ? "@" : "chunk",
                               function ? tp_func_name(function) : "", *label ? " [" : "", label,
                               *label ? "]" : "");
  tally_add(check->file->names, name, 1);
  const json_int_t repeat = tally_get(check->file->names, name);
  json_t *result = gate_file_result(check->file->path, found);
  set_text(result, "name", repeat > 1 ? tp_format(check->arena, "%s #%lld", name, repeat) : name);
  set_text(result, "function", function ? tp_func_name(function) : NULL);
  set_text(result, "run", label);
  const size_t line = function ? tp_func_line(function) : 1;
  json_object_set_new(result, "line",
                      json_integer((json_int_t)(check->chunk->first_line + line - 1)));
  json_array_append_new(check->file->results, result);
  return result;
}

static void save(const chunk_check *check, json_t *result, pair_record record) {
  tp_arena *arena = check->arena;
  const char *path = check->file->path, *slash = strrchr(path, '/'),
             *name = gate_field(result, "name");
  const char *identity =
      tp_format(arena, "%s %s %s", path, name, outcome_name(record.outcome.kind));
  const char *title =
      tp_format(arena, "%s %s", slash ? slash + 1 : path, gate_field(result, "function"));
  const char *folder =
      tp_path_join(arena, check->file->settings->folder,
                   tp_format(arena, "%s-%08" PRIx32, tp_safe_name(arena, title, 80),
                             (uint32_t)tp_hash_bytes(identity, strlen(identity))));
  record.origin = tp_format(arena, "%s of %s, compiled by %s", name, path,
                            command_text(arena, &check->run->stages.items[0], 0));
  pair_write(arena, folder, &record);
  set_text(result, "saved", folder);
}

static void compile(chunk_check *check) {
  tp_arena *arena = check->arena;
  const char *path = check->input_path, *input = check->chunk->text;
  for (size_t i = 0;; i++) {
    if (i)
      path = tp_write_text(arena, tp_format(arena, "%s/stage-%zu.mlir", check->file->scratch, i),
                           input);
    TP_PUSH(arena, check->commands, command_on_file(arena, &check->run->stages.items[i], path));
    TP_PUSH(arena, check->inputs, input);
    check->last = process_run(arena, &check->commands.items[i], check->file->scratch,
                              check->file->settings->compile_seconds);
    if (check->last.ending != PROCESS_SUCCEEDED || i + 1 == check->run->stages.count) return;
    input = check->last.output;
  }
}

/* Recorded at most once, and only for a chunk with a function that is not proved. */
static const pass_log *log_of(chunk_check *check) {
  for (size_t i = 0; !check->has_log && i < check->commands.count; i++) {
    const char *output =
        i + 1 < check->inputs.count ? check->inputs.items[i + 1] : check->last.output;
    const pass_log part =
        pass_log_record(check->arena, &check->commands.items[i], check->file->scratch,
                        check->file->settings->compile_seconds, check->inputs.items[i], output);
    for (size_t at = check->log.count ? 1 : 0; at < part.count; at++)
      TP_PUSH(check->arena, check->log, part.items[at]);
  }
  check->has_log = true;
  return &check->log;
}

static pass_trail follow(chunk_check *check, const tp_module *module, size_t position) {
  const char *name = tp_func_name(tp_module_func(module, position));
  size_t occurrence = 0;
  for (size_t i = 0; i < position; i++)
    occurrence += strcmp(tp_func_name(tp_module_func(module, i)), name) == 0;
  const pass_trails trails =
      pass_log_follow(check->arena, log_of(check), name, &check->file->settings->options);
  pass_trail found = {0};
  for (size_t i = 0; i < trails.count; i++)
    if (*trails.items[i].function && trails.items[i].occurrence == occurrence)
      found = trails.items[i];
  return found;
}

static pair_record whole_record(const chunk_check *check, outcome found) {
  const bool is_last_stage = found.kind != OUTCOME_REFUTED || check->commands.count == 1;
  const size_t last = check->commands.count - 1;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a run has at least one stage. */
  const char *before = check->inputs.items[is_last_stage ? last : 0];
  return (pair_record){.outcome = found,
                       .command =
                           is_last_stage ? check->run->stages.items[last] : (command_line){0},
                       .before = before,
                       .after = check->last.output,
                       .errors = check->last.errors};
}

static outcome compare(const chunk_check *check, const tp_func *function, const tp_module *after) {
  const tp_func *counterpart = tp_module_counterpart(after, function);
  const char *symbol = tp_format(check->arena, "@%s(", tp_func_name(function));
  if (!counterpart && strstr(check->last.output, symbol))
    return outcome_of(OUTCOME_UNSUPPORTED, "the function is no longer a func.func with a body");
  return outcome_compare(check->arena, function, counterpart, &check->file->settings->options);
}

static void check_function(chunk_check *check, const tp_module *before, size_t position,
                           const tp_module *after) {
  const tp_func *function = tp_module_func(before, position);
  outcome found = compare(check, function, after);
  const bool may_learn_more = found.kind == OUTCOME_REFUTED || found.kind == OUTCOME_TESTED ||
                              (found.kind == OUTCOME_UNSUPPORTED && !found.is_in_input);
  const pass_trail trail = may_learn_more ? follow(check, before, position) : (pass_trail){0};
  pair_record record = whole_record(check, found);
  if (trail.worst.kind == OUTCOME_REFUTED) {
    record = (pair_record){
        .outcome = trail.worst, .before = trail.before, .after = trail.after, .pass = trail.pass};
    if (found.kind != OUTCOME_REFUTED) found = trail.worst;
  } else if (trail.worst.kind == OUTCOME_PROVED && trail.is_complete &&
             found.kind == OUTCOME_TESTED) {
    found = outcome_of(OUTCOME_PROVED, "proved pass by pass");
  }
  json_t *result = add_result(check, function, found);
  set_text(result, "pass", record.pass);
  if (outcome_is_finding(found.kind)) save(check, result, record);
}

/* Gives every function of the chunk one outcome. */
static void settle(const chunk_check *check, const tp_module *before, outcome found,
                   const char *pass) {
  const size_t count = before ? tp_module_func_count(before) : 0;
  const char *folder = NULL;
  for (size_t i = 0; i < count || !i; i++) {
    json_t *result = add_result(check, count ? tp_module_func(before, i) : NULL, found);
    set_text(result, "pass", pass);
    set_text(result, "saved", folder);
    if (i || !outcome_is_finding(found.kind)) continue;
    pair_record record = whole_record(check, found);
    record.pass = pass;
    save(check, result, record);
    folder = gate_field(result, "saved");
  }
}

static void settle_failure(const chunk_check *check, const tp_module *before) {
  outcome found = outcome_of_process(&check->last);
  const char *pass =
      pass_that_fails(check->arena, &check->commands.items[check->commands.count - 1],
                      check->file->scratch, check->file->settings->compile_seconds);
  if (found.kind == OUTCOME_REJECTED && pass && is_verifier_error(found.message))
    found.kind = OUTCOME_INVALID_OUTPUT;
  if (found.kind == OUTCOME_REJECTED && check->run->is_conditional) found.kind = OUTCOME_SKIPPED;
  settle(check, before, found, pass);
}

static void check_chunk(chunk_check *check, module_set *modules) {
  outcome unread = outcome_of(OUTCOME_SKIPPED, "");
  const tp_module *before = module_set_parse(modules, input_name, check->chunk->text, &unread);
  if (check->chunk->is_meant_to_fail) {
    settle(check, before, outcome_of(OUTCOME_SKIPPED, "the chunk is meant to fail"), NULL);
    return;
  }
  compile(check);
  if (check->last.ending != PROCESS_SUCCEEDED) {
    settle_failure(check, before);
    return;
  }
  const tp_module *after =
      before ? module_set_parse(modules, output_name, check->last.output, &unread) : NULL;
  if (!after) settle(check, before, unread, NULL);
  for (size_t i = 0; after && i < tp_module_func_count(before); i++)
    check_function(check, before, i, after);
}

static void check_run(file_check *file, const lit_run *run) {
  const lit_chunks chunks = lit_split(file->arena, file->text, run->marker);
  const char *slash = strrchr(file->path, '/'),
             *copies = tp_path_join(file->arena, file->scratch, "chunk");
  tp_make_folder(file->arena, copies);
  for (size_t i = 0; i < chunks.count; i++) {
    tp_arena arena = {.ctx = file->arena->ctx};
    module_set modules = {.arena = &arena};
    chunk_check check = {.file = file,
                         .arena = &arena,
                         .run = run,
                         .chunk = &chunks.items[i],
                         .input_path = file->path};
    if (run->why_skipped) {
      if (!i) add_result(&check, NULL, outcome_of(OUTCOME_SKIPPED, run->why_skipped));
    } else {
      if (chunks.count > 1 || file->is_copied)
        check.input_path =
            tp_write_text(&arena, tp_path_join(&arena, copies, slash ? slash + 1 : file->path),
                          check.chunk->text);
      check_chunk(&check, &modules);
    }
    module_set_release(&modules);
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

json_t *gate_check_file(tp_arena *arena, const gate_settings *settings, const char *path,
                        const char *scratch) {
  file_check file = {.arena = arena, .settings = settings, .path = path, .scratch = scratch};
  if (tp_protect(arena->ctx, read_text, &file) != TP_OK) {
    const char *message = tp_diagnostic_message(tp_context_diagnostic(arena->ctx));
    return json_pack("[o]", gate_file_result(path, outcome_of(OUTCOME_BAD_INPUT, message)));
  }
  file.results = json_array();
  file.names = json_object();
  const lit_runs runs = settings->follows_run_lines
                            ? lit_read_runs(arena, path, file.text, &settings->compiler, scratch)
                            : lit_plain_run(arena, &settings->compiler);
  for (size_t i = 0; i < runs.count; i++) check_run(&file, &runs.items[i]);
  json_decref(file.names);
  return file.results;
}
