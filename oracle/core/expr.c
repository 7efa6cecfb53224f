/* Interning, and what is derived for each node: flags, bounds and free variables. */
#include "base/clock.h"
#include "core/node.h"
#include "core/tensor.h"

#include <math.h>
#include <string.h>

__extension__ typedef __int128 wide;

enum { MAX_EXPRESSIONS = 4 << 20, DEADLINE_PERIOD = 1024, SHORT_KEY = 32 };

tp_core *tp_core_create(tp_arena *arena) {
  tp_core *core = TP_NEW(arena, tp_core);
  *core = (tp_core){.arena = arena,
                    .ctx = arena->ctx,
                    .interned = {.arena = arena},
                    .inputs = {.arena = arena},
                    .instances = {.arena = arena},
                    .computed = {.arena = arena},
                    .alpha_classes = {.arena = arena},
                    .loops = {.arena = arena},
                    .step_limit = INT64_MAX,
                    .deadline = INFINITY,
                    .memory_limit = SIZE_MAX};
  return core;
}

bool tp_must_stop(const tp_core *core) {
  return tp_is_cancelled(core->ctx) || tp_now() > core->deadline;
}

void tp_spend(tp_core *core, int64_t steps) {
  const int64_t period = core->steps / DEADLINE_PERIOD;
  core->steps += steps;
  if (core->steps > core->step_limit)
    tp_raise(core->ctx, TP_TIMED_OUT, core->loc, "the budget of steps ran out");
  if (core->steps / DEADLINE_PERIOD != period) tp_check_deadline(core);
}

void tp_check_deadline(const tp_core *core) {
  tp_check_cancelled(core->ctx);
  if (tp_now() > core->deadline) tp_raise(core->ctx, TP_TIMED_OUT, core->loc, "time ran out");
  if (core->arena->reserved > core->memory_limit)
    tp_raise(core->ctx, TP_UNSUPPORTED, core->loc, "the expressions grow too large");
}

typedef struct {
  int64_t low, high;
} bounds;

static const bounds UNBOUNDED = {INT64_MIN, INT64_MAX};

static bool is_infinite(int64_t bound) {
  return bound == INT64_MIN || bound == INT64_MAX;
}

static int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static int64_t larger(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static int64_t saturate(wide value) {
  return value < INT64_MIN ? INT64_MIN : value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

/* A lower bound that saturated upwards still is one, and likewise the other way. */
static bounds loosened(int64_t low, int64_t high) {
  return (bounds){smaller(low, INT64_MAX - 1), larger(high, INT64_MIN + 1)};
}

static int64_t multiply_bounds(int64_t a, int64_t b) {
  if (a != 0 && b != 0 && (is_infinite(a) || is_infinite(b)))
    return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
  return saturate((wide)a * b);
}

static bounds product_bounds(bounds a, bounds b) {
  const int64_t corners[] = {multiply_bounds(a.low, b.low), multiply_bounds(a.low, b.high),
                             multiply_bounds(a.high, b.low), multiply_bounds(a.high, b.high)};
  return loosened(smaller(smaller(corners[0], corners[1]), smaller(corners[2], corners[3])),
                  larger(larger(corners[0], corners[1]), larger(corners[2], corners[3])));
}

static bounds bounds_of(const tp_expr *expr) {
  return loosened(expr->low, expr->high);
}

static bounds sum_bounds(const tp_expr *sum) {
  wide low = sum->number.integer, high = low;
  bool has_low = true, has_high = true;
  for (size_t i = 0; i < sum->arg_count; i++) {
    const bounds term = product_bounds(bounds_of(sum->args[i]),
                                       loosened(sum->coefficients[i], sum->coefficients[i]));
    has_low &= term.low != INT64_MIN;
    has_high &= term.high != INT64_MAX;
    low += term.low;
    high += term.high;
  }
  return loosened(has_low ? saturate(low) : INT64_MIN, has_high ? saturate(high) : INT64_MAX);
}

static int64_t divide_bound(int64_t bound, int64_t divisor) {
  return is_infinite(bound) ? bound : bound / divisor - (bound % divisor < 0);
}

static bounds cast_bounds(const tp_expr *cast) {
  const unsigned bits = tp_dtype_bits(cast->args[0]->type);
  if (!tp_is_integer(cast->args[0]->type) || bits > 62 || cast->op == TP_OP_BITCAST)
    return UNBOUNDED;
  const int64_t span = (int64_t)1 << bits;
  return cast->op == TP_OP_CASTU ? (bounds){0, span - 1} : (bounds){-span / 2, span / 2 - 1};
}

static bounds op_bounds(const tp_expr *expr) {
  if (expr->op >= TP_OP_CAST) return cast_bounds(expr);
  if (expr->arg_count != 2) return UNBOUNDED;
  const bounds a = bounds_of(expr->args[0]), b = bounds_of(expr->args[1]);
  switch (expr->op) {
  case TP_OP_MUL: return product_bounds(a, b);
  case TP_OP_MAX: return (bounds){larger(a.low, b.low), larger(a.high, b.high)};
  case TP_OP_MIN: return (bounds){smaller(a.low, b.low), smaller(a.high, b.high)};
  case TP_OP_FLOORDIV:
    if (b.low > 0 && b.low == b.high)
      return (bounds){divide_bound(a.low, b.low), divide_bound(a.high, b.low)};
    return b.low >= 0 ? (bounds){smaller(a.low, 0), larger(a.high, 0)} : UNBOUNDED;
  case TP_OP_FLOORMOD:
    if (b.low > 0 && b.high != INT64_MAX) return (bounds){0, b.high - 1};
    if (b.low >= 0 && a.low >= 0) return (bounds){0, a.high};
    return b.low > 0 ? (bounds){0, INT64_MAX} : UNBOUNDED;
  case TP_OP_REMU: return b.low > 0 && b.high != INT64_MAX ? (bounds){0, b.high - 1} : UNBOUNDED;
  default: return UNBOUNDED;
  }
}

static bounds find_bounds(const tp_expr *expr) {
  if (expr->type != TP_INDEX) return UNBOUNDED;
  switch (expr->kind) {
  case TP_EXPR_CONSTANT: return loosened(expr->number.integer, expr->number.integer);
  case TP_EXPR_VARIABLE: return (bounds){0, expr->high};
  case TP_EXPR_SIZE: return (bounds){0, TP_MAX_ELEMENTS};
  case TP_EXPR_SUM: return sum_bounds(expr);
  case TP_EXPR_OP: return op_bounds(expr);
  case TP_EXPR_SELECT:
    return (bounds){smaller(expr->args[1]->low, expr->args[2]->low),
                    larger(expr->args[1]->high, expr->args[2]->high)};
  default: return UNBOUNDED;
  }
}

/* Overflow in sums, products and exponentials is left out: floats are real numbers there. */
static bool can_leave_the_reals(const tp_expr *expr) {
  if (expr->arg_count == 1 && tp_is_constant(expr->args[0]) && tp_is_float(expr->type))
    return !isfinite(
        tp_op_compute(expr->op, expr->type, expr->args[0]->type, &expr->args[0]->number).real);
  switch (expr->op) {
  case TP_OP_DIVF: return !tp_is_constant(expr->args[1]) || expr->args[1]->number.real == 0;
  case TP_OP_REMF:
  case TP_OP_SQRT:
  case TP_OP_RSQRT:
  case TP_OP_POW:
  case TP_OP_LOG:
  case TP_OP_LOG2:
  case TP_OP_LOG10:
  case TP_OP_LOG1P:
  case TP_OP_ASIN:
  case TP_OP_ACOS:
  case TP_OP_ACOSH:
  case TP_OP_ATANH:
  case TP_OP_BITCAST: return tp_is_float(expr->type);
  default: return false;
  }
}

bool tp_is_threshold(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_OP || expr->op < TP_OP_EQ || expr->op > TP_OP_LE) return false;
  bool can_turn = tp_is_float(expr->args[0]->type) && expr->args[0] != expr->args[1];
  for (size_t i = 0; can_turn && i < 2; i++)
    can_turn = !tp_is_constant(expr->args[i]) || isfinite(expr->args[i]->number.real);
  return can_turn;
}

static unsigned read_flags(const tp_tensor *tensor) {
  if (tensor->kind == TP_TENSOR_COMPUTED)
    return TP_HAS_COMPUTED_READ | (tensor->body->flags & TP_MAY_BE_POISON);
  /* Its body is not known while the loop is being lowered. */
  if (tensor->kind == TP_TENSOR_CARRIED) return TP_HAS_CARRIED_READ | TP_MAY_BE_POISON;
  return TP_HAS_INPUT_READ | (tensor->kind == TP_TENSOR_ARGUMENT ? TP_HAS_ARGUMENT_READ : 0) |
         (tensor->holds_non_finite ? TP_HAS_NON_FINITE : 0);
}

unsigned tp_own_flags(const tp_expr *expr) {
  const bool is_float = tp_is_float(expr->type);
  switch (expr->kind) {
  case TP_EXPR_CONSTANT: return is_float && !isfinite(expr->number.real) ? TP_HAS_NON_FINITE : 0;
  case TP_EXPR_UNDEFINED: return TP_HAS_UNDEFINED | (tp_is_poison(expr) ? TP_MAY_BE_POISON : 0);
  case TP_EXPR_SIZE: return TP_HAS_SIZE;
  case TP_EXPR_READ: return read_flags(expr->tensor);
  case TP_EXPR_SELECT: return TP_HAS_SELECT;
  case TP_EXPR_REDUCE: /* An empty maximum is infinite. */
    return TP_HAS_REDUCE |
           (is_float && !isfinite(tp_op_identity(expr->op, expr->type).real) ? TP_HAS_NON_FINITE
                                                                             : 0);
  case TP_EXPR_OP:
    return (expr->op == TP_OP_EXP || expr->op == TP_OP_EXP2 ? TP_HAS_EXP : 0) |
           (can_leave_the_reals(expr) ? TP_HAS_NON_FINITE : 0);
  default: return 0;
  }
}

/* Adds the free variables of `part` to those of `expr`, sharing a list wherever one is the union.
 */
static void merge_free(tp_core *core, tp_expr *expr, const tp_expr *part) {
  size_t missing = 0;
  for (size_t i = 0; i < part->free_count; i++) missing += !tp_uses(expr, part->free[i]);
  if (missing == 0) return;
  const size_t count = expr->free_count + missing;
  if (count == part->free_count) {
    expr->free = part->free;
  } else {
    const tp_expr **merged = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
    for (size_t at = 0, a = 0, b = 0; at < count; at++) {
      const size_t left = a < expr->free_count ? expr->free[a]->id : SIZE_MAX;
      const size_t right = b < part->free_count ? part->free[b]->id : SIZE_MAX;
      merged[at] = left <= right ? expr->free[a] : part->free[b];
      a += left <= right;
      b += right <= left;
    }
    expr->free = merged;
  }
  expr->free_count = count;
}

static void remove_bound_variable(tp_core *core, tp_expr *reduction) {
  const tp_expr **kept = TP_NEW_ARRAY(core->arena, const tp_expr *, reduction->free_count);
  size_t count = 0;
  for (size_t i = 0; i < reduction->free_count; i++)
    if (reduction->free[i] != reduction->args[0]) kept[count++] = reduction->free[i];
  reduction->free = kept;
  reduction->free_count = count;
}

static tp_expr *create(tp_core *core, tp_expr node) {
  tp_spend(core, 1);
  if (core->expr_count >= MAX_EXPRESSIONS)
    tp_raise(core->ctx, TP_UNSUPPORTED, core->loc, "more than %d expressions are needed",
             MAX_EXPRESSIONS);
  tp_expr *expr = TP_COPY_ARRAY(core->arena, tp_expr, &node, 1);
  expr->id = core->expr_count++;
  expr->args = TP_COPY_ARRAY(core->arena, const tp_expr *, node.args, node.arg_count);
  if (node.coefficients)
    expr->coefficients = TP_COPY_ARRAY(core->arena, int64_t, node.coefficients, node.arg_count);
  expr->flags = tp_own_flags(expr) | (tp_is_float(expr->type) ? TP_HAS_FLOAT : 0);
  for (size_t i = 0; i < expr->arg_count; i++) {
    expr->flags |= expr->args[i]->flags;
    merge_free(core, expr, expr->args[i]);
  }
  if (expr->kind == TP_EXPR_REDUCE) remove_bound_variable(core, expr);
  const bounds found = find_bounds(expr);
  expr->low = found.low;
  expr->high = found.high;
  return expr;
}

const tp_expr *tp_intern(tp_core *core, tp_expr node) {
  const size_t length = 3 + node.arg_count * (node.coefficients ? 2 : 1);
  uint64_t short_key[SHORT_KEY];
  uint64_t *key = length <= SHORT_KEY ? short_key : TP_NEW_ARRAY(core->arena, uint64_t, length);
  key[0] = tp_head_of(&node);
  key[1] = (uint64_t)node.number.integer;
  key[2] = node.tensor ? node.tensor->id : 0;
  for (size_t i = 0; i < node.arg_count; i++) {
    key[3 + i] = node.args[i]->id;
    if (node.coefficients) key[3 + node.arg_count + i] = (uint64_t)node.coefficients[i];
  }
  tp_table_entry *entry = tp_table_entry_for(&core->interned, key, length * sizeof *key);
  if (!entry->value) {
    const tp_expr *expr = create(core, node);
    const bool is_fixed = expr->low == expr->high && !tp_is_constant(expr) && tp_is_pure(expr);
    entry->value = is_fixed ? tp_index(core, expr->low) : expr;
  }
  return entry->value;
}

const tp_expr *tp_op_node(tp_core *core, tp_op op, tp_dtype type, const tp_expr *const *operands) {
  const tp_op_info *info = tp_op_info_of(op);
  const tp_expr *swapped[2];
  if (info->arity == 2 && info->is_commutative &&
      (tp_is_constant(operands[0]) == tp_is_constant(operands[1])
           ? operands[0]->id > operands[1]->id
           : tp_is_constant(operands[0]))) {
    swapped[0] = operands[1];
    swapped[1] = operands[0];
    operands = swapped;
  }
  return tp_intern(
      core,
      (tp_expr){
          .kind = TP_EXPR_OP, .op = op, .type = type, .arg_count = info->arity, .args = operands});
}

const tp_expr *tp_variable(tp_core *core, const tp_expr *extent) {
  const int64_t high = extent->high == INT64_MAX ? INT64_MAX : larger(extent->high, 1) - 1;
  tp_expr *variable =
      create(core, (tp_expr){.kind = TP_EXPR_VARIABLE, .type = TP_INDEX, .high = high});
  variable->free = TP_COPY_ARRAY(core->arena, const tp_expr *, &variable, 1);
  variable->free_count = 1;
  return variable;
}

bool tp_uses(const tp_expr *expr, const tp_expr *variable) {
  for (size_t i = 0; i < expr->free_count; i++)
    if (expr->free[i] == variable) return true;
  return false;
}

bool tp_uses_any(const tp_expr *expr, const tp_expr *const *variables, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (tp_uses(expr, variables[i])) return true;
  return false;
}
