#include "cli/arrays.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tileproof/array_file.h>
#include <tileproof/npy.h>
#include <tileproof/number.h>

cli_exit cli_open_function(const cli *run, const char *name, tp_module **out_module,
                           const tp_func **out_func) {
  const char *path = run->operands[0];
  const tp_status status = tp_module_read(run->ctx, path, out_module);
  if (status != TP_OK) return cli_library_error(run, status);
  if (name) {
    *out_func = tp_module_find(*out_module, name + (name[0] == '@'));
    return *out_func ? CLI_PASSED : cli_error(run, "%s has no function called %s", path, name);
  }
  const size_t count = tp_module_func_count(*out_module);
  *out_func = NULL;
  for (size_t i = 0; i < count; i++) {
    const tp_func *func = tp_module_func(*out_module, i);
    if (count > 1 && tp_func_is_private(func)) continue;
    if (*out_func)
      return cli_error(run, "%s has several functions, such as @%s and @%s; give --function", path,
                       tp_func_name(*out_func), tp_func_name(func));
    *out_func = func;
  }
  return *out_func ? CLI_PASSED : cli_error(run, "%s has no public function with a body", path);
}

cli_exit cli_read_arrays(const cli *run, const cli_strings *paths, const tp_func *func,
                         tp_dtype (*dtype_of)(const tp_func *func, size_t position),
                         cli_arrays *out_arrays) {
  out_arrays->items = calloc(paths->count + 1, sizeof *out_arrays->items);
  if (!out_arrays->items) return cli_error(run, "out of memory");
  for (size_t i = 0; i < paths->count; i++, out_arrays->count++) {
    const tp_status status =
        tp_array_read(run->ctx, paths->items[i], dtype_of(func, i), &out_arrays->items[i]);
    if (status != TP_OK) return cli_library_error(run, status);
  }
  return CLI_PASSED;
}

void cli_destroy_arrays(cli_arrays *arrays) {
  for (size_t i = 0; i < arrays->count; i++) tp_array_destroy(arrays->items[i]);
  free(arrays->items);
}

cli_exit cli_write_array(const cli *run, const char *path, const tp_array *array) {
  const tp_status status = tp_npy_write(run->ctx, path, array);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

void cli_print_type(const tp_array *array) {
  printf("%s [", tp_dtype_name(tp_array_dtype(array)));
  for (size_t d = 0; d < tp_array_rank(array); d++)
    printf("%s%" PRId64, d ? ", " : "", tp_array_shape(array)[d]);
  putchar(']');
}

json_t *cli_json_type(const tp_array *array) {
  return json_pack("{s:s, s:o}", "type", tp_dtype_name(tp_array_dtype(array)), "shape",
                   tp_json_integers(tp_array_shape(array), tp_array_rank(array)));
}
