/* The workgroup that runs a function: how it is modelled, its size, and the ops that ask for a
 * thread's place in it. A size that is not stated is an input, and then only a proof counts. */
#include "base/text.h"
#include "mlir/dialects/gpu/threads.h"
#include "mlir/dialects/iree/counts.h"
#include "mlir/dialects/iree/interface.h"
#include "mlir/lower/surroundings.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/tokens.h"

#include <stdlib.h>
#include <string.h>

enum { THREAD_ID, BLOCK_DIM, LANE_ID, SUBGROUP_ID, SUBGROUP_SIZE, SUBGROUP_COUNT };
enum { MAX_THREADS = 1 << 20, MAX_LANES = 128 };
/* What IREE's tests of vector distribution take where they state none. */
enum { USUAL_LANES = 64 };

/* Reading attributes */

tp_integers tp_numbers_named(tp_arena *arena, const char *text, const char *key) {
  tp_integers found = {0};
  tp_token token = tp_token_at(text);
  while (*token.start && !(tp_token_is(token, key) && *tp_token_at(token.end).start == '='))
    token = tp_token_at(token.end);
  if (!*token.start) return found;
  token = tp_token_at(tp_token_at(token.end).end);
  const bool is_list = tp_token_is(token, "array") || tp_token_is(token, "[");
  for (; *token.start && !strchr("]>", *token.start); token = tp_token_at(token.end)) {
    if (*token.start == '-') return (tp_integers){0};
    if (tp_is_digit(*token.start)) TP_PUSH(arena, found, strtoll(token.start, NULL, 10));
    if (!is_list) break;
  }
  return found;
}

void tp_parse_keyword(tp_parser *p, tp_operation *op, const char *name) {
  tp_attr *word = TP_NEW(p->arena, tp_attr);
  *word = (tp_attr){TP_ATTR_STRING, .loc = tp_here(p)};
  word->text = tp_parse_word(p);
  tp_set_attr(p, op, name, word);
}

const char *tp_keyword_of(tp_lowering *l, const tp_operation *op, const char *name) {
  const tp_attr *attr = tp_find_attr(&op->attrs, name);
  if (!attr || !attr->text) tp_op_invalid(l->ctx, op, "it needs a word as `%s`", name);
  const char *text = tp_attr_word(l->ctx, attr), *last = strrchr(text, ' ');
  return last ? last + 1 : text;
}

static size_t dimension_of(tp_lowering *l, const tp_operation *op) {
  const char *name = tp_keyword_of(l, op, "dimension");
  if (!tp_lists_word("x y z", name)) tp_op_invalid(l->ctx, op, "its dimension must be x, y or z");
  return (size_t)(*name - 'x');
}

static const char *text_of(tp_arena *arena, const tp_func *func, const char *name) {
  const tp_attr *attr = tp_find_attr(&func->attrs, name);
  return attr && attr->loc.source ? tp_canonical_span(arena, attr->loc) : "";
}

static bool are_same(tp_integers a, tp_integers b) {
  for (size_t d = 0; d < TP_WORKGROUP_RANK; d++)
    if ((d < a.count ? a.items[d] : 1) != (d < b.count ? b.items[d] : 1)) return false;
  return true;
}

static bool is_plausible(tp_integers sizes) {
  int64_t product = 1;
  for (size_t d = 0; d < sizes.count; d++) {
    if (sizes.items[d] < 1 || sizes.items[d] > MAX_THREADS / product) return false;
    product *= sizes.items[d];
  }
  return sizes.count <= TP_WORKGROUP_RANK;
}

/* What the function, its export or its dispatch_config gives as `key`. May be empty. */
static tp_integers stated(tp_arena *arena, const tp_func *func, const char *key) {
  const tp_count_region *export = tp_count_region_of(func);
  const tp_attr *known = strcmp(key, "workgroup_size") == 0
                             ? tp_find_attr(&func->attrs, "gpu.known_block_size")
                             : NULL;
  const tp_integers sources[] = {
      tp_numbers_named(arena, text_of(arena, func, "translation_info"), key),
      tp_numbers_named(arena, export ? tp_count_region_text(arena, export) : "", key),
      known ? tp_attr_integers(arena, known) : (tp_integers){0}};
  tp_integers found = {0};
  for (size_t i = 0; i < TP_COUNT(sources); i++) {
    if (!sources[i].count) continue;
    if (!is_plausible(sources[i]) || (found.count && !are_same(found, sources[i])))
      tp_raise(arena->ctx, TP_UNSUPPORTED, func->loc,
               "the %s of @%s is out of range, or is stated in two ways", key, func->name);
    found = sources[i];
  }
  return found;
}

/* Planning */

typedef struct {
  tp_lowering *l;
  unsigned roles, fences;
  tp_integers lane_loop; /* The bound of one, which is the size of a subgroup. */
  bool asks_dimension[TP_WORKGROUP_RANK], asks_hal, has_intrinsics;
  bool writes, has_buffers, has_unknown, has_thread_loop, has_branches, computes;
  size_t tensor_barriers;
} census;

unsigned tp_thread_role_of(const tp_operation *op) {
  const tp_op_def *const tables[] = {tp_workgroup_ops, tp_barrier_ops, tp_lane_ops,
                                     tp_distribution_ops};
  const unsigned role = op->def ? (unsigned)op->def->code & ~(unsigned)TP_OWN_CODE : 0;
  for (size_t i = 0; role && i < TP_COUNT(tables); i++)
    for (const tp_op_def *row = tables[i]; row->name; row++)
      if (row == op->def) return role;
  return 0;
}

static bool are_registers(const tp_ssa_list *values) {
  for (size_t i = 0; i < values->count; i++)
    if (!values->items[i]->type->is_modelled || values->items[i]->type->kind == TP_TYPE_TENSOR)
      return false;
  return true;
}

/* Such as a matrix instruction: whatever it does, it has no way to reach memory. */
static bool is_intrinsic(const tp_operation *op) {
  return op->def == &tp_opaque_op && op->results.count && !op->regions.count &&
         are_registers(&op->operands) && are_registers(&op->results);
}

static void count_op(const tp_operation *op, void *user) {
  census *found = user;
  const unsigned role = tp_thread_role_of(op);
  found->roles |= role;
  if (role & TP_IS_BARRIER) found->fences |= tp_fences_of(op);
  if (role & (TP_ASKS_PLACE | TP_ASKS_SIZE))
    found->asks_dimension[(op->def->code & TP_OWN_CODE) <= BLOCK_DIM ? dimension_of(found->l, op)
                                                                     : 0] = true;
  for (size_t i = 0; i < op->operands.count; i++) {
    const bool is_buffer = op->operands.items[i]->type->is_buffer;
    found->has_buffers |= is_buffer;
    found->writes |= is_buffer && op->def && op->def->memory >= TP_WRITES_BUFFERS;
  }
  const bool may_set_globals = op->def && op->def->memory == TP_MAY_DO_ANYTHING;
  found->has_intrinsics |= is_intrinsic(op);
  found->has_unknown |= (op->def == &tp_opaque_op && !is_intrinsic(op)) || may_set_globals;
  found->asks_hal |= strcmp(op->name, "hal.interface.workgroup.size") == 0;
  found->tensor_barriers +=
      tp_lists_word("iree_gpu.value_barrier iree_gpu.barrier_region", op->name);
  found->has_thread_loop |= tp_runs_on_threads(op);
  const tp_attr *mapping = tp_runs_on_threads(op) ? tp_find_attr(&op->attrs, "mapping") : NULL;
  if (mapping && mapping->items.count == 1 && strstr(mapping->items.items[0]->name, "lane"))
    found->lane_loop = tp_get_integers(found->l->arena, op, "staticUpperBound");
  found->has_branches |= op->successors.count > 0;
  found->computes |= op->operands.count > 0;
}

static census census_of(tp_lowering *l, const tp_func *func) {
  census found = {.l = l};
  if (!func->unsupported) tp_walk_ops(func->body, count_op, &found);
  return found;
}

static bool is_for_one_thread(const census *side) {
  return side->roles & (TP_ASKS_PLACE | TP_CROSSES_LANES | TP_CONVERTS_LAYOUT);
}

/* The mode of a side that single threads run. One thread cannot refute, since `before` may be
 * undefined in another, so it serves only where the size is not stated. */
static tp_thread_mode mode_for(const tp_threads *threads, const census sides[2]) {
  const bool were_threads = is_for_one_thread(&sides[0]), knows_lanes = threads->knows_lanes;
  bool needs_all = !were_threads || threads->is_size_stated, has_unknown = false;
  for (size_t i = !were_threads; i < 2; i++) {
    if (sides[i].tensor_barriers || sides[i].has_thread_loop) return TP_UNMODELLED_THREADS;
    needs_all |= sides[i].writes;
    has_unknown |= sides[i].has_unknown || sides[i].has_branches ||
                   (sides[i].roles & TP_CROSSES_LANES && !knows_lanes) ||
                   (sides[i].roles & TP_CONVERTS_LAYOUT && were_threads);
  }
  if (has_unknown) return TP_UNMODELLED_THREADS;
  return needs_all ? TP_ALL_THREADS : TP_ONE_THREAD;
}

/* An input, brought within the bounds. */
static const tp_expr *input_between(tp_lowering *l, const char *name, int64_t least,
                                    const tp_expr *most) {
  tp_core *core = l->core;
  const tp_expr *input = tp_scalar_input(l, name, TP_INDEX);
  return tp_binary(core, TP_OP_MAX, tp_binary(core, TP_OP_MIN, input, most), tp_index(core, least));
}

const tp_expr *tp_any_thread(tp_lowering *l, size_t position) {
  const tp_threads *threads = l->threads;
  return input_between(l,
                       threads->rank == 1 ? "thread" : tp_format(l->arena, "thread[%zu]", position),
                       0, tp_sub(l->core, threads->extents[position], tp_index(l->core, 1)));
}

static int64_t target_limit(tp_lowering *l, const char *key, size_t position) {
  const tp_integers limits = tp_numbers_named(
      l->arena, text_of(l->arena, l->threads->before, "hal.executable.target"), key);
  const bool is_given = position < limits.count && limits.items[position] > 0;
  return is_given && limits.items[position] < MAX_THREADS ? limits.items[position] : MAX_THREADS;
}

/* That of `after`, or else that of `before`. A size that only `after` states does not follow. */
static tp_integers stated_for_side(tp_lowering *l, const tp_func *before, const tp_func *after,
                                   const char *key, bool may_appear, bool may_change) {
  const tp_integers old = stated(l->arena, before, key), new = stated(l->arena, after, key);
  if (new.count && (old.count ? !may_change && !are_same(old, new) : !may_appear))
    tp_raise(l->ctx, TP_UNSUPPORTED, after->loc, "the %s of @%s %s", key, after->name,
             old.count ? "has changed" : "is stated only in `after`");
  return new.count && (!old.count || !tp_is_first_side(l)) ? new : old;
}

/* What an op without a model does may depend on how many threads run it. */
static bool hides_threads(const census *side) {
  return side->has_intrinsics || side->has_unknown;
}

static void find_sizes(tp_lowering *l, const tp_func *after, const census sides[2]) {
  tp_threads *threads = l->threads;
  const bool were_threads = is_for_one_thread(&sides[0]),
             only_writes = sides[0].writes && !after->result_types.count;
  const bool may_change = (!were_threads || only_writes) && !hides_threads(&sides[0]);
  tp_integers sizes = stated_for_side(l, threads->before, after, "workgroup_size", !were_threads,
                                      may_change),
              lanes = stated_for_side(l, threads->before, after, "subgroup_size", true, may_change);
  threads->is_size_stated = sizes.count > 0;
  threads->is_subgroup_size_stated = lanes.count > 0;
  if (!lanes.count && is_plausible(sides[0].lane_loop)) lanes = sides[0].lane_loop;
  int64_t least_lanes, subgroups;
  if (!were_threads && tp_sizes_for_layouts(l->arena, threads->before, &least_lanes, &subgroups)) {
    if (!lanes.count)
      TP_PUSH(l->arena, lanes, least_lanes > USUAL_LANES ? least_lanes : USUAL_LANES);
    if (!sizes.count && subgroups <= MAX_THREADS / lanes.items[0])
      TP_PUSH(l->arena, sizes, lanes.items[0] * subgroups);
  }
  if (!lanes.count)
    lanes = tp_numbers_named(l->arena, text_of(l->arena, threads->before, "hal.executable.target"),
                             "subgroup_size_choices");
  for (size_t i = 0; i < lanes.count; i++)
    if (lanes.items[i] < 1 || lanes.items[i] > MAX_THREADS) lanes.count = 0;
  for (int64_t size = lanes.count ? MAX_LANES + 1 : 1; size <= MAX_LANES; size *= 2)
    TP_PUSH(l->arena, lanes, size);
  threads->subgroup_sizes = lanes;
  threads->knows_lanes = sizes.count && lanes.count == 1;
  for (size_t d = 0; sizes.count && d < TP_WORKGROUP_RANK; d++)
    threads->sizes[d] = tp_index(l->core, d < sizes.count ? sizes.items[d] : 1);
}

static const tp_expr *thread_variable(tp_lowering *l, size_t position) {
  tp_threads *threads = l->threads;
  if (threads->mode == TP_ONE_THREAD) return tp_any_thread(l, position);
  return threads->variables[position] = tp_variable(l->core, threads->extents[position]);
}

/* A workgroup of a known size is one row of threads. */
static void number_threads(tp_lowering *l) {
  tp_threads *threads = l->threads;
  const tp_expr *const shape[] = {threads->sizes[2], threads->sizes[1], threads->sizes[0]};
  threads->extents[threads->rank++] = tp_product(l->core, TP_WORKGROUP_RANK, shape);
  threads->linear_id = thread_variable(l, 0);
  const tp_expr **ids = tp_delinearize(l->core, threads->linear_id, TP_WORKGROUP_RANK, shape);
  for (size_t d = 0; d < TP_WORKGROUP_RANK; d++) threads->ids[d] = ids[TP_WORKGROUP_RANK - 1 - d];
  if (!threads->is_size_stated)
    tp_note_assumption(l->function, tp_format(l->arena, "the workgroup is a row of %lld threads",
                                              (long long)threads->extents[0]->high));
}

/* One of any size has a variable for each dimension, which keeps its indices linear. */
static void place_threads(tp_lowering *l, const census sides[2]) {
  tp_core *core = l->core;
  tp_threads *threads = l->threads;
  size_t positions[TP_WORKGROUP_RANK];
  for (size_t d = 0; d < TP_WORKGROUP_RANK; d++) {
    const bool is_asked = sides[0].asks_dimension[d] || sides[1].asks_dimension[d];
    const bool is_free = is_asked || threads->mode == TP_ONE_THREAD || sides[0].asks_hal;
    positions[d] = is_free ? threads->rank++ : SIZE_MAX;
    threads->sizes[d] = tp_index(core, 1);
    if (is_free)
      threads->sizes[d] = threads->extents[positions[d]] =
          input_between(l, tp_format(l->arena, "workgroup.size[%zu]", d), 1,
                        tp_index(core, target_limit(l, "max_workgroup_sizes", d)));
    else
      tp_note_assumption(l->function,
                         "the workgroup has one thread in each dimension that is not used");
  }
  threads->linear_id = tp_index(core, 0);
  for (size_t d = TP_WORKGROUP_RANK; d-- > 0;) {
    threads->ids[d] =
        positions[d] == SIZE_MAX ? tp_index(core, 0) : thread_variable(l, positions[d]);
    threads->linear_id =
        tp_add(core, tp_mul(core, threads->linear_id, threads->sizes[d]), threads->ids[d]);
  }
  /* Taken as independent of the place, which only leaves more to prove. */
  if (threads->mode == TP_ONE_THREAD)
    threads->linear_id = input_between(
        l, "thread", 0, tp_index(core, target_limit(l, "max_thread_count_per_workgroup", 0) - 1));
}

static void plan_barriers(tp_lowering *l, const census sides[2]) {
  tp_threads *threads = l->threads;
  const bool has_shared_tensors = sides[0].tensor_barriers || sides[1].tensor_barriers;
  threads->checked_fences =
      sides[0].fences | sides[1].fences | (has_shared_tensors ? TP_FENCES_WORKGROUP : 0);
  if (threads->mode == TP_ALL_THREADS) threads->checked_fences = TP_FENCES_ALL;
  if (threads->mode == TP_UNMODELLED_THREADS || !(sides[0].has_buffers || sides[1].has_buffers))
    threads->checked_fences = 0;
  l->memory->parallel_depth += threads->checked_fences != 0;
  threads->may_hide_barriers = sides[0].has_intrinsics || sides[1].has_intrinsics;
  const bool loses_barriers =
      sides[0].tensor_barriers && !sides[1].tensor_barriers && !(sides[1].roles & TP_IS_BARRIER);
  if (loses_barriers && !tp_is_first_side(l)) {
    l->core->loc = l->func->loc;
    tp_limit(l->function, tp_bool(l->core, false), "the barriers on values are all gone");
  }
  if (sides[1].tensor_barriers < sides[0].tensor_barriers)
    tp_note_assumption(l->function, "the barriers that `after` has are enough for its tensors");
  const bool only_asks = sides[0].roles && !sides[0].computes;
  threads->counts_barriers = !sides[0].has_buffers && (sides[0].roles & TP_IS_BARRIER || only_asks);
}

void tp_begin_threads(tp_lowering *l, const tp_func *before, const tp_func *after) {
  const census sides[] = {census_of(l, before), census_of(l, after)};
  const bool is_first = tp_is_first_side(l);
  if (!(sides[0].roles | sides[1].roles) && !sides[0].asks_hal && !sides[0].tensor_barriers) {
    static const char *const keys[] = {"workgroup_size", "subgroup_size"};
    for (size_t i = 0; hides_threads(&sides[0]) && i < TP_COUNT(keys); i++)
      stated_for_side(l, before, after, keys[i], true, false);
    return;
  }
  tp_threads *threads = l->threads = TP_NEW(l->arena, tp_threads);
  if (is_first) l->surroundings->threads = threads;
  *threads = (tp_threads){TP_UNDISTRIBUTED, before, l->surroundings->threads,
                          .varying.arena = l->arena, .butterflies.arena = l->arena};
  find_sizes(l, after, sides);
  if (is_for_one_thread(&sides[0]) || (!is_first && is_for_one_thread(&sides[1])))
    threads->mode = mode_for(threads, sides);
  plan_barriers(l, sides);
  if (threads->mode != TP_ONE_THREAD && threads->mode != TP_ALL_THREADS) return;
  if (threads->sizes[0])
    number_threads(l);
  else
    place_threads(l, sides);
  if (!threads->is_size_stated)
    tp_count_only_proof(l, l->func->loc,
                        "code for single threads, in a workgroup whose size is not stated,");
  /* A kernel's arguments are the same for all threads, but a kernel has no results. */
  if (threads->mode == TP_ALL_THREADS && is_for_one_thread(&sides[0]) && before->result_types.count)
    tp_vary_arguments(l);
}

void tp_end_threads(tp_lowering *l, const tp_operation *last) {
  tp_threads *threads = l->threads;
  if (!threads || threads->mode == TP_UNMODELLED_THREADS) return;
  l->memory->parallel_depth -= threads->checked_fences != 0;
  if (threads->mode == TP_ONE_THREAD && l->memory->writes_any)
    tp_op_unsupported(l->ctx, last, "threads have written memory, and may have raced");
  tp_require_barriers(l);
  if (threads->mode == TP_ALL_THREADS) tp_return_from_any_thread(l, last);
  if (threads->counts_barriers)
    tp_note_sink(l, threads->barriers.count ? threads->barriers.items[0].op : last,
                 tp_scalar(l->core, tp_barriers_passed(l, threads)));
}

/* Ops */

void tp_lower_unmodelled(tp_lowering *l, const tp_operation *op) {
  tp_operation *unknown = TP_COPY_ARRAY(l->arena, tp_operation, op, 1);
  unknown->def = &tp_opaque_op;
  tp_opaque_op.lower(l, unknown);
}

const tp_expr *tp_workgroup_size(tp_lowering *l, const tp_operation *op, size_t dimension) {
  const tp_threads *threads = l->threads;
  if (!threads || (!threads->is_size_stated && !threads->linear_id)) return NULL;
  tp_interface_of(l, op);
  return threads->sizes[dimension];
}

static void note_subgroups(tp_lowering *l, const tp_operation *op) {
  const tp_threads *threads = l->threads;
  tp_note_assumption(l->function,
                     threads->is_subgroup_size_stated || threads->subgroup_sizes.count > 1
                         ? "consecutive threads make up a subgroup"
                         : tp_format(l->arena, "%lld consecutive threads make up a subgroup",
                                     (long long)threads->subgroup_sizes.items[0]));
  if (!threads->is_subgroup_size_stated)
    tp_count_only_proof(l, op->loc, "a subgroup whose size is not stated");
}

int64_t tp_subgroup_size(tp_lowering *l, const tp_operation *op) {
  TP_ASSERT(l->threads->knows_lanes);
  note_subgroups(l, op);
  return l->threads->subgroup_sizes.items[0];
}

static const tp_expr *for_subgroups_of(tp_lowering *l, int query, const tp_expr *size) {
  const tp_threads *threads = l->threads;
  switch (query) {
  case LANE_ID: return tp_mod(l->core, threads->linear_id, size);
  case SUBGROUP_ID: return tp_floordiv(l->core, threads->linear_id, size);
  case SUBGROUP_SIZE: return size;
  default: return tp_ceildiv(l->core, tp_product(l->core, TP_WORKGROUP_RANK, threads->sizes), size);
  }
}

/* A choice among the possible sizes keeps each divisor a constant. */
static const tp_expr *about_subgroups(tp_lowering *l, int query) {
  tp_core *core = l->core;
  const tp_integers sizes = l->threads->subgroup_sizes;
  const tp_expr *value = for_subgroups_of(l, query, tp_index(core, sizes.items[0]));
  for (size_t i = 1; i < sizes.count; i++) {
    const tp_expr *size = tp_index(core, sizes.items[i]);
    value = tp_select(core, tp_eq(core, tp_scalar_input(l, "subgroup.size", TP_INDEX), size),
                      for_subgroups_of(l, query, size), value);
  }
  return value;
}

/* `x? (upper_bound 4)? attr-dict (: index)?` */
static void parse_query(tp_parser *p, tp_operation *op) {
  if ((op->def->code & TP_OWN_CODE) <= BLOCK_DIM) tp_parse_keyword(p, op, "dimension");
  if (tp_accept(p, "upper_bound")) tp_set_integer(p, op, "upper_bound", tp_parse_integer(p));
  tp_parse_attr_dict(p, op);
  tp_add_result(p, op, tp_accept(p, ":") ? tp_parse_type(p) : tp_parser_scalar_type(p, TP_INDEX));
}

static void lower_query(tp_lowering *l, const tp_operation *op) {
  const tp_threads *threads = l->threads;
  const int query = op->def->code & TP_OWN_CODE;
  const bool is_known =
      threads && (op->def->code & TP_ASKS_PLACE ? threads->linear_id != NULL
                                                : tp_workgroup_size(l, op, 0) != NULL);
  if (!is_known) {
    tp_lower_unmodelled(l, op);
    return;
  }
  const tp_expr *value, *bounded;
  if (query <= BLOCK_DIM) {
    const size_t d = dimension_of(l, op);
    bounded = threads->sizes[d];
    value = query == THREAD_ID ? threads->ids[d] : bounded;
  } else {
    note_subgroups(l, op);
    value = about_subgroups(l, query);
    bounded = query == SUBGROUP_ID ? tp_add(l->core, value, tp_index(l->core, 1)) : value;
    if (query == LANE_ID) bounded = about_subgroups(l, SUBGROUP_SIZE);
  }
  if (tp_has_attr(op, "upper_bound")) {
    const tp_expr *bound =
        tp_index(l->core, tp_get_attr(l->ctx, op, "upper_bound", TP_ATTR_INTEGER)->number.integer);
    tp_require(l->function, tp_le(l->core, bounded, bound),
               "there are {}, but its upper bound is {}", bounded, bound);
  }
  tp_set_scalar_result(l, op, 0, value);
}

#define QUERY(name, role)                                                                          \
  { name, parse_query, lower_query, .code = (role), .properties = "dimension upper_bound" }

const tp_op_def tp_workgroup_ops[] = {
    QUERY("gpu.thread_id", TP_ASKS_PLACE | THREAD_ID),
    QUERY("gpu.lane_id", TP_ASKS_PLACE | LANE_ID),
    QUERY("gpu.subgroup_id", TP_ASKS_PLACE | SUBGROUP_ID),
    QUERY("gpu.block_dim", TP_ASKS_SIZE | BLOCK_DIM),
    QUERY("gpu.subgroup_size", TP_ASKS_SIZE | SUBGROUP_SIZE),
    QUERY("gpu.num_subgroups", TP_ASKS_SIZE | SUBGROUP_COUNT),
    {0},
};
