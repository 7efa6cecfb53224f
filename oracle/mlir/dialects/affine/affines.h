/* Affine expressions that are written on values, as in `%m[%i + 1, symbol(%n)]`. */
#ifndef TP_MLIR_DIALECTS_AFFINE_AFFINES_H
#define TP_MLIR_DIALECTS_AFFINE_AFFINES_H

#include "mlir/syntax/parser.h"

/* Each use of a value becomes an operand of `op` and a dim of the map. */
typedef struct tp_inline_map {
  tp_affine_operands operands; /* First, for the reader's callback. */
  tp_parser *parser;
  tp_operation *op;
  size_t first_operand;
  TP_LIST(const tp_affine_expr *) results;
} tp_inline_map;

tp_inline_map tp_begin_inline_map(tp_parser *p, tp_operation *op);
/* Reads a list of results in `brackets`, or with NULL just one. Gives how many. */
size_t tp_parse_inline_results(tp_inline_map *map, const char *brackets);
/* Stores the map as the attribute `name`. */
void tp_end_inline_map(tp_inline_map *map, const char *name);

#endif
