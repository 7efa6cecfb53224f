/* The plain matmul: choosing a way to multiply. */
#include "matmul/product.h"

/* With more rows than these, packing B pays. The narrow loops have no use for byte dot products. */
static int64_t most_narrow_rows(const tpk_product *p) {
  if (p->rhs.type != TP_I8) return TPK_MOST_NARROW_ROWS;
  return tpk_packed_kernel(&p->call, p->lhs.type, TP_I8)->info.rhs == TP_I8 ? 4 : 16;
}

/* Spares a small product the time that planning takes. */
static bool may_be_narrow(const tpk_product *p) {
  const int64_t m = p->out.size[1], n = p->out.size[2], least = tpk_min(m, n);
  return least <= 4 ||
         (least <= TPK_MOST_NARROW_ROWS && tpk_max(tpk_max(m, n), p->lhs.size[2]) > 64);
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
    const tpk_product flipped = {
        product->call,        tpk_transposed(product->rhs), tpk_transposed(product->lhs),
        tpk_transposed(*out), product->accumulate,          NULL};
    return tpk_multiply_plain(&flipped);
  }
  if (!tpk_is_contiguous(out, 2)) return tpk_multiply_staged(product, tpk_multiply_plain);
  if (product->panels) return tpk_multiply_packed(product);
  bool is_done = false;
  if (may_be_narrow(product))
    TPK_TRY(tpk_multiply_narrow(product, most_narrow_rows(product), &is_done));
  return is_done || tpk_multiply_unpacked(product) ? TP_OK : tpk_multiply_packed(product);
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
