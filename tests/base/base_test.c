#include "base/file.h"
#include "base/table.h"
#include "base/text.h"
#include "support/test.h"

#include <errno.h>
#include <string.h>
#include <tileproof/array.h>

static int create_arena(void **state) {
  tp_arena *arena = *state = test_calloc(1, sizeof *arena);
  return tp_context_create(&arena->ctx) != TP_OK;
}

static int destroy_arena(void **state) {
  tp_arena *arena = *state;
  tp_arena_release(arena);
  tp_context_destroy(arena->ctx);
  test_free(arena);
  return 0;
}

static void raise_at_second_line(void *argument) {
  tp_arena *arena = argument;
  static const char text[] = "\xEF\xBB\xBFone\r\n\ttwo three\r\n";
  const tp_source *source = tp_source_create(arena, "a.mlir", text, sizeof text - 1);
  tp_raise(arena->ctx, TP_INVALID_INPUT, (tp_loc){source, 10, 5}, "bad %s", "word");
}

static void a_raise_leaves_a_located_diagnostic(void **state) {
  tp_arena *arena = *state;
  assert_int_equal(tp_protect(arena->ctx, raise_at_second_line, arena), TP_INVALID_INPUT);
  const tp_diagnostic *diagnostic = tp_context_diagnostic(arena->ctx);
  assert_string_equal(tp_diagnostic_message(diagnostic), "bad word");
  assert_int_equal(tp_diagnostic_line(diagnostic), 2);
  assert_int_equal(tp_diagnostic_column(diagnostic), 6);
  assert_string_equal(tp_diagnostic_excerpt(diagnostic),
                      "    2 |  two three\n      |      ^~~~~\n");
}

static void allocate_past_the_address_space(void *arena) {
  tp_alloc(arena, SIZE_MAX / 2, 4);
}

static void an_overflowing_size_is_out_of_memory(void **state) {
  tp_arena *arena = *state;
  assert_int_equal(tp_protect(arena->ctx, allocate_past_the_address_space, arena), TP_NO_MEMORY);
}

static void a_table_keeps_its_entries_as_it_grows(void **state) {
  tp_table table = {.arena = *state};
  for (int key = 0; key < 1000; key++)
    tp_table_entry_for(&table, &key, sizeof key)->value = tp_format(*state, "%d", key * 2);
  const int present = 617, absent = 1000;
  assert_string_equal(tp_table_get(&table, &present, sizeof present), "1234");
  assert_null(tp_table_get(&table, &absent, sizeof absent));
}

static void a_full_device_is_a_write_error(void **state) {
  (void)state;
  assert_int_equal(tp_write_file("/dev/full", &(tp_bytes){"x", 1}, 1), ENOSPC);
}

static void an_array_borrows_the_callers_elements(void **state) {
  tp_context *ctx = ((tp_arena *)*state)->ctx;
  float elements[6] = {0};
  tp_strided view = {elements, TP_F32, 3, {2, 1, 3}, {3, 99, 1}};
  tp_array *array;
  assert_int_equal(tp_array_borrow(ctx, &view, &array), TP_OK);
  assert_ptr_equal(tp_array_view(array).data, elements);
  assert_int_equal(tp_array_view(array).strides[0], 3);
  assert_int_equal(tp_array_count(array), 6);
  tp_array_destroy(array);
  view.strides[0] = 1, view.strides[2] = 2;
  assert_int_equal(tp_array_borrow(ctx, &view, &array), TP_INVALID_INPUT);
  assert_null(array);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_raise_leaves_a_located_diagnostic),
      cmocka_unit_test(an_overflowing_size_is_out_of_memory),
      cmocka_unit_test(a_table_keeps_its_entries_as_it_grows),
      cmocka_unit_test(an_array_borrows_the_callers_elements),
      cmocka_unit_test(a_full_device_is_a_write_error),
  };
  return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
