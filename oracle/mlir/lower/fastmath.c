#include "mlir/lower/fastmath.h"

#include "mlir/lower/elementwise.h"

#include <math.h>
#include <string.h>

static const struct {
  const char *name;
  unsigned bits;
} known_flags[] = {
    {"none", 0},
    {"afn", TP_FREE_APPROXIMATE},
    {"contract", TP_FREE_CONTRACT},
    {"reassoc", TP_FREE_REASSOCIATE},
    {"nsz", TP_FREE_ZERO_SIGN},
    {"arcp", TP_FREE_RECIPROCAL},
    {"nnan", TP_NO_NAN},
    {"ninf", TP_NO_INFINITY},
    {"fast", TP_FREE_APPROXIMATE | TP_FREE_CONTRACT | TP_FREE_REASSOCIATE | TP_FREE_ZERO_SIGN |
                 TP_FREE_RECIPROCAL | TP_FLOAT_PROMISES},
};

unsigned tp_fastmath_of(tp_context *ctx, const tp_operation *op) {
  const tp_attr *attr = tp_find_attr(&op->attrs, "fastmath");
  unsigned flags = 0;
  for (const char *word = attr ? tp_attr_word(ctx, attr) : ""; *word;) {
    const size_t length = strcspn(word, " ,\t\r\n");
    size_t row = 0;
    while (row < TP_COUNT(known_flags) && (strlen(known_flags[row].name) != length ||
                                           memcmp(known_flags[row].name, word, length) != 0))
      row++;
    if (row == TP_COUNT(known_flags))
      tp_op_unsupported(ctx, op, "the flag `%.*s` is not supported", (int)length, word);
    flags |= known_flags[row].bits;
    word += length + strspn(word + length, " ,\t\r\n");
  }
  return flags;
}

void tp_note_freedoms(tp_lowering *l, tp_op code, unsigned flags) {
  tp_freedoms *freedoms = &l->function->freedoms;
  const unsigned char bits = (unsigned char)(flags & ~(unsigned)TP_FLOAT_PROMISES);
  freedoms->anywhere |= bits;
  freedoms->some[code] |= bits;
  freedoms->all[code] = freedoms->is_seen[code] ? freedoms->all[code] & bits : bits;
  freedoms->is_seen[code] = true;
}

static const tp_expr *keeps_promises(tp_core *core, unsigned flags, const tp_expr *value) {
  const tp_expr *keeps = tp_bool(core, true);
  if (!tp_is_float(value->type)) return keeps;
  if (flags & TP_NO_NAN) keeps = tp_not(core, tp_unary(core, TP_OP_ISNAN, value));
  if (flags & TP_NO_INFINITY && tp_float_format_of(value->type)->specials == TP_SPECIALS_IEEE) {
    const tp_expr *infinity = tp_real(core, value->type, INFINITY);
    keeps =
        tp_and(core, keeps, tp_not(core, tp_eq(core, tp_unary(core, TP_OP_ABS, value), infinity)));
  }
  return keeps;
}

/* Whether an operand that breaks a promise among `flags` always gives a `value` that does. */
static bool shows_in_result(unsigned flags, const tp_expr *value) {
  const bool is_arithmetic = tp_is_op(value, TP_OP_ADD) || tp_is_op(value, TP_OP_SUB) ||
                             tp_is_op(value, TP_OP_MUL) || tp_is_op(value, TP_OP_FMA);
  return is_arithmetic && flags & TP_NO_NAN;
}

const tp_expr *tp_under_promises(tp_core *core, unsigned flags, const tp_expr *value,
                                 const tp_expr *const *operands, size_t count) {
  if (!(flags & TP_FLOAT_PROMISES)) return value;
  const tp_expr *keeps = keeps_promises(core, flags, value);
  for (size_t i = 0; i < count && !shows_in_result(flags, value); i++)
    keeps = tp_and(core, keeps, keeps_promises(core, flags, operands[i]));
  return tp_poison_unless(core, keeps, value);
}

const tp_expr *tp_term_under_promises(tp_core *core, unsigned flags, tp_op op,
                                      const tp_expr *term) {
  return op == TP_OP_ADD && flags & TP_NO_NAN ? term
                                              : tp_under_promises(core, flags, term, NULL, 0);
}
