#include "mlir/syntax/module.h"

#include "base/file.h"
#include "base/text.h"

#include <string.h>

static const tp_funcs *funcs_named(const tp_module *module, const char *name) {
  return tp_table_get(&module->by_name, name, strlen(name));
}

/* Only named modules count, because printers add and drop an unnamed one at the top. Functions
 * that still tie are told apart by their order. */
static void index_func(tp_module *module, tp_table *ties, tp_func *func) {
  tp_arena *arena = &module->arena;
  tp_table_entry *named = tp_table_entry_for(&module->by_name, func->name, strlen(func->name));
  if (!named->value) named->value = TP_NEW(arena, tp_funcs);
  TP_PUSH(arena, *(tp_funcs *)named->value, func);

  uint64_t modules = 0;
  for (const tp_symbols *scope = func->symbols; scope; scope = scope->outer)
    if (scope->name) modules = modules * 31 + tp_hash_bytes(scope->name, strlen(scope->name));
  const char *place =
      tp_format(arena, "%zu %llx %s", func->chunk, (unsigned long long)modules, func->name);
  tp_table_entry *tie = tp_table_entry_for(ties, place, strlen(place));
  if (!tie->value) tie->value = TP_NEW(arena, size_t);
  func->path = tp_format(arena, "%zu %s", (*(size_t *)tie->value)++, place);
  tp_table_entry_for(&module->by_path, func->path, strlen(func->path))->value = func;
}

static void parse_and_index(tp_module *module, const tp_source *source) {
  tp_parse_file(module, source);
  tp_table ties = {.arena = &module->arena};
  for (size_t i = 0; i < module->funcs.count; i++)
    index_func(module, &ties, module->funcs.items[i]);
}

typedef struct {
  tp_context *ctx;
  const char *name, *text; /* Without `text`, `name` is a path. */
  size_t size;
  tp_module *module;
} loading;

static void load(void *argument) {
  loading *job = argument;
  tp_arena first = {.ctx = job->ctx};
  tp_module *module = job->module = TP_NEW(&first, tp_module);
  tp_arena *arena = &module->arena;
  *module =
      (tp_module){.arena = first, .by_name.arena = arena, .by_path.arena = arena, .vscale = 1};

  if (job->size > TP_MAX_SOURCE_SIZE)
    tp_raise(job->ctx, TP_INVALID_INPUT, TP_NOWHERE, "%s is larger than the limit of %d MiB",
             job->name, TP_MAX_SOURCE_SIZE >> 20);
  const char *text = job->text ? tp_strndup(arena, job->text, job->size)
                               : tp_read_file(arena, job->name, TP_MAX_SOURCE_SIZE, &job->size);
  const char *name = !job->text && strcmp(job->name, "-") == 0 ? "<stdin>" : job->name;
  parse_and_index(module, tp_source_create(arena, name, text, job->size));
}

typedef struct {
  tp_module *module;
  const tp_source *source;
} reparsing;

static void reparse(void *argument) {
  const reparsing *job = argument;
  parse_and_index(job->module, job->source);
}

const tp_func *tp_func_at_vscale(tp_arena *arena, const tp_func *func, int64_t vscale) {
  tp_module *module = TP_NEW(arena, tp_module);
  tp_arena *own = &module->arena;
  *module = (tp_module){
      .arena.ctx = arena->ctx, .by_name.arena = own, .by_path.arena = own, .vscale = vscale};
  const tp_status status = tp_protect(arena->ctx, reparse, &(reparsing){module, func->text.source});
  tp_arena_adopt(arena, own);
  tp_propagate(arena->ctx, status);
  size_t position = 0;
  while (position < module->funcs.count &&
         module->funcs.items[position]->text.offset != func->text.offset)
    position++;
  if (position == module->funcs.count)
    tp_raise(arena->ctx, TP_UNSUPPORTED, func->loc, "it cannot be read for another vscale");
  for (size_t i = 0; i < module->funcs.count; i++)
    module->funcs.items[i]->zeroes_empty = func->zeroes_empty;
  tp_func *found = module->funcs.items[position];
  found->conditions = func->conditions;
  found->condition_count = func->condition_count;
  return found;
}

static tp_status load_module(loading job, tp_module **out_module) {
  const tp_status status = tp_protect(job.ctx, load, &job);
  if (status != TP_OK) tp_module_destroy(job.module);
  *out_module = status == TP_OK ? job.module : NULL;
  return status;
}

tp_status tp_module_parse(tp_context *ctx, const char *name, const char *text, size_t size,
                          tp_module **out_module) {
  return load_module((loading){.ctx = ctx, .name = name, .text = size ? text : "", .size = size},
                     out_module);
}

tp_status tp_module_read(tp_context *ctx, const char *path, tp_module **out_module) {
  return load_module((loading){.ctx = ctx, .name = path}, out_module);
}

void tp_module_destroy(tp_module *module) {
  if (module) tp_arena_release(&module->arena);
}

size_t tp_module_func_count(const tp_module *module) {
  return module->funcs.count;
}

const tp_func *tp_module_func(const tp_module *module, size_t position) {
  return position < module->funcs.count ? module->funcs.items[position] : NULL;
}

const tp_func *tp_module_find(const tp_module *module, const char *name) {
  const tp_funcs *named = funcs_named(module, name);
  return named ? named->items[0] : NULL;
}

static bool are_named_alike(const tp_symbols *a, const tp_symbols *b) {
  while (a && !a->name) a = a->outer;
  while (b && !b->name) b = b->outer;
  return a && b ? strcmp(a->name, b->name) == 0 && are_named_alike(a->outer, b->outer) : a == b;
}

/* A pass may rename the function of an executable, since it is reached through an export. That is
 * known for sure where it is the only one in it, before and after. */
static const tp_func *renamed(const tp_module *module, const tp_func *func) {
  if (!func->is_nested || func->symbols->bodies.count != 1) return NULL;
  const tp_func *found = NULL;
  for (size_t i = 0; i < module->funcs.count; i++) {
    const tp_func *other = module->funcs.items[i];
    if (!other->is_nested || other->chunk != func->chunk ||
        !are_named_alike(other->symbols, func->symbols))
      continue;
    if (found) return NULL;
    found = other;
  }
  return found;
}

const tp_func *tp_module_counterpart(const tp_module *module, const tp_func *func) {
  const tp_funcs *named = funcs_named(module, func->name);
  if (!named) return renamed(module, func);
  if (named->count == 1 && funcs_named(func->module, func->name)->count == 1)
    return named->items[0];
  return tp_table_get(&module->by_path, func->path, strlen(func->path));
}

const char *tp_func_name(const tp_func *func) {
  return func->name;
}

size_t tp_func_chunk(const tp_func *func) {
  return func->chunk;
}

size_t tp_func_line(const tp_func *func) {
  return tp_loc_line(func->loc);
}

bool tp_func_is_private(const tp_func *func) {
  return func->is_private;
}

const tp_func *tp_find_callee(const tp_func *func, const char *name) {
  const tp_func *callee = tp_table_get(&func->symbols->funcs, name, strlen(name));
  if (callee) return callee->body ? callee : NULL;
  /* A line of dashes between two top-level functions may be meant as a comment, not a split. */
  const tp_funcs *named = funcs_named(func->module, name);
  return named && named->count == 1 && !func->symbols->outer && !named->items[0]->symbols->outer
             ? named->items[0]
             : NULL;
}

const tp_loc *tp_find_resource(const tp_func *func, const char *name) {
  const tp_symbols *chunk = func->symbols;
  while (chunk->outer) chunk = chunk->outer;
  return tp_table_get(&chunk->resources, name, strlen(name));
}

const tp_global *tp_find_global(const tp_func *func, const char *name) {
  return tp_table_get(&func->symbols->globals, name, strlen(name));
}
