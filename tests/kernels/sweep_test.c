/* A sample of the kernel oracle's sweep, on each path that this CPU has. ci/kernel-paths does more.
 */
#include "adapter.h"
#include "support/test.h"

#include <tileproof/cmocka.h>

static const struct swept {
  const char *name;
  tp_contract_op op;
  type_triple types;
} contracts[] = {
    {"matmul f32", TP_CONTRACT_MATMUL, {TP_F32, TP_F32, TP_F32}},
    {"matmul f16", TP_CONTRACT_MATMUL, {TP_F16, TP_F16, TP_F16}},
    {"matmul bf16", TP_CONTRACT_MATMUL, {TP_BF16, TP_BF16, TP_F32}},
    {"matmul u8", TP_CONTRACT_MATMUL, {TP_U8, TP_I8, TP_I32}},
    {"batch_matmul f64", TP_CONTRACT_BATCH_MATMUL, {TP_F64, TP_F64, TP_F64}},
    {"mmt4d i16", TP_CONTRACT_MMT4D, {TP_I16, TP_I16, TP_I32}},
    {"batch_mmt4d bf16", TP_CONTRACT_BATCH_MMT4D, {TP_BF16, TP_BF16, TP_BF16}},
    {"mm4d f32", TP_CONTRACT_MM4D, {TP_F32, TP_F32, TP_F32}},
    {"vnni_mm2d i8", TP_CONTRACT_VNNI_MM2D, {TP_I8, TP_I8, TP_I32}},
    {"vnni_mm4d bf16", TP_CONTRACT_VNNI_MM4D, {TP_BF16, TP_BF16, TP_F32}},
    {"vnni_brmm3d u8", TP_CONTRACT_VNNI_BRMM3D, {TP_U8, TP_I8, TP_I32}},
    {"pack f32", TP_CONTRACT_PACK, {TP_F32, TP_F32, TP_F32}},
    {"unpack i8", TP_CONTRACT_UNPACK, {TP_I8, TP_I8, TP_I8}},
    {"attention f32", TP_CONTRACT_ATTENTION, {TP_F32, TP_F32, TP_F32}},
    {"attention bf16", TP_CONTRACT_ATTENTION, {TP_BF16, TP_BF16, TP_BF16}},
};

static void passes_on_every_native_path(void **state) {
  const struct swept *row = *state;
  const tp_contract contract = tuned_contract(row->op, row->types.a, row->types.b, row->types.c);
  for (tp_isa isa = TP_ISA_PORTABLE; tp_isa_name(isa); isa++) {
    if (!isa_runs(isa)) continue;
    adapter path = {.isa = isa, .threads = 1};
    tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
    options.effort = 0.01, options.seed = isa;
    tp_assert_kernel_with(&contract, call_tuned_kernel, &path, &options);
    if (row->op != TP_CONTRACT_MATMUL) continue;
    path.prepacks = true;
    tp_assert_kernel_with(&contract, call_tuned_kernel, &path, &options);
  }
}

int main(void) {
  return RUN_ROWS(contracts, passes_on_every_native_path);
}
