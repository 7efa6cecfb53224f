#include "targets/rules/pairs.h"

#include "core/loop.h"
#include "core/sum.h"

int choose_below(choices *from, int limit) {
  const uint64_t bits = tp_random_bits(&from->random) >> 8;
  if (from->size == 0) return (int)(bits % (uint64_t)limit);
  from->size--;
  return (int)((bits + *from->data++) % (uint64_t)limit);
}

typedef enum { MAP, REDUCE, OVERWRITE, RECUR, DIVIDE, STAGE_KINDS } stage_kind;

typedef struct {
  stage_kind kind;
  tp_op op;
  int constant;
} stage;

typedef struct {
  tp_core *core;
  tp_function *function;
  choices *from;
  const tp_tensor *x, *w; /* The last stage's result, and the matrix. */
  const tp_expr *n;
  stage stage;
  bool may_slip;
} builder;

/* 0, or now and then 1 where `after` may slip. */
static int slip(builder *b) {
  const bool slips = b->may_slip && choose_below(b->from, 4) == 0;
  b->may_slip &= !slips;
  return slips;
}

static const tp_expr *plus(const builder *b, const tp_expr *index, int amount) {
  return tp_offset(b->core, index, amount);
}

static const tp_expr *mirrored(const builder *b, const tp_expr *index) {
  return tp_sub(b->core, plus(b, b->n, -1), index);
}

/* Reads stay in bounds whatever slips, as those of a lowered function do. */
static const tp_expr *at(const builder *b, const tp_tensor *vector, const tp_expr *index) {
  return tp_select(b->core, tp_in_range(b->core, index, vector->shape[0]),
                   tp_read(b->core, vector, &index), tp_integer(b->core, TP_I32, 0));
}

static const tp_expr *term(builder *b, const tp_expr *i, const tp_expr *k) {
  const tp_expr *inside =
      tp_and(b->core, tp_in_range(b->core, i, b->n), tp_in_range(b->core, k, b->n));
  const tp_expr *weight =
      tp_read(b->core, b->w, slip(b) ? (const tp_expr *[]){k, i} : (const tp_expr *[]){i, k});
  return tp_select(b->core, inside, tp_add(b->core, at(b, b->x, k), weight),
                   tp_identity(b->core, b->stage.op, TP_I32));
}

static const tp_expr *tile_count(builder *b, int tile) {
  return tp_floordiv(b->core, plus(b, b->n, tile - 1 - slip(b)), tp_index(b->core, tile));
}

static const tp_expr *reduction(builder *b, const tp_expr *i) {
  tp_core *core = b->core;
  const tp_op op = b->stage.op;
  const int style = choose_below(b->from, 4), tile = 2 + choose_below(b->from, 2);
  if (style == 0) {
    const tp_expr *tiles = tile_count(b, tile), *width = tp_index(core, tile + slip(b));
    const tp_expr *outer = tp_variable(core, tiles), *inner = tp_variable(core, width);
    const tp_expr *k = tp_add_scaled(core, inner, outer, tile);
    return tp_reduce(core, op, outer, tiles, tp_reduce(core, op, inner, width, term(b, i, k)));
  }
  const tp_expr *extent = plus(b, b->n, -(style == 1) - slip(b)), *k = tp_variable(core, extent);
  if (style == 1)
    return tp_binary(core, op, term(b, i, tp_index(core, slip(b))),
                     tp_reduce(core, op, k, extent, term(b, i, plus(b, k, 1))));
  return tp_reduce(core, op, k, extent, term(b, i, style == 2 ? mirrored(b, k) : k));
}

static const tp_expr *element(builder *b, const tp_expr *i) {
  tp_core *core = b->core;
  if (b->stage.kind == REDUCE) return reduction(b, i);
  const tp_expr *other = at(b, b->x, plus(b, i, b->stage.constant + slip(b)));
  return tp_binary(core, b->stage.op, tp_mul(core, at(b, b->x, i), tp_integer(core, TP_I32, 3)),
                   other);
}

static const tp_tensor *vector_of(const builder *b, const tp_expr *size, const tp_expr *i,
                                  const tp_expr *body) {
  return tp_computed(b->core, 1, &size, &i, body);
}

static const tp_tensor *filled(const builder *b, const tp_expr *value) {
  return tp_splat(b->core, 1, &b->n, value);
}

/* Iteration t writes the elements of tile t, or adds term t to every element. */
static const tp_tensor *in_a_loop(builder *b) {
  tp_core *core = b->core;
  const bool accumulates = b->stage.kind == REDUCE && choose_below(b->from, 2);
  const int tile = 1 + choose_below(b->from, 3);
  const tp_tensor *initial =
      filled(b, accumulates ? tp_identity(core, b->stage.op, TP_I32) : tp_undefined(core, TP_I32));
  tp_loop *loop = tp_loop_begin(b->function, tile_count(b, accumulates ? 1 : tile), &initial, 1);
  const tp_expr *i = tp_variable(core, b->n), *old = tp_read(core, loop->current[0], &i), *update;
  if (accumulates) {
    update = tp_binary(core, b->stage.op, old, term(b, i, loop->counter));
  } else {
    const tp_expr *lane = tp_add_scaled(core, i, loop->counter, -tile);
    update = tp_select(core, tp_in_range(core, lane, tp_index(core, tile - slip(b))), element(b, i),
                       old);
  }
  const tp_tensor *yielded = vector_of(b, b->n, i, update);
  tp_loop_end(b->function, loop, &yielded);
  return loop->results[0];
}

/* Computed backwards and with padding, and then read through a view. */
static const tp_tensor *in_another_layout(builder *b) {
  tp_core *core = b->core;
  const tp_expr *size = plus(b, b->n, choose_below(b->from, 3)), *j = tp_variable(core, size);
  const tp_tensor *stored = vector_of(b, size, j, element(b, mirrored(b, j)));
  const tp_expr *i = tp_variable(core, b->n);
  return vector_of(b, b->n, i, at(b, stored, plus(b, mirrored(b, i), slip(b))));
}

/* Iteration t overwrites, or adds to, the elements in a window that starts at t. */
static const tp_tensor *overwritten(builder *b) {
  tp_core *core = b->core;
  tp_loop *loop = tp_loop_begin(b->function, plus(b, b->n, -slip(b)), &b->x, 1);
  const tp_expr *i = tp_variable(core, b->n), *old = tp_read(core, loop->current[0], &i);
  const tp_expr *width = tp_index(core, 2 + b->stage.constant + slip(b)),
                *value = term(b, i, loop->counter);
  if (b->stage.op == TP_OP_ADD) value = tp_sub(core, value, old);
  const tp_tensor *yielded = vector_of(
      b, b->n, i,
      tp_select(core, tp_in_range(core, tp_sub(core, i, loop->counter), width), value, old));
  tp_loop_end(b->function, loop, &yielded);
  return loop->results[0];
}

/* Two vectors that feed each other, which has no closed form. */
static const tp_tensor *recurred(builder *b) {
  tp_core *core = b->core;
  const int first = choose_below(b->from, 2);
  const tp_tensor *initial[2], *yielded[2];
  initial[first] = b->x;
  initial[!first] = filled(b, tp_integer(core, TP_I32, 1 + slip(b)));
  tp_loop *loop = tp_loop_begin(b->function, plus(b, b->n, slip(b)), initial, 2);
  const tp_expr *i = tp_variable(core, b->n), *j = tp_variable(core, b->n);
  const tp_expr *u = at(b, loop->current[first], i),
                *v = at(b, loop->current[!first], mirrored(b, i));
  yielded[first] = vector_of(b, b->n, i, tp_binary(core, TP_OP_XOR, tp_add(core, u, u), v));
  v = tp_add(core, at(b, loop->current[!first], j),
             at(b, loop->current[first], plus(b, j, slip(b))));
  yielded[!first] = vector_of(b, b->n, j, tp_add(core, v, tp_integer(core, TP_I32, slip(b))));
  tp_loop_end(b->function, loop, yielded);
  return loop->results[first];
}

/* Requires some elements not to be zero, as a division would. */
static const tp_tensor *divided(builder *b) {
  tp_core *core = b->core;
  const tp_expr *extent = plus(b, b->n, slip(b) - 1), *i = tp_variable(core, extent);
  const tp_expr *place = choose_below(b->from, 2) ? tp_sub(core, plus(b, b->n, -2), i) : i;
  tp_enter_range(b->function, i, extent);
  const tp_expr *is_zero =
      tp_eq(core, at(b, b->x, plus(b, place, slip(b))), tp_integer(core, TP_I32, 0));
  tp_require(b->function, tp_not(core, is_zero), "a divisor is 0");
  tp_leave(b->function);
  return b->x;
}

static const tp_tensor *build_stage(builder *b) {
  if (b->stage.kind == OVERWRITE) return overwritten(b);
  if (b->stage.kind == RECUR) return recurred(b);
  if (b->stage.kind == DIVIDE) return divided(b);
  const int style = choose_below(b->from, 3);
  if (style < 2) return style ? in_a_loop(b) : in_another_layout(b);
  const tp_expr *i = tp_variable(b->core, b->n);
  return vector_of(b, b->n, i, element(b, i));
}

void build_pair(tp_core *core, choices *from, const tp_function *out_sides[2]) {
  enum { MAX_STAGES = 3 };
  static const tp_op ops[] = {TP_OP_ADD, TP_OP_ADD, TP_OP_MAX, TP_OP_XOR};
  stage stages[MAX_STAGES];
  const int count = 1 + choose_below(from, MAX_STAGES), slipping = choose_below(from, count + 1);
  for (int i = 0; i < count; i++) {
    stages[i].kind = (stage_kind)(choose_below(from, STAGE_KINDS + 2) % STAGE_KINDS);
    stages[i].op = ops[choose_below(from, TP_COUNT(ops))];
    stages[i].constant = choose_below(from, 2);
  }
  const int64_t size = choose_below(from, 2) ? TP_DYNAMIC : 4 + choose_below(from, 3);
  for (int side = 0; side < 2; side++) {
    tp_function *function = TP_NEW(core->arena, tp_function);
    *function = (tp_function){.core = core, .name = "f"};
    builder b = {.core = core,
                 .function = function,
                 .from = from,
                 .x = tp_argument(core, 0, "x", TP_I32, 1, &size),
                 .w = tp_argument(core, 1, "w", TP_I32, 2, (int64_t[]){size, size})};
    b.n = b.x->shape[0];
    TP_PUSH(core->arena, function->arguments, b.x);
    TP_PUSH(core->arena, function->arguments, b.w);
    for (size_t dim = 0; dim < 2; dim++)
      tp_require(function, tp_eq(core, b.w->shape[dim], b.n), "the sizes differ");
    for (int i = 0; i < count; i++) {
      b.stage = stages[i];
      b.may_slip = side == 1 && i == slipping;
      b.x = build_stage(&b);
    }
    TP_PUSH(core->arena, function->results, b.x);
    TP_PUSH(core->arena, function->result_locs, TP_NOWHERE);
    out_sides[side] = function;
  }
}
