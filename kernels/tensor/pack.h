/* Packing, as the matmul needs it. */
#ifndef TP_KERNELS_TENSOR_PACK_H
#define TP_KERNELS_TENSOR_PACK_H

#include "tensor/tensor.h"

typedef void tpk_copy_fn(const tpk_call *call, const tpk_tensor *to, const tpk_tensor *from);

/* Packs a KxN matrix as N/width x K/k0 x width x k0, padded with zeros. */
void tpk_pack_panels(const tpk_call *call, char *to, const tpk_tensor *matrix, int64_t width,
                     int64_t k0);

#endif
