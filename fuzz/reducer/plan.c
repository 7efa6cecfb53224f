#include "reducer/search.h"

enum { PLAN_SIZE = sizeof(gen_plan), LOWERINGS = 4 };

typedef struct {
  gen_plan *plan;
  const gen_dialect *dialect;
  uint64_t hash;
  size_t size;
} plan_search;

/* Edit n lowers byte n % PLAN_SIZE, going through the plan again for each gentler cut. The style
 * comes last, since a change to it is the least likely to keep the failure. */
static bool lower(gen_plan *plan, size_t edit) {
  static const int eighths[LOWERINGS] = {0, 2, 4, 6};
  uint8_t *answer = (uint8_t *)plan + (edit + sizeof plan->style) % PLAN_SIZE;
  const uint8_t before = *answer;
  *answer = (uint8_t)(before * eighths[edit / PLAN_SIZE] / 8);
  return *answer != before;
}

static size_t count_edits(void *user) {
  (void)user;
  return (size_t)PLAN_SIZE * LOWERINGS;
}

static gen_case make_edit(void *user, tp_arena *arena, size_t edit) {
  const plan_search *search = user;
  gen_plan edited = *search->plan;
  if (!lower(&edited, edit)) return (gen_case){0};
  const gen_case written = gen_write(arena, &edited, search->dialect);
  if (tp_reducer_hash(written) == search->hash) return (gen_case){0};
  /* A little growth lets a simpler answer have a longer spelling, as f32 has over i8. */
  return tp_reducer_size(written) <= search->size + search->size / 10 ? written : (gen_case){0};
}

static void keep_edit(void *user, size_t edit, gen_case edited) {
  plan_search *search = user;
  lower(search->plan, edit);
  search->hash = tp_reducer_hash(edited);
  search->size = tp_reducer_size(edited);
}

gen_case tp_reduce_plan(tp_arena *arena, gen_plan *plan, const gen_dialect *dialect,
                        const reducer_test *test) {
  const gen_case original = gen_write(arena, plan, dialect);
  plan_search search = {plan, dialect, tp_reducer_hash(original), tp_reducer_size(original)};
  /* Most answers are to questions that were not asked. */
  for (size_t edit = 0; edit < PLAN_SIZE; edit++) {
    tp_arena scratch = {.ctx = arena->ctx};
    gen_plan edited = *plan;
    if (lower(&edited, edit) &&
        tp_reducer_hash(gen_write(&scratch, &edited, dialect)) == search.hash)
      *plan = edited;
    tp_arena_release(&scratch);
  }
  tp_reducer_search(arena, &(reducer_edits){&search, count_edits, make_edit, keep_edit}, test);
  return gen_write(arena, plan, dialect);
}
