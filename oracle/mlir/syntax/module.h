/* A parsed file. */
#ifndef TP_MLIR_SYNTAX_MODULE_H
#define TP_MLIR_SYNTAX_MODULE_H

#include "mlir/syntax/ir.h"

enum { TP_MAX_SOURCE_SIZE = 1 << 30 };

/* The names defined in one `module`, or at the top of one chunk. */
typedef struct tp_symbols {
  const struct tp_symbols *outer;
  const char *name;     /* Of the module, or NULL. */
  bool renames_exports; /* An executable that exports a function under another name. */
  tp_table funcs;       /* Declarations too, which have no body. */
  tp_table others;      /* The names of its executables and modules. */
  tp_table counts;      /* To a tp_count_region, by the name of its function. */
  tp_table globals;     /* To a tp_global. */
  TP_LIST(const tp_func *) initializers, bodies; /* In the order of the text. */
  const tp_attrs *attrs;                         /* Of the module, or NULL. */
  tp_table resources, aliases;                   /* Of a chunk. */
} tp_symbols;

typedef TP_LIST(tp_func *) tp_funcs;

struct tp_module {
  tp_arena arena;
  tp_funcs funcs;
  tp_table by_name; /* To a tp_funcs. */
  tp_table by_path;
  int64_t vscale; /* By which the scalable sizes in its types are multiplied. */
};

/* Appends the functions of `source` that have bodies, and leaves their `path` unset. */
void tp_parse_file(tp_module *module, const tp_source *source);

/* The same function, from its text parsed again into `arena` for another `vscale`. */
const tp_func *tp_func_at_vscale(tp_arena *arena, const tp_func *func, int64_t vscale);

#endif
