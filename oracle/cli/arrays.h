/* What `run`, `check` and `inputs` share: one function of a file, and arrays in .npy files. */
#ifndef TP_CLI_ARRAYS_H
#define TP_CLI_ARRAYS_H

#include "cli/cli.h"

#include <tileproof/array.h>
#include <tileproof/module.h>

/* These return CLI_PASSED, or the status to exit with after reporting why. */

/* Reads the command's operand. Without a `name`, the file must have one public function. The
 * caller destroys the module, even after a failure. */
cli_exit cli_open_function(const cli *run, const char *name, tp_module **out_module,
                           const tp_func **out_func);

/* Start from {0}. */
typedef struct cli_arrays {
  tp_array **items;
  size_t count;
} cli_arrays;

/* `dtype_of` is tp_func_argument_dtype() or tp_func_result_dtype(). */
cli_exit cli_read_arrays(const cli *run, const cli_strings *paths, const tp_func *func,
                         tp_dtype (*dtype_of)(const tp_func *func, size_t position),
                         cli_arrays *out_arrays);
void cli_destroy_arrays(cli_arrays *arrays);

cli_exit cli_write_array(const cli *run, const char *path, const tp_array *array);

/* "f32 [2, 3]" */
void cli_print_type(const tp_array *array);
/* {"type", "shape"} */
json_t *cli_json_type(const tp_array *array);

#endif
