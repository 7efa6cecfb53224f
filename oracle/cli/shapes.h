/* Lists of sizes and types, as `classify` and `layout` read and print them. */
#ifndef TP_CLI_SHAPES_H
#define TP_CLI_SHAPES_H

#include "cli/cli.h"

#include <tileproof/nest.h>

/* Reads a whole number, or `?` as TP_DYNAMIC, and moves *at past it. */
bool cli_read_size(const char **at, int64_t *out_size);

enum { CLI_MAX_OPERANDS = 4 };

typedef struct cli_operand_types {
  tp_operand_type types[CLI_MAX_OPERANDS];
  int64_t shapes[CLI_MAX_OPERANDS][TP_MAP_MAX_DIMS];
} cli_operand_types;

/* Reads `count` types such as `6x?xbf16`, with or without `tensor<>`. False after reporting. */
bool cli_read_operand_types(const cli *run, const cli_strings *texts, size_t count,
                            cli_operand_types *out_types);

/* With null for a dynamic size. */
json_t *cli_json_sizes(const int64_t *sizes, size_t count);
/* Prints the integers of a JSON array, with `?` for null. Returns the width. */
int cli_print_sizes(const json_t *sizes, const char *separator);
/* {"maps", "iterators"} */
json_t *cli_json_nest(const tp_nest *nest);
void cli_print_nest(const json_t *nest);

#endif
