#include "mlir/syntax/op_table.h"

#include <string.h>

static const struct {
  const char *prefix;
  const tp_op_def *rows;
} tables[] = {
#define OP_TABLE(prefix, rows) {prefix, rows},
#include "mlir/dialects/op_tables.def"
#undef OP_TABLE
};

const tp_op_def *tp_find_op(const char *name) {
  for (size_t i = 0; i < TP_COUNT(tables); i++) {
    if (strncmp(name, tables[i].prefix, strlen(tables[i].prefix)) != 0) continue;
    for (const tp_op_def *row = tables[i].rows; row->name; row++)
      if (strcmp(row->name, name) == 0) return row;
  }
  return NULL;
}

const char *tp_supported_op(size_t position) {
  for (size_t i = 0; i < TP_COUNT(tables); i++)
    for (const tp_op_def *row = tables[i].rows; row->name; row++)
      if (position-- == 0) return row->name;
  return NULL;
}
