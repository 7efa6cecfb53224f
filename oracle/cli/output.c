#include "cli/cli.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void cli_print_json(const cli *run, json_t *object) {
  json_t *whole = json_pack("{s:i, s:s}", "schema", TP_JSON_SCHEMA, "command", run->command);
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
    cli_print_json(run, json_pack("{s:{s:o}}", "error", "message", tp_json_text(message)));
  return CLI_BAD_INPUT;
}

cli_exit cli_library_error(const cli *run, tp_status status) {
  const tp_diagnostic *diagnostic = tp_context_diagnostic(run->ctx);
  const bool is_unsupported = status == TP_UNSUPPORTED;
  const char *label = is_unsupported ? "unsupported" : "error";
  cli_print_diagnostic(stderr, label, diagnostic);
  if (run->json) cli_print_json(run, json_pack("{s:o}", label, tp_json_diagnostic(diagnostic)));
  return is_unsupported ? CLI_UNSUPPORTED : CLI_BAD_INPUT;
}
