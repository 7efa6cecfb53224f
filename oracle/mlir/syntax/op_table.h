/* The ops that tileproof knows. Each file of ops defines an array of rows that ends in {0}, and
 * has a line in op_tables.def. */
#ifndef TP_MLIR_SYNTAX_OP_TABLE_H
#define TP_MLIR_SYNTAX_OP_TABLE_H

#include "mlir/syntax/ir.h"

struct tp_parser;
struct tp_lowering;

/* What an op may do with the memrefs among its operands. */
typedef enum tp_memory_use {
  TP_TAKES_NO_BUFFERS,
  TP_READS_BUFFERS, /* Or only passes them on, or makes views. */
  TP_NAMES_GLOBAL,  /* Its result is a global's buffer. */
  TP_WRITES_BUFFERS,
  TP_WRITES_INITS, /* Those after its inputs. */
  TP_FREES_BUFFERS,
  TP_MAY_DO_ANYTHING, /* To globals too. */
} tp_memory_use;

/* The `code` of a terminator that has successors. */
enum { TP_BRANCHES = 1 };

typedef struct tp_op_def {
  const char *name;
  /* Reads the custom form from after the name, and adds the results with tp_add_result(). */
  void (*parse)(struct tp_parser *p, tp_operation *op);
  /* Checks the op and sets its results. NULL for a terminator, which its parent lowers. */
  void (*lower)(struct tp_lowering *l, const tp_operation *op);
  /* Checked before `lower` is called, as is that every operand and result type is modelled.
   * `regions` is the most that the op may have: tp_op_region() reports a missing one. */
  unsigned operands, regions;
  bool is_variadic;     /* `operands` is only the least number. */
  bool takes_any_types; /* Skips the check that types are modelled. */
  tp_memory_use memory;
  bool names_global; /* In its attribute `global` or `name`, or by a pointer. */
  /* Whether `lower` takes this op of the row for one without a model (lower/opaque.h). May be NULL.
   */
  bool (*lacks_model)(const tp_operation *op);
  /* For rows that share their functions. */
  int code;
  const void *data;
  /* The properties that `lower` models or may ignore, separated by spaces. Any other property
   * (`<{...}>` in generic form) but operandSegmentSizes makes the function unsupported. */
  const char *properties;
} tp_op_def;

#define OP_TABLE(dialect, rows) extern const tp_op_def rows[];
#include "mlir/dialects/op_tables.def"
#undef OP_TABLE

/* NULL for an unknown op. */
const tp_op_def *tp_find_op(const char *name);

/* The row of every op in generic form that has no model (lower/opaque.h). */
extern const tp_op_def tp_opaque_op;

#endif
