/* Which functions a file holds, and which of another file's they correspond to. */
#include "mlir/reading.h"
#include "mlir/syntax/ir.h"

#include <string.h>

#define BODY "(%x: f32) -> f32 { return %x : f32 }\n"

static void lists_functions_with_bodies(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_module *module = parse_or_fail(
      scratch, "func.func private @declared(f32) -> f32\n"
               "func.func @\"odd \\22name\\\"\\n\"" BODY "// ----- \n"
               "module @outer attributes {a.b = @c::@d, e = distinct[0]<unit>, f = \"g\" : i8} {\n"
               "  module { util.func private @inner(%x: f32 {a.b}) -> (%x {a.c}) attributes {d} {\n"
               "    // -----\n"
               "    util.return %x : f32 } }\n"
               "}\n"
               "// -----\n"
               "// -----// IR Dump After Canonicalizer (canonicalize) //----- //\n"
               "\"func.func\"() <{function_type = (f32) -> (), sym_name = \"declared\",\n"
               "    sym_visibility = \"private\"}> ({}) : () -> ()\n"
               "func.func public @last" BODY);
  static const struct {
    const char *name;
    size_t chunk, line;
    bool is_private;
  } expected[] = {{"odd \"name\"\n", 0, 2, false}, {"inner", 1, 5, true}, {"last", 3, 13, false}};
  assert_int_equal(tp_module_func_count(module), TEST_COUNT(expected));
  for (size_t i = 0; i < TEST_COUNT(expected); i++) {
    const tp_func *func = tp_module_func(module, i);
    assert_string_equal(tp_func_name(func), expected[i].name);
    assert_int_equal(tp_func_chunk(func), expected[i].chunk);
    assert_int_equal(tp_func_line(func), expected[i].line);
    assert_int_equal(tp_func_is_private(func), expected[i].is_private);
    assert_ptr_equal(tp_module_find(module, expected[i].name), func);
    assert_int_equal(lower_func(scratch->ctx, func), TP_OK);
  }
  assert_null(tp_module_func(module, TEST_COUNT(expected)));
  assert_null(tp_module_find(module, "declared"));
  tp_module_destroy(module);
  close_scratch(scratch);
}

static void matches_repeated_names_by_place(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_module *before = parse_or_fail(
      scratch, "func.func @moved" BODY "func.func @f" BODY "module @a { func.func @f" BODY "}\n"
               "module @b { func.func @f" BODY "}\n"
               "// -----\nfunc.func @f" BODY "// -----\nfunc.func @f" BODY "func.func @gone" BODY);
  tp_module *after = parse_or_fail(scratch, "module { module @b { func.func @f" BODY "}\n"
                                            "module @a { func.func @f" BODY "}\n"
                                            "func.func @f" BODY "}\n"
                                            "// -----\nfunc.func @f" BODY "func.func @moved" BODY);
  static const size_t positions[] = {4, 2, 1, 0, 3, SIZE_MAX, SIZE_MAX};
  for (size_t i = 0; i < TEST_COUNT(positions); i++)
    assert_ptr_equal(tp_module_counterpart(after, tp_module_func(before, i)),
                     tp_module_func(after, positions[i]));
  tp_module_destroy(before);
  tp_module_destroy(after);
  close_scratch(scratch);
}

static void an_unknown_op_costs_one_function(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_module *module = parse_or_fail(
      scratch, "module attributes {transform.with_named_sequence} {\n"
               "  transform.named_sequence @main(%a: !transform.any_op {transform.readonly}) {\n"
               "    transform.structured.match ops{[\"func.func }\"]} in %a // }\n"
               "  }\n"
               "}\n"
               "memref.global @g : memref<2xf32> =\n"
               "    dense<0.0>\n"
               "%top = arith.constant 0 : i32\n"
               "#late = affine_set<(d0) : (d0 >= 0, d0 <= 4)>\n"
               "func.func @unknown(%x: f32) -> f32 {\n"
               "  %0, %1:2 = some.op <%x> if (a > b) {\n"
               "    func.func @hidden() { return }\n"
               "  } with\n"
               "    %x, %x : f32\n"
               "  %2 = arith.addf %0, %1#1 : f32\n"
               "  return %2 : f32\n"
               "}\n"
               "func.func @caller(%x: f32) -> f32 {\n"
               "  %0 = call @unknown(%x) : (f32) -> f32\n"
               "  return %0 : f32\n"
               "}\n"
               "func.func @known" BODY);
  assert_int_equal(tp_module_func_count(module), 3);
  for (size_t i = 0; i < 2; i++) {
    assert_int_equal(lower_func(scratch->ctx, tp_module_func(module, i)), TP_UNSUPPORTED);
    assert_message_has(tp_context_diagnostic(scratch->ctx), "some.op");
    assert_int_equal(tp_diagnostic_line(tp_context_diagnostic(scratch->ctx)), 11);
  }
  assert_int_equal(lower_func(scratch->ctx, tp_module_find(module, "known")), TP_OK);
  /* The ops after it are still there to be classified. */
  assert_int_equal(tp_module_func(module, 0)->body->ops.count, 3);
  tp_module_destroy(module);
  close_scratch(scratch);
}

static void a_line_of_dashes_may_be_a_comment(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  static const char text[] = "!t = f32\nfunc.func @helper" BODY "// ------------------------\n"
                             "func.func @f(%x: !t) -> !t {\n"
                             "  %0 = call @helper(%x) : (!t) -> !t\n"
                             "  return %0 : !t\n"
                             "}";
  assert_int_equal(parse_and_lower(scratch->ctx, text, strlen(text)), TP_OK);
  close_scratch(scratch);
}

static void reads_the_entries_of_an_encoding(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_module *module = parse_or_fail(
      scratch, "#e = #iree_encoding.encoding<op_type = matmul, element_types = [ui8],\n"
               "    iteration_sizes = [6, ?]>\n"
               "func.func @f(%a: tensor<6xf32, #e>, %b: tensor<f32, #iree_encoding.other<[1]>>)\n"
               "    -> tensor<6xf32, #e> { return %a : tensor<6xf32, #e> }");
  const tp_func *func = tp_module_func(module, 0);
  const tp_attrs *entries = &func->body->arguments.items[0]->type->encoding->entries;
  assert_string_equal(tp_find_attr(entries, "op_type")->text, "matmul");
  assert_string_equal(tp_find_attr(entries, "element_types")->items.items[0]->type->spelling,
                      "ui8");
  assert_true(tp_find_attr(entries, "iteration_sizes")->items.items[1]->number.integer ==
              TP_DYNAMIC);
  assert_string_equal(func->body->arguments.items[1]->type->encoding->text, "[1]");
  assert_int_equal(lower_func(scratch->ctx, func), TP_OK);
  tp_module_destroy(module);
  close_scratch(scratch);
}

static void reads_files(void **state) {
  (void)state;
  tp_arena *scratch = open_scratch();
  tp_module *module;
  assert_int_equal(tp_module_read(scratch->ctx, TP_ROOT "/tests/mlir/cases/mlir16.mlir", &module),
                   TP_OK);
  assert_int_equal(tp_module_func_count(module), 2);
  tp_module_destroy(module);
  assert_int_equal(tp_module_read(scratch->ctx, TP_ROOT "/absent.mlir", &module), TP_IO_ERROR);
  assert_null(module);
  assert_int_equal(tp_module_parse(scratch->ctx, "empty", NULL, 0, &module), TP_OK);
  assert_int_equal(tp_module_func_count(module), 0);
  tp_module_destroy(module);
  close_scratch(scratch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lists_functions_with_bodies),
      cmocka_unit_test(matches_repeated_names_by_place),
      cmocka_unit_test(an_unknown_op_costs_one_function),
      cmocka_unit_test(a_line_of_dashes_may_be_a_comment),
      cmocka_unit_test(reads_the_entries_of_an_encoding),
      cmocka_unit_test(reads_files),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
