/* Barriers, and the races that they prevent.
 *
 * All threads pass the same barriers, so the number that a thread has passed names a stretch of
 * time. Two accesses are ordered if their numbers differ, and otherwise must not conflict. */
#include "base/text.h"
#include "core/rewrite.h"
#include "core/sum.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/interface.h"
#include "mlir/lower/memory/races.h"
#include "mlir/lower/nest.h"
#include "mlir/lower/opaque.h"

#include <string.h>

enum { WARP_LANES = 32, WAVE_LANES = 64 };

/* Counting */

/* The sum of `term` over the values of `variable` below `end`. */
static const tp_expr *summed(tp_core *core, const tp_expr *term, const tp_expr *variable,
                             const tp_expr *end) {
  if (!tp_uses(term, variable)) return tp_mul(core, term, end);
  const tp_expr *each = tp_variable(core, end);
  return tp_reduce(core, TP_OP_ADD, each, end, tp_substitute(core, term, &variable, &each, 1));
}

/* `count` for all of `scope`, given it for each of its points. */
static const tp_expr *over_scope(tp_core *core, const tp_scope *scope, const tp_expr *count) {
  return scope->guard ? tp_select(core, scope->guard, count, tp_index(core, 0))
                      : summed(core, count, scope->variable, scope->extent);
}

/* The same for one workgroup, which runs one iteration of a loop over workgroups. */
static const tp_expr *within_workgroup(tp_lowering *l, const tp_scope *scope,
                                       const tp_expr *count) {
  tp_core *core = l->core;
  if (!tp_exprs_contain(&l->threads->workgroup_counters, scope->variable))
    return over_scope(core, scope, count);
  const tp_expr *last = tp_offset(core, scope->extent, -1);
  return tp_select(core, tp_lt(core, tp_index(core, 0), scope->extent),
                   tp_substitute(core, count, &scope->variable, &last, 1), tp_index(core, 0));
}

/* How often the workgroup has passed `barrier` when it reaches a point of `place`: in the earlier
 * iterations of the loops around both, and if it comes first in the text, in the current one. */
static const tp_expr *times_passed(tp_lowering *l, const tp_barrier *barrier, const tp_scope *place,
                                   bool comes_first) {
  tp_core *core = l->core;
  const tp_expr *each = tp_index(core, 1);
  const tp_scope *scope = barrier->scope;
  for (; !tp_scope_encloses(scope, place); scope = scope->outer)
    each = within_workgroup(l, scope, each);
  const tp_expr *passed = comes_first ? each : tp_index(core, 0);
  for (; scope && !tp_exprs_contain(&l->threads->workgroup_counters, scope->variable);
       scope = scope->outer) {
    if (scope->variable)
      passed = tp_add(core, passed, summed(core, each, scope->variable, scope->variable));
    each = over_scope(core, scope, each);
  }
  return passed;
}

/* Only barriers that order all of `fences` count. */
static const tp_expr *passed_at(tp_lowering *l, const tp_threads *threads, const tp_scope *place,
                                size_t earlier_count, unsigned fences) {
  const tp_expr *passed = tp_index(l->core, 0);
  tp_spend(l->core, (int64_t)threads->barriers.count);
  for (size_t i = 0; i < threads->barriers.count; i++)
    if (!(fences & ~threads->barriers.items[i].fences))
      passed = tp_add(l->core, passed,
                      times_passed(l, &threads->barriers.items[i], place, i < earlier_count));
  return passed;
}

const tp_expr *tp_barriers_passed(tp_lowering *l, const tp_threads *threads) {
  const tp_expr *total = tp_index(l->core, 0);
  for (size_t i = 0; i < threads->barriers.count; i++) {
    const tp_expr *count = tp_index(l->core, 1);
    for (const tp_scope *scope = threads->barriers.items[i].scope; scope; scope = scope->outer)
      count = over_scope(l->core, scope, count);
    total = tp_add(l->core, total, count);
  }
  return total;
}

static const tp_expr *time_of(tp_lowering *l, const tp_access *access, unsigned fences) {
  return passed_at(l, l->threads, access->step->scope, access->step->barrier_count, fences);
}

/* Until it is distributed, a function's own memory may be meant for the workgroup. */
static unsigned fence_for(const tp_allocation *allocation) {
  return allocation->is_in_workgroup || allocation->storage == TP_ON_HEAP ? TP_FENCES_WORKGROUP
                                                                          : TP_FENCES_GLOBAL;
}

/* Pairs of accesses */

/* The counters of loops across whose iterations two accesses cannot meet. */
static tp_exprs common_counters(tp_lowering *l, const tp_access *a) {
  const tp_scope *home = l->memory->cell_scopes.items[a->allocation->contents];
  tp_exprs common = {0};
  for (const tp_scope *scope = a->step->scope; scope; scope = scope->outer)
    if (scope->variable && (tp_exprs_contain(&l->threads->workgroup_counters, scope->variable) ||
                            tp_scope_encloses(scope, home)))
      TP_PUSH(l->arena, common, scope->variable);
  return common;
}

static const tp_expr *are_at_one_time(tp_lowering *l, const tp_meeting *meeting, unsigned fences) {
  return tp_eq(l->core, time_of(l, meeting->first, fences),
               tp_at_second(l->core, meeting, time_of(l, meeting->second, fences)));
}

static const tp_expr *any_differs(tp_core *core, const tp_meeting *meeting, const tp_exprs *exprs) {
  const tp_expr *differs = tp_bool(core, false);
  for (size_t i = 0; i < exprs->count; i++)
    differs = tp_or(
        core, differs,
        tp_not(core, tp_eq(core, exprs->items[i], tp_at_second(core, meeting, exprs->items[i]))));
  return differs;
}

static const tp_expr *bits_of(tp_core *core, const tp_expr *value) {
  if (!tp_is_float(value->type)) return value;
  return tp_convert(core, TP_OP_BITCAST, TP_I64, tp_convert(core, TP_OP_CAST, TP_F64, value));
}

/* An access as each thread makes it. */
static const tp_access *by_each_thread(tp_lowering *l, const tp_access *access) {
  if (!access->step->is_replicated) return access;
  tp_access *copy = TP_COPY_ARRAY(l->arena, tp_access, access, 1);
  l->function->scope = access->scope;
  tp_enter_ranges(l, l->threads->rank, l->threads->variables, l->threads->extents);
  copy->scope = l->function->scope;
  return copy;
}

static void note_same_stores(tp_lowering *l) {
  tp_note_assumption(l->function, "threads that store one value in one place do not race");
}

/* Where one op makes several threads store in one place, they may do so if they store the same. */
static const tp_expr *stores_differ(tp_lowering *l, const tp_meeting *meeting) {
  tp_core *core = l->core;
  const tp_access *store = meeting->first;
  if (!store->value) return tp_bool(core, true);
  note_same_stores(l);
  const tp_expr *bits = bits_of(core, store->value);
  return tp_select(
      core, store->causes ? any_differs(core, meeting, store->causes) : tp_bool(core, true),
      tp_not(core, tp_eq(core, bits, tp_at_second(core, meeting, bits))), tp_bool(core, false));
}

/* Whether all lanes of a subgroup make `access` alike. Before it becomes matrix instructions, code
 * for whole subgroups looks like this. */
static bool is_made_by_subgroups(tp_lowering *l, const tp_access *access, int64_t lanes) {
  tp_core *core = l->core;
  const tp_threads *threads = l->threads;
  const tp_expr *width = tp_index(core, lanes), *lane = tp_variable(core, width),
                *subgroup = tp_variable(core, tp_ceildiv(core, threads->extents[0], width)),
                *thread = tp_add(core, tp_mul(core, subgroup, width), lane);
  tp_exprs parts = {0};
  for (size_t d = 0; d < access->allocation->whole->rank; d++)
    TP_PUSH(l->arena, parts, access->at[d]);
  for (const tp_scope *scope = access->scope; scope; scope = scope->outer)
    TP_PUSH(l->arena, parts, scope->guard ? scope->guard : scope->extent);
  for (size_t i = 0; i < parts.count; i++)
    if (tp_uses(tp_substitute(core, parts.items[i], threads->variables, &thread, 1), lane))
      return false;
  return true;
}

/* When the two threads may be one subgroup that runs a tile's op together. */
static const tp_expr *may_cooperate(tp_lowering *l, const tp_meeting *meeting) {
  tp_core *core = l->core;
  const tp_threads *threads = l->threads;
  if (threads->rank != 1 || !meeting->first->is_of_tile) return tp_bool(core, false);
  int64_t lanes = threads->knows_lanes ? threads->subgroup_sizes.items[0] : WAVE_LANES;
  if (!threads->knows_lanes && !is_made_by_subgroups(l, meeting->first, lanes)) lanes = WARP_LANES;
  if (!is_made_by_subgroups(l, meeting->first, lanes)) return tp_bool(core, false);
  const tp_expr *subgroup = tp_floordiv(core, threads->variables[0], tp_index(core, lanes));
  return tp_eq(core, subgroup, tp_at_second(core, meeting, subgroup));
}

static void require_no_race(tp_lowering *l, const tp_access *a, const tp_access *b) {
  tp_core *core = l->core;
  const tp_threads *threads = l->threads;
  if (a->step == b->step && a->step->is_replicated && b->kind == TP_WRITES) {
    note_same_stores(l);
    return;
  }
  const bool is_one_store = a == b && a->kind == TP_WRITES;
  const tp_parallel_loop loop = {NULL, threads->rank, threads->variables, threads->variables,
                                 .noun = "thread"};
  const tp_access *first = by_each_thread(l, a), *second = by_each_thread(l, b);
  const tp_meeting meeting = tp_enter_meeting(l, &loop, first, second, common_counters(l, a));
  if (tp_is_false(meeting.happens)) return;
  const tp_expr *unordered = are_at_one_time(l, &meeting, 0),
                *unfenced = are_at_one_time(l, &meeting, fence_for(a->allocation)),
                *conflicts = tp_and(core, meeting.happens, unordered),
                *cooperates =
                    a->step->is_replicated ? tp_bool(core, false) : may_cooperate(l, &meeting),
                *races = tp_and(core, conflicts, tp_not(core, cooperates));
  /* What all threads write alike is often harmless, or is left for a later pass to distribute. */
  if (a->step->is_replicated || (b->step->is_replicated && !b->step->op->results.count))
    tp_limit(l->function, tp_not(core, races),
             "no barrier parts an op that all threads run alike from another access");
  else if (threads->may_hide_barriers && !is_one_store)
    tp_limit(l->function, tp_not(core, races), "two threads race");
  else if (is_one_store && !tp_is_false(races))
    tp_forbid_meeting(l, &loop, &meeting,
                      tp_select(core, races, stores_differ(l, &meeting), tp_bool(core, false)));
  else
    tp_forbid_meeting(l, &loop, &meeting, races);
  tp_limit(l->function, tp_not(core, tp_and(core, conflicts, cooperates)),
           "all lanes of a subgroup write a tile alike");
  if (!tp_is_first_side(l) && unfenced != unordered)
    tp_limit(l->function, tp_implies(core, tp_and(core, meeting.happens, unfenced), unordered),
             "the barriers between two accesses do not fence their memory");
}

/* Before distribution any two steps may fall to different threads, and so may two runs of a loop
 * over threads. */
static void limit_to_ordered(tp_lowering *l, const tp_access *a, const tp_access *b) {
  tp_core *core = l->core;
  const bool is_one_step = a->step == b->step;
  if (is_one_step && (a == b || !tp_runs_on_threads(a->step->op))) return;
  const tp_meeting meeting =
      tp_enter_meeting(l, &(tp_parallel_loop){0}, a, b, common_counters(l, a));
  const tp_expr *conflicts =
      tp_and(core, meeting.happens, are_at_one_time(l, &meeting, fence_for(a->allocation)));
  tp_exprs runs = {0};
  for (const tp_scope *scope = a->step->scope; scope; scope = scope->outer)
    if (scope->variable) TP_PUSH(l->arena, runs, scope->variable);
  if (is_one_step) conflicts = tp_and(core, conflicts, any_differs(core, &meeting, &runs));
  tp_limit(l->function, tp_not(core, conflicts),
           tp_format(l->arena, "no barrier parts this write from the access on line %zu",
                     tp_loc_line(b->loc)));
}

static bool is_checked(const tp_threads *threads, const tp_access *access) {
  const tp_allocation *allocation = access->allocation;
  const bool is_shared = threads->mode == TP_UNDISTRIBUTED
                             ? allocation->storage != TP_ON_STACK || allocation->is_in_workgroup
                             : !tp_is_private(allocation);
  return access->step && is_shared && fence_for(allocation) & threads->checked_fences;
}

static void check_pairs(tp_lowering *l) {
  const tp_threads *threads = l->threads;
  const tp_access *accesses = l->memory->accesses.items;
  for (size_t i = 0; i < l->memory->accesses.count; i++) {
    const tp_access *a = &accesses[i];
    if (a->kind == TP_READS || !is_checked(threads, a)) continue;
    for (size_t j = 0; j < l->memory->accesses.count; j++) {
      const tp_access *b = &accesses[j];
      tp_spend(l->core, 1);
      if (!b->step || !tp_may_conflict(a, b)) continue;
      l->core->loc = a->loc;
      (threads->mode == TP_ALL_THREADS ? require_no_race : limit_to_ordered)(l, a, b);
    }
  }
  l->function->scope = NULL;
}

/* The ends of the function */

static tp_open_ends open_ends_of(tp_lowering *l) {
  tp_open_ends ends = {0};
  for (size_t i = 0; i < l->memory->accesses.count; i++) {
    const tp_access *access = &l->memory->accesses.items[i];
    const tp_allocation *allocation = access->allocation;
    if (!access->step || allocation->storage != TP_IN_ARGUMENT) continue;
    const unsigned fence = fence_for(allocation);
    const uint64_t bit = (uint64_t)1 << allocation->position % 64;
    const tp_expr *passed = time_of(l, access, fence),
                  *to_come =
                      tp_sub(l->core, passed_at(l, l->threads, NULL, SIZE_MAX, fence), passed);
    ends.touched |= bit;
    if (passed->low < 1) ends.before_first_barrier |= bit;
    if (to_come->low < 1) ends.after_last_barrier |= bit;
  }
  return ends;
}

/* A function that is given memory may be part of a kernel, whose other parts use that too. */
static void keep_ends_closed(tp_lowering *l) {
  bool takes_buffers = false;
  for (size_t i = 0; i < l->func->body->arguments.count; i++)
    takes_buffers |= l->func->body->arguments.items[i]->type->is_buffer;
  if (!takes_buffers) return;
  const tp_open_ends new = l->threads->open_ends = open_ends_of(l),
                     old = l->threads->first->open_ends;
  const uint64_t opened = (new.before_first_barrier & ~old.before_first_barrier) |
                          (new.after_last_barrier & ~old.after_last_barrier);
  l->core->loc = l->func->loc;
  tp_limit(l->function, tp_bool(l->core, !(opened & old.touched)),
           "a barrier is gone that parted the function from its caller's accesses");
}

static void note_tensors(const tp_operation *op, void *has_tensors) {
  for (size_t i = 0; i < op->results.count; i++)
    *(bool *)has_tensors |= op->results.items[i]->type->kind == TP_TYPE_TENSOR;
}

/* What a barrier among tensors is for shows only once those are buffers. */
static void keep_barriers_among_tensors(tp_lowering *l) {
  const tp_threads *first = l->threads->first;
  bool has_tensors = false;
  tp_walk_ops(l->func->body, note_tensors, &has_tensors);
  if (!has_tensors || !first->barriers.count) return;
  l->core->loc = l->func->loc;
  tp_limit(l->function,
           tp_le(l->core, tp_barriers_passed(l, first), tp_barriers_passed(l, l->threads)),
           "there are fewer barriers, and tensors do not show which are needed");
}

/* One thread does not show whether all reach a barrier. They do if each passes as many as it did.
 */
static void keep_barriers_uniform(tp_lowering *l) {
  const tp_threads *threads = l->threads;
  for (size_t i = 0; i < threads->barriers.count; i++) {
    if (!threads->barriers.items[i].scope) continue;
    l->core->loc = threads->barriers.items[i].op->loc;
    tp_limit(l->function,
             tp_eq(l->core, tp_barriers_passed(l, threads->first), tp_barriers_passed(l, threads)),
             "a thread passes another number of barriers, which not all may reach");
    return;
  }
}

void tp_require_barriers(tp_lowering *l) {
  const tp_thread_mode mode = l->threads->mode;
  const bool is_first = tp_is_first_side(l);
  if (mode == TP_ALL_THREADS || (mode == TP_UNDISTRIBUTED && !is_first)) check_pairs(l);
  keep_ends_closed(l);
  if (!is_first) keep_barriers_among_tensors(l);
  if (!is_first && mode == TP_ONE_THREAD) keep_barriers_uniform(l);
}

/* Ops */

/* `(memfence [spaces])? (scope <word>)? attr-dict` */
static void parse_barrier(tp_parser *p, tp_operation *op) {
  if (tp_accept(p, "memfence")) tp_set_attr(p, op, "address_spaces", tp_parse_attr(p));
  if (tp_accept(p, "scope")) tp_parse_enum(p, op, "scope");
  tp_parse_attr_dict(p, op);
}

unsigned tp_fences_of(const tp_operation *barrier) {
  const tp_attr *spaces = tp_find_attr(&barrier->attrs, "address_spaces");
  unsigned fences = (unsigned)barrier->def->code & TP_OWN_CODE;
  if (spaces) fences = 0;
  for (size_t i = 0; spaces && i < spaces->items.count; i++) {
    const char *space = spaces->items.items[i]->text;
    if (space && strstr(space, "workgroup")) fences |= TP_FENCES_WORKGROUP;
    if (space && strstr(space, "global")) fences |= TP_FENCES_GLOBAL;
  }
  return fences;
}

static void lower_barrier(tp_lowering *l, const tp_operation *op) {
  tp_threads *threads = l->threads;
  if (!threads || threads->mode == TP_UNMODELLED_THREADS || l->func->name != l->function->name) {
    tp_lower_unmodelled(l, op);
    return;
  }
  if (tp_has_attr(op, "scope") && strcmp(tp_keyword_of(l, op, "scope"), "workgroup") != 0)
    tp_op_unsupported(l->ctx, op, "it is supported only for a whole workgroup");
  bool is_in_step = threads->step && threads->step != op;
  for (const tp_loop_nest *nest = l->nest; nest; nest = nest->outer)
    is_in_step |= nest->is_parallel && !tp_is_over_workgroups(nest->op);
  if (is_in_step || l->point)
    tp_op_unsupported(l->ctx, op, "it is not supported within a parallel loop");
  TP_PUSH(l->arena, threads->barriers, (tp_barrier){op, l->function->scope, tp_fences_of(op)});
}

const tp_op_def tp_barrier_ops[] = {
    {"gpu.barrier", parse_barrier, lower_barrier, .code = TP_IS_BARRIER | TP_FENCES_ALL,
     .properties = "address_spaces scope"},
    {"amdgpu.lds_barrier", tp_parse_attr_dict, lower_barrier,
     .code = TP_IS_BARRIER | TP_FENCES_WORKGROUP},
    {0},
};
