/* Reading MLIR text. */
#ifndef TILEPROOF_MODULE_H
#define TILEPROOF_MODULE_H

#include <stdbool.h>
#include <tileproof/context.h>
#include <tileproof/dtype.h>

TP_BEGIN_DECLS

/* All the functions of one file: every `// -----` chunk and every nested module. */
typedef struct tp_module tp_module;
/* A function with a body. Owned by its module. */
typedef struct tp_func tp_func;

/* Parses `size` bytes, which are copied. `name` is the file name that diagnostics show.
 * Malformed text fails with TP_INVALID_INPUT. An op that tileproof does not know is no failure
 * here: using the function that holds it is TP_UNSUPPORTED. */
TP_API TP_MUST_USE tp_status tp_module_parse(tp_context *ctx, const char *name, const char *text,
                                             size_t size, tp_module **out_module);
/* As tp_module_parse() on a file's contents. The path "-" is standard input. */
TP_API TP_MUST_USE tp_status tp_module_read(tp_context *ctx, const char *path,
                                            tp_module **out_module);
TP_API void tp_module_destroy(tp_module *module);

/* Functions in the order of the text. NULL past the end. */
TP_API size_t tp_module_func_count(const tp_module *module);
TP_API const tp_func *tp_module_func(const tp_module *module, size_t position);
/* The first function with this tp_func_name(), or NULL. */
TP_API const tp_func *tp_module_find(const tp_module *module, const char *name);
/* The function of `module` that corresponds to `func` of another module, or NULL. Names decide.
 * Where a name repeats in either file, so do the chunk and the enclosing modules. The only function
 * of an executable may have been renamed. */
TP_API const tp_func *tp_module_counterpart(const tp_module *module, const tp_func *func);

/* The symbol, without `@` or quotes. */
TP_API const char *tp_func_name(const tp_func *func);
/* Which `// -----` chunk holds the function, from 0. */
TP_API size_t tp_func_chunk(const tp_func *func);
/* The line of its definition, from 1. */
TP_API size_t tp_func_line(const tp_func *func);
/* Compilers may inline or delete a private function. */
TP_API bool tp_func_is_private(const tp_func *func);

/* The names of the ops that tileproof models, such as "linalg.pack". NULL past the end. Positions
 * may change between releases. */
TP_API const char *tp_supported_op(size_t position);

TP_END_DECLS

#endif
