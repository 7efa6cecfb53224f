/* Whether two nests are equal under some renumbering of loops. Z3 tries one renumbering at a time,
 * and each point that it finds rules out all the others that evaluation shows to fail there. */
#include "maps/proofs/map_prover.h"

#include <string.h>

typedef struct point {
  int64_t dims[TP_MAP_MAX_DIMS], symbols[TP_MAP_MAX_DIMS];
} point;

typedef struct search {
  tp_map_prover *prover;
  const tp_nest *a, *b;
  tp_exprs dims;
  const tp_expr *in_domain;
  tp_dim_set unused_in_b;
  tp_dim_set partners[TP_MAP_MAX_DIMS]; /* The loops of b that each loop of a may still be. */
  int64_t numbers[TP_MAP_MAX_DIMS];
  TP_LIST(point) points;
  const char *refutation; /* Of the latest renumbering that Z3 tried. */
} search;

typedef struct difference {
  size_t operand;
  int64_t in_a[TP_MAP_MAX_DIMS], in_b[TP_MAP_MAX_DIMS];
} difference;

/* Evaluates both sides with the loops outside `kept` at 0, which stays within the domain. */
static bool differ(const search *s, const point *at, tp_dim_set kept, const int64_t *numbers,
                   difference *out) {
  int64_t dims_a[TP_MAP_MAX_DIMS] = {0}, dims_b[TP_MAP_MAX_DIMS] = {0};
  for (; kept; kept &= kept - 1) {
    const size_t loop = tp_lowest_dim(kept);
    dims_a[loop] = dims_b[numbers[loop]] = at->dims[loop];
  }
  for (out->operand = 0; out->operand < s->a->operand_count; out->operand++) {
    const tp_affine_map *a = s->a->maps[out->operand]->written;
    if (tp_evaluate_map(a, dims_a, at->symbols, out->in_a) &&
        tp_evaluate_map(s->b->maps[out->operand]->written, dims_b, at->symbols, out->in_b) &&
        memcmp(out->in_a, out->in_b, a->result_count * sizeof *out->in_a) != 0)
      return true;
  }
  return false;
}

static void learn(search *s, const point *at) {
  TP_PUSH(s->prover->arena, s->points, *at);
  int64_t numbers[TP_MAP_MAX_DIMS];
  difference found;
  for (size_t loop = 0; loop < s->a->loop_count; loop++)
    for (tp_dim_set rest = at->dims[loop] ? s->partners[loop] : 0; rest; rest &= rest - 1) {
      numbers[loop] = (int64_t)tp_lowest_dim(rest);
      if (differ(s, at, tp_dim_bit(loop), numbers, &found))
        s->partners[loop] &= ~tp_dim_bit(tp_lowest_dim(rest));
    }
}

static void record_refutation(search *s, const point *at, const difference *found) {
  tp_map_prover *prover = s->prover;
  const size_t loop_count = s->a->loop_count;
  const size_t rank = s->a->maps[found->operand]->written->result_count;
  tp_set_evidence(prover, TP_MAP_POINT, at->dims, loop_count);
  s->refutation =
      tp_format(prover->arena, "at %s%s, map %zu gives %s against %s",
                tp_point_text(prover, at->dims, loop_count), tp_cite_symbols(prover, at->symbols),
                found->operand, tp_point_text(prover, found->in_a, rank),
                tp_point_text(prover, found->in_b, rank));
}

static const tp_expr *maps_agree(search *s) {
  tp_map_prover *prover = s->prover;
  tp_core *core = prover->core;
  tp_exprs renumbered = s->dims;
  renumbered.items = TP_NEW_ARRAY(core->arena, const tp_expr *, s->dims.count);
  for (size_t i = 0; i < s->dims.count; i++) renumbered.items[s->numbers[i]] = s->dims.items[i];
  const tp_expr *agree = tp_bool(core, true);
  for (size_t i = 0; i < s->a->operand_count; i++) {
    const tp_exprs in_a = tp_map_image(prover, s->a->maps[i]->written, s->dims, NULL);
    const tp_exprs in_b = tp_map_image(prover, s->b->maps[i]->written, renumbered, NULL);
    agree = tp_and(core, agree, tp_same_points(core, in_a, in_b));
  }
  return agree;
}

static tp_map_answer ask_z3(search *s) {
  tp_map_prover *prover = s->prover;
  const tp_point_wish fails = {
      .formula = tp_and(prover->core, s->in_domain, tp_not(prover->core, maps_agree(s)))};
  if (s->points.count == 0 && !tp_check_assumptions(prover)) return TP_MAP_UNDECIDED;
  point at = {0};
  difference found;
  const tp_answer answer = tp_find_point(prover, fails, s->dims, at.dims, at.symbols);
  if (answer != TP_UNSAT &&
      (answer != TP_SAT || !differ(s, &at, tp_first_dims(s->dims.count), s->numbers, &found)))
    return TP_MAP_UNDECIDED;
  tp_set_evidence(prover, TP_MAP_RENUMBERING, s->numbers, s->dims.count);
  if (answer == TP_UNSAT) return TP_MAP_YES;
  record_refutation(s, &at, &found);
  learn(s, &at);
  return TP_MAP_NO;
}

/* Whether the points so far allow the first `depth` numbers, and leave each later loop a partner.
 */
static bool is_viable(const search *s, size_t depth, tp_dim_set taken) {
  tp_dim_set available = 0;
  for (size_t loop = depth; loop < s->a->loop_count; loop++) {
    if (!(s->partners[loop] & ~taken)) return false;
    available |= s->partners[loop];
  }
  if ((available | taken) != tp_first_dims(s->a->loop_count)) return false;
  difference found;
  for (size_t i = 0; i < s->points.count; i++)
    if (differ(s, &s->points.items[i], tp_first_dims(depth), s->numbers, &found)) return false;
  return true;
}

static tp_map_answer extend(search *s, size_t depth, tp_dim_set taken) {
  tp_check_deadline(s->prover->core);
  if (depth == s->a->loop_count) return is_viable(s, depth, taken) ? ask_z3(s) : TP_MAP_NO;
  for (tp_dim_set tried = taken; (s->partners[depth] & ~tried) && is_viable(s, depth, taken);) {
    const tp_dim_set partner = tp_dim_bit(tp_lowest_dim(s->partners[depth] & ~tried));
    s->numbers[depth] = (int64_t)tp_lowest_dim(partner);
    const tp_map_answer answer = extend(s, depth + 1, taken | partner);
    if (answer != TP_MAP_NO) return answer;
    tried |= partner & s->unused_in_b ? s->unused_in_b : partner; /* Those are all alike. */
  }
  return TP_MAP_NO;
}

static const char *mismatch_of(tp_map_prover *prover, const tp_nest *a, const tp_nest *b) {
  tp_arena *arena = prover->arena;
  if (a->loop_count != b->loop_count)
    return tp_format(arena, "there are %zu dims against %zu", a->loop_count, b->loop_count);
  if (a->operand_count != b->operand_count)
    return tp_format(arena, "there are %zu maps against %zu", a->operand_count, b->operand_count);
  for (size_t i = 0; i < a->operand_count; i++)
    if (tp_map_result_count(a->maps[i]) != tp_map_result_count(b->maps[i]))
      return tp_format(arena, "map %zu has %zu results against %zu", i,
                       tp_map_result_count(a->maps[i]), tp_map_result_count(b->maps[i]));
  for (tp_iterator type = TP_PARALLEL; type <= TP_WINDOW; type++) {
    const tp_dim_set in_a = tp_nest_loops_of(a, type), in_b = tp_nest_loops_of(b, type);
    if (prover->options.may_renumber ? tp_count_dims(in_a) != tp_count_dims(in_b) : in_a != in_b)
      return tp_format(arena, "the %s loops are (%s) against (%s)", tp_iterator_name(type),
                       tp_dims_text(arena, in_a), tp_dims_text(arena, in_b));
  }
  return NULL;
}

void tp_decide_equality(tp_map_prover *prover, const tp_nest *a, const tp_nest *b) {
  const char *mismatch = mismatch_of(prover, a, b);
  if (mismatch) {
    tp_set_evidence(prover, TP_MAP_POINT, (int64_t[TP_MAP_MAX_DIMS]){0}, a->loop_count);
    tp_conclude(prover, TP_MAP_NO, mismatch);
    return;
  }
  const bool may_renumber = prover->options.may_renumber;
  search s = {.prover = prover, .a = a, .b = b, .dims = tp_map_unknowns(prover, a->loop_count)};
  s.in_domain = tp_point_within(prover, s.dims, prover->options.domain);
  s.unused_in_b = tp_first_dims(b->loop_count);
  for (size_t i = 0; i < b->operand_count; i++)
    s.unused_in_b &= ~tp_affine_dims(b->maps[i]->written);
  for (size_t i = 0; i < a->loop_count; i++)
    s.partners[i] = may_renumber ? tp_nest_loops_of(b, a->iterators[i]) : tp_dim_bit(i);

  const tp_map_answer answer = extend(&s, 0, 0);
  tp_map_proof *proof = prover->proof;
  if (answer == TP_MAP_UNDECIDED) {
    memset(proof->evidence, 0, sizeof proof->evidence);
    return;
  }
  if (answer == TP_MAP_YES)
    memset(proof->evidence, 0, TP_MAP_RENUMBERING * sizeof *proof->evidence);
  const char *numbers =
      tp_point_text(prover, proof->evidence[TP_MAP_RENUMBERING].values, a->loop_count);
  const char *text = answer == TP_MAP_YES ? "equal throughout the domain" : s.refutation;
  if (may_renumber)
    text = tp_format(prover->arena, "%swith the dims renumbered as %s: %s",
                     answer == TP_MAP_YES ? "" : "no renumbering works; ", numbers, text);
  tp_conclude(prover, answer, text);
}

static void prove_nests(tp_map_prover *prover, const void *question) {
  const tp_nest *const *nests = question;
  tp_decide_equality(prover, nests[0], nests[1]);
}

tp_status tp_prove_nests_equal(tp_context *ctx, const tp_nest *a, const tp_nest *b,
                               const tp_map_options *options, tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_nests, (const tp_nest *[]){a, b}, out_proof);
}

static void prove_maps(tp_map_prover *prover, const void *question) {
  static const tp_iterator all_parallel[TP_MAP_MAX_DIMS];
  const tp_map *const *maps = question;
  tp_decide_equality(prover, tp_nest_new(prover->arena, &maps[0]->written, 1, all_parallel),
                     tp_nest_new(prover->arena, &maps[1]->written, 1, all_parallel));
}

tp_status tp_prove_maps_equal(tp_context *ctx, const tp_map *a, const tp_map *b,
                              const tp_map_options *options, tp_map_proof **out_proof) {
  return tp_run_map_proof(ctx, options, prove_maps, (const tp_map *[]){a, b}, out_proof);
}
