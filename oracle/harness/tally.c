#include "harness/tally.h"

#include "base/table.h"

void tp_tally_add(json_t *tally, const char *name, json_int_t amount) {
  json_t *valid = tp_json_text(name);
  name = json_string_value(valid);
  json_object_set_new(tally, name, json_integer(tp_json_count(tally, name) + amount));
  json_decref(valid);
}

void tp_tally_merge(json_t *tally, json_t *more) {
  const char *name;
  json_t *count;
  json_object_foreach(more, name, count) tp_tally_add(tally, name, json_integer_value(count));
}

json_t *tp_tally_rank(json_t *tally, const char *label) {
  json_t *ranked = json_array(), *count;
  const char *name;
  json_object_foreach(tally, name, count) {
    size_t at = json_array_size(ranked);
    while (at && tp_json_count(json_array_get(ranked, at - 1), "count") < json_integer_value(count))
      at--;
    json_array_insert_new(ranked, at, json_pack("{s:s, s:O}", label, name, "count", count));
  }
  return ranked;
}

void tp_tally_describe(tp_text *text, json_t *tally, const char *heading, size_t limit) {
  if (!json_object_size(tally)) return;
  tp_append(text, "%s\n", heading);
  tp_table shown = {.arena = text->arena};
  for (size_t i = 0; i < json_object_size(tally) && i < limit; i++) {
    const char *name, *highest = NULL;
    json_t *count;
    json_object_foreach(tally, name, count) {
      const bool is_higher = !highest || json_integer_value(count) > tp_json_count(tally, highest);
      if (is_higher && !tp_table_get_at(&shown, name)) highest = name;
    }
    tp_table_entry_at(&shown, highest)->value = highest;
    tp_append(text, "%7lld  %s\n", tp_json_count(tally, highest), highest);
  }
}

json_int_t tp_tally_of(const json_t *tally, tp_verdict verdict) {
  return tp_json_count(tally, tp_verdict_name(verdict));
}

enum { ALWAYS_SHOWN = 4 };
static const tp_verdict shown_order[] = {TP_PROVED,        TP_TESTED,         TP_REFUTED,
                                         TP_NOT_MODELLED,  TP_UNDECIDED,      TP_COMPILER_CRASH,
                                         TP_COMPILER_HANG, TP_INVALID_OUTPUT, TP_REJECTED,
                                         TP_BAD_INPUT,     TP_UNCHANGED,      TP_SKIPPED};

json_t *tp_tally_verdicts(const json_t *tally) {
  json_t *all = json_object();
  for (size_t i = 0; i < TP_COUNT(shown_order); i++)
    tp_tally_add(all, tp_verdict_name(shown_order[i]), tp_tally_of(tally, shown_order[i]));
  return all;
}

void tp_tally_describe_verdicts(tp_text *text, const json_t *tally) {
  for (size_t i = 0; i < TP_COUNT(shown_order); i++) {
    const json_int_t count = tp_tally_of(tally, shown_order[i]);
    if (i < ALWAYS_SHOWN || count)
      tp_append(text, "%s%lld %s", i ? ", " : "", count, tp_verdict_name(shown_order[i]));
  }
  tp_append(text, "\n");
}
