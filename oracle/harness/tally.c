#include "harness/tally.h"

#include "harness/outcome.h"

json_int_t tally_get(const json_t *tally, const char *name) {
  return json_integer_value(json_object_get(tally, name));
}

void tally_add(json_t *tally, const char *name, json_int_t amount) {
  json_t *valid = tp_json_text(name);
  name = json_string_value(valid);
  json_object_set_new(tally, name, json_integer(tally_get(tally, name) + amount));
  json_decref(valid);
}

void tally_merge(json_t *tally, json_t *more) {
  const char *name;
  json_t *count;
  json_object_foreach(more, name, count) tally_add(tally, name, json_integer_value(count));
}

json_t *tally_rank(json_t *tally, const char *label) {
  json_t *ranked = json_array(), *count;
  const char *name;
  json_object_foreach(tally, name, count) {
    size_t at = json_array_size(ranked);
    while (at && tally_get(json_array_get(ranked, at - 1), "count") < json_integer_value(count))
      at--;
    json_array_insert_new(ranked, at, json_pack("{s:s, s:O}", label, name, "count", count));
  }
  return ranked;
}

void tally_print(json_t *tally, const char *heading, size_t limit) {
  json_t *ranked = tally_rank(tally, "name");
  if (json_array_size(ranked)) printf("%s\n", heading);
  for (size_t i = 0; i < json_array_size(ranked) && i < limit; i++) {
    const json_t *row = json_array_get(ranked, i);
    printf("%7lld  %s\n", tally_get(row, "count"), json_string_value(json_object_get(row, "name")));
  }
  json_decref(ranked);
}

/* The first four are always shown. */
static const outcome_kind shown_order[OUTCOME_KIND_COUNT] = {
    OUTCOME_PROVED, OUTCOME_TESTED,         OUTCOME_REFUTED,  OUTCOME_UNSUPPORTED, OUTCOME_CRASH,
    OUTCOME_HANG,   OUTCOME_INVALID_OUTPUT, OUTCOME_REJECTED, OUTCOME_BAD_INPUT,   OUTCOME_SKIPPED};

json_t *tally_outcomes(const json_t *tally) {
  json_t *all = json_object();
  for (size_t i = 0; i < OUTCOME_KIND_COUNT; i++)
    tally_add(all, outcome_name(shown_order[i]), tally_get(tally, outcome_name(shown_order[i])));
  return all;
}

void tally_print_outcomes(const json_t *tally) {
  for (size_t i = 0; i < OUTCOME_KIND_COUNT; i++) {
    const char *name = outcome_name(shown_order[i]);
    if (i < 4 || tally_get(tally, name))
      printf("%s%lld %s", i ? ", " : "", tally_get(tally, name), name);
  }
  putchar('\n');
}
