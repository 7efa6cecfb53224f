/* What a formula computes, in plain C. */
#include "targets/soundness/formula.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double lanes[FORMULA_LANES];
} vector;

typedef struct {
  bool is_wide, has_left_range;
  vector stack[FORMULA_STACK];
  size_t depth;
} machine;

static bool is(const char *word, const char *other) {
  return strcmp(word, other) == 0;
}

/* `exact` came from the operands `a` and `b`. */
static double rounded(machine *m, double exact, double a, double b) {
  const double result = m->is_wide ? exact : (float)exact;
  m->has_left_range |= isinf(result) && isfinite(a) && isfinite(b);
  return result;
}

static double add(machine *m, double a, double b) {
  return rounded(m, a + b, a, b);
}

static double multiply(machine *m, double a, double b) {
  m->has_left_range |= a * b != 0 && fabs(a * b) < FLT_MIN;
  return rounded(m, a * b, a, b);
}

static double divide(machine *m, double a, double b) {
  m->has_left_range |= fabs(b) < FLT_MIN || isinf(b) || (a != 0 && fabs(a / b) < FLT_MIN);
  return rounded(m, a / b, a, b);
}

static double maximum(double a, double b) {
  if (isnan(a) || isnan(b)) return NAN;
  return a > b || (a == b && !signbit(a)) ? a : b;
}

static double to_bf16(machine *m, double real) {
  int exponent;
  if (m->is_wide || !isfinite(real)) return real;
  (void)frexp(real, &exponent);
  const int place = (exponent > FLT_MIN_EXP ? exponent : FLT_MIN_EXP) - 8;
  return rounded(m, ldexp(nearbyint(ldexp(real, -place)), place), real, 0);
}

static double online_mean(machine *m, const char *word, const double *scores,
                          const double *values) {
  double max = is(word, "online-from-infinity") ? -INFINITY : -FLT_MAX, sum = 0, total = 0;
  if (is(word, "online-from-zero")) max = 0;
  for (int j = 0; j < FORMULA_LANES; j++) {
    const double top = maximum(max, scores[j]);
    const double rescale = rounded(m, exp(add(m, max, -top)), 0, 0);
    const double weight = rounded(m, exp(add(m, scores[j], -top)), 0, 0);
    sum = add(m, multiply(m, sum, rescale), weight);
    if (!is(word, "online-without-rescaling")) total = multiply(m, total, rescale);
    total = add(m, total, multiply(m, weight, values[j]));
    max = top;
  }
  return divide(m, total, sum);
}

static double reduce(machine *m, const char *word, const double *terms) {
  double total = is(word, "top") ? -INFINITY : 0, mass = 0;
  for (int j = 0; j < FORMULA_LANES; j++) {
    const double term = terms[is(word, "sum-backwards") ? FORMULA_LANES - 1 - j : j];
    total = is(word, "top") ? maximum(total, term) : add(m, total, term);
    mass += isfinite(term) ? fabs(term) : 0;
  }
  /* Another order of the terms may overflow. */
  m->has_left_range |= !is(word, "top") && mass > FLT_MAX / 2;
  return total;
}

static int arity_of(const char *word) {
  if (is(word, "choose")) return 4;
  if (is(word, "fma")) return 3;
  const bool is_binary = strchr("+-*/", word[0]) || strstr(word, "max") || strstr(word, "online") ||
                         strstr(word, "call");
  return is_binary ? 2 : 1;
}

static double compute_lane(machine *m, const char *word, const vector *operands, int lane) {
  static const struct {
    const char *word;
    double (*function)(double);
  } functions[] = {{"abs", fabs}, {"sqrt", sqrt}, {"exp", exp},    {"exp2", exp2},
                   {"log", log},  {"tanh", tanh}, {"floor", floor}};
  const double a = operands[0].lanes[lane], b = operands[1].lanes[lane];
  for (size_t i = 0; i < TP_COUNT(functions); i++)
    if (is(word, functions[i].word)) return rounded(m, functions[i].function(a), a, 0);
  if (is(word, "+") || is(word, "-")) return add(m, a, is(word, "+") ? b : -b);
  if (is(word, "*")) return multiply(m, a, b);
  if (is(word, "/")) return divide(m, a, b);
  if (is(word, "neg")) return -a;
  if (is(word, "max")) return maximum(a, b);
  if (is(word, "maxnum")) return isnan(a) || isnan(b) ? fmax(a, b) : maximum(a, b);
  if (is(word, "bf16")) return to_bf16(m, a);
  if (is(word, "choose")) return operands[a < b ? 2 : 3].lanes[lane];
  if (is(word, "call-twice-plus")) return add(m, multiply(m, a, 2), b);
  if (is(word, "fma")) {
    const double c = operands[2].lanes[lane];
    return rounded(m, m->is_wide ? fma(a, b, c) : fmaf((float)a, (float)b, (float)c), a * b, c);
  }
  if (strstr(word, "online")) return online_mean(m, word, operands[0].lanes, operands[1].lanes);
  return reduce(m, word, operands[0].lanes);
}

static double row_product(machine *m, const double *row, const vector *column) {
  double products[FORMULA_LANES];
  for (int j = 0; j < FORMULA_LANES; j++) products[j] = multiply(m, row[j], column->lanes[j]);
  return reduce(m, "sum", products);
}

formula_reals formula_run_floats(const char *formula, const formula_inputs *inputs, bool is_wide) {
  machine m = {.is_wide = is_wide};
  vector registers[26] = {0};
  for (char word[FORMULA_WORD]; formula_next_word(&formula, word);) {
    if (word[0] == '=') {
      registers[word[1] - 'a'] = m.stack[--m.depth];
      continue;
    }
    const bool is_name = !word[1] && word[0] >= 'a', is_number = formula_is_number(word);
    const int argument = formula_argument(word);
    if (!is_name && !is_number) m.depth -= (size_t)arity_of(word);
    vector result;
    for (int lane = 0; lane < FORMULA_LANES; lane++) {
      double *out = &result.lanes[lane];
      if (is_number)
        *out = strtof(word, NULL);
      else if (is_name)
        *out = argument < 0 ? registers[word[0] - 'a'].lanes[lane] : inputs->reals[argument][lane];
      else if (word[0] == 'W')
        *out = row_product(&m, inputs->matrices[word[1] - '0'][lane], &m.stack[m.depth]);
      else
        *out = compute_lane(&m, word, &m.stack[m.depth], lane);
    }
    m.stack[m.depth++] = result;
  }
  formula_reals reals = {.has_left_range = m.has_left_range};
  memcpy(reals.lanes, m.stack[0].lanes, sizeof reals.lanes);
  return reals;
}

/* Integers */

__extension__ typedef __int128 exact;

static int64_t wrapped(exact value, unsigned bits) {
  if (bits == 16) return (int16_t)value;
  return bits == 32 ? (int32_t)value : (int64_t)value;
}

static formula_integer compute_integer(const char *word, formula_integer a, formula_integer b,
                                       unsigned bits) {
  formula_integer result = {.is_poison = a.is_poison || b.is_poison};
  const exact x = a.value, y = b.value;
  exact value = x & y;
  if (word[0] == '+' || word[0] == '-') value = word[0] == '+' ? x + y : x - y;
  if (word[0] == '*') value = x * y;
  if (is(word, "call-twice-plus")) value = 2 * x + y;
  if (is(word, "shl")) {
    result.is_poison |= y < 0 || y >= bits;
    value = result.is_poison ? 0 : x * ((exact)1 << y);
  }
  if (is(word, "/") || is(word, "rem")) {
    result.is_undefined_behaviour =
        b.is_poison || y == 0 || (y == -1 && (a.is_poison || wrapped(-x, bits) != -x));
    if (!result.is_undefined_behaviour) value = is(word, "/") ? x / y : x % y;
  }
  result.value = wrapped(value, bits);
  result.is_poison |= strstr(word, "nsw") && result.value != value;
  return result;
}

formula_integer formula_run_integers(const char *formula, const formula_inputs *inputs,
                                     unsigned bits) {
  formula_integer stack[FORMULA_STACK] = {0}, registers[26] = {0}, *top = stack;
  for (char word[FORMULA_WORD]; formula_next_word(&formula, word);) {
    const int argument = formula_argument(word);
    if (word[0] == '=') {
      registers[word[1] - 'a'] = *top--;
    } else if (formula_is_number(word) || argument >= 0) {
      *++top = (formula_integer){
          .value =
              wrapped(argument < 0 ? strtoll(word, NULL, 10) : inputs->integers[argument], bits)};
    } else if (!word[1] && word[0] >= 'a') {
      *++top = registers[word[0] - 'a'];
    } else if (is(word, "poison")) {
      *++top = (formula_integer){.is_poison = true};
    } else if (is(word, "i16")) {
      top->value = wrapped(top->value, 16);
    } else if (is(word, "choose")) {
      top -= 3;
      const bool is_poison = top[0].is_poison || top[1].is_poison;
      *top = top[top[0].value < top[1].value ? 2 : 3];
      top->is_poison |= is_poison;
    } else {
      top--;
      *top = compute_integer(word, top[0], top[1], bits);
      if (top->is_undefined_behaviour) break;
    }
  }
  return *top;
}
