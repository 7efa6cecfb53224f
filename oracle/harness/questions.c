#include "harness/questions.h"

#include "base/path.h"

#include <string.h>

/* Every question is asked with dumps, which also tells a script around the compiler that the run is
 * not one of the test's own. */
static const char dump_flag[] = "--mlir-print-ir-before-all",
                  generic_flag[] = "--mlir-print-op-generic",
                  module_flag[] = "--mlir-print-ir-module-scope",
                  one_thread_flag[] = "--mlir-disable-threading";

/* Printing after each pass takes longer than the passes do. */
enum { DUMP_SLOWDOWN = 4 };

#define RUN_WITH(arena, command, limits, ...)                                                      \
  run_with(arena, command, limits, (const char *const[]){__VA_ARGS__, NULL})

static process_result run_with(tp_arena *arena, const command_line *command, process_limits limits,
                               const char *const *flags) {
  const command_line longer = tp_command_with(arena, command, flags);
  return tp_process_run(arena, &longer, limits);
}

const char *tp_pass_that_fails(tp_arena *arena, const command_line *command,
                               process_limits limits) {
  const process_result result = RUN_WITH(arena, command, limits, dump_flag, one_thread_flag);
  return result.ending == PROCESS_SUCCEEDED ? NULL : tp_last_pass_begun(arena, result.errors);
}

bool tp_fails_in_verifier(tp_arena *arena, const command_line *command,
                          const process_result *failure, process_limits limits) {
  /* As mlir-opt spells it, and as iree-compile does. */
  static const char *const switches[] = {"--verify-each=false", "--verify=false"};
  const char *error = strstr(failure->errors, "error: ");
  if (!error) return false;
  error = tp_rest_of_line(arena, error);
  for (size_t i = 0; i < TP_COUNT(switches); i++) {
    const process_result result =
        RUN_WITH(arena, command, limits, switches[i], dump_flag, one_thread_flag);
    if (!strstr(result.errors, switches[i]) || result.ending != PROCESS_FAILED)
      return !strstr(result.errors, error);
  }
  return false;
}

static bool affects_reading(const char *option) {
  static const char *const names[] = {"allow-unregistered-dialect",
                                      "load-dialect-plugin=", "irdl-file=", "no-implicit-module"};
  for (size_t i = 0; i < TP_COUNT(names); i++)
    if (tp_starts_with(option + strspn(option, "-"), names[i])) return true;
  return false;
}

bool tp_compiler_reads(tp_arena *arena, const command_line *command, const char *text,
                       process_limits limits) {
  command_line reader = {0};
  bool is_past_program = false;
  for (size_t i = 0; i < command->count; i++) {
    const char *word = command->items[i];
    is_past_program |= *word == '-' || (i && strstr(word, ".mlir"));
    if (!is_past_program || affects_reading(word)) TP_PUSH(arena, reader, word);
  }
  TP_PUSH(arena, reader,
          tp_write_text(arena, tp_path_join(arena, limits.scratch, "read.mlir"), text));
  return RUN_WITH(arena, &reader, limits, dump_flag).ending == PROCESS_SUCCEEDED;
}

/* The last op at the margin, with its aliases. A pass may have printed anything before it. */
static const char *last_file_in(const char *output) {
  const char *start = NULL, *aliases = NULL;
  for (const char *line = output; *line; line = tp_next_line(line)) {
    const bool is_op = *line == '"' && tp_find_in_line(line, "\"(");
    if (is_op) start = aliases ? aliases : line;
    if (*line != '#' && *line != '!')
      aliases = NULL;
    else if (!aliases)
      aliases = line;
  }
  return start;
}

generic_forms tp_ask_generic_forms(tp_arena *arena, const command_line *command, size_t input_size,
                                   bool wants_output, process_limits limits) {
  /* Only the first dump is wanted, so the compiler is stopped once it must have printed that. */
  process_limits brief = limits;
  brief.errors = (4 << 20) + (input_size < 1 << 24 ? 16 : 2) * input_size;
  process_result result =
      RUN_WITH(arena, command, brief, generic_flag, module_flag, one_thread_flag, dump_flag);
  const bool is_cut_short = result.ending == PROCESS_HUNG;
  pass_log log = {0};
  tp_pass_log_read(arena, result.errors, &log);
  generic_forms forms = {0};
  if (log.count > is_cut_short && !log.items[0].pass)
    forms.input = tp_strndup(arena, log.items[0].text, log.items[0].length);
  limits.errors = TP_MAX_TEXT;
  if (is_cut_short && wants_output)
    result = RUN_WITH(arena, command, limits, generic_flag, dump_flag);
  if (result.ending == PROCESS_SUCCEEDED) forms.output = last_file_in(result.output);
  forms.runs_no_pass = forms.output && !log.count;
  return forms;
}

void tp_record_passes(tp_arena *arena, const command_line *command, dump_style style,
                      process_limits limits, pass_log *log) {
  const char *flags[6] = {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change",
                          one_thread_flag};
  size_t flag_count = 3;
  if (style.is_generic) flags[flag_count++] = generic_flag;
  if (style.shows_modules) flags[flag_count++] = module_flag;
  limits.seconds *= DUMP_SLOWDOWN;
  limits.errors = TP_MAX_TEXT;
  const process_result result = run_with(arena, command, limits, flags);
  pass_log dumps = {0};
  tp_pass_log_read(arena, result.errors, &dumps);
  const bool is_whole = result.ending == PROCESS_SUCCEEDED;
  /* Dumps from before a pass would replace states, and leave gaps in a chain of proofs. */
  for (size_t i = 0; i + !is_whole < dumps.count; i++) {
    dumps.items[i].starts_input = false;
    if (dumps.items[i].pass) TP_PUSH(arena, *log, dumps.items[i]);
  }
}

const char *tp_compiler_version(tp_arena *arena, const command_line *command, const char *scratch) {
  const command_line asking =
      tp_command_from(arena, (const char *const[]){command->items[0], "--version", NULL});
  const process_result result = tp_process_run(arena, &asking, (process_limits){scratch, 2, 0});
  for (const char *line = result.output; *line; line = tp_next_line(line))
    if (tp_find_in_line(line, "LLVM version"))
      return tp_rest_of_line(arena, line + strspn(line, " "));
  return NULL;
}
