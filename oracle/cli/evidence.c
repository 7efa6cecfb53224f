#include "cli/evidence.h"

#include "harness/files.h"
#include "harness/process.h"

#include <string.h>
#include <tileproof/npy.h>

enum { COUNTEREXAMPLE_FORMAT = 1, MAX_FOLDER_NAME = 48 };

typedef struct {
  tp_arena arena;
  cli_evidence *evidence;
  const char *purpose, *smtlib;
  const cli_comparison *comparison;
  tp_array *input;
  json_t *record;
} writing;

/* Reports the first failure, after which nothing more is written. */
static void attempt(writing *w, void (*write)(void *)) {
  cli_evidence *evidence = w->evidence;
  /* A context of its own, since obligations arrive while the command's is in use. */
  cli run = *evidence->run;
  if (evidence->has_failed) return;
  evidence->has_failed = true;
  if (tp_context_create(&run.ctx) != TP_OK) {
    cli_error(&run, "out of memory");
    return;
  }
  w->arena.ctx = run.ctx;
  const tp_status status = tp_protect(run.ctx, write, w);
  evidence->has_failed = status != TP_OK;
  if (evidence->has_failed) cli_library_error(&run, status);
  tp_array_destroy(w->input);
  tp_arena_release(&w->arena);
  tp_context_destroy(run.ctx);
}

static void write_obligation(void *argument) {
  writing *w = argument;
  const char *folder = w->evidence->smt_folder;
  if (w->evidence->obligation_count++ == 0) folder_make(&w->arena, folder);
  const char *name =
      tp_format(&w->arena, "%05zu-%s.smt2", w->evidence->obligation_count, w->purpose);
  file_write(&w->arena, path_join(&w->arena, folder, name), w->smtlib);
}

void cli_save_obligation(void *user, const char *purpose, const char *smtlib) {
  attempt(&(writing){.evidence = user, .purpose = purpose, .smtlib = smtlib}, write_obligation);
}

/* The first counterexample goes in the folder itself, and each later one in a folder within. */
static void write_counterexample(void *argument) {
  writing *w = argument;
  tp_arena *arena = &w->arena;
  const tp_report *report = w->comparison->report;
  const char *name = tp_func_name(w->comparison->before), *folder = w->evidence->save_folder;
  if (w->evidence->saved_count++)
    folder = path_join(arena, folder,
                       tp_format(arena, "%zu-%s", w->evidence->saved_count,
                                 path_safe_name(arena, name, MAX_FOLDER_NAME)));
  folder_make(arena, folder);

  const char *after =
      strcmp(w->evidence->paths[1], "-") == 0 ? "after.mlir" : w->evidence->paths[1];
  tp_text replay = {.arena = arena};
  tp_append(&replay, "tileproof run %s --function %s", shell_quote(arena, after),
            shell_quote(arena, name));
  json_t *files = json_array();
  w->record = json_pack("{s:i, s:I, s:o, s:o}", "format", COUNTEREXAMPLE_FORMAT, "seed",
                        (json_int_t)w->evidence->run->seed, "function",
                        cli_json_comparison(w->comparison), "inputs", files);
  for (size_t i = 0; i < tp_report_input_count(report); i++) {
    const char *file = tp_format(arena, "input%zu.npy", i), *path = path_join(arena, folder, file);
    tp_propagate(arena->ctx, tp_report_input(arena->ctx, report, i, &w->input));
    tp_propagate(arena->ctx, tp_npy_write(arena->ctx, path, w->input));
    tp_array_destroy(w->input);
    w->input = NULL;
    json_array_append_new(files, json_string(file));
    tp_append(&replay, " --input %s", shell_quote(arena, path));
  }
  json_object_set_new(w->record, "replay", cli_json_text(tp_text_string(&replay)));
  file_write_json(arena, path_join(arena, folder, "counterexample.json"), w->record);
  json_object_del(w->record, "function");
  json_object_set_new(w->record, "folder", cli_json_text(folder));
}

json_t *cli_save_evidence(cli_evidence *evidence, const cli_comparison *comparison) {
  if (!evidence->save_folder || comparison->status != CLI_FAULT) return NULL;
  writing w = {.evidence = evidence, .comparison = comparison};
  attempt(&w, write_counterexample);
  if (!evidence->has_failed) return w.record;
  json_decref(w.record);
  return NULL;
}
