/* Making a counterexample small. Only inputs that still fail replace the finding. */
#include "refute/search.h"

#include <string.h>

enum { TOTAL_STEPS = 40000000, SEARCH_STEPS = 20000, MAX_ELEMENTS = 1 << 17 };

typedef struct {
  size_t argument;
  int64_t position;
} element;

typedef struct {
  const tp_sizes *sizes;
  tp_tester *tester;
  int64_t limit;       /* On tester->steps_spent. */
  int64_t replay_cost; /* Steps that the finding took. */
  tp_table seen;
  TP_LIST(element) elements;
} shrinking;

static bool can_go_on(const shrinking *s) {
  return s->tester->steps_spent < s->limit;
}

/* Keeps the old finding unless the trial shows the same kind of fault. */
static bool still_fails(shrinking *s, tp_input *inputs, bool may_move) {
  tp_tester *tester = s->tester;
  const tp_counterexample old = tester->finding;
  const uint64_t trials = tester->trial_count, elements = tester->element_count;
  const tp_effort effort = {.usual = SEARCH_STEPS, .most = 2 * s->replay_cost + SEARCH_STEPS};
  const tp_outcome outcome =
      (may_move ? tp_run_trial : tp_replay)(tester, inputs, &old.site, effort);
  tester->trial_count = trials;
  tester->element_count = elements;
  tester->steps_spent += 100; /* Even a trial that evaluates nothing takes time. */
  if (outcome == TP_DIFFERED && tester->finding.fault == old.fault) return true;
  tester->finding = old;
  return false;
}

/* New inputs of these sizes, with the scalars of the finding. */
static tp_input *inputs_like(const shrinking *s, const int64_t *values) {
  const tp_input *old = s->tester->finding.inputs;
  tp_input *inputs = tp_inputs_of_sizes(s->sizes, values);
  for (size_t i = 0; inputs && i < s->tester->sides[TP_BEFORE]->arguments.count; i++) {
    inputs[i].pattern = old[i].pattern;
    inputs[i].seed = old[i].seed;
    inputs[i].sparsity = old[i].sparsity;
    inputs[i].scale = old[i].scale;
    inputs[i].offset = old[i].offset;
    inputs[i].overlay = old[i].overlay;
    inputs[i].limits = old[i].limits;
    if (inputs[i].rank == 0 && inputs[i].type != TP_INDEX)
      tp_input_choose(s->tester->core->arena, &inputs[i], 0, tp_input_element(&old[i], 0));
  }
  return inputs;
}

static bool fails_at_size(shrinking *s, int64_t *values, size_t group, int64_t size) {
  const int64_t old = values[group];
  const bool is_smaller = old < 0 ? size < 0 && size > old : size > 0 && size < old;
  if (!is_smaller || s->sizes->fixed[group] != TP_DYNAMIC) return false;
  values[group] = size;
  tp_input *inputs = inputs_like(s, values);
  if (inputs && still_fails(s, inputs, true)) return true;
  values[group] = old;
  return false;
}

/* An index argument far below zero. */
static bool shrink_negative(shrinking *s, int64_t *values, size_t group) {
  const int64_t old = values[group];
  for (int64_t size = -1; size > old / 2 && can_go_on(s); size *= 2)
    if (fails_at_size(s, values, group, size)) return true;
  return false;
}

static void shrink_sizes(shrinking *s, int64_t *values) {
  for (bool has_shrunk = true; has_shrunk && can_go_on(s);) {
    has_shrunk = false;
    for (size_t group = 0; group < s->sizes->group_count; group++) {
      if (values[group] < -9) has_shrunk |= shrink_negative(s, values, group);
      for (int64_t size = 1; size <= 9 && can_go_on(s); size++)
        has_shrunk |= fails_at_size(s, values, group, size);
      for (int64_t cut = values[group] / 2; cut > 0 && values[group] > 9 && can_go_on(s); cut /= 2)
        has_shrunk |= fails_at_size(s, values, group, values[group] - cut);
    }
  }
}

static void record_read(void *user, size_t argument, int64_t position) {
  shrinking *s = user;
  const element read = {argument, position};
  const tp_input *input = &s->tester->finding.inputs[argument];
  if (s->elements.count > MAX_ELEMENTS || (input->rank == 0 && input->type == TP_INDEX)) return;
  tp_table_entry *entry = tp_table_entry_for(&s->seen, &read, sizeof read);
  if (!entry->value) TP_PUSH(s->seen.arena, s->elements, read);
  entry->value = s;
}

static void set_observer(shrinking *s, void (*observer)(void *, size_t, int64_t)) {
  for (size_t side = 0; side < 2; side++) {
    s->tester->evaluators[side].on_input_read = observer;
    s->tester->evaluators[side].user = s;
  }
}

typedef struct {
  tp_number *value;
  tp_dtype type;
} choice;

typedef TP_LIST(choice) choices;

/* The finding's inputs are changed in place, so a raise in between must not leave them so. */
typedef struct {
  shrinking *s;
  bool fails;
} attempt;

static void replay_changed(void *argument) {
  attempt *a = argument;
  a->fails = still_fails(a->s, a->s->tester->finding.inputs, false);
}

static bool fails_with(shrinking *s, const choice *first, size_t count, int64_t value,
                       tp_number *saved) {
  tp_core *core = s->tester->core;
  for (size_t i = 0; i < count; i++) saved[i] = *first[i].value;
  for (size_t i = 0; i < count; i++)
    *first[i].value =
        tp_op_compute(TP_OP_CAST, first[i].type, TP_I64, &(tp_number){.integer = value});
  attempt a = {s, false};
  const tp_status status = tp_protect(core->ctx, replay_changed, &a);
  for (size_t i = 0; !a.fails && i < count; i++) *first[i].value = saved[i];
  tp_propagate(core->ctx, status);
  return a.fails;
}

/* Sets ever shorter runs of elements to `value`, and drops from the list those that took it. */
static void simplify(shrinking *s, choices *list, int64_t value) {
  tp_number *saved = TP_NEW_ARRAY(s->tester->core->arena, tp_number, list->count);
  for (size_t run = list->count; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (size_t at = 0; at < list->count && can_go_on(s);) {
      const size_t count = run < list->count - at ? run : list->count - at;
      if (!fails_with(s, list->items + at, count, value, saved)) {
        at += count;
        continue;
      }
      list->count -= count;
      memmove(list->items + at, list->items + at + count, (list->count - at) * sizeof *list->items);
    }
  }
}

static bool sparsify(shrinking *s, const int64_t *values, tp_pattern background) {
  tp_tester *tester = s->tester;
  tp_arena *arena = tester->core->arena;
  tp_input *inputs = tp_inputs_of_sizes(s->sizes, values);
  tp_apply_style(tester, inputs, (tp_input_style){.pattern = background}, 0);
  choices list = {0};
  for (size_t i = s->elements.count; i-- > 0;) {
    const element read = s->elements.items[i];
    const tp_number value = tp_input_element(&tester->finding.inputs[read.argument], read.position);
    TP_PUSH(arena, list,
            (choice){tp_input_choose(arena, &inputs[read.argument], read.position, value),
                     inputs[read.argument].type});
  }
  if (!still_fails(s, inputs, false)) return false;
  simplify(s, &list, background == TP_PATTERN_ONES);
  simplify(s, &list, background == TP_PATTERN_ONES ? 2 : 1);
  simplify(s, &list, -1);
  return true;
}

static void replay_recording(void *argument) {
  shrinking *s = argument;
  still_fails(s, s->tester->finding.inputs, false);
}

void tp_shrink_finding(const tp_sizes *sizes) {
  tp_tester *tester = sizes->tester;
  tp_core *core = tester->core;
  const int64_t start = tester->steps_spent;
  const tp_counterexample found = tester->finding;
  for (size_t i = 0; i < tester->sides[TP_BEFORE]->arguments.count; i++)
    if (found.inputs[i].elements) return; /* The user knows their own sample best. */
  if (found.whole) return;
  tp_replay(tester, found.inputs, &found.site,
            (tp_effort){.usual = SEARCH_STEPS, .most = INT32_MAX});
  shrinking s = {
      sizes, tester, start + TOTAL_STEPS, tester->steps_spent - start, {.arena = core->arena}, {0}};
  int64_t *values = TP_NEW_ARRAY(core->arena, int64_t, sizes->group_count);
  tp_sizes_of_inputs(sizes, found.inputs, values);
  shrink_sizes(&s, values);

  set_observer(&s, record_read);
  const tp_status status = tp_protect(core->ctx, replay_recording, &s);
  set_observer(&s, NULL);
  tp_propagate(core->ctx, status);
  s.limit = tester->steps_spent + TOTAL_STEPS;
  if (s.elements.count <= MAX_ELEMENTS && !sparsify(&s, values, TP_PATTERN_ZEROS))
    sparsify(&s, values, TP_PATTERN_ONES);
}
