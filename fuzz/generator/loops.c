/* Loop nests around assignments, and the function that holds them. */
#include "generator/memory.h"

/* From `lower` to before `upper`, to which %n or the enclosing variable may be added. */
typedef struct {
  int lower, upper, step;
  enum { CONSTANT, PLUS_BOUND, FROM_BOUND, PLUS_OUTER } form;
} range;

typedef struct {
  int depth;
  range ranges[GEN_MAX_DEPTH];
} nest;

static range any_range(gen_builder *b, bool has_outer) {
  static const int lowers[] = {0, 0, 0, 0, 0, 1, 2, -2}, extents[] = {4, 4, 4, 3, 2, 5, 6, 1, 4, 0},
                   steps[] = {1, 1, 1, 1, 1, 1, 2, 3};
  range made = {.lower = GEN_PICK(b, lowers)};
  made.upper = made.lower + GEN_PICK(b, extents);
  made.step = GEN_PICK(b, steps);
  const int roll = gen_below(b, 100);
  if (roll >= 80 && roll < 90) made = (range){made.lower, made.lower, made.step, PLUS_BOUND};
  if (roll >= 90 && roll < 95) made = (range){0, 3, made.step, FROM_BOUND};
  if (roll >= 95 && has_outer) made = (range){0, 1, made.step, PLUS_OUTER};
  return made;
}

static const char *bound_text(gen_memory *m, const char *added, int constant, bool is_symbol) {
  gen_builder *b = m->b;
  if (!m->is_affine)
    return added ? GEN_OP(b, "arith.addi %s, %s : index", added, gen_index(b, constant))
                 : gen_index(b, constant);
  if (!added) return tp_format(b->arena, "%d", constant);
  if (is_symbol && constant == 0) return added;
  return tp_format(b->arena,
                   is_symbol ? "affine_map<()[s0] -> (s0 + %d)>()[%s]"
                             : "affine_map<(d0) -> (d0 + %d)>(%s)",
                   constant, added);
}

static void open_region(gen_memory *m, const char *head) {
  GEN_LINE(m->b, "%s {", head);
  m->b->writer.depth++;
}

static void close_region(gen_memory *m) {
  m->b->writer.depth--;
  GEN_LINE(m->b, "%s", "}");
}

static const char *loop_head(gen_memory *m, const char *name, const char *lower, const char *upper,
                             int step, bool is_parallel) {
  tp_arena *arena = m->b->arena;
  /* As MLIR prints it, so that a nest which a pass left alone is seen to be unchanged. */
  if (m->is_affine && step == 1)
    return tp_format(
        arena, is_parallel ? "affine.parallel (%s) = (%s) to (%s)" : "affine.for %s = %s to %s",
        name, lower, upper);
  if (m->is_affine)
    return tp_format(arena,
                     is_parallel ? "affine.parallel (%s) = (%s) to (%s) step (%d)"
                                 : "affine.for %s = %s to %s step %d",
                     name, lower, upper, step);
  return tp_format(arena,
                   is_parallel ? "scf.parallel (%s) = (%s) to (%s) step (%s)"
                               : "scf.for %s = %s to %s step %s",
                   name, lower, upper, gen_index(m->b, step));
}

/* Opens loop `d`, and gives how many regions that took. */
static int open_loop(gen_memory *m, int d, range r, bool is_parallel, const char *carried_result) {
  gen_builder *b = m->b;
  const gen_variable *outer = &m->variables[d > 0 ? d - 1 : 0];
  const char *added = r.form == PLUS_BOUND ? m->bound : NULL;
  int last = r.upper - 1 + (r.form == PLUS_BOUND ? GEN_LARGEST_BOUND : 0);
  if (r.form == PLUS_OUTER) added = outer->name, last += outer->high;
  const char *name = tp_new_value_name(&b->writer);
  m->variables[d] = (gen_variable){name, r.lower, last < r.lower ? r.lower : last};
  const char *lower = bound_text(m, r.form == FROM_BOUND ? m->bound : NULL, r.lower, true);
  const char *upper = bound_text(m, added, r.upper, r.form == PLUS_BOUND);
  const bool is_tiled =
      m->change == GEN_TILED && r.form == CONSTANT && !is_parallel && !carried_result;
  if (is_tiled) {
    const char *tile = tp_new_value_name(&b->writer);
    const char *end =
        tp_format(b->arena, "affine_map<(d0) -> (d0 + %d, %d)>(%s)", 2 * r.step, r.upper, tile);
    open_region(m, loop_head(m, tile, lower, upper, 2 * r.step, false));
    lower = m->is_affine ? bound_text(m, tile, 0, false) : tile;
    upper = m->is_affine ? tp_format(b->arena, "min %s", end) : GEN_OP(b, "affine.min %s", end);
  }
  const char *head = loop_head(m, name, lower, upper, r.step, is_parallel);
  if (carried_result) {
    m->carried = tp_new_value_name(&b->writer);
    head = tp_format(b->arena, "%s = %s iter_args(%s = %s) -> (%s)", carried_result, head,
                     m->carried, m->scalar, m->element);
  }
  open_region(m, head);
  if (m->change == GEN_REVERSED && r.form == CONSTANT)
    m->variables[d].name = GEN_OP(b, "affine.apply affine_map<(d0) -> (%d - d0)>(%s)",
                                  2 * r.lower + (last - r.lower) / r.step * r.step, name);
  return 1 + is_tiled;
}

static const char *write_body(gen_memory *m) {
  gen_builder *b = m->b;
  const int roll = gen_below(b, 100), threshold = gen_between(b, 1, 2);
  const bool is_guarded = roll >= 86 && m->depth > 0;
  const char *variable = is_guarded ? m->variables[m->depth - 1].name : NULL;
  if (is_guarded && roll >= 94)
    open_region(m, tp_format(b->arena, "scf.if %s", m->condition));
  else if (is_guarded && m->is_affine)
    open_region(m, tp_format(b->arena, "affine.if affine_set<(d0) : (d0 - %d >= 0)>(%s)", threshold,
                             variable));
  else if (is_guarded)
    open_region(m, tp_format(b->arena, "scf.if %s",
                             GEN_OP(b, "arith.cmpi sge, %s, %s : index", variable,
                                    gen_index(b, threshold))));
  const char *value = gen_write_assignment(m);
  if (is_guarded) close_region(m);
  if (gen_chance(b, 30)) return gen_write_assignment(m);
  return is_guarded ? NULL : value;
}

/* A buffer in which each iteration of the nest can have an element of its own, or NULL. */
static const gen_view *find_owned(gen_memory *m, const nest *loops) {
  const gen_view *view = gen_any_view(m);
  bool fits = view->root != GEN_ANY_ROOT && view->rank >= loops->depth;
  for (int d = 0; fits && d < loops->depth; d++)
    fits = loops->ranges[d].form == CONSTANT &&
           loops->ranges[d].upper - loops->ranges[d].lower <= view->sizes[d];
  return fits ? view : NULL;
}

static void write_nest(gen_memory *m, const nest *loops) {
  gen_builder *b = m->b;
  const int roll = gen_below(b, 100), last = loops->depth - 1;
  const gen_view *owned = find_owned(m, loops);
  m->owned = roll >= (m->is_affine ? 88 : 65) ? owned : NULL;
  const bool carries = roll >= 40 && roll < 55, is_imperfect = roll >= 25 && roll < 45 && last > 0;
  bool is_rectangular = true;
  for (int d = 0; d <= last; d++) is_rectangular &= loops->ranges[d].form != PLUS_OUTER;
  const bool is_swapped =
      m->change == GEN_INTERCHANGED && is_rectangular && !carries && !is_imperfect;
  const char *result = carries ? tp_new_value_name(&b->writer) : NULL;
  int regions[GEN_MAX_DEPTH];
  gen_switch_topic(b, GEN_BODY);
  for (int at = 0; at <= last; at++) {
    const int d = is_swapped ? last - at : at;
    const bool is_parallel =
        m->owned || (m->change == GEN_PARALLELIZED && at == 0 && !(carries && at == last) &&
                     loops->ranges[d].form == CONSTANT);
    m->depth = at;
    if (is_imperfect && at == last) gen_write_assignment(m);
    regions[at] = open_loop(m, d, loops->ranges[d], is_parallel, at == last ? result : NULL);
  }
  m->depth = loops->depth;
  gen_switch_topic(b, GEN_OPERANDS);
  const char *stored = write_body(m), *scalar = m->scalar;
  if (carries)
    GEN_LINE(b, "%s.yield %s : %s", m->is_affine ? "affine" : "scf",
             gen_combine(m, m->carried, stored ? stored : scalar, m->element), m->element);
  m->carried = NULL;
  gen_switch_topic(b, GEN_BODY);
  for (int at = last; at >= 0; at--) {
    while (regions[at]-- > 0) close_region(m);
    m->depth = at;
    if (!carries || at != last) continue;
    m->scalar = result;
    gen_write_assignment(m);
    m->scalar = scalar;
  }
  m->owned = NULL;
}

static void write_while(gen_memory *m) {
  gen_builder *b = m->b;
  const int start = gen_below(b, 3), step = gen_between(b, 1, 3);
  const char *first = gen_index(b, start), *stride = gen_index(b, step);
  const char *result = tp_new_value_name(&b->writer), *tested = tp_new_value_name(&b->writer),
             *counter = tp_new_value_name(&b->writer);
  open_region(
      m, tp_format(b->arena, "%s = scf.while (%s = %s) : (index) -> index", result, tested, first));
  GEN_LINE(b, "scf.condition(%s) %s : index",
           GEN_OP(b, "arith.cmpi slt, %s, %s : index", tested, m->bound), tested);
  GEN_LINE(b, "%s", "} do {");
  GEN_LINE(b, "^bb0(%s: index):", counter);
  m->variables[0] = (gen_variable){counter, start, GEN_LARGEST_BOUND - 1};
  m->depth = 1;
  write_body(m);
  GEN_LINE(b, "scf.yield %s : index", GEN_OP(b, "arith.addi %s, %s : index", counter, stride));
  close_region(m);
  m->variables[0] = (gen_variable){result, start, GEN_LARGEST_BOUND - 1 + step};
  gen_write_assignment(m);
  m->depth = 0;
}

const char *gen_declare(gen_builder *b, const char *type, gen_type nominal) {
  const char *name = tp_format(b->arena, "%%arg%zu", b->argument_types.count);
  tp_write_argument(&b->writer, name, type);
  TP_PUSH(b->arena, b->argument_types, nominal);
  return name;
}

static void add_buffer(gen_memory *m, gen_view view, bool is_local) {
  gen_builder *b = m->b;
  const char *type = gen_view_type(m, &view);
  if (is_local) {
    view.name = GEN_OP(b, "memref.%s() : %s", gen_chance(b, 30) ? "alloca" : "alloc", type);
    TP_PUSH(b->arena, m->views, view);
    gen_memory filler = *m;
    filler.change = GEN_SAME_NEST;
    for (int d = 0; d < view.rank; d++)
      open_loop(&filler, d, (range){0, view.sizes[d], 1, CONSTANT}, false, NULL);
    const char *const indices[] = {filler.variables[0].name, filler.variables[1].name};
    GEN_LINE(b, "%s.store %s, %s[%s] : %s", m->is_affine ? "affine" : "memref", m->scalar,
             view.name, tp_comma_list(b->arena, indices, (size_t)view.rank), type);
    for (int d = 0; d < view.rank; d++) close_region(m);
  } else {
    view.name = gen_declare(
        b, type,
        (gen_type){b->element, view.rank, {{view.sizes[0], false}, {view.sizes[1], false}}});
    TP_PUSH(b->arena, m->views, view);
  }
  m->root_count++;
}

static void begin_function(gen_memory *m, const gen_step *style) {
  gen_builder *b = m->b;
  gen_begin_step(b, style);
  b->element = gen_chance(b, 25) ? TP_F32 : TP_I32;
  m->element = tp_dtype_name(b->element);
  m->vector_percent = gen_chance(b, m->is_affine ? 15 : 40) ? 60 : 0;
  m->scalar = gen_declare(b, m->element, (gen_type){.element = b->element, .rank = -1});
  m->condition = gen_declare(b, "i1", (gen_type){.element = TP_I1, .rank = -1});
  /* Clamped, so that the loops are short and in bounds for every input. */
  const char *given = gen_declare(b, "index", (gen_type){.element = TP_INDEX, .rank = -1});
  const char *capped =
      GEN_OP(b, "arith.minsi %s, %s : index", given, gen_index(b, GEN_LARGEST_BOUND));
  m->bound = GEN_OP(b, "arith.maxsi %s, %s : index", capped, gen_index(b, 0));
  const int rank = gen_between(b, 1, 2), size = gen_chance(b, 50) ? 8 : 6,
            count = gen_between(b, 1, 3);
  const bool has_local = gen_chance(b, 30);
  for (int i = 0; i < count + has_local; i++)
    add_buffer(m, gen_dense_view(m, gen_chance(b, 20) ? 3 - rank : rank, 6, size), i == count);
}

const char *gen_write_memory_function(gen_builder *b, const gen_plan *plan, bool is_affine,
                                      gen_nest_change change) {
  enum { NEST, ASSIGNMENT, BULK_OP, WHILE, KIND_COUNT };
  static const int weights[2][KIND_COUNT] = {{55, 30, 9, 6}, {82, 15, 3, 0}};
  gen_memory m = {.b = b, .is_affine = is_affine, .change = change};
  m.views.capacity = 16; /* Statements keep pointers to them. */
  m.views.items = TP_NEW_ARRAY(b->arena, gen_view, m.views.capacity);
  begin_function(&m, &plan->style);
  nest loops = {0};
  bool has_statement = false;
  for (int i = 0; i < GEN_OP_STEPS; i++) {
    gen_begin_step(b, &plan->ops[i]);
    if (!gen_chance(b, 42) && (has_statement || i + 1 < GEN_OP_STEPS)) continue;
    has_statement = true;
    const int kind = gen_weighted(b, weights[is_affine], KIND_COUNT);
    const bool repeats_nest = loops.depth > 0 && !gen_chance(b, 40); /* So that the two may fuse. */
    nest fresh = {.depth = gen_weighted(b, (const int[]){45, 45, 10}, GEN_MAX_DEPTH) + 1};
    for (int d = 0; d < GEN_MAX_DEPTH; d++) fresh.ranges[d] = any_range(b, d > 0);
    if (!repeats_nest) loops = fresh;
    if (gen_chance(b, is_affine ? 14 : 30)) gen_write_view(&m);
    if (kind == NEST) write_nest(&m, &loops);
    if (kind == ASSIGNMENT) write_body(&m);
    if (kind == BULK_OP) gen_write_bulk_op(&m);
    if (kind == WHILE) write_while(&m);
  }
  return tp_function_text(&b->writer, "f", NULL, NULL, 0);
}
