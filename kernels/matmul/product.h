/* The ways to multiply, and what their entry points share. */
#ifndef TP_KERNELS_MATMUL_PRODUCT_H
#define TP_KERNELS_MATMUL_PRODUCT_H

#include "tensor/tensor.h"

#include <string.h>

typedef struct tpk_product {
  tpk_call call;
  tpk_tensor lhs, rhs, out;
  bool accumulate;
  const char *panels; /* NULL, or all of `rhs` from tpk_pack_whole_rhs(); it then has no data. */
} tpk_product;

/* Checks all but the shapes. */
tp_status tpk_product_begin(tpk_product *product, const tp_strided *lhs, const tp_strided *rhs,
                            const tp_strided *out, tp_store_mode store, tp_launch *launch);
tp_status tpk_product_begin_without_rhs(tpk_product *product, const tp_strided *lhs,
                                        const tp_strided *out, tp_store_mode store,
                                        tp_launch *launch);
tp_status tpk_check_types(const tpk_call *call, tp_dtype lhs, tp_dtype rhs, tp_dtype out);

/* The type in which products of `input` are summed. */
tp_dtype tpk_sum_type(tp_dtype input);

/* Does the work if there is nothing to multiply, and says whether that was so. */
bool tpk_finish_if_empty(const tpk_product *product);

/* The product with a dense stand-in of the sum type, at `sums`, for an output that a microkernel
 * cannot write. */
tpk_product tpk_stage(const tpk_product *product, char *sums);
/* Runs `multiply` on such a stand-in, and then copies that to the output. */
tp_status tpk_multiply_staged(const tpk_product *product,
                              tp_status (*multiply)(const tpk_product *product));

/* For a TPK_BIASED kernel: points `args` to its bias, which is computed into `storage`. */
void tpk_compute_bias(const tpk_microkernel *kernel, tpk_tile_args *args, char *storage);

/* About how long the product takes, for tpk_threads_for(). */
double tpk_product_cycles(const tpk_product *product, int64_t depth);

/* lhs is batch x M x K, rhs is batch x K x N and out is batch x M x N. */
tp_status tpk_multiply_plain(const tpk_product *product);
tp_status tpk_multiply_checking_shapes(const tpk_product *product);
/* The ways to do that, for an output of the sum type whose rows are dense. */
bool tpk_is_narrow(const tpk_product *product);
tp_status tpk_multiply_narrow(const tpk_product *product);
/* For bytes, unless tpk_has_byte_dot(). */
tp_status tpk_multiply_bytes(const tpk_product *product);
/* Does the work only if packing would not pay, and says whether that was so. */
bool tpk_multiply_unpacked(const tpk_product *product);
/* This one also takes an output whose rows are strided. */
tp_status tpk_multiply_packed(const tpk_product *product);

/* The microkernel that runs on packed panels. It may take wider floats. NULL for bytes, unless the
 * call may use a byte dot product. */
const tpk_microkernel *tpk_packed_kernel(const tpk_call *call, tp_dtype lhs, tp_dtype rhs);
/* For a matrix of the kernel's own type. *out_panels is for tpk_release(). */
tp_status tpk_pack_whole_rhs(const tpk_call *call, const tpk_microkernel *kernel,
                             const tpk_tensor *rhs, char **out_panels);

static inline char *tpk_element(const tpk_tensor *t, int64_t batch, int64_t row, int64_t column) {
  return t->data + batch * t->stride[0] + row * t->stride[1] + column * t->stride[2];
}

/* For a few sums in each row, where a call of memcpy for each would take longer. */
static inline void tpk_copy_short_rows(char *to, int64_t to_row, const char *from, int64_t from_row,
                                       int64_t rows, int64_t bytes) {
  int64_t at = 0;
  for (; at + 16 <= bytes; at += 16)
    for (int64_t i = 0; i < rows; i++) memcpy(to + i * to_row + at, from + i * from_row + at, 16);
  for (; at < bytes; at += 4)
    for (int64_t i = 0; i < rows; i++) memcpy(to + i * to_row + at, from + i * from_row + at, 4);
}

/* Swaps the last two of three dimensions. */
static inline tpk_tensor tpk_transposed(tpk_tensor t) {
  return (tpk_tensor){t.data,
                      t.type,
                      3,
                      {t.size[0], t.size[2], t.size[1]},
                      {t.stride[0], t.stride[2], t.stride[1]}};
}

/* Operands in tiles. lhs and rhs have the first set of dimensions, and out the second. */
enum { TPK_BATCH, TPK_TILE, TPK_IN_TILE, TPK_K_BLOCK, TPK_K_STEP, TPK_K_IN_GROUP, TPK_INPUT_RANK };
enum { TPK_M_TILE = 1, TPK_M_IN_TILE, TPK_N_TILE, TPK_N_IN_TILE, TPK_OUTPUT_RANK };
tp_status tpk_multiply_tiled(const tpk_product *product);

#endif
