#include <stdio.h>
#include <tileproof/verify.h>

int main(int argc, char **argv) {
  tp_context *ctx;
  if (argc != 3 || tp_context_create(&ctx) != TP_OK) return 2;
  tp_module *before = NULL, *after = NULL;
  tp_report *report = NULL;
  tp_status status = tp_module_read(ctx, argv[1], &before);
  if (status == TP_OK) status = tp_module_read(ctx, argv[2], &after);

  const tp_func *first = status == TP_OK ? tp_module_func(before, 0) : NULL;
  const tp_func *second = first ? tp_module_counterpart(after, first) : NULL;
  if (second) status = tp_verify(ctx, first, second, NULL, &report);

  if (report)
    printf("%s\n%s", tp_diagnostic_message(tp_report_summary(report)), tp_report_details(report));
  else
    puts(status == TP_OK ? "nothing to compare"
                         : tp_diagnostic_message(tp_context_diagnostic(ctx)));
  const int verdict = report ? (int)tp_report_verdict(report) : 2;
  tp_report_destroy(report);
  tp_module_destroy(after);
  tp_module_destroy(before);
  tp_context_destroy(ctx);
  return verdict;
}
