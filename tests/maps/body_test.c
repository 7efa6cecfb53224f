/* Bodies and whole ops, read from MLIR text. */
#include "maps/fixtures.h"

#include <tileproof/map_proof.h>

static tp_status find_ops(const char *arguments, const char *ops, tp_structured_ops **out_ops) {
  const char *text = formatted("func.func @f(%s) {\n%s\nreturn\n}", arguments, ops);
  tp_module *module;
  assert_ok(tp_module_parse(context(), "f.mlir", text, strlen(text), &module));
  const tp_status status = tp_structured_ops_find(context(), tp_module_func(module, 0), out_ops);
  tp_module_destroy(module);
  return status;
}

static const tp_classification *classified(const char *arguments, const char *op) {
  tp_structured_ops *ops;
  tp_classification *found;
  assert_ok(find_ops(arguments, op, &ops));
  assert_int_equal(tp_structured_ops_count(ops), 1);
  assert_ok(tp_classify(context(), tp_structured_ops_nest(ops, 0), TP_BATCH_RULE_CURRENT, &found));
  tp_structured_ops_destroy(ops);
  return found;
}

typedef struct body {
  const char *name, *input, *output;
  const char *ops; /* From %a, %b and %c to %r. */
  bool upstream;
  tp_map_answer answer;
  const char *note; /* NULL where the two views agree. */
} body;

#define FLOAT_SUM(a, b) "%p = arith.mulf " a ", " b " : f32  %r = arith.addf %p, %c : f32"
#define INTEGER_SUM "%p = arith.muli %y, %x : i32  %r = arith.addi %c, %p : i32"

static const body bodies[] = {
    {"plain", "f32", "f32", FLOAT_SUM("%b", "%a"), true, TP_MAP_YES, NULL},
    {"with an unrelated op", "f32", "f32", "%u = arith.addf %a, %o : f32 " FLOAT_SUM("%a", "%b"),
     true, TP_MAP_YES, NULL},
    {"signed", "i8", "i32",
     "%x = arith.extsi %a : i8 to i32  %y = arith.extsi %b : i8 to i32 " INTEGER_SUM, true,
     TP_MAP_YES, NULL},
    {"stray extui", "i8", "i32",
     "%x = arith.extui %a : i8 to i32  %y = arith.extsi %b : i8 to i32 " INTEGER_SUM, true,
     TP_MAP_NO, "input 0 passes through arith.extui, where a matmul has arith.extsi"},
    {"stray negf", "f32", "f32", "%y = arith.negf %b : f32 " FLOAT_SUM("%a", "%y"), true, TP_MAP_NO,
     "input 1 passes through arith.negf"},
    {"extended in two steps", "i8", "i32",
     "%h = arith.extsi %a : i8 to i16  %x = arith.extsi %h : i16 to i32 "
     "%y = arith.extsi %b : i8 to i32 " INTEGER_SUM,
     true, TP_MAP_YES, "arith.extsi after arith.extsi"},
    {"multiplied before extending", "i8", "i32",
     "%n = arith.muli %a, %b : i8  %p = arith.extsi %n : i8 to i32  %r = arith.addi %c, %p : i32",
     true, TP_MAP_NO, "the product passes through"},
    {"negated sum", "f32", "f32",
     "%p = arith.mulf %a, %b : f32  %s = arith.addf %p, %c : f32  %r = arith.negf %s : f32", true,
     TP_MAP_NO, "the sum passes through"},
    {"booleans", "i1", "i1", "%p = arith.andi %a, %b : i1  %r = arith.ori %c, %p : i1", true,
     TP_MAP_YES, NULL},
    {"bitwise", "i8", "i8", "%p = arith.andi %a, %b : i8  %r = arith.ori %c, %p : i8", true,
     TP_MAP_NO, "arith.muli and arith.addi"},
    {"a square", "f32", "f32", FLOAT_SUM("%a", "%a"), false, TP_MAP_UNDECIDED, NULL},
    {"an outside factor", "f32", "f32", FLOAT_SUM("%a", "%o"), false, TP_MAP_UNDECIDED, NULL},
    {"a maximum", "f32", "f32", "%p = arith.mulf %a, %b : f32  %r = arith.maximumf %p, %c : f32",
     false, TP_MAP_UNDECIDED, NULL},
    {"a bare argument", "f32", "f32", "%r = arith.negf %c : f32", false, TP_MAP_UNDECIDED, NULL},
};

static void judges_a_body(void **state) {
  const body *row = *state;
  const char *in = row->input, *out = row->output;
  const tp_classification *found = classified(
      formatted("%%A: tensor<?x?x%s>, %%C: tensor<?x?x%s>, %%o: f32", in, out),
      formatted("%%R = linalg.generic {indexing_maps = [affine_map<(m,n,k) -> (m,k)>, "
                "affine_map<(m,n,k) -> (k,n)>, affine_map<(m,n,k) -> (m,n)>], iterator_types = "
                "[\"parallel\", \"parallel\", \"reduction\"]} ins(%%A, %%A : tensor<?x?x%s>, "
                "tensor<?x?x%s>) outs(%%C : tensor<?x?x%s>) {\n^bb0(%%a: %s, %%b: %s, %%c: %s):\n"
                "%s\nlinalg.yield %%r : %s\n} -> tensor<?x?x%s>",
                in, in, out, in, in, out, row->ops, out, out));
  for (tp_claim claim = TP_CONTRACTION_BODY; claim <= TP_CONTRACTION_OP; claim++) {
    assert_int_equal(tp_classification_holds(found, claim, TP_UPSTREAM), row->upstream);
    assert_int_equal(tp_classification_holds(found, claim, TP_STRICT), row->upstream && !row->note);
    if (row->note) assert_contains(tp_classification_note(found, claim), row->note);
  }
  tp_map_proof *proof;
  assert_ok(tp_prove_claim(context(), found, TP_CONTRACTION_OP, NULL, &proof));
  assert_int_equal(tp_map_proof_answer(proof), row->answer);
}

typedef struct whole_op {
  const char *name, *arguments, *op;
  const char *upstream, *strict;
} whole_op;

#define CONTRACTION "contraction_dims contraction_body contraction_op "
#define VNNI_MAPS                                                                                  \
  "[affine_map<(m,n,k,v) -> (m,k,v)>, affine_map<(m,n,k,v) -> (k,n,v)>, "                          \
  "affine_map<(m,n,k,v) -> (m,n)>]"

static const whole_op whole_ops[] = {
    {"matmul on buffers", "%a: memref<4x4xf32>",
     "linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)",
     "row_major_matmul " CONTRACTION "any_matmul ", NULL},
    {"dot", "%a: tensor<4xf32>, %c: tensor<f32>",
     "%r = linalg.dot ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%c : tensor<f32>) -> "
     "tensor<f32>",
     CONTRACTION "any_matmul ", CONTRACTION},
    {"boolean matmul", "%a: memref<4x4xi1>",
     "linalg.matmul ins(%a, %a : memref<4x4xi1>, memref<4x4xi1>) outs(%a : memref<4x4xi1>)",
     "row_major_matmul " CONTRACTION "any_matmul ", "row_major_matmul " CONTRACTION},
    {"mmt4d", "%a: memref<?x?x4x4xf32>",
     "linalg.mmt4d ins(%a, %a : memref<?x?x4x4xf32>, memref<?x?x4x4xf32>) "
     "outs(%a : memref<?x?x4x4xf32>)",
     CONTRACTION "mmt4d any_matmul ", NULL},
    {"contract in VNNI form", "%a: memref<5x5x2xbf16>, %c: memref<5x5xf32>",
     "linalg.contract indexing_maps = " VNNI_MAPS
     " ins(%a, %a : memref<5x5x2xbf16>, memref<5x5x2xbf16>) outs(%c : memref<5x5xf32>)",
     CONTRACTION "vnni_contract any_matmul ", NULL},
    {"the same for i8", "%a: memref<5x5x4xi8>, %c: memref<5x5xi32>",
     "linalg.contract indexing_maps = " VNNI_MAPS
     " ins(%a, %a : memref<5x5x4xi8>, memref<5x5x4xi8>) outs(%c : memref<5x5xi32>)",
     CONTRACTION "any_matmul ", CONTRACTION "vnni_contract any_matmul "},
    {"an odd lane count", "%a: memref<5x5x3xbf16>, %c: memref<5x5xf32>",
     "linalg.contract indexing_maps = " VNNI_MAPS
     " ins(%a, %a : memref<5x5x3xbf16>, memref<5x5x3xbf16>) outs(%c : memref<5x5xf32>)",
     CONTRACTION "any_matmul ", NULL},
    {"vector.contract", "%a: vector<5x5x2xbf16>, %c: vector<5x5xf32>",
     "%r = vector.contract {indexing_maps = " VNNI_MAPS ", iterator_types = [\"parallel\", "
     "\"parallel\", \"reduction\", \"reduction\"]} %a, %a, %c : vector<5x5x2xbf16>, "
     "vector<5x5x2xbf16> into vector<5x5xf32>",
     "contraction_dims vnni_contract ", NULL},
    {"conv_1d", "%a: memref<?xf32>",
     "linalg.conv_1d ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)",
     "contraction_dims contraction_body convolution_dims ", "contraction_body convolution_dims "},
    {"attention", "%a: tensor<4x4xf32>, %s: f32",
     "%r = iree_linalg_ext.attention {indexing_maps = [affine_map<(m,d,j,e) -> (m,d)>, "
     "affine_map<(m,d,j,e) -> (j,d)>, affine_map<(m,d,j,e) -> (j,e)>, affine_map<(m,d,j,e) -> ()>, "
     "affine_map<(m,d,j,e) -> (m,e)>]} ins(%a, %a, %a, %s : tensor<4x4xf32>, tensor<4x4xf32>, "
     "tensor<4x4xf32>, f32) outs(%a : tensor<4x4xf32>) {\n^bb0(%x: f32):\n"
     "iree_linalg_ext.yield %x : f32\n} -> tensor<4x4xf32>",
     "attention_dims ", NULL},
    {"fill", "%a: memref<4xf32>, %s: f32", "linalg.fill ins(%s : f32) outs(%a : memref<4xf32>)", "",
     NULL},
};

static void names_a_whole_op(void **state) {
  const whole_op *row = *state;
  const tp_classification *found = classified(row->arguments, row->op);
  for (tp_view view = TP_UPSTREAM; view <= TP_STRICT; view++) {
    const char *names = "";
    for (tp_claim claim = 0; tp_claim_name(claim); claim++)
      if (tp_classification_holds(found, claim, view))
        names = formatted("%s%s ", names, tp_claim_name(claim));
    assert_string_equal(names, view == TP_STRICT && row->strict ? row->strict : row->upstream);
  }
}

static void tells_unknown_ops_from_ill_formed_ones(void **state) {
  (void)state;
  tp_structured_ops *ops;
  assert_ok(find_ops("%a: memref<4xf32>", "\"linalg.novel\"(%a) : (memref<4xf32>) -> ()", &ops));
  assert_null(tp_structured_ops_nest(ops, 0));
  assert_int_equal(tp_diagnostic_line(tp_structured_ops_place(ops, 0)), 2);
  assert_rejected(
      find_ops("%a: memref<4xf32>",
               "linalg.matmul ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)",
               &ops),
      "rank 2");
}

static void takes_a_body_without_types(void **state) {
  (void)state;
  tp_nest *nest = nest_of("k: k; k; ", NULL);
  assert_ok(tp_nest_append_op(context(), nest, "complex.mul", 0, (size_t[]){0, 1}, 2));
  assert_ok(tp_nest_append_op(context(), nest, "complex.add", 0, (size_t[]){2, 3}, 2));
  assert_ok(tp_nest_append_op(context(), nest, "linalg.yield", 0, (size_t[]){4}, 1));
  tp_classification *found;
  tp_map_proof *proof;
  assert_ok(tp_classify(context(), nest, TP_BATCH_RULE_CURRENT, &found));
  assert_true(tp_classification_holds(found, TP_CONTRACTION_OP, TP_STRICT));
  assert_ok(tp_prove_claim(context(), found, TP_CONTRACTION_BODY, NULL, &proof));
  assert_int_equal(tp_map_proof_answer(proof), TP_MAP_UNDECIDED);
  assert_rejected(tp_prove_claim(context(), found, (tp_claim)99, NULL, &proof), "no claim");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tells_unknown_ops_from_ill_formed_ones),
                                     cmocka_unit_test(takes_a_body_without_types)};
  return release_fixtures(RUN_ROWS(bodies, judges_a_body) + RUN_ROWS(whole_ops, names_a_whole_op) +
                          cmocka_run_group_tests(tests, NULL, NULL));
}
