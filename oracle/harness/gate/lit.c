#include "harness/gate/lit.h"

#include "base/path.h"
#include "mlir/syntax/ir.h"

#include <ctype.h>
#include <string.h>

static const char default_marker[] = "// -----";

enum { MAX_LINE = 1 << 16 };

typedef struct {
  const char *name, *value;
} substitution;

typedef struct {
  tp_arena *arena;
  const command_line *compiler;
  const char *folder, *scratch;
  TP_LIST(substitution) definitions;
  lit_runs runs;
} lit_reader;

static void refuse(lit_run *run, tp_verdict verdict, const char *why) {
  if (run->why_not) return;
  run->verdict = verdict;
  run->why_not = why;
}

/* What follows `keyword` in a comment on this line, or NULL. */
static const char *directive(const char *line, const char *keyword) {
  const char *found = tp_find_in_line(line, keyword), *comment = tp_find_in_line(line, "//");
  const bool is_word =
      found && comment && comment < found && !isalnum((unsigned char)found[-1]) && found[-1] != '-';
  return is_word ? found + strlen(keyword) : NULL;
}

/* Joins the lines that end in a backslash, and leaves *line at the last of them. */
static const char *read_directive(tp_arena *arena, const char **line, const char *keyword) {
  tp_text text = {.arena = arena};
  for (const char *part = directive(*line, keyword); part;) {
    part += strspn(part, " \t");
    size_t length = strcspn(part, "\r\n");
    while (length && isspace((unsigned char)part[length - 1])) length--;
    const bool continues = length && part[length - 1] == '\\';
    tp_append(&text, "%.*s%s", (int)(length - continues), part, continues ? " " : "");
    part = NULL;
    while (continues && !part && *tp_next_line(*line))
      part = directive(*line = tp_next_line(*line), keyword);
  }
  return tp_text_string(&text);
}

/* definition ::= `%{` name `}` `=` text */
static void define(lit_reader *reader, const char *text) {
  const char *sign = strchr(text, '=');
  if (!sign || !tp_starts_with(text, "%{")) return;
  const substitution made = {tp_strndup(reader->arena, text, strcspn(text, " =")),
                             sign + 1 + strspn(sign + 1, " ")};
  for (size_t i = 0; i < reader->definitions.count; i++) {
    if (strcmp(reader->definitions.items[i].name, made.name) != 0) continue;
    reader->definitions.items[i] = made;
    return;
  }
  TP_PUSH(reader->arena, reader->definitions, made);
}

/* Splits as a shell does. An operator is a word of its own, marked by a leading newline. */
static command_line split_words(tp_arena *arena, const char *at) {
  command_line words = {0};
  while (*(at += strspn(at, " \t"))) {
    const size_t digits = *at == '1' || *at == '2', operator_length = strspn(at + digits, "|&;<>");
    if (operator_length && (!digits || at[1] == '>')) {
      TP_PUSH(arena, words, tp_format(arena, "\n%.*s", (int)(digits + operator_length), at));
      at += digits + operator_length;
      continue;
    }
    tp_text word = {.arena = arena};
    for (char quote = 0; *at && (quote || !strchr(" \t|&;<>", *at)); at++) {
      if (quote ? *at == quote : *at == '"' || *at == '\'') {
        quote = (char)(quote ? 0 : *at);
        continue;
      }
      if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1])))) at++;
      tp_append(&word, "%c", *at);
    }
    TP_PUSH(arena, words, tp_text_string(&word));
  }
  return words;
}

static bool is_compiler(const lit_reader *reader, const char *word) {
  const char *name = tp_path_name(word), *suffix = strstr(name, "-opt");
  return (suffix && (!suffix[4] || suffix[4] == '-')) ||
         strcmp(name, tp_path_name(reader->compiler->items[0])) == 0;
}

/* NULL if the word has a substitution that only the suite's configuration knows. */
static const char *substitute(const lit_reader *reader, const char *word) {
  tp_text text = {.arena = reader->arena};
  for (const char *at = word; *at; at++) {
    if (*at != '%') {
      tp_append(&text, "%c", *at);
      continue;
    }
    at++;
    if (!*at || !strchr("%SptT", *at) ||
        (*at != '%' && *at != 't' && isalpha((unsigned char)at[1])))
      return NULL;
    tp_append(&text, "%s%s",
              *at == '%'          ? "%"
              : strchr("Sp", *at) ? reader->folder
                                  : reader->scratch,
              *at == 't' ? "/temporary" : "");
  }
  return tp_text_string(&text);
}

/* Reads the options of one stage, and returns the position of the operator that ends it. */
static size_t read_stage(lit_reader *reader, const command_line *words, size_t at, lit_run *run,
                         tp_text *label, bool *reads_test) {
  command_line stage = {0};
  for (size_t i = 0; i < reader->compiler->count; i++)
    TP_PUSH(reader->arena, stage, reader->compiler->items[i]);
  for (; at < words->count; at++) {
    const char *word = words->items[at], *option = word + strspn(word, "-");
    if (*word == '\n' && !strpbrk(word, "<>")) break;
    if (strcmp(word, "%s") == 0) {
      *reads_test = true;
    } else if (strcmp(word, "-o") == 0 || (*word == '\n' && strchr(word, '>'))) {
      at++; /* The result must go to standard output, as text. */
    } else if (tp_starts_with(option, "split-input-file")) {
      if (!run->stages.count)
        run->marker = strchr(option, '=') ? strchr(option, '=') + 1 : default_marker;
    } else if (*word != '\n' && *option && !tp_starts_with(option, "o=") &&
               !tp_starts_with(option, "emit-bytecode") &&
               !tp_starts_with(option, "output-split-marker")) {
      const char *value = substitute(reader, word);
      if (!value)
        refuse(run, TP_NOT_MODELLED,
               tp_format(reader->arena,
                         "only lit's configuration knows %s; use `tileproof stand-in`", word));
      TP_PUSH(reader->arena, stage, value ? value : word);
      tp_append(label, "%s%s", label->length ? " " : "", word);
    }
  }
  TP_PUSH(reader->arena, run->stages, stage);
  return at;
}

/* The words that may stand before a program's name. Returns the position of that name. */
static size_t read_prefixes(const command_line *words, size_t at, lit_run *run) {
  for (; at + 1 < words->count; at++) {
    const char *word = words->items[at];
    const bool sets_variable = strchr(word, '=') && *word != '-';
    if (strcmp(word, "not") == 0)
      refuse(run, TP_SKIPPED, "the RUN line is meant to fail");
    else if (strcmp(word, "env") == 0 || sets_variable)
      refuse(run, TP_NOT_MODELLED, "the RUN line sets the environment; use `tileproof stand-in`");
    else if (strcmp(word, "--crash") != 0)
      break;
  }
  return at;
}

/* A command of another program counts if it reads the test, and is no tool for checking text. */
static void note_other_command(lit_reader *reader, const command_line *words, size_t at,
                               lit_run run) {
  const char *program = words->items[at];
  bool reads_test = false;
  for (; at < words->count && !(*words->items[at] == '\n' && !strchr(words->items[at], '<')); at++)
    reads_test |= strcmp(words->items[at], "%s") == 0;
  if (!reads_test || strstr(program, "FileCheck") || strstr(program, "filecheck") ||
      tp_lists_word("cat cp diff echo grep sed split-file", program))
    return;
  const bool may_be_compiler = *program == '%';
  run.label = program;
  refuse(&run, may_be_compiler ? TP_NOT_MODELLED : TP_SKIPPED,
         tp_format(reader->arena,
                   may_be_compiler ? "only lit's configuration knows %s; use `tileproof stand-in`"
                                   : "the RUN line calls %s, which is not the compiler",
                   program));
  TP_PUSH(reader->arena, reader->runs, run);
}

static void read_run(lit_reader *reader, const char *text) {
  /* A definition may use the earlier ones, so the latest is expanded first. */
  for (size_t i = reader->definitions.count; i-- > 0 && strlen(text) < MAX_LINE;)
    text = tp_replace_all(reader->arena, text, reader->definitions.items[i].name,
                          reader->definitions.items[i].value);
  const command_line words = split_words(reader->arena, text);
  for (size_t at = 0; at < words.count;) {
    const bool starts_command = *words.items[at] != '\n' && (!at || *words.items[at - 1] == '\n');
    if (!starts_command) {
      at++;
      continue;
    }
    lit_run run = {0};
    tp_text label = {.arena = reader->arena};
    bool reads_test = false;
    at = read_prefixes(&words, at, &run);
    for (bool is_piped = true;
         is_piped && at < words.count && is_compiler(reader, words.items[at]);) {
      if (run.stages.count) tp_append(&label, "%s|", label.length ? " " : "");
      at = read_stage(reader, &words, at + 1, &run, &label, &reads_test);
      is_piped = at < words.count && strcmp(words.items[at], "\n|") == 0;
      at += is_piped;
    }
    if (!run.stages.count) {
      note_other_command(reader, &words, at++, run);
      continue;
    }
    if (!reads_test)
      refuse(&run, TP_NOT_MODELLED,
             "the compiler does not read the test itself; use `tileproof stand-in`");
    run.label = tp_text_string(&label);
    TP_PUSH(reader->arena, reader->runs, run);
  }
}

static lit_reader reader_of(tp_arena *arena, const lit_test *test) {
  const size_t length = (size_t)(tp_path_name(test->path) - test->path);
  return (lit_reader){.arena = arena,
                      .compiler = test->compiler,
                      .folder = length ? tp_strndup(arena, test->path, length - 1) : ".",
                      .scratch = test->scratch};
}

lit_runs tp_lit_given_run(tp_arena *arena, const lit_test *test, const char *const *arguments) {
  lit_reader reader = reader_of(arena, test);
  command_line words = {0};
  for (; *arguments; arguments++)
    TP_PUSH(arena, words,
            strcmp(*arguments, test->path) == 0 ? "%s"
                                                : tp_replace_all(arena, *arguments, "%", "%%"));
  lit_run run = {0};
  tp_text label = {.arena = arena};
  bool reads_test;
  read_stage(&reader, &words, 0, &run, &label, &reads_test);
  run.label = tp_text_string(&label);
  TP_PUSH(arena, reader.runs, run);
  return reader.runs;
}

lit_runs tp_lit_read_runs(tp_arena *arena, const lit_test *test) {
  lit_reader reader = reader_of(arena, test);
  bool is_conditional = false, always_fails = false;
  for (const char *line = test->text; *line; line = tp_next_line(line)) {
    if (directive(line, "RUN:"))
      read_run(&reader, read_directive(arena, &line, "RUN:"));
    else if (directive(line, "DEFINE:"))
      define(&reader, read_directive(arena, &line, "DEFINE:"));
    else if (directive(line, "REDEFINE:"))
      define(&reader, read_directive(arena, &line, "REDEFINE:"));
    always_fails |= directive(line, "XFAIL: *") != NULL;
    is_conditional |= directive(line, "REQUIRES:") || directive(line, "UNSUPPORTED:") ||
                      directive(line, "XFAIL:");
  }
  if (!reader.runs.count)
    TP_PUSH(
        arena, reader.runs,
        (lit_run){.label = "", .verdict = TP_SKIPPED, .why_not = "no RUN line calls the compiler"});
  for (size_t i = 0; i < reader.runs.count; i++) {
    reader.runs.items[i].is_conditional = is_conditional;
    if (!always_fails) continue;
    reader.runs.items[i].verdict = TP_SKIPPED;
    reader.runs.items[i].why_not = "the test is marked XFAIL";
  }
  return reader.runs;
}

lit_runs tp_lit_plain_run(tp_arena *arena, const command_line *compiler) {
  lit_run run = {.label = "", .marker = default_marker};
  lit_runs runs = {0};
  TP_PUSH(arena, run.stages, *compiler);
  TP_PUSH(arena, runs, run);
  return runs;
}

static bool is_marker(const char *line, const char *marker) {
  line += strspn(line, " \t");
  if (!marker || !tp_starts_with(line, marker)) return false;
  line += strlen(marker);
  return strchr("\n", line[strspn(line, " \t\r")]);
}

lit_chunks tp_lit_split(tp_arena *arena, const char *text, const char *marker) {
  lit_chunks chunks = {0};
  lit_chunk chunk = {.first_line = 1};
  size_t number = 1;
  for (const char *line = text, *start = text;; line = tp_next_line(line), number++) {
    chunk.is_meant_to_fail |= directive(line, "expected-error") != NULL;
    chunk.expects_diagnostics |= directive(line, "expected-") != NULL;
    if (*line && !is_marker(line, marker)) continue;
    /* The reader would split at a marker that the compiler does not. */
    chunk.text = tp_replace_all(arena, tp_strndup(arena, start, (size_t)(line - start)),
                                default_marker, "// - ---");
    TP_PUSH(arena, chunks, chunk);
    if (!*line) return chunks;
    start = tp_next_line(line);
    chunk = (lit_chunk){.first_line = number + 1};
  }
}
