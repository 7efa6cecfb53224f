#include "support/test.h"

#include "mlir/syntax/canonical.h"

#include <string.h>

#define CALLEE(op)                                                                                 \
  "func.func private @g(%x: f32) -> f32 {\n%y = " op " %x : f32\nreturn %y : f32\n}\n"

static const char program[] =
    "func.func @f(%a: f32, %b: f32) -> f32 {\n"
    "  %0 = arith.constant {m = affine_map<(d0) -> (d0 + 1)>} -2.5 : f32 // A comment.\n"
    "  %1 = arith.subf %a, %b : f32\n"
    "  %2 = call @g(%1) : (f32) -> f32\n"
    "  return %1 : f32\n"
    "}\n" CALLEE("math.exp");

#define PRINTED(map, number, operands, result, op)                                                 \
  "#map1 = affine_map<(d0) -> (d0)>\n#map = affine_map<(d0)\n -> (d0 + 1)>\nmodule {\n"            \
  "  func.func @f(%b: f32, %a: f32) -> f32 {\n"                                                    \
  "    %cst = arith.constant {m = " map "} " number " : f32 loc(\"a\":1:2)\n"                      \
  "    %0 = arith.subf " operands " : f32\n    %c = call @g(%0) : (f32) -> f32\n"                  \
  "    return " result " : f32\n  }\n" CALLEE(op) "}\n"

#define WITH_WEIGHTS(digits)                                                                       \
  "func.func @f() -> tensor<1xi8> {\n%0 = arith.constant dense_resource<w> : tensor<1xi8>\n"       \
  "return %0 : tensor<1xi8>\n}\n{-# dialect_resources: {builtin: {w: \"0x01000000" digits          \
  "\"}} #-}"

static const struct row {
  const char *name, *input, *output;
  bool is_echo;
} rows[] = {
    {"other names and spellings", program,
     PRINTED("#map", "-2.500000e+00", "%b, %a", "%0", "math.exp"), true},
    {"another exponent for one number", program,
     PRINTED("#map", "-25.0E-1", "%b, %a", "%0", "math.exp"), true},
    {"another alias", program, PRINTED("#map1", "-2.5", "%b, %a", "%0", "math.exp"), false},
    {"another number", program, PRINTED("#map", "-2.5e+01", "%b, %a", "%0", "math.exp"), false},
    {"another sign", program, PRINTED("#map", "2.5", "%b, %a", "%0", "math.exp"), false},
    {"the same names for other values", program,
     PRINTED("#map", "-2.5", "%a, %b", "%0", "math.exp"), false},
    {"another result", program, PRINTED("#map", "-2.5", "%b, %a", "%cst", "math.exp"), false},
    {"another callee", program, PRINTED("#map", "-2.5", "%b, %a", "%0", "math.log"), false},
    {"the same weights", WITH_WEIGHTS("07"), WITH_WEIGHTS("07"), true},
    {"other weights", WITH_WEIGHTS("07"), WITH_WEIGHTS("08"), false},
};

static tp_module *parse(tp_context *ctx, const char *text) {
  tp_module *module;
  assert_int_equal(tp_module_parse(ctx, "test", text, strlen(text), &module), TP_OK);
  return module;
}

static void sees_only_true_echoes(void **state) {
  const struct row *row = *state;
  tp_arena arena = {0};
  assert_int_equal(tp_context_create(&arena.ctx), TP_OK);
  tp_module *input = parse(arena.ctx, row->input), *output = parse(arena.ctx, row->output);
  const tp_func *printed = tp_module_find(output, "f");
  assert_int_equal(tp_is_echo(arena.ctx, tp_module_find(input, "f"), printed), row->is_echo);

  /* A baseline stores the canonical text, and reads it again. */
  tp_module *stored = parse(arena.ctx, tp_canonical_text(&arena, printed));
  assert_true(tp_is_echo(arena.ctx, tp_module_find(stored, "f"), printed));
  tp_module_destroy(stored);
  tp_module_destroy(output);
  tp_module_destroy(input);
  tp_arena_release(&arena);
  tp_context_destroy(arena.ctx);
}

int main(void) {
  return RUN_ROWS(rows, sees_only_true_echoes);
}
