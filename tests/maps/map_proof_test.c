#include "base/random.h"
#include "maps/fixtures.h"

#include <tileproof/map_proof.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef enum question { EQUAL, RENUMBERED, INJECTIVE, ONTO } question;

typedef struct case_row {
  const char *name;
  question asked;
  tp_map_answer answer;
  const char *map, *other, *domain; /* `other` is the second map, or the range. */
  const char *text;
} case_row;

static const case_row cases[] = {
    {"digits", EQUAL, TP_MAP_YES, "(a)[s] -> (a floordiv s * s + a mod s)", "(a) -> (a)", NULL, ""},
    {"within a bound", EQUAL, TP_MAP_YES, "(a) -> (a mod 4711)", "(a) -> (a)", "() -> (4711)", ""},
    {"just past it", EQUAL, TP_MAP_NO, "(a) -> (a mod 4711)", "(a) -> (a)", "() -> (4712)",
     "at [4711], map 0 gives [0] against [4711]"},
    {"a symbolic bound", EQUAL, TP_MAP_YES, "(a)[n] -> (a mod n)", "(a) -> (a)", "()[n] -> (n)",
     ""},
    {"ceildiv", EQUAL, TP_MAP_YES, "(a) -> ((a - 9) ceildiv 4)", "(a) -> ((a - 6) floordiv 4)",
     NULL, ""},
    {"symbols", EQUAL, TP_MAP_NO, "()[s, t] -> (s)", "()[s, t] -> (t)", NULL, "with symbols"},
    {"other dims", EQUAL, TP_MAP_NO, "(a) -> (a)", "(a, b) -> (a)", NULL, "1 dims against 2"},
    {"other results", EQUAL, TP_MAP_NO, "(a) -> (a)", "(a) -> (a, a)", NULL, "1 results against 2"},
    {"transposed", EQUAL, TP_MAP_NO, "(a, b) -> (a, b)", "(a, b) -> (b, a)", NULL, "map 0 gives"},
    {"rotated", RENUMBERED, TP_MAP_YES, "(a, b, c) -> (a * 2 + b, c)",
     "(a, b, c) -> (c + 2 * b, a)", NULL, "[1, 2, 0]"},
    {"no renumbering", RENUMBERED, TP_MAP_NO, "(a, b) -> (a, a + b)", "(a, b) -> (a + b, a)", NULL,
     "no renumbering works"},
    {"many loops alike", RENUMBERED, TP_MAP_NO,
     "(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p) -> (a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p)",
     "(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p) -> (a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+2*p)", NULL, ""},
    {"many loops reversed", RENUMBERED, TP_MAP_YES,
     "(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p) -> (a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p)",
     "(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p) -> (p,o,n,m,l,k,j,i,h,g,f,e,d,c,b,a)", NULL, "[15, 14"},
    {"a split", INJECTIVE, TP_MAP_YES, "(a) -> (a floordiv 8, a mod 8)", NULL, NULL, ""},
    {"a merge", INJECTIVE, TP_MAP_YES, "(a, b) -> (a * 8 + b)", NULL, "()[n] -> (n, 8)", ""},
    {"an overlap", INJECTIVE, TP_MAP_NO, "(a, b) -> (a * 8 + b)", NULL, "() -> (2, 9)",
     "both give [8]"},
    {"a symbolic merge", INJECTIVE, TP_MAP_YES, "(a, b)[n] -> (a * n + b)", NULL,
     "()[n, m] -> (m, n)", ""},
    {"no dims", INJECTIVE, TP_MAP_YES, "() -> (1)", NULL, NULL, ""},
    {"onto by merging", ONTO, TP_MAP_YES, "(a, b)[n] -> (a * n + b)", "()[n, m] -> (m * n)",
     "()[n, m] -> (m, n)", ""},
    {"onto by splitting", ONTO, TP_MAP_YES, "(a) -> (a floordiv 16, a mod 16)", "()[n] -> (n, 16)",
     "()[n] -> (n * 16)", ""},
    {"padding", ONTO, TP_MAP_NO, "(a) -> (a floordiv 16, a mod 16)", "() -> (100, 16)",
     "() -> (1599)", "nothing reaches [99, 15]"},
    {"coins", ONTO, TP_MAP_YES, "(a, b) -> (3 * a + 5 * b - 8)", NULL, NULL, ""},
    {"a sum that coins miss", ONTO, TP_MAP_NO, "(a, b) -> (3 * a + 5 * b - 7)", NULL, NULL, "[0]"},
};

static void decides(void **state) {
  const case_row *row = *state;
  tp_map_options options = TP_MAP_OPTIONS_INIT;
  options.domain = row->domain ? map_of(row->domain) : NULL;
  options.may_renumber = row->asked == RENUMBERED;
  options.timeout_seconds = 60;
  const tp_map *map = map_of(row->map), *other = row->other ? map_of(row->other) : NULL;
  tp_map_proof *proof;
  assert_ok(row->asked == INJECTIVE ? tp_prove_injective(context(), map, &options, &proof)
            : row->asked == ONTO    ? tp_prove_onto(context(), map, other, &options, &proof)
                                    : tp_prove_maps_equal(context(), map, other, &options, &proof));
  assert_int_equal(tp_map_proof_answer(proof), row->answer);
  assert_contains(tp_map_proof_text(proof), row->text);
  size_t count;
  const int64_t *point =
      tp_map_proof_evidence(proof, row->asked == ONTO ? TP_MAP_MISSED : TP_MAP_POINT, &count);
  assert_int_equal(point != NULL, row->answer == TP_MAP_NO);
  tp_map_proof_destroy(proof);
}

static const char *compared(const tp_nest *a, const tp_nest *b, bool may_renumber) {
  const tp_map_options options = {sizeof options, NULL, 60, may_renumber};
  tp_map_proof *proof;
  assert_ok(tp_prove_nests_equal(context(), a, b, &options, &proof));
  return formatted("%d %s", tp_map_proof_answer(proof), tp_map_proof_text(proof));
}

static void compares_iterator_types_too(void **state) {
  (void)state;
  const tp_nest *matmul = nest_of("m,n,k: m,k; k,n; m,n", "ppr");
  const char *interchanged = "k,m,n: m,k; k,n; m,n";
  assert_contains(compared(matmul, nest_of(interchanged, "rpp"), true),
                  "1 with the dims renumbered as [1, 2, 0]");
  assert_contains(compared(matmul, nest_of(interchanged, "rpp"), false), "0 the parallel loops");
  assert_contains(compared(matmul, nest_of(interchanged, "ppr"), true), "0 no renumbering");
  assert_contains(compared(matmul, nest_of(interchanged, "wpp"), true), "0 the reduction loops");
  assert_contains(compared(matmul, nest_of("m,n,k: m,k", "ppr"), true), "0 there are 3 maps");
}

static void refuses_empty_questions(void **state) {
  (void)state;
  const tp_map *map = map_of("(a) -> (a)");
  tp_map_options options = TP_MAP_OPTIONS_INIT;
  tp_map_proof *proof;
  assert_rejected(tp_prove_maps_equal(context(), map, map_of("(a) -> (a mod 0)"), NULL, &proof),
                  "never positive");
  options.domain = map_of("() -> (-1)");
  assert_rejected(tp_prove_injective(context(), map, &options, &proof), "always negative");
  options.domain = map;
  assert_rejected(tp_prove_injective(context(), map, &options, &proof), "must have no dims");
  options.timeout_seconds = 0;
  assert_rejected(tp_prove_injective(context(), map, &options, &proof), "timeout");
}

static void running_out_of_time_decides_nothing(void **state) {
  (void)state;
  const tp_map *map = map_of("(a) -> (a)");
  const tp_map_options options = {sizeof options, NULL, 1e-12, false};
  tp_map_proof *proofs[3];
  assert_ok(tp_prove_maps_equal(context(), map, map, &options, &proofs[0]));
  assert_ok(tp_prove_injective(context(), map, &options, &proofs[1]));
  assert_ok(tp_prove_onto(context(), map, NULL, &options, &proofs[2]));
  for (size_t i = 0; i < 3; i++) assert_int_equal(tp_map_proof_answer(proofs[i]), TP_MAP_UNDECIDED);
}

/* The fuzz target aborts where an answer differs from its enumeration. */
static void agrees_with_enumeration(void **state) {
  (void)state;
  tp_random random = {.seed = 1};
  for (int trial = 0; trial < 80; trial++) {
    uint8_t bytes[128];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)tp_random_bits(&random);
    assert_int_equal(LLVMFuzzerTestOneInput(bytes, sizeof bytes), 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(compares_iterator_types_too),
                                     cmocka_unit_test(refuses_empty_questions),
                                     cmocka_unit_test(running_out_of_time_decides_nothing),
                                     cmocka_unit_test(agrees_with_enumeration)};
  return release_fixtures(RUN_ROWS(cases, decides) + cmocka_run_group_tests(tests, NULL, NULL));
}
