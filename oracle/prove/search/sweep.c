#include "prove/search/sweep.h"

#include "prove/search/candidates.h"
#include "prove/search/derivations.h"
#include "prove/search/fingerprint.h"

#include <math.h>

enum { MAX_OPEN = 8 };

/* For a candidate that has the vertex's fingerprint, and for one that only looks alike. */
static const tp_lemma_effort IF_EQUAL = {3, true, 12000000}, IF_ALIKE = {1, false, 1500000};

/* What is known of a vertex of `after`. */
typedef struct {
  tp_vertex *suspect; /* The likeliest counterpart, with which the proof failed. */
  tp_lemma_attempt failure;
  bool is_credible;  /* The two are much alike, and the map uses every dimension. */
  bool is_open;      /* That lemma has been supposed. */
  bool ends_softmax; /* It was tried as the end of one. */
} record;

struct tp_sweep_state {
  tp_pairing *pairing;
  tp_fingerprints prints;
  tp_table by_print; /* The vertices of `before` that have each. */
  record *records;
  size_t open_count, reported;
  const tp_vertex *lost; /* Where the sweep had to stop. */
};

static tp_vertices *bucket_of(tp_sweep_state *s, const tp_tensor *tensor) {
  const uint64_t print = tp_fingerprint(&s->prints, tensor);
  tp_table_entry *entry = tp_table_entry_for(&s->by_print, &print, sizeof print);
  if (!entry->value) entry->value = TP_NEW(s->by_print.arena, tp_vertices);
  return (tp_vertices *)entry->value;
}

static void accept(tp_sweep_state *s, tp_vertex *old, tp_vertex *new, const tp_lemma *lemma) {
  new->lemma = lemma;
  new->counterpart = old;
  if (!old->lemma) old->lemma = lemma;
  tp_copy_fingerprint(&s->prints, new->tensor, old->tensor);
}

static bool uses_every_dimension(const tp_vertex *old, const tp_vertex *new,
                                 const tp_expr *const *map) {
  for (size_t dim = 0; dim < new->tensor->rank; dim++) {
    const tp_expr *variable = tp_dimensions_of(new->tensor)[dim];
    bool is_used = variable->high == 0;
    for (size_t i = 0; i < old->tensor->rank; i++) is_used |= tp_uses(map[i], variable);
    if (!is_used) return false;
  }
  return true;
}

static bool try_candidates(tp_sweep_state *s, tp_vertex *new, const tp_candidates *candidates,
                           tp_lemma_effort effort) {
  record *known = &s->records[new->place];
  for (size_t i = 0; i < candidates->count; i++) {
    tp_vertex *old = candidates->vertices[i];
    const tp_lemma_attempt outcome = tp_attempt_lemma(s->pairing, old, new, effort);
    effort.retreats = 0;
    if (outcome.lemma) {
      accept(s, old, new, outcome.lemma);
      return true;
    }
    if (!outcome.map || known->is_credible) continue;
    known->is_credible = candidates->distances[i] <= TP_SHORT_DISTANCE &&
                         uses_every_dimension(old, new, outcome.map);
    if (known->suspect && !known->is_credible) continue;
    known->suspect = old;
    known->failure = outcome;
  }
  return false;
}

/* A few failures in a row come from a bad cut, from a constant that was rounded, or from a softmax
 * that is computed another way. Past those, a failure only leads to more and dearer ones. */
static bool is_worth_trying(tp_sweep_state *s, const tp_vertex *new, const tp_cone *cone) {
  enum { MAX_FAILURES = 2, MAX_SOFTMAX_FAILURES = 2 };
  size_t failures = 0, softmax_failures = 0;
  for (size_t i = 0; i < cone->inside.count; i++) {
    const record *known = &s->records[cone->inside.items[i]->place];
    failures += known->is_credible;
    softmax_failures += known->ends_softmax;
  }
  const bool is_softmax = cone->work[TP_WORK_EXP] && cone->work[TP_WORK_DIVIDE];
  s->records[new->place].ends_softmax = is_softmax;
  return failures < MAX_FAILURES || (is_softmax && softmax_failures < MAX_SOFTMAX_FAILURES);
}

static void pair(tp_sweep_state *s, tp_vertex *new, const tp_cone *cone) {
  tp_pairing *pairing = s->pairing;
  tp_vertex *same = tp_vertex_of(&pairing->before, new->tensor);
  if (same) {
    try_candidates(s, new, &(tp_candidates){{same}, {INFINITY}, 1},
                   (tp_lemma_effort){0, false, IF_EQUAL.steps});
    return;
  }
  if (!is_worth_trying(s, new, cone)) return;
  const tp_candidates equal = tp_closest_in_size(new, bucket_of(s, new->tensor));
  if (!try_candidates(s, new, &equal, IF_EQUAL)) {
    const tp_candidates alike = tp_lookalikes(pairing, new, &equal);
    if (!try_candidates(s, new, &alike, IF_ALIKE)) return;
  }
  /* What failed on the way to this lemma needed none of its own. */
  for (size_t i = 0; i < cone->inside.count; i++)
    s->records[cone->inside.items[i]->place] = (record){0};
}

static tp_vertex *first_suspect(const tp_sweep_state *s) {
  const tp_vertices *all = &s->pairing->after.vertices;
  tp_vertex *first = NULL;
  for (size_t i = 0; i < all->count; i++) {
    const bool is_shared = tp_vertex_of(&s->pairing->before, all->items[i]->tensor);
    if (all->items[i]->lemma || !s->records[i].suspect || is_shared) continue;
    if (s->records[i].is_credible) return all->items[i];
    if (!first) first = all->items[i];
  }
  return first;
}

/* Supposes its lemma, and forgets what failed around it. */
static bool open_lemma(tp_sweep_state *s, tp_vertex *new) {
  if (!new || s->open_count == MAX_OPEN) return false;
  const tp_vertices *all = &s->pairing->after.vertices;
  record *known = &s->records[new->place];
  const tp_lemma *lemma = tp_suppose_lemma(s->pairing->prover->rules, known->suspect->tensor,
                                           new->tensor, known->failure.map);
  if (!lemma) return false;
  const tp_cone cone = tp_open_cone(s->pairing, new);
  for (size_t i = 1; i < cone.inside.count; i++)
    s->records[cone.inside.items[i]->place] = (record){0};
  accept(s, known->suspect, new, lemma);
  known->is_open = true;
  s->open_count++;
  for (size_t i = new->place + 1; i < all->count; i++) {
    if (all->items[i]->lemma || tp_vertex_of(&s->pairing->before, all->items[i]->tensor)) continue;
    s->records[i] = (record){0};
    tp_forget_fingerprint(&s->prints, all->items[i]->tensor);
  }
  return true;
}

static void sweep_from(tp_sweep_state *s, size_t place) {
  const tp_prover *prover = s->pairing->prover;
  const tp_vertices *all = &s->pairing->after.vertices;
  s->lost = NULL;
  for (; place < all->count; place++) {
    tp_vertex *vertex = all->items[place];
    if (!vertex->computes || vertex->lemma) continue;
    if (prover->on_progress && place > s->reported)
      prover->on_progress(prover->user, s->reported = place, all->count);
    const tp_cone cone = tp_open_cone(s->pairing, vertex);
    if (!cone.is_too_large) {
      pair(s, vertex, &cone);
      continue;
    }
    /* So much has no counterpart that one of the failures must have been real. */
    tp_vertex *suspect = first_suspect(s);
    if (!open_lemma(s, suspect)) {
      s->lost = vertex;
      for (size_t i = 0; i < cone.inside.count; i++)
        if (cone.inside.items[i]->place < s->lost->place) s->lost = cone.inside.items[i];
      return;
    }
    place = suspect->place;
  }
}

tp_sweep_state *tp_sweep_lemmas(tp_pairing *pairing) {
  tp_core *core = pairing->prover->core;
  tp_sweep_state *s = TP_NEW(core->arena, tp_sweep_state);
  *s =
      (tp_sweep_state){.pairing = pairing,
                       .prints = {.core = core},
                       .by_print = {.arena = core->arena},
                       .records = TP_NEW_ARRAY(core->arena, record, pairing->after.vertices.count)};
  for (size_t i = 0; i < pairing->before.vertices.count; i++) {
    tp_vertex *vertex = pairing->before.vertices.items[i];
    tp_vertices *bucket = bucket_of(s, vertex->tensor);
    if (vertex->computes) TP_PUSH(core->arena, *bucket, vertex);
  }
  sweep_from(s, 0);
  return s;
}

bool tp_has_credible_suspect(const tp_sweep_state *s) {
  const tp_vertex *suspect = first_suspect(s);
  return suspect && s->records[suspect->place].is_credible;
}

bool tp_open_first_suspect(tp_sweep_state *s) {
  tp_vertex *suspect = s->lost ? NULL : first_suspect(s);
  if (!open_lemma(s, suspect)) return false;
  sweep_from(s, suspect->place + 1);
  return true;
}

/* An op is covered if each vertex behind it has a proved lemma, or only feeds such vertices. */
static size_t count_covered(const tp_sweep_state *s) {
  tp_graph *graph = &s->pairing->after;
  const tp_function *after = s->pairing->prover->after;
  bool *is_covered = TP_NEW_ARRAY(graph->core->arena, bool, graph->vertices.count);
  for (size_t i = graph->vertices.count; i-- > 0;) {
    const tp_vertex *vertex = graph->vertices.items[i];
    is_covered[i] = vertex->readers.count > 0;
    for (size_t k = 0; k < vertex->readers.count; k++)
      is_covered[i] &= is_covered[vertex->readers.items[k]->place];
    if (vertex->lemma) is_covered[i] = !s->records[i].is_open;
    if (!vertex->tensor->body) is_covered[i] = true;
  }
  size_t count = 0;
  for (size_t i = 0; i < after->definitions.count; i++) {
    const tp_vertices behind = tp_vertices_behind(graph, after->definitions.items[i].tensor);
    bool all = true;
    for (size_t k = 0; k < behind.count; k++) all &= is_covered[behind.items[k]->place];
    count += all;
  }
  return count;
}

bool tp_report_lemmas(tp_sweep_state *s) {
  tp_prover *prover = s->pairing->prover;
  const tp_vertices *all = &s->pairing->after.vertices;
  bool is_closed = !s->lost;
  if (s->lost) {
    prover->stuck_at = s->lost->loc;
    prover->obstacle = "no counterpart was found for this tensor";
  }
  prover->cut_points.count = 0;
  for (size_t i = 0, open = 0; i < all->count; i++) {
    const tp_vertex *vertex = all->items[i];
    const record *known = &s->records[i];
    if (!vertex->lemma) continue;
    tp_cut_point point = {*tp_lemma_statement(vertex->lemma),
                          known->is_open,
                          tp_laws_short_of_lemmas(prover->core, tp_lemma_theorem(vertex->lemma)),
                          vertex->counterpart->loc,
                          vertex->loc,
                          NULL,
                          NULL};
    if (known->is_open) {
      point.before_formula = known->failure.before_formula;
      point.after_formula = known->failure.after_formula;
    }
    TP_PUSH(prover->core->arena, prover->cut_points, point);
    if (!known->is_open || open++) continue;
    is_closed = false;
    prover->stuck_at = vertex->loc;
    prover->obstacle = known->failure.obstacle
                           ? known->failure.obstacle
                           : "this tensor was not shown equal to its counterpart";
  }
  prover->proved_count = count_covered(s);
  return is_closed;
}
