#include "verify/callers.h"

#include "mlir/syntax/ir.h"
#include "mlir/syntax/tokens.h"

typedef TP_LIST(const tp_func *) func_list;

/* From the text, since a body with an unknown op may not have been read to its end. */
static func_list privates_named_in(tp_arena *arena, const tp_func *caller) {
  func_list named = {0};
  for (TP_EACH_TOKEN(token, caller->text)) {
    if (*token.start != '@') continue;
    const tp_token name = tp_token_content(token);
    const tp_func *callee =
        tp_find_callee(caller, tp_strndup(arena, name.start, tp_token_length(name)));
    if (callee && callee != caller && callee->is_private && !callee->is_nested)
      TP_PUSH(arena, named, callee);
  }
  return named;
}

/* The functions that nothing calls are judged, and those that they reach are not. What is left
 * are private functions that only call each other, and they are judged too. */
const bool *tp_find_called_privates(tp_arena *arena, const tp_module *module) {
  const size_t count = tp_module_func_count(module);
  bool *is_reached = TP_NEW_ARRAY(arena, bool, count), has_privates = false;
  for (size_t i = 0; i < count; i++) has_privates |= tp_module_func(module, i)->is_private;
  if (!has_privates) return is_reached;

  tp_table callees_of = {.arena = arena}, called = {.arena = arena}, reached = {.arena = arena};
  func_list *callees = TP_NEW_ARRAY(arena, func_list, count), pending = {0};
  for (size_t i = 0; i < count; i++) {
    callees[i] = privates_named_in(arena, tp_module_func(module, i));
    tp_table_entry_at(&callees_of, tp_module_func(module, i))->value = &callees[i];
    for (size_t k = 0; k < callees[i].count; k++)
      tp_table_entry_at(&called, callees[i].items[k])->value = module;
  }
  for (size_t i = 0; i < count; i++)
    if (!tp_table_get_at(&called, tp_module_func(module, i)))
      TP_PUSH(arena, pending, tp_module_func(module, i));
  while (pending.count) {
    const func_list *next = tp_table_get_at(&callees_of, pending.items[--pending.count]);
    for (size_t k = 0; next && k < next->count; k++) {
      tp_table_entry *entry = tp_table_entry_at(&reached, next->items[k]);
      if (!entry->value) TP_PUSH(arena, pending, next->items[k]);
      entry->value = module;
    }
  }
  for (size_t i = 0; i < count; i++)
    is_reached[i] = tp_table_get_at(&reached, tp_module_func(module, i)) != NULL;
  return is_reached;
}
