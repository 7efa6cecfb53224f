/* A loop is written out as a list of numbers, in which whatever it defines (variables, tensors,
 * inner loops) is numbered in the order met, and whatever it only uses keeps its id. Loops with the
 * same list are the same but for names. */
#include "core/same_loop.h"

#include "base/random.h"
#include "base/stack.h"

#include <stdlib.h>

typedef struct {
  tp_core *core;
  size_t first_id; /* Of the loop's own tensors. */
  tp_table numbers, independence, outlines;
  TP_LIST(uint64_t) words;
} listing;

enum { SEEN, NEW, OUTER_TENSOR };

static void put(listing *list, uint64_t word) {
  TP_PUSH(list->core->arena, list->words, word);
}

/* Whether `object` is new, and so must be written out. */
static bool introduce(listing *list, const void *object) {
  tp_table_entry *entry = tp_table_entry_at(&list->numbers, object);
  const bool is_new = !entry->value;
  if (is_new) entry->value = TP_COPY_ARRAY(list->core->arena, size_t, &list->numbers.count, 1);
  put(list, is_new ? NEW : SEEN);
  put(list, *(const size_t *)entry->value);
  tp_check_stack(list->core->ctx);
  return is_new;
}

static bool is_outer(listing *list, const tp_tensor *tensor);

static bool reads_only_outer(listing *list, const tp_expr *expr) {
  if (!(expr->flags & (TP_HAS_COMPUTED_READ | TP_HAS_CARRIED_READ))) return true;
  tp_table_entry *entry = tp_table_entry_at(&list->independence, expr);
  if (!entry->value) {
    tp_check_stack(list->core->ctx);
    bool holds = !expr->tensor || is_outer(list, expr->tensor);
    for (size_t i = 0; holds && i < expr->arg_count; i++)
      holds = reads_only_outer(list, expr->args[i]);
    entry->value = tp_bool(list->core, holds);
  }
  return tp_is_true(entry->value);
}

/* One that the body defines from outer ones alone is interned, and is outer to a later loop. */
static bool is_outer(listing *list, const tp_tensor *tensor) {
  if (tensor->id < list->first_id || !tensor->body) return true;
  return tensor->kind == TP_TENSOR_COMPUTED && tensor->capture_count == 0 &&
         reads_only_outer(list, tensor->body);
}

static uint64_t number_so_far(const listing *list, const void *object) {
  const size_t *number = tp_table_get_at(&list->numbers, object);
  return number ? *number : 0;
}

/* A hash that no name changes. It only orders operands, so a collision costs at most a match. */
static uint64_t outline_of(listing *list, const tp_expr *expr) {
  if (expr->kind == TP_EXPR_VARIABLE)
    return tp_mix(number_so_far(list, expr), (uint64_t)expr->high);
  const uint64_t *known = tp_table_get_at(&list->outlines, expr);
  if (known) return *known;
  tp_check_stack(list->core->ctx);
  uint64_t outline = tp_mix(tp_head_of(expr), (uint64_t)expr->number.integer);
  const tp_tensor *tensor = expr->tensor;
  if (tensor)
    outline = tp_mix(outline, is_outer(list, tensor) ? ~tensor->id : number_so_far(list, tensor));
  for (size_t i = 0; i < expr->arg_count; i++) {
    const uint64_t weight = expr->coefficients ? (uint64_t)expr->coefficients[i] : 0;
    outline += tp_mix(outline_of(list, expr->args[i]), tp_commutes(expr) ? weight : i);
  }
  tp_table_entry_at(&list->outlines, expr)->value =
      TP_COPY_ARRAY(list->core->arena, uint64_t, &outline, 1);
  return outline;
}

typedef struct {
  uint64_t outline;
  size_t position;
} operand;

static int compare_operands(const void *left, const void *right) {
  const operand *a = left, *b = right;
  if (a->outline != b->outline) return a->outline < b->outline ? -1 : 1;
  return a->position < b->position ? -1 : 1;
}

static void put_tensor(listing *list, const tp_tensor *tensor);

/* The core orders operands that commute by age, which differs between two copies of a loop. */
static void put_expr(listing *list, const tp_expr *expr) {
  if (!introduce(list, expr)) return;
  put(list, tp_head_of(expr));
  put(list, (uint64_t)(expr->kind == TP_EXPR_VARIABLE ? expr->high : expr->number.integer));
  put(list, expr->arg_count);
  if (expr->tensor) put_tensor(list, expr->tensor);
  operand *order = TP_NEW_ARRAY(list->core->arena, operand, expr->arg_count);
  for (size_t i = 0; i < expr->arg_count; i++)
    order[i] = (operand){tp_commutes(expr) ? outline_of(list, expr->args[i]) : 0, i};
  if (tp_commutes(expr)) qsort(order, expr->arg_count, sizeof *order, compare_operands);
  for (size_t i = 0; i < expr->arg_count; i++) {
    put_expr(list, expr->args[order[i].position]);
    if (expr->coefficients) put(list, (uint64_t)expr->coefficients[order[i].position]);
  }
}

static void put_loop(listing *list, const tp_loop *loop) {
  if (!introduce(list, loop)) return;
  put(list, loop->outer ? loop->outer->depth : 0);
  for (const tp_scope *scope = loop->outer; scope; scope = scope->outer) {
    put(list, scope->guard != NULL);
    put_expr(list, scope->guard ? scope->guard : scope->variable);
    if (!scope->guard) put_expr(list, scope->extent);
  }
  put_expr(list, loop->counter);
  put_expr(list, loop->trip_count);
  put(list, loop->count);
  for (size_t i = 0; i < loop->count; i++) put_tensor(list, loop->carried[i]);
}

static void put_tensor(listing *list, const tp_tensor *tensor) {
  if (is_outer(list, tensor)) {
    put(list, OUTER_TENSOR);
    put(list, tensor->id);
    return;
  }
  if (!introduce(list, tensor)) return;
  put(list, (uint64_t)tensor->kind << 48 | tensor->capture_count << 16 | tensor->rank);
  for (size_t i = 0; i < tp_param_count(tensor); i++) put_expr(list, tensor->params[i]);
  for (size_t d = 0; d < tensor->rank; d++) put_expr(list, tensor->shape[d]);
  if (tensor->loop) {
    put_loop(list, tensor->loop);
    put_expr(list, tensor->initial);
  }
  put_expr(list, tensor->body);
}

const tp_loop *tp_first_same_loop(tp_core *core, const tp_loop *loop) {
  TP_ASSERT(!loop->outer);
  if (loop->count == 0) return loop;
  listing list = {core,
                  loop->carried[0]->id,
                  {.arena = core->arena},
                  .independence.arena = core->arena,
                  .outlines.arena = core->arena};
  put_loop(&list, loop);
  tp_table_entry *entry =
      tp_table_entry_for(&core->loops, list.words.items, list.words.count * sizeof(uint64_t));
  if (!entry->value) entry->value = loop;
  return entry->value;
}
