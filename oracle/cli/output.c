#include "cli/cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_SCHEMA = 1 };

json_t *cli_json_text(const char *text) {
  json_t *whole = json_string(text);
  if (whole) return whole;

  static const char replacement[] = "\xEF\xBF\xBD";
  const size_t length = strlen(text);
  char *repaired = calloc(length + 1, sizeof replacement - 1);
  if (!repaired) return NULL;
  for (size_t at = 0, size = 0; at < length;) {
    const unsigned char lead = (unsigned char)text[at];
    const size_t width = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    json_t *character = at + width <= length ? json_stringn(text + at, width) : NULL;
    const size_t copied = character ? width : sizeof replacement - 1;
    memcpy(repaired + size, character ? text + at : replacement, copied);
    size += copied;
    at += character ? width : 1;
    json_decref(character);
  }
  whole = json_string(repaired);
  free(repaired);
  return whole;
}

json_t *cli_json_integers(const int64_t *values, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) json_array_append_new(list, json_integer(values[i]));
  return list;
}

json_t *cli_json_diagnostic(const tp_diagnostic *diagnostic) {
  json_t *object = json_pack("{s:o}", "message", cli_json_text(tp_diagnostic_message(diagnostic)));
  if (tp_diagnostic_line(diagnostic))
    json_object_update_new(object, json_pack("{s:o, s:I, s:I}", "file",
                                             cli_json_text(tp_diagnostic_file(diagnostic)), "line",
                                             (json_int_t)tp_diagnostic_line(diagnostic), "column",
                                             (json_int_t)tp_diagnostic_column(diagnostic)));
  return object;
}

void cli_print_json(const cli *run, json_t *object) {
  json_t *whole = json_pack("{s:i, s:s}", "schema", JSON_SCHEMA, "command", run->command);
  json_object_update_new(whole, object);
  json_dumpf(whole, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(whole);
}

void cli_print_diagnostic(FILE *stream, const char *label, const tp_diagnostic *diagnostic) {
  if (tp_diagnostic_line(diagnostic))
    (void)fprintf(stream, "%s:%zu:%zu: ", tp_diagnostic_file(diagnostic),
                  tp_diagnostic_line(diagnostic), tp_diagnostic_column(diagnostic));
  else
    (void)fputs("tileproof: ", stream);
  (void)fprintf(stream, "%s: %s\n%s", label, tp_diagnostic_message(diagnostic),
                tp_diagnostic_excerpt(diagnostic));
}

cli_exit cli_error(const cli *run, const char *format, ...) {
  char message[8192];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  (void)fprintf(stderr, "tileproof: error: %s\n", message);
  if (run->json)
    cli_print_json(run, json_pack("{s:{s:o}}", "error", "message", cli_json_text(message)));
  return CLI_BAD_INPUT;
}

cli_exit cli_library_error(const cli *run, tp_status status) {
  const tp_diagnostic *diagnostic = tp_context_diagnostic(run->ctx);
  const bool is_unsupported = status == TP_UNSUPPORTED;
  const char *label = is_unsupported ? "unsupported" : "error";
  cli_print_diagnostic(stderr, label, diagnostic);
  if (run->json) cli_print_json(run, json_pack("{s:o}", label, cli_json_diagnostic(diagnostic)));
  return is_unsupported ? CLI_UNSUPPORTED : CLI_BAD_INPUT;
}
