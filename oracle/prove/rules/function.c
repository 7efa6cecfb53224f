/* The obligations of a whole function: defined behaviour, shapes, and elements. */
#include "base/text.h"
#include "prove/rules/expanding.h"

static tp_piece expanded_piece(tp_step *step, tp_expansion *x, const tp_requirement *requirement) {
  tp_piece piece = tp_piece_of_requirement(step->core, requirement);
  piece.guard = tp_expand_in(step, x, piece.guard);
  piece.term = tp_expand_in(step, x, piece.term);
  return piece;
}

static const tp_theorem *conclude_about(tp_step *step, tp_expansion *x, const void *subject,
                                        tp_loc loc) {
  tp_leave_context(step, x);
  step->draft.subject = subject;
  step->draft.derivation.loc = loc;
  return tp_conclude_step(step, (tp_goal){0});
}

/* Requirement. One of `after` holds if it is true throughout its scope. `before` is defined, so its
 * own requirements are true at any point of theirs: they may be used as facts, or be refined by
 * this one. */
const tp_theorem *tp_rule_requirement(tp_expansion *x, size_t requirement,
                                      const tp_instance *instances, size_t count) {
  tp_rules *rules = x->rules;
  tp_step step = tp_begin(rules, TP_RULE_REQUIREMENT);
  tp_core *core = step.core;
  if (requirement >= rules->after->requirements.count) return NULL;
  const tp_requirement *subject = &rules->after->requirements.items[requirement];
  const tp_piece wanted = expanded_piece(&step, x, subject);
  const tp_expr *facts = wanted.guard;
  bool holds = false;
  for (size_t i = 0; i < count && !holds; i++) {
    if (instances[i].requirement >= rules->before->requirements.count) return NULL;
    const tp_piece known =
        expanded_piece(&step, x, &rules->before->requirements.items[instances[i].requirement]);
    for (size_t v = 0; v < known.variables.count; v++)
      if (!tp_is_index_in(instances[i].values[v], &wanted.variables)) return NULL;
    if (known.guard->flags & TP_MAY_BE_UNDEFINED) continue;
    const tp_expr *inside = tp_piece_contains(core, &known, instances[i].values);
    const tp_expr *is_true = tp_at_values(core, known.term, &known, instances[i].values);
    holds = tp_shows(&step, wanted.guard, inside, "same-point") &&
            tp_demand(&step, wanted.guard, is_true, wanted.term);
    facts = tp_and(core, facts, tp_implies(core, inside, is_true));
  }
  const tp_expr *claim = tp_and(core, tp_surely_defined(rules, wanted.term), wanted.term);
  facts = tp_with_preconditions(rules, facts, tp_and(core, wanted.guard, claim));
  const bool is_on_constants =
      (wanted.term->flags & (TP_HAS_INPUT_READ | TP_HAS_ARGUMENT_READ)) == TP_HAS_INPUT_READ;
  if (holds || tp_shows(&step, facts, claim, "defined-behaviour") ||
      (is_on_constants && tp_demand(&step, wanted.guard, tp_bool(core, true), wanted.term)))
    return conclude_about(&step, x, subject, subject->loc);
  tp_obstacle(&step, tp_and(core, wanted.guard, tp_not(core, claim)), wanted.term,
              subject->is_limit
                  ? tp_format(core->arena, "it could not be ruled out that %s", subject->violation)
                  : "undefined behaviour could not be ruled out here");
  return NULL;
}

static bool has_one_shape(tp_step *step, tp_expansion *x, const tp_tensor *old,
                          const tp_tensor *new) {
  bool holds = old->rank == new->rank;
  for (size_t i = 0; holds && i < old->rank; i++) {
    const tp_expr *size = tp_expand_in(step, x, old->shape[i]);
    holds = tp_demand(step, tp_bool(step->core, true), size, tp_expand_in(step, x, new->shape[i]));
  }
  return holds || tp_obstacle(step, NULL, NULL, "the shapes were not shown equal");
}

/* Result. One of `after` refines that of `before` if it is the same tensor, or if it has the same
 * shape and its element at any index in bounds refines. */
const tp_theorem *tp_rule_result(tp_expansion *x, size_t result, const tp_expr *const **out_index) {
  tp_rules *rules = x->rules;
  tp_step step = tp_begin(rules, TP_RULE_RESULT);
  tp_core *core = step.core;
  if (result >= rules->before->results.count || result >= rules->after->results.count) return NULL;
  const tp_tensor *old = rules->before->results.items[result],
                  *new = rules->after->results.items[result];
  if (old != new) {
    if (!has_one_shape(&step, x, old, new)) return NULL;
    const tp_expr *const *index = *out_index = tp_indices(core, old->rank, old->shape);
    const tp_expr *facts = tp_expand_in(&step, x, tp_in_bounds(core, old->rank, index, old->shape));
    const tp_expr *before = tp_expand_in(&step, x, tp_read(core, old, index));
    const tp_expr *after = tp_expand_in(&step, x, tp_read(core, new, index));
    before = tp_simplify_given(&step, facts, before);
    if (!tp_demand(&step, facts, before, tp_simplify_given(&step, facts, after))) return NULL;
  }
  return conclude_about(&step, x, &rules->after->results.items[result],
                        rules->after->result_locs.items[result]);
}

static bool use_about(tp_step *step, const tp_theorem *theorem, const void *subject) {
  if (!theorem || theorem->subject != subject) return false;
  tp_use(step, theorem);
  return true;
}

/* Expressions mean what IEEE arithmetic gives, so a flag that allows more is not seen in them. */
static bool adds_no_freedom(tp_step *step) {
  const tp_freedoms *old = &step->rules->before->freedoms, *new = &step->rules->after->freedoms;
  unsigned added = 0;
  for (size_t op = 0; op < TP_OP_COUNT; op++)
    added |= new->some[op] & ~(unsigned)(old->is_seen[op] ? old->some[op] : old->anywhere);
  return !added ||
         tp_obstacle(step, NULL, NULL, "it adds a fastmath flag that allows other results");
}

/* Past a limit `before` may be defined, and is not what it was lowered to. */
static bool stays_within_limits(tp_step *step) {
  const tp_function *before = step->rules->before;
  for (size_t i = 0; i < before->requirements.count; i++) {
    const tp_requirement *limit = &before->requirements.items[i];
    if (!limit->is_limit || limit->excludes_no_input) continue;
    const tp_piece piece = tp_piece_of_requirement(step->core, limit);
    if (!tp_shows(step, piece.guard, piece.term, "within-limits"))
      return tp_obstacle(step, NULL, NULL, "for some inputs, `before` is not modelled");
  }
  return true;
}

/* Function. `after` may replace `before` if each of its requirements holds and each result refines,
 * with nothing supposed and no new kind of fastmath flag. A proof about one op reads only what
 * earlier ops made, so it may rely on the requirements of those. */
const tp_theorem *tp_rule_function(tp_rules *rules, const tp_theorem *const *requirements,
                                   const tp_theorem *const *results) {
  tp_step step = tp_begin(rules, TP_RULE_FUNCTION);
  const tp_function *after = rules->after;
  bool holds = after->results.count == rules->before->results.count && adds_no_freedom(&step) &&
               stays_within_limits(&step);
  for (size_t i = 0; holds && i < after->requirements.count; i++)
    holds = use_about(&step, requirements[i], &after->requirements.items[i]);
  for (size_t i = 0; holds && i < after->results.count; i++)
    holds = use_about(&step, results[i], &after->results.items[i]);
  if (!holds || step.draft.contexts.count || step.draft.derivation.is_conditional) return NULL;
  step.draft.derivation.loc = after->loc;
  return tp_conclude_step(&step, (tp_goal){0});
}
