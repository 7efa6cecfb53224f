/* The loops that convert-scf-to-cf leaves, as loops again.
 *
 * Such a loop is a run of blocks. The first only compares one of its arguments with a bound, and
 * goes on or leaves. The last adds a step to that argument, and branches back. Nothing else enters
 * or leaves the run. It becomes one block that holds a loop op; any other cycle stays as it is. */
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/elementwise.h"

#include <string.h>

typedef TP_LIST(tp_region *) blocks;

typedef struct {
  tp_arena *arena;
  tp_table positions;                 /* Of the blocks in the text, by label. */
  tp_table definitions, last_use;     /* The position of a block, by value. */
  const size_t *position;             /* Of the block being surveyed. */
  size_t *first_source, *last_source; /* Among the blocks that branch to each. */
} survey;

static const tp_operation *last_op(const tp_region *block) {
  return block->ops.count ? block->ops.items[block->ops.count - 1] : NULL;
}

static bool is_named(const tp_operation *op, const char *name) {
  return op && strcmp(op->name, name) == 0;
}

/* SIZE_MAX if there is no such block. */
static size_t position_of(const survey *s, tp_loc label) {
  const size_t *found =
      tp_table_get(&s->positions, label.source->text + label.offset, label.length);
  return found ? *found : SIZE_MAX;
}

static size_t block_of(const tp_table *table, const tp_ssa *value) {
  const size_t *found = tp_table_get_at(table, value);
  return found ? *found : 0;
}

static void note_values(const tp_operation *op, void *user) {
  survey *s = user;
  for (size_t i = 0; i < op->operands.count; i++)
    tp_table_entry_at(&s->last_use, op->operands.items[i])->value = s->position;
  for (size_t i = 0; i < op->results.count; i++)
    tp_table_entry_at(&s->definitions, op->results.items[i])->value = s->position;
}

static survey survey_of(tp_arena *arena, const blocks *all) {
  const tp_table empty = {.arena = arena};
  survey s = {arena,
              empty,
              empty,
              empty,
              .first_source = TP_NEW_ARRAY(arena, size_t, all->count),
              .last_source = TP_NEW_ARRAY(arena, size_t, all->count)};
  for (size_t b = 0; b < all->count; b++) {
    const tp_region *block = all->items[b];
    s.position = TP_COPY_ARRAY(arena, size_t, &b, 1);
    s.first_source[b] = SIZE_MAX;
    if (b)
      tp_table_entry_for(&s.positions, block->label.source->text + block->label.offset,
                         block->label.length)
          ->value = s.position;
    for (size_t i = 0; i < block->arguments.count; i++)
      tp_table_entry_at(&s.definitions, block->arguments.items[i])->value = s.position;
    tp_walk_ops(block, note_values, &s);
  }
  for (size_t b = 0; b < all->count; b++) {
    const tp_operation *last = last_op(all->items[b]);
    for (size_t i = 0; last && i < last->successors.count; i++) {
      const size_t target = position_of(&s, last->successors.items[i]);
      if (target == SIZE_MAX) continue;
      if (b < s.first_source[target]) s.first_source[target] = b;
      s.last_source[target] = b;
    }
  }
  return s;
}

/* The parts of one loop. */
typedef struct {
  const tp_region *header;
  const tp_operation *test, *fork, *increment, *back;
  size_t counter;      /* Among the header's arguments. */
  size_t onward_count; /* Of the fork's operands that go into the body. */
  const tp_ssa *step;
} counted_loop;

enum { SIGNED_LESS = 2, UNSIGNED_LESS = 6 };

static bool find_header(const survey *s, counted_loop *loop) {
  const tp_region *header = loop->header;
  if (header->ops.count != 2) return false;
  const tp_operation *test = loop->test = header->ops.items[0],
                     *fork = loop->fork = header->ops.items[1];
  const tp_attr *predicate = tp_find_attr(&test->attrs, "predicate");
  if (!is_named(test, "arith.cmpi") || test->operands.count != 2 || !predicate ||
      (predicate->number.integer != SIGNED_LESS && predicate->number.integer != UNSIGNED_LESS) ||
      !is_named(fork, "cf.cond_br") || fork->successors.count != 2 || !fork->operands.count ||
      fork->operands.items[0]->producer != test)
    return false;
  const tp_integers segments = tp_get_integers(s->arena, fork, "operandSegmentSizes");
  if (segments.count != 3 || (uint64_t)segments.items[1] >= fork->operands.count) return false;
  loop->onward_count = (size_t)segments.items[1];
  while (loop->counter < header->arguments.count &&
         header->arguments.items[loop->counter] != test->operands.items[0])
    loop->counter++;
  for (size_t i = 1; i < fork->operands.count; i++) {
    const bool leaves = i > loop->onward_count;
    if (fork->operands.items[i] == fork->operands.items[0] ||
        (leaves && fork->operands.items[i] == test->operands.items[0]))
      return false;
  }
  return loop->counter < header->arguments.count;
}

static bool counts_unsigned(const counted_loop *loop) {
  return tp_find_attr(&loop->test->attrs, "predicate")->number.integer == UNSIGNED_LESS;
}

static bool find_step(const survey *s, counted_loop *loop) {
  if (!is_named(loop->back, "cf.br") || loop->back->operands.count != loop->header->arguments.count)
    return false;
  const tp_ssa *counter = loop->test->operands.items[0];
  const tp_operation *sum = loop->increment = loop->back->operands.items[loop->counter]->producer;
  if (!is_named(sum, "arith.addi") || sum->operands.count != 2) return false;
  /* The loop op that replaces the sum keeps no other promise than that of a signed counter. */
  if (tp_has_overflow_flag(s->arena->ctx, sum, "nuw") ||
      (counts_unsigned(loop) && tp_has_overflow_flag(s->arena->ctx, sum, "nsw")))
    return false;
  loop->step = sum->operands.items[sum->operands.items[0] == counter];
  return sum->operands.items[0] == counter || sum->operands.items[1] == counter;
}

/* `open` holds the loop's blocks from `first` on. In the text they run from `start` to `end`. */
static bool is_closed(const survey *s, const counted_loop *loop, const blocks *open, size_t first,
                      size_t start, size_t end) {
  const size_t exit = position_of(s, loop->fork->successors.items[1]);
  bool holds = (exit < start || exit > end) && s->last_source[start] == end &&
               position_of(s, loop->fork->successors.items[0]) == start + 1 &&
               block_of(&s->last_use, loop->fork->operands.items[0]) == start &&
               block_of(&s->last_use, loop->test->operands.items[0]) <= end &&
               block_of(&s->definitions, loop->test->operands.items[1]) < start &&
               block_of(&s->definitions, loop->step) < start;
  for (size_t b = first + 1; holds && b < open->count; b++) {
    const size_t own = position_of(s, open->items[b]->label);
    const tp_operation *last = last_op(open->items[b]);
    holds = last && last->successors.count && s->first_source[own] >= start &&
            s->last_source[own] <= end;
    for (size_t i = 0; holds && b + 1 < open->count && i < last->successors.count; i++) {
      const size_t target = position_of(s, last->successors.items[i]);
      holds = start < target && target <= end;
    }
  }
  return holds;
}

/* Unlike scf.for, the branches are defined for any step, and without `nsw` past a wrap too. */
static void lower_counted_loop(tp_lowering *l, const tp_operation *op) {
  const tp_range range = tp_range_of_for(l, op);
  tp_limit(l->function, tp_lt(l->core, tp_index(l->core, 0), range.step),
           "a loop made of branches has a step that is not positive");
  const size_t first = l->function->requirements.count;
  tp_trip_count(l, range);
  for (size_t i = first; op->def->code && i < l->function->requirements.count; i++)
    l->function->requirements.items[i].is_limit = true;
  tp_lower_loop(l, op, range, 3, "scf.yield");
}

static tp_operation *new_op(tp_arena *arena, const tp_op_def *def, tp_loc loc) {
  return TP_COPY_ARRAY(arena, tp_operation, &((tp_operation){def->name, def, .loc = loc}), 1);
}

/* The edge `successor` of the fork, with its operands from `first` to `end`. */
static const tp_operation *branch_of(tp_arena *arena, const tp_operation *fork, size_t successor,
                                     size_t first, size_t end) {
  tp_operation *branch = new_op(arena, tp_find_op("cf.br"), fork->loc);
  TP_PUSH(arena, branch->successors, fork->successors.items[successor]);
  for (size_t i = first; i < end; i++) TP_PUSH(arena, branch->operands, fork->operands.items[i]);
  return branch;
}

/* The header's arguments are those of the loop's body, and are bound again as its results. */
static tp_region *collapse(tp_arena *arena, const counted_loop *loop, tp_region *const *inner,
                           size_t count) {
#define COUNTED_LOOP(may_wrap)                                                                     \
  {                                                                                                \
    "cf.cond_br", NULL, lower_counted_loop, .operands = 3, .regions = 1, .is_variadic = true,      \
                                            .memory = TP_READS_BUFFERS, .code = (may_wrap),        \
                                            .properties = "unsignedCmp"                            \
  }
  static const tp_op_def rows[] = {COUNTED_LOOP(false), COUNTED_LOOP(true)};
  const bool is_unsigned = counts_unsigned(loop);
  const bool may_wrap = is_unsigned || !tp_has_overflow_flag(arena->ctx, loop->increment, "nsw");
  tp_operation *op = new_op(arena, &rows[may_wrap], loop->fork->loc),
               *yield = new_op(arena, tp_find_op("scf.yield"), loop->back->loc);
  tp_region *block = TP_NEW(arena, tp_region), *body = TP_NEW(arena, tp_region);
  const tp_ssa_list *arguments = &loop->header->arguments;
  block->label = loop->header->label;
  for (size_t i = 0; i < arguments->count; i++)
    TP_PUSH(arena, block->arguments, TP_COPY_ARRAY(arena, tp_ssa, arguments->items[i], 1));
  TP_PUSH(arena, op->operands, block->arguments.items[loop->counter]);
  TP_PUSH(arena, op->operands, loop->test->operands.items[1]);
  TP_PUSH(arena, op->operands, loop->step);
  TP_PUSH(arena, body->arguments, arguments->items[loop->counter]);
  for (size_t i = 0; i < arguments->count; i++) {
    if (i == loop->counter) continue;
    TP_PUSH(arena, op->operands, block->arguments.items[i]);
    TP_PUSH(arena, op->results, arguments->items[i]);
    TP_PUSH(arena, body->arguments, arguments->items[i]);
    TP_PUSH(arena, yield->operands, loop->back->operands.items[i]);
  }
  if (is_unsigned)
    TP_PUSH(arena, op->attrs, (tp_named_attr){"unsignedCmp", TP_NEW(arena, tp_attr)});
  TP_PUSH(arena, body->ops, branch_of(arena, loop->fork, 0, 1, 1 + loop->onward_count));
  for (size_t b = 0; b < count; b++) (b ? inner[b - 1] : body)->next = inner[b];
  inner[count - 1]->ops.items[inner[count - 1]->ops.count - 1] = yield;
  TP_PUSH(arena, op->regions, body);
  TP_PUSH(arena, block->ops, op);
  TP_PUSH(arena, block->ops,
          branch_of(arena, loop->fork, 1, 1 + loop->onward_count, loop->fork->operands.count));
  return block;
}

/* Collapses the loop that the last of `open` closes, if it does. That is block `end` of the text.
 */
static bool close_loop(const survey *s, blocks *open, size_t end) {
  counted_loop loop = {.back = last_op(open->items[open->count - 1])};
  if (!loop.back || loop.back->successors.count != 1) return false;
  const size_t start = position_of(s, loop.back->successors.items[0]);
  if (start >= end) return false;
  size_t first = open->count - 1;
  while (first > 0 && position_of(s, open->items[first]->label) > start) first--;
  loop.header = open->items[first];
  if (!first || first + 1 == open->count || position_of(s, loop.header->label) != start ||
      !find_header(s, &loop) || !find_step(s, &loop) ||
      !is_closed(s, &loop, open, first, start, end))
    return false;
  open->items[first] = collapse(s->arena, &loop, open->items + first + 1, open->count - first - 1);
  open->count = first + 1;
  return true;
}

const tp_func *tp_with_recovered_loops(tp_arena *arena, const tp_func *func) {
  if (!func->body->next) return func;
  blocks all = {0}, open = {0};
  for (const tp_region *block = func->body; block; block = block->next) {
    tp_region *copy = TP_NEW(arena, tp_region);
    *copy = (tp_region){.arguments = block->arguments, .label = block->label};
    for (size_t i = 0; i < block->ops.count; i++) TP_PUSH(arena, copy->ops, block->ops.items[i]);
    TP_PUSH(arena, all, copy);
  }
  const survey s = survey_of(arena, &all);
  bool has_loops = false;
  for (size_t b = 0; b < all.count; b++) {
    TP_PUSH(arena, open, all.items[b]);
    has_loops |= close_loop(&s, &open, b);
  }
  if (!has_loops) return func;
  for (size_t b = 1; b < open.count; b++) open.items[b - 1]->next = open.items[b];
  tp_func *copy = TP_COPY_ARRAY(arena, tp_func, func, 1);
  copy->body = open.items[0];
  return copy;
}
