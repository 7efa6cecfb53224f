#include "campaign/shrink.h"

#include "base/clock.h"
#include "reducer/reducer.h"

#include <math.h>
#include <string.h>

typedef struct {
  tp_context *ctx;
  target compiler;
  const outcome *failure;
  bool is_readable; /* Tileproof reads the original, so an edit that it cannot read is malformed. */
  void (*on_smaller)(void *user, const failing_case *smaller);
  void *user;
} shrinking;

bool fails_alike(const outcome *a, const outcome *b) {
  return a->kind == b->kind && (a->kind != OUTCOME_CRASH || strcmp(a->message, b->message) == 0);
}

static bool is_readable(tp_context *ctx, const char *program) {
  tp_module *module;
  const tp_status status = tp_module_parse(ctx, input_name, program, strlen(program), &module);
  const bool has_function = status == TP_OK && tp_module_func_count(module);
  tp_module_destroy(module);
  return has_function;
}

static size_t first_failing_in_batch(void *user, const gen_case *cases, size_t count) {
  const shrinking *s = user;
  tp_arena arena = {.ctx = s->ctx};
  module_set modules = {.arena = &arena};
  batch_entry entries[REDUCER_MAX_BATCH] = {0};
  size_t positions[REDUCER_MAX_BATCH], entry_count = 0, found = count;
  for (size_t i = 0; i < count; i++) {
    if (s->is_readable && !is_readable(s->ctx, cases[i].program)) continue;
    positions[entry_count] = i;
    entries[entry_count++].subject = cases[i];
  }
  target_compile(&modules, &s->compiler, entries, entry_count);
  for (size_t i = 0; i < entry_count && found == count && tp_now() < s->compiler.deadline; i++) {
    const outcome result = target_verify(&modules, &s->compiler, &entries[i]);
    if (fails_alike(&result, s->failure)) found = positions[i];
  }
  module_set_release(&modules);
  tp_arena_release(&arena);
  return found;
}

static size_t first_failing_alone(void *user, const gen_case *cases, size_t count) {
  const shrinking *s = user;
  if (s->is_readable && !is_readable(s->ctx, cases[0].program)) return count;
  tp_arena arena = {.ctx = s->ctx};
  const failing_case tried = {cases[0], target_check(&arena, &s->compiler, cases[0])};
  const bool fails = fails_alike(&tried.result.outcome, s->failure);
  if (fails && s->on_smaller) s->on_smaller(s->user, &tried);
  tp_arena_release(&arena);
  return fails ? 0 : count;
}

static shrinking begin(tp_arena *arena, const target *compiler, const failing_case *failing) {
  shrinking s = {.ctx = arena->ctx,
                 .compiler = *compiler,
                 .failure = &failing->result.outcome,
                 .is_readable = is_readable(arena->ctx, failing->subject.program)};
  return s;
}

/* Whether the case also fails as the second function of a run. */
static bool fails_in_company(tp_arena *arena, const shrinking *s, gen_case subject) {
  module_set modules = {.arena = arena};
  batch_entry entries[2] = {{.subject = subject}, {.subject = subject}};
  target_compile(&modules, &s->compiler, entries, 2);
  const outcome result = target_verify(&modules, &s->compiler, &entries[1]);
  module_set_release(&modules);
  return fails_alike(&result, s->failure);
}

static failing_case confirm(tp_arena *arena, const target *compiler, gen_case smaller,
                            const failing_case *otherwise) {
  const failing_case checked = {smaller, target_check(arena, compiler, smaller)};
  return fails_alike(&checked.result.outcome, &otherwise->result.outcome) ? checked : *otherwise;
}

failing_case shrink_generated(tp_arena *arena, const target *compiler, const failing_case *failing,
                              gen_plan *plan, const gen_dialect *dialect) {
  shrinking s = begin(arena, compiler, failing);
  /* A refutation comes early, and the time for a proof is wasted on the edits that pass. */
  s.compiler.options.timeout_seconds = compiler->options.timeout_seconds / 2;
  if (s.failure->kind == OUTCOME_REFUTED && fails_in_company(arena, &s, failing->subject)) {
    const reducer_test test = {first_failing_in_batch, &s, REDUCER_MAX_BATCH, compiler->deadline};
    gen_plan copy = *plan;
    const gen_case smaller = reduce_text(arena, reduce_plan(arena, &copy, dialect, &test), &test);
    const failing_case confirmed = confirm(arena, compiler, smaller, failing);
    if (confirmed.subject.program == smaller.program) return confirmed;
  }
  /* One at a time, as the functions of a run affect each other. A batch of one has the short limit
   * on time that a hang needs. */
  const reducer_test test = {s.failure->kind == OUTCOME_HANG ? first_failing_in_batch
                                                             : first_failing_alone,
                             &s, 1, compiler->deadline};
  return confirm(arena, compiler,
                 reduce_text(arena, reduce_plan(arena, plan, dialect, &test), &test), failing);
}

failing_case shrink_text(tp_arena *arena, const target *compiler, const failing_case *failing,
                         void (*on_smaller)(void *user, const failing_case *smaller), void *user) {
  shrinking s = begin(arena, compiler, failing);
  s.on_smaller = on_smaller;
  s.user = user;
  const reducer_test test = {first_failing_alone, &s, 1, compiler->deadline};
  return confirm(arena, compiler, reduce_text(arena, failing->subject, &test), failing);
}
