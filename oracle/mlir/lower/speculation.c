#include "mlir/lower/speculation.h"

#include "mlir/lower/elementwise.h"

#include <string.h>

static bool is_of_pure_dialect(const tp_operation *op) {
  static const char *const prefixes[] = {"tensor.",
                                         "linalg.",
                                         "vector.",
                                         "flow.tensor.",
                                         "iree_linalg_ext.",
                                         "iree_vector_ext.",
                                         "affine.delinearize_index"};
  for (size_t i = 0; i < TP_COUNT(prefixes); i++)
    if (strncmp(op->name, prefixes[i], strlen(prefixes[i])) == 0) return true;
  return false;
}

bool tp_takes_memref(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (op->operands.items[i]->type->kind == TP_TYPE_MEMREF) return true;
  return false;
}

static void note_memory_use(const tp_operation *op, void *uses_memory) {
  *(bool *)uses_memory |= tp_takes_memref(op);
}

static bool may_be_speculated(const tp_lowering *l, const tp_operation *op, size_t first) {
  if (!is_of_pure_dialect(op)) return false;
  bool uses_memory = tp_takes_memref(op);
  for (size_t r = 0; r < op->regions.count; r++)
    tp_walk_ops(op->regions.items[r], note_memory_use, &uses_memory);
  /* Nor may an op whose body can trap. */
  for (size_t i = first; i < l->function->requirements.count; i++) {
    const tp_requirement *made = &l->function->requirements.items[i];
    if (made->traps || made->is_limit) return false;
  }
  return !uses_memory;
}

static void spoil_results_unless(tp_lowering *l, const tp_operation *op, const tp_expr *is_sound) {
  tp_core *core = l->core;
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_tensor *result = tp_tensor_of(l, op->results.items[i]);
    const tp_expr **at = tp_indices(core, result->rank, result->shape);
    const tp_expr *element = tp_poison_unless(core, is_sound, tp_read(core, result, at));
    tp_bind_tensor(l, op->results.items[i],
                   tp_computed(core, result->rank, result->shape, at, element));
  }
}

static bool takes_only_raw_buffers(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (op->operands.items[i]->type->is_buffer && !op->operands.items[i]->type->is_raw_buffer)
      return false;
  return tp_takes_memref(op) && !op->regions.count;
}

/* The hardware checks the bounds of a raw buffer, so `after` may count on what it then does. */
static void leave_to_hardware(tp_function *function, size_t first) {
  for (size_t i = first; i < function->requirements.count; i++) {
    tp_requirement *made = &function->requirements.items[i];
    if (made->is_limit) continue;
    made->is_limit = true;
    made->violation = "an access is out of the bounds of a raw buffer";
    made->shown = NULL;
  }
}

void tp_allow_speculation(tp_lowering *l, const tp_operation *op, size_t first) {
  tp_function *function = l->function;
  if (first == function->requirements.count) return;
  if (!tp_is_first_side(l) && takes_only_raw_buffers(op)) leave_to_hardware(function, first);
  const bool is_speculated = may_be_speculated(l, op, first);
  if (is_speculated && l->role == TP_ROLE_GUARDED_AFTER) {
    spoil_results_unless(l, op, tp_withdraw_requirements(function, first));
    return;
  }
  for (size_t i = first; i < function->requirements.count; i++) {
    tp_requirement *made = &function->requirements.items[i];
    if (made->is_speculable || made->traps) continue;
    made->is_speculable = is_speculated;
    made->traps = !is_speculated;
  }
}

bool tp_is_lenient(const tp_lowering *l) {
  return l->role == TP_ROLE_GUARDED_AFTER;
}

void tp_mark_speculable(tp_lowering *l, size_t first) {
  for (size_t i = first; i < l->function->requirements.count; i++)
    l->function->requirements.items[i].is_speculable = true;
}
