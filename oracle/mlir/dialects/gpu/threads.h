/* Code for the threads of one GPU workgroup.
 *
 * A value of such code is an expression with the thread as a free variable, so what another lane
 * holds is a substitution. Memory that the threads share never depends on that variable: each op
 * that writes it is the body of a loop over all threads. So they run in lockstep, which is the
 * code's meaning unless two of them race between two barriers. */
#ifndef TP_MLIR_DIALECTS_GPU_THREADS_H
#define TP_MLIR_DIALECTS_GPU_THREADS_H

#include "mlir/lower/memory/memory.h"
#include "mlir/syntax/parser.h"

enum { TP_WORKGROUP_RANK = 3 };

typedef enum tp_thread_mode {
  TP_UNDISTRIBUTED, /* The function is the work of all threads together, and runs once. */
  TP_ONE_THREAD,    /* Threads neither write nor exchange, so one, an input, stands for all. */
  TP_ALL_THREADS,
  TP_UNMODELLED_THREADS, /* It mixes the two levels, and ops on threads have no model. */
} tp_thread_mode;

/* The `code` of an op's row has one of these bits, and below them a number of its own. */
enum {
  TP_ASKS_PLACE = 1 << 8,
  TP_ASKS_SIZE = 1 << 9,
  TP_CROSSES_LANES = 1 << 10,
  TP_CONVERTS_LAYOUT = 1 << 11,
  TP_IS_BARRIER = 1 << 12,
  TP_OWN_CODE = 0xff,
};

/* The kinds of memory that a barrier may order. */
enum { TP_FENCES_WORKGROUP = 1, TP_FENCES_GLOBAL = 2, TP_FENCES_ALL = 3 };

typedef struct tp_barrier {
  const tp_operation *op;
  const tp_scope *scope;
  unsigned fences;
} tp_barrier;

/* An op that all threads start together, with all that is within it. */
typedef struct tp_thread_step {
  const tp_operation *op;
  const tp_scope *scope;
  size_t barrier_count; /* Of those that come earlier in the text. */
  bool is_replicated;   /* Every thread does the very same. */
} tp_thread_step;

/* Sets of memref arguments, as bits. */
typedef struct tp_open_ends {
  uint64_t touched, before_first_barrier, after_last_barrier;
} tp_open_ends;

typedef struct tp_threads {
  tp_thread_mode mode;
  const tp_func *before;
  const struct tp_threads *first; /* Those of `before`, which may be these. */

  /* workgroup.c */
  const tp_expr *sizes[TP_WORKGROUP_RANK], *ids[TP_WORKGROUP_RANK], *linear_id;
  tp_integers subgroup_sizes; /* All that are possible. */
  bool is_size_stated, is_subgroup_size_stated;
  bool knows_lanes; /* Both sizes are constants. */
  bool counts_barriers;

  /* lockstep.c */
  size_t rank;
  const tp_expr *variables[TP_WORKGROUP_RANK], *extents[TP_WORKGROUP_RANK];
  const tp_scope *scope, *outer; /* The latest range of the variables, and where it lies. */
  const tp_operation *step;      /* NULL between steps. */
  const tp_expr *active;         /* Which threads take the next step. NULL for all. */
  tp_table varying;              /* The values that may differ between threads. */
  tp_exprs workgroup_counters;

  /* barriers.c */
  TP_LIST(tp_barrier) barriers;
  unsigned checked_fences; /* The memory whose accesses are recorded and compared. */
  bool may_hide_barriers;  /* In ops without a model. */
  tp_open_ends open_ends;

  tp_table butterflies; /* Of lanes.c. */
} tp_threads;

/* workgroup.c */

/* Around the lowering of the side's function. l->threads stays NULL if neither has an op on
 * threads. `last` is its return op. */
void tp_begin_threads(tp_lowering *l, const tp_func *before, const tp_func *after);
void tp_end_threads(tp_lowering *l, const tp_operation *last);
/* The bits above TP_OWN_CODE, or 0 for an op that is not about threads. */
unsigned tp_thread_role_of(const tp_operation *op);
/* NULL unless the function is code for single threads, or states it. */
const tp_expr *tp_workgroup_size(tp_lowering *l, const tp_operation *op, size_t dimension);
/* One thread that is an input, as a value for variable number `position`. */
const tp_expr *tp_any_thread(tp_lowering *l, size_t position);
/* Of a workgroup that `knows_lanes`. From here on, only a proof counts unless it is stated. */
int64_t tp_subgroup_size(tp_lowering *l, const tp_operation *op);
/* Lowers it as an op without a model. */
void tp_lower_unmodelled(tp_lowering *l, const tp_operation *op);
/* The numbers in `key = 1`, `key = [1, 2]` or `key = array<i64: 1, 2>` within `text`. */
tp_integers tp_numbers_named(tp_arena *arena, const char *text, const char *key);
/* The last word of `#gpu<dim x>`, `#gpu.dim<x>` or what tp_parse_keyword() has read. */
const char *tp_keyword_of(tp_lowering *l, const tp_operation *op, const char *name);
void tp_parse_keyword(tp_parser *p, tp_operation *op, const char *name);

/* lockstep.c */

void tp_lower_for_threads(tp_lowering *l, const tp_operation *op);
bool tp_is_private(const tp_allocation *allocation);
bool tp_runs_on_threads(const tp_operation *op);
/* A loop over workgroups, or the whole grid. */
bool tp_is_over_workgroups(const tp_operation *op);
/* `expr` as it is for the thread with these values of the variables. */
const tp_expr *tp_for_thread(tp_lowering *l, const tp_expr *expr, const tp_expr *const *thread);
/* A loop that holds a barrier runs outside the threads, and so carries the values of them all.
 * These two add and remove the leading dimensions for that. Elsewhere they change nothing. Of
 * memory, `cell` is the number; of a value it is SIZE_MAX. */
const tp_tensor *tp_of_all_threads(tp_lowering *l, const tp_tensor *own, size_t cell);
const tp_tensor *tp_of_own_thread(tp_lowering *l, const tp_tensor *all, size_t cell);
/* Gives each thread its own value of the arguments that are no memrefs. */
void tp_vary_arguments(tp_lowering *l);
/* Binds the operands of the return op to those of tp_any_thread(). */
void tp_return_from_any_thread(tp_lowering *l, const tp_operation *last);

/* barriers.c */

unsigned tp_fences_of(const tp_operation *barrier);
/* Once the function is lowered: requires barriers wherever accesses need them. */
void tp_require_barriers(tp_lowering *l);
/* How many barriers a thread passes in all. */
const tp_expr *tp_barriers_passed(tp_lowering *l, const tp_threads *threads);

/* lanes.c */

/* A digit of a thread's number: `thread / stride % size`. */
typedef struct tp_thread_digit {
  int64_t size, stride;
  const tp_expr *value;
} tp_thread_digit;

/* Of the current thread. */
const tp_expr *tp_own_digit(tp_lowering *l, tp_thread_digit digit);
/* The thread that has these digits, and is otherwise the current one. Sorts `digits`. */
const tp_expr *tp_thread_with(tp_lowering *l, const tp_operation *op, tp_thread_digit *digits,
                              size_t count);
/* After `op` is lowered: if it is one stage of a reduction by shuffles, makes it that reduction. */
void tp_recognize_butterfly(tp_lowering *l, const tp_operation *op);

/* distributed.c */

/* The least sizes that the layouts in `func` need. False if it has none. */
bool tp_sizes_for_layouts(tp_arena *arena, const tp_func *func, int64_t *out_lanes,
                          int64_t *out_subgroups);

#endif
