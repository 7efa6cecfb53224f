#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#endif

typedef struct tp_arena_block {
  struct tp_arena_block *older;
  size_t size;
  alignas(max_align_t) char bytes[];
} block;

enum { SMALLEST_BLOCK = 4096, LARGEST_SHARED_BLOCK = 1 << 20 };

static _Noreturn void out_of_memory(tp_arena *arena) {
  tp_raise(arena->ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
}

static char *add_block(tp_arena *arena, size_t size) {
  block *added = arena->ctx->allocate(arena->ctx->user, sizeof(block) + size);
  if (!added) out_of_memory(arena);
  added->older = arena->blocks;
  added->size = size;
  arena->blocks = added;
  arena->reserved += size;
  ASAN_POISON_MEMORY_REGION(added->bytes, size);
  return added->bytes;
}

void *tp_alloc(tp_arena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) out_of_memory(arena);
  /* Always at least one spare byte: it makes empty allocations distinct and gives ASan a gap. */
  const size_t padded = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);

  char *memory;
  if (arena->next && padded <= (size_t)(arena->end - arena->next)) {
    memory = arena->next;
    arena->next += padded;
  } else {
    size_t shared = arena->reserved < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->reserved;
    if (shared > LARGEST_SHARED_BLOCK) shared = LARGEST_SHARED_BLOCK;
    if (padded > shared / 4) {
      memory = add_block(arena, padded);
    } else {
      memory = add_block(arena, shared);
      arena->next = memory + padded;
      arena->end = memory + shared;
    }
  }
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memset(memory, 0, bytes);
}

void *tp_memdup(tp_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = tp_alloc(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

char *tp_strndup(tp_arena *arena, const char *text, size_t length) {
  char *copy = tp_alloc(arena, length + 1, 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *tp_strdup(tp_arena *arena, const char *text) {
  return tp_strndup(arena, text, strlen(text));
}

void *tp_grow(tp_arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
  if (count < *capacity) return items;
  const size_t larger = count < 4 ? 4 : count * 2;
  void *grown = tp_alloc(arena, larger, size);
  *capacity = larger;
  return count ? memcpy(grown, items, count * size) : grown;
}

void tp_arena_adopt(tp_arena *arena, tp_arena *from) {
  block **end = &from->blocks;
  while (*end) end = &(*end)->older;
  *end = arena->blocks;
  arena->blocks = from->blocks;
  arena->reserved += from->reserved;
  *from = (tp_arena){.ctx = from->ctx};
}

void tp_arena_release(tp_arena *arena) {
  tp_context *ctx = arena->ctx;
  block *next = arena->blocks;
  *arena = (tp_arena){.ctx = ctx};
  while (next) {
    block *released = next;
    next = next->older;
    ASAN_UNPOISON_MEMORY_REGION(released->bytes, released->size);
    ctx->release(ctx->user, released);
  }
}
