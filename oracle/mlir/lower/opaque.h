/* Ops without a model, in generic form. If both sides run the same ones in the same order on equal
 * operands, they get equal results, whatever the ops do. So each result is one more input of both
 * functions, and each operand one more result. So is the memory that they can reach (exposure.h),
 * and in a loop one iteration stands for all (occasion.h). That can give a proof, but no
 * refutation. */
#ifndef TP_MLIR_LOWER_OPAQUE_H
#define TP_MLIR_LOWER_OPAQUE_H

#include "mlir/lower/memory/exposure.h"

typedef struct tp_opaque_operand {
  const tp_tensor *value;
  tp_loc loc;
} tp_opaque_operand;

typedef struct tp_sink {
  const tp_operation *op;
  const tp_tensor *value;
} tp_sink;

typedef struct tp_opaque_call {
  const tp_operation *op;
  const char *subject;     /* Of the sentence that says that it is not supported. */
  const char *description; /* All but the values of its operands. */
  uint64_t parallel_nests; /* As in its tp_occasion. */
  tp_guarantees guarantees;
} tp_opaque_call;

/* Those that one function has run. */
typedef struct tp_opaque_calls {
  TP_LIST(tp_opaque_call) made;
  TP_LIST(tp_opaque_operand) operands;
  TP_LIST(tp_sink) sinks;
  tp_table handles; /* From a result whose type has no model to a name for it. */
  tp_table pure;    /* From a pure op and its operands to its place in `made`. */
  tp_table loops;   /* See tp_find_occasion(). */
  bool may_have_effects;
  const tp_operation *thread_query; /* One that tells threads apart, or NULL. */
} tp_opaque_calls;

/* Whether `op`, which is in `func`, is one of them or calls what the file does not define. */
bool tp_has_no_model(const tp_func *func, const tp_operation *op);
/* How many such ops `region` holds. */
size_t tp_count_without_model(const tp_func *func, const tp_region *region);

/* Lowers in the same way a call of what the file does not define. A pure one touches no global. */
void tp_call_external(tp_lowering *l, const tp_operation *op, const char *callee, bool is_pure);
/* The same, with the attributes that its declaration is to have. */
void tp_call_declared(tp_lowering *l, const tp_operation *op, const char *callee,
                      const tp_attrs *declared, bool is_pure);
/* From here on, a pair that is not proved is unsupported: "`subject` is not supported". */
void tp_count_only_proof(tp_lowering *l, tp_loc loc, const char *subject);

/* Tests keep a value alive with a barrier. No caller sees it, but in a function that has nothing
 * else to compare, the barriers may be taken for ops without a model. */
void tp_note_sink(tp_lowering *l, const tp_operation *op, const tp_tensor *value);
void tp_compare_sinks(tp_lowering *before, tp_lowering *after);

/* Raises TP_UNSUPPORTED unless `after` has run all that `before` did. */
void tp_finish_opaque_calls(tp_lowering *before, tp_lowering *after);

#endif
