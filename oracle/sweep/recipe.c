#include "sweep/recipe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REPLAY_VERSION "v1"

typedef struct {
  const char *name;
  const char *const *words; /* Ends in NULL. */
} spelling;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const spelling params[TP_P_LAYOUT] = {
    [TP_P_BATCH] = {.name = "batch"},
    [TP_P_HEADS] = {.name = "heads"},
    [TP_P_GROUP] = {.name = "group"},
    [TP_P_M] = {.name = "m"},
    [TP_P_N] = {.name = "n"},
    [TP_P_K] = {.name = "k"},
    [TP_P_KEYS] = {.name = "keys"},
    [TP_P_TILE] = {.name = "tile0"},
    [TP_P_TILE + 1] = {.name = "tile1"},
    [TP_P_TILE + 2] = {.name = "tile2"},
    [TP_P_TILE + 3] = {.name = "tile3"},
    [TP_P_FILL] = {"fill",
                   WORDS("small", "integers", "positive", "extremes", "sparse", "mantissa-a",
                         "mantissa-b", "mixed", "mantissa-alpha", "mantissa-beta", "mantissa-c",
                         "subnormal", "nan", "infinity", "fractions", "selection", "mean", "rising",
                         "shifted", "large-values")},
    [TP_P_ALPHA] = {"alpha", WORDS("1", "2", "-1", "-4", "0.5", "-0.25", "0")},
    [TP_P_BETA] = {"beta", WORDS("0", "1", "2", "-1", "0.5", "-1.5", "3")},
    [TP_P_A_ZERO] = {.name = "a.zero"},
    [TP_P_B_ZERO] = {.name = "b.zero"},
    [TP_P_OFFSET] = {"offset", WORDS("none", "one", "by-row", "by-column")},
    [TP_P_GEOMETRY] = {.name = "geometry"},
    [TP_P_PADDING] = {.name = "padding"},
    [TP_P_MASK] = {"mask", WORDS("none", "boolean", "additive")},
    [TP_P_PATTERN] = {"pattern", WORDS("open", "random", "leading", "trailing", "window", "blocks",
                                       "empty-rows")},
    [TP_P_CAUSAL] = {.name = "causal"},
    [TP_P_SCALE] = {"scale", WORDS("1", "half", "2", "third", "rsqrt")},
    [TP_P_NAN_OUTPUT] = {.name = "nan-output"},
    [TP_P_NAN_GAPS] = {.name = "nan-gaps"},
    [TP_P_DIRTY] = {.name = "dirty"},
    [TP_P_REPEAT] = {.name = "repeat"},
};

static const spelling layout_params[TP_LAYOUT_PARAM_COUNT] = {
    [TP_TRANSPOSED] = {.name = "transposed"},
    [TP_INTERLEAVED] = {.name = "interleaved"},
    [TP_BROADCAST] = {.name = "broadcast"},
    [TP_INNER_GAP] = {.name = "inner-gap"},
    [TP_ROW_GAP] = {.name = "row-gap"},
    [TP_BATCH_GAP] = {.name = "batch-gap"},
    [TP_ROW_ROUND] = {.name = "row-round"},
    [TP_PLACE] = {"place", WORDS("aligned", "end", "start")},
    [TP_SHIFT] = {.name = "shift"},
};

enum { NAME_SIZE = 32 };

static spelling spelling_of(int param) {
  if (param == TP_P_SEED) return (spelling){.name = "seed"};
  if (param < TP_P_LAYOUT) return params[param];
  return layout_params[(param - TP_P_LAYOUT) % TP_LAYOUT_PARAM_COUNT];
}

static void name_of(int param, char out_name[NAME_SIZE]) {
  static const char *const prefixes[TP_ROLE_COUNT] = {"a.", "b.", "c.", "v.", "extra."};
  const bool is_layout = param >= TP_P_LAYOUT && param != TP_P_SEED;
  (void)snprintf(out_name, NAME_SIZE, "%s%s",
                 is_layout ? prefixes[(param - TP_P_LAYOUT) / TP_LAYOUT_PARAM_COUNT] : "",
                 spelling_of(param).name);
}

const char *tp_param_word(int param, int64_t value) {
  const char *const *words = spelling_of(param).words;
  for (int64_t i = 0; words && words[i]; i++)
    if (i == value) return words[i];
  return NULL;
}

double tp_param_number(const tp_recipe *recipe, int param) {
  static const double alphas[TP_ALPHA_COUNT] = {1, 2, -1, -4, 0.5, -0.25, 0};
  static const double betas[TP_BETA_COUNT] = {0, 1, 2, -1, 0.5, -1.5, 3};
  return (param == TP_P_ALPHA ? alphas : betas)[recipe->of[param]];
}

void tp_append_param(tp_text *text, int param, int64_t value) {
  char name[NAME_SIZE];
  name_of(param, name);
  const char *word = tp_param_word(param, value);
  if (word)
    tp_append(text, "%s=%s", name, word);
  else
    tp_append(text, "%s=%" PRId64, name, value);
}

const char *tp_recipe_text(tp_arena *arena, const tp_recipe *recipe, const tp_recipe *most) {
  tp_text text = {.arena = arena};
  tp_append(&text, REPLAY_VERSION);
  for (int param = 0; param < TP_PARAM_COUNT; param++) {
    if (!(param < TP_SIZE_PARAM_COUNT ? most : recipe)->of[param]) continue;
    tp_append(&text, ",");
    tp_append_param(&text, param, recipe->of[param]);
  }
  return tp_text_string(&text);
}

static bool spells(const char *text, size_t length, const char *word) {
  return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool parse_value(int param, const char *text, size_t length, int64_t *out_value) {
  const char *const *words = spelling_of(param).words;
  if (words) {
    for (*out_value = 0; words[*out_value]; ++*out_value)
      if (spells(text, length, words[*out_value])) return true;
    return false;
  }
  char *end;
  errno = 0;
  *out_value = strtoll(text, &end, 10);
  return length && end == text + length && !errno;
}

static bool parse_item(const char *item, size_t length, tp_recipe *recipe, tp_recipe *given) {
  const size_t name_length = strcspn(item, "=");
  for (int param = 0; name_length < length && param < TP_PARAM_COUNT; param++) {
    char name[NAME_SIZE];
    name_of(param, name);
    if (!spells(item, name_length, name)) continue;
    given->of[param] = 1;
    return parse_value(param, item + name_length + 1, length - name_length - 1, &recipe->of[param]);
  }
  return false;
}

tp_recipe tp_recipe_parse(tp_context *ctx, const char *line, tp_recipe *out_given) {
  static const char separators[] = ", \t\r\n";
  tp_recipe recipe = {0};
  *out_given = recipe;
  for (int param = 0; param < TP_SIZE_PARAM_COUNT; param++) recipe.of[param] = 1;
  line += strspn(line, separators);
  size_t length = strcspn(line, separators);
  if (!spells(line, length, REPLAY_VERSION))
    tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "a replay line starts with " REPLAY_VERSION);
  for (;;) {
    line += length + strspn(line + length, separators);
    length = strcspn(line, separators);
    if (!length) return recipe;
    if (!parse_item(line, length, &recipe, out_given))
      tp_raise(ctx, TP_INVALID_INPUT, TP_NOWHERE, "cannot read '%.*s' in the replay line",
               length > 80 ? 80 : (int)length, line);
  }
}
