/* Deciding a claim of a classification. Every claim needs linear maps. So read the coefficients off
 * by evaluation, have Z3 prove the maps equal to those sums, and apply the strict rule to them. */
#include "maps/classify/body.h"
#include "maps/classify/classification.h"
#include "maps/proofs/map_prover.h"
#include "mlir/syntax/writer.h"

#include <string.h>
#include <tileproof/verify.h>

/* The linear expression that agrees with `result` at the origin and one step along each dim. */
static const tp_affine_expr *linear_fit(tp_arena *arena, const tp_affine_expr *result) {
  int64_t point[TP_MAP_MAX_DIMS] = {0}, symbols[TP_MAP_MAX_DIMS], offset, value;
  for (size_t i = 0; i < TP_MAP_MAX_DIMS; i++) symbols[i] = 1;
  if (!tp_affine_evaluate(result, point, symbols, &offset)) return NULL;
  const tp_affine_expr *sum = tp_affine_constant(arena, offset);
  for (tp_dim_set rest = tp_affine_expr_dims(result); rest; rest &= rest - 1) {
    const size_t dim = tp_lowest_dim(rest);
    point[dim] = 1;
    if (!tp_affine_evaluate(result, point, symbols, &value) ||
        !tp_affine_apply(TP_AFFINE_ADD, value, -offset, &value))
      return NULL;
    point[dim] = 0;
    sum = tp_affine_folded(arena, TP_AFFINE_ADD, sum,
                           tp_affine_folded(arena, TP_AFFINE_MUL, tp_affine_dim(arena, dim),
                                            tp_affine_constant(arena, value)));
  }
  return sum;
}

/* NULL if a map cannot be evaluated. */
static tp_nest *linear_nest(tp_arena *arena, const tp_nest *nest) {
  const tp_affine_map **maps = TP_NEW_ARRAY(arena, const tp_affine_map *, nest->operand_count);
  for (size_t i = 0; i < nest->operand_count; i++) {
    const tp_affine_map *map = nest->maps[i]->written;
    const tp_affine_expr *results[TP_MAP_MAX_DIMS];
    for (size_t j = 0; j < map->result_count; j++) {
      results[j] = linear_fit(arena, map->results[j]);
      if (!results[j]) return NULL;
    }
    maps[i] = tp_affine_map_of(arena, map->dim_count, 0, results, map->result_count);
  }
  return tp_nest_copy(arena, nest, maps);
}

/* The nest's own sizes, with a new symbol for each that is dynamic. NULL if there is no room. */
static const tp_map *domain_of(tp_arena *arena, const tp_nest *nest) {
  const int64_t *sizes = tp_nest_loop_sizes(arena, nest);
  const tp_affine_expr *results[TP_MAP_MAX_DIMS];
  size_t symbol_count = 0;
  for (size_t i = 0; i < nest->operand_count; i++)
    if (tp_map_symbol_count(nest->maps[i]) > symbol_count)
      symbol_count = tp_map_symbol_count(nest->maps[i]);
  for (size_t i = 0; i < nest->loop_count; i++)
    results[i] = sizes[i] == TP_DYNAMIC ? tp_affine_symbol(arena, symbol_count++)
                                        : tp_affine_constant(arena, sizes[i]);
  if (symbol_count > TP_MAP_MAX_DIMS) return NULL;
  return tp_map_new(arena, &(tp_affine_map){0, symbol_count, nest->loop_count, results});
}

static void decide_maps(tp_map_prover *prover, const tp_classification *given, tp_claim claim) {
  tp_arena *arena = prover->arena;
  tp_nest *linear = linear_nest(arena, given->nest);
  if (!linear) {
    tp_conclude(prover, TP_MAP_UNDECIDED, "a map overflows, or has a divisor that is not positive");
    return;
  }
  /* The linalgx forms have their sizes in their maps, so they hold at those sizes only. */
  const bool is_sized = (claim >= TP_MM4D && claim <= TP_VNNI_BRMM3D) || claim == TP_ANY_MATMUL;
  prover->options.domain = is_sized ? domain_of(arena, given->nest) : NULL;
  prover->options.may_renumber = false;
  tp_nest compared = *linear;
  memcpy(compared.iterators, given->nest->iterators, sizeof compared.iterators);
  tp_decide_equality(prover, given->nest, &compared);
  if (prover->proof->answer == TP_MAP_NO)
    tp_conclude(
        prover, TP_MAP_NO,
        tp_format(arena, "the maps are not sums of multiples of loops: %s", prover->proof->text));
  if (prover->proof->answer != TP_MAP_YES) return;

  const tp_classification *fitted = tp_classification_new(arena, linear, given->batch_rule);
  const tp_claim_result *found = &fitted->findings[claim];
  if (found->maps_hold) {
    tp_conclude(prover, TP_MAP_YES, "the maps have that form at every index");
    return;
  }
  const char *note = found->note ? found->note : given->findings[claim].note;
  tp_conclude(prover, TP_MAP_NO, note ? note : "the maps do not have that form");
  tp_set_evidence(prover, TP_MAP_POINT, (int64_t[TP_MAP_MAX_DIMS]){0}, linear->loop_count);
}

/* The body as a function of three scalars. NULL if a type is missing. */
static const char *body_function(tp_arena *arena, const tp_nest *nest) {
  tp_writer writer = tp_writer_create(arena);
  for (size_t i = 0; i < TP_ABC; i++)
    tp_write_argument(&writer, tp_format(arena, "%%v%zu", i),
                      tp_signless_name(nest->types[i].element));
  const char *result = tp_print_body(&writer.lines, nest);
  const char *type = tp_signless_name(nest->types[TP_C].element);
  return result ? tp_function_text(&writer, "body", &result, &type, 1) : NULL;
}

typedef struct body_check {
  tp_map_prover *prover;
  const char *flaw, *texts[2];
  tp_module *modules[2];
  tp_report *report;
} body_check;

static void verify_body(void *argument) {
  body_check *check = argument;
  tp_map_prover *prover = check->prover;
  tp_context *ctx = prover->arena->ctx;
  for (size_t i = 0; i < 2; i++)
    tp_propagate(ctx, tp_module_parse(ctx, "<body>", check->texts[i], strlen(check->texts[i]),
                                      &check->modules[i]));
  tp_verify_options options = TP_VERIFY_OPTIONS_INIT;
  options.timeout_seconds = prover->options.timeout_seconds;
  tp_propagate(ctx,
               tp_verify(ctx, tp_module_func(check->modules[TP_BEFORE], 0),
                         tp_module_func(check->modules[TP_AFTER], 0), &options, &check->report));
  const tp_report *report = check->report;
  if (tp_report_verdict(report) == TP_PROVED)
    tp_conclude(prover, TP_MAP_YES, "the body computes what a matmul's does");
  else if (tp_report_verdict(report) != TP_REFUTED)
    tp_conclude(prover, TP_MAP_UNDECIDED, tp_diagnostic_message(tp_report_summary(report)));
  else
    tp_conclude(prover, TP_MAP_NO,
                tp_format(prover->arena, "%s; on some inputs it gives %s where a matmul gives %s",
                          check->flaw, tp_report_value(report, TP_AFTER),
                          tp_report_value(report, TP_BEFORE)));
}

static void decide_body(tp_map_prover *prover, const tp_nest *nest) {
  tp_arena *arena = prover->arena;
  const tp_body_match match = tp_match_body(arena, nest);
  if (!match.upstream) {
    tp_conclude(prover, TP_MAP_UNDECIDED, match.flaw);
    return;
  }
  tp_conclude(prover, TP_MAP_UNDECIDED, "the body's types are missing, or a matmul has no such");
  for (size_t i = TP_A; i <= TP_B; i++)
    if (!nest->types || !tp_cast_name(nest->types[i].element, nest->types[TP_C].element)) return;
  tp_nest reference = *nest;
  memset(&reference.body, 0, sizeof reference.body);
  tp_add_matmul_body(arena, &reference);
  body_check check = {.prover = prover,
                      .flaw = match.flaw ? match.flaw : "the body differs",
                      .texts = {body_function(arena, &reference), body_function(arena, nest)}};
  if (!check.texts[TP_AFTER]) return;
  const tp_status status = tp_protect(arena->ctx, verify_body, &check);
  tp_report_destroy(check.report);
  for (size_t i = 0; i < 2; i++) tp_module_destroy(check.modules[i]);
  if (status == TP_UNSUPPORTED || status == TP_INVALID_INPUT)
    tp_conclude(prover, TP_MAP_UNDECIDED, arena->ctx->message);
  else
    tp_propagate(arena->ctx, status);
}

typedef struct question {
  const tp_classification *classification;
  tp_claim claim;
} question;

static void prove_claim(tp_map_prover *prover, const void *argument) {
  const question *asked = argument;
  const tp_classification *given = asked->classification;
  if (!tp_claim_name(asked->claim))
    tp_raise(prover->arena->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%d is no claim", asked->claim);
  if (asked->claim != TP_CONTRACTION_BODY) {
    decide_maps(prover, given, asked->claim);
    if (prover->proof->answer != TP_MAP_YES) return;
  }
  if (given->findings[asked->claim].needs_body) decide_body(prover, given->nest);
}

tp_status tp_prove_claim(tp_context *ctx, const tp_classification *classification, tp_claim claim,
                         const tp_map_options *options, tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_claim, &(question){classification, claim}, out_proof);
}
