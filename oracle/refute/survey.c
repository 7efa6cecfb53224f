/* What trials need to know about the two functions. */
#include "refute/trial.h"

enum { MAX_CONSTANTS = 16, LARGEST_CONSTANT = 1 << 13 };

typedef struct {
  tp_tester *tester;
  tp_table seen;
  tp_exprs pending;
  unsigned computes_in[2]; /* As tp_arithmetic.rounds_in, for every format that rounds. */
  unsigned converts;       /* 1 << type for each format converted to or from a more precise one. */
} survey;

static void include(survey *s, const tp_expr *expr) {
  if (!expr) return;
  tp_table_entry *entry = tp_table_entry_at(&s->seen, expr);
  if (!entry->value) TP_PUSH(s->seen.arena, s->pending, expr);
  entry->value = expr;
}

static void note_constant(tp_tester *tester, int64_t value) {
  if (value < -LARGEST_CONSTANT || value > LARGEST_CONSTANT ||
      tester->constants.count == MAX_CONSTANTS)
    return;
  if (value < -2 || value > 2)
    tp_exprs_add(tester->core, &tester->constants,
                 tp_index(tester->core, value < 0 ? -value : value));
}

static bool rounds(const tp_expr *expr) {
  if (!tp_is_float(expr->type) || (expr->kind != TP_EXPR_OP && expr->kind != TP_EXPR_REDUCE))
    return false;
  return expr->op == TP_OP_ADD || expr->op == TP_OP_SUB || expr->op == TP_OP_MUL ||
         expr->op == TP_OP_DIVF || expr->op == TP_OP_FMA || expr->op == TP_OP_SQRT;
}

static survey survey_function(tp_tester *tester, const tp_function *function) {
  survey s = {.tester = tester, .seen = {.arena = tester->core->arena}};
  for (size_t i = 0; i < function->results.count; i++)
    include(&s, function->results.items[i]->body);
  while (s.pending.count) {
    const tp_expr *expr = s.pending.items[--s.pending.count];
    tester->has_exponentials |= (expr->flags & TP_HAS_EXP) != 0;
    if (tp_is_op(expr, TP_OP_CAST) && tp_is_float(expr->type) && tp_is_float(expr->args[0]->type))
      s.converts |= 1u << (tp_float_holds(expr->type, expr->args[0]->type) ? expr->args[0]->type
                                                                           : expr->type);

    if (rounds(expr))
      s.computes_in[expr->op == TP_OP_ADD || expr->op == TP_OP_SUB] |= 1u << expr->type;
    if (tp_is_op(expr, TP_OP_FMA)) s.computes_in[1] |= 1u << expr->type;
    if (expr->type == TP_INDEX && (tp_is_constant(expr) || expr->kind == TP_EXPR_SUM))
      note_constant(tester, expr->number.integer);
    for (size_t i = 0; i < expr->arg_count; i++) include(&s, expr->args[i]);
    if (expr->kind != TP_EXPR_READ) continue;
    include(&s, expr->tensor->body);
    include(&s, expr->tensor->initial);
  }
  return s;
}

/* Rounding in a format is part of a side's meaning if the other side does that work more
 * precisely. Otherwise it is noise that reordering could change. */
static unsigned narrower_formats(unsigned own, unsigned other) {
  unsigned narrower = 0;
  for (tp_dtype type = TP_F64; tp_is_float(type); type++)
    for (tp_dtype wide = TP_F64; (own & ~other) >> type & 1 && tp_is_float(wide); wide++)
      if (other >> wide & 1 &&
          tp_float_format_of(wide)->precision > tp_float_format_of(type)->precision)
        narrower |= 1u << type;
  return narrower;
}

void tp_tester_init(tp_tester *tester, tp_prover *prover, const tp_function *before,
                    const tp_function *after, uint64_t seed) {
  *tester =
      (tp_tester){.prover = prover, .core = prover->core, .sides = {before, after}, .seed = seed};
  const survey found[] = {survey_function(tester, before), survey_function(tester, after)};
  const unsigned mixed = found[0].converts | found[1].converts;
  for (size_t side = 0; side < 2; side++)
    tester->evaluators[side] = (tp_evaluator){
        .core = tester->core,
        .arithmetic = {.is_finite = prover->is_finite && side == TP_BEFORE,
                       .doubts_absorption = side == TP_BEFORE,
                       .underflows = side == TP_AFTER,
                       .zeros_have_signs = !prover->is_finite,
                       .rounds_in = {narrower_formats(found[side].computes_in[0] & mixed,
                                                      found[!side].computes_in[0]),
                                     narrower_formats(found[side].computes_in[1] & mixed,
                                                      found[!side].computes_in[1])}}};
}
