/* What `classify` says about one nest. The text is printed from the JSON, so the two agree. */
#ifndef TP_CLI_CLASSIFY_REPORT_H
#define TP_CLI_CLASSIFY_REPORT_H

#include "cli/cli.h"

#include <tileproof/map_proof.h>

typedef struct cli_classifier {
  tp_context *ctx;
  tp_batch_rule batch_rule;
  tp_map_options options;
  bool left_undecided; /* Set when a claim that either view holds gets no answer. */
} cli_classifier;

/* Adds the findings to `report`. */
tp_status cli_classify_nest(cli_classifier *classifier, const tp_nest *nest, json_t *report);
void cli_print_classification(const json_t *report);

#endif
