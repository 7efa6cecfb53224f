/* Lets the kernel oracle call the tuned kernels. Shared by the tests and the fuzz targets. */
#ifndef TP_TESTS_KERNELS_ADAPTER_H
#define TP_TESTS_KERNELS_ADAPTER_H

#include <tileproof/contract.h>
#include <tileproof/kernels.h>

typedef struct adapter {
  tp_isa isa;
  int threads;
  bool prepacks; /* A plain matmul goes through tp_weights. */
  /* Filled by the calls: how many had their inner loop in `isa`, and which rows of the microkernel
   * table ran, as bits. */
  uint64_t calls_on_isa, microkernels_run;
} adapter;

/* A tp_kernel_callback, whose `user` is an adapter. */
tp_status call_tuned_kernel(const tp_kernel_call *call, void *user);

/* Everything that the tuned kernels promise for `op` on these types. */
tp_contract tuned_contract(tp_contract_op op, tp_dtype a, tp_dtype b, tp_dtype c);

typedef struct type_triple {
  tp_dtype a, b, c;
} type_triple;

enum { PRODUCT_TYPE_COUNT = 9 };
extern const type_triple product_types[PRODUCT_TYPE_COUNT];

bool isa_runs(tp_isa isa);

#endif
