#include "cli/dump.h"

#include "base/path.h"
#include "harness/pair.h"
#include "harness/passes.h"
#include "harness/pool.h"
#include "harness/tally.h"
#include "verify/json.h"

static const char *save(tp_arena *arena, const cli_dump_request *request, const pass_trail *trail) {
  if (!request->folder || trail->worst.kind != OUTCOME_REFUTED) return NULL;
  const char *folder = tp_path_join(
      arena, request->folder,
      tp_format(arena, "%s-line-%zu", tp_safe_name(arena, trail->function, 80), trail->line));
  pair_write(
      arena, folder,
      &(pair_record){.outcome = trail->worst,
                     .before = trail->before,
                     .after = trail->after,
                     .pass = trail->pass,
                     .origin = tp_format(arena, "@%s in %s", trail->function, request->log)});
  return folder;
}

static void print_trail(const cli_dump_request *request, const pass_trail *trail,
                        const char *saved) {
  const outcome *worst = &trail->worst;
  if (worst->kind <= OUTCOME_PROVED) {
    printf("%s: %s: @%s, over %zu pass%s\n", request->log, outcome_name(worst->kind),
           trail->function, trail->step_count, trail->step_count == 1 ? "" : "es");
    return;
  }
  printf("%s:%zu: %s: %s\n%s", request->log, trail->line, outcome_name(worst->kind), worst->message,
         worst->details);
  if (trail->pass)
    printf("  %s: %s\n", outcome_is_finding(worst->kind) ? "first pass at fault" : "pass",
           trail->pass);
  if (saved) printf("  saved in %s\n", saved);
}

static json_t *text_or_null(const char *text) {
  return text ? tp_json_text(text) : json_null();
}

static json_t *trail_json(const pass_trail *trail, const char *saved) {
  const bool has_culprit = trail->worst.kind > OUTCOME_PROVED;
  return json_pack(
      "{s:o, s:s, s:I, s:o, s:o, s:o, s:I, s:o}", "function", tp_json_text(trail->function),
      "outcome", outcome_name(trail->worst.kind), "passes", (json_int_t)trail->step_count,
      "message", tp_json_text(trail->worst.message), "details", tp_json_text(trail->worst.details),
      "pass", text_or_null(has_culprit ? trail->pass : NULL), "line", (json_int_t)trail->line,
      "saved", text_or_null(saved));
}

static cli_exit verify_dump(cli *run, tp_arena *arena, void *user) {
  const cli_dump_request *request = user;
  pass_log log = {0};
  if (request->input) TP_PUSH(arena, log, (pass_dump){.text = tp_read_text(arena, request->input)});
  pass_log_read(arena, tp_read_text(arena, request->log), &log);
  const pass_trails trails = pass_log_follow(arena, &log, request->function, request->options);
  const char **saved = TP_NEW_ARRAY(arena, const char *, trails.count);
  size_t compared = 0;
  for (size_t i = 0; i < trails.count; i++) {
    compared += trails.items[i].worst.kind != OUTCOME_SKIPPED;
    saved[i] = save(arena, request, &trails.items[i]);
  }
  if (!compared)
    return cli_error(
        run,
        "%s has no function in two dumps; make it with --mlir-print-ir-after-all, and give the "
        "compiler's input too",
        request->log);

  /* Without the input or a dump from before it, the first pass has nothing to be compared with. */
  const char *unchecked = log.items[0].pass;
  json_t *counts = json_object(), *results = json_array();
  cli_exit status = CLI_PASSED;
  for (size_t i = 0; i < trails.count; i++) {
    const pass_trail *trail = &trails.items[i];
    status = cli_worse(status, cli_accept(run, outcome_status(trail->worst.kind)));
    tally_add(counts, outcome_name(trail->worst.kind), 1);
    json_array_append_new(results, trail_json(trail, saved[i]));
    if (!run->json) print_trail(request, trail, saved[i]);
  }
  if (run->json)
    cli_print_json(run, json_pack("{s:I, s:o, s:o, s:O}", "seed", (json_int_t)run->seed,
                                  "unchecked_pass", text_or_null(unchecked), "counts",
                                  tally_outcomes(counts), "results", results));
  else
    tally_print_outcomes(counts);
  if (unchecked && !run->json)
    printf("note: the first pass, %s, is not checked; to check it, give the compiler's input too\n",
           unchecked);
  json_decref(counts);
  json_decref(results);
  return status;
}

cli_exit cli_verify_dump(cli *run, cli_dump_request *request) {
  return pool_command(run, verify_dump, request);
}
