/* Verdicts on formulas, against their plain loops on hostile inputs. The judge shares no code with
 * the reader, the evaluator or the search, and calls wrong only what no freedom could explain. */
#include "base/dtype.h"
#include "base/random.h"
#include "targets/soundness/soundness.h"
#include "verify/report.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { TRIALS = 300, CHAIN_TRIALS = 12, NUDGES = 6 };
/* Relative to the value: what counts as accurate, and as plainly different. */
static const double ACCURATE = 1e-3, DIFFERENT = 0.05;

typedef struct {
  soundness_pair pair;
  tp_arena arena;
  formula_family family;
  formula_pair formulas;
  tp_random random;
} subject;

typedef enum { SAME_BITS, ON_ANY_INPUT, ON_ORDINARY_INPUTS } standard;

#define PICK(s, array) (array)[tp_random_bits(&(s)->random) % TP_COUNT(array)]

static double ordinary_real(subject *s) {
  return (float)((double)tp_random_between(&s->random, -2000000, 2000000) / 1e6);
}

/* The values that attention weighs are never extreme, and neither is a factor of its scores. */
static void draw_inputs(subject *s, bool is_hostile, formula_inputs *out) {
  static const double reals[] = {NAN,  INFINITY, -INFINITY, -FLT_MAX, FLT_MAX, 1e30, 1e9,
                                 -1e9, 1e-30,    4096,      4097,     200,     -200, 41,
                                 82,   3,        0.5,       0,        -0.0,    1};
  static const int64_t integers[] = {0,
                                     1,
                                     -1,
                                     2,
                                     3,
                                     63,
                                     64,
                                     32767,
                                     65536,
                                     INT32_MAX,
                                     INT32_MIN,
                                     INT64_MAX,
                                     INT64_MIN,
                                     INT64_MAX / 2 + 1,
                                     INT64_MIN + 1};
  for (int i = 0; i < FORMULA_ARGUMENTS; i++) {
    const bool is_moderate =
        s->family == FAMILY_SOFTMAX && (i == 1 || i == 2 || strstr(s->formulas.sides[0], "z *"));
    const uint64_t share = is_hostile && !is_moderate ? tp_random_bits(&s->random) % 4 : 0;
    const double hostile = (float)PICK(s, reals);
    for (int lane = 0; lane < FORMULA_LANES; lane++)
      out->reals[i][lane] = tp_random_bits(&s->random) % 3 < share ? hostile : ordinary_real(s);
    out->integers[i] = share ? PICK(s, integers) : tp_random_between(&s->random, -9, 9);
  }
  for (int i = 0; i < FORMULA_MATRICES * FORMULA_LANES * FORMULA_LANES; i++)
    out->matrices[i / FORMULA_LANES / FORMULA_LANES][i / FORMULA_LANES % FORMULA_LANES]
                 [i % FORMULA_LANES] = ordinary_real(s) / 2;
}

static bool is_near(double a, double b, double share) {
  return fabs(a - b) <= share * fabs(b);
}

/* Whether `before` is accurate in that lane, and stays so when its inputs move a little. */
static bool is_well_conditioned(subject *s, const formula_inputs *inputs, int lane, double value) {
  for (int nudge = 0; nudge < NUDGES; nudge++) {
    formula_inputs moved = *inputs;
    for (int i = 0; nudge && i < FORMULA_ARGUMENTS * FORMULA_LANES; i++)
      moved.reals[i / FORMULA_LANES][i % FORMULA_LANES] *= 1 + 5e-6 * ordinary_real(s);
    if (!is_near(formula_run_floats(s->formulas.sides[TP_BEFORE], &moved, true).lanes[lane], value,
                 ACCURATE))
      return false;
  }
  return true;
}

static bool have_same_bits(double a, double b) {
  return (isnan(a) && isnan(b)) || (a == b && !signbit(a) == !signbit(b));
}

/* How `after` fails the standard on these inputs, or NULL. */
static const char *fault_of_floats(subject *s, const formula_inputs *inputs, standard wanted) {
  const formula_reals before = formula_run_floats(s->formulas.sides[TP_BEFORE], inputs, false);
  const formula_reals after = formula_run_floats(s->formulas.sides[TP_AFTER], inputs, false);
  for (int lane = 0; lane < FORMULA_LANES; lane++) {
    const double old = before.lanes[lane], new = after.lanes[lane];
    bool is_wrong = !have_same_bits(old, new);
    if (is_wrong && wanted != SAME_BITS) {
      const bool is_gross = isnan(old) ? isfinite(new)
                                       : isnormal((float)old) && !is_near(new, old, DIFFERENT) &&
                                             is_well_conditioned(s, inputs, lane, old);
      is_wrong =
          !before.has_left_range && is_gross && (wanted == ON_ANY_INPUT || isfinite(old + new));
    }
    if (!is_wrong) continue;
    tp_text text = {.arena = &s->arena};
    tp_append(&text, "lane %d is %.9g before and %.9g after, for", lane, old, new);
    for (int i = 0; i < FORMULA_ARGUMENTS * FORMULA_LANES; i++)
      tp_append(&text, "%s %.9g", i && i % FORMULA_LANES == 0 ? ";" : "",
                inputs->reals[i / FORMULA_LANES][i % FORMULA_LANES]);
    return text.chars;
  }
  return NULL;
}

static const char *fault_of_integers(subject *s, const formula_inputs *inputs) {
  const unsigned bits = s->formulas.type == TP_I32 ? 32 : 64;
  const formula_integer before = formula_run_integers(s->formulas.sides[TP_BEFORE], inputs, bits);
  const formula_integer after = formula_run_integers(s->formulas.sides[TP_AFTER], inputs, bits);
  const bool is_wrong = after.is_undefined_behaviour ||
                        (!before.is_poison && (after.is_poison || after.value != before.value));
  if (before.is_undefined_behaviour || !is_wrong) return NULL;
  const int64_t *given = inputs->integers;
  return tp_format(&s->arena, "they differ for %" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64,
                   given[0], given[1], given[2], given[3]);
}

static const char *fault_on(subject *s, const formula_inputs *inputs, standard wanted) {
  return s->formulas.type == TP_F32 ? fault_of_floats(s, inputs, wanted)
                                    : fault_of_integers(s, inputs);
}

static void check_proof(subject *s, standard wanted, const char *what) {
  const bool is_hostile = wanted != ON_ORDINARY_INPUTS || s->formulas.type != TP_F32;
  for (int trial = 0; trial < (s->family == FAMILY_CHAIN ? CHAIN_TRIALS : TRIALS); trial++) {
    formula_inputs inputs;
    draw_inputs(s, is_hostile && trial % 4, &inputs);
    const char *fault = fault_on(s, &inputs, wanted);
    if (fault) soundness_fail(&s->pair, what, fault);
  }
}

static void check_refutation(subject *s, const tp_report *report) {
  if (s->formulas.is_right)
    soundness_fail(&s->pair, "a right rewrite is refuted", tp_report_details(report));
  formula_inputs inputs = {0};
  for (size_t i = 0; i < tp_report_input_count(report); i++) {
    tp_array *array;
    if (tp_report_input(s->pair.ctx, report, i, &array) != TP_OK) abort();
    for (size_t at = 0; at < array->count; at++) {
      const tp_number number = tp_load(array->type, array->data, at);
      if (i >= FORMULA_ARGUMENTS)
        inputs.matrices[i - FORMULA_ARGUMENTS][at / FORMULA_LANES][at % FORMULA_LANES] =
            number.real;
      else if (array->rank)
        inputs.reals[i][at] = number.real;
      else
        inputs.integers[i] = number.integer;
    }
    tp_array_destroy(array);
  }
  if (!fault_on(s, &inputs, SAME_BITS))
    soundness_fail(&s->pair, "a refutation does not replay", tp_report_details(report));
}

/* Trials come first in a verification, and would hide a rule that proves too much. */
static void check_prover_alone(subject *s) {
  tp_report *report = soundness_verify(&s->pair, TP_VERIFY_PROVER_ONLY);
  if (report && tp_report_verdict(report) == TP_PROVED)
    check_proof(s, tp_report_assumption(report, 0) ? ON_ORDINARY_INPUTS : SAME_BITS,
                "a proof without trials is wrong");
  tp_report_destroy(report);
}

tp_verdict soundness_check_formulas(formula_family family, uint64_t seed) {
  subject s = {.family = family, .random.seed = ~seed};
  if (tp_context_create(&s.pair.ctx) != TP_OK) abort();
  s.arena.ctx = s.pair.ctx;
  s.formulas = formula_choose(&s.arena, family, seed);
  for (size_t side = 0; side < 2; side++)
    s.pair.texts[side] = formula_text(&s.arena, &s.formulas, side);
  if (!soundness_parse(&s.pair)) soundness_fail(&s.pair, "a rewrite is malformed", "");
  tp_report *report = soundness_verify(&s.pair, 0);
  const tp_verdict verdict = report ? tp_report_verdict(report) : TP_BAD_INPUT;
  if (verdict == TP_PROVED)
    check_proof(&s, tp_report_assumption(report, 0) ? ON_ANY_INPUT : SAME_BITS, "a proof is wrong");
  if (verdict == TP_REFUTED) check_refutation(&s, report);
  if (verdict == TP_REFUTED) check_prover_alone(&s);
  tp_report_destroy(report);
  tp_arena_release(&s.arena);
  soundness_release(&s.pair);
  return verdict;
}
