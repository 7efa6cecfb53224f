/* scf.forall: nested loops whose iterations must not depend on their order. */
#include "core/loop.h"
#include "core/rewrite.h"
#include "mlir/dialects/iree/gpu.h"
#include "mlir/dialects/scf/in_place.h"
#include "mlir/dialects/scf/loops.h"
#include "mlir/lower/opaque.h"

#include <string.h>

/* Parsing */

static void parse_bounds(tp_parser *p, tp_operation *op, const char *name, size_t rank) {
  const size_t start = p->at;
  if (tp_parse_mixed_list(p, op, name, "()") != rank)
    tp_raise(p->ctx, TP_INVALID_INPUT, tp_since(p, start),
             "expected %zu values, one for each induction variable", rank);
}

static void set_all(tp_parser *p, tp_operation *op, const char *name, int64_t value, size_t rank) {
  int64_t *values = TP_NEW_ARRAY(p->arena, int64_t, rank);
  for (size_t d = 0; d < rank; d++) values[d] = value;
  tp_set_integers(p, op, name, values, rank);
}

static void parse_forall(tp_parser *p, tp_operation *op) {
  tp_ssa_list arguments = tp_parse_induction_variables(p);
  const size_t rank = arguments.count;
  if (tp_accept(p, "in")) {
    set_all(p, op, "staticLowerBound", 0, rank);
    parse_bounds(p, op, "staticUpperBound", rank);
    set_all(p, op, "staticStep", 1, rank);
  } else {
    tp_expect(p, "=");
    parse_bounds(p, op, "staticLowerBound", rank);
    tp_expect(p, "to");
    parse_bounds(p, op, "staticUpperBound", rank);
    tp_expect(p, "step");
    parse_bounds(p, op, "staticStep", rank);
  }
  tp_parse_carried(p, op, "shared_outs", &arguments);
  tp_parse_region(p, op, &arguments);
  tp_parse_attr_dict(p, op);
}

static void parse_in_parallel(tp_parser *p, tp_operation *op) {
  tp_parse_region(p, op, NULL);
  tp_parse_attr_dict(p, op);
}

/* Races */

static bool has_unit_stride(const tp_slice *slice, size_t d) {
  return tp_is_constant(slice->strides[d]) && slice->strides[d]->number.integer == 1;
}

static bool is_same_slice(const tp_slice *a, const tp_slice *b) {
  for (size_t d = 0; d < a->rank; d++)
    if (a->offsets[d] != b->offsets[d] || a->sizes[d] != b->sizes[d] ||
        a->strides[d] != b->strides[d])
      return false;
  return true;
}

/* Whether the slice moves by at least its own size whenever `counter` changes, as tiles do. */
static bool separates(tp_core *core, const tp_loop_nest *loops, const tp_expr *counter,
                      const tp_slice *slice) {
  for (size_t d = 0; d < slice->rank; d++) {
    const tp_expr *const offset = slice->offsets[d];
    const tp_expr *const zero = tp_index(core, 0), *const one = tp_index(core, 1);
    const tp_expr *first = tp_substitute(core, offset, &counter, &zero, 1);
    const tp_expr *pitch = tp_sub(core, tp_substitute(core, offset, &counter, &one, 1), first);
    if (has_unit_stride(slice, d) && !tp_uses_any(first, loops->counters, loops->rank) &&
        !tp_uses_any(pitch, loops->counters, loops->rank) &&
        offset == tp_add(core, first, tp_mul(core, counter, pitch)) &&
        tp_is_true(tp_le(core, slice->sizes[d], pitch)))
      return true;
  }
  return false;
}

static const tp_expr **substitute_each(tp_core *core, const tp_expr *const *exprs, size_t count,
                                       const tp_loop_nest *loops, const tp_expr *const *counters) {
  const tp_expr **replaced = TP_NEW_ARRAY(core->arena, const tp_expr *, count);
  for (size_t i = 0; i < count; i++)
    replaced[i] = tp_substitute(core, exprs[i], loops->counters, counters, loops->rank);
  return replaced;
}

static const tp_expr *enter_range(tp_lowering *l, const tp_expr *extent) {
  const tp_expr *variable = tp_variable(l->core, extent);
  tp_enter_range(l->function, variable, extent);
  return variable;
}

/* Whether two slices meet in dimension `d`. Where a stride is not 1 this enters a range over the
 * positions of `a`. */
static const tp_expr *meet(tp_lowering *l, const tp_slice *a, const tp_slice *b, size_t d) {
  tp_core *core = l->core;
  if (has_unit_stride(a, d) && has_unit_stride(b, d))
    return tp_lt(core, tp_binary(core, TP_OP_MAX, a->offsets[d], b->offsets[d]),
                 tp_binary(core, TP_OP_MIN, tp_add(core, a->offsets[d], a->sizes[d]),
                           tp_add(core, b->offsets[d], b->sizes[d])));
  const tp_expr *position =
      tp_add(core, a->offsets[d], tp_mul(core, enter_range(l, a->sizes[d]), a->strides[d]));
  const tp_slice line = {1, &b->offsets[d], &b->sizes[d], &b->strides[d], &(bool){false}};
  const tp_expr **unused;
  return tp_slice_covers(core, &line, &position, &unused);
}

/* Requires that `own` in this iteration does not meet `written` in any other iteration, nor, if
 * `or_this`, in this one. Trials visit every pair of iterations, so loops that plainly keep a
 * slice apart from itself are left out. */
static void require_apart(tp_lowering *l, const tp_loop_nest *loops, const tp_slice *own,
                          const tp_slice *written, bool or_this, const char *violation) {
  tp_core *core = l->core;
  const tp_scope *scope = l->function->scope;
  const bool is_same = !or_this && is_same_slice(own, written);
  const tp_expr **others = TP_COPY_ARRAY(l->arena, const tp_expr *, loops->counters, loops->rank);
  const tp_expr *clash = tp_bool(core, or_this);
  for (size_t i = 0; i < loops->rank; i++) {
    if (is_same && separates(core, loops, loops->counters[i], own)) continue;
    others[i] =
        enter_range(l, tp_binary(core, TP_OP_MAX, loops->trip_counts[i], tp_index(core, 0)));
    clash = tp_or(core, clash, tp_not(core, tp_eq(core, others[i], loops->counters[i])));
  }
  if (!tp_is_false(clash)) {
    tp_slice other = *written;
    other.offsets = substitute_each(core, written->offsets, other.rank, loops, others);
    other.sizes = substitute_each(core, written->sizes, other.rank, loops, others);
    other.strides = substitute_each(core, written->strides, other.rank, loops, others);
    for (size_t d = 0; d < own->rank; d++) clash = tp_and(core, clash, meet(l, own, &other, d));
    tp_require(l->function, tp_not(core, clash), violation);
  }
  while (l->function->scope != scope) tp_leave(l->function);
}

/* Shared outputs */

typedef struct shared_output {
  const tp_ssa *argument;
  TP_LIST(const tp_operation *) reads; /* The body's own extracts, of slices or elements. */
  size_t use_count;                    /* Of those that depend on the elements. */
  TP_LIST(tp_slice) writes;
  const tp_tensor *updated;
  bool is_in_place;
} shared_output;

static bool is_named(const tp_operation *op, const char *name) {
  return strcmp(op->name, name) == 0;
}

static void count_uses(const tp_operation *op, void *user) {
  shared_output *output = user;
  if (is_named(op, "tensor.dim")) return;
  for (size_t i = 0; i < op->operands.count; i++)
    if (op->operands.items[i] == output->argument &&
        !(i == 1 && is_named(op, "tensor.parallel_insert_slice")))
      output->use_count++;
}

/* Whether the body does nothing with the elements of the output but extract them itself. */
static bool find_reads(tp_lowering *l, const tp_region *body, shared_output *output) {
  tp_walk_ops(body, count_uses, output);
  for (size_t i = 0; i < body->ops.count; i++) {
    const tp_operation *op = body->ops.items[i];
    if (tp_lists_word("tensor.extract_slice tensor.extract", op->name) && op->operands.count > 0 &&
        op->operands.items[0] == output->argument)
      TP_PUSH(l->arena, output->reads, op);
  }
  return output->use_count == output->reads.count;
}

/* `initial`, with poison for the elements that another iteration writes. */
static const tp_tensor *without_races(tp_lowering *l, const tp_loop_nest *loops,
                                      const shared_output *output, const tp_tensor *initial) {
  tp_core *core = l->core;
  const tp_expr **at = tp_indices(core, initial->rank, initial->shape), **unused;
  const tp_expr *is_own = tp_bool(core, false);
  for (size_t w = 0; w < output->writes.count; w++)
    is_own = tp_or(core, is_own, tp_slice_covers(core, &output->writes.items[w], at, &unused));
  const tp_expr **others = tp_indices(core, loops->rank, loops->trip_counts);
  const tp_expr *is_written = tp_substitute(core, is_own, loops->counters, others, loops->rank);
  for (size_t d = loops->rank; d-- > 0;)
    is_written = tp_reduce(core, TP_OP_OR, others[d], loops->trip_counts[d], is_written);
  const tp_expr *element = tp_read(core, initial, at);
  return tp_computed(
      core, initial->rank, initial->shape, at,
      tp_select(core, is_own, element,
                tp_select(core, is_written, tp_poison(core, initial->type), element)));
}

/* As in in_place.h, such slices overlap and yet need not race. For a scatter that rests on its
 * indices being unique across all the tiles, which none of them says. */
static bool is_scattered_in_place(const tp_ssa *value) {
  const tp_operation *op = value->producer;
  if (!op) return false;
  if (tp_lists_word("iree_linalg_ext.scatter iree_linalg_ext.map_store", op->name)) return true;
  const tp_region *body = tp_lists_word("scf.forall scf.for", op->name) && op->regions.count
                              ? op->regions.items[0]
                              : NULL;
  for (size_t i = 0; body && i < body->ops.count; i++)
    if (body->ops.items[i]->results.count &&
        is_scattered_in_place(body->ops.items[i]->results.items[0]))
      return true;
  return false;
}

static void lower_write(tp_lowering *l, const tp_loop_nest *loops, const tp_operation *op,
                        shared_output *output) {
  tp_core *core = l->core;
  const tp_tensor *whole = output->updated;
  const tp_slice slice = tp_inserted_slice(l, op, whole);
  const size_t first = l->function->requirements.count;
  if (!output->is_in_place)
    require_apart(l, loops, &slice, &slice, false, "two iterations write the same element");
  if (l->function->requirements.count > first && is_scattered_in_place(op->operands.items[0]))
    tp_count_only_proof(l, op->loc, "a scatter whose iterations put back slices that may overlap");
  for (size_t i = 0; i < output->writes.count; i++)
    require_apart(l, loops, &slice, &output->writes.items[i], true,
                  "two insertions write the same element");
  TP_PUSH(l->arena, output->writes, slice);

  const tp_expr **at = tp_indices(core, whole->rank, whole->shape), **part_at;
  const tp_expr *is_covered = tp_slice_covers(core, &slice, at, &part_at);
  output->updated =
      tp_computed(core, whole->rank, whole->shape, at,
                  tp_select(core, is_covered, tp_read(core, tp_operand(l, op, 0), part_at),
                            tp_read(core, whole, at)));
}

static void lower_writes(tp_lowering *l, const tp_loop_nest *loops, const tp_operation *terminator,
                         shared_output *outputs, size_t count) {
  const tp_region *region = tp_op_region(l, terminator, 0, 0);
  for (size_t i = 0; i < region->ops.count; i++) {
    const tp_operation *op = region->ops.items[i];
    const bool is_dma = is_named(op, "iree_gpu.coalesced_gather_dma") && op->operands.count >= 3 &&
                        region->ops.count == 1;
    if (!is_dma && !is_named(op, "tensor.parallel_insert_slice"))
      tp_op_unsupported(l->ctx, op, "it is not supported in `%s`", terminator->name);
    const size_t into = is_dma ? op->operands.count - 2 : 1;
    size_t position = 0;
    while (position < count &&
           (op->operands.count < 2 || op->operands.items[into] != outputs[position].argument))
      position++;
    if (position == count) tp_op_invalid(l->ctx, op, "it must insert into one of the shared_outs");
    l->core->loc = op->loc;
    if (is_dma && outputs[position].use_count > 1)
      tp_op_unsupported(l->ctx, op, "it is not supported where the loop reads its destination");
    if (is_dma)
      outputs[position].updated = tp_gathered_by_dma(l, op, outputs[position].updated);
    else
      lower_write(l, loops, op, &outputs[position]);
  }
}

static tp_slice extracted_slice(tp_lowering *l, const tp_operation *op, size_t rank) {
  tp_slice slice = {.rank = rank};
  size_t next = 1;
  if (is_named(op, "tensor.extract")) {
    const tp_expr **ones = TP_NEW_ARRAY(l->arena, const tp_expr *, rank);
    for (size_t d = 0; d < rank; d++) ones[d] = tp_index(l->core, 1);
    slice.offsets = tp_index_operands(l, op, next, rank);
    slice.sizes = slice.strides = ones;
    return slice;
  }
  slice.offsets = tp_mixed_list(l, op, "static_offsets", &next).items;
  slice.sizes = tp_mixed_list(l, op, "static_sizes", &next).items;
  slice.strides = tp_mixed_list(l, op, "static_strides", &next).items;
  return slice;
}

static void require_private_reads(tp_lowering *l, const tp_loop_nest *loops,
                                  const shared_output *output) {
  for (size_t i = 0; i < output->reads.count; i++) {
    const tp_operation *op = output->reads.items[i];
    const tp_slice slice = extracted_slice(l, op, output->updated->rank);
    l->core->loc = op->loc;
    for (size_t w = 0; w < output->writes.count; w++)
      if (!is_same_slice(&slice, &output->writes.items[w]))
        require_apart(l, loops, &slice, &output->writes.items[w], false,
                      "one iteration reads an element that another writes");
  }
}

/* The loop nest */

/* Sets *out_first to the position of the first shared output among the operands. */
static tp_range *ranges_of(tp_lowering *l, const tp_operation *op, size_t *out_rank,
                           size_t *out_first) {
  tp_core *core = l->core;
  /* MLIR 16's generic form has only operands, which count the threads. */
  const bool counts_threads = !tp_has_attr(op, "staticUpperBound");
  size_t next = 0;
  const tp_exprs lower = tp_mixed_list(l, op, "staticLowerBound", &next);
  const tp_exprs upper = tp_mixed_list(l, op, "staticUpperBound", &next);
  const tp_exprs step = tp_mixed_list(l, op, "staticStep", &next);
  if (lower.count != upper.count || step.count != upper.count ||
      op->operands.count < op->results.count)
    tp_op_invalid(l->ctx, op, "it has bounds, steps and outputs that disagree in number");
  *out_rank = counts_threads ? op->operands.count - op->results.count : upper.count;
  *out_first = counts_threads ? *out_rank : next;
  tp_range *ranges = TP_NEW_ARRAY(l->arena, tp_range, *out_rank);
  for (size_t d = 0; d < *out_rank; d++)
    ranges[d] = counts_threads
                    ? (tp_range){tp_index(core, 0), tp_scalar_operand(l, op, d, TP_INDEX),
                                 .step = tp_index(core, 1)}
                    : (tp_range){lower.items[d], upper.items[d], .step = step.items[d]};
  return ranges;
}

static void lower_iteration(tp_lowering *l, const tp_loop_nest *loops, const tp_region *body,
                            shared_output *outputs) {
  const tp_operation *op = loops->op;
  for (size_t i = 0; i < loops->count; i++) {
    outputs[i].updated = tp_bound_tensor(l, loops->current[i]);
    outputs[i].writes.count = 0;
  }
  const tp_operation *terminator = tp_lower_body(l, op, body, op->def->data, 0);
  if (terminator) lower_writes(l, loops, terminator, outputs, loops->count);
}

/* The body sees the initial values of the outputs. What it extracts itself is required to be a part
 * that no other iteration writes. For any other use the body is lowered twice: first to learn what
 * the iterations write, and then with poison there. */
static void lower_forall(tp_lowering *l, const tp_operation *op) {
  const size_t count = op->results.count;
  tp_loop_nest loops = {op, .count = count, .is_parallel = true};
  size_t first;
  const tp_range *ranges = ranges_of(l, op, &loops.rank, &first);
  const tp_region *body = tp_op_region(l, op, 0, loops.rank + count);
  loops.initial = tp_initial_values(l, op, first, body);
  shared_output *outputs = TP_NEW_ARRAY(l->arena, shared_output, count);
  for (size_t i = 0; i < count; i++)
    outputs[i].is_in_place = tp_stores_in_place(l, op, i, tp_bound_tensor(l, loops.initial[i]));
  tp_begin_ranges(l, &loops, ranges, body);
  const tp_expr *outer_lane = l->lane;
  l->lane = tp_lane_of_loop(l, &loops);
  bool only_extracts = true;
  for (size_t i = 0; i < count; i++) {
    outputs[i].argument = body->arguments.items[loops.rank + i];
    only_extracts &= outputs[i].is_in_place || find_reads(l, body, &outputs[i]);
    tp_bind(l, outputs[i].argument, (outputs[i].is_in_place ? loops.current : loops.initial)[i]);
  }
  if (!only_extracts) {
    const size_t first_requirement = l->function->requirements.count,
                 first_access = l->memory->accesses.count;
    const tp_cells cells = tp_save_cells(l);
    lower_iteration(l, &loops, body, outputs);
    tp_withdraw_requirements(l->function, first_requirement);
    tp_restore_cells(l, cells);
    l->memory->accesses.count = first_access;
    for (size_t i = 0; i < count; i++)
      if (outputs[i].use_count != outputs[i].reads.count)
        tp_bind_tensor(l, outputs[i].argument,
                       without_races(l, &loops, &outputs[i], tp_bound_tensor(l, loops.initial[i])));
  }
  lower_iteration(l, &loops, body, outputs);
  tp_binding *updated = TP_NEW_ARRAY(l->arena, tp_binding, count);
  for (size_t i = 0; i < count; i++) {
    require_private_reads(l, &loops, &outputs[i]);
    updated[i].tensor = outputs[i].updated;
  }
  l->lane = outer_lane;
  tp_set_results(l, op, tp_end_nest(l, &loops, updated));
}

const tp_op_def tp_forall_ops[] = {
    {"scf.forall", parse_forall, lower_forall, .regions = 1, .is_variadic = true,
     .properties = "staticLowerBound staticUpperBound staticStep mapping",
     .data = "scf.forall.in_parallel"},
    {"scf.forall.in_parallel", parse_in_parallel, .regions = 1},
    {"scf.foreach_thread", parse_forall, lower_forall, .regions = 1, .is_variadic = true,
     .data = "scf.foreach_thread.perform_concurrently"},
    {"scf.foreach_thread.perform_concurrently", parse_in_parallel, .regions = 1},
    {0},
};

const tp_op_def tp_parallel_insert_ops[] = {
    {"tensor.parallel_insert_slice", tp_parse_slice_insertion, .operands = 2, .is_variadic = true,
     .properties = "static_offsets static_sizes static_strides"},
    {0},
};
