#include "harness/passes.h"

#include "mlir/dialects/iree/counts.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/ir.h"
#include "verify/callers.h"

#include <string.h>

/* A dump that has been read. It lives while a function's state is in it. */
typedef struct {
  const pass_dump *dump;
  tp_module *module;
  size_t users;
} snapshot;

typedef struct {
  snapshot *in; /* NULL for none. */
  const tp_func *func;
} func_state;

typedef struct {
  pass_trail trail;
  const judging *terms;
  func_state latest;
  /* While states cannot be compared: the last that could, and the passes since. */
  func_state anchor;
  tp_strings skipped;
  outcome why_skipped;
  size_t skipped_line;
  bool extends_stretch; /* The pass before was open too. */
} follower;

typedef struct {
  tp_arena *arena;
  tp_arena scratch; /* Of one dump. */
  const pass_log *log;
  pass_followers choice;
  tp_table by_name;
  TP_LIST(follower *) followers;
  TP_LIST(snapshot *) snapshots;
  /* The latest state of the whole file, and whether its functions depend on what is around them. */
  snapshot *whole;
  bool is_entangled;
  size_t input, dumps_of_input;
  pass_trails unread;
} walk;

static void leave(snapshot *old) {
  if (!old || --old->users) return;
  tp_module_destroy(old->module);
  old->module = NULL;
}

static void move(func_state *state, func_state to) {
  if (to.in) to.in->users++;
  leave(state->in);
  *state = to;
}

static outcome copy_outcome(tp_arena *arena, outcome from) {
  const char **strings[] = {&from.message, &from.details, &from.inputs, &from.op};
  for (size_t i = 0; i < TP_COUNT(strings); i++)
    if (*strings[i]) *strings[i] = tp_strdup(arena, *strings[i]);
  return from;
}

static const char *join(tp_arena *arena, const tp_strings *passes) {
  tp_text text = {.arena = arena};
  for (size_t i = 0; i < passes->count; i++)
    tp_append(&text, "%s%s", i ? ", " : "", passes->items[i]);
  return text.chars;
}

/* Settles the passes that wait in `skipped` by one outcome. */
static void settle(walk *w, follower *f, outcome step, size_t line) {
  pass_trail *trail = &f->trail;
  const tp_strings *passes = &f->skipped;
  const bool is_decided = step.verdict == TP_PROVED || step.verdict == TP_REFUTED;
  trail->changed_count += passes->count;
  if (step.verdict == TP_PROVED) trail->proved_count += passes->count;
  if (!is_decided) {
    if (!f->extends_stretch || trail->open.items[trail->open.count - 1].why.verdict != step.verdict)
      TP_PUSH(w->arena, trail->open,
              (pass_stretch){.first = passes->items[0], .why = copy_outcome(w->arena, step)});
    pass_stretch *stretch = &trail->open.items[trail->open.count - 1];
    stretch->last = passes->items[passes->count - 1];
    stretch->count += passes->count;
  }
  f->extends_stretch = !is_decided;
  if (tp_is_worse(step.verdict, trail->worst.verdict)) {
    trail->worst = copy_outcome(w->arena, step);
    trail->pass = step.verdict == TP_NOT_MODELLED ? passes->items[0] : join(w->arena, passes);
    trail->line = line;
  }
  f->skipped.count = 0;
  move(&f->anchor, (func_state){0});
}

static void settle_step(walk *w, follower *f, outcome step, const tp_func *before,
                        func_state after) {
  if (step.verdict == TP_REFUTED) {
    if (!f->trail.before) {
      f->trail.before = tp_strdup(w->arena, tp_file_text_of(before));
      f->trail.after = tp_strdup(w->arena, tp_file_text_of(after.func));
    }
    f->trail.last_wrong = tp_strdup(w->arena, tp_canonical_text(&w->scratch, after.func));
  }
  settle(w, f, step, after.in->dump->line);
}

/* A later state may be readable again. */
static void skip_pass(walk *w, follower *f, const pass_dump *dump, outcome why) {
  if (!f->skipped.count) {
    f->why_skipped = copy_outcome(w->arena, why);
    f->skipped_line = dump->line;
    if (!why.is_in_input) move(&f->anchor, f->latest);
  }
  TP_PUSH(w->arena, f->skipped, dump->pass);
}

/* Compares a changed state with the latest one. Where passes have been skipped, it first tries to
 * reach back over them, to check them as one. */
static void check_change(walk *w, follower *f, func_state now) {
  const pass_dump *dump = now.in->dump;
  if (f->anchor.in) {
    const outcome leap = tp_outcome_compare(&w->scratch, f->anchor.func, now.func, f->terms);
    if (leap.verdict != TP_NOT_MODELLED) {
      TP_PUSH(w->arena, f->skipped, dump->pass);
      settle_step(w, f, leap, f->anchor.func, now);
      return;
    }
  }
  const outcome step = tp_outcome_compare(&w->scratch, f->latest.func, now.func, f->terms);
  if (step.verdict == TP_NOT_MODELLED) {
    skip_pass(w, f, dump, step);
    return;
  }
  if (f->skipped.count) settle(w, f, f->why_skipped, f->skipped_line);
  TP_PUSH(w->arena, f->skipped, dump->pass);
  settle_step(w, f, step, f->latest.func, now);
}

static void take_step(walk *w, follower *f, func_state now, bool is_judged) {
  const bool is_step = f->latest.in && now.in->dump->pass;
  f->trail.step_count += is_step && is_judged;
  if (is_step && is_judged && !tp_is_echo(w->arena->ctx, f->latest.func, now.func))
    check_change(w, f, now);
  else if (is_step && f->trail.worst.verdict == TP_SKIPPED)
    f->trail.worst = is_judged ? tp_outcome_of(TP_UNCHANGED, "no pass changed it")
                               : tp_outcome_of(TP_SKIPPED, "it is judged through its callers");
  move(&f->latest, now);
}

static const char *follower_key(walk *w, const char *name, size_t occurrence) {
  return tp_format(&w->scratch, "%zu %zu %s", w->input, occurrence, name);
}

/* NULL if the function is not followed. */
static follower *follower_of(walk *w, const char *name, size_t occurrence) {
  const char *key = follower_key(w, name, occurrence);
  tp_table_entry *entry = tp_table_entry_for(&w->by_name, key, strlen(key));
  if (!entry->value) {
    follower *f = TP_NEW(w->arena, follower);
    f->trail = (pass_trail){.function = tp_strdup(w->arena, name),
                            .occurrence = occurrence,
                            .is_born = w->dumps_of_input > 0,
                            .worst = tp_outcome_of(TP_SKIPPED, "it is in one dump only")};
    f->terms = w->choice.terms_for(w->choice.user, name, f->trail.is_born);
    if (f->terms) TP_PUSH(w->arena, w->followers, f);
    entry->value = f;
  }
  return ((follower *)entry->value)->terms ? (follower *)entry->value : NULL;
}

/* Each has a name of its own, which tells in which of two a diagnostic is. */
static snapshot *read_snapshot(walk *w, const pass_dump *dump, const char *text, size_t length) {
  snapshot *read = TP_NEW(w->arena, snapshot);
  *read = (snapshot){.dump = dump, .users = 1};
  TP_PUSH(w->arena, w->snapshots, read);
  const char *name = tp_format(&w->scratch, "dump %zu", w->snapshots.count);
  const tp_status status = tp_module_parse(w->arena->ctx, name, text, length, &read->module);
  if (status == TP_NO_MEMORY) tp_propagate(w->arena->ctx, status);
  return status == TP_OK ? read : NULL;
}

/* The function of the whole file that `func` of another dump is a state of, or NULL. */
static const tp_func *find_in_whole(const walk *w, const tp_func *func) {
  const tp_func *found = w->whole ? tp_module_counterpart(w->whole->module, func) : NULL;
  return found && !found->is_nested && !func->is_nested ? found : NULL;
}

/* The dump of a lone function lacks its callees, globals and resources. Those are as they were, so
 * the function is put in its place in the latest state of the whole file. */
static snapshot *in_context(walk *w, snapshot *lone) {
  const tp_func *func = tp_module_func(lone->module, 0);
  const tp_func *old = w->is_entangled ? find_in_whole(w, func) : NULL;
  if (!old) return lone;
  const char *around = tp_file_text_of(old);
  const char *text = tp_format(&w->scratch, "%.*s%.*s%s", (int)old->text.offset, around,
                               (int)func->text.length, tp_file_text_of(func) + func->text.offset,
                               around + old->text.offset + old->text.length);
  snapshot *spliced = read_snapshot(w, lone->dump, text, strlen(text));
  if (spliced) leave(lone);
  return spliced ? spliced : lone;
}

/* The dump of a function or of its module lacks the count region of its export, and that of a
 * function lacks its dispatch_config too. They are as they were, so they are appended. */
static snapshot *with_count_regions(walk *w, snapshot *read) {
  tp_text regions = {.arena = &w->scratch};
  for (size_t i = 0; i < tp_module_func_count(read->module); i++) {
    const tp_func *func = tp_module_func(read->module, i);
    if (func->is_nested || tp_count_region_of(func)) continue;
    const char *key = follower_key(w, func->name, 0);
    const follower *f = tp_table_get(&w->by_name, key, strlen(key));
    const tp_count_region *count = f && f->latest.in ? tp_count_region_of(f->latest.func) : NULL;
    if (count) tp_append(&regions, "%s\n", tp_count_region_text(&w->scratch, count));
  }
  if (!regions.length) return read;
  const char *text = tp_format(&w->scratch, "%s\n%s",
                               tp_file_text_of(tp_module_func(read->module, 0)), regions.chars);
  snapshot *longer = read_snapshot(w, read->dump, text, strlen(text));
  if (longer) leave(read);
  return longer ? longer : read;
}

static bool is_lone_function(const snapshot *read) {
  const tp_func *func = tp_module_func(read->module, 0);
  return tp_module_func_count(read->module) == 1 && func->text.offset == 0;
}

static void note_if_whole(walk *w, snapshot *read) {
  bool is_whole = !w->whole, is_entangled = false;
  for (size_t i = 0; i < tp_module_func_count(read->module); i++) {
    const tp_func *func = tp_module_func(read->module, i);
    is_whole |= find_in_whole(w, func) != NULL;
    is_entangled |= !func->is_nested && !func->unsupported && tp_refers_to_others(func);
  }
  if (!is_whole || (w->whole && is_lone_function(read))) return;
  read->users++;
  leave(w->whole);
  w->whole = read;
  w->is_entangled = is_entangled;
}

/* It may have held any function. */
static void skip_dump(walk *w, const pass_dump *dump) {
  const outcome failure =
      tp_outcome_of(TP_NOT_MODELLED, tp_strdup(w->arena, w->arena->ctx->message));
  TP_PUSH(w->arena, w->unread,
          (pass_trail){.function = "", .worst = failure, .pass = dump->pass, .line = dump->line});
  for (size_t i = 0; dump->pass && i < w->followers.count; i++)
    skip_pass(w, w->followers.items[i], dump, failure);
}

static void follow_dump(walk *w, const pass_dump *dump) {
  snapshot *read = read_snapshot(w, dump, dump->text, dump->length);
  if (!read) {
    skip_dump(w, dump);
    return;
  }
  if (is_lone_function(read)) read = in_context(w, read);
  read = with_count_regions(w, read);
  note_if_whole(w, read);
  const bool *is_called = tp_find_called_privates(&w->scratch, read->module);
  tp_table seen = {.arena = &w->scratch};
  for (size_t i = 0; i < tp_module_func_count(read->module); i++) {
    const tp_func *func = tp_module_func(read->module, i);
    tp_table_entry *entry = tp_table_entry_for(&seen, func->name, strlen(func->name));
    if (!entry->value) entry->value = TP_NEW(&w->scratch, size_t);
    follower *f = follower_of(w, func->name, (*(size_t *)entry->value)++);
    if (f) take_step(w, f, (func_state){read, func}, !is_called[i]);
  }
  leave(read);
}

static void follow_log(void *argument) {
  walk *w = argument;
  for (size_t i = 0; i < w->log->count; i++, w->dumps_of_input++) {
    tp_check_cancelled(w->arena->ctx);
    if (w->log->items[i].starts_input) {
      w->input++;
      w->dumps_of_input = 0;
      leave(w->whole);
      w->whole = NULL;
    }
    follow_dump(w, &w->log->items[i]);
    tp_arena_release(&w->scratch);
  }
  for (size_t i = 0; i < w->followers.count; i++) {
    follower *f = w->followers.items[i];
    if (f->skipped.count) settle(w, f, f->why_skipped, f->skipped_line);
    f->trail.is_complete = f->latest.in->dump == &w->log->items[w->log->count - 1];
  }
}

pass_trails tp_pass_log_follow(tp_arena *arena, const pass_log *log, pass_followers followers) {
  walk w = {.arena = arena,
            .scratch = {.ctx = arena->ctx},
            .log = log,
            .choice = followers,
            .by_name = {.arena = arena}};
  const tp_status status = tp_protect(arena->ctx, follow_log, &w);
  for (size_t i = 0; i < w.snapshots.count; i++) tp_module_destroy(w.snapshots.items[i]->module);
  tp_arena_release(&w.scratch);
  tp_propagate(arena->ctx, status);
  pass_trails trails = {0};
  for (size_t i = 0; i < w.followers.count; i++)
    TP_PUSH(arena, trails, w.followers.items[i]->trail);
  for (size_t i = 0; i < w.unread.count; i++) TP_PUSH(arena, trails, w.unread.items[i]);
  return trails;
}

const char *tp_trail_stretches_text(tp_arena *arena, const pass_trail *trail) {
  tp_text text = {.arena = arena};
  tp_append(&text, "  proved: %zu of the %zu passes that change it\n", trail->proved_count,
            trail->changed_count);
  for (size_t i = 0; i < trail->open.count; i++) {
    const pass_stretch *stretch = &trail->open.items[i];
    tp_append(&text, "  %s: %s", stretch->why.verdict == TP_TESTED ? "only tested" : "not checked",
              stretch->first);
    if (stretch->count > 1) tp_append(&text, " to %s, %zu passes", stretch->last, stretch->count);
    tp_append(&text, " (%s)\n", stretch->why.message);
  }
  return text.chars;
}

json_t *tp_trail_stretches_json(const pass_trail *trail) {
  json_t *open = json_array();
  for (size_t i = 0; i < trail->open.count; i++) {
    const pass_stretch *stretch = &trail->open.items[i];
    json_array_append_new(
        open, json_pack("{s:o, s:o, s:I, s:s, s:o}", "first", tp_json_text(stretch->first), "last",
                        tp_json_text(stretch->last), "passes", (json_int_t)stretch->count,
                        "outcome", tp_verdict_name(stretch->why.verdict), "message",
                        tp_json_text(stretch->why.message)));
  }
  return json_pack("{s:I, s:I, s:o}", "changed", (json_int_t)trail->changed_count, "proved",
                   (json_int_t)trail->proved_count, "open", open);
}
