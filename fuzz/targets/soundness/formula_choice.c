/* Rewrites that compilers make, right and wrong, on random operands and in random surroundings. */
#include "base/random.h"
#include "targets/soundness/formula.h"

typedef struct {
  const char *before, *after;
  bool is_right; /* Unset means wrong, or right for some operands only. */
} rewrite;

static const rewrite algebra[] = {
    {"a b +", "b a +", true},
    {"a b -", "a b neg +", true},
    {"a 8 /", "a 0.125 *", true},
    {"a neg b neg *", "a b *", true},
    {"a b max c max", "a b c max max", true},
    {"a sum", "a sum-backwards", true},
    {"a b * sum", "b a * sum-backwards", true},
    {"a 2 * b +", "a b call-twice-plus", true},
    {"a b call-twice-plus", "a a + b +", true},
    {"a b call-twice-plus", "b a call-twice-plus", false},
    {"a 3 /", "a 0.333333343 *", false},
    {"a 41 /", "a 1 41 / *", false},
    {"a b /", "a 1 b / *", false},
    {"a b + c +", "a b c + +", false},
    {"a b * c *", "a b c * *", false},
    {"a b * a c * +", "a b c + *", false},
    {"a b + b -", "a", false},
    {"a 12582912 + 12582912 -", "a", false},
    {"a b * b /", "a", false},
    {"a a -", "0", false},
    {"a 0 *", "0", false},
    {"a b * c +", "a b c fma", false},
    {"a b c fma", "a b * c +", false},
    {"a b + 0.5 *", "a 0.5 * b 0.5 * +", false},
    {"a b + a b - *", "a a * b b * -", false},
    {"a a * sqrt", "a abs", false},
    {"a sqrt a sqrt *", "a", false},
    {"a exp b exp *", "a b + exp", false},
    {"a exp log", "a", false},
    {"a exp", "a 1.44269502 * exp2", false},
    {"a b max", "a b maxnum", false},
    {"a b max", "b a a b choose", false},
    {"a bf16", "a", false},
    {"a b + bf16", "a bf16 b bf16 + bf16", false},
    {"a 0.25 * sum", "a sum 0.25 *", false},
    {"a b + sum", "a sum b sum +", false},
    {"a top", "a top -1e30 max", false},
    {"a a sum 0.25 * - =d d d * sum", "a a * sum a sum a sum * 0.25 * -", false},
};

#define WEIGHTS "s s top - exp =w "
#define PLAIN WEIGHTS "w w sum / y * sum"
static const rewrite softmax[] = {
    {PLAIN, WEIGHTS "w y * sum w sum /", true},
    {PLAIN, WEIGHTS "w 1 w sum-backwards / * y * sum", true},
    {"s y online", "s y online", true},
    {PLAIN, "s y online", false},
    {PLAIN, "s y online-from-infinity", false},
    {PLAIN, "s y online-without-rescaling", false},
    {PLAIN, "s y online-from-zero", false},
    {"s y online", PLAIN, false},
    {PLAIN, "s exp =w w w sum / y * sum", false},
    {PLAIN, "s s sum - exp =w w w sum / y * sum", false},
    {PLAIN, "s x top - exp =w w w sum / y * sum", false},
    {PLAIN, "s s top 0 max - exp =w w w sum / y * sum", false},
    {PLAIN, "s s top - 1.44269502 * exp2 =w w w sum / y * sum", true},
    {PLAIN, "s 1.44269502 * =s s s top - exp2 =w w w sum / y * sum", false},
    {PLAIN, "s s top - exp2 =w w w sum / y * sum", false},
    {PLAIN, WEIGHTS "w w sum 1e-3 + / y * sum", false},
    {PLAIN, "s s top - =s s s exp sum log - exp y * sum", false},
};

static const rewrite integers[] = {
    {"a b + c +", "a b c + +", true},
    {"a b + b -", "a", true},
    {"a b +nsw", "a b +", true},
    {"a 8 *", "a 3 shl", true},
    {"a b * a c * +", "a b c + *", true},
    {"a 1 +nsw a 1 0 choose", "0", true},
    {"a b c poison choose", "c", true},
    {"a 2 * b +", "a b call-twice-plus", true},
    {"a b +", "a b +nsw", false},
    {"a b *", "a b *nsw", false},
    {"a b +nsw c +nsw", "a b c +nsw +nsw", false},
    {"a 1 + a 1 0 choose", "0", false},
    {"a b - 0 c 7 choose", "a b c 7 choose", false},
    {"a 4 * 4 /", "a", false},
    {"a 4 *nsw 4 /", "a", false},
    {"a b + 2 /", "a 2 / b 2 / +", false},
    {"a 4611686018427387904 * 4611686018427387904 /", "a", false},
    {"a b +", "a i16 b i16 + i16", false},
    {"a b / b * a b rem +", "a", false},
    {"a", "a b / b * a b rem +", false},
    {"a", "a b shl 0 * a +", false},
    {"0", "poison 0 *", false},
    {"c", "a b c poison choose", false},
    {"a 0 0 a - a choose", "a 0 0 a -nsw a choose", false},
};

/* What one layer of a chain does to `h`, where `#` is a matrix. */
static const rewrite layers[] = {
    {"h W# y + tanh", "y h W# + tanh", true},
    {"h W# 0 max h +", "h h W# 0 max +", true},
    {"h h h * sum 1e-5 + sqrt /", "h h h * sum-backwards 1e-5 + sqrt /", true},
    {"h W# z call-twice-plus tanh", "h W# 2 * z + tanh", true},
    {"h W# y + tanh", "h W# z + tanh", false},
    {"h W# y + tanh", "h W# y - tanh", false},
    {"h W# 0 max h +", "h W# 0 max", false},
    {"h W# 0 max h +", "h W# abs h +", false},
    {"h h h * sum 1e-5 + sqrt /", "h h h * sum 1e-1 + sqrt /", false},
    {"h W# z call-twice-plus tanh", "h W# bf16 z call-twice-plus tanh", false},
    {"h W# y + tanh", "h W# W# y + tanh", false},
};

#define PICK(random, array) (array)[tp_random_bits(random) % TP_COUNT(array)]

/* The layers that are not rewritten may still be respelled, so that each needs a lemma. */
static formula_pair choose_chain(tp_arena *arena, tp_random *random) {
  enum { RIGHT_LAYERS = 4 };
  tp_text sides[2] = {{.arena = arena}, {.arena = arena}};
  const int64_t depth = tp_random_between(random, 6, 24),
                changed = tp_random_between(random, 0, depth - 1);
  const rewrite *change = &PICK(random, layers);
  for (int64_t layer = 0; layer < depth; layer++) {
    const rewrite *own = layer == changed ? change : &layers[tp_random_bits(random) % RIGHT_LAYERS];
    const bool is_respelled = layer == changed || tp_random_bits(random) & 1;
    const char matrix = (char)('0' + tp_random_bits(random) % FORMULA_MATRICES);
    for (size_t side = 0; side < 2; side++) {
      tp_append(&sides[side], "%s =h ", layer ? "" : "x");
      for (const char *at = side && is_respelled ? own->after : own->before; *at; at++)
        tp_append(&sides[side], "%c", *at == '#' ? matrix : *at);
    }
  }
  return (formula_pair){TP_F32, true, change->is_right, {sides[0].chars, sides[1].chars}};
}

static formula_pair surround(tp_arena *arena, tp_dtype type, const char *start,
                             const rewrite *change, const char *end) {
  return (formula_pair){type,
                        false,
                        change->is_right,
                        {tp_format(arena, "%s %s %s", start, change->before, end),
                         tp_format(arena, "%s %s %s", start, change->after, end)}};
}

formula_pair formula_choose(tp_arena *arena, formula_family family, uint64_t seed) {
  static const char *const real_operands[] = {"",    "",    "",     "m +",  "3 *",
                                              "m *", "abs", "tanh", "0 max"};
  static const char *const real_ends[] = {"",      "",      "",    "m +",  "m *",
                                          "floor", "0 max", "sum", "bf16", "m 1 0 choose"};
  static const char *const scores[] = {"x =s",
                                       "x m + =s",
                                       "x 0.125 * m + =s",
                                       "x z * =s",
                                       "m 0 -inf x choose =s",
                                       "m 0 -3.40282347e38 x choose =s"};
  static const char *const integer_operands[] = {"",    "",        "",       "m +",
                                                 "5 *", "255 and", "m +nsw", "i16"};
  static const char *const integer_ends[] = {"", "", "m +", "0 *", "7 and", "m 1 0 choose", "3 /"};
  tp_random random = {.seed = seed};
  if (family == FAMILY_CHAIN) return choose_chain(arena, &random);
  if (family == FAMILY_SOFTMAX) {
    const char *start = PICK(&random, scores);
    return surround(arena, TP_F32, start, &PICK(&random, softmax), "");
  }
  const bool is_real = family == FAMILY_ALGEBRA;
  tp_text start = {.arena = arena};
  for (int i = 0; i < 3; i++)
    tp_append(&start, "%c %s =%c ", 'x' + i,
              is_real ? PICK(&random, real_operands) : PICK(&random, integer_operands), 'a' + i);
  const char *end = is_real ? PICK(&random, real_ends) : PICK(&random, integer_ends);
  if (is_real) return surround(arena, TP_F32, start.chars, &PICK(&random, algebra), end);
  const tp_dtype type = tp_random_bits(&random) % 4 ? TP_INDEX : TP_I32;
  return surround(arena, type, start.chars, &PICK(&random, integers), end);
}
