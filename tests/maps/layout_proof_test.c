/* Every tile of every row, and each linalgx form, against the plain matmul at all sizes. */
#include "maps/fixtures.h"
#include "maps/layout/tile_table.h"

#include <tileproof/verify.h>

static tp_verdict verdict_on(const char *plain, const char *packed) {
  tp_module *before, *after;
  tp_report *report;
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = 300;
  assert_ok(tp_module_parse(context(), "plain", plain, strlen(plain), &before));
  assert_ok(tp_module_parse(context(), "packed", packed, strlen(packed), &after));
  assert_ok(
      tp_verify(context(), tp_module_func(before, 0), tp_module_func(after, 0), &options, &report));
  const tp_verdict verdict = tp_report_verdict(report);
  if (verdict == TP_TESTED)
    print_error("%s%s\n", packed, tp_diagnostic_message(tp_report_summary(report)));
  tp_report_destroy(report);
  tp_module_destroy(before);
  tp_module_destroy(after);
  return verdict;
}

/* Rows repeat each other's tiles, so each text is proved once. */
static const char *proved_texts[1024];
static size_t proved_count;

static void assert_proved(const tp_program *program) {
  const char *packed = tp_program_text(program, TP_PROGRAM_PACKED);
  for (size_t i = 0; i < proved_count; i++)
    if (strcmp(proved_texts[i], packed) == 0) return;
  assert_contains(packed, "?x");
  assert_int_equal(verdict_on(tp_program_text(program, TP_PROGRAM_PLAIN), packed), TP_PROVED);
  assert_true(proved_count < TEST_COUNT(proved_texts));
  proved_texts[proved_count++] = packed;
}

static tp_layout *layout_of(const char *maps, const tp_dtype *types, const int64_t *sizes,
                            const tp_layout_options *options) {
  const tp_nest *nest = nest_of(maps, NULL);
  const tp_map *list[] = {tp_nest_map(nest, 0), tp_nest_map(nest, 1), tp_nest_map(nest, 2)};
  const tp_encoding_fields fields = {sizeof fields, 0,   TP_ENCODED_MATMUL, 3, types, list,
                                     sizes,         NULL};
  tp_encoding *encoding;
  tp_layout *layout;
  assert_ok(tp_encoding_create(context(), &fields, &encoding));
  assert_ok(tp_layout_choose(context(), encoding, options, &layout));
  assert_non_null(tp_layout_tile(layout));
  return layout;
}

static tp_program *program_of(const tp_layout *layout) {
  tp_program *program;
  assert_ok(tp_layout_emit(context(), layout, true, &program));
  return program;
}

static const char matmul[] = "m,n,k: m,k; k,n; m,n";

static void prove_row(const tp_tile_row *row) {
  tp_dtype types[TP_ABC];
  for (size_t i = 0; i < TP_ABC; i++)
    types[i] = row->types[i] < TP_ANY_TYPE ? row->types[i] : TP_F32;
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  options.target = tp_target_name(row->target);
  options.features = row->vlen ? formatted("%s,+zvl%db", row->needs, (int)row->vlen) : row->needs;
  options.has_ukernels = row->flags & TP_NEEDS_UKERNELS;
  options.rule = row->flags & TP_IN_CURRENT ? TP_ERA_CURRENT : TP_ERA_2023;
  const int64_t unknown[] = {TP_DYNAMIC, TP_DYNAMIC, TP_DYNAMIC};
  const tp_layout *wide = layout_of(matmul, types, unknown, &options);
  assert_int_equal(tp_layout_tile(wide)[0], row->m0[0]); /* No earlier row hides this one. */
  assert_proved(program_of(wide));
  if (options.rule == TP_ERA_2023) return;

  for (size_t narrow = 0; narrow < 2; narrow++)
    for (int64_t size = 1; size <= 64; size *= 2) {
      int64_t sizes[] = {TP_DYNAMIC, TP_DYNAMIC, TP_DYNAMIC};
      sizes[narrow] = size;
      const tp_layout *layout = layout_of(matmul, types, sizes, &options);
      assert_int_equal(tp_layout_is_transposed(layout), narrow == 1);
      assert_proved(program_of(layout));
    }
}

static void every_row_is_proved_with_every_narrow_case(void **state) {
  (void)state;
  size_t count = 0;
  for (; tp_tile_row_at(count); count++) prove_row(tp_tile_row_at(count));
  print_message("%zu rows gave %zu distinct programs\n", count, proved_count);
}

typedef struct other_maps {
  const char *name;
  int64_t sizes[4];
} other_maps;

static const other_maps all_other_maps[] = {
    {"m,n,k: k,m; n,k; n,m", {9, 9, 9}},
    {"m,n,k,b: b,m,k; b,k,n; b,m,n", {9, 2, 9, 9}},
    {"m,n,k,b: k,b,m; n,k,b; m,n,b", {2, 9, 9, 9}},
    {"n,k: k; k,n; n", {9, 9}},
    {"m,k,b: b,m,k; b,k; b,m", {9, 9, 9}},
    {"k: k; k; ", {9}},
};

static void other_maps_are_proved(void **state) {
  const other_maps *row = *state;
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  options.target = "vmvx";
  assert_proved(
      program_of(layout_of(row->name, (tp_dtype[]){TP_U8, TP_I8, TP_I32}, row->sizes, &options)));
}

typedef struct form {
  const char *name;
  tp_claim form;
} form;

static const form forms[] = {
    {"?x?x4x6xf32 ?x?x6x7xf32 ?x?x4x7xf32", TP_MM4D},
    {"?x?x32x32xbf16 ?x?x32x32xbf16 ?x?x32x32xf32", TP_MM4D},
    {"?x?xbf16 ?x?x4x7x2xbf16 ?x?xf32", TP_VNNI_MM2D},
    {"?x?xui8 ?x?x8x32x4xi8 ?x?xi32", TP_VNNI_MM2D},
    {"?x?x6x8xi8 ?x?x2x7x4xi8 ?x?x6x7xi32", TP_VNNI_MM4D},
    {"?x?x32x32xbf16 ?x?x16x32x2xbf16 ?x?x32x32xf32", TP_VNNI_MM4D},
    {"?x?x?xbf16 ?x?x?x2xbf16 ?x?xf32", TP_VNNI_BRMM3D},
    {"?x?x?xi8 ?x?x?x4xi8 ?x?xi32", TP_VNNI_BRMM3D},
};

static tp_status emit_form(const form *row, tp_program **out_program) {
  tp_packing *packing;
  assert_ok(tp_packing_create_standard(context(), row->form, &packing));
  return tp_packing_emit(context(), packing, types_of(row->name), out_program);
}

static void a_linalgx_form_is_proved(void **state) {
  tp_program *program;
  assert_ok(emit_form(*state, &program));
  assert_contains(tp_program_text(program, TP_PROGRAM_KERNEL), "linalg.generic");
  assert_proved(program);
}

static void inner_sizes_must_be_static_and_positive(void **state) {
  (void)state;
  tp_program *program;
  assert_rejected(emit_form(&(form){"?x?xi8 ?x?x?x7x4xi8 ?x?xi32", TP_VNNI_MM2D}, &program),
                  "inner part");
  assert_rejected(emit_form(&(form){"?x?xi8 ?x?x0x7x4xi8 ?x?xi32", TP_VNNI_MM2D}, &program),
                  "zero");
}

typedef struct corruption {
  const char *name;
  const form *form; /* NULL for a matmul tiled 4 x 4 x 4. */
  const char *right, *wrong;
} corruption;

static const corruption corruptions[] = {
    {"the RHS tile is k x n", NULL, "inner_dims_pos = [1, 0]", "inner_dims_pos = [0, 1]"},
    {"the RHS keeps its outer order", NULL, "outer_dims_perm = [1, 0]", "outer_dims_perm = [0, 1]"},
    {"the result is unpacked transposed", NULL,
     "inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %acc",
     "inner_dims_pos = [1, 0] inner_tiles = [4, 4] into %acc"},
    {"the padding is not zero", NULL, "constant 0.0", "constant 1.0"},
    {"K's digits are swapped", &forms[2], "d4 * 2 + d5", "d4 + d5 * 4"},
    {"B's tile is n x k", &forms[1], "(d2, d4, d5, d3)", "(d2, d4, d3, d5)"},
    {"the LHS is sign-extended", &forms[3], "arith.extui", "arith.extsi"},
};

static void a_corrupted_layout_is_refuted(void **state) {
  const corruption *row = *state;
  tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
  options.tile = (int64_t[]){4, 4, 4};
  tp_program *program =
      program_of(layout_of(matmul, (tp_dtype[]){TP_F32, TP_F32, TP_F32}, NULL, &options));
  if (row->form) assert_ok(emit_form(row->form, &program));
  assert_proved(program);
  const char *text = tp_program_text(program, TP_PROGRAM_PACKED);
  assert_contains(text, row->right);
  for (const char *at; (at = strstr(text, row->right));)
    text = formatted("%.*s%s%s", (int)(at - text), text, row->wrong, at + strlen(row->right));
  assert_int_equal(verdict_on(tp_program_text(program, TP_PROGRAM_PLAIN), text), TP_REFUTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_row_is_proved_with_every_narrow_case),
                                     cmocka_unit_test(inner_sizes_must_be_static_and_positive)};
  return release_fixtures(cmocka_run_group_tests(tests, NULL, NULL) +
                          RUN_ROWS(all_other_maps, other_maps_are_proved) +
                          RUN_ROWS(forms, a_linalgx_form_is_proved) +
                          RUN_ROWS(corruptions, a_corrupted_layout_is_refuted));
}
