/* Laws that the rules take as given, each against plain arithmetic. */
#include "base/random.h"
#include "base/stack.h"
#include "eval/evaluator.h"
#include "prove/rules/products.h"
#include "smt/solver.h"
#include "support/test.h"

#include <math.h>
#include <tileproof/number.h>

enum { VARIABLES = 3, EXTENT = 7, POINTS = EXTENT * EXTENT * EXTENT };

typedef struct {
  tp_arena arena;
  tp_core *core;
  tp_solver solver;
  tp_random random;
  const tp_expr *variables[VARIABLES];
  size_t impossible, wrong;
} fixture;

static const tp_expr *random_index(fixture *f, unsigned depth) {
  static const tp_op ops[] = {TP_OP_ADD,      TP_OP_SUB,      TP_OP_MUL,    TP_OP_MUL,
                              TP_OP_FLOORDIV, TP_OP_FLOORMOD, TP_OP_CEILDIV};
  const tp_expr *constant = tp_index(f->core, tp_random_between(&f->random, -3, 2));
  const tp_expr *variable = f->variables[tp_random_between(&f->random, 0, VARIABLES - 1)];
  if (depth == 0) return tp_add(f->core, variable, constant);
  const tp_op op = ops[tp_random_between(&f->random, 0, TEST_COUNT(ops) - 1)];
  const tp_expr *left = random_index(f, depth - 1);
  return tp_binary(f->core, op, left, random_index(f, 0));
}

static void compare_products(void *argument) {
  fixture *f = argument;
  tp_core *core = f->core;
  tp_evaluator evaluator = {.core = core};
  for (size_t v = 0; v < VARIABLES; v++)
    f->variables[v] = tp_variable(core, tp_index(core, EXTENT));
  for (unsigned round = 0; round < 300; round++) {
    const tp_expr *formula = tp_bool(core, true);
    for (unsigned part = 0; part < 4; part++) {
      const tp_expr *left = random_index(f, part % 3);
      formula = tp_and(core, formula, tp_lt(core, left, random_index(f, part % 2)));
    }
    const tp_expr *with_laws = tp_with_laws_of_products(core, formula);
    bool can_hold = false;
    tp_evaluator_restart(&evaluator, INT64_MAX);
    for (int64_t point = 0; point < POINTS; point++) {
      for (int64_t v = 0, rest = point; v < VARIABLES; v++, rest /= EXTENT)
        tp_bind_variable(&evaluator, f->variables[v], rest % EXTENT);
      const bool holds = tp_evaluate(&evaluator, formula).number.integer;
      f->wrong += holds != (tp_evaluate(&evaluator, with_laws).number.integer != 0);
      can_hold |= holds;
    }
    if (tp_is_constant(formula) ||
        tp_solver_check_linear(&f->solver, with_laws, TP_FLOATS_OPAQUE, "laws") != TP_UNSAT)
      continue;
    f->impossible++;
    f->wrong += can_hold;
  }
}

static void laws_of_products_hold_at_every_point(void **state) {
  (void)state;
  fixture f = {.random.seed = 1};
  assert_int_equal(tp_context_create(&f.arena.ctx), TP_OK);
  f.solver.core = f.core = tp_core_create(&f.arena);
  tp_context *ctx = f.arena.ctx;
  assert_int_equal(tp_protect_deep(ctx, compare_products, &f), TP_OK);
  tp_solver_close(&f.solver);
  tp_arena_release(&f.arena);
  tp_context_destroy(ctx);
  assert_true(f.impossible > 10);
  assert_int_equal(f.wrong, 0);
}

static bool rounds_alike(tp_dtype type, float single, double wide) {
  const double twice = tp_float_round(type, single), once = tp_float_round(type, wide);
  return isnan(once) ? isnan(twice) : twice == once && !signbit(twice) == !signbit(once);
}

/* Every pair of 8-bit numbers, and as many of 16 bits. Half of those are near the least normal
 * number, where a bf16 and an f32 both lose digits. */
static void one_op_rounds_the_same_through_f32(void **state) {
  (void)state;
  static const tp_dtype types[] = {TP_F16,      TP_BF16,       TP_F8E5M2,     TP_F8E4M3,
                                   TP_F8E4M3FN, TP_F8E5M2FNUZ, TP_F8E4M3FNUZ, TP_F8E3M4};
  tp_random random = {.seed = 1};
  size_t wrong = 0;
  for (size_t t = 0; t < TEST_COUNT(types); t++) {
    const bool is_byte = tp_dtype_bits(types[t]) == 8;
    for (uint64_t pair = 0; pair < 1 << 16; pair++) {
      const uint64_t bits = tp_random_bits(&random), mask = pair % 2 ? 0xffff : 0x87ff;
      const double a = tp_float_decode(types[t], is_byte ? pair >> 8 : bits & mask),
                   b = tp_float_decode(types[t], is_byte ? pair & 0xff : bits >> 48);
      const float x = (float)a, y = (float)b;
      wrong += !rounds_alike(types[t], x + y, a + b) || !rounds_alike(types[t], x * y, a * b) ||
               !rounds_alike(types[t], x / y, a / b) || !rounds_alike(types[t], sqrtf(x), sqrt(a));
    }
  }
  assert_int_equal(wrong, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(laws_of_products_hold_at_every_point),
                                     cmocka_unit_test(one_op_rounds_the_same_through_f32)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
