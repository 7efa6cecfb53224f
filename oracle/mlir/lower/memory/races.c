/* For each pair of accesses, the scope of the second is entered again with new variables, and the
 * two must not meet unless the counters agree. A trial visits every pair of points, so counters
 * that plainly must agree for the accesses to meet, as with tiles, are not doubled. */
#include "mlir/lower/memory/races.h"

#include "base/text.h"
#include "core/rewrite.h"
#include "core/sum.h"

#include <string.h>

const tp_expr *tp_at_second(tp_core *core, const tp_meeting *other, const tp_expr *expr) {
  return tp_substitute(core, expr, other->variables.items, other->values.items,
                       other->variables.count);
}

/* Enters the part of `scope` that lies within the loop, but for the counters that are `shared`. */
static void enter_twin(tp_lowering *l, const tp_parallel_loop *loop, const tp_scope *scope,
                       const tp_exprs *shared, tp_meeting *other) {
  if (scope == loop->outer) return;
  enter_twin(l, loop, scope->outer, shared, other);
  if (scope->guard) {
    tp_enter_guard(l->function, tp_at_second(l->core, other, scope->guard));
  } else if (!tp_exprs_contain(shared, scope->variable)) {
    const tp_expr *extent = tp_at_second(l->core, other, scope->extent),
                  *variable = tp_variable(l->core, extent);
    tp_enter_range(l->function, variable, extent);
    TP_PUSH(l->arena, other->variables, scope->variable);
    TP_PUSH(l->arena, other->values, variable);
  }
}

/* Whether `distance` is k * (counter - its twin) plus something that stays below k. */
static bool separates(tp_core *core, const tp_expr *distance, const tp_expr *counter,
                      const tp_expr *its_twin) {
  const int64_t pitch = tp_coefficient(distance, counter);
  if (pitch == 0 || pitch == INT64_MIN) return false;
  const tp_expr *rest = tp_add_scaled(core, distance, tp_sub(core, counter, its_twin), -pitch);
  const int64_t width = pitch < 0 ? -pitch : pitch;
  return rest->low > -width && rest->high < width;
}

static bool share_one_more(tp_lowering *l, const tp_parallel_loop *loop, const tp_access *a,
                           const tp_access *b, const tp_meeting *other, tp_exprs *shared) {
  tp_core *core = l->core;
  const size_t known = shared->count;
  for (size_t d = 0; d < a->allocation->whole->rank; d++) {
    const tp_expr *distance = tp_sub(core, a->at[d], tp_at_second(core, other, b->at[d]));
    for (size_t i = 0; i < loop->rank; i++) {
      const tp_expr *counter = loop->counters[i];
      if (counter->high == 0 ||
          separates(core, distance, counter, tp_at_second(core, other, counter)))
        tp_exprs_add(core, shared, counter);
    }
  }
  return shared->count > known;
}

static void append_holes(tp_text *text, size_t count, const char *brackets) {
  for (size_t i = 0; i < count; i++)
    tp_append(text, "%.*s{}%.*s", i ? 2 : *brackets != 0, i ? ", " : brackets,
              i + 1 == count && *brackets, brackets + 1);
}

static const char *describe(tp_lowering *l, const tp_parallel_loop *loop, const tp_access *a,
                            const tp_access *b) {
  static const char *const verbs[] = {
      [TP_READS] = "reads", [TP_WRITES] = "writes", [TP_UPDATES_ATOMICALLY] = "updates"};
  const char *brackets = loop->rank > 1 ? "()" : "\0";
  tp_text text = {.arena = l->arena};
  const char *noun = loop->noun ? loop->noun : "iteration";
  tp_append(&text, "two %ss race: %s ", noun, noun);
  append_holes(&text, loop->rank, brackets);
  tp_append(&text, " %s %s", verbs[a->kind], a->allocation->name);
  append_holes(&text, a->allocation->whole->rank, "[]");
  tp_append(&text, " here, and %s ", noun);
  append_holes(&text, loop->rank, brackets);
  tp_append(&text, " %s it on line %zu", verbs[b->kind], tp_loc_line(b->loc));
  return tp_text_string(&text);
}

tp_meeting tp_enter_meeting(tp_lowering *l, const tp_parallel_loop *loop, const tp_access *first,
                            const tp_access *second, tp_exprs shared) {
  tp_core *core = l->core;
  const size_t most_shared = shared.count + loop->rank;
  tp_meeting meeting;
  do {
    l->function->scope = first->scope;
    meeting = (tp_meeting){.first = first, .second = second};
    enter_twin(l, loop, second->scope, &shared, &meeting);
  } while (shared.count < most_shared && share_one_more(l, loop, first, second, &meeting, &shared));

  const tp_expr *meet = tp_bool(core, !loop->rank);
  for (size_t i = 0; i < loop->rank; i++) {
    const tp_expr *counter = loop->counters[i];
    meet = tp_or(core, meet,
                 tp_not(core, tp_eq(core, counter, tp_at_second(core, &meeting, counter))));
  }
  for (size_t d = 0; !tp_is_false(meet) && d < first->allocation->whole->rank; d++)
    meet =
        tp_and(core, meet, tp_eq(core, first->at[d], tp_at_second(core, &meeting, second->at[d])));
  meeting.happens = meet;
  return meeting;
}

void tp_forbid_meeting(tp_lowering *l, const tp_parallel_loop *loop, const tp_meeting *meeting,
                       const tp_expr *races) {
  if (tp_is_false(races)) return;
  const tp_access *a = meeting->first;
  tp_exprs shown = {0};
  for (size_t i = 0; i < loop->rank; i++) TP_PUSH(l->arena, shown, loop->values[i]);
  for (size_t d = 0; d < a->allocation->whole->rank; d++) TP_PUSH(l->arena, shown, a->at[d]);
  for (size_t i = 0; i < loop->rank; i++)
    TP_PUSH(l->arena, shown, tp_at_second(l->core, meeting, loop->values[i]));
  l->core->loc = a->loc;
  tp_require_showing(l->function, tp_not(l->core, races), describe(l, loop, a, meeting->second),
                     shown.items);
}

bool tp_may_conflict(const tp_access *a, const tp_access *b) {
  const bool commute = a->kind == b->kind && a->kind != TP_WRITES && a->combiner == b->combiner,
             is_done = b < a && b->kind != TP_READS;
  return a->kind != TP_READS && a->allocation == b->allocation && !is_done && !commute;
}

void tp_require_no_race(tp_lowering *l, const tp_parallel_loop *loop) {
  const tp_scope *scope = l->function->scope;
  const tp_loc loc = l->core->loc;
  const tp_access *accesses = l->memory->accesses.items;
  for (size_t i = loop->first_access; i < l->memory->accesses.count; i++) {
    const tp_access *a = &accesses[i];
    if (a->kind == TP_READS || a->allocation->id >= loop->first_allocation) continue;
    const bool is_copied = loop->has_own_stacks && tp_is_workgroups_own(a->allocation);
    if (is_copied && a->allocation->is_scattered) continue;
    const bool will_be_copied = loop->is_over_threads && a->allocation->storage == TP_ON_STACK &&
                                !a->allocation->is_in_workgroup;
    for (size_t j = loop->first_access; j < l->memory->accesses.count; j++) {
      const tp_access *b = &accesses[j];
      tp_spend(l->core, 1);
      if (!tp_may_conflict(a, b)) continue;
      const tp_meeting meeting = tp_enter_meeting(l, loop, a, b, (tp_exprs){0});
      if (is_copied)
        tp_limit(l->function, tp_not(l->core, meeting.happens),
                 "workgroups change their copies of memory that was filled before the loop");
      else if (will_be_copied)
        tp_limit(l->function, tp_not(l->core, meeting.happens),
                 "iterations meet on a stack that each thread will have for itself");
      else
        tp_forbid_meeting(l, loop, &meeting, meeting.happens);
    }
  }
  l->function->scope = scope;
  l->core->loc = loc;
}
