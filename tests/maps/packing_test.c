#include "maps/fixtures.h"

static tp_packing *standard(tp_claim form) {
  tp_packing *packing;
  assert_ok(tp_packing_create_standard(context(), form, &packing));
  return packing;
}

typedef struct example {
  const char *name;
  tp_claim form;
  const char *nest, *iterators;
} example;

static const example examples[] = {
    {"2x3x4x6xf32 5x3x6x7xf32 2x5x4x7xf32", TP_MM4D, "M,m,N,n,K,k: M,K,m,k; N,K,k,n; M,N,m,n",
     "pppprr"},
    {"6x24xbf16 5x3x4x7x2xbf16 6x35xf32", TP_VNNI_MM2D,
     "M,N,n,K,k,v: M,8*K+2*k+v; N,K,k,n,v; M,7*N+n", "ppprrr"},
    {"2x3x6x8xi8 5x3x2x7x4xi8 2x5x6x7xi32", TP_VNNI_MM4D,
     "M,m,N,n,K,k,v: M,K,m,4*k+v; N,K,k,n,v; M,N,m,n", "pppprrr"},
    {"3x6x10xbf16 3x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, "B,M,N,K,v: B,M,2*K+v; B,K,N,v; M,N",
     "rpprr"},
};

static void derives_the_generic(void **state) {
  const example *row = *state;
  const tp_nest *expected = nest_of(row->nest, row->iterators);
  tp_nest *nest;
  assert_ok(tp_packing_derive(context(), standard(row->form), types_of(row->name), &nest, NULL));
  for (size_t i = 0; i < 3; i++)
    assert_true(tp_map_is_same(tp_nest_map(nest, i), tp_nest_map(expected, i)));
  size_t count;
  const tp_iterator *iterators = tp_nest_iterators(expected, &count);
  assert_true(tp_nest_has_iterators(nest, iterators, count));

  tp_classification *found;
  assert_ok(tp_classify(context(), nest, TP_BATCH_RULE_CURRENT, &found));
  for (tp_view view = TP_UPSTREAM; view <= TP_STRICT; view++) {
    for (tp_claim form = TP_MM4D; form <= TP_VNNI_CONTRACT; form++)
      assert_int_equal(tp_classification_holds(found, form, view), form == row->form);
    assert_true(tp_classification_holds(found, TP_ANY_MATMUL, view));
  }
}

typedef struct shapes {
  const char *name;
  tp_claim form;
  tp_packing_rule broken;
  const char *message;
} shapes;

static const shapes all_shapes[] = {
    {"3x6x12xui8 3x3x7x4xi8 6x7xi32", TP_VNNI_BRMM3D, TP_PACKING_VALID, NULL},
    {"3x6x10xf16 3x5x7x2xf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_VALID, NULL},
    {"3x6x4xf8E5M2 3x1x7x4xf8E4M3FN 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_VALID, NULL},
    {"?x6x10xbf16 ?x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_STATIC, "axis 0 of A"},
    {"3x6x10xbf16 4x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_SIZES, "the batch"},
    {"3x6x11xbf16 3x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_SIZES, "size 11"},
    {"3x6x20xbf16 3x5x7x4xbf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_VNNI, "needs 2"},
    {"3x6x5xf32 3x5x7x1xf32 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_VNNI, "8-bit or 16-bit"},
    {"3x6x10xi8 3x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, TP_PACKING_ELEMENT_TYPES, "i8 by bf16"},
    {"3x6x10xbf16 3x5x7x2xbf16 6x7xi32", TP_VNNI_BRMM3D, TP_PACKING_ELEMENT_TYPES, "in i32"},
    {"1x1x1x1xbf16 1x1x1x1xbf16 1x1x1x1xf16", TP_MM4D, TP_PACKING_ELEMENT_TYPES, "no op converts"},
    {"6x0xbf16 1x4294967296x2147483648x7x2xbf16 6x7xf32", TP_VNNI_MM2D, TP_PACKING_OVERFLOW, "K"},
    {"f32 f32 f32", TP_MM4D, TP_PACKING_AXES, "A has rank 0"},
};

static void says_which_rule_is_broken(void **state) {
  const shapes *row = *state;
  tp_nest *nest;
  tp_packing_rule broken;
  const tp_status status =
      tp_packing_derive(context(), standard(row->form), types_of(row->name), &nest, &broken);
  assert_int_equal(broken, row->broken);
  if (row->message)
    assert_rejected(status, row->message);
  else
    assert_ok(status);
}

typedef struct spelling {
  const char *name, *iterators, *types;
  tp_claim form;
  bool upstream, strict;
} spelling;

#define MM2D(k_index) "v,n,K,M,k,N: M," k_index "; N,K,k,n,v; M,N*7+n", "rprprp"
#define MM2D_TYPES "6x24xbf16 5x3x4x7x2xbf16 6x35xf32", TP_VNNI_MM2D
#define BRMM3D "B,M,N,K,v: B,M,2*K+v; B,K,N,v; M,N"

static const spelling spellings[] = {
    {MM2D("K*8+k*2+v"), MM2D_TYPES, true, true},
    {MM2D("v+k*2+K*8"), MM2D_TYPES, false, true},
    {MM2D("(K*4+k)*2+v"), MM2D_TYPES, false, true},
    {MM2D("K*8+(k+k+v) mod 8"), MM2D_TYPES, false, true},
    {MM2D("K*8+(k+k+v) mod 7"), MM2D_TYPES, false, false},
    {MM2D("K*8+v*4+k"), MM2D_TYPES, false, false},
    {MM2D("k*2+v"), "6x8xbf16 5x1x4x7x2xbf16 6x35xf32", TP_VNNI_MM2D, false, true},
    {BRMM3D, "ppprr", "3x6x10xbf16 3x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, false, false},
    {BRMM3D, "rpprr", "?x6x10xbf16 ?x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, true, false},
    {BRMM3D, "rpprr", "3x6x10xi8 3x5x7x2xbf16 6x7xf32", TP_VNNI_BRMM3D, true, false},
    {BRMM3D, "rpprr", "3x6x10xf16 3x5x7x2xf16 6x7xf32", TP_VNNI_BRMM3D, false, true},
    {"M,m,N,n,K,k: M,K,m,k; N,K,n,k; M,N,m,n", NULL, "2x2x2x2xf32 2x2x2x2xf32 2x2x2x2xf32", TP_MM4D,
     false, false},
};

static bool matches(const tp_packing *packing, const tp_nest *nest, tp_view view) {
  bool answer;
  assert_ok(tp_packing_matches(context(), packing, nest, view, &answer));
  return answer;
}

static void recognises_any_spelling(void **state) {
  const spelling *row = *state;
  tp_nest *nest = nest_of(row->name, row->iterators);
  assert_ok(tp_nest_set_types(context(), nest, types_of(row->types)));
  assert_int_equal(matches(standard(row->form), nest, TP_UPSTREAM), row->upstream);
  assert_int_equal(matches(standard(row->form), nest, TP_STRICT), row->strict);
  tp_classification *found;
  assert_ok(tp_classify(context(), nest, TP_BATCH_RULE_CURRENT, &found));
  assert_int_equal(tp_classification_note(found, row->form) != NULL, row->upstream != row->strict);
}

static void extui_matches_only_unsigned_operands(void **state) {
  (void)state;
  const tp_packing *packing = standard(TP_VNNI_BRMM3D);
  tp_nest *nest;
  assert_ok(tp_packing_derive(context(), packing, types_of("3x6x12xui8 3x3x7x4xi8 6x7xi32"), &nest,
                              NULL));
  assert_true(matches(packing, nest, TP_STRICT));
  assert_ok(tp_nest_set_types(context(), nest, types_of("3x6x12xi8 3x3x7x4xi8 6x7xi32")));
  assert_true(matches(packing, nest, TP_UPSTREAM));
  assert_false(matches(packing, nest, TP_STRICT));
}

/* A[m, b, k], B[b, k, n] and C[m, n, b], but for the given K part. */
static tp_packing *custom(const size_t *k_of_a, size_t a_count, const size_t *k_of_b,
                          size_t b_count, bool is_vnni) {
  tp_packing *packing;
  assert_ok(tp_packing_create(context(), is_vnni, &packing));
  assert_ok(tp_packing_add(context(), packing, TP_CONTRACTION_K, k_of_a, a_count, k_of_b, b_count));
  assert_ok(tp_packing_add(context(), packing, TP_CONTRACTION_N, &(size_t){2}, 1, &(size_t){1}, 1));
  assert_ok(tp_packing_add(context(), packing, TP_CONTRACTION_M, &(size_t){0}, 1, &(size_t){0}, 1));
  assert_ok(tp_packing_add_batch(context(), packing, 1, 0, 2));
  return packing;
}

static tp_packing_rule rule_broken_by(const tp_packing *packing) {
  tp_nest *nest;
  tp_packing_rule broken;
  assert_rejected(tp_packing_derive(context(), packing, types_of("2x3x4xi8 3x4x4xi8 2x4x3xi32"),
                                    &nest, &broken),
                  "");
  return broken;
}

static void takes_a_packing_of_the_callers(void **state) {
  (void)state;
  const size_t axes[] = {0, 1, 2, 3};
  tp_packing *packing = custom(&axes[2], 1, &axes[1], 1, false);
  tp_nest *nest;
  assert_ok(tp_packing_derive(context(), packing, types_of("2x3x4xf32 3x4x5xf32 2x5x3xf32"), &nest,
                              NULL));
  assert_string_equal(tp_map_text(tp_nest_map(nest, 0)), "(d0, d1, d2, d3) -> (d1, d0, d3)");
  assert_string_equal(tp_map_text(tp_nest_map(nest, 2)), "(d0, d1, d2, d3) -> (d1, d2, d0)");
  assert_int_equal(tp_nest_count_iterators(nest, TP_PARALLEL), 3);

  assert_int_equal(rule_broken_by(custom(&axes[3], 1, &axes[1], 1, false)), TP_PACKING_AXES);
  assert_int_equal(rule_broken_by(custom(&axes[1], 1, &axes[1], 1, false)), TP_PACKING_AXES);
  assert_int_equal(rule_broken_by(custom(axes, 2, axes, 2, false)), TP_PACKING_SINGLE_SIDE);
  assert_int_equal(rule_broken_by(custom(axes, 0, axes, 1, false)), TP_PACKING_SINGLE_SIDE);
  assert_int_equal(rule_broken_by(custom(&axes[2], 1, &axes[1], 1, true)), TP_PACKING_VNNI);
  assert_ok(tp_packing_add_batch(context(), packing, 3, 3, TP_NO_AXIS));
  assert_int_equal(rule_broken_by(packing), TP_PACKING_BATCH);

  bool answer;
  assert_rejected(tp_packing_add(context(), packing, TP_CONTRACTION_BATCH, axes, 1, axes, 1),
                  "M, N");
  assert_rejected(tp_packing_matches(context(), packing, nest_of("a: a", NULL), TP_STRICT, &answer),
                  "types");
  tp_packing_destroy(packing);
  assert_rejected(tp_packing_create_standard(context(), TP_MMT4D, &packing), "no linalgx form");
}

/* In linalgx's VNNI BRMM3D, axis 2 of A is axes 1 and 3 of B. */
static void can_be_read_back(void **state) {
  (void)state;
  tp_packing *packing;
  assert_ok(tp_packing_create_standard(context(), TP_VNNI_BRMM3D, &packing));
  const tp_packing_part *k = tp_packing_part_at(packing, 3);
  assert_true(tp_packing_is_vnni(packing) && !tp_packing_part_at(packing, 4));
  assert_true(k->loop_class == TP_CONTRACTION_K && k->axes[0].items[0] == 2 && !k->axes[2].count);
  assert_memory_equal(k->axes[1].items, ((size_t[]){1, 3}), 2 * sizeof(size_t));
  tp_packing_destroy(packing);
  assert_int_equal(tp_vnni_block_size(TP_BF16, TP_UPSTREAM), 2);
  assert_int_equal(tp_vnni_block_size(TP_I8, TP_UPSTREAM), 4);
  assert_int_equal(tp_vnni_block_size(TP_F16, TP_UPSTREAM), 0);
  assert_int_equal(tp_vnni_block_size(TP_F16, TP_STRICT), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(extui_matches_only_unsigned_operands),
                                     cmocka_unit_test(can_be_read_back),
                                     cmocka_unit_test(takes_a_packing_of_the_callers)};
  return release_fixtures(
      RUN_ROWS(examples, derives_the_generic) + RUN_ROWS(all_shapes, says_which_rule_is_broken) +
      RUN_ROWS(spellings, recognises_any_spelling) + cmocka_run_group_tests(tests, NULL, NULL));
}
