/* Assignments: target[index] = load op load, of scalars or of short vectors. Indices are near those
 * of the same variables, so that statements depend on each other across iterations. */
#include "generator/memory.h"

#include <stdlib.h>

/* factor * variable + offset, taken modulo `modulus` unless that is 0. */
typedef struct {
  const gen_variable *variable;
  int factor, offset, modulus;
} subscript;

static subscript fitted(const gen_variable *variable, int factor, int shift, int size) {
  if (!variable) return (subscript){.offset = shift < size ? shift : size - 1};
  const int low = factor * (factor < 0 ? variable->high : variable->low);
  const int spare = size - 1 - abs(factor) * (variable->high - variable->low);
  if (spare < 0) return (subscript){variable, factor, shift, size};
  /* As near to `shift` as stays in bounds. */
  const int least = -low, offset = shift < least ? least + shift : shift;
  return (subscript){variable, factor, offset > least + spare ? least + spare : offset, 0};
}

/* Dimension `d` mostly follows the loop that is as far from the innermost. */
static subscript any_subscript(gen_memory *m, int rank, int d, int size) {
  static const int factors[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 2, -1, 3},
                   shifts[] = {0, 0, 0, 0, 1, 1, 1, 2};
  const int roll = gen_below(m->b, 16), factor = GEN_PICK(m->b, factors),
            shift = GEN_PICK(m->b, shifts);
  int loop = m->depth - rank + d;
  if (roll >= 13 && m->depth > 0) loop = roll % m->depth;
  return fitted(loop < 0 || roll == 12 ? NULL : &m->variables[loop], factor, shift, size);
}

static const char *affine_text(gen_memory *m, subscript s, const char *variable) {
  tp_arena *arena = m->b->arena;
  if (!s.variable) return tp_format(arena, "%d", s.offset);
  const char *text = s.factor == 1 ? variable : tp_format(arena, "%s * %d", variable, s.factor);
  if (s.offset) text = tp_format(arena, "%s + %d", text, s.offset);
  return s.modulus ? tp_format(arena, "(%s) mod %d", text, s.modulus) : text;
}

static const char *index_value(gen_memory *m, subscript s) {
  gen_builder *b = m->b;
  if (!s.variable) return gen_index(b, s.offset);
  const char *value = s.variable->name;
  if (s.modulus || m->is_affine)
    return GEN_OP(b, "affine.apply affine_map<(d0) -> (%s)>(%s)", affine_text(m, s, "d0"), value);
  if (s.factor != 1) value = GEN_OP(b, "arith.muli %s, %s : index", value, gen_index(b, s.factor));
  return s.offset ? GEN_OP(b, "arith.addi %s, %s : index", value, gen_index(b, s.offset)) : value;
}

typedef enum { PLAIN, AFFINE, TRANSFER, COLUMN_TRANSFER } spelling;

typedef struct {
  const gen_view *view;
  spelling form;
  const char *element; /* `%m[...]` */
} access;

static bool holds_lanes(const gen_view *view, int lanes) {
  return view->sizes[view->rank - 1] >= lanes && (lanes == 0 || view->strides[view->rank - 1] == 1);
}

static access any_access(gen_memory *m, const gen_view *view, int lanes) {
  const int roll = gen_below(m->b, 100);
  access made = {view, m->is_affine && roll < 88 ? AFFINE : PLAIN, NULL};
  if (lanes && !m->is_affine && roll < 70) made.form = TRANSFER;
  if (lanes && view->rank == 2 && view->sizes[0] >= lanes && roll >= 92)
    made.form = COLUMN_TRANSFER;
  const char *indices[2];
  for (int d = 0; d < view->rank; d++) {
    const bool has_lanes = lanes && d == (made.form == COLUMN_TRANSFER ? 0 : view->rank - 1);
    subscript s = any_subscript(m, view->rank, d, view->sizes[d] - (has_lanes ? lanes - 1 : 0));
    if (view == m->owned && d < m->depth) s = fitted(&m->variables[d], 1, 0, view->sizes[d]);
    indices[d] = made.form == AFFINE ? affine_text(m, s, s.variable ? s.variable->name : NULL)
                                     : index_value(m, s);
  }
  made.element = tp_format(m->b->arena, "%s[%s]", view->name,
                           tp_comma_list(m->b->arena, indices, (size_t)view->rank));
  return made;
}

static const char *transfer_attrs(const access *at) {
  return at->form == TRANSFER
             ? "{in_bounds = [true]}"
             : "{in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>}";
}

/* `vector` is NULL for a scalar. */
static const char *write_load(gen_memory *m, const access *at, const char *vector) {
  gen_builder *b = m->b;
  const char *type = gen_view_type(m, at->view);
  if (!vector)
    return GEN_OP(b, "%s.load %s : %s", at->form == AFFINE ? "affine" : "memref", at->element,
                  type);
  if (at->form >= TRANSFER)
    return GEN_OP(b, "vector.transfer_read %s, %s %s : %s, %s", at->element, m->scalar,
                  transfer_attrs(at), type, vector);
  return GEN_OP(b, "%s %s : %s, %s", at->form == AFFINE ? "affine.vector_load" : "vector.load",
                at->element, type, vector);
}

static void write_store(gen_memory *m, const access *at, const char *value, const char *vector) {
  gen_builder *b = m->b;
  const char *type = gen_view_type(m, at->view);
  if (!vector)
    GEN_LINE(b, "%s.store %s, %s : %s", at->form == AFFINE ? "affine" : "memref", value,
             at->element, type);
  else if (at->form >= TRANSFER)
    GEN_LINE(b, "vector.transfer_write %s, %s %s : %s, %s", value, at->element, transfer_attrs(at),
             vector, type);
  else
    GEN_LINE(b, "%s %s, %s : %s, %s", at->form == AFFINE ? "affine.vector_store" : "vector.store",
             value, at->element, type, vector);
}

const char *gen_combine(gen_memory *m, const char *left, const char *right, const char *type) {
  static const char *const ops[] = {"add", "add", "sub", "sub", "mul"};
  return GEN_OP(m->b, "arith.%s%c %s, %s : %s", GEN_PICK(m->b, ops),
                tp_is_float(m->b->element) ? 'f' : 'i', left, right, type);
}

static bool may_read(const gen_memory *m, const gen_view *view, int lanes) {
  return holds_lanes(view, lanes) &&
         (!m->owned || (view->root != m->owned->root && view->root != GEN_ANY_ROOT));
}

static const char *any_term(gen_memory *m, const access *target, int lanes, const char *vector) {
  gen_builder *b = m->b;
  const int roll = gen_below(b, 100);
  const gen_view *view = gen_any_view(m);
  if (roll < 25 && m->latest) view = m->latest;
  if (roll >= 50 && roll < 65) view = target->view;
  if (roll >= 65 && roll < 85) return write_load(m, target, vector);
  if (roll < 85 && may_read(m, view, lanes)) {
    const access at = any_access(m, view, lanes);
    return write_load(m, &at, vector);
  }
  const char *scalar = m->carried && roll % 2 ? m->carried : m->scalar;
  return vector ? GEN_OP(b, "vector.broadcast %s : %s to %s", scalar, m->element, vector) : scalar;
}

const char *gen_write_assignment(gen_memory *m) {
  gen_builder *b = m->b;
  const gen_view *any = gen_any_view(m), *view = m->owned ? m->owned : any;
  const int wanted = gen_between(b, 2, 3);
  const int lanes =
      gen_chance(b, m->vector_percent) && !m->owned && holds_lanes(view, wanted) ? wanted : 0;
  const char *vector = lanes ? tp_format(b->arena, "vector<%dx%s>", lanes, m->element) : NULL;
  const access target = any_access(m, view, lanes);
  const char *value = any_term(m, &target, lanes, vector);
  if (gen_chance(b, 70)) {
    const char *other = any_term(m, &target, lanes, vector);
    value = gen_combine(m, value, other, vector ? vector : m->element);
  }
  write_store(m, &target, value, vector);
  m->latest = view;
  return vector ? NULL : value;
}
