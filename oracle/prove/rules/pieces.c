#include "prove/rules/pieces.h"

#include "base/stack.h"

enum { MAX_PIECES = 1024, MAX_STEPS = 1 << 14 };

typedef struct {
  tp_step *step;
  tp_core *core;
  const tp_expr *facts;
  tp_op op;
  bool distributes;
  tp_pieces *pieces;
  size_t steps;
} flattening;

static const tp_expr *facts_in(const flattening *f, const tp_piece *piece) {
  return tp_and(f->core, f->facts, piece->guard);
}

static bool is_finite_in(const flattening *f, const tp_piece *piece, const tp_expr *expr) {
  if (!tp_shows(f->step, facts_in(f, piece), tp_surely_finite(f->step->rules, expr), "finite"))
    return false;
  if (expr->flags & TP_HAS_ARGUMENT_READ) tp_use_laws(f->step, TP_LAW_FINITE);
  return true;
}

/* A float zero of either sign. Zero times an undefined or infinite value is not one. */
static bool is_zero(const flattening *f, const tp_piece *piece, const tp_expr *expr,
                    unsigned depth) {
  if (tp_is_constant(expr)) return expr->number.real == 0;
  if (depth == 0 || expr->kind != TP_EXPR_OP || !tp_is_float(expr->args[0]->type)) return false;
  if (expr->op == TP_OP_NEG || expr->op == TP_OP_CAST)
    return is_zero(f, piece, expr->args[0], depth - 1);
  for (size_t i = 0; expr->op == TP_OP_MUL && i < 2; i++)
    if (is_zero(f, piece, expr->args[i], depth - 1)) return is_finite_in(f, piece, expr->args[!i]);
  return false;
}

static bool is_identity(const flattening *f, const tp_piece *piece) {
  const tp_expr *term = piece->term;
  if (term == tp_identity(f->core, f->op, term->type)) return true;
  if (f->op != TP_OP_ADD || !tp_is_float(term->type) ||
      !tp_takes_floats_as_finite(f->step->rules) || !is_zero(f, piece, term, 6))
    return false;
  tp_use_laws(f->step, TP_LAW_ZERO_SIGN);
  return true;
}

static bool flatten(flattening *f, tp_piece piece);

/* Where an integer term is the same for all `extent` values of its variable number `position`,
 * their sum is one product. */
static void count_repeats(const flattening *f, tp_piece *piece, size_t position,
                          const tp_expr *extent) {
  tp_core *core = f->core;
  const tp_expr *variable = piece->variables.items[position], *term = piece->term;
  if (!tp_is_integer(term->type) || term->flags & TP_MAY_BE_UNDEFINED || tp_uses(term, variable))
    return;
  const tp_expr *guard =
      tp_replace(core, piece->guard, tp_lt(core, variable, extent), tp_bool(core, true));
  if (tp_uses(guard, variable)) return;
  tp_exprs others = {0};
  for (size_t i = 0; i < piece->variables.count; i++)
    if (i != position) TP_PUSH(core->arena, others, piece->variables.items[i]);
  const tp_expr *count = tp_binary(core, TP_OP_MAX, extent, tp_index(core, 0));
  term = tp_mul(core, term, tp_convert(core, TP_OP_CAST, term->type, count));
  *piece = (tp_piece){others, guard, term, piece->is_part};
}

static bool flatten_reduction(flattening *f, tp_piece piece) {
  tp_core *core = f->core;
  const tp_expr *reduction = piece.term, *extent = reduction->args[1];
  const tp_expr *variable = tp_variable(core, extent);
  piece.variables.capacity = piece.variables.count; /* The list is shared with other pieces. */
  TP_PUSH(core->arena, piece.variables, variable);
  piece.guard = tp_and(core, piece.guard, tp_lt(core, variable, extent));
  piece.term = tp_substitute(core, reduction->args[2], &reduction->args[0], &variable, 1);
  const size_t first = f->pieces->count;
  if (!flatten(f, piece)) return false;
  for (size_t i = first; f->op == TP_OP_ADD && f->distributes && i < f->pieces->count; i++)
    count_repeats(f, &f->pieces->items[i], piece.variables.count - 1, extent);
  return true;
}

static bool flatten_cases(flattening *f, tp_piece piece, const tp_expr *condition) {
  tp_core *core = f->core;
  const tp_expr *facts = facts_in(f, &piece), *opposite = tp_not(core, condition);
  tp_piece then = piece, otherwise = piece;
  then.term = tp_assume(core, piece.term, condition, true);
  otherwise.term = tp_assume(core, piece.term, condition, false);
  then.guard = tp_and(core, piece.guard, condition);
  otherwise.guard = tp_and(core, piece.guard, opposite);
  /* Padding usually drops out at once, and then Z3 need not say whether there is any. */
  if (is_identity(f, &otherwise)) return flatten(f, then);
  const bool is_always = tp_shows(f->step, facts, condition, "branch");
  const bool is_never = !is_always && tp_shows(f->step, facts, opposite, "branch");
  if (is_always || is_never) {
    piece.term = is_always ? then.term : otherwise.term;
    return flatten(f, piece);
  }
  return flatten(f, then) && flatten(f, otherwise);
}

static bool is_reciprocal(const tp_expr *expr) {
  return tp_is_op(expr, TP_OP_DIVF) && tp_is_constant(expr->args[0]) &&
         expr->args[0]->number.real == 1;
}

/* Whether some term of the sum exists wherever `outer` holds. */
static bool has_a_term(const flattening *f, const tp_piece *outer, const tp_pieces *sum) {
  tp_core *core = f->core;
  const tp_expr *some = tp_bool(core, false);
  for (size_t i = 0; i < sum->count; i++)
    some = tp_or(core, some,
                 tp_piece_contains(core, &sum->items[i], tp_origin_of(core, &sum->items[i])));
  return tp_shows(f->step, facts_in(f, outer), some, "not-empty");
}

static bool is_sum(const tp_expr *expr, unsigned depth) {
  if (expr->kind == TP_EXPR_REDUCE || tp_is_op(expr, TP_OP_ADD)) return expr->op == TP_OP_ADD;
  return depth > 0 && (tp_is_op(expr, TP_OP_MUL) || tp_is_op(expr, TP_OP_NEG)) &&
         (is_sum(expr->args[0], depth - 1) || is_sum(expr->args[expr->arg_count - 1], depth - 1));
}

/* Multiplies a sum out. An empty sum times 1 / 0 is NaN, so a reciprocal needs a term; with one,
 * dividing by zero is not finite either way. */
static bool distribute(flattening *f, tp_piece piece, const tp_expr *sum, const tp_expr *factor,
                       bool *out_is_done) {
  tp_core *core = f->core;
  tp_pieces terms = {0};
  if (!tp_flatten(f->step, facts_in(f, &piece), TP_OP_ADD, true, sum, &terms)) return false;
  if (tp_is_float(sum->type)) {
    *out_is_done =
        is_finite_in(f, &piece, factor) || (is_reciprocal(factor) && has_a_term(f, &piece, &terms));
    if (*out_is_done) tp_use_laws(f->step, TP_LAW_FINITE | TP_LAW_ALGEBRA);
  } else {
    *out_is_done = !((sum->flags | factor->flags) & TP_MAY_BE_UNDEFINED);
  }
  for (size_t i = 0; *out_is_done && i < terms.count; i++) {
    tp_piece part = piece;
    part.variables.capacity = part.variables.count;
    for (size_t v = 0; v < terms.items[i].variables.count; v++)
      TP_PUSH(core->arena, part.variables, terms.items[i].variables.items[v]);
    part.guard = tp_and(core, piece.guard, terms.items[i].guard);
    part.term = tp_mul(core, terms.items[i].term, factor);
    if (!flatten(f, part)) return false;
  }
  return true;
}

static bool flatten(flattening *f, tp_piece piece) {
  tp_core *core = f->core;
  const tp_expr *term = piece.term;
  tp_check_stack(core->ctx);
  if (++f->steps > MAX_STEPS || f->pieces->count >= MAX_PIECES) return false;
  if (tp_is_false(piece.guard) || is_identity(f, &piece)) return true;
  if (term->kind == TP_EXPR_REDUCE && term->op == f->op && tp_is_on_indices(core, term->args[1]))
    return flatten_reduction(f, piece);
  if (tp_is_op(term, f->op)) {
    piece.is_part |=
        piece.variables.count && !(term->flags & TP_HAS_REDUCE) && !tp_is_false(term->args[1]);
    tp_piece other = piece;
    piece.term = term->args[0];
    other.term = term->args[1];
    return flatten(f, piece) && flatten(f, other);
  }
  const tp_expr *condition = tp_inner_branch(core, term);
  if (condition) return flatten_cases(f, piece, condition);

  if (f->op == TP_OP_ADD && f->distributes && is_sum(term, 4) && term->kind == TP_EXPR_OP) {
    const bool at = term->op == TP_OP_MUL && !is_sum(term->args[0], 3);
    const tp_expr *factor =
        term->op == TP_OP_NEG ? tp_integer(core, term->type, -1) : term->args[!at];
    bool is_done = false;
    if (!distribute(f, piece, term->args[at], factor, &is_done)) return false;
    if (is_done) return true;
  }
  TP_PUSH(core->arena, *f->pieces, piece);
  return true;
}

bool tp_flatten(tp_step *step, const tp_expr *facts, tp_op op, bool distributes,
                const tp_expr *expr, tp_pieces *out_pieces) {
  flattening f = {step, step->core, facts, op, distributes, out_pieces, 0};
  return flatten(&f, (tp_piece){.guard = tp_bool(step->core, true), .term = expr});
}
