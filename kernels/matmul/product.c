#include "matmul/product.h"

static bool has_kernel(tp_dtype lhs, tp_dtype rhs, tp_dtype out) {
  switch (lhs) {
  case TP_F64:
  case TP_F32: return rhs == lhs && out == lhs;
  case TP_F16:
  case TP_BF16: return rhs == lhs && (out == lhs || out == TP_F32);
  case TP_I8:
  case TP_U8: return rhs == TP_I8 && out == TP_I32;
  case TP_I16: return rhs == TP_I16 && out == TP_I32;
  default: return false;
  }
}

tp_dtype tpk_sum_type(tp_dtype input) {
  return input == TP_F64 ? TP_F64 : input > TP_INT(0) ? TP_I32 : TP_F32;
}

tp_status tpk_check_types(const tpk_call *call, tp_dtype lhs, tp_dtype rhs, tp_dtype out) {
  return has_kernel(lhs, rhs, out)
             ? TP_OK
             : tpk_fail(call, TP_UNSUPPORTED, "no kernel multiplies these types");
}

tp_status tpk_product_begin_without_rhs(tpk_product *product, const tp_strided *lhs,
                                        const tp_strided *out, tp_store_mode store,
                                        tp_launch *launch) {
  const tpk_call *call = &product->call;
  TPK_TRY(tpk_call_begin(&product->call, launch));
  TPK_TRY(tpk_check_input(call, lhs, &product->lhs));
  TPK_TRY(tpk_check_output(call, out, &product->out));
  TPK_TRY(tpk_check_apart(call, &product->lhs, &product->out));
  if (store != TP_STORE_OVERWRITE && store != TP_STORE_ACCUMULATE)
    return tpk_fail(call, TP_INVALID_INPUT, "no such way to store");
  product->accumulate = store == TP_STORE_ACCUMULATE;
  product->panels = NULL;
  return TP_OK;
}

tp_status tpk_product_begin(tpk_product *product, const tp_strided *lhs, const tp_strided *rhs,
                            const tp_strided *out, tp_store_mode store, tp_launch *launch) {
  const tpk_call *call = &product->call;
  TPK_TRY(tpk_product_begin_without_rhs(product, lhs, out, store, launch));
  TPK_TRY(tpk_check_input(call, rhs, &product->rhs));
  TPK_TRY(tpk_check_apart(call, &product->rhs, &product->out));
  return tpk_check_types(call, lhs->type, rhs->type, out->type);
}

bool tpk_finish_if_empty(const tpk_product *product) {
  if (tpk_count(&product->lhs) && tpk_count(&product->rhs)) return false;
  if (!product->accumulate) tpk_zero(&product->call, &product->out);
  return true;
}

tpk_product tpk_stage(const tpk_product *product, char *sums) {
  tpk_product staged = *product;
  staged.out = tpk_dense_like(&product->out, tpk_sum_type(product->lhs.type), sums);
  if (product->accumulate) tpk_copy_bulk(&product->call, &staged.out, &product->out);
  return staged;
}

tp_status tpk_multiply_staged(const tpk_product *product,
                              tp_status (*multiply)(const tpk_product *product)) {
  const tpk_call *call = &product->call;
  const tp_dtype type = tpk_sum_type(product->lhs.type);
  char *sums;
  TPK_TRY(tpk_allocate(call, tpk_count(&product->out), tpk_type_bytes(type), &sums));
  const tpk_product staged = tpk_stage(product, sums);
  const tp_status status = multiply(&staged);
  if (status == TP_OK) tpk_copy_bulk(call, &product->out, &staged.out);
  tpk_release(sums);
  return status;
}

void tpk_compute_bias(const tpk_microkernel *kernel, tpk_tile_args *args, char *storage) {
  const uint64_t zeros = 0;
  tpk_tile_args row = *args;
  row.a = (const char *)&zeros, row.c = storage, row.bias = NULL;
  row.rows = 1, row.a_block = row.a_step = 0;
  row.accumulate = false, row.ahead = NULL;
  for (int64_t j = 0; j < row.vectors; j++)
    row.c_vector[j] = j * kernel->info.lanes * (int64_t)sizeof(int32_t);
  kernel->tile->run(&row);
  args->bias = storage;
}

double tpk_product_cycles(const tpk_product *product, int64_t depth) {
  const double inputs = (double)(tpk_count(&product->lhs) + tpk_count(&product->rhs));
  const double products = (double)tpk_count(&product->out) * (double)depth;
  return (products / 128 + inputs / 16) * (double)tpk_type_bytes(product->lhs.type);
}
