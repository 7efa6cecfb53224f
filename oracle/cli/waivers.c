#include "cli/waivers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1 };

static bool read_fault(json_t *fault, tp_waiver *out_waiver) {
  return json_unpack(fault, "{s:s, s:s}", "key", &out_waiver->key, "replay", &out_waiver->replay) ==
         0;
}

static bool are_valid(json_t *kernels) {
  bool is_valid = json_is_object(kernels);
  for (void *at = json_object_iter(kernels); at; at = json_object_iter_next(kernels, at)) {
    json_t *faults = json_object_iter_value(at);
    is_valid &= json_is_array(faults);
    for (size_t i = 0; i < json_array_size(faults); i++)
      is_valid &= read_fault(json_array_get(faults, i), &(tp_waiver){0});
  }
  return is_valid;
}

cli_exit cli_read_waivers(const cli *run, cli_waivers *waivers, bool may_be_missing) {
  FILE *file = waivers->path ? fopen(waivers->path, "rb") : NULL;
  if (!file && waivers->path && !(may_be_missing && errno == ENOENT))
    return cli_error(run, "cannot read %s: %s", waivers->path, strerror(errno));
  if (!file) return waivers->kernels = json_object(), CLI_PASSED;
  /* Editors may have added a byte order mark. */
  char mark[3];
  if (fread(mark, 1, sizeof mark, file) != sizeof mark ||
      memcmp(mark, "\xEF\xBB\xBF", sizeof mark) != 0)
    (void)fseek(file, 0, SEEK_SET);
  json_error_t error;
  json_t *whole = json_loadf(file, JSON_REJECT_DUPLICATES, &error);
  (void)fclose(file);
  if (!whole)
    return cli_error(run, "%s:%d:%d: %s", waivers->path, error.line, error.column, error.text);
  const json_int_t format = json_integer_value(json_object_get(whole, "kernel_baseline"));
  waivers->kernels = json_incref(json_object_get(whole, "kernels"));
  json_decref(whole);
  if (format > FORMAT) return cli_error(run, "%s was written by a later release", waivers->path);
  if (format != FORMAT || !are_valid(waivers->kernels))
    return cli_error(run, "%s is no baseline of tileproof test", waivers->path);
  return CLI_PASSED;
}

cli_exit cli_write_waivers(const cli *run, const cli_waivers *waivers) {
  json_t *whole = json_pack("{s:i, s:O}", "kernel_baseline", FORMAT, "kernels", waivers->kernels);
  const tp_status status = tp_json_save(run->ctx, waivers->path, whole);
  json_decref(whole);
  return status == TP_OK ? CLI_PASSED : cli_library_error(run, status);
}

cli_exit cli_choose_waivers(const cli *run, cli_waivers *waivers, const char *kernel,
                            tp_sweep_options *options) {
  json_t *faults = json_object_get(waivers->kernels, kernel);
  free(waivers->chosen);
  options->waiver_count = json_array_size(faults);
  options->waivers = waivers->chosen = calloc(options->waiver_count + 1, sizeof *waivers->chosen);
  if (!waivers->chosen) return cli_error(run, "out of memory");
  for (size_t i = 0; i < options->waiver_count; i++)
    (void)read_fault(json_array_get(faults, i), &waivers->chosen[i]);
  return CLI_PASSED;
}

void cli_record_waivers(cli_waivers *waivers, const char *kernel, const tp_sweep_report *report) {
  json_t *faults = json_array();
  const tp_kernel_fault *fault;
  for (size_t i = 0; (fault = tp_sweep_fault(report, i)); i++)
    json_array_append_new(faults, json_pack("{s:s, s:s, s:s}", "key", fault->key, "replay",
                                            fault->replay, "evidence", fault->evidence));
  json_object_set_new(waivers->kernels, kernel, faults);
  if (!tp_sweep_fault(report, 0)) json_object_del(waivers->kernels, kernel);
}

void cli_release_waivers(cli_waivers *waivers) {
  json_decref(waivers->kernels);
  free(waivers->chosen);
}
