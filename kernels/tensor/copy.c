/* Every change of layout is a copy between two strided tensors. Once the dimensions are merged, it
 * is a loop nest around one plane: the dimension along which the result is written (`rows` of the
 * source) by the one along which the source is read (its `columns`). */
#include "dispatch/isa.h"
#include "tensor/tensor.h"

#include <stdlib.h>
#include <string.h>

/* Rows of a plane that are read side by side: few enough streams for the hardware to prefetch. */
enum { ROWS_AT_ONCE = 16, CONVERT_CHUNK = 256 };

typedef struct loop {
  int64_t size, to, from;
} loop;

typedef struct copy_plan {
  const tpk_call *call;
  char *to;
  const char *from;
  int64_t to_bytes, from_bytes; /* Of an element, or of a run of them that moves as one. */
  tpk_convert_fn *convert;
  bool stream;
  loop rows, columns;
  int depth;
  loop outer[TP_STRIDED_MAX_RANK]; /* Innermost first. */
  int64_t strips, strips_per_task;
} copy_plan;

static inline __attribute__((always_inline)) void
move_elements(char *to, const char *from, loop rows, loop columns, size_t bytes) {
  for (int64_t j = 0; j < columns.size; j++, to += columns.to, from += columns.from)
    for (int64_t i = 0; i < rows.size; i++) memcpy(to + i * rows.to, from + i * rows.from, bytes);
}

static void move_scalars(char *to, const char *from, loop rows, loop columns, int64_t bytes) {
  switch (bytes) {
  case 1: move_elements(to, from, rows, columns, 1); break;
  case 2: move_elements(to, from, rows, columns, 2); break;
  case 4: move_elements(to, from, rows, columns, 4); break;
  case 8: move_elements(to, from, rows, columns, 8); break;
  default: move_elements(to, from, rows, columns, (size_t)bytes);
  }
}

static void convert_line(const copy_plan *plan, char *to, const char *from, loop line) {
  const bool gather = line.from != plan->from_bytes, scatter = line.to != plan->to_bytes;
  if (!gather && !scatter) {
    plan->convert(to, from, line.size);
    return;
  }
  const loop once = {1, 0, 0};
  char gathered[CONVERT_CHUNK * sizeof(float)], converted[CONVERT_CHUNK * sizeof(float)];
  for (int64_t at = 0; at < line.size; at += CONVERT_CHUNK) {
    const int64_t count = tpk_min(CONVERT_CHUNK, line.size - at);
    move_scalars(gathered, from + at * line.from, (loop){count, plan->from_bytes, line.from}, once,
                 plan->from_bytes);
    plan->convert(converted, gathered, count);
    move_scalars(to + at * line.to, converted, (loop){count, line.to, plan->to_bytes}, once,
                 plan->to_bytes);
  }
}

static void copy_plane(const copy_plan *plan, char *to, const char *from, loop rows) {
  const loop columns = plan->columns;
  const int64_t bytes = plan->to_bytes;
  const tpk_routines *const *routines = plan->call->routines;
  if (plan->convert) {
    for (int64_t j = 0; j < columns.size; j++)
      convert_line(plan, to + j * columns.to, from + j * columns.from, rows);
    return;
  }
  if (bytes >= 16) {
    (*routines)->copy_runs(&(tpk_runs){to, from, bytes, rows.size, rows.to, rows.from, columns.size,
                                       columns.to, columns.from, plan->stream});
    return;
  }
  if (rows.to == bytes && columns.from == bytes) {
    if (rows.size > 1 && rows.size * bytes == 4 && columns.to == 4) {
      (*routines)->interleave(to, from, rows.from, rows.size, columns.size);
      return;
    }
    for (; bytes == 4 && *routines; routines++)
      if (tpk_min(rows.size, columns.size) >= (*routines)->lanes) {
        (*routines)->transpose(to, columns.to, from, rows.from, rows.size, columns.size,
                               plan->stream);
        return;
      }
  }
  move_scalars(to, from, rows, columns, bytes);
}

/* A strip is ROWS_AT_ONCE rows of one plane. A conversion runs along the rows, so it has them all.
 */
static int64_t strip_height(const copy_plan *plan) {
  return plan->convert || plan->columns.size == 1 ? plan->rows.size : ROWS_AT_ONCE;
}

static void copy_strips(const void *job, int64_t task, int thread) {
  (void)thread;
  const copy_plan *plan = job;
  const int64_t height = strip_height(plan), per_plane = tpk_ceil_div(plan->rows.size, height);
  const int64_t first = task * plan->strips_per_task;
  int64_t index[TP_STRIDED_MAX_RANK], row = first % per_plane * height, to = 0, from = 0;
  int64_t rest = first / per_plane;
  for (int i = 0; i < plan->depth; i++) {
    index[i] = rest ? rest % plan->outer[i].size : 0;
    rest = rest ? rest / plan->outer[i].size : 0;
    to += index[i] * plan->outer[i].to;
    from += index[i] * plan->outer[i].from;
  }
  for (int64_t left = tpk_min(plan->strips_per_task, plan->strips - first); left > 0; left--) {
    loop rows = plan->rows;
    rows.size = tpk_min(height, rows.size - row);
    copy_plane(plan, plan->to + to + row * rows.to, plan->from + from + row * rows.from, rows);
    if ((row += height) < plan->rows.size) continue;
    row = 0;
    for (int i = 0; i < plan->depth; i++) {
      const loop *outer = &plan->outer[i];
      to += outer->to, from += outer->from;
      if (++index[i] < outer->size) break;
      index[i] = 0, to -= outer->size * outer->to, from -= outer->size * outer->from;
    }
  }
  /* Streaming stores are not ordered with the rest until a fence. */
  if (plan->stream) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static int64_t by_result(loop l) {
  return llabs(l.to);
}

static int64_t by_source(loop l) {
  return llabs(l.from);
}

static int64_t by_either(loop l) {
  return tpk_min(llabs(l.to), llabs(l.from));
}

static void sort_loops(copy_plan *plan, int64_t (*key)(loop)) {
  for (int i = 1; i < plan->depth; i++) {
    const loop moved = plan->outer[i];
    int at = i;
    for (; at > 0 && key(plan->outer[at - 1]) > key(moved); at--)
      plan->outer[at] = plan->outer[at - 1];
    plan->outer[at] = moved;
  }
}

static loop take_innermost(copy_plan *plan) {
  if (plan->depth == 0) return (loop){1, 0, 0};
  const loop taken = plan->outer[0];
  plan->depth--;
  for (int i = 0; i < plan->depth; i++) plan->outer[i] = plan->outer[i + 1];
  return taken;
}

static void merge_loops(copy_plan *plan) {
  sort_loops(plan, by_result);
  int kept = 0;
  for (int i = 0; i < plan->depth; i++) {
    const loop next = plan->outer[i];
    loop *last = &plan->outer[kept ? kept - 1 : 0];
    if (kept && next.to == last->to * last->size && next.from == last->from * last->size)
      last->size *= next.size;
    else
      plan->outer[kept++] = next;
  }
  plan->depth = kept;
}

static tpk_convert_fn *conversion(const tpk_routines *routines, tp_dtype to, tp_dtype from) {
  if (to == from) return NULL;
  switch (from) {
  case TP_F16: return routines->f16_to_f32;
  case TP_BF16: return routines->bf16_to_f32;
  case TP_I8: return routines->i8_to_i16;
  case TP_U8: return routines->u8_to_i16;
  default: return to == TP_F16 ? routines->f32_to_f16 : routines->f32_to_bf16;
  }
}

static void plan_copy(copy_plan *plan, const tpk_tensor *to, const tpk_tensor *from) {
  plan->to = to->data, plan->from = from->data;
  plan->to_bytes = tpk_type_bytes(to->type), plan->from_bytes = tpk_type_bytes(from->type);
  plan->convert = conversion(plan->call->routines[0], to->type, from->type);
  plan->depth = 0;
  for (int dim = 0; dim < to->rank; dim++)
    if (to->size[dim] > 1)
      plan->outer[plan->depth++] = (loop){to->size[dim], to->stride[dim], from->stride[dim]};
  merge_loops(plan);

  const loop *inner = plan->outer;
  if (!plan->convert && plan->depth && inner->to == plan->to_bytes && inner->from == inner->to)
    plan->to_bytes *= take_innermost(plan).size;
  plan->rows = take_innermost(plan);
  sort_loops(plan, by_source);
  /* Where both sides run along the rows, there is nothing to transpose. */
  const bool crossed = plan->depth && by_source(*inner) < by_source(plan->rows);
  plan->columns = crossed || plan->convert || plan->to_bytes < TPK_LINE ? take_innermost(plan)
                                                                        : (loop){1, 0, 0};
  sort_loops(plan, by_either);

  plan->strips = tpk_ceil_div(plan->rows.size, strip_height(plan));
  for (int i = 0; i < plan->depth; i++) plan->strips *= plan->outer[i].size;
  plan->strips_per_task = plan->strips;
}

void tpk_copy(const tpk_call *call, const tpk_tensor *to, const tpk_tensor *from) {
  if (!tpk_count(to)) return;
  copy_plan plan;
  plan.call = call, plan.stream = false;
  plan_copy(&plan, to, from);
  copy_strips(&plan, 0, 0);
}

void tpk_copy_bulk(const tpk_call *call, const tpk_tensor *to, const tpk_tensor *from) {
  const int64_t bytes = tpk_count(to) * tpk_type_bytes(to->type);
  if (!bytes) return;
  copy_plan plan;
  plan.call = call;
  /* A virtual machine reports a whole socket's L3, of which it has a small share. */
  plan.stream = bytes > (1 << 20) && bytes > tpk_min(tpk_l3_bytes() / 2, 16 << 20);
  plan_copy(&plan, to, from);
  const int threads = tpk_threads_for(call, plan.strips, (double)bytes / 8);
  plan.strips_per_task = tpk_ceil_div(plan.strips, threads);
  tpk_parallel(threads, tpk_ceil_div(plan.strips, plan.strips_per_task), copy_strips, &plan);
}

void tpk_fill(const tpk_call *call, const tpk_tensor *to, const void *value) {
  tpk_tensor from = *to;
  from.data = (char *)value;
  memset(from.stride, 0, sizeof from.stride);
  tpk_copy(call, to, &from);
}

void tpk_zero(const tpk_call *call, const tpk_tensor *to) {
  const uint64_t zero = 0;
  tpk_fill(call, to, &zero);
}
