#include "eval/requirements.h"

#include "base/text.h"

#include <string.h>

typedef struct {
  tp_evaluator *evaluator;
  const tp_requirement *requirement;
  const tp_scope **levels; /* Outermost first. */
  size_t depth;
} search;

static bool matters(const search *s, size_t level) {
  const tp_expr *variable = s->levels[level]->variable;
  for (size_t inner = level + 1; inner < s->depth; inner++) {
    const tp_scope *scope = s->levels[inner];
    if (tp_uses(scope->guard ? scope->guard : scope->extent, variable)) return true;
  }
  return tp_uses(s->requirement->condition, variable);
}

static tp_definedness check_condition(tp_evaluator *evaluator, const tp_expr *condition) {
  const tp_value holds = tp_evaluate(evaluator, condition);
  if (holds.state == TP_VALUE_UNKNOWN) return TP_MAYBE_DEFINED;
  return !holds.state && holds.number.integer ? TP_DEFINED : TP_VIOLATED;
}

static tp_definedness check_from(const search *s, size_t level) {
  if (level == s->depth) return check_condition(s->evaluator, s->requirement->condition);
  const tp_scope *scope = s->levels[level];
  const tp_value limit = tp_evaluate(s->evaluator, scope->guard ? scope->guard : scope->extent);
  if (limit.state) return TP_MAYBE_DEFINED;
  if (scope->guard) return limit.number.integer ? check_from(s, level + 1) : TP_DEFINED;

  const int64_t extent = limit.number.integer;
  const int64_t count = extent <= 0 ? 0 : matters(s, level) ? extent : 1;
  tp_definedness outcome = TP_DEFINED;
  for (int64_t step = 0; step < count; step++) {
    if (--s->evaluator->steps_left < 0) return TP_MAYBE_DEFINED;
    /* Faults gather at the ends, so the last point comes second. */
    tp_bind_variable(s->evaluator, scope->variable,
                     step == 0   ? 0
                     : step == 1 ? count - 1
                                 : step - 1);
    const tp_definedness inner = check_from(s, level + 1);
    if (inner == TP_VIOLATED) return inner;
    if (inner == TP_MAYBE_DEFINED) outcome = inner;
  }
  return outcome;
}

tp_definedness tp_check_requirement(tp_evaluator *evaluator, const tp_requirement *requirement) {
  const tp_scope *few[16];
  search s = {evaluator, requirement, few, requirement->scope ? requirement->scope->depth : 0};
  if (s.depth > TP_COUNT(few))
    s.levels = TP_NEW_ARRAY(evaluator->core->arena, const tp_scope *, s.depth);
  size_t at = s.depth;
  for (const tp_scope *scope = requirement->scope; at > 0; scope = scope->outer)
    s.levels[--at] = scope;
  const tp_definedness found = check_from(&s, 0);
  return found == TP_VIOLATED && requirement->is_limit ? TP_MAYBE_DEFINED : found;
}

tp_definedness tp_check_requirements(tp_evaluator *evaluator, const tp_function *function,
                                     const tp_requirement **out_violated) {
  tp_definedness outcome = TP_DEFINED;
  for (size_t i = 0; i < function->requirements.count; i++) {
    *out_violated = &function->requirements.items[i];
    const tp_definedness found = tp_check_requirement(evaluator, *out_violated);
    if (found == TP_VIOLATED) return found;
    if (found == TP_MAYBE_DEFINED) outcome = found;
  }
  *out_violated = NULL;
  return outcome;
}

static bool is_in_scope(tp_evaluator *evaluator, const tp_scope *scope) {
  if (!scope) return true;
  if (!is_in_scope(evaluator, scope->outer)) return false;
  if (scope->guard) return check_condition(evaluator, scope->guard) == TP_DEFINED;
  const tp_value extent = tp_evaluate(evaluator, scope->extent);
  const int64_t value = tp_evaluate(evaluator, scope->variable).number.integer;
  return !extent.state && value >= 0 && value < extent.number.integer;
}

bool tp_is_violated_here(tp_evaluator *evaluator, const tp_requirement *requirement) {
  return !requirement->is_limit && is_in_scope(evaluator, requirement->scope) &&
         check_condition(evaluator, requirement->condition) == TP_VIOLATED;
}

const char *tp_describe_violation(tp_evaluator *evaluator, const tp_requirement *requirement) {
  tp_text text = {.arena = evaluator->core->arena};
  const char *rest = requirement->violation;
  const tp_expr *const *shown = requirement->shown;
  for (const char *hole; (hole = strstr(rest, "{}")); rest = hole + 2, shown++) {
    const tp_value value = tp_evaluate(evaluator, *shown);
    char number[TP_NUMBER_TEXT_SIZE];
    tp_number_text((*shown)->type, value.number, number);
    tp_append(&text, "%.*s%s", (int)(hole - rest), rest, value.state ? "(undefined)" : number);
  }
  tp_append(&text, "%s", rest);
  return tp_text_string(&text);
}
