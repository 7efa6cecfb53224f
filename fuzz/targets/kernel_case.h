/* What the fuzz targets of the tuned kernels share. */
#ifndef TP_FUZZ_TARGETS_KERNEL_CASE_H
#define TP_FUZZ_TARGETS_KERNEL_CASE_H

#include "../../tests/kernels/adapter.h"

#include <stdio.h>
#include <stdlib.h>
#include <tileproof/case.h>

/* The first bytes choose the op, the types and the path; the rest make the case. */
enum { CHOICE_BYTES = 3 };

/* Aborts unless the kernel agrees with the oracle's naive loops. */
static void fuzz_kernel(const tp_contract *contract, const uint8_t *data, size_t size) {
  adapter path = {.isa = (tp_isa)(data[2] % (TP_ISA_NEON_I8MM + 1)), .threads = 1};
  if (!isa_runs(path.isa)) path.isa = TP_ISA_BEST;
  tp_context *ctx;
  tp_case *drawn;
  tp_sweep_report *report;
  if (tp_context_create(&ctx) != TP_OK ||
      tp_case_from_bytes(ctx, contract, data + CHOICE_BYTES, size - CHOICE_BYTES, &drawn) !=
          TP_OK ||
      call_tuned_kernel(tp_case_call(drawn), &path) != TP_OK ||
      tp_case_judge(ctx, drawn, &report) != TP_OK)
    abort();
  if (tp_sweep_finding(report) != TP_FINDING_NONE) {
    fprintf(stderr, "%s: %s", tp_isa_name(path.isa), tp_sweep_text(report));
    abort();
  }
  tp_sweep_report_destroy(report);
  tp_case_destroy(drawn);
  tp_context_destroy(ctx);
}

#endif
