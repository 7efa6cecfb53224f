#include "verify/evidence.h"

#include "base/file.h"
#include "base/path.h"
#include "verify/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <tileproof/npy.h>

enum { COUNTEREXAMPLE_FORMAT = 1, MAX_FOLDER_NAME = 48 };

/* It is called from within tp_verify(), so it only notes a failure. */
static void save_obligation(void *user, const char *purpose, const char *smtlib) {
  tp_evidence *evidence = user;
  if (evidence->error) return;
  char *path = evidence->failed_path;
  const int length = snprintf(path, sizeof evidence->failed_path, "%s/%05zu-%s.smt2",
                              evidence->request.smt_folder, ++evidence->obligation_count, purpose);
  evidence->error = length < (int)sizeof evidence->failed_path
                        ? tp_write_file(path, &(tp_bytes){smtlib, strlen(smtlib)}, 1)
                        : ENAMETOOLONG;
}

void tp_evidence_open(tp_evidence *evidence, tp_job *job, const tp_compare_request *request) {
  *evidence = (tp_evidence){.job = job, .request = TP_COMPARE_REQUEST_INIT};
  tp_read_options(job->ctx, &evidence->request, sizeof evidence->request, request);
  const char **only = &evidence->request.function;
  if (*only && **only == '@') ++*only;
  if (!evidence->request.smt_folder) return;
  tp_make_folder(job->arena, evidence->request.smt_folder);
  job->verify.on_obligation = save_obligation;
  job->verify.user = evidence;
}

void tp_evidence_check(const tp_evidence *evidence) {
  if (evidence->error)
    tp_raise_io(evidence->job->ctx, "write", evidence->failed_path, evidence->error);
}

static void save_input(tp_context *ctx, const tp_report *report, size_t argument,
                       const char *path) {
  tp_array *input;
  tp_propagate(ctx, tp_report_input(ctx, report, argument, &input));
  const tp_status status = tp_npy_write(ctx, path, input);
  tp_array_destroy(input);
  tp_propagate(ctx, status);
}

static bool fails_alone(tp_job *job, const tp_report *report) {
  const tp_module *modules[2];
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++) {
    const char *text = tp_report_layer_text(report, side);
    if (!text || tp_module_set_add(&job->modules, "layer", text, &modules[side]) != TP_OK)
      return false;
  }
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = job->verify.timeout_seconds;
  tp_report *own;
  const tp_status status = tp_verify(job->ctx, tp_module_func(modules[TP_BEFORE], 0),
                                     tp_module_func(modules[TP_AFTER], 0), &options, &own);
  const bool fails = status == TP_OK && tp_report_fault(own) == TP_FAULT_VALUE;
  tp_report_destroy(own);
  tp_check_cancelled(job->ctx);
  return fails;
}

/* Returns the command that verifies it, or NULL. */
static const char *save_layer(tp_job *job, const tp_report *report, const char *folder) {
  tp_arena *arena = job->arena;
  if (!fails_alone(job, report)) return NULL;
  tp_make_folder(arena, folder = tp_path_join(arena, folder, "layer"));
  const char *paths[2];
  for (tp_side side = TP_BEFORE; side <= TP_AFTER; side++)
    paths[side] = tp_write_text(
        arena, tp_path_join(arena, folder, side == TP_BEFORE ? "before.mlir" : "after.mlir"),
        tp_report_layer_text(report, side));
  return tp_format(arena, "tileproof verify %s %s", tp_shell_quote(arena, paths[TP_BEFORE]),
                   tp_shell_quote(arena, paths[TP_AFTER]));
}

/* The first counterexample goes in the folder itself, and each later one in a folder within. */
json_t *tp_save_counterexample(tp_evidence *evidence, const tp_report *report, json_t *entry) {
  tp_job *job = evidence->job;
  tp_arena *arena = job->arena;
  const char *name = tp_json_field(entry, "name"), *folder = evidence->request.save_folder;
  if (evidence->saved_count++)
    folder = tp_path_join(arena, folder,
                          tp_format(arena, "%zu-%s", evidence->saved_count,
                                    tp_safe_name(arena, name, MAX_FOLDER_NAME)));
  tp_make_folder(arena, folder);

  const char *after = evidence->request.after;
  tp_text replay = {.arena = arena};
  tp_append(&replay, "tileproof run %s --function %s",
            strcmp(after, "-") == 0 ? "after.mlir" : tp_shell_quote(arena, after),
            tp_shell_quote(arena, name));
  json_t *record =
      tp_job_hold(job, json_pack("{s:i, s:I, s:O, s:[]}", "format", COUNTEREXAMPLE_FORMAT, "seed",
                                 (json_int_t)job->verify.seed, "function", entry, "inputs"));
  bool is_huge = false;
  for (size_t i = 0; i < tp_report_input_count(report); i++)
    is_huge |= tp_report_input_is_huge(report, i);
  for (size_t i = 0; !is_huge && i < tp_report_input_count(report); i++) {
    const char *file = tp_format(arena, "input%zu.npy", i);
    const char *path = tp_path_join(arena, folder, file);
    save_input(job->ctx, report, i, path);
    json_array_append_new(json_object_get(record, "inputs"), json_string(file));
    tp_append(&replay, " --input %s", tp_shell_quote(arena, path));
  }
  tp_json_set_text(record, "replay", is_huge ? NULL : replay.chars);
  tp_json_set_text(record, "layer", save_layer(job, report, folder));
  tp_write_json(arena, tp_path_join(arena, folder, "counterexample.json"), record);
  json_object_del(record, "function");
  tp_json_set_text(record, "folder", folder);
  return record;
}
