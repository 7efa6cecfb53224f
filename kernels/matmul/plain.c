/* The plain matmul: choosing a way to multiply. */
#include "matmul/product.h"

enum { SMALL_ROWS = 128, SMALL_RHS_BYTES = 32 << 10 };

/* The product of the transposes, in the other order. */
static tpk_product flipped(const tpk_product *p) {
  return (tpk_product){p->call,
                       tpk_transposed(p->rhs),
                       tpk_transposed(p->lhs),
                       tpk_transposed(p->out),
                       p->accumulate,
                       NULL};
}

/* A microkernel reads dense rows of A where they lie, so the dense columns of a large B can take
 * their place. Then the smaller A is packed instead, but C has to be transposed. */
static bool is_better_to_pack_lhs(const tpk_product *p) {
  const int64_t m = p->out.size[1], n = p->out.size[2], k = p->lhs.size[2];
  if (p->rhs.type != TP_F32 || !tpk_is_contiguous(&p->rhs, 1)) return false;
  const bool fills_vectors = tpk_round_up(m, 2 * p->call.routines[0]->lanes) - m <= m / 16;
  return fills_vectors && (double)(n - m) * (double)k > 2 * (double)m * (double)n;
}

/* A small product spends much of its time on planning panels, and rows in L1 serve as well. */
static bool is_better_to_transpose_rhs(const tpk_product *p) {
  const int64_t lanes = p->call.routines[0]->lanes, k = p->rhs.size[1], n = p->rhs.size[2];
  const bool is_small =
      p->out.size[0] == 1 && p->out.size[1] <= SMALL_ROWS && k * n * 4 <= SMALL_RHS_BYTES;
  return is_small && p->rhs.type == TP_F32 && tpk_is_contiguous(&p->rhs, 1) && k >= lanes &&
         n % lanes == 0;
}

static tp_status multiply_with_transposed_rhs(const tpk_product *p) {
  const int64_t k = p->rhs.size[1], n = p->rhs.size[2];
  char *rows;
  TPK_TRY(tpk_allocate(&p->call, k, n * 4, &rows));
  p->call.routines[0]->transpose(rows, n * 4, p->rhs.data, p->rhs.stride[2], n, k, false);
  tpk_product by_rows = *p;
  by_rows.rhs.data = rows, by_rows.rhs.stride[1] = n * 4, by_rows.rhs.stride[2] = 4;
  const tp_status status = tpk_multiply_unpacked(&by_rows) ? TP_OK : tpk_multiply_packed(&by_rows);
  tpk_release(rows);
  return status;
}

tp_status tpk_multiply_plain(const tpk_product *product) {
  const tpk_tensor *out = &product->out;
  if (out->type != tpk_sum_type(product->lhs.type))
    return tpk_multiply_staged(product, tpk_multiply_plain);
  /* Vectors run along N, so make that the contiguous dimension of C, and not one of size 1. */
  const bool flip =
      out->size[1] > 1 && tpk_is_contiguous(out, 1) &&
      (out->size[2] == 1 ? !tpk_is_contiguous(&product->lhs, 2) : !tpk_is_contiguous(out, 2));
  if (flip && product->lhs.type == product->rhs.type && !product->panels) {
    const tpk_product transposed = flipped(product);
    return tpk_multiply_plain(&transposed);
  }
  if (!tpk_is_contiguous(out, 2)) return tpk_multiply_staged(product, tpk_multiply_plain);
  if (product->panels) return tpk_multiply_packed(product);
  if (is_better_to_pack_lhs(product)) {
    const tpk_product transposed = flipped(product);
    return tpk_multiply_packed(&transposed);
  }
  if (tpk_is_narrow(product)) return tpk_multiply_narrow(product);
  if (product->rhs.type == TP_I8 && !tpk_has_byte_dot(&product->call))
    return tpk_multiply_bytes(product);
  if (is_better_to_transpose_rhs(product)) return multiply_with_transposed_rhs(product);
  return tpk_multiply_unpacked(product) ? TP_OK : tpk_multiply_packed(product);
}

tp_status tpk_multiply_checking_shapes(const tpk_product *p) {
  if (p->lhs.size[0] != p->out.size[0] || p->rhs.size[0] != p->out.size[0] ||
      p->lhs.size[1] != p->out.size[1] || p->rhs.size[2] != p->out.size[2] ||
      p->lhs.size[2] != p->rhs.size[1])
    return tpk_fail(&p->call, TP_INVALID_INPUT, "the shapes do not agree");
  return tpk_finish_if_empty(p) ? TP_OK : tpk_multiply_plain(p);
}

tp_status tp_matmul(const tp_strided *lhs, const tp_strided *rhs, const tp_strided *out,
                    tp_store_mode store, tp_launch *launch) {
  tpk_product p;
  TPK_TRY(tpk_product_begin(&p, lhs, rhs, out, store, launch));
  if ((p.out.rank != 2 && p.out.rank != 3) || p.lhs.rank != p.out.rank || p.rhs.rank != p.out.rank)
    return tpk_fail(&p.call, TP_INVALID_INPUT, "the operands must all have rank 2 or all rank 3");
  tpk_raise_rank(&p.lhs, 3), tpk_raise_rank(&p.rhs, 3), tpk_raise_rank(&p.out, 3);
  return tpk_multiply_checking_shapes(&p);
}
