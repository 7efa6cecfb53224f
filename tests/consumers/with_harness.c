#include <stdio.h>
#include <tileproof/gate.h>

/* with_harness FILE COMPILER ARGS... */
int main(int argc, char **argv) {
  tp_context *ctx;
  if (argc < 3 || tp_context_create(&ctx) != TP_OK) return 2;
  const char *paths[] = {argv[1], NULL};
  tp_gate_request request = TP_GATE_REQUEST_INIT;
  request.paths = paths;
  request.compiler = (const char *const *)argv + 2;

  tp_results *results;
  int status = 2;
  if (tp_gate(ctx, &request, NULL, &results) == TP_OK) {
    const tp_result *result;
    for (size_t i = 0; (result = tp_results_item(results, i)); i++)
      printf("%s: %s\n", result->name, tp_verdict_name(result->verdict));
    status = (int)tp_results_status(results);
  } else {
    puts(tp_diagnostic_message(tp_context_diagnostic(ctx)));
  }
  tp_results_destroy(results);
  tp_context_destroy(ctx);
  return status;
}
