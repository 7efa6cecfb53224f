#include "cli/arrays.h"
#include "cli/commands.h"

#include <stdlib.h>
#include <tileproof/number.h>
#include <tileproof/run.h>
#include <tileproof/signature.h>

enum { MOST_SHOWN = 256 };

static void print_result(const tp_execution *execution, size_t position, const char *path) {
  const tp_array *array = tp_execution_result(execution, position);
  const size_t count = tp_array_count(array), rank = tp_array_rank(array);
  const size_t undefined = tp_execution_undefined_count(execution, position);
  printf("result %zu: ", position);
  cli_print_type(array);
  if (undefined) printf(", %zu undefined elements", undefined);
  if (path) printf(", written to %s", path);
  if (!path && count > MOST_SHOWN) printf(", too large to show; give --output");
  putchar('\n');
  const size_t width = rank ? (size_t)tp_array_shape(array)[rank - 1] : 1;
  for (size_t i = 0; count <= MOST_SHOWN && i < count; i++) {
    char text[TP_ELEMENT_TEXT_SIZE];
    tp_element_text(tp_array_dtype(array), tp_array_data(array), i, text);
    printf("%s%s%s", i % width ? " " : "  ", text, (i + 1) % width ? "" : "\n");
  }
}

static json_t *json_result(const tp_execution *execution, size_t position, const char *path) {
  const tp_array *array = tp_execution_result(execution, position);
  json_t *object = cli_json_type(array);
  json_object_set_new(object, "undefined",
                      json_integer((json_int_t)tp_execution_undefined_count(execution, position)));
  if (path) json_object_set_new(object, "file", tp_json_text(path));
  if (tp_array_count(array) > MOST_SHOWN) return object;
  json_t *values = json_array();
  for (size_t i = 0; i < tp_array_count(array); i++) {
    char text[TP_ELEMENT_TEXT_SIZE];
    tp_element_text(tp_array_dtype(array), tp_array_data(array), i, text);
    json_t *number = json_loads(text, JSON_DECODE_ANY, NULL); /* JSON has no NaN or infinity. */
    json_array_append_new(values, number ? number : json_string(text));
  }
  json_object_set_new(object, "values", values);
  return object;
}

static cli_exit report(const cli *run, const tp_func *func, const tp_execution *execution,
                       const cli_strings *outputs) {
  const tp_diagnostic *violation = tp_execution_undefined_behaviour(execution);
  const size_t count = tp_execution_result_count(execution);
  if (!violation && outputs->count && outputs->count != count)
    return cli_error(run, "@%s has %zu results, but --output was given %zu times",
                     tp_func_name(func), count, outputs->count);
  for (size_t i = 0; outputs->count && i < count; i++) {
    const cli_exit status =
        cli_write_array(run, outputs->items[i], tp_execution_result(execution, i));
    if (status != CLI_PASSED) return status;
  }

  json_t *results = run->json ? json_array() : NULL;
  for (size_t i = 0; i < count; i++) {
    const char *path = outputs->count ? outputs->items[i] : NULL;
    if (results)
      json_array_append_new(results, json_result(execution, i, path));
    else
      print_result(execution, i, path);
  }
  if (results)
    cli_print_json(run, json_pack("{s:o, s:o, s:o*}", "function", tp_json_text(tp_func_name(func)),
                                  "results", results, "undefined_behaviour",
                                  violation ? tp_json_diagnostic(violation) : NULL));
  else if (violation)
    cli_print_diagnostic(stdout, "undefined behaviour", violation);
  return violation ? CLI_FAULT : CLI_PASSED;
}

static cli_exit execute(const cli *run, const char *name, const cli_strings *input_paths,
                        const cli_strings *output_paths) {
  tp_module *module = NULL;
  const tp_func *func = NULL;
  cli_arrays inputs = {0};
  tp_execution *execution = NULL;
  cli_exit status = cli_open_function(run, name, &module, &func);
  if (status == CLI_PASSED)
    status = cli_read_arrays(run, input_paths, func, tp_func_argument_dtype, &inputs);
  if (status == CLI_PASSED) {
    const tp_status ran =
        tp_run(run->ctx, func, (const tp_array *const *)inputs.items, inputs.count, &execution);
    status =
        ran == TP_OK ? report(run, func, execution, output_paths) : cli_library_error(run, ran);
  }
  tp_execution_destroy(execution);
  cli_destroy_arrays(&inputs);
  tp_module_destroy(module);
  return status;
}

cli_exit cli_run(cli *run, int argc, char **argv) {
  const char *name = NULL;
  cli_strings inputs = {0}, outputs = {0};
  const cli_option options[] = {
      {"function", "NAME", "the function to run, if the file has several", .text = &name},
      {"input", "FILE.npy", "the next argument; may be repeated", .texts = &inputs},
      {"output", "FILE.npy", "where the next result goes; may be repeated", .texts = &outputs},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILE.mlir",
      .description = "Evaluates a function on .npy inputs, and prints results of up to 256 "
                     "elements.\nUndefined behaviour is status 1.\n",
      .example = "tileproof run matmul.mlir --input a.npy --input b.npy --output c.npy",
      .options = options,
      .min_operands = 1,
      .max_operands = 1};
  cli_exit status;
  if (cli_parse(run, &syntax, argc, argv, &status)) status = execute(run, name, &inputs, &outputs);
  free(inputs.items);
  free(outputs.items);
  return status;
}
