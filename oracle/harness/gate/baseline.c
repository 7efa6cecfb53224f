#include "harness/gate/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "harness/outcome.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BASELINE_FORMAT = 2, MAX_STORED_OUTPUT = 1 << 15 };

/* The absolute path of the folder that holds `path`, ending in a slash. */
static const char *folder_of(tp_arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  const char *folder = slash ? tp_strndup(arena, path, (size_t)(slash + 1 - path)) : ".";
  char resolved[PATH_MAX];
  if (!realpath(folder, resolved)) tp_raise_io(arena->ctx, "read", folder, errno);
  return tp_path_join(arena, resolved, "");
}

static const char *key_of(tp_arena *arena, const baseline *known, const char *file) {
  const char *folder = folder_of(arena, file);
  size_t shared = 0;
  for (size_t i = 0; folder[i] && folder[i] == known->folder[i]; i++)
    if (folder[i] == '/') shared = i + 1;
  tp_text key = {.arena = arena};
  for (const char *at = known->folder + shared; (at = strchr(at, '/')); at++)
    tp_append(&key, "../");
  tp_append(&key, "%s%s", folder + shared, tp_path_name(file));
  return tp_json_key(arena, key.chars);
}

static json_t *files_of(const baseline *known) {
  return json_object_get(known->root, "files");
}

static const char *outcome_in(const json_t *entry) {
  return json_is_string(entry) ? json_string_value(entry) : tp_json_field(entry, "outcome");
}

baseline tp_baseline_open(tp_job *job, const char *path, bool may_be_new) {
  baseline known = {.path = path, .folder = folder_of(job->arena, path)};
  known.root = tp_job_hold(job, may_be_new && !tp_path_exists(path)
                                    ? json_pack("{s:i, s:{}}", "format", BASELINE_FORMAT, "files")
                                    : tp_read_json(job->arena, path, "baseline", BASELINE_FORMAT));
  if (!json_is_object(files_of(&known)))
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is not a baseline: it has no \"files\"",
             path);
  const char *file, *name;
  json_t *entries, *entry;
  json_object_foreach(files_of(&known), file, entries) {
    json_object_foreach(entries, name, entry) {
      tp_verdict verdict;
      if (!tp_verdict_from_name(outcome_in(entry), &verdict))
        tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s: %s of %s has an unknown outcome",
                 path, name, file);
    }
  }
  return known;
}

/* Which RUN line is which. A name is `@f [options] #2`, where the last two parts are optional. */

static const char *options_in(tp_arena *arena, const char *name) {
  const char *start = strstr(name, " ["), *end = strrchr(name, ']');
  return start && end > start ? tp_strndup(arena, start + 2, (size_t)(end - start - 2)) : "";
}

static const char *with_options(tp_arena *arena, const char *name, const char *options) {
  const char *start = strstr(name, " ["), *end = strrchr(name, ']'), *repeat = strstr(name, " #");
  const bool has_options = start && end > start;
  if (!has_options) start = repeat ? repeat : name + strlen(name);
  return tp_format(arena, *options ? "%.*s [%s]%s" : "%.*s%s%s", (int)(start - name), name, options,
                   has_options ? end + 1 : start);
}

static bool lists(const tp_strings *list, const char *text) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], text) == 0) return true;
  return false;
}

static void note_options(tp_arena *arena, tp_strings *list, const char *name) {
  const char *options = options_in(arena, name);
  if (!lists(list, options)) TP_PUSH(arena, *list, options);
}

static tp_strings without(tp_arena *arena, const tp_strings *list, const tp_strings *others) {
  tp_strings rest = {0};
  for (size_t i = 0; i < list->count; i++)
    if (!lists(others, list->items[i])) TP_PUSH(arena, rest, list->items[i]);
  return rest;
}

static size_t count_shared_words(tp_arena *arena, const char *a, const char *b) {
  static const char separators[] = " =,(){}|";
  size_t shared = 0;
  for (a += strspn(a, separators); *a; a += strspn(a, separators)) {
    const size_t length = strcspn(a, separators);
    shared += strstr(b, tp_strndup(arena, a, length)) != NULL;
    a += length;
  }
  return shared;
}

/* From the options of each RUN line that the baseline lacks to those that it had when it was
 * recorded: the most alike among those that are gone, and of equals the first. */
static tp_table match_edited_runs(tp_arena *arena, json_t *entries, const json_t *results) {
  tp_strings then = {0}, now = {0};
  const char *name;
  json_t *entry;
  json_object_foreach(entries, name, entry) note_options(arena, &then, name);
  for (size_t i = 0; i < json_array_size(results); i++)
    note_options(arena, &now, tp_json_field(json_array_get(results, i), "name"));
  tp_strings gone = without(arena, &then, &now), added = without(arena, &now, &then);
  const bool are_as_many = gone.count == added.count;
  tp_table matches = {.arena = arena};
  for (;;) {
    const char **best_gone = NULL, **best_added = NULL;
    size_t best_score = 0;
    for (const char **a = added.items; a && a < added.items + added.count; a++) {
      for (const char **g = gone.items; *a && g && g < gone.items + gone.count; g++) {
        const size_t score = *g ? are_as_many + count_shared_words(arena, *a, *g) : 0;
        if (score > best_score) best_score = score, best_gone = g, best_added = a;
      }
    }
    if (!best_score) return matches;
    tp_table_entry_for(&matches, *best_added, strlen(*best_added))->value = *best_gone;
    *best_added = *best_gone = NULL;
  }
}

/* Which failure is which. */

static const char *digest_of(tp_arena *arena, const char *text) {
  uint64_t hash = 0xCBF29CE484222325; /* FNV-1a, which no later release may change. */
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3;
  return tp_format(arena, "%016" PRIx64, hash);
}

static bool refines(tp_arena *arena, const tp_func *before, const tp_func *after,
                    const tp_verify_options *options) {
  const tp_verdict verdict =
      tp_outcome_compare(arena, before, after, &(judging){.options = options}).verdict;
  return verdict == TP_PROVED || verdict == TP_TESTED;
}

/* A miscompile is the known one as long as the output computes the same wrong function. */
static bool is_same_miscompile(tp_arena *arena, const json_t *entry, const json_t *result,
                               const tp_verify_options *options) {
  const char *then = tp_json_field(entry, "output"), *now = tp_json_field(result, "wrong");
  if (!*then) return strcmp(tp_json_field(entry, "digest"), digest_of(arena, now)) == 0;
  if (strcmp(then, now) == 0) return true;
  tp_module_set modules = {.arena = arena};
  outcome failure;
  const tp_module *old = tp_read_side(&modules, TP_BEFORE, then, &failure);
  const tp_module *new = tp_read_side(&modules, TP_AFTER, now, &failure);
  const char *name = tp_json_field(result, "function");
  const tp_func *a = old ? tp_module_find(old, name) : NULL;
  const tp_func *b = new ? tp_module_find(new, name) : NULL;
  const bool is_same = a && b && refines(arena, a, b, options) && refines(arena, b, a, options);
  tp_module_set_release(&modules);
  return is_same;
}

/* Without numbers and paths, which move when a test is edited or checked out elsewhere. */
static const char *gist_of(tp_arena *arena, const char *message) {
  tp_text gist = {.arena = arena};
  for (const char *word = message; *word; word += strspn(word, " ")) {
    const size_t length = strcspn(word, " ");
    for (size_t i = 0; i < length && !memchr(word, '/', length); i++)
      if (!isdigit((unsigned char)word[i])) tp_append(&gist, "%c", word[i]);
    word += length;
  }
  return tp_text_string(&gist);
}

static bool is_same_failure(tp_arena *arena, const json_t *entry, const json_t *result,
                            const tp_verify_options *options) {
  if (tp_verdict_named(outcome_in(entry)) == TP_REFUTED)
    return is_same_miscompile(arena, entry, result, options);
  return strcmp(tp_json_field(entry, "pass"), tp_json_field(result, "pass")) == 0 &&
         strcmp(gist_of(arena, tp_json_field(entry, "message")),
                gist_of(arena, tp_json_field(result, "message"))) == 0;
}

static bool is_compilers_failure(tp_verdict verdict) {
  return tp_is_finding(verdict) || verdict == TP_REJECTED;
}

static const char *standing(tp_verdict then, tp_verdict now, const json_t *result) {
  const bool was_right = then == TP_PROVED || then == TP_UNCHANGED;
  const bool is_right = now == TP_PROVED || now == TP_UNCHANGED;
  const bool is_excused = json_is_true(json_object_get(result, "excused"));
  if (now == then || (was_right && (is_right || is_excused))) return "known";
  if (then == TP_PROVED && (tp_is_open(now) || now == TP_SKIPPED)) return "lost-proof";
  /* A RUN line that cannot be run was once recorded as skipped. */
  if (then == TP_SKIPPED && now == TP_NOT_MODELLED && !json_object_get(result, "function"))
    return "known";
  /* Running out of budget is nothing to be excused by another outcome, and no failure is. */
  const bool may_improve =
      is_right || now == TP_SKIPPED || now == TP_TESTED || now == TP_NOT_MODELLED;
  return may_improve && tp_is_worse(then, now) ? "improved" : "new";
}

void tp_baseline_compare(tp_arena *arena, const baseline *known, const char *file, json_t *results,
                         const tp_verify_options *options) {
  json_t *entries = json_object_get(files_of(known), key_of(arena, known, file));
  const tp_table edited = match_edited_runs(arena, entries, results);
  for (size_t i = 0; i < json_array_size(results); i++) {
    json_t *result = json_array_get(results, i);
    const char *name = tp_json_field(result, "name"), *run = options_in(arena, name);
    const char *old_run = tp_table_get(&edited, run, strlen(run));
    const json_t *entry =
        json_object_get(entries, old_run ? with_options(arena, name, old_run) : name);
    const tp_verdict now = tp_verdict_named(tp_json_field(result, "outcome"));
    const char *against =
        entry ? standing(tp_verdict_named(outcome_in(entry)), now, result) : "new";
    if (is_compilers_failure(now) && strcmp(against, "known") == 0) {
      if (json_is_string(entry))
        json_object_set_new(result, "vague", json_true());
      else if (!is_same_failure(arena, entry, result, options))
        against = "new";
    }
    json_object_set_new(result, "baseline", json_string(against));
  }
}

static json_t *entry_for(tp_arena *arena, const json_t *result) {
  const char *name = tp_json_field(result, "outcome"), *wrong = tp_json_field(result, "wrong");
  if (!is_compilers_failure(tp_verdict_named(name))) return json_string(name);
  const char *digest = strlen(wrong) > MAX_STORED_OUTPUT ? digest_of(arena, wrong) : NULL;
  json_t *entry = json_pack("{s:s}", "outcome", name);
  tp_json_set_text(entry, "pass", tp_json_field(result, "pass"));
  tp_json_set_text(entry, "message", tp_json_field(result, "message"));
  tp_json_set_text(entry, digest ? "digest" : "output", digest ? digest : wrong);
  return entry;
}

void tp_baseline_record(tp_arena *arena, baseline *known, const char *file, const json_t *results) {
  const char *key = key_of(arena, known, file);
  json_t *entries = json_object();
  if (json_object_set_new(files_of(known), key, entries) != 0)
    tp_raise(arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
  for (size_t i = 0; i < json_array_size(results); i++) {
    const json_t *result = json_array_get(results, i);
    json_object_set_new(entries, tp_json_field(result, "name"), entry_for(arena, result));
  }
}

void tp_baseline_write(tp_arena *arena, baseline *known) {
  const char *file;
  json_t *outcomes;
  void *next;
  json_object_foreach_safe(files_of(known), next, file, outcomes) {
    const bool is_repaired = strstr(file, "\xEF\xBF\xBD"); /* Its real name is not UTF-8. */
    if (!is_repaired && !tp_path_exists(tp_path_join(arena, known->folder, file)))
      json_object_del(files_of(known), file);
  }
  json_object_set_new(known->root, "format", json_integer(BASELINE_FORMAT));
  tp_write_json(arena, known->path, known->root);
}
