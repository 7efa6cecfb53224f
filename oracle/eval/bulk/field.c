#include "eval/bulk/field.h"

#include <sys/mman.h>

static void release_pooled(tp_context *ctx, tp_pooled **link) {
  tp_pooled *released = *link;
  *link = released->next;
  ctx->release(ctx->user, released);
}

void tp_bulk_next_block(tp_bulk *bulk) {
  tp_context *ctx = bulk->evaluator->core->ctx;
  bulk->block++;
  bulk->fresh_bytes = 0;
  tp_arena *arena = tp_bulk_arena(bulk);
  arena->ctx = ctx;
  tp_arena_release(arena);
  bulk->remembered[bulk->block % 2] = (tp_table){.arena = arena};
  for (tp_pooled **link = &bulk->pool; *link;)
    if ((*link)->last_block + 3 < bulk->block)
      release_pooled(ctx, link);
    else
      link = &(*link)->next;
}

void tp_bulk_release(tp_bulk *bulk) {
  while (bulk->pool) release_pooled(bulk->evaluator->core->ctx, &bulk->pool);
  tp_arena_release(&bulk->arenas[0]);
  tp_arena_release(&bulk->arenas[1]);
}

/* Page faults otherwise take a fifth of the time. */
static void prefer_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  enum { HUGE_PAGE = 2 << 20 };
  const size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
  if (size >= skipped + HUGE_PAGE)
    (void)madvise(memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
  (void)memory, (void)size;
#endif
}

tp_pooled *tp_bulk_take(tp_bulk *bulk, size_t count, size_t size) {
  enum { HEADER_SIZE = 64 };
  tp_context *ctx = bulk->evaluator->core->ctx;
  size *= count; /* Counts are at most TP_MAX_FIELD_VALUES. */
  bulk->fresh_bytes += size;
  tp_pooled *found = bulk->pool;
  while (found &&
         (found->last_block + 1 >= bulk->block || found->size < size || found->size > 2 * size))
    found = found->next;
  if (!found) {
    found = ctx->allocate(ctx->user, HEADER_SIZE + size);
    if (!found) tp_raise(ctx, TP_NO_MEMORY, TP_NOWHERE, "out of memory");
    prefer_huge_pages((char *)found, size);
    *found = (tp_pooled){.next = bulk->pool, .memory = (char *)found + HEADER_SIZE, .size = size};
    bulk->pool = found;
  }
  found->last_block = bulk->block;
  return found;
}

const tp_axis_range *tp_range_of(const tp_axis_range *scope, const tp_expr *variable) {
  while (scope->variable != variable) scope = scope->outer;
  return scope;
}

const void *tp_bulk_recall(tp_bulk *bulk, const tp_expr *expr, const tp_axis_range *scope,
                           const tp_expr *purpose, tp_table_entry **out_entry) {
  int64_t key[2 + 2 * TP_MAX_AXES] = {(int64_t)expr->id, purpose ? (int64_t)purpose->id : -1};
  for (size_t i = 0; i < expr->free_count; i++) {
    const tp_axis_range *range = tp_range_of(scope, expr->free[i]);
    key[2 + 2 * i] = range->first;
    key[3 + 2 * i] = range->size;
  }
  const size_t size = (2 + 2 * expr->free_count) * sizeof *key;
  *out_entry = tp_table_entry_for(&bulk->remembered[bulk->block % 2], key, size);
  return (*out_entry)->value ? (*out_entry)->value
                             : tp_table_get(&bulk->remembered[(bulk->block + 1) % 2], key, size);
}

size_t tp_axes_count(const tp_axes *axes) {
  size_t count = 1;
  for (size_t i = 0; i < axes->count; i++)
    if (__builtin_mul_overflow(count, axes->ranges[i]->size, &count) || count > TP_MAX_FIELD_VALUES)
      return SIZE_MAX;
  return count;
}

int64_t tp_field_stride(const tp_field *field, const tp_expr *variable) {
  for (size_t i = 0; i < field->rank; i++)
    if (field->variables[i] == variable) return field->strides[i];
  return 0;
}

tp_field *tp_field_new(tp_bulk *bulk, const tp_axes *axes, tp_value **out_values) {
  enum { SMALL_COUNT = 256 };
  tp_field *field = TP_NEW(tp_bulk_arena(bulk), tp_field);
  int64_t count = 1;
  for (size_t i = field->rank = axes->count; i-- > 0; count *= axes->ranges[i]->size) {
    field->variables[i] = axes->ranges[i]->variable;
    field->strides[i] = count;
  }
  /* Small fields are not worth a search of the pool. Later blocks compute them again. */
  if (count > SMALL_COUNT) field->owner = tp_bulk_take(bulk, (size_t)count, sizeof(tp_value));
  field->values = *out_values = field->owner
                                    ? field->owner->memory
                                    : TP_NEW_ARRAY(tp_bulk_arena(bulk), tp_value, (size_t)count);
  bulk->evaluator->steps_left -= count;
  return field;
}

tp_walk_order tp_field_walk(tp_bulk *bulk, const tp_field *field, const tp_axes *axes) {
  const tp_axis_range *last = axes->count ? axes->ranges[axes->count - 1] : NULL;
  tp_walk_order walk = {.row_count = 1,
                        .row_size = last ? (size_t)last->size : 1,
                        .step = last ? tp_field_stride(field, last->variable) : 0};
  int64_t *starts = TP_NEW_ARRAY(tp_bulk_arena(bulk), int64_t, tp_axes_count(axes) / walk.row_size);
  for (size_t axis = last ? axes->count - 1 : 0; axis-- > 0;) {
    const int64_t stride = tp_field_stride(field, axes->ranges[axis]->variable);
    const size_t known = walk.row_count;
    walk.row_count *= (size_t)axes->ranges[axis]->size;
    for (size_t i = known; i < walk.row_count; i++) starts[i] = starts[i - known] + stride;
  }
  walk.row_starts = starts;
  return walk;
}
