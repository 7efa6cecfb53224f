#include "core/meaning.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* `state` is 0 for a value, 1 for uninitialised memory and 2 for poison. */
typedef struct {
  const char *value, *state;
} term;

typedef struct {
  tp_arena *arena;
  tp_text text;
  tp_table opened, terms;
} script;

#define TEXT(...) tp_format(s->arena, __VA_ARGS__)

static bool is_ieee(tp_dtype type) {
  return !tp_is_float(type) || tp_float_format_of(type)->specials == TP_SPECIALS_IEEE;
}

/* Formats without infinities only ever pass through here, so a double holds them. */
static const char *format_of(script *s, tp_dtype type) {
  const tp_float_format *format = tp_float_format_of(is_ieee(type) ? type : TP_F64);
  return TEXT("%d %d", (int)format->bits - format->precision, format->precision);
}

static const char *sort_of(script *s, tp_dtype type) {
  if (type == TP_INDEX) return "Int";
  return tp_is_float(type) ? TEXT("(_ FloatingPoint %s)", format_of(s, type))
                           : TEXT("(_ BitVec %u)", tp_dtype_bits(type));
}

static const char *integer(script *s, int64_t value) {
  return value < 0 ? TEXT("(- %" PRIu64 ")", 0 - (uint64_t)value) : TEXT("%" PRId64, value);
}

static const char *constant(script *s, tp_dtype type, tp_number number) {
  if (type == TP_INDEX) return integer(s, number.integer);
  const unsigned bits = tp_dtype_bits(type);
  if (!tp_is_float(type))
    return TEXT("(_ bv%" PRIu64 " %u)", tp_zero_extend((uint64_t)number.integer, bits), bits);
  return TEXT("((_ to_fp %s) RNE ((_ to_fp 11 53) #x%016" PRIx64 "))", format_of(s, type),
              (uint64_t)number.integer);
}

/* Patterns over A, B and C, the operands. Z is a zero of their type. */
static const char *const on_indices[TP_OP_COUNT] = {
    [TP_OP_ADD] = "(+ A B)",
    [TP_OP_SUB] = "(- A B)",
    [TP_OP_MUL] = "(* A B)",
    [TP_OP_NEG] = "(- A)",
    [TP_OP_ABS] = "(abs A)",
    [TP_OP_MAX] = "(ite (< A B) B A)",
    [TP_OP_MIN] = "(ite (< A B) A B)",
    [TP_OP_EQ] = "(= A B)",
    [TP_OP_LT] = "(< A B)",
    [TP_OP_LE] = "(<= A B)",
    [TP_OP_FLOORDIV] = "(down A B)",
    [TP_OP_FLOORMOD] = "(left A B)",
    [TP_OP_CEILDIV] = "(- (down (- A) B))",
    [TP_OP_DIVS] = "(ite (= (< A 0) (< B 0)) (down (abs A) (abs B)) (- (down (abs A) (abs B))))",
    [TP_OP_REMS] = "(ite (< A 0) (- (left (- A) (abs B))) (left A (abs B)))",
    [TP_OP_DIVU] = "(ite (and (<= 0 A) (<= 0 B)) (down A B) (divu A B))",
    [TP_OP_REMU] = "(ite (and (<= 0 A) (<= 0 B)) (left A B) (remu A B))",
    [TP_OP_LTU] = "(under A B)",
    [TP_OP_LEU] = "(not (under B A))",
    [TP_OP_MAXU] = "(ite (under A B) B A)",
    [TP_OP_MINU] = "(ite (under A B) A B)",
    [TP_OP_SHL] = "(* A (two_to B))",
    [TP_OP_SHRS] = "(down A (two_to B))",
    [TP_OP_SHRU] = "(ite (<= 0 A) (down A (two_to B)) (shru A B))"};

static const char *const on_bits[TP_OP_COUNT] = {[TP_OP_ADD] = "(bvadd A B)",
                                                 [TP_OP_SUB] = "(bvsub A B)",
                                                 [TP_OP_MUL] = "(bvmul A B)",
                                                 [TP_OP_NEG] = "(bvneg A)",
                                                 [TP_OP_ABS] = "(ite (bvslt A Z) (bvneg A) A)",
                                                 [TP_OP_MAX] = "(ite (bvslt A B) B A)",
                                                 [TP_OP_MIN] = "(ite (bvslt A B) A B)",
                                                 [TP_OP_EQ] = "(= A B)",
                                                 [TP_OP_LT] = "(bvslt A B)",
                                                 [TP_OP_LE] = "(bvsle A B)",
                                                 [TP_OP_DIVS] = "(ite (= B Z) Z (bvsdiv A B))",
                                                 [TP_OP_DIVU] = "(ite (= B Z) Z (bvudiv A B))",
                                                 [TP_OP_REMS] = "(bvsrem A B)",
                                                 [TP_OP_REMU] = "(bvurem A B)",
                                                 [TP_OP_FLOORMOD] = "(bvsmod A B)",
                                                 [TP_OP_AND] = "(bvand A B)",
                                                 [TP_OP_OR] = "(bvor A B)",
                                                 [TP_OP_XOR] = "(bvxor A B)",
                                                 [TP_OP_SHL] = "(bvshl A B)",
                                                 [TP_OP_SHRS] = "(bvashr A B)",
                                                 [TP_OP_SHRU] = "(bvlshr A B)",
                                                 [TP_OP_MAXU] = "(ite (bvult A B) B A)",
                                                 [TP_OP_MINU] = "(ite (bvult A B) A B)",
                                                 [TP_OP_LTU] = "(bvult A B)",
                                                 [TP_OP_LEU] = "(bvule A B)"};

#define LARGER "(ite (or (fp.lt A B) (and (fp.eq A B) (fp.isNegative A))) B A)"
#define SMALLER "(ite (or (fp.lt A B) (and (fp.eq A B) (fp.isNegative A))) A B)"
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): LARGER and SMALLER are pasted in. */
static const char *const on_floats[TP_OP_COUNT] = {
    [TP_OP_ADD] = "(fp.add RNE A B)",
    [TP_OP_SUB] = "(fp.sub RNE A B)",
    [TP_OP_MUL] = "(fp.mul RNE A B)",
    [TP_OP_DIVF] = "(fp.div RNE A B)",
    [TP_OP_NEG] = "(fp.neg A)",
    [TP_OP_ABS] = "(fp.abs A)",
    [TP_OP_MAX] = "(ite (fp.isNaN A) A (ite (fp.isNaN B) B " LARGER "))",
    [TP_OP_MIN] = "(ite (fp.isNaN A) A (ite (fp.isNaN B) B " SMALLER "))",
    [TP_OP_MAXNUM] = "(ite (fp.isNaN A) B (ite (fp.isNaN B) A " LARGER "))",
    [TP_OP_MINNUM] = "(ite (fp.isNaN A) B (ite (fp.isNaN B) A " SMALLER "))",
    [TP_OP_EQ] = "(fp.eq A B)",
    [TP_OP_LT] = "(fp.lt A B)",
    [TP_OP_LE] = "(fp.leq A B)",
    [TP_OP_SAME] = "(= A B)",
    [TP_OP_ISNAN] = "(fp.isNaN A)",
    [TP_OP_FMA] = "(fp.fma RNE A B C)",
    [TP_OP_SQRT] = "(fp.sqrt RNE A)",
    [TP_OP_FLOOR] = "(fp.roundToIntegral RTN A)",
    [TP_OP_CEIL] = "(fp.roundToIntegral RTP A)",
    [TP_OP_ROUND] = "(fp.roundToIntegral RNA A)",
    [TP_OP_ROUNDEVEN] = "(fp.roundToIntegral RNE A)",
    [TP_OP_TRUNC] = "(fp.roundToIntegral RTZ A)",
    [TP_OP_COPYSIGN] = "(ite (fp.isNegative B) (fp.neg (fp.abs A)) (fp.abs A))"};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const char PRELUDE[] =
    "(define-fun down ((a Int) (b Int)) Int (ite (> b 0) (div a b) (ite (< b 0) (div (- a) (- b)) "
    "0)))\n"
    "(define-fun left ((a Int) (b Int)) Int (ite (> b 0) (mod a b) (ite (< b 0) (- (mod (- a) (- "
    "b))) a)))\n"
    "(define-fun under ((a Int) (b Int)) Bool (ite (= (< a 0) (< b 0)) (< a b) (< b 0)))\n"
    "(declare-fun divu (Int Int) Int) (declare-fun remu (Int Int) Int) (declare-fun shru (Int Int) "
    "Int)\n";

/* The number that an integer stands for, as an Int. */
static const char *as_number(script *s, tp_dtype type, bool is_signed, const char *value) {
  if (type == TP_INDEX) return value;
  const char *natural = TEXT("(bv2nat %s)", value);
  const double span = ldexp(1, (int)tp_dtype_bits(type));
  return is_signed
             ? TEXT("(ite (< %s %.0f) %s (- %s %.0f))", natural, span / 2, natural, natural, span)
             : natural;
}

static const char *conversion(script *s, const tp_expr *expr) {
  const tp_dtype from = expr->args[0]->type, to = expr->type;
  const unsigned from_bits = tp_dtype_bits(from), to_bits = tp_dtype_bits(to);
  const bool is_signed = expr->op == TP_OP_CAST;
  if (expr->op == TP_OP_BITCAST || !is_ieee(to) || (tp_is_float(from) && !tp_is_float(to)))
    return NULL;
  if (tp_is_float(to)) {
    if (from == TP_INDEX)
      return TEXT("((_ to_fp%s %s) RNE ((_ int2bv 64) A))", is_signed ? "" : "_unsigned",
                  format_of(s, to));
    return TEXT("((_ to_fp%s %s) RNE A)", is_signed || tp_is_float(from) ? "" : "_unsigned",
                format_of(s, to));
  }
  if (to == TP_INDEX) return as_number(s, from, is_signed, "A");
  if (from == TP_INDEX) return TEXT("((_ int2bv %u) A)", to_bits);
  if (to_bits <= from_bits) return TEXT("((_ extract %u 0) A)", to_bits - 1);
  return TEXT("((_ %s_extend %u) A)", is_signed ? "sign" : "zero", to_bits - from_bits);
}

static const char *pattern_of(script *s, const tp_expr *expr) {
  const tp_dtype from = expr->args[0]->type;
  if (expr->op >= TP_OP_CAST) return conversion(s, expr);
  if (!is_ieee(from)) return NULL;
  if (tp_is_float(from)) return on_floats[expr->op];
  if (from != TP_INDEX) return on_bits[expr->op];
  const tp_expr *amount = expr->args[expr->arg_count - 1];
  const char *pattern = on_indices[expr->op],
             *power = pattern ? strstr(pattern, "(two_to B)") : NULL;
  if (!power) return pattern;
  if (!tp_is_constant(amount) || amount->low < 0 || amount->low > 62) return NULL;
  return TEXT("%.*s%" PRId64 "%s", (int)(power - pattern), pattern, (int64_t)1 << amount->low,
              power + strlen("(two_to B)"));
}

static const char *fill_in(script *s, const char *pattern, const tp_expr *expr, const term *args) {
  tp_text text = {.arena = s->arena};
  for (const char *at = pattern; *at; at++) {
    const bool is_name = at[-(at != pattern)] == ' ' && strchr(" )", at[1]) && strchr("ABCZ", *at);
    if (!is_name)
      tp_append(&text, "%c", *at);
    else
      tp_append(&text, "%s",
                *at == 'Z' ? constant(s, expr->args[0]->type, (tp_number){0})
                           : args[*at - 'A'].value);
  }
  return tp_op_info_of(expr->op)->is_predicate ? TEXT("(ite %s #b1 #b0)", text.chars) : text.chars;
}

static const char *worst_state(script *s, const tp_expr *expr, const term *args) {
  const char *worst = "0";
  for (size_t i = 0; i < expr->arg_count; i++)
    if (strcmp(args[i].state, "0") != 0)
      worst = TEXT("(let ((w %s)) (ite (< w %s) %s w))", worst, args[i].state, args[i].state);
  const bool absorbs =
      expr->kind == TP_EXPR_OP && tp_op_can_absorb(expr->op) && !tp_is_float(expr->type);
  for (size_t i = 0; absorbs && i < 2 && strcmp(worst, "0") != 0; i++)
    worst = TEXT("(ite (and (= %s 0) (< %s 2) (= %s %s)) 0 %s)", args[i].state, args[!i].state,
                 args[i].value,
                 constant(s, expr->type, (tp_number){.integer = -(expr->op == TP_OP_OR)}), worst);
  return worst;
}

static term unknown(script *s, const tp_expr *expr, size_t name) {
  term made = {TEXT("v%zu", name), "0"};
  tp_append(&s->text, "(declare-const %s %s)\n", made.value, sort_of(s, expr->type));
  if (expr->kind == TP_EXPR_UNDEFINED) return (term){made.value, tp_is_poison(expr) ? "2" : "1"};
  if (expr->low != INT64_MIN)
    tp_append(&s->text, "(assert (<= %s %s))\n", integer(s, expr->low), made.value);
  if (expr->high != INT64_MAX)
    tp_append(&s->text, "(assert (<= %s %s))\n", made.value, integer(s, expr->high));
  if (!(expr->flags & TP_MAY_BE_UNDEFINED)) return made;
  made.state = TEXT("s%zu", name);
  tp_append(&s->text, "(declare-const %s Int) (assert (<= 0 %s %d))\n", made.state, made.state,
            expr->flags & TP_MAY_BE_POISON ? 2 : 1);
  return made;
}

static term term_of(script *s, const tp_expr *expr);

/* Index to integer and back is slow as bits, and plain as a remainder. */
static const char *through_bits(script *s, const tp_expr *expr) {
  const tp_expr *bits = expr->args[0];
  if (expr->type != TP_INDEX || expr->op < TP_OP_CAST || !tp_is_op(bits, TP_OP_CAST) ||
      bits->args[0]->type != TP_INDEX)
    return NULL;
  const double span = ldexp(1, (int)tp_dtype_bits(bits->type)),
               bias = expr->op == TP_OP_CAST ? span / 2 : 0;
  return TEXT("(- (mod (+ %s %.0f) %.0f) %.0f)", term_of(s, bits->args[0]).value, bias, span, bias);
}

static term composed(script *s, const tp_expr *expr) {
  term *args = TP_NEW_ARRAY(s->arena, term, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++) args[i] = term_of(s, expr->args[i]);
  if (expr->kind == TP_EXPR_SELECT)
    return (term){TEXT("(ite (= %s #b1) %s %s)", args[0].value, args[1].value, args[2].value),
                  TEXT("(ite (< 0 %s) %s (ite (= %s #b1) %s %s))", args[0].state, args[0].state,
                       args[0].value, args[1].state, args[2].state)};
  /* That IEEE 754's sum and product commute is taken as given: Z3 cannot show it for 32 bits. */
  const bool commutes = tp_is_op(expr, TP_OP_ADD) || tp_is_op(expr, TP_OP_MUL);
  if (commutes && tp_is_float(expr->type) && expr->args[0]->id > expr->args[1]->id)
    args = TP_COPY_ARRAY(s->arena, term, ((term[]){args[1], args[0]}), 2);
  const char *value = integer(s, expr->number.integer);
  for (size_t i = 0; expr->kind == TP_EXPR_SUM && i < expr->arg_count; i++)
    value = TEXT("(+ %s (* %s %s))", value, integer(s, expr->coefficients[i]), args[i].value);
  if (expr->kind == TP_EXPR_OP && !(value = through_bits(s, expr)))
    value = fill_in(s, pattern_of(s, expr), expr, args);
  return (term){value, worst_state(s, expr, args)};
}

static bool has_meaning(script *s, const tp_expr *expr) {
  return expr->kind == TP_EXPR_SUM || expr->kind == TP_EXPR_SELECT ||
         (expr->kind == TP_EXPR_OP && pattern_of(s, expr));
}

static term term_of(script *s, const tp_expr *expr) {
  if (tp_is_constant(expr)) return (term){constant(s, expr->type, expr->number), "0"};
  tp_table_entry *entry = tp_table_entry_at(&s->terms, expr);
  if (entry->value) return *(const term *)entry->value;
  const size_t name = s->terms.count;
  term made;
  if (tp_table_get_at(&s->opened, expr)) {
    made = composed(s, expr);
    tp_append(&s->text, "(define-fun v%zu () %s %s)\n", name, sort_of(s, expr->type), made.value);
    made.value = TEXT("v%zu", name);
    if (!(expr->flags & TP_MAY_BE_UNDEFINED)) made.state = "0";
    if (strlen(made.state) > 1) {
      tp_append(&s->text, "(define-fun s%zu () Int %s)\n", name, made.state);
      made.state = TEXT("s%zu", name);
    }
  } else {
    made = unknown(s, expr, name);
  }
  entry->value = TP_COPY_ARRAY(s->arena, term, &made, 1);
  return made;
}

static void open_to_depth(script *s, const tp_expr *expr, size_t depth) {
  const size_t *known = tp_table_get_at(&s->opened, expr);
  if (depth == 0 || !has_meaning(s, expr) || (known && *known >= depth)) return;
  tp_table_entry_at(&s->opened, expr)->value = TP_COPY_ARRAY(s->arena, size_t, &depth, 1);
  for (size_t i = 0; i < expr->arg_count; i++) open_to_depth(s, expr->args[i], depth - 1);
}

static script begin(tp_arena *arena) {
  script s = {arena, {.arena = arena}, {.arena = arena}, {.arena = arena}};
  tp_append(&s.text, "(push) (set-option :timeout 60000)\n%s", PRELUDE);
  return s;
}

static const char *finish(script *s, const char *claim) {
  tp_append(&s->text, "(assert (not %s))\n(check-sat) (pop)\n", claim);
  return s->text.chars;
}

static bool truncates_index(const tp_expr *expr) {
  return tp_is_op(expr, TP_OP_CAST) && expr->args[0]->type == TP_INDEX && !tp_is_float(expr->type);
}

/* Z3 is slow to relate an index to its bits, and quick to show two indices congruent. */
static const char *have_same_bits(script *s, const tp_expr *a, const tp_expr *b) {
  return TEXT("(= 0 (mod (- %s %s) %.0f))", term_of(s, a->args[0]).value,
              term_of(s, b->args[0]).value, ldexp(1, (int)tp_dtype_bits(a->type)));
}

const char *query_of_rewrite(tp_arena *arena, const tp_expr *written, const tp_expr *made,
                             size_t depth) {
  script whole = begin(arena), *s = &whole;
  if (!has_meaning(s, written)) return NULL;
  open_to_depth(s, written, depth);
  open_to_depth(s, made, depth);
  const term old = composed(s, written), new = term_of(s, made);
  const char *is_equal = truncates_index(written) && truncates_index(made)
                             ? have_same_bits(s, written, made)
                             : TEXT("(= %s %s)", old.value, new.value);
  const char *keeps_value = TEXT("(=> (= %s 0) (and (= %s 0) %s))", old.state, new.state, is_equal);
  /* Arithmetic on indices is exact on values only: an undefined index minus itself is 0. */
  const bool is_on_indices =
      written->kind == TP_EXPR_SUM || written->args[written->arg_count - 1]->type == TP_INDEX;
  return finish(s, is_on_indices ? keeps_value
                                 : TEXT("(and %s (= %s %s))", keeps_value, old.state, new.state));
}

const char *query_of_bounds(tp_arena *arena, const tp_expr *index) {
  script whole = begin(arena), *s = &whole;
  if (!has_meaning(s, index)) return NULL;
  const char *value = composed(s, index).value;
  const char *low =
      index->low == INT64_MIN ? "true" : TEXT("(<= %s %s)", integer(s, index->low), value);
  const char *high =
      index->high == INT64_MAX ? "true" : TEXT("(<= %s %s)", value, integer(s, index->high));
  return finish(s, TEXT("(and %s %s)", low, high));
}
