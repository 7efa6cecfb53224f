/* Scalar expressions: the core IR, to which every op is lowered.
 *
 * Expressions are immutable and interned, so equal pointers mean equal values. The builders fold
 * constants and keep index arithmetic in one normal form. They use only laws that hold exactly in
 * IEEE arithmetic. Integer types here are signless: never TP_UINT(n). */
#ifndef TP_CORE_EXPR_H
#define TP_CORE_EXPR_H

#include "base/table.h"
#include "core/op.h"

struct tp_tensor;

/* No tensor or buffer holds more, even if its sizes of 0 are left out. */
#define TP_MAX_ELEMENTS ((int64_t)1 << 48)
/* Whether an upper bound comes from the program's constants, and not from that limit. */
static inline bool tp_is_small_bound(int64_t high) {
  return high < (int64_t)1 << 31;
}

typedef enum tp_expr_kind {
  TP_EXPR_CONSTANT,  /* `number` */
  TP_EXPR_UNDEFINED, /* Uninitialised memory, or poison if `number.integer` is 1. */
  TP_EXPR_VARIABLE,  /* An index from 0 to `high`, bound by a tensor, a reduction or a scope. */
  TP_EXPR_SIZE,      /* Dynamic dimension `number.integer` of the argument `tensor`. */
  TP_EXPR_READ,      /* `tensor` at `args`, one for each of its parameters. */
  TP_EXPR_SUM,       /* Index: `number.integer` plus each of `args` times its coefficient. */
  TP_EXPR_OP,        /* `op` of `args` */
  TP_EXPR_SELECT,    /* args[0] ? args[1] : args[2]. The arm not taken is never evaluated. */
  TP_EXPR_REDUCE,    /* `op` over the variable args[0] < args[1] of args[2], in any order. */
} tp_expr_kind;

/* What occurs anywhere in an expression, not looking into the tensors that it reads. */
enum {
  TP_HAS_UNDEFINED = 1 << 0,
  TP_HAS_REDUCE = 1 << 1,
  TP_HAS_FLOAT = 1 << 2,
  TP_HAS_INPUT_READ = 1 << 3, /* Of an argument or a constant. */
  TP_HAS_COMPUTED_READ = 1 << 4,
  TP_HAS_CARRIED_READ = 1 << 5,
  TP_HAS_SELECT = 1 << 6,
  TP_HAS_EXP = 1 << 7,
  TP_HAS_NON_FINITE = 1 << 8, /* An op or a constant that can be NaN or infinite. */
  TP_HAS_SIZE = 1 << 9,
  TP_HAS_ARGUMENT_READ = 1 << 10,
  TP_MAY_BE_POISON = 1 << 15, /* Unlike the others, this does look into the tensors read. */

  TP_MAY_BE_UNDEFINED = TP_HAS_UNDEFINED | TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ,
};

typedef struct tp_expr tp_expr;
struct tp_expr {
  tp_expr_kind kind;
  tp_op op;
  tp_dtype type;
  unsigned flags;
  size_t id; /* Dense, in order of creation. */
  tp_number number;
  const struct tp_tensor *tensor;
  size_t arg_count;
  const tp_expr *const *args;
  const int64_t *coefficients;
  int64_t low, high; /* Bounds of an index; INT64_MIN and INT64_MAX mean none. */
  size_t free_count;
  const tp_expr *const *free; /* The free variables, by id. */
};

typedef TP_LIST(const tp_expr *) tp_exprs;

/* Owns expressions and tensors. Functions that are to be compared share one core. */
typedef struct tp_core {
  tp_arena *arena;
  tp_context *ctx;
  tp_table interned, inputs, instances, computed, alpha_classes, loops;
  size_t expr_count, tensor_count;
  struct tp_walk_marks *walk_marks;

  tp_loc loc; /* The op being lowered: new tensors, requirements and failures are placed here. */
  double deadline;     /* On tp_now(). Building past it raises TP_TIMED_OUT. */
  size_t memory_limit; /* On the arena. Building past it raises TP_UNSUPPORTED. */
  /* Work that no load on the machine changes. A step is a new expression, a node that a rewrite
   * visits or a resource unit of Z3: some 0.2 microseconds. Passing the limit raises TP_TIMED_OUT.
   */
  int64_t steps, step_limit;
} tp_core;

tp_core *tp_core_create(tp_arena *arena);
/* Whether the deadline has passed, or the context is cancelled. */
bool tp_must_stop(const tp_core *core);
/* Raises TP_TIMED_OUT or TP_CANCELLED if so, and checks the memory limit. */
void tp_check_deadline(const tp_core *core);
/* Counts work against `step_limit`, and now and then checks the deadline. */
void tp_spend(tp_core *core, int64_t steps);

const tp_expr *tp_constant(tp_core *core, tp_dtype type, tp_number number);
const tp_expr *tp_index(tp_core *core, int64_t value);
const tp_expr *tp_bool(tp_core *core, bool value);
/* `value` wrapped or rounded to any type. */
const tp_expr *tp_integer(tp_core *core, tp_dtype type, int64_t value);
const tp_expr *tp_real(tp_core *core, tp_dtype type, double value);
const tp_expr *tp_undefined(tp_core *core, tp_dtype type);
/* As undefined, but no operand absorbs it: an integer zero times poison is poison. */
const tp_expr *tp_poison(tp_core *core, tp_dtype type);
const tp_expr *tp_identity(tp_core *core, tp_op op, tp_dtype type);

/* A new variable, to be bound to values below `extent`. */
const tp_expr *tp_variable(tp_core *core, const tp_expr *extent);

/* Operands have one type. A mismatch raises TP_INTERNAL_ERROR: the reader checks types first. */
const tp_expr *tp_apply(tp_core *core, tp_op op, const tp_expr *const *operands);
const tp_expr *tp_unary(tp_core *core, tp_op op, const tp_expr *operand);
const tp_expr *tp_binary(tp_core *core, tp_op op, const tp_expr *left, const tp_expr *right);
const tp_expr *tp_convert(tp_core *core, tp_op op, tp_dtype to, const tp_expr *operand);
const tp_expr *tp_select(tp_core *core, const tp_expr *condition, const tp_expr *then,
                         const tp_expr *otherwise);
/* `variable` was made for this `extent`. An empty reduction is the identity of `op`. */
const tp_expr *tp_reduce(tp_core *core, tp_op op, const tp_expr *variable, const tp_expr *extent,
                         const tp_expr *body);

/* Index arithmetic is unbounded here. This is `index` wrapped to 64 signed bits. */
const tp_expr *tp_wrap_index(tp_core *core, const tp_expr *index);

#define TP_SHORTHAND(name, op)                                                                     \
  static inline const tp_expr *name(tp_core *core, const tp_expr *left, const tp_expr *right) {    \
    return tp_binary(core, op, left, right);                                                       \
  }
TP_SHORTHAND(tp_add, TP_OP_ADD)
TP_SHORTHAND(tp_sub, TP_OP_SUB)
TP_SHORTHAND(tp_mul, TP_OP_MUL)
TP_SHORTHAND(tp_floordiv, TP_OP_FLOORDIV)
TP_SHORTHAND(tp_ceildiv, TP_OP_CEILDIV)
TP_SHORTHAND(tp_mod, TP_OP_FLOORMOD)
TP_SHORTHAND(tp_eq, TP_OP_EQ)
TP_SHORTHAND(tp_lt, TP_OP_LT)
TP_SHORTHAND(tp_le, TP_OP_LE)
TP_SHORTHAND(tp_and, TP_OP_AND)
TP_SHORTHAND(tp_or, TP_OP_OR)
#undef TP_SHORTHAND

const tp_expr *tp_not(tp_core *core, const tp_expr *condition);
const tp_expr *tp_implies(tp_core *core, const tp_expr *premise, const tp_expr *conclusion);
/* 0 <= index < extent */
const tp_expr *tp_in_range(tp_core *core, const tp_expr *index, const tp_expr *extent);

static inline bool tp_is_constant(const tp_expr *expr) {
  return expr->kind == TP_EXPR_CONSTANT;
}
static inline bool tp_is_op(const tp_expr *expr, tp_op op) {
  return expr->kind == TP_EXPR_OP && expr->op == op;
}
/* The kind, the op and the type, as one word of a key. */
static inline uint64_t tp_head_of(const tp_expr *expr) {
  return (uint64_t)expr->kind << 48 | (uint64_t)expr->op << 32 | expr->type;
}
/* Whether its operands, each with its coefficient, may come in any order. */
static inline bool tp_commutes(const tp_expr *expr) {
  return expr->kind == TP_EXPR_SUM ||
         (expr->kind == TP_EXPR_OP && tp_op_info_of(expr->op)->is_commutative);
}
static inline bool tp_is_poison(const tp_expr *expr) {
  return expr->kind == TP_EXPR_UNDEFINED && expr->number.integer;
}
/* The x of tp_wrap_index(x), or NULL. */
static inline const tp_expr *tp_wrapped_operand(const tp_expr *expr) {
  if (!tp_is_op(expr, TP_OP_CAST) || expr->type != TP_INDEX) return NULL;
  const tp_expr *bits = expr->args[0];
  const bool is_wrap = tp_is_op(bits, TP_OP_CAST) && bits->type == TP_I64;
  return is_wrap && bits->args[0]->type == TP_INDEX ? bits->args[0] : NULL;
}
/* For an i1. */
static inline bool tp_is_true(const tp_expr *expr) {
  return tp_is_constant(expr) && expr->number.integer != 0;
}
static inline bool tp_is_false(const tp_expr *expr) {
  return tp_is_constant(expr) && expr->number.integer == 0;
}
/* Whether it is a product, a quotient or a remainder, and not by a constant. */
static inline bool tp_is_nonlinear_op(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_OP || expr->arg_count != 2 || tp_is_constant(expr->args[1]))
    return false;
  return expr->op == TP_OP_MUL || expr->op == TP_OP_MULHIS || expr->op == TP_OP_MULHIU ||
         (expr->op >= TP_OP_DIVS && expr->op <= TP_OP_CEILDIV);
}
/* Whether it is an op at which a rounding error in a float operand can become a whole unit. */
static inline bool tp_is_step(const tp_expr *expr) {
  if (expr->kind != TP_EXPR_OP || !tp_is_float(expr->args[0]->type)) return false;
  return (expr->op >= TP_OP_FLOOR && expr->op <= TP_OP_TRUNC) || expr->op == TP_OP_REMF ||
         (expr->op >= TP_OP_CAST && !tp_is_float(expr->type));
}
/* Whether it is a comparison of floats that a rounding error in an operand can turn. */
bool tp_is_threshold(const tp_expr *expr);
/* The flags that `expr` has whatever its arguments are. */
unsigned tp_own_flags(const tp_expr *expr);
/* Made of constants, variables and sizes only, so always defined and cheap to evaluate. */
static inline bool tp_is_pure(const tp_expr *expr) {
  return !(expr->flags & ~(unsigned)(TP_HAS_SELECT | TP_HAS_SIZE));
}
/* Whether `variable` is free in `expr`. */
bool tp_uses(const tp_expr *expr, const tp_expr *variable);
bool tp_uses_any(const tp_expr *expr, const tp_expr *const *variables, size_t count);

#endif
