#include "maps/fixtures.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef union block {
  struct {
    union block *previous, *next;
  };
  max_align_t alignment;
} block;

static block blocks = {.previous = &blocks, .next = &blocks};

static void *allocate(void *user, size_t size) {
  (void)user;
  block *added = calloc(1, sizeof(block) + size);
  if (!added) abort();
  *added = (block){.previous = &blocks, .next = blocks.next};
  blocks.next = blocks.next->previous = added;
  return added + 1;
}

static void release(void *user, void *memory) {
  (void)user;
  block *removed = (block *)memory - 1;
  removed->previous->next = removed->next;
  removed->next->previous = removed->previous;
  free(removed);
}

tp_context *context(void) {
  static tp_context *ctx;
  if (!ctx && tp_context_create_with_allocator(allocate, release, NULL, &ctx) != TP_OK) abort();
  return ctx;
}

int release_fixtures(int failures) {
  for (block *at = blocks.next, *next; at != &blocks; at = next) {
    next = at->next;
    free(at);
  }
  return failures;
}

const char *last_message(void) {
  return tp_diagnostic_message(tp_context_diagnostic(context()));
}

const char *formatted(const char *format, ...) {
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  char *text = allocate(NULL, size);
  (void)vsnprintf(text, size, format, again);
  va_end(again);
  va_end(arguments);
  return text;
}

const char *list_text(const int64_t *values, size_t count) {
  const char *text = "";
  for (size_t i = 0; i < count; i++)
    text = formatted("%s%s%s", text, i ? "," : "",
                     values[i] == TP_DYNAMIC ? "?" : formatted("%" PRId64, values[i]));
  return text;
}

const char *loops_text(uint64_t loops) {
  const char *text = "";
  for (int i = 0; i < 64; i++)
    if (loops >> i & 1) text = formatted("%s%d", text, i);
  return text;
}

const tp_map *map_of(const char *text) {
  tp_map *map;
  assert_ok(tp_map_parse(context(), text, &map));
  return map;
}

tp_nest *nest_of(const char *text, const char *iterators) {
  const int dims_length = (int)strcspn(text, "[:");
  const int symbols_length = (int)strcspn(text, ":") - dims_length;
  const tp_map *maps[8];
  size_t count = 0;
  for (const char *at = strchr(text, ':'); at; at = strchr(at + 1, ';'))
    maps[count++] = map_of(formatted("(%.*s)%.*s -> (%.*s)", dims_length, text, symbols_length,
                                     text + dims_length, (int)strcspn(at + 1, ";"), at + 1));
  tp_iterator types[TP_MAP_MAX_DIMS];
  for (size_t i = 0; iterators && iterators[i]; i++)
    types[i] = iterators[i] == 'p' ? TP_PARALLEL : iterators[i] == 'r' ? TP_REDUCTION : TP_WINDOW;
  tp_nest *nest;
  assert_ok(tp_nest_create(context(), maps, count, iterators ? types : NULL, &nest));
  return nest;
}

const tp_operand_type *types_of(const char *at) {
  tp_operand_type *types = allocate(NULL, 4 * sizeof *types);
  for (tp_operand_type *type = types; *at; type++) {
    int64_t *shape = allocate(NULL, 16 * sizeof *shape);
    for (; strchr("?-0123456789", *at); at += strcspn(at, "x") + 1)
      shape[type->rank++] = *at == '?' ? TP_DYNAMIC : strtoll(at, NULL, 10);
    type->shape = shape;
    type->element = tp_dtype_from_name(at, strcspn(at, " "));
    at += strcspn(at, " ");
    at += strspn(at, " ");
  }
  return types;
}
