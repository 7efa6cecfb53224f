#include "robustness/workloads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tileproof/check.h>
#include <tileproof/kernels.h>
#include <tileproof/map_proof.h>
#include <tileproof/tileproof.h>
#include <tileproof/verify.h>
#include <unistd.h>

enum { SLOTS = 8 };

struct session {
  tp_context *ctx;
  uint64_t digest;
  tp_module *modules[SLOTS];
  tp_report *reports[SLOTS];
  tp_array *arrays[SLOTS];
  tp_execution *executions[SLOTS];
  tp_example *examples[SLOTS];
  tp_check_report *checks[SLOTS];
  tp_map *maps[SLOTS];
  tp_nest *nests[SLOTS];
  tp_classification *classifications[SLOTS];
  tp_structured_ops *ops[SLOTS];
  tp_map_proof *proofs[SLOTS];
  tp_encoding *encodings[SLOTS];
  tp_layout *layouts[SLOTS];
  tp_program *programs[SLOTS];
  tp_pack_geometry *packs[SLOTS];
  tp_packing *packings[SLOTS];
  tp_case *cases[SLOTS];
  tp_sweep_report *sweeps[SLOTS];
};

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const tp_status status_ = (call);                                                              \
    if (status_ != TP_OK) return status_;                                                          \
  } while (0)

static void note(session *s, uint64_t answer) {
  s->digest = (s->digest ^ answer) * 0x100000001B3U + 1;
}

static void note_text(session *s, const char *text) {
  while (*text) note(s, (unsigned char)*text++);
}

static tp_status read_side(session *s, const char *pair, tp_side side) {
  char path[4096];
  (void)snprintf(path, sizeof path, TP_CORPUS "/pairs/%s/%s.mlir", pair,
                 side == TP_BEFORE ? "before" : "after");
  return tp_module_read(s->ctx, path, &s->modules[side]);
}

static tp_status verify_pair(session *s, const char *pair) {
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = 600; /* A busy machine must not change the verdict. */
  TRY(read_side(s, pair, TP_BEFORE));
  TRY(read_side(s, pair, TP_AFTER));
  TRY(tp_verify(s->ctx, tp_module_func(s->modules[TP_BEFORE], 0),
                tp_module_func(s->modules[TP_AFTER], 0), &options, &s->reports[0]));
  note(s, tp_report_verdict(s->reports[0]));
  if (tp_report_verdict(s->reports[0]) == TP_REFUTED)
    TRY(tp_report_input(s->ctx, s->reports[0], 0, &s->arrays[0]));
  return TP_OK;
}

static tp_status run_and_check(session *s, const char *pair) {
  TRY(read_side(s, pair, TP_AFTER));
  const tp_func *func = tp_module_func(s->modules[TP_AFTER], 0);
  TRY(tp_example_create(s->ctx, func, 1, NULL, 0, &s->examples[0]));
  const tp_array *inputs[SLOTS];
  size_t count = 0;
  while ((inputs[count] = tp_example_input(s->examples[0], count))) count++;
  TRY(tp_run(s->ctx, func, inputs, count, &s->executions[0]));
  const tp_array *result = tp_execution_result(s->executions[0], 0);
  TRY(tp_check(s->ctx, func, inputs, count, &result, 1, &s->checks[0]));
  note_text(s, tp_check_report_result(s->checks[0], 0)->summary);
  return TP_OK;
}

static tp_status copy_array(session *s, const char *file) {
  TRY(tp_npy_parse(s->ctx, "bytes", file, 10 + 64 + 2, TP_DTYPE_NONE, &s->arrays[0]));
  TRY(tp_array_create(s->ctx, TP_F32, 2, (const int64_t[]){100, 100}, &s->arrays[1]));
  char path[] = P_tmpdir "/tileproof-XXXXXX";
  const int descriptor = mkstemp(path);
  if (descriptor < 0 || close(descriptor) != 0) return TP_IO_ERROR;
  tp_status status = tp_npy_write(s->ctx, path, s->arrays[1]);
  if (status == TP_OK) status = tp_npy_read(s->ctx, path, TP_F32, &s->arrays[2]);
  (void)unlink(path);
  if (status == TP_OK) note(s, tp_array_count(s->arrays[2]));
  return status;
}

static tp_status reason_about_maps(session *s, const char *text) {
  tp_map **m = s->maps;
  const tp_map_step swap[] = {{TP_MAP_DIM, 1}, {TP_MAP_DIM, 0}};
  int64_t image[2];
  TRY(tp_map_parse(s->ctx, text, &m[0]));
  TRY(tp_map_build(s->ctx, 2, 0, swap, 2, &m[1]));
  TRY(tp_map_evaluate(s->ctx, m[0], (const int64_t[]){5, 7}, NULL, image));
  TRY(tp_map_fold(s->ctx, m[0], &m[2]));
  TRY(tp_map_simplify(s->ctx, m[2], NULL, &m[3]));
  TRY(tp_map_invert(s->ctx, m[1], &m[4]));
  TRY(tp_map_compose(s->ctx, m[4], m[3], &m[5]));
  TRY(tp_map_parse(s->ctx, "() -> (8, 8)", &m[6]));
  note_text(s, tp_map_text(m[5]));
  TRY(tp_prove_maps_equal(s->ctx, m[0], m[1], NULL, &s->proofs[0]));
  TRY(tp_prove_injective(s->ctx, m[0], NULL, &s->proofs[1]));
  TRY(tp_prove_onto(s->ctx, m[0], m[6], NULL, &s->proofs[2]));
  for (size_t i = 0; i < 3; i++) note(s, tp_map_proof_answer(s->proofs[i]));
  return TP_OK;
}

static tp_status classify_nest(session *s, const char *rhs) {
  const char *const texts[] = {"(m, n, k) -> (m, k)", rhs, "(m, n, k) -> (m, n)"};
  const tp_operand_type square = {TP_F32, 2, (const int64_t[]){4, 4}};
  for (size_t i = 0; i < 3; i++) TRY(tp_map_parse(s->ctx, texts[i], &s->maps[i]));
  TRY(tp_nest_create(s->ctx, (const tp_map *const *)s->maps, 3, NULL, &s->nests[0]));
  tp_nest *nest = s->nests[0];
  TRY(tp_nest_set_types(s->ctx, nest, (const tp_operand_type[]){square, square, square}));
  TRY(tp_nest_append_op(s->ctx, nest, "arith.mulf", TP_F32, (const size_t[]){0, 1}, 2));
  TRY(tp_nest_append_op(s->ctx, nest, "arith.addf", TP_F32, (const size_t[]){2, 3}, 2));
  TRY(tp_nest_append_op(s->ctx, nest, "linalg.yield", TP_DTYPE_NONE, (const size_t[]){4}, 1));
  TRY(tp_classify(s->ctx, nest, TP_BATCH_RULE_CURRENT, &s->classifications[0]));
  TRY(tp_prove_claim(s->ctx, s->classifications[0], TP_CONTRACTION_OP, NULL, &s->proofs[0]));
  TRY(tp_prove_nests_equal(s->ctx, nest, nest, NULL, &s->proofs[1]));
  for (size_t i = 0; i < 2; i++) note(s, tp_map_proof_answer(s->proofs[i]));
  return TP_OK;
}

static tp_status lay_out(session *s, const char *text) {
  tp_encoding **e = s->encodings;
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  options.target = "x86_64";
  options.features = "+avx512f";
  TRY(tp_encoding_parse(s->ctx, "encoding", text, &e[0]));
  TRY(tp_encoding_create(s->ctx, tp_encoding_get_fields(e[0]), &e[1]));
  TRY(tp_encoding_for_operand(s->ctx, e[1], 1, &e[2]));
  TRY(tp_encoding_with_broadcast(s->ctx, e[2], NULL, &e[3]));
  TRY(tp_layout_choose(s->ctx, e[3], &options, &s->layouts[0]));
  TRY(tp_layout_emit(s->ctx, s->layouts[0], true, &s->programs[0]));
  const char *packed = tp_program_text(s->programs[0], TP_PROGRAM_PACKED);
  note_text(s, packed);
  TRY(tp_module_parse(s->ctx, "packed", packed, strlen(packed), &s->modules[0]));
  TRY(tp_structured_ops_find(s->ctx, tp_module_func(s->modules[0], 0), &s->ops[0]));
  note(s, tp_structured_ops_count(s->ops[0]));
  note(s, tp_structured_ops_nest(s->ops[0], 0) != NULL);
  return tp_pack_create(s->ctx, 1, (const int64_t[]){9}, 1, (const int64_t[]){0},
                        (const int64_t[]){4}, NULL, &s->packs[0]);
}

static tp_status derive_packing(session *s, const char *unused) {
  (void)unused;
  const tp_operand_type tiled = {TP_F32, 4, (const int64_t[]){2, 2, 4, 4}};
  const tp_operand_type types[] = {tiled, tiled, tiled};
  const size_t axis = 1;
  bool matches;
  TRY(tp_packing_create(s->ctx, false, &s->packings[0]));
  TRY(tp_packing_add_batch(s->ctx, s->packings[0], 0, 0, 0));
  TRY(tp_packing_add(s->ctx, s->packings[0], TP_CONTRACTION_M, &axis, 1, &axis, 1));
  TRY(tp_packing_create_standard(s->ctx, TP_MM4D, &s->packings[1]));
  TRY(tp_packing_derive(s->ctx, s->packings[1], types, &s->nests[0], NULL));
  TRY(tp_packing_matches(s->ctx, s->packings[1], s->nests[0], TP_STRICT, &matches));
  TRY(tp_packing_emit(s->ctx, s->packings[1], types, &s->programs[0]));
  note(s, matches);
  note_text(s, tp_program_text(s->programs[0], TP_PROGRAM_KERNEL));
  return TP_OK;
}

static tp_status multiply(const tp_kernel_call *call, int64_t k) {
  const tp_strided a = tp_strided_matrix(call->a.data, TP_F32, call->m, k, call->k, 1),
                   b = tp_strided_matrix(call->b.data, TP_F32, k, call->n, call->n, 1),
                   c = tp_strided_matrix(call->c.data, TP_F32, call->m, call->n, call->n, 1);
  return tp_matmul(&a, &b, &c, TP_STORE_OVERWRITE, NULL);
}

static tp_status drop_odd_k(const tp_kernel_call *call, void *out_status) {
  const tp_status status = multiply(call, call->k / 2 * 2);
  if (status != TP_OK) *(tp_status *)out_status = status;
  return status;
}

static const tp_contract sgemm = TP_CONTRACT_INIT(TP_CONTRACT_MATMUL, TP_F32, TP_F32, TP_F32);

static tp_status sweep_faulty_kernel(session *s, const char *unused) {
  (void)unused;
  tp_sweep_options options = TP_SWEEP_OPTIONS_INIT;
  options.effort = 0.01;
  tp_status kernel_status = TP_OK;
  TRY(tp_sweep(s->ctx, &sgemm, drop_odd_k, &kernel_status, &options, &s->sweeps[0]));
  note_text(s, tp_sweep_text(s->sweeps[0]));
  return kernel_status;
}

static tp_status judge_cases(session *s, const char *replay) {
  int64_t wrong[3];
  TRY(tp_case_parse(s->ctx, &sgemm, replay, &s->cases[0]));
  const tp_kernel_call *call = tp_case_call(s->cases[0]);
  TRY(multiply(call, call->k));
  TRY(tp_case_judge(s->ctx, s->cases[0], &s->sweeps[0]));
  TRY(tp_case_expected(s->ctx, s->cases[0], &s->arrays[0]));
  TRY(tp_fill_exact(s->ctx, call, 1));
  TRY(tp_reference(s->ctx, call));
  TRY(tp_judge_exact(s->ctx, call, 1, wrong));
  note(s, (uint64_t)wrong[0]);

  const tp_contract attention = TP_CONTRACT_INIT(TP_CONTRACT_ATTENTION, TP_F32, TP_F32, TP_F32);
  TRY(tp_case_from_bytes(s->ctx, &attention, replay, strlen(replay), &s->cases[1]));
  TRY(tp_reference(s->ctx, tp_case_call(s->cases[1])));
  TRY(tp_case_judge(s->ctx, s->cases[1], &s->sweeps[1]));
  for (size_t i = 0; i < 2; i++) note(s, tp_sweep_finding(s->sweeps[i]));
  return TP_OK;
}

static tp_status attend(session *s, const char *unused) {
  (void)unused;
  float in[8][8], out[8][8];
  for (size_t i = 0; i < 64; i++) in[i / 8][i % 8] = (float)(i % 5);
  const tp_strided each = tp_strided_matrix(in, TP_F32, 8, 8, 8, 1),
                   result = tp_strided_matrix(out, TP_F32, 8, 8, 8, 1);
  const tp_attention_rules rules = TP_ATTENTION_RULES_INIT;
  TRY(tp_attention(&each, &each, &each, NULL, &result, &rules, NULL));
  note(s, (uint64_t)(out[7][7] * 1000));
  return TP_OK;
}

const workload workloads[WORKLOAD_COUNT] = {
    {"proof", verify_pair, "layout/mmt4d-matmul-f32-dynamic"},
    {"proof with loops", verify_pair, "loops/tile-peel-matmul-f32-dynamic-mlir22"},
    {"proof with vectors", verify_pair, "vector/vectorize-transposed-f16-mlir19"},
    {"proof by induction", verify_pair, "attention/online-softmax"},
    {"refutation by a trial", verify_pair, "miscompiles/specialize-matmul-drops-transpose"},
    {"refutation by the solver", verify_pair, "layout-faulty/k-clamped"},
    {"outputs of a matmul", run_and_check, "layout/mmt4d-matmul-f32-dynamic"},
    {"outputs of a softmax", run_and_check, "attention/online-softmax"},
    {"arrays", copy_array,
     "\x93NUMPY\1\0\x40\0{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }      \n\1\2"},
    {"maps", reason_about_maps, "(i, j) -> (i floordiv 4 * 4 + i mod 4, j + 0)"},
    {"nests", classify_nest, "(m, n, k) -> (k, n)"},
    {"layouts", lay_out,
     "#iree_encoding.encoding<operand_index = 0, element_types = [f32, f32, f32], "
     "user_indexing_maps = [(m, n, k) -> (m, k), (m, n, k) -> (k, n), (m, n, k) -> (m, n)]>"},
    {"packings", derive_packing, NULL},
    {"sweep", sweep_faulty_kernel, NULL},
    {"cases", judge_cases, "v1,m=33,n=17,k=40,fill=mantissa-a"},
    {"attention kernel", attend, NULL},
};

tp_status run_workload(tp_context *ctx, const workload *which, uint64_t *out_digest) {
  session s = {.ctx = ctx};
  const tp_status status = which->body(&s, which->argument);
  for (size_t i = 0; i < SLOTS; i++) {
    tp_sweep_report_destroy(s.sweeps[i]);
    tp_case_destroy(s.cases[i]);
    tp_packing_destroy(s.packings[i]);
    tp_pack_destroy(s.packs[i]);
    tp_program_destroy(s.programs[i]);
    tp_layout_destroy(s.layouts[i]);
    tp_encoding_destroy(s.encodings[i]);
    tp_map_proof_destroy(s.proofs[i]);
    tp_structured_ops_destroy(s.ops[i]);
    tp_classification_destroy(s.classifications[i]);
    tp_nest_destroy(s.nests[i]);
    tp_map_destroy(s.maps[i]);
    tp_check_report_destroy(s.checks[i]);
    tp_example_destroy(s.examples[i]);
    tp_execution_destroy(s.executions[i]);
    tp_array_destroy(s.arrays[i]);
    tp_report_destroy(s.reports[i]);
    tp_module_destroy(s.modules[i]);
  }
  *out_digest = s.digest;
  return status;
}
