#include "prove/search/lemma.h"

#include "prove/search/witness.h"

enum { MAX_MAPS = 4 };

typedef struct {
  tp_pairing *pairing;
  tp_vertex *old, *new;
  tp_vertices unfolded; /* Of `before`: those that have a lemma, but are not cut at. */
  tp_vertices rim;      /* Of `after`. */
  bool is_lopsided;     /* `before` reads more than `after`, and is cut at every lemma. */
  bool allows_padding;
  tp_lemma_attempt outcome;
} attempt;

static bool has_lemma(void *user, const tp_vertex *vertex) {
  (void)user;
  return vertex->lemma;
}

tp_cone tp_open_cone(tp_pairing *pairing, tp_vertex *apex) {
  return tp_cone_of(&pairing->walker, apex, has_lemma, NULL);
}

static bool stops_in_after(void *user, const tp_vertex *vertex) {
  const attempt *a = user;
  return vertex->lemma && !tp_vertices_contain(&a->unfolded, vertex->counterpart);
}

/* `before` is cut just where `after` is: whatever else has a lemma, `after` computes again here. */
static const tp_lemma *lemma_on_rim(const attempt *a, const tp_tensor *tensor) {
  for (size_t i = 0; i < a->rim.count; i++) {
    const tp_vertex *vertex = a->rim.items[i];
    if (vertex->lemma && (vertex->tensor == tensor || vertex->counterpart->tensor == tensor))
      return vertex->lemma;
  }
  const tp_vertex *old = a->is_lopsided ? tp_vertex_of(&a->pairing->before, tensor) : NULL;
  return old && !tp_vertices_contain(&a->unfolded, old) ? old->lemma : NULL;
}

static bool stops_in_before(void *user, const tp_vertex *vertex) {
  return lemma_on_rim(user, vertex->tensor);
}

static const tp_lemma *cut_on_rim(void *user, const tp_tensor *tensor) {
  const attempt *a = user;
  return tensor == a->old->tensor ? NULL : lemma_on_rim(a, tensor);
}

static const tp_lemma *cut_at_any(void *user, const tp_tensor *tensor) {
  const tp_pairing *pairing = user;
  const tp_vertex *vertex = tp_vertex_of(&pairing->after, tensor);
  if (!vertex || !vertex->lemma) vertex = tp_vertex_of(&pairing->before, tensor);
  return vertex ? vertex->lemma : NULL;
}

void tp_cut_at_all_lemmas(tp_pairing *pairing) {
  tp_use_expansion(pairing->prover, (tp_expansion_plan){.cut = cut_at_any, .user = pairing});
}

/* The first term of each reduction shows where the element's own index goes. */
static const tp_expr *visit_first_terms(tp_rewriter *rewriter, const tp_expr *expr) {
  if (!(expr->flags & TP_HAS_REDUCE)) return expr;
  if (expr->kind != TP_EXPR_REDUCE) return NULL;
  const tp_expr *zero = tp_index(rewriter->core, 0);
  return tp_substitute(rewriter->core, tp_rewrite(rewriter, expr->args[2]), &expr->args[0], &zero,
                       1);
}

static tp_piece piece_of(tp_prover *prover, const tp_tensor *tensor, const tp_expr **out_element) {
  tp_core *core = prover->core;
  const tp_expr *const *index = tp_dimensions_of(tensor);
  *out_element = tp_expanded(prover->expansion, tp_element_of(core, tensor, index));
  const tp_expr *in_bounds = tp_in_bounds(core, tensor->rank, index, tensor->shape);
  const tp_expr *first =
      tp_rewrite(&(tp_rewriter){.core = core, .visit = visit_first_terms}, *out_element);
  return (tp_piece){{(const tp_expr **)index, tensor->rank, tensor->rank},
                    in_bounds,
                    tp_simplified(prover->rules, in_bounds, first),
                    false};
}

static const tp_expr *size_of(tp_prover *prover, const tp_tensor *tensor, size_t dim) {
  return tp_simplified(prover->rules, tp_bool(prover->core, true), tensor->shape[dim]);
}

/* The same place in row-major order. NULL unless the sizes multiply to the same. */
static const tp_expr *const *row_major_map(tp_prover *prover, const tp_tensor *old,
                                           const tp_tensor *new) {
  tp_core *core = prover->core;
  const tp_expr *position = tp_index(core, 0), *counts[] = {tp_index(core, 1), tp_index(core, 1)};
  bool has_same_shape = old->rank == new->rank;
  for (size_t i = 0; i < new->rank; i++) {
    const tp_expr *size = size_of(prover, new, i);
    position = tp_add(core, tp_mul(core, position, size), tp_dimensions_of(new)[i]);
    counts[0] = tp_mul(core, counts[0], size);
    has_same_shape = has_same_shape && size_of(prover, old, i) == size;
  }
  if (has_same_shape) return tp_dimensions_of(new);
  const tp_expr **map = TP_NEW_ARRAY(core->arena, const tp_expr *, old->rank);
  for (size_t i = old->rank; i-- > 0;) {
    const tp_expr *size = size_of(prover, old, i);
    map[i] = i ? tp_mod(core, position, size) : position;
    position = tp_floordiv(core, position, size);
    counts[1] = tp_mul(core, counts[1], size);
  }
  return counts[0] == counts[1] ? map : NULL;
}

typedef struct {
  const tp_expr *const *items[MAX_MAPS];
  size_t count, rank;
} maps;

static void propose(maps *list, const tp_expr *const *map) {
  if (!map || list->count == MAX_MAPS) return;
  for (size_t i = 0; i < list->count; i++) {
    size_t same = 0;
    while (same < list->rank && list->items[i][same] == map[same]) same++;
    if (same == list->rank) return;
  }
  list->items[list->count++] = map;
}

static void try_maps(void *argument) {
  attempt *a = argument;
  tp_prover *prover = a->pairing->prover;
  tp_core *core = prover->core;
  const tp_tensor *old = a->old->tensor, *new = a->new->tensor;
  if (old == new) {
    a->outcome.lemma = tp_rule_lemma(prover->expansion, old, new, NULL);
    return;
  }
  const tp_expr *old_element, *new_element;
  const tp_piece to = piece_of(prover, old, &old_element),
                 from = piece_of(prover, new, &new_element);
  const tp_expr *const *row_major = row_major_map(prover, old, new);
  maps list = {.rank = old->rank};
  if (row_major == tp_dimensions_of(new)) propose(&list, row_major);
  propose(&list, tp_guess_witness(prover, &from, &to, 0));
  propose(&list, row_major);
  for (unsigned guess = 1; guess < MAX_MAPS; guess++)
    propose(&list, tp_guess_witness(prover, &from, &to, guess));
  if (!a->outcome.map) {
    a->outcome.map = list.items[0];
    a->outcome.before_formula = tp_at_values(core, old_element, &to, list.items[0]);
    a->outcome.after_formula = new_element;
  }
  for (size_t i = 0; i < list.count && !a->outcome.lemma; i++) {
    const tp_lemma *lemma = tp_rule_lemma(prover->expansion, old, new, list.items[i]);
    if (!lemma && !a->outcome.obstacle) a->outcome.obstacle = prover->obstacle;
    if (!lemma) continue;
    /* A map that is seldom in bounds makes a true lemma of no use. */
    const tp_expr *guard = tp_lemma_statement(lemma)->guard;
    if (tp_is_true(guard) || (a->allows_padding && !tp_is_false(guard))) a->outcome.lemma = lemma;
  }
}

/* Whether the cone of `before` can be made small enough. */
static bool fit_before(attempt *a) {
  a->is_lopsided = false;
  if (!tp_cone_of(&a->pairing->walker, a->old, stops_in_before, a).is_too_large) return true;
  a->is_lopsided = true;
  return !tp_cone_of(&a->pairing->walker, a->old, stops_in_before, a).is_too_large;
}

/* Unfolds the latest lemma on the rim. False if there is none. */
static bool retreat(attempt *a) {
  tp_vertex *latest = NULL;
  for (size_t i = 0; i < a->rim.count; i++) {
    tp_vertex *vertex = a->rim.items[i];
    if (vertex->lemma && (!latest || vertex->counterpart->place > latest->place))
      latest = vertex->counterpart;
  }
  if (latest) TP_PUSH(a->pairing->walker.arena, a->unfolded, latest);
  return latest;
}

tp_lemma_attempt tp_attempt_lemma(tp_pairing *pairing, tp_vertex *old, tp_vertex *new,
                                  tp_lemma_effort effort) {
  tp_prover *prover = pairing->prover;
  attempt a = {.pairing = pairing, .old = old, .new = new, .allows_padding = effort.allows_padding};
  do {
    const tp_cone cone = tp_cone_of(&pairing->walker, new, stops_in_after, &a);
    if (cone.is_too_large) break;
    a.rim = cone.rim;
    if (!fit_before(&a)) continue;
    prover->obstacle = NULL;
    prover->goal = (tp_lead){0};
    tp_use_expansion(prover, (tp_expansion_plan){.unrolls = true, .cut = cut_on_rim, .user = &a});
    const bool has_finished = tp_within_steps(prover, effort.steps, try_maps, &a);
    tp_forget_expansions(prover);
    if (!has_finished) break;
  } while (!a.outcome.lemma && effort.retreats-- > 0 && retreat(&a));
  if (!a.outcome.obstacle) a.outcome.obstacle = prover->obstacle;
  return a.outcome;
}
