#include "cli/classify_report.h"
#include "cli/commands.h"
#include "cli/shapes.h"

#include <stdlib.h>
#include <string.h>
#include <tileproof/structured.h>

typedef struct arguments {
  cli_strings maps, operands;
  const char *iterators, *batch_rule;
} arguments;

/* `parallel,reduction`, or just `p,r`. Returns how many, or SIZE_MAX. */
static size_t read_iterators(const char *at, tp_iterator out_types[TP_MAP_MAX_DIMS]) {
  size_t count = 0;
  for (size_t length; (length = strcspn(at += strspn(at, ", "), ", ")) > 0; at += length) {
    tp_iterator type = TP_PARALLEL;
    while (tp_iterator_name(type) && strncmp(at, tp_iterator_name(type), length) != 0) type++;
    if (!tp_iterator_name(type) || count == TP_MAP_MAX_DIMS) return SIZE_MAX;
    out_types[count++] = type;
  }
  return count;
}

static cli_exit make_nest(cli *run, const arguments *given, tp_map **maps, tp_nest **out_nest) {
  const size_t count = given->maps.count;
  tp_status status = TP_OK;
  for (size_t i = 0; i < count && status == TP_OK; i++)
    status = tp_map_parse(run->ctx, given->maps.items[i], &maps[i]);
  if (status != TP_OK) return cli_library_error(run, status);
  tp_iterator iterators[TP_MAP_MAX_DIMS];
  if (given->iterators && read_iterators(given->iterators, iterators) != tp_map_dim_count(maps[0]))
    return cli_error(run, "--iterators wants parallel, reduction or window for each of %zu loops",
                     tp_map_dim_count(maps[0]));
  cli_operand_types types;
  if (given->operands.count && !cli_read_operand_types(run, &given->operands, count, &types))
    return CLI_BAD_INPUT;
  status = tp_nest_create(run->ctx, (const tp_map *const *)maps, count,
                          given->iterators ? iterators : NULL, out_nest);
  if (status == TP_OK && given->operands.count)
    status = tp_nest_set_types(run->ctx, *out_nest, types.types);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

static cli_exit classify_maps(cli *run, const arguments *given, cli_classifier *classifier) {
  if (given->maps.count > CLI_MAX_OPERANDS)
    return cli_error(run, "give three maps for a contraction, or four (Q, K, V, O) for attention");
  tp_map *maps[CLI_MAX_OPERANDS] = {0};
  tp_nest *nest = NULL;
  json_t *report = json_object();
  cli_exit result = make_nest(run, given, maps, &nest);
  if (result == CLI_PASSED) {
    const tp_status status = cli_classify_nest(classifier, nest, report);
    if (status != TP_OK)
      result = cli_library_error(run, status);
    else if (run->json)
      cli_print_json(run, json_incref(report));
    else
      cli_print_classification(report);
  }
  json_decref(report);
  tp_nest_destroy(nest);
  for (size_t i = 0; i < CLI_MAX_OPERANDS; i++) tp_map_destroy(maps[i]);
  return result;
}

/* Appends to the lists `ops` and `unsupported` of `whole`. */
static tp_status classify_function(const cli *run, const tp_func *func, cli_classifier *classifier,
                                   json_t *whole) {
  tp_structured_ops *ops;
  tp_status status = tp_structured_ops_find(run->ctx, func, &ops);
  for (size_t i = 0; status == TP_OK && i < tp_structured_ops_count(ops); i++) {
    const tp_diagnostic *place = tp_structured_ops_place(ops, i);
    const tp_nest *nest = tp_structured_ops_nest(ops, i);
    if (!nest) {
      json_array_append_new(json_object_get(whole, "unsupported"), tp_json_diagnostic(place));
      if (!run->json) cli_print_diagnostic(stdout, "unsupported", place);
      continue;
    }
    json_t *report = json_pack("{s:o, s:o, s:I, s:I}", "function", tp_json_text(tp_func_name(func)),
                               "op", tp_json_text(tp_diagnostic_message(place)), "line",
                               (json_int_t)tp_diagnostic_line(place), "column",
                               (json_int_t)tp_diagnostic_column(place));
    status = cli_classify_nest(classifier, nest, report);
    json_array_append_new(json_object_get(whole, "ops"), report);
    if (status != TP_OK || run->json) continue;
    printf("%s:%zu:%zu: %s\n", tp_diagnostic_file(place), tp_diagnostic_line(place),
           tp_diagnostic_column(place), tp_diagnostic_message(place));
    cli_print_classification(report);
    putchar('\n');
  }
  tp_structured_ops_destroy(ops);
  return status;
}

static cli_exit classify_file(cli *run, cli_classifier *classifier) {
  const char *path = run->operands[0];
  json_t *whole = json_pack("{s:o, s:[], s:[]}", "file", tp_json_text(path), "ops", "unsupported");
  tp_module *module;
  tp_status status = tp_module_read(run->ctx, path, &module);
  for (size_t i = 0; status == TP_OK && i < tp_module_func_count(module); i++)
    status = classify_function(run, tp_module_func(module, i), classifier, whole);
  tp_module_destroy(module);
  cli_exit result =
      json_array_size(json_object_get(whole, "unsupported")) ? CLI_UNSUPPORTED : CLI_PASSED;
  if (status != TP_OK)
    result = cli_library_error(run, status);
  else if (run->json)
    cli_print_json(run, json_incref(whole));
  else if (json_array_size(json_object_get(whole, "ops")) == 0)
    printf("%s: no structured ops\n", path);
  json_decref(whole);
  return result;
}

static cli_exit classify(cli *run, const arguments *given, cli_classifier *classifier) {
  static const char *const rules[] = {"current", "2024-11", "2024-05"};
  while (strcmp(given->batch_rule, rules[classifier->batch_rule]) != 0)
    if (classifier->batch_rule++ == TP_BATCH_RULE_2024_05)
      return cli_error(run, "--batch-rule wants current, 2024-11 or 2024-05");
  const bool describes_nest = given->maps.count || given->operands.count || given->iterators;
  if (run->operand_count ? describes_nest : given->maps.count == 0)
    return cli_error(run, "give either a FILE, or a --map for each operand");
  const cli_exit result =
      run->operand_count ? classify_file(run, classifier) : classify_maps(run, given, classifier);
  return cli_worse(result, classifier->left_undecided ? CLI_TESTED : CLI_PASSED);
}

cli_exit cli_classify(cli *run, int argc, char **argv) {
  arguments given = {.batch_rule = "current"};
  cli_classifier classifier = {.ctx = run->ctx, .options = TP_MAP_OPTIONS_INIT};
  const cli_option options[] = {
      {"map", "MAP", "an operand's map: A, B and C, or Q, K, V and O", .texts = &given.maps},
      {"iterators", "LIST", "such as p,p,r (default: what the last map lacks is reduced)",
       .text = &given.iterators},
      {"operand", "TYPE", "each operand's type, such as 6x24xbf16, for the packed forms",
       .texts = &given.operands},
      {"batch-rule", "RULE", "attention's: current (default), 2024-11 or 2024-05",
       .text = &given.batch_rule},
      {"timeout", "SECONDS", "for each proof (default 10)",
       .seconds = &classifier.options.timeout_seconds},
      {0}};
  const cli_syntax syntax = {
      .usage = "[FILE]",
      .description = "Says what each structured op of an MLIR file is, or what some indexing maps\n"
                     "are: upstream's answer, beside the one that Z3 proves.\n",
      .example = "tileproof classify --map '(m,n,k) -> (m,k)' --map '(m,n,k) -> (k,n)' \\\n"
                 "    --map '(m,n,k) -> (m,n)'",
      .options = options,
      .max_operands = 1};
  cli_exit result;
  if (cli_parse(run, &syntax, argc, argv, &result)) result = classify(run, &given, &classifier);
  free(given.maps.items);
  free(given.operands.items);
  return result;
}
