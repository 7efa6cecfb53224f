/* Views that overlap their sources and each other, and ops on whole views. */
#include "generator/memory.h"

#include <string.h>

const char *gen_view_type(const gen_memory *m, const gen_view *view) {
  const char *element = m->element;
  tp_arena *arena = m->b->arena;
  const char *shape = view->rank == 1 ? tp_format(arena, "%d", view->sizes[0])
                                      : tp_format(arena, "%dx%d", view->sizes[0], view->sizes[1]);
  if (view->is_dense) return tp_format(arena, "memref<%sx%s>", shape, element);
  return tp_format(arena, "memref<%sx%s, strided<%s, offset: %d>>", shape, element,
                   gen_list(m->b, view->strides, view->rank), view->offset);
}

gen_view gen_dense_view(gen_memory *m, int rank, int rows, int columns) {
  const gen_view row = {NULL, 1, {columns}, {1}, 0, true, m->root_count};
  return rank == 1 ? row
                   : (gen_view){NULL, 2, {rows, columns}, {columns, 1}, 0, true, m->root_count};
}

const gen_view *gen_any_view(gen_memory *m) {
  const int count = (int)m->views.count;
  const gen_view *any = &m->views.items[gen_below(m->b, count)];
  return gen_chance(m->b, 25) ? &m->views.items[count - 1] : any;
}

/* With `wanted`, the slice has its sizes. No name where it cannot. */
static gen_view write_subview(gen_memory *m, gen_view source, const gen_view *wanted) {
  gen_builder *b = m->b;
  gen_view view = source;
  int offsets[2], steps[2];
  view.is_dense = false;
  for (int d = 0; d < source.rank; d++) {
    const int size = source.sizes[d], shorter = size - gen_below(b, (size + 1) / 2);
    steps[d] = gen_chance(b, 25) ? 2 : 1;
    view.sizes[d] = wanted ? wanted->sizes[d] : (shorter + steps[d] - 1) / steps[d];
    if (view.sizes[d] > size) return (gen_view){0};
    if ((view.sizes[d] - 1) * steps[d] >= size) steps[d] = 1;
    offsets[d] = gen_below(b, size - (view.sizes[d] - 1) * steps[d]);
    view.offset += offsets[d] * source.strides[d];
    view.strides[d] *= steps[d];
  }
  const char *box =
      tp_format(b->arena, "%s %s %s", gen_list(b, offsets, source.rank),
                gen_list(b, view.sizes, source.rank), gen_list(b, steps, source.rank));
  if (!wanted && source.rank == 2 && gen_chance(b, 25)) { /* One row. */
    box = tp_format(b->arena, "%s [1, %d] %s", gen_list(b, offsets, 2), view.sizes[1],
                    gen_list(b, steps, 2));
    view = (gen_view){NULL, 1, {view.sizes[1]}, {view.strides[1]}, view.offset, false, view.root};
  }
  view.name = GEN_OP(b, "memref.subview %s%s : %s to %s", source.name, box,
                     gen_view_type(m, &source), gen_view_type(m, &view));
  return view;
}

static gen_view write_reshape(gen_memory *m, gen_view source) {
  if (!source.is_dense || (source.rank == 1 && source.sizes[0] % 2)) return (gen_view){0};
  gen_view view = source.rank == 2 ? gen_dense_view(m, 1, 0, source.sizes[0] * source.sizes[1])
                                   : gen_dense_view(m, 2, 2, source.sizes[0] / 2);
  view.root = source.root;
  const char *from = gen_view_type(m, &source), *to = gen_view_type(m, &view);
  view.name =
      source.rank == 2
          ? GEN_OP(m->b, "memref.collapse_shape %s [[0, 1]] : %s into %s", source.name, from, to)
          : GEN_OP(m->b, "memref.expand_shape %s [[0, 1]] output_shape %s : %s into %s",
                   source.name, gen_list(m->b, view.sizes, 2), from, to);
  return view;
}

static gen_view write_transpose(gen_memory *m, gen_view source) {
  if (source.rank != 2) return (gen_view){0};
  gen_view view = {NULL,
                   2,
                   {source.sizes[1], source.sizes[0]},
                   {source.strides[1], source.strides[0]},
                   source.offset,
                   false,
                   source.root};
  view.name = GEN_OP(m->b, "memref.transpose %s (i, j) -> (j, i) : %s to %s", source.name,
                     gen_view_type(m, &source), gen_view_type(m, &view));
  return view;
}

static gen_view write_cast(gen_memory *m, gen_view source) {
  gen_view view = source;
  view.is_dense = false;
  view.name = GEN_OP(m->b, "memref.cast %s : %s to %s", source.name, gen_view_type(m, &source),
                     gen_view_type(m, &view));
  return view;
}

static gen_view write_choice(gen_memory *m, gen_view source) {
  const char *type = gen_view_type(m, &source);
  for (size_t i = 0; i < m->views.count; i++) {
    const gen_view *other = &m->views.items[i];
    if (other->name == source.name || strcmp(gen_view_type(m, other), type) != 0) continue;
    source.name =
        GEN_OP(m->b, "arith.select %s, %s, %s : %s", m->condition, source.name, other->name, type);
    source.root = GEN_ANY_ROOT;
    return source;
  }
  return (gen_view){0};
}

void gen_write_view(gen_memory *m) {
  static gen_view (*const others[])(gen_memory *, gen_view) = {write_reshape, write_cast,
                                                               write_choice, write_transpose};
  const gen_view source = *gen_any_view(m);
  const int kind = gen_below(m->b, 8);
  gen_view view = kind < 4 ? (gen_view){0} : others[kind - 4](m, source);
  if (!view.name) view = write_subview(m, source, NULL);
  TP_PUSH(m->b->arena, m->views, view);
}

void gen_write_bulk_op(gen_memory *m) {
  gen_builder *b = m->b;
  const gen_view *target = m->latest = gen_any_view(m), *from = gen_any_view(m);
  const char *type = gen_view_type(m, target);
  const bool is_apart =
      from->root != target->root && from->root != GEN_ANY_ROOT && target->root != GEN_ANY_ROOT;
  const int kind = gen_below(b, 4);
  const gen_view source = kind > 0 && is_apart && from->rank == target->rank
                              ? write_subview(m, *from, target)
                              : (gen_view){0};
  if (!source.name)
    GEN_LINE(b, "linalg.fill ins(%s : %s) outs(%s : %s)", m->scalar, m->element, target->name,
             type);
  else if (kind < 3)
    GEN_LINE(b, "memref.copy %s, %s : %s to %s", source.name, target->name,
             gen_view_type(m, &source), type);
  else
    GEN_LINE(b, "linalg.sub ins(%s, %s : %s, %s) outs(%s : %s)", target->name, source.name, type,
             gen_view_type(m, &source), target->name, type);
}
