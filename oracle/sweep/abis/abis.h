/* The library interfaces that `tileproof test` can call. */
#ifndef TP_CLI_ABIS_H
#define TP_CLI_ABIS_H

#include <tileproof/contract.h>

/* The `user` of an ABI's callback. */
typedef struct cli_target {
  const char *path, *symbol;
  void (*function)(void);
  bool tries_all_spellings;
} cli_target;

typedef struct cli_abi {
  const char *name;
  tp_dtype a_type, b_type, c_type;
  uint64_t flags;
  tp_kernel_callback call;
  int64_t least_k;
} cli_abi;

/* NULL if there is none of that name. */
const cli_abi *cli_find_abi(const char *name);

/* Sets target->function. Returns NULL, or why not. */
const char *cli_load_target(cli_target *target);

#endif
