#include "prove/search/radix.h"

#include "core/rewrite.h"
#include "core/sum.h"

/* weight * digit, where only the digit is unknown. */
typedef struct {
  const tp_expr *digit, *weight;
} place;

typedef TP_LIST(place) places;

tp_radix_system tp_radix_begin(tp_core *core, tp_exprs unknowns) {
  return (tp_radix_system){.core = core,
                           .unknowns = unknowns,
                           .values = TP_NEW_ARRAY(core->arena, const tp_expr *, unknowns.count)};
}

void tp_radix_equate(tp_radix_system *system, const tp_expr *unknown, const tp_expr *known) {
  TP_PUSH(system->core->arena, system->equations, (tp_equation){unknown, known});
}

const tp_expr *tp_radix_apply(const tp_radix_system *system, const tp_expr *expr) {
  const size_t count = system->unknowns.count;
  const tp_expr **values = TP_NEW_ARRAY(system->core->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++)
    values[i] = system->values[i] ? system->values[i] : system->unknowns.items[i];
  return tp_substitute(system->core, expr, system->unknowns.items, values, count);
}

static bool is_unknown(const tp_radix_system *system, const tp_expr *expr) {
  return tp_uses_any(expr, system->unknowns.items, system->unknowns.count);
}

static place place_of(const tp_radix_system *system, tp_term term) {
  tp_core *core = system->core;
  tp_exprs factors = {0};
  tp_collect_operands(core, term.atom, TP_OP_MUL, &factors);
  place found = {tp_index(core, 1), tp_index(core, term.coefficient)};
  for (size_t i = 0; i < factors.count; i++) {
    const tp_expr **part = is_unknown(system, factors.items[i]) ? &found.digit : &found.weight;
    *part = tp_mul(core, *part, factors.items[i]);
  }
  return found;
}

/* Run-time weights rank above constant ones, and their products higher still. */
static double magnitude(const tp_expr *weight) {
  if (tp_is_constant(weight)) return (double)(weight->low < 0 ? -weight->low : weight->low);
  const tp_term term = tp_term_at(weight, tp_term_count(weight) - 1);
  const double scale = term.coefficient < 0 ? -(double)term.coefficient : (double)term.coefficient;
  return scale * (tp_is_op(term.atom, TP_OP_MUL)
                      ? magnitude(term.atom->args[0]) * magnitude(term.atom->args[1])
                      : 0x1p40);
}

/* The value of a term's atom, or NULL while it is unknown. */
static const tp_expr *value_of(const tp_radix_system *system, const tp_expr *atom) {
  for (size_t i = 0; i < system->digits.count; i++)
    if (system->digits.items[i].unknown == atom) return system->digits.items[i].known;
  return is_unknown(system, atom) ? NULL : atom;
}

/* The unknown terms, heaviest first. The others move to the known side. */
static places split(const tp_radix_system *system, tp_equation *equation) {
  tp_core *core = system->core;
  const tp_expr *sum = tp_radix_apply(system, equation->unknown);
  places found = {0};
  equation->known = tp_add_scaled(core, equation->known, tp_index(core, tp_constant_term(sum)), -1);
  for (size_t i = 0; i < tp_term_count(sum); i++) {
    const tp_term term = tp_term_at(sum, i);
    const tp_expr *value = value_of(system, term.atom);
    if (value) {
      equation->known = tp_sub(core, equation->known, tp_scale(core, value, term.coefficient));
      continue;
    }
    const place next = place_of(system, term);
    size_t at = 0;
    while (at < found.count && found.items[at].digit != next.digit) at++;
    if (at == found.count)
      TP_PUSH(core->arena, found, next);
    else
      found.items[at].weight = tp_add(core, found.items[at].weight, next.weight);
  }
  for (size_t i = 1; i < found.count; i++)
    for (size_t at = i;
         at > 0 && magnitude(found.items[at].weight) > magnitude(found.items[at - 1].weight);
         at--) {
      const place moved = found.items[at];
      found.items[at] = found.items[at - 1];
      found.items[at - 1] = moved;
    }
  return found;
}

static void assign(tp_radix_system *system, const tp_expr *digit, const tp_expr *value) {
  for (size_t i = 0; i < system->unknowns.count; i++)
    if (system->unknowns.items[i] == digit) system->values[i] = value;
  if (tp_is_op(digit, TP_OP_FLOORDIV) || tp_is_op(digit, TP_OP_FLOORMOD))
    TP_PUSH(system->core->arena, system->digits, (tp_equation){digit, value});
  /* A wrap, a clamp or a guard is taken not to bind. */
  if (tp_wrapped_operand(digit)) tp_radix_equate(system, tp_wrapped_operand(digit), value);
  if (tp_is_op(digit, TP_OP_MIN) || tp_is_op(digit, TP_OP_MAX) || digit->kind == TP_EXPR_SELECT) {
    const size_t first = digit->arg_count - 2;
    tp_radix_equate(system, digit->args[first + !is_unknown(system, digit->args[first])], value);
  }
}

static void read_off_digits(tp_radix_system *system, places found, const tp_expr *rest) {
  tp_core *core = system->core;
  /* A digit that counts down is its complement counting up. */
  for (size_t i = 0; found.count > 1 && i < found.count; i++)
    if (found.items[i].weight->high < 0 && tp_is_small_bound(found.items[i].digit->high))
      rest = tp_sub(core, rest, tp_scale(core, found.items[i].weight, found.items[i].digit->high));
  for (size_t i = 0; i < found.count; i++) {
    const place at = found.items[i];
    const bool is_complement =
        found.count > 1 && at.weight->high < 0 && tp_is_small_bound(at.digit->high);
    const tp_expr *weight = is_complement ? tp_scale(core, at.weight, -1) : at.weight;
    const tp_expr *value = tp_floordiv(core, rest, weight);
    assign(system, at.digit,
           is_complement ? tp_sub(core, tp_index(core, at.digit->high), value) : value);
    rest = tp_mod(core, rest, weight);
  }
}

/* The number that `digit` is a digit of, and its weight there. */
static place whole_of(tp_core *core, const tp_expr *digit) {
  if (tp_is_op(digit, TP_OP_FLOORMOD)) digit = digit->args[0];
  place found = {digit, tp_index(core, 1)};
  for (; tp_is_op(found.digit, TP_OP_FLOORDIV); found.digit = found.digit->args[0])
    found.weight = tp_mul(core, found.weight, found.digit->args[1]);
  return found;
}

static void join_digits(tp_radix_system *system) {
  tp_core *core = system->core;
  const tp_expr *whole = whole_of(core, system->digits.items[0].unknown).digit,
                *value = tp_index(core, 0);
  tp_exprs weights = {0};
  size_t kept = 0;
  for (size_t i = 0; i < system->digits.count; i++) {
    const tp_equation digit = system->digits.items[i];
    const place found = whole_of(core, digit.unknown);
    if (found.digit != whole) {
      system->digits.items[kept++] = digit;
    } else if (!tp_exprs_contain(&weights, found.weight)) {
      TP_PUSH(core->arena, weights, found.weight);
      value = tp_add(core, value, tp_mul(core, found.weight, digit.known));
    }
  }
  system->digits.count = kept;
  tp_radix_equate(system, whole, value);
}

/* Whether the digits found so far have both ends, so that their number can be put together. */
static bool has_whole_number(const tp_radix_system *system) {
  bool has_lowest = false, has_highest = false;
  for (size_t i = 0; i < system->digits.count; i++) {
    const tp_expr *digit = system->digits.items[i].unknown;
    const place found = whole_of(system->core, digit);
    if (found.digit != whole_of(system->core, system->digits.items[0].unknown).digit) continue;
    has_lowest |= found.weight == tp_index(system->core, 1);
    has_highest |= tp_is_op(digit, TP_OP_FLOORDIV);
  }
  return has_lowest && has_highest;
}

/* The equation with the fewest unknowns goes first: a filter's index before a window's. */
void tp_radix_solve(tp_radix_system *system) {
  while (system->equations.count || system->digits.count) {
    tp_spend(system->core, 1);
    if (system->equations.count == 0) join_digits(system);
    size_t best = 0;
    tp_equation chosen = system->equations.items[0];
    places fewest = split(system, &chosen);
    for (size_t i = 1; i < system->equations.count && fewest.count > 1; i++) {
      tp_equation equation = system->equations.items[i];
      const places found = split(system, &equation);
      if (found.count >= fewest.count) continue;
      best = i;
      chosen = equation;
      fewest = found;
    }
    if (fewest.count > 1 && has_whole_number(system)) {
      join_digits(system);
      continue;
    }
    for (size_t i = best + 1; i < system->equations.count; i++)
      system->equations.items[i - 1] = system->equations.items[i];
    system->equations.count--;
    read_off_digits(system, fewest, chosen.known);
  }
}
