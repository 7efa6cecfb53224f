#include "harness/gate/report.h"

#include "base/path.h"
#include "harness/outcome.h"

#include <string.h>

tp_verdict tp_gate_status(const tp_job *job, const json_t *result) {
  const char *against = tp_json_field(result, "baseline");
  if (strcmp(against, "known") == 0 || strcmp(against, "improved") == 0) return TP_PROVED;
  if (strcmp(against, "lost-proof") == 0) return TP_REFUTED;
  return tp_job_status_of(job, tp_verdict_named(tp_json_field(result, "outcome")));
}

static const char *headline(tp_arena *arena, const json_t *result) {
  const bool is_lost = strcmp(tp_json_field(result, "baseline"), "lost-proof") == 0;
  const char *name = tp_json_field(result, "name"), *message = tp_json_field(result, "message");
  const char *subject = tp_format(arena, "@%s ", tp_json_field(result, "function"));
  const bool has_subject = tp_starts_with(message, subject);
  return tp_format(arena, "%s%s: %s%s %s", is_lost ? "lost proof, now " : "",
                   tp_json_field(result, "outcome"), name, has_subject ? "" : ":",
                   message + (has_subject ? strlen(subject) : 0));
}

static const char *explanation(tp_arena *arena, const json_t *result) {
  const char *pass = tp_json_field(result, "pass"), *saved = tp_json_field(result, "saved");
  tp_text text = {.arena = arena};
  tp_append(&text, "%s", tp_json_field(result, "details"));
  const bool is_fault = tp_is_finding(tp_verdict_named(tp_json_field(result, "outcome")));
  if (*pass) tp_append(&text, "  %s: %s\n", is_fault ? "first pass at fault" : "pass", pass);
  if (*saved) tp_append(&text, "  saved in %s\n", saved);
  return tp_text_string(&text);
}

tp_result tp_gate_result(tp_arena *arena, const tp_job *job, const json_t *result) {
  static const char *const newline[] = {"\n"};
  static const char *const escapes[] = {"%25", "%0D", "%0A", "%3A", "%2C"};
  tp_result made = {.verdict = tp_verdict_named(tp_json_field(result, "outcome")),
                    .file = tp_json_field(result, "file"),
                    .line = (size_t)tp_json_count(result, "line"),
                    .name = tp_json_field(result, "name"),
                    .message = tp_json_field(result, "message"),
                    .pass = tp_json_field(result, "pass"),
                    .saved = tp_json_field(result, "saved")};
  if (tp_gate_status(job, result) == TP_PROVED) return made;
  const char *head = headline(arena, result), *rest = explanation(arena, result);
  const char *line = tp_format(arena, "%s:%zu: %s", made.file, made.line, head);
  made.text = tp_format(arena, "%s\n%s", tp_escape(arena, line, "", newline),
                        tp_escape(arena, rest, "\n", newline));
  made.annotation =
      tp_format(arena, "::error file=%s,line=%zu,title=tileproof::%s\n",
                tp_escape(arena, made.file, "%\r\n:,", escapes), made.line,
                tp_escape(arena, tp_format(arena, "%s\n%s", head, rest), "%\r\n", escapes));
  return made;
}

void tp_gate_write_junit(const tp_job *job, const char *path, const json_t *results) {
  tp_arena *arena = job->arena;
  static const char *const elements[] = {"failure", "error", "skipped"};
  size_t counts[3] = {0};
  tp_text cases = {.arena = arena};
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    const tp_verdict kind = tp_verdict_named(tp_json_field(result, "outcome"));
    const char *file = tp_markup(arena, tp_json_field(result, "file"));
    tp_append(&cases, "    <testcase classname=\"%s\" name=\"%s\" file=\"%s\" line=\"%lld\"", file,
              tp_markup(arena, tp_json_field(result, "name")), file, tp_json_count(result, "line"));
    const tp_verdict status = tp_gate_status(job, result);
    if (status == TP_PROVED && (kind == TP_PROVED || kind == TP_TESTED || kind == TP_UNCHANGED)) {
      tp_append(&cases, "/>\n");
      continue;
    }
    const size_t element = status == TP_PROVED ? 2 : status == TP_BAD_INPUT;
    counts[element]++;
    tp_append(&cases, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", elements[element],
              tp_markup(arena, headline(arena, result)),
              tp_markup(arena, explanation(arena, result)), elements[element]);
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
