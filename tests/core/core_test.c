/* The builders, the error bounds and the Z3 encoding, each against plain arithmetic. */
#include "base/random.h"
#include "base/stack.h"
#include "eval/evaluator.h"
#include "smt/solver.h"
#include "support/test.h"

#include <math.h>

enum { VARIABLES = 3, POINTS = 16 };

typedef struct {
  tp_arena arena;
  tp_core *core;
  tp_solver solver;
  tp_random random;
  const tp_expr *variables[VARIABLES];
  int64_t points[POINTS][VARIABLES];
  size_t checked, wrong;
} fixture;

/* An expression, and its value at each point by C's own arithmetic. */
typedef struct {
  const tp_expr *expr;
  int64_t values[POINTS];
} sample;

static int64_t draw(fixture *f, int64_t low, int64_t high) {
  return tp_random_between(&f->random, low, high);
}

static int64_t plainly(tp_op op, int64_t a, int64_t b) {
  const int64_t down = b ? (int64_t)floor((double)a / (double)b) : 0;
  switch (op) {
  case TP_OP_ADD: return a + b;
  case TP_OP_SUB: return a - b;
  case TP_OP_MUL: return a * b;
  case TP_OP_MAX: return a > b ? a : b;
  case TP_OP_MIN: return a < b ? a : b;
  case TP_OP_MINU: return (uint64_t)a < (uint64_t)b ? a : b;
  case TP_OP_FLOORDIV: return down;
  case TP_OP_FLOORMOD: return a - down * b;
  case TP_OP_CEILDIV: return b ? (int64_t)ceil((double)a / (double)b) : 0;
  case TP_OP_DIVS: return b ? a / b : 0;
  case TP_OP_REMS: return b ? a % b : a;
  case TP_OP_AND: return a & b;
  case TP_OP_EQ: return a == b ? a : 7;
  default: return a < b ? a : 7;
  }
}

static sample random_index(fixture *f, unsigned depth) {
  static const tp_op ops[] = {
      TP_OP_ADD,     TP_OP_ADD,  TP_OP_SUB,      TP_OP_MUL,      TP_OP_MUL,      TP_OP_MAX,
      TP_OP_MIN,     TP_OP_MINU, TP_OP_FLOORDIV, TP_OP_FLOORDIV, TP_OP_FLOORMOD, TP_OP_FLOORMOD,
      TP_OP_CEILDIV, TP_OP_DIVS, TP_OP_REMS,     TP_OP_AND,      TP_OP_EQ,       TP_OP_LT};
  static const int64_t constants[] = {-4, -1, 0, 1, 2, 2, 3, 4, 4, 6, 8, 12};
  sample made;
  if (depth == 0) {
    const int64_t choice = draw(f, 0, VARIABLES),
                  constant = constants[draw(f, 0, TEST_COUNT(constants) - 1)];
    made.expr = choice < VARIABLES ? f->variables[choice] : tp_index(f->core, constant);
    for (size_t p = 0; p < POINTS; p++)
      made.values[p] = choice < VARIABLES ? f->points[p][choice] : constant;
    return made;
  }
  const tp_op op = ops[draw(f, 0, TEST_COUNT(ops) - 1)];
  const sample a = random_index(f, depth - 1);
  sample b = random_index(f, depth > 2 ? 1 : 0);
  for (int tries = 0; tries < 4 && op != TP_OP_ADD && !tp_is_constant(b.expr); tries++)
    b = random_index(f, 0);
  made.expr = tp_binary(f->core, op, a.expr, b.expr);
  if (made.expr->type == TP_I1)
    made.expr = tp_select(f->core, made.expr, a.expr, tp_index(f->core, 7));
  for (size_t p = 0; p < POINTS; p++) made.values[p] = plainly(op, a.values[p], b.values[p]);
  return made;
}

static void compare_normal_forms(void *argument) {
  static const int64_t extents[VARIABLES] = {2, 6, 50};
  fixture *f = argument;
  for (size_t v = 0; v < VARIABLES; v++) {
    f->variables[v] = tp_variable(f->core, tp_index(f->core, extents[v]));
    for (size_t p = 0; p < POINTS; p++)
      f->points[p][v] =
          p < 8 ? (int64_t)(p >> v & 1) * (extents[v] - 1) : draw(f, 0, extents[v] - 1);
  }
  tp_evaluator evaluator = {.core = f->core};
  for (unsigned round = 0; round < 8000; round++) {
    const sample made = random_index(f, 1 + round % 5);
    tp_evaluator_restart(&evaluator, INT64_MAX);
    for (size_t p = 0; p < POINTS; p++, f->checked++) {
      for (size_t v = 0; v < VARIABLES; v++)
        tp_bind_variable(&evaluator, f->variables[v], f->points[p][v]);
      const int64_t value = made.values[p];
      f->wrong += tp_evaluate(&evaluator, made.expr).number.integer != value ||
                  value < made.expr->low || value > made.expr->high;
    }
  }
}

static bool holds(const tp_value *bound, double value) {
  return !bound->state && fabs(value - bound->number.real) <= bound->radius;
}

/* Forwards, backwards, fused and wider, all in hardware floats. */
static void compare_dot_products(void *argument) {
  enum { LENGTH = 40 };
  fixture *f = argument;
  const tp_arithmetic bounding = {0};
  for (unsigned round = 0; round < 2000; round++, f->checked++) {
    float a[LENGTH], b[LENGTH], forwards = 0, backwards = 0, fused = 0;
    double wider = 0;
    tp_value sum = {0};
    const int64_t limit = (int64_t)1 << round % 24;
    for (size_t i = 0; i < LENGTH; i++) {
      a[i] = ldexpf((float)draw(f, -limit, limit), (int)draw(f, -3, 3));
      b[i] = (float)draw(f, -limit, limit);
      const tp_value factors[] = {{.number.real = a[i]}, {.number.real = b[i]}};
      const tp_value terms[] = {sum, tp_value_apply(&bounding, TP_OP_MUL, TP_F32, TP_F32, factors)};
      sum = tp_value_apply(&bounding, TP_OP_ADD, TP_F32, TP_F32, terms);
    }
    for (size_t i = 0; i < LENGTH; i++) {
      forwards += a[i] * b[i];
      backwards += a[LENGTH - 1 - i] * b[LENGTH - 1 - i];
      fused = fmaf(a[i], b[i], fused);
      wider += (double)a[i] * b[i];
    }
    f->wrong += !holds(&sum, forwards) || !holds(&sum, backwards) || !holds(&sum, fused) ||
                !holds(&sum, wider);
    f->wrong += limit <= 16 && sum.radius > 0;
  }
}

/* Whatever lies in the operands' intervals must give a result in the result's. */
static void compare_intervals(void *argument) {
  fixture *f = argument;
  for (unsigned round = 0; round < 40000; round++) {
    const tp_op op =
        (tp_op)(round % 2 ? draw(f, TP_OP_ADD, TP_OP_MIN) : draw(f, TP_OP_DIVF, TP_OP_ERFC));
    tp_value operands[TP_MAX_OPERANDS];
    tp_number inside[TP_MAX_OPERANDS];
    for (size_t i = 0; i < TP_MAX_OPERANDS; i++) {
      const int64_t centre = draw(f, -400, 400), radius = draw(f, 0, 1) * draw(f, 0, 80);
      operands[i] = (tp_value){.number.real = (double)centre / 64, .radius = (double)radius / 64};
      inside[i].real = (double)(centre + draw(f, -radius, radius)) / 64;
    }
    if (op == TP_OP_ISNAN) continue;
    const tp_value bound = tp_value_apply(&(tp_arithmetic){0}, op, TP_F32, TP_F32, operands);
    const tp_value result = tp_exactly(tp_op_compute(op, TP_F32, TP_F32, inside));
    f->checked += !bound.state;
    f->wrong += !bound.state && tp_values_differ(TP_F32, &bound, &result, false);
  }
}

/* Z3's bit vectors and tp_op_compute() check each other. */
static void compare_encodings(void *argument) {
  static const int64_t values[] = {-128, -7, -1, 0, 3, 9};
  fixture *f = argument;
  tp_core *core = f->core;
  f->solver.core = core;
  const tp_expr *x = tp_read(core, tp_argument(core, 0, "x", TP_I8, 0, NULL), NULL);
  const tp_expr *y = tp_read(core, tp_argument(core, 1, "y", TP_I8, 0, NULL), NULL);
  for (size_t pair = 0; pair < TEST_COUNT(values) * TEST_COUNT(values); pair++) {
    const tp_expr *a = tp_integer(core, TP_I8, values[pair / TEST_COUNT(values)]);
    const tp_expr *b = tp_integer(core, TP_I8, values[pair % TEST_COUNT(values)]);
    const tp_expr *all = tp_bool(core, true);
    for (tp_op op = TP_OP_ADD; op <= TP_OP_MULHIU; op++)
      all = tp_and(core, all, tp_eq(core, tp_binary(core, op, x, y), tp_binary(core, op, a, b)));
    f->checked++;
    const tp_expr *here = tp_and(core, tp_eq(core, x, a), tp_eq(core, y, b));
    f->wrong += tp_solver_check(&f->solver, tp_and(core, here, tp_not(core, all)), TP_FLOATS_OPAQUE,
                                "ops") != TP_UNSAT;
  }
}

typedef struct {
  const char *name;
  void (*compare)(void *argument);
} property;

static void finds_nothing_wrong(void **state) {
  fixture f = {.random.seed = 1};
  assert_int_equal(tp_context_create(&f.arena.ctx), TP_OK);
  f.core = tp_core_create(&f.arena);
  f.solver = (tp_solver){0};
  tp_context *ctx = f.arena.ctx;
  assert_int_equal(tp_protect_deep(ctx, ((const property *)*state)->compare, &f), TP_OK);
  tp_solver_close(&f.solver);
  tp_arena_release(&f.arena);
  tp_context_destroy(ctx);
  assert_true(f.checked > 0);
  assert_int_equal(f.wrong, 0);
}

int main(void) {
  static const property properties[] = {{"index normal forms", compare_normal_forms},
                                        {"dot products", compare_dot_products},
                                        {"intervals", compare_intervals},
                                        {"bit-vector encodings", compare_encodings}};
  return RUN_ROWS(properties, finds_nothing_wrong);
}
