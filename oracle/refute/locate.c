/* Tensors are matched by what they held. One without a match may be a mere step of a rewrite, which
 * shows when something computed from it matches again. The fault lies among those from which the
 * function never recovers: follow those back from a wrong result to where they start. */
#include "refute/locate.h"

#include "base/random.h"

#include <stdlib.h>
#include <tileproof/verify.h>

enum { NEIGHBOURS = 24, MAX_WIDENINGS = 32, FIRST_FEW = 6, MOST_FUSED = 12 };
/* Larger numbers are masks, which would drown the others. */
static const double LARGEST_ORDINARY = 0x1p60;
/* What a change of order costs in f64, and how many roundings a folded constant may cost. */
static const double SAME = 1e-11, FOLDING_ROUNDINGS = 16;

typedef struct {
  double sum, magnitudes, squares, greatest, least, ordered;
  size_t nans;
} totals;

static inline void count_in(totals *t, size_t position, double real) {
  if (!(fabs(real) < LARGEST_ORDINARY)) {
    t->nans += isnan(real) != 0;
    return;
  }
  t->sum += real;
  t->magnitudes += fabs(real);
  t->squares += real * real;
  t->greatest = real > t->greatest ? real : t->greatest;
  t->least = real < t->least ? real : t->least;
  t->ordered += real * (double)(int32_t)(position * position * 0x9E3779B9u >> 7) * 0x1p-31;
}

void tp_trace_add(tp_trace *trace, tp_arena *arena, const tp_tensor *tensor,
                  const tp_stored *stored) {
  totals t = {0};
  size_t undefined = 0;
  const bool is_plain = stored->storage == TP_F32 && !stored->marks;
  for (size_t i = 0; is_plain && i < stored->count; i++)
    count_in(&t, i, ((const float *)stored->elements)[i]);
  for (size_t i = 0; !is_plain && i < stored->count; i++) {
    const tp_value value = tp_stored_value(stored, i);
    undefined += value.state != TP_VALUE_KNOWN;
    if (!value.state)
      count_in(&t, i,
               tp_is_float(stored->storage) ? value.number.real : (double)value.number.integer);
  }
  TP_PUSH(arena, *trace,
          (tp_imprint){tensor,
                       {t.sum, t.magnitudes, t.squares, t.greatest, t.least},
                       t.ordered,
                       stored->count,
                       undefined,
                       t.nans});
}

bool tp_trace_repeat(tp_trace *trace, tp_arena *arena, const tp_trace *other,
                     const tp_tensor *tensor) {
  for (size_t i = 0; tensor->kind != TP_TENSOR_COMPUTED && i < other->count; i++) {
    if (other->items[i].tensor != tensor) continue;
    TP_PUSH(arena, *trace, other->items[i]);
    return true;
  }
  return false;
}

static double scale_of(const tp_imprint *print, size_t feature) {
  if (feature >= TP_GREATEST) return print->features[TP_GREATEST] - print->features[TP_LEAST];
  return print->features[feature == TP_SUM ? TP_SUM_OF_MAGNITUDES : feature];
}

static double distance_between(const tp_imprint *a, const tp_imprint *b) {
  double most = !a->nan_count != !b->nan_count;
  for (size_t i = 0; i < TP_FEATURE_COUNT; i++)
    if (a->features[i] != b->features[i])
      most =
          fmax(most, fabs(a->features[i] - b->features[i]) / fmax(scale_of(a, i), scale_of(b, i)));
  return most;
}

static bool have_same_shape(const tp_tensor *a, const tp_tensor *b) {
  bool is_same = a->rank == b->rank && a->type == b->type;
  for (size_t d = 0; is_same && d < a->rank; d++)
    is_same = a->shape[d] == b->shape[d] ||
              (!tp_is_constant(a->shape[d]) && !tp_is_constant(b->shape[d]));
  return is_same;
}

static bool have_one_order(const tp_imprint *x, const tp_imprint *y) {
  enum { SLACK = 100 };
  const double limit =
      SLACK * fmax(distance_between(x, y), SAME) * sqrt(x->features[TP_SUM_OF_SQUARES]);
  return x->tensor->type == y->tensor->type && x->count == y->count &&
         x->undefined_count == y->undefined_count && fabs(x->ordered - y->ordered) <= limit;
}

bool tp_hold_one_sequence(const tp_placed *a, const tp_placed *b) {
  return a->standing == TP_STANDING_MATCHED && have_one_order(a->imprint, b->imprint) &&
         distance_between(a->imprint, b->imprint) <= fmax(a->distance, SAME);
}

bool tp_hold_the_same(const tp_placed *a, const tp_placed *b) {
  return tp_hold_one_sequence(a, b) && have_same_shape(a->node->tensor, b->node->tensor);
}

const tp_placed *tp_placed_tensor(const tp_parting *parting, size_t side, const tp_tensor *tensor) {
  const tp_node *node = tp_node_of(&parting->schedules[side], tensor);
  return node ? &parting->placed[side][node->position] : NULL;
}

bool tp_is_counterpart(const tp_parting *parting, const tp_placed *placed) {
  for (size_t i = 0; i < parting->schedules[TP_AFTER].order.count; i++) {
    const tp_placed *other = &parting->placed[TP_AFTER][i];
    if (other->nearest == placed && other->standing == TP_STANDING_MATCHED) return true;
  }
  return false;
}

/* Matching */

static int by_squares(const void *a, const void *b) {
  const tp_placed *x = *(const tp_placed *const *)a, *y = *(const tp_placed *const *)b;
  const double p = x->imprint->features[TP_SUM_OF_SQUARES],
               q = y->imprint->features[TP_SUM_OF_SQUARES];
  return p != q ? (p > q) - (p < q) : (x > y) - (x < y);
}

/* Among tensors of the same numbers, one of the same order and shape is the best counterpart. */
static int likeness(const tp_placed *own, const tp_placed *other) {
  return 2 * have_one_order(own->imprint, other->imprint) +
         have_same_shape(own->node->tensor, other->node->tensor);
}

static void consider(tp_placed *own, const tp_placed *other) {
  const double distance = distance_between(own->imprint, other->imprint);
  const bool is_tie = own->nearest && fmax(distance, own->distance) <= SAME;
  if (is_tie ? likeness(own, other) > likeness(own, own->nearest) : distance < own->distance)
    own->nearest = other, own->distance = distance;
}

static void find_nearest(tp_arena *arena, tp_parting *p, size_t side) {
  const size_t other_count = p->schedules[!side].order.count;
  const tp_placed **sorted = TP_NEW_ARRAY(arena, const tp_placed *, other_count);
  size_t count = 0;
  for (size_t i = 0; i < other_count; i++)
    if (p->placed[!side][i].imprint) sorted[count++] = &p->placed[!side][i];
  qsort(sorted, count, sizeof(const tp_placed *), by_squares);
  for (size_t i = 0; i < p->schedules[side].order.count; i++) {
    tp_placed *own = &p->placed[side][i];
    if (!own->imprint) continue;
    own->nearest = tp_placed_tensor(p, !side, own->node->tensor);
    own->distance = own->nearest ? 0 : INFINITY;
    /* Zeros and NaNs look alike wherever they came from. */
    if (own->nearest || own->imprint->features[TP_SUM_OF_MAGNITUDES] == 0) continue;
    size_t low = 0, high = count;
    while (low < high) {
      const size_t middle = (low + high) / 2;
      if (by_squares(&sorted[middle], &own) < 0)
        low = middle + 1;
      else
        high = middle;
    }
    for (size_t at = low > NEIGHBOURS ? low - NEIGHBOURS : 0; at < count && at < low + NEIGHBOURS;
         at++)
      consider(own, sorted[at]);
  }
}

/* Flags, counts and constant tensors may match by chance, and so say nothing of their sources. */
static bool is_telling(const tp_placed *placed) {
  const tp_imprint *print = placed->imprint;
  const double *features = print->features;
  const double mean_square = features[TP_SUM_OF_SQUARES] / features[TP_SUM_OF_MAGNITUDES];
  const double largest = fmax(features[TP_GREATEST], -features[TP_LEAST]);
  const bool is_varied = features[TP_SUM_OF_MAGNITUDES] > 0 &&
                         (print->count == 1 || mean_square < largest * (1 - 1e-9));
  return is_varied && (tp_is_float(print->tensor->type) || largest > 16);
}

static double distance_of_result(const tp_parting *p, const tp_function *const sides[2],
                                 size_t result) {
  return distance_between(
      tp_placed_tensor(p, TP_BEFORE, sides[TP_BEFORE]->results.items[result])->imprint,
      tp_placed_tensor(p, TP_AFTER, sides[TP_AFTER]->results.items[result])->imprint);
}

static void judge(tp_parting *p, size_t side, double tolerance) {
  const tp_nodes *order = &p->schedules[side].order;
  tp_placed *placed = p->placed[side];
  for (size_t i = 0; i < order->count; i++)
    placed[i].standing = placed[i].imprint && placed[i].distance <= tolerance
                             ? TP_STANDING_MATCHED
                             : TP_STANDING_DIFFERENT;
  for (size_t i = order->count; i-- > 0;) {
    const bool vouches = placed[i].standing == TP_STANDING_INNER ||
                         (placed[i].standing == TP_STANDING_MATCHED && is_telling(&placed[i]));
    for (size_t k = 0; vouches && k < order->items[i]->sources.count; k++) {
      tp_placed *source = &placed[order->items[i]->sources.items[k]->position];
      if (source->standing == TP_STANDING_DIFFERENT) source->standing = TP_STANDING_INNER;
    }
  }
}

static bool differs(const tp_placed *placed) {
  return placed->imprint && placed->standing == TP_STANDING_DIFFERENT;
}

/* The deepest source that differs. A match by chance further on may have vouched for the main path,
 * so failing that, the deepest of all if it has no match itself. */
static const tp_placed *source_at_fault(const tp_parting *p, size_t side, const tp_placed *placed) {
  const tp_nodes *sources = &placed->node->sources;
  for (size_t k = 0; k < sources->count; k++) {
    const tp_placed *source = &p->placed[side][sources->items[k]->position];
    if (differs(source) && source->node->tensor->body) return source;
  }
  const tp_placed *deepest = sources->count ? &p->placed[side][sources->items[0]->position] : NULL;
  return deepest && deepest->standing == TP_STANDING_INNER && deepest->node->tensor->body ? deepest
                                                                                          : NULL;
}

/* NULL if the result has a match. */
static const tp_placed *origin_of(const tp_parting *p, size_t side, const tp_tensor *result) {
  const tp_placed *placed = tp_placed_tensor(p, side, result);
  if (!differs(placed)) return NULL;
  for (const tp_placed *source; (source = source_at_fault(p, side, placed));) placed = source;
  return placed;
}

/* If one result alone holds NaNs: the first unmatched tensor that makes them, or drops them. */
static const tp_placed *where_nans_change(const tp_parting *p, const tp_tensor *const results[2]) {
  const bool makes_nans = tp_placed_tensor(p, TP_AFTER, results[TP_AFTER])->imprint->nan_count;
  if (makes_nans == (tp_placed_tensor(p, TP_BEFORE, results[TP_BEFORE])->imprint->nan_count > 0))
    return NULL;
  for (size_t i = 0; i < p->schedules[TP_AFTER].order.count; i++) {
    const tp_placed *own = &p->placed[TP_AFTER][i];
    if (!own->imprint || own->standing == TP_STANDING_MATCHED ||
        !tp_is_float(own->node->tensor->type))
      continue;
    bool reads_nans = false;
    for (size_t k = 0; k < own->node->sources.count; k++)
      reads_nans |=
          p->placed[TP_AFTER][own->node->sources.items[k]->position].imprint->nan_count > 0;
    if (reads_nans != makes_nans && (own->imprint->nan_count > 0) == makes_nans) return own;
  }
  return NULL;
}

/* Where the first few that differ are off by roundings only, a constant was folded. Returns the
 * tolerance that lets that pass, or 0. */
static double tolerance_for_folding(const tp_parting *p, const tp_tensor *result) {
  const tp_placed *own = origin_of(p, TP_AFTER, result);
  const tp_placed *end = p->placed[TP_AFTER] + p->schedules[TP_AFTER].order.count;
  for (size_t seen = 0; own && own < end && seen < FIRST_FEW; own++) {
    const tp_float_format *format =
        differs(own) ? tp_float_format_of(own->node->tensor->type) : NULL;
    seen += format != NULL;
    if (format && own->distance < ldexp(FOLDING_ROUNDINGS, -(format->precision < 24 ? 14 : 24)))
      return 4 * own->distance;
  }
  return 0;
}

/* Counterparts */

/* A sum over the inputs that each tensor depends on, which are kept as sets of bits. */
static void find_supports(tp_arena *arena, tp_parting *p, size_t side) {
  const tp_nodes *order = &p->schedules[side].order;
  size_t input_count = 0;
  for (size_t i = 0; i < order->count; i++)
    input_count += order->items[i]->tensor && order->items[i]->tensor->kind == TP_TENSOR_ARGUMENT;
  const size_t words = input_count / 64 + 1;
  uint64_t *sets = TP_NEW_ARRAY(arena, uint64_t, order->count * words);
  uint64_t *hashes = TP_NEW_ARRAY(arena, uint64_t, words * 64);
  for (size_t i = 0, next = 0; i < order->count; i++) {
    const tp_node *node = order->items[i];
    uint64_t *set = sets + i * words;
    if (node->tensor && node->tensor->kind == TP_TENSOR_ARGUMENT) {
      hashes[next] = tp_mix(0, node->tensor->id);
      set[next / 64] = (uint64_t)1 << next % 64;
      next++;
    }
    for (size_t w = 0; w < words; w++) {
      for (size_t k = 0; k < node->sources.count; k++)
        set[w] |= sets[node->sources.items[k]->position * words + w];
      for (uint64_t bits = set[w]; bits; bits &= bits - 1)
        p->placed[side][i].support += hashes[w * 64 + (size_t)__builtin_ctzll(bits)];
    }
  }
}

static bool reads_the_same(const tp_parting *p, const tp_placed *original, const tp_placed *wrong) {
  const tp_nodes *own = &original->node->sources, *others = &wrong->node->sources;
  size_t shared = 0;
  for (size_t k = 0; k < others->count; k++) {
    const tp_placed source = p->placed[TP_AFTER][others->items[k]->position];
    for (size_t i = 0; i < own->count && source.standing == TP_STANDING_MATCHED; i++)
      shared += source.nearest && source.nearest->node == own->items[i];
  }
  return shared == own->count && shared == others->count;
}

/* The tensor of `before` that the first wrong one of `after` stands for: it is new to `after`, has
 * its shape and inputs, lies no earlier than their last match, and reads the same tensors or is
 * closest in value. */
static const tp_placed *counterpart_of(const tp_parting *p, const tp_placed *wrong,
                                       const tp_placed *origin) {
  const tp_placed *best = NULL;
  double least = INFINITY;
  for (size_t i = 0; i < p->schedules[TP_BEFORE].order.count; i++) {
    const tp_placed *own = &p->placed[TP_BEFORE][i];
    if (!own->imprint || own->support != wrong->support ||
        !have_same_shape(own->node->tensor, wrong->node->tensor) ||
        tp_node_of(&p->schedules[TP_AFTER], own->node->tensor))
      continue;
    if (origin && (own->node->depth + 1 < origin->node->depth ||
                   own->node->depth > origin->node->depth + MOST_FUSED))
      continue;
    if (reads_the_same(p, own, wrong)) return own;
    const double distance = distance_between(own->imprint, wrong->imprint);
    if (distance < least) least = distance, best = own;
  }
  return best ? best : origin;
}

static void place_side(tp_arena *arena, tp_parting *p, size_t side, const tp_function *function,
                       const tp_trace *trace) {
  p->schedules[side] = tp_schedule_of(arena, function);
  const tp_nodes *order = &p->schedules[side].order;
  p->placed[side] = TP_NEW_ARRAY(arena, tp_placed, order->count);
  for (size_t i = 0; i < order->count; i++) p->placed[side][i].node = order->items[i];
  for (size_t i = 0; i < trace->count; i++)
    p->placed[side][tp_node_of(&p->schedules[side], trace->items[i].tensor)->position].imprint =
        &trace->items[i];
  find_supports(arena, p, side);
}

const tp_parting *tp_find_parting(const tp_function *const sides[2], const tp_trace traces[2]) {
  tp_arena *arena = sides[TP_BEFORE]->core->arena;
  if (!traces[TP_BEFORE].count || !traces[TP_AFTER].count) return NULL;
  tp_parting *p = TP_NEW(arena, tp_parting);
  for (size_t side = 0; side < 2; side++) place_side(arena, p, side, sides[side], &traces[side]);
  size_t wrong = 0;
  for (size_t i = 1; i < sides[TP_BEFORE]->results.count; i++)
    if (distance_of_result(p, sides, i) > distance_of_result(p, sides, wrong)) wrong = i;
  const double gap = distance_of_result(p, sides, wrong);
  const tp_float_format *format = tp_float_format_of(sides[TP_BEFORE]->results.items[wrong]->type);
  if (gap <= SAME ||
      (format && gap <= ldexp(1, -(format->precision < 24 ? 24 : format->precision))))
    return NULL;
  const tp_tensor *const results[] = {sides[TP_BEFORE]->results.items[wrong],
                                      sides[TP_AFTER]->results.items[wrong]};
  for (size_t side = 0; side < 2; side++) find_nearest(arena, p, side);
  double tolerance = SAME;
  for (size_t widenings = 0; widenings < MAX_WIDENINGS; widenings++) {
    judge(p, TP_AFTER, tolerance);
    const double wider = tolerance_for_folding(p, results[TP_AFTER]);
    if (wider <= tolerance || wider > gap / 2) break;
    tolerance = wider;
  }
  for (size_t side = 0; side < 2; side++) judge(p, side, tolerance);
  p->first[TP_AFTER] = where_nans_change(p, results);
  if (!p->first[TP_AFTER]) p->first[TP_AFTER] = origin_of(p, TP_AFTER, results[TP_AFTER]);
  if (!p->first[TP_AFTER]) return NULL;
  p->first[TP_BEFORE] =
      counterpart_of(p, p->first[TP_AFTER], origin_of(p, TP_BEFORE, results[TP_BEFORE]));
  return p;
}
