#include "my_sgemm.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <tileproof/cmocka.h>

static tp_status run(const tp_kernel_call *call, void *user) {
  (void)user;
  my_sgemm(call->m, call->n, call->k, call->a.data, call->b.data, call->c.data);
  return TP_OK;
}

static void sgemm_is_right(void **state) {
  (void)state;
  const tp_contract contract = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = 0.05;
  tp_assert_kernel_with(&contract, run, NULL, &options);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(sgemm_is_right)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
