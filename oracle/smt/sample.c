#include "smt/sample.h"

#include "base/random.h"
#include "base/stack.h"
#include "core/tensor.h"

#include <math.h>

typedef struct tp_sample_slot {
  uint64_t sample;
  tp_number value;
} slot;

/* Every size is the same, since sizes are mostly required to be. */
typedef struct {
  tp_solver *solver;
  uint64_t seed;
  int64_t size;
  bool is_spoiled; /* An index overflowed, or rounding decided a comparison. */
} sample;

static tp_number evaluate(sample *s, const tp_expr *expr);

/* What Z3 takes to be any value. */
static tp_number arbitrary(const sample *s, tp_dtype type, uint64_t hash) {
  hash = tp_mix(s->seed, hash);
  if (tp_is_float(type)) return (tp_number){.real = (double)(hash % 1021) - 510};
  if (type == TP_INDEX) return (tp_number){.integer = (int64_t)(hash % 4)};
  return (tp_number){.integer = tp_sign_extend(s->seed % 2 ? hash % 4 : hash, tp_dtype_bits(type))};
}

static int64_t point_of(const sample *s, const tp_expr *variable) {
  const uint64_t hash = tp_mix(s->seed, variable->id);
  const int64_t last = tp_is_small_bound(variable->high) ? variable->high : s->size - 1;
  if (hash % 4 == 0) return 0;
  if (hash % 8 == 1) return last;
  /* A tile's number is far smaller than a size. */
  const int64_t limit = hash % 8 == 2 && last > 2 ? 2 : last;
  return (int64_t)((hash >> 8) % (uint64_t)(limit + 1));
}

static tp_number of_floats(sample *s, const tp_expr *expr, const tp_number *args) {
  const double a = args[0].real, b = args[expr->arg_count - 1].real;
  if (tp_op_info_of(expr->op)->is_predicate) {
    s->is_spoiled |= a != b && fabs(a - b) <= 0x1p-30 * (fabs(a) + fabs(b));
    return tp_op_compute(expr->op == TP_OP_SAME ? TP_OP_EQ : expr->op, TP_I1, TP_F64, args);
  }
  const bool is_arithmetic = expr->op <= TP_OP_MIN || expr->op == TP_OP_MAXNUM ||
                             expr->op == TP_OP_MINNUM || (expr->op == TP_OP_DIVF && b != 0);
  if (is_arithmetic) {
    const tp_number result = tp_op_compute(expr->op, TP_F64, TP_F64, args);
    s->is_spoiled |= !isfinite(result.real);
    return result;
  }
  uint64_t hash = tp_mix(expr->op, expr->type);
  for (size_t i = 0; i < expr->arg_count; i++)
    hash = tp_mix(hash, (uint64_t)(tp_number){.real = (float)args[i].real + 0.0F}.integer);
  return arbitrary(s, expr->type, hash);
}

static tp_number of_op(sample *s, const tp_expr *expr) {
  const tp_dtype from = expr->args[0]->type;
  tp_number args[TP_MAX_OPERANDS] = {evaluate(s, expr->args[0])};
  if (from == TP_I1 && tp_op_absorbs(expr->op, from, args[0])) return args[0];
  for (size_t i = 1; i < expr->arg_count; i++) args[i] = evaluate(s, expr->args[i]);
  if (tp_is_float(from)) return of_floats(s, expr, args);
  if (tp_is_float(expr->type)) {
    if (expr->op == TP_OP_CASTU) args[0] = tp_op_compute(TP_OP_CASTU, TP_I64, from, args);
    const tp_op op = expr->op == TP_OP_CASTU && args[0].integer >= 0 ? TP_OP_CAST : expr->op;
    return arbitrary(s, expr->type, tp_mix(op, (uint64_t)args[0].integer));
  }
  int64_t product;
  if (from == TP_INDEX && expr->op == TP_OP_MUL)
    s->is_spoiled |= __builtin_mul_overflow(args[0].integer, args[1].integer, &product);
  return tp_op_compute(expr->op, expr->type, from, args);
}

static tp_number of_sum(sample *s, const tp_expr *sum) {
  int64_t total = sum->number.integer, term;
  for (size_t i = 0; i < sum->arg_count; i++) {
    s->is_spoiled |=
        __builtin_mul_overflow(evaluate(s, sum->args[i]).integer, sum->coefficients[i], &term);
    s->is_spoiled |= __builtin_add_overflow(total, term, &total);
  }
  return (tp_number){.integer = total};
}

static tp_number of_node(sample *s, const tp_expr *expr) {
  switch (expr->kind) {
  case TP_EXPR_VARIABLE: return (tp_number){.integer = point_of(s, expr)};
  case TP_EXPR_SIZE: return (tp_number){.integer = s->size};
  case TP_EXPR_SUM: return of_sum(s, expr);
  case TP_EXPR_OP: return of_op(s, expr);
  case TP_EXPR_SELECT: return evaluate(s, expr->args[evaluate(s, expr->args[0]).integer ? 1 : 2]);
  case TP_EXPR_READ: {
    uint64_t hash = expr->tensor->id;
    for (size_t i = 0; i < expr->arg_count; i++)
      hash = tp_mix(hash, (uint64_t)evaluate(s, expr->args[i]).integer);
    return arbitrary(s, expr->type, hash);
  }
  default: return arbitrary(s, expr->type, ~(uint64_t)expr->id);
  }
}

static tp_number evaluate(sample *s, const tp_expr *expr) {
  if (tp_is_constant(expr) && !(expr->flags & TP_HAS_NON_FINITE)) return expr->number;
  tp_solver *solver = s->solver;
  if (solver->slots[expr->id].sample != solver->sample_count) {
    tp_check_stack(solver->core->ctx);
    solver->slots[expr->id] = (slot){solver->sample_count, of_node(s, expr)};
  }
  return solver->slots[expr->id].value;
}

bool tp_holds_at_a_sample(tp_solver *solver, const tp_expr *formula) {
  enum { SAMPLES = 24 };
  static const int64_t sizes[] = {3, 67, 1, 16, 7, 192};
  tp_core *core = solver->core;
  if (solver->slot_count <= formula->id) {
    solver->slot_count = 2 * core->expr_count;
    solver->slots = TP_NEW_ARRAY(core->arena, slot, solver->slot_count);
  }
  tp_spend(core, SAMPLES);
  for (uint64_t round = 0; round < SAMPLES; round++) {
    sample s = {solver, tp_mix(0, round), sizes[round % TP_COUNT(sizes)], false};
    solver->sample_count++;
    if (evaluate(&s, formula).integer && !s.is_spoiled) return true;
  }
  return false;
}
