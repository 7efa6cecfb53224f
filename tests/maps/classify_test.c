#include "maps/fixtures.h"

#include <tileproof/map_proof.h>

static tp_classification *classified(const tp_nest *nest, tp_batch_rule rule) {
  tp_classification *found;
  assert_ok(tp_classify(context(), nest, rule, &found));
  return found;
}

/* The classes from `first` to `last`, as "/0/1/2"; "none" if their claim does not hold. */
static const char *classes_text(const tp_classification *found, tp_claim claim, tp_view view,
                                tp_loop_class first, tp_loop_class last) {
  if (!tp_classification_holds(found, claim, view)) return "none";
  const char *text = loops_text(tp_classification_loops(found, first, view));
  for (tp_loop_class i = first + 1; i <= last; i++)
    text = formatted("%s/%s", text, loops_text(tp_classification_loops(found, i, view)));
  return text;
}

static tp_map_answer answer_to(const tp_classification *found, tp_claim claim) {
  tp_map_proof *proof;
  assert_ok(tp_prove_claim(context(), found, claim, NULL, &proof));
  return tp_map_proof_answer(proof);
}

typedef struct triple {
  const char *name;
  const char *upstream, *proved; /* Predicates, by number. */
  const char *dims, *strict_dims;
} triple;

/* The `upstream` and `dims` columns were observed on MLIR 22.1.8. */
static const triple triples[] = {
    {"a,b,c: c,a; a,b; c,b", "0", "0", "/2/1/0", "/2/1/0"},
    {"a,b,c: c,b; a,c; a,b", "1", "1", "/1/0/2", "/1/0/2"},
    {"b,m,n,k: b,m,k; b,k,n; b,m,n", "2", "2", "0/1/2/3", "0/1/2/3"},
    {"n,k: k; k,n; n", "3", "3", "//0/1", "//0/1"},
    {"k,m: m,k; k; m", "4", "4", "/1//0", "/1//0"},
    {"b,n,k: b,k; b,k,n; b,n", "5", "5", "0//1/2", "0//1/2"},
    {"b,m,k: b,m,k; b,k; b,m", "6", "6", "0/1//2", "0/1//2"},
    {"a,b,c: a,c; b,c; a,b", "", "", "/0/1/2", "/0/1/2"},
    {"a,b,c: a,a; a,a; a,a", "01", "", "none", "none"},
    {"a,b,c: a,b; b,b; a,b", "0", "", "/01//", "none"},
    {"a,b,c: 0,c; c,b; 0,b", "0", "", "none", "none"},
    {"a,b,c: a+b,c; c,b; a+b,b", "0", "", "none", "none"},
    {"a,b,c: a,c floordiv 2; c floordiv 2,b; a,b", "0", "", "/0/1/", "none"},
    {"a,b,c[s]: a,c; c,b; a,b", "", "0", "none", "/0/1/2"},
    {"a,b: a; a,a; a", "3", "", "/0//", "none"},
    {"a,b: b; a,b; a", "", "", "//0/1", "//0/1"},
    {"b,m,n,k: b,m,k; k,n; b,m,n", "", "", "/01/2/3", "/01/2/3"},
    {"b,m,n,k: b,m,k; b,k,n; m,n", "", "", "/1/2/03", "/1/2/03"},
    {"b,m,n,k,v: b,m,2*k+v; b,k,n,v; m,n", "", "", "/1/2/0", "none"},
    {"a,b,c: a,c*1; c,b; a+0,b", "0", "0", "/0/1/2", "/0/1/2"},
    {"a,b,c: a,c floordiv 2*2+c mod 2; c,b; a,b", "", "0", "/0/1/", "/0/1/2"},
    {"a,b,c: a,c floordiv 2+c ceildiv 2; c,b; a,b", "", "0", "/0/1/", "none"},
    {"a,b,c: a,c mod 1000000; c,b; a,b", "", "", "/0/1/", "none"},
    {"a,b,c: a; c,b; a,b", "", "", "/0/1/", "none"},
};

static void classifies_maps(void **state) {
  const triple *row = *state;
  const tp_classification *found = classified(nest_of(row->name, NULL), TP_BATCH_RULE_CURRENT);
  uint64_t upstream = 0, proved = 0;
  for (tp_claim claim = 0; claim < TP_PREDICATE_COUNT; claim++) {
    const bool says_yes = tp_classification_holds(found, claim, TP_UPSTREAM);
    const bool is_strict = tp_classification_holds(found, claim, TP_STRICT);
    upstream |= (uint64_t)says_yes << claim;
    if (claim == 0 || says_yes || is_strict)
      proved |= (uint64_t)(answer_to(found, claim) == TP_MAP_YES) << claim;
    assert_true(!is_strict || proved >> claim & 1);
    assert_int_equal(tp_classification_note(found, claim) != NULL, says_yes != is_strict);
  }
  assert_string_equal(loops_text(upstream), row->upstream);
  assert_string_equal(loops_text(proved), row->proved);
  for (tp_view view = TP_UPSTREAM; view <= TP_STRICT; view++)
    assert_string_equal(
        classes_text(found, TP_CONTRACTION_DIMS, view, TP_CONTRACTION_BATCH, TP_CONTRACTION_K),
        view == TP_UPSTREAM ? row->dims : row->strict_dims);
}

static void given_iterators_count_only_strictly(void **state) {
  (void)state;
  const tp_classification *found =
      classified(nest_of("m,n,k: m,k; k,n; m,n", "ppp"), TP_BATCH_RULE_CURRENT);
  assert_true(tp_classification_holds(found, TP_ROW_MAJOR_MATMUL, TP_UPSTREAM));
  assert_contains(tp_classification_note(found, TP_ROW_MAJOR_MATMUL), "k is a parallel loop");
  assert_int_equal(answer_to(found, TP_ROW_MAJOR_MATMUL), TP_MAP_NO);
  assert_int_equal(tp_classification_loops(found, TP_CONTRACTION_K, TP_UPSTREAM), 0);
  found = classified(nest_of("m,k: m,k; k; m,k", "pr"), TP_BATCH_RULE_CURRENT);
  assert_contains(tp_classification_note(found, TP_CONTRACTION_DIMS), "indexes the output");
}

static void matches_iterators_and_layouts(void **state) {
  (void)state;
  const tp_nest *nest = nest_of("a,b,c,d: a,c+d; c,b; a,b", "pprw");
  assert_int_equal(tp_nest_count_iterators(nest, TP_PARALLEL), 2);
  assert_int_equal(tp_nest_count_iterators(nest, TP_WINDOW), 1);
  tp_iterator types[] = {TP_PARALLEL, TP_PARALLEL, TP_REDUCTION, TP_WINDOW};
  assert_true(tp_nest_has_iterators(nest, types, 4));
  assert_false(tp_nest_has_iterators(nest, types, 3));
  types[3] = TP_REDUCTION;
  assert_false(tp_nest_has_iterators(nest, types, 4));
  const tp_map *layout[] = {map_of("(a,b,c,d,e) -> (a, d+c)"), map_of("(a,b,c) -> (c,b)"),
                            map_of("(a,b) -> (a,b)"), map_of("(a,b) -> (b,a)")};
  assert_true(tp_nest_has_layout(nest, layout, 3));
  assert_false(tp_nest_has_layout(nest, layout, 2));
  assert_false(tp_nest_has_layout(nest, (const tp_map *[]){layout[0], layout[1], layout[3]}, 3));
  assert_false(tp_nest_has_layout(nest_of("a,b,c: a,b", NULL), &layout[2], 1));
}

static void refuses_ill_formed_nests(void **state) {
  (void)state;
  const tp_map *maps[] = {map_of("(a) -> (a)"), map_of("(a, b) -> (a)")};
  tp_nest *nest;
  tp_classification *found;
  assert_rejected(tp_nest_create(context(), maps, 0, NULL, &nest), "at least one");
  assert_rejected(tp_nest_create(context(), maps, 2, NULL, &nest), "map 1 has 2 dims");
  assert_rejected(tp_nest_create(context(), maps, 1, &(tp_iterator){7}, &nest), "iterator");
  nest = nest_of("a: a", NULL);
  assert_rejected(tp_nest_set_types(context(), nest, types_of("2x2xf32")), "rank 2");
  assert_rejected(tp_nest_set_types(context(), nest, types_of("-2xf32")), "negative");
  assert_null(tp_nest_type(nest, 0));
  assert_rejected(tp_nest_append_op(context(), nest, "x", TP_F32, &(size_t){1}, 1), "not defined");
  assert_rejected(tp_classify(context(), nest, (tp_batch_rule)3, &found), "no batch rule");
}

typedef struct convolution {
  const char *name, *iterators;
  const char *dims; /* batch/image/output channel/filter/input channel/depth */
  const char *steps, *note;
} convolution;

static const convolution convolutions[] = {
    {"n,h,w,f,y,x,c: n,h*2+y,w+x*3,c; y,x,c,f; n,h,w,f", NULL, "0/12/3/45/6/", "0,2,1,0,1,3,0",
     NULL},
    {"w,c,x: w+x,c; x,c; w,c", NULL, "/0//2//1", "1,0,1", NULL},
    {"m,n,k: m,k; k,n; m,n", NULL, "none", "0,0,0", NULL},
    {"w,x: w+x; x; w", "pw", "/0////", "1,0", "window"},
    {"w,x[s]: w*s+x; x; w", NULL, "/0//1//", "?,1", "not a positive constant"},
    {"h,w: h+w; ; h,w", NULL, "/01////", "1,1", "does not pair"},
    {"w,x,u: w+x; x; w", NULL, "/0//1//", "1,1,0", "no one class fits d2"},
    {"w,x: w+x; x,x; w", NULL, "/0////", "1,0", "not indexed by distinct"},
    {"w,x: w+1; x; w", NULL, "/0////", "1,0", "sums of two"},
};

static void finds_convolution_dims(void **state) {
  const convolution *row = *state;
  const tp_nest *nest = nest_of(row->name, row->iterators);
  const tp_classification *found = classified(nest, TP_BATCH_RULE_CURRENT);
  assert_string_equal(classes_text(found, TP_CONVOLUTION_DIMS, TP_UPSTREAM, TP_CONVOLUTION_BATCH,
                                   TP_CONVOLUTION_DEPTH),
                      row->dims);
  int64_t steps[8];
  const size_t count = tp_map_dim_count(tp_nest_map(nest, 0));
  for (size_t i = 0; i < count; i++) steps[i] = tp_classification_step(found, i, TP_UPSTREAM);
  assert_string_equal(list_text(steps, count), row->steps);
  if (row->note)
    assert_contains(tp_classification_note(found, TP_CONVOLUTION_DIMS), row->note);
  else
    assert_null(tp_classification_note(found, TP_CONVOLUTION_DIMS));
  assert_int_equal(answer_to(found, TP_CONVOLUTION_DIMS),
                   tp_classification_holds(found, TP_CONVOLUTION_DIMS, TP_STRICT));
}

typedef struct extra_loop {
  const char *name;       /* The operands that one more loop indexes. */
  const char *classes[3]; /* By tp_batch_rule: its classes, from 0 for batch to 4 for n. */
  const char *ill_formed; /* The rules under which that is nonsense. */
} extra_loop;

static const extra_loop extra_loops[] = {
    {"QKVO", {"0", "0", "0"}, ""},    {"QO", {"1", "1", "1"}, ""},
    {"Q", {"1", "1", "1"}, "012"},    {"QK", {"2", "2", "2"}, ""},
    {"KV", {"3", "3", "3"}, ""},      {"K", {"3", "3", "3"}, ""},
    {"VO", {"4", "4", "4"}, ""},      {"V", {"4", "4", "4"}, "012"},
    {"QKO", {"0", "0", "2"}, "2"},    {"KVO", {"0", "0", "3"}, "2"},
    {"QVO", {"0", "14", "14"}, "12"}, {"QV", {"0", "14", "14"}, "012"},
    {"KO", {"0", "3", "3"}, "12"},    {"QKV", {"0", "24", "0"}, "012"},
    {"O", {"", "", ""}, "012"},       {"nowhere", {"", "", ""}, "012"},
};

static void sorts_an_attention_loop(void **state) {
  const extra_loop *row = *state;
  const char *x[4];
  for (size_t i = 0; i < 4; i++) x[i] = strchr(row->name, "QKVO"[i]) ? ",x" : "";
  const tp_nest *nest =
      nest_of(formatted("x,m,d,j,e: m,d%s; j,d%s; j,e%s; m,e%s", x[0], x[1], x[2], x[3]), NULL);
  for (tp_batch_rule rule = 0; rule <= TP_BATCH_RULE_2024_05; rule++) {
    const tp_classification *found = classified(nest, rule);
    uint64_t classes = 0;
    for (unsigned i = 0; i < 5; i++)
      classes |= (tp_classification_loops(found, TP_ATTENTION_BATCH + i, TP_UPSTREAM) & 1) << i;
    assert_string_equal(loops_text(classes), row->classes[rule]);
    const bool is_ill_formed = strchr(row->ill_formed, '0' + (int)rule);
    assert_int_equal(tp_classification_holds(found, TP_ATTENTION_DIMS, TP_STRICT), !is_ill_formed);
    if (is_ill_formed) assert_contains(tp_classification_note(found, TP_ATTENTION_DIMS), "d0 ");
  }
}

static void gives_the_scores_map(void **state) {
  (void)state;
  const tp_classification *found =
      classified(nest_of("g,h,i,d,j,e: g,h,i,d; g,j,d; g,j,e; g,h,i,e", NULL), 0);
  assert_string_equal(
      classes_text(found, TP_ATTENTION_DIMS, TP_STRICT, TP_ATTENTION_BATCH, TP_ATTENTION_N),
      "0/12/3/4/5");
  assert_string_equal(tp_map_text(tp_classification_s_map(found)),
                      "(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d4)");
  assert_int_equal(answer_to(found, TP_ATTENTION_DIMS), TP_MAP_YES);

  found = classified(nest_of("m,d,j,e: m,d; j+1,d; j,e; m,e", NULL), 0);
  assert_null(tp_classification_s_map(found));
  assert_contains(tp_classification_note(found, TP_ATTENTION_DIMS), "the map of K");
  found = classified(nest_of("a: a; a; a; a", NULL), 0);
  assert_contains(tp_classification_note(found, TP_ATTENTION_DIMS), "no k2");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(given_iterators_count_only_strictly),
                                     cmocka_unit_test(matches_iterators_and_layouts),
                                     cmocka_unit_test(refuses_ill_formed_nests),
                                     cmocka_unit_test(gives_the_scores_map)};
  return release_fixtures(
      RUN_ROWS(triples, classifies_maps) + RUN_ROWS(convolutions, finds_convolution_dims) +
      RUN_ROWS(extra_loops, sorts_an_attention_loop) + cmocka_run_group_tests(tests, NULL, NULL));
}
