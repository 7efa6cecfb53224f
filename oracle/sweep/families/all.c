#include "sweep/families/common.h"

static const tp_served_op ops[] = {
    [TP_CONTRACT_MATMUL] = {"matmul", &tp_contraction_family},
    [TP_CONTRACT_BATCH_MATMUL] = {"batch matmul", &tp_contraction_family},
    [TP_CONTRACT_BATCH_REDUCE] = {"batch-reduce matmul", &tp_contraction_family},
    [TP_CONTRACT_MMT4D] = {"mmt4d", &tp_contraction_family},
    [TP_CONTRACT_BATCH_MMT4D] = {"batch mmt4d", &tp_contraction_family},
    [TP_CONTRACT_MM4D] = {"MM4D", &tp_contraction_family},
    [TP_CONTRACT_VNNI_MM2D] = {"VNNI MM2D", &tp_contraction_family},
    [TP_CONTRACT_VNNI_MM4D] = {"VNNI MM4D", &tp_contraction_family},
    [TP_CONTRACT_VNNI_BRMM3D] = {"VNNI BRMM3D", &tp_contraction_family},
    [TP_CONTRACT_PACK] = {"pack", &tp_packing_family},
    [TP_CONTRACT_UNPACK] = {"unpack", &tp_packing_family},
    [TP_CONTRACT_ATTENTION] = {"attention", &tp_attention_family},
    [TP_CONTRACT_FUSED_MATMUL] = {"fused matmul", &tp_fused_family},
    [TP_CONTRACT_FUSED_BATCH_MATMUL] = {"fused batch matmul", &tp_fused_family},
    [TP_CONTRACT_GROUPED_MATMUL] = {"grouped matmul", &tp_fused_family},
    [TP_CONTRACT_GROUPED_K_MATMUL] = {"matmul grouped along K", &tp_fused_family},
    [TP_CONTRACT_CONVOLUTION] = {"convolution", &tp_convolution_family},
};

const tp_served_op *tp_find_served_op(tp_contract_op op) {
  return (size_t)op < TP_COUNT(ops) ? &ops[op] : NULL;
}
