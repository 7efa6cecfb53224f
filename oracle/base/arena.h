/* Memory that is released all at once. Allocation raises TP_NO_MEMORY; it never returns NULL. */
#ifndef TP_BASE_ARENA_H
#define TP_BASE_ARENA_H

#include "base/context.h"

/* Start from {.ctx = ctx}. */
typedef struct tp_arena {
  tp_context *ctx;
  struct tp_arena_block *blocks;
  char *next, *end;
  size_t reserved; /* Bytes taken from the context's allocator. */
} tp_arena;

/* Zeroed, and aligned for any type. The product is checked for overflow. */
void *tp_alloc(tp_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *tp_memdup(tp_arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *tp_strndup(tp_arena *arena, const char *text, size_t length);
char *tp_strdup(tp_arena *arena, const char *text);

/* Leaves the arena empty and usable. `arena` may itself lie in the memory released. */
void tp_arena_release(tp_arena *arena);

/* Moves the memory of `from`, which has the same context, to `arena`, and leaves `from` empty. */
void tp_arena_adopt(tp_arena *arena, tp_arena *from);

#define TP_NEW(arena, type) ((type *)tp_alloc(arena, 1, sizeof(type)))
#define TP_NEW_ARRAY(arena, type, count) ((type *)tp_alloc(arena, count, sizeof(type)))
#define TP_COPY_ARRAY(arena, type, items, count)                                                   \
  ((type *)tp_memdup(arena, items, count, sizeof(type)))

/* A growable array. Start from {0}. */
#define TP_LIST(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

/* Appends the last argument, which is evaluated first, so it may itself append to the list. */
#define TP_PUSH(arena, list, ...)                                                                  \
  do {                                                                                             \
    __typeof__(*(list).items) pushed_ = (__VA_ARGS__);                                             \
    (list).items =                                                                                 \
        tp_grow(arena, (list).items, (list).count, &(list).capacity, sizeof(__typeof__(pushed_))); \
    (list).items[(list).count++] = pushed_;                                                        \
  } while (0)

/* Returns `items`, or a larger copy, with room for one more than `count`. */
void *tp_grow(tp_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif
