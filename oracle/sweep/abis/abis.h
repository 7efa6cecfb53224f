/* The interfaces of real libraries. Their types and constants are declared here from the libraries'
 * headers, so that nothing is needed to build them. */
#ifndef TP_SWEEP_ABIS_ABIS_H
#define TP_SWEEP_ABIS_ABIS_H

#include "base/context.h"

#include <tileproof/abi.h>

typedef void tp_function_address(void);

enum { TP_MAX_ABI_FUNCTIONS = 32 };

/* The `user` of an interface's callback. */
typedef struct tp_loaded {
  const struct tp_abi_row *row;
  tp_function_address *functions[TP_MAX_ABI_FUNCTIONS];
  bool tries_all_spellings;
  /* What a callback keeps from call to call. */
  void *handles[2];
  void *packed; /* From malloc(). */
  uint64_t weights_id;
} tp_loaded;

typedef struct tp_abi_row {
  tp_abi_kernel kernel;
  tp_kernel_callback call;
  /* The functions that it needs, ending in NULL. If this is NULL, the one that it is named after.
   */
  const char *const *symbols;
  int variant; /* For the callback. */
} tp_abi_row;

#define TP_ABI_CONTRACT(operation, a, b, c, ...)                                                   \
  (&(const tp_contract){.size = sizeof(tp_contract),                                               \
                        .op = TP_CONTRACT_##operation,                                             \
                        .a_type = a,                                                               \
                        .b_type = b,                                                               \
                        .c_type = c,                                                               \
                        __VA_ARGS__})

#define TP_GEMM_FLAGS                                                                              \
  (TP_SUPPORTS_TRANSPOSED_A | TP_SUPPORTS_TRANSPOSED_B | TP_SUPPORTS_PADDED_STRIDES |              \
   TP_SUPPORTS_ALPHA | TP_SUPPORTS_BETA)

/* Each ends at a NULL `call`. */
extern const tp_abi_row tp_blas_rows[], tp_dnnl_gemm_rows[], tp_dnnl_primitive_rows[],
    tp_ggml_rows[];

tp_status tp_status_of_dnnl(int status);

/* Whether this call spells its transposes in the other way that a library takes. */
static inline bool tp_uses_other_spelling(const tp_kernel_call *call, const tp_loaded *library) {
  return library->tries_all_spellings && (call->m + call->n + call->k) % 2;
}

#endif
