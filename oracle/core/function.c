#include "core/function.h"

#include <stdarg.h>
#include <string.h>

static void enter(tp_function *function, tp_scope scope) {
  scope.outer = function->scope;
  scope.depth = scope.outer ? scope.outer->depth + 1 : 1;
  function->scope = TP_COPY_ARRAY(function->core->arena, tp_scope, &scope, 1);
}

void tp_enter_range(tp_function *function, const tp_expr *variable, const tp_expr *extent) {
  enter(function, (tp_scope){.variable = variable, .extent = extent});
}

void tp_enter_guard(tp_function *function, const tp_expr *guard) {
  enter(function, (tp_scope){.guard = guard});
}

void tp_leave(tp_function *function) {
  function->scope = function->scope->outer;
}

static bool is_required_already(tp_function *function, const tp_expr *condition) {
  function->required.arena = function->core->arena;
  for (const tp_scope *scope = function->scope;; scope = scope->outer) {
    const void *key[] = {scope, condition};
    if (tp_table_get(&function->required, key, sizeof key)) return true;
    if (!scope) break;
  }
  const void *key[] = {function->scope, condition};
  tp_table_entry_for(&function->required, key, sizeof key)->value = condition;
  return false;
}

void tp_require_showing(tp_function *function, const tp_expr *condition, const char *violation,
                        const tp_expr *const *shown) {
  if (tp_is_true(condition) || is_required_already(function, condition)) return;
  TP_PUSH(function->core->arena, function->requirements,
          (tp_requirement){.scope = function->scope,
                           .condition = condition,
                           .loc = function->core->loc,
                           .violation = violation,
                           .shown = shown});
}

void tp_require(tp_function *function, const tp_expr *condition, const char *violation, ...) {
  if (tp_is_true(condition)) return;
  size_t count = 0;
  for (const char *at = violation; (at = strstr(at, "{}")); at++) count++;
  const tp_expr **shown = TP_NEW_ARRAY(function->core->arena, const tp_expr *, count);
  va_list arguments;
  va_start(arguments, violation);
  for (size_t i = 0; i < count; i++) shown[i] = va_arg(arguments, const tp_expr *);
  va_end(arguments);
  tp_require_showing(function, condition, violation, shown);
}

void tp_limit(tp_function *function, const tp_expr *condition, const char *violation) {
  const size_t count = function->requirements.count;
  tp_require_showing(function, condition, violation, NULL);
  if (function->requirements.count > count) function->requirements.items[count].is_limit = true;
}

const char *tp_without_holes(tp_arena *arena, const char *text) {
  char *copy = tp_strdup(arena, text);
  for (char *at = copy; (at = strstr(at, "{}"));) {
    at[0] = '(';
    at[1] = ')';
  }
  return copy;
}

const tp_expr *tp_withdraw_requirements(tp_function *function, size_t first) {
  tp_core *core = function->core;
  const tp_expr *all = tp_bool(core, true);
  while (function->requirements.count > first) {
    const tp_requirement *last = &function->requirements.items[--function->requirements.count];
    const void *key[] = {last->scope, last->condition};
    tp_table_entry_for(&function->required, key, sizeof key)->value = NULL;
    const tp_expr *holds = last->condition;
    for (const tp_scope *scope = last->scope; scope != function->scope; scope = scope->outer)
      holds = scope->guard ? tp_select(core, scope->guard, holds, tp_bool(core, true))
                           : tp_reduce(core, TP_OP_AND, scope->variable, scope->extent, holds);
    /* A select, because each may rely on those before it. */
    all = tp_select(core, holds, all, tp_bool(core, false));
  }
  return all;
}

bool tp_scope_encloses(const tp_scope *outer, const tp_scope *inner) {
  while (outer && inner && inner->depth > outer->depth) inner = inner->outer;
  return !outer || inner == outer;
}

const tp_expr *tp_scope_condition(tp_core *core, const tp_scope *scope) {
  const tp_expr *condition = tp_bool(core, true);
  for (; scope; scope = scope->outer)
    condition = tp_and(core, condition,
                       scope->guard ? scope->guard : tp_lt(core, scope->variable, scope->extent));
  return condition;
}

const tp_definition *tp_definition_of(const tp_function *function, const tp_tensor *tensor) {
  for (size_t i = 0; i < function->definitions.count; i++) {
    const tp_tensor *made = function->definitions.items[i].tensor;
    const bool is_its_view = tensor->loop && made->body && made->body->kind == TP_EXPR_READ &&
                             made->body->tensor == tensor;
    if (made == tensor || is_its_view) return &function->definitions.items[i];
  }
  return NULL;
}

void tp_note_assumption(tp_function *function, const char *sentence) {
  for (size_t i = 0; i < function->assumptions.count; i++)
    if (strcmp(function->assumptions.items[i], sentence) == 0) return;
  TP_PUSH(function->core->arena, function->assumptions, sentence);
}
