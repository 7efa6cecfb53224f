/* OpenBLAS, oneDNN and MKL, loaded at run time so that the benchmark builds without them. */
#ifndef TP_KERNELS_BENCH_PEERS_H
#define TP_KERNELS_BENCH_PEERS_H

#include "bench.h"

/* Loads what is installed, set to one thread and to no more than `isa`, and describes it. */
peers *load_peers(tp_isa isa, json_t *versions);

/* c = a times b, all dense and row-major; b may be stored as its transpose. */
typedef struct product {
  tp_dtype a_type, b_type, c_type;
  int64_t m, n, k;
  void *a, *b, *c;
  bool b_transposed;
  bool is_prepacked; /* Each side may pack b its own way before the race. */
} product;

/* Gives each way in which the peers can compute `p`, which must outlive them. */
enum { MOST_PEERS = 5 };
int enter_peers(const peers *libraries, const product *p, contender *out_contenders);
void release_peers(contender *contenders, int count);

#endif
