#include "sweep/family.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const switches[] = {"nan-output", "nan-gaps", "dirty", "repeat"};
static const char *const layout_names[TP_LAYOUT_PARAM_COUNT] = {
    "transposed", "interleaved", "broadcast", "inner-gap", "row-gap",
    "batch-gap",  "row-round",   "place",     "shift"};
static const char *const places[] = {"aligned", "end", "start", NULL};

enum { NAME_SIZE = 48 };

/* "" for a parameter that the family lacks. */
static void name_of(const tp_family *family, int param, char out_name[NAME_SIZE]) {
  const char *name = "seed", *prefix = "";
  if (param == TP_P_FILL) {
    name = "fill";
  } else if (param < TP_FAMILY_PARAM_COUNT) {
    name = family->params[param].name;
  } else if (param < TP_P_LAYOUT) {
    name = switches[param - TP_FAMILY_PARAM_COUNT];
  } else if (param < TP_P_SEED) {
    prefix = family->operands[(param - TP_P_LAYOUT) / TP_LAYOUT_PARAM_COUNT].prefix;
    name = layout_names[(param - TP_P_LAYOUT) % TP_LAYOUT_PARAM_COUNT];
  }
  out_name[0] = '\0';
  if (name && prefix)
    (void)snprintf(out_name, NAME_SIZE, "%s%s%s", prefix, *prefix ? "." : "", name);
}

/* NULL unless the parameter has a word for this value. */
static const char *word_of(const tp_family *family, int param, int64_t value) {
  if (param == TP_P_FILL)
    return (uint64_t)value < family->fill_count ? family->fills[value].name : NULL;
  const bool is_place = param >= TP_P_LAYOUT && param < TP_P_SEED &&
                        (param - TP_P_LAYOUT) % TP_LAYOUT_PARAM_COUNT == TP_PLACE;
  const char *const *words = is_place ? places : NULL;
  if (param < TP_FAMILY_PARAM_COUNT) words = family->params[param].words;
  for (int64_t i = 0; words && words[i]; i++)
    if (i == value) return words[i];
  return NULL;
}

void tp_append_param(tp_text *text, const tp_terms *terms, int param, int64_t value) {
  char name[NAME_SIZE];
  name_of(terms->family, param, name);
  const char *word = word_of(terms->family, param, value);
  if (word)
    tp_append(text, "%s=%s", name, word);
  else
    tp_append(text, "%s=%" PRId64, name, value);
}

const char *tp_recipe_text(tp_arena *arena, const tp_terms *terms, const tp_sweep_recipe *recipe) {
  tp_text text = {.arena = arena};
  tp_append(&text, TP_REPLAY_VERSION);
  for (int param = 0; param < TP_PARAM_COUNT; param++) {
    if (!(param < TP_SIZE_PARAM_COUNT ? &terms->most : recipe)->of[param]) continue;
    tp_append(&text, ",");
    tp_append_param(&text, terms, param, recipe->of[param]);
  }
  return tp_text_string(&text);
}

static bool spells(const char *text, size_t length, const char *word) {
  return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool parse_value(const tp_family *family, int param, const char *text, size_t length,
                        int64_t *out_value) {
  if (word_of(family, param, 0)) {
    for (*out_value = 0; word_of(family, param, *out_value); ++*out_value)
      if (spells(text, length, word_of(family, param, *out_value))) return true;
    return false;
  }
  char *end;
  errno = 0;
  *out_value = strtoll(text, &end, 10);
  return length && end == text + length && !errno;
}

static bool parse_item(const tp_family *family, const char *item, size_t length,
                       tp_sweep_recipe *recipe, bool *is_given) {
  const size_t name_length = strcspn(item, "=");
  for (int param = 0; name_length && name_length < length && param < TP_PARAM_COUNT; param++) {
    char name[NAME_SIZE];
    name_of(family, param, name);
    if (!spells(item, name_length, name)) continue;
    is_given[param] = true;
    return parse_value(family, param, item + name_length + 1, length - name_length - 1,
                       &recipe->of[param]);
  }
  return false;
}

/* Sizes that the line lacks are 1. */
static tp_sweep_recipe parse(tp_context *ctx, const tp_family *family, const char *line,
                             bool *is_given) {
  static const char separators[] = ", \t\r\n";
  tp_sweep_recipe recipe = {0};
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) recipe.of[param] = 1;
  line += strspn(line, separators);
  size_t length = strcspn(line, separators);
  if (!spells(line, length, TP_REPLAY_VERSION))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "a replay line starts with " TP_REPLAY_VERSION);
  for (;;) {
    line += length + strspn(line + length, separators);
    length = strcspn(line, separators);
    if (!length) return recipe;
    if (!parse_item(family, line, length, &recipe, is_given))
      tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "cannot read '%.*s' in the replay line",
               length > 80 ? 80 : (int)length, line);
  }
}

tp_sweep_recipe tp_recipe_of_replay(tp_arena *arena, const tp_terms *terms, const char *line) {
  bool is_given[TP_PARAM_COUNT] = {0};
  const tp_sweep_recipe written = parse(arena->ctx, terms->family, line, is_given);
  tp_sweep_recipe recipe = written;
  tp_recipe_conform(terms, &recipe);
  for (int param = 0; param < TP_PARAM_COUNT; param++) {
    if (!is_given[param] || recipe.of[param] == written.of[param]) continue;
    tp_text item = {.arena = arena};
    tp_append_param(&item, terms, param, written.of[param]);
    tp_raise(arena->ctx, TP_INVALID_INPUT, TP_NOWHERE,
             "the contract does not allow %s in this replay line", item.chars);
  }
  return recipe;
}
