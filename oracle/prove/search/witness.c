#include "prove/search/witness.h"

#include "core/sum.h"
#include "prove/search/radix.h"

enum { MAX_RADIX = 1 << 12, MAX_DIGITS = 4 };

/* One index of one read. Index values that become data count as reads of no tensor. */
typedef struct {
  const tp_tensor *tensor;
  size_t dim;
  const tp_expr *index;
} access;

typedef struct {
  tp_core *core;
  const tp_piece *piece;
  tp_exprs inner_variables;
  TP_LIST(access) accesses;
} access_list;

static void add_access(access_list *list, access found) {
  if (tp_uses_any(found.index, list->inner_variables.items, list->inner_variables.count) ||
      found.index->flags & (TP_HAS_FLOAT | TP_HAS_UNDEFINED | TP_HAS_REDUCE))
    return;
  for (size_t i = 0; i < list->accesses.count; i++) {
    const access *known = &list->accesses.items[i];
    if (known->tensor == found.tensor && known->dim == found.dim && known->index == found.index)
      return;
  }
  TP_PUSH(list->core->arena, list->accesses, found);
}

static tp_walk_step collect_accesses(void *user, const tp_expr *expr) {
  access_list *list = user;
  if (expr->kind == TP_EXPR_REDUCE)
    TP_PUSH(list->core->arena, list->inner_variables, expr->args[0]);
  if (expr->kind == TP_EXPR_READ)
    for (size_t i = 0; i < expr->arg_count; i++)
      add_access(list, (access){expr->tensor, i, expr->args[i]});
  if (tp_is_op(expr, TP_OP_CAST) && expr->args[0]->type == TP_INDEX)
    add_access(list, (access){NULL, 0, expr->args[0]});
  return expr->type == TP_INDEX && tp_is_pure(expr) ? TP_WALK_PAST : TP_WALK_INTO;
}

static bool varies(const access_list *list, const access *read) {
  return tp_uses_any(read->index, list->piece->variables.items, list->piece->variables.count);
}

/* The indices into one dimension. Those that vary over the piece hide those that do not. */
static tp_exprs indices_like(const access_list *list, const access *like) {
  tp_exprs varying = {0}, fixed = {0};
  for (size_t i = 0; i < list->accesses.count; i++) {
    const access *read = &list->accesses.items[i];
    if (read->tensor == like->tensor && read->dim == like->dim)
      tp_exprs_add(list->core, varies(list, read) ? &varying : &fixed, read->index);
  }
  /* By offset, so that the two sides list them alike however each orders its operands. */
  for (size_t i = 1; i < varying.count; i++) {
    const tp_expr *moved = varying.items[i];
    size_t at = i;
    for (; at > 0 && tp_constant_term(varying.items[at - 1]) > tp_constant_term(moved); at--)
      varying.items[at] = varying.items[at - 1];
    varying.items[at] = moved;
  }
  return varying.count ? varying : fixed;
}

/* Returns how many ways there are to pair the reads. */
static size_t equate_accesses(tp_radix_system *system, const access_list *known,
                              const access_list *unknown, unsigned attempt) {
  size_t ways = 1;
  for (size_t i = 0; i < unknown->accesses.count; i++) {
    const access *read = &unknown->accesses.items[i];
    if (!varies(unknown, read)) continue;
    const tp_exprs own = indices_like(unknown, read), other = indices_like(known, read);
    if (other.count == 0) continue;
    size_t rank = 0;
    while (rank < own.count && own.items[rank] != read->index) rank++;
    if (other.count > ways) ways = other.count;
    tp_radix_equate(system, read->index, other.items[(rank + attempt) % other.count]);
  }
  return ways;
}

/* The place of a point in row-major order. NULL if an inner variable has no bound. */
static const tp_expr *ordinal(tp_core *core, const tp_exprs *variables) {
  const tp_expr *place = variables->items[0];
  for (size_t i = 1; i < variables->count; i++) {
    const tp_expr *variable = variables->items[i];
    if (variable->high >= MAX_RADIX || i > MAX_DIGITS) return NULL;
    place = tp_add_scaled(core, variable, place, variable->high + 1);
  }
  return place;
}

/* A term that reads nothing, summed once over k and once over its tiles. */
static void count_alike(tp_radix_system *system, tp_exprs *spare) {
  tp_exprs open = {0};
  for (size_t j = 0; j < system->unknowns.count; j++)
    if (!system->values[j]) TP_PUSH(system->core->arena, open, system->unknowns.items[j]);
  if (open.count == 0 || spare->count == 0 || open.count == spare->count) return;
  const tp_expr *unknown = ordinal(system->core, &open), *known = ordinal(system->core, spare);
  if (!unknown || !known) return;
  tp_radix_equate(system, unknown, known);
  tp_radix_solve(system);
  spare->count = 0;
}

/* A loop that is outermost on both sides, and that no read depends on. */
static void keep_outermost(tp_radix_system *system, const tp_piece *from, tp_exprs *spare) {
  if (!system->unknowns.count || system->values[0] || spare->count == 0) return;
  const tp_expr *known = spare->items[0];
  if (known != from->variables.items[0] || known->high != system->unknowns.items[0]->high ||
      !tp_is_small_bound(known->high) || tp_uses(from->term, known))
    return;
  system->values[0] = known;
  *spare = (tp_exprs){spare->items + 1, spare->count - 1, spare->count - 1};
}

/* Variables that no read determines: by position, or else by the guard. */
static void guess_the_rest(tp_prover *prover, tp_radix_system *system, const tp_piece *from,
                           const tp_piece *to) {
  tp_core *core = prover->core;
  tp_exprs spare = {0};
  for (size_t i = 0; i < from->variables.count; i++) {
    bool is_used = false;
    for (size_t j = 0; j < to->variables.count; j++)
      is_used |= system->values[j] && tp_uses(system->values[j], from->variables.items[i]);
    if (!is_used) TP_PUSH(core->arena, spare, from->variables.items[i]);
  }
  keep_outermost(system, from, &spare);
  count_alike(system, &spare);
  for (size_t j = 0, next = 0; j < to->variables.count; j++) {
    if (system->values[j]) continue;
    const tp_expr *variable = to->variables.items[j], *value = tp_index(core, 0);
    const tp_exprs limits = tp_guess_last(prover, tp_radix_apply(system, to->guard), variable);
    for (size_t k = limits.count; k-- > 0;)
      if (limits.items[k]->free_count &&
          !tp_uses_any(limits.items[k], to->variables.items, to->variables.count))
        value = limits.items[k];
    /* One lane of an unrolled vector: the guard leaves one value, which any model shows. */
    int64_t lane;
    if (next == spare.count && tp_is_constant(value) && tp_uses(to->guard, variable) &&
        tp_find_model(prover, to->guard) == TP_SAT && tp_model_value(prover, variable, &lane))
      value = tp_index(core, lane);
    system->values[j] = next < spare.count ? spare.items[next++] : value;
  }
}

const tp_expr *const *tp_guess_witness(tp_prover *prover, const tp_piece *from, const tp_piece *to,
                                       unsigned attempt) {
  enum { MAX_ATTEMPTS = 3 };
  tp_core *core = prover->core;
  access_list known = {.core = core, .piece = from}, unknown = {.core = core, .piece = to};
  tp_walk(core, from->term, collect_accesses, &known);
  tp_walk(core, to->term, collect_accesses, &unknown);
  tp_radix_system system = tp_radix_begin(core, to->variables);
  const size_t ways = equate_accesses(&system, &known, &unknown, attempt);
  const size_t last = ways < MAX_ATTEMPTS ? ways : MAX_ATTEMPTS;
  if (attempt >= last)
    return attempt == last && from->variables.count == to->variables.count &&
                   to->variables.count > 0
               ? from->variables.items
               : NULL;
  tp_radix_solve(&system);
  guess_the_rest(prover, &system, from, to);
  /* The rules take only a map that is defined, and in one side's variables alone. */
  for (size_t i = 0; i < to->variables.count; i++)
    if (system.values[i]->flags & TP_MAY_BE_UNDEFINED ||
        tp_uses_any(system.values[i], to->variables.items, to->variables.count))
      system.values[i] = tp_index(core, 0);
  return system.values;
}

typedef struct {
  tp_core *core;
  const tp_expr *variable;
  tp_exprs candidates;
  tp_radix_system digits;
  tp_exprs fallings, rests; /* Of those that differ only by a constant, the largest rest. */
} limit_search;

/* The unrolled rows of a tile are at 8 * v + r, and only row 0 divides into v. */
static void note_first_row(limit_search *search, const tp_expr *falling, const tp_expr *rest) {
  for (size_t i = 0; i < search->fallings.count; i++) {
    const tp_expr *distance = tp_sub(search->core, rest, search->rests.items[i]);
    if (search->fallings.items[i] != falling || !tp_is_constant(distance)) continue;
    if (distance->number.integer > 0) search->rests.items[i] = rest;
    return;
  }
  TP_PUSH(search->core->arena, search->fallings, falling);
  TP_PUSH(search->core->arena, search->rests, rest);
}

/* A comparison says `rest - falling` is not negative, where `falling` grows with the variable. */
static tp_walk_step collect_limits(void *user, const tp_expr *expr) {
  limit_search *search = user;
  tp_core *core = search->core;
  if (!tp_uses(expr, search->variable) || expr->type != TP_I1) return TP_WALK_PAST;
  const bool is_equality = tp_is_op(expr, TP_OP_EQ);
  if (!(is_equality || tp_is_op(expr, TP_OP_LE)) || expr->args[0]->type != TP_INDEX)
    return TP_WALK_INTO;
  const tp_expr *sum = expr->args[!is_equality], *falling = tp_index(core, 0);
  for (size_t i = 0; i < tp_term_count(sum); i++)
    if (tp_uses(tp_term_at(sum, i).atom, search->variable))
      falling =
          tp_add_scaled(core, falling, tp_term_at(sum, i).atom, -tp_term_at(sum, i).coefficient);
  const tp_expr *rest = tp_add(core, sum, falling);
  if (tp_term_count(falling) && tp_term_at(falling, 0).coefficient < 0) {
    if (!is_equality) return TP_WALK_PAST;
    falling = tp_scale(core, falling, -1);
    rest = tp_scale(core, rest, -1);
  }
  tp_radix_system alone = tp_radix_begin(core, search->digits.unknowns);
  tp_radix_equate(&alone, falling, rest);
  tp_radix_solve(&alone);
  if (!rest->free_count && !is_equality) return TP_WALK_PAST;
  tp_radix_equate(&search->digits, falling, rest);
  note_first_row(search, falling, rest);
  if (alone.values[0]) tp_exprs_add(core, &search->candidates, alone.values[0]);
  return TP_WALK_PAST;
}

tp_exprs tp_guess_last(tp_prover *prover, const tp_expr *condition, const tp_expr *variable) {
  tp_core *core = prover->core;
  tp_exprs unknowns = {0};
  TP_PUSH(core->arena, unknowns, variable);
  limit_search search = {core, variable, .digits = tp_radix_begin(core, unknowns)};
  tp_walk(core, condition, collect_limits, &search);
  /* A counter that was split into several tile numbers needs all their limits at once. */
  tp_radix_solve(&search.digits);
  if (search.digits.values[0]) tp_exprs_add(core, &search.candidates, search.digits.values[0]);
  tp_radix_system rows = tp_radix_begin(core, unknowns);
  for (size_t i = 0; i < search.fallings.count; i++)
    tp_radix_equate(&rows, search.fallings.items[i], search.rests.items[i]);
  tp_radix_solve(&rows);
  if (rows.values[0]) tp_exprs_add(core, &search.candidates, rows.values[0]);
  return search.candidates;
}
