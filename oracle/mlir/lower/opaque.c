#include "mlir/lower/opaque.h"

#include "base/text.h"
#include "mlir/lower/memory/memory.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/module.h"

#include <string.h>

static _Noreturn void refuse(const tp_lowering *l, const tp_opaque_call *call) {
  tp_raise(l->ctx, TP_UNSUPPORTED, call->op->loc, "%s is not supported", call->subject);
}

static tp_opaque_calls *calls_of(const tp_lowering *l) {
  tp_opaque_calls *calls = &l->surroundings->opaque_calls[l->role != TP_ROLE_BEFORE];
  calls->handles.arena = calls->pure.arena = l->arena;
  return calls;
}

typedef struct {
  tp_lowering *l;
  const tp_opaque_call *call;
  tp_text description;
} capture;

/* A value that is defined within the op's own text is no operand of it. */
static void note_operands(const tp_operation *user, void *argument) {
  capture *c = argument;
  tp_lowering *l = c->l;
  const tp_operation *op = c->call->op;
  tp_opaque_calls *calls = calls_of(l);
  for (size_t i = 0; i < user->operands.count; i++) {
    const tp_ssa *value = user->operands.items[i];
    if (user != op && value->loc.offset - op->text.offset < op->text.length) continue;
    const char *handle = tp_table_get_at(&calls->handles, value);
    if (!handle && !value->type->is_modelled) refuse(l, c->call);
    tp_append(&c->description, " %s", handle ? handle : value->type->spelling);
    if (!handle)
      TP_PUSH(l->arena, calls->operands,
              (tp_opaque_operand){tp_wrapped_elements(l, tp_tensor_of(l, value)), op->loc});
  }
}

void tp_count_only_proof(tp_lowering *l, const tp_operation *op, const char *subject) {
  if (l->role == TP_ROLE_ALONE || l->function->opaque_op) return;
  l->function->opaque_op = subject;
  l->function->opaque_loc = op->loc;
}

static void bind_results(tp_lowering *l, const tp_opaque_call *call, size_t number) {
  const tp_operation *op = call->op;
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_ssa *result = op->results.items[i];
    const char *key = tp_format(l->arena, "result %zu of call %zu", i, number);
    if (result->type->is_buffer) refuse(l, call);
    if (result->type->is_modelled)
      tp_bind_tensor(l, result,
                     tp_outside_input(l, key, result->name ? result->name : key, result->type));
    else
      tp_table_entry_at(&calls_of(l)->handles, result)->value = key;
  }
}

/* A pure op that has already run on these very operands gives again what it gave then. */
static bool repeats_earlier(tp_lowering *l, const tp_opaque_call *call) {
  const tp_operation *op = call->op;
  tp_text key = {.arena = l->arena};
  tp_append(&key, "%s", call->description);
  for (size_t i = 0; i < op->operands.count; i++) {
    if (!op->operands.items[i]->type->is_modelled) return false;
    tp_append(&key, " %zu", tp_tensor_of(l, op->operands.items[i])->id);
  }
  tp_table_entry *entry = tp_table_entry_for(&calls_of(l)->pure, key.chars, key.length);
  const size_t *number = entry->value;
  if (!number) entry->value = TP_COPY_ARRAY(l->arena, size_t, &calls_of(l)->made.count, 1);
  if (number) bind_results(l, call, *number);
  return number;
}

static void run(tp_lowering *l, tp_opaque_call call, bool is_pure) {
  const tp_operation *op = call.op;
  /* In a loop it would be many calls, and what it does to a global could not be seen. */
  if (l->role == TP_ROLE_ALONE || l->function->scope || l->point ||
      (l->memory->global_cells.count && !is_pure))
    refuse(l, &call);
  tp_opaque_calls *calls = calls_of(l);
  if (is_pure && repeats_earlier(l, &call)) return;
  capture c = {l, &call, {.arena = l->arena}};
  tp_append(&c.description, "%s", call.description);
  note_operands(op, &c);
  for (size_t r = 0; r < op->regions.count; r++)
    tp_walk_ops(op->regions.items[r], note_operands, &c);
  call.description = c.description.chars;

  const size_t number = calls->made.count;
  const tp_opaque_calls *first = &l->surroundings->opaque_calls[0];
  if (calls != first && number >= first->made.count) refuse(l, &call);
  if (calls != first && strcmp(first->made.items[number].description, call.description) != 0)
    refuse(l, &first->made.items[number]);
  TP_PUSH(l->arena, calls->made, call);
  bind_results(l, &call, number);
  tp_count_only_proof(l, op, call.subject);
  tp_note_assumption(l->function,
                     "an op without a model returns, with the same defined results for the same "
                     "operands after the same such ops");
  if (!is_pure) calls->may_have_effects = true;
  if (tp_lists_word("gpu.thread_id gpu.lane_id gpu.subgroup_id gpu.block_id gpu.global_id",
                    op->name))
    calls->thread_query = op;
}

/* One that gives nothing and takes no tensor is there for its effect, which may be on any buffer,
 * as a barrier's is. */
static bool may_be_barrier(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (op->operands.items[i]->type->kind == TP_TYPE_TENSOR) return false;
  return !op->results.count && strcmp(op->name, "vector.print") != 0;
}

static void lower_opaque(tp_lowering *l, const tp_operation *op) {
  tp_opaque_call call = {op, op->name, NULL};
  if (!op->text.source || (may_be_barrier(op) && l->memory->allocations.count)) refuse(l, &call);
  call.description = tp_canonical_op_text(l->arena, op);
  /* What it names may have changed. */
  if (strchr(call.description, '@') || strstr(call.description, "dense_resource")) refuse(l, &call);
  run(l, call, false);
}

/* To code that cannot be seen, a tensor's layout matters too. */
static void append_types(tp_text *text, const tp_ssa_list *values) {
  for (size_t i = 0; i < values->count; i++) {
    const tp_type *type = values->items[i]->type;
    tp_append(text, " %s %s", type->spelling,
              type->encoding ? tp_canonical_span(text->arena, type->encoding->loc) : "");
  }
}

/* A declaration may say that it stands for a function of another name. */
static void append_linkage(tp_text *text, const tp_func *caller, const char *callee) {
  const tp_func *declared = tp_table_get(&caller->symbols->funcs, callee, strlen(callee));
  for (size_t i = 0; declared && i < declared->attrs.count; i++) {
    const tp_named_attr *attr = &declared->attrs.items[i];
    if (strstr(attr->name, "import") && attr->value->loc.source)
      tp_append(text, " %s %s", attr->name, tp_canonical_span(text->arena, attr->value->loc));
  }
}

void tp_call_external(tp_lowering *l, const tp_operation *op, const char *callee, bool is_pure) {
  const char *subject =
      tp_format(l->arena, "%s of @%s, which has no body in this file,", op->name, callee);
  tp_text text = {.arena = l->arena};
  tp_append(&text, "%s", subject);
  append_types(&text, &op->operands);
  tp_append(&text, " ->");
  append_types(&text, &op->results);
  const tp_integers tied = tp_get_integers(l->arena, op, "tied_operands");
  for (size_t i = 0; i < tied.count; i++)
    if (tied.items[i] >= 0) tp_append(&text, " %zu=%lld", i, (long long)tied.items[i]);
  append_linkage(&text, l->func, callee);
  const tp_opaque_call call = {op, subject, text.chars};
  if (!is_pure && may_be_barrier(op) && l->memory->allocations.count) refuse(l, &call);
  run(l, call, is_pure);
}

void tp_note_sink(tp_lowering *l, const tp_operation *op, const tp_tensor *value) {
  bool has_elements = !l->function->scope;
  for (size_t d = 0; d < value->rank; d++) has_elements &= value->shape[d]->high > 0;
  if (has_elements) TP_PUSH(l->arena, calls_of(l)->sinks, (tp_sink){op, value});
}

void tp_compare_sinks(tp_lowering *before, tp_lowering *after) {
  tp_lowering *sides[] = {before, after};
  const tp_opaque_calls *first = calls_of(before);
  if (first->operands.count || first->sinks.count != calls_of(after)->sinks.count) return;
  for (size_t i = 0; i < first->sinks.count; i++) {
    for (size_t s = 0; s < TP_COUNT(sides); s++) {
      const tp_sink *sink = &calls_of(sides[s])->sinks.items[i];
      const tp_opaque_operand kept = {tp_wrapped_elements(sides[s], sink->value), sink->op->loc};
      TP_PUSH(before->arena, calls_of(sides[s])->operands, kept);
    }
    tp_count_only_proof(before, first->sinks.items[i].op,
                        "a function with no result, whose barriers may keep other values,");
  }
}

void tp_finish_opaque_calls(tp_lowering *before, tp_lowering *after) {
  const tp_opaque_calls *first = calls_of(before);
  const size_t matched = calls_of(after)->made.count;
  if (matched < first->made.count) refuse(before, &first->made.items[matched]);
  if (!before->memory->allocations.count && !after->memory->allocations.count) return;
  if (first->may_have_effects)
    tp_note_assumption(before->function, "an op without a model touches no buffer");
  /* One thread is compared by itself, which would not show a race with the others. */
  if (first->thread_query && after->memory->writes_any)
    tp_op_unsupported(
        before->ctx, first->thread_query,
        "it is not supported in a function that writes memory, where threads may race");
}

const tp_op_def tp_opaque_op = {
    "", NULL, lower_opaque, .regions = UINT16_MAX, .is_variadic = true, .takes_any_types = true};
