/* Flags that rule out NaN, infinity or a zero's sign matter only where inputs may be those. */
#include "mlir/reading.h"

#include <tileproof/verify.h>

typedef struct {
  const char *name;
  tp_status with_non_finite_inputs;
} flags;

static const flags rows[] = {{"none", TP_OK},          {"reassoc, contract", TP_OK},
                             {"fast", TP_UNSUPPORTED}, {"afn,nnan", TP_UNSUPPORTED},
                             {"ninf", TP_UNSUPPORTED}, {"nsz", TP_UNSUPPORTED}};

static tp_module *negation(tp_arena *scratch, const char *fastmath) {
  return parse_or_fail(scratch, tp_format(scratch,
                                          "func.func @f(%%x: f32) -> f32 {\n"
                                          "  %%0 = arith.negf %%x fastmath<%s> : f32\n"
                                          "  return %%0 : f32\n}",
                                          fastmath));
}

static void is_checked_only_where_it_is_modelled(void **state) {
  const flags *row = *state;
  tp_arena *scratch = open_scratch();
  tp_module *sides[] = {negation(scratch, "none"), negation(scratch, row->name)};
  for (size_t run = 0; run < 4; run++) {
    tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
    options.flags = run < 2 ? 0 : TP_VERIFY_NON_FINITE;
    tp_report *report;
    const tp_status status = tp_verify(scratch->ctx, tp_module_func(sides[run % 2], 0),
                                       tp_module_func(sides[1 - run % 2], 0), &options, &report);
    assert_int_equal(status, options.flags ? row->with_non_finite_inputs : TP_OK);
    if (status != TP_OK) assert_message_has(tp_context_diagnostic(scratch->ctx), "fastmath");
    tp_report_destroy(report);
  }
  tp_module_destroy(sides[0]);
  tp_module_destroy(sides[1]);
  close_scratch(scratch);
}

int main(void) {
  return RUN_ROWS(rows, is_checked_only_where_it_is_modelled);
}
