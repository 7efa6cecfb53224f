/* The two ways to multiply, and what their entry points share. */
#ifndef TP_KERNELS_MATMUL_PRODUCT_H
#define TP_KERNELS_MATMUL_PRODUCT_H

#include "tensor/tensor.h"

typedef struct tpk_product {
  tpk_call call;
  tpk_tensor lhs, rhs, out;
  bool accumulate;
} tpk_product;

/* Checks all but the shapes. */
tp_status tpk_product_begin(tpk_product *product, const tp_strided *lhs, const tp_strided *rhs,
                            const tp_strided *out, tp_store_mode store, tp_launch *launch);

/* The type in which products of `input` are summed. */
tp_dtype tpk_sum_type(tp_dtype input);

/* Does the work if there is nothing to multiply, and says whether that was so. */
bool tpk_finish_if_empty(const tpk_product *product);

/* Runs `multiply` on a dense stand-in of the sum type for an output that a microkernel cannot
 * write, and then copies that to the output. */
tp_status tpk_multiply_staged(const tpk_product *product,
                              tp_status (*multiply)(const tpk_product *product));

/* For a TPK_BIASED kernel: points `args` to its bias, which is computed into `storage`. */
void tpk_compute_bias(const tpk_microkernel *kernel, tpk_tile_args *args, char *storage);

/* About how long the product takes, for tpk_threads_for(). */
double tpk_product_cycles(const tpk_product *product, int64_t depth);

/* lhs is batch x M x K, rhs is batch x K x N and out is batch x M x N. */
tp_status tpk_multiply_plain(const tpk_product *product);
/* The same where packing would not pay. Says whether it did the work. */
bool tpk_multiply_unpacked(const tpk_product *product);

/* Operands in tiles. lhs and rhs have the first set of dimensions, and out the second. */
enum { TPK_BATCH, TPK_TILE, TPK_IN_TILE, TPK_K_BLOCK, TPK_K_STEP, TPK_K_IN_GROUP, TPK_INPUT_RANK };
enum { TPK_M_TILE = 1, TPK_M_IN_TILE, TPK_N_TILE, TPK_N_IN_TILE, TPK_OUTPUT_RANK };
tp_status tpk_multiply_tiled(const tpk_product *product);

#endif
