#include "prove/search/candidates.h"

#include <math.h>

enum { MAX_LOOKED_AT = 96, MAX_DISTANCE = 8, TYPICAL_SIZE = 97 };

static void consider(tp_candidates *list, tp_vertex *vertex, double distance) {
  size_t at = list->count;
  if (list->count < TP_MAX_CANDIDATES) list->count++;
  for (; at > 0 && list->distances[at - 1] > distance; at--) {
    if (at == TP_MAX_CANDIDATES) continue;
    list->vertices[at] = list->vertices[at - 1];
    list->distances[at] = list->distances[at - 1];
  }
  if (at == TP_MAX_CANDIDATES) return;
  list->vertices[at] = vertex;
  list->distances[at] = distance;
}

/* With every dynamic size at one typical value. */
static double typical_value(const tp_expr *size, unsigned depth) {
  if (tp_is_constant(size)) return (double)size->number.integer;
  if (depth == 0 || size->arg_count == 0 || size->kind == TP_EXPR_READ) return TYPICAL_SIZE;
  if (size->kind == TP_EXPR_SUM) {
    double total = (double)size->number.integer;
    for (size_t i = 0; i < size->arg_count; i++)
      total += (double)size->coefficients[i] * typical_value(size->args[i], depth - 1);
    return total;
  }
  const double last = typical_value(size->args[size->arg_count - 1], depth - 1);
  if (size->arg_count == 1) return last;
  const double other = typical_value(size->args[size->arg_count - 2], depth - 1);
  if (tp_is_op(size, TP_OP_MUL)) return other * last;
  if (tp_is_op(size, TP_OP_FLOORDIV)) return other / fmax(last, 1);
  return tp_is_op(size, TP_OP_MIN) ? fmin(other, last) : fmax(other, last);
}

static double log_size(const tp_tensor *tensor) {
  double total = 0;
  for (size_t i = 0; i < tensor->rank; i++)
    total += log2(fmax(typical_value(tensor->shape[i], 8), 1));
  return total;
}

/* Padding and broadcasts make `after` larger, by any factor; slicing it smaller is rarer. */
static double size_distance(const tp_vertex *old, const tp_vertex *new) {
  const double excess = log_size(new->tensor) - log_size(old->tensor);
  return excess >= 0 ? excess : -4 * excess;
}

tp_candidates tp_closest_in_size(const tp_vertex *new, const tp_vertices *olds) {
  tp_candidates list = {0};
  for (size_t i = 0, seen = 0; i < olds->count && seen < MAX_LOOKED_AT; i++) {
    tp_vertex *old = olds->items[i];
    seen += !old->lemma;
    if (old->tensor->type != new->tensor->type) continue;
    const bool differs_in_kind = (old->depth > 0) != (new->depth > 0);
    consider(&list, old, size_distance(old, new) + (old->lemma ? 0.5 : 0) + differs_in_kind);
  }
  return list;
}

/* The vertex of `before` that one on the rim of a cone of `after` stands for, or NULL. */
static tp_vertex *in_before(const tp_pairing *pairing, const tp_vertex *new) {
  return new->lemma ? new->counterpart : tp_vertex_of(&pairing->before, new->tensor);
}

static double distance_between(const tp_pairing *pairing, const tp_cone *old, const tp_cone *new) {
  size_t shared = 0;
  for (size_t i = 0; i < new->rim.count; i++)
    shared += tp_vertices_contain(&old->rim, in_before(pairing, new->rim.items[i]));
  double distance = 2 * ((double)(old->rim.count + new->rim.count) - 2 * (double)shared);
  for (size_t kind = 0; kind < TP_WORK_KINDS; kind++)
    distance += (kind == TP_WORK_REDUCE ? 3 : 1) * fabs((double)old->work[kind] - new->work[kind]);
  return distance;
}

/* Walks forwards from what the cone of `new` starts at, as far as vertices have no lemma. */
tp_candidates tp_lookalikes(tp_pairing *pairing, tp_vertex *new, const tp_candidates *tried) {
  const tp_vertices excluded = {(tp_vertex **)tried->vertices, tried->count, tried->count};
  tp_arena *arena = pairing->walker.arena;
  const tp_cone wanted = tp_open_cone(pairing, new);
  tp_vertices reached = {0};
  for (size_t i = 0; i < wanted.rim.count; i++) {
    tp_vertex *start = in_before(pairing, wanted.rim.items[i]);
    if (start) TP_PUSH(arena, reached, start);
  }
  tp_candidates list = {0};
  for (size_t next = 0; next < reached.count; next++) {
    const tp_vertices *readers = &reached.items[next]->readers;
    for (size_t i = 0; i < readers->count && reached.count < MAX_LOOKED_AT; i++) {
      tp_vertex *old = readers->items[i];
      if (old->lemma || tp_vertices_contain(&reached, old)) continue;
      const tp_cone found = tp_open_cone(pairing, old);
      if (found.is_too_large) continue;
      TP_PUSH(arena, reached, old);
      if (!old->computes || old->tensor->type != new->tensor->type ||
          tp_vertices_contain(&excluded, old))
        continue;
      const double distance =
          distance_between(pairing, &found, &wanted) + 2 * size_distance(old, new);
      if (distance <= MAX_DISTANCE) consider(&list, old, distance);
    }
  }
  return list;
}
