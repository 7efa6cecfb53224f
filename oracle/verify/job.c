#include "verify/job.h"

#include <string.h>

struct tp_results {
  tp_arena storage;
  tp_verdict status;
  TP_LIST(tp_result) items;
  const char *summary, *json, *error;
};

tp_status tp_module_set_add(tp_module_set *set, const char *name, const char *text,
                            const tp_module **out_module) {
  tp_context *ctx = set->arena->ctx;
  TP_PUSH(set->arena, set->modules, NULL);
  tp_module **slot = &set->modules.items[set->modules.count - 1];
  const tp_status status =
      text ? tp_module_parse(ctx, name, text, strlen(text), slot) : tp_module_read(ctx, name, slot);
  *out_module = *slot;
  return status;
}

void tp_module_set_release(tp_module_set *set) {
  while (set->modules.count) tp_module_destroy(set->modules.items[--set->modules.count]);
}

json_t *tp_job_hold(tp_job *job, json_t *value) {
  if (json_array_append_new(job->held, value) != 0)
    tp_raise(job->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
  return value;
}

tp_verdict tp_job_status_of(const tp_job *job, tp_verdict verdict) {
  return job->options.accepted & TP_VERDICT_BIT(verdict) ? TP_PROVED : tp_verdict_status(verdict);
}

void tp_job_add(tp_job *job, tp_result result, tp_verdict status) {
  tp_arena *storage = &job->results->storage;
  const char **strings[] = {&result.file,  &result.name, &result.message,   &result.pass,
                            &result.saved, &result.text, &result.annotation};
  for (size_t i = 0; i < TP_COUNT(strings); i++)
    *strings[i] = *strings[i] ? tp_strdup(storage, *strings[i]) : "";
  result.fails = status != TP_PROVED;
  job->status = tp_verdict_worse(job->status, status);
  TP_PUSH(storage, job->results->items, result);
  if (job->options.on_result) job->options.on_result(job->options.user, &result);
}

void tp_job_progress(const tp_job *job, double fraction, const char *label) {
  if (job->options.on_progress) job->options.on_progress(job->options.user, fraction, label);
}

void tp_job_warn(const tp_job *job, const char *message) {
  if (job->options.on_warning) job->options.on_warning(job->options.user, message);
}

typedef struct {
  tp_job job;
  const tp_job_kind *kind;
  const void *request;
  const tp_job_options *options;
} job_call;

static void run(void *argument) {
  job_call *call = argument;
  tp_job *job = &call->job;
  tp_read_options(job->ctx, &job->options, sizeof job->options, call->options);
  if (call->kind->timeout_seconds > 0) job->verify.timeout_seconds = call->kind->timeout_seconds;
  tp_read_options(job->ctx, &job->verify, sizeof job->verify, job->options.verify);
  tp_check_cancelled(job->ctx);

  tp_arena storage = {.ctx = job->ctx};
  tp_results *results = job->results = TP_NEW(&storage, tp_results);
  results->storage = storage;
  job->report = tp_job_hold(
      job, json_pack("{s:i, s:s}", "schema", TP_JSON_SCHEMA, "command", call->kind->command));
  call->kind->body(job, call->request);

  results->status = job->status;
  results->summary = tp_strdup(&results->storage, tp_text_string(&job->summary));
  results->json = tp_json_dump(&results->storage, job->report, JSON_INDENT(2));
  results->error = job->error ? tp_strdup(&results->storage, job->error) : NULL;
}

tp_status tp_job_run(tp_context *ctx, const tp_job_kind *kind, const void *request,
                     const tp_job_options *options, tp_results **out_results) {
  tp_arena arena = {.ctx = ctx};
  job_call call = {{.ctx = ctx,
                    .arena = &arena,
                    .modules = {.arena = &arena},
                    .options = TP_JOB_OPTIONS_INIT,
                    .verify = TP_VERIFY_OPTIONS_INIT,
                    .status = TP_PROVED,
                    .summary = {.arena = &arena},
                    .held = json_array()},
                   kind,
                   request,
                   options};
  const tp_status status = tp_protect(ctx, run, &call);
  json_decref(call.job.held);
  tp_module_set_release(&call.job.modules);
  tp_arena_release(&arena);
  if (status != TP_OK) tp_results_destroy(call.job.results);
  *out_results = status == TP_OK ? call.job.results : NULL;
  return status;
}

void tp_results_destroy(tp_results *results) {
  if (results) tp_arena_release(&results->storage);
}

tp_verdict tp_results_status(const tp_results *results) {
  return results->status;
}

const tp_result *tp_results_item(const tp_results *results, size_t position) {
  return position < results->items.count ? &results->items.items[position] : NULL;
}

const char *tp_results_summary(const tp_results *results) {
  return results->summary;
}

const char *tp_results_json(const tp_results *results) {
  return results->json;
}

const char *tp_results_error(const tp_results *results) {
  return results->error;
}
