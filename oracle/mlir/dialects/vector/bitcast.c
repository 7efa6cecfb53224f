/* vector.bitcast joins or splits the lanes of the last dimension. The low bits come first. */
#include "core/rewrite.h"
#include "mlir/dialects/vector/vectors.h"
#include "mlir/lower/elementwise.h"
#include "mlir/lower/opaque.h"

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

static void lower_bitcast(tp_lowering *l, const tp_operation *op) {
  tp_core *core = l->core;
  const tp_type *from = tp_vector_type(l, op, 0);
  const tp_lanes lanes = tp_begin_lanes(l, op, 0);
  const unsigned old = tp_dtype_bits(from->dtype), new = tp_dtype_bits(lanes.type->dtype);
  if (from->dtype == TP_INDEX || lanes.type->dtype == TP_INDEX || (old % new &&new % old))
    tp_op_unsupported(l->ctx, op, "it is not supported from %s to %s", from->spelling,
                      lanes.type->spelling);
  bool fits = from->rank == lanes.rank && (from->rank || old == new);
  for (size_t d = 0; fits && d < from->rank; d++) {
    const bool is_last = d + 1 == from->rank;
    fits = from->shape[d] <= TP_MAX_ELEMENTS && lanes.type->shape[d] <= TP_MAX_ELEMENTS &&
           from->shape[d] * (is_last ? old : 1) == lanes.type->shape[d] * (is_last ? new : 1);
  }
  if (!fits) tp_op_invalid(l->ctx, op, "it must keep the bits of each row");
  const tp_tensor *source = tp_operand(l, op, 0);
  const tp_expr **at = TP_COPY_ARRAY(l->arena, const tp_expr *, lanes.at, lanes.rank);
  const tp_expr *bits = old == new ? as_bits(core, tp_read(core, source, at))
                                   : (old > new ? split : joined)(core, source, at, new);
  /* A trial would lose good lanes within a NaN, or beside one that is undefined. */
  if (old < new && (tp_is_float(lanes.type->dtype) || bits->flags & TP_MAY_BE_UNDEFINED))
    tp_count_only_proof(l, op, "vector.bitcast to wider lanes");
  tp_finish_lanes(l, &lanes, tp_convert(core, TP_OP_BITCAST, lanes.type->dtype, bits));
}

const tp_op_def tp_vector_bitcast_ops[] = {
    {"vector.bitcast", tp_parse_conversion, lower_bitcast, .operands = 1},
    {0},
};
