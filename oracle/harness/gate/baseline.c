#include "harness/gate/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "verify/json.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BASELINE_FORMAT = 1 };

/* The absolute path of the folder that holds `path`, ending in a slash. */
static const char *folder_of(tp_arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  const char *folder = slash ? tp_strndup(arena, path, (size_t)(slash + 1 - path)) : ".";
  char resolved[PATH_MAX];
  if (!realpath(folder, resolved)) tp_raise_io(arena->ctx, "read", folder, errno);
  return tp_path_join(arena, resolved, "");
}

static const char *key_of(tp_arena *arena, const baseline *known, const char *file) {
  const char *folder = folder_of(arena, file), *slash = strrchr(file, '/');
  size_t shared = 0;
  for (size_t i = 0; folder[i] && folder[i] == known->folder[i]; i++)
    if (folder[i] == '/') shared = i + 1;
  tp_text key = {.arena = arena};
  for (const char *at = known->folder + shared; (at = strchr(at, '/')); at++)
    tp_append(&key, "../");
  tp_append(&key, "%s%s", folder + shared, slash ? slash + 1 : file);
  json_t *valid = tp_json_text(key.chars);
  const char *text = tp_strdup(arena, json_string_value(valid));
  json_decref(valid);
  return text;
}

static json_t *files_of(const baseline *known) {
  return json_object_get(known->root, "files");
}

void baseline_open(tp_arena *arena, baseline *known, const char *path, bool may_be_new) {
  known->path = path;
  known->folder = folder_of(arena, path);
  known->root = may_be_new && !tp_path_exists(path)
                    ? json_pack("{s:i, s:{}}", "format", BASELINE_FORMAT, "files")
                    : tp_read_json(arena, path, "baseline", BASELINE_FORMAT);
  if (!json_is_object(files_of(known)))
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not a baseline: it has no \"files\"",
             path);
  const char *file, *name;
  json_t *outcomes, *value;
  json_object_foreach(files_of(known), file, outcomes) {
    json_object_foreach(outcomes, name, value) {
      if (outcome_named(json_string_value(value)) == OUTCOME_KIND_COUNT)
        tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s: %s of %s has an unknown outcome",
                 path, name, file);
    }
  }
}

static const char *standing(outcome_kind then, outcome_kind now) {
  if (then == OUTCOME_KIND_COUNT) return "new";
  if (now == then) return "known";
  if (then == OUTCOME_PROVED && now <= OUTCOME_UNSUPPORTED) return "lost-proof";
  /* One kind of failure does not excuse another. */
  return now < then && now <= OUTCOME_UNSUPPORTED ? "improved" : "new";
}

void baseline_compare(tp_arena *arena, const baseline *known, const char *file, json_t *results) {
  const json_t *outcomes = json_object_get(files_of(known), key_of(arena, known, file));
  for (size_t i = 0; i < json_array_size(results); i++) {
    json_t *result = json_array_get(results, i);
    const outcome_kind then = outcome_named(gate_field(outcomes, gate_field(result, "name")));
    json_object_set_new(result, "baseline",
                        json_string(standing(then, outcome_named(gate_field(result, "outcome")))));
  }
}

void baseline_record(tp_arena *arena, baseline *known, const char *file, const json_t *results) {
  json_t *outcomes = json_object();
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    json_object_set(outcomes, gate_field(result, "name"), json_object_get(result, "outcome"));
  }
  json_object_set_new(files_of(known), key_of(arena, known, file), outcomes);
}

void baseline_write(tp_arena *arena, baseline *known) {
  const char *file;
  json_t *outcomes;
  void *next;
  json_object_foreach_safe(files_of(known), next, file, outcomes) {
    const bool is_repaired = strstr(file, "\xEF\xBF\xBD"); /* Its real name is not UTF-8. */
    if (!is_repaired && !tp_path_exists(tp_path_join(arena, known->folder, file)))
      json_object_del(files_of(known), file);
  }
  tp_write_json(arena, known->path, known->root);
}

cli_exit gate_status(const json_t *result) {
  const char *against = gate_field(result, "baseline");
  const outcome_kind kind = outcome_named(gate_field(result, "outcome"));
  if (strcmp(against, "known") == 0 || strcmp(against, "improved") == 0) return CLI_PASSED;
  return strcmp(against, "lost-proof") == 0 ? CLI_FAULT : outcome_status(kind);
}
