#include "support/test.h"

#include "reducer/echo.h"

#include <string.h>

static const char program[] = "func.func @f(%a: f32, %b: f32) -> f32 {\n"
                              "  %0 = op {m = affine_map<(d0) -> (d0 + 1)>} -2.5 : f32\n"
                              "  %1 = sub %a, %b : f32\n"
                              "  return %1 : f32\n"
                              "}\n";

#define PRINTED(map, number, operands, result)                                                     \
  "#map1 = affine_map<(d0) -> (d0)>\n#map = affine_map<(d0) -> (d0 + 1)>\nmodule {\n"              \
  "  func.func @f7(%b: f32, %a: f32) -> f32 {\n    %cst = op {m = " map "} " number " : f32\n"     \
  "    %0 = sub " operands " : f32\n    return " result " : f32\n  }\n}\n"

static const struct row {
  const char *name, *output;
  bool is_echo;
} rows[] = {
    {"other names and spellings", PRINTED("#map", "-2.500000e+00", "%b, %a", "%0"), true},
    {"another alias", PRINTED("#map1", "-2.5", "%b, %a", "%0"), false},
    {"another number", PRINTED("#map", "-2.500000e+01", "%b, %a", "%0"), false},
    {"another sign", PRINTED("#map", "2.5", "%b, %a", "%0"), false},
    {"the same names for other values", PRINTED("#map", "-2.5", "%a, %b", "%0"), false},
    {"another result", PRINTED("#map", "-2.5", "%b, %a", "%cst"), false},
    {"an output that ends early", "func.func @f7(%b: f32, %a: f32) -> f32 {", false},
};

static void sees_only_true_echoes(void **state) {
  const struct row *row = *state;
  tp_arena arena = {0};
  assert_int_equal(tp_context_create(&arena.ctx), TP_OK);
  assert_int_equal(is_echo(&arena, program, row->output, strstr(row->output, "func.func")),
                   row->is_echo);
  tp_arena_release(&arena);
  tp_context_destroy(arena.ctx);
}

int main(void) {
  return RUN_ROWS(rows, sees_only_true_echoes);
}
