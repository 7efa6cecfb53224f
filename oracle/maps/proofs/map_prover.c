#include "maps/proofs/map_prover.h"

#include "base/clock.h"
#include "base/object.h"
#include "core/tensor.h"

typedef struct proof_run {
  const tp_map_options *options;
  void (*prove)(tp_map_prover *prover, const void *question);
  const void *question;
  tp_map_prover *prover;
  tp_arena *scratch;
} proof_run;

static const char GAVE_UP[] = "Z3 gave up, or ran out of time";

static void prove_question(void *argument) {
  const proof_run *run = argument;
  run->prove(run->prover, run->question);
}

static void *run_proof(tp_arena *arena, const void *argument) {
  const proof_run *run = argument;
  tp_map_prover *prover = run->prover;
  prover->arena = arena;
  tp_read_options(arena->ctx, &prover->options, sizeof prover->options, run->options);
  if (!(prover->options.timeout_seconds > 0)) TP_REJECT(arena, "the timeout must be above 0");
  prover->core = prover->solver.core = tp_core_create(run->scratch);
  prover->core->deadline = tp_now() + prover->options.timeout_seconds;
  prover->solver.query_units = UINT32_MAX;
  prover->assumed = tp_bool(prover->core, true);
  prover->proof = TP_NEW(arena, tp_map_proof);
  tp_conclude(prover, TP_MAP_UNDECIDED, GAVE_UP);
  const tp_status status = tp_protect(arena->ctx, prove_question, (void *)run);
  /* Numbers that pass 64 bits are a limit of the core, not of the question. */
  if (status != TP_TIMED_OUT && status != TP_UNSUPPORTED) tp_propagate(arena->ctx, status);
  if (status != TP_OK) *prover->proof = (tp_map_proof){0};
  if (status != TP_OK) tp_conclude(prover, TP_MAP_UNDECIDED, GAVE_UP);
  return prover->proof;
}

tp_status tp_run_map_proof(tp_context *ctx, const tp_map_options *options,
                           void (*prove)(tp_map_prover *prover, const void *question),
                           const void *question, tp_map_proof **out_proof) {
  tp_map_prover prover = {.options = TP_MAP_OPTIONS_INIT};
  tp_arena scratch = {.ctx = ctx};
  const tp_status status = tp_object_create(
      ctx, run_proof, &(proof_run){options, prove, question, &prover, &scratch}, out_proof);
  tp_solver_close(&prover.solver);
  tp_arena_release(&scratch);
  return status;
}

void tp_conclude(tp_map_prover *prover, tp_map_answer answer, const char *text) {
  prover->proof->answer = answer;
  prover->proof->text = tp_strdup(prover->arena, text);
}

void tp_set_evidence(tp_map_prover *prover, tp_map_evidence kind, const int64_t *values,
                     size_t count) {
  prover->proof->evidence[kind].values = TP_COPY_ARRAY(prover->arena, int64_t, values, count);
  prover->proof->evidence[kind].count = count;
}

const char *tp_point_text(tp_map_prover *prover, const int64_t *values, size_t count) {
  tp_text text = {.arena = prover->arena};
  tp_append_list(&text, values, count);
  return text.chars;
}

const char *tp_cite_symbols(tp_map_prover *prover, const int64_t *values) {
  const size_t count = prover->symbols.count;
  tp_set_evidence(prover, TP_MAP_SYMBOLS, values, count);
  return count ? tp_format(prover->arena, ", with symbols %s", tp_point_text(prover, values, count))
               : "";
}

static const tp_expr *unknown(tp_map_prover *prover) {
  tp_core *core = prover->core;
  return tp_read(core, tp_argument(core, prover->unknown_count++, "x", TP_INDEX, 0, NULL), NULL);
}

tp_exprs tp_map_unknowns(tp_map_prover *prover, size_t count) {
  tp_exprs unknowns = {0};
  while (unknowns.count < count) TP_PUSH(prover->core->arena, unknowns, unknown(prover));
  return unknowns;
}

const tp_expr *tp_same_points(tp_core *core, tp_exprs a, tp_exprs b) {
  const tp_expr *same = tp_bool(core, true);
  for (size_t i = 0; i < a.count; i++)
    same = tp_and(core, same, tp_eq(core, a.items[i], b.items[i]));
  return same;
}

static void assume(tp_map_prover *prover, const tp_expr *condition) {
  prover->assumed = tp_and(prover->core, prover->assumed, condition);
}

static const tp_expr *floor_quotient(tp_map_prover *prover, const tp_expr *dividend,
                                     const tp_expr *divisor, tp_quotients *quotients) {
  tp_core *core = prover->core;
  if (!quotients) return tp_floordiv(core, dividend, divisor);
  const tp_expr *quotient = unknown(prover);
  const tp_expr *remainder = tp_sub(core, dividend, tp_mul(core, quotient, divisor));
  TP_PUSH(core->arena, quotients->unknowns, quotient);
  quotients->fact = tp_and(core, quotients->fact, tp_in_range(core, remainder, divisor));
  return quotient;
}

static const tp_expr *value_of(tp_map_prover *prover, const tp_affine_expr *expr,
                               const tp_expr *const *dims, tp_quotients *quotients) {
  tp_core *core = prover->core;
  if (expr->kind == TP_AFFINE_CONSTANT) return tp_index(core, expr->value);
  if (expr->kind == TP_AFFINE_DIM) return dims[expr->value];
  if (expr->kind == TP_AFFINE_SYMBOL) return prover->symbols.items[expr->value];
  const bool divides = expr->kind != TP_AFFINE_ADD && expr->kind != TP_AFFINE_MUL;
  const tp_expr *left = value_of(prover, expr->left, dims, quotients);
  const tp_expr *right = value_of(prover, expr->right, dims, divides ? NULL : quotients);
  if (!divides)
    return tp_binary(core, expr->kind == TP_AFFINE_ADD ? TP_OP_ADD : TP_OP_MUL, left, right);
  assume(prover, tp_lt(core, tp_index(core, 0), right));
  if (expr->kind == TP_AFFINE_CEILDIV)
    return tp_unary(core, TP_OP_NEG,
                    floor_quotient(prover, tp_unary(core, TP_OP_NEG, left), right, quotients));
  if (expr->kind == TP_AFFINE_FLOORDIV) return floor_quotient(prover, left, right, quotients);
  if (!quotients) return tp_mod(core, left, right);
  return tp_sub(core, left, tp_mul(core, floor_quotient(prover, left, right, quotients), right));
}

tp_exprs tp_map_image(tp_map_prover *prover, const tp_affine_map *map, tp_exprs dims,
                      tp_quotients *quotients) {
  tp_arena *arena = prover->core->arena;
  while (prover->symbols.count < map->symbol_count)
    TP_PUSH(arena, prover->symbols, unknown(prover));
  tp_exprs results = {0};
  for (size_t i = 0; i < map->result_count; i++)
    TP_PUSH(arena, results, value_of(prover, map->results[i], dims.items, quotients));
  return results;
}

const tp_expr *tp_point_within(tp_map_prover *prover, tp_exprs point, const tp_map *box) {
  tp_core *core = prover->core;
  if (box && (box->written->dim_count || box->written->result_count != point.count))
    TP_REJECT(prover->arena, "%s must have no dims, and a result for each of %zu sizes", box->text,
              point.count);
  const tp_exprs sizes = box ? tp_map_image(prover, box->written, point, NULL) : (tp_exprs){0};
  const tp_expr *zero = tp_index(core, 0), *within = tp_bool(core, true);
  for (size_t i = 0; i < point.count; i++) {
    within = tp_and(core, within, tp_le(core, zero, point.items[i]));
    if (i >= sizes.count) continue;
    within = tp_and(core, within, tp_lt(core, point.items[i], sizes.items[i]));
    assume(prover, tp_le(core, zero, sizes.items[i]));
  }
  return within;
}

bool tp_check_assumptions(tp_map_prover *prover) {
  if (tp_is_true(prover->assumed)) return true;
  const tp_answer answer = tp_solver_search(&prover->solver, prover->assumed, TP_FLOATS_OPAQUE);
  if (answer == TP_UNSAT)
    TP_REJECT(prover->arena, "a divisor is never positive, or a size is always negative");
  return answer == TP_SAT;
}

/* With every value within `bound` of 0, unless that is 0. */
static tp_answer search(tp_map_prover *prover, tp_point_wish wish, tp_exprs unknowns, int64_t bound,
                        int64_t *out_values) {
  tp_core *core = prover->core;
  const tp_expr *formula = tp_and(core, prover->assumed, wish.formula);
  for (size_t i = 0; bound && i < unknowns.count; i++)
    formula = tp_and(core, formula,
                     tp_in_range(core, tp_add(core, unknowns.items[i], tp_index(core, bound)),
                                 tp_index(core, 2 * bound + 1)));
  const tp_answer answer =
      wish.excluded ? tp_solver_search_unless(&prover->solver, formula, &wish.hidden, wish.excluded)
                    : tp_solver_search(&prover->solver, formula, TP_FLOATS_OPAQUE);
  for (size_t i = 0; answer == TP_SAT && i < unknowns.count; i++)
    if (!tp_solver_integer(&prover->solver, unknowns.items[i], &out_values[i])) return TP_UNKNOWN;
  return answer;
}

tp_answer tp_find_point(tp_map_prover *prover, tp_point_wish wish, tp_exprs unknowns,
                        int64_t *out_values, int64_t *out_symbols) {
  /* Small points are easier to read, and easier to find where symbols make the terms nonlinear. */
  static const int64_t bounds[] = {1, 8, 0};
  tp_arena *arena = prover->core->arena;
  tp_exprs all = {0};
  for (size_t i = 0; i < unknowns.count; i++) TP_PUSH(arena, all, unknowns.items[i]);
  for (size_t i = 0; i < prover->symbols.count; i++) TP_PUSH(arena, all, prover->symbols.items[i]);
  int64_t *values = TP_NEW_ARRAY(arena, int64_t, all.count);
  tp_answer answer = TP_UNKNOWN;
  for (size_t i = 0; i < TP_COUNT(bounds) && answer != TP_SAT; i++)
    answer = search(prover, wish, all, bounds[i], values);
  for (size_t i = 0; i < unknowns.count; i++) out_values[i] = values[i];
  for (size_t i = 0; i < prover->symbols.count; i++) out_symbols[i] = values[unknowns.count + i];
  return answer;
}

bool tp_evaluate_map(const tp_affine_map *map, const int64_t *dims, const int64_t *symbols,
                     int64_t *out_results) {
  for (size_t i = 0; i < map->result_count; i++)
    if (!tp_affine_evaluate(map->results[i], dims, symbols, &out_results[i])) return false;
  return true;
}

void tp_map_proof_destroy(tp_map_proof *proof) {
  if (proof) tp_arena_release(&proof->storage);
}

tp_map_answer tp_map_proof_answer(const tp_map_proof *proof) {
  return proof->answer;
}
const char *tp_map_proof_text(const tp_map_proof *proof) {
  return proof->text;
}
const int64_t *tp_map_proof_evidence(const tp_map_proof *proof, tp_map_evidence kind,
                                     size_t *out_count) {
  const bool is_kind = (size_t)kind < TP_COUNT(proof->evidence);
  *out_count = is_kind ? proof->evidence[kind].count : 0;
  return is_kind ? proof->evidence[kind].values : NULL;
}
