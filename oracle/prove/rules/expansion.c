#include "prove/rules/expand.h"

#include "core/loop.h"
#include "core/sum.h"
#include "prove/rules/summary.h"

enum { MAX_UNROLLED = 16 };

typedef struct {
  bool is_open; /* Its steps are being expanded. */
  const tp_expr **steps;
  const tp_summary *summaries;
} loop_state;

static loop_state *state_of(tp_prover *prover, const tp_loop *loop) {
  tp_table_entry *entry = tp_table_entry_at(&prover->summaries, loop);
  if (entry->value) return (loop_state *)entry->value;
  loop_state *state = TP_NEW(prover->core->arena, loop_state);
  entry->value = state;
  state->is_open = true;
  state->steps = TP_NEW_ARRAY(prover->core->arena, const tp_expr *, loop->count);
  for (size_t i = 0; i < loop->count; i++)
    state->steps[i] = tp_expand(prover, loop->carried[i]->body);
  state->summaries = tp_summarize(prover, loop, state->steps);
  state->is_open = false;
  return state;
}

const tp_expr *tp_step_of(tp_prover *prover, const tp_tensor *carried) {
  return state_of(prover, carried->loop)->steps[carried->position];
}

static const tp_expr *at_args(tp_core *core, const tp_expr *expr, const tp_expr *read) {
  return tp_substitute(core, expr, read->tensor->params, read->args, read->arg_count);
}

static const tp_expr *unroll_once(tp_prover *prover, const tp_expr *read) {
  tp_core *core = prover->core;
  const tp_tensor *carried = read->tensor;
  const tp_expr **args = TP_COPY_ARRAY(core->arena, const tp_expr *, read->args, read->arg_count);
  args[carried->capture_count - 1] = tp_offset(core, args[carried->capture_count - 1], -1);
  return tp_expand(prover,
                   tp_substitute(core, carried->body, carried->params, args, read->arg_count));
}

static const tp_expr *expand_carried(tp_prover *prover, const tp_expr *read) {
  tp_core *core = prover->core;
  const tp_tensor *carried = read->tensor;
  const tp_expr *iterations = read->args[carried->capture_count - 1];
  const tp_expr *initial = at_args(core, carried->initial, read);
  if (iterations->high <= 0) return tp_expand(prover, initial);
  if (carried->loop->trip_count->high == 1) {
    const tp_expr *once = tp_read_with(core, read, carried->capture_count - 1, tp_index(core, 1));
    const tp_expr *stepped = unroll_once(prover, once);
    return tp_select(core, tp_lt(core, tp_index(core, 0), iterations), stepped,
                     tp_expand(prover, initial));
  }
  const loop_state *state = state_of(prover, carried->loop);
  if (state->is_open) return read;
  const tp_expr *summarized = tp_apply_summary(core, &state->summaries[carried->position], read);
  if (summarized)
    return summarized->flags & TP_HAS_CARRIED_READ ? tp_expand(prover, summarized) : summarized;
  return tp_is_constant(iterations) && iterations->high <= MAX_UNROLLED && prover->unrolls
             ? unroll_once(prover, read)
             : read;
}

static const tp_expr *visit_expanding(tp_rewriter *rewriter, const tp_expr *expr) {
  tp_prover *prover = rewriter->user;
  tp_core *core = prover->core;
  if (tp_is_pure(expr)) return expr;
  const tp_expr *result = tp_rewrite_args(rewriter, expr);
  if (result->kind == TP_EXPR_READ && result->tensor->body && expr->kind == TP_EXPR_READ) {
    if (result != expr) return tp_rewrite(rewriter, result);
    return expr->tensor->kind == TP_TENSOR_CARRIED
               ? expand_carried(prover, expr)
               : tp_rewrite(rewriter, at_args(core, expr->tensor->body, expr));
  }
  if (tp_is_op(result, TP_OP_SUB))
    return tp_add(core, result->args[0], tp_unary(core, TP_OP_NEG, result->args[1]));
  if (tp_is_op(result, TP_OP_FMA) && prover->is_finite) {
    prover->laws |= TP_LAW_REORDER;
    return tp_add(core, tp_mul(core, result->args[0], result->args[1]), result->args[2]);
  }
  return result;
}

const tp_expr *tp_expand(tp_prover *prover, const tp_expr *expr) {
  if (!prover->expansion.core)
    prover->expansion =
        (tp_rewriter){.core = prover->core, .visit = visit_expanding, .user = prover};
  return tp_rewrite(&prover->expansion, expr);
}

void tp_forget_expansions(tp_prover *prover) {
  prover->expansion = (tp_rewriter){0};
  prover->summaries = (tp_table){.arena = prover->core->arena};
  prover->inductions.count = 0;
}

bool tp_begin_unrolling(tp_prover *prover) {
  if (prover->unrolls) return false;
  tp_forget_expansions(prover);
  return prover->unrolls = true;
}
