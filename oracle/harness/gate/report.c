#include "harness/gate/report.h"

#include "base/path.h"
#include "harness/gate/baseline.h"
#include "harness/tally.h"
#include "verify/json.h"

#include <string.h>

static bool fails(const cli *run, const json_t *result) {
  return cli_accept(run, gate_status(result)) != CLI_PASSED;
}

/* Replaces each of `special` by its entry in `escapes`, and other control characters by `?`. */
static const char *escape(tp_arena *arena, const char *text, const char *special,
                          const char *const *escapes) {
  tp_text escaped = {.arena = arena};
  for (; *text; text++) {
    const char *found = strchr(special, *text);
    if (found)
      tp_append(&escaped, "%s", escapes[found - special]);
    else
      tp_append(&escaped, "%c", (unsigned char)*text < ' ' && *text != '\t' ? '?' : *text);
  }
  return tp_text_string(&escaped);
}

static const char *headline(tp_arena *arena, const json_t *result) {
  const bool is_lost = strcmp(gate_field(result, "baseline"), "lost-proof") == 0;
  const char *name = gate_field(result, "name"), *message = gate_field(result, "message");
  const char *subject = tp_format(arena, "@%s ", gate_field(result, "function"));
  const bool has_subject = tp_starts_with(message, subject);
  return tp_format(arena, "%s%s: %s%s %s", is_lost ? "lost proof, now " : "",
                   gate_field(result, "outcome"), name, has_subject ? "" : ":",
                   message + (has_subject ? strlen(subject) : 0));
}

static const char *explanation(tp_arena *arena, const json_t *result) {
  const char *pass = gate_field(result, "pass"), *saved = gate_field(result, "saved");
  tp_text text = {.arena = arena};
  tp_append(&text, "%s", gate_field(result, "details"));
  if (*pass) tp_append(&text, "  first pass at fault: %s\n", pass);
  if (*saved) tp_append(&text, "  saved in %s\n", saved);
  return text.chars;
}

void gate_print_result(tp_arena *arena, const cli *run, const json_t *result) {
  static const char *const newline[] = {"\n"};
  if (!fails(run, result)) return;
  const char *line = tp_format(arena, "%s:%lld: %s", gate_field(result, "file"),
                               tally_get(result, "line"), headline(arena, result));
  printf("%s\n%s", escape(arena, line, "", newline),
         escape(arena, explanation(arena, result), "\n", newline));
}

void gate_print_annotation(tp_arena *arena, const cli *run, const json_t *result) {
  static const char *const escapes[] = {"%25", "%0D", "%0A", "%3A", "%2C"};
  if (!fails(run, result)) return;
  const char *message =
      tp_format(arena, "%s\n%s", headline(arena, result), explanation(arena, result));
  /* The runner reads both streams, and with --json standard output is taken. */
  (void)fprintf(run->json ? stderr : stdout, "::error file=%s,line=%lld,title=tileproof::%s\n",
                escape(arena, gate_field(result, "file"), "%\r\n:,", escapes),
                tally_get(result, "line"), escape(arena, message, "%\r\n", escapes));
}

static const char *xml(tp_arena *arena, const char *text) {
  static const char *const escapes[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#10;"};
  /* U+FFFE and U+FFFF are UTF-8, but not XML. */
  text =
      tp_replace_all(arena, tp_replace_all(arena, text, "\xEF\xBF\xBE", "?"), "\xEF\xBF\xBF", "?");
  return escape(arena, text, "&<>\"\n", escapes);
}

void gate_write_junit(tp_arena *arena, const cli *run, const char *path, const json_t *results) {
  static const char *const elements[] = {"failure", "error", "skipped"};
  size_t counts[3] = {0};
  tp_text cases = {.arena = arena};
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    const outcome_kind kind = outcome_named(gate_field(result, "outcome"));
    const char *file = xml(arena, gate_field(result, "file"));
    tp_append(&cases, "    <testcase classname=\"%s\" name=\"%s\" file=\"%s\" line=\"%lld\"", file,
              xml(arena, gate_field(result, "name")), file, tally_get(result, "line"));
    if (!fails(run, result) && (kind == OUTCOME_PROVED || kind == OUTCOME_TESTED)) {
      tp_append(&cases, "/>\n");
      continue;
    }
    const size_t element = !fails(run, result) ? 2 : gate_status(result) == CLI_BAD_INPUT;
    counts[element]++;
    tp_append(&cases, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", elements[element],
              xml(arena, headline(arena, result)), xml(arena, explanation(arena, result)),
              elements[element]);
  }
  tp_write_text(
      arena, path,
      tp_format(
          arena,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
          "  <testsuite name=\"tileproof gate\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
          "skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
          json_array_size(results), counts[0], counts[1], counts[2], tp_text_string(&cases)));
}
