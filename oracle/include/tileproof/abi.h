/* Sweeping a kernel that lies in a shared library, through an interface that tileproof knows.
 * docs/testing-kernels.md lists them. */
#ifndef TILEPROOF_ABI_H
#define TILEPROOF_ABI_H

#include <tileproof/sweep.h>

TP_BEGIN_DECLS

/* One contract of an interface. Later releases add fields at the end only. */
typedef struct tp_abi_kernel {
  const char *abi;  /* Such as "cblas_sgemm" or "ggml_mul_mat". */
  const char *name; /* Such as "q4_0"; "" if the interface has only one contract. */
  const tp_contract *contract;
} tp_abi_kernel;

/* Those of one interface are adjacent. NULL past the last. */
TP_API const tp_abi_kernel *tp_abi_kernel_at(size_t position);

/* Start from TP_LIBRARY_OPTIONS_INIT. Later releases add fields at the end only. */
typedef struct tp_library_options {
  size_t size;              /* sizeof(tp_library_options) */
  const char *symbol;       /* In place of the function that the interface is named after. */
  uint64_t assumed;         /* Flags to add to the contract, such as TP_ASSUMES_FINITE. */
  bool tries_all_spellings; /* Passes CblasConjTrans, and small letters, too. */
} tp_library_options;

#define TP_LIBRARY_OPTIONS_INIT                                                                    \
  { sizeof(tp_library_options), NULL, 0, false }

/* As tp_sweep(), on a kernel from tp_abi_kernel_at(). The library is loaded, and left loaded, in
 * each process that calls it, after any `prepare` of the options, whose `user` is not the caller's.
 * A library or a function that is missing is TP_INVALID_INPUT. NULL options mean the defaults. */
TP_API TP_MUST_USE tp_status tp_sweep_library(tp_context *ctx, const char *path,
                                              const tp_abi_kernel *kernel,
                                              const tp_library_options *library_options,
                                              const tp_sweep_options *options,
                                              tp_sweep_report **out_report);

/* Loads a plug-in into this process for good, and finds its entry, which a NULL `symbol` takes to
 * be `tileproof_plugin`. Fails with TP_INVALID_INPUT. */
TP_API TP_MUST_USE tp_status tp_plugin_load(tp_context *ctx, const char *path, const char *symbol,
                                            tp_plugin_entry **out_entry);

TP_END_DECLS

#endif
