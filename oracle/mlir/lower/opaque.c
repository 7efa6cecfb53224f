#include "mlir/lower/opaque.h"

#include "base/lines.h"
#include "base/text.h"
#include "mlir/lower/surroundings.h"
#include "mlir/lower/wrapping.h"
#include "mlir/syntax/canonical.h"
#include "mlir/syntax/module.h"

#include <string.h>

static _Noreturn void refuse(const tp_lowering *l, const tp_opaque_call *call) {
  tp_raise(l->ctx, TP_UNSUPPORTED, call->op->loc, "%s is not supported", call->subject);
}

static _Noreturn void refuse_unmatched(const tp_lowering *l, const tp_opaque_call *call) {
  tp_raise(l->ctx, TP_UNSUPPORTED, call->op->loc,
           "%s is not supported, and the other side does not run it in the same way",
           call->subject);
}

static tp_opaque_calls *calls_of(const tp_lowering *l) {
  tp_opaque_calls *calls = &l->surroundings->opaque_calls[l->role != TP_ROLE_BEFORE];
  calls->handles.arena = calls->pure.arena = calls->loops.arena = l->arena;
  return calls;
}

bool tp_has_no_model(const tp_func *func, const tp_operation *op) {
  if (op->def == &tp_opaque_op || (op->def && op->def->lacks_model && op->def->lacks_model(op)))
    return true;
  const tp_attr *callee =
      op->def && op->def->memory == TP_MAY_DO_ANYTHING ? tp_find_attr(&op->attrs, "callee") : NULL;
  return callee && callee->kind == TP_ATTR_SYMBOL && !tp_find_callee(func, callee->text);
}

typedef struct {
  const tp_func *func;
  size_t count;
} census;

static void count_op(const tp_operation *op, void *user) {
  census *found = user;
  found->count += tp_has_no_model(found->func, op);
}

size_t tp_count_without_model(const tp_func *func, const tp_region *region) {
  census found = {func, 0};
  tp_walk_ops(region, count_op, &found);
  return found.count;
}

typedef struct {
  tp_lowering *l;
  const tp_opaque_call *call;
  tp_sight sight;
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
    tp_append(c->sight.description, " %s", handle ? handle : value->type->spelling);
    if (handle) continue;
    if (value->type->is_modelled)
      TP_PUSH(l->arena, c->sight.values, tp_wrapped_elements(l, tp_tensor_of(l, value)));
    else if (!value->type->is_buffer ||
             !tp_expose_buffer(l, &c->sight, tp_binding_of(l, value).buffer))
      refuse(l, c->call);
  }
}

void tp_count_only_proof(tp_lowering *l, tp_loc loc, const char *subject) {
  if (l->role == TP_ROLE_ALONE || l->function->opaque_op) return;
  l->function->opaque_op = subject;
  l->function->opaque_loc = loc;
}

static const tp_tensor *result_input(tp_lowering *l, const tp_opaque_call *call,
                                     const tp_occasion *occasion, const tp_ssa *result,
                                     const char *key) {
  const tp_type *type = result->type;
  if (!occasion->iterations.count)
    return tp_outside_input(l, key, result->name ? result->name : key, type);
  if (!tp_is_static(type) || type->element->rank) refuse(l, call);
  return tp_input_on(l, occasion, key, type->dtype, type->rank,
                     tp_shape_of_type(l, call->op, type, NULL));
}

static void bind_results(tp_lowering *l, const tp_opaque_call *call, const tp_occasion *occasion,
                         size_t number) {
  const tp_operation *op = call->op;
  for (size_t i = 0; i < op->results.count; i++) {
    const tp_ssa *result = op->results.items[i];
    const char *key = tp_format(l->arena, "result %zu of call %zu", i, number);
    if (result->type->is_buffer) refuse(l, call);
    if (result->type->is_modelled)
      tp_bind_tensor(l, result, result_input(l, call, occasion, result, key));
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
  if (number) bind_results(l, call, &(tp_occasion){0}, *number);
  return number;
}

/* One that gives nothing and takes no tensor or memref is there for its effect, which may be on any
 * buffer, as a barrier's is. */
static bool may_be_barrier(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++) {
    const tp_type *type = op->operands.items[i]->type;
    if (type->kind == TP_TYPE_TENSOR || type->is_buffer) return false;
  }
  return !op->results.count && strcmp(op->name, "vector.print") != 0;
}

/* Adds what the op can see to the results that are compared, and completes its description. */
static tp_occasion note_what_it_sees(tp_lowering *l, tp_opaque_call *call, bool is_pure) {
  const tp_operation *op = call->op;
  tp_opaque_calls *calls = calls_of(l);
  tp_text description = {.arena = l->arena};
  capture c = {l, call, {&description, .loops = &calls->loops}};
  tp_append(&description, "%s", call->description);
  note_operands(op, &c);
  for (size_t r = 0; r < op->regions.count; r++)
    tp_walk_ops(op->regions.items[r], note_operands, &c);
  if (!is_pure && may_be_barrier(op) && !tp_expose_all(l, &c.sight)) refuse(l, call);
  tp_occasion occasion;
  if (!tp_find_occasion(l, &calls->loops, &occasion)) refuse(l, call);
  tp_show_exposed(l, &occasion, &c.sight);
  tp_append(&description, "%s", occasion.nests);
  call->description = description.chars;
  call->parallel_nests = occasion.parallel_nests;
  call->guarantees = c.sight.guarantees;
  TP_PUSH(l->arena, calls->operands, (tp_opaque_operand){tp_occurs(l->core, &occasion), op->loc});
  for (size_t i = 0; i < c.sight.values.count; i++)
    TP_PUSH(l->arena, calls->operands,
            (tp_opaque_operand){tp_value_on(l->core, &occasion, c.sight.values.items[i]), op->loc});
  return occasion;
}

/* `after` may put parallel iterations in order, unless they wait for each other, but not the
 * reverse. */
static void expect_counterpart(tp_lowering *l, const tp_opaque_call *call, size_t number) {
  const tp_opaque_calls *first = &l->surroundings->opaque_calls[0];
  if (number >= first->made.count) refuse_unmatched(l, call);
  const tp_opaque_call *old = &first->made.items[number];
  const bool waits =
      tp_lists_word("gpu.barrier amdgpu.lds_barrier rocdl.barrier nvvm.barrier0", call->op->name);
  if (strcmp(old->description, call->description) != 0 ||
      call->parallel_nests & ~old->parallel_nests ||
      (waits && call->parallel_nests != old->parallel_nests) ||
      !tp_keeps_guarantees(&old->guarantees, &call->guarantees))
    refuse_unmatched(l, old);
}

static bool tells_threads_apart(const tp_operation *op) {
  static const char *const prefixes[] = {
      "rocdl.workitem.id.",       "rocdl.workgroup.id.",       "rocdl.mbcnt.",
      "nvvm.read.ptx.sreg.tid.",  "nvvm.read.ptx.sreg.ctaid.", "nvvm.read.ptx.sreg.laneid",
      "nvvm.read.ptx.sreg.warpid"};
  for (size_t i = 0; i < TP_COUNT(prefixes); i++)
    if (tp_starts_with(op->name, prefixes[i])) return true;
  return tp_lists_word("gpu.thread_id gpu.lane_id gpu.subgroup_id gpu.block_id gpu.global_id",
                       op->name);
}

static bool takes_floats(const tp_operation *op) {
  for (size_t i = 0; i < op->operands.count; i++)
    if (tp_is_float(op->operands.items[i]->type->dtype)) return true;
  return false;
}

static void run(tp_lowering *l, tp_opaque_call call, bool is_pure) {
  const tp_operation *op = call.op;
  /* What it does to a global could not be seen. */
  if (l->role == TP_ROLE_ALONE || (l->memory->global_cells.count && !is_pure)) refuse(l, &call);
  tp_opaque_calls *calls = calls_of(l);
  if (is_pure && !l->function->scope && repeats_earlier(l, &call)) return;
  const tp_occasion occasion = note_what_it_sees(l, &call, is_pure);
  const size_t number = calls->made.count;
  if (l->role != TP_ROLE_BEFORE) expect_counterpart(l, &call, number);
  TP_PUSH(l->arena, calls->made, call);
  bind_results(l, &call, &occasion, number);
  tp_overwrite_exposed(l, &occasion, tp_format(l->arena, "call %zu", number));
  tp_count_only_proof(l, op->loc, call.subject);
  tp_note_assumption(l->function,
                     "an op without a model returns, with the same defined results for the same "
                     "operands after the same such ops");
  if (takes_floats(op))
    tp_note_assumption(l->function, "an op without a model does not magnify a rounding");
  if (!is_pure) calls->may_have_effects = true;
  if (tells_threads_apart(op)) calls->thread_query = op;
}

static void lower_opaque(tp_lowering *l, const tp_operation *op) {
  tp_opaque_call call = {op, .subject = op->name};
  const bool is_generic = op->text.source && op->loc.source->text[op->loc.offset] == '"';
  if (!is_generic) refuse(l, &call);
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

/* A declaration may say that it stands for a function of another name, and how it takes memrefs. */
static void append_linkage(tp_text *text, const tp_attrs *declared) {
  if (tp_find_attr(declared, "llvm.bareptr")) tp_append(text, " bare pointers");
  for (size_t i = 0; i < declared->count; i++) {
    const tp_named_attr *attr = &declared->items[i];
    if (strstr(attr->name, "import") && attr->value->loc.source)
      tp_append(text, " %s %s", attr->name, tp_canonical_span(text->arena, attr->value->loc));
  }
}

void tp_call_external(tp_lowering *l, const tp_operation *op, const char *callee, bool is_pure) {
  const tp_func *declared = tp_table_get(&l->func->symbols->funcs, callee, strlen(callee));
  tp_call_declared(l, op, callee, declared ? &declared->attrs : &(tp_attrs){0}, is_pure);
}

void tp_call_declared(tp_lowering *l, const tp_operation *op, const char *callee,
                      const tp_attrs *declared, bool is_pure) {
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
  append_linkage(&text, declared);
  run(l, (tp_opaque_call){op, subject, .description = text.chars}, is_pure);
}

void tp_note_sink(tp_lowering *l, const tp_operation *op, const tp_tensor *value) {
  bool has_elements = !l->function->scope;
  for (size_t d = 0; d < value->rank; d++) has_elements &= value->shape[d]->high > 0;
  if (has_elements) TP_PUSH(l->arena, calls_of(l)->sinks, (tp_sink){op, value});
}

void tp_compare_sinks(tp_lowering *before, tp_lowering *after) {
  tp_lowering *sides[] = {before, after};
  const tp_opaque_calls *first = calls_of(before);
  if (first->sinks.count != calls_of(after)->sinks.count) return;
  for (size_t i = 0; i < first->sinks.count; i++) {
    for (size_t s = 0; s < TP_COUNT(sides); s++) {
      const tp_sink *sink = &calls_of(sides[s])->sinks.items[i];
      const tp_opaque_operand kept = {tp_wrapped_elements(sides[s], sink->value), sink->op->loc};
      TP_PUSH(before->arena, calls_of(sides[s])->operands, kept);
    }
    tp_count_only_proof(before, first->sinks.items[i].op->loc,
                        "a function with no result, whose barriers may keep other values,");
  }
}

void tp_finish_opaque_calls(tp_lowering *before, tp_lowering *after) {
  const tp_opaque_calls *first = calls_of(before);
  const size_t matched = calls_of(after)->made.count;
  if (matched < first->made.count) refuse_unmatched(before, &first->made.items[matched]);
  if (!before->memory->allocations.count && !after->memory->allocations.count) return;
  if (first->may_have_effects)
    tp_note_assumption(before->function, "an op without a model touches only buffers that such an "
                                         "op has been given, keeps none past the loop body or the "
                                         "function that makes it, frees none, and does not race");
  /* One thread is compared by itself, which would not show a race with the others. */
  if (first->thread_query && after->memory->writes_any)
    tp_op_unsupported(
        before->ctx, first->thread_query,
        "it is not supported in a function that writes memory, where threads may race");
}

const tp_op_def tp_opaque_op = {"",
                                NULL,
                                lower_opaque,
                                .regions = UINT16_MAX,
                                .is_variadic = true,
                                .takes_any_types = true,
                                .memory = TP_WRITES_BUFFERS};
