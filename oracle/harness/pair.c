#include "harness/pair.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>
#include <tileproof/tileproof.h>

static void add_field(tp_text *about, const char *name, const char *value) {
  if (value && *value)
    tp_append(about, "%s: %s\n", name, tp_replace_all(about->arena, value, "\n", " "));
}

static void add_block(tp_text *report, const char *heading, const char *language,
                      const char *text) {
  enum { MAX_SHOWN = 20000 };
  if (!text || !*text) return;
  size_t length = strnlen(text, MAX_SHOWN);
  while (length && text[length - 1] == '\n') length--;
  /* Indented, since no text can end such a block as a fence in it could. */
  const bool is_fenced = !strstr(text, "```");
  const char *shown = tp_strndup(report->arena, text, length);
  if (is_fenced)
    tp_append(report, "\n%s\n\n```%s\n%s\n```\n", heading, language, shown);
  else
    tp_append(report, "\n%s\n\n    %s\n", heading,
              tp_replace_all(report->arena, shown, "\n", "\n    "));
}

static const char *report_text(tp_arena *arena, const pair_record *record, const char *input,
                               const char *compile) {
  const bool is_refuted = record->outcome.verdict == TP_REFUTED;
  tp_text report = {.arena = arena};
  tp_append(&report, "# %s%s%s\n", record->pass ? record->pass : "", record->pass ? ": " : "",
            is_refuted ? "the compiled function differs from its source" : record->outcome.message);
  if (record->version) tp_append(&report, "\nCompiler: %s\n", record->version);
  add_block(&report, tp_format(arena, "Input, `%s`:", input), "mlir", record->before);
  add_block(&report, "Schedule, `schedule.mlir`:", "mlir", record->schedule);
  add_block(&report, "Command:", "sh", compile);
  add_block(&report, "Output:", "mlir", record->after);
  add_block(&report, "What is wrong:", "text",
            tp_format(arena, "%s\n%s", record->outcome.message, record->outcome.details));
  if (!is_refuted) add_block(&report, "Standard error:", "text", record->errors);
  tp_append(&report, "\nFound with tileproof %s.\n", tp_version());
  return report.chars;
}

void tp_pair_write(tp_arena *arena, const char *folder, const pair_record *record) {
  const tp_verdict kind = record->outcome.verdict;
  const bool is_pair = kind == TP_REFUTED || !tp_is_worse(kind, TP_BAD_INPUT);
  const char *input = is_pair ? "before.mlir" : "input.mlir", *compile = NULL;
  if (record->command.count) {
    const command_line command = tp_command_on_file(arena, &record->command, input);
    compile = tp_command_text(arena, &command, 0);
  }
  tp_make_folder(arena, folder);
  tp_write_text(arena, tp_path_join(arena, folder, input), record->before);
  if (record->after && (is_pair || *record->after))
    tp_write_text(arena, tp_path_join(arena, folder, is_pair ? "after.mlir" : "output.txt"),
                  record->after);
  if (record->outcome.inputs)
    tp_write_text(arena, tp_path_join(arena, folder, "inputs.json"), record->outcome.inputs);
  if (record->schedule)
    tp_write_text(arena, tp_path_join(arena, folder, "schedule.mlir"), record->schedule);
  if (tp_is_finding(kind))
    tp_write_text(arena, tp_path_join(arena, folder, "report.md"),
                  report_text(arena, record, input, compile));

  static const char verify[] = "tileproof verify before.mlir after.mlir";
  tp_text about = {.arena = arena};
  add_field(&about, "expect", kind == TP_REFUTED ? "differ" : NULL);
  tp_append(&about, "format: %d\n", PAIR_FORMAT);
  add_field(&about, "outcome", tp_verdict_name(kind));
  add_field(&about, "compiler", compile ? tp_shell_quote(arena, record->command.items[0]) : NULL);
  add_field(&about, "version", record->version);
  add_field(&about, "command", tp_command_text(arena, &record->command, 1));
  add_field(&about, "pass", record->pass);
  add_field(&about, "wrong", record->outcome.message);
  add_field(&about, "cause", record->cause);
  add_field(&about, "origin", record->origin);
  add_field(&about, "campaign", record->campaign);
  add_field(&about, "replay",
            !is_pair  ? compile
            : compile ? tp_format(arena, "%s | tileproof verify before.mlir -", compile)
                      : verify);
  tp_write_text(arena, tp_path_join(arena, folder, "about.txt"), about.chars);
}

const char *tp_pair_read_about(tp_arena *arena, const char *folder) {
  const char *path = tp_path_join(arena, folder, "about.txt");
  if (!tp_path_exists(path)) return NULL;
  const char *about = tp_read_text(arena, path), *format = tp_pair_field(arena, about, "format");
  if (strtol(format, NULL, 10) > PAIR_FORMAT)
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "%s is a finding of format %s, which needs a later tileproof", folder, format);
  return about;
}

const char *tp_pair_field(tp_arena *arena, const char *about, const char *name) {
  const char *label = tp_format(arena, "%s: ", name);
  for (const char *line = about; *line; line = tp_next_line(line))
    if (tp_starts_with(line, label))
      return tp_strndup(arena, line + strlen(label), strcspn(line + strlen(label), "\r\n"));
  return "";
}
