#include "cli/arrays.h"
#include "cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tileproof/check.h>

enum { MAX_SIZES = 256 };

typedef struct {
  const cli *run;
  const char *folder;
  json_t *files;
} saving;

static cli_exit save(const saving *job, const char *set, const char *kind, size_t position,
                     const tp_array *array) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s%s%s%zu.npy", job->folder, set, *set ? "/" : "", kind,
               position) >= (int)sizeof path)
    return cli_error(job->run, "the name of the folder is too long");
  const cli_exit status = cli_write_array(job->run, path, array);
  if (status != CLI_PASSED) return status;
  if (job->run->json) {
    json_t *file = cli_json_type(array);
    json_object_update_new(file,
                           json_pack("{s:s, s:s, s:I, s:o}", "set", set, "kind", kind, "position",
                                     (json_int_t)position, "file", tp_json_text(path)));
    json_array_append_new(job->files, file);
  } else {
    printf("%s: ", path);
    cli_print_type(array);
    putchar('\n');
  }
  return CLI_PASSED;
}

static bool make_folders(const char *folder) {
  char path[PATH_MAX];
  for (size_t end = 1; end <= strlen(folder); end++) {
    if (folder[end] && folder[end] != '/') continue;
    (void)snprintf(path, sizeof path, "%.*s", (int)end, folder);
    if (mkdir(path, 0777) != 0 && errno != EEXIST) return false;
  }
  return true;
}

static cli_exit save_set(const saving *job, const tp_example *example) {
  const char *set = tp_example_name(example);
  char folder[PATH_MAX];
  (void)snprintf(folder, sizeof folder, "%s/%s", job->folder, set);
  if (!make_folders(folder))
    return cli_error(job->run, "cannot create %s: %s", folder, strerror(errno));
  cli_exit status = CLI_PASSED;
  for (size_t i = 0; !status && tp_example_input(example, i); i++)
    status = save(job, set, "input", i, tp_example_input(example, i));
  for (size_t i = 0; !status && tp_example_result(example, i); i++) {
    status = save(job, set, "expected", i, tp_example_result(example, i));
    if (!status && tp_example_bound(example, i))
      status = save(job, set, "bound", i, tp_example_bound(example, i));
  }
  return status;
}

static cli_exit save_all(const saving *job, const tp_func *func, const tp_example *example) {
  const cli *run = job->run;
  cli_exit status = CLI_PASSED;
  for (const tp_example *set = example; set && !status; set = tp_example_next(set))
    status = save_set(job, set);
  if (status) return status;
  const bool is_exact = tp_example_is_exact(example);
  if (run->json)
    cli_print_json(run, json_pack("{s:o, s:I, s:b, s:O}", "function",
                                  tp_json_text(tp_func_name(func)), "seed", (json_int_t)run->seed,
                                  "exact", is_exact, "files", job->files));
  else
    printf("%s (seed %" PRIu64 ")\n",
           is_exact
               ? "exact: every order of summation gives these results"
               : "not exact: no inputs were found that avoid rounding, so use `tileproof check`",
           run->seed);
  return CLI_PASSED;
}

/* sizes ::= (count | `?`) ([,x] sizes)? */
static bool parse_sizes(const char *text, int64_t *sizes, size_t *out_count) {
  for (char *end; *out_count < MAX_SIZES; text++) {
    errno = 0;
    if (*text == '?')
      sizes[(*out_count)++] = TP_DYNAMIC, text++;
    else if (*text >= '0' && *text <= '9')
      sizes[(*out_count)++] = strtoll(text, &end, 10), text = end;
    else
      return false;
    if (errno || (*text != ',' && *text != 'x')) return !errno && !*text;
  }
  return false;
}

static cli_exit write_inputs(const saving *job, const char *name, const char *size_text) {
  const cli *run = job->run;
  int64_t sizes[MAX_SIZES];
  size_t size_count = 0;
  if (!job->folder || !*job->folder)
    return cli_error(run, "give --out; see tileproof inputs --help");
  if (size_text && !parse_sizes(size_text, sizes, &size_count))
    return cli_error(run, "--sizes wants a list such as 64,?,32, not '%s'", size_text);
  tp_module *module = NULL;
  const tp_func *func = NULL;
  tp_example *example = NULL;
  cli_exit status = cli_open_function(run, name, &module, &func);
  if (status == CLI_PASSED) {
    const tp_status made =
        tp_example_create(run->ctx, func, run->seed, sizes, size_count, &example);
    status = made == TP_OK ? save_all(job, func, example) : cli_library_error(run, made);
  }
  tp_example_destroy(example);
  tp_module_destroy(module);
  return status;
}

cli_exit cli_inputs(cli *run, int argc, char **argv) {
  const char *name = NULL, *sizes = NULL;
  saving job = {.run = run, .files = json_array()};
  const cli_option options[] = {
      {"out", "DIR", "where inputN.npy and expectedN.npy go", .text = &job.folder},
      {"function", "NAME", "the function, if the file has several", .text = &name},
      {"sizes", "LIST", "the arguments' dynamic sizes in order, with ? to leave one open",
       .text = &sizes},
      {0}};
  const cli_syntax syntax = {
      .usage = "FILE.mlir --out DIR",
      .description =
          "Writes inputs on which a function's results are the same in every order of\n"
          "summation, and those results, for a compiler or device to be compared with.\n"
          "Each folder in DIR is one more set, which shows operands that are narrowed.\n",
      .example = "tileproof inputs matmul.mlir --out data --sizes 100,300",
      .options = options,
      .min_operands = 1,
      .max_operands = 1};
  cli_exit status;
  if (cli_parse(run, &syntax, argc, argv, &status)) status = write_inputs(&job, name, sizes);
  json_decref(job.files);
  return status;
}
