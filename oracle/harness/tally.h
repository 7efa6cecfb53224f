/* Counts by name, held in a JSON object. */
#ifndef TP_HARNESS_TALLY_H
#define TP_HARNESS_TALLY_H

#include "cli/cli.h"

json_int_t tally_get(const json_t *tally, const char *name);
void tally_add(json_t *tally, const char *name, json_int_t amount);
void tally_merge(json_t *tally, json_t *more);
/* [{`label`: name, "count": n}], from the highest count down. */
json_t *tally_rank(json_t *tally, const char *label);
/* The highest counts under a heading; nothing if there are none. */
void tally_print(json_t *tally, const char *heading, size_t limit);

/* For a tally of outcomes: all of them by name, and "3 proved, 0 tested, ...". */
json_t *tally_outcomes(const json_t *tally);
void tally_print_outcomes(const json_t *tally);

#endif
