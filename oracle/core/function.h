/* A lowered function: its results, and the conditions under which it is defined. */
#ifndef TP_CORE_FUNCTION_H
#define TP_CORE_FUNCTION_H

#include "core/tensor.h"

/* One level of nesting: either `variable` takes every value below `extent`, or `guard` holds. */
typedef struct tp_scope {
  const struct tp_scope *outer;
  const tp_expr *variable, *extent, *guard;
  size_t depth;
} tp_scope;

/* Unless `condition` is true at every point of `scope`, the behaviour is undefined. An undefined
 * condition is not true. */
typedef struct tp_requirement {
  const tp_scope *scope;
  const tp_expr *condition;
  tp_loc loc;
  const char *violation; /* Says what is wrong. Each `{}` stands for the next of `shown`. */
  const tp_expr *const *shown;
  /* Once its op is lowered, one of these is set: breaking it in `after` spoils only the results of
   * that op, or is a fault at once. */
  bool is_speculable, traps;
  bool is_limit; /* Where it is broken the function may be fine, but its lowering does not hold. */
  bool excludes_no_input; /* A limit that an input of the lowering's own can always meet. */
} tp_requirement;

/* What a fastmath flag leaves open. */
enum {
  TP_FREE_APPROXIMATE = 1 << 0, /* afn */
  TP_FREE_CONTRACT = 1 << 1,
  TP_FREE_REASSOCIATE = 1 << 2,
  TP_FREE_ZERO_SIGN = 1 << 3,  /* nsz */
  TP_FREE_RECIPROCAL = 1 << 4, /* arcp */
};

/* For each core op, the flags that some, and that all, of the source ops lowered to it carry. */
typedef struct tp_freedoms {
  unsigned char some[TP_OP_COUNT], all[TP_OP_COUNT], anywhere;
  bool is_seen[TP_OP_COUNT];
} tp_freedoms;

/* A tensor that an op outside all loops and branches gives. */
typedef struct tp_definition {
  const tp_tensor *tensor;
  tp_loc loc;
  const struct tp_ssa *value; /* The op's result; NULL for a buffer that it writes. */
} tp_definition;

/* An op that writes a buffer, and a later one that reads it. */
typedef struct tp_overwrite {
  tp_loc store, load;
  tp_loc shown;   /* `store`; or if that is a loop around the load, the last write in its body. */
  size_t cell;    /* The lowering's number for the buffer. */
  size_t reading; /* Where `load` reads the buffer several times: which, from 1. 0 for all. */
} tp_overwrite;

/* Start from {.core = core, .name = ..., .loc = ...}. */
typedef struct tp_function {
  tp_core *core;
  const char *name;
  tp_loc loc;
  TP_LIST(const tp_tensor *) arguments, results;
  TP_LIST(tp_loc) result_locs; /* The op that makes each result. */
  /* NULL for one that is declared; else the argument or the global that holds it in the end. */
  TP_LIST(const char *) result_names;
  TP_LIST(tp_definition) definitions;    /* In program order. */
  TP_LIST(tp_overwrite) overwrites;      /* The first few. */
  TP_LIST(const struct tp_loop *) loops; /* Inner ones too. */
  /* In program order. Each may rely on those before it. */
  TP_LIST(tp_requirement) requirements;
  tp_freedoms freedoms;
  bool assumes_distinct_buffers;     /* It writes one of several that its caller owns. */
  TP_LIST(const char *) assumptions; /* Further ones that a proof must list. */
  const char *opaque_op; /* The first op without a model, or NULL. Then only a proof counts. */
  tp_loc opaque_loc;
  bool is_scalable;      /* It was lowered for one vscale, and depends on that. */
  bool is_one_workgroup; /* It is the work of one among several, which the other side shares. */
  bool has_spare_tiles;  /* A static pack or unpack has more tiles than its plain tensor needs. */

  const tp_scope *scope; /* While lowering: where the current op runs. */
  tp_table required;
} tp_function;

/* The first op that gives the tensor, or the last value of a carried one; or NULL. */
const tp_definition *tp_definition_of(const tp_function *function, const tp_tensor *tensor);

/* Ops lowered from here until tp_leave() run once for each value of `variable`, which was made
 * for this `extent`; or only where `guard` holds. */
void tp_enter_range(tp_function *function, const tp_expr *variable, const tp_expr *extent);
void tp_enter_guard(tp_function *function, const tp_expr *guard);
void tp_leave(tp_function *function);

/* Records a requirement at core->loc in the current scope. `violation` must outlive the core. One
 * `const tp_expr *` follows for each `{}` in it. Keep conditions small, one for each dimension:
 * a trial visits every combination of the variables that a condition uses. */
void tp_require(tp_function *function, const tp_expr *condition, const char *violation, ...);

/* The same, with the values to show in an array that outlives the core. */
void tp_require_showing(tp_function *function, const tp_expr *condition, const char *violation,
                        const tp_expr *const *shown);
/* A requirement that is a limit of the lowering. `violation` has no `{}`. */
void tp_limit(tp_function *function, const tp_expr *condition, const char *violation);
/* Adds a sentence, which must outlive the core, unless it is there. */
void tp_note_assumption(tp_function *function, const char *sentence);
/* A user's `text`, made fit to be part of a violation. */
const char *tp_without_holes(tp_arena *arena, const char *text);

/* Takes back the requirements from number `first` on, all made within the current scope, and gives
 * the condition that they all hold. */
const tp_expr *tp_withdraw_requirements(tp_function *function, size_t first);

/* Whether `inner` is `outer` or lies within it. NULL is the whole function. */
bool tp_scope_encloses(const tp_scope *outer, const tp_scope *inner);
/* The scope's ranges and guards as one condition on its variables. */
const tp_expr *tp_scope_condition(tp_core *core, const tp_scope *scope);

#endif
