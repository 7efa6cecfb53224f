/* Scalar operations of the core IR. Every one is total: a lowering that needs poison or undefined
 * behaviour says so itself, with tp_undefined() or tp_require(). */
#ifndef TP_CORE_OP_H
#define TP_CORE_OP_H

#include "base/dtype.h"

/* clang-format off */
typedef enum tp_op {
  /* Integers, index and floats. On floats MAX and MIN are maximumf and minimumf, and EQ, LT and LE
   * are the ordered comparisons; on integers they are signed. */
  TP_OP_ADD, TP_OP_SUB, TP_OP_MUL, TP_OP_NEG, TP_OP_ABS, TP_OP_MAX, TP_OP_MIN,
  TP_OP_EQ, TP_OP_LT, TP_OP_LE,

  /* Integers and index. Dividing by zero gives 0, and the remainder is then the dividend. */
  TP_OP_DIVS, TP_OP_DIVU, TP_OP_REMS, TP_OP_REMU, TP_OP_FLOORDIV, TP_OP_FLOORMOD, TP_OP_CEILDIV,
  TP_OP_AND, TP_OP_OR, TP_OP_XOR, TP_OP_SHL, TP_OP_SHRS, TP_OP_SHRU,
  TP_OP_MAXU, TP_OP_MINU, TP_OP_LTU, TP_OP_LEU, TP_OP_MULHIS, TP_OP_MULHIU,
  TP_OP_CTLZ, TP_OP_CTTZ, TP_OP_CTPOP,

  /* Floats. */
  TP_OP_DIVF, TP_OP_REMF, TP_OP_MAXNUM, TP_OP_MINNUM, TP_OP_COPYSIGN, TP_OP_FMA, TP_OP_ISNAN,
  TP_OP_FLOOR, TP_OP_CEIL, TP_OP_ROUND, TP_OP_ROUNDEVEN, TP_OP_TRUNC,
  TP_OP_SQRT, TP_OP_RSQRT, TP_OP_CBRT, TP_OP_POW,
  TP_OP_EXP, TP_OP_EXP2, TP_OP_EXPM1, TP_OP_LOG, TP_OP_LOG2, TP_OP_LOG10, TP_OP_LOG1P,
  TP_OP_SIN, TP_OP_COS, TP_OP_TAN, TP_OP_ASIN, TP_OP_ACOS, TP_OP_ATAN, TP_OP_ATAN2,
  TP_OP_SINH, TP_OP_COSH, TP_OP_TANH, TP_OP_ASINH, TP_OP_ACOSH, TP_OP_ATANH, TP_OP_ERF, TP_OP_ERFC,

  /* Floats: whether two values are the same one, as NaN is with NaN. Only the prover builds it. */
  TP_OP_SAME,

  /* Conversions, made with tp_convert(). CAST extends by the sign or truncates between integers
   * and index, rounds between floats, and reads or writes signed integers; a float that is out of
   * the integer's range gives 0. CASTU is the unsigned counterpart. */
  TP_OP_CAST, TP_OP_CASTU, TP_OP_BITCAST,

  TP_OP_COUNT
} tp_op;
/* clang-format on */

enum { TP_MAX_OPERANDS = 3 };

typedef struct tp_op_info {
  const char *name; /* A function name, or an operator if it starts with no letter. */
  unsigned arity;
  bool is_commutative;
  bool is_predicate; /* The result is i1. */
  /* For the ops that libm computes. Only these may be a few units in the last place off. */
  double (*unary)(double);
  double (*binary)(double, double);
} tp_op_info;

const tp_op_info *tp_op_info_of(tp_op op);

/* Whether a reduction may use `op`: it is associative and commutative. */
bool tp_op_can_reduce(tp_op op);
/* The x for which op(x, y) is y, for an op that can reduce. */
tp_number tp_op_identity(tp_op op, tp_dtype type);

/* Whether op(x, x) is x, for an op that can reduce. */
static inline bool tp_op_is_idempotent(tp_op op) {
  return op != TP_OP_ADD && op != TP_OP_MUL && op != TP_OP_XOR;
}

/* An integer zero decides a product even if the other operand is uninitialised; so for AND and OR.
 */
static inline bool tp_op_can_absorb(tp_op op) {
  return op == TP_OP_MUL || op == TP_OP_AND || op == TP_OP_OR;
}
static inline bool tp_op_absorbs(tp_op op, tp_dtype type, tp_number operand) {
  return tp_op_can_absorb(op) && !tp_is_float(type) && operand.integer == -(op == TP_OP_OR);
}

/* Whether tp_op_compute() needs no rounding, for an op that is no conversion. */
bool tp_op_is_exact(tp_op op, tp_dtype to, tp_dtype from, const tp_number *operands);

/* Computes one operation on operands of type `from`, and rounds the result to `to`. Index
 * arithmetic wraps at 64 bits here; callers that care check for that. */
tp_number tp_op_compute(tp_op op, tp_dtype to, tp_dtype from, const tp_number *operands);

#endif
