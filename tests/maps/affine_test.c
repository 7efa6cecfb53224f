#include "maps/fixtures.h"

#include <stdlib.h>

typedef struct rewriting {
  const char *name, *folded, *simplified; /* The name is the expression, over (a, b, c)[s, t]. */
} rewriting;

/* The folded forms are what mlir-opt 22 prints. */
static const rewriting rewritings[] = {
    {"a + 0", "d0", "d0"},
    {"2 + b + a + 3", "d0 + d1 + 5", "d0 + d1 + 5"},
    {"a - a", "0", "0"},
    {"s + 3 * a * 2", "d0 * 6 + s0", "d0 * 6 + s0"},
    {"(a * 2) * s", "(d0 * s0) * 2", "(d0 * s0) * 2"},
    {"a - 2 * b - c - 1", "d0 - d1 * 2 - d2 - 1", "d0 - d1 * 2 - d2 - 1"},
    {"-(a + b)", "-(d0 + d1)", "-d0 - d1"},
    {"c + (a * 4 + b) * 2", "d2 + (d0 * 4 + d1) * 2", "d0 * 8 + d1 * 2 + d2"},
    {"a - (a floordiv 4) * 4", "d0 mod 4", "d0 mod 4"},
    {"a - (a floordiv s) * s", "d0 mod s0", "d0 mod s0"},
    {"(a floordiv 4) * 4 + a mod 4", "(d0 floordiv 4) * 4 + d0 mod 4", "d0"},
    {"(a * 8 + b) floordiv 4", "d0 * 2 + d1 floordiv 4", "d0 * 2 + d1 floordiv 4"},
    {"(a * 8 + b) mod 4", "d1 mod 4", "d1 mod 4"},
    {"(a mod 8) mod 4", "d0 mod 4", "d0 mod 4"},
    {"(a * 2 + 1) floordiv 4", "(d0 * 2 + 1) floordiv 4", "d0 floordiv 2"},
    {"(a * 6) ceildiv 3", "d0 * 2", "d0 * 2"},
    {"-7 floordiv 2 + -7 ceildiv 2 + -7 mod 2", "-6", "-6"},
    {"t * s - s * t", "0", "0"},
    {"a floordiv 0", "d0 floordiv 0", "d0 floordiv 0"},
    {"(a * 0x4000000000000000) * 2", "(d0 * 4611686018427387904) * 2",
     "(d0 * 4611686018427387904) * 2"},
};

static void rewrites(void **state) {
  const rewriting *row = *state;
  const tp_map *map = map_of(formatted("(a, b, c)[s, t] -> (%s)", row->name));
  tp_map *folded, *simplified;
  assert_ok(tp_map_fold(context(), map, &folded));
  assert_ok(tp_map_simplify(context(), map, NULL, &simplified));
  assert_string_equal(tp_map_text(folded), formatted("(d0, d1, d2)[s0, s1] -> (%s)", row->folded));
  assert_string_equal(tp_map_text(simplified),
                      formatted("(d0, d1, d2)[s0, s1] -> (%s)", row->simplified));
}

typedef struct rejection {
  const char *name, *message;
  size_t column;
} rejection;

static const rejection rejections[] = {
    {"", "expected '('", 1},
    {"(a, a) -> ()", "declared twice", 5},
    {"(a,) -> ()", "expected a name", 4},
    {"(a b) -> ()", "',' or ')'", 4},
    {"(a)[s -> ()", "',' or ']'", 7},
    {"(a) (a)", "'->'", 5},
    {"(a) -> a", "'('", 8},
    {"(a) -> (b)", "'b' is not a dim", 9},
    {"(a) -> (a +)", "an expression", 12},
    {"(a) -> ((a a))", "')'", 12},
    {"(a) -> (a modulo 2)", "an operator", 11},
    {"(a) -> (a * a)", "both factors", 11},
    {"(a) -> (2 mod a)", "the divisor", 11},
    {"(a) -> (9223372036854775808)", "too large", 9},
    {"(a) -> (a) x", "unexpected text", 12},
    {"affine_map (a) -> (a)", "'<'", 12},
    {"affine_map<(a) -> (a)", "'>'", 22},
};

static void rejects_at_the_fault(void **state) {
  const rejection *row = *state;
  tp_map *map;
  assert_rejected(tp_map_parse(context(), row->name, &map), row->message);
  assert_int_equal(tp_diagnostic_column(tp_context_diagnostic(context())), row->column);
  assert_null(map);
}

static void reads_comments_and_any_names(void **state) {
  (void)state;
  const tp_map *map = map_of("\xEF\xBB\xBF affine_map<(mod, i.0$) // dims\r\n [_s] ->\r\n"
                             "(mod mod 0x10, i.0$ -1, -_s ceildiv 2)> // done");
  assert_string_equal(tp_map_text(map), "(d0, d1)[s0] -> (d0 mod 16, d1 - 1, (-s0) ceildiv 2)");
  assert_int_equal(tp_map_symbol_count(map), 1);
  int64_t results[3];
  assert_ok(tp_map_evaluate(context(), map, (int64_t[]){-1, 4}, (int64_t[]){7}, results));
  assert_string_equal(list_text(results, 3), "15,3,-3");
  assert_rejected(
      tp_map_evaluate(context(), map_of("(a)[s] -> (a mod s)"), results, (int64_t[]){0}, results),
      "not positive");
}

static void refuses_what_passes_a_limit(void **state) {
  (void)state;
  enum { LENGTH = 100000 };
  char *nested = calloc(LENGTH + 1, 1);
  assert_non_null(nested);
  memset(nested, '(', LENGTH);
  const char *text = formatted("(a) -> %s", nested), *sum = "a", *dims = "a";
  free(nested);
  tp_map *map;
  assert_rejected(tp_map_parse(context(), text, &map), "deep");
  for (int i = 0; i < 300; i++) sum = formatted("%s + a", sum);
  assert_rejected(tp_map_parse(context(), formatted("(a) -> (%s)", sum), &map), "deep");
  for (int i = 0; i < 64; i++) dims = formatted("%s, a%d", dims, i);
  assert_rejected(tp_map_parse(context(), formatted("(%s) -> ()", dims), &map), "at most 64");

  const tp_map *grown = map_of("(a) -> (a floordiv 2 + a mod 3)");
  while (tp_map_compose(context(), grown, grown, &map) == TP_OK) grown = map;
  assert_contains(last_message(), "65536 terms");
}

static void builds_from_steps(void **state) {
  (void)state;
  const tp_map_step steps[] = {
      {TP_MAP_DIM, 1}, {TP_MAP_DIM, 0}, {TP_MAP_SYMBOL, 0}, {TP_MAP_MOD, 0}};
  tp_map *map, *failed;
  assert_ok(tp_map_build(context(), 2, 1, steps, 4, &map));
  assert_string_equal(tp_map_text(map), "(d0, d1)[s0] -> (d1, d0 mod s0)");
  size_t count;
  assert_int_equal(tp_map_steps(map, &count)[3].op, TP_MAP_MOD);
  assert_int_equal(count, 4);
  assert_rejected(tp_map_build(context(), 1, 1, steps, 4, &failed), "out of range");
  assert_rejected(tp_map_build(context(), 2, 1, steps + 2, 2, &failed), "two expressions");
  assert_rejected(
      tp_map_build(context(), 2, 0, (tp_map_step[]){steps[0], steps[1], steps[3]}, 3, &failed),
      "not affine");
  assert_rejected(tp_map_build(context(), 0, 0, &(tp_map_step){(tp_map_op)9, 0}, 1, &failed),
                  "no operation");
  tp_map_destroy(map);
}

static void simplifies_within_sizes(void **state) {
  (void)state;
  const tp_map *map = map_of("(a, b) -> ((a * 8 + b) floordiv 8, (a * 8 + b) mod 8, a mod 8)");
  tp_map *simpler;
  assert_ok(tp_map_simplify(context(), map, (int64_t[]){TP_DYNAMIC, 8}, &simpler));
  assert_string_equal(tp_map_text(simpler), "(d0, d1) -> (d0, d1, d0 mod 8)");
}

static void composes_and_inverts(void **state) {
  (void)state;
  const tp_map *cycle = map_of("(a, b, c) -> (b, c, a + 0)");
  tp_map *inverse, *both;
  assert_true(tp_map_is_projected_permutation(cycle));
  assert_ok(tp_map_invert(context(), cycle, &inverse));
  assert_string_equal(tp_map_text(inverse), "(d0, d1, d2) -> (d2, d0, d1)");
  assert_ok(tp_map_compose(context(), inverse, cycle, &both));
  assert_true(tp_map_is_same(both, map_of("(x, y, z) -> (x, y, z)")));
  assert_false(tp_map_is_same(both, cycle));
  assert_ok(tp_map_invert(context(), map_of("(a, b) -> (a + b, b, b, a)"), &inverse));
  assert_string_equal(tp_map_text(inverse), "(d0, d1, d2, d3) -> (d3, d1)");
  assert_rejected(tp_map_invert(context(), map_of("(a, b) -> (a)"), &inverse), "exactly d1");
  assert_rejected(tp_map_invert(context(), map_of("(a)[s] -> (a)"), &inverse), "symbols");

  assert_ok(
      tp_map_compose(context(), map_of("(a)[s] -> (a * s)"), map_of("(a)[t] -> (a + t)"), &both));
  assert_string_equal(tp_map_text(both), "(d0)[s0, s1] -> ((d0 + s1) * s0)");
  assert_rejected(tp_map_compose(context(), cycle, map_of("(a) -> (a)"), &both), "cannot follow");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(reads_comments_and_any_names), cmocka_unit_test(refuses_what_passes_a_limit),
      cmocka_unit_test(builds_from_steps), cmocka_unit_test(simplifies_within_sizes),
      cmocka_unit_test(composes_and_inverts)};
  return release_fixtures(RUN_ROWS(rewritings, rewrites) +
                          RUN_ROWS(rejections, rejects_at_the_fault) +
                          cmocka_run_group_tests(tests, NULL, NULL));
}
