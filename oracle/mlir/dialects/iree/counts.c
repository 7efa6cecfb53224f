#include "mlir/dialects/iree/counts.h"

#include "base/text.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/tokens.h"

#include <string.h>

typedef struct {
  tp_parser *p;
  bool is_config;
  const char *name;
  bool has_region;
  tp_count_region found;
} reading;

static void read_generic(reading *r) {
  const tp_operation *op = tp_parse_operation(r->p);
  const tp_attr *name = tp_find_attr(&op->attrs, "function_ref");
  if (!name) name = tp_find_attr(&op->attrs, "sym_name");
  r->name = name ? name->text : NULL;
  r->has_region = op->regions.count && op->regions.items[0]->ops.count;
  if (r->has_region) r->found.body = op->regions.items[0];
}

/* `@name ... {region}`, or for an export `@name ... count(arguments) -> types {region}`. */
static void read_custom(reading *r) {
  tp_parser *p = r->p;
  const size_t end = r->found.text.offset + r->found.text.length;
  while (p->at < end && !tp_peek(p, "@")) tp_skip_token(p);
  r->name = tp_parse_symbol(p);
  while (p->at < end && !r->has_region) {
    r->has_region =
        r->is_config ? tp_peek(p, "{") : tp_accept(p, "count") || tp_accept(p, "workgroups");
    if (r->has_region) break;
    tp_accept(p, "attributes");
    tp_skip_token(p);
  }
  if (!r->has_region) return;
  tp_ssa_list arguments = {0};
  if (!r->is_config) {
    arguments = tp_parse_typed_arguments(p);
    tp_expect(p, "->");
    tp_parse_result_types(p);
  }
  tp_region *body = TP_NEW(p->arena, tp_region);
  tp_parse_block(p, body, &arguments);
  if (!p->unknown_op) r->found.body = body;
}

static void read_op(void *argument) {
  reading *r = argument;
  (tp_peek(r->p, "\"") ? read_generic : read_custom)(r);
}

static bool mentions(tp_loc text, const char *ending) {
  const size_t length = strlen(ending);
  for (TP_EACH_TOKEN(token, text)) {
    const tp_token word = tp_token_content(token);
    if (tp_token_length(word) > length && memcmp(word.end - length, ending, length) == 0)
      return true;
  }
  return false;
}

bool tp_is_pending_count(tp_loc text) {
  return mentions(text, "workgroup_count_from_slice") ||
         mentions(text, "workgroup_count_from_dag_root");
}

static void note_region(tp_parser *p, reading r, size_t start, tp_symbols *symbols) {
  const size_t visible_count = p->visible.count;
  const unsigned depth = p->depth;
  tp_move_to(p, start);
  tp_skip_token(p);
  tp_skip_operation(p);
  r.found.text = tp_since(p, start);
  tp_move_to(p, start);
  p->unknown_op = NULL;
  const tp_status status = tp_protect(p->ctx, read_op, &r);
  if (status != TP_UNSUPPORTED && status != TP_INVALID_INPUT) tp_propagate(p->ctx, status);
  tp_close_scope(p, visible_count);
  p->depth = depth;
  if (!r.name || !r.has_region) return;
  r.found.splits_reduction = mentions(r.found.text, "workgroup_count_split_reduction_modifier");
  r.found.is_pending = tp_is_pending_count(r.found.text);
  symbols->counts.arena = p->arena;
  tp_table_entry *entry = tp_table_entry_for(&symbols->counts, r.name, strlen(r.name));
  r.found.earlier = entry->value;
  entry->value = TP_COPY_ARRAY(p->arena, tp_count_region, &r.found, 1);
}

static bool is_export(tp_token name) {
  return tp_token_is(name, "hal.executable.export") ||
         tp_token_is(name, "stream.executable.export") ||
         tp_token_is(name, "flow.executable.export");
}

void tp_note_count_regions(tp_parser *p, tp_loc text, tp_symbols *symbols) {
  const size_t resume = p->previous_end;
  for (TP_EACH_TOKEN(token, text)) {
    const size_t start = (size_t)(token.start - p->source->text);
    const bool is_whole = start == text.offset;
    const tp_token name = tp_token_content(token);
    const bool is_config = is_whole && tp_token_is(name, "iree_codegen.dispatch_config");
    if (!is_config && !is_export(name)) continue;
    const tp_count_region span = {.first = is_whole ? 0 : start,
                                  .end = is_whole ? SIZE_MAX : text.offset + text.length};
    note_region(p, (reading){p, is_config, .found = span}, start, symbols);
  }
  tp_move_to(p, resume);
}

const tp_count_region *tp_count_region_of(const tp_func *func) {
  for (const tp_symbols *scope = func->symbols; scope; scope = scope->outer)
    for (const tp_count_region *count =
             tp_table_get(&scope->counts, func->name, strlen(func->name));
         count; count = count->earlier)
      if (count->first <= func->text.offset && func->text.offset < count->end) return count;
  return NULL;
}

const char *tp_count_region_text(tp_arena *arena, const tp_count_region *count) {
  const char *text = count->text.source->text + count->text.offset;
  /* Only the dump of a whole file has aliases. */
  bool has_alias = false;
  for (TP_EACH_TOKEN(token, count->text))
    has_alias |= strchr("#!", *token.start) && !memchr(token.start, '.', tp_token_length(token)) &&
                 !tp_is_digit(token.start[1]);
  return has_alias ? tp_canonical_span(arena, count->text)
                   : tp_strndup(arena, text, count->text.length);
}
