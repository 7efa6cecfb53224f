#include "campaign/shrink.h"

#include "base/clock.h"
#include "base/stack.h"
#include "mlir/lower/lower.h"
#include "reducer/reducer.h"

#include <math.h>
#include <string.h>

/* Worst first. MLIR 19 accepts a pack with spare tiles and 22 does not, so a case that gained them
 * would show another bug, and a disputed one. */
typedef enum { UNREADABLE, HAS_SPARE_TILES, WELL_FORMED } program_form;

typedef struct {
  tp_context *ctx;
  target compiler;
  const outcome *failure;
  program_form form; /* Of the original. No edit may make it worse. */
  void (*on_smaller)(void *user, const failing_case *smaller);
  void *user;
} shrinking;

bool tp_fails_alike(const outcome *a, const outcome *b) {
  return a->verdict == b->verdict &&
         (a->verdict != TP_COMPILER_CRASH || strcmp(a->message, b->message) == 0);
}

typedef struct {
  tp_arena arena;
  const tp_func *func;
  bool has_spare_tiles;
} tile_search;

static void look_for_spare_tiles(void *argument) {
  tile_search *search = argument;
  search->has_spare_tiles = tp_lower(tp_core_create(&search->arena), search->func)->has_spare_tiles;
}

static bool has_spare_tiles(tp_context *ctx, const tp_func *func) {
  tile_search search = {.arena = {.ctx = ctx}, .func = func};
  const tp_status status = tp_protect_deep(ctx, look_for_spare_tiles, &search);
  tp_arena_release(&search.arena);
  return status == TP_OK && search.has_spare_tiles;
}

static program_form form_of(tp_context *ctx, const char *program) {
  tp_module *module;
  const tp_status status = tp_module_parse(ctx, "input", program, strlen(program), &module);
  const size_t count = status == TP_OK ? tp_module_func_count(module) : 0;
  program_form found = count ? WELL_FORMED : UNREADABLE;
  const bool may_pack = strstr(program, "inner_dims_pos");
  for (size_t i = 0; may_pack && i < count && found == WELL_FORMED; i++)
    if (has_spare_tiles(ctx, tp_module_func(module, i))) found = HAS_SPARE_TILES;
  tp_module_destroy(module);
  return found;
}

static bool is_worse_formed(const shrinking *s, const char *program) {
  return s->form != UNREADABLE && form_of(s->ctx, program) < s->form;
}

static size_t first_failing_in_batch(void *user, const gen_case *cases, size_t count) {
  const shrinking *s = user;
  tp_arena arena = {.ctx = s->ctx};
  tp_module_set modules = {.arena = &arena};
  batch_entry entries[REDUCER_MAX_BATCH] = {0};
  size_t positions[REDUCER_MAX_BATCH], entry_count = 0, found = count;
  for (size_t i = 0; i < count; i++) {
    if (is_worse_formed(s, cases[i].program)) continue;
    positions[entry_count] = i;
    entries[entry_count++].subject = cases[i];
  }
  tp_target_compile(&modules, &s->compiler, entries, entry_count);
  for (size_t i = 0; i < entry_count && found == count && tp_now() < s->compiler.deadline; i++) {
    const outcome result = tp_target_verify(&modules, &s->compiler, &entries[i]);
    if (tp_fails_alike(&result, s->failure)) found = positions[i];
  }
  tp_module_set_release(&modules);
  tp_arena_release(&arena);
  return found;
}

static size_t first_failing_alone(void *user, const gen_case *cases, size_t count) {
  const shrinking *s = user;
  if (is_worse_formed(s, cases[0].program)) return count;
  tp_arena arena = {.ctx = s->ctx};
  const failing_case tried = {cases[0], tp_target_check(&arena, &s->compiler, cases[0])};
  const bool fails = tp_fails_alike(&tried.result.outcome, s->failure);
  if (fails && s->on_smaller) s->on_smaller(s->user, &tried);
  tp_arena_release(&arena);
  return fails ? 0 : count;
}

static shrinking begin(tp_arena *arena, const target *compiler, const failing_case *failing) {
  shrinking s = {.ctx = arena->ctx,
                 .compiler = *compiler,
                 .failure = &failing->result.outcome,
                 .form = form_of(arena->ctx, failing->subject.program)};
  return s;
}

/* Whether the case also fails as the second function of a run. */
static bool fails_in_company(tp_arena *arena, const shrinking *s, gen_case subject) {
  tp_module_set modules = {.arena = arena};
  batch_entry entries[2] = {{.subject = subject}, {.subject = subject}};
  tp_target_compile(&modules, &s->compiler, entries, 2);
  const outcome result = tp_target_verify(&modules, &s->compiler, &entries[1]);
  tp_module_set_release(&modules);
  return tp_fails_alike(&result, s->failure);
}

static failing_case confirm(tp_arena *arena, const target *compiler, gen_case smaller,
                            const failing_case *otherwise) {
  const failing_case checked = {smaller, tp_target_check(arena, compiler, smaller)};
  return tp_fails_alike(&checked.result.outcome, &otherwise->result.outcome) ? checked : *otherwise;
}

failing_case tp_shrink_generated(tp_arena *arena, const target *compiler,
                                 const failing_case *failing, gen_plan *plan,
                                 const gen_dialect *dialect) {
  shrinking s = begin(arena, compiler, failing);
  /* A refutation comes early, and the time for a proof is wasted on the edits that pass. */
  s.compiler.options.timeout_seconds = compiler->options.timeout_seconds / 2;
  if (s.failure->verdict == TP_REFUTED && fails_in_company(arena, &s, failing->subject)) {
    const reducer_test test = {first_failing_in_batch, &s, REDUCER_MAX_BATCH, compiler->deadline};
    gen_plan copy = *plan;
    const gen_case smaller =
        tp_reduce_text(arena, tp_reduce_plan(arena, &copy, dialect, &test), &test);
    const failing_case confirmed = confirm(arena, compiler, smaller, failing);
    if (confirmed.subject.program == smaller.program) return confirmed;
  }
  /* One at a time, as the functions of a run affect each other. A batch of one has the short limit
   * on time that a hang needs. */
  const reducer_test test = {s.failure->verdict == TP_COMPILER_HANG ? first_failing_in_batch
                                                                    : first_failing_alone,
                             &s, 1, compiler->deadline};
  return confirm(arena, compiler,
                 tp_reduce_text(arena, tp_reduce_plan(arena, plan, dialect, &test), &test),
                 failing);
}

failing_case tp_shrink_text(tp_arena *arena, const target *compiler, const failing_case *failing,
                            void (*on_smaller)(void *user, const failing_case *smaller),
                            void *user) {
  shrinking s = begin(arena, compiler, failing);
  s.on_smaller = on_smaller;
  s.user = user;
  const reducer_test test = {first_failing_alone, &s, 1, compiler->deadline};
  return confirm(arena, compiler, tp_reduce_text(arena, failing->subject, &test), failing);
}
