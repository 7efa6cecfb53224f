#include "prove/search/fingerprint.h"

#include "base/random.h"
#include "base/stack.h"

#include <math.h>

__extension__ typedef unsigned __int128 wide;

static const uint64_t PRIME = ((uint64_t)1 << 61) - 1;

/* How much a value says about the tensor that it is a part of. A select keeps its strongest arm. */
typedef enum { ABSENT, OLD_VALUE, CONSTANT, DATA } strength;

typedef struct {
  uint64_t number;
  strength strength;
  enum { PLAIN, LIMIT, EXTREMUM } form; /* An extremum's number is a sum over its terms. */
} print;

typedef struct {
  tp_fingerprints *prints;
  tp_table done;
} printing;

static uint64_t add(uint64_t a, uint64_t b) {
  return (a + b) % PRIME;
}

static uint64_t multiply(uint64_t a, uint64_t b) {
  return (uint64_t)((wide)a * b % PRIME);
}

static uint64_t inverse(uint64_t base) {
  uint64_t result = 1;
  for (uint64_t exponent = PRIME - 2; exponent; exponent >>= 1, base = multiply(base, base))
    if (exponent & 1) result = multiply(result, base);
  return result;
}

static uint64_t scramble(uint64_t kind, uint64_t number) {
  return tp_mix(tp_mix(0, kind), number) % PRIME;
}

static uint64_t of_number(tp_dtype type, tp_number number) {
  int64_t whole = number.integer;
  int exponent = 0;
  if (tp_is_float(type)) {
    whole = (int64_t)ldexp(frexp(number.real, &exponent), 53);
    exponent -= 53;
  }
  const uint64_t magnitude = (whole < 0 ? 0 - (uint64_t)whole : (uint64_t)whole) % PRIME;
  /* 2 to the 61 is 1. */
  const uint64_t scaled = multiply(magnitude, (uint64_t)1 << (exponent % 61 + 61) % 61);
  return whole < 0 ? (PRIME - scaled) % PRIME : scaled;
}

/* The sum of a hash of each element but the zeros, which no order or padding changes. */
static uint64_t of_table(const tp_tensor *table) {
  size_t count = 1;
  for (size_t i = 0; i < table->rank; i++) count *= (size_t)table->shape[i]->number.integer;
  uint64_t total = 0;
  for (size_t i = 0; i < count; i++) {
    const uint64_t bits = (uint64_t)tp_load(table->type, table->elements, i).integer;
    total += bits ? tp_mix(0, bits) : 0;
  }
  return total % PRIME;
}

static print of_tensor(tp_fingerprints *prints, const tp_tensor *tensor);
static print of_expr(printing *p, const tp_expr *expr);

static print of_select(printing *p, const tp_expr *expr) {
  const print a = of_expr(p, expr->args[1]), b = of_expr(p, expr->args[2]);
  const print condition = of_expr(p, expr->args[0]);
  if (condition.strength == DATA && a.strength != ABSENT && b.strength != ABSENT)
    return (print){scramble(condition.number, add(multiply(a.number, 3), b.number)), DATA, PLAIN};
  if (a.strength != b.strength) return a.strength > b.strength ? a : b;
  if (a.number == b.number) return a;
  /* A rotary embedding joins a tensor to its negation. */
  const uint64_t sum = add(a.number, b.number);
  return (print){sum ? sum : multiply(a.number, b.number), a.strength, PLAIN};
}

static uint64_t of_op(const tp_expr *expr, const print *args) {
  const uint64_t a = args[0].number, b = args[1].number;
  switch (expr->op) {
  case TP_OP_ADD: return add(a, b);
  case TP_OP_SUB: return add(a, PRIME - b);
  case TP_OP_NEG: return add(0, PRIME - a);
  case TP_OP_MUL: return multiply(a, b);
  /* A softmax would otherwise be 1, whatever its scores. */
  case TP_OP_DIVF:
    return multiply(a, args[1].strength == DATA ? scramble(TP_OP_DIVF, b) : inverse(b));
  case TP_OP_FMA: return add(multiply(a, b), args[2].number);
  case TP_OP_CAST:
  case TP_OP_CASTU: return a;
  default:
    return scramble(expr->op, add(multiply(a, tp_op_info_of(expr->op)->is_commutative ? 1 : 3), b));
  }
}

static bool is_extremum(tp_op op) {
  return op == TP_OP_MAX || op == TP_OP_MIN || op == TP_OP_MAXNUM || op == TP_OP_MINNUM;
}

static print as_extremum(print term) {
  if (term.form == EXTREMUM) return term;
  return (print){term.form == LIMIT ? 0 : scramble(TP_OP_MAX, term.number), term.strength,
                 EXTREMUM};
}

/* An infinity, or a type's largest number, is where a maximum starts: it has no terms. */
static print of_constant(const tp_expr *expr) {
  const bool is_limit = tp_is_float(expr->type) &&
                        !(fabs(expr->number.real) < tp_float_format_of(expr->type)->largest);
  return (print){is_limit ? scramble(TP_OP_MIN, 0) : of_number(expr->type, expr->number), CONSTANT,
                 is_limit ? LIMIT : PLAIN};
}

static print of_node(printing *p, const tp_expr *expr) {
  if (tp_is_constant(expr)) return of_constant(expr);
  if (expr->kind == TP_EXPR_UNDEFINED) return (print){0, ABSENT, PLAIN};
  if (expr->kind == TP_EXPR_READ) return of_tensor(p->prints, expr->tensor);
  if (tp_is_pure(expr)) return (print){scramble(TP_OP_COUNT, 0), CONSTANT, PLAIN};
  if (expr->kind == TP_EXPR_SELECT) return of_select(p, expr);
  if (expr->kind == TP_EXPR_REDUCE)
    return is_extremum(expr->op) ? as_extremum(of_expr(p, expr->args[2]))
                                 : of_expr(p, expr->args[2]);
  print args[TP_MAX_OPERANDS] = {{0}};
  const bool is_max = expr->kind == TP_EXPR_OP && is_extremum(expr->op);
  print result = {0, ABSENT, is_max ? EXTREMUM : PLAIN};
  for (size_t i = 0; i < expr->arg_count; i++) {
    const print arg = of_expr(p, expr->args[i]);
    if (expr->kind == TP_EXPR_OP) args[i] = arg;
    result.number = add(result.number, (is_max ? as_extremum(arg) : arg).number);
    if (arg.strength > result.strength) result.strength = arg.strength;
  }
  if (expr->kind == TP_EXPR_OP && !is_max) result.number = of_op(expr, args);
  return result;
}

static print of_expr(printing *p, const tp_expr *expr) {
  tp_table_entry *entry = tp_table_entry_at(&p->done, expr);
  if (!entry->value) {
    tp_check_stack(p->prints->core->ctx);
    const print found = of_node(p, expr);
    entry->value = TP_COPY_ARRAY(p->done.arena, print, &found, 1);
  }
  return *(const print *)entry->value;
}

static void remember(tp_fingerprints *prints, const tp_tensor *tensor, print found) {
  prints->known.arena = prints->core->arena;
  tp_table_entry_at(&prints->known, tensor)->value =
      TP_COPY_ARRAY(prints->core->arena, print, &found, 1);
}

static print of_tensor(tp_fingerprints *prints, const tp_tensor *tensor) {
  const print *known = tp_table_get_at(&prints->known, tensor);
  if (known) return *known;
  printing p = {prints, {.arena = prints->core->arena}};
  print found = {scramble(TP_OP_COUNT + 2, tensor->id), DATA, PLAIN};
  if (tensor->kind == TP_TENSOR_CONSTANT) found.number = of_table(tensor);
  /* A loop counts as one iteration. */
  if (tensor->initial) {
    found = of_expr(&p, tensor->initial);
    found.strength = OLD_VALUE;
    remember(prints, tensor, found);
  }
  if (tensor->body) found = of_expr(&p, tensor->body);
  remember(prints, tensor, found);
  return found;
}

uint64_t tp_fingerprint(tp_fingerprints *prints, const tp_tensor *tensor) {
  return of_tensor(prints, tensor).number;
}

void tp_copy_fingerprint(tp_fingerprints *prints, const tp_tensor *to, const tp_tensor *from) {
  remember(prints, to, of_tensor(prints, from));
}

void tp_forget_fingerprint(tp_fingerprints *prints, const tp_tensor *tensor) {
  if (tp_table_get_at(&prints->known, tensor))
    tp_table_entry_at(&prints->known, tensor)->value = NULL;
}
