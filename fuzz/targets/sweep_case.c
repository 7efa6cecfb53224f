/* No contract and no case may make the kernel oracle accuse its own reference. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/case.h>

typedef struct {
  uint8_t op, types[4], flags[7], tiles[3], alignment, multiple, quantizations[2][4], epilogue[2];
} choices;

static tp_quantization quantization_of(const uint8_t *bytes) {
  static const tp_dtype scale_types[] = {TP_F32, TP_F16, TP_F8E4M3FN, TP_F8E8M0FNU};
  return (tp_quantization){.scales = bytes[0] & 15,
                           .zero_points = bytes[0] >> 4,
                           .scale_type = scale_types[bytes[1] % 4],
                           .block = (int64_t)bytes[1] / 4 % 4 * 12,
                           .block_lines = bytes[1] / 64,
                           .format = (tp_block_format)(bytes[2] % 8),
                           .has_whole_blocks = bytes[3] & 1,
                           .has_transposed_scales = bytes[3] & 2,
                           .has_strided_scales = bytes[3] & 4};
}

static tp_contract contract_of(const choices *chosen) {
  static const tp_dtype types[] = {TP_F32, TP_F16, TP_BF16,     TP_F64,        TP_I8,
                                   TP_U8,  TP_I32, TP_I16,      TP_I4,         TP_U4,
                                   TP_I1,  0,      TP_F8E4M3FN, TP_F8E5M2FNUZ, TP_F4E2M1FN};
  tp_dtype picked[4];
  for (size_t i = 0; i < 4; i++)
    picked[i] = types[chosen->types[i] % (sizeof types / sizeof *types)];
  tp_contract contract =
      TP_CONTRACT_INIT((tp_contract_op)(chosen->op % 17), picked[0], picked[1], picked[2]);
  contract.accumulator = picked[3];
  for (size_t i = 0; i < sizeof chosen->flags; i++)
    contract.flags |= (uint64_t)chosen->flags[i] << 8 * i;
  contract.a_quantization = quantization_of(chosen->quantizations[0]);
  contract.b_quantization = quantization_of(chosen->quantizations[1]);
  contract.activations = chosen->epilogue[0] % 64;
  contract.rounding = (tp_rounding)(chosen->epilogue[1] % 6);
  contract.log_sum_exp = (tp_log_sum_exp)(chosen->epilogue[1] / 8 % 3);
  contract.groups.min = chosen->epilogue[1] / 128;
  contract.m0 = chosen->tiles[0] % 9, contract.n0 = chosen->tiles[1] % 9,
  contract.k0 = chosen->tiles[2] % 9;
  contract.alignment = (size_t)1 << chosen->alignment % 8;
  contract.k.multiple = chosen->multiple % 4;
  contract.masked_rows = (tp_masked_rows)(chosen->flags[2] % 3);
  return contract;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  choices chosen;
  tp_context *ctx;
  if (size < sizeof chosen || tp_context_create(&ctx) != TP_OK) return 0;
  memcpy(&chosen, data, sizeof chosen);
  const tp_contract contract = contract_of(&chosen);
  tp_case *drawn, *replayed = NULL;
  tp_sweep_report *report = NULL;
  if (tp_case_from_bytes(ctx, &contract, data + sizeof chosen, size - sizeof chosen, &drawn) ==
          TP_OK &&
      (tp_case_parse(ctx, &contract, tp_case_replay(drawn), &replayed) != TP_OK ||
       tp_reference(ctx, tp_case_call(replayed)) != TP_OK ||
       tp_case_judge(ctx, replayed, &report) != TP_OK ||
       tp_sweep_finding(report) != TP_FINDING_NONE)) {
    (void)fprintf(stderr, "%s\n%s\n", tp_case_replay(drawn),
                  report ? tp_sweep_text(report)
                         : tp_diagnostic_message(tp_context_diagnostic(ctx)));
    abort();
  }
  tp_sweep_report_destroy(report);
  tp_case_destroy(replayed);
  tp_case_destroy(drawn);
  tp_context_destroy(ctx);
  return 0;
}
