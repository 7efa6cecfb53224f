#include "maps/fixtures.h"

#include <stdlib.h>

#define ALIASES                                                                                    \
  "#a = affine_map<(b, m, n, k) -> (b, m, k)>\r\n#b = affine_map<(b, m, n, k) -> (b, k, n)>\r\n"   \
  "#c = affine_map<(b, m, n, k) -> (b, m, n)> // the result\r\n"                                   \
  "#drop = affine_map<(b, m, k) -> (m, k)>\r\n"
#define OPEN ALIASES "#iree_encoding.encoding<"
#define LHS OPEN "operand_index = 0 : index, op_type = matmul, element_types = [ui8, i8, i32]"
#define MAPS ", user_indexing_maps = [#a, #b, #c]"

static tp_encoding *parsed(const char *text) {
  tp_encoding *encoding;
  assert_ok(tp_encoding_parse(context(), "e", text, &encoding));
  return encoding;
}

typedef struct spelling {
  const char *name, *text;
  tp_era era;
  size_t operand;
  const char *map, *sizes;
} spelling;

static const spelling spellings[] = {
    {"2023",
     "#iree_linalg_ext.encoding<user = MATMUL_I8I8I32, role = RHS, original_type = "
     "tensor<11x13xi8>>",
     TP_ERA_2023, 1, "(m, n, k) -> (k, n)", "?,13,11"},
    {"2023 within a tensor",
     "tensor<2x?x3xf16, #iree_linalg_ext.encoding<user = BATCH_MATMUL_F16F16F16, role = RESULT>>",
     TP_ERA_2023, 2, "(b, m, n, k) -> (b, m, n)", "2,?,3,?"},
    {"late 2023",
     "#iree_linalg_ext.encoding<user = MATMUL, role = LHS, element_types = [f32, f32, f32], "
     "matmul_narrow_N = 2 : index>",
     TP_ERA_CURRENT, 0, "(m, n, k) -> (m, k)", "?,2,?"},
    {"2024", LHS MAPS ", bcast_map = #drop, round_dims_to = array<i64: 4, 32, 32>>", TP_ERA_2024, 0,
     "(b, m, n, k) -> (m, k)", NULL},
    {"current",
     ALIASES "#e = #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = "
             "[i8, i8, i32], original_element_type = i4, user_indexing_maps = [[#a, #drop, "
             "affine_map<(m, k) -> (k, m)>], #b, #c], iteration_sizes = [6, 3, 40, ?]>",
     TP_ERA_CURRENT, 0, "(b, m, n, k) -> (k, m)", "6,3,40,?"},
    {"without maps", LHS ">", TP_ERA_CURRENT, 0, NULL, NULL},
};

static void reads_and_prints(void **state) {
  const spelling *row = *state;
  const tp_encoding *encoding = parsed(row->text);
  for (int round = 0; round < 2; round++, encoding = parsed(tp_encoding_text(encoding))) {
    const tp_encoding_fields *fields = tp_encoding_get_fields(encoding);
    assert_int_equal(tp_encoding_era(encoding), row->era);
    assert_int_equal(fields->operand, row->operand);
    assert_int_equal(fields->iteration_sizes != NULL, row->sizes != NULL);
    assert_int_equal(tp_encoding_map(encoding) != NULL, row->map != NULL);
    if (row->map) assert_true(tp_map_is_same(tp_encoding_map(encoding), map_of(row->map)));
    if (row->sizes)
      assert_string_equal(list_text(fields->iteration_sizes, tp_map_dim_count(fields->maps[0])),
                          row->sizes);
  }
}

typedef struct rejection {
  const char *name, *text; /* The name is part of the message. */
} rejection;

static const rejection rejections[] = {
    {"expected #iree_encoding", "#iree_encoding.layout<[]>"},
    {"expected #iree_encoding", ""},
    {"expected '>'", LHS},
    {"after the encoding", LHS "> x"},
    {"no field", LHS ", colour = 1>"},
    {"given twice", LHS ", op_type = conv>"},
    {"neither operand_index nor role", OPEN "op_type = conv>"},
    {"LHS, RHS or RESULT", OPEN "role = OUT>"},
    {"too large", OPEN "operand_index = 99999999999999999999>"},
    {"not negative", LHS MAPS ", iteration_sizes = [-1]>"},
    {"element type", OPEN "element_types = [f33]>"},
    {"at most 8", OPEN "element_types = [i8, i8, i8, i8, i8, i8, i8, i8, i8]>"},
    {"three element types", OPEN "role = LHS, element_types = [f32]>"},
    {"past the last", OPEN "operand_index = 3, element_types = [f32, f32, f32]>"},
    {"not defined", LHS ", user_indexing_maps = [#z]>"},
    {"at least one map", LHS ", user_indexing_maps = [[], #b, #c]>"},
    {"for each element type", LHS ", user_indexing_maps = [#a]>"},
    {"differ in their dims", LHS ", user_indexing_maps = [#a, #drop, #c]>"},
    {"a broadcast map", LHS MAPS ", bcast_map = #a>"},
    {"bcast_map needs", LHS ", bcast_map = #drop>"},
    {"needs maps", LHS ", iteration_sizes = [1]>"},
    {"each loop", LHS MAPS ", iteration_sizes = [1, 2, 3]>"},
    {"array<i64", LHS ", round_dims_to = [1, 2, 3]>"},
    {"must be positive", LHS ", round_dims_to = array<i64: 0, 1, 1>>"},
    {"give one of them", LHS MAPS ", round_dims_to = array<i64: 1, 1, 1>, iteration_sizes = []>"},
    {"a user such as", OPEN "user = MATMUL_F64F64F64>"},
    {"implies the maps", OPEN "user = MATMUL_I8I8I32" MAPS ">"},
    {"only user, role", OPEN "user = MATMUL_I8I8I32, role = LHS, bcast_map = #drop>"},
    {"has rank 1", OPEN "user = MATMUL_I8I8I32, role = LHS, original_type = tensor<3xi8>>"},
};

static void rejects_with_a_place(void **state) {
  const rejection *row = *state;
  tp_encoding *encoding;
  assert_rejected(tp_encoding_parse(context(), "e", row->text, &encoding), row->name);
  assert_int_equal(tp_diagnostic_line(tp_context_diagnostic(context())),
                   strchr(row->text, '\n') ? 5 : 1);
}

static const char *axes_of(const tp_encoding *encoding) {
  int64_t axes[5];
  for (size_t loop = 0; loop < 5; loop++) axes[loop] = tp_encoding_axis_of(encoding, loop);
  return list_text(axes, 5);
}

static void clones_with_a_broadcast(void **state) {
  (void)state;
  const tp_encoding *original = parsed(LHS MAPS ", bcast_map = #drop>");
  tp_encoding *clone;
  assert_string_equal(axes_of(original), "-1,0,-1,1,-1");
  assert_ok(tp_encoding_with_broadcast(context(), original, map_of("(b, m, k) -> (k, b)"), &clone));
  assert_string_equal(axes_of(clone), "1,-1,-1,0,-1");
  assert_contains(tp_encoding_text(clone), "bcast_map = affine_map<(d0, d1, d2) -> (d2, d0)>");
  assert_ok(tp_encoding_with_broadcast(context(), original, NULL, &clone));
  assert_string_equal(axes_of(clone), "0,1,-1,2,-1");
  assert_ok(tp_encoding_for_operand(context(), original, 1, &clone));
  assert_string_equal(axes_of(clone), "0,-1,2,1,-1");
  tp_encoding_destroy(clone);
  assert_rejected(tp_encoding_for_operand(context(), original, 3, &clone), "past the last");
  assert_rejected(
      tp_encoding_with_broadcast(context(), parsed(LHS ">"), map_of("() -> ()"), &clone),
      "needs user_indexing_maps");
}

static void gives_its_names_and_its_broadcast(void **state) {
  (void)state;
  const tp_encoding *batched = parsed(LHS MAPS ", bcast_map = #drop>");
  const tp_encoding *old = parsed("#iree_linalg_ext.encoding<user = MATMUL_I8I8I32, role = RHS>");
  assert_string_equal(tp_map_text(tp_encoding_broadcast(batched)), "(d0, d1, d2) -> (d1, d2)");
  assert_null(tp_encoding_broadcast(old));
  assert_string_equal(tp_encoding_attribute_name(batched), "iree_encoding.encoding");
  assert_string_equal(tp_encoding_attribute_name(old), "iree_linalg_ext.encoding");
  assert_string_equal(tp_encoding_user_name(old), "MATMUL_I8I8I32");
  assert_string_equal(tp_encoding_role_name(tp_encoding_get_fields(old)->operand), "RHS");
  assert_true(tp_encoding_user_is_matmul(old) && !tp_encoding_user_is_batch_matmul(old));
  assert_true(tp_encoding_user_is_batch_matmul(batched) && !tp_encoding_user_is_matmul(batched));
  assert_false(tp_encoding_user_is_matmul(parsed(LHS ">")));
}

static void builds_from_fields(void **state) {
  (void)state;
  tp_encoding_fields fields = TP_ENCODING_FIELDS_INIT;
  tp_encoding *encoding;
  assert_rejected(tp_encoding_create(context(), &fields, &encoding), "element types");
  fields.operand = 2;
  fields.op = TP_ENCODED_CONV;
  fields.element_types = (tp_dtype[]){TP_BF16, TP_BF16, TP_F32};
  fields.round_dims_to = (int64_t[]){1, 16, 32};
  assert_ok(tp_encoding_create(context(), &fields, &encoding));
  assert_string_equal(tp_encoding_text(encoding),
                      "#iree_encoding.encoding<operand_index = 2 : index, op_type = conv, "
                      "element_types = [bf16, bf16, f32], round_dims_to = array<i64: 1, 16, 32>>");
  tp_layout *layout;
  assert_int_equal(tp_layout_choose(context(), encoding, NULL, &layout), TP_UNSUPPORTED);
}

static void converts_indices_both_ways(void **state) {
  (void)state;
  tp_pack_geometry *pack;
  assert_ok(tp_pack_create(context(), 3, (int64_t[]){5, 6, 7}, 2, (int64_t[]){2, 1},
                           (int64_t[]){2, 3}, (int64_t[]){2, 0, 1}, &pack));
  size_t rank, elements = 0;
  const int64_t *shape = tp_pack_get(pack, TP_PACK_PACKED_SHAPE, &rank);
  assert_string_equal(list_text(shape, rank), "4,5,2,2,3");
  /* packed[a, b, c, i, j] is source[b, 3c + j, 2a + i]. */
  for (int64_t at = 0; at < 240; at++) {
    const int64_t packed[] = {at / 60, at / 12 % 5, at / 6 % 2, at / 3 % 2, at % 3};
    const int64_t source[] = {packed[1], 3 * packed[2] + packed[4], 2 * packed[0] + packed[3]};
    int64_t found[5];
    assert_int_equal(tp_pack_logical_index(pack, packed, found), source[2] < 7);
    if (source[2] < 7) assert_memory_equal(found, source, sizeof source);
    assert_int_equal(tp_pack_index(pack, source, found), source[2] < 7);
    if (source[2] < 7) assert_memory_equal(found, packed, sizeof packed);
    elements += source[2] < 7;
  }
  assert_int_equal(elements, 5 * 6 * 7);
  assert_false(tp_pack_logical_index(pack, (int64_t[]){0, 0, 0, 2, 0}, (int64_t[3]){0}));
  tp_pack_destroy(pack);
}

static void rejects_an_invalid_pack(void **state) {
  (void)state;
  const int64_t shape[] = {INT64_MAX, 4}, zeros[] = {0, 0}, twos[] = {2, 2};
  tp_pack_geometry *pack;
  assert_rejected(tp_pack_create(context(), 2, shape, 2, zeros, twos, NULL, &pack), "distinct");
  assert_rejected(tp_pack_create(context(), 2, shape, 0, NULL, NULL, twos, &pack), "permutation");
  assert_rejected(tp_pack_create(context(), 2, shape, 1, zeros, zeros, NULL, &pack),
                  "not positive");
  assert_rejected(tp_pack_create(context(), 2, shape, 1, zeros, twos, NULL, &pack), "overflows");
}

typedef struct budget {
  size_t left, live;
} budget;

static void *allocate_within(void *user, size_t size) {
  budget *allowed = user;
  if (allowed->left == 0) return NULL;
  allowed->left--;
  allowed->live++;
  return malloc(size);
}

static void release_within(void *user, void *memory) {
  ((budget *)user)->live--;
  free(memory);
}

static void survives_each_failed_allocation(void **state) {
  (void)state;
  for (size_t limit = 1;; limit++) {
    budget allowed = {.left = limit};
    tp_context *ctx;
    tp_encoding *encoding;
    tp_layout *layout = NULL;
    tp_program *program = NULL;
    tp_layout_options options = TP_LAYOUT_OPTIONS_INIT;
    options.target = "vmvx";
    assert_int_equal(
        tp_context_create_with_allocator(allocate_within, release_within, &allowed, &ctx), TP_OK);
    tp_status status = tp_encoding_parse(ctx, "e", LHS MAPS ">", &encoding);
    if (status == TP_OK) status = tp_layout_choose(ctx, encoding, &options, &layout);
    tp_encoding_destroy(encoding);
    if (status == TP_OK) status = tp_layout_emit(ctx, layout, false, &program);
    tp_layout_destroy(layout);
    tp_program_destroy(program);
    tp_context_destroy(ctx);
    assert_int_equal(allowed.live, 0);
    if (status == TP_OK) break;
    assert_int_equal(status, TP_NO_MEMORY);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(clones_with_a_broadcast),
                                     cmocka_unit_test(gives_its_names_and_its_broadcast),
                                     cmocka_unit_test(builds_from_fields),
                                     cmocka_unit_test(converts_indices_both_ways),
                                     cmocka_unit_test(rejects_an_invalid_pack),
                                     cmocka_unit_test(survives_each_failed_allocation)};
  return release_fixtures(RUN_ROWS(spellings, reads_and_prints) +
                          RUN_ROWS(rejections, rejects_with_a_place) +
                          cmocka_run_group_tests(tests, NULL, NULL));
}
