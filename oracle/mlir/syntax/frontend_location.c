/* The `loc(...)` that a frontend attached to an op. Its aliases may be defined anywhere in the
 * chunk, so they are looked up only when a report asks. */
#include "base/text.h"
#include "mlir/syntax/module.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

enum { MAX_LENGTH = 400, MAX_ALIAS_DEPTH = 16 };

/* The innermost op around `loc` that has a location. */
static tp_loc location_at(const tp_region *region, tp_loc loc) {
  for (const tp_region *block = region; block; block = block->next) {
    for (size_t i = 0; i < block->ops.count; i++) {
      const tp_operation *op = block->ops.items[i];
      if (loc.offset - op->text.offset >= op->text.length) continue;
      for (size_t r = 0; r < op->regions.count; r++) {
        const tp_loc inner = location_at(op->regions.items[r], loc);
        if (inner.source) return inner;
      }
      return op->location;
    }
  }
  return TP_NOWHERE;
}

static void spell_out(tp_text *out, const tp_table *aliases, const char *text, size_t length,
                      size_t *budget, unsigned depth) {
  const char *const end = text + length;
  while (text < end && out->length<MAX_LENGTH && * budget> 0) {
    const tp_token token = tp_token_at(text);
    if (token.start >= end || token.end == token.start) return;
    --*budget;
    const tp_attr *alias =
        *token.start == '#' ? tp_table_get(aliases, token.start, tp_token_length(token)) : NULL;
    if (token.start > text) tp_append(out, " ");
    if (alias && alias->kind == TP_ATTR_OTHER && depth < MAX_ALIAS_DEPTH)
      spell_out(out, aliases, alias->text, strlen(alias->text), budget, depth + 1);
    else
      tp_append(out, "%.*s",
                (int)(tp_token_length(token) < MAX_LENGTH ? tp_token_length(token) : MAX_LENGTH),
                token.start);
    text = token.end;
  }
}

const char *tp_frontend_location(tp_arena *arena, const tp_func *func, tp_loc loc) {
  const tp_symbols *chunk = func->symbols;
  while (chunk->outer) chunk = chunk->outer;
  tp_loc found = TP_NOWHERE;
  for (size_t i = 0;
       loc.source == func->loc.source && !found.source && i < func->symbols->bodies.count; i++)
    found = location_at(func->symbols->bodies.items[i]->body, loc);
  if (!found.source) return NULL;
  tp_text text = {.arena = arena};
  spell_out(&text, &chunk->aliases, found.source->text + found.offset, found.length,
            &(size_t){4 * (size_t)MAX_LENGTH}, 0);
  return strcmp(tp_text_string(&text), "unknown") == 0 ? NULL : tp_text_string(&text);
}
