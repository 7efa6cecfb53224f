/* A right-hand side that is packed once. */
#include "matmul/product.h"

#include <stdlib.h>

struct tp_weights {
  tp_isa isa;
  tp_dtype lhs_type;
  tpk_tensor matrix;  /* Its shape; and its elements, unless `panels` has them. */
  const char *panels; /* As tpk_pack_whole_rhs() writes them, or NULL. */
  char *memory;
};

static tp_status fill(tp_weights *weights, const tpk_call *call, const tpk_tensor *rhs) {
  const tpk_microkernel *kernel = tpk_packed_kernel(call, weights->lhs_type, rhs->type);
  const int64_t k = rhs->size[1], n = rhs->size[2], bytes = tpk_type_bytes(rhs->type);
  if (kernel && kernel->info.rhs == rhs->type && k > 0 && n > 0) {
    TPK_TRY(tpk_pack_whole_rhs(call, kernel, rhs, &weights->memory));
    weights->panels = weights->memory;
    weights->matrix = (tpk_tensor){NULL, rhs->type, 3, {1, k, n}, {0}};
    return TP_OK;
  }
  /* Widened panels would be twice the bytes to read. The narrow product is fastest on columns. */
  const int64_t column_bytes = tpk_round_up(k * bytes, TPK_LINE);
  TPK_TRY(tpk_allocate(call, n, column_bytes, &weights->memory));
  weights->matrix = (tpk_tensor){
      weights->memory, rhs->type, 3, {1, k, n}, {0, k > 1 ? bytes : 0, n > 1 ? column_bytes : 0}};
  tpk_copy_bulk(call, &weights->matrix, rhs);
  return TP_OK;
}

tp_status tp_weights_create(const tp_strided *rhs, tp_dtype lhs_type, tp_launch *launch,
                            tp_weights **out_weights) {
  tpk_call call;
  tpk_tensor matrix;
  TPK_TRY(tpk_call_begin(&call, launch));
  if (!out_weights) return tpk_fail(&call, TP_INVALID_INPUT, "there is no place for the result");
  TPK_TRY(tpk_check_input(&call, rhs, &matrix));
  if (matrix.rank != 2) return tpk_fail(&call, TP_INVALID_INPUT, "weights must have rank 2");
  TPK_TRY(tpk_check_types(&call, lhs_type, matrix.type, tpk_sum_type(lhs_type)));
  tpk_raise_rank(&matrix, 3);
  tp_weights *weights = malloc(sizeof *weights);
  if (!weights) return tpk_fail(&call, TP_NO_MEMORY, "no memory for the weights");
  *weights = (tp_weights){.isa = launch ? launch->isa : TP_ISA_BEST, .lhs_type = lhs_type};
  const tp_status status = fill(weights, &call, &matrix);
  if (status != TP_OK) {
    free(weights);
    return status;
  }
  tpk_call_ran(&call, call.routines[0]->isa, "copy");
  *out_weights = weights;
  return TP_OK;
}

void tp_weights_destroy(tp_weights *weights) {
  if (weights) tpk_release(weights->memory);
  free(weights);
}

tp_status tp_matmul_weights(const tp_strided *lhs, const tp_weights *weights, const tp_strided *out,
                            tp_store_mode store, tp_launch *launch) {
  tpk_product p;
  TPK_TRY(tpk_product_begin_without_rhs(&p, lhs, out, store, launch));
  if (!weights) return tpk_fail(&p.call, TP_INVALID_INPUT, "the weights are missing");
  if (weights->isa != (launch ? launch->isa : TP_ISA_BEST) || weights->lhs_type != p.lhs.type)
    return tpk_fail(&p.call, TP_INVALID_INPUT,
                    "the weights were packed for another instruction set or type");
  TPK_TRY(tpk_check_types(&p.call, p.lhs.type, weights->matrix.type, p.out.type));
  if ((p.out.rank != 2 && p.out.rank != 3) || p.lhs.rank != p.out.rank)
    return tpk_fail(&p.call, TP_INVALID_INPUT, "the operands must both have rank 2 or both rank 3");
  tpk_raise_rank(&p.lhs, 3), tpk_raise_rank(&p.out, 3);
  p.rhs = weights->matrix, p.panels = weights->panels;
  p.rhs.size[0] = p.out.size[0];
  return tpk_multiply_checking_shapes(&p);
}
