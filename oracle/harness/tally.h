/* Counts by name, held in a JSON object. */
#ifndef TP_HARNESS_TALLY_H
#define TP_HARNESS_TALLY_H

#include "base/text.h"
#include "verify/json.h"

void tp_tally_add(json_t *tally, const char *name, json_int_t amount);
void tp_tally_merge(json_t *tally, json_t *more);
/* [{`label`: name, "count": n}], from the highest count down. */
json_t *tp_tally_rank(json_t *tally, const char *label);
/* The highest counts under a heading; nothing if there are none. */
void tp_tally_describe(tp_text *text, json_t *tally, const char *heading, size_t limit);

/* For a tally of verdicts: one count, all of them by name, and "3 proved, 0 tested, ...". */
json_int_t tp_tally_of(const json_t *tally, tp_verdict verdict);
json_t *tp_tally_verdicts(const json_t *tally);
void tp_tally_describe_verdicts(tp_text *text, const json_t *tally);

#endif
