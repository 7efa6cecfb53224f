#include "mlir/lower/bits.h"

#include "core/rewrite.h"
#include "core/sum.h"

static const tp_expr *as_bits(tp_core *core, const tp_expr *value) {
  return tp_convert(core, TP_OP_BITCAST, TP_INT(tp_dtype_bits(value->type)), value);
}

/* Looking for bits `shift` and up of a lane, as an integer of type `piece`. */
typedef struct {
  tp_core *core;
  tp_dtype piece;
  int64_t shift;
  unsigned budget;
} search;

/* The piece that joined() put there, or NULL. One that is poison would have spoiled the others. */
static const tp_expr *piece_of_union(const search *s, const tp_expr *bits) {
  tp_exprs terms = {0};
  tp_collect_operands(s->core, bits, TP_OP_OR, &terms);
  const tp_expr *found = NULL;
  for (size_t i = 0; i < terms.count; i++) {
    const tp_expr *term = terms.items[i];
    const bool is_shifted = tp_is_op(term, TP_OP_SHL) && tp_is_constant(term->args[1]);
    const int64_t shift = is_shifted ? term->args[1]->number.integer : 0;
    if (is_shifted) term = term->args[0];
    if (!tp_is_op(term, TP_OP_CASTU) || term->args[0]->type != s->piece || shift < 0 ||
        shift >= tp_dtype_bits(bits->type) || shift % tp_dtype_bits(s->piece) ||
        term->flags & TP_MAY_BE_POISON || (found && shift == s->shift))
      return NULL;
    if (shift == s->shift) found = term->args[0];
  }
  return found;
}

/* Lanes are mostly joined only to be moved together. Following the moves back gives the very lane
 * that was joined, and spares a proof the bits. */
static const tp_expr *traced_piece(search *s, const tp_expr *bits) {
  if (!s->budget) return NULL;
  s->budget--;
  if (bits->kind == TP_EXPR_READ && bits->tensor->kind == TP_TENSOR_COMPUTED)
    return traced_piece(s, tp_substitute(s->core, bits->tensor->body, bits->tensor->params,
                                         bits->args, bits->arg_count));
  if (bits->kind != TP_EXPR_SELECT) return piece_of_union(s, bits);
  const tp_expr *then = traced_piece(s, bits->args[1]),
                *otherwise = then ? traced_piece(s, bits->args[2]) : NULL;
  return otherwise ? tp_select(s->core, bits->args[0], then, otherwise) : NULL;
}

static const tp_expr *split(tp_core *core, const tp_tensor *source, const tp_expr **at,
                            unsigned width) {
  enum { MOST_MOVES = 256 };
  const int64_t ratio = tp_dtype_bits(source->type) / width;
  const tp_expr **last = &at[source->rank - 1], *part = tp_mod(core, *last, tp_index(core, ratio));
  *last = tp_floordiv(core, *last, tp_index(core, ratio));
  const tp_expr *bits = as_bits(core, tp_read(core, source, at)), *chosen = NULL;
  for (int64_t i = ratio; i-- > 0;) {
    search s = {core, TP_INT(width), i * width, MOST_MOVES};
    const tp_expr *piece = traced_piece(&s, bits);
    if (!piece)
      piece = tp_convert(core, TP_OP_CAST, s.piece,
                         tp_binary(core, TP_OP_SHRU, bits, tp_integer(core, bits->type, s.shift)));
    chosen = chosen ? tp_select(core, tp_eq(core, part, tp_index(core, i)), piece, chosen) : piece;
  }
  return chosen;
}

static const tp_expr *joined(tp_core *core, const tp_tensor *source, const tp_expr **at,
                             unsigned width) {
  const int64_t each = tp_dtype_bits(source->type), ratio = width / each;
  const tp_expr **last = &at[source->rank - 1], *first = tp_mul(core, *last, tp_index(core, ratio));
  const tp_expr *bits = NULL;
  for (int64_t i = 0; i < ratio; i++) {
    *last = tp_add(core, first, tp_index(core, i));
    const tp_expr *piece =
        tp_convert(core, TP_OP_CASTU, TP_INT(width), as_bits(core, tp_read(core, source, at)));
    bits = i ? tp_or(core, bits,
                     tp_binary(core, TP_OP_SHL, piece, tp_integer(core, piece->type, i * each)))
             : piece;
  }
  return bits;
}

const tp_expr *tp_regrouped_bits(tp_core *core, const tp_tensor *source, tp_dtype type,
                                 const tp_expr *const *index) {
  const unsigned old = tp_dtype_bits(source->type), new = tp_dtype_bits(type);
  const tp_expr **at = TP_COPY_ARRAY(core->arena, const tp_expr *, index, source->rank);
  if (old == new)
    return tp_convert(core, TP_OP_BITCAST, type, as_bits(core, tp_read(core, source, at)));
  TP_ASSERT(source->rank > 0);
  const unsigned common = (unsigned)tp_gcd(old, new);
  if (common != old && common != new) {
    const tp_expr **shape =
        TP_COPY_ARRAY(core->arena, const tp_expr *, source->shape, source->rank);
    shape[source->rank - 1] = tp_scale(core, shape[source->rank - 1], old / common);
    const tp_expr **piece = tp_indices(core, source->rank, shape);
    source = tp_computed(core, source->rank, shape, piece,
                         tp_regrouped_bits(core, source, TP_INT(common), piece));
  }
  return tp_convert(core, TP_OP_BITCAST, type,
                    (common == new ? split : joined)(core, source, at, new));
}

const tp_tensor *tp_reinterpreted(tp_core *core, const tp_tensor *source, tp_dtype type,
                                  size_t rank, const tp_expr *const *shape) {
  const tp_expr *count = tp_product(core, source->rank, source->shape);
  const tp_tensor *row =
      tp_reshape(core, source, 1, TP_COPY_ARRAY(core->arena, const tp_expr *, &count, 1));
  const tp_expr **at = tp_indices(core, rank, shape),
                *position = tp_linearize(core, rank, at, shape);
  return tp_computed(core, rank, shape, at, tp_regrouped_bits(core, row, type, &position));
}
